//! The commands, one to a file.

mod chat;
mod check;
mod client;
mod describe;
mod eval;
mod forecast;
mod import;
mod init;
mod logging;
mod mcp;
mod route;
mod serve;
mod show;
mod stats;
mod suggest;
mod terminal;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use clap::{Args, Parser, Subcommand};
use intentd::daemon::Socket;
use intentd::service::{Loader, Service, StatePlace};

use terminal::print;
pub use terminal::remark;

const DEFAULT_SOCKET: &str = "intentd.sock";

/// Turns a sentence into validated tool calls: regex first, learned keywords next, an LLM last.
#[derive(Parser)]
#[command(name = "intentd", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    logging: logging::Logging,
}

#[derive(Subcommand)]
enum Command {
    /// Answer on a Unix socket, and reload the registry as it changes
    Serve(serve::Serve),
    /// Route one sentence, or one a line from standard input
    Route(route::Route),
    /// Route fixtures, and report each tier's hit rate, precision and latency
    Eval(eval::Eval),
    /// Report every problem in the registry
    Check(check::Check),
    /// Talk to the tools in a terminal, running those that have `run`
    Chat(chat::Chat),
    /// Show a running daemon's counters
    Stats(stats::Stats),
    /// Print or add examples from the LLM tier's decisions
    Suggest(suggest::Suggest),
    /// Write a small registry and fixtures to start from
    Init(init::Init),
    /// Convert another system's tools or intents to a registry
    Import(import::Import),
    /// Serve the tools over MCP, on standard input and output
    Mcp(mcp::Mcp),
    #[command(flatten)]
    Describe(describe::Describe),
}

#[derive(Args)]
struct RegistryArgs {
    /// The registry
    #[arg(short, long, value_name = "FILE", env = "INTENTD_REGISTRY", default_value = "registry.yaml")]
    registry: PathBuf,
    /// A folder, a SQLite file or a redis:// or rediss:// URL [default: a folder for each registry under ~/.local/state/intentd]
    #[arg(long, value_name = "PLACE", env = "INTENTD_STATE", hide_env_values = true)]
    state: Option<String>,
    /// Accept a Redis that can lose recent writes, after which a call with an idempotency key may run twice
    #[arg(long, env = "INTENTD_STATE_MAY_FORGET", value_parser = BoolishValueParser::new())]
    state_may_forget: bool,
}

impl RegistryArgs {
    fn place(&self) -> StatePlace {
        StatePlace::new(&self.registry, self.state.as_deref()).may_forget(self.state_may_forget)
    }

    fn open(&self) -> Result<Arc<Service>> {
        self.open_with(self.place(), Loader::PATIENCE)
    }

    fn open_with(&self, state: StatePlace, patience: Duration) -> Result<Arc<Service>> {
        let (service, warnings) = Service::open_within(&self.registry, state, patience)?;
        if warnings.warnings > 0 {
            tracing::warn!(
                "the registry has {}, which `intentd check` shows; the first is {}",
                intentd::eval::counted(warnings.warnings as u64, "warning"),
                warnings.summary
            );
        }
        Ok(service)
    }
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        let is_daemon = matches!(self.command, Command::Serve(_));
        let inherited = if is_daemon { Socket::inherited()? } else { None };
        self.logging.start(is_daemon)?;
        let runtime = if is_daemon {
            tokio::runtime::Builder::new_multi_thread()
        } else {
            tokio::runtime::Builder::new_current_thread()
        }
        .enable_all()
        .build()?;
        let code = runtime.block_on(async {
            match self.command {
                Command::Serve(command) => command.run(inherited).await,
                Command::Init(command) => command.run(),
                Command::Import(command) => command.run(),
                Command::Mcp(command) => command.run().await,
                Command::Describe(command) => command.run(),
                Command::Route(command) => command.run().await,
                Command::Eval(command) => command.run().await,
                Command::Check(command) => command.run(),
                Command::Suggest(command) => command.run().await,
                Command::Chat(command) => command.run().await,
                Command::Stats(command) => command.run().await,
            }
        });
        runtime.shutdown_background();
        code
    }
}

fn exit_code(success: bool) -> ExitCode {
    if success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Overwrites nothing.
fn create_file(path: &Path, text: &str) -> Result<()> {
    std::fs::File::create_new(path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))
}
