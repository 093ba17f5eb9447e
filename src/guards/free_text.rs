//! Finds what free text has swallowed that is not its own.

use super::forms::is_past_tense;
use super::{Doubt, Profile};
use crate::args::{Argument, Param, Utterance};
use crate::text::{Cues, Polarity, Sentence, Span, TokenKind};
use crate::values::{self, Found, Reader, Value};

/// The negation of 别查北京天气, or the date of "weather in Oslo every Friday" when the tool has a
/// param for one.
pub fn swallowed(profile: &Profile, params: &[Param], arguments: &[Argument], utterance: &Utterance) -> Option<Doubt> {
    let sentence = &utterance.sentence;
    let is_free = |argument: &&Argument| params[argument.param].ty.is_free_text();
    let is_typed = |index: usize| arguments.iter().any(|argument| !is_free(&argument) && argument.span.has(index));
    let unfilled = |index: usize| arguments.iter().all(|argument| argument.param != index);

    arguments.iter().filter(is_free).filter(|argument| !argument.span.is_empty()).find_map(|argument| {
        let text = argument.span;
        // Only courtesies come before it. "Put" says little, but it does start a command.
        let is_courtesy = |index: usize| {
            let token = &sentence.tokens[index];
            !token.is_content()
                && (token.kind != TokenKind::Word || token.phrase_len == 0 || token.cues.contains(Cues::REQUEST))
        };
        let opens = (0..text.start).all(|index| is_typed(index) || is_courtesy(index));
        let holds = |cues: Cues| opens && text.indices().any(|index| sentence.cues_at(index).intersects(cues));
        let wants_date = || {
            params.iter().enumerate().any(|(index, param)| param.ty.reader() == Some(Reader::When) && unfilled(index))
        };
        if holds(Cues::PROHIBITION) || opens && sentence.cues_at(text.start).contains(Cues::DENIAL) {
            Some(Doubt::Negated)
        } else if holds(Cues::REPORT | Cues::WHY | Cues::CONDITION) {
            Some(Doubt::Remark)
        } else if is_cut_badly(sentence, text, is_typed(text.end))
            || profile.names.contains(&argument.param) && is_more_than_a_name(sentence, text)
        {
            Some(Doubt::UnexplainedWords)
        } else {
            let is_dated = |argument: &&Argument| params[argument.param].ty.reader() == Some(Reader::When);
            let mut dates = arguments.iter().filter(is_dated).map(|argument| argument.span).peekable();
            if dates.peek().is_none() && !wants_date() {
                return None;
            }
            // "Every" and "EST" belong to the date beside them.
            let qualifies = |found: &Found| {
                found.value == Value::Elusive
                    && dates
                        .clone()
                        .any(|date| date.start.abs_diff(found.span.end) <= 1 || date.end == found.span.start)
            };
            values::scan(sentence, text)
                .iter()
                .any(|found| qualifies(found) || wants_date() && found.is_date())
                .then_some(Doubt::LeftoverValue)
        }
    })
}

/// The text ends in the middle of a phrase: "the", "from 2 to" 4pm, "eggs off" the list.
fn is_cut_badly(sentence: &Sentence, text: Span, before_value: bool) -> bool {
    let last = &sentence.tokens[text.end - 1];
    let is_followed = sentence.tokens.get(text.end).is_some_and(|next| !next.is_pause());
    // The 弃 of 放弃.
    let first = &sentence.tokens[text.start];
    if first.kind == TokenKind::Han && first.phrase_len == 0 && sentence.cues_before(text).contains(Cues::IDIOM) {
        true
    } else if text.len() == 1 {
        before_value && last.cues.contains(Cues::DETERMINER) && !last.cues.contains(Cues::REFERENCE)
    } else if before_value {
        last.cues.intersects(Cues::OR | Cues::BEFORE | Cues::AFTER)
            || last.cues.contains(Cues::PREPOSITION) && sentence.cues_at(text.end - 2).contains(Cues::VALUE)
    } else {
        is_followed && last.polarity.meets(Polarity::OFF) && sentence.cues_at(text.end).contains(Cues::DETERMINER)
    }
}

/// "Paris is awful", "Sam tomorrow", "Paris for two". Capitals show that a word is part of the name.
fn is_more_than_a_name(sentence: &Sentence, text: Span) -> bool {
    let is_small = |at: usize| sentence.written(Span::new(at, at + 1)).starts_with(char::is_lowercase);
    let is_title = !is_small(text.end - 1) && sentence.tokens[text.end - 1].kind == TokenKind::Word;
    let starts_a_clause =
        |at: usize| is_small(at) && sentence.cues_at(at).intersects(Cues::AUXILIARY | Cues::CONDITION);
    let trails = |found: &Found| {
        let is_introduced = sentence.cues_before(found.span).contains(Cues::PREPOSITION);
        found.span.start > text.start && (is_introduced || !found.weak && matches!(found.value, Value::When(_)))
    };
    let is_verb = |at: usize| is_small(at) && sentence.tokens[at].is_content();
    // "Sam and cc Lena".
    let has_second_verb =
        (text.start + 1..text.end - 1).any(|at| sentence.cues_at(at - 1).contains(Cues::AND) && is_verb(at));
    let is_event = text.len() == 1 && is_past_tense(sentence.word(text.start));
    let is_empty = text.indices().all(|at| is_small(at) && !sentence.tokens[at].is_content());
    is_title && has_second_verb
        || !is_title
            && (is_empty
                || is_event
                || text.indices().any(starts_a_clause)
                || values::scan(sentence, text).iter().any(trails))
}
