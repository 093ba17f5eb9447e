//! HTTP/1.1: `POST /v1/<op>` takes the body that a JSON line would.

mod access;
mod proxy;

use std::convert::Infallible;
use std::io;
use std::sync::Arc;

use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::body::Incoming;
use hyper::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;

pub use access::Access;
use access::Grant;

use super::SLOWEST_SENDER;
use crate::api::{ErrorCode, Fault, LARGEST_REQUEST, Op, Reply, Request, openapi};
use crate::registry::spec;
use crate::service::{Api, Reservation, SLOW_JSON, Service, run_aside_if};

const JSON: &str = "application/json";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const COMPLETIONS: &str = "/v1/chat/completions";
const RESPONSES: &str = "/v1/responses";
const CONSOLE_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src 'self'; frame-ancestors 'none'";

type Response = hyper::Response<UnsyncBoxBody<Bytes, reqwest::Error>>;

pub async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    service: Arc<Service>,
    access: Access,
    stopping: CancellationToken,
) -> io::Result<()> {
    let respond = service_fn(|request| async {
        Ok::<_, Infallible>(
            respond(&service, &access, request).await.unwrap_or_else(|reply| from_reply(&service.refuse(*reply))),
        )
    });
    let mut builder = http1::Builder::new();
    // A stranger on the network must not hold a connection by saying nothing.
    builder.timer(TokioTimer::new()).header_read_timeout(matches!(access, Access::Token(_)).then_some(SLOWEST_SENDER));
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), respond));
    tokio::select! {
        biased;
        served = &mut connection => return served.map_err(io::Error::other),
        () = stopping.cancelled() => connection.as_mut().graceful_shutdown(),
    }
    connection.await.map_err(io::Error::other)
}

async fn respond(
    service: &Arc<Service>,
    access: &Access,
    request: hyper::Request<Incoming>,
) -> Result<Response, Box<Reply>> {
    let refuse = |code: ErrorCode, message: String| Box::new(Reply::from(Fault::new(code, message)));
    let (head, body) = request.into_parts();
    let (reads, path) = (head.method == Method::GET || head.method == Method::HEAD, head.uri.path());
    let grant = access.admit(&head.headers, service);
    match path {
        "/healthz" if reads => {
            let is_host = matches!(grant, Ok(Grant::Owner | Grant::Host));
            return Ok(page(JSON, service.health(is_host).await.to_string()));
        }
        "/" if reads => return Ok(console(grant.is_ok())),
        _ => {}
    }
    let grant = grant.map_err(|fault| Box::new(fault.into()))?;
    let op = path.strip_prefix("/v1/").and_then(|name| serde_json::from_value::<Op>(name.into()).ok());
    let request = match (path, op) {
        ("/metrics", _) if reads => {
            grant.require_host(path).map_err(|fault| Box::new(fault.into()))?;
            return Ok(page(OPEN_METRICS, service.metrics()));
        }
        ("/openapi.json", _) if reads => return Ok(page(JSON, openapi().to_string())),
        (COMPLETIONS | RESPONSES, _) if head.method == Method::POST => {
            let api = if path == COMPLETIONS { Api::Completions } else { Api::Responses };
            return Ok(proxy::respond(service, &grant, Some(api), head, body).await);
        }
        (_, None)
            if path.starts_with("/v1/")
                && service.router().llm.as_ref().is_some_and(|llm| llm.api == spec::Api::Openai) =>
        {
            return Ok(proxy::respond(service, &grant, None, head, body).await);
        }
        (_, Some(op @ (Op::Stats | Op::Tools))) if reads => Request { op, ..Request::default() },
        (_, Some(op)) if head.method == Method::POST => {
            let (body, _reservation) =
                read_body(body, LARGEST_REQUEST, service).await.map_err(|fault| Box::new(fault.into()))?;
            let request = if body.trim_ascii().is_empty() {
                Request::default()
            } else {
                run_aside_if(body.len() > SLOW_JSON, || Request::parse(&body))?
            };
            if request.op != op && request.op != Op::default() {
                return Err(refuse(ErrorCode::InvalidRequest, format!("the body's `op` is not that of {path}")));
            }
            Request { op, client: fastrand::u64(..), ..request }
        }
        ("/" | "/healthz" | "/metrics" | COMPLETIONS | RESPONSES, _) | (_, Some(_)) => {
            return Err(refuse(ErrorCode::MethodNotAllowed, format!("{path} does not take {}", head.method)));
        }
        ("/chat/completions" | "/responses" | "/models", _) => {
            return Err(refuse(ErrorCode::NotFound, format!("there is no {path}; end the base URL in /v1")));
        }
        _ => return Err(refuse(ErrorCode::NotFound, format!("there is no {path:.100}; try POST /v1/route"))),
    };
    Ok(from_reply(&service.ask(grant.confine(request)).await))
}

/// The page holds no data. Without a token it is the 401 that asks for one.
fn console(admitted: bool) -> Response {
    let mut response = page("text/html; charset=utf-8", include_str!("console.html"));
    response.headers_mut().insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONSOLE_POLICY));
    *response.status_mut() = if admitted { StatusCode::OK } else { StatusCode::UNAUTHORIZED };
    response
}

/// A body that is refused is read and dropped, so that a client that is still sending gets the error.
async fn read_body(
    mut body: Incoming,
    limit: usize,
    service: &Service,
) -> Result<(Vec<u8>, Option<Reservation>), Fault> {
    let (mut kept, mut size) = (Ok((Vec::new(), None)), 0);
    let read = async {
        while let Some(frame) = body.frame().await.filter(|_| size <= 16 * limit) {
            let data = frame
                .map_err(|error| Fault::invalid(format!("cannot read the body: {error}")))?
                .into_data()
                .unwrap_or_default();
            size += data.len();
            if size > limit {
                kept = Err(Fault::oversized(limit));
            } else if let Ok((bytes, reservation)) = &mut kept {
                bytes.extend_from_slice(&data);
                if let Err(fault) = service.allowance.cover(reservation, size) {
                    kept = Err(fault);
                }
            }
        }
        Ok(())
    };
    tokio::time::timeout(SLOWEST_SENDER, read).await.map_err(|_| Fault::too_slow(SLOWEST_SENDER))??;
    kept
}

fn page(content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()).map_err(|never| match never {}).boxed_unsync());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

fn from_reply(reply: &Reply) -> Response {
    let mut response = page(JSON, reply.to_line());
    *response.status_mut() = reply
        .error
        .as_ref()
        .and_then(|fault| StatusCode::from_u16(fault.code.http_status()).ok())
        .unwrap_or(StatusCode::OK);
    response
}
