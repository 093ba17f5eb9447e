//! Shows other daemons, and this one after a restart, whether work that was begun is still going on.

use std::sync::Arc;
use std::time::Duration;

use tokio_util::task::AbortOnDropHandle;

use super::Store;
use crate::api::Fault;

const BEAT: Duration = Duration::from_millis(500);
/// Work whose daemon has been silent this long is taken to have died with it.
const SILENCE: Duration = Duration::from_secs(3);
const LOOK_EVERY: Duration = Duration::from_millis(20);

/// Beats until it is dropped.
pub struct Pulse {
    pub name: String,
    _beating: AbortOnDropHandle<()>,
}

impl Pulse {
    pub async fn start(store: &Arc<Store>) -> Result<Self, Fault> {
        let name = format!("{:x}-{:x}", jiff::Timestamp::now().as_nanosecond(), fastrand::u64(..));
        let (store, key) = (Arc::clone(store), ("pulse", name.clone()));
        let beat = async move || store.update(&key, SILENCE, |beats: &mut u64| *beats += 1).await;
        beat().await?;
        let beating = tokio::spawn(async move {
            loop {
                tokio::time::sleep(BEAT).await;
                _ = beat().await;
            }
        });
        Ok(Self { name, _beating: AbortOnDropHandle::new(beating) })
    }

    /// Whether the work called `name` goes on. If it does, this waits a moment first, for a caller that will ask again.
    pub async fn goes_on(store: &Store, name: &str) -> Result<bool, Fault> {
        let alive = store.read::<u64>(("pulse", name)).await?.0.is_some();
        if alive {
            tokio::time::sleep(LOOK_EVERY).await;
        }
        Ok(alive)
    }
}
