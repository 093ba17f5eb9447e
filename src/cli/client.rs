//! Reaches a router, in this process or in a daemon.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use intentd::api::{Reply, Request, Roles};
use intentd::service::Service;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::sync::Mutex;

use super::RegistryArgs;

#[derive(Args)]
pub struct Target {
    #[command(flatten)]
    registry: RegistryArgs,
    /// Ask the daemon on this socket, in place of loading the registry
    #[arg(long, value_name = "PATH", env = "INTENTD_SOCKET")]
    socket: Option<PathBuf>,
}

#[derive(Args)]
pub struct Speaker {
    /// Who speaks
    #[arg(long, value_name = "NAME", env = "INTENTD_USER")]
    user: Option<String>,
    /// A role to speak in; may be repeated
    #[arg(long, value_name = "NAME", env = "INTENTD_ROLE", value_delimiter = ',')]
    role: Vec<String>,
}

impl Speaker {
    pub fn request(&self) -> Request {
        Request { user: self.user.clone(), role: Some(Roles::Several(self.role.clone())), ..Request::default() }
    }
}

pub enum Client {
    Local(Arc<Service>),
    /// A socket, and the connections to it that are idle.
    Daemon(PathBuf, Mutex<Vec<BufReader<UnixStream>>>),
}

impl Target {
    pub async fn reach(&self) -> Result<Client> {
        match &self.socket {
            Some(socket) => Client::connect(socket).await,
            None => self.registry.open().map(Client::Local),
        }
    }
}

async fn connect(socket: &Path) -> Result<BufReader<UnixStream>> {
    let absent = || format!("no daemon answers on {}; start one with `intentd serve`", socket.display());
    UnixStream::connect(socket).await.map(BufReader::new).with_context(absent)
}

impl Client {
    pub async fn connect(socket: &Path) -> Result<Self> {
        Ok(Self::Daemon(socket.into(), Mutex::new(vec![connect(socket).await?])))
    }

    pub async fn ask(&self, request: Request) -> Result<Reply> {
        let (socket, idle) = match self {
            Self::Local(service) => return Ok(service.ask(request).await),
            Self::Daemon(socket, idle) => (socket, idle),
        };
        let stream = idle.lock().await.pop();
        let mut stream = if let Some(stream) = stream { stream } else { connect(socket).await? };
        // Not an io::Error, which a closed pipe on standard output also is.
        let gone = |error| anyhow!("lost the daemon: {error}");
        let mut line = serde_json::to_string(&request)? + "\n";
        stream.write_all(line.as_bytes()).await.map_err(gone)?;
        line.clear();
        ensure!(stream.read_line(&mut line).await.map_err(gone)? > 0, "the daemon closed the connection");
        idle.lock().await.push(stream);
        serde_json::from_str(&line).context("the daemon's reply is not intentd's")
    }
}
