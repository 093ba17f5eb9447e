//! One compiled registry, and the cascade that a sentence falls through.

mod advice;
mod cascade;
mod commands;
mod compile;
mod consult;
mod decision;
mod explain;
mod lesson;
mod order;
mod query;
mod search;
mod secrecy;
mod study;

pub use compile::{Learned, Revision, novel};
pub use decision::{Decision, Doubted, Explained, Explanation, Outcome, TierNote};
pub use query::{Cascade, Query};
pub use secrecy::has_common_secret;

use crate::catalog::{Catalog, ToolId};
use crate::execute::{Policies, Servers};
use crate::judge::Judge;
use crate::learn::{Forecast, Surrogate};
use crate::registry::spec::Learn;
use crate::tiers::fuzzy::FuzzyTier;
use crate::tiers::llm;
use crate::tiers::regex::RegexTier;

/// An immutable snapshot. A request reads one from start to end.
#[derive(Debug)]
pub struct Router {
    pub catalog: Catalog,
    pub llm: Option<llm::Settings>,
    pub policies: Policies,
    pub servers: Servers,
    pub revision: Revision,
    pub judge: Judge,
    /// What to expect of `learn_from`, if the registry has that.
    pub forecast: Option<Forecast>,
    regex: RegexTier,
    fuzzy: FuzzyTier,
    has_log: bool,
    surrogate: Option<Surrogate>,
}

impl Router {
    /// Whether users' sentences may be stored.
    pub fn is_learning(&self) -> bool {
        self.llm.as_ref().is_some_and(|llm| llm.learn != Learn::Off)
    }

    /// Whether some entry of the registry, or what has been learned, can lead to a call of `tool`.
    pub fn may_answer(&self, tool: ToolId) -> bool {
        let is_learned =
            |forecast: &Forecast| forecast.tools[tool.0].1.is_some() && forecast.tools[tool.0].0.answered > 0;
        !self.judge[tool].has_description_alone() || self.forecast.as_ref().is_some_and(is_learned)
    }

    /// The least confidence at which the fuzzy tier answers.
    pub fn min_confidence(&self) -> f32 {
        self.fuzzy.min_confidence
    }
}
