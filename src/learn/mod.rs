//! Learns whole calls from a log of past ones, and measures how often they will agree with it.
//!
//! The log's sentences are split into folds. Models trained without a fold answer its sentences, a gate learns from
//! those answers which to trust, and the threshold is the lowest that keeps the promised precision.

mod capitals;
pub mod chat;
mod entries;
mod forecast;
mod gate;
pub mod log;
mod models;
mod precedents;
mod promise;
mod repeats;
mod study;
mod vocabulary;

pub use entries::OwnAnswer;
pub use forecast::{Forecast, Note, Suspect, Tally};
pub use study::{Goal, study};

use crate::analysis::Analysis;
use crate::judge::{BoundCall, Reason, Refusal};
use crate::tiers::Scope;
use gate::Gate;
use models::Models;
use promise::Thresholds;
use repeats::Repeats;

/// Stands in for whoever made the log's calls, where it is sure enough.
#[derive(Debug)]
pub struct Surrogate {
    models: Models,
    gate: Gate,
    repeats: Repeats,
    thresholds: Thresholds,
}

impl Surrogate {
    pub fn answer(&self, analysis: &Analysis, scope: Scope) -> Result<BoundCall, Refusal> {
        let sentence = repeats::key_of(&analysis.sentence);
        let (trials, veto) = self.models.trials(scope.catalog, analysis);
        let weighed = trials.into_iter().map(|mut trial| {
            let votes = self.repeats.votes(sentence, trial.reading, None);
            trial.call.confidence = self.gate.confidence(&trial.features, votes);
            trial
        });
        let best = weighed.max_by(|a, b| a.call.confidence.total_cmp(&b.call.confidence));
        let Some(trial) = best.filter(|trial| scope.allows(trial.call.tool)) else {
            return Err(veto.unwrap_or(Refusal::because(Reason::LowConfidence)));
        };
        if let Some((doubt, words)) = self.gate.precedents.objection(&trial) {
            return Err(Refusal::of_doubt(doubt, analysis.sentence.written(words), &scope.catalog[trial.call.tool]));
        }
        let call = trial.call;
        let name = &scope.catalog[call.tool].name;
        let detail = match self.thresholds.of(call.tool) {
            Some(least) if call.confidence >= least => return Ok(call),
            Some(least) => {
                format!("by the log, `{name}` has a confidence of {:.2} and needs {least:.2}", call.confidence)
            }
            None => format!("calls of `{name}` agree with the log too seldom; `intentd check` has the figures"),
        };
        Err(Refusal::detailed(Reason::LowConfidence, detail))
    }
}
