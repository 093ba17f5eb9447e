//! A text file, read whole.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub const LARGEST_FILE: usize = 64 << 20;

#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    /// Reads a UTF-8 file, without its byte order mark.
    pub fn read(path: &Path) -> Result<Self> {
        let mut text = String::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(LARGEST_FILE as u64 + 1).read_to_string(&mut text))
            .with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(text.len() <= LARGEST_FILE, "{} is larger than the limit of 64 MiB", path.display());
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(Self { path: path.into(), text })
    }

    pub fn line_of(&self, offset: usize) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset.min(self.text.len())]).count()
    }
}
