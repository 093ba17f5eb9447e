//! Finds arguments by their type alone, where nothing has been learned about their place.

use super::{Argument, Arguments, Given, Kind, Param, Type, Utterance, dates};
use crate::grammar::Hit;
use crate::text::{Cues, Meaning, Span};
use crate::values::{self, Found, Reader, Value};

/// Words that could be the value of a param with a list or a type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mention<'a> {
    pub span: Span,
    pub given: Given<'a>,
    /// As likely a figure of speech.
    pub weak: bool,
}

/// Every mention of a value of type `ty`, left to right. An array's are its items'.
pub fn mentions<'a>(ty: &Type, utterance: &Utterance<'a>, hits: &[Hit]) -> Vec<Mention<'a>> {
    let (ty, sentence) = (ty.item(), &utterance.sentence);
    let words = |span: Span, weak: bool| Mention { span, given: Given::Text(sentence.written(span)), weak };
    if let Some(list) = ty.list {
        let spans = || {
            hits.iter()
                .filter(|hit| hit.list == list)
                .filter_map(|hit| Some((hit.span?, utterance.context.lists.value(hit))))
        };
        let longest = spans().filter(|(span, _)| spans().all(|(other, _)| other == *span || !other.covers(*span)));
        let mut mentions: Vec<Mention> = Vec::new();
        for (span, value) in longest {
            let weak = span.indices().all(|index| !sentence.tokens[index].is_content());
            match mentions.iter_mut().find(|mention| mention.span == span) {
                // The binder finds that these words stand for several values.
                Some(same) if same.given != Given::Listed(value) => *same = words(span, weak),
                Some(_) => {}
                None => mentions.push(Mention { span, given: Given::Listed(value), weak }),
            }
        }
        mentions.sort_by_key(|mention| mention.span);
        return mentions;
    }
    match ty.reader() {
        Some(Reader::Boolean) => {
            let read =
                |start: usize| values::read_start(Reader::Boolean, sentence, Span::new(start, sentence.tokens.len()));
            let starts = sentence.whole().indices().filter(|&index| sentence.tokens[index].phrase_len > 0);
            starts
                .filter_map(|start| {
                    read(start).map(|(_, end)| words(Span::new(start, end), !sentence.tokens[start].is_content()))
                })
                .collect()
        }
        Some(reader) => utterance
            .values()
            .iter()
            .filter_map(|found| Some(words(part_of_kind(found, reader, utterance)?, found.weak)))
            .collect(),
        None => Vec::new(),
    }
}

/// The part of `found` that `reader` reads: all of it, or the 5 of "5 minutes" for a number.
fn part_of_kind(found: &Found, reader: Reader, utterance: &Utterance) -> Option<Span> {
    let read = |start: usize| {
        values::read_start(reader, &utterance.sentence, Span::new(start, found.span.end))
            .map(|(_, end)| Span::new(start, end))
    };
    match (&found.value, reader) {
        (value, _) if value.reader() == Some(reader) => Some(found.span),
        (Value::Duration(_), Reader::Number) => {
            read(found.span.start).filter(|number| number.end + 2 >= found.span.end)
        }
        // "In ten minutes" and "at 30".
        (Value::When(_), Reader::Duration | Reader::Number) => {
            read(found.span.start + 1).filter(|part| part.end == found.span.end)
        }
        _ => None,
    }
}

/// Fills each `wanted` param for which the words outside `arguments` have exactly one reading.
pub fn fill_unique<'a>(
    params: &[Param],
    wanted: impl Fn(usize) -> bool,
    utterance: &Utterance<'a>,
    hits: &[Hit],
    arguments: &mut Arguments<'a>,
) {
    let is_open = |index: usize| {
        wanted(index) && !params[index].ty.is_free_text() && arguments.iter().all(|argument| argument.param != index)
    };
    let options = |index: usize| {
        let mut found = mentions(&params[index].ty, utterance, hits);
        found.retain(|mention| {
            arguments.iter().all(|argument| !argument.span.overlaps(mention.span)) && fits(&params[index], mention)
        });
        // A value that touches another, which nothing here reads, is part of something larger: "Friday 7.6".
        let is_unread = |other: &&Found| {
            let is_wanted = params
                .iter()
                .any(|param| other.value.reader().is_some_and(|reader| param.ty.item().reader() == Some(reader)));
            !other.weak && !is_wanted && arguments.iter().all(|argument| !argument.span.overlaps(other.span))
        };
        let touches = |span: Span, other: Span| {
            !span.overlaps(other) && Span::new(span.start.saturating_sub(2), span.end + 2).overlaps(other)
        };
        if params[index].ty.item().list.is_none() {
            found.retain(|mention| {
                !utterance.values().iter().filter(is_unread).any(|other| touches(mention.span, other.span))
            });
        }
        let strong = found.iter().any(|mention| !mention.weak);
        found.retain(|mention| !mention.weak || !strong && params[index].required);
        (index, found)
    };
    let open: Vec<_> = (0..params.len()).filter(|&index| is_open(index)).map(options).collect();
    for (index, found) in &open {
        let contests = |(other, theirs): &&(usize, Vec<Mention>)| {
            let lost = |mine: &Mention, theirs: &Mention| {
                mine.span.overlaps(theirs.span) && mine.span.len() <= theirs.span.len()
            };
            other != index && found.iter().any(|mine| theirs.iter().any(|theirs| lost(mine, theirs)))
        };
        let rivals: Vec<_> = open.iter().filter(contests).collect();
        let ty = &params[*index].ty;
        let taken = match (&found[..], &rivals[..]) {
            // A range fills two params of one kind in their declared order.
            ([start, end], [(other, _)])
                if dates::is_range(&utterance.sentence, start.span, end.span) && ty.reader() == Some(Reader::When) =>
            {
                &found[usize::from(index > other)..][..1]
            }
            ([_], []) => found,
            ([_, _], []) if matches!(ty.kind, Kind::Datetime) && are_day_and_time(found) => found,
            (_, []) if ty.is_array() => found,
            _ => continue,
        };
        arguments.extend(taken.iter().map(|mention| Argument {
            param: *index,
            given: mention.given,
            span: mention.span,
        }));
    }
}

pub fn read_when(text: &str) -> Option<values::When> {
    dates::read(&Kind::Datetime, text).ok()
}

fn when_of(given: Given) -> Option<values::When> {
    if let Given::Text(text) = given { read_when(text) } else { None }
}

/// A date param takes no bare time, and a time param no bare day.
fn fits(param: &Param, mention: &Mention) -> bool {
    match param.ty.kind {
        Kind::Date => when_of(mention.given).is_some_and(|when| when.has_day() || when.is_instant()),
        Kind::Time => {
            when_of(mention.given).is_some_and(|when| when.has_time() && !(when.has_day() && when.is_part_of_day()))
        }
        _ => true,
    }
}

fn are_day_and_time(pair: &[Mention]) -> bool {
    when_of(pair[0].given).zip(when_of(pair[1].given)).is_some_and(|(first, second)| first.merged(second).is_some())
}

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
