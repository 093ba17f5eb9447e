//! A tool's `rate_limit`, counted in the store so that daemons share it.

use super::Turn;
use crate::api::Call;
use crate::execute::{Failure, FailureCode, RateLimit};

impl Turn<'_> {
    /// Takes one call from a sliding window. It runs on the real clock, whatever the request's `now`.
    pub(super) async fn spend(&self, limit: RateLimit, call: &Call) -> Result<(), Failure> {
        let (now, window) = (jiff::Timestamp::now().as_millisecond(), limit.per.as_millis() as i64);
        // Calls close in time share an entry, which keeps a large limit small in the store.
        let grain = window / 1000 + 1;
        let take = |spent: &mut Vec<(i64, usize)>| {
            spent.retain(|(then, _)| *then > now - window);
            if spent.iter().map(|(_, calls)| calls).sum::<usize>() >= limit.calls {
                return spent.first().map(|(oldest, _)| oldest + window - now);
            }
            match spent.last_mut().filter(|(then, _)| then / grain == now / grain) {
                Some(latest) => *latest = (now, latest.1 + 1),
                None => spent.push((now, 1)),
            }
            None
        };
        let key = ("rate", &call.tool, self.request.acting_user().filter(|_| limit.by_user));
        match self
            .service
            .store
            .update(key, limit.per, take)
            .await
            .map_err(|fault| FailureCode::Transient.because(fault))?
        {
            Some(wait) => Err(FailureCode::RateLimited.because(format!(
                "the limit is {} calls in {:?}; try again in {} s",
                limit.calls,
                limit.per,
                wait / 1000 + 1
            ))),
            None => Ok(()),
        }
    }
}
