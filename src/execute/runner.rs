//! A tool's `run`: one attempt after another, each under its timeout.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::Semaphore;

use super::command::Command;
use super::http::Http;
use super::mcp::Hub;
use super::template::{Phrasing, Scene};
use super::{Failure, FailureCode};
use crate::args::Signature;
use crate::outbound::{Breaker, backoff};
use crate::registry::spec::{self, OnErrorSpec, Reaction, RunSpec};
use crate::registry::{At, Problem, Problems};
use crate::text::language::Language;

pub(super) const LARGEST_OUTPUT: usize = 256 << 10;
const LONGEST_EXCERPT: usize = 500;
const MOST_RETRIES: u32 = 10;
/// A shorter value could be any word, and hiding it would spoil the result.
const SHORTEST_SECRET: usize = 8;

/// Commands that may run at once. Others wait, and their timeouts with them.
static CHILDREN: Semaphore = Semaphore::const_new(256);

#[derive(Debug)]
pub struct Runner {
    executor: Option<Executor>,
    reply: Phrasing,
    timeout: Duration,
    retries: u32,
    idempotent: bool,
    on_error: OnErrorSpec,
    /// Environment variables whose values must not appear in what comes back.
    pub(super) secrets: Vec<String>,
    breaker: Breaker,
}

#[derive(Debug)]
enum Executor {
    Command(Command),
    Http(Box<Http>),
    /// As `server.tool`.
    Mcp(String),
}

pub struct Output {
    pub result: Value,
    /// Words for the user, from the `reply` template.
    pub reply: Option<String>,
}

impl Runner {
    pub(super) fn compile(spec: &At<RunSpec>, signature: &Signature, folder: &Path, problems: &mut Problems) -> Self {
        let ways = [!spec.command.is_empty(), spec.http.is_some(), spec.mcp.is_some()]
            .into_iter()
            .filter(|given| *given)
            .count();
        if ways > 1 || ways == 0 && spec.reply.is_none() {
            problems.add(
                Problem::error(spec.place, "`run` needs one of `command`, `http`, `mcp` and `reply`")
                    .help("`reply` may also join one of the others"),
            );
        }
        if spec.retries > MOST_RETRIES {
            problems
                .add(Problem::error(spec.place, format!("more than {MOST_RETRIES} retries")).help("lower `retries`"));
        }
        let executor = match &spec.http {
            Some(http) => Http::compile(http, signature, problems).map(|http| Executor::Http(Box::new(http))),
            None if spec.command.is_empty() => spec.mcp.as_ref().map(|name| Executor::Mcp(name.value.clone())),
            None => Command::compile(&spec.command, &spec.env, signature, folder, problems).map(Executor::Command),
        };
        let secrets = match &executor {
            Some(Executor::Command(command)) => {
                command.templates().flat_map(|word| &word.secrets).chain(&command.variables).cloned().collect()
            }
            Some(Executor::Http(http)) => http.templates().flat_map(|part| &part.secrets).cloned().collect(),
            Some(Executor::Mcp(_)) | None => Vec::new(),
        };
        Self {
            executor,
            secrets,
            reply: Phrasing::compile(spec.reply.as_ref(), signature, problems),
            timeout: spec::duration(spec.timeout.as_ref(), Duration::from_secs(5), problems),
            retries: spec.retries,
            idempotent: spec.idempotent,
            on_error: spec.on_error,
            breaker: Breaker::default(),
        }
    }

    pub fn has_reply(&self) -> bool {
        !self.reply.is_empty()
    }

    pub fn reaction(&self, code: FailureCode) -> Reaction {
        match code {
            FailureCode::Transient => self.on_error.transient.unwrap_or(Reaction::Retry),
            FailureCode::BadArguments => self.on_error.bad_arguments.unwrap_or(Reaction::Ask),
            FailureCode::Denied => self.on_error.denied.unwrap_or(Reaction::Report),
            FailureCode::Fatal => self.on_error.fatal.unwrap_or(Reaction::Report),
            FailureCode::OutcomeUnknown if self.idempotent => Reaction::Retry,
            _ => Reaction::Report,
        }
    }

    pub async fn run(&self, scene: Scene<'_>, language: &Language, hub: &Hub) -> Result<Output, Failure> {
        let Some(executor) = &self.executor else {
            let reply = self.reply.render(language, scene)?;
            return Ok(Output { result: reply.clone().into(), reply });
        };
        let _place = if matches!(executor, Executor::Command(_)) { CHILDREN.acquire().await.ok() } else { None };
        let attempt = self.breaker.admit().ok_or_else(|| {
            FailureCode::CircuitOpen.because("the tool keeps failing; it is tried again in a few seconds")
        })?;
        let mut outcome = self.attempt(executor, scene, hub).await;
        for retry in 0..self.retries {
            if !outcome.as_ref().is_err_and(|failure| self.reaction(failure.code) == Reaction::Retry) {
                break;
            }
            tokio::time::sleep(backoff(retry)).await;
            outcome = self.attempt(executor, scene, hub).await;
        }
        let is_unwell = |failure: &Failure| {
            matches!(failure.code, FailureCode::Transient | FailureCode::OutcomeUnknown | FailureCode::Fatal)
        };
        attempt.report(!outcome.as_ref().is_err_and(is_unwell));
        let mut result = outcome.map_err(|failure| Failure { message: self.scrubbed(failure.message), ..failure })?;
        if matches!(executor, Executor::Http(_)) {
            self.scrub(&mut result);
        }
        // The call has happened, whatever becomes of the words about it.
        let reply = self.reply.render(language, Scene { result: Some(&result), ..scene }).unwrap_or_default();
        Ok(Output { result, reply })
    }

    /// Dropping the attempt is what kills its process group or aborts its request.
    async fn attempt(&self, executor: &Executor, scene: Scene<'_>, hub: &Hub) -> Result<Value, Failure> {
        let run = async {
            match executor {
                Executor::Command(command) => command.run(scene).await,
                Executor::Http(http) => http.run(scene).await,
                Executor::Mcp(name) => hub.call(name, scene.args).await,
            }
        };
        let late = |_| {
            Err(FailureCode::OutcomeUnknown
                .because(format!("it was stopped after {:?}, and may have taken effect", self.timeout)))
        };
        tokio::time::timeout(self.timeout, run).await.unwrap_or_else(late)
    }

    fn scrubbed(&self, text: String) -> String {
        let secrets = self.secrets.iter().filter_map(|name| std::env::var(name).ok());
        secrets
            .filter(|secret| secret.len() >= SHORTEST_SECRET && !secret.contains("://"))
            .fold(text, |text, secret| text.replace(&secret, "***"))
    }

    /// Servers echo what they are sent.
    fn scrub(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.scrubbed(std::mem::take(text)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.scrub(member)),
            _ => {}
        }
    }
}

/// A JSON object or array as itself, and anything else as text.
pub fn read_output(bytes: &[u8]) -> Value {
    if bytes.len() > LARGEST_OUTPUT {
        return format!("{}… [cut at {LARGEST_OUTPUT} bytes]", String::from_utf8_lossy(&bytes[..LARGEST_OUTPUT]))
            .into();
    }
    let json = serde_json::from_slice(bytes).ok().filter(|value: &Value| value.is_object() || value.is_array());
    json.unwrap_or_else(|| String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).into())
}

pub(super) fn excerpt(bytes: &[u8]) -> String {
    format!("{:.LONGEST_EXCERPT$}", String::from_utf8_lossy(bytes).trim())
}
