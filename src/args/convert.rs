//! Converts one value to its type and checks its constraints.

use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use super::{Invalid, Kind, Param, Type, dates};
use crate::analysis::Context;
use crate::text::{Cues, LONGEST_TEXT, Meaning, Sentence, Span};
use crate::values::{self, Reader, Recurrence};

/// Beyond this, a float no longer holds every integer.
const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;
/// An error names a list's values if there are no more than this.
const VALUES_NAMED: usize = 12;

type Converted = Result<Value, Invalid>;

/// JSON from a model, a host or the registry. Numbers and arrays may come as text.
pub fn convert(ty: &Type, value: &Value, context: Context) -> Converted {
    match (value, &ty.kind) {
        (_, Kind::Any) => Ok(value.clone()),
        (Value::String(text), _) => from_text(ty, text, context),
        (Value::Array(items), Kind::Array(item)) => {
            let convert_item = |value: &Value| match value {
                Value::Null if item.nullable => Ok(Value::Null),
                _ => convert(item, value, context),
            };
            items.iter().map(convert_item).collect()
        }
        (Value::Object(members), Kind::Object(params)) => object(params, members, context),
        (Value::Number(_) | Value::Bool(_), Kind::Array(item)) => {
            Ok(Value::Array(vec![convert(item, value, context)?]))
        }
        (Value::Number(_), Kind::String | Kind::Integer | Kind::Number | Kind::Duration)
        | (Value::Bool(_), Kind::Boolean) => from_text(ty, &value.to_string(), context),
        _ => Err(not_a(&ty.kind, &value.to_string())),
    }
}

pub(super) fn from_text(ty: &Type, text: &str, context: Context) -> Converted {
    let text = text.trim();
    if text.is_empty() {
        return Err(Invalid::Wrong("it is blank".into()));
    }
    if text.len() > LONGEST_TEXT && (ty.list.is_some() || !matches!(ty.kind, Kind::String | Kind::Any)) {
        return Err(Invalid::Wrong(format!("it is longer than the limit of {LONGEST_TEXT} bytes")));
    }
    let Some(list) = ty.list else { return from_member(ty, text, context) };
    match context.lists.resolve(list, text)[..] {
        [value] => from_member(ty, value, context),
        [] => Err(Invalid::Wrong(match context.lists.values(list, VALUES_NAMED) {
            Some(values) => format!("`{text:.200}` is not one of: {}", values.join(", ")),
            None => format!("`{text:.200}` is not in its list"),
        })),
        ref values => Err(Invalid::Ambiguous(values.iter().map(|value| (*value).into()).collect())),
    }
}

/// Text that the type's list, if it has one, is known to hold.
pub(super) fn from_member(ty: &Type, text: &str, context: Context) -> Converted {
    if let Some(pattern) = ty.pattern.as_ref().filter(|pattern| !pattern.is_match(text)) {
        return Err(Invalid::Wrong(format!("`{text:.200}` does not match {pattern}")));
    }
    let json = || serde_json::from_str::<Value>(text).ok();
    match &ty.kind {
        Kind::String | Kind::Any => Ok(text.into()),
        Kind::Integer | Kind::Number | Kind::Duration => number(ty, text, None),
        Kind::Date | Kind::Time | Kind::Datetime => {
            dates::resolve(&ty.kind, dates::read(&ty.kind, text)?, None, context)
        }
        Kind::Boolean => match values::read_whole(Reader::Boolean, &Sentence::new(text)) {
            Some(values::Value::Boolean(flag)) => Ok(flag.into()),
            _ => Err(not_a(&ty.kind, text)),
        },
        Kind::Recurrence => {
            match (Recurrence::parse(text), values::read_whole(Reader::Recurrence, &Sentence::new(text))) {
                (Some(rule), _) | (_, Some(values::Value::Recurrence(rule))) => Ok(rule.to_string().into()),
                _ => Err(not_a(&ty.kind, text)),
            }
        }
        Kind::Email => address(Reader::Email, text).map(Value::from).ok_or_else(|| not_a(&ty.kind, text)),
        Kind::Url => address(Reader::Url, text)
            .map(|url| if url.contains("://") { url.into() } else { format!("https://{url}").into() })
            .ok_or_else(|| not_a(&ty.kind, text)),
        Kind::Array(item) => match json().filter(Value::is_array) {
            Some(items) => convert(ty, &items, context),
            None => items(item, text, context),
        },
        Kind::Object(_) => convert(ty, &json().filter(Value::is_object).ok_or_else(|| not_a(&ty.kind, text))?, context),
    }
}

/// A value that has been read from `text` already.
pub(super) fn from_value(ty: &Type, value: values::Value, text: &str, context: Context) -> Converted {
    match (&ty.kind, value) {
        (Kind::Integer | Kind::Number | Kind::Duration, _) if ty.pattern.is_none() => number(ty, text, Some(value)),
        (Kind::Boolean, values::Value::Boolean(flag)) => Ok(flag.into()),
        (Kind::Recurrence, values::Value::Recurrence(rule)) => Ok(rule.to_string().into()),
        _ => from_text(ty, text, context),
    }
}

pub(super) fn not_a(kind: &Kind, text: &str) -> Invalid {
    Invalid::Wrong(format!("`{text:.200}` is not a valid {}", kind.name()))
}

/// The address without the punctuation around it. A path may end in some of its own.
fn address(reader: Reader, text: &str) -> Option<&str> {
    let sentence = Sentence::new(text);
    values::read_whole(reader, &sentence)?;
    let words = sentence.origin(sentence.trim(sentence.whole()));
    let has_path = reader == Reader::Url && text.splitn(4, '/').count() == 4;
    let own = text[words.end..].bytes().take_while(|byte| has_path && b".!?".contains(byte)).count();
    Some(&text[words.start..words.end + own])
}

/// Digits are taken as written, since a float would round a long number.
fn number(ty: &Type, text: &str, value: Option<values::Value>) -> Converted {
    let whole = text.parse::<i64>().map(Value::from).or_else(|_| text.parse::<u64>().map(Value::from)).ok();
    let read = || {
        let sentence = Sentence::new(text);
        let length = matches!(ty.kind, Kind::Duration).then(|| values::read_whole(Reader::Duration, &sentence));
        length.flatten().or_else(|| values::read_whole(Reader::Number, &sentence))
    };
    let in_words = || match value.or_else(read)? {
        values::Value::Number(number) => Some(number),
        values::Value::Duration(length) => length.in_seconds(),
        _ => None,
    };
    let number = whole
        .as_ref()
        .and_then(Value::as_f64)
        .or_else(|| text.parse().ok())
        .or_else(in_words)
        .filter(|number| number.is_finite())
        .ok_or_else(|| not_a(&ty.kind, text))?;
    let whole =
        whole.or_else(|| (number.fract() == 0.0 && number.abs() < EXACT_INTEGERS).then(|| (number as i64).into()));
    let fault = match (ty.minimum, ty.maximum) {
        _ if matches!(ty.kind, Kind::Integer) && whole.is_none() => return Err(not_a(&ty.kind, text)),
        _ if matches!(ty.kind, Kind::Duration) && !(0.0..EXACT_INTEGERS).contains(&number) => {
            return Err(not_a(&ty.kind, text));
        }
        (Some(minimum), _) if number < minimum => format!("below the minimum of {minimum}"),
        (_, Some(maximum)) if number > maximum => format!("above the maximum of {maximum}"),
        _ if !ty.choices.is_empty() && !ty.choices.contains(&number) => {
            format!("not one of: {}", ty.choices.iter().map(f64::to_string).collect::<Vec<_>>().join(", "))
        }
        _ => return Ok(whole.unwrap_or(number.into())),
    };
    Err(Invalid::Wrong(format!("{number} is {fault}")))
}

/// "Ann, Bo and Cy". An item of a closed type may hold a separator itself: "salt and pepper".
fn items(item: &Type, text: &str, context: Context) -> Converted {
    /// The most separators that one item may span.
    const LONGEST_ITEM: usize = 3;
    let sentence = Sentence::new(text);
    // "101,102,103" is three items, and "1,000" and "250,000" are one.
    let is_item = |group: &str| group.len() == 3 && !group.starts_with('0');
    let has_groups = !text.split(',').all(is_item);
    let mut pieces = vec![Span::default()];
    for (index, token) in sentence.tokens.iter().enumerate() {
        let grouping = has_groups && token.is(',') && !token.is_pause() && sentence.word(index + 1).len() == 3;
        let (last, next) = (pieces.len() - 1, index + usize::from(token.phrase_len));
        if token.cues.contains(Cues::AND) || [',', '、', ';'].into_iter().any(|mark| token.is(mark)) && !grouping {
            pieces.push(Span::new(next, next));
        } else if index >= pieces[last].start {
            pieces[last].end = index + 1;
        }
    }
    pieces.retain(|piece| !sentence.trim(*piece).is_empty());
    let (mut rest, mut items) = (&pieces[..], Vec::new());
    while let Some(first) = rest.first() {
        let read = |count: usize| {
            let span = sentence.trim(Span::new(first.start, rest[count - 1].end));
            from_text(item, sentence.written(span), context).map(|value| (value, count))
        };
        let longest = if item.is_free_text() || !has_groups { 1 } else { rest.len().min(LONGEST_ITEM) };
        if let Some(run) = run_of_numbers(item, &sentence, sentence.trim(*first)) {
            items.extend(
                run.map(|number| from_text(item, &number.to_string(), context)).collect::<Result<Vec<_>, _>>()?,
            );
            rest = &rest[1..];
            continue;
        }
        let (value, count) = (2..=longest).rev().find_map(|count| read(count).ok()).map_or_else(|| read(1), Ok)?;
        items.push(value);
        rest = &rest[count..];
    }

    if items.is_empty() { Err(Invalid::Wrong("it has no items".into())) } else { Ok(items.into()) }
}

/// The whole numbers of "2 through 5".
pub(super) fn run_of_numbers(item: &Type, sentence: &Sentence, span: Span) -> Option<RangeInclusive<i64>> {
    const LONGEST_RUN: f64 = 100.0;
    (matches!(item.kind, Kind::Integer) && item.list.is_none()).then_some(())?;
    let (values::Value::Number(first), to) = values::read_start(Reader::Number, sentence, span)? else { return None };
    let rest = Span::new(to + sentence.phrase(to, &[Meaning::To])?, span.end);
    let values::Value::Number(last) = values::read_exactly(Reader::Number, sentence, rest)? else { return None };
    (first.fract() == 0.0 && last.fract() == 0.0 && first < last && last - first < LONGEST_RUN)
        .then_some(first as i64..=last as i64)
}

fn object(params: &[Param], members: &Map<String, Value>, context: Context) -> Converted {
    let mut object = Map::new();
    for (name, value) in members {
        let converted = match params.iter().find(|param| param.name == *name) {
            Some(param) if value.is_null() && param.ty.nullable => Value::Null,
            Some(param) if value.is_null() && !param.required => continue,
            Some(param) => convert(&param.ty, value, context).map_err(|invalid| invalid.of(param))?,
            // The schema's validator knows whether the object is open.
            None => value.clone(),
        };
        object.insert(name.clone(), converted);
    }
    Ok(object.into())
}

/// A string as itself, and anything else as JSON.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
