//! Which sentences an edit changed.

use foldhash::HashMap;
use serde::Serialize;

use super::Report;
use super::judge::Judged;

#[derive(Debug, Serialize)]
pub struct Change {
    pub place: String,
    pub text: String,
    pub before: String,
    pub after: String,
    /// `better`, `worse` or `changed`.
    pub verdict: &'static str,
}

/// Sentences are paired by their text, so fixtures may move between runs.
pub fn changes(old: &Report, new: &Report) -> Vec<Change> {
    let mut earlier = HashMap::<&str, Vec<&Judged>>::default();
    old.sentences.iter().rev().for_each(|judged| earlier.entry(&judged.text).or_default().push(judged));
    let outcome = |judged: &Judged| {
        judged.tier.map_or_else(|| judged.got.clone(), |tier| format!("{} [{}]", judged.got, tier.name()))
    };
    let merit = |judged: &Judged| (judged.failure.is_none(), judged.right);
    let change = |after: &Judged| {
        let before = earlier.get_mut(&*after.text)?.pop().filter(|before| outcome(before) != outcome(after))?;
        let verdict = ["worse", "changed", "better"][(merit(after).cmp(&merit(before)) as i8 + 1) as usize];
        Some(Change {
            place: after.place.clone(),
            text: after.text.clone(),
            before: outcome(before),
            after: outcome(after),
            verdict,
        })
    };
    new.sentences.iter().filter_map(change).collect()
}
