//! The shape of `registry.yaml`. Every field has a default, so that one mistake hides no other.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

pub use super::policy_spec::*;
use super::{At, Entries, Literal, Problem, Problems};
use crate::text::Sentence;
use crate::values::{self, Reader};

pub type Text = At<String>;

/// An intentd registry.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RegistrySpec {
    /// The format's version: 1.
    pub version: Option<At<u32>>,
    /// Files with more tools, lists and rules. Patterns such as `tools/*.yaml` work.
    pub include: Vec<Text>,
    /// Logs of past calls to learn from, as JSON lines. Patterns such as `logs/*.jsonl` work.
    pub learn_from: Vec<Text>,
    /// An IANA time zone. The default is the system's.
    pub timezone: Option<Text>,
    pub fuzzy: FuzzySpec,
    /// The model of the third tier. Without it, that tier answers `no_match`.
    pub llm: Option<At<LlmSpec>>,
    pub conversations: ConversationsSpec,
    /// A file, or `stdout`. The default is a file in the state folder.
    pub audit: Option<String>,
    pub confirm_when: DangerSpec,
    /// Servers whose tools join the registry, each as `server.tool`.
    pub mcp_servers: Entries<McpServerSpec>,
    /// Tokens for `--listen` that are tied to roles.
    pub tokens: Vec<TokenSpec>,
    /// Words that templates ignore.
    pub skip_words: Vec<Text>,
    /// Template fragments, used as `<name>`.
    pub rules: Entries<Text>,
    /// Closed sets of values, for a param's `list`.
    pub lists: Entries<ListSpec>,
    /// Sentences that must reach no tool.
    pub out_of_scope: Vec<String>,
    pub tools: Option<Vec<At<ToolSpec>>>,
}

/// A file named by `include`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct IncludedSpec {
    pub version: Option<At<u32>>,
    pub skip_words: Vec<Text>,
    pub rules: Entries<Text>,
    pub lists: Entries<ListSpec>,
    pub out_of_scope: Vec<String>,
    pub tools: Vec<At<ToolSpec>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FuzzySpec {
    /// The least confidence at which the fuzzy tier answers, from 0 to 1.
    pub min_confidence: Option<At<f64>>,
    /// The share of calls learned from a log that must agree with it. The default is 0.97.
    pub precision: Option<At<f64>>,
    /// A sentence encoder for a second look: a hub name or a folder.
    pub encoder: Option<Text>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LlmSpec {
    pub api: Api,
    /// Up to and including the version, as in `http://127.0.0.1:11434/v1`.
    pub base_url: Option<Text>,
    pub model: String,
    /// The environment variable that holds the key.
    pub api_key_env: Option<Text>,
    pub mode: Mode,
    /// One deadline for the whole attempt, retries included. The default is 10s.
    pub timeout: Option<Text>,
    /// Added to the prompt.
    pub instructions: String,
    /// More fields for the request's body. Null removes one.
    pub extra: Entries<Value>,
    /// The most requests in flight. The default is 16.
    pub concurrency: Option<u32>,
    pub learn: Learn,
    /// The share of sure requests that the proxy forwards anyway, to compare. The default is 0.02 with `learn: auto`.
    pub recheck: Option<At<f64>>,
    /// How often `chat` may ask the model in one turn. The default is 5.
    pub max_turns: Option<u32>,
    /// The proxy forwards everything, and only counts what it would have answered.
    pub shadow: bool,
}

/// What becomes of the model's decisions.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Learn {
    /// No sentence is stored.
    #[default]
    Off,
    /// They are kept for `intentd suggest`.
    Suggest,
    /// They also train the fuzzy tier.
    Auto,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Api {
    #[default]
    Openai,
    Anthropic,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// The API's own tool calling.
    #[default]
    Tools,
    /// Decoding held to a schema.
    JsonSchema,
    /// Plain text, for a model without either.
    Prompt,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename = "List?")]
pub struct ListSpec {
    pub values: Vec<At<ListValueSpec>>,
    /// Mend no typo and no same-sounding character.
    pub exact: bool,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename = "ListValue?")]
pub struct ListValueSpec {
    pub value: String,
    /// Templates for how people say it. The default is the value itself.
    pub say: Vec<Text>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ToolSpec {
    pub name: Text,
    pub description: String,
    pub params: Entries<ParamSpec>,
    /// A JSON Schema, in place of `params`.
    pub parameters: Option<At<Value>>,
    /// Other names for `tool.name key:value`.
    pub aliases: Vec<Text>,
    /// Regular expressions, whose named groups bind params.
    pub patterns: Vec<Text>,
    /// Whole sentences, as in `turn {state} [the] {room} light[s]`.
    pub templates: Vec<TemplateSpec>,
    /// Words or phrases that point to this tool.
    pub keywords: Vec<Text>,
    /// Sentences to learn from. `[value](param)` marks an argument, or `args` gives them all.
    pub examples: Vec<ExampleSpec>,
    /// Sentences that resemble this tool's and are not.
    pub not_for: Vec<String>,
    /// It only looks things up: it takes questions, and no order to change something. Guessed if left out.
    pub read_only: Option<bool>,
    /// Recorded with each call.
    pub version: Option<String>,
    /// The roles that may call it. Without this, anyone may.
    pub allow: Option<Vec<String>>,
    pub denied_text: Option<Wording>,
    /// Show the exact call and wait for a yes.
    pub confirm: Option<bool>,
    /// Do so when an argument matches one of its param's regular expressions.
    pub confirm_when: Entries<Vec<Text>>,
    pub confirm_text: Option<Wording>,
    pub rate_limit: Option<At<RateLimitSpec>>,
    /// How intentd runs it. Without this, the host does.
    pub run: Option<At<RunSpec>>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename = "Template?")]
pub struct TemplateSpec {
    pub say: Text,
    /// Arguments that this wording implies.
    pub args: Entries<At<Literal>>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename = "Example?")]
pub struct ExampleSpec {
    pub say: Text,
    /// The call's arguments, which need no marks and need not be in the sentence word for word.
    pub args: Entries<At<Literal>>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename = "Param?")]
pub struct ParamSpec {
    #[serde(rename = "type")]
    pub kind: KindSpec,
    pub description: String,
    pub required: bool,
    pub default: Option<At<Literal>>,
    #[serde(rename = "enum")]
    pub choices: Vec<Text>,
    /// The name of a list that holds the values.
    pub list: Option<Text>,
    pub minimum: Option<At<f64>>,
    pub maximum: Option<At<f64>>,
    /// A regular expression that the value must match.
    pub pattern: Option<Text>,
    /// The type of an array's items.
    pub items: Option<Box<ParamSpec>>,
    /// Which day a date means when it names no week or year. Without this, the tool's examples decide.
    pub prefer: Option<Tense>,
    /// The question that asks for it.
    pub ask: Option<Wording>,
    /// Masked in the audit log and in history, and never learned.
    pub secret: bool,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum KindSpec {
    #[default]
    String,
    Integer,
    Number,
    Boolean,
    Date,
    Time,
    Datetime,
    Duration,
    Recurrence,
    Email,
    Url,
    Array,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tense {
    Past,
    Future,
}

/// One text for every language, or one for each.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename = "Wording?")]
pub struct Wording {
    pub default: Option<Text>,
    pub en: Option<Text>,
    pub zh: Option<Text>,
}

impl Wording {
    pub fn in_language(&self, code: &str) -> Option<&Text> {
        let own = if code == "zh" { &self.zh } else { &self.en };
        own.as_ref().or(self.default.as_ref())
    }
}

/// Reads a setting such as `10s` or `7d`.
pub fn duration(text: Option<&Text>, default: std::time::Duration, problems: &mut Problems) -> std::time::Duration {
    const TEN_YEARS: f64 = 3650.0 * 86_400.0;
    let Some(text) = text else { return default };
    let seconds = match values::read_whole(Reader::Duration, &Sentence::new(text)) {
        Some(values::Value::Duration(length)) => {
            length.in_seconds().filter(|seconds| *seconds > 0.0 && *seconds <= TEN_YEARS)
        }
        _ => None,
    };
    let problem = || {
        Problem::error(text.place, format!("`{}` is not a length of time", text.value))
            .help("write it as 500ms, 10s, 5m or 7d")
    };
    problems.accept(seconds.ok_or_else(problem)).map_or(default, std::time::Duration::from_secs_f64)
}
