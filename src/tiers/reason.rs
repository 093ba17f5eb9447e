//! Why a sentence gets no call.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::guards::Doubt;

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
