//! A text file, read whole.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

pub const LARGEST_FILE: usize = 64 << 20;

#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    /// Reads a UTF-8 file, without its byte order mark.
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(bytes.len() <= LARGEST_FILE, "{} is larger than the limit of 64 MiB", path.display());
        let mut text = String::from_utf8(bytes).map_err(|error| {
            let line = line_of(error.as_bytes(), error.utf8_error().valid_up_to());
            anyhow!(
                "{} is not UTF-8 at line {line}; save it with the encoding UTF-8, which Excel calls \"CSV UTF-8\"",
                path.display()
            )
        })?;
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(Self { path: path.into(), text })
    }

    pub fn line_of(&self, offset: usize) -> usize {
        line_of(self.text.as_bytes(), offset)
    }
}

fn line_of(bytes: &[u8], offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &bytes[..offset.min(bytes.len())]).count()
}
