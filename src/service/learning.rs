//! The files in which learning keeps sentences: one JSON line each, private and bounded.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use foldhash::HashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::StatePlace;
use crate::files::open_private;
use crate::router::Learned;

#[derive(Clone, Copy)]
pub enum Page {
    /// The LLM tier's decisions, as marked examples.
    Decisions,
    /// The requests that the proxy forwarded and the model's calls, as a log.
    Traffic,
    /// Those of them that intentd would have answered otherwise, as fixtures.
    Disagreements,
}

impl Page {
    /// Its file's name, and the size past which the older half is forgotten.
    fn file(self) -> (&'static str, u64) {
        match self {
            Self::Decisions => ("learned.jsonl", 4 << 20),
            Self::Traffic => ("traffic.jsonl", 8 << 20),
            Self::Disagreements => ("disagreements.jsonl", 1 << 20),
        }
    }
}

#[derive(Clone)]
pub struct Notebook {
    place: StatePlace,
}

impl Notebook {
    pub fn new(place: StatePlace) -> Self {
        Self { place }
    }

    pub fn path(&self, page: Page) -> io::Result<PathBuf> {
        self.place.path(page.file().0)
    }

    /// Oldest first. A line that a crash cut short is skipped.
    pub fn lines<T: DeserializeOwned>(&self, page: Page) -> Vec<T> {
        let bytes = self.path(page).and_then(std::fs::read).unwrap_or_default();
        bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }

    /// Each of the LLM tier's decisions once.
    pub fn read(&self) -> Vec<Learned> {
        let mut seen = HashSet::default();
        self.lines(Page::Decisions).into_iter().filter(|learned: &Learned| seen.insert(learned.clone())).collect()
    }

    /// Changes whenever there is more to learn from.
    pub fn size(&self) -> u64 {
        let size = |page: Page| self.path(page).and_then(std::fs::metadata).map_or(0, |metadata| metadata.len());
        size(Page::Decisions) + size(Page::Traffic)
    }

    pub async fn record(&self, learned: Learned) {
        let notebook = self.clone();
        _ = tokio::task::spawn_blocking(move || notebook.add(Page::Decisions, &learned)).await;
    }

    pub fn add(&self, page: Page, line: &impl Serialize) {
        if let Err(error) = self.append(page, line) {
            tracing::warn!("cannot keep the model's decision: {error}");
        }
    }

    fn append(&self, page: Page, line: &impl Serialize) -> io::Result<()> {
        let mut file = open_private(&self.path(page)?)?;
        file.lock()?;
        let mut lines = Vec::new();
        if file.metadata()?.len() > page.file().1 {
            file.read_to_end(&mut lines)?;
            let middle = lines.len() / 2;
            lines.drain(..memchr::memchr(b'\n', &lines[middle..]).map_or(lines.len(), |end| middle + end + 1));
            file.set_len(0)?;
        }
        serde_json::to_writer(&mut lines, line)?;
        lines.push(b'\n');
        file.write_all(&lines)
    }
}
