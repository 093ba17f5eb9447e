//! `intentd suggest`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use intentd::files::Source;
use intentd::registry::edit::{add_examples, scalar};

use super::{RegistryArgs, print};

#[derive(Args)]
pub struct Suggest {
    #[command(flatten)]
    registry: RegistryArgs,
    /// Add the examples to the registry's files
    #[arg(long)]
    apply: bool,
    /// Have the LLM draft examples for tools that have only a description
    #[arg(long)]
    generate: bool,
}

impl Suggest {
    pub async fn run(self) -> Result<ExitCode> {
        let service = self.registry.open()?;
        let registry = service.loader.read(std::time::Duration::ZERO)?;
        let found = if self.generate {
            service.draft_examples(&registry.spec).await?
        } else {
            service.learned_examples(&registry.spec)
        };
        let mut by_tool = BTreeMap::<_, Vec<_>>::new();
        found.into_iter().for_each(|learned| by_tool.entry(learned.tool).or_default().push(learned.example));
        if by_tool.is_empty() {
            let why = if self.generate {
                "every tool has something to learn from"
            } else {
                "`llm.learn: suggest` keeps the LLM tier's decisions for this"
            };
            eprintln!("Nothing to suggest; {why}.");
        }
        let router = service.router();
        for (tool, examples) in &by_tool {
            let lines: String = examples.iter().map(|example| format!("\n    - {}", scalar(example))).collect();
            print(format_args!("- name: {}\n  examples:{lines}", scalar(tool)))?;
            if self.apply {
                let file = router.catalog[router.catalog.require(tool).map_err(|message| anyhow!(message))?].place.file;
                let path = &registry.files[usize::from(file)].path;
                apply(path, tool, examples).with_context(|| format!("cannot add to `{tool}` in {}", path.display()))?;
                eprintln!("Added {} to `{tool}` in {}.", examples.len(), path.display());
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The file is replaced in one step, so that a crash loses nothing and a daemon sees no half of it.
fn apply(path: &Path, tool: &str, examples: &[String]) -> Result<()> {
    let (path, text) = (path.canonicalize()?, Source::read(path)?.text);
    let edited = add_examples(&text, tool, examples)
        .context("its `examples` are an alias or a single text, or it has no entry; paste the lines above by hand")?;
    let mark = if std::fs::read(&path)?.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    let staging = path.with_file_name(format!(".intentd-{}.tmp", std::process::id()));
    std::fs::write(&staging, [mark, &edited].concat())?;
    std::fs::set_permissions(&staging, path.metadata()?.permissions())?;
    Ok(std::fs::rename(staging, path)?)
}
