//! The commands, one to a file.

mod chat;
mod check;
mod client;
mod eval;
mod logging;
mod route;
mod serve;
mod show;
mod stats;
mod suggest;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use intentd::service::{Service, StatePlace};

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
}

#[derive(Args)]
struct RegistryArgs {
    /// The registry
    #[arg(short, long, value_name = "FILE", env = "INTENTD_REGISTRY", default_value = "registry.yaml")]
    registry: PathBuf,
    /// A folder, a SQLite file or a redis:// URL [default: a folder for each registry under ~/.local/state/intentd]
    #[arg(long, value_name = "PLACE", env = "INTENTD_STATE", hide_env_values = true)]
    state: Option<String>,
}

impl RegistryArgs {
    fn place(&self) -> StatePlace {
        StatePlace::new(&self.registry, self.state.as_deref())
    }

    fn open(&self) -> Result<Arc<Service>> {
        self.open_with(self.place())
    }

    fn open_with(&self, state: StatePlace) -> Result<Arc<Service>> {
        let (service, warnings) = Service::open(&self.registry, state)?;
        if warnings.warnings > 0 {
            tracing::warn!(
                "the registry has {} warnings, which `intentd check` shows; the first is {}",
                warnings.warnings,
                warnings.summary
            );
        }
        Ok(service)
    }
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        let is_daemon = matches!(self.command, Command::Serve(_));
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
                Command::Serve(command) => command.run().await,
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

/// Prints a line. Unlike `println!`, it does not panic when the pipe is closed.
fn print(line: impl std::fmt::Display) -> std::io::Result<()> {
    use std::io::Write;
    writeln!(std::io::stdout(), "{line}")
}
