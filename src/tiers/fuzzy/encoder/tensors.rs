//! A model's weights by name, from a safetensors file.

use anyhow::{Context, Result, bail, ensure};
use rten_simd::f16;
use safetensors::{Dtype, SafeTensors};

pub struct Tensors<'a> {
    file: SafeTensors<'a>,
    /// What may stand before each name.
    prefix: &'a str,
}

impl<'a> Tensors<'a> {
    pub fn new(bytes: &'a [u8], prefix: &'a str) -> Result<Self> {
        Ok(Self { file: SafeTensors::deserialize(bytes).context("model.safetensors is damaged")?, prefix })
    }

    /// The tensor's values, in rows of `width`. There are `rows` of those, if that is given.
    pub fn get(&self, name: &str, rows: Option<usize>, width: usize) -> Result<Vec<f32>> {
        // Models converted from TensorFlow keep its names.
        let older = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
        let mut names = [name, &older].into_iter().flat_map(|name| [name.into(), format!("{}.{name}", self.prefix)]);
        let tensor = names.find_map(|name| self.file.tensor(&name).ok());
        let tensor = tensor.with_context(|| format!("model.safetensors has no `{name}`"))?;
        let halves = || tensor.data().as_chunks().0.iter().map(|half| u16::from_le_bytes(*half));
        let values: Vec<_> = match tensor.dtype() {
            Dtype::F32 => tensor.data().as_chunks().0.iter().map(|float| f32::from_le_bytes(*float)).collect(),
            Dtype::F16 => halves().map(|half| f16::from_bits(half).to_f32()).collect(),
            Dtype::BF16 => halves().map(|half| f32::from_bits(u32::from(half) << 16)).collect(),
            other => bail!("`{name}` holds {other:?}, not floats"),
        };
        let fits = tensor.shape().last() == Some(&width) && rows.is_none_or(|rows| values.len() == rows * width);
        ensure!(fits && !values.is_empty(), "`{name}` does not have the shape that config.json gives it");
        Ok(values)
    }
}
