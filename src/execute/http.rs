//! Sends an HTTP request. No argument can choose its host, add a path segment, a header or a JSON key.

use std::sync::OnceLock;

use reqwest::header::{HeaderName, HeaderValue};
use reqwest::{Client, Method, Url};
use serde_json::Value;

use super::runner::{LARGEST_OUTPUT, read_output};
use super::template::{Scene, Template, Use};
use super::{Failure, FailureCode};
use crate::args::Signature;
use crate::outbound;
use crate::registry::spec::HttpSpec;
use crate::registry::{At, Place, Problem, Problems};

#[derive(Debug)]
pub struct Http {
    method: Method,
    /// The URL up to its query.
    path: Template,
    /// Each `name=value`, which is left out if it names an absent argument.
    query: Vec<Template>,
    headers: Vec<(HeaderName, Template)>,
    body: Option<Body>,
    client: OnceLock<Result<Client, String>>,
}

#[derive(Debug)]
enum Body {
    Fixed(Value),
    Text(Box<Template>),
    List(Vec<Body>),
    Map(Vec<(String, Body)>),
}

impl Http {
    pub fn compile(spec: &At<HttpSpec>, signature: &Signature, problems: &mut Problems) -> Option<Self> {
        let url = &spec.url;
        let place = if url.is_empty() { spec.place } else { url.place };
        let mut template =
            |source: &str, place, usage| problems.accept(Template::compile(source, place, usage, signature));
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        let query: Vec<_> = pairs_of(query).map(|pair| template(pair, place, Use::Url)).collect();
        let values: Vec<_> = spec.headers.0.iter().map(|(_, value)| template(value, value.place, Use::Data)).collect();
        let (origin, path) = (template(origin_of(path), place, Use::Url), template(path, place, Use::Url));

        let mut fault = |place, message: &str, help: &str| problems.add(Problem::error(place, message).help(help));
        let is_http = |origin: &Template| {
            !origin.secrets.is_empty() || Url::parse(&origin.source).is_ok_and(|url| url.scheme().starts_with("http"))
        };
        if origin.is_some_and(|origin| origin.is_open || !is_http(&origin)) {
            fault(
                place,
                "the URL must start with a fixed scheme and host",
                "write https://example.com/… or {{ env.NAME }}/…, with arguments after the /",
            );
        }
        if query.iter().flatten().any(|pair| pair.source.split('=').next().is_some_and(|name| name.contains("{{"))) {
            fault(place, "an argument here would name a query parameter", "write ?name={{ value }}");
        }
        let method = spec
            .method
            .as_ref()
            .map_or(if spec.json.is_some() { "POST" } else { "GET" }.into(), |method| method.to_uppercase());
        let method = Method::from_bytes(method.as_bytes())
            .map_err(|_| fault(spec.place, "this is no HTTP method", "write GET, POST, PUT, PATCH or DELETE"));
        let name = |name: &At<String>| {
            HeaderName::try_from(name.as_str())
                .map_err(|_| fault(name.place, "this is no header name", "arguments go in its value"))
                .ok()
        };
        let names: Vec<_> = spec.headers.0.iter().map(|(name, _)| name).map(name).collect();
        let body = spec.json.as_ref().and_then(|json| problems.accept(Body::compile(json, json.place, signature)));
        let headers = names.into_iter().zip(values).map(|(name, value)| name.zip(value)).collect::<Option<_>>()?;
        Some(Self {
            method: method.ok()?,
            path: path?,
            query: query.into_iter().collect::<Option<_>>()?,
            headers,
            body,
            client: OnceLock::new(),
        })
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let mut all: Vec<_> =
            [&self.path].into_iter().chain(&self.query).chain(self.headers.iter().map(|(_, value)| value)).collect();
        self.body.iter().for_each(|body| body.collect(&mut all));
        all.into_iter()
    }

    fn url(&self, scene: Scene) -> Result<Url, Failure> {
        let bad = |message: &str| FailureCode::BadArguments.because(message);
        let path = self.path.render(scene)?.ok_or_else(|| bad("the URL's path names an argument that is absent"))?;
        if self.path.is_open && path.split('/').any(|segment| matches!(segment, "." | "..")) {
            return Err(bad("an argument of `.` or `..` would change the URL's path"));
        }
        let query =
            self.query.iter().filter_map(|pair| pair.render(scene).transpose()).collect::<Result<Vec<_>, _>>()?;
        let query: Vec<_> = query.into_iter().filter(|pair| !pair.is_empty()).collect();
        let mut url =
            Url::parse(&path).map_err(|error| FailureCode::Fatal.because(format!("the URL is invalid: {error}")))?;
        url.set_query((!query.is_empty()).then(|| query.join("&")).as_deref());
        Ok(url)
    }

    pub async fn run(&self, scene: Scene<'_>) -> Result<Value, Failure> {
        let url = self.url(scene)?;
        let client = self
            .client
            .get_or_init(|| outbound::client(&url))
            .as_ref()
            .map_err(|cause| FailureCode::Fatal.because(cause))?;
        let mut request = client.request(self.method.clone(), url);
        for (name, value) in &self.headers {
            let Some(value) = value.render(scene)? else { continue };
            let value = HeaderValue::from_bytes(value.as_bytes()).map_err(|_| {
                FailureCode::BadArguments.because(format!("the header {name} cannot hold a line break"))
            })?;
            request = request.header(name, value);
        }
        if let Some(body) = self.body.as_ref().map(|body| body.fill(scene)).transpose()?.flatten() {
            request = request.json(&body);
        }
        // Once connected, the server may have acted on the request.
        let broken = |error: reqwest::Error| {
            if error.is_connect() { FailureCode::Transient } else { FailureCode::OutcomeUnknown }
                .because(outbound::cause(error))
        };
        let response = request.send().await.map_err(broken)?;
        let (status, retry_after) = (response.status(), outbound::retry_after(response.headers()));
        let (body, _) = outbound::read_bounded(response, LARGEST_OUTPUT + 1).await.map_err(broken)?;
        let code = match status.as_u16() {
            200..=299 => return Ok(read_output(&body)),
            400 | 404 | 409 | 422 => FailureCode::BadArguments,
            401 | 403 => FailureCode::Denied,
            504 => FailureCode::OutcomeUnknown,
            408 | 429 | 500.. => FailureCode::Transient,
            _ => FailureCode::Fatal,
        };
        let retry_after = retry_after.filter(|_| code == FailureCode::Transient);
        Err(Failure { retry_after, ..code.quoting(format_args!("HTTP {}", status.as_u16()), &body) })
    }
}

/// Splits a query at each `&` that is outside a loop.
fn pairs_of(query: &str) -> impl Iterator<Item = &str> {
    let (mut start, mut pairs) = (0, Vec::new());
    for end in query.match_indices('&').map(|(at, _)| at).chain([query.len()]) {
        let pair = &query[start..end];
        if end == query.len() || pair.matches("{% for ").count() == pair.matches("{% endfor").count() {
            pairs.push(pair);
            start = end + 1;
        }
    }
    pairs.into_iter().filter(|pair| !pair.is_empty())
}

/// The scheme and host, or the expression that stands for them.
fn origin_of(url: &str) -> &str {
    let host = url.find("://").map_or(0, |scheme| scheme + 3);
    url[host..].find('/').map_or(url, |path| &url[..host + path])
}

impl Body {
    fn compile(value: &Value, place: Place, signature: &Signature) -> Result<Self, Problem> {
        let member = |(key, value): (&String, &Value)| {
            if key.contains("{{") {
                return Err(Problem::error(place, "an argument cannot be a JSON key")
                    .help("put it in the value, in quotes: name: '{{ name }}'"));
            }
            Ok((key.clone(), Self::compile(value, place, signature)?))
        };
        Ok(match value {
            Value::String(text) => Self::Text(Box::new(Template::compile(text, place, Use::Json, signature)?)),
            Value::Array(items) => {
                Self::List(items.iter().map(|item| Self::compile(item, place, signature)).collect::<Result<_, _>>()?)
            }
            Value::Object(members) => Self::Map(members.iter().map(member).collect::<Result<_, _>>()?),
            fixed => Self::Fixed(fixed.clone()),
        })
    }

    fn collect<'a>(&'a self, all: &mut Vec<&'a Template>) {
        match self {
            Self::Fixed(_) => {}
            Self::Text(template) => all.push(template),
            Self::List(items) => items.iter().for_each(|item| item.collect(all)),
            Self::Map(members) => members.iter().for_each(|(_, member)| member.collect(all)),
        }
    }

    fn fill(&self, scene: Scene) -> Result<Option<Value>, Failure> {
        let member =
            |(key, body): &(String, Self)| body.fill(scene).map(|value| Some((key.clone(), value?))).transpose();
        Ok(Some(match self {
            Self::Fixed(value) => value.clone(),
            Self::Text(template) => return template.evaluate(scene),
            Self::List(items) => {
                items.iter().filter_map(|item| item.fill(scene).transpose()).collect::<Result<_, _>>()?
            }
            Self::Map(members) => Value::Object(members.iter().filter_map(member).collect::<Result<_, _>>()?),
        }))
    }
}
