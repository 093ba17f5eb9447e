//! Every way of cutting a sentence into labelled spans, and the sums and maxima over them.
//!
//! A path's score is the sum of its spans' scores and of the transitions between spans that touch.
//! A token outside any span scores 0.

use std::collections::BinaryHeap;

use foldhash::HashSet;

use crate::text::Span;

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub span: Span,
    pub label: usize,
    pub score: f32,
}

pub struct Lattice<'a> {
    /// Sorted by start.
    pub segments: Vec<Segment>,
    pub tokens: usize,
    pub labels: usize,
    /// By the earlier label, then the later.
    pub transitions: &'a [f32],
}

/// Sums of e^score over paths. Each position has a sum for each label, and one for "outside".
pub struct Sums {
    /// Over paths that end at a position with a label.
    ending: Vec<f64>,
    /// Over paths up to a position, times the transition into a label.
    entering: Vec<f64>,
    potentials: Vec<f64>,
    bridges: Vec<f64>,
    pub total: f64,
}

impl Lattice<'_> {
    fn starting_at(&self) -> impl DoubleEndedIterator<Item = (usize, std::ops::Range<usize>)> {
        let first = |at: usize| self.segments.partition_point(|segment| segment.span.start < at);
        (0..self.tokens).map(move |at| (at, first(at)..first(at + 1)))
    }

    pub fn sums(&self) -> Sums {
        let (labels, width) = (self.labels, self.labels + 1);
        let exp = |score: f32| f64::from(score.min(80.0).exp());
        let potentials: Vec<_> = self.segments.iter().map(|segment| exp(segment.score)).collect();
        let bridges: Vec<_> = self.transitions.iter().copied().map(exp).collect();
        let (mut ending, mut entering) = (vec![0.0; (self.tokens + 1) * width], vec![0.0; self.tokens * labels]);
        ending[labels] = 1.0;
        for (at, segments) in self.starting_at() {
            let (here, entering) = (&ending[at * width..][..width], &mut entering[at * labels..][..labels]);
            entering.fill(here[labels]);
            for (sum, bridges) in here.iter().zip(bridges.chunks(labels)).filter(|(sum, _)| **sum > 0.0) {
                entering.iter_mut().zip(bridges).for_each(|(entering, bridge)| *entering += sum * bridge);
            }
            ending[(at + 1) * width + labels] = here.iter().sum();
            for (segment, potential) in self.segments[segments.clone()].iter().zip(&potentials[segments]) {
                ending[segment.span.end * width + segment.label] += entering[segment.label] * potential;
            }
        }
        Sums { total: ending[self.tokens * width..].iter().sum(), ending, entering, potentials, bridges }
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
                    let onward = sums.bridges[earlier * labels + later] * leaving;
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
            for (later, leaving) in leaving.iter().enumerate().filter(|(_, leaving)| **leaving > f32::MIN) {
                for (earlier, prospect) in here.iter_mut().enumerate() {
                    *prospect = prospect.max(leaving + self.bridge(earlier, later));
                }
            }
        }
        prospects
    }

    /// `earlier` may be one past the last label, for "outside".
    fn bridge(&self, earlier: usize, later: usize) -> f32 {
        self.transitions.get(earlier * self.labels + later).copied().unwrap_or(0.0)
    }

    /// The best path on which no label but the `repeatable` ones stands twice, and its score.
    ///
    /// An A* search, led by the best paths that ignore that rule. It gives up on a sentence that breaks it everywhere.
    pub fn best(&self, repeatable: &dyn Fn(usize) -> bool) -> Option<(Vec<Segment>, f32)> {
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
        let starting: Vec<_> = self.starting_at().map(|(_, segments)| segments).collect();
        let mut partials = vec![Partial { at: 0, touching: outside, used: 0, score: 0.0, latest: None }];
        let (mut open, mut closed) = (BinaryHeap::from([(0, 0)]), HashSet::default());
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
            for next in starting[partial.at].clone().filter_map(take).chain([skip]) {
                let hope = next.score + prospects[next.at * (outside + 1) + next.touching];
                open.push(((hope * 1e4) as i32, partials.len() as u32));
                partials.push(next);
            }
        }
        None
    }
}
