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
pub use text::{counted, microseconds, percent, render, table};

use crate::api::{HostResult, Op, Request};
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
        if let Some((call, result)) = reply.calls.last().zip(fixture.result.clone()) {
            let results = vec![HostResult { id: call.id, result, error: None }];
            service.ask(Request { op: Op::Result, results, ..fixture.request.clone() }).await;
        }
        // A turn that leans on others has no candidates of its own.
        let alone = Request { explain: true, ..without_llm(&fixture.request) };
        let explained = if alone.conversation.is_none() { Some(service.ask(alone).await) } else { None };
        progress();
        Judged::new(fixture, &reply, took, explained.as_ref(), &router.catalog, use_llm)
    };
    let in_turn =
        async |fixtures: &[Fixture]| stream::iter(fixtures).then(|fixture| judge(fixture)).collect::<Vec<_>>().await;
    let conversations =
        fixtures.chunk_by(|a, b| a.request.conversation.is_some() && a.request.conversation == b.request.conversation);
    Report::new(stream::iter(conversations).map(|turns| in_turn(turns)).buffered(SIDE_BY_SIDE).concat().await, &router)
}
