//! HTTP/1.1: `POST /v1/<op>` takes the body that a JSON line would.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;

use crate::api::{ErrorCode, Fault, LARGEST_REQUEST, Op, Reply, Request};
use crate::service::Service;

const JSON: &str = "application/json";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const BODY_DEADLINE: Duration = Duration::from_secs(30);

type Response = hyper::Response<Full<Bytes>>;

pub async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    service: Arc<Service>,
    stopping: CancellationToken,
) -> io::Result<()> {
    let respond = service_fn(|request| async {
        Ok::<_, Infallible>(
            respond(&service, request).await.unwrap_or_else(|reply| from_reply(&service.refuse(*reply))),
        )
    });
    let mut connection = std::pin::pin!(http1::Builder::new().serve_connection(TokioIo::new(stream), respond));
    tokio::select! {
        biased;
        served = &mut connection => return served.map_err(io::Error::other),
        () = stopping.cancelled() => connection.as_mut().graceful_shutdown(),
    }
    connection.await.map_err(io::Error::other)
}

async fn respond(service: &Arc<Service>, request: hyper::Request<Incoming>) -> Result<Response, Box<Reply>> {
    let refuse = |code: ErrorCode, message: String| Box::new(Reply::from(Fault::new(code, message)));
    let (head, body) = request.into_parts();
    let (reads, path) = (head.method == Method::GET || head.method == Method::HEAD, head.uri.path());
    let op = path.strip_prefix("/v1/").and_then(|name| serde_json::from_value::<Op>(name.into()).ok());
    let request = match (path, op) {
        ("/healthz", _) if reads => return Ok(page(JSON, service.health().to_string())),
        ("/metrics", _) if reads => return Ok(page(OPEN_METRICS, service.metrics())),
        (_, Some(op @ (Op::Stats | Op::Tools))) if reads => Request { op, ..Request::default() },
        (_, Some(op)) if head.method == Method::POST => {
            let body = read_body(body).await.map_err(|fault| Box::new(fault.into()))?;
            let request = if body.trim_ascii().is_empty() { Request::default() } else { Request::parse(&body)? };
            if request.op != op && request.op != Op::default() {
                return Err(refuse(ErrorCode::InvalidRequest, format!("the body's `op` is not that of {path}")));
            }
            Request { op, ..request }
        }
        ("/healthz" | "/metrics", _) | (_, Some(_)) => {
            return Err(refuse(ErrorCode::MethodNotAllowed, format!("{path} does not take {}", head.method)));
        }
        _ => return Err(refuse(ErrorCode::NotFound, format!("there is no {path:.100}; try POST /v1/route"))),
    };
    Ok(from_reply(&service.ask(request).await))
}

/// An oversized body is read and dropped, so that a client that is still sending gets the error.
async fn read_body(mut body: Incoming) -> Result<Vec<u8>, Fault> {
    let (mut bytes, mut size) = (Vec::new(), 0);
    let read = async {
        while let Some(frame) = body.frame().await.filter(|_| size <= 16 * LARGEST_REQUEST) {
            let data = frame
                .map_err(|error| Fault::invalid(format!("cannot read the body: {error}")))?
                .into_data()
                .unwrap_or_default();
            size += data.len();
            bytes.extend_from_slice(if size <= LARGEST_REQUEST { &data } else { &[] });
        }
        Ok(())
    };
    tokio::time::timeout(BODY_DEADLINE, read)
        .await
        .map_err(|_| Fault::invalid("the body did not arrive within 30 s"))??;
    if size > LARGEST_REQUEST { Err(Fault::oversized()) } else { Ok(bytes) }
}

fn page(content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

fn from_reply(reply: &Reply) -> Response {
    let mut body = Vec::with_capacity(256);
    reply.write_line(&mut body);
    let mut response = page(JSON, body);
    *response.status_mut() = reply
        .error
        .as_ref()
        .and_then(|fault| StatusCode::from_u16(fault.code.http_status()).ok())
        .unwrap_or(StatusCode::OK);
    response
}
