//! Who may call a tool, when it must be confirmed, how often it may run, and how.

use std::path::{Path, PathBuf};
use std::time::Duration;

use regex::Regex;
use serde_json::Value;

use super::Runner;
use super::template::{Phrasing, Scene};
use crate::args::{Args, MaskedArgs, Signature};
use crate::catalog::{self, Catalog, ToolId};
use crate::registry::spec::{self, McpServerSpec, Per, RegistrySpec, Text, TokenSpec, ToolSpec};
use crate::registry::{At, Problem, Problems};
use crate::text::language::Language;
use crate::text::{Folded, hash_text};

#[derive(Debug)]
pub struct Policies {
    tools: Vec<Policy>,
    /// A sentence that matches one is confirmed, whatever its tool.
    dangerous: Vec<Regex>,
    pub conversation_ttl: Duration,
    pub confirm_ttl: Duration,
    /// None is the file in the state folder.
    pub audit: Option<PathBuf>,
    pub tokens: Vec<TokenSpec>,
}

#[derive(Debug)]
pub struct Policy {
    allow: Option<Vec<String>>,
    denied_text: Phrasing,
    confirm: bool,
    confirm_when: Vec<Trigger>,
    confirm_text: Phrasing,
    pub rate_limit: Option<RateLimit>,
    pub runner: Option<Box<Runner>>,
    pub version: Option<String>,
    /// Changes with anything that changes what a call of the tool does.
    pub fingerprint: u64,
}

/// An argument that needs confirming.
#[derive(Debug)]
struct Trigger {
    param: String,
    pattern: Regex,
    /// What the tool assumes if the argument is left out.
    receiver_default: Option<Value>,
}

#[derive(Clone, Copy, Debug)]
pub struct RateLimit {
    pub calls: usize,
    pub per: Duration,
    pub by_user: bool,
}

impl std::ops::Index<ToolId> for Policies {
    type Output = Policy;

    fn index(&self, id: ToolId) -> &Policy {
        &self.tools[id.0]
    }
}

fn patterns<'a>(texts: &'a [Text], problems: &'a mut Problems) -> impl Iterator<Item = Regex> + 'a {
    texts.iter().filter_map(|text| problems.accept(catalog::sentence_regex(text)))
}

/// As typed, or with width and Traditional characters folded.
fn matches(pattern: &Regex, text: &str) -> bool {
    pattern.is_match(text) || !text.is_ascii() && pattern.is_match(&Folded::new(text).text)
}

impl Policies {
    pub fn compile(spec: &RegistrySpec, catalog: &Catalog, folder: &Path, problems: &mut Problems) -> Self {
        let key = spec.llm.as_ref().and_then(|llm| llm.api_key_env.as_ref());
        let servers = &spec.mcp_servers.0;
        let compile = |(tool, spec): (&catalog::Tool, &At<ToolSpec>)| {
            let policy = Policy::compile(spec, &tool.signature, servers, folder, problems);
            if let Some(name) =
                spec.run.iter().flat_map(|run| &run.env).find(|name| key.is_some_and(|key| key.value == name.value))
            {
                problems.add(
                    Problem::error(name.place, "a command never gets the LLM's key")
                        .help("give it a variable of its own"),
                );
            }
            let is_served =
                |name: &&Text| servers.iter().any(|(server, _)| name.starts_with(&format!("{}.", server.value)));
            if let Some(name) = spec.run.iter().flat_map(|run| &run.mcp).find(|name| !is_served(name)) {
                problems.add(
                    Problem::error(name.place, "this names no server of `mcp_servers`")
                        .help("write `mcp: server.tool`"),
                );
            }
            policy
        };
        Self {
            tools: catalog.tools.iter().zip(spec.tools.iter().flatten()).map(compile).collect(),
            dangerous: patterns(&spec.confirm_when.text, problems).collect(),
            conversation_ttl: spec::duration(spec.conversations.ttl.as_ref(), Duration::from_hours(7 * 24), problems),
            confirm_ttl: spec::duration(spec.conversations.confirm_ttl.as_ref(), Duration::from_mins(10), problems),
            tokens: spec.tokens.clone(),
            audit: spec
                .audit
                .as_ref()
                .map(|place| if place == "stdout" { place.into() } else { folder.join(".").join(place) }),
        }
    }

    pub fn is_dangerous(&self, text: &str) -> bool {
        self.dangerous.iter().any(|pattern| matches(pattern, text))
    }
}

impl Policy {
    fn compile(
        spec: &ToolSpec,
        signature: &Signature,
        servers: &[(Text, McpServerSpec)],
        folder: &Path,
        problems: &mut Problems,
    ) -> Self {
        let mut confirm_when = Vec::new();
        for (name, texts) in &spec.confirm_when.0 {
            let param = problems.accept(signature.require(name, "key", name.place));
            confirm_when.extend(patterns(texts, problems).map(|pattern| Trigger {
                param: name.value.clone(),
                pattern,
                receiver_default: param.and_then(|param| signature.params[param].receiver_default.clone()),
            }));
        }
        let rate_limit = spec.rate_limit.as_ref().map(|limit| {
            if limit.calls == 0 || limit.per.is_none() {
                problems.add(
                    Problem::error(limit.place, "`rate_limit` needs `calls` and `per`")
                        .help("write {calls: 5, per: 1m}"),
                );
            }
            RateLimit {
                calls: limit.calls as usize,
                per: spec::duration(limit.per.as_ref(), Duration::ZERO, problems),
                by_user: limit.by == Per::User,
            }
        });
        let types: Vec<_> = spec.params.0.iter().map(|(name, param)| (name, param.kind, &param.default)).collect();
        Self {
            allow: spec.allow.clone(),
            denied_text: Phrasing::compile(spec.denied_text.as_ref(), signature, problems),
            confirm: spec.confirm.unwrap_or(false),
            confirm_when,
            confirm_text: Phrasing::compile(spec.confirm_text.as_ref(), signature, problems),
            rate_limit,
            runner: spec.run.as_ref().map(|run| Box::new(Runner::compile(run, signature, servers, folder, problems))),
            version: spec.version.clone(),
            fingerprint: hash_text(&format!("{types:?} {:?} {:?} {:?}", spec.parameters, spec.run, spec.version)),
        }
    }

    /// A request with no role may use only open tools.
    pub fn allows(&self, roles: &[String]) -> bool {
        self.allow.as_ref().is_none_or(|allowed| allowed.iter().any(|role| roles.contains(role)))
    }

    pub fn may_need_confirmation(&self) -> bool {
        self.confirm || !self.confirm_when.is_empty()
    }

    pub fn needs_confirmation(&self, args: &Args) -> bool {
        fn holds(pattern: &Regex, value: &Value) -> bool {
            match value {
                Value::String(text) => matches(pattern, text),
                Value::Array(items) => items.iter().any(|item| holds(pattern, item)),
                Value::Object(members) => members.values().any(|member| holds(pattern, member)),
                other => pattern.is_match(&other.to_string()),
            }
        }
        let is_set_off = |trigger: &Trigger| {
            let value = args.get(&trigger.param).or(trigger.receiver_default.as_ref());
            value.is_some_and(|value| holds(&trigger.pattern, value))
        };
        self.confirm || self.confirm_when.iter().any(is_set_off)
    }

    pub fn denied_text(&self, language: &Language, args: MaskedArgs) -> Option<String> {
        self.denied_text.render(language, Scene::of(&args.into_args())).ok()?
    }

    pub fn confirm_text(&self, language: &Language, args: MaskedArgs) -> Option<String> {
        self.confirm_text.render(language, Scene::of(&args.into_args())).ok()?
    }
}
