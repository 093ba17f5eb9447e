//! The parts of `registry.yaml` that say how calls are confirmed, limited and run.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::spec::{Text, Wording};
use super::{At, Entries};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ConversationsSpec {
    /// How long a silent conversation is kept. The default is 7d.
    pub ttl: Option<Text>,
    /// How long a question or a confirmation waits for its answer. The default is 10m.
    pub confirm_ttl: Option<Text>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DangerSpec {
    /// Regular expressions. A sentence that matches one is confirmed, whatever its tool.
    pub text: Vec<Text>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RateLimitSpec {
    pub calls: u32,
    pub per: Option<Text>,
    pub by: Per,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Per {
    #[default]
    Tool,
    User,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RunSpec {
    /// A program and its arguments. No shell is added.
    pub command: Vec<Text>,
    /// Environment variables that the command gets.
    pub env: Vec<Text>,
    pub http: Option<At<HttpSpec>>,
    /// An MCP tool, as `server.tool`.
    pub mcp: Option<Text>,
    /// Words for the user. Beside another executor, it may use `result`.
    pub reply: Option<Wording>,
    /// For each attempt. The default is 5s.
    pub timeout: Option<Text>,
    pub retries: u32,
    /// Running it twice does no harm, so it may be retried after a timeout.
    pub idempotent: bool,
    pub on_error: OnErrorSpec,
    /// An expression such as `result.errcode != 0`, true of a failure that arrives as a success.
    pub fails_when: Option<Text>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HttpSpec {
    /// The default is GET, or POST with `json`.
    pub method: Option<String>,
    pub url: Text,
    pub headers: Entries<Text>,
    pub json: Option<At<Value>>,
}

/// What follows each kind of error.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OnErrorSpec {
    pub transient: Option<Reaction>,
    pub bad_arguments: Option<Reaction>,
    pub denied: Option<Reaction>,
    pub fatal: Option<Reaction>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    Report,
    /// With backoff, as often as `retries` allows.
    Retry,
    /// It goes back to the LLM, or else to the user.
    Ask,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct McpServerSpec {
    /// A program that speaks MCP on its standard input and output.
    pub command: Vec<String>,
    /// Environment variables that it gets.
    pub env: Vec<String>,
    /// In place of `command`, a Streamable HTTP endpoint.
    pub url: Option<String>,
    /// The environment variable that holds its bearer token.
    pub token_env: Option<String>,
    /// A tool that it calls read-only needs no confirmation.
    pub trust_read_only: bool,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TokenSpec {
    /// The environment variable that holds it.
    pub env: String,
    /// The only roles that its requests have.
    pub role: Vec<String>,
}
