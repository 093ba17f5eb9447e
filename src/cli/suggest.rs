//! `intentd suggest`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use intentd::files::Source;
use intentd::registry::edit::{add_examples, scalar};
use intentd::service::Page;

use super::{RegistryArgs, print, remark};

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
    /// Print, as fixtures, the forwarded requests that intentd would have answered otherwise than the model
    #[arg(long, conflicts_with_all = ["apply", "generate"])]
    disagreements: bool,
}

impl Suggest {
    pub async fn run(self) -> Result<ExitCode> {
        let service = self.registry.open()?;
        if self.disagreements {
            service.loader.notebook.lines::<serde_json::Value>(Page::Disagreements).into_iter().try_for_each(print)?;
            return Ok(ExitCode::SUCCESS);
        }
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
            remark(format_args!("Nothing to suggest; {why}."));
        }
        let router = service.router();
        for (tool, examples) in &by_tool {
            let lines: String = examples.iter().map(|example| format!("\n    - {}", scalar(example))).collect();
            print(format_args!("- name: {}\n  examples:{lines}", scalar(tool)))?;
            if self.apply {
                let file = router.catalog[router.catalog.require(tool).map_err(|message| anyhow!(message))?].place.file;
                let path = &registry.files[usize::from(file)].path;
                apply(path, tool, examples).with_context(|| format!("cannot add to `{tool}` in {}", path.display()))?;
                remark(format_args!("Added {} to `{tool}` in {}.", examples.len(), path.display()));
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The file is replaced in one step, so that a crash loses nothing and a daemon sees no half of it.
fn apply(path: &Path, tool: &str, examples: &[String]) -> Result<()> {
    let (path, text) = (path.canonicalize()?, Source::read(path)?.text);
    let edited = add_examples(&text, tool, examples).context(
        "its `examples` are shared through an anchor or are a single text, or it has no entry; paste the lines above by hand",
    )?;
    let mark = if std::fs::read(&path)?.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    let (staging, original) = (path.with_file_name(format!(".intentd-{}.tmp", std::process::id())), path.metadata()?);
    let replace = || {
        let mut file = File::options().write(true).create_new(true).mode(0o600).open(&staging)?;
        fchown(&file, Some(original.uid()), Some(original.gid()))
            .context("its owner or group could not be kept; run this as its owner")?;
        file.write_all([mark, &edited].concat().as_bytes())?;
        file.set_permissions(original.permissions())?;
        file.sync_all()?;
        Ok(std::fs::rename(&staging, &path)?)
    };
    replace().inspect_err(|_| _ = std::fs::remove_file(&staging))
}
