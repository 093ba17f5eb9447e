//! Every way of cutting a sentence into labelled spans, and the sums and maxima over them.
//!
//! A path's score is the sum of its spans' scores and of the transitions between spans that touch.
//! A token outside any span scores 0.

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

    /// The best path on which no label but the `repeatable` ones stands twice, and its score.
    pub fn best(&self, repeatable: &dyn Fn(usize) -> bool) -> (Vec<Segment>, f32) {
        /// Partial paths kept at each position.
        const BEAM: usize = 8;
        #[derive(Clone, Copy)]
        struct Partial {
            score: f32,
            used: u128,
            /// The label that ends here, if one does.
            touching: Option<usize>,
            /// The latest segment, as an index into `trail`.
            latest: Option<usize>,
        }
        let mut trail: Vec<(Segment, Option<usize>)> = Vec::new();
        let mut beams = vec![smallvec::SmallVec::<[Partial; BEAM]>::new(); self.tokens + 1];
        beams[0].push(Partial { score: 0.0, used: 0, touching: None, latest: None });
        let offer = |beam: &mut smallvec::SmallVec<[Partial; BEAM]>, new: Partial| {
            let twin = beam.iter().position(|old| (old.used, old.touching) == (new.used, new.touching));
            let rival = twin.or((beam.len() == BEAM).then_some(BEAM - 1));
            if rival.is_some_and(|rival| beam[rival].score >= new.score) {
                return false;
            }
            rival.map(|rival| beam.remove(rival));
            beam.insert(beam.partition_point(|old| old.score >= new.score), new);
            true
        };
        for (at, segments) in self.starting_at() {
            for partial in std::mem::take(&mut beams[at]) {
                offer(&mut beams[at + 1], Partial { touching: None, ..partial });
                for segment in &self.segments[segments.clone()] {
                    let bit = if repeatable(segment.label) { 0 } else { 1 << segment.label };
                    let bridge =
                        partial.touching.map_or(0.0, |earlier| self.transitions[earlier * self.labels + segment.label]);
                    let score = partial.score + bridge + segment.score;
                    let next = Partial {
                        score,
                        used: partial.used | bit,
                        touching: Some(segment.label),
                        latest: Some(trail.len()),
                    };
                    if partial.used & bit == 0 && offer(&mut beams[segment.span.end], next) {
                        trail.push((*segment, partial.latest));
                    }
                }
            }
        }
        let best = beams[self.tokens][0];
        let mut path: Vec<_> =
            std::iter::successors(best.latest, |step| trail[*step].1).map(|step| trail[step].0).collect();
        path.reverse();
        (path, best.score)
    }
}
