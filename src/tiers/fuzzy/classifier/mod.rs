//! Scores every tool for a sentence, with weights learned at load.

mod corpus;
mod dataset;
mod features;
mod scores;
mod train;
mod weights;

use foldhash::{HashSet, HashSetExt};

pub use dataset::{Dataset, Label};
pub use features::{Unit, UnitKind, Word, words_and_pairs};
pub use scores::{Calibration, Ranking, Scores};

use crate::text::{Sentence, Span, Speller};
use weights::{Row, Weights};

#[derive(Debug)]
pub struct Classifier {
    weights: Weights,
    biases: Scores,
    unseen_weight: f32,
    pub speller: Speller,
}

impl Classifier {
    pub fn train(mut dataset: Dataset, classes: usize) -> Self {
        dataset.weigh(classes);
        let machines = train::train(&dataset, classes);
        Self {
            biases: Scores::new(&machines.iter().map(|machine| machine.bias).collect::<Vec<_>>()),
            weights: Weights::new(&dataset, machines),
            unseen_weight: dataset.unseen_weight,
            speller: Speller::new(dataset.words.iter().map(String::as_str)),
        }
    }

    #[inline]
    pub fn knows(&self, key: u64) -> bool {
        self.weights.row(key).is_some()
    }

    /// `meaning` is empty unless the classifier was trained with an encoder.
    pub fn score(&self, sentence: &Sentence, units: &[Unit], meaning: &[f32]) -> Scores {
        let mut rows = Vec::with_capacity(2 * units.len());
        let length = self.gather(sentence, units, |row, _| rows.push(row));
        let mut scores = self.biases.clone();
        let shares = features::shares(meaning);
        self.weights.add(&rows, shares.0 / length, &mut scores.0);
        for (dimension, value) in meaning.iter().enumerate() {
            self.weights.add(
                self.weights.row(features::dimension(dimension)).as_slice(),
                shares.1 * value,
                &mut scores.0,
            );
        }
        scores
    }

    /// What each token adds to the score of `class`.
    pub fn contributions(&self, sentence: &Sentence, units: &[Unit], class: usize) -> Vec<f32> {
        let mut sums = vec![0.0; sentence.tokens.len()];
        let share = |row: Row, span: Span| {
            span.indices().for_each(|index| sums[index] += self.weights.weight(row, class) / span.len() as f32)
        };
        let length = self.gather(sentence, units, share);
        sums.into_iter().map(|sum| sum / length).collect()
    }

    /// Emits the rows of `units`, and returns the length of the sentence's vector. What was never
    /// seen has no row and still counts in the length, so unknown words lower every score.
    #[inline]
    fn gather(&self, sentence: &Sentence, units: &[Unit], mut emit: impl FnMut(Row, Span)) -> f32 {
        let unseen = |strength: f32| (strength * self.unseen_weight).powi(2);
        let (mut squared_length, mut met) = (f32::MIN_POSITIVE, HashSet::with_capacity(units.len()));
        // Looked up in a pass of their own, so that the waits for memory overlap.
        let rows: Vec<_> = units.iter().map(|unit| self.weights.probe(unit.key)).collect();
        for (unit, (row, is_known)) in units.iter().zip(rows).filter(|(unit, _)| met.insert(unit.key)) {
            if is_known {
                squared_length += row.squared_length;
                emit(row, unit.span);
                continue;
            }
            squared_length += unseen(unit.kind.strength());
            if unit.kind == UnitKind::Word {
                features::parts(sentence, unit.span.start, |key, strength| match self.weights.row(key) {
                    Some(mut row) => {
                        squared_length += row.squared_length * strength * strength;
                        row.step *= strength;
                        emit(row, unit.span);
                    }
                    None => squared_length += unseen(strength),
                });
            }
        }
        squared_length.sqrt()
    }
}
