//! Finds the words that could be a value of a type.

use std::cmp::Reverse;

use super::{Given, Type, Utterance};
use crate::grammar::Hit;
use crate::text::Span;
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
        let own = hits.iter().filter(|hit| hit.list == list);
        let mut found: Vec<_> = own.filter_map(|hit| Some((hit.span?, utterance.context.lists.value(hit)))).collect();
        found.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
        let mut reached = 0;
        let mention = |same: &[(Span, &'a str)]| {
            let (span, value) = same[0];
            // One that lies inside a longer one is no mention.
            (span.end > reached).then(|| reached = span.end)?;
            let weak = span.indices().all(|index| !sentence.tokens[index].is_content());
            // If the words stand for several values, the binder finds that.
            let is_one = same.iter().all(|(_, other)| *other == value);
            Some(if is_one { Mention { span, given: Given::Listed(value), weak } } else { words(span, weak) })
        };
        return found.chunk_by(|a, b| a.0 == b.0).filter_map(mention).collect();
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
