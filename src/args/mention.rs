//! Finds the words that could be a value of a type.

use std::cmp::Reverse;

use super::convert::run_of_numbers;
use super::{Given, Kind, Param, Pattern, Type};
use crate::analysis::Analysis;
use crate::grammar::{Hit, ListId};
use crate::text::{Cues, Meaning, Span, TokenKind};
use crate::values::{self, Found, Reader, Value};

/// Words that could be the value of a param with a list, a pattern or a type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mention<'a> {
    pub span: Span,
    pub given: Given<'a>,
    /// As likely a figure of speech.
    pub weak: bool,
}

/// Every mention in `within` of a value of type `ty`, left to right. An array's are its items'.
pub fn mentions<'a>(ty: &Type, analysis: &Analysis<'a>, hits: &[Hit], within: Span) -> Vec<Mention<'a>> {
    let (ty, sentence) = (ty.item(), &analysis.sentence);
    let typed = |value: Value, span: Span, weak: bool| Mention {
        span,
        given: Given::Typed(value, sentence.written(span)),
        weak,
    };
    match (ty.list, ty.reader(), &ty.pattern) {
        (Some(list), ..) => listed(list, analysis, hits, within),
        (_, Some(Reader::Boolean), _) => {
            let read = |start: usize| {
                let (value, end) = values::read_start(Reader::Boolean, sentence, Span::new(start, within.end))?;
                Some(typed(value, Span::new(start, end), !sentence.tokens[start].is_content()))
            };
            within.indices().filter(|&index| sentence.tokens[index].phrase_len > 0).filter_map(read).collect()
        }
        (_, Some(reader), _) => {
            let read = |found: &Found| {
                part_of_kind(found, reader, analysis).map(|(value, span)| typed(value, span, found.weak))
            };
            analysis.values().iter().filter_map(read).filter(|mention| within.covers(mention.span)).collect()
        }
        (.., Some(pattern)) => matching(pattern, analysis, within),
        _ => Vec::new(),
    }
}

/// The same for one of `params`. Where no other could take them, "nginx and redis" are one mention,
/// with the first value: the judge makes a call for each.
pub fn mentions_of<'a>(
    params: &[Param],
    param: usize,
    analysis: &Analysis<'a>,
    hits: &[Hit],
    within: Span,
) -> Vec<Mention<'a>> {
    let ty = &params[param].ty;
    let mut found = mentions(ty, analysis, hits, within);
    // The 下午 of 周日下午 is no part of a date, if another param lists it.
    for mention in found.iter_mut().filter(|_| matches!(ty.kind, Kind::Date)) {
        let is_listed = |hit: &&Hit| params.iter().any(|param| param.ty.list == Some(hit.list));
        let part = hits
            .iter()
            .filter(is_listed)
            .filter_map(|hit| hit.span)
            .find(|part| part.end == mention.span.end && part.start > mention.span.start);
        let end = part.and_then(|part| {
            (mention.span.start..analysis.sentence.phrase_start(part.start))
                .rfind(|at| analysis.sentence.is_content(*at))
        });
        let day = end.map(|last| Span::new(mention.span.start, last + 1));
        if let Some((span, value)) = day.and_then(|span| Some((span, analysis.read(Reader::When, span)?))) {
            *mention = Mention { span, given: Given::Typed(value, analysis.sentence.written(span)), ..*mention };
        }
    }
    if ty.is_array() {
        found.dedup_by(|last, first| {
            let span = first.span.with(last.span);
            let is_run = run_of_numbers(ty.item(), &analysis.sentence, span).is_some();
            if is_run {
                *first = Mention { span, given: Given::Text(analysis.sentence.written(span)), weak: false };
            }
            is_run
        });
    }
    let is_alike = |other: &&Param| {
        other.ty.list == ty.list
            && other.ty.pattern.is_some() == ty.pattern.is_some()
            && (ty.list.is_some() || other.ty.is_text())
    };
    if found.len() > 1 && !ty.is_array() && ty.reader().is_none() && params.iter().filter(is_alike).count() == 1 {
        found.dedup_by(|later, run| {
            let joins = !later.weak && !run.weak && analysis.are_joined(run.span, later.span);
            run.span.end = if joins { later.span.end } else { run.span.end };
            joins
        });
    }
    found
}

fn listed<'a>(list: ListId, analysis: &Analysis<'a>, hits: &[Hit], within: Span) -> Vec<Mention<'a>> {
    let sentence = &analysis.sentence;
    let own = hits.iter().filter(|hit| hit.list == list);
    let mut found: Vec<_> = own
        .filter_map(|hit| Some((hit.span.filter(|span| within.covers(*span))?, analysis.context.lists.value(hit))))
        .collect();
    found.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
    // The "on" of "lights on" introduces nothing.
    let is_particle = |span: Span| {
        sentence.tokens[span.start].has(Cues::PARTICLE)
            && sentence.tokens[..within.end]
                .get(span.end)
                .is_none_or(|next| !next.is_content() && !next.has(Cues::DETERMINER))
    };
    let mut reached = 0;
    let mention = |same: &[(Span, &'a str)]| {
        let (span, value) = same[0];
        // One that lies inside a longer one is no mention.
        (span.end > reached).then(|| reached = span.end)?;
        // 加急 is a courtesy, unless a list has it.
        let is_set_phrase = sentence.is_han(span.start)
            && sentence.phrase_at(span.start) == span
            && span.len() > 1
            && sentence.has(span.start, Cues::COURTESY);
        let is_small = |at: usize| !sentence.is_content(at) && !sentence.has(at, Cues::VALUE);
        let weak = span.len() < 3 && span.indices().all(is_small) && !is_particle(span) && !is_set_phrase;
        // If the words stand for several values, the binder finds that.
        let is_one = same.iter().all(|(_, other)| *other == value);
        Some(Mention {
            span,
            given: if is_one { Given::Listed(value) } else { Given::Text(sentence.written(span)) },
            weak,
        })
    };
    found.chunk_by(|a, b| a.0 == b.0).filter_map(mention).collect()
}

fn matching<'a>(pattern: &Pattern, analysis: &Analysis<'a>, within: Span) -> Vec<Mention<'a>> {
    let (sentence, mut found) = (&analysis.sentence, Vec::<Mention>::new());
    if within.is_empty() || !pattern.occurs_in(&sentence.original[sentence.origin(within)]) {
        return found;
    }
    let is_shouted = !sentence.original.contains(char::is_lowercase) && sentence.original.is_ascii();
    for start in within.indices().filter(|start| !sentence.tokens[*start].is_pause()) {
        let is_new = found.last().is_none_or(|last| last.span.end <= start);
        let Some(span) = is_new.then(|| pattern.find(sentence, Span::new(start, within.end))).flatten() else {
            continue;
        };
        let text = &sentence.original[sentence.origin(span)];
        // A loose pattern fits ordinary words too. Digits and capitals tell an id from those.
        let is_wordy = sentence.tokens[span.indices()].iter().all(|token| token.kind == TokenKind::Word);
        let weak = is_wordy && (is_shouted || text.len() < 3 || text.contains(char::is_lowercase));
        found.push(Mention { span, given: Given::Text(text), weak });
    }
    found
}

/// The part of `found` that `reader` reads: all of it, or the 5 of "5 minutes" for a number.
fn part_of_kind(found: &Found, reader: Reader, analysis: &Analysis) -> Option<(Value, Span)> {
    let read = |start: usize| {
        values::read_start(reader, &analysis.sentence, Span::new(start, found.span.end))
            .map(|(value, end)| (value, Span::new(start, end)))
    };
    match (&found.value, reader) {
        (value, _) if value.reader() == Some(reader) => Some((*value, found.span)),
        (Value::Duration(_), Reader::Number) => {
            read(found.span.start).filter(|(_, number)| number.end + 2 >= found.span.end)
        }
        // "Every 4 weeks", to a tool that counts weeks.
        (Value::Recurrence(_), Reader::Number | Reader::Duration) => {
            found.span.indices().skip(1).take(2).find_map(read)
        }
        // "The last 7 days", to a tool that counts days.
        (Value::When(when), Reader::Number | Reader::Duration) if when.is_rolling() => {
            found.span.indices().find_map(read)
        }
        // The year 2025, and the number of 5号服务器.
        (Value::When(when), Reader::Number)
            if (when.is_period()
                || when.bare_day().is_some()
                    && analysis.sentence.is_han(found.span.end - 1)
                    && analysis.sentence.is_content(found.span.end))
                && found.span.len() <= 2 =>
        {
            read(found.span.start)
        }
        // "5G" is 5 to a tool whose examples count in G.
        (Value::Elusive, Reader::Number)
            if found.span.len() == 2 && analysis.sentence.word(found.span.end - 1).len() == 1 =>
        {
            read(found.span.start)
        }
        // "In ten minutes" and "at 30".
        (Value::When(_), Reader::Duration | Reader::Number) => {
            read(found.span.start + 1).filter(|(_, part)| part.end == found.span.end).or_else(|| {
                // 十分钟后.
                read(found.span.start).filter(|(_, part)| {
                    reader == Reader::Duration && analysis.sentence.phrase(part.end, &[Meaning::Later]).is_some()
                })
            })
        }
        _ => None,
    }
}
