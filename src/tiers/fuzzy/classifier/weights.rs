//! One row of weights for each word or pair, a weight for each class. This is the hot loop.
//!
//! A row that many classes care about is dense, a byte a class, and adds with vector instructions
//! chosen when the program starts. Any other lists only its classes.

use multiversion::multiversion;

use super::dataset::Dataset;
use super::train::Machine;
use crate::tiers::fuzzy::table::Table;

pub const LANES: usize = 16;
/// A row is dense if more than one class in this many has a weight in it.
const DENSE_SHARE: usize = 10;
const DENSE: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    start: u32,
    /// Entries of a sparse row.
    len: u16,
    /// What one step of a stored weight is worth.
    pub step: f32,
    /// What it adds to the sentence's squared length.
    pub squared_length: f32,
}

#[derive(Debug)]
pub struct Weights {
    rows: Table<Row>,
    dense: Vec<[i8; LANES]>,
    sparse: Vec<(u16, i8)>,
    /// Chunks in a dense row.
    pub width: usize,
}

impl Weights {
    pub fn new(dataset: &Dataset, machines: Vec<Machine>) -> Self {
        let classes = machines.len();
        let (starts, by_feature) = transpose(machines, dataset.features.len());
        let mut rows = Vec::with_capacity(dataset.features.len());
        let mut weights =
            Self { rows: Table::default(), dense: Vec::new(), sparse: Vec::new(), width: classes.div_ceil(LANES) };
        let (mut sums, mut row) = (vec![0.0; classes], Vec::new());
        for (feature, id) in dataset.features.iter().zip(0..) {
            // A word's part has a row of its own, for words that were never seen.
            let alone = [(id, feature.weight)];
            let vector = if feature.vector.is_empty() { &alone[..] } else { &feature.vector };
            let entries = || {
                let of = |part: u32| &by_feature[starts[part as usize]..starts[part as usize + 1]];
                vector.iter().flat_map(move |(part, value)| {
                    of(*part).iter().map(move |(class, weight)| (*class, weight * value))
                })
            };
            entries().for_each(|(class, weight)| sums[usize::from(class)] += weight);
            row.clear();
            row.extend(
                entries()
                    .map(|(class, _)| (class, std::mem::take(&mut sums[usize::from(class)])))
                    .filter(|entry| entry.1 != 0.0),
            );
            rows.push((feature.key, weights.store(&row, vector.iter().map(|(_, value)| value * value).sum())));
        }
        weights.rows = Table::new(rows);
        weights.dense.shrink_to_fit();
        weights.sparse.shrink_to_fit();
        weights
    }

    fn store(&mut self, entries: &[(u16, f32)], squared_length: f32) -> Row {
        let step = entries.iter().map(|(_, weight)| weight.abs()).fold(f32::MIN_POSITIVE, f32::max) / 127.0;
        let stored =
            entries.iter().map(|(class, weight)| (*class, (weight / step).round() as i8)).filter(|entry| entry.1 != 0);
        let (start, len) = if entries.len() * DENSE_SHARE > self.width * LANES {
            let start = self.dense.len();
            self.dense.resize(start + self.width, [0; LANES]);
            stored.for_each(|(class, weight)| self.dense[start..].as_flattened_mut()[usize::from(class)] = weight);
            (start, DENSE)
        } else {
            let start = self.sparse.len();
            self.sparse.extend(stored);
            (start, (self.sparse.len() - start) as u16)
        };
        Row { start: start as u32, len, step, squared_length }
    }

    #[inline]
    pub fn row(&self, key: u64) -> Option<Row> {
        self.rows.get(key)
    }

    /// See [`Table::probe`].
    #[inline]
    pub fn probe(&self, key: u64) -> (Row, bool) {
        self.rows.probe(key).unwrap_or_default()
    }

    /// One class's weight in `row`.
    pub fn weight(&self, row: Row, class: usize) -> f32 {
        let start = row.start as usize;
        let stored = match row.len {
            DENSE => self.dense[start..].as_flattened()[class],
            len => self.sparse[start..][..len.into()]
                .iter()
                .find(|entry| usize::from(entry.0) == class)
                .map_or(0, |entry| entry.1),
        };
        f32::from(stored) * row.step
    }

    /// Adds `factor` times each of `rows` to `scores`.
    pub fn add(&self, rows: &[Row], factor: f32, scores: &mut [[f32; LANES]]) {
        add_rows(&self.dense, &self.sparse, rows, factor, scores);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq", "x86_64+avx2"))]
fn add_rows(dense: &[[i8; LANES]], sparse: &[(u16, i8)], rows: &[Row], factor: f32, scores: &mut [[f32; LANES]]) {
    let (dense, scores) = (dense.as_flattened(), scores.as_flattened_mut());
    for row in rows {
        let (start, step) = (row.start as usize, row.step * factor);
        if row.len == DENSE {
            scores
                .iter_mut()
                .zip(&dense[start * LANES..])
                .for_each(|(score, weight)| *score += f32::from(*weight) * step);
        } else {
            for (class, weight) in &sparse[start..][..row.len.into()] {
                scores[usize::from(*class)] += f32::from(*weight) * step;
            }
        }
    }
}

/// The machines' weights by feature: where each feature's run starts, and the runs.
fn transpose(machines: Vec<Machine>, features: usize) -> (Vec<usize>, Vec<(u16, f32)>) {
    let mut starts = vec![0; features + 1];
    machines.iter().flat_map(|machine| &machine.weights).for_each(|(feature, _)| starts[*feature as usize] += 1);
    let mut total = 0;
    for start in &mut starts {
        total += *start;
        *start = total;
    }
    let mut entries = vec![(0, 0.0); total];
    for (machine, class) in machines.into_iter().zip(0..) {
        for (feature, weight) in machine.weights {
            starts[feature as usize] -= 1;
            entries[starts[feature as usize]] = (class, weight);
        }
    }
    (starts, entries)
}
