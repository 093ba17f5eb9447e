//! A Redis server that several daemons share.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use arc_swap::ArcSwap;
use redis::aio::MultiplexedConnection;
use redis::{AsyncCommands, AsyncConnectionConfig, Client, ConnectionAddr, ConnectionInfo, InfoDict};
use redis::{IntoConnectionInfo, RedisError, RedisResult, Script};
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
    may_forget: bool,
    /// Emptied by any error, so that the next command finds the server anew, wherever its name now points.
    link: ArcSwap<OnceCell<Link>>,
}

struct Link {
    connection: MultiplexedConnection,
    /// Changes when the server restarts, or another takes its place.
    run_id: String,
}

/// The URL may hold a password.
impl std::fmt::Debug for Redis {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Redis")
    }
}

impl Redis {
    pub fn new(url: &str, may_forget: bool) -> Self {
        Self { url: url.into(), may_forget, link: ArcSwap::default() }
    }

    /// Fails for what waiting will not mend: a wrong URL, password or certificate, or an unfit server.
    pub async fn check(&self) -> Result<()> {
        let is_away = |error: &anyhow::Error| {
            let is_down = |error: &RedisError| error.is_io_error() && !error.to_string().contains("certificate");
            error.downcast_ref().is_some_and(is_down) || error.is::<tokio::time::error::Elapsed>()
        };
        match self.ping().await {
            Err(error) if is_away(&error) => {
                tracing::warn!("Redis does not answer, and is tried again: {error}");
                Ok(())
            }
            outcome => outcome,
        }
    }

    pub async fn ping(&self) -> Result<()> {
        let ping = |mut connection: MultiplexedConnection| async move { connection.ping::<()>().await };
        self.send(ping, |error| !error.is_timeout()).await.map(drop)
    }

    /// The value, and the run of the server that held it.
    pub async fn get(&self, key: &str) -> Result<(Option<String>, String)> {
        let key = &format!("{PREFIX}{key}");
        let get = |mut connection: MultiplexedConnection| async move { connection.get(key).await };
        self.send(get, |error| !error.is_timeout()).await
    }

    pub async fn swap(&self, key: &str, old: Option<&str>, new: &str, ttl: Duration) -> Result<bool> {
        let swap = |mut connection: MultiplexedConnection| async move {
            let (mut swap, ttl) = (SWAP.key(format!("{PREFIX}{key}")), ttl.as_millis().max(1) as u64);
            swap.arg(old.unwrap_or_default()).arg(new).arg(ttl).invoke_async(&mut connection).await
        };
        // A primary that has become a replica refuses the write. After any other error it may have been made.
        Ok(self.send(swap, |error| error.to_string().contains("read only")).await?.0)
    }

    /// The first command after an outage only finds the old connection dead, so one that `may_repeat` is sent again.
    async fn send<T, F: Future<Output = RedisResult<T>>>(
        &self,
        command: impl Fn(MultiplexedConnection) -> F,
        may_repeat: fn(&RedisError) -> bool,
    ) -> Result<(T, String)> {
        let mut is_repeat = false;
        loop {
            let cell = self.link.load_full();
            let link = tokio::time::timeout(TIMEOUT, cell.get_or_try_init(|| self.connect())).await;
            let link = link.context("Redis does not answer")??;
            let error = match command(link.connection.clone()).await {
                Ok(value) => return Ok((value, link.run_id.clone())),
                Err(error) => error,
            };
            self.link.compare_and_swap(&cell, Arc::default());
            if std::mem::replace(&mut is_repeat, true) || !may_repeat(&error) {
                return Err(error.into());
            }
        }
    }

    async fn connect(&self) -> Result<Link> {
        let target =
            self.url.as_str().into_connection_info().context("--state is no valid redis:// or rediss:// URL")?;
        let (mut connection, mut info) = open(target.clone()).await?;
        if field(&info, "role") == "slave" && self.may_forget {
            (connection, info) = open(primary_of(target, &info)?).await?;
        }
        ensure!(
            field(&info, "cluster_enabled") != "1" && field(&info, "redis_mode") != "sentinel",
            "this Redis is a cluster or a sentinel, which intentd does not support; name a primary"
        );
        if let Some(cause) = way_to_forget(&info).filter(|_| !self.may_forget) {
            bail!(
                "this Redis {cause}, so it can lose recent writes and a call could run twice; mend that, or pass --state-may-forget"
            );
        }
        Ok(Link { connection, run_id: field(&info, "run_id") })
    }
}

/// A connection, and what the server says of itself. Some hosts forbid asking.
async fn open(target: ConnectionInfo) -> Result<(MultiplexedConnection, InfoDict)> {
    let config = AsyncConnectionConfig::new().set_response_timeout(Some(TIMEOUT)).set_connection_timeout(Some(TIMEOUT));
    let mut connection = Client::open(target)?.get_multiplexed_async_connection_with_config(&config).await?;
    let info = match redis::cmd("INFO").query_async(&mut connection).await {
        Err(error) if matches!(error.code(), Some("NOPERM" | "ERR")) => InfoDict::new(""),
        info => info?,
    };
    Ok((connection, info))
}

fn field(info: &InfoDict, name: &str) -> String {
    info.get(name).unwrap_or_default()
}

/// The server that a replica follows.
fn primary_of(replica: ConnectionInfo, info: &InfoDict) -> Result<ConnectionInfo> {
    let mut address = replica.addr().clone();
    if let ConnectionAddr::Tcp(host, port) | ConnectionAddr::TcpTls { host, port, .. } = &mut address {
        (*host, *port) = (field(info, "master_host"), field(info, "master_port").parse()?);
    }
    Ok(replica.set_addr(address))
}

fn way_to_forget(info: &InfoDict) -> Option<&'static str> {
    let is = |name: &str, value: &str| field(info, name) == value;
    let ways = [
        (info.is_empty(), "does not answer INFO"),
        (!is("role", "master") || !is("connected_slaves", "0"), "is replicated, and may fail over"),
        (!is("aof_enabled", "1"), "has no append-only file (it needs `appendonly yes`)"),
        (
            !is("maxmemory", "0") && !is("maxmemory_policy", "noeviction"),
            "evicts keys (it needs `maxmemory-policy noeviction`)",
        ),
    ];
    ways.into_iter().find(|(holds, _)| *holds).map(|(_, cause)| cause)
}
