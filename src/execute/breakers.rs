//! Each tool's circuit breaker, which outlives reloads.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

use crate::outbound::Breaker;

/// A breaker, with the fingerprint that its tool had.
type Entry = (u64, Arc<Breaker>);

/// By tool name.
#[derive(Default)]
pub struct Breakers(Mutex<HashMap<Arc<str>, Entry>>);

impl Breakers {
    /// A tool whose `run` has been edited starts afresh, since the edit may be the cure.
    pub(crate) fn of(&self, tool: &Arc<str>, fingerprint: u64) -> Arc<Breaker> {
        let mut breakers = self.0.lock();
        let entry = breakers.entry(Arc::clone(tool)).or_default();
        if entry.0 != fingerprint {
            *entry = (fingerprint, Arc::default());
        }
        Arc::clone(&entry.1)
    }

    pub fn retain(&self, exists: impl Fn(&str) -> bool) {
        self.0.lock().retain(|tool, _| exists(tool));
    }
}
