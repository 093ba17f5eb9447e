//! A request, and the limits on one.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{ErrorCode, Fault, Reply};

use crate::args::Args;
use crate::text::LONGEST_TEXT;
use crate::tiers::Tier;

pub const LARGEST_REQUEST: usize = 4 << 20;
const LONGEST_NAME: usize = 256;
/// One of this size is not worth weighing.
const SMALL_REQUEST: usize = 512;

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
    #[schemars(with = "Option<Value>")]
    pub id: Option<Box<RawValue>>,
    pub op: Op,
    pub text: Option<String>,
    /// Only these tools may be called.
    pub tools: Option<Vec<String>>,
    /// More list values for this request, shaped as in the registry.
    pub lists: Option<Box<Value>>,
    /// The costliest tier that may answer.
    pub max_tier: Option<Tier>,
    pub explain: bool,
    /// For `route`: leave the sentence out of the counters, and learn nothing from it.
    pub preview: bool,
    /// The present, as in `2027-01-04T09:00:00+08:00`.
    pub now: Option<String>,
    /// An IANA name.
    pub timezone: Option<String>,
    /// State is kept only for a named conversation.
    pub conversation: Option<String>,
    pub user: Option<String>,
    pub role: Option<Roles>,
    /// Once something has run under it, the same request gets the first reply, and any other an error.
    pub idempotency_key: Option<String>,
    /// For `call`: the tool, its arguments, and whether the user has said yes to them.
    pub tool: Option<String>,
    pub args: Option<Box<Args>>,
    pub confirmed: bool,
    /// For `result`.
    pub results: Vec<HostResult>,
    /// The variable that holds the token it came with, if that is tied to a role and so is not the host's.
    #[serde(skip)]
    pub token: Option<String>,
    /// About how many bytes it holds, if it came as JSON and is large.
    #[serde(skip)]
    pub weight: usize,
    /// Tells the daemon's connections apart.
    #[serde(skip)]
    pub client: u64,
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
        let mut request: Self = serde_json::from_str(text).map_err(|error| diagnose(&error, text))?;
        if request.id.as_deref().is_some_and(|id| !fits_as_id(id)) {
            return Err(refuse(ErrorCode::TooLarge, format!("`id` is longer than the limit of {LONGEST_NAME} bytes")));
        }
        if text.len() > SMALL_REQUEST {
            request.weight = text.len() + size_of::<Value>() * memchr::memchr_iter(b',', bytes).count();
        }
        Ok(request)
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

    /// Who it acts as. A token's users are its own, whatever names it gives them.
    pub fn acting_user(&self) -> Option<String> {
        match (&self.token, &self.user) {
            (Some(token), Some(user)) => Some(format!("{token}/{user}")),
            (token, user) => token.clone().or_else(|| user.clone()),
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

fn fits_as_id(id: &RawValue) -> bool {
    id.get().len() <= LONGEST_NAME
}

/// The reply to JSON that is no request: serde's message, with the field that it is about.
fn diagnose(error: &serde_json::Error, text: &str) -> Box<Reply> {
    let not_json = |error: &serde_json::Error| {
        let cause = error.to_string().replace("recursion limit exceeded", "it is nested deeper than the limit of 127");
        Fault::new(ErrorCode::InvalidJson, format!("the request is not valid JSON: {cause}"))
    };
    let members = match serde_json::from_str::<BTreeMap<String, &RawValue>>(text) {
        Ok(members) => members,
        Err(later) => return Box::new(not_json(if error.is_data() { &later } else { error }).into()),
    };
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let fails_alone = |(key, value): &(&String, &&RawValue)| {
        serde_json::from_str::<Request>(&format!("{{{}:{value}}}", Value::from(key.as_str()))).is_err()
    };
    let fault = match members.iter().find(fails_alone) {
        _ if !error.is_data() => not_json(error),
        Some((key, _)) if !message.starts_with("unknown field") => {
            Fault::invalid(format!("`{key:.64}`: {message:.500}"))
        }
        _ => Fault::invalid(format!("{message:.500}")),
    };
    Box::new(Reply { id: members.get("id").filter(|id| fits_as_id(id)).map(|id| (*id).to_owned()), ..fault.into() })
}
