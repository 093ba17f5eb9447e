//! Finds the item that a turn points at: by its place, by being the cheapest or the earliest, or by a field.

use jiff::civil::Time;
use serde_json::Value;

use crate::analysis::Analysis;
use crate::args::{as_text, read_when};
use crate::catalog::as_words;
use crate::text::{Aspect, Cues, Meaning, Sentence, Span, stem};
use crate::values::{self, Reader};

/// A turn with any of these refuses, asks or hedges, so it picks nothing.
const BALKING: Cues = Cues::any(&[Cues::NEGATION, Cues::QUESTION, Cues::OR, Cues::CONDITION]);

pub struct Pick {
    pub index: usize,
    /// The words that point at it.
    pub words: Vec<Span>,
}

/// The place among `count` items that the turn names, if there is such a place, and the words that name it.
pub fn position(analysis: &Analysis, count: usize) -> Option<(Option<usize>, Span)> {
    let (sentence, words) = (&analysis.sentence, analysis.after_opening().0);
    let end = sentence.tokens.len();
    let read = |start: usize| {
        let at = start + sentence.phrase(start, &[Meaning::FromEnd]).filter(|_| sentence.is_han(start)).unwrap_or(0);
        let number = || match values::read_start(Reader::Number, sentence, Span::new(at, end))? {
            (values::Value::Number(number), to) => Some((number, to)),
            _ => None,
        };
        let is_labelled = at > 0 && sentence.means(at - 1, Meaning::Label);
        // "First of all" and 第二天 pick nothing.
        let is_unit =
            |at: usize| sentence.meanings(Span::new(at, end)).any(|(meaning, _)| matches!(meaning, Meaning::Unit(_)));
        let is_in_date = analysis.value_at(at).is_some_and(|found| found.is_date() && found.span.len() > 2);
        let ordinal = values::read_ordinal(sentence, Span::new(at, end))
            .filter(|(_, to)| !sentence.has(at, Cues::IDIOM) && !is_unit(*to) && !is_in_date);
        let last =
            || sentence.phrase(at, &[Meaning::Final]).filter(|_| !is_in_date).map(|len| (count as f64, at + len));
        let (place, to) = ordinal
            .or_else(last)
            .or_else(|| number().filter(|(_, to)| is_labelled || (at, *to) == (words.start, words.end)))?;
        let backwards = sentence.phrase(to, &[Meaning::FromEnd]).filter(|_| !sentence.is_han(to));
        let place = if at > start || backwards.is_some() { count as f64 + 1.0 - place } else { place };
        let to = to + backwards.unwrap_or(0);
        let to = to + sentence.phrase(to, &[Meaning::Measure, Meaning::Choose]).unwrap_or(0);
        Some(((1.0..=count as f64).contains(&place).then(|| place as usize - 1), Span::new(start, to)))
    };
    words.indices().find_map(read).filter(|_| !balks(analysis))
}

fn balks(analysis: &Analysis) -> bool {
    analysis.after_opening().0.indices().any(|at| analysis.sentence.has(at, BALKING))
}

/// The item at the place that the turn names.
pub fn by_position(analysis: &Analysis, items: &[Value]) -> Option<Pick> {
    let (index, words) = position(analysis, items.len())?;
    Some(Pick { index: index?, words: vec![words] })
}

/// The one item that has the most of the turn's words in its fields, or of several such, the cheapest or the like.
pub fn by_fields(analysis: &Analysis, items: &[Value]) -> Option<Pick> {
    let (sentence, words) = (&analysis.sentence, analysis.after_opening().0);
    (!balks(analysis)).then_some(())?;
    let extreme = words.indices().find_map(|at| {
        let rank = |meaning| match meaning {
            Meaning::Least(aspect) => Some((aspect, 1.0)),
            Meaning::Most(aspect) => Some((aspect, -1.0)),
            _ => None,
        };
        sentence
            .find_meaning(Span::new(at, sentence.tokens.len()), rank)
            .map(|(rank, len)| (rank, Span::new(at, at + len)))
    });
    let fields: Vec<_> = items.iter().map(fields_of).collect();
    let is_free = |span: &Span| extreme.is_none_or(|(_, own)| !own.overlaps(*span));
    let named: Vec<Vec<Span>> = fields
        .iter()
        .map(|fields| fields.iter().flat_map(|(_, value)| mentions_of(value, analysis)).filter(is_free).collect())
        .collect();
    let covered = |spans: &Vec<Span>| words.indices().filter(|at| spans.iter().any(|span| span.has(*at))).count();
    let most = named.iter().map(covered).max()?;
    // Words that fit another item, and not this one, make the turn unclear.
    let all_named = words.indices().filter(|at| named.iter().flatten().any(|span| span.has(*at))).count();
    let mut best: Vec<_> =
        (0..items.len()).filter(|index| covered(&named[*index]) == most && most == all_named).collect();
    if let Some(((aspect, sign), _)) = extreme {
        let keys = best
            .iter()
            .map(|index| Some(sign * measure(&fields[*index], aspect, analysis)?))
            .collect::<Option<Vec<_>>>()?;
        let least = keys.iter().copied().reduce(f64::min)?;
        best = best.into_iter().zip(keys).filter(|(_, key)| *key == least).map(|(index, _)| index).collect();
    }
    let [index] = best[..] else { return None };
    let words = named[index].iter().copied().chain(extreme.map(|(_, span)| span)).collect::<Vec<_>>();
    (!words.is_empty()).then_some(Pick { index, words })
}

/// Each text and number in the item, under its field's name as words.
fn fields_of(item: &Value) -> Vec<(String, &Value)> {
    let (mut unread, mut fields) = (vec![(String::new(), item)], Vec::new());
    while let Some((name, value)) = unread.pop() {
        match value {
            Value::Object(members) => {
                unread.extend(members.iter().rev().map(|(own, value)| (format!("{name} {}", as_words(own)), value)))
            }
            Value::Array(values) => unread.extend(values.iter().map(|value| (name.clone(), value))),
            Value::String(_) | Value::Number(_) => fields.push((name, value)),
            Value::Null | Value::Bool(_) => {}
        }
    }
    fields
}

/// Where the turn says a field's value, or a telling part of it.
fn mentions_of(value: &Value, analysis: &Analysis) -> Vec<Span> {
    const LONGEST_FIELD: usize = 200;
    let (sentence, text, now) = (&analysis.sentence, as_text(value), analysis.context.present.now());
    let field = Sentence::new(&text[..text.floor_char_boundary(LONGEST_FIELD)]);
    let own = values::scan(&field, field.whole());
    let is_same = |said: values::Value, own: values::Value| match (said, own) {
        (values::Value::When(said), values::Value::When(own)) => said.may_name(own, now),
        (said, own) => said == own,
    };
    let is_whole = |found: &&values::Found| {
        field.whole().indices().all(|at| found.span.has(at) || !field.is_content(at) || field.has(at, Cues::UNIT))
    };
    let same = analysis
        .values()
        .iter()
        .filter(|said| !said.weak && own.iter().filter(is_whole).any(|own| is_same(said.value, own.value)));
    let mut spans: Vec<_> = same.map(|said| said.span).collect();
    if own.iter().any(|found| is_whole(&found)) {
        return spans;
    }
    spans.extend(
        sentence
            .find_words(field.original)
            .filter(|span| span.len() > 1 || !sentence.is_han(span.start) && sentence.is_content(span.start)),
    );
    let has_word = |at: &usize| {
        let is_word = sentence.is_content(*at)
            && sentence.word(*at).len() > 2
            && sentence.is_word_edge(*at)
            && sentence.is_word_edge(at + 1)
            && !sentence.is_han(*at);
        is_word && field.whole().indices().any(|own| stem(field.word(own)) == stem(sentence.word(*at)))
    };
    spans.extend(sentence.whole().indices().filter(has_word).map(Span::at));
    // 东航 is short for 东方航空.
    let has_pair = |at: &usize| {
        let place = |at: usize| {
            field.plain.find(sentence.word(at)).filter(|_| sentence.is_han(at) && sentence.tokens[at].is_alphanumeric())
        };
        let is_telling = sentence.is_content(*at) || sentence.is_content(at + 1);
        is_telling
            && place(*at)
                .zip((at + 1 < sentence.tokens.len()).then(|| place(at + 1)).flatten())
                .is_some_and(|(first, second)| first < second)
    };
    spans.extend(sentence.whole().indices().filter(has_pair).map(|at| Span::new(at, at + 2)));
    spans
}

/// The item's price or the like, from the first field whose name says that it holds one.
fn measure(fields: &[(String, &Value)], aspect: Aspect, analysis: &Analysis) -> Option<f64> {
    let now = analysis.context.present.now();
    let is_named = |name: &str| Sentence::new(name).has_meaning(Meaning::FieldOf(aspect));
    let read = |value: &Value| {
        let text = as_text(value);
        if aspect == Aspect::Time {
            let when = read_when(&text)?;
            let day = when.date(now, None).map_or(0, |day| (day - now.date()).get_days());
            return Some(
                f64::from(day) * 86_400.0
                    + when.time(now, None).map_or(0.0, |time| time.duration_since(Time::midnight()).as_secs_f64()),
            );
        }
        let field = Sentence::new(&text);
        match values::scan(&field, field.whole())[..] {
            [values::Found { value: values::Value::Number(number), .. }] => Some(number),
            [values::Found { value: values::Value::Duration(length), .. }] => length.in_seconds(),
            _ => None,
        }
    };
    let mut measures = fields.iter().filter(|(name, _)| is_named(name)).filter_map(|(_, value)| read(value));
    // A day and a time of day may be two fields.
    let first = measures.next()?;
    Some(if aspect == Aspect::Time && first % 86_400.0 == 0.0 { first + measures.next().unwrap_or(0.0) } else { first })
}
