//! Finds arguments by their type alone, where nothing has been learned about their place.

use super::dates::{self, when_of};
use super::{Argument, Arguments, Kind, Mention, Param, mentions_of};
use crate::analysis::Analysis;
use crate::grammar::Hit;
use crate::text::Span;
use crate::values::{Found, Reader, Value};

/// A param with more mentions than this is not filled from them.
const MOST_MENTIONS: usize = 128;

/// Fills each `wanted` param for which the words of `within` that `arguments` leave have exactly one reading.
pub fn fill_unique<'a>(
    params: &[Param],
    wanted: impl Fn(usize) -> bool,
    analysis: &Analysis<'a>,
    hits: &[Hit],
    within: Span,
    arguments: &mut Arguments<'a>,
) {
    let is_open = |index: usize| {
        wanted(index) && !params[index].ty.is_free_text() && arguments.iter().all(|argument| argument.param != index)
    };
    let options = |index: usize| {
        let mut found = Some(mentions_of(params, index, analysis, hits, within))
            .filter(|found| found.len() <= MOST_MENTIONS)
            .unwrap_or_default();
        found.retain(|mention| {
            let is_of_vague = analysis.value_at(mention.span.start).is_some_and(|found| found.value == Value::Elusive);
            arguments.iter().all(|argument| !argument.span.overlaps(mention.span))
                && fits(&params[index], mention)
                && !(is_of_vague && params[index].ty.is_quantity())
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
        if params[index].ty.item().reader().is_some() {
            found.retain(|mention| {
                !analysis.values().iter().filter(is_unread).any(|other| touches(mention.span, other.span))
            });
        }
        let strong = found.iter().any(|mention| !mention.weak);
        found.retain(|mention| !mention.weak || !strong && params[index].required && !params[index].ty.is_text());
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
                if dates::is_range(&analysis.sentence, start.span, end.span) && ty.reader() == Some(Reader::When) =>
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
