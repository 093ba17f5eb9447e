//! What a tool's entry shows about its dates: which way they lie, and which two are a range.

use std::cmp::Ordering;

use super::lessons::as_words;
use super::{Example, Lessons, Tool};
use crate::args::{Kind, Param, RangeParams, Signature, read_when};
use crate::registry::spec::Tense;
use crate::text::{Actions, Cues, Meaning, Sentence};
use crate::values::Reader;

pub fn learn(tool: &mut Tool, lessons: &Lessons) {
    if tool.signature.params.iter().any(is_dated) {
        tool.signature.tense = tense(&tool.signature, lessons);
        tool.signature.wakes = is_for_waking(&tool.signature, lessons);
        tool.signature.range = range(tool, lessons);
    }
}

fn is_dated(param: &Param) -> bool {
    param.ty.reader() == Some(Reader::When) && param.ty.list.is_none()
}

/// Past if an example names a past day, or half of the dated ones speak of the past. Future if one names a day to come.
fn tense(signature: &Signature, lessons: &Lessons) -> Option<Tense> {
    let dates = |example: &Example| {
        let marks = example.marks.iter().filter(|(_, param)| is_dated(&signature.params[*param]));
        marks.filter_map(|(bytes, _)| read_when(&example.text[bytes.clone()])).collect::<Vec<_>>()
    };
    let points = |way: Ordering| lessons.examples.iter().flat_map(dates).any(|when| when.direction() == way);
    let dated = || lessons.examples.iter().chain(&lessons.samples).filter(|example| !dates(example).is_empty());
    let told_as_past = dated().filter(|example| speaks_of_the_past(&Sentence::new(&example.text))).count();
    match (points(Ordering::Less), points(Ordering::Greater)) {
        (true, true) => None,
        (false, true) => Some(Tense::Future),
        (true, false) => Some(Tense::Past),
        (false, false) => (2 * told_as_past >= dated().count().max(1)).then_some(Tense::Past),
    }
}

/// "Spent", "since", and the 了 of 花了多少, which follows a verb and does not end the sentence.
fn speaks_of_the_past(sentence: &Sentence) -> bool {
    let is_done = |at: usize| sentence.has(at, Cues::DONE) && at + 1 < sentence.tokens.len() && sentence.is_han(at + 1);
    let asks = sentence.cues.intersects(Cues::QUESTION);
    sentence.cues.intersects(Cues::PAST | Cues::SINCE) || asks && sentence.whole().indices().any(is_done)
}

/// Whether the tool takes a time, and a third of its sentences speak of getting up.
fn is_for_waking(signature: &Signature, lessons: &Lessons) -> bool {
    let texts =
        || lessons.examples.iter().chain(&lessons.samples).map(|example| &example.text).chain(&lessons.keywords);
    signature.params.iter().any(|param| matches!(param.ty.kind, Kind::Time | Kind::Datetime))
        && 3 * texts().filter(|text| Sentence::new(text).has_meaning(Meaning::Waking)).count() >= texts().count().max(1)
}

/// The two params that one mark names, or else two of one type whose names say "start" and "end".
fn range(tool: &Tool, lessons: &Lessons) -> Option<RangeParams> {
    let params = &tool.signature.params;
    let is_named = |param: usize, meaning: Meaning| {
        is_dated(&params[param]) && Sentence::new(&as_words(&params[param].name)).has_meaning(meaning)
    };
    let by_name = (0..params.len()).filter(|start| is_named(*start, Meaning::StartName)).find_map(|start| {
        let is_alike = |end: &usize| *end != start && params[*end].ty.kind.name() == params[start].ty.kind.name();
        (0..params.len()).filter(is_alike).find(|end| is_named(*end, Meaning::EndName)).map(|end| (start, end))
    });
    let marked = lessons.examples.iter().find_map(|example| example.range);
    let (start, end) = marked.or(by_name)?;
    let verbs: Actions = Sentence::new(&as_words(&tool.name)).tokens.iter().map(|token| token.actions).collect();
    // "Move it from Monday to Friday" has two days, and no range.
    let moves = verbs.intersects(Actions::MOVE | Actions::SWAP)
        && !verbs.intersects(Actions::LOOK | Actions::REPORT)
        && marked.is_none();
    let is_past = params[start].prefer.or(tool.signature.tense) == Some(Tense::Past);
    let is_look_up = tool.read_only.unwrap_or(is_past || verbs.contains(Actions::LOOK));
    (!moves).then(|| RangeParams { start, end, ends_differ: is_named(end, Meaning::LaterName), is_look_up })
}
