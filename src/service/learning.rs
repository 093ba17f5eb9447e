//! The file of the LLM tier's decisions: one JSON line each, private and bounded.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::StatePlace;
use crate::files::open_private;
use crate::router::Learned;

/// Past this size the older half is forgotten.
const LARGEST_FILE: u64 = 4 << 20;

pub struct Notebook {
    place: StatePlace,
}

impl Notebook {
    pub fn new(place: StatePlace) -> Self {
        Self { place }
    }

    pub fn path(&self) -> io::Result<PathBuf> {
        self.place.path("learned.jsonl")
    }

    /// Each decision once, oldest first. A line that a crash cut short is skipped.
    pub fn read(&self) -> Vec<Learned> {
        let bytes = self.path().and_then(std::fs::read).unwrap_or_default();
        let mut seen = HashSet::default();
        let lines = bytes.split(|byte| *byte == b'\n');
        lines
            .filter_map(|line| serde_json::from_slice(line).ok())
            .filter(|learned: &Learned| seen.insert(learned.clone()))
            .collect()
    }

    /// Changes whenever the file does.
    pub fn size(&self) -> u64 {
        self.path().and_then(std::fs::metadata).map_or(0, |metadata| metadata.len())
    }

    pub async fn record(&self, learned: Learned) {
        let path = self.path();
        if let Ok(Err(error)) = tokio::task::spawn_blocking(move || append(&path?, &learned)).await {
            tracing::warn!("cannot keep the model's decision: {error}");
        }
    }
}

fn append(path: &Path, learned: &Learned) -> io::Result<()> {
    let mut file = open_private(path)?;
    file.lock()?;
    let mut lines = Vec::new();
    if file.metadata()?.len() > LARGEST_FILE {
        file.read_to_end(&mut lines)?;
        let middle = lines.len() / 2;
        lines.drain(..memchr::memchr(b'\n', &lines[middle..]).map_or(lines.len(), |end| middle + end + 1));
        file.set_len(0)?;
    }
    serde_json::to_writer(&mut lines, learned)?;
    lines.push(b'\n');
    file.write_all(&lines)
}
