//! Finds every occurrence of many phrases in one pass.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

/// Phrases of up to this many bytes in all get the fastest searcher, which takes the most memory.
const SMALL: usize = 4096;

/// Phrases in plain form, each with whatever it stands for.
#[derive(Debug)]
pub struct Phrases<T> {
    searcher: Option<AhoCorasick>,
    owners: Vec<T>,
    /// Where each phrase's owners start in `owners`.
    starts: Vec<u32>,
}

impl<T: Ord> Phrases<T> {
    pub fn new(mut entries: Vec<(String, T)>) -> Self {
        entries.retain(|(phrase, _)| !phrase.is_empty());
        entries.sort_unstable();
        entries.dedup();
        let groups = || entries.chunk_by(|a, b| a.0 == b.0);
        let size: usize = groups().map(|group| group[0].0.len()).sum();
        let kind = if size <= SMALL { AhoCorasickKind::DFA } else { AhoCorasickKind::ContiguousNFA };
        // aho-corasick takes quadratic time to build if nearly every prefix is a phrase, as with "room 1" to
        // "room 9999", unless enough states that match nothing come first. No UTF-8 holds this phrase.
        let padding = vec![0xff; 1 + entries.len() / 16];
        let phrases = [&padding[..]].into_iter().chain(groups().map(|group| group[0].0.as_bytes()));
        let searcher = (!entries.is_empty()).then(|| {
            AhoCorasick::builder()
                .kind(Some(kind))
                .prefilter(false)
                .build(phrases)
                .expect("a registry within its size limit has fewer than 2³¹ states")
        });
        let mut starts = vec![0];
        starts.extend(groups().scan(0, |end, group| {
            *end += group.len() as u32;
            Some(*end)
        }));
        Self { searcher, starts, owners: entries.into_iter().map(|(_, owner)| owner).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.searcher.is_none()
    }

    /// Every occurrence in `plain`, overlapping ones too, with the phrase's owners.
    pub fn find<'a>(&'a self, plain: &str) -> impl Iterator<Item = (Range<usize>, &'a [T])> {
        self.searcher.iter().flat_map(move |searcher| searcher.find_overlapping_iter(plain)).map(|found| {
            let phrase = found.pattern().as_usize() - 1;
            (found.range(), &self.owners[self.starts[phrase] as usize..self.starts[phrase + 1] as usize])
        })
    }
}
