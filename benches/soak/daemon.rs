//! The daemon under test, its registry, and what it holds.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::clients::Connection;

const RELEASE_BUILD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/release/intentd");
const HANGING_TOOL: &str = "  - {name: hang, run: {command: [sh, -c, 'sleep 60 & sleep 60'], timeout: 50ms}}\n";

pub struct Daemon {
    _child: Child,
    pid: u32,
    folder: TempDir,
    registry: String,
}

pub struct Sample {
    pub resident_mb: f64,
    pub descriptors: usize,
    pub children: usize,
}

impl Daemon {
    pub async fn start(model: SocketAddr) -> Result<Self> {
        let llm = format!("llm: {{base_url: 'http://{model}/v1', model: m, timeout: 500ms}}\n");
        let (folder, registry) = (TempDir::new()?, llm + include_str!("../../registry.yaml") + HANGING_TOOL);
        std::fs::write(folder.path().join("registry.yaml"), &registry)?;
        let mut child = Command::new(std::env::var("INTENTD").unwrap_or(RELEASE_BUILD.into()))
            .args(["serve", "--state", "state", "--log", "error"])
            .current_dir(folder.path())
            .stderr(std::fs::File::create(folder.path().join("log"))?)
            .kill_on_drop(true)
            .spawn()
            .context("cannot start intentd; run `cargo build --release` first")?;
        while !folder.path().join("intentd.sock").exists() {
            ensure!(child.try_wait()?.is_none(), "the daemon did not start");
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        Ok(Self { pid: child.id().context("the daemon has exited")?, _child: child, folder, registry })
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.path().join("intentd.sock")
    }

    pub fn log(&self) -> Result<String> {
        Ok(std::fs::read_to_string(self.folder.path().join("log"))?)
    }

    /// None lifts the limit.
    pub fn limit_descriptors(&self, most: Option<u64>) -> Result<()> {
        let maximum = getrlimit(Resource::Nofile).maximum;
        prlimit(Pid::from_raw(self.pid as i32), Resource::Nofile, Rlimit { current: most.or(maximum), maximum })?;
        Ok(())
    }

    /// Saves the registry `count` times, every fifth one broken. A starved daemon may fail to read a good one.
    pub async fn reload(&self, count: usize, is_starved: bool) -> Result<()> {
        let mut connection = Connection::open(&self.socket()).await?;
        for number in 0..count {
            let is_broken = number % 5 == 2;
            let tool = format!("  - {{name: extra, keywords: [zebra{number}]{}\n", if is_broken { "" } else { "}" });
            std::fs::write(self.folder.path().join("registry.yaml"), self.registry.clone() + &tool)?;
            connection.send(b"{\"op\": \"reload\"}\n").await?;
            let reply = connection.receive().await?;
            ensure!((reply.status == "ok") != is_broken || is_starved && !is_broken, "reload {number} gave {reply:?}");
        }
        Ok(())
    }

    /// What the daemon holds once the clients have gone.
    pub async fn settle(&self) -> Result<Sample> {
        tokio::time::sleep(Duration::from_secs(2)).await;
        let own = PathBuf::from(format!("/proc/{}", self.pid));
        let status = std::fs::read_to_string(own.join("status"))?;
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next());
        let threads = own.join("task").read_dir()?.flatten();
        let children = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("children")));
        Ok(Sample {
            resident_mb: resident.context("the daemon has exited")?.parse::<f64>()? * 1.024e-3,
            descriptors: own.join("fd").read_dir()?.count(),
            children: children.map(|pids| pids.split_whitespace().count()).sum(),
        })
    }
}
