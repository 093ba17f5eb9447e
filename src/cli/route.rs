//! `intentd route`.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use intentd::api::{Fault, Reply, Request, Status};

use super::client::{Speaker, Target};
use super::terminal::write_line;
use super::{exit_code, show};

#[derive(Args)]
pub struct Route {
    #[command(flatten)]
    target: Target,
    /// Print the reply as the socket gives it
    #[arg(long)]
    json: bool,
    /// Show which words counted, what was mended, and why each tier passed
    #[arg(long)]
    explain: bool,
    /// The present, such as 2027-01-04T09:00:00+08:00
    #[arg(long, value_name = "TIME", env = "INTENTD_NOW")]
    now: Option<String>,
    #[command(flatten)]
    speaker: Speaker,
    /// The sentence [default: one a line from standard input]
    text: Vec<String>,
}

impl Route {
    pub async fn run(self) -> Result<ExitCode> {
        let client = self.target.reach().await?;
        let (mut input, mut output) = (BufReader::new(std::io::stdin()), BufWriter::new(std::io::stdout()));
        let (mut line, mut all_valid) = (self.text.join(" ").into_bytes(), true);
        while !self.text.is_empty() || input.read_until(b'\n', &mut line)? > 0 {
            let reply = match String::from_utf8(std::mem::take(&mut line)) {
                Ok(text) if self.text.is_empty() && text.trim().is_empty() => None,
                Ok(text) => {
                    let text = text.trim_start_matches('\u{feff}').trim();
                    Some(
                        client
                            .ask(Request {
                                explain: self.explain,
                                now: self.now.clone(),
                                text: Some(text.into()),
                                ..self.speaker.request()
                            })
                            .await?,
                    )
                }
                Err(error) => Some(Reply::from(Fault::invalid(format!("the line is not UTF-8: {error}")))),
            };
            if let Some(reply) = reply {
                all_valid &= reply.status != Status::Error;
                write_line(&mut output, if self.json { serde_json::to_string(&reply)? } else { show::reply(&reply) })?;
            }
            // Someone who is typing must see each answer; a file is answered in batches.
            if input.buffer().is_empty() {
                output.flush()?;
            }
            if !self.text.is_empty() {
                break;
            }
        }
        Ok(exit_code(all_valid))
    }
}
