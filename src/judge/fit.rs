//! Fits the weights of evidence and doubts to labelled candidates.

use super::confidence::{EVIDENCE, Evidence, FEATURES, Features, Weights, prior};
use super::{Column, regress};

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
            weights = fit_to(&cases.map(|(case, _)| case).collect::<Vec<_>>());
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

fn fit_to(cases: &[&Case]) -> Weights {
    const PASSES: usize = 150;
    let column = |at: usize| {
        let amounts = cases.iter().zip(0..).map(|((features, _), case)| (case, features[at]));
        Column {
            amounts: amounts.filter(|(_, amount)| *amount != 0.0).collect(),
            prior: prior(at),
            pull: PULL,
            bounds: bounds(at),
        }
    };
    let columns: Vec<_> = (0..FEATURES).map(column).collect();
    let cases: Vec<_> = cases.iter().map(|(_, is_right)| (*is_right, if *is_right { 1.0 } else { COST })).collect();
    let weights = regress(&columns, &cases, PASSES);
    Weights(std::array::from_fn(|at| weights[at]))
}

/// Evidence never counts against a call, nor a doubt for it.
fn bounds(feature: usize) -> (f32, f32) {
    match feature {
        _ if feature == Evidence::Base as usize => (f32::MIN, f32::MAX),
        ..EVIDENCE => (0.0, f32::MAX),
        _ => (f32::MIN, LEAST_SHARE * prior(feature)),
    }
}
