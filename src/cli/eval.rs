//! `intentd eval`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use intentd::eval::{self, Report};
use intentd::files::Source;
use intentd::service::Loader;

use super::{RegistryArgs, exit_code, print, remark};

#[derive(Args)]
pub struct Eval {
    #[command(flatten)]
    registry: RegistryArgs,
    /// Print every figure and sentence as JSON
    #[arg(long)]
    json: bool,
    /// Stop after the fuzzy tier
    #[arg(long, env = "INTENTD_NO_LLM")]
    no_llm: bool,
    /// Fail if a smaller share of the in-scope sentences gets the right calls
    #[arg(long, value_name = "PERCENT", env = "INTENTD_MIN_ANSWERED")]
    min_answered: Option<f64>,
    /// Also write the report as one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// List the sentences whose outcome differs from that in an earlier --json report
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
    /// Files of JSON lines, YAML or CSV, or folders of them
    #[arg(value_name = "FIXTURE", default_value = "fixtures")]
    fixtures: Vec<PathBuf>,
}

impl Eval {
    pub async fn run(self) -> Result<ExitCode> {
        let read_baseline = |path: &PathBuf| {
            let source = Source::read(path)?;
            serde_json::from_str::<Report>(&source.text)
                .with_context(|| format!("{} is not the output of `intentd eval --json`", path.display()))
        };
        let (baseline, fixtures) =
            (self.baseline.as_ref().map(read_baseline).transpose()?, eval::load(&self.fixtures)?);
        let service = self.registry.open_with(self.registry.place().forgetful(), Loader::PATIENCE)?;
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?;
        let bar = ProgressBar::with_draw_target(Some(fixtures.len() as u64), ProgressDrawTarget::stderr_with_hz(5))
            .with_style(style);
        let report = eval::run(&service, &fixtures, !self.no_llm, || bar.inc(1)).await;
        bar.finish_and_clear();

        if let Some(path) = &self.html {
            std::fs::write(path, eval::page(&report)?).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let changes = baseline.map(|baseline| eval::changes(&baseline, &report));
        let printed = if self.json {
            let mut json = serde_json::to_value(&report)?;
            changes.into_iter().for_each(|changes| json["changes"] = serde_json::json!(changes));
            print(json)
        } else {
            print(eval::render(&report) + &changes.as_deref().map(list_changes).unwrap_or_default())
        };
        let short = self.min_answered.filter(|least| 100.0 * report.answered.unwrap_or(1.0) < *least);
        if let Some(least) = short {
            remark(format_args!("{} answered rightly is below --min-answered {least}", eval::percent(report.answered)));
        }
        // A closed pipe must not turn a failure into success.
        let passed = report.failures == 0 && short.is_none();
        printed.or_else(|error| if passed { Err(error) } else { Ok(()) })?;
        Ok(exit_code(passed))
    }
}

fn list_changes(changes: &[eval::Change]) -> String {
    let lines = changes.iter().map(|change| {
        format!(
            "\n{} {}: {:?}\n    was {}\n    now {}",
            change.verdict, change.place, change.text, change.before, change.after
        )
    });
    format!("\n\n{} changed since the baseline{}", changes.len(), lines.collect::<String>())
}
