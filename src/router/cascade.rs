//! From a sentence to a decision: what its author spelled out, else its commands, else the LLM.

use std::cell::RefCell;

use super::commands::Search;
use super::{Cascade, Decision, Outcome, TierNote};
use crate::analysis::Analysis;
use crate::catalog::ToolId;
use crate::judge::{BoundCall, Reason, Refusal};
use crate::text::{Cues, Sentence};
use crate::tiers::llm::{Dialogue, Llm, Purpose, Turn, Vetter};
use crate::tiers::{Contest, Tier};

/// Tools that the fuzzy tier hands to the LLM.
const SHORTLIST: usize = 20;
/// With an encoder, keywords alone settle a sentence only at this chance.
const BEYOND_DOUBT: f32 = 0.98;
/// A registry no larger than this is offered whole, which keeps the prompt the same.
const OFFERED_WHOLE: usize = 24;

impl Cascade<'_> {
    /// What the first two tiers make of `text`.
    pub fn decide(&self, text: &str) -> Decision {
        self.decide_with(text, &[], true)
    }

    /// The decision again, with the encoder's help if keywords left it unsure.
    pub async fn look_again(&self, text: &str, first: Decision) -> Decision {
        let Some(encoder) = self.router.fuzzy.encoder().filter(|_| first.wants_second_look) else { return first };
        encoder.encode(text).await.map_or(first, |meaning| self.decide_with(text, &meaning, true))
    }

    fn decide_with(&self, text: &str, meaning: &[f32], may_correct: bool) -> Decision {
        let (analysis, minutes) = (Analysis::new(text, self.context()), RefCell::default());
        let mut search = Search {
            cascade: self,
            analysis: &analysis,
            meaning,
            matches_whole: false,
            reading: Default::default(),
            minutes: self.query.explain.then_some(&minutes),
            trials: Default::default(),
        };
        let (tier, verdict, is_final) = match self.spelled_out(&mut search) {
            Some(verdict) => (Tier::Regex, verdict, true),
            None => {
                if let Some(corrected) = may_correct.then(|| analysis.corrected()).flatten() {
                    return self.decide_with(&corrected, meaning, false);
                }
                let is_out_of_scope = || self.may_use(Tier::Fuzzy) && search.reading().is_out_of_scope();
                match search.run() {
                    (tier, verdict) if (tier == Tier::Fuzzy || verdict.is_err()) && is_out_of_scope() => {
                        (Tier::Fuzzy, Err(Refusal::because(Reason::OutOfScope)), true)
                    }
                    (tier, verdict) => {
                        let is_tie = |refusal: &Refusal| {
                            refusal.reason == Reason::CloseTie
                                && (tier == Tier::Regex
                                    || refusal
                                        .proposed
                                        .windows(2)
                                        .all(|pair| pair[0].tool == pair[1].tool && pair[0].spans == pair[1].spans))
                        };
                        let is_final = verdict.as_ref().map_or_else(is_tie, |_| true);
                        (tier, verdict, is_final)
                    }
                }
            }
        };
        let is_settled = || match &verdict {
            Ok(calls) if tier == Tier::Regex || calls.len() > 1 => true,
            Err(_) if is_final => true,
            _ => search
                .reading()
                .best()
                .is_some_and(|(_, chance)| chance >= BEYOND_DOUBT.max(self.router.min_confidence())),
        };
        let wants_second_look =
            self.router.fuzzy.encoder().is_some() && meaning.is_empty() && self.may_use(Tier::Fuzzy) && !is_settled();
        let explanation = self.query.explain.then(|| Box::new(search.explain(tier, &verdict)));
        let outcome =
            verdict.map_or_else(|refusal| Outcome::of_refusal(tier, refusal), |calls| Outcome::Calls(tier, calls));
        Decision { outcome, wants_second_look, is_open: !is_final && self.has_llm(), llm_failed: false, explanation }
    }

    /// The verdict on a sentence that the registry covers word for word, which needs no review.
    fn spelled_out(&self, search: &mut Search) -> Option<Result<Vec<BoundCall>, Refusal>> {
        let sentence = &search.analysis.sentence;
        if sentence.plain.is_empty() {
            return Some(Err(Refusal::because(Reason::Empty)));
        } else if self.router.fuzzy.is_out_of_scope(sentence) {
            return Some(Err(Refusal::because(Reason::OutOfScope)));
        }
        let mut contest = Contest::new(search.analysis, self.scope(), None, 1.0);
        let is_direct = self.router.regex.propose_whole(&mut contest);
        let (is_won, wants_review) = (contest.is_won(), contest.wants_review);
        let verdict = contest.verdict();
        search.matches_whole = wants_review || !matches!(&verdict, Err(refusal) if refusal.reason == Reason::NoPattern);
        // Guessing at `tool key:value` would drop the very argument that is wrong.
        let is_addressed = is_direct && search.matches_whole && !wants_review
            || verdict.as_ref().is_ok_and(|calls| {
                calls[0].spans.is_empty()
                    && !wants_review
                    && self.router.catalog.find(sentence.original.trim()).is_some()
            });
        (is_won || is_addressed).then(|| verdict.map(|calls| calls.into_vec()))
    }

    /// Puts an open decision to the model. `history` is the conversation before `text`.
    pub async fn consult(&self, llm: &Llm, text: &str, history: Vec<Turn>, mut decision: Decision) -> Decision {
        let Some(settings) = self.router.llm.as_ref().filter(|_| decision.is_open) else { return decision };
        let Some(dialogue) = self.dialogue(Purpose::Route, text, history).filter(|dialogue| !dialogue.tools.is_empty())
        else {
            return decision;
        };
        let vetter = Vetter { dialogue: &dialogue, settings, scope: self.scope(), context: self.context() };
        let answer = llm.route(vetter, &format!("{} {}", self.router.revision, self.query.lists_text)).await;
        let answer = answer
            .and_then(|calls| if calls.is_empty() { Err(Refusal::because(Reason::NoToolFits)) } else { Ok(calls) });
        if let Some(explanation) = &mut decision.explanation {
            explanation.1.tiers.push(TierNote::new(Tier::Llm, answer.as_ref().err()));
        }
        decision.llm_failed = answer.as_ref().is_err_and(|refusal| refusal.reason.is_llm_failure());
        decision.outcome = match (answer, decision.outcome) {
            (Ok(calls), _) => Outcome::Calls(Tier::Llm, self.in_sequence(text, calls)),
            (Err(refusal), Outcome::NoMatch(earlier)) if refusal.reason.is_llm_failure() => {
                Outcome::NoMatch(Refusal { proposed: earlier.proposed, ..refusal })
            }
            (Err(refusal), _) if !refusal.reason.is_llm_failure() => Outcome::NoMatch(refusal),
            (Err(_), question) => question,
        };
        decision
    }

    /// The model's calls, one after another if `text` gives an order.
    pub fn in_sequence(&self, text: &str, calls: Vec<BoundCall>) -> Vec<BoundCall> {
        let ordered = Sentence::new(text).cues.intersects(Cues::SEQUENCE | Cues::FIRST);
        let after = |index: usize| index.checked_sub(1).filter(|_| ordered).into_iter().collect();
        calls.into_iter().enumerate().map(|(index, call)| BoundCall { after: after(index), ..call }).collect()
    }

    /// The fuzzy tier's best tool for the whole sentence, and the chance that it is right.
    pub fn likeliest(&self, analysis: &Analysis) -> Option<(ToolId, f32)> {
        self.router.fuzzy.read(analysis, self.scope(), &[]).best()
    }

    /// A dialogue that ends with `text`, offering the tools likeliest to serve it.
    pub fn dialogue(&self, purpose: Purpose, text: &str, mut history: Vec<Turn>) -> Option<Dialogue> {
        let (catalog, settings) = (&self.router.catalog, self.router.llm.as_ref()?);
        let mut tools = self.query.only.clone().unwrap_or_else(|| (0..catalog.tools.len()).map(ToolId).collect());
        if tools.len() > OFFERED_WHOLE {
            // The turn before, and each clause, may need tools that the whole does not suggest.
            let earlier = history
                .iter()
                .rev()
                .find_map(|turn| if let Turn::User(text) = turn { Some(text.as_str()) } else { None });
            let best = |text: &str| {
                let analysis = Analysis::new(text, self.context());
                let (reading, clauses) = (self.router.fuzzy.read(&analysis, self.scope(), &[]), analysis.clauses());
                let clauses = clauses.iter().filter(|_| clauses.len() > 1).take(SHORTLIST).map(|clause| clause.body);
                [analysis.sentence.whole()]
                    .into_iter()
                    .chain(clauses)
                    .map(|span| reading.tools(span, SHORTLIST))
                    .collect::<Vec<_>>()
            };
            let rankings: Vec<_> = [text].into_iter().chain(earlier).flat_map(best).collect();
            tools.clear();
            for (tool, _) in
                (0..SHORTLIST).flat_map(|rank| rankings.iter().filter_map(move |ranking| ranking.get(rank)))
            {
                tools.extend((!tools.contains(tool) && tools.len() < SHORTLIST).then_some(*tool));
            }
        }
        history.extend((!text.is_empty()).then(|| Turn::User(text.into())));
        Some(Dialogue { turns: history, ..Dialogue::new(purpose, tools, catalog, settings, self.context()) })
    }
}
