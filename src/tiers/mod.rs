//! The three ways of proposing a call. None knows of another.

pub mod fuzzy;
pub mod llm;
mod reason;
pub mod regex;
mod verdict;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use reason::Reason;
pub use verdict::{Pass, Proposal, Verdict};

use crate::catalog::{Catalog, ToolId};
use crate::guards::Profile;
use verdict::spell_out;

/// The most calls that one sentence may ask for.
pub const MOST_CALLS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Regex,
    Fuzzy,
    Llm,
}

impl Tier {
    pub const ALL: [Self; 3] = [Self::Regex, Self::Fuzzy, Self::Llm];

    pub fn name(self) -> &'static str {
        ["regex", "fuzzy", "llm"][self as usize]
    }
}

/// The tools that a request may reach.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub catalog: &'a Catalog,
    pub profiles: &'a [Profile],
    /// Sorted. None allows all.
    pub only: Option<&'a [ToolId]>,
}

impl Scope<'_> {
    pub fn allows(&self, tool: ToolId) -> bool {
        self.only.is_none_or(|only| only.binary_search(&tool).is_ok())
    }
}
