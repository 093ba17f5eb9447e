//! Runs a BERT-style sentence encoder on the CPU.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use anyhow::{Context, Error, Result};
use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::BertModel;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use rayon::prelude::*;
use tokenizers::{Tokenizer, TruncationParams};

use super::download;
use super::memory::Memory;

const MOST_TOKENS: usize = 128;
const BATCH: usize = 16;

/// The model in use, so that a reload does not read it again.
static CURRENT: Mutex<Weak<Encoder>> = Mutex::new(Weak::new());

pub struct Encoder {
    folder: PathBuf,
    model: BertModel,
    tokenizer: Tokenizer,
    memory: Mutex<Memory>,
    /// Threads of its own, so that a sentence waits for neither a request nor a reload.
    pool: rayon::ThreadPool,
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
        let [config, tokenizer, weights] = download::FILES
            .map(|file| std::fs::read(folder.join(file)).with_context(|| folder.join(file).display().to_string()));
        let (config, weights) =
            (serde_json::from_slice(&config?).context("config.json is not a BERT model's")?, weights?);
        let mut tokenizer = Tokenizer::from_bytes(tokenizer?).map_err(Error::from_boxed)?;
        tokenizer
            .with_padding(None)
            .with_truncation(Some(TruncationParams { max_length: MOST_TOKENS, ..Default::default() }))
            .map_err(Error::from_boxed)?;
        let spare_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1).clamp(1, 4);
        let encoder = Arc::new(Self {
            memory: Mutex::new(Memory::open(&weights)),
            model: BertModel::load(VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?, &config)?,
            pool: rayon::ThreadPoolBuilder::new().num_threads(spare_cores).thread_name(|_| "encoder".into()).build()?,
            tokenizer,
            folder,
        });
        *current = Arc::downgrade(&encoder);
        Ok(encoder)
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.tokenizer.encode(text, true).map_err(Error::from_boxed)?.get_ids().into())
    }

    /// The mean of each sentence's token vectors, of unit length. The sentences are equally long.
    fn forward(&self, batch: Vec<Vec<u32>>) -> Result<Vec<Vec<f32>>> {
        let ids = Tensor::new(batch, &Device::Cpu)?;
        let mean = self.model.forward(&ids, &ids.zeros_like()?, None)?.mean(1)?;
        Ok(mean.broadcast_div(&mean.sqr()?.sum_keepdim(1)?.sqrt()?)?.to_vec2()?)
    }

    /// The vectors of training sentences, each with whether it may be kept on disk.
    pub fn encode_examples(&self, texts: &[(&str, bool)]) -> Result<Vec<Arc<[f32]>>> {
        let memory = || self.memory.lock();
        let new = memory().unknown(texts);
        let mut new = new.into_iter().map(|text| Ok((self.tokens(text.0)?, text))).collect::<Result<Vec<_>>>()?;
        new.sort_by_key(|(tokens, _)| tokens.len());
        tracing::info!(new = new.len(), all = texts.len(), "encoding examples");
        let bar = ProgressBar::new(new.len() as u64);
        let batches: Vec<_> =
            new.chunk_by(|a, b| a.0.len() == b.0.len()).flat_map(|equals| equals.chunks(BATCH)).collect();
        batches.par_iter().try_for_each(|batch| {
            let vectors = self.forward(batch.iter().map(|(tokens, _)| tokens.clone()).collect())?;
            batch.iter().zip(vectors).for_each(|((_, (text, keep)), vector)| memory().add(text, vector, *keep));
            bar.inc(batch.len() as u64);
            anyhow::Ok(())
        })?;
        bar.finish_and_clear();
        Ok(memory().vectors(texts))
    }

    /// The vector of one request's sentence.
    pub async fn encode(self: &Arc<Self>, text: &str) -> Option<Vec<f32>> {
        let (encoder, text, (sender, vector)) = (Arc::clone(self), text.to_owned(), tokio::sync::oneshot::channel());
        self.pool.spawn_fifo(move || {
            if !sender.is_closed() {
                let encode = std::panic::AssertUnwindSafe(|| encoder.forward(vec![encoder.tokens(&text)?]));
                _ = std::panic::catch_unwind(encode).map(|vectors| sender.send(vectors));
            }
        });
        vector.await.ok()?.inspect_err(|error| tracing::warn!("the encoder failed: {error}")).ok()?.pop()
    }
}
