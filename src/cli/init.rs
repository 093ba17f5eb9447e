//! `intentd init`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::{create_file, print};

const FILES: [(&str, &str); 2] = [
    ("registry.yaml", include_str!("starter/registry.yaml")),
    ("fixtures/starter.jsonl", include_str!("starter/fixtures.jsonl")),
];

#[derive(Args)]
pub struct Init {
    /// Where to write them
    #[arg(default_value = ".")]
    folder: PathBuf,
}

impl Init {
    pub fn run(self) -> Result<ExitCode> {
        for path in FILES.map(|(name, _)| self.folder.join(name)) {
            ensure!(path.symlink_metadata().is_err(), "{} exists already, so nothing was written", path.display());
        }
        std::fs::create_dir_all(self.folder.join("fixtures"))
            .with_context(|| format!("cannot write in {}", self.folder.display()))?;
        for (name, text) in FILES {
            create_file(&self.folder.join(name), text)?;
        }
        print("Wrote registry.yaml and fixtures/starter.jsonl. Next: intentd eval, or intentd serve.")?;
        Ok(ExitCode::SUCCESS)
    }
}
