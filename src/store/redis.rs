//! A Redis server that several daemons share.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{AsyncCommands, Client, Script};
use tokio::sync::OnceCell;

const PREFIX: &str = "intentd:";
const TIMEOUT: Duration = Duration::from_secs(2);

/// A value that has expired counts as unchanged.
static SWAP: LazyLock<Script> = LazyLock::new(|| {
    Script::new(
        "local current = redis.call('GET', KEYS[1])
         if current and current ~= ARGV[1] then return 0 end
         redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
         return 1",
    )
});

pub struct Redis {
    url: String,
    connection: OnceCell<ConnectionManager>,
}

/// The URL may hold a password.
impl std::fmt::Debug for Redis {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Redis")
    }
}

impl Redis {
    pub fn new(url: &str) -> Self {
        Self { url: url.into(), connection: OnceCell::new() }
    }

    async fn connection(&self) -> Result<ConnectionManager> {
        // A request fails at once while the server is away, and the next one tries again.
        let config = ConnectionManagerConfig::new()
            .set_number_of_retries(0)
            .set_response_timeout(Some(TIMEOUT))
            .set_connection_timeout(Some(TIMEOUT));
        let connect = || async { Client::open(self.url.as_str())?.get_connection_manager_with_config(config).await };
        Ok(self.connection.get_or_try_init(connect).await?.clone())
    }

    pub async fn get(&self, key: &str) -> Result<Option<String>> {
        let (mut connection, key) = (self.connection().await?, format!("{PREFIX}{key}"));
        // The first command after an outage only finds the old connection dead.
        match connection.get(&key).await {
            Err(error) if error.is_io_error() && !error.is_timeout() => Ok(connection.get(&key).await?),
            value => Ok(value?),
        }
    }

    pub async fn swap(&self, key: &str, old: Option<&str>, new: &str, ttl: Duration) -> Result<bool> {
        let mut swap = SWAP.key(format!("{PREFIX}{key}"));
        Ok(swap
            .arg(old.unwrap_or_default())
            .arg(new)
            .arg(ttl.as_millis().max(1) as u64)
            .invoke_async(&mut self.connection().await?)
            .await?)
    }
}
