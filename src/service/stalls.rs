//! Keeps one client's slow request from stalling the others on its thread.

use std::future::poll_fn;
use std::task::Context;

use futures_util::FutureExt;
use tokio::runtime::{Handle, RuntimeFlavor};

use crate::api::Request;

/// Reading this many bytes of sentences, or of JSON, may take a millisecond.
pub const SLOW_TEXT: usize = 1 << 10;
pub const SLOW_JSON: usize = 128 << 10;

pub fn is_slow(request: &Request) -> bool {
    request.text.as_ref().is_some_and(|text| text.len() > SLOW_TEXT)
        || request.weight > if request.lists.is_some() { SLOW_TEXT } else { SLOW_JSON }
}

/// Before slow `work`, another thread takes over this one's other tasks.
#[inline]
pub fn run_aside_if<T>(is_slow: bool, work: impl FnOnce() -> T) -> T {
    let has_threads = |runtime: Handle| runtime.runtime_flavor() == RuntimeFlavor::MultiThread;
    if is_slow && Handle::try_current().is_ok_and(has_threads) { tokio::task::block_in_place(work) } else { work() }
}

/// The same for each step of a future.
pub fn poll_aside_if<F: Future + Unpin>(is_slow: bool, mut work: F) -> impl Future<Output = F::Output> {
    poll_fn(move |context: &mut Context| run_aside_if(is_slow, || work.poll_unpin(context)))
}
