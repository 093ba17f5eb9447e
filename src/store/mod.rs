//! Values that expire, under keys. A backend needs only to read one and to replace it if it is
//! unchanged; serial turns, rate limits and idempotency are all built on those two.

mod pulse;
mod redis;
mod seal;
mod sqlite;

use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use pulse::Pulse;
pub use seal::{Sealed, digest};

use crate::api::{ErrorCode, Fault};

/// The version of every stored value. `docs/conversations.md` describes the format.
const FORMAT: u32 = 1;
const PROBE_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub enum Store {
    Sqlite(sqlite::Sqlite),
    Redis(redis::Redis),
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: u32,
    value: T,
}

/// A value as it was read, which a later write must find unchanged.
#[derive(Clone, Debug)]
pub struct Slot {
    key: String,
    seen: Option<String>,
    /// Names the run of a server that a restart could have set back. None for a store that cannot be.
    pub server_run: Option<String>,
}

fn unavailable(cause: impl std::fmt::Display) -> Fault {
    tracing::error!("the store failed: {cause}");
    Fault::new(ErrorCode::StoreUnavailable, format!("the store failed: {cause}"))
}

impl Store {
    /// The file is made on first use.
    pub fn sqlite(path: std::io::Result<PathBuf>) -> Self {
        Self::Sqlite(sqlite::Sqlite::new(path.map(Some).map_err(|error| error.to_string())))
    }

    pub fn in_memory() -> Self {
        Self::Sqlite(sqlite::Sqlite::new(Ok(None)))
    }

    /// The server is reached on first use.
    pub fn redis(url: &str, may_forget: bool) -> Self {
        Self::Redis(redis::Redis::new(url, may_forget))
    }

    /// Fails if the store is set up wrongly, and not if it is only away.
    pub async fn check(&self) -> anyhow::Result<()> {
        match self {
            Self::Sqlite(_) => Ok(()),
            Self::Redis(redis) => redis.check().await,
        }
    }

    /// It answers quickly enough for a health check, and makes no file.
    pub async fn is_up(&self) -> bool {
        match self {
            Self::Sqlite(sqlite) => !sqlite.has_failed(),
            Self::Redis(redis) => matches!(tokio::time::timeout(PROBE_TIMEOUT, redis.ping()).await, Ok(Ok(()))),
        }
    }

    /// Takes values that have been replaced off the disk, as far as the backend allows.
    pub async fn erase_replaced(&self) {
        if let Self::Sqlite(sqlite) = self {
            _ = sqlite.empty_journal().await;
        }
    }

    /// `key` is a kind and what names one of that kind.
    pub async fn read<T: DeserializeOwned>(&self, key: impl Serialize) -> Result<(Option<T>, Slot), Fault> {
        let key = serde_json::to_string(&key).map_err(unavailable)?;
        let seen = match self {
            Self::Sqlite(sqlite) => sqlite.get(&key).await.map(|seen| (seen, None)),
            Self::Redis(redis) => redis.get(&key).await.map(|(seen, run)| (seen, Some(run))),
        };
        let (seen, server_run) = seen.map_err(unavailable)?;
        let decode = |text: &str| match serde_json::from_str::<Envelope<&serde_json::value::RawValue>>(text)
            .map_err(unavailable)?
        {
            Envelope { format: FORMAT, value } => serde_json::from_str(value.get()).map_err(unavailable),
            Envelope { format, .. } => {
                Err(unavailable(format!("it holds format {format}, and this intentd reads {FORMAT}")))
            }
        };
        Ok((seen.as_deref().map(decode).transpose()?, Slot { key, seen, server_run }))
    }

    /// Whether the slot was unchanged and now holds `value`. A `durable` write survives a power cut.
    pub async fn replace(
        &self,
        slot: &mut Slot,
        value: &impl Serialize,
        ttl: Duration,
        durable: bool,
    ) -> Result<bool, Fault> {
        let new = serde_json::to_string(&Envelope { format: FORMAT, value }).map_err(unavailable)?;
        let replaced = match self {
            Self::Sqlite(sqlite) => sqlite.swap(&slot.key, slot.seen.as_deref(), &new, ttl, durable).await,
            Self::Redis(redis) => redis.swap(&slot.key, slot.seen.as_deref(), &new, ttl).await,
        };
        let replaced = replaced.map_err(unavailable)?;
        if replaced {
            slot.seen = Some(new);
        }
        Ok(replaced)
    }

    /// Changes a value, starting over if another writer comes between.
    pub async fn update<T, R>(
        &self,
        key: impl Serialize,
        ttl: Duration,
        change: impl Fn(&mut T) -> R,
    ) -> Result<R, Fault>
    where
        T: Default + Serialize + DeserializeOwned,
    {
        loop {
            let (value, mut slot) = self.read(&key).await?;
            let mut value = value.unwrap_or_default();
            let outcome = change(&mut value);
            if self.replace(&mut slot, &value, ttl, false).await? {
                return Ok(outcome);
            }
        }
    }
}
