//! Keeps one client's slow request from stalling the others on its thread.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, LazyLock};

use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::oneshot;

use super::Service;
use crate::api::Request;
use crate::router::{Decision, Query, Router};

/// Reading this many bytes of sentences, or of JSON, may take a millisecond.
pub const SLOW_TEXT: usize = 1 << 10;
pub const SLOW_JSON: usize = 128 << 10;

/// A thread for each core, started when the first long sentence arrives.
static LONG_SENTENCES: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
    let builder = rayon::ThreadPoolBuilder::new().thread_name(|_| "long sentences".into());
    builder.build().expect("a few more threads can be started")
});

impl Service {
    /// What the cheap tiers make of the request's sentence. Each client has one long sentence read at a time.
    pub(super) async fn decide(&self, router: &Arc<Router>, query: &Arc<Query>, request: &Request) -> Decision {
        let text = request.text.as_deref().unwrap_or_default();
        if text.len() <= SLOW_TEXT {
            return router.cascade(query).decide(text);
        }
        let mut ticket = self.slow_work.join(&request.client.to_string());
        ticket.wait().await;
        let (router, query, text) = (Arc::clone(router), Arc::clone(query), text.to_owned());
        let (sender, decision) = oneshot::channel();
        LONG_SENTENCES.spawn_fifo(move || {
            _ = sender.send(catch_unwind(AssertUnwindSafe(|| router.cascade(&query).decide(&text))));
        });
        decision.await.expect("the pool runs every job").unwrap_or_else(|panic| resume_unwind(panic))
    }
}

/// For slow `work` on borrowed data: another thread takes over this one's other tasks first.
#[inline]
pub fn run_aside_if<T>(is_slow: bool, work: impl FnOnce() -> T) -> T {
    let has_threads = |runtime: Handle| runtime.runtime_flavor() == RuntimeFlavor::MultiThread;
    if is_slow && Handle::try_current().is_ok_and(has_threads) { tokio::task::block_in_place(work) } else { work() }
}
