//! A mock LLM that mostly answers, and otherwise stalls, fails, hangs up or talks nonsense.

use std::io;
use std::net::SocketAddr;

use anyhow::Result;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use serde_json::json;
use tokio::net::TcpListener;

pub async fn start() -> Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            // With no idle connections, the daemon's descriptors can be counted exactly.
            tokio::spawn(
                http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(stream), service_fn(respond)),
            );
        }
    });
    Ok(address)
}

async fn respond(request: Request<Incoming>) -> io::Result<Response<String>> {
    request.collect().await.map_err(io::Error::other)?;
    let says = |content: &str| json!({"choices": [{"message": {"content": content}}]}).to_string();
    let (status, body) = match fastrand::u8(..20) {
        0 => std::future::pending().await,
        1 => return Err(io::Error::other("hanging up")),
        2 => (500, String::new()),
        3 => (200, "<html>".into()),
        4 => (200, says(r#"{"name": "no_such_tool", "arguments": {}}"#)),
        5..12 => (200, says(r#"{"name": "music_play", "arguments": {}}"#)),
        _ => (200, says("No tool fits.")),
    };
    Response::builder().status(status).body(body).map_err(io::Error::other)
}
