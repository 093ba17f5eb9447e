//! `intentd schema`, `completions` and `man`: descriptions of intentd for other programs.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Subcommand, ValueEnum};

use super::Cli;

#[derive(Subcommand)]
pub enum Describe {
    /// Print the JSON Schema of the registry, or the OpenAPI document
    Schema {
        #[arg(default_value = "registry")]
        of: Subject,
    },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Subject {
    Registry,
    Openapi,
}

impl Describe {
    pub fn run(self) -> Result<ExitCode> {
        let (mut command, mut text) = (Cli::command(), Vec::new());
        match self {
            Self::Schema { of: Subject::Registry } => writeln!(text, "{:#}", intentd::registry::schema())?,
            Self::Schema { of: Subject::Openapi } => writeln!(text, "{:#}", intentd::api::openapi())?,
            Self::Completions { shell } => clap_complete::generate(shell, &mut command, "intentd", &mut text),
            Self::Man => {
                clap_mangen::Man::new(command.clone()).render(&mut text)?;
                for subcommand in
                    command.get_subcommands().filter(|subcommand| subcommand.get_arguments().next().is_some())
                {
                    let mut options = Vec::new();
                    clap_mangen::Man::new(subcommand.clone()).render_options_section(&mut options)?;
                    write!(
                        text,
                        "{}",
                        String::from_utf8(options)?.replace(
                            ".SH OPTIONS",
                            &format!(".SH \"INTENTD {}\"", subcommand.get_name().to_uppercase())
                        )
                    )?;
                }
            }
        }
        std::io::stdout().write_all(&text)?;
        Ok(ExitCode::SUCCESS)
    }
}
