//! A circuit breaker: after a run of failures it fails fast, then lets one attempt probe.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

const FAILURES_TO_OPEN: u32 = 5;
const PAUSE: Duration = Duration::from_secs(5);
const LONGEST_HOLD: Duration = Duration::from_secs(3600);

#[derive(Debug, Default)]
pub struct Breaker(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    failures: u32,
    open_until: Option<Instant>,
    probing: bool,
    /// The server has asked for nothing to be sent before this.
    held_until: Option<Instant>,
}

/// Leave to make one attempt. Dropped unreported, it counts for nothing.
pub struct Attempt<'a> {
    breaker: &'a Breaker,
    is_probe: bool,
}

impl Breaker {
    pub fn admit(&self) -> Option<Attempt<'_>> {
        let mut state = self.0.lock();
        let is_probe = state.open_until.is_some();
        if state.probing || state.open_until.max(state.held_until).is_some_and(|until| Instant::now() < until) {
            return None;
        }
        state.probing = is_probe;
        Some(Attempt { breaker: self, is_probe })
    }

    /// Admits nothing for as long as a `Retry-After` says.
    pub fn hold(&self, wait: Duration) {
        let mut state = self.0.lock();
        state.held_until = state.held_until.max(Some(Instant::now() + wait.min(LONGEST_HOLD)));
    }

    /// Why an attempt is not admitted, of a server called `name`.
    pub fn refusal(&self, name: &str) -> String {
        match self.0.lock().held_until.and_then(|until| until.checked_duration_since(Instant::now())) {
            Some(wait) => format!("{name} has asked to be left alone; it is tried again in {} s", wait.as_secs() + 1),
            None => format!("{name} keeps failing, so the circuit breaker is open for a few seconds"),
        }
    }
}

impl Attempt<'_> {
    pub fn report(self, healthy: bool) {
        let mut state = self.breaker.0.lock();
        state.failures = if healthy { 0 } else { state.failures.saturating_add(1) };
        state.open_until = (state.failures >= FAILURES_TO_OPEN).then(|| Instant::now() + PAUSE);
    }
}

impl Drop for Attempt<'_> {
    fn drop(&mut self) {
        if self.is_probe {
            self.breaker.0.lock().probing = false;
        }
    }
}

/// How long to wait before retry number `retry`, from 0: doubling, with jitter.
pub fn backoff(retry: u32) -> Duration {
    Duration::from_millis(100 << retry.min(6)).mul_f64(1.0 + fastrand::f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn opens_then_lets_one_attempt_probe() {
        let breaker = Breaker::default();
        (0..FAILURES_TO_OPEN).for_each(|_| breaker.admit().unwrap().report(false));
        assert!(breaker.admit().is_none());

        tokio::time::advance(PAUSE).await;
        let abandoned = breaker.admit().unwrap();
        assert!(breaker.admit().is_none());
        drop(abandoned);
        breaker.admit().unwrap().report(false);
        assert!(breaker.admit().is_none());

        tokio::time::advance(PAUSE).await;
        breaker.admit().unwrap().report(true);
        assert!(breaker.admit().zip(breaker.admit()).is_some());
    }
}
