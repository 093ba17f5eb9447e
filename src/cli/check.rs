//! `intentd check`.

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use intentd::eval::counted;
use intentd::router::Router;
use intentd::service::Loader;

use super::{RegistryArgs, exit_code, forecast, print};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    registry: RegistryArgs,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let loader = Loader::new(&self.registry.registry, self.registry.place());
        let (tools, report) = match Router::check(loader.read(Loader::PATIENCE)?) {
            Ok((router, warnings)) => {
                if let Some(own) = &router.forecast {
                    print(format_args!("{}\n", forecast::render(own, &router.catalog)))?;
                }
                (Some(router.catalog.tools.len()), warnings)
            }
            Err(problems) => (None, problems),
        };
        if report.errors + report.warnings > 0 {
            print(format_args!("{report}\n"))?;
        }
        let count = |count: usize, noun: &str| counted(count as u64, noun);
        let found = tools.map_or_else(|| count(report.errors, "error"), |tools| count(tools, "tool"));
        print(format_args!("{}: {found}, {}", self.registry.registry.display(), count(report.warnings, "warning")))?;
        Ok(exit_code(report.errors == 0))
    }
}
