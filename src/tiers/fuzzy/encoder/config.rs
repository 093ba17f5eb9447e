//! What a model's small files say of it, which is read before its weights are fetched.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

pub const CONFIG_FILE: &str = "config.json";
/// Only models made for sentence-transformers have it.
pub const POOLING_FILE: &str = "1_Pooling/config.json";

#[derive(Debug, Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub max_position_embeddings: usize,
    pub hidden_act: Activation,
    pub layer_norm_eps: f32,
    /// Some files put it before each tensor's name.
    #[serde(default)]
    pub model_type: String,
    #[serde(skip)]
    pub pooling: Pooling,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    Gelu,
    #[serde(alias = "gelu_pytorch_tanh", alias = "geluapproximate")]
    GeluNew,
    Relu,
}

/// How the vectors of its tokens become the sentence's.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub enum Pooling {
    #[default]
    Mean,
    FirstToken,
    Max,
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self> {
        const LIKE_BERT: [&str; 5] = ["bert", "roberta", "xlm-roberta", "camembert", "electra"];
        let written = read_json(&folder.join(CONFIG_FILE))?;
        let kind = written["model_type"].as_str().unwrap_or("bert");
        ensure!(LIKE_BERT.contains(&kind), "its `model_type` is `{kind}`, which is not built like BERT");
        let positions = written["position_embedding_type"].as_str().unwrap_or("absolute");
        ensure!(positions == "absolute", "its `position_embedding_type` is `{positions}`, not `absolute`");
        let config = Self::deserialize(written).context("config.json is not a BERT model's")?;
        ensure!(
            config.hidden_size > 0 && config.hidden_size.is_multiple_of(config.num_attention_heads),
            "its `hidden_size` is no multiple of its `num_attention_heads`"
        );
        let pooling = folder.join(POOLING_FILE);
        let pooling = if pooling.exists() { Pooling::from_json(&read_json(&pooling)?)? } else { Pooling::Mean };
        Ok(Self { pooling, ..config })
    }
}

impl Pooling {
    /// Newer files name the mode, and older ones have a switch for each.
    fn from_json(written: &Value) -> Result<Self> {
        let is = |name: &str, switch: &str| written["pooling_mode"] == name || written[switch] == true;
        if is("mean", "pooling_mode_mean_tokens") || is("mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens") {
            Ok(Self::Mean)
        } else if is("cls", "pooling_mode_cls_token") {
            Ok(Self::FirstToken)
        } else if is("max", "pooling_mode_max_tokens") {
            Ok(Self::Max)
        } else {
            bail!("its {POOLING_FILE} asks for none of mean, CLS and max pooling")
        }
    }
}

fn read_json(path: &Path) -> Result<Value> {
    let parse = || anyhow::Ok(serde_json::from_slice(&std::fs::read(path)?)?);
    parse().with_context(|| path.display().to_string())
}
