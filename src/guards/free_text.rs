//! Finds what free text has swallowed that is not its own.

use super::Doubt;
use crate::args::{Argument, Param, Utterance};
use crate::text::{Cues, TokenKind};
use crate::values::{self, Found, Reader, Value};

/// The negation of 别查北京天气, or the date of "weather in Oslo every Friday" when the tool has a
/// param for one.
pub fn swallowed(params: &[Param], arguments: &[Argument], utterance: &Utterance) -> Option<Doubt> {
    let sentence = &utterance.sentence;
    let is_free = |argument: &&Argument| params[argument.param].ty.is_free_text();
    let is_typed = |index: usize| arguments.iter().any(|argument| !is_free(&argument) && argument.span.has(index));
    let unfilled = |index: usize| arguments.iter().all(|argument| argument.param != index);
    let is_date = |found: &Found| !found.weak && matches!(found.value, Value::When(_) | Value::Elusive);
    arguments.iter().filter(is_free).map(|argument| argument.span).find_map(|text| {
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
        } else {
            let is_dated = |argument: &&Argument| params[argument.param].ty.reader() == Some(Reader::When);
            let mut dates = arguments.iter().filter(is_dated).map(|argument| argument.span).peekable();
            if dates.peek().is_none() && !wants_date() {
                return None;
            }
            // "Every" and "EST" belong to the date beside them.
            let qualifies = |found: &Found| {
                found.value == Value::Elusive
                    && dates.clone().any(|date| date.start == found.span.end || date.end == found.span.start)
            };
            values::scan(sentence, text)
                .iter()
                .any(|found| qualifies(found) || wants_date() && is_date(found))
                .then_some(Doubt::LeftoverValue)
        }
    })
}
