//! A semi-Markov conditional random field: it scores whole spans, so a value that was seen before,
//! or that a type recognises, counts as one piece.

use foldhash::HashMap;

use super::features::{LONGEST, Observed};
use super::lattice::{Lattice, Segment, Transitions};
use crate::text::{Span, hash_pair};
use crate::tiers::fuzzy::table::Table;

/// A row has a block of weights for tokens inside a span, first in it, and last in it. Each block
/// has a column for each label and one that all labels share.
const BLOCKS: usize = 3;
pub const LENGTHS: usize = 7;
/// Blocks are padded to a multiple of this, so that they add in whole vector instructions.
const LANES: usize = 4;
/// A span that scores less is left out of the lattice.
const HOPELESS: f32 = -7.0;
/// A span whose tokens so far score less grows no further.
const BEYOND_RESCUE: f32 = -10.0;
/// Words that fit a param's list or type are more likely its value than not.
const FITS_TYPE: f32 = 2.0;

/// A sentence with its features as rows of the model.
#[derive(Hash)]
pub struct Encoded {
    /// The row, its token, and the token whose word it names.
    tokens: Vec<(u32, u16, Option<u16>)>,
    spans: Vec<(Span, u32)>,
    pub edges: Vec<(bool, bool)>,
    closed: Vec<(Span, usize)>,
}

#[derive(Hash)]
pub struct Lesson {
    pub sentence: Encoded,
    pub gold: Vec<(Span, usize)>,
}

#[derive(Debug, Default)]
pub struct Model {
    /// Whether each label takes free text.
    pub open: Vec<bool>,
    /// Each feature's row while it is trained, and afterwards. The first rows are those of span lengths.
    pub admitted: HashMap<u64, u32>,
    pub rows: Table<u32>,
    pub weights: Vec<f32>,
    pub transitions: Transitions,
}

impl Model {
    pub fn new(open: Vec<bool>) -> Self {
        Self { transitions: Transitions::new(vec![0.0; open.len() * open.len()]), open, ..Self::default() }
    }

    /// A hash of its labels and rows.
    pub fn key(&self) -> u64 {
        let rows = self.admitted.iter().map(|(key, row)| hash_pair(*key, (*row).into())).fold(0, u64::wrapping_add);
        self.open.iter().map(|is_open| u64::from(*is_open)).fold(rows, hash_pair)
    }

    pub fn block(&self) -> usize {
        (self.open.len() + 1).next_multiple_of(LANES)
    }

    pub fn width(&self) -> usize {
        BLOCKS * self.block()
    }

    #[inline]
    pub fn row(&self, row: u32) -> &[f32] {
        &self.weights[row as usize * self.width()..][..self.width()]
    }

    /// Encodes a training sentence, making a row for each new feature.
    pub fn admit(&mut self, observed: Observed) -> Encoded {
        let mut row = |key: u64| {
            let next = (LENGTHS + self.admitted.len()) as u32;
            *self.admitted.entry(key).or_insert(next)
        };
        let tokens = observed.tokens.iter().map(|feature| (row(feature.key), feature.token, feature.about)).collect();
        let spans = observed.spans.iter().map(|(span, key)| (*span, row(*key))).collect();
        Encoded { tokens, spans, edges: observed.edges, closed: observed.closed }
    }

    /// Encodes a sentence for the trained model, without the features that have no row.
    pub fn encode(&self, observed: Observed) -> Encoded {
        // Each is written down, and only a known one is kept from being overwritten, so there is no branch to guess.
        let (mut tokens, mut known) = (vec![(0, 0, None); observed.tokens.len()], 0);
        for feature in &observed.tokens {
            let (row, is_known) = self.rows.probe(feature.key).unwrap_or_default();
            tokens[known] = (row, feature.token, None);
            known += usize::from(is_known);
        }
        tokens.truncate(known);
        let spans = observed.spans.iter().filter_map(|(span, key)| Some((*span, self.rows.get(*key)?))).collect();
        Encoded { tokens, spans, edges: observed.edges, closed: observed.closed }
    }

    /// The lattice of `sentence`, which holds the `gold` spans whatever they score. The words of
    /// `forgotten` tokens count as never seen.
    pub fn lattice(&self, sentence: &Encoded, gold: &[(Span, usize)], forgotten: &[bool]) -> Lattice<'_> {
        let (labels, block, width, tokens) = (self.open.len(), self.block(), self.width(), sentence.edges.len());
        let mut sums = vec![0.0; tokens * width + 2 * block];
        let (sums, scratch) = sums.split_at_mut(tokens * width);
        for (row, token) in sentence.token_rows(forgotten) {
            add(&mut sums[token * width..][..width], self.row(row));
        }
        let (running, scores) = scratch.split_at_mut(block);
        let (has_free_text, mut segments) = (self.open.contains(&true), Vec::with_capacity(16 * tokens));
        for start in 0..tokens {
            // These spans are in the lattice whatever they score.
            let certain = || gold.iter().chain(&sentence.closed).filter(|(span, _)| span.start == start);
            let reach = if sentence.edges[start].0 && has_free_text { tokens.min(start + LONGEST) } else { start };
            let furthest = certain().map(|(span, _)| span.end).max().unwrap_or(0);
            let features = sentence.spans_from(start, forgotten);
            running.copy_from_slice(&sums[start * width + block..][..block]);
            for end in start + 1..=reach.max(furthest) {
                let (span, last) = (Span::new(start, end), &sums[(end - 1) * width..][..width]);
                add(running, last);
                let least = BEYOND_RESCUE - running[labels];
                if end > furthest && running[..labels].iter().all(|score| *score < least) {
                    break;
                }
                let is_free = end <= reach && sentence.edges[end - 1].1;
                if !is_free && end > furthest {
                    continue;
                }
                scores.fill(0.0);
                add(scores, running);
                add(scores, &last[2 * block..]);
                span_rows(features, span).for_each(|row| add(scores, self.row(row)));
                for (label, (own, &is_open)) in scores.iter().zip(&self.open).enumerate() {
                    let score = own + scores[labels] + if is_open { 0.0 } else { FITS_TYPE };
                    if score > HOPELESS && is_open && is_free
                        || end <= furthest && certain().any(|other| *other == (span, label))
                    {
                        segments.push(Segment { span, label, score });
                    }
                }
            }
        }
        Lattice { segments, tokens, labels, transitions: &self.transitions }
    }
}

#[inline(always)]
fn add(sums: &mut [f32], weights: &[f32]) {
    for (sums, weights) in sums.as_chunks_mut::<LANES>().0.iter_mut().zip(weights.as_chunks::<LANES>().0) {
        *sums = std::array::from_fn(|lane| sums[lane] + weights[lane]);
    }
}

impl Encoded {
    pub fn token_rows(&self, forgotten: &[bool]) -> impl Iterator<Item = (u32, usize)> {
        let is_forgotten =
            |about: Option<u16>| about.and_then(|about| forgotten.get(usize::from(about))) == Some(&true);
        self.tokens
            .iter()
            .filter(move |(.., about)| !is_forgotten(*about))
            .map(|(row, token, _)| (*row, usize::from(*token)))
    }

    /// The rows of the features of whole spans that begin at `start`.
    pub fn spans_from(&self, start: usize, forgotten: &[bool]) -> &[(Span, u32)] {
        let from = |start: usize| self.spans.partition_point(|(span, _)| span.start < start);
        if forgotten.get(start) == Some(&true) { &[] } else { &self.spans[from(start)..from(start + 1)] }
    }
}

/// The rows of `span`: its own among the `features` of spans that begin where it does, and that of its length.
#[inline]
pub fn span_rows(features: &[(Span, u32)], span: Span) -> impl Iterator<Item = u32> {
    let length = if span.len() <= 4 { span.len() - 1 } else { (span.len().ilog2() as usize + 2).min(LENGTHS - 1) };
    features.iter().filter(move |(other, _)| other.end == span.end).map(|(_, row)| *row).chain([length as u32])
}
