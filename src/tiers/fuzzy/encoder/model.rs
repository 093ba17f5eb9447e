//! Runs a BERT-style sentence encoder on the CPU.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};
use indicatif::ProgressBar;
use parking_lot::Mutex;
use rayon::prelude::*;
use tokenizers::{Tokenizer, TruncationParams};
use tokio::sync::Semaphore;

use super::bert::Bert;
use super::config::Config;
use super::download::{self, TOKENIZER_FILE, WEIGHTS_FILE};
use super::memory::Memory;

const MOST_TOKENS: usize = 128;
const BATCH: usize = 12;
/// A sentence that would wait longer for the model is left to its keywords.
const LONGEST_WAIT: Duration = Duration::from_millis(30);

/// The model in use, so that a reload does not read it again.
static CURRENT: Mutex<Weak<Encoder>> = Mutex::new(Weak::new());

pub struct Encoder {
    folder: PathBuf,
    model: Bert,
    tokenizer: Tokenizer,
    memory: Mutex<Memory>,
    /// Threads of its own, so that a sentence waits for neither a request nor a reload.
    pool: rayon::ThreadPool,
    idle_threads: Semaphore,
}

impl fmt::Debug for Encoder {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Encoder({})", self.folder.display())
    }
}

impl Encoder {
    pub fn open(name: &str, beside: &Path) -> Result<Arc<Self>> {
        let folder = download::locate(name, beside)?;
        let mut current = CURRENT.lock();
        if let Some(encoder) = current.upgrade().filter(|encoder| encoder.folder == folder) {
            return Ok(encoder);
        }
        let read =
            |file: &str| std::fs::read(folder.join(file)).with_context(|| folder.join(file).display().to_string());
        let (config, weights) = (Config::read(&folder)?, read(WEIGHTS_FILE)?);
        let mut tokenizer = Tokenizer::from_bytes(read(TOKENIZER_FILE)?).map_err(Error::from_boxed)?;
        tokenizer
            .with_padding(None)
            .with_truncation(Some(TruncationParams {
                max_length: MOST_TOKENS.min(config.max_position_embeddings),
                ..Default::default()
            }))
            .map_err(Error::from_boxed)?;
        let spare_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1).clamp(1, 4);
        let encoder = Arc::new(Self {
            memory: Mutex::new(Memory::open((&weights, config.pooling))),
            model: Bert::load(config, &weights)?,
            idle_threads: Semaphore::new(spare_cores),
            pool: rayon::ThreadPoolBuilder::new().num_threads(spare_cores).thread_name(|_| "encoder".into()).build()?,
            tokenizer,
            folder,
        });
        *current = Arc::downgrade(&encoder);
        Ok(encoder)
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        let tokens = self.tokenizer.encode_fast(text, true).map_err(Error::from_boxed)?.get_ids().to_vec();
        ensure!(!tokens.is_empty(), "tokenizer.json adds no token to open a sentence");
        Ok(tokens)
    }

    fn forward(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let tokens = texts.iter().map(|text| self.tokens(text)).collect::<Result<Vec<_>>>()?;
        self.model.encode(&tokens.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }

    /// The vectors of training sentences, each with whether it may be kept on disk.
    pub fn encode_examples(&self, texts: &[(&str, bool)]) -> Result<Vec<Arc<[f32]>>> {
        let memory = || self.memory.lock();
        let new = memory().unknown(texts);
        tracing::info!(new = new.len(), all = texts.len(), "encoding examples");
        let bar = ProgressBar::new(new.len() as u64);
        new.par_chunks(BATCH).try_for_each(|batch| {
            let vectors = self.forward(&batch.iter().map(|(text, _)| *text).collect::<Vec<_>>())?;
            batch.iter().zip(vectors).for_each(|((text, keep), vector)| memory().add(text, vector, *keep));
            bar.inc(batch.len() as u64);
            anyhow::Ok(())
        })?;
        bar.finish_and_clear();
        Ok(memory().vectors(texts))
    }

    /// The vector of one request's sentence, unless the model is too busy.
    pub async fn encode(self: &Arc<Self>, text: &str) -> Option<Vec<f32>> {
        let _thread = tokio::time::timeout(LONGEST_WAIT, self.idle_threads.acquire()).await.ok()?;
        let (encoder, text, (sender, vector)) = (Arc::clone(self), text.to_owned(), tokio::sync::oneshot::channel());
        self.pool.spawn_fifo(move || {
            if !sender.is_closed() {
                let encode = std::panic::AssertUnwindSafe(|| encoder.forward(&[&text]));
                _ = std::panic::catch_unwind(encode).map(|vectors| sender.send(vectors));
            }
        });
        vector.await.ok()?.inspect_err(|error| tracing::warn!("the encoder failed: {error}")).ok()?.pop()
    }
}
