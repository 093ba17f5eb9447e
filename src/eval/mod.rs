//! Routes fixtures and reports how each tier did. It runs no tool.

mod baseline;
mod fixtures;
mod html;
mod judge;
mod report;
mod text;

use std::sync::Arc;
use std::time::Instant;

use futures_util::{StreamExt, stream};

pub use baseline::{Change, changes};
pub use fixtures::{Fixture, load};
pub use html::page;
pub use report::Report;
pub use text::{microseconds, percent, render, table};

use crate::api::Request;
use crate::service::Service;
use crate::tiers::Tier;
use judge::Judged;

/// Fixtures that may wait for the LLM at once.
const SIDE_BY_SIDE: usize = 4;

/// `progress` is called after each fixture.
pub async fn run(service: &Arc<Service>, fixtures: &[Fixture], use_llm: bool, progress: impl Fn()) -> Report {
    let router = service.router();
    let without_llm = |request: &Request| Request {
        max_tier: Some(request.max_tier.unwrap_or(Tier::Fuzzy).min(Tier::Fuzzy)),
        ..request.clone()
    };
    let judge = async |fixture: &Fixture| {
        let request = if use_llm { fixture.request.clone() } else { without_llm(&fixture.request) };
        let started = Instant::now();
        let reply = service.ask(request).await;
        let took = started.elapsed();
        let best = service
            .ask(Request { explain: true, ..without_llm(&fixture.request) })
            .await
            .candidates
            .into_iter()
            .flatten()
            .next();
        progress();
        Judged::new(fixture, &reply, took, best, &router.catalog, use_llm)
    };
    Report::new(stream::iter(fixtures).map(|fixture| judge(fixture)).buffered(SIDE_BY_SIDE).collect().await, &router)
}
