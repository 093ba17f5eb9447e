//! One client's slow requests do not hold up another's.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;

use serde_json::json;

use crate::support::{Folder, eventually, shipped};

#[test]
fn a_short_sentence_overtakes_another_clients_long_ones() {
    let folder = Folder::with(&shipped());
    let mut daemon = folder.command(&["serve", "--log", "error"]).env("TOKIO_WORKER_THREADS", "1").spawn().unwrap();
    let connect = || UnixStream::connect(folder.path("intentd.sock"));
    eventually("the daemon listens", || connect().is_ok());
    let mut busy = BufReader::new(connect().unwrap());
    let long = format!("{}\n", json!({"text": "十".repeat(5000)}));
    busy.get_mut().write_all(long.repeat(12).as_bytes()).unwrap();
    busy.read_line(&mut String::new()).unwrap();

    let (mut bystander, mut stats) = (BufReader::new(connect().unwrap()), String::new());
    bystander.get_mut().write_all(b"{\"op\": \"stats\"}\n").unwrap();
    bystander.read_line(&mut stats).unwrap();
    daemon.kill().unwrap();
    daemon.wait().unwrap();
    let stats: serde_json::Value = stats.parse().unwrap();
    assert!(stats["total"].as_u64().unwrap() < 12, "{stats}");
}
