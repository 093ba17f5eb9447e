//! Which words and values the examples have shown for which params.

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::text::{Sentence, Span, hash_pair, hash_text};

/// Counts by the hash of a word or value and by a param's name, so that tools share what they
/// have seen of a `city`.
#[derive(Debug, Default)]
pub struct Gazetteer(HashMap<u64, SmallVec<[(u32, u32); 1]>>);

/// A word shared by more param names than this says nothing about any of them.
const MOST_NAMES: usize = 8;

pub fn name_key(param: &str) -> u32 {
    hash_text(param) as u32
}

/// The hash of the value that `span` spells grows a token at a time, from 0.
pub fn extend_value(value: u64, token: u64) -> u64 {
    hash_pair(value, token)
}

impl Gazetteer {
    /// Records that `span` is a value of the param whose key is `name`.
    pub fn add(&mut self, sentence: &Sentence, span: Span, name: u32) {
        let hashes = || sentence.tokens[span.indices()].iter().map(|token| token.hash);
        let pairs = hashes().zip(hashes().skip(1)).map(|(first, second)| !hash_pair(first, second));
        for key in hashes().chain(pairs).chain([hashes().fold(0, extend_value)]) {
            self.count(key, name);
        }
    }

    pub fn count(&mut self, key: u64, name: u32) {
        let names = self.0.entry(key).or_default();
        match names.iter().position(|(other, _)| *other == name) {
            Some(at) => names[at].1 += 1,
            None if names.len() < MOST_NAMES => names.push((name, 1)),
            None => {}
        }
    }

    /// Leaves out what `own` holds. An example must not vouch for itself, or the tagger would never learn to find
    /// new values.
    #[inline]
    pub fn seen<'a>(&'a self, key: u64, own: Option<&'a Self>) -> Seen<'a> {
        let counts = |gazetteer: &'a Self| gazetteer.0.get(&key).map_or(&[][..], |counts| counts);
        Seen { all: counts(self), own: own.map_or(&[], counts) }
    }
}

/// One key's counts, by name.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    all: &'a [(u32, u32)],
    own: &'a [(u32, u32)],
}

impl Seen<'_> {
    pub const NEVER: Self = Self { all: &[], own: &[] };

    /// Whether any example has it, even the sentence itself.
    pub fn is_ever(self) -> bool {
        !self.all.is_empty()
    }

    /// The names that other examples have it under, and how often.
    #[inline]
    pub fn names(self) -> impl Iterator<Item = (u32, u32)> {
        let in_others = move |&(name, count): &(u32, u32)| {
            (name, count - self.own.iter().find(|(other, _)| *other == name).map_or(0, |own| own.1.min(count)))
        };
        self.all.iter().map(in_others).filter(|(_, count)| *count > 0)
    }
}
