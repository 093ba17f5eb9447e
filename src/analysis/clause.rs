//! One clause: what is left once its wrapping is off, and its verb.

use smallvec::SmallVec;

use super::cuts::Cut;
use super::{Act, Analysis, Marks};
use crate::text::{Actions, Cues, Span, TokenKind, look_up};

pub type Clauses = SmallVec<[Clause; 4]>;

#[derive(Clone, Copy, Debug)]
pub struct Clause {
    pub span: Span,
    /// Without greetings, thanks and fillers at either end.
    pub body: Span,
    /// Without the "could you" that opens it, too.
    pub core: Span,
    /// What stands between it and the clause before.
    pub joint: Cues,
    pub cut: Cut,
    /// The cues of the words between the start of `span` and `core`.
    pub opening: Cues,
    /// A question mark ends it, and is not owed to an earlier clause.
    pub is_asked: bool,
    pub act: Act,
    /// The token that shows the act.
    pub sign: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Verb {
    pub span: Span,
    /// A particle that belongs to it, further on.
    pub particle: Option<usize>,
    pub actions: Actions,
    pub root: u64,
}

impl Clause {
    pub(super) fn new(analysis: &Analysis, span: Span, joint: Cues) -> Self {
        let sentence = &analysis.sentence;
        let (mut core, mut opening, mut body_start) = (span, Cues::empty(), None);
        while let Some(end) = leading(analysis, core, opening) {
            let cues = sentence.tokens[core.start].cues;
            let is_request = cues.intersects(Cues::REQUEST | Cues::WANT | Cues::PERMISSION | Cues::PREPOSITION);
            body_start = body_start.or((is_request && !cues.contains(Cues::COURTESY)).then_some(core.start));
            (opening, core.start) = (opening | cues, end);
        }
        while let Some(start) = trailing(analysis, core) {
            core.end = start;
        }
        let body = Span::new(body_start.unwrap_or(core.start), core.end);
        let joint = joint | opening & (Cues::CONNECTIVE | Cues::FIRST);
        let is_asked = sentence.tokens.get(span.end).is_some_and(|next| next.is('?'));
        let (cut, act, sign) = (Cut::Certain, Act::Pleasantry, span.start);
        Self { span, body, core, joint, cut, opening, is_asked, act, sign }.with_act(analysis)
    }

    pub(super) fn with_act(self, analysis: &Analysis) -> Self {
        let (act, sign) = self.act_without(analysis, &|_| false);
        Self { act, sign, ..self }
    }

    /// Whether its first words ask for something, whatever follows.
    pub fn is_announced(&self) -> bool {
        self.opening.intersects(Cues::REQUEST | Cues::WANT | Cues::PERMISSION)
    }

    /// Whether it opens with what the speaker wants, which may only be a reason: "I need to buy food".
    pub fn is_wish(&self, analysis: &Analysis) -> bool {
        let opening = Span::new(self.span.start, self.core.start);
        let is_speaker = |at: usize| {
            look_up(analysis.sentence.word(at)).0.contains(Cues::SPEAKER) && analysis.sentence.tokens[at].phrase_len > 0
        };
        self.is_announced()
            && !self.opening.contains(Cues::PERMISSION)
            && (!self.opening.contains(Cues::REQUEST) || opening.indices().any(is_speaker))
    }

    /// The first word that is no filler, and no date that sets the scene.
    pub fn first_word(&self, analysis: &Analysis) -> Option<usize> {
        const TELLING: Cues = Cues::SUBJECT.union(Cues::AUXILIARY).union(Cues::QUESTION).union(Cues::DETERMINER);
        self.core.indices().find(|at| {
            let token = &analysis.sentence.tokens[*at];
            let is_filler = token.has(Cues::FILLER) && !token.has(TELLING) && token.actions.is_empty();
            token.phrase_len > 0
                && !is_filler
                && token.is_alphanumeric()
                && !analysis.marks(*at).intersects(Marks::TYPED | Marks::SKIPPED)
        })
    }

    /// The words that may say what to do. An English order opens with its verb; a Chinese one has it anywhere.
    pub fn verbs(&self, analysis: &Analysis) -> SmallVec<[Verb; 2]> {
        let (sentence, tokens) = (&analysis.sentence, &analysis.sentence.tokens);
        let is_verb = |at: &usize| {
            !tokens[*at].actions.is_empty() && !analysis.marks(*at).intersects(Marks::QUOTED | Marks::TYPED)
        };
        let verb = |at: usize| Verb {
            span: sentence.phrase_at(at),
            particle: None,
            actions: tokens[at].actions,
            root: sentence.root(at),
        };
        if tokens[self.core.indices()].iter().any(|token| token.is_han()) {
            return self.core.indices().filter(is_verb).map(verb).collect();
        }
        // "Mind sending it", but not "booking number".
        let is_order = |at: &usize| tokens[*at].is_imperative() || self.is_announced() && tokens[*at].has(Cues::GERUND);
        let first = self
            .first_word(analysis)
            .filter(|at| is_verb(at) && is_order(at) && sentence.is_word_edge(sentence.phrase_at(*at).end));
        // "Get the bill paid", "I want it cancelled".
        let is_causative = first.map_or(self.is_announced(), |first| tokens[first].actions.contains(Actions::LIGHT));
        let is_result = |at: &usize| {
            tokens[*at].has(Cues::PAST)
                && *at > self.core.start + 1
                && !tokens[at - 1].has(Cues::SUBJECT)
                && (!tokens[at - 1].has(Cues::DETERMINER | Cues::PREPOSITION) || tokens[at - 1].has(Cues::REFERENCE))
                && tokens[..self.core.end]
                    .get(sentence.phrase_at(*at).end)
                    .is_none_or(|next| !next.is_content() || analysis.marks(at + 1).contains(Marks::TYPED))
        };
        if let Some(result) = self.core.indices().filter(is_verb).find(is_result).filter(|_| is_causative) {
            return [verb(result)].into_iter().collect();
        }
        let Some(first) = first else { return SmallVec::new() };
        // Before a noun, it is a preposition: "put milk on the list".
        let is_particle = |at: &usize| {
            let next = tokens[..self.core.end].get(at + 1);
            tokens[*at].has(Cues::PARTICLE)
                && next.is_none_or(|next| !next.is_content() && !next.has(Cues::DETERMINER | Cues::REFERENCE))
        };
        let parted = (first + 1..self.core.end).filter(is_particle).rev().find_map(|at| {
            let (actions, root) = tokens[first].with_particle(&tokens[at])?;
            Some(Verb { particle: Some(at), actions, root, ..verb(first) })
        });
        [parted.unwrap_or(verb(first))].into_iter().collect()
    }
}

/// Where the wrapping that opens `rest` ends, after wrapping with the cues of `opening`.
fn leading(analysis: &Analysis, rest: Span, opening: Cues) -> Option<usize> {
    const WRAPPING: Cues = Cues::COURTESY
        .union(Cues::REQUEST)
        .union(Cues::WANT)
        .union(Cues::PERMISSION)
        .union(Cues::CONNECTIVE)
        .union(Cues::FIRST)
        .union(Cues::CLOSING);
    let sentence = &analysis.sentence;
    let token = sentence.tokens[rest.indices()].first()?;
    let (marks, end) = (analysis.marks(rest.start), sentence.phrase_at(rest.start).end.min(rest.end));
    // The "to" of "I'd like to".
    let is_infinitive = || {
        let is_asked = opening.intersects(Cues::REQUEST | Cues::WANT);
        is_asked
            && !token.is_han()
            && sentence.phrase(rest.start, &[crate::text::Meaning::To]).is_some()
            && !analysis.marks(end).intersects(Marks::VALUE)
    };
    // "Morning" greets only on its own.
    let greets = token.has(Cues::COURTESY) && end == rest.end && rest.start == 0;
    if marks.intersects(Marks::VALUE | Marks::QUOTED) && !greets {
        None
    } else if token.has(WRAPPING) && !token.has(Cues::RETRACTION) || is_infinitive() {
        Some(end)
    } else if marks.contains(Marks::SKIPPED) {
        (end..=rest.end).find(|at| !analysis.marks(*at).contains(Marks::SKIPPED | Marks::INNER)).or(Some(rest.end))
    } else {
        let end = (rest.start + 1..rest.end)
            .find(|at| sentence.tokens[*at].spaced || sentence.tokens[*at].is_han())
            .unwrap_or(rest.end);
        is_decoration(analysis, Span::new(rest.start, end)).then_some(end)
    }
}

/// Where the wrapping that closes `rest` starts.
fn trailing(analysis: &Analysis, rest: Span) -> Option<usize> {
    let sentence = &analysis.sentence;
    let last = sentence.phrase_before(rest.end).filter(|last| !rest.is_empty() && *last >= rest.start)?;
    let (token, marks) = (&sentence.tokens[last], analysis.marks(rest.end - 1));
    if marks.intersects(Marks::VALUE | Marks::QUOTED) || sentence.is_capitalised(last) {
        None
    } else if token.has(Cues::COURTESY | Cues::CLOSING) || token.has(Cues::REQUEST) && token.phrase_len > 1 {
        Some(last)
    } else if marks.contains(Marks::SKIPPED) {
        rest.indices().rfind(|at| !analysis.marks(*at).contains(Marks::INNER))
    } else {
        let is_start = |at: &usize| sentence.tokens[*at].spaced || sentence.tokens[at - 1].is_han();
        let start = (rest.start + 1..rest.end).rfind(is_start).unwrap_or(rest.start);
        is_decoration(analysis, Span::new(start, rest.end)).then_some(start)
    }
}

/// Symbols alone, or a mention of the bot: `~`, `:)`, `@opsbot`, `<@U04>`.
fn is_decoration(analysis: &Analysis, word: Span) -> bool {
    let tokens = &analysis.sentence.tokens[word.indices()];
    let is_symbol = |token: &crate::text::Token| matches!(token.kind, TokenKind::Symbol(_)) && !token.has(Cues::UNIT);
    let is_mention = || tokens.iter().take(2).take_while(|token| is_symbol(token)).any(|token| token.is('@'));
    is_symbol(&tokens[0])
        && (tokens.iter().all(is_symbol) || is_mention())
        && word.indices().all(|at| !analysis.marks(at).intersects(Marks::VALUE))
}
