//! What every outgoing HTTP request has in common.

use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, Response, Url, redirect};

/// A client for `url`. It follows no redirect, so a key in a header reaches that host alone.
pub fn client(url: &Url) -> Result<Client, String> {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    let mut builder =
        Client::builder().redirect(redirect::Policy::none()).user_agent(concat!("intentd/", env!("CARGO_PKG_VERSION")));
    if is_local {
        builder = builder.no_proxy();
    }
    if url.scheme() == "http" {
        // Loading the system's certificates is slow, and fails in a container that has none.
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(|error| format!("cannot set up an HTTP client: {error}"))
}

/// What went wrong at the bottom of `error`, without the URL, which may hold a secret.
pub fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    std::iter::successors(Some(&error as &dyn Error), |error| (*error).source())
        .last()
        .map(ToString::to_string)
        .unwrap_or_default()
}

/// At most `limit` bytes of the body, and whether there were more.
pub async fn read_bounded(mut response: Response, limit: usize) -> reqwest::Result<(Vec<u8>, bool)> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > limit {
            body.truncate(limit);
            return Ok((body, true));
        }
    }
    Ok((body, false))
}

/// How long the server asks its client to wait.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let until = |date: &str| {
        Some(jiff::fmt::rfc2822::parse(date).ok()?.timestamp().duration_since(jiff::Timestamp::now()).as_secs_f64())
    };
    let milliseconds = header("retry-after-ms").and_then(|wait| wait.parse::<f64>().ok()).map(|wait| wait / 1000.0);
    let seconds =
        milliseconds.or_else(|| header("retry-after").and_then(|wait| wait.parse().ok().or_else(|| until(wait))))?;
    Duration::try_from_secs_f64(seconds.max(0.0)).ok()
}
