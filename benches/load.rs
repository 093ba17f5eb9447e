//! The load generator behind the benchmarks, and the bare echo server that it is compared with.
//!
//! `load echo SOCKET` serves. `load MODE SOCKET FILE` sends the JSON lines of FILE and prints its timings as JSON.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

const RUN_FOR: Duration = Duration::from_millis(1500);
/// The pause between requests at a fixed, moderate rate.
const PACE: Duration = Duration::from_micros(500);

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let report = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["echo", socket] => return echo(socket),
        ["pipelined", socket, file] => pipelined(socket, &std::fs::read(file)?, 1)?,
        ["pipelined-twice", socket, file] => pipelined(socket, &std::fs::read(file)?, 2)?,
        [mode @ ("one-by-one" | "paced" | "http"), socket, file] => {
            one_by_one(mode, socket, &std::fs::read_to_string(file)?)?
        }
        [] => json!("run benches/run"),
        _ => bail!("usage: load echo SOCKET | load pipelined|pipelined-twice|one-by-one|paced|http SOCKET FILE"),
    };
    println!("{report}");
    Ok(())
}

#[tokio::main]
async fn echo(socket: &str) -> Result<()> {
    let listener = tokio::net::UnixListener::bind(socket)?;
    loop {
        let (mut stream, _) = listener.accept().await?;
        tokio::spawn(async move {
            let mut buffer = vec![0; 32 << 10];
            while let Ok(read @ 1..) = stream.read(&mut buffer).await {
                _ = stream.write_all(&buffer[..read]).await;
            }
        });
    }
}

/// The median over passes of the wall time for each request.
fn pipelined(socket: &str, lines: &[u8], connections: usize) -> Result<Value> {
    let lines = lines.repeat(1 + 200_000 / lines.len());
    let count = memchr::memchr_iter(b'\n', &lines).count();
    let pass = || {
        let stream = UnixStream::connect(socket)?;
        std::thread::scope(|scope| {
            scope.spawn(|| (&stream).write_all(&lines));
            let (mut buffer, mut replies) = (vec![0; 256 << 10], 0);
            while replies < count {
                let read = (&stream).read(&mut buffer)?;
                ensure!(read > 0, "the server closed the connection");
                replies += memchr::memchr_iter(b'\n', &buffer[..read]).count();
            }
            Ok(())
        })
    };
    let (started, mut passes) = (Instant::now(), Vec::new());
    while started.elapsed() < RUN_FOR {
        let began = Instant::now();
        std::thread::scope(|scope| {
            let clients: Vec<_> = (0..connections).map(|_| scope.spawn(pass)).collect();
            clients.into_iter().try_for_each(|client| client.join().expect("a client panicked"))
        })?;
        passes.push(began.elapsed() / (count * connections) as u32);
    }
    Ok(quantiles(passes))
}

fn one_by_one(mode: &str, socket: &str, lines: &str) -> Result<Value> {
    let frame = |line: &str| match mode {
        "http" => format!("POST /v1/route HTTP/1.1\r\nHost: intentd\r\nContent-Length: {}\r\n\r\n{line}", line.len()),
        _ => format!("{line}\n"),
    };
    let requests: Vec<_> = lines.lines().map(frame).collect();
    let mut stream = BufReader::new(UnixStream::connect(socket)?);
    let (started, mut times, mut line) = (Instant::now(), Vec::new(), String::new());
    for request in requests.iter().cycle().take_while(|_| started.elapsed() < RUN_FOR) {
        let began = Instant::now();
        stream.get_mut().write_all(request.as_bytes())?;
        line.clear();
        // An HTTP reply's body is one JSON line too.
        while !line.starts_with('{') {
            line.clear();
            ensure!(stream.read_line(&mut line)? > 0, "the server closed the connection");
        }
        times.push(began.elapsed());
        if mode == "paced" {
            std::thread::sleep(PACE);
        }
    }
    Ok(quantiles(times))
}

fn quantiles(mut times: Vec<Duration>) -> Value {
    times.sort_unstable();
    let at = |share: f64| times[((times.len() as f64 * share) as usize).min(times.len() - 1)].as_secs_f64() * 1e6;
    json!({"median_us": at(0.5), "p99_us": at(0.99), "worst_us": at(1.0)})
}
