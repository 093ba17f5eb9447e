//! The append-only log of what was run and refused: one JSON line an event.

use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::args::MaskedArgs;
use crate::files::open_private;

#[derive(Debug, Serialize)]
pub struct Entry<'a> {
    pub time: String,
    pub user: Option<&'a str>,
    /// The variable that holds the request's token, if that is tied to a role.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<&'a str>,
    pub conversation: Option<&'a str>,
    /// None for a call that the host named.
    pub tier: Option<&'a str>,
    pub revision: String,
    pub tool: &'a str,
    pub version: Option<&'a str>,
    pub args: MaskedArgs,
    /// `started`, `done`, `cancelled`, `needs_confirmation`, or a failure's code.
    pub outcome: String,
}

/// Where entries go: a path, or `stdout`.
pub struct Audit(pub PathBuf);

impl Audit {
    /// The file is opened for each entry, so it may be rotated at any time.
    pub async fn record(self, entry: &Entry<'_>) -> io::Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        tokio::task::spawn_blocking(move || append(&self.0, &line)).await?
    }
}

fn append(path: &Path, line: &str) -> io::Result<()> {
    if path == Path::new("stdout") {
        return io::stdout().lock().write_all(line.as_bytes());
    }
    let mut file = open_private(path)?;
    // A full disk may have left half a line.
    let mut last = [b'\n'];
    if let Some(at) = file.metadata()?.len().checked_sub(1) {
        file.read_exact_at(&mut last, at)?;
    }
    file.write_all([if last == [b'\n'] { "" } else { "\n" }, line].concat().as_bytes())
}
