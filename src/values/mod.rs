//! Finds numbers, durations, dates and addresses in a sentence, and resolves them.

mod address;
mod calendar;
mod clock;
mod cursor;
mod day;
mod length;
mod number;
mod period;
mod recurrence;
mod resolve;
mod when;

pub use calendar::Side;
pub use length::Length;
pub use recurrence::Recurrence;
pub use resolve::{Present, Unresolved};
pub use when::When;

use crate::text::{Cues, Meaning, Sentence, Span, Token, TokenKind};
use cursor::Cursor;

/// The most tokens in a number, duration or date.
const LONGEST_VALUE: usize = 64;

/// The kinds of value that have a grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reader {
    Number,
    Duration,
    When,
    Recurrence,
    Email,
    Url,
    Boolean,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Duration(Length),
    When(When),
    Recurrence(Recurrence),
    Email,
    Url,
    Boolean(bool),
    /// Names an amount or a time, but no single one: "twice a week", 十多万.
    Elusive,
}

impl Value {
    pub fn reader(&self) -> Option<Reader> {
        Some(match self {
            Self::Number(_) => Reader::Number,
            Self::Duration(_) => Reader::Duration,
            Self::When(_) => Reader::When,
            Self::Recurrence(_) => Reader::Recurrence,
            Self::Email => Reader::Email,
            Self::Url => Reader::Url,
            Self::Boolean(_) => Reader::Boolean,
            Self::Elusive => return None,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Found {
    pub span: Span,
    pub value: Value,
    /// As likely a figure of speech as a value: "one", 一个, "now".
    pub weak: bool,
}

impl Found {
    /// Whether it plainly speaks of a day or time, even one that cannot be resolved.
    pub fn is_date(&self) -> bool {
        !self.weak && matches!(self.value, Value::When(_) | Value::Recurrence(_) | Value::Elusive)
    }
}

/// The longest value of this kind that starts `span`, and the token where it ends.
pub fn read_start(reader: Reader, sentence: &Sentence, span: Span) -> Option<(Value, usize)> {
    if matches!(reader, Reader::Number | Reader::Duration | Reader::When | Reader::Recurrence)
        && !leads_to_a_heart(sentence, span)
    {
        return None;
    }
    let (value, end) = read(reader, Cursor::new(sentence, span, false))?;
    let first = &sentence.tokens[span.start];
    let idiom_end = span.start + if first.cues.contains(Cues::IDIOM) { usize::from(first.phrase_len) } else { 0 };
    (end > idiom_end || end == idiom_end && reader != Reader::Number).then_some((value, end))
}

/// The value that all of `sentence` spells. Its kind being known, a bare "3" may be an hour.
pub fn read_whole(reader: Reader, sentence: &Sentence) -> Option<Value> {
    let leading_point = sentence.tokens.first().is_some_and(|token| token.is('.'));
    let mut span = sentence.trim(sentence.whole());
    span.start -= usize::from(leading_point && span.start == 1);
    read_exactly(reader, sentence, span)
}

/// The same for the words of `span`.
pub fn read_exactly(reader: Reader, sentence: &Sentence, span: Span) -> Option<Value> {
    read(reader, Cursor::new(sentence, span, true)).filter(|(_, end)| *end >= span.end).map(|(value, _)| value)
}

fn read(reader: Reader, mut cursor: Cursor) -> Option<(Value, usize)> {
    if !matches!(reader, Reader::Email | Reader::Url) {
        cursor.end = cursor.end.min(cursor.at + LONGEST_VALUE);
    }
    let value = match reader {
        Reader::Number => Value::Number(number::quantity(&mut cursor)?),
        Reader::Duration => Value::Duration(length::length(&mut cursor)?),
        Reader::When => Value::When(when::when(&mut cursor)?),
        Reader::Recurrence => Value::Recurrence(recurrence::recurrence(&mut cursor)?),
        Reader::Email => address::email(&mut cursor).map(|()| Value::Email)?,
        Reader::Url => address::url(&mut cursor).map(|()| Value::Url)?,
        Reader::Boolean => Value::Boolean(cursor::take!(cursor, Meaning::Boolean(value) => value)?),
    };
    Some((value, cursor.at))
}

/// The number that `span` starts with if it names a position, as "second" and 第二 do.
pub fn read_ordinal(sentence: &Sentence, span: Span) -> Option<(f64, usize)> {
    let mut cursor = Cursor::new(sentence, span, false);
    number::ordinal(&mut cursor).map(|position| (position, cursor.at))
}

/// Every value in `span`, left to right, each as long as it can be. Booleans are left out: "on"
/// and 要 are values only where something expects one.
pub fn scan(sentence: &Sentence, span: Span) -> Vec<Found> {
    let mut found = Vec::new();
    let addresses = memchr::memchr3(b'@', b'.', b'/', sentence.plain.as_bytes()).is_some();
    if !addresses && !sentence.cues.contains(Cues::VALUE) {
        return found;
    }
    let mut at = span.start;
    while at < span.end {
        let near = leads_to_a_heart(sentence, Span::new(at, span.end));
        let readers: &[Reader] = match (addresses, near) {
            (false, false) => &[],
            (false, true) => &[Reader::When, Reader::Recurrence, Reader::Duration, Reader::Number],
            (true, _) => {
                &[Reader::Email, Reader::Url, Reader::When, Reader::Recurrence, Reader::Duration, Reader::Number]
            }
        };
        // The dash of 1月5日-3月5日 is no minus.
        let joins = sentence.tokens[at].is('-')
            && !sentence.tokens[at].spaced
            && found.last().is_some_and(|last: &Found| last.span.end == at);
        let next = longest(readers, sentence, Span::new(at, span.end)).filter(|_| !joins);
        at = next.as_ref().map_or(at + 1, |next| next.span.end);
        found.extend(next);
    }
    found
}

/// The tokens at which a number, duration or date could start.
pub fn openings(sentence: &Sentence) -> impl Iterator<Item = usize> {
    let end = sentence.tokens.iter().rposition(|token| token.may_be_value).map_or(0, |last| last + 1);
    (0..end).filter(move |at| leads_to_a_heart(sentence, Span::new(*at, end)))
}

/// Whether only words of the grammar stand between the start of `span` and the heart of a value,
/// as "on the" does before "5th".
fn leads_to_a_heart(sentence: &Sentence, span: Span) -> bool {
    const LONGEST_LEAD: usize = 5;
    let is_lead = |token: &&Token| {
        !token.may_be_value
            && (token.kinds != 0 || token.phrase_len == 0 || !token.is_alphanumeric() && !token.is_pause())
    };
    let tokens = &sentence.tokens[span.indices()];
    tokens.get(tokens.iter().take(LONGEST_LEAD).take_while(is_lead).count()).is_some_and(|token| token.may_be_value)
}

fn longest(readers: &[Reader], sentence: &Sentence, rest: Span) -> Option<Found> {
    let first = &sentence.tokens[rest.start];
    if readers.is_empty() || first.is_pause() || !may_start(sentence, rest.start) {
        return None;
    }
    // "Every" or a zone that nothing completes still shows that the time beside it is not the whole of it.
    let is_elusive = |meaning| matches!(meaning, Meaning::Elusive | Meaning::Every | Meaning::Zone(_)).then_some(());
    let elusive = sentence.find_meaning(rest, is_elusive).map(|((), len)| rest.start + len);
    let mut rough = Cursor::new(sentence, Span::new(rest.start, rest.end.min(rest.start + LONGEST_VALUE)), false);
    let elusive = elusive.or_else(|| number::approximation(&mut rough).map(|()| rough.at));
    let readings = readers.iter().filter_map(|&reader| read_start(reader, sentence, rest));
    let readings = readings.chain(elusive.map(|end| (Value::Elusive, end)));
    let (mut value, mut end) = readings.reduce(|best, next| if next.1 > best.1 { next } else { best })?;

    let span = Span::new(rest.start, end);
    if matches!(value, Value::Number(_)) && is_part_of_a_name(sentence, span) {
        return None;
    }
    let mut after = Cursor::new(sentence, Span::new(end, rest.end), false);
    if sentence.cues_at(end - 1).contains(Cues::VALUE) && after.eat(Meaning::OrSo).is_some() {
        (value, end) = (Value::Elusive, after.at);
    }
    let figurative = |(meaning, len)| {
        use Meaning::*;
        // "Christmas lights", "April called", "the PT room".
        let is_name = || {
            !first.is_han()
                && (sentence.is_content(end)
                    || !sentence.has(span.start.wrapping_sub(1), Cues::PREPOSITION | Cues::RELATION))
        };
        let is_short = || sentence.word(span.start).len() < 3;
        len == span.len()
            && match meaning {
                Numeral(1) | Ordinal(_) | Half | Now => true,
                Month(_) | Holiday(_) => is_name(),
                Zone(_) => is_short(),
                _ => false,
            }
    };
    // "The sun" is no more a day than "sun".
    let heart = span.start + usize::from(first.has(Cues::DETERMINER) && first.phrase_len == 1 && span.len() > 1);
    let idiom = sentence.tokens[heart].has(Cues::IDIOM) && sentence.phrase_at(heart).end == end;
    // The 每小时 of 每小时5块 is a rate's.
    let price = || read_start(Reader::Number, sentence, Span::new(end, rest.end)).map(|(_, after)| after);
    let is_money = |at: usize| {
        sentence.meanings(Span::new(at, rest.end)).any(|(meaning, _)| matches!(meaning, Meaning::Currency(_)))
    };
    let is_rate = matches!(value, Value::Recurrence(_))
        && first.is_han()
        && price().is_some_and(|after| (end..=after).any(is_money));
    let value = if is_rate { Value::Elusive } else { value };
    Some(Found {
        span: Span::new(rest.start, end),
        value,
        weak: is_rate || idiom || sentence.meanings(span).any(figurative),
    })
}

/// No value starts inside a known phrase, or inside a word such as `mp3`.
fn may_start(sentence: &Sentence, at: usize) -> bool {
    let after_letters = at > 0 && sentence.tokens[at - 1].kind == TokenKind::Word && !sentence.is_word_edge(at);
    let token = &sentence.tokens[at];
    token.phrase_len > 0 && (!after_letters || matches!(token.kind, TokenKind::Symbol(_)) && !token.is('-'))
}

/// A lone Chinese numeral is a number only if it counts something or ends its clause.
fn is_part_of_a_name(sentence: &Sentence, span: Span) -> bool {
    let means = |at: usize, wanted: Meaning| sentence.phrase(at, &[wanted]).is_some();
    if span.len() > 1 || sentence.tokens[span.start].kind != TokenKind::Han {
        return false;
    }
    let ends_clause = sentence.tokens.get(span.end).is_none_or(|next| !next.is_content());
    !ends_clause
        && !means(span.end, Meaning::Measure)
        && !sentence.cues_at(span.end).contains(Cues::UNIT)
        && !means(span.end, Meaning::OrSo)
}

#[cfg(test)]
mod tests;
