//! Weighs the evidence for a call against the doubts, into the chance that all of it is right.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{Doubt, Review, chance, log_odds};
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
    /// Every candidate has it.
    Base,
    /// A template or pattern matches.
    Matched,
    /// The words around the arguments are those of an example.
    KnownFrame,
    /// See [`Support`](super::Support).
    Score,
    Lead,
    FrameLead,
    WholeLead,
    OpenLead,
    ValueLead,
    Tagging,
    /// The verb is one of the examples', or of their class, or of a class that they may mean.
    OwnVerb,
    LikeVerb,
    LooselyLikeVerb,
    /// It names an id or list value that the tool needs.
    NamedValue,
    /// It asks, and the tool looks things up.
    LookUp,
    /// The free text is in quotes, or follows a colon or a word such as "saying".
    QuotedText,
}

pub const EVIDENCE: usize = Evidence::NAMES.len();
pub(super) const FEATURES: usize = EVIDENCE + Doubt::ALL.len();

/// The evidence, then how often each doubt arose.
pub type Features = [f32; FEATURES];

/// Log odds for each feature.
#[derive(Clone, Debug)]
pub struct Weights(pub(super) Features);

static FITTED: LazyLock<Weights> = LazyLock::new(|| {
    let written: HashMap<String, f32> =
        serde_yaml::from_str(include_str!("weights.yaml")).expect("weights are numbers");
    Weights(std::array::from_fn(|at| written.get(name(at)).copied().unwrap_or(prior(at))))
});

fn name(feature: usize) -> &'static str {
    feature.checked_sub(EVIDENCE).map_or_else(|| Evidence::NAMES[feature], |doubt| Doubt::ALL[doubt].name())
}

pub(super) fn prior(feature: usize) -> f32 {
    feature.checked_sub(EVIDENCE).map_or(0.0, |doubt| Doubt::ALL[doubt].prior())
}

impl Doubt {
    pub fn weight(self) -> f32 {
        FITTED.0[EVIDENCE + self as usize]
    }
}

impl Weights {
    /// As `weights.yaml` has them.
    pub fn written(&self) -> String {
        let fitted = self.0.iter().enumerate().filter(|(_, weight)| weight.is_finite());
        fitted.map(|(at, weight)| format!("{}: {weight:.2}\n", name(at))).collect()
    }
}

/// Only what an author spells out is certain.
const SUREST: f32 = 0.9999;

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
        match self.tolerance() {
            _ if self.is_vetoed() => 0.0,
            0.0 => self.judged(),
            1.0 => self.learned(),
            tolerance => chance(tolerance * log_odds(self.learned()) + (1.0 - tolerance) * log_odds(self.judged())),
        }
    }

    fn judged(&self) -> f32 {
        let support = self.candidate.support;
        let evidence: f32 = self.evidence.iter().zip(&FITTED.0).map(|(amount, weight)| amount * weight).sum();
        let doubts: f32 = self.doubts.iter().map(|(doubt, _)| doubt.weight()).sum();
        // No check can say which of two alike params a name is for.
        let roles = if self.has_alike_names() { support.tagging.min(support.roles) } else { support.roles };
        (chance(evidence + doubts) * roles).min(SUREST)
    }

    fn learned(&self) -> f32 {
        /// In log odds: against a firm doubt, no classifier is surer than this.
        const SURE: f32 = 3.0;
        let support = self.candidate.support;
        // An example's own marks need no tagger to vouch for them.
        let is_as_marked = support.is_verbatim && self.has_known_frame();
        let learned = (support.chance * if is_as_marked { 1.0 } else { support.tagging }).min(SUREST);
        let firm: f32 = self.doubts.iter().filter(|(doubt, _)| doubt.is_firm()).map(|(doubt, _)| doubt.weight()).sum();
        if firm < 0.0 { chance(log_odds(learned).min(SURE) + firm) } else { learned }
    }

    /// The doubt that weighs most, unless all are slight.
    pub(super) fn gravest(&self) -> Option<(Doubt, Span)> {
        const SLIGHT: f32 = -0.5;
        let counts =
            |doubt: Doubt| doubt.is_veto() || doubt.is_firm() || self.tolerance() < 1.0 && doubt.weight() < SLIGHT;
        let counted = self.doubts.iter().filter(|(doubt, _)| counts(*doubt));
        counted.min_by(|a, b| a.0.weight().total_cmp(&b.0.weight())).copied()
    }
}
