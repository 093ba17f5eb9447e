//! What the classifier makes of one sentence, or of any part of it.

use std::cell::{OnceCell, RefCell};

use super::FuzzyTier;
use super::classifier::{Calibration, Ranking};
use super::tagger::Tagging;
use super::words::Words;
use crate::catalog::ToolId;
use crate::text::{Sentence, Span};
use crate::tiers::Scope;

pub(super) const RULE: Calibration = Calibration { sharpness: 5.7, no_tool: -0.42, no_tool_sharpness: 7.0 };
/// A second look gets only the hard sentences.
const SECOND_RULE: Calibration = Calibration { sharpness: 5.5, no_tool: -0.38, ..RULE };
/// What a tool's score gains when the sentence is one of its examples.
const VERBATIM_BONUS: f32 = 1.0;
/// How many classes a ranking usually has.
pub(super) const CONTENDERS: usize = 4;
/// A tool that scores less has nothing in common with the words.
pub(super) const HOPELESS: f32 = -0.85;

pub struct Reading<'a> {
    pub(super) tier: &'a FuzzyTier,
    pub(super) scope: Scope<'a>,
    pub(super) words: Words<'a>,
    pub(super) meaning: &'a [f32],
    /// The class whose example or keyword the sentence is.
    pub verbatim: Option<usize>,
    pub(super) ranking: OnceCell<Ranking>,
    /// A sentence is cut in several ways, which share most of their parts.
    pub(super) rankings: RefCell<Vec<(Span, Ranking)>>,
    pub(super) taggings: RefCell<Vec<((ToolId, Span), Tagging<'a>)>>,
}

impl<'a> Reading<'a> {
    pub(super) fn sentence(&self) -> &'a Sentence<'a> {
        &self.words.analysis.sentence
    }

    /// The best classes for the whole sentence. The one after the last tool is `out_of_scope`.
    pub(super) fn ranking(&self) -> &Ranking {
        self.ranking.get_or_init(|| self.rank(self.sentence().whole(), &[], CONTENDERS))
    }

    pub(super) fn ranking_of(&self, span: Span) -> Ranking {
        if span == self.sentence().whole() {
            return self.ranking().clone();
        }
        remember(&self.rankings, span, || self.rank(span, &[], CONTENDERS))
    }

    pub(super) fn tagging_of(&self, tool: ToolId, span: Span) -> Tagging<'a> {
        let params = &self.scope.catalog[tool].signature.params;
        match params[..] {
            [] => Tagging::NOTHING,
            _ => remember(&self.taggings, (tool, span), || self.tier.taggers.tag(tool, params, &self.words, span)),
        }
    }

    /// Whether the words of `span` could be a sure command on their own.
    pub fn is_like_a_tool(&self, span: Span) -> bool {
        const LEAST: f32 = -0.55;
        self.ranking_of(span).first().is_some_and(|best| best.score > LEAST)
    }

    /// The best `count` classes for the words of `span` that are not `hidden`.
    pub(super) fn rank(&self, span: Span, hidden: &[Span], count: usize) -> Ranking {
        let is_whole = span == self.sentence().whole() && hidden.is_empty();
        let (classifier, meaning) = match (&self.tier.second_look, self.meaning) {
            (Some((_, classifier)), meaning @ [_, ..]) if is_whole => (classifier, meaning),
            _ => (&self.tier.classifier, &[][..]),
        };
        let mut scores = classifier.score(self.sentence(), &self.words.units(span, hidden), meaning);
        if let Some(class) = self.verbatim {
            scores.as_mut_slice()[class] += VERBATIM_BONUS;
        }
        let allows = |class: usize| self.tool(class).is_none_or(|tool| self.scope.allows(tool));
        scores.rank(count, if meaning.is_empty() { RULE } else { SECOND_RULE }, self.scope.only.map(|_| &allows as _))
    }

    pub(super) fn tool(&self, class: usize) -> Option<ToolId> {
        (class < self.scope.catalog.tools.len()).then_some(ToolId(class))
    }

    /// The best `count` tools for `span`, each with the chance that it is right.
    pub fn tools(&self, span: Span, count: usize) -> Vec<(ToolId, f32)> {
        let ranking = self.rank(span, &[], count + 1);
        ranking.iter().filter_map(|ranked| Some((self.tool(ranked.class)?, ranked.chance))).take(count).collect()
    }

    /// The likeliest tool for the whole sentence, and the chance that it is right.
    pub fn best(&self) -> Option<(ToolId, f32)> {
        self.ranking().iter().find_map(|ranked| Some((self.tool(ranked.class)?, ranked.chance)))
    }

    /// Whether it is surely like the registry's `out_of_scope`.
    pub fn is_out_of_scope(&self) -> bool {
        let least = self.tier.min_confidence.max(0.9);
        self.ranking().first().is_some_and(|best| self.tool(best.class).is_none() && best.chance >= least)
    }

    /// Whether no cut would find a command in it: no tool is like it, or the likeliest is a topic or has no examples.
    pub fn is_hopeless(&self) -> bool {
        let is_whole =
            |tool: ToolId| self.scope.judge[tool].is_topic() || self.scope.judge[tool].has_description_alone();
        self.ranking().first().is_none_or(|best| best.score < HOPELESS || self.tool(best.class).is_some_and(is_whole))
    }
}

fn remember<K: PartialEq, V: Clone>(known: &RefCell<Vec<(K, V)>>, key: K, work_out: impl FnOnce() -> V) -> V {
    let mut known = known.borrow_mut();
    match known.iter().position(|(other, _)| *other == key) {
        Some(at) => known[at].1.clone(),
        None => known.push_mut((key, work_out())).1.clone(),
    }
}
