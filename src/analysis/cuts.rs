//! Cuts a sentence into clauses, at punctuation and connectives.

use super::{Act, Analysis, Clause, Clauses, Marks};
use crate::text::{Cues, Span, TokenKind};

/// Words that a clause tends to open with.
pub const OPENERS: Cues = Cues::any(&[
    Cues::REQUEST,
    Cues::WANT,
    Cues::PERMISSION,
    Cues::SUBJECT,
    Cues::QUESTION,
    Cues::AUXILIARY,
    Cues::PROHIBITION,
    Cues::RETRACTION,
]);

/// The clauses that say something. A pleasantry is left out, and hands its joint to the next.
pub(super) fn clauses(analysis: &Analysis) -> Clauses {
    let (sentence, mut clauses) = (&analysis.sentence, Clauses::new());
    let (mut start, mut at, mut joint) = (0, 0, Cues::empty());
    let mut close = |span: Span, joint: &mut Cues| {
        let clause = (!span.is_empty()).then(|| Clause::new(analysis, span, *joint));
        if let Some(clause) = clause.filter(|clause| clause.act != Act::Pleasantry) {
            // The mark after "is it raining in Paris, Texas?" is the first clause's.
            let follows_question = clauses.last().is_some_and(|last| last.act.asks() || last.is_announced());
            let is_tail = clause.is_asked && follows_question && !joint.intersects(Cues::STOP | Cues::CONJUNCTION);
            clauses.push(if is_tail { Clause { is_asked: false, ..clause }.with_act(analysis) } else { clause });
            *joint = Cues::empty();
        }
    };
    while at < sentence.tokens.len() {
        let Some((cues, end)) = separator(analysis, start, at) else {
            at += 1;
            continue;
        };
        close(Span::new(start, at), &mut joint);
        (joint, start, at) = (joint | cues, end, end);
    }
    close(Span::new(start, at), &mut joint);
    if clauses.is_empty() {
        // A registry may have a tool for "hello".
        let span = sentence.trim(sentence.whole());
        clauses.push(Clause { body: span, core: span, ..Clause::new(analysis, span, Cues::empty()) });
    }
    clauses
}

/// The separator at token `at` of the clause that began at `start`, and where the next one begins.
#[inline]
fn separator(analysis: &Analysis, start: usize, at: usize) -> Option<(Cues, usize)> {
    let (sentence, token) = (&analysis.sentence, &analysis.sentence.tokens[at]);
    if token.is_alphanumeric() && !token.has(Cues::CONNECTIVE) || is_inside(analysis, at) {
        return None;
    }
    let (before, next) = (sentence.tokens.get(at.wrapping_sub(1)), sentence.tokens.get(at + 1));
    let stands_apart = token.spaced && next.is_none_or(|next| next.spaced);
    let cues = match token.kind {
        // The point of "Mr.", but not that of "the 1st."
        TokenKind::Pause('.') if token.phrase_len == 0 && sentence.is_word_edge(at - 1) => return None,
        TokenKind::Pause('"' | '、') => return None,
        TokenKind::Pause(':') if token.spaced && !stands_apart => {
            return Some((Cues::COMMA, end_of_shortcode(analysis, at)));
        }
        TokenKind::Pause(':') => Cues::COLON,
        TokenKind::Pause(',' | '—') => Cues::COMMA,
        TokenKind::Pause(_) => Cues::STOP,
        TokenKind::Symbol('-') if stands_apart && !joins_values(analysis, at) => Cues::COMMA,
        TokenKind::Symbol('(') if token.spaced || before.is_some_and(|before| before.is_han()) => Cues::COMMA,
        TokenKind::Symbol(mark) if is_picture(mark) && !token.has(Cues::RETRACTION) => Cues::COMMA,
        _ if token.has(Cues::CONNECTIVE) => {
            let end = sentence.phrase_at(at).end;
            let is_firm = match (token.has(Cues::WEAK), token.is_han()) {
                (false, _) => true,
                (true, false) => {
                    at == start || opens_a_clause(analysis, end) && !is_bare_verb(analysis, Span::new(start, at))
                }
                (true, true) => joins_verbs(analysis, start, at),
            };
            return is_firm.then_some((token.cues & (Cues::CONNECTIVE | Cues::AWAITING), end));
        }
        _ => return None,
    };
    Some((cues, at + 1))
}

fn is_inside(analysis: &Analysis, at: usize) -> bool {
    analysis.marks(at).intersects(Marks::VALUE | Marks::QUOTED)
}

/// Past `:tada:`, or past the colon at `at` if it opens no such name of a picture.
fn end_of_shortcode(analysis: &Analysis, at: usize) -> usize {
    let mut word = analysis.sentence.tokens[at + 1..].iter().take_while(|token| !token.spaced).take(12);
    word.position(|token| token.is(':')).map_or(at + 1, |colon| at + colon + 2)
}

fn joins_values(analysis: &Analysis, at: usize) -> bool {
    [at.wrapping_sub(1), at + 1].into_iter().all(|side| analysis.marks(side).contains(Marks::TYPED))
}

fn is_picture(mark: char) -> bool {
    matches!(mark, '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{23e9}'..='\u{23ff}' | '\u{1f000}'..='\u{1faff}')
}

/// 查快递再查考勤 does at token `at`, where 再大一点 and 跟他说 do not.
fn joins_verbs(analysis: &Analysis, start: usize, at: usize) -> bool {
    let (sentence, tokens) = (&analysis.sentence, &analysis.sentence.tokens);
    let next = tokens.get(sentence.phrase_at(at).end);
    tokens[start..at].iter().any(|token| !token.actions.classes().is_empty())
        && !tokens[at].has(Cues::PREPOSITION | Cues::BEFORE_THAT | Cues::AWAITING)
        && next.is_some_and(|next| !next.actions.is_empty() || next.has(Cues::REQUEST | Cues::PREPOSITION))
}

/// "…and stop redis" does, where "salt and pepper" does not.
fn opens_a_clause(analysis: &Analysis, from: usize) -> bool {
    let sentence = &analysis.sentence;
    let is_skipped = |at: &usize| {
        let token = &sentence.tokens[*at];
        token.has(Cues::FILLER | Cues::COURTESY) && !token.has(OPENERS) && token.actions.is_empty()
    };
    let Some(first) = (from..sentence.tokens.len()).find(|at| !is_skipped(at)) else { return false };
    let token = &sentence.tokens[first];
    let has_object = || sentence.tokens.get(sentence.phrase_at(first).end).is_some_and(|next| !next.is_pause());
    let is_verb =
        token.is_imperative() && has_object() && !sentence.is_capitalised(first) && sentence.is_word_edge(first + 1);
    token.has(OPENERS) || is_verb
}

/// The "find" of "find and play it" shares its object with the next verb.
fn is_bare_verb(analysis: &Analysis, span: Span) -> bool {
    span.len() == 1 && analysis.sentence.tokens[span.start].is_imperative()
}
