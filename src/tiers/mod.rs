//! The three ways of proposing a call. None knows of another.

mod contest;
pub mod fuzzy;
pub mod llm;
pub mod regex;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use contest::{Contest, Minute};

use crate::catalog::{Catalog, ToolId};
use crate::judge::Judge;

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
    pub judge: &'a Judge,
    /// Sorted. None allows all.
    pub only: Option<&'a [ToolId]>,
}

impl Scope<'_> {
    pub fn allows(&self, tool: ToolId) -> bool {
        self.only.is_none_or(|only| only.binary_search(&tool).is_ok())
    }
}
