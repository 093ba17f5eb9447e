//! The registry's `llm` block, checked.

use std::time::Duration;

use foldhash::HashSet;
use reqwest::Url;
use serde_json::{Map, Value};

use crate::catalog::Catalog;
use crate::judge::{Reason, Refusal};
use crate::registry::spec::{self, Api, Learn, LlmSpec, Mode};
use crate::registry::{At, Problem, Problems};

/// The name that a model gives to choose no tool.
pub const NO_TOOL: &str = "none";
/// The name of the tool with which the agent loop pages through a result.
pub const READ_MORE: &str = "read_result_page";
const LONGEST_NAME: usize = 64;
const DEFAULT_RECHECK: f64 = 0.02;

#[derive(Debug)]
pub struct Settings {
    pub api: Api,
    pub url: Url,
    pub model: String,
    pub key_variable: Option<String>,
    pub mode: Mode,
    pub timeout: Duration,
    pub instructions: String,
    pub extra: Map<String, Value>,
    pub concurrency: usize,
    pub learn: Learn,
    pub max_turns: u32,
    pub shadow: bool,
    pub recheck: f64,
    /// Each tool's name as the APIs allow it.
    pub names: Vec<String>,
}

impl Settings {
    pub fn compile(spec: &At<LlmSpec>, catalog: &Catalog, problems: &mut Problems) -> Option<Self> {
        if spec.model.is_empty() {
            problems.add(
                Problem::error(spec.place, "`llm` has no `model`")
                    .help("add the model's name, such as `model: qwen3:4b`"),
            );
        }
        if let Some(name) =
            spec.api_key_env.as_ref().filter(|name| !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
        {
            let problem =
                Problem::error(name.place, "`api_key_env` takes the name of an environment variable, not a key");
            problems.add(problem.help("write a name such as OPENAI_API_KEY, and set that variable").without_snippet());
        }
        let recheck = spec.recheck.as_ref().and_then(|share| {
            let problem =
                Problem::error(share.place, "`recheck` must be from 0 to 1").help("write 0.02 for one in fifty");
            problems.accept(if (0.0..=1.0).contains(&share.value) { Ok(share.value) } else { Err(problem) })
        });
        Some(Self {
            api: spec.api,
            timeout: spec::duration(spec.timeout.as_ref(), Duration::from_secs(10), problems),
            url: problems.accept(endpoint(spec))?,
            model: spec.model.clone(),
            key_variable: spec.api_key_env.as_ref().map(|name| name.value.clone()),
            mode: spec.mode,
            instructions: spec.instructions.clone(),
            extra: spec.extra.0.iter().map(|(key, value)| (key.value.clone(), value.clone())).collect(),
            concurrency: spec.concurrency.unwrap_or(16).max(1) as usize,
            learn: spec.learn,
            shadow: spec.shadow,
            recheck: recheck.unwrap_or(if spec.learn == Learn::Auto { DEFAULT_RECHECK } else { 0.0 }),
            max_turns: spec.max_turns.unwrap_or(5).max(1),
            names: api_names(&catalog.tools.iter().map(|tool| &*tool.name).collect::<Vec<_>>()),
        })
    }

    /// Where the server has what an application asks for at `/v1/{path}`. None if that would leave the base URL.
    pub fn url_of(&self, path: &str, query: Option<&str>) -> Option<Url> {
        let (base, mut url) = (self.url.path().strip_suffix("chat/completions")?, self.url.clone());
        url.set_path(&[base, path].concat());
        let queries: Vec<_> = self.url.query().into_iter().chain(query).collect();
        url.set_query((!queries.is_empty()).then(|| queries.join("&")).as_deref());
        Some(url).filter(|url| url.path().starts_with(base))
    }

    pub(super) fn key(&self) -> Option<String> {
        let key = std::env::var(self.key_variable.as_ref()?).ok()?;
        Some(key.trim().to_owned()).filter(|key| !key.is_empty())
    }

    /// Servers quote the key back in their errors. One too short to be a secret could be any word.
    pub fn without_key(&self, text: &str) -> String {
        self.key().filter(|key| key.len() >= 8).map_or_else(|| text.into(), |key| text.replace(&key, "***"))
    }

    pub(super) fn too_late(&self) -> Refusal {
        Refusal::detailed(Reason::LlmTimeout, format!("the model did not answer within {:?}", self.timeout))
    }
}

fn endpoint(spec: &At<LlmSpec>) -> Result<Url, Problem> {
    let problem = |place, message: &str| {
        Problem::error(place, message).help("write one such as `base_url: http://127.0.0.1:11434/v1`")
    };
    // With no default, sentences go only where the registry says.
    let base = spec.base_url.as_ref().ok_or_else(|| problem(spec.place, "`llm` has no `base_url`"))?;
    let url = Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or_else(|| problem(base.place, "`base_url` is not an http or https URL"))?;
    let path = url.path().trim_end_matches('/');
    let path = match spec.api {
        Api::Openai => format!("{}/chat/completions", path.trim_end_matches("/chat/completions")),
        Api::Anthropic => format!("{}/v1/messages", path.trim_end_matches("/messages").trim_end_matches("/v1")),
    };
    url.set_path(&path);
    Ok(url)
}

/// Names of letters, digits, `_` and `-`, no two alike. One that is already so stays.
fn api_names(names: &[&str]) -> Vec<String> {
    let clean = |name: &str| -> String {
        name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).take(LONGEST_NAME).collect()
    };
    let keeps = |name: &str| clean(name) == name && ![NO_TOOL, READ_MORE].contains(&name);
    let mut taken: HashSet<String> =
        names.iter().filter(|name| keeps(name)).chain([&NO_TOOL, &READ_MORE]).map(|name| (*name).into()).collect();
    let rename = |(index, name): (usize, &&str)| {
        let mut api_name = clean(name);
        let mut number = index;
        while !keeps(name) && !taken.insert(api_name.clone()) {
            api_name = format!("{:.52}_{number}", clean(name));
            number += names.len();
        }
        api_name
    };
    names.iter().enumerate().map(rename).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn api_names_never_collide() {
        let names = super::api_names(&["a.b", "a_b", "天气", "邮件", "none", &"x".repeat(70), &"x".repeat(71)]);
        assert_eq!(names[..5], ["a_b_0", "a_b", "__", "___3", "none_4"]);
        assert_eq!((names[5].len(), names[6].len()), (64, 54));
    }
}
