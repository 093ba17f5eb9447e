//! Remembers the vectors of examples, so that an edit or a restart encodes only what is new.
//!
//! The file is a cache: records of a sentence's hash, a length, and that many floats.

use std::fs::{File, OpenOptions};
use std::hash::{BuildHasher, Hash};
use std::io::{Read, Write};
use std::sync::Arc;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use super::download::cache_folder;

/// A larger file is started afresh.
const LARGEST_FILE: u64 = 256 << 20;

pub struct Memory {
    vectors: HashMap<u64, Arc<[f32]>>,
    /// None where nothing can be written, which only costs time.
    file: Option<File>,
}

fn key(text: &str) -> u64 {
    FixedState::with_seed(0).hash_one(text)
}

impl Memory {
    /// `model` is all that the vectors depend on.
    pub fn open(model: impl Hash) -> Self {
        let open = || {
            let folder = cache_folder()?;
            std::fs::create_dir_all(&folder)?;
            anyhow::Ok(
                OpenOptions::new()
                    .read(true)
                    .append(true)
                    .create(true)
                    .open(folder.join(format!("vectors-{:016x}", FixedState::with_seed(0).hash_one(&model))))?,
            )
        };
        Self {
            vectors: HashMap::default(),
            file: open().inspect_err(|error| tracing::warn!("example vectors are not cached: {error}")).ok(),
        }
    }

    /// Takes the `wanted` vectors from the file.
    fn recall(&mut self, wanted: &HashSet<u64>) -> std::io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        let mut bytes = Vec::new();
        std::io::Seek::rewind(file)?;
        file.read_to_end(&mut bytes)?;
        let mut rest = &bytes[..];
        while let Some((key, floats, after)) = record(rest) {
            let vector = || floats.as_chunks().0.iter().map(|float| f32::from_le_bytes(*float)).collect();
            self.vectors.extend(wanted.contains(&key).then(|| (key, vector())));
            rest = after;
        }
        // A record that a crash cut short would misalign all that follow it.
        if !rest.is_empty() || bytes.len() as u64 > LARGEST_FILE { file.set_len(0) } else { Ok(()) }
    }

    /// Those of `texts` that need encoding, each once. All other sentences are forgotten.
    pub fn unknown<'a>(&mut self, texts: &[(&'a str, bool)]) -> Vec<(&'a str, bool)> {
        let mut wanted: HashSet<_> = texts.iter().map(|(text, _)| key(text)).collect();
        let is_first_load = self.vectors.is_empty();
        self.vectors.retain(|key, _| wanted.contains(key));
        if is_first_load && self.recall(&wanted).is_err() {
            self.file = None;
        }
        texts
            .iter()
            .copied()
            .filter(|(text, _)| !self.vectors.contains_key(&key(text)) && wanted.remove(&key(text)))
            .collect()
    }

    pub fn add(&mut self, text: &str, vector: Vec<f32>, keep: bool) {
        let floats = vector.iter().flat_map(|float| float.to_le_bytes());
        let record: Vec<_> =
            key(text).to_le_bytes().into_iter().chain((vector.len() as u32).to_le_bytes()).chain(floats).collect();
        self.file.take_if(|file| keep && file.write_all(&record).is_err());
        self.vectors.insert(key(text), vector.into());
    }

    pub fn vectors(&self, texts: &[(&str, bool)]) -> Vec<Arc<[f32]>> {
        texts.iter().map(|(text, _)| self.vectors.get(&key(text)).cloned().unwrap_or_default()).collect()
    }
}

fn record(bytes: &[u8]) -> Option<(u64, &[u8], &[u8])> {
    let (key, rest) = bytes.split_first_chunk()?;
    let (len, rest) = rest.split_first_chunk()?;
    let (floats, rest) = rest.split_at_checked(4 * u32::from_le_bytes(*len) as usize)?;
    Some((u64::from_le_bytes(*key), floats, rest))
}
