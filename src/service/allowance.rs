//! One bound on the memory that requests hold while they arrive or wait.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::api::{ErrorCode, Fault, Request};

const MOST_IN_FLIGHT: usize = 16_384;
/// A request counts once for each of these that it holds, so together they hold 256 MiB.
const UNIT: usize = 16 << 10;
const PROMPT: usize = 64 << 10;
/// A connection may buffer this much without asking.
const OWN_BUFFER: usize = 128 << 10;

pub struct Allowance(Arc<Semaphore>);

/// Given back when it is dropped.
pub struct Reservation(OwnedSemaphorePermit);

impl Default for Allowance {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MOST_IN_FLIGHT)))
    }
}

impl Allowance {
    fn reserve(&self, bytes: usize) -> Result<Reservation, Fault> {
        let units = bytes.div_ceil(UNIT).clamp(1, MOST_IN_FLIGHT) as u32;
        Arc::clone(&self.0).try_acquire_many_owned(units).map(Reservation).map_err(|_| {
            let message = format!("the limit on requests in flight is reached: {MOST_IN_FLIGHT} of them, or 256 MiB");
            Fault::new(ErrorCode::Overloaded, message)
        })
    }

    /// For a request that waits. One that may reach the LLM also holds its prompt.
    pub fn admit(&self, request: &Request, may_reach_llm: bool) -> Result<Reservation, Fault> {
        self.reserve(request.weight.max(if may_reach_llm { PROMPT } else { 0 }))
    }

    /// Makes `held` cover a request of which `bytes` have arrived.
    pub fn cover(&self, held: &mut Option<Reservation>, bytes: usize) -> Result<(), Fault> {
        let covered = OWN_BUFFER + held.as_ref().map_or(0, |held| held.0.num_permits() * UNIT);
        if bytes <= OWN_BUFFER {
            *held = None;
        } else if bytes > covered {
            let more = self.reserve(bytes - covered)?;
            match held {
                Some(held) => held.0.merge(more.0),
                None => *held = Some(more),
            }
        }
        Ok(())
    }
}
