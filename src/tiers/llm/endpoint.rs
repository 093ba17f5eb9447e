//! Reaches the model's server: one deadline, retries, a breaker, and bounds on everything.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use reqwest::header::HeaderValue;
use reqwest::{Client, Method, RequestBuilder, StatusCode, Url};
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

use super::dialogue::{Completion, Dialogue};
use super::settings::Settings;
use super::{extract, provider};
use crate::judge::{Reason, Refusal};
use crate::outbound;
use crate::outbound::{Breaker, backoff};
use crate::registry::spec::Api;

const RETRIES: u32 = 2;
const LARGEST_REPLY: usize = 1 << 20;
/// Requests that may wait for their turn.
const LONGEST_QUEUE: usize = 256;
const LONGEST_QUOTE: usize = 300;

/// What the tier has cost and saved.
#[derive(Debug, Default)]
pub struct Usage {
    pub requests: AtomicU64,
    pub cache_hits: AtomicU64,
    pub input_tokens: AtomicU64,
    pub output_tokens: AtomicU64,
}

#[derive(Debug)]
pub struct Endpoint {
    client: Result<Client, String>,
    in_flight: Semaphore,
    admitted: Semaphore,
    breaker: Breaker,
}

struct Fault {
    refusal: Refusal,
    /// Worth another try, and after how long if the server said.
    retry: Option<Option<Duration>>,
}

impl Endpoint {
    pub fn new(settings: &Settings) -> Self {
        Self {
            client: outbound::client(&settings.url),
            in_flight: Semaphore::new(settings.concurrency),
            admitted: Semaphore::new(settings.concurrency + LONGEST_QUEUE),
            breaker: Breaker::default(),
        }
    }

    /// A request to the server, with its key if the registry names one.
    pub fn request(&self, method: Method, url: Url, settings: &Settings) -> Result<RequestBuilder, Refusal> {
        let client = self.client.as_ref().map_err(|cause| Refusal::detailed(Reason::LlmUnavailable, cause))?;
        let mut request = client.request(method, url);
        if let Some(name) = &settings.key_variable {
            let (header, prefix) =
                if settings.api == Api::Openai { ("authorization", "Bearer ") } else { ("x-api-key", "") };
            let value = settings.key().and_then(|key| HeaderValue::try_from(format!("{prefix}{key}")).ok());
            let mut value = value.ok_or_else(|| {
                Refusal::detailed(Reason::LlmRejected, format!("the environment variable {name} holds no API key"))
            })?;
            value.set_sensitive(true);
            request = request.header(header, value);
        }
        Ok(if settings.api == Api::Anthropic { request.header("anthropic-version", "2023-06-01") } else { request })
    }

    /// The model's next turn. Calls that it wrote as text count as calls.
    pub async fn complete(
        &self,
        dialogue: &Dialogue,
        settings: &Settings,
        deadline: Instant,
        usage: &Usage,
    ) -> Result<Completion, Refusal> {
        let late = || settings.too_late();
        let _place = self
            .admitted
            .try_acquire()
            .map_err(|_| Refusal::detailed(Reason::LlmOverloaded, "too many requests are waiting for the model"))?;
        let _turn = timeout_at(deadline, self.in_flight.acquire()).await.map_err(|_| late())?;
        let attempt = self
            .breaker
            .admit()
            .ok_or_else(|| Refusal::detailed(Reason::LlmUnavailable, self.breaker.refusal("the model")))?;
        let body = provider::request(dialogue, settings);
        let result = timeout_at(deadline, self.send_with_retries(&body, settings, deadline, usage))
            .await
            .unwrap_or_else(|_| Err(late()));
        attempt.report(
            !result
                .as_ref()
                .is_err_and(|refusal| matches!(refusal.reason, Reason::LlmTimeout | Reason::LlmUnavailable)),
        );

        let mut completion =
            result.inspect_err(|refusal| tracing::warn!(reason = ?refusal.reason, "the LLM request failed"))?;
        usage.input_tokens.fetch_add(completion.tokens.0, Relaxed);
        usage.output_tokens.fetch_add(completion.tokens.1, Relaxed);
        let (calls, words) = extract::read_text(&completion.text, &dialogue.heard());
        completion.text = words;
        if completion.calls.is_empty() {
            completion.calls = calls;
        }
        for (index, call) in completion.calls.iter_mut().enumerate().filter(|(_, call)| call.id.is_empty()) {
            call.id = format!("call_{}_{index}", dialogue.turns.len());
        }
        Ok(completion)
    }

    async fn send_with_retries(
        &self,
        body: &Value,
        settings: &Settings,
        deadline: Instant,
        usage: &Usage,
    ) -> Result<Completion, Refusal> {
        let mut retry = 0;
        loop {
            let request = self.request(Method::POST, settings.url.clone(), settings)?.json(body);
            usage.requests.fetch_add(1, Relaxed);
            let fault = match send(request, settings).await {
                Ok(completion) => return Ok(completion),
                Err(fault) => fault,
            };
            let wait = fault.retry.filter(|_| retry < RETRIES).map(|told| told.unwrap_or_else(|| backoff(retry)));
            let Some(wait) = wait.filter(|wait| *wait < deadline - Instant::now()) else {
                fault.retry.flatten().into_iter().for_each(|told| self.breaker.hold(told));
                return Err(fault.refusal);
            };
            tokio::time::sleep(wait).await;
            retry += 1;
        }
    }
}

async fn send(request: RequestBuilder, settings: &Settings) -> Result<Completion, Fault> {
    let broken = |error| Fault {
        refusal: Refusal::detailed(
            Reason::LlmUnavailable,
            format!("cannot reach the model: {}", outbound::cause(error)),
        ),
        retry: Some(None),
    };
    let invalid = |cause: &str| Fault { refusal: Refusal::detailed(Reason::LlmInvalid, cause), retry: None };
    let response = request.send().await.map_err(broken)?;
    let (status, told) = (response.status(), outbound::retry_after(response.headers()));
    let (bytes, cut) = outbound::read_bounded(response, LARGEST_REPLY).await.map_err(broken)?;
    if cut {
        return Err(invalid("the model's reply is larger than 1 MB"));
    }
    let body: Value = serde_json::from_str(&settings.without_key(&String::from_utf8_lossy(&bytes))).unwrap_or_default();
    if status.is_success() && body["error"].is_null() {
        return provider::completion(&body, settings.api)
            .ok_or_else(|| invalid("the server's reply is not a completion; check `base_url` and `api`"));
    }
    let billing = status == StatusCode::PAYMENT_REQUIRED
        || [&body["error"]["type"], &body["error"]["code"]].contains(&&"insufficient_quota".into());
    let transient = !billing && (status.is_server_error() || matches!(status.as_u16(), 200 | 408 | 409 | 429));
    let cause = match status.as_u16() {
        _ if billing => "billing or quota is exhausted",
        401 | 403 => "authentication failed",
        300..=399 => "the server redirects, which is never followed",
        429 => "the rate limit is reached",
        _ if transient => "the server failed",
        _ => "the server refused the request",
    };
    // Gemini puts its error in an array, and older vLLM puts its members at the top.
    let places = ["/error/message", "/error", "/0/error/message", "/message", "/detail"];
    let message = places.into_iter().find_map(|place| body.pointer(place)?.as_str()).unwrap_or_default();
    let detail = format!("{cause} (HTTP {}) {message:.LONGEST_QUOTE$}", status.as_u16());
    let reason = if transient { Reason::LlmUnavailable } else { Reason::LlmRejected };
    Err(Fault { refusal: Refusal::detailed(reason, detail.trim()), retry: transient.then_some(told) })
}
