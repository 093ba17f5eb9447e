//! The figures of one run. `docs/eval.md` defines them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::judge::Judged;
use crate::api::Status;
use crate::judge::Reason;
use crate::router::{Revision, Router};
use crate::service::PerTier;

const THRESHOLDS: [f32; 8] = [0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99];
const MOST_CONFUSIONS: usize = 10;

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub revision: Revision,
    pub total: usize,
    pub incomplete: usize,
    pub unanswered: usize,
    pub failures: usize,
    pub tiers: PerTier<Group>,
    /// The same figures for the incomplete and the unanswered.
    pub others: BTreeMap<String, Group>,
    /// The share of in-scope sentences that got the right calls.
    pub answered: Option<f64>,
    /// Of the sentences that got calls, the share that got the right ones.
    #[serde(default)]
    pub precision: Option<f64>,
    pub out_of_scope: usize,
    pub false_accepts: usize,
    /// Sentences left unanswered because the LLM tier broke down.
    pub llm_failures: usize,
    pub top1: Option<f64>,
    pub coverage_at_97: Option<f64>,
    pub min_confidence: f32,
    pub thresholds: Vec<Threshold>,
    pub tools: BTreeMap<String, ToolFigures>,
    pub confusions: Vec<Confusion>,
    pub sentences: Vec<Judged>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Group {
    pub count: usize,
    pub hit_rate: f64,
    /// None where no call was made.
    pub precision: Option<f64>,
    pub median_us: Option<f64>,
    pub p99_us: Option<f64>,
}

/// What a threshold of `score` would give.
#[derive(Debug, Serialize, Deserialize)]
pub struct Threshold {
    pub score: f32,
    pub precision: Option<f64>,
    pub coverage: Option<f64>,
    /// The share of all sentences left for the LLM.
    pub passed_on: f64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ToolFigures {
    pub expected: usize,
    pub right: usize,
    /// Calls of this tool that were not right.
    pub wrong: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Confusion {
    pub expected: String,
    pub got: String,
    pub count: usize,
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Report {
    pub(super) fn new(sentences: Vec<Judged>, router: &Router) -> Self {
        let count = |test: fn(&Judged) -> bool| sentences.iter().filter(|judged| test(judged)).count();
        let group = |test: &dyn Fn(&Judged) -> bool| {
            Group::new(&sentences.iter().filter(|judged| test(judged)).collect::<Vec<_>>(), sentences.len())
        };
        let asks = |judged: &Judged| matches!(judged.status, Status::NeedsArgs | Status::Ambiguous);
        let (incomplete, unanswered) = (group(&asks), group(&|judged| judged.tier.is_none() && !asks(judged)));
        let curve = curve_of_calls(&sentences, router.min_confidence());
        let at = |score: f32| {
            let reached = curve.iter().rev().find(|point| point.score >= score);
            reached.map_or(Threshold { score, precision: None, coverage: None, passed_on: 1.0 }, |point| Threshold {
                score,
                ..*point
            })
        };
        let precise = curve_of_tools(&sentences)
            .into_iter()
            .filter(|point| point.precision >= Some(0.97))
            .filter_map(|point| point.coverage);
        let top1 = share(count(Judged::best_is_right), count(|judged| judged.only_expected().is_some()));
        Self {
            revision: router.revision,
            total: sentences.len(),
            incomplete: incomplete.count,
            unanswered: unanswered.count,
            failures: count(|judged| judged.failure.is_some()),
            tiers: PerTier::from_fn(|tier| group(&|judged| judged.tier == Some(tier))),
            others: [("incomplete".into(), incomplete), ("unanswered".into(), unanswered)].into(),
            answered: share(
                count(|judged| !judged.is_out_of_scope() && (judged.right || judged.as_expected)),
                count(|judged| !judged.is_out_of_scope()),
            ),
            precision: share(count(|judged| judged.right), count(|judged| judged.tier.is_some())),
            out_of_scope: count(Judged::is_out_of_scope),
            false_accepts: count(|judged| judged.is_out_of_scope() && judged.tier.is_some() && !judged.right),
            llm_failures: count(|judged| judged.reason.is_some_and(Reason::is_llm_failure)),
            coverage_at_97: top1.map(|_| precise.fold(0.0, f64::max)),
            top1,
            min_confidence: router.min_confidence(),
            thresholds: THRESHOLDS.map(at).into(),
            tools: per_tool(&sentences),
            confusions: confusions(&sentences),
            sentences,
        }
    }
}

impl Group {
    fn new(members: &[&Judged], total: usize) -> Self {
        let mut times: Vec<_> = members.iter().map(|judged| judged.took).collect();
        times.sort_unstable();
        let quantile = |share: f64| {
            times
                .get(((times.len() as f64 * share).ceil() as usize).saturating_sub(1))
                .map(|time| time.as_nanos() as f64 / 1e3)
        };
        let count = |test: fn(&Judged) -> bool| members.iter().filter(|judged| test(judged)).count();
        Self {
            count: members.len(),
            hit_rate: share(members.len(), total).unwrap_or(0.0),
            precision: share(count(|judged| judged.right), count(|judged| judged.tier.is_some())),
            median_us: quantile(0.5),
            p99_us: quantile(0.99),
        }
    }
}

/// Whole calls, by their confidence.
pub(super) fn curve_of_calls(sentences: &[Judged], in_use: f32) -> Vec<Threshold> {
    // What was made counts at the threshold in use, and what was refused does not.
    let score = |judged: &Judged| {
        let (confidence, right) = judged.reach?;
        let score = if judged.tier.is_some() { confidence.max(in_use) } else { confidence.min(in_use.next_down()) };
        Some((score, right))
    };
    let in_scope = || sentences.iter().filter(|judged| !judged.is_out_of_scope());
    let mut curve = curve(sentences.iter().filter_map(score).collect(), in_scope().count(), sentences.len());
    // A question that the fixture expects is right, and is no call.
    let asked = share(in_scope().filter(|judged| judged.as_expected && !judged.right).count(), in_scope().count());
    curve.iter_mut().for_each(|point| point.coverage = point.coverage.zip(asked).map(|(made, asked)| made + asked));
    curve
}

/// First candidates, by their score.
fn curve_of_tools(sentences: &[Judged]) -> Vec<Threshold> {
    let ranked = || sentences.iter().filter(|judged| judged.is_out_of_scope() || judged.only_expected().is_some());
    let scores = ranked().filter_map(|judged| Some((judged.best.as_ref()?.1, judged.best_is_right())));
    curve(scores.collect(), ranked().filter(|judged| !judged.is_out_of_scope()).count(), ranked().count())
}

/// A point for each distinct score, from the highest down.
fn curve(mut scores: Vec<(f32, bool)>, in_scope: usize, total: usize) -> Vec<Threshold> {
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut taken, mut right) = (0, 0);
    let point = |equals: &[(f32, bool)]| {
        taken += equals.len();
        right += equals.iter().filter(|(_, right)| *right).count();
        Threshold {
            score: equals[0].0,
            precision: share(right, taken),
            coverage: share(right, in_scope),
            passed_on: 1.0 - taken as f64 / total as f64,
        }
    };
    scores.chunk_by(|a, b| a.0 == b.0).map(point).collect()
}

fn per_tool(sentences: &[Judged]) -> BTreeMap<String, ToolFigures> {
    let mut tools = BTreeMap::<String, ToolFigures>::new();
    for judged in sentences {
        for tool in judged.expected.iter().flatten() {
            let figures = tools.entry(tool.clone()).or_default();
            figures.expected += 1;
            figures.right += usize::from(judged.right);
        }
        judged
            .tools
            .iter()
            .filter(|_| !judged.right)
            .for_each(|tool| tools.entry(tool.clone()).or_default().wrong += 1);
    }
    tools
}

/// Pairs of the expected tool and a different first candidate, the commonest first.
fn confusions(sentences: &[Judged]) -> Vec<Confusion> {
    let mut counts = BTreeMap::<(&str, &str), usize>::new();
    for judged in sentences.iter().filter(|judged| !judged.best_is_right()) {
        if let Some((expected, (got, _))) = judged.only_expected().zip(judged.best.as_ref()) {
            *counts.entry((expected, got)).or_default() += 1;
        }
    }
    let mut confusions: Vec<_> = counts
        .into_iter()
        .map(|((expected, got), count)| Confusion { expected: expected.into(), got: got.into(), count })
        .collect();
    confusions.sort_by_key(|confusion| std::cmp::Reverse(confusion.count));
    confusions.truncate(MOST_CONFUSIONS);
    confusions
}
