//! A semi-Markov conditional random field: it scores whole spans, so a value that was seen before,
//! or that a type recognises, counts as one piece.

use fastrand::Rng;
use foldhash::HashMap;

use super::Source;
use super::features::{LONGEST, Observed};
use super::lattice::{Lattice, Segment};
use crate::text::{Span, hash_pair};

/// A row has a block of weights for tokens inside a span, first in it, and last in it. Each block
/// has a column for each label and one that all labels share.
const BLOCKS: usize = 3;
const LENGTHS: usize = 7;
/// A span that scores less is left out of the lattice.
const HOPELESS: f32 = -7.0;
/// A span whose tokens so far score less grows no further.
const BEYOND_RESCUE: f32 = -10.0;
/// Words that fit a param's list or type are more likely its value than not.
const FITS_TYPE: f32 = 2.0;
/// In training, the right spans must win by this much.
pub const MARGIN: f32 = 2.0;
/// Training takes about this many sentences, within these passes over them.
const STEPS: usize = 6000;
const STEPS_ON_LOG: usize = 1000;
const EPOCHS: (usize, usize) = (6, 25);
/// For this many examples or more; it grows for fewer, which give fewer steps.
const LEARNING_RATE: (f32, f32) = (0.05, 64.0);
const FIRST_HISTORY: f32 = 0.1;
/// The chance, at each step, that a word or a whole value is treated as never seen.
const FORGET_WORD: f32 = 0.12;
const FORGET_VALUE: f32 = 0.05;
/// A log may have the same few values hundreds of times.
const FORGET_LOGGED_VALUE: f32 = 0.25;

/// A sentence with its features as rows of the model.
#[derive(Hash)]
pub struct Encoded {
    /// The row, its token, and the token whose word it names.
    tokens: Vec<(u32, u16, Option<u16>)>,
    spans: Vec<(Span, u32)>,
    edges: Vec<(bool, bool)>,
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
    open: Vec<bool>,
    /// The first rows are those of span lengths.
    rows: HashMap<u64, u32>,
    weights: Vec<f32>,
    transitions: Vec<f32>,
}

impl Model {
    pub fn new(open: Vec<bool>) -> Self {
        Self { transitions: vec![0.0; open.len() * open.len()], open, rows: HashMap::default(), weights: Vec::new() }
    }

    /// A hash of its labels and rows.
    pub fn key(&self) -> u64 {
        let rows = self.rows.iter().map(|(key, row)| hash_pair(*key, (*row).into())).fold(0, u64::wrapping_add);
        self.open.iter().map(|is_open| u64::from(*is_open)).fold(rows, hash_pair)
    }

    fn block(&self) -> usize {
        self.open.len() + 1
    }

    fn width(&self) -> usize {
        BLOCKS * self.block()
    }

    fn row(&self, row: u32) -> &[f32] {
        &self.weights[row as usize * self.width()..][..self.width()]
    }

    /// Encodes a training sentence, making a row for each new feature.
    pub fn admit(&mut self, observed: Observed) -> Encoded {
        for key in observed.tokens.iter().map(|feature| feature.key).chain(observed.spans.iter().map(|(_, key)| *key)) {
            let next = (LENGTHS + self.rows.len()) as u32;
            self.rows.entry(key).or_insert(next);
        }
        self.encode(observed)
    }

    pub fn encode(&self, observed: Observed) -> Encoded {
        let mut tokens = Vec::with_capacity(observed.tokens.len());
        tokens.extend(
            observed
                .tokens
                .iter()
                .filter_map(|feature| Some((*self.rows.get(&feature.key)?, feature.token, feature.about))),
        );
        Encoded {
            tokens,
            spans: observed.spans.iter().filter_map(|(span, key)| Some((*span, *self.rows.get(key)?))).collect(),
            edges: observed.edges,
            closed: observed.closed,
        }
    }

    /// The lattice of `sentence`, which holds the `gold` spans whatever they score. The words of
    /// `forgotten` tokens count as never seen.
    pub fn lattice(&self, sentence: &Encoded, gold: &[(Span, usize)], forgotten: &[bool]) -> Lattice<'_> {
        let (labels, block, width, tokens) = (self.open.len(), self.block(), self.width(), sentence.edges.len());
        let mut sums = vec![0.0; tokens * width];
        for (row, token) in sentence.token_rows(forgotten) {
            sums[token * width..][..width].iter_mut().zip(self.row(row)).for_each(|(sum, weight)| *sum += weight);
        }
        let mut segments = Vec::with_capacity(16 * tokens);
        let (mut running, mut scores) = (vec![0.0; block], vec![0.0; block]);
        let add = |scores: &mut [f32], weights: &[f32]| {
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight)
        };
        for start in 0..tokens {
            let special = || gold.iter().chain(&sentence.closed).filter(|(span, _)| span.start == start);
            let reach =
                if sentence.edges[start].0 && self.open.contains(&true) { tokens.min(start + LONGEST) } else { start };
            let furthest = special().map(|(span, _)| span.end).max().unwrap_or(0);
            let features = sentence.spans_from(start, forgotten);
            running.copy_from_slice(&sums[start * width + block..][..block]);
            for end in start + 1..=reach.max(furthest) {
                let (span, last) = (Span::new(start, end), &sums[(end - 1) * width..][..width]);
                add(&mut running, last);
                if end > furthest && running[..labels].iter().all(|score| score + running[labels] < BEYOND_RESCUE) {
                    break;
                }
                scores.copy_from_slice(&running);
                add(&mut scores, &last[2 * block..]);
                span_rows(features, span).for_each(|row| add(&mut scores, self.row(row)));
                let is_free = end <= reach && sentence.edges[end - 1].1;
                for label in 0..labels {
                    let score = scores[label] + scores[labels] + if self.open[label] { 0.0 } else { FITS_TYPE };
                    if self.open[label] && is_free && score > HOPELESS
                        || end <= furthest && special().any(|other| *other == (span, label))
                    {
                        segments.push(Segment { span, label, score });
                    }
                }
            }
        }
        Lattice { segments, tokens, labels, transitions: &self.transitions }
    }

    /// AdaGrad on the likelihood. A value's words are forgotten at random, so that the words
    /// around it must do the work.
    pub fn train(&mut self, lessons: &mut [Lesson], examples: usize, source: Source) {
        let (steps, forget_value) =
            if source == Source::Log { (STEPS_ON_LOG, FORGET_LOGGED_VALUE) } else { (STEPS, FORGET_VALUE) };
        self.weights = vec![0.0; (LENGTHS + self.rows.len()) * self.width()];
        let rate = LEARNING_RATE.0 * (LEARNING_RATE.1 / examples as f32).clamp(1.0, 9.0).sqrt();
        let mut history = History {
            rate,
            weights: vec![FIRST_HISTORY; self.weights.len()],
            transitions: vec![1.0; self.transitions.len()],
        };
        let mut rng = Rng::with_seed(0);
        for _ in 0..(steps / lessons.len().max(1)).clamp(EPOCHS.0, EPOCHS.1) {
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
        descend(history.rate, &mut self.transitions, &mut history.transitions, &transitions);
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

impl Encoded {
    fn token_rows(&self, forgotten: &[bool]) -> impl Iterator<Item = (u32, usize)> {
        let is_forgotten =
            |about: Option<u16>| about.and_then(|about| forgotten.get(usize::from(about))) == Some(&true);
        self.tokens
            .iter()
            .filter(move |(.., about)| !is_forgotten(*about))
            .map(|(row, token, _)| (*row, usize::from(*token)))
    }

    /// The rows of the features of whole spans that begin at `start`.
    fn spans_from(&self, start: usize, forgotten: &[bool]) -> &[(Span, u32)] {
        let from = |start: usize| self.spans.partition_point(|(span, _)| span.start < start);
        if forgotten.get(start) == Some(&true) { &[] } else { &self.spans[from(start)..from(start + 1)] }
    }
}

/// The rows of `span`: its own among the `features` of spans that begin where it does, and that of its length.
fn span_rows(features: &[(Span, u32)], span: Span) -> impl Iterator<Item = u32> {
    let length = if span.len() <= 4 { span.len() - 1 } else { (span.len().ilog2() as usize + 2).min(LENGTHS - 1) };
    features.iter().filter(move |(other, _)| other.end == span.end).map(|(_, row)| *row).chain([length as u32])
}
