//! The dataset laid out for training.

use std::ops::Range;

use super::dataset::{Dataset, Label};
use super::features::MEANING_SHARE;

/// Rows that all classes together may look through for mistakes, and the least for one class.
const SEARCH_BUDGET: usize = 3_000_000;
const SMALLEST_POOL: usize = 250;
/// Where they cannot look through all, a class looks through no more than this for each row of its own.
const POOL_PER_ROW: usize = 16;

pub struct Corpus<'a> {
    pub dataset: &'a Dataset,
    pub entries: Vec<(u32, f32)>,
    /// Each row's entries, which leave out an encoder's vector, and its squared length with the bias.
    pub vectors: Vec<(Range<usize>, f32)>,
    /// For each class, the rows that name it.
    pub own: Vec<Vec<u32>>,
    /// For each unit, the rows that have it. Empty if every class can look through every row.
    pub postings: Vec<Vec<u32>>,
    largest_pool: usize,
    /// For each feature, how many rows have it.
    pub frequencies: Vec<u32>,
}

impl<'a> Corpus<'a> {
    pub fn new(dataset: &'a Dataset, classes: usize) -> Self {
        let largest_pool = (SEARCH_BUDGET / classes.max(1)).max(SMALLEST_POOL);
        let postings = vec![Vec::new(); if largest_pool < dataset.rows.len() { dataset.features.len() } else { 0 }];
        let mut corpus = Self {
            dataset,
            entries: Vec::new(),
            vectors: Vec::new(),
            own: vec![Vec::new(); classes],
            postings,
            largest_pool,
            frequencies: vec![0; dataset.features.len()],
        };
        let mut sums = vec![0.0; dataset.features.len()];
        for (row, index) in dataset.rows.iter().zip(0..) {
            let parts = || row.units.iter().flat_map(|unit| &dataset.features[*unit as usize].vector);
            parts().for_each(|(feature, value)| sums[*feature as usize] += value * row.scale);
            let start = corpus.entries.len();
            let merged = parts().map(|(feature, _)| (*feature, std::mem::take(&mut sums[*feature as usize])));
            corpus.entries.extend(merged.filter(|(_, value)| *value != 0.0));
            let of_meaning = row.meaning.iter().map(|value| value * MEANING_SHARE);
            let values = corpus.entries[start..].iter().map(|(_, value)| *value).chain(of_meaning);
            let squared = values.map(|value| value * value).sum::<f32>();
            corpus.vectors.push((start..corpus.entries.len(), squared + 1.0));
            if let Label::Class(class) | Label::NotFor(class) = row.label {
                corpus.own[class].push(index);
            }
            if !corpus.postings.is_empty() {
                row.units.iter().for_each(|unit| corpus.postings[*unit as usize].push(index));
            }
        }
        corpus.entries.iter().for_each(|(feature, _)| corpus.frequencies[*feature as usize] += 1);
        corpus
    }

    pub fn pool_size(&self, own_rows: usize) -> usize {
        (POOL_PER_ROW * own_rows).clamp(SMALLEST_POOL, self.largest_pool)
    }

    /// The features of these rows, once for each row that has them, and then an encoder's dimensions.
    pub fn features_of(&self, rows: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
        rows.flat_map(|row| self.vector(row)).map(|(feature, _)| *feature).chain(self.dataset.dimensions.clone())
    }

    pub fn vector(&self, row: u32) -> &[(u32, f32)] {
        &self.entries[self.vectors[row as usize].0.clone()]
    }
}
