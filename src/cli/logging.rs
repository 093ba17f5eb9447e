//! Logs go to standard error. They hold no sentence, argument or key.

use std::io::IsTerminal;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use tracing_subscriber::EnvFilter;

#[derive(Args)]
pub struct Logging {
    /// What to log: error, warn, info or debug [default: info for serve, else warn]
    #[arg(long, global = true, value_name = "LEVEL", env = "INTENTD_LOG")]
    log: Option<String>,
    #[arg(long, global = true, value_name = "FORMAT", env = "INTENTD_LOG_FORMAT", default_value = "text")]
    log_format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Logging {
    pub fn start(&self, is_daemon: bool) -> Result<()> {
        // Libraries log what they send, so a bare level is intentd's own.
        let level = self.log.as_deref().unwrap_or(if is_daemon { "info" } else { "warn" });
        let filter =
            EnvFilter::try_new(if level.contains('=') { level.into() } else { format!("error,intentd={level}") })
                .context("--log")?;
        let colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let logs = tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_writer(std::io::stderr)
            .with_target(false)
            .with_ansi(colour)
            .log_internal_errors(false);
        match self.log_format {
            Format::Text => logs.init(),
            Format::Json => logs.json().flatten_event(true).init(),
        }
        if is_daemon {
            // A panic's message may quote the sentence.
            std::panic::set_hook(Box::new(|panic| {
                tracing::error!(place = panic.location().map(ToString::to_string), "panicked")
            }));
        }
        Ok(())
    }
}
