//! From the classes' raw scores to chances.

use multiversion::multiversion;
use smallvec::SmallVec;

use super::weights::LANES;

/// The rule that turns scores into chances: a softmax in which "no tool" has a fixed score and a
/// sharpness of its own. A
/// margin-trained score is 1 for a class's own sentences and -1 for others at any registry size,
/// which is why one rule serves all.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    pub sharpness: f32,
    pub no_tool: f32,
    pub no_tool_sharpness: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked {
    pub class: usize,
    pub score: f32,
    pub chance: f32,
}

/// The best classes, best first.
pub type Ranking = SmallVec<[Ranked; 6]>;

/// A score for each class, padded to whole chunks with scores that never win.
#[derive(Clone, Debug)]
pub struct Scores(pub(super) Vec<[f32; LANES]>);

impl Scores {
    pub(super) fn new(scores: &[f32]) -> Self {
        let padded = |chunk: &[f32]| std::array::from_fn(|lane| chunk.get(lane).copied().unwrap_or(f32::NEG_INFINITY));
        Self(scores.chunks(LANES).map(padded).collect())
    }

    pub fn as_mut_slice(&mut self) -> &mut [f32] {
        self.0.as_flattened_mut()
    }

    /// The best `count` classes. A class that may not be chosen still wins if it is the best, so
    /// that its sentence goes to no other; otherwise it is no rival.
    pub fn rank(mut self, count: usize, rule: Calibration, allowed: Option<&dyn Fn(usize) -> bool>) -> Ranking {
        let mut peaks = peaks(&self.0);
        let best = peaks.into_iter().fold(f32::MIN, larger);
        let mut total = ((rule.no_tool - best) * rule.no_tool_sharpness).exp();
        if let Some(allowed) = allowed {
            for (_, score) in self.as_mut_slice().iter_mut().enumerate().filter(|(class, _)| !allowed(*class)) {
                total += f32::from(std::mem::replace(score, f32::NEG_INFINITY) == best);
            }
            peaks = self::peaks(&self.0);
        }
        let mut ranking = Ranking::new();
        total += sift(&self.0, &peaks, best, rule.sharpness, count, &mut ranking);
        ranking.iter_mut().for_each(|ranked| ranked.chance = odds((ranked.score - best) * rule.sharpness) / total);
        ranking
    }
}

/// e^x for x up to 0, as (1 + x/1024)^1024, which vector instructions can do.
#[inline(always)]
fn odds(x: f32) -> f32 {
    (0..10).fold(1.0 + x.max(-60.0) / 1024.0, |power, _| power * power)
}

#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// The best score in each lane.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq", "x86_64+avx2"))]
fn peaks(scores: &[[f32; LANES]]) -> [f32; LANES] {
    scores.iter().fold([f32::MIN; LANES], |most, chunk| std::array::from_fn(|lane| larger(most[lane], chunk[lane])))
}

/// Keeps the best `count` classes in `ranking`, and returns the odds of all against the best.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq", "x86_64+avx2"))]
fn sift(
    scores: &[[f32; LANES]],
    peaks: &[f32; LANES],
    best: f32,
    sharpness: f32,
    count: usize,
    ranking: &mut Ranking,
) -> f32 {
    /// Classes this many natural logs behind the best have no chance worth counting.
    const HOPELESS: f32 = 7.0;
    let contender = best - HOPELESS / sharpness;
    // If `count` lanes reach a score, no class below it can be among the best.
    let mut reaching = [0; LANES];
    for peak in peaks {
        reaching = std::array::from_fn(|lane| reaching[lane] + u32::from(*peak >= peaks[lane]));
    }
    let floors: [f32; LANES] =
        std::array::from_fn(|lane| if reaching[lane] >= count as u32 { peaks[lane] } else { f32::MIN });
    let floor = floors.into_iter().fold(if count > 4 { f32::MIN } else { contender }, larger);
    let mut sums = [0.0; LANES];
    for (chunk, scores) in scores.iter().enumerate() {
        let reach = |least: f32| (0..LANES).fold(0, |lanes, lane| lanes | u32::from(scores[lane] >= least) << lane);
        if reach(contender) != 0 {
            sums = std::array::from_fn(|lane| {
                sums[lane] + if scores[lane] >= contender { odds((scores[lane] - best) * sharpness) } else { 0.0 }
            });
        }
        let mut lanes = reach(floor);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            ranking.push(Ranked { class: chunk * LANES + lane, score: scores[lane], chance: 0.0 });
            lanes &= lanes - 1;
        }
    }
    ranking.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranking.truncate(count);
    sums.iter().sum()
}
