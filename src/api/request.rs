//! A request, and the limits on one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{ErrorCode, Fault, Reply};

use crate::tiers::Tier;

pub const LARGEST_REQUEST: usize = 4 << 20;
const LONGEST_TEXT: usize = 16 << 10;
const LONGEST_NAME: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    /// Decides, and runs nothing.
    #[default]
    Route,
    /// Decides, then runs the calls that have `run`.
    Run,
    /// Validates and runs one call.
    Call,
    /// Takes the results of calls that the host ran.
    Result,
    /// As `run`, with the LLM reading results until it has a reply.
    Chat,
    /// Lists the registry's tools.
    Tools,
    /// Gives the counters.
    Stats,
    /// Reloads the registry now.
    Reload,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    /// Repeated in the reply.
    pub id: Option<Value>,
    pub op: Op,
    pub text: Option<String>,
    /// Only these tools may be called.
    pub tools: Option<Vec<String>>,
    /// More list values for this request, shaped as in the registry.
    pub lists: Option<Value>,
    /// The costliest tier that may answer.
    pub max_tier: Option<Tier>,
    pub explain: bool,
    /// The present, as in `2027-01-04T09:00:00+08:00`.
    pub now: Option<String>,
    /// An IANA name.
    pub timezone: Option<String>,
    /// State is kept only for a named conversation.
    pub conversation: Option<String>,
    pub user: Option<String>,
    pub role: Option<Roles>,
    /// A repeated key gets the first reply.
    pub idempotency_key: Option<String>,
    /// For `call`: the tool, its arguments, and whether the user has said yes to them.
    pub tool: Option<String>,
    pub args: Option<Map<String, Value>>,
    pub confirmed: bool,
    /// For `result`.
    pub results: Vec<HostResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a role or a list of roles")]
pub enum Roles {
    One(String),
    Several(Vec<String>),
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HostResult {
    pub id: u64,
    #[serde(default)]
    pub result: Value,
    /// A message, or `{code, message}`.
    pub error: Option<Value>,
}

impl Request {
    pub fn route(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    /// The request, or the reply that says what is wrong with it.
    pub fn parse(bytes: &[u8]) -> Result<Self, Box<Reply>> {
        let refuse = |code: ErrorCode, message: String| Box::new(Reply::from(Fault::new(code, message)));
        let text = str::from_utf8(bytes)
            .map_err(|error| refuse(ErrorCode::InvalidJson, format!("the request is not UTF-8: {error}")))?;
        let text = text.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']);
        if !text.starts_with('{') {
            return Err(refuse(
                ErrorCode::InvalidJson,
                r#"a request is one JSON object, such as {"text": "…"}"#.into(),
            ));
        }
        serde_json::from_str(text).map_err(|error| match serde_json::from_str::<Value>(text) {
            Ok(mut object) => Box::new(Reply {
                id: object.get_mut("id").map(Value::take),
                ..*refuse(ErrorCode::InvalidRequest, field_error(&error, text))
            }),
            Err(error) => refuse(ErrorCode::InvalidJson, format!("the request is not valid JSON: {error}")),
        })
    }

    pub fn text(&self) -> Result<&str, Fault> {
        match &self.text {
            None => Err(Fault::invalid("this op needs `text`")),
            Some(text) if text.len() > LONGEST_TEXT => {
                Err(Fault::new(ErrorCode::TooLarge, format!("`text` is longer than the limit of {LONGEST_TEXT} bytes")))
            }
            Some(text) => Ok(text),
        }
    }

    pub fn roles(&self) -> &[String] {
        match &self.role {
            Some(Roles::One(role)) => std::slice::from_ref(role),
            Some(Roles::Several(roles)) => roles,
            None => &[],
        }
    }

    /// Checks what a request that keeps state or runs something needs.
    pub fn check_turn(&self) -> Result<(), Fault> {
        let names =
            [("conversation", &self.conversation), ("user", &self.user), ("idempotency_key", &self.idempotency_key)];
        if let Some((field, _)) = names
            .iter()
            .find(|(_, name)| name.as_ref().is_some_and(|name| name.is_empty() || name.len() > LONGEST_NAME))
        {
            return Err(Fault::invalid(format!("`{field}` must have 1 to {LONGEST_NAME} bytes")));
        }
        match self.op {
            Op::Result if self.conversation.is_none() || self.results.is_empty() => {
                Err(Fault::invalid("this op needs `conversation` and `results`"))
            }
            Op::Result | Op::Call => Ok(()),
            _ => self.text().map(drop),
        }
    }
}

/// serde's message, with the name of the field whose value it is about.
fn field_error(error: &serde_json::Error, text: &str) -> String {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let members = serde_json::from_str::<Map<String, Value>>(text).unwrap_or_default();
    let fails_alone =
        |(key, value): &(&String, &Value)| serde_json::from_value::<Request>(serde_json::json!({*key: value})).is_err();
    match members.iter().find(fails_alone) {
        Some((key, _)) if !message.starts_with("unknown field") => format!("`{key}`: {message:.500}"),
        _ => format!("{message:.500}"),
    }
}
