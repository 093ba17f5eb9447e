//! Why a sentence gets no call.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    Negated,
    Question,
    Remark,
    Conditional,
    Opposite,
    LeftoverValue,
    LeftoverClause,
    BareValue,
    UnexplainedWords,
    OtherRole,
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
            Self::Negated => "it is negated",
            Self::Question => "it is a question, and the tool's examples are not",
            Self::Remark => "it is a remark or a quote",
            Self::Conditional => "it sets a condition or offers a choice",
            Self::Opposite => "it asks for another action than the tool's",
            Self::BareValue => "it names a value and no action",
            Self::LeftoverValue => "it holds a date, number or list value that no argument takes",
            Self::LeftoverClause => "it holds a clause that the call does not account for",
            Self::OtherRole => "a value has a unit, direction or role that the tool's examples lack",
            Self::UnexplainedWords => "it has words that the tool does not know",
        }
    }

    /// Whether the tool may still be the right one.
    pub fn is_about_arguments(self) -> bool {
        use Reason::*;
        matches!(
            self,
            UnsureArguments | MissingArguments | InvalidArgument | LeftoverValue | UnexplainedWords | OtherRole
        )
    }

    /// Whether the LLM tier broke down, as opposed to finding no tool.
    pub fn is_llm_failure(self) -> bool {
        matches!(
            self,
            Self::LlmInvalid | Self::LlmTimeout | Self::LlmUnavailable | Self::LlmRejected | Self::LlmOverloaded
        )
    }
}
