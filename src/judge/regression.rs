//! Logistic regression, by Newton steps on one weight at a time.

/// One feature: its amount in each case that has it, and what is known of its weight beforehand.
pub struct Column {
    pub amounts: Vec<(u32, f32)>,
    pub prior: f32,
    /// How hard the weight is drawn towards its prior.
    pub pull: f32,
    /// The least and the most that it may be.
    pub bounds: (f32, f32),
}

pub fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub fn log_odds(chance: f32) -> f32 {
    (chance / (1.0 - chance)).max(f32::EPSILON).ln()
}

/// The weight of each column. A case is whether it was right, and what an error on it costs.
pub fn regress(columns: &[Column], cases: &[(bool, f32)], passes: usize) -> Vec<f32> {
    let (mut weights, mut sums) =
        (columns.iter().map(|column| column.prior).collect::<Vec<_>>(), vec![0.0; cases.len()]);
    let shift = |sums: &mut [f32], column: &Column, by: f32| {
        column.amounts.iter().for_each(|(case, amount)| sums[*case as usize] += by * amount)
    };
    columns.iter().for_each(|column| shift(&mut sums, column, column.prior));
    for _ in 0..passes {
        for (column, weight) in columns.iter().zip(&mut weights).filter(|(column, _)| !column.amounts.is_empty()) {
            let (mut slope, mut curvature) = (column.pull * (*weight - column.prior), column.pull);
            for (case, amount) in &column.amounts {
                let (chance, (is_right, cost)) = (chance(sums[*case as usize]), cases[*case as usize]);
                slope += cost * (chance - f32::from(is_right)) * amount;
                curvature += cost * chance * (1.0 - chance) * amount * amount;
            }
            let step =
                (*weight - (slope / curvature).clamp(-0.5, 0.5)).clamp(column.bounds.0, column.bounds.1) - *weight;
            *weight += step;
            shift(&mut sums, column, step);
        }
    }
    weights
}
