//! Fits a tagger's weights to its lessons.

use fastrand::Rng;

use super::Source;
use super::lattice::{Segment, Transitions};
use super::model::{LENGTHS, Lesson, Model, span_rows};
use crate::tiers::fuzzy::table::Table;

/// In training, the right spans must win by this much.
pub const MARGIN: f32 = 2.0;
/// Training takes about this many sentences, within these passes over them.
const STEPS: usize = 1200;
const EPOCHS: (usize, usize) = (6, 25);
/// For this many examples or more; it grows for fewer, which give fewer steps.
const LEARNING_RATE: (f32, f32) = (0.05, 64.0);
const FIRST_HISTORY: f32 = 0.1;
/// The chance, at each step, that a word or a whole value is treated as never seen.
const FORGET_WORD: f32 = 0.12;
const FORGET_VALUE: f32 = 0.05;
/// A log may have the same few values hundreds of times.
const FORGET_LOGGED_VALUE: f32 = 0.25;
/// A feature whose weights are all smaller than this is not worth looking up.
const NEGLIGIBLE_WEIGHT: f32 = 0.012;

impl Model {
    /// AdaGrad on the likelihood. A value's words are forgotten at random, so that the words
    /// around it must do the work.
    pub fn train(&mut self, lessons: &mut [Lesson], examples: usize, source: Source) {
        let forget_value = if source == Source::Log { FORGET_LOGGED_VALUE } else { FORGET_VALUE };
        self.weights = vec![0.0; (LENGTHS + self.admitted.len()) * self.width()];
        let rate = LEARNING_RATE.0 * (LEARNING_RATE.1 / examples as f32).clamp(1.0, 9.0).sqrt();
        let mut history = History {
            rate,
            weights: vec![FIRST_HISTORY; self.weights.len()],
            transitions: vec![1.0; self.transitions.scores.len()],
        };
        let mut rng = Rng::with_seed(0);
        for _ in 0..(STEPS / lessons.len().max(1)).clamp(EPOCHS.0, EPOCHS.1) {
            rng.shuffle(lessons);
            for lesson in &*lessons {
                let mut forgotten = vec![false; lesson.sentence.edges.len()];
                forgotten.iter_mut().for_each(|token| *token = rng.f32() < FORGET_WORD);
                for (span, _) in lesson.gold.iter().filter(|_| rng.f32() < forget_value) {
                    forgotten[span.indices()].fill(true);
                }
                self.step(lesson, &forgotten, &mut history);
            }
        }
        self.drop_negligible_rows();
    }

    fn drop_negligible_rows(&mut self) {
        let mut rows: Vec<_> = std::mem::take(&mut self.admitted).into_iter().collect();
        rows.retain(|(_, row)| self.row(*row).iter().any(|weight| weight.abs() > NEGLIGIBLE_WEIGHT));
        rows.sort_unstable_by_key(|(_, row)| *row);
        let kept = (0..LENGTHS as u32).chain(rows.iter().map(|(_, row)| *row));
        self.weights = kept.map(|row| self.row(row)).collect::<Vec<_>>().concat();
        self.rows = Table::new(rows.into_iter().map(|(key, _)| key).zip(LENGTHS as u32..).collect());
    }

    fn step(&mut self, lesson: &Lesson, forgotten: &[bool], history: &mut History) {
        /// Errors smaller than this are not worth an update.
        const NEGLIGIBLE: f32 = 1e-3;
        let (labels, block, width) = (self.open.len(), self.block(), self.width());
        let mut lattice = self.lattice(&lesson.sentence, &lesson.gold, forgotten);
        lattice
            .segments
            .iter_mut()
            .filter(|segment| lesson.gold.contains(&(segment.span, segment.label)))
            .for_each(|segment| segment.score -= MARGIN);
        let sums = lattice.sums();
        if !sums.total.is_normal() {
            return;
        }
        let ((chances, mut transitions), segments) = (lattice.marginals(&sums), lattice.segments);
        let mut gradient = vec![0.0; forgotten.len() * width];
        let mut of_span = vec![0.0; block];
        for (segment, chance) in segments.iter().zip(chances) {
            let Segment { span, label, .. } = *segment;
            let error = chance - f32::from(lesson.gold.contains(&(span, label)));
            if error.abs() < NEGLIGIBLE {
                continue;
            }
            let blocks = span
                .indices()
                .map(|token| token * width)
                .chain([span.start * width + block, (span.end - 1) * width + 2 * block]);
            blocks.for_each(|at| [label, labels].into_iter().for_each(|column| gradient[at + column] += error));
            of_span.fill(0.0);
            (of_span[label], of_span[labels]) = (error, error);
            for at in span_rows(lesson.sentence.spans_from(span.start, forgotten), span).map(|row| row as usize * width)
            {
                descend(history.rate, &mut self.weights[at..], &mut history.weights[at..], &of_span);
            }
        }
        let erring: Vec<_> = gradient.chunks(width).map(|token| token.iter().any(|error| *error != 0.0)).collect();
        for (row, token) in lesson.sentence.token_rows(forgotten).filter(|(_, token)| erring[*token]) {
            let at = row as usize * width;
            descend(
                history.rate,
                &mut self.weights[at..],
                &mut history.weights[at..],
                &gradient[token * width..][..width],
            );
        }
        for pair in lesson.gold.windows(2).filter(|pair| pair[0].0.end == pair[1].0.start) {
            transitions[pair[0].1 * labels + pair[1].1] -= 1.0;
        }
        if transitions.iter().any(|error| error.abs() > NEGLIGIBLE) {
            let mut scores = std::mem::take(&mut self.transitions.scores);
            descend(history.rate, &mut scores, &mut history.transitions, &transitions);
            self.transitions = Transitions::new(scores);
        }
    }
}

/// Sums of squared gradients.
struct History {
    rate: f32,
    weights: Vec<f32>,
    transitions: Vec<f32>,
}

fn descend(rate: f32, weights: &mut [f32], history: &mut [f32], gradient: &[f32]) {
    for ((weight, history), gradient) in weights.iter_mut().zip(history).zip(gradient) {
        *history += gradient * gradient;
        *weight -= rate * gradient / history.sqrt();
    }
}
