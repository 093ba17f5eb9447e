//! The `intentd` command.

mod cli;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use intentd::registry::Report;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::Cli::parse().run().unwrap_or_else(|error| {
        let message = match (error.downcast_ref::<Report>(), error.downcast_ref::<std::io::Error>()) {
            (_, Some(error)) if error.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            (Some(report), _) => report.to_string(),
            _ => format!("error: {error:#}"),
        };
        cli::remark(message);
        ExitCode::FAILURE
    })
}
