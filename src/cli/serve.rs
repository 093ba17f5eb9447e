//! `intentd serve`.

use std::os::unix::net::UnixListener;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use intentd::api::{Op, Request};
use intentd::daemon::{self, Socket, Watch};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use sd_notify::NotifyState;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

use super::{DEFAULT_SOCKET, RegistryArgs};

/// Compiling gives way to requests.
const COMPILER_NICENESS: i32 = 10;
/// An MCP server that is slower to start adds its tools later.
const MCP_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    registry: RegistryArgs,
    /// Where to listen
    #[arg(long, value_name = "PATH", env = "INTENTD_SOCKET", default_value = DEFAULT_SOCKET)]
    socket: PathBuf,
    /// The socket's permissions, such as 660 for a neighbour in the same group
    #[arg(long, value_name = "OCTAL", env = "INTENTD_SOCKET_MODE", default_value = "600", value_parser = octal)]
    socket_mode: u32,
    /// Also serve HTTP and the console on this TCP address, to those with a token (INTENTD_TOKEN)
    #[arg(long, value_name = "ADDR", env = "INTENTD_LISTEN")]
    listen: Option<String>,
}

fn octal(text: &str) -> Result<u32, &'static str> {
    u32::from_str_radix(text, 8).ok().filter(|mode| *mode <= 0o777).ok_or("expected three octal digits, such as 660")
}

/// The usual soft limit, 1,024, is below the limit on connections.
fn raise_descriptor_limit() {
    const ENOUGH: u64 = 16_384;
    let limit = getrlimit(Resource::Nofile);
    let current = limit.current.map(|current| current.max(limit.maximum.unwrap_or(ENOUGH).min(ENOUGH)));
    _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
}

impl Serve {
    pub async fn run(self, inherited: Option<UnixListener>) -> Result<ExitCode> {
        // Only on Linux is niceness a thread's own.
        let be_nice = |_| _ = cfg!(target_os = "linux").then(|| rustix::process::nice(COMPILER_NICENESS));
        let compilers = rayon::ThreadPoolBuilder::new().thread_name(|_| "compiler".into()).start_handler(be_nice);
        compilers.build_global()?;
        raise_descriptor_limit();
        let mut hangup = signal(SignalKind::hangup())?;
        let service = self.registry.open_with(self.registry.place(), MCP_PATIENCE)?;
        service.check_store().await?;
        let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        intentd::service::release_memory();
        tokio::spawn(Watch::start(Arc::clone(&service)).run());

        let mut network = None;
        if let Some(address) = &self.listen {
            let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
            tracing::info!("the console is at http://{}/", listener.local_addr()?);
            network = Some((listener, daemon::host_token(&self.registry.place())?));
        }
        let socket = inherited.map_or_else(|| Socket::bind(&self.socket, self.socket_mode), Socket::adopt)?;
        _ = sd_notify::notify(&[NotifyState::Ready]);
        let router = service.router();
        tracing::info!(socket = %self.socket.display(), tools = router.catalog.tools.len(), revision = %router.revision, "listening");
        drop(router);

        let reloading = Arc::clone(&service);
        tokio::spawn(async move {
            while hangup.recv().await.is_some() {
                reloading.ask(Request { op: Op::Reload, ..Request::default() }).await;
            }
        });
        let stop = async {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
            _ = sd_notify::notify(&[NotifyState::Stopping]);
        };
        daemon::serve(service, socket, network, stop).await;
        Ok(ExitCode::SUCCESS)
    }
}
