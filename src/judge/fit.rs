//! Fits the weights of evidence and doubts to labelled candidates.

use super::confidence::{EVIDENCE, Evidence, Features, Weights, chance, prior};

/// A candidate's features, and whether it was right.
type Case = (Features, bool);

/// A wrong call costs this many missed ones.
const COST: f32 = 5.0;
/// How hard a weight is drawn towards its prior.
const PULL: f32 = 2.0;
/// No set of products shows every fault, so a doubt keeps this share of its prior.
const LEAST_SHARE: f32 = 0.4;

impl Weights {
    /// Fits on each sentence's candidates.
    ///
    /// A wrong candidate matters only if it would win. So the fit starts from the right ones, and each round adds
    /// those that the weights so far would choose.
    pub fn fit(sentences: &[Vec<Case>]) -> Self {
        const ROUNDS: usize = 5;
        let at_first = |own: &Vec<Case>| own.iter().map(|(_, is_right)| *is_right || own.len() == 1).collect();
        let mut chosen: Vec<Vec<bool>> = sentences.iter().map(at_first).collect();
        let mut weights = Self(std::array::from_fn(prior));
        for _ in 0..ROUNDS {
            let cases = sentences.iter().flatten().zip(chosen.iter().flatten()).filter(|(_, is_chosen)| **is_chosen);
            weights = regress(&cases.map(|(case, _)| case).collect::<Vec<_>>());
            for (own, chosen) in sentences.iter().zip(&mut chosen) {
                let best = (0..own.len()).max_by(|a, b| weights.sum(&own[*a].0).total_cmp(&weights.sum(&own[*b].0)));
                best.into_iter().for_each(|best| chosen[best] = true);
            }
        }
        weights
    }

    /// A veto's weight is infinite, and no case has one.
    fn sum(&self, features: &Features) -> f32 {
        self.0.iter().zip(features).filter(|(_, amount)| **amount != 0.0).map(|(weight, amount)| weight * amount).sum()
    }
}

/// Logistic regression, by Newton steps on one weight at a time.
fn regress(cases: &[&Case]) -> Weights {
    const PASSES: usize = 150;
    let mut weights = Weights(std::array::from_fn(prior));
    let fitted: Vec<_> = (0..weights.0.len()).filter(|at| prior(*at).is_finite()).collect();
    let mut sums: Vec<f32> = cases.iter().map(|(features, _)| weights.sum(features)).collect();
    for at in fitted.iter().copied().cycle().take(PASSES * fitted.len()) {
        let weight = &mut weights.0[at];
        let (mut slope, mut curvature) = (PULL * (*weight - prior(at)), PULL);
        for ((features, is_right), sum) in cases.iter().zip(&sums).filter(|((features, _), _)| features[at] != 0.0) {
            let (chance, cost) = (chance(*sum), if *is_right { 1.0 } else { COST });
            slope += cost * (chance - f32::from(*is_right)) * features[at];
            curvature += cost * chance * (1.0 - chance) * features[at] * features[at];
        }
        let (least, most) = bounds(at);
        let step = (*weight - (slope / curvature).clamp(-0.5, 0.5)).clamp(least, most) - *weight;
        *weight += step;
        sums.iter_mut().zip(cases).for_each(|(sum, (features, _))| *sum += step * features[at]);
    }
    weights
}

/// Evidence never counts against a call, nor a doubt for it.
fn bounds(feature: usize) -> (f32, f32) {
    match feature {
        _ if feature == Evidence::Base as usize => (f32::MIN, f32::MAX),
        ..EVIDENCE => (0.0, f32::MAX),
        _ => (f32::MIN, LEAST_SHARE * prior(feature)),
    }
}
