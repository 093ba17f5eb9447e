//! Trained models by a hash of what they were trained on, so that a reload learns only what has changed.

use std::any::Any;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use parking_lot::Mutex;

/// A model, and whether this load has wanted it.
type Entry = (Arc<dyn Any + Send + Sync>, bool);

#[derive(Default)]
pub struct Memo(Mutex<HashMap<u64, Entry>>);

impl Memo {
    pub fn key(input: impl Hash) -> u64 {
        FixedState::with_seed(0).hash_one(input)
    }

    pub fn get_or<T: Send + Sync + 'static>(&self, key: u64, train: impl FnOnce() -> T) -> Arc<T> {
        let kept = self.0.lock().get(&key).and_then(|(model, _)| Arc::clone(model).downcast().ok());
        let model = kept.unwrap_or_else(|| Arc::new(train()));
        self.0.lock().insert(key, (Arc::clone(&model) as _, true));
        model
    }

    /// Forgets what no one has wanted since the last sweep.
    pub fn sweep(&self) {
        self.0.lock().retain(|_, (_, is_wanted)| std::mem::take(is_wanted));
    }
}
