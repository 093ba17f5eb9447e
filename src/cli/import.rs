//! `intentd import`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use intentd::files::Source;
use intentd::registry::Registry;
use intentd::router::Router;

use super::{create_file, exit_code, print, remark};

#[derive(Args)]
pub struct Import {
    /// Write the registry to this new file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// OpenAI or Anthropic tool lists, OpenAPI documents, Home Assistant sentences, Rasa NLU data, CSV of text and tool, .jsonl logs of calls, or folders of YAML and JSON files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

impl Import {
    pub fn run(self) -> Result<ExitCode> {
        let folder = self.output.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let (text, left_out) = intentd::import::convert(&self.files, folder)?;
        left_out.iter().for_each(|note| remark(format_args!("not carried over: {note}")));
        match &self.output {
            Some(path) => create_file(path, &text)?,
            None => print(text.trim_end())?,
        }
        let compiled =
            Router::compile(Registry::parse(Source { path: self.output.unwrap_or("the output".into()), text }), &[]);
        Ok(exit_code(
            compiled
                .inspect_err(|problems| remark(format_args!("The registry needs mending by hand:\n\n{problems}")))
                .is_ok(),
        ))
    }
}
