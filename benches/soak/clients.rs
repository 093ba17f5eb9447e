//! Clients that check every reply, and clients that vanish or never read.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use fastrand::Rng;
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

use crate::requests::draw;

/// Requests sent before their replies are read. Together they fit in the socket's buffers.
const PIPELINED: usize = 50;

#[derive(Debug, Deserialize)]
pub struct Reply {
    id: Option<usize>,
    pub status: String,
    reason: Option<String>,
    error: Option<Fault>,
}

#[derive(Debug, Deserialize)]
struct Fault {
    code: String,
}

/// Replies by their status, and by the cause of a failure.
#[derive(Default)]
pub struct Tally(Mutex<BTreeMap<String, usize>>);

impl Tally {
    fn add(&self, reply: Reply) {
        let cause = reply.error.map(|fault| fault.code).or(reply.reason.filter(|reason| reason.starts_with("llm_")));
        *self
            .0
            .lock()
            .entry(cause.map_or(reply.status.clone(), |cause| format!("{} {cause}", reply.status)))
            .or_default() += 1;
    }

    pub fn count(&self, kind: &str) -> usize {
        self.0.lock().get(kind).copied().unwrap_or(0)
    }

    pub fn total(&self) -> usize {
        self.0.lock().values().sum()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.lock().iter().try_for_each(|(kind, count)| writeln!(formatter, "{count:>9} {kind}"))
    }
}

pub struct Connection(BufReader<UnixStream>);

impl Connection {
    pub async fn open(socket: &Path) -> Result<Self> {
        Ok(Self(BufReader::new(UnixStream::connect(socket).await?)))
    }

    pub async fn send(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.0.write_all(bytes).await?)
    }

    /// The next line of JSON, past any HTTP head.
    pub async fn receive(&mut self) -> Result<Reply> {
        let mut line = String::new();
        while !line.starts_with('{') {
            line.clear();
            ensure!(self.0.read_line(&mut line).await? > 0, "the daemon closed a connection");
        }
        Ok(serde_json::from_str(&line)?)
    }
}

/// Sends `count` requests, and fails unless each gets one reply. One client in ten speaks HTTP.
pub async fn polite(socket: PathBuf, number: usize, count: usize, tally: Arc<Tally>) -> Result<()> {
    let (mut connection, mut rng) = (Connection::open(&socket).await?, Rng::with_seed(number as u64));
    let is_http = number.is_multiple_of(10);
    for batch in (0..count).collect::<Vec<_>>().chunks(if is_http { 1 } else { PIPELINED }) {
        let (mut bytes, mut owed) = (String::new(), BTreeSet::new());
        for &id in batch {
            let mut request = draw(&mut rng);
            request["id"] = id.into();
            let (op, mut body) = (request["op"].as_str().unwrap_or("route"), request.to_string());
            // A line that is cut short has no id to repeat.
            if rng.u8(..100) == 0 {
                _ = body.pop()
            } else {
                _ = owed.insert(id)
            }
            if is_http {
                bytes +=
                    &format!("POST /v1/{op} HTTP/1.1\r\nHost: intentd\r\nContent-Length: {}\r\n\r\n{body}", body.len());
            } else {
                bytes += &(body + "\n");
            }
        }
        connection.send(bytes.as_bytes()).await?;
        for _ in batch {
            let reply = connection.receive().await?;
            ensure!(reply.id.is_none_or(|id| owed.remove(&id)), "a reply that was not owed: {reply:?}");
            tally.add(reply);
        }
        ensure!(owed.is_empty(), "no reply to {owed:?}");
    }
    connection.0.shutdown().await?;
    ensure!(connection.0.read_to_end(&mut Vec::new()).await? == 0, "a reply too many");
    Ok(())
}

/// Until it is dropped: hangs up mid-line, hangs up on a waiting request, and writes without reading.
pub async fn rude(socket: PathBuf) -> Result<()> {
    let mut rng = Rng::with_seed(0);
    loop {
        let flood: String = (0..5000).map(|_| format!("{}\n", draw(&mut rng))).collect();
        let waiting = format!("{{\"text\": \"ponder {}\"}}\n{{\"op\": \"call\", \"tool\": \"hang\"}}\n", rng.u32(..));
        for bytes in
            ["", "{\"text\": \"rest", "POST /v1/route HTTP/1.1\r\nContent-Length: 99\r\n\r\n{", &waiting, &flood]
        {
            let mut connection = Connection::open(&socket).await?;
            _ = tokio::time::timeout(Duration::from_millis(500), connection.send(bytes.as_bytes())).await;
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}
