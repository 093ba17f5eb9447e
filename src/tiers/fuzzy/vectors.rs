//! Arithmetic on dense vectors.

/// Summed in lanes, since the compiler may not reorder one running sum into vector instructions.
#[inline(always)]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<16>(), right.as_chunks::<16>());
    let mut lanes = [0.0; 16];
    for (left, right) in left.iter().zip(right) {
        lanes = std::array::from_fn(|lane| lanes[lane] + left[lane] * right[lane]);
    }
    let quarters: [f32; 4] = std::array::from_fn(|lane| lanes[lane..].iter().step_by(4).sum());
    quarters.into_iter().chain(left_rest.iter().zip(right_rest).map(|(left, right)| left * right)).sum()
}
