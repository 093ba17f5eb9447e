//! What the fuzzy tier makes of one sentence: which tool, which arguments, and how sure.

use super::FuzzyTier;
use super::classifier::{Calibration, Ranked, Ranking};
use super::evidence::Evidence;
use crate::args::{Arguments, Invalid, fill_unique, regroup_dates};
use crate::catalog::ToolId;
use crate::guards::{Case, Doubt};
use crate::text::{Sentence, Span};
use crate::tiers::{Pass, Proposal, Reason, Scope, Verdict, spell_out};

const RULE: Calibration = Calibration { sharpness: 5.7, no_tool: -0.42, no_tool_sharpness: 7.0 };
/// A second look gets only the hard sentences.
const SECOND_RULE: Calibration = Calibration { sharpness: 5.5, no_tool: -0.38, ..RULE };
/// What a tool's score gains when the sentence is one of its examples.
const VERBATIM_BONUS: f32 = 1.0;
/// Tools whose free text may be what made another tool score.
const CHALLENGERS: usize = 3;
/// With this many examples, a tool's own weights already tell its wording from its arguments.
const WELL_TAUGHT: usize = 20;
/// The least score of a challenger, and the least chance that the words around its text must give it.
const CHALLENGER_SCORE: f32 = -0.6;
const SURE_FRAME: f32 = 0.85;
/// The least chance of the second tool for the two to count as tied.
const TIED: f32 = 0.3;

pub struct Opinion<'a> {
    pub(super) tier: &'a FuzzyTier,
    pub(super) evidence: Evidence<'a>,
    pub(super) scope: Scope<'a>,
    /// Tools only.
    pub(super) ranking: Ranking,
    out_of_scope: f32,
    /// Arguments found so far: the tool, its arguments, and the chance that they are right.
    tagged: Vec<(ToolId, Arguments<'a>, f32)>,
}

impl<'a> Opinion<'a> {
    pub(super) fn form(tier: &'a FuzzyTier, evidence: Evidence<'a>, scope: Scope<'a>, count: usize) -> Self {
        let mut opinion =
            Self { tier, evidence, scope, ranking: Ranking::new(), out_of_scope: 0.0, tagged: Vec::new() };
        opinion.ranking = opinion.rank(&[], count + 1);
        if let Some(at) = opinion.ranking.iter().position(|ranked| ranked.class == scope.catalog.tools.len()) {
            opinion.out_of_scope = opinion.ranking.remove(at).chance;
        }
        opinion.ranking.truncate(count);
        opinion.discount_arguments();
        opinion
    }

    fn sentence(&self) -> &'a Sentence<'a> {
        &self.evidence.utterance.sentence
    }

    fn rank(&self, hidden: &[Span], count: usize) -> Ranking {
        let (classifier, meaning) = match (&self.tier.second_look, self.evidence.utterance.meaning) {
            (Some((_, classifier)), meaning @ [_, ..]) if hidden.is_empty() => (classifier, meaning),
            _ => (&self.tier.classifier, &[][..]),
        };
        let mut scores = classifier.score(self.sentence(), &self.evidence.units(hidden), meaning);
        if let Some(class) = self.tier.class_of_verbatim(self.sentence()) {
            scores.as_mut_slice()[class] += VERBATIM_BONUS;
        }
        let allows = |class: usize| class == self.scope.catalog.tools.len() || self.scope.allows(ToolId(class));
        scores.rank(count, if meaning.is_empty() { RULE } else { SECOND_RULE }, self.scope.only.map(|_| &allows as _))
    }

    /// Words inside an argument are no evidence. If a tool is sure from the words around its
    /// arguments alone, as in "search the docs for [print margins]", what is inside cannot outvote it.
    fn discount_arguments(&mut self) {
        let catalog = self.scope.catalog;
        let mut frames: Vec<(usize, f32, Vec<Span>)> = Vec::new();
        for at in 0..self.ranking.len().min(CHALLENGERS) {
            let Ranked { class, score, chance } = self.ranking[at];
            let params = &catalog[ToolId(class)].signature.params;
            let unrivalled =
                at == 0 && chance > 0.98 && self.ranking.get(1).is_none_or(|next| next.score < CHALLENGER_SCORE);
            let is_well_taught = at > 0 && self.scope.profiles[class].examples >= WELL_TAUGHT;
            if unrivalled || is_well_taught || score < CHALLENGER_SCORE || params.is_empty() {
                continue;
            }
            let (arguments, sureness) = self.arguments(ToolId(class));
            let hidden: Vec<Span> = arguments.iter().map(|argument| argument.span).collect();
            let free: Vec<Span> = arguments
                .iter()
                .filter(|argument| params[argument.param].ty.is_free_text())
                .map(|argument| argument.span)
                .collect();
            self.tagged.push((ToolId(class), arguments, sureness));
            let framed =
                (!hidden.is_empty()).then(|| self.rank(&hidden, 1)).and_then(|ranking| ranking.first().copied());
            let chance = framed.filter(|best| best.class == class).map_or(0.0, |best| best.chance * sureness.sqrt());
            // A rival is answered only if its own words are inside; one that has seen the value is not.
            let is_inside = |rival: &Ranked| self.scope.profiles[rival.class].is_named_in(self.sentence(), &free);
            let standing: f32 = self
                .ranking
                .iter()
                .filter(|rival| rival.class != class && !is_inside(rival))
                .map(|rival| rival.chance)
                .sum();
            let chance = chance.min(1.0 - standing);
            frames.extend((chance >= SURE_FRAME).then_some((at, chance, free)));
        }
        // Of two such tools, the one whose argument holds the other's is the outer command.
        let holds = |outer: &[Span], inner: &[Span]| {
            !outer.is_empty()
                && inner.iter().all(|inner| outer.iter().any(|outer| outer.covers(*inner) && outer != inner))
        };
        let outermost = frames
            .iter()
            .find(|(at, _, own)| frames.iter().all(|(other, _, theirs)| other == at || holds(own, theirs)));
        if let Some(&(winner, chance, _)) = outermost.filter(|(at, chance, _)| *chance > self.ranking[*at].chance) {
            let rest = (1.0 - chance) / (1.0 - self.ranking[winner].chance);
            self.ranking.iter_mut().for_each(|ranked| ranked.chance *= rest);
            self.out_of_scope *= rest;
            self.ranking[winner].chance = chance;
            self.ranking[..=winner].rotate_right(1);
        }
    }

    /// The likeliest tool, and the chance that it is right.
    pub fn best(&self) -> Option<(ToolId, f32)> {
        self.tools().next()
    }

    pub fn tools(&self) -> impl Iterator<Item = (ToolId, f32)> {
        self.ranking.iter().map(|ranked| (ToolId(ranked.class), ranked.chance))
    }

    /// The arguments that `tool` would get, and the chance that they are right.
    pub(super) fn arguments(&self, tool: ToolId) -> (Arguments<'a>, f32) {
        let (params, utterance) = (&self.scope.catalog[tool].signature.params, self.evidence.utterance);
        if params.is_empty() {
            return (Arguments::new(), 1.0);
        }
        if let Some((_, arguments, sureness)) = self.tagged.iter().find(|(other, ..)| *other == tool) {
            return (arguments.clone(), *sureness);
        }
        let (mut arguments, sureness) = self.tier.taggers.tag(tool, params, &self.evidence);
        fill_unique(params, |_| true, utterance, &self.evidence.hits, &mut arguments);
        regroup_dates(params, utterance, &mut arguments);
        (arguments, sureness)
    }

    pub fn verdict(&self) -> Verdict {
        let threshold = self.tier.min_confidence;
        if self.out_of_scope >= threshold.max(0.9) {
            return Verdict::Refuse(Pass::because(Reason::OutOfScope));
        }
        match self.ranking[..] {
            [first, ..] if first.chance >= threshold => self.call(ToolId(first.class), first.chance),
            [first, second, ..] if second.chance >= TIED && first.chance + second.chance >= threshold.max(0.9) => {
                let tied = [first, second].map(|ranked| match self.call(ToolId(ranked.class), 1.0) {
                    Verdict::Call(proposal) => Some(Proposal { confidence: ranked.chance, ..proposal }),
                    _ => None,
                });
                let proposed: Option<Vec<_>> = tied.into_iter().collect();
                Verdict::Pass(proposed.map_or(Pass::because(Reason::LowConfidence), |proposed| Pass {
                    proposed,
                    ..Pass::because(Reason::CloseTie)
                }))
            }
            _ => Verdict::Pass(Pass::because(Reason::LowConfidence)),
        }
    }

    /// The call of a tool that is sure, if its arguments and the guards allow one.
    fn call(&self, tool: ToolId, chance: f32) -> Verdict {
        let (utterance, scope) = (self.evidence.utterance, self.scope);
        if scope.catalog[tool].not_for.iter().any(|text| Sentence::plain_form(text) == utterance.sentence.plain) {
            return Verdict::Pass(Pass::because(Reason::LowConfidence));
        }
        let (arguments, sureness) = self.arguments(tool);
        let case = Case {
            profile: &scope.profiles[tool.0],
            params: &scope.catalog[tool].signature.params,
            utterance,
            hits: &self.evidence.hits,
            arguments: &arguments,
            matched: Span::default(),
            mended: &self.evidence.mended,
        };
        let doubt = case.doubt();
        if let Some(doubt) = doubt.filter(|doubt| !doubt.is_about_arguments()) {
            return Verdict::Pass(Pass::because(Reason::Guard(doubt)));
        }
        let proposal = match Proposal::new(tool, &arguments, utterance, scope) {
            Ok(proposal) => Proposal { confidence: chance * sureness, ..proposal },
            Err(Invalid::Ambiguous(values)) if doubt.is_none() => {
                return Verdict::Ambiguous(spell_out(tool, &arguments, &values, utterance, scope));
            }
            Err(invalid) => {
                return Verdict::Pass(Pass {
                    proposed: vec![Proposal::bare(tool, chance)],
                    ..Pass::detailed(Reason::InvalidArgument, invalid)
                });
            }
        };
        let reason = match doubt {
            _ if proposal.confidence < self.tier.min_confidence => Reason::UnsureArguments,
            // The missing argument may be among the words that were not understood.
            None | Some(Doubt::UnexplainedWords) if !proposal.is_complete() && case.has_unexplained_words() => {
                Reason::MissingArguments
            }
            Some(doubt) => Reason::Guard(doubt),
            None => return Verdict::Call(proposal),
        };
        Verdict::Pass(Pass { proposed: vec![proposal], ..Pass::because(reason) })
    }
}
