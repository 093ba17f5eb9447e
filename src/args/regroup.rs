//! Joins a day and a time that stand apart.

use super::dates::when_of;
use super::{Argument, Arguments, Given, Kind, Param};
use crate::analysis::Analysis;
use crate::text::{Cues, Meaning, Span};
use crate::values::{self, Found, Value};

/// Gives a datetime the day or time that it lacks, from outside any argument or from either end
/// of free text: "remind me to call Sam tomorrow at 3".
pub fn regroup_dates<'a>(params: &[Param], analysis: &Analysis<'a>, within: Span, arguments: &mut Arguments<'a>) {
    let sentence = &analysis.sentence;
    let is_datetime = |argument: &&Argument| matches!(params[argument.param].ty.kind, Kind::Datetime);
    let mut datetimes = arguments.iter().filter(is_datetime);
    let (Some(&own), None) = (datetimes.next(), datetimes.next()) else { return };
    let Some(when) = when_of(own.given).filter(|when| !(when.is_instant() || when.has_day() && when.has_time())) else {
        return;
    };
    let completes =
        |found: &Found| !found.weak && matches!(found.value, Value::When(other) if when.merged(other).is_some());
    let is_apart = |found: &&Found| {
        within.covers(found.span) && arguments.iter().all(|argument| !argument.span.overlaps(found.span))
    };
    let argument_for = |found: &Found| Argument {
        given: Given::Typed(found.value, sentence.written(found.span)),
        span: found.span,
        ..own
    };
    if let Some(found) = analysis.values().iter().filter(is_apart).find(|found| completes(found)) {
        return arguments.push(argument_for(found));
    }
    for argument in arguments.iter_mut().filter(|argument| params[argument.param].ty.is_free_text()) {
        let text = argument.span;
        for found in values::scan(sentence, text).into_iter().filter(completes) {
            // "Tickets for Friday" and 明天的会 say what, not when.
            let rest = if found.span.end == text.end && !sentence.cues_before(found.span).contains(Cues::PREPOSITION) {
                Span::new(text.start, found.span.start)
            } else if found.span.start == text.start && is_loose(analysis, Span::new(found.span.end, text.end)) {
                Span::new(found.span.end, text.end)
            } else {
                continue;
            };
            if !sentence.trim(rest).is_empty() {
                *argument = Argument::words(argument.param, sentence.trim(rest), analysis);
                return arguments.push(argument_for(&found));
            }
        }
    }
}

fn is_loose(analysis: &Analysis, rest: Span) -> bool {
    let sentence = &analysis.sentence;
    !rest.is_empty()
        && sentence.word(rest.start) != "s"
        && sentence.meanings(rest).all(|(meaning, _)| meaning != Meaning::Glue)
}
