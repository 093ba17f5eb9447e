//! `intentd stats`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use intentd::api::{Op, Request};
use intentd::eval::{counted, microseconds, percent, table};
use intentd::service::Summary;

use super::client::Client;
use super::{DEFAULT_SOCKET, print};

#[derive(Args)]
pub struct Stats {
    /// The daemon's socket
    #[arg(long, value_name = "PATH", env = "INTENTD_SOCKET", default_value = DEFAULT_SOCKET)]
    socket: PathBuf,
    /// Print the reply as the socket gives it
    #[arg(long)]
    json: bool,
}

impl Stats {
    pub async fn run(self) -> Result<ExitCode> {
        let reply = Client::connect(&self.socket).await?.ask(Request { op: Op::Stats, ..Request::default() }).await?;
        let json = serde_json::to_value(&reply)?;
        if self.json {
            print(json)?;
            return Ok(ExitCode::SUCCESS);
        }
        let Summary { total, tiers, incomplete, unanswered, llm, reloads, tools, uptime_s, errors, proxy, .. } =
            serde_json::from_value(json)?;
        let row = |name: &str, count: u64| {
            vec![name.into(), count.to_string(), percent((total > 0).then(|| count as f64 / total as f64))]
        };
        let mut rows = vec![["tier", "count", "hit rate", "median", "p99"].map(String::from).to_vec()];
        rows.extend(tiers.iter().map(|(tier, of)| {
            [row(tier.name(), of.count), vec![microseconds(of.median_us), microseconds(of.p99_us)]].concat()
        }));
        rows.extend([row("incomplete", incomplete), row("unanswered", unanswered)]);
        print(table(rows))?;
        print(format_args!(
            "\n{} and {} in {uptime_s} s.",
            counted(total, "sentence"),
            counted(errors, "bad request")
        ))?;
        let events = [(llm.requests, "request"), (llm.failures, "failure"), (llm.cache_hits, "cache hit")];
        print(format_args!(
            "LLM: {} avoided, {}, {} tokens in and {} out.",
            counted(llm.calls_avoided, "call"),
            events.map(|(count, noun)| counted(count, noun)).join(", "),
            llm.input_tokens,
            llm.output_tokens
        ))?;
        if proxy.forwarded + proxy.calls_saved > 0 {
            print(format_args!(
                "Proxy: {} forwarded, of which {} would have been answered and {} agreed; {} and about {} saved.\n",
                proxy.forwarded,
                proxy.would_answer,
                proxy.agreed,
                counted(proxy.calls_saved, "model call"),
                counted(proxy.tokens_saved, "token")
            ))?;
            let mut rows =
                vec![["tool", "answered", "share", "compared", "agreement", "live"].map(String::from).to_vec()];
            rows.extend(proxy.tools.into_iter().map(|tool| {
                let (share, live) = (percent(Some(tool.share_answered)), if tool.live { "yes" } else { "no" });
                vec![
                    tool.tool,
                    tool.answered.to_string(),
                    share,
                    tool.compared.to_string(),
                    percent(tool.agreement),
                    live.into(),
                ]
            }));
            print(format_args!("{}\n", table(rows)))?;
        }
        let revision = reply.revision.unwrap_or_default();
        print(format_args!(
            "Registry: revision {revision}, {}, {} and {} that failed.",
            counted(tools as u64, "tool"),
            counted(reloads.succeeded, "reload"),
            reloads.failed
        ))?;
        reloads.error.map_or(Ok(()), |error| print(format_args!("The latest reload failed: {error}")))?;
        Ok(ExitCode::SUCCESS)
    }
}
