//! A tool's `run`: one attempt after another, each under its timeout.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::Semaphore;

use super::command::Command;
use super::http::Http;
use super::template::{Phrasing, Scene, Template};
use super::{Failure, FailureCode, Secrets, Servers};
use crate::args::{Signature, as_text};
use crate::outbound::{Breaker, backoff};
use crate::registry::spec::{self, McpServerSpec, OnErrorSpec, Reaction, RunSpec, Text};
use crate::registry::{At, Problem, Problems};
use crate::text::language::Language;

pub(super) const LARGEST_OUTPUT: usize = 256 << 10;
const LONGEST_EXCERPT: usize = 500;
const MOST_RETRIES: u32 = 10;
/// A call does not wait longer than this for a server's `Retry-After`.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// A shorter variable could be any word, and hiding it would spoil the host's result.
const SHORTEST_CREDENTIAL: usize = 8;
/// What is stored or shown to a model can afford to lose more.
const SHORTEST_VARIABLE: usize = 4;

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
    fails_when: Option<Template>,
    /// The values of its environment variables that even the host is not sent.
    credentials: Secrets,
    /// Those that are not stored, or shown to a model or to a token with a role.
    pub environment: Secrets,
}

#[derive(Debug)]
enum Executor {
    Command(Command),
    Http(Box<Http>),
    /// As `server.tool`.
    Mcp(String),
}

/// What a call needs besides its arguments.
pub struct Setting<'a> {
    pub language: &'a Language,
    pub servers: &'a Servers,
    pub(crate) breaker: &'a Breaker,
    /// The call's secret arguments.
    pub secrets: &'a Secrets,
}

pub struct Output {
    pub result: Value,
    /// Words for the user, from the `reply` template.
    pub reply: Option<String>,
}

impl Runner {
    pub(super) fn compile(
        spec: &At<RunSpec>,
        signature: &Signature,
        servers: &[(Text, McpServerSpec)],
        folder: &Path,
        problems: &mut Problems,
    ) -> Self {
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
        let variables: Vec<String> = match &executor {
            Some(Executor::Command(command)) => {
                command.templates().flat_map(|word| &word.secrets).chain(&command.variables).cloned().collect()
            }
            Some(Executor::Http(http)) => http.templates().flat_map(|part| &part.secrets).cloned().collect(),
            Some(Executor::Mcp(name)) => {
                let own = servers.iter().filter(|(server, _)| name.split('.').next() == Some(server));
                own.flat_map(|(_, server)| server.env.iter().chain(&server.token_env)).cloned().collect()
            }
            None => Vec::new(),
        };
        let fails_when = spec.fails_when.as_ref().map(|condition| Template::condition(condition, signature));
        Self {
            executor,
            fails_when: fails_when.and_then(|condition| problems.accept(condition)),
            credentials: Secrets::of_variables(&variables, SHORTEST_CREDENTIAL),
            environment: Secrets::of_variables(&variables, SHORTEST_VARIABLE),
            reply: Phrasing::compile(spec.reply.as_ref(), signature, problems),
            timeout: spec::duration(spec.timeout.as_ref(), Duration::from_secs(5), problems),
            retries: spec.retries,
            idempotent: spec.idempotent,
            on_error: spec.on_error,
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

    pub async fn run(&self, scene: Scene<'_>, setting: Setting<'_>) -> Result<Output, Failure> {
        let Some(executor) = &self.executor else {
            let reply = self.reply.render(setting.language, scene)?;
            return Ok(Output { result: reply.clone().into(), reply });
        };
        let _place = if matches!(executor, Executor::Command(_)) { CHILDREN.acquire().await.ok() } else { None };
        let breaker = setting.breaker;
        let attempt = breaker.admit().ok_or_else(|| FailureCode::CircuitOpen.because(breaker.refusal("the tool")))?;
        let outcome = self.attempt_with_retries(executor, scene, &setting).await;
        let is_unwell = |failure: &Failure| {
            matches!(failure.code, FailureCode::Transient | FailureCode::OutcomeUnknown | FailureCode::Fatal)
        };
        attempt.report(!outcome.as_ref().is_err_and(is_unwell));
        let mut result = outcome.map_err(|mut failure| {
            failure.retry_after.into_iter().for_each(|wait| breaker.hold(wait));
            [setting.secrets, &self.credentials].iter().for_each(|secrets| secrets.scrub(&mut failure.message));
            Failure { message: format!("{:.LONGEST_EXCERPT$}", failure.message), ..failure }
        })?;
        // Servers echo the headers that they are sent.
        if matches!(executor, Executor::Http(_)) {
            self.credentials.scrub_json(&mut result);
        }
        // The call has happened, whatever becomes of the words about it.
        let reply = self.reply.render(setting.language, Scene { result: Some(&result), ..scene }).unwrap_or_default();
        Ok(Output { result, reply })
    }

    async fn attempt_with_retries(
        &self,
        executor: &Executor,
        scene: Scene<'_>,
        setting: &Setting<'_>,
    ) -> Result<Value, Failure> {
        let mut outcome = self.attempt(executor, scene, setting.servers).await;
        for retry in 0..self.retries {
            let failure = outcome.as_ref().err().filter(|failure| self.reaction(failure.code) == Reaction::Retry);
            let wait = failure.map(|failure| failure.retry_after.unwrap_or_else(|| backoff(retry)));
            let Some(wait) = wait.filter(|wait| *wait <= LONGEST_WAIT) else { break };
            tokio::time::sleep(wait).await;
            outcome = self.attempt(executor, scene, setting.servers).await;
        }
        outcome
    }

    /// Dropping the attempt is what kills its process group or aborts its request.
    async fn attempt(&self, executor: &Executor, scene: Scene<'_>, servers: &Servers) -> Result<Value, Failure> {
        let run = async {
            match executor {
                Executor::Command(command) => command.run(scene, self.timeout).await,
                Executor::Http(http) => http.run(scene).await,
                Executor::Mcp(name) => servers.call(name, scene.args).await,
            }
        };
        let late = |_| {
            FailureCode::OutcomeUnknown
                .because(format!("it was stopped after {:?}, and may have taken effect", self.timeout))
        };
        let result = tokio::time::timeout(self.timeout, run).await.map_err(late)??;
        match self.fails_when.as_ref().map(|condition| condition.holds(Scene { result: Some(&result), ..scene })) {
            Some(Ok(true)) => Err(FailureCode::Fatal.because(as_text(&result))),
            Some(Err(failure)) => {
                Err(FailureCode::OutcomeUnknown.because(format!("`fails_when`: {}", failure.message)))
            }
            Some(Ok(false)) | None => Ok(result),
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
