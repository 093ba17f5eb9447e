//! Reaches a router, in this process or in a daemon.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use intentd::api::{Reply, Request};
use intentd::service::Service;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

use super::RegistryArgs;

#[derive(Args)]
pub struct Target {
    #[command(flatten)]
    registry: RegistryArgs,
    /// Ask the daemon on this socket, in place of loading the registry
    #[arg(long, value_name = "PATH", env = "INTENTD_SOCKET", num_args = 1)]
    socket: Option<PathBuf>,
}

pub enum Client {
    Local(Arc<Service>),
    Daemon(BufReader<UnixStream>),
}

impl Target {
    pub async fn reach(&self) -> Result<Client> {
        match &self.socket {
            Some(socket) => Client::connect(socket).await,
            None => self.registry.open().map(Client::Local),
        }
    }
}

impl Client {
    pub async fn connect(socket: &Path) -> Result<Self> {
        let stream = UnixStream::connect(socket)
            .await
            .with_context(|| format!("no daemon answers on {}; start one with `intentd serve`", socket.display()))?;
        Ok(Self::Daemon(BufReader::new(stream)))
    }

    pub async fn ask(&mut self, request: Request) -> Result<Reply> {
        let stream = match self {
            Self::Local(service) => return Ok(service.ask(request).await),
            Self::Daemon(stream) => stream,
        };
        // Not an io::Error, which a closed pipe on standard output also is.
        let gone = |error| anyhow!("lost the daemon: {error}");
        let mut line = serde_json::to_string(&request)? + "\n";
        stream.write_all(line.as_bytes()).await.map_err(gone)?;
        line.clear();
        ensure!(stream.read_line(&mut line).await.map_err(gone)? > 0, "the daemon closed the connection");
        serde_json::from_str(&line).context("the daemon's reply is not intentd's")
    }
}
