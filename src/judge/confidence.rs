//! Weighs the evidence for a call against the doubts, into the chance that all of it is right.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{Doubt, Review};
use crate::text::Span;

macro_rules! evidence {
    ($($(#[$about:meta])* $name:ident,)*) => {
        /// What counts for a call.
        #[derive(Clone, Copy, Debug)]
        pub enum Evidence {
            $($(#[$about])* $name,)*
        }

        impl Evidence {
            const NAMES: &[&str] = &[$(stringify!($name),)*];
        }
    };
}

evidence! {
    Base,
    /// A template or pattern matches.
    Matched,
    /// See [`Support`](super::Support).
    Score,
    Lead,
    FrameLead,
    WholeLead,
    OpenLead,
    Tagging,
    /// The words around the arguments are those of an example.
    KnownFrame,
    /// The verb is one of the examples', or of their class, or of a class that they may mean.
    OwnVerb,
    LikeVerb,
    LooselyLikeVerb,
    /// How much its most telling word belongs to this tool alone.
    TellingWord,
    /// It names an id or list value that the tool needs.
    NamedValue,
    /// It asks, and the tool looks things up.
    LookUp,
    /// The free text is in quotes, or follows a colon or a word such as "saying".
    QuotedText,
}

pub const EVIDENCE: usize = Evidence::NAMES.len();
const FEATURES: usize = EVIDENCE + Doubt::ALL.len();

/// The evidence, then how often each doubt arose.
pub type Features = [f32; FEATURES];

/// Log odds for each feature.
#[derive(Clone, Debug)]
pub struct Weights(Features);

static FITTED: LazyLock<Weights> = LazyLock::new(|| {
    let written: HashMap<String, f32> =
        serde_yaml::from_str(include_str!("weights.yaml")).expect("weights are numbers");
    Weights(std::array::from_fn(|at| written.get(name(at)).copied().unwrap_or(prior(at))))
});

fn name(feature: usize) -> &'static str {
    feature.checked_sub(EVIDENCE).map_or_else(|| Evidence::NAMES[feature], |doubt| Doubt::ALL[doubt].name())
}

fn prior(feature: usize) -> f32 {
    feature.checked_sub(EVIDENCE).map_or(0.0, |doubt| Doubt::ALL[doubt].prior())
}

fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn log_odds(chance: f32) -> f32 {
    (chance / (1.0 - chance)).max(f32::EPSILON).ln()
}

impl Doubt {
    pub fn weight(self) -> f32 {
        FITTED.0[EVIDENCE + self as usize]
    }
}

impl Weights {
    /// Fits weights to each sentence's candidates, and whether they were right.
    ///
    /// A wrong candidate matters only if it would win. So the fit starts from the right ones, and each round adds
    /// those that the weights so far would choose.
    pub fn fit(sentences: &[Vec<(Features, bool)>]) -> Self {
        const ROUNDS: usize = 5;
        let mut chosen: Vec<Vec<bool>> =
            sentences.iter().map(|own| own.iter().map(|(_, is_right)| *is_right || own.len() == 1).collect()).collect();
        let mut weights = Self(std::array::from_fn(prior));
        for _ in 0..ROUNDS {
            let cases = sentences.iter().flatten().zip(chosen.iter().flatten()).filter(|(_, is_chosen)| **is_chosen);
            weights = Self::regress(&cases.map(|(case, _)| *case).collect::<Vec<_>>());
            for (own, chosen) in sentences.iter().zip(&mut chosen) {
                let best = (0..own.len()).max_by(|a, b| weights.sum(&own[*a].0).total_cmp(&weights.sum(&own[*b].0)));
                best.into_iter().for_each(|best| chosen[best] = true);
            }
        }
        weights
    }

    fn sum(&self, features: &Features) -> f32 {
        self.0.iter().zip(features).filter(|(_, amount)| **amount != 0.0).map(|(weight, amount)| weight * amount).sum()
    }

    /// Logistic regression, drawn towards the priors. Evidence never counts against a call, nor a doubt for it.
    fn regress(cases: &[(Features, bool)]) -> Self {
        const PASSES: usize = 150;
        const PULL: f32 = 2.0;
        /// The products cannot show every fault, so a doubt keeps this much of its prior.
        const LEAST_SHARE: f32 = 0.4;
        /// A wrong call costs this many missed ones.
        const COST: f32 = 3.0;
        let mut weights: Features = std::array::from_fn(prior);
        let fitted: Vec<_> = (0..FEATURES).filter(|at| weights[*at].is_finite()).collect();
        let mut sums: Vec<f32> =
            cases.iter().map(|(features, _)| fitted.iter().map(|at| weights[*at] * features[*at]).sum()).collect();
        for at in fitted.iter().copied().cycle().take(PASSES * fitted.len()) {
            let (mut slope, mut curvature) = (PULL * (weights[at] - prior(at)), PULL);
            for ((features, is_right), sum) in cases.iter().zip(&sums).filter(|((features, _), _)| features[at] != 0.0)
            {
                let chance = chance(*sum);
                let cost = if *is_right { 1.0 } else { COST };
                slope += cost * (chance - f32::from(*is_right)) * features[at];
                curvature += cost * chance * (1.0 - chance) * features[at] * features[at];
            }
            let (least, most) = match at {
                _ if at <= Evidence::Matched as usize => (f32::MIN, f32::MAX),
                ..EVIDENCE => (0.0, f32::MAX),
                _ => (f32::MIN, LEAST_SHARE * prior(at)),
            };
            let step = (weights[at] - (slope / curvature).clamp(-0.5, 0.5)).clamp(least, most) - weights[at];
            weights[at] += step;
            sums.iter_mut().zip(cases).for_each(|(sum, (features, _))| *sum += step * features[at]);
        }
        Self(weights)
    }

    /// As `weights.yaml` has them.
    pub fn written(&self) -> String {
        let fitted = self.0.iter().enumerate().filter(|(_, weight)| weight.is_finite());
        fitted.map(|(at, weight)| format!("{}: {weight:.2}\n", name(at))).collect()
    }
}

impl Review<'_> {
    pub fn features(&self) -> Features {
        let mut features = [0.0; FEATURES];
        features[..EVIDENCE].copy_from_slice(&self.evidence);
        self.doubts.iter().for_each(|(doubt, _)| features[EVIDENCE + *doubt as usize] += 1.0);
        features
    }

    pub fn is_vetoed(&self) -> bool {
        self.doubts.iter().any(|(doubt, _)| doubt.is_veto())
    }

    /// A tool that tolerates unknown wording is left that much to its classifier and tagger.
    pub fn confidence(&self) -> f32 {
        /// In log odds: no classifier is surer than this against a firm doubt.
        const SURE: f32 = 3.0;
        const SUREST: f32 = 0.9999;
        let (support, tolerance) = (self.candidate.support, self.tolerance());
        let learned = (support.chance * support.tagging).min(SUREST);
        if self.is_vetoed() {
            return 0.0;
        }
        let firm: f32 = self.doubts.iter().filter(|(doubt, _)| doubt.is_firm()).map(|(doubt, _)| doubt.weight()).sum();
        let learned = if firm < 0.0 { learned.min(chance(log_odds(learned).min(SURE) + firm)) } else { learned };
        if tolerance == 1.0 {
            return learned;
        }
        let evidence: f32 = self.evidence.iter().zip(&FITTED.0).map(|(amount, weight)| amount * weight).sum();
        let doubts: f32 = self.doubts.iter().map(|(doubt, _)| doubt.weight()).sum();
        let roles = if self.has_alike_names() { support.tagging.min(support.roles) } else { support.roles };
        let judged = (chance(evidence + doubts) * roles).min(SUREST);
        chance(tolerance * log_odds(learned) + (1.0 - tolerance) * log_odds(judged))
    }

    /// The doubt that weighs most.
    pub(super) fn gravest(&self) -> Option<(Doubt, Span)> {
        let counted = self
            .doubts
            .iter()
            .filter(|(doubt, _)| doubt.is_veto() || doubt.is_firm() || self.tolerance() < 1.0 && doubt.weight() < -0.5);
        counted.min_by(|a, b| a.0.weight().total_cmp(&b.0.weight())).copied()
    }
}
