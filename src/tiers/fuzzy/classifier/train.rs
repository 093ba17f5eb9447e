//! Trains one linear support vector machine for each class, against the rest.
//!
//! Each is solved by dual coordinate descent on a small working set, which grows by the rows that
//! it still gets wrong. With thousands of classes, only rows that share rare units with the class
//! are considered, so the work grows in step with the registry.

use fastrand::Rng;
use rayon::prelude::*;

use super::corpus::Corpus;
use super::dataset::{Dataset, Label};
use super::features::{MEANING_SHARE, Unit};
use crate::text::Span;
use crate::tiers::fuzzy::vectors::dot;

/// Weights kept by all classes together.
const WEIGHT_BUDGET: usize = 8_000_000;
const ROUNDS: usize = 5;
const EPOCHS: usize = 12;
const TOLERANCE: f32 = 0.05;
/// A row that clears the margin by this much is only looked at in one epoch of so many.
const SAFE_MARGIN: f32 = 0.1;
const WAKE_EVERY: usize = 5;
/// What an error costs against the weights' size.
const ERROR_COST: f32 = 3.0;
/// A row that scores less is too far from the margin to be looked at again.
const FAR_BELOW: f32 = -1.25;
/// A background sentence this close to a class's mean, by cosine, does not speak against it.
/// An encoder's vectors are all somewhat alike, so with one it must be closer.
const RESEMBLES: (f32, f32) = (0.4, 0.48);
const NEGLIGIBLE_WEIGHT: f32 = 0.004;

pub struct Machine {
    pub bias: f32,
    pub weights: Vec<(u32, f32)>,
}

pub fn train(dataset: &Dataset, classes: usize) -> Vec<Machine> {
    let corpus = Corpus::new(dataset, classes);
    let scratch = || Trainer {
        corpus: &corpus,
        weights: vec![0.0; dataset.features.len()],
        bias: 0.0,
        marks: vec![0.0; dataset.rows.len()],
    };
    (0..classes).into_par_iter().with_min_len(classes.div_ceil(32)).map_init(scratch, Trainer::train).collect()
}

/// A row in the working set.
struct Member {
    row: u32,
    sign: f32,
    /// The squared hinge loss's addition to the diagonal.
    softness: f32,
    alpha: f32,
    /// It has been added to the weights at some time.
    has_counted: bool,
    /// It is so far from the margin that the next passes skip it.
    is_resting: bool,
}

struct Trainer<'a> {
    corpus: &'a Corpus<'a>,
    weights: Vec<f32>,
    bias: f32,
    /// One number for each row; zero between uses.
    marks: Vec<f32>,
}

impl Trainer<'_> {
    fn train(&mut self, class: usize) -> Machine {
        let (corpus, rows) = (self.corpus, &self.corpus.dataset.rows);
        let mut rng = Rng::with_seed(class as u64);
        let member = |row: u32| {
            let sign = if rows[row as usize].label == Label::Class(class) { 1.0 } else { -1.0 };
            Member {
                row,
                sign,
                softness: 0.5 / (ERROR_COST * rows[row as usize].cost),
                alpha: 0.0,
                has_counted: false,
                is_resting: false,
            }
        };
        let mut members: Vec<_> = corpus.own[class].iter().copied().map(member).collect();
        let mut pool = self.pool(class, &members, &mut rng);
        let mut batch = 100 + 2 * members.len();
        for round in 0..ROUNDS {
            // The pool starts with the nearest rows; after that, the worst mistakes join.
            if round > 0 {
                pool.iter_mut().for_each(|(score, row)| *score = self.score(*row));
                pool.retain(|(score, _)| *score > FAR_BELOW);
            }
            let is_mistake = |score: f32| round == 0 || score > -1.0 + TOLERANCE;
            batch = batch.min(pool.iter().filter(|(score, _)| is_mistake(*score)).count());
            if batch == 0 && round > 0 {
                break;
            }
            if batch < pool.len() {
                let rest = pool.len() - batch;
                pool.select_nth_unstable_by(rest - 1, |a, b| a.0.total_cmp(&b.0));
            }
            members.extend(pool.drain(pool.len() - batch..).map(|(_, row)| member(row)));
            if round == 0 {
                // A few ordinary rows set the bias.
                for _ in 0..pool.len().min(40) {
                    members.push(member(pool.swap_remove(rng.usize(..pool.len())).1));
                }
            }
            self.descend(&mut members, &mut rng);
            batch = 400 + members.len() / 2;
        }
        // With an encoder's vector beside them, the words need neither.
        if corpus.dataset.dimensions.is_empty() {
            self.temper(&members);
            self.add_log_odds(class, &members);
        }
        self.lean_on_mean(&members);
        self.take_machine(&members)
    }

    /// The rows that may speak against `class`, each with its likeness to the class.
    fn pool(&mut self, class: usize, members: &[Member], rng: &mut Rng) -> Vec<(f32, u32)> {
        let (corpus, rows) = (self.corpus, &self.corpus.dataset.rows);
        let positives: Vec<_> = members.iter().filter(|member| member.sign > 0.0).map(|member| member.row).collect();
        let mut candidates: Vec<u32> = if corpus.postings.is_empty() {
            (0..rows.len() as u32).collect()
        } else {
            self.neighbours(&positives, rng)
        };
        candidates.retain(|row| {
            !matches!(rows[*row as usize].label, Label::NotFor(_)) && rows[*row as usize].label != Label::Class(class)
        });

        positives.iter().for_each(|row| self.add(*row, 1.0));
        let length = positives.iter().map(|row| self.score(*row)).sum::<f32>().sqrt().max(f32::EPSILON);
        let mut pool: Vec<_> = candidates.into_iter().map(|row| (self.score(row) / length, row)).collect();
        // A registry's own tool wins over a background sentence that resembles it.
        let resembles = if corpus.dataset.dimensions.is_empty() { RESEMBLES.0 } else { RESEMBLES.1 };
        let keyword = Unit::keyword(class, Span::default()).key;
        let has_keyword = |row: u32| {
            rows[row as usize].units.iter().any(|unit| corpus.dataset.features[*unit as usize].key == keyword)
        };
        pool.retain(|(likeness, row)| {
            rows[*row as usize].label != Label::Background || *likeness < resembles && !has_keyword(*row)
        });
        corpus.features_of(positives.into_iter()).for_each(|feature| self.weights[feature as usize] = 0.0);
        pool
    }

    /// The rows that share most with `positives`, and some at random.
    fn neighbours(&mut self, positives: &[u32], rng: &mut Rng) -> Vec<u32> {
        let (corpus, size) = (self.corpus, self.corpus.pool_size(positives.len()));
        let mut units: Vec<_> = positives.iter().flat_map(|row| &corpus.dataset.rows[*row as usize].units).collect();
        units.sort_unstable();
        let mut found = Vec::new();
        for same in units.chunk_by(|a, b| a == b) {
            let (posting, weight) =
                (&corpus.postings[*same[0] as usize], corpus.dataset.features[*same[0] as usize].squared_length());
            for row in posting.iter().step_by(posting.len().div_ceil(size / 2)) {
                found.extend((self.marks[*row as usize] == 0.0).then_some(*row));
                self.marks[*row as usize] += weight * same.len() as f32;
            }
        }
        let mut found: Vec<_> =
            found.into_iter().map(|row| (std::mem::take(&mut self.marks[row as usize]), row)).collect();
        if found.len() > size {
            found.select_nth_unstable_by(size, |a, b| b.0.total_cmp(&a.0));
        }
        let at_random = std::iter::repeat_with(|| rng.u32(..self.marks.len() as u32)).take(size / 4);
        let mut rows: Vec<_> = found.into_iter().take(size).map(|(_, row)| row).chain(at_random).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    fn score(&self, row: u32) -> f32 {
        // Four sums, so that additions need not wait for each other.
        let (chunks, rest) = self.corpus.vector(row).as_chunks::<4>();
        let term = |(feature, value): &(u32, f32)| self.weights[*feature as usize] * value;
        let sums =
            chunks.iter().fold([0.0; 4], |sums, chunk| std::array::from_fn(|lane| sums[lane] + term(&chunk[lane])));
        let of_words = sums.iter().sum::<f32>() + rest.iter().map(term).sum::<f32>();
        let Dataset { rows, dimensions, .. } = self.corpus.dataset;
        if dimensions.is_empty() {
            return self.bias + of_words;
        }
        self.bias
            + of_words
            + MEANING_SHARE
                * dot(&self.weights[dimensions.start as usize..dimensions.end as usize], &rows[row as usize].meaning)
    }

    /// Adds `amount` times the row to the weights.
    fn add(&mut self, row: u32, amount: f32) {
        for (feature, value) in self.corpus.vector(row) {
            self.weights[*feature as usize] += amount * value;
        }
        let Dataset { rows, dimensions, .. } = self.corpus.dataset;
        for (weight, value) in self.weights[dimensions.start as usize..].iter_mut().zip(&*rows[row as usize].meaning) {
            *weight += amount * MEANING_SHARE * value;
        }
    }

    fn descend(&mut self, members: &mut [Member], rng: &mut Rng) {
        for epoch in 0..EPOCHS {
            rng.shuffle(members);
            let mut largest = 0.0_f32;
            for member in members.iter_mut().filter(|member| !member.is_resting || epoch % WAKE_EVERY == 0) {
                let gradient = member.sign * self.score(member.row) - 1.0 + member.softness * member.alpha;
                let curvature = self.corpus.vectors[member.row as usize].1 + member.softness;
                let step = (-gradient / curvature).max(-member.alpha);
                member.is_resting = member.alpha == 0.0 && gradient > SAFE_MARGIN;
                if step != 0.0 {
                    member.has_counted = true;
                    largest = largest.max(step.abs() * curvature);
                    member.alpha += step;
                    self.bias += step * member.sign;
                    self.add(member.row, step * member.sign);
                }
            }
            if largest < TOLERANCE {
                break;
            }
        }
    }

    /// Every feature of these rows, sorted, once for each row that has it.
    fn features<'m>(&self, members: impl Iterator<Item = &'m Member>) -> Vec<u32> {
        let mut features: Vec<_> = self.corpus.features_of(members.map(|member| member.row)).collect();
        features.sort_unstable();
        features
    }

    /// Draws the weights towards one size, so that several small clues outvote one large one.
    fn temper(&mut self, members: &[Member]) {
        const TYPICAL: f32 = 0.4;
        const POWER: f32 = 0.85;
        for same in self.features(members.iter().filter(|member| member.alpha > 0.0)).chunk_by(u32::eq) {
            let weight = &mut self.weights[same[0] as usize];
            *weight = (TYPICAL * (weight.abs() / TYPICAL).powf(POWER)).copysign(*weight);
        }
    }

    /// Adds a little of naive Bayes, which credits every word that is the class's own. A margin
    /// credits only those that it needed.
    fn add_log_odds(&mut self, class: usize, members: &[Member]) {
        const SMOOTHING: f32 = 0.05;
        const SHARE: f32 = 0.02;
        /// What that adds to an ordinary sentence, which counts for less where there are more than a few rows.
        const USUAL_GAIN: f32 = 0.2;
        const FEW_ROWS: usize = 12;
        let features = self.features(members.iter().filter(|member| member.sign > 0.0));
        let total = |entries: usize| entries as f32 + SMOOTHING * self.weights.len() as f32;
        let rarity = total(self.corpus.entries.len() - features.len()) / total(features.len());
        for same in features.chunk_by(u32::eq) {
            let (own, all) = (same.len() as f32, self.corpus.frequencies[same[0] as usize] as f32);
            self.weights[same[0] as usize] +=
                SHARE * (rarity * (own + SMOOTHING) / (all - own + SMOOTHING)).ln().max(0.0);
        }
        let rows = self.corpus.own[class].len().max(FEW_ROWS);
        self.bias -= USUAL_GAIN * (FEW_ROWS as f32 / rows as f32).sqrt();
    }

    /// Adds the mean of the class's own rows. With few rows, a margin alone ignores most of what they say.
    fn lean_on_mean(&mut self, members: &[Member]) {
        let own = || members.iter().filter(|member| member.sign > 0.0);
        // All of each of three rows, and next to nothing of each of ten.
        let share = (3.0 / own().count().max(3) as f32).powi(3);
        own().for_each(|member| self.add(member.row, share));
        self.bias -= 0.05 * share * own().count() as f32;
    }

    /// Moves the weights out, and leaves zeros for the next class.
    fn take_machine(&mut self, members: &[Member]) -> Machine {
        let has_counted = |member: &&Member| member.has_counted || member.sign > 0.0;
        let features = self.corpus.features_of(members.iter().filter(has_counted).map(|member| member.row));
        let taken = features.map(|feature| (feature, std::mem::take(&mut self.weights[feature as usize])));
        let mut weights: Vec<_> = taken.filter(|(_, weight)| weight.abs() > NEGLIGIBLE_WEIGHT).collect();
        let most = WEIGHT_BUDGET / self.corpus.own.len();
        if weights.len() > most {
            weights.select_nth_unstable_by(most, |a, b| b.1.abs().total_cmp(&a.1.abs()));
            weights.truncate(most);
        }
        weights.shrink_to_fit();
        let bias = std::mem::take(&mut self.bias);
        Machine { bias: if members.iter().any(|member| member.sign > 0.0) { bias } else { -2.0 }, weights }
    }
}
