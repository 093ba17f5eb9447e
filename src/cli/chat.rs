//! `intentd chat`.

use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use intentd::api::{Op, Reply, Request, Status, wire_name};
use intentd::eval::microseconds;
use rustyline::error::ReadlineError;

use super::client::{Speaker, Target};
use super::{print, show};

#[derive(Args)]
pub struct Chat {
    #[command(flatten)]
    target: Target,
    /// Go on with this conversation [default: a new one]
    #[arg(long, value_name = "NAME")]
    conversation: Option<String>,
    #[command(flatten)]
    speaker: Speaker,
}

impl Chat {
    pub async fn run(self) -> Result<ExitCode> {
        let (client, mut editor) = (self.target.reach().await?, rustyline::DefaultEditor::new()?);
        let conversation = self.conversation.or_else(|| Some(format!("chat-{:016x}", fastrand::u64(..))));
        let common = Request { op: Op::Chat, conversation, ..self.speaker.request() };
        loop {
            let text = match editor.readline("> ") {
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(ExitCode::SUCCESS),
                Ok(text) if text.trim().is_empty() => continue,
                text => text?,
            };
            editor.add_history_entry(&text)?;
            let started = Instant::now();
            let reply = client.ask(Request { text: Some(text), ..common.clone() }).await?;
            let (tier, took) = (
                reply.tier.map_or("no tier".into(), wire_name),
                microseconds(Some(started.elapsed().as_secs_f64() * 1e6)),
            );
            print(format_args!("{}  [{tier}, {took}]", in_words(&reply)))?;
        }
    }
}

/// What an assistant would say, or failing that the reply as `route` shows it.
fn in_words(reply: &Reply) -> String {
    let words = reply
        .question
        .as_ref()
        .or(reply.reply.as_ref())
        .filter(|words| !words.is_empty() && reply.status != Status::Ready);
    words.cloned().unwrap_or_else(|| show::reply(reply))
}
