//! A linear layer in eight-bit integers, which a processor multiplies about four times as fast as floats.

use anyhow::Result;
use multiversion::multiversion;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_vecmath::MinMax;

thread_local! {
    /// Picks this processor's fastest kernel.
    static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

/// A matrix whose rows each have a scale of their own.
pub struct Quantized {
    pub width: usize,
    values: Vec<i8>,
    scales: Vec<f32>,
}

impl Quantized {
    pub fn new(matrix: &[f32], width: usize) -> Self {
        // Some processors add pairs of products in 16 bits, which the full range would overflow.
        let largest = if GEMM.with(GemmExecutor::may_saturate) { 63.0 } else { 127.0 };
        let (mut values, mut scales) = (Vec::with_capacity(matrix.len()), Vec::new());
        for row in matrix.chunks_exact(width) {
            let (least, most) = MinMax::new(row).dispatch();
            let scale = most.max(-least).max(f32::EPSILON) / largest;
            values.extend(row.iter().map(|value| nearest_byte(value / scale).cast_signed()));
            scales.push(scale);
        }
        Self { width, values, scales }
    }

    pub fn row(&self, index: usize) -> Option<impl Iterator<Item = f32>> {
        let scale = *self.scales.get(index)?;
        Some(self.values[index * self.width..][..self.width].iter().map(move |value| f32::from(*value) * scale))
    }
}

pub struct Linear {
    weights: PackedBMatrix<i8>,
    /// One for each output.
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// `weights` has a row for each output.
    pub fn new(weights: &[f32], bias: Vec<f32>) -> Self {
        let Quantized { width, values, scales } = Quantized::new(weights, weights.len() / bias.len());
        let matrix = NdTensorView::from_data([bias.len(), width], &values[..]);
        Self { weights: GEMM.with(|gemm| gemm.prepack_b(matrix.transposed())), scales, bias }
    }

    /// `input` has a row for each token. Each is quantized alone, so a sentence's result is the same in any batch.
    pub fn apply(&self, input: &[f32]) -> Result<Vec<f32>> {
        let (inputs, outputs) = (self.weights.rows(), self.weights.cols());
        let mut bytes = vec![0; input.len()];
        let rows = input.chunks_exact(inputs).zip(bytes.chunks_exact_mut(inputs));
        let (scales, zero_points): (Vec<_>, Vec<_>) = rows.map(|(row, bytes)| quantize(row, bytes)).unzip();

        let mut sums = vec![0; scales.len() * outputs];
        let tokens = GemmInputA::Unpacked(NdTensorView::from_data([scales.len(), inputs], &bytes[..]));
        let options = GemmOptions { a_quant: Some(QuantParams { zero_point: &zero_points }), ..Default::default() };
        GEMM.with(|gemm| gemm.gemm(&mut sums, tokens, GemmInputB::Packed(&self.weights), options))?;
        Ok(dequantize(&sums, &scales, &self.scales, &self.bias))
    }
}

/// Rounds and wraps in two instructions that work on vectors: adding 1.5 × 2²³ leaves the integer in the low bits.
#[inline(always)]
fn nearest_byte(value: f32) -> u8 {
    (value + 12_582_912.0).to_bits() as u8
}

/// Returns the worth of one step, and the byte that stands for 0.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq", "x86_64+avx2"))]
fn quantize(row: &[f32], bytes: &mut [u8]) -> (f32, u8) {
    let (least, most) = MinMax::new(row).dispatch();
    let least = least.min(0.0);
    // One step is spare, since rounding the zero point up shifts every value.
    let scale = (most.max(0.0) - least).max(f32::EPSILON) / 254.0;
    let (steps, zero) = (1.0 / scale, (-least / scale).ceil());
    bytes.iter_mut().zip(row).for_each(|(byte, value)| *byte = nearest_byte(value * steps + zero));
    (scale, zero as u8)
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq", "x86_64+avx2"))]
fn dequantize(sums: &[i32], row_scales: &[f32], column_scales: &[f32], bias: &[f32]) -> Vec<f32> {
    let mut output = bias.repeat(row_scales.len());
    let rows = output.chunks_exact_mut(bias.len()).zip(sums.chunks_exact(bias.len()));
    for ((output, sums), row_scale) in rows.zip(row_scales) {
        for ((output, sum), column_scale) in output.iter_mut().zip(sums).zip(column_scales) {
            *output += *sum as f32 * row_scale * column_scale;
        }
    }
    output
}
