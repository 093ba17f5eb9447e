//! One compiled registry, and the cascade that a sentence falls through.

mod cascade;
mod commands;
mod compile;
mod cuts;
mod decision;
mod lesson;
mod query;

pub use compile::{Learned, Revision, novel};
pub use decision::{Decision, Explained, Explanation, Outcome, Step, TierNote};
pub use query::{Inquiry, Query};

use crate::catalog::{Catalog, ToolId};
use crate::execute::Policies;
use crate::guards::Profile;
use crate::text::{Sentence, Span};
use crate::tiers::fuzzy::FuzzyTier;
use crate::tiers::llm;
use crate::tiers::regex::RegexTier;

/// An immutable snapshot. A request reads one from start to end.
#[derive(Debug)]
pub struct Router {
    pub catalog: Catalog,
    pub llm: Option<llm::Settings>,
    pub policies: Policies,
    pub revision: Revision,
    profiles: Vec<Profile>,
    regex: RegexTier,
    fuzzy: FuzzyTier,
}

impl Router {
    /// Whether the tool's own sentences or descriptions have `word`.
    pub fn knows(&self, tool: ToolId, word: &str) -> bool {
        self.profiles[tool.0].knows(word)
    }

    /// Whether `span` holds a word of the tool's own, in either script.
    pub fn is_named_in(&self, tool: ToolId, sentence: &Sentence, span: Span) -> bool {
        self.profiles[tool.0].is_named_in(sentence, &[span])
    }

    /// The least confidence at which the fuzzy tier answers.
    pub fn min_confidence(&self) -> f32 {
        self.fuzzy.min_confidence
    }
}
