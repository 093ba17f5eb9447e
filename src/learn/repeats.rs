//! How the log has answered the very same sentence before.

use foldhash::HashMap;
use serde_json::Value;
use smallvec::SmallVec;

use super::entries::Entry;
use crate::args::{Args, Param};
use crate::catalog::Tool;
use crate::text::{Sentence, hash_pair, hash_text};
use crate::values::Reader;

/// No sentence counts for more lines than this, however often a machine has sent it.
const MOST_REPEATS: u32 = 20;

pub fn key_of(sentence: &Sentence) -> u64 {
    hash_text(&sentence.plain)
}

/// A call's key, which leaves out what depends on the day that it was asked for.
pub fn reading_of(tool: &Tool, args: &Args) -> u64 {
    let key = |(param, value): (&Param, &Value)| match param.ty.reader() {
        Some(Reader::When) => hash_text(&param.name),
        _ => hash_pair(hash_text(&param.name), hash_text(&value.to_string().to_lowercase())),
    };
    let given = tool.signature.params.iter().filter_map(|param| Some((param, args.get(&param.name)?)));
    given.map(key).fold(hash_text(&tool.name), hash_pair)
}

/// The lines with one sentence that have a given call, and those that have another.
#[derive(Clone, Copy, Default)]
pub struct Votes {
    pub agreeing: u32,
    pub differing: u32,
}

#[derive(Debug)]
pub struct Repeats {
    /// For each sentence, its calls and their counts.
    readings: HashMap<u64, SmallVec<[(u64, u32); 1]>>,
    /// The count of a usual line. A log that was written out twice shows no more than it did once.
    unit: u32,
}

impl Repeats {
    pub fn new(entries: &[Entry]) -> Self {
        let mut counts: Vec<_> = entries.iter().map(|entry| entry.line.count).collect();
        counts.sort_unstable();
        let mut repeats =
            Self { readings: HashMap::default(), unit: counts.get(counts.len() / 2).copied().unwrap_or(1) };
        for entry in entries {
            let weight = repeats.weight(entry);
            let readings = repeats.readings.entry(entry.sentence).or_default();
            match readings.iter_mut().find(|(reading, _)| *reading == entry.reading) {
                Some((_, count)) => *count += weight,
                None => readings.push((entry.reading, weight)),
            }
        }
        repeats
    }

    /// How many lines the entry counts as.
    pub fn weight(&self, entry: &Entry) -> u32 {
        (entry.line.count / self.unit).clamp(1, MOST_REPEATS)
    }

    /// A held-out line has no vote on itself, so one of its `own` reading is left out.
    pub fn votes(&self, sentence: u64, reading: u64, own: Option<u64>) -> Votes {
        let mut votes = Votes::default();
        for (other, count) in self.readings.get(&sentence).into_iter().flatten() {
            let side = if *other == reading { &mut votes.agreeing } else { &mut votes.differing };
            *side += count - u32::from(own == Some(*other));
        }
        votes
    }

    /// Whether no other call is commoner for the entry's sentence.
    pub fn is_usual(&self, entry: &Entry) -> bool {
        let readings = &self.readings[&entry.sentence];
        readings.iter().rev().max_by_key(|(_, count)| *count).is_some_and(|(reading, _)| *reading == entry.reading)
    }
}
