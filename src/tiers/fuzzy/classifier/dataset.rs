//! Training sentences as sparse vectors.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::features::{self, Unit, UnitKind};
use crate::text::{Sentence, hash_pair};

/// What a feature loses by being spread evenly over the classes.
const SPREAD_PENALTY: f32 = 0.3;

/// Whom a sentence speaks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Class(usize),
    /// Against this class, and nothing to the others.
    NotFor(usize),
    /// Against every class that it does not resemble.
    Background,
}

#[derive(Clone)]
pub struct Row {
    pub label: Label,
    /// How much an error on it costs.
    pub cost: f32,
    /// Features that stand for themselves and, in the case of words, for their parts.
    pub units: Vec<u32>,
    /// One over the vector's length.
    pub scale: f32,
    /// From an encoder, or empty.
    pub meaning: Arc<[f32]>,
}

#[derive(Clone)]
pub struct Feature {
    pub key: u64,
    pub kind: Option<UnitKind>,
    /// How much its rarity makes it count.
    pub weight: f32,
    /// Itself and its parts, with their values.
    pub vector: Vec<(u32, f32)>,
}

impl Feature {
    pub fn squared_length(&self) -> f32 {
        self.vector.iter().map(|(_, value)| value * value).sum()
    }
}

#[derive(Clone, Default)]
pub struct Dataset {
    /// Those of one class stand together.
    pub rows: Vec<Row>,
    pub features: Vec<Feature>,
    /// The words that a typo may be mended to.
    pub words: Vec<String>,
    /// The weight of a feature that no row has.
    pub unseen_weight: f32,
    /// The features of an encoder's dimensions.
    pub dimensions: Range<u32>,
    ids: HashMap<u64, u32>,
}

impl Dataset {
    pub fn add(&mut self, label: Label, cost: f32, sentence: &Sentence, units: &[Unit]) {
        let mut ids: Vec<_> = units.iter().map(|unit| self.unit(unit, sentence, label)).collect();
        ids.sort_unstable();
        ids.dedup();
        self.rows.push(Row { label, cost, units: ids, scale: 0.0, meaning: Arc::default() });
    }

    /// A copy with only the rows that have a vector.
    pub fn with_vectors(&self, vectors: impl Iterator<Item = Option<Arc<[f32]>>>) -> Self {
        let rows = self
            .rows
            .iter()
            .zip(vectors)
            .filter_map(|(row, meaning)| Some(Row { meaning: meaning?, ..row.clone() }))
            .collect();
        let mut dataset = Self { rows, ..self.clone() };
        let (first, count) = (self.features.len() as u32, dataset.rows.first().map_or(0, |row| row.meaning.len()));
        (0..count).for_each(|dimension| _ = dataset.intern(features::dimension(dimension)));
        Self { dimensions: first..first + count as u32, ..dataset }
    }

    fn intern(&mut self, key: u64) -> u32 {
        *self.ids.entry(key).or_insert_with(|| {
            self.features.push(Feature { key, kind: None, weight: 0.0, vector: Vec::new() });
            self.features.len() as u32 - 1
        })
    }

    fn unit(&mut self, unit: &Unit, sentence: &Sentence, label: Label) -> u32 {
        let id = self.intern(unit.key);
        if self.features[id as usize].kind.replace(unit.kind).is_none() {
            let mut vector = vec![(id, unit.kind.strength())];
            if unit.kind == UnitKind::Word {
                features::parts(sentence, unit.span.start, |key, strength| vector.push((self.intern(key), strength)));
                let is_telling = label != Label::Background && sentence.tokens[unit.span.start].is_content();
                self.words.extend(is_telling.then(|| sentence.word(unit.span.start).into()));
            }
            self.features[id as usize].vector = vector;
        } else if let [first, second] = &sentence.tokens[unit.span.indices()]
            && unit.key == hash_pair(first.hash, second.hash)
            && [first, second].iter().all(|token| token.is_han() && token.is_content())
            && label != Label::Background
        {
            // Two characters that come together twice are likely a word.
            self.words.push(sentence.plain[first.plain().start..second.plain().end].into());
        }
        id
    }

    /// Weighs each feature by how few rows have it, and by how few classes those rows are in.
    pub fn weigh(&mut self, classes: usize) {
        #[derive(Clone, Default)]
        struct Tally {
            latest_row: usize,
            rows: f32,
            in_this_class: f32,
            /// The sum of n ln n over the classes so far.
            concentration: f32,
        }
        let n_ln_n = |n: f32| if n > 1.0 { n * n.ln() } else { 0.0 };
        let mut tallies = vec![Tally { latest_row: usize::MAX, ..Tally::default() }; self.features.len()];
        for (index, row) in self.rows.iter().enumerate() {
            for (feature, _) in row.units.iter().flat_map(|unit| &self.features[*unit as usize].vector) {
                let tally = &mut tallies[*feature as usize];
                if tally.latest_row == index {
                    continue;
                }
                if row.label == Label::Background
                    || self.rows.get(tally.latest_row).is_some_and(|latest| latest.label != row.label)
                {
                    tally.concentration += n_ln_n(std::mem::take(&mut tally.in_this_class));
                }
                (tally.latest_row, tally.rows, tally.in_this_class) =
                    (index, tally.rows + 1.0, tally.in_this_class + 1.0);
            }
        }
        let rarity = |rows: f32| (((self.rows.len() as f32 + 1.0) / (rows + 1.0)).ln() + 1.0).sqrt();
        let most_entropy = (classes.max(100) as f32).ln();
        let weight = |tally: &Tally| {
            if tally.rows == 0.0 {
                return 1.0;
            }
            let entropy = tally.rows.ln() - (tally.concentration + n_ln_n(tally.in_this_class)) / tally.rows;
            rarity(tally.rows) * (1.0 - SPREAD_PENALTY * (entropy / most_entropy).min(1.0))
        };
        let weights: Vec<_> = tallies.iter().map(weight).collect();
        self.unseen_weight = rarity(0.0);
        for (feature, weight) in self.features.iter_mut().zip(&weights) {
            feature.weight = *weight;
            feature.vector.iter_mut().for_each(|(part, value)| *value *= weights[*part as usize]);
        }
        for row in &mut self.rows {
            row.scale =
                row.units.iter().map(|unit| self.features[*unit as usize].squared_length()).sum::<f32>().sqrt().recip()
                    * features::shares(&row.meaning).0;
        }
    }
}
