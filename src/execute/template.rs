//! The `{{ name }}` templates of `run`, `confirm_text` and the like. Each is rendered once, so
//! whatever an argument holds stays text.

use std::sync::Arc;

use minijinja::value::{Object, Serde};
use minijinja::{Environment, ErrorKind, UndefinedBehavior, Value};
use serde_json::json;

use super::{Failure, FailureCode};
use crate::args::{Args, Signature};
use crate::registry::spec::{Text, Wording};
use crate::registry::{Place, Problem, Problems, did_you_mean};
use crate::text::language::{ALL, Language};

/// Bounds a template's loops.
const FUEL: u64 = 1_000_000;
/// Names that every template has, unless a param takes them.
const BUILT_IN: [&str; 4] = ["request", "previous", "result", "env"];

/// What a template may refer to.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub args: &'a Args,
    pub user: Option<&'a str>,
    pub conversation: Option<&'a str>,
    /// The result of the call that this one follows.
    pub previous: Option<&'a serde_json::Value>,
    /// This call's own, for `reply`.
    pub result: Option<&'a serde_json::Value>,
}

impl<'a> Scene<'a> {
    pub fn of(args: &'a Args) -> Self {
        Self { args, user: None, conversation: None, previous: None, result: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    /// For people: what is absent is blank.
    Words,
    /// For a program that takes text, so that a null argument is an absent one.
    Data,
    /// In a JSON body, where null is a value.
    Json,
    /// In a URL: every value but the environment's is percent-encoded.
    Url,
}

#[derive(Debug)]
pub struct Template {
    pub source: String,
    /// Whether it names anything that a user or a tool could have written.
    pub is_open: bool,
    /// The environment variables that it reads.
    pub secrets: Vec<String>,
    usage: Use,
    needs_user: bool,
    environment: Environment<'static>,
}

/// The daemon's environment, read a name at a time so that a template cannot list it.
#[derive(Debug)]
struct Variables(Vec<String>);

impl Object for Variables {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.0
            .iter()
            .find(|name| Some(name.as_str()) == key.as_str())
            .and_then(|name| std::env::var(name).ok())
            .map(Value::from_safe_string)
    }
}

impl Template {
    pub fn compile(source: &str, place: Place, usage: Use, signature: &Signature) -> Result<Self, Problem> {
        let invalid = |error: minijinja::Error| {
            Problem::error(place, format!("bad template: {}", error.detail().unwrap_or("invalid syntax")))
                .help("write a value as {{ name }}")
        };
        let mut environment = Environment::new();
        environment.set_fuel(Some(FUEL));
        environment.set_undefined_behavior(if usage == Use::Words {
            UndefinedBehavior::Chainable
        } else {
            UndefinedBehavior::SemiStrict
        });
        if usage == Use::Url {
            environment.add_filter("urlencode", |value: Value| value);
            environment.remove_filter("safe");
        }
        environment.add_template_owned("", source.to_owned()).map_err(invalid)?;
        let names = environment.get_template("").map_err(invalid)?.undeclared_variables(true);

        let (mut is_open, mut secrets) = (false, Vec::new());
        for name in &names {
            let (root, member) = name.split_once('.').unwrap_or((name, ""));
            // A param called `env` leaves `env.NAME` to the environment.
            if root == "env" && !member.is_empty() && usage != Use::Words {
                secrets.push(member.to_owned());
            } else if signature.find(root).is_ok() || BUILT_IN[..3].contains(&root) {
                is_open = true;
            } else if !environment.globals().any(|(global, _)| global == root) {
                let known =
                    signature.params.iter().map(|param| param.name.as_str()).chain(BUILT_IN[..3].iter().copied());
                return Err(Problem::error(place, format!("`{name}` in this template names no param"))
                    .help(did_you_mean(root, known)));
            }
        }
        let variables = secrets.clone();
        environment.set_formatter(move |output, _, value| {
            let text = value.as_str().map_or_else(
                || if value.is_undefined() { String::new() } else { json!(value).to_string() },
                String::from,
            );
            // Filters such as `tojson` mark an argument as safe too, so the mark alone is not trusted.
            let is_variable = |name: &String| std::env::var(name).is_ok_and(|own| own.trim() == text.trim());
            if usage == Use::Url && !(value.is_safe() && variables.iter().any(is_variable)) {
                return Ok(write!(output, "{}", percent_encoding::utf8_percent_encode(&text, URL_UNSAFE))?);
            }
            Ok(output.write_str(&text)?)
        });
        Ok(Self {
            source: source.into(),
            is_open,
            secrets,
            usage,
            needs_user: usage != Use::Words && names.contains("request.user"),
            environment,
        })
    }

    /// An expression, with or without its braces.
    pub fn condition(text: &Text, signature: &Signature) -> Result<Self, Problem> {
        let expression = text.trim().trim_start_matches("{{").trim_end_matches("}}");
        Self::compile(&format!("{{% if {expression} %}}yes{{% endif %}}"), text.place, Use::Words, signature)
    }

    /// Whether a [`Self::condition`] is true.
    pub fn holds(&self, scene: Scene) -> Result<bool, Failure> {
        Ok(self.render(scene)?.is_some_and(|text| !text.is_empty()))
    }

    fn values(&self, scene: Scene) -> Result<Value, Failure> {
        if let Some(unset) = self.secrets.iter().find(|name| std::env::var(name).is_err()) {
            return Err(FailureCode::Fatal.because(format!("the environment variable {unset} is not set")));
        }
        let request = [("user", scene.user), ("conversation", scene.conversation)]
            .into_iter()
            .filter_map(|(key, value)| Some((key.into(), json!(value?))));
        let request = serde_json::Value::Object(request.collect());
        let built_in = BUILT_IN
            .into_iter()
            .zip([Some(&request), scene.previous, scene.result])
            .filter_map(|(name, value)| Some((name, value?)));
        let values = built_in
            .chain(
                scene
                    .args
                    .iter()
                    .filter(|(_, value)| self.usage == Use::Json || !value.is_null())
                    .map(|(name, value)| (name.as_str(), value)),
            )
            .map(|(name, value)| (name, Value::from(Serde(value))));
        let secrets = (!self.secrets.is_empty()).then(|| ("env", Value::from_object(Variables(self.secrets.clone()))));
        Ok(Value::from(
            values
                .chain(secrets)
                .map(|(name, value)| (name.to_owned(), value))
                .collect::<std::collections::BTreeMap<_, _>>(),
        ))
    }

    /// None if it names an argument that is absent.
    fn outcome<T>(&self, result: Result<T, minijinja::Error>, scene: Scene) -> Result<Option<T>, Failure> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.kind() != ErrorKind::UndefinedError => {
                Err(FailureCode::Fatal.because(format!("a template failed: {}", error.kind())))
            }
            // Leaving out who asks would run the call as someone else.
            Err(_) if self.needs_user && scene.user.is_none() => {
                Err(FailureCode::Denied.because("this tool needs the request's `user`"))
            }
            Err(_) => Ok(None),
        }
    }

    pub fn render(&self, scene: Scene) -> Result<Option<String>, Failure> {
        let values = self.values(scene)?;
        self.outcome(self.environment.get_template("").and_then(|template| template.render(values)), scene)
    }

    /// A template that is one `{{ … }}` keeps its value's type; any other gives text.
    pub fn evaluate(&self, scene: Scene) -> Result<Option<serde_json::Value>, Failure> {
        let inner = self
            .source
            .strip_prefix("{{")
            .and_then(|rest| rest.strip_suffix("}}"))
            .filter(|inner| !inner.contains("{{"));
        let Some(expression) = inner.and_then(|inner| self.environment.compile_expression(inner).ok()) else {
            return Ok(self.render(scene)?.map(Into::into));
        };
        let value = expression.eval(self.values(scene)?).and_then(|value| {
            if value.is_undefined() { Err(ErrorKind::UndefinedError.into()) } else { Ok(json!(value)) }
        });
        self.outcome(value, scene)
    }
}

const URL_UNSAFE: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// A text for people, in each language that the registry gives it.
#[derive(Debug, Default)]
pub struct Phrasing(Vec<(&'static str, Template)>);

impl Phrasing {
    pub fn compile(wording: Option<&Wording>, signature: &Signature, problems: &mut Problems) -> Self {
        let compile = |language: &Language| {
            let wording = wording?;
            let text = wording.in_language(language.code).or(wording.en.as_ref()).or(wording.zh.as_ref())?;
            problems
                .accept(Template::compile(text, text.place, Use::Words, signature))
                .map(|template| (language.code, template))
        };
        Self(ALL.iter().filter_map(compile).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn render(&self, language: &Language, scene: Scene) -> Result<Option<String>, Failure> {
        self.0.iter().find(|(code, _)| *code == language.code).map_or(Ok(None), |(_, template)| template.render(scene))
    }
}
