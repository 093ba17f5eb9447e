//! The OpenAI endpoint: answers what the cheap tiers are sure of, and passes the rest on untouched.

use std::sync::Arc;

use futures_util::TryStreamExt;
use http_body_util::{BodyExt, StreamBody};
use hyper::StatusCode;
use hyper::body::{Frame, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use serde_json::json;

use super::access::Grant;
use super::{JSON, Response, page, read_body};
use crate::api::{Fault, Request};
use crate::outbound;
use crate::registry::spec;
use crate::router::Query;
use crate::service::{Api, Handling, ModelRequest, Observer, SLOW_JSON, Service, run_aside_if};
use crate::tiers::Tier;

/// Images make large requests.
const LARGEST_BODY: usize = 32 << 20;
const LARGEST_ERROR: usize = 1 << 20;
const TIER: HeaderName = HeaderName::from_static("x-intentd-tier");
const NOW: HeaderName = HeaderName::from_static("x-intentd-now");
const TIMEZONE: HeaderName = HeaderName::from_static("x-intentd-timezone");
/// Headers about one connection, or about intentd itself.
const NOT_PASSED: [HeaderName; 12] = [
    NOW,
    TIMEZONE,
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

/// `api` is None for a path that is only passed on.
pub async fn respond(service: &Arc<Service>, grant: &Grant, api: Option<Api>, head: Parts, body: Incoming) -> Response {
    let (tier, mut response) = match handle(service, grant, api, head, body).await {
        Ok(answered) => answered,
        Err(refusal) => (Tier::Llm, *refusal),
    };
    response.headers_mut().insert(TIER, HeaderValue::from_static(tier.name()));
    response
}

async fn handle(
    service: &Arc<Service>,
    grant: &Grant,
    api: Option<Api>,
    head: Parts,
    body: Incoming,
) -> Result<(Tier, Response), Box<Response>> {
    let refuse = |fault: Fault| error(fault.code.http_status(), "invalid_request", &fault.message);
    let (body, _reservation) = read_body(body, LARGEST_BODY, service).await.map_err(refuse)?;
    let Some(api) = api else { return Ok((Tier::Llm, forward(service, grant, head, body, None).await?)) };
    let is_slow = body.len() > SLOW_JSON;
    let rewritten = run_aside_if(is_slow, || service.for_provider(api, &body))
        .map_err(|message| error(400, "previous_response_not_found", &message))?;
    let (body, router) = (rewritten.unwrap_or(body), service.router());
    let header =
        |name| head.headers.get(name).map(|value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned());
    let query = Request { now: header(NOW), timezone: header(TIMEZONE), ..Request::default() }
        .query(&router)
        .map_err(refuse)?;
    let query = Query { max_tier: Some(Tier::Fuzzy), roles: grant.roles().to_vec(), is_proxied: true, ..query };
    let mut observer = None;
    if let Some(request) = run_aside_if(is_slow, || ModelRequest::parse(api, &body)) {
        match service.take_request(&request, router, query, grant.require_host("").is_ok()) {
            Handling::Answer { tier, body } => {
                return Ok((tier, page(if request.stream == Some(true) { "text/event-stream" } else { JSON }, body)));
            }
            Handling::Forward(own) => observer = own,
        }
    }
    let response = forward(service, grant, head, body, observer).await;
    if response.is_ok() {
        service.count_forwarded();
    }
    Ok((Tier::Llm, response?))
}

async fn forward(
    service: &Arc<Service>,
    grant: &Grant,
    Parts { method, uri, mut headers, .. }: Parts,
    body: Vec<u8>,
    mut observer: Option<Box<Observer>>,
) -> Result<Response, Box<Response>> {
    grant.require_host("the model behind intentd").map_err(|fault| error(403, "forbidden", &fault.message))?;
    let router = service.router();
    let absent = "intentd is not sure of this request, and its registry has no OpenAI-compatible `llm` to pass it to";
    let settings =
        router.llm.as_ref().filter(|llm| llm.api == spec::Api::Openai).ok_or_else(|| error(400, "no_llm", absent))?;
    let url = uri.path().strip_prefix("/v1/").and_then(|path| settings.url_of(path, uri.query()));
    let url = url.ok_or_else(|| error(404, "not_found", "this path is not under the model's `base_url`"))?;
    // Over TCP the header is intentd's own token.
    if settings.key_variable.is_some() || !matches!(grant, Grant::Owner) {
        headers.remove(header::AUTHORIZATION);
    }
    NOT_PASSED.iter().for_each(|name| _ = headers.remove(name));
    let request = service
        .llm
        .endpoint(settings)
        .request(method, url, settings)
        .map_err(|refusal| error(502, "llm_unavailable", &refusal.detail.unwrap_or_default()))?;
    let unreachable =
        |cause| error(502, "llm_unavailable", &format!("cannot reach the model: {}", outbound::cause(cause)));
    let upstream = request.headers(headers).body(body).send().await.map_err(unreachable)?;
    let (status, mut headers) = (upstream.status(), upstream.headers().clone());
    NOT_PASSED.iter().for_each(|name| _ = headers.remove(name));

    let mut response = if status.is_success() {
        let frames = upstream.bytes_stream().map_ok(move |bytes| {
            observer.iter_mut().for_each(|observer| observer.see(&bytes));
            Frame::data(bytes)
        });
        Response::new(StreamBody::new(frames).boxed_unsync())
    } else {
        // An error may quote the registry's key, which is not the application's to see.
        let (bytes, _) = outbound::read_bounded(upstream, LARGEST_ERROR).await.map_err(unreachable)?;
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
