//! Chooses the threshold that keeps the promised precision, and the tools that cannot keep it.

use std::collections::BTreeMap;

use crate::catalog::ToolId;
use crate::judge::{chance, log_odds};

/// In standard deviations: how sure it must be that the promise is kept, and that a tool or the last check breaks it.
const KEPT: f64 = 1.3;
const BROKEN: f64 = 2.5;
/// No call is made whose own chance of being wrong is this many times what is promised, however good the others are.
const WORST_RISK: f32 = 8.0;
/// Among fewer answers than the promise allows this many errors in, the best of many thresholds may only be lucky.
const FEWEST_ALLOWED_ERRORS: f64 = 5.0;
/// How many thresholds are tried, and how far apart in log odds.
const LEVELS: usize = 120;
const STEP: f32 = 0.05;

/// What would have been answered for one held-out line.
#[derive(Clone, Copy)]
pub struct Answer {
    pub tool: ToolId,
    pub confidence: f32,
    pub is_right: bool,
    /// How many lines it stands for.
    pub weight: u32,
    /// How many sentences each of those lines stands for.
    pub stands_for: f32,
    /// It has no say in the threshold, and checks it afterwards.
    pub verifies: bool,
}

/// Once the proxy answers what it is sure of, its log has only a sample of such sentences. Each line of a band of
/// confidence then stands for its share of all that the band's lines do, so that none counts for very many.
pub fn evened_out(mut answers: Vec<Answer>) -> Vec<Answer> {
    const BANDS: [f32; 3] = [0.8, 0.9, 0.96];
    let band = |answer: &Answer| BANDS.partition_point(|edge| *edge <= answer.confidence);
    let mut sums = [(0.0, 0.0); BANDS.len() + 1];
    for answer in &answers {
        let (lines, sentences) = &mut sums[band(answer)];
        (*lines, *sentences) = (*lines + answer.weight as f32, *sentences + answer.weight as f32 * answer.stands_for);
    }
    answers.iter_mut().for_each(|answer| answer.stands_for = sums[band(answer)].1 / sums[band(answer)].0);
    answers
}

/// Sums over answers of the sentences that they stand for.
#[derive(Clone, Copy, Default)]
struct Sample {
    answered: f64,
    right: f64,
    squares: f64,
}

impl Sample {
    fn of<'a>(answers: impl Iterator<Item = &'a Answer>) -> Self {
        answers.fold(Self::default(), |Self { answered, right, squares }, answer| {
            let (lines, each) = (f64::from(answer.weight), f64::from(answer.stands_for));
            let own = lines * each;
            Self {
                answered: answered + own,
                right: right + own * f64::from(answer.is_right),
                squares: squares + own * each,
            }
        })
    }

    /// Wilson's bound on the precision, below it for a negative number of `deviations`.
    fn bound(self, deviations: f64) -> f64 {
        // Kish's effective size.
        let (count, spread) = (self.answered * self.answered / self.squares, deviations * deviations);
        let share = self.right / self.answered;
        let margin = deviations * (share * (1.0 - share) / count + spread / (4.0 * count * count)).sqrt();
        (share + spread / (2.0 * count) + margin) / (1.0 + spread / count)
    }

    fn keeps(self, precision: f64) -> bool {
        self.answered > 0.0 && self.bound(-KEPT) >= precision
    }

    fn breaks(self, precision: f64) -> bool {
        self.answered > 0.0 && self.bound(BROKEN) < precision
    }
}

/// The least confidence of a call: for most tools, and for each that does worse at that. None leaves it to the LLM.
#[derive(Clone, Debug, Default)]
pub struct Thresholds {
    pub usual: f32,
    pub stricter: BTreeMap<ToolId, Option<f32>>,
}

impl Thresholds {
    pub fn of(&self, tool: ToolId) -> Option<f32> {
        self.stricter.get(&tool).copied().unwrap_or(Some(self.usual))
    }

    pub fn allow(&self, answer: &Answer) -> bool {
        self.of(answer.tool).is_some_and(|least| answer.confidence >= least)
    }
}

/// The thresholds that answer the most lines rightly, or None if none can be shown to keep `precision`.
pub fn keep(answers: &[Answer], precision: f64) -> Option<Thresholds> {
    let floor = log_odds((1.0 - WORST_RISK * (1.0 - precision as f32)).max(0.5));
    let levels: Vec<_> = (0..LEVELS).map(|level| chance(floor + level as f32 * STEP)).collect();
    let mut by_tool = BTreeMap::<ToolId, Vec<Answer>>::new();
    answers.iter().for_each(|answer| by_tool.entry(answer.tool).or_default().push(*answer));
    let at_each_level = |own: &[Answer]| -> Vec<Sample> {
        levels.iter().map(|least| Sample::of(own.iter().filter(|answer| answer.confidence >= *least))).collect()
    };
    let by_tool: Vec<_> = by_tool.iter().map(|(tool, own)| (*tool, at_each_level(own))).collect();
    let thresholds = |level: usize| {
        // A tool that does worse gets no help from the others, and must keep the promise on its own.
        let alone = |samples: &[Sample]| {
            (level..LEVELS).find(|level| samples[*level].keeps(precision)).map(|level| levels[level])
        };
        let worse = by_tool.iter().filter(|(_, samples)| samples[level].breaks(precision));
        Thresholds { usual: levels[level], stricter: worse.map(|(tool, samples)| (*tool, alone(samples))).collect() }
    };
    let tried = (0..LEVELS).map(thresholds).filter_map(|thresholds| {
        let [choosing, verifying] = [false, true].map(|verifies| {
            Sample::of(answers.iter().filter(|answer| answer.verifies == verifies && thresholds.allow(answer)))
        });
        let is_enough = (choosing.answered + verifying.answered) * (1.0 - precision) >= FEWEST_ALLOWED_ERRORS;
        (is_enough && choosing.keeps(precision) && !verifying.breaks(precision))
            .then_some((choosing.right as u64, thresholds))
    });
    tried.min_by_key(|(right, _)| std::cmp::Reverse(*right)).map(|(_, thresholds)| thresholds)
}
