//! BERT's forward pass, from tokens to one vector for each sentence.

use anyhow::{Context, Result};
use multiversion::multiversion;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{ApproxGelu, Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquare, SumSquareSub};

use super::config::{Activation, Config, Pooling};
use super::linear::{Linear, Quantized};
use super::tensors::Tensors;
use crate::tiers::fuzzy::vectors::dot;

pub struct Bert {
    config: Config,
    words: Quantized,
    /// Each with the first token type's embedding added, since a sentence has no other.
    positions: Vec<f32>,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    /// The three side by side, so that the input is quantized once.
    query_key_value: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    intermediate: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

struct LayerNorm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Bert {
    pub fn load(config: Config, weights: &[u8]) -> Result<Self> {
        let (tensors, width) = (Tensors::new(weights, &config.model_type)?, config.hidden_size);
        let embeddings = |kind: &str, rows| tensors.get(&format!("embeddings.{kind}_embeddings.weight"), rows, width);
        let mut positions = embeddings("position", Some(config.max_position_embeddings))?;
        let token_types = embeddings("token_type", None)?;
        positions.chunks_exact_mut(width).for_each(|position| add(position, &token_types));
        let layer = |index: usize| Layer::load(&tensors, &format!("encoder.layer.{index}"), &config);
        Ok(Self {
            words: Quantized::new(&embeddings("word", None)?, width),
            positions,
            norm: LayerNorm::load(&tensors, "embeddings", &config)?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            config,
        })
    }

    /// A vector of length 1 for each sentence. Their tokens share one matrix, with no padding.
    pub fn encode(&self, sentences: &[&[u32]]) -> Result<Vec<Vec<f32>>> {
        let width = self.config.hidden_size;
        let mut states = Vec::new();
        for (token, position) in sentences.iter().flat_map(|tokens| tokens.iter().zip(self.positions.chunks(width))) {
            let word = self.words.row(*token as usize).context("tokenizer.json has more tokens than the model")?;
            states.extend(word.zip(position).map(|(word, position)| word + position));
        }
        self.norm.apply(&mut states);
        for layer in &self.layers {
            layer.apply(&mut states, sentences, &self.config)?;
        }
        Ok(by_sentence(&states, sentences, width).map(|states| self.pool(states)).collect())
    }

    fn pool(&self, states: &[f32]) -> Vec<f32> {
        let (first, others) = states.split_at(self.config.hidden_size);
        let mut vector = first.to_vec();
        for token in others.chunks_exact(first.len()) {
            match self.config.pooling {
                Pooling::Mean => add(&mut vector, token),
                Pooling::Max => vector.iter_mut().zip(token).for_each(|(most, value)| *most = most.max(*value)),
                Pooling::FirstToken => break,
            }
        }
        let length = SumSquare::new(&vector).dispatch().sqrt();
        vector.into_iter().map(|value| value / length).collect()
    }
}

impl Layer {
    fn load(tensors: &Tensors, layer: &str, config: &Config) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let linear = |names: &[&str], inputs: usize, outputs: usize| {
            let (mut weights, mut bias) = (Vec::new(), Vec::new());
            for name in names {
                weights.extend(tensors.get(&format!("{layer}.{name}.weight"), Some(outputs), inputs)?);
                bias.extend(tensors.get(&format!("{layer}.{name}.bias"), Some(1), outputs)?);
            }
            anyhow::Ok(Linear::new(&weights, bias))
        };
        let projections = ["attention.self.query", "attention.self.key", "attention.self.value"];
        Ok(Self {
            query_key_value: linear(&projections, width, width)?,
            attention_output: linear(&["attention.output.dense"], width, width)?,
            attention_norm: LayerNorm::load(tensors, &format!("{layer}.attention.output"), config)?,
            intermediate: linear(&["intermediate.dense"], width, inner)?,
            output: linear(&["output.dense"], inner, width)?,
            output_norm: LayerNorm::load(tensors, &format!("{layer}.output"), config)?,
        })
    }

    fn apply(&self, states: &mut [f32], sentences: &[&[u32]], config: &Config) -> Result<()> {
        let (width, projected) = (config.hidden_size, self.query_key_value.apply(states)?);
        let mut attended = Vec::with_capacity(states.len());
        for sentence in by_sentence(&projected, sentences, 3 * width) {
            attended.extend(attend(sentence, width, width / config.num_attention_heads));
        }
        add(states, &self.attention_output.apply(&attended)?);
        self.attention_norm.apply(states);

        let mut inner = self.intermediate.apply(states)?;
        match config.hidden_act {
            Activation::Gelu => Gelu {}.map_mut(&mut inner),
            Activation::GeluNew => ApproxGelu {}.map_mut(&mut inner),
            Activation::Relu => inner.iter_mut().for_each(|value| *value = value.max(0.0)),
        }
        add(states, &self.output.apply(&inner)?);
        self.output_norm.apply(states);
        Ok(())
    }
}

impl LayerNorm {
    fn load(tensors: &Tensors, owner: &str, config: &Config) -> Result<Self> {
        let part = |name: &str| tensors.get(&format!("{owner}.LayerNorm.{name}"), Some(1), config.hidden_size);
        Ok(Self { scale: part("weight")?, bias: part("bias")?, epsilon: config.layer_norm_eps })
    }

    fn apply(&self, states: &mut [f32]) {
        for token in states.chunks_exact_mut(self.scale.len()) {
            let mean = Sum::new(token).dispatch() / token.len() as f32;
            let variance = SumSquareSub::new(token, mean).dispatch() / token.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: 1.0 / (variance + self.epsilon).sqrt(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(token, options).dispatch();
        }
    }
}

/// Each sentence's rows of a matrix that has `width` values for each token.
fn by_sentence<'a>(mut matrix: &'a [f32], sentences: &[&[u32]], width: usize) -> impl Iterator<Item = &'a [f32]> {
    sentences.iter().map_while(move |tokens| matrix.split_off(..tokens.len() * width))
}

/// Self-attention within one sentence. Each row of `projected` holds a token's query, key and value.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq", "x86_64+avx2"))]
fn attend(projected: &[f32], width: usize, head_width: usize) -> Vec<f32> {
    let tokens = || projected.chunks_exact(3 * width);
    let (mut attended, mut weights) = (vec![0.0; projected.len() / 3], vec![0.0; tokens().len()]);
    let scale = 1.0 / (head_width as f32).sqrt();
    for (own, output) in tokens().zip(attended.chunks_exact_mut(width)) {
        for (head, output) in (0..).step_by(head_width).zip(output.chunks_exact_mut(head_width)) {
            for (weight, other) in weights.iter_mut().zip(tokens()) {
                *weight = scale * dot(&own[head..][..head_width], &other[width + head..][..head_width]);
            }
            Softmax::new_mut(&mut weights).dispatch();
            for (weight, other) in weights.iter().zip(tokens()) {
                output.iter_mut().zip(&other[2 * width + head..]).for_each(|(sum, value)| *sum += weight * value);
            }
        }
    }
    attended
}

fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
