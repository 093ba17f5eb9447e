//! The three ways of proposing a call. None knows of another.

pub mod fuzzy;
pub mod llm;
pub mod regex;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::args::{Arguments, Bound, Invalid, Utterance, bind};
use crate::catalog::{Catalog, ToolId};
use crate::guards::{Doubt, Profile};
use crate::text::Span;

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

/// Why there is no call. The names are the `reason` codes of the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Empty,
    OutOfScope,
    NoPattern,
    LowConfidence,
    CloseTie,
    UnsureArguments,
    MissingArguments,
    InvalidArgument,
    UnsurePart,
    TooManyCalls,
    TooManyTurns,
    NoToolFits,
    LlmInvalid,
    LlmTimeout,
    LlmUnavailable,
    LlmRejected,
    LlmOverloaded,
    #[serde(untagged)]
    Guard(Doubt),
}

impl Reason {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Empty => "there are no words",
            Self::OutOfScope => "it is like the registry's out_of_scope",
            Self::NoPattern => "no pattern or template matches",
            Self::LowConfidence => "no tool reaches the threshold",
            Self::CloseTie => "two tools are about as likely",
            Self::UnsureArguments => "the tool is sure and its arguments are not",
            Self::MissingArguments => "a required argument may be among words that were not understood",
            Self::InvalidArgument => "an argument is invalid",
            Self::UnsurePart => "one of its commands is unsure",
            Self::TooManyCalls => "it holds too many commands",
            Self::TooManyTurns => "the model kept calling tools",
            Self::NoToolFits => "the model chose no tool",
            Self::LlmInvalid => "the model gave no valid call",
            Self::LlmTimeout => "the model took too long",
            Self::LlmUnavailable => "the model cannot be reached",
            Self::LlmRejected => "the model's server refused",
            Self::LlmOverloaded => "too many requests wait for the model",
            Self::Guard(Doubt::Negated) => "it is negated",
            Self::Guard(Doubt::Question) => "it is a question, and the tool's examples are not",
            Self::Guard(Doubt::Remark) => "it is a remark or a quote",
            Self::Guard(Doubt::Conditional) => "it sets a condition or offers a choice",
            Self::Guard(Doubt::Opposite) => "it asks for the opposite of what the tool does",
            Self::Guard(Doubt::BareValue) => "it names a value and no action",
            Self::Guard(Doubt::LeftoverValue) => "it holds a date, number or list value that no argument takes",
            Self::Guard(Doubt::LeftoverClause) => "it holds a clause that the call does not account for",
            Self::Guard(Doubt::OtherRole) => "a value has a unit, direction or role that the tool's examples lack",
            Self::Guard(Doubt::UnexplainedWords) => "unknown words stand where an argument could",
        }
    }

    /// Whether the LLM tier broke down, as opposed to finding no tool.
    pub fn is_llm_failure(self) -> bool {
        matches!(
            self,
            Self::LlmInvalid | Self::LlmTimeout | Self::LlmUnavailable | Self::LlmRejected | Self::LlmOverloaded
        )
    }
}

/// A call that has been through the binder.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub tool: ToolId,
    pub bound: Bound,
    pub confidence: f32,
    /// Where the sentence gives each param.
    pub spans: SmallVec<[(usize, Span); 4]>,
}

impl Proposal {
    pub fn new(tool: ToolId, arguments: &Arguments, utterance: &Utterance, scope: Scope) -> Result<Self, Invalid> {
        let bound = bind(&scope.catalog[tool].signature, arguments, utterance)?;
        let spans = arguments
            .iter()
            .filter(|argument| !argument.span.is_empty())
            .map(|argument| (argument.param, argument.span));
        Ok(Self { tool, bound, confidence: 1.0, spans: spans.collect() })
    }

    /// The tool alone, when its arguments cannot be trusted.
    pub fn bare(tool: ToolId, confidence: f32) -> Self {
        Self { tool, bound: Bound::default(), confidence, spans: SmallVec::new() }
    }

    pub fn is_complete(&self) -> bool {
        self.bound.missing.is_empty()
    }

    pub fn is_same_call(&self, other: &Self) -> bool {
        self.tool == other.tool && self.bound == other.bound
    }

    pub fn free_text(&self, catalog: &Catalog) -> impl Iterator<Item = Span> {
        let params = &catalog[self.tool].signature.params;
        self.spans.iter().filter(move |(param, _)| params[*param].ty.is_free_text()).map(|(_, span)| *span)
    }
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// Sure, though it may lack a required argument.
    Call(Proposal),
    /// The sentence itself allows each of these, so no later tier could settle it.
    Ambiguous(Vec<Proposal>),
    /// No later tier may try.
    Refuse(Pass),
    Pass(Pass),
}

#[derive(Clone, Debug)]
pub struct Pass {
    pub reason: Reason,
    pub detail: Option<String>,
    /// What the tier would have said: the sure tool whose arguments are not, or the tools that tie.
    pub proposed: Vec<Proposal>,
}

impl Pass {
    pub fn because(reason: Reason) -> Self {
        Self { reason, detail: None, proposed: Vec::new() }
    }

    pub fn detailed(reason: Reason, detail: impl ToString) -> Self {
        Self { detail: Some(detail.to_string()), ..Self::because(reason) }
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

/// One call for each list value that an argument's words stand for.
fn spell_out(
    tool: ToolId,
    arguments: &Arguments,
    values: &[String],
    utterance: &Utterance,
    scope: Scope,
) -> Vec<Proposal> {
    let params = &scope.catalog[tool].signature.params;
    let is_ambiguous = |argument: &crate::args::Argument| {
        let list = params[argument.param].ty.item().list.zip(argument.text());
        list.is_some_and(|(list, text)| utterance.context.lists.resolve(list, text) == values)
    };
    let Some(at) = arguments.iter().position(is_ambiguous) else { return Vec::new() };
    let with_value = |value: &String| {
        let mut arguments: Arguments = arguments.clone();
        arguments[at].given = crate::args::Given::Listed(value);
        Proposal::new(tool, &arguments, utterance, scope).ok()
    };
    values.iter().filter_map(with_value).collect()
}
