//! Every way of cutting a sentence into labelled spans, and the sums and maxima over them.
//!
//! A path's score is the sum of its spans' scores and of the transitions between spans that touch.
//! A token outside any span scores 0.

use std::collections::BinaryHeap;
use std::ops::Range;

use foldhash::{HashSet, HashSetExt};

use crate::text::Span;

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub span: Span,
    pub label: usize,
    pub score: f32,
}

/// The scores of one label following another, by the earlier label and then the later.
#[derive(Debug, Default)]
pub struct Transitions {
    pub scores: Vec<f32>,
    /// e^score for each.
    potentials: Vec<f64>,
    /// The best score, or 0 for following no label.
    best: f32,
}

pub struct Lattice<'a> {
    /// Sorted by start.
    pub segments: Vec<Segment>,
    pub tokens: usize,
    pub labels: usize,
    pub transitions: &'a Transitions,
}

fn potential(score: f32) -> f64 {
    f64::from(score.min(80.0).exp())
}

impl Transitions {
    pub fn new(scores: Vec<f32>) -> Self {
        let potentials = scores.iter().copied().map(potential).collect();
        Self { potentials, best: scores.iter().copied().fold(0.0, f32::max), scores }
    }
}

/// Sums of e^score over paths. Each position has a sum for each label, and one for "outside".
pub struct Sums {
    /// Over paths that end at a position with a label.
    ending: Vec<f64>,
    /// Over paths up to a position, times the transition into a label.
    entering: Vec<f64>,
    potentials: Vec<f64>,
    pub total: f64,
}

impl Lattice<'_> {
    /// For each position and the one after the last, the index of the first segment that starts there or later.
    fn firsts(&self) -> Vec<usize> {
        let mut firsts = Vec::with_capacity(self.tokens + 1);
        for (index, segment) in self.segments.iter().enumerate() {
            firsts.resize(segment.span.start + 1, index);
        }
        firsts.resize(self.tokens + 1, self.segments.len());
        firsts
    }

    /// Each position, with the indices of the segments that start there.
    fn starting_at(&self) -> impl DoubleEndedIterator<Item = (usize, Range<usize>)> + use<> {
        let firsts = self.firsts();
        (0..self.tokens).map(move |at| (at, firsts[at]..firsts[at + 1]))
    }

    pub fn sums(&self) -> Sums {
        let (labels, width) = (self.labels, self.labels + 1);
        let potentials: Vec<_> = self.segments.iter().map(|segment| potential(segment.score)).collect();
        let (mut ending, mut entering) = (vec![0.0; (self.tokens + 1) * width], vec![0.0; self.tokens * labels]);
        ending[labels] = 1.0;
        for (at, segments) in self.starting_at() {
            ending[(at + 1) * width + labels] = ending[at * width..][..width].iter().sum();
            if segments.is_empty() {
                continue;
            }
            let (here, entering) = (&ending[at * width..][..width], &mut entering[at * labels..][..labels]);
            entering.fill(here[labels]);
            for (sum, bridges) in
                here.iter().zip(self.transitions.potentials.chunks(labels)).filter(|(sum, _)| **sum > 0.0)
            {
                entering.iter_mut().zip(bridges).for_each(|(entering, bridge)| *entering += sum * bridge);
            }
            for (segment, potential) in self.segments[segments.clone()].iter().zip(&potentials[segments]) {
                ending[segment.span.end * width + segment.label] += entering[segment.label] * potential;
            }
        }
        Sums { total: ending[self.tokens * width..].iter().sum(), ending, entering, potentials }
    }

    /// The chance of each segment, and the expected count of each transition.
    pub fn marginals(&self, sums: &Sums) -> (Vec<f32>, Vec<f32>) {
        let (labels, width) = (self.labels, self.labels + 1);
        let (mut chances, mut counts) = (vec![0.0; self.segments.len()], vec![0.0; labels * labels]);
        // Over the rest of a path, given the label that ended at a position.
        let mut rest = vec![1.0; (self.tokens + 1) * width];
        let mut leaving = vec![0.0; labels];
        for (at, segments) in self.starting_at().rev() {
            leaving.fill(0.0);
            for index in segments {
                let Segment { span, label, .. } = self.segments[index];
                let onward = sums.potentials[index] * rest[span.end * width + label];
                leaving[label] += onward;
                chances[index] = (sums.entering[at * labels + label] * onward / sums.total) as f32;
            }
            let skipping = rest[(at + 1) * width + labels];
            rest[at * width + labels] = skipping + leaving.iter().sum::<f64>();
            for earlier in (0..labels).filter(|earlier| sums.ending[at * width + earlier] > 0.0) {
                let (share, mut sum) = (sums.ending[at * width + earlier] / sums.total, skipping);
                for (later, leaving) in leaving.iter().enumerate() {
                    let onward = self.transitions.potentials[earlier * labels + later] * leaving;
                    counts[earlier * labels + later] += (share * onward) as f32;
                    sum += onward;
                }
                rest[at * width + earlier] = sum;
            }
        }
        (chances, counts)
    }

    /// The chance of the labels of `path`, less their `handicap`, against the unused labels on the same spans.
    pub fn chance_of_labels(&self, path: &[Segment], handicap: impl Fn(&Segment) -> f32) -> f32 {
        let odds_against = |own: &Segment| {
            let first = self.segments.partition_point(|other| other.span.start < own.span.start);
            let rivals = self.segments[first..].iter().take_while(|other| other.span.start == own.span.start);
            let is_unused = |other: &&Segment| path.iter().all(|used| used.label != other.label);
            let rivals = rivals.filter(|other| other.span == own.span).filter(is_unused);
            rivals.map(|other| (other.score - own.score + handicap(own)).exp()).sum::<f32>()
        };
        path.iter().map(|own| 1.0 / (1.0 + odds_against(own))).product()
    }

    /// For each position and each label that may end there, or none: the most that the rest of a path can add.
    fn prospects(&self) -> Vec<f32> {
        let (labels, width) = (self.labels, self.labels + 1);
        let (mut prospects, mut leaving) = (vec![0.0; (self.tokens + 1) * width], vec![0.0; labels]);
        for (at, segments) in self.starting_at().rev() {
            leaving.fill(f32::MIN);
            for Segment { span, label, score } in &self.segments[segments] {
                leaving[*label] = leaving[*label].max(score + prospects[span.end * width + label]);
            }
            let skipping = prospects[(at + 1) * width + labels];
            let here = &mut prospects[at * width..][..width];
            here.fill(skipping);
            let may_win = |(_, leaving): &(usize, &f32)| *leaving + self.transitions.best > skipping;
            for (later, leaving) in leaving.iter().enumerate().filter(may_win) {
                for (earlier, prospect) in here.iter_mut().enumerate() {
                    *prospect = prospect.max(leaving + self.bridge(earlier, later));
                }
            }
        }
        prospects
    }

    /// Drops the segments that are so much worse than the best way on from their start that no sum would notice them.
    fn prune(&mut self, prospects: &[f32]) {
        const FAR_BEHIND: f32 = 10.0;
        let (outside, margin) = (self.labels, FAR_BEHIND + self.transitions.best);
        let prospect = |at: usize, label: usize| prospects[at * (outside + 1) + label];
        self.segments.retain(|Segment { span, label, score }| {
            score + prospect(span.end, *label) + margin > prospect(span.start, outside)
        });
    }

    /// `earlier` may be one past the last label, for "outside".
    fn bridge(&self, earlier: usize, later: usize) -> f32 {
        self.transitions.scores.get(earlier * self.labels + later).copied().unwrap_or(0.0)
    }

    /// The best path on which no label but the `repeatable` ones stands twice, and its score.
    ///
    /// An A* search, led by the best paths that ignore that rule. It gives up on a sentence that breaks it everywhere.
    pub fn best(&mut self, repeatable: &dyn Fn(usize) -> bool) -> Option<(Vec<Segment>, f32)> {
        const MOST_STEPS: usize = 600;
        #[derive(Clone, Copy)]
        struct Partial {
            at: usize,
            /// The label that ends there, or "outside".
            touching: usize,
            used: u128,
            score: f32,
            /// The partial path before its latest segment, and that segment.
            latest: Option<(u32, u32)>,
        }
        let (outside, prospects) = (self.labels, self.prospects());
        self.prune(&prospects);
        let firsts = self.firsts();
        let usual = 2 * self.tokens + self.segments.len();
        let (mut partials, mut open, mut closed) =
            (Vec::with_capacity(usual), BinaryHeap::with_capacity(usual), HashSet::with_capacity(self.tokens + 1));
        partials.push(Partial { at: 0, touching: outside, used: 0, score: 0.0, latest: None });
        open.push((0, 0));
        while let Some((_, index)) = open.pop().filter(|_| closed.len() < MOST_STEPS) {
            let partial = partials[index as usize];
            if partial.at == self.tokens {
                let steps = std::iter::successors(partial.latest, |(earlier, _)| partials[*earlier as usize].latest);
                let mut path: Vec<_> = steps.map(|(_, segment)| self.segments[segment as usize]).collect();
                path.reverse();
                return Some((path, partial.score));
            }
            if !closed.insert((partial.at, partial.touching, partial.used)) {
                continue;
            }
            let take = |segment: usize| {
                let Segment { span, label, score } = self.segments[segment];
                let (bit, score) = (
                    u128::from(!repeatable(label)) << label,
                    partial.score + self.bridge(partial.touching, label) + score,
                );
                let latest = Some((index, segment as u32));
                (partial.used & bit == 0).then_some(Partial {
                    at: span.end,
                    touching: label,
                    used: partial.used | bit,
                    score,
                    latest,
                })
            };
            let skip = Partial { at: partial.at + 1, touching: outside, ..partial };
            for next in (firsts[partial.at]..firsts[partial.at + 1]).filter_map(take).chain([skip]) {
                let hope = next.score + prospects[next.at * (outside + 1) + next.touching];
                open.push(((hope * 1e4) as i32, partials.len() as u32));
                partials.push(next);
            }
        }
        None
    }
}
