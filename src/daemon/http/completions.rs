//! `POST /v1/chat/completions`: answers what the cheap tiers are sure of, and passes the rest on untouched.

use std::sync::Arc;

use futures_util::TryStreamExt;
use http_body_util::{BodyExt, StreamBody};
use hyper::body::{Frame, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{HeaderMap, StatusCode};
use serde_json::json;

use super::access::Grant;
use super::{JSON, Response, page, read_body};
use crate::outbound;
use crate::registry::spec::Api;
use crate::service::{Answer, Completion, Service};
use crate::tiers::Tier;

/// Images make large requests.
const LARGEST_BODY: usize = 32 << 20;
const LARGEST_COMPARED: usize = 1 << 20;
const TIER: HeaderName = HeaderName::from_static("x-intentd-tier");
/// Headers about one connection, or about intentd itself.
const NOT_PASSED: [HeaderName; 10] = [
    header::HOST,
    header::CONNECTION,
    header::CONTENT_LENGTH,
    header::TRANSFER_ENCODING,
    header::ACCEPT_ENCODING,
    header::UPGRADE,
    header::TE,
    header::EXPECT,
    header::COOKIE,
    header::ACCESS_CONTROL_ALLOW_ORIGIN,
];

pub async fn respond(service: &Arc<Service>, grant: &Grant, headers: HeaderMap, body: Incoming) -> Response {
    let (body, _reservation) = match read_body(body, LARGEST_BODY, service).await {
        Ok(body) => body,
        Err(fault) => return error(fault.code.http_status(), "invalid_request", &fault.message),
    };
    let request = serde_json::from_slice::<Completion>(&body).ok();
    let answer = request.as_ref().and_then(|request| service.answer_completion(request, grant.roles()));
    let is_shadow = service.router().llm.as_ref().is_some_and(|llm| llm.shadow);
    let (tier, mut response) = match (request, answer) {
        (Some(request), Some(answer)) if !is_shadow => (
            answer.tier,
            page(if request.stream == Some(true) { "text/event-stream" } else { JSON }, answer.body(&request)),
        ),
        (_, answer) => {
            (Tier::Llm, forward(service, grant, headers, body, answer).await.unwrap_or_else(|refusal| *refusal))
        }
    };
    response.headers_mut().insert(TIER, HeaderValue::from_static(tier.name()));
    response
}

/// What shadow mode would have answered, and the model's response so far. It is counted once that ends.
struct Comparison(Arc<Service>, Answer, Vec<u8>);

impl Drop for Comparison {
    fn drop(&mut self) {
        self.0.compare_with_model(&self.1, &self.2);
    }
}

async fn forward(
    service: &Arc<Service>,
    grant: &Grant,
    mut headers: HeaderMap,
    body: Vec<u8>,
    answer: Option<Answer>,
) -> Result<Response, Box<Response>> {
    grant.require_host("the model behind intentd").map_err(|fault| error(403, "forbidden", &fault.message))?;
    let router = service.router();
    let absent = "intentd is not sure of this request, and its registry has no OpenAI-compatible `llm` to pass it to";
    let settings =
        router.llm.as_ref().filter(|llm| llm.api == Api::Openai).ok_or_else(|| error(400, "no_llm", absent))?;
    service.count_forwarded();
    // Over TCP the header is intentd's own token.
    if settings.key_variable.is_some() || !matches!(grant, Grant::Owner) {
        headers.remove(header::AUTHORIZATION);
    }
    NOT_PASSED.iter().for_each(|name| _ = headers.remove(name));
    let request = service
        .llm
        .endpoint(settings)
        .post(settings)
        .map_err(|refusal| error(502, "llm_unavailable", &refusal.detail.unwrap_or_default()))?;
    let unreachable =
        |cause| error(502, "llm_unavailable", &format!("cannot reach the model: {}", outbound::cause(cause)));
    let upstream = request.headers(headers).body(body).send().await.map_err(unreachable)?;
    let (status, mut headers) = (upstream.status(), upstream.headers().clone());
    NOT_PASSED.iter().for_each(|name| _ = headers.remove(name));

    let mut response = if status.is_success() {
        let mut comparison = answer.map(|answer| Comparison(Arc::clone(service), answer, Vec::new()));
        let frames = upstream.bytes_stream().map_ok(move |bytes| {
            comparison
                .iter_mut()
                .filter(|comparison| comparison.2.len() < LARGEST_COMPARED)
                .for_each(|comparison| comparison.2.extend_from_slice(&bytes));
            Frame::data(bytes)
        });
        Response::new(StreamBody::new(frames).boxed_unsync())
    } else {
        // An error may quote the registry's key, which is not the application's to see.
        let (bytes, _) = outbound::read_bounded(upstream, LARGEST_COMPARED).await.map_err(unreachable)?;
        page(JSON, settings.without_key(&String::from_utf8_lossy(&bytes)))
    };
    (*response.status_mut(), *response.headers_mut()) = (status, headers);
    Ok(response)
}

/// An error as OpenAI's clients expect one.
fn error(status: u16, code: &str, message: &str) -> Response {
    let mut response = page(
        JSON,
        json!({"error": {"message": message, "type": "intentd_error", "param": null, "code": code}}).to_string(),
    );
    *response.status_mut() = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_GATEWAY);
    response
}
