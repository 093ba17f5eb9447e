//! Traces a model's values back to the user's words.

use serde_json::Value;

use crate::analysis::Analysis;
use crate::args::{Args, Arguments, Kind, Param, convert, mentions};
use crate::judge::Profile;
use crate::text::{Meaning, Sentence, TokenKind, stem};
use crate::values::{self, Reader};

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Said,
    /// Not in the user's words, but the kind of value that can follow from them: "dark" means on.
    Inferred,
    /// Not in the user's words, where it would have to be.
    Foreign,
    Blank,
}

/// A param and the sentence's only value, if that is of the param's type and the call has another.
pub fn contradiction<'a>(
    params: &'a [Param],
    arguments: &Arguments,
    args: &Args,
    analysis: &Analysis<'a>,
) -> Option<(&'a str, &'a str)> {
    let [only] = analysis.values() else { return None };
    let (said, reader) = (analysis.sentence.written(only.span), only.value.reader().filter(|_| !only.weak)?);
    let mut typed =
        arguments.iter().map(|argument| &params[argument.param]).filter(|param| param.ty.reader() == Some(reader));
    let (Some(param), None) = (typed.next(), typed.next()) else { return None };
    let given = args.get(&param.name)?;
    let differs = match (&only.value, given.as_f64()) {
        // A change of unit only moves the point: 30% is 0.3.
        (values::Value::Number(said), Some(given)) => {
            *said != given && !(-6..=6).any(|power| (said * 10f64.powi(power) - given).abs() < 1e-9)
        }
        _ => match convert(&param.ty, &said.into(), analysis.context) {
            Ok(value) => value != *given && !matches!(param.ty.kind, Kind::Time | Kind::Datetime),
            Err(_) => given.as_str().is_some_and(|text| text.contains("T00:00:00")),
        },
    };
    differs.then_some((&param.name, said))
}

pub fn origin(param: &Param, value: &Value, analysis: &Analysis) -> Origin {
    let (sentence, ty) = (&analysis.sentence, param.ty.item());
    let text = match value {
        Value::Null => return Origin::Blank,
        Value::Array(items) => {
            let origins: Vec<_> = items.iter().map(|item| origin(param, item, analysis)).collect();
            return [Origin::Foreign, Origin::Inferred]
                .into_iter()
                .find(|worst| origins.contains(worst))
                .unwrap_or(Origin::Said);
        }
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let given = Sentence::new(&text);
    let is_address =
        [Reader::Email, Reader::Url].into_iter().any(|reader| values::read_whole(reader, &given).is_some());
    let is_listed = ty.list.is_some_and(|list| !analysis.context.lists.resolve(list, &text).is_empty());
    let is_placeholder = given.meanings(given.whole()).any(|found| found == (Meaning::Unknown, given.tokens.len()));
    let (said, otherwise) = match ty.kind {
        _ if text.trim().is_empty() || is_placeholder && !is_listed && !sentence.plain.contains(&given.plain) => {
            return Origin::Blank;
        }
        Kind::Boolean | Kind::Object(_) | Kind::Any => (true, Origin::Said),
        _ if is_address => (
            holds_whole(
                &sentence.plain,
                given.plain.rsplit('/').find(|part| part.contains('.')).unwrap_or(&given.plain),
            ),
            Origin::Foreign,
        ),
        _ if ty.is_text() => (shares_a_word(&given, sentence), Origin::Foreign),
        _ if ty.list.is_some() => (
            !mentions(ty, analysis, analysis.hits(), sentence.whole()).is_empty() || shares_a_word(&given, sentence),
            Origin::Inferred,
        ),
        _ => (!analysis.values().is_empty(), Origin::Inferred),
    };
    if said { Origin::Said } else { otherwise }
}

fn stems(sentence: &Sentence, all: bool) -> impl Iterator<Item = u64> {
    let counts = move |index: &usize| all || sentence.tokens[*index].is_content();
    sentence.whole().indices().filter(counts).map(|index| stem(sentence.word(index)))
}

/// Whether `name` stands in `text`, and not only as a part of a longer one.
fn holds_whole(text: &str, name: &str) -> bool {
    let continues =
        |rest: &str| rest.trim_start_matches(['.', '-', '_']).starts_with(|next: char| next.is_ascii_alphanumeric());
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(|last: char| last.is_ascii_alphanumeric()) && !continues(&text[at + name.len()..])
    })
}

fn shares_a_word(given: &Sentence, heard: &Sentence) -> bool {
    // Half of "notes.txt" is another file, and half of 小王 another person.
    if given.plain.is_ascii() && !given.plain.contains(' ') && given.tokens.len() > 1 {
        let said = |at: usize| {
            !given.tokens[at].is_alphanumeric()
                || heard.whole().indices().any(|other| heard.word(other) == given.word(at))
        };
        return holds_whole(&heard.plain, &given.plain) || given.whole().indices().all(said);
    }
    if given.tokens.len() > 1 && given.tokens.iter().all(|token| token.kind == TokenKind::Han) {
        return (1..given.tokens.len()).any(|at| heard.plain.contains(&[given.word(at - 1), given.word(at)].concat()));
    }
    let heard_stems: foldhash::HashSet<_> = stems(heard, true).collect();
    heard.plain.contains(&given.plain) || stems(given, false).any(|stem| heard_stems.contains(&stem))
}

pub fn has_spare_words(heard: &Sentence, profile: &Profile, arguments: &Value) -> bool {
    let text: Vec<_> =
        arguments.as_object().into_iter().flat_map(|members| members.values()).map(Value::to_string).collect();
    let taken: foldhash::HashSet<_> = stems(&Sentence::new(&text.join(" ")), true).collect();
    let is_spare = |index: usize| {
        heard.tokens[index].is_content() && !profile.knows(heard, index) && !taken.contains(&stem(heard.word(index)))
    };
    heard.whole().indices().any(is_spare)
}
