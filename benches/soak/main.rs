//! Ten million mixed requests over 200 connections, beside reloads, a failing model and rude clients.
//!
//! `cargo bench -p benches --bench soak [-- REQUESTS]` prints a row for each tenth, and fails if a request
//! does not get exactly one reply, or if the daemon's memory, descriptors or children have grown. Linux only.

mod clients;
mod daemon;
mod model;
mod requests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;

use clients::Tally;
use daemon::{Daemon, Sample};

const ROUNDS: usize = 10;
const CONNECTIONS: usize = 200;
const RELOADS: usize = 1000;
/// In this round the daemon has fewer descriptors than there are connections.
const STARVED_ROUND: usize = 5;
const STARVED_DESCRIPTORS: u64 = 128;
/// A round that takes longer has lost a reply.
const PATIENCE: Duration = Duration::from_secs(600);

#[tokio::main]
async fn main() -> Result<()> {
    let requests = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(10_000_000);
    let daemon = Daemon::start(model::start().await?).await?;
    let (started, tally, mut samples) = (Instant::now(), Arc::new(Tally::default()), Vec::new());
    println!("| Replies | Seconds | Resident MB | Descriptors | Children |\n|---|---|---|---|---|");
    for round in 1..=ROUNDS {
        let is_starved = round == STARVED_ROUND;
        daemon.limit_descriptors(is_starved.then_some(STARVED_DESCRIPTORS))?;
        let client = |number: usize| {
            let (socket, tally) = (daemon.socket(), Arc::clone(&tally));
            let count = requests / ROUNDS / CONNECTIONS;
            async move { tokio::spawn(clients::polite(socket, round * CONNECTIONS + number, count, tally)).await? }
        };
        let work = async {
            tokio::try_join!(try_join_all((0..CONNECTIONS).map(client)), daemon.reload(RELOADS / ROUNDS, is_starved))
        };
        tokio::select! {
            done = tokio::time::timeout(PATIENCE, work) => drop(done??),
            failed = clients::rude(daemon.socket()) => failed?,
        }
        let sample = daemon.settle().await?;
        let (replies, seconds) = (tally.total(), started.elapsed().as_secs());
        println!(
            "| {replies} | {seconds} | {:.1} | {} | {} |",
            sample.resident_mb, sample.descriptors, sample.children
        );
        samples.push(sample);
    }
    println!("\n{tally}");
    // The first round warms up.
    let (early, late) = (&samples[1..4], &samples[ROUNDS - 3..]);
    let memory = |samples: &[Sample]| samples.iter().map(|sample| sample.resident_mb).sum::<f64>();
    let last = &samples[ROUNDS - 1];
    ensure!(tally.count("error internal") == 0 && !daemon.log()?.contains("panicked"), "the daemon panicked");
    ensure!(memory(late) <= 1.2 * memory(early), "memory grew");
    ensure!(last.descriptors <= early[0].descriptors && last.children == 0, "descriptors or children were left");
    Ok(())
}
