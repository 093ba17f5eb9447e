//! A reply.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::Fault;
use crate::args::Args;
use crate::execute::Failure;
use crate::judge::Reason;
use crate::router::{Explained, Explanation, Revision};
use crate::tiers::Tier;
use crate::tiers::fuzzy::Scored;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The calls are valid and have not been run.
    Ready,
    NeedsArgs,
    NeedsConfirmation,
    Denied,
    Ambiguous,
    #[default]
    NoMatch,
    Done,
    Failed,
    Cancelled,
    /// The answer to `tools`, `stats` or `reload`.
    Ok,
    Error,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Value>")]
    pub id: Option<Box<RawValue>>,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub revision: Option<Revision>,
    pub calls: Vec<Call>,
    /// Calls that `chat` ran before it came to those in `calls`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub completed: Vec<Call>,
    /// Words for the user.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// The params that `question` is about, and any others still to come.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The reason in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Calls whose tools are sure, and which must not be run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub proposed: Vec<Call>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<Scored>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explain: Option<Box<Explanation>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Fault>,
    /// The fields of `tools`, `stats` and `reload`.
    #[serde(flatten)]
    pub report: Option<Box<Map<String, Value>>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Call {
    pub id: u64,
    pub tool: Arc<str>,
    pub args: Args,
    /// The ids of the calls that must finish first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<u64>,
    /// The tool's `version`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    pub result: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
}

/// A result of null is still a result.
fn even_null<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl Call {
    /// Whether it has neither run nor failed.
    pub fn is_open(&self) -> bool {
        self.result.is_none() && self.error.is_none()
    }
}

/// As the direct form reads it: `tool key:value`.
impl std::fmt::Display for Call {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.tool)?;
        self.args.iter().try_for_each(|(name, value)| write!(formatter, " {name}:{value}"))
    }
}

impl From<Fault> for Reply {
    fn from(fault: Fault) -> Self {
        Self { status: Status::Error, error: Some(fault), ..Self::default() }
    }
}

impl Reply {
    /// An `ok` reply with the members of `report`.
    pub fn report(revision: Revision, report: Value) -> Self {
        let report = if let Value::Object(members) = report { Some(Box::new(members)) } else { None };
        Self { status: Status::Ok, revision: Some(revision), report, ..Self::default() }
    }

    pub(crate) fn add_explanation(&mut self, explained: Option<Box<Explained>>) {
        let Some((candidates, explanation)) = explained.map(|explained| *explained) else { return };
        // A tie among templates or list values is not the classifier's to rank.
        let is_own = |tied: &Vec<Scored>| {
            self.tier == Some(Tier::Regex) || tied.windows(2).all(|pair| pair[0].tool == pair[1].tool)
        };
        self.candidates = self.candidates.take().filter(is_own).or(Some(candidates));
        self.explain = Some(Box::new(explanation));
    }

    /// Its calls, whether they have run, are to be run, or must not be.
    pub fn all_calls(&self) -> impl Iterator<Item = &Call> {
        self.completed.iter().chain(&self.calls).chain(&self.proposed)
    }

    pub fn to_line(&self) -> Vec<u8> {
        let mut line = Vec::with_capacity(256);
        self.write_line(&mut line);
        line
    }

    /// Appends it as one JSON line.
    pub fn write_line(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(&mut *out, self).expect("a reply has only string keys, and a Vec takes any write");
        out.push(b'\n');
    }
}

/// A status, reason or code as the protocol spells it.
pub fn wire_name(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(String::from)).unwrap_or_default()
}
