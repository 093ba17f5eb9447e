//! Chooses the threshold that keeps the promised precision, and the tools that cannot keep it.

use std::collections::BTreeMap;

use super::Tally;
use crate::catalog::ToolId;

/// In standard deviations: how sure it must be that the promise is kept, and that a tool or the last check breaks it.
const KEPT: f64 = 1.3;
const BROKEN: f64 = 2.0;
/// No call is made whose own chance of being wrong is this many times what is promised, however good the others are.
const WORST_RISK: f32 = 8.0;

/// What would have been answered for one held-out line.
#[derive(Clone, Copy)]
pub struct Answer {
    pub tool: ToolId,
    pub confidence: f32,
    pub is_right: bool,
    /// How many lines it stands for.
    pub weight: u32,
    /// It has no say in the threshold, and checks it afterwards.
    pub verifies: bool,
}

impl Tally {
    /// Wilson's bound on the precision, below it for a negative number of `deviations`.
    fn bound(self, deviations: f64) -> f64 {
        let (count, spread) = (f64::from(self.answered), deviations * deviations);
        let share = f64::from(self.right) / count;
        let margin = deviations * (share * (1.0 - share) / count + spread / (4.0 * count * count)).sqrt();
        (share + spread / (2.0 * count) + margin) / (1.0 + spread / count)
    }

    fn breaks(self, precision: f64) -> bool {
        self.answered > 0 && self.bound(BROKEN) < precision
    }
}

/// The threshold and the tools to withhold, or None if no threshold can be shown to keep `precision`.
pub fn keep(answers: &[Answer], precision: f64) -> Option<(f32, Vec<ToolId>)> {
    let floor = (1.0 - WORST_RISK * (1.0 - precision as f32)).max(0.5);
    let mut answers: Vec<_> = answers.iter().filter(|answer| answer.confidence >= floor).collect();
    answers.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    let mut withheld = Vec::new();
    loop {
        let threshold = lowest_threshold(&answers, precision);
        let mut by_tool = BTreeMap::<ToolId, Tally>::new();
        for answer in answers.iter().take_while(|answer| answer.confidence >= threshold.unwrap_or(floor)) {
            by_tool.entry(answer.tool).or_default().add(answer.weight, answer.is_right);
        }
        // The worst goes first, since the others may keep the promise at the threshold that then follows.
        let failing = by_tool.into_iter().filter(|(_, tally)| tally.breaks(precision));
        let Some((worst, _)) = failing.min_by(|a, b| a.1.bound(BROKEN).total_cmp(&b.1.bound(BROKEN))) else {
            return threshold.map(|threshold| (threshold, withheld));
        };
        answers.retain(|answer| answer.tool != worst);
        withheld.push(worst);
    }
}

/// `answers` are sorted, the surest first.
fn lowest_threshold(answers: &[&Answer], precision: f64) -> Option<f32> {
    let (mut choosing, mut verifying, mut lowest) = (Tally::default(), Tally::default(), None);
    for same in answers.chunk_by(|a, b| a.confidence == b.confidence) {
        for answer in same {
            let tally = if answer.verifies { &mut verifying } else { &mut choosing };
            tally.add(answer.weight, answer.is_right);
        }
        if choosing.answered > 0 && choosing.bound(-KEPT) >= precision && !verifying.breaks(precision) {
            lowest = Some(same[0].confidence);
        }
    }
    lowest
}
