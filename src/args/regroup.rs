//! Joins a day and a time that stand apart.

use super::dates::when_of;
use super::{Argument, Arguments, Kind, Param, Utterance};
use crate::text::{Cues, Meaning, Span};
use crate::values::{self, Found, Value};

/// Gives a datetime the day or time that it lacks, from outside any argument or from either end
/// of free text: "remind me to call Sam tomorrow at 3".
pub fn regroup_dates<'a>(params: &[Param], utterance: &Utterance<'a>, arguments: &mut Arguments<'a>) {
    let sentence = &utterance.sentence;
    let is_datetime = |argument: &&Argument| matches!(params[argument.param].ty.kind, Kind::Datetime);
    let mut datetimes = arguments.iter().filter(is_datetime);
    let (Some(&own), None) = (datetimes.next(), datetimes.next()) else { return };
    let Some(when) = when_of(own.given).filter(|when| !(when.is_instant() || when.has_day() && when.has_time())) else {
        return;
    };
    let completes =
        |found: &Found| !found.weak && matches!(found.value, Value::When(other) if when.merged(other).is_some());
    let is_apart = |found: &&Found| arguments.iter().all(|argument| !argument.span.overlaps(found.span));
    if let Some(found) = utterance.values().iter().filter(is_apart).find(|found| completes(found)) {
        return arguments.push(Argument::words(own.param, found.span, utterance));
    }
    for argument in arguments.iter_mut().filter(|argument| params[argument.param].ty.is_free_text()) {
        let text = argument.span;
        for found in values::scan(sentence, text).into_iter().filter(completes) {
            // "Tickets for Friday" and 明天的会 say what, not when.
            let rest = if found.span.end == text.end && !sentence.cues_before(found.span).contains(Cues::PREPOSITION) {
                Span::new(text.start, found.span.start)
            } else if found.span.start == text.start && is_loose(utterance, Span::new(found.span.end, text.end)) {
                Span::new(found.span.end, text.end)
            } else {
                continue;
            };
            if !sentence.trim(rest).is_empty() {
                *argument = Argument::words(argument.param, sentence.trim(rest), utterance);
                return arguments.push(Argument::words(own.param, found.span, utterance));
            }
        }
    }
}

fn is_loose(utterance: &Utterance, rest: Span) -> bool {
    let sentence = &utterance.sentence;
    !rest.is_empty()
        && sentence.word(rest.start) != "s"
        && sentence.meanings(rest).all(|(meaning, _)| meaning != Meaning::Glue)
}
