//! Asks the tiers in order of cost, and stops at the first that is sure.

use super::commands::Split;
use super::{Decision, Explanation, Inquiry, Outcome, Step, TierNote};
use crate::args::Utterance;
use crate::catalog::ToolId;
use crate::text::{Cues, Sentence};
use crate::tiers::fuzzy::Candidate;
use crate::tiers::llm::{Dialogue, Llm, Purpose, Turn, Vetter};
use crate::tiers::{Pass, Proposal, Reason, Tier, Verdict};

/// Tools that the fuzzy tier weighs against each other, shows in an explanation, and hands to the LLM.
const CONTENDERS: usize = 3;
const CANDIDATES: usize = 10;
const SHORTLIST: usize = 20;
/// With an encoder, keywords alone settle a sentence only at this chance.
const BEYOND_DOUBT: f32 = 0.98;
/// A registry no larger than this is offered whole, which keeps the prompt the same.
const OFFERED_WHOLE: usize = 24;

impl Inquiry<'_> {
    /// What the first two tiers make of `text`.
    pub fn decide(&self, text: &str) -> Decision {
        self.decide_with(text, &[])
    }

    /// The decision again, with the encoder's help if keywords left it unsure.
    pub async fn look_again(&self, text: &str, first: Decision) -> Decision {
        let Some(encoder) = self.router.fuzzy.encoder().filter(|_| first.wants_second_look) else { return first };
        encoder.encode(text).await.map_or(first, |meaning| self.decide_with(text, &meaning))
    }

    fn decide_with(&self, text: &str, meaning: &[f32]) -> Decision {
        let mut utterance = Utterance::new(text, self.context());
        utterance.meaning = meaning;
        let mut notes = self.query.explain.then(Vec::new);
        let (outcome, is_open) = match self.cascade(&utterance, &mut notes) {
            Ok(outcome) => (outcome, false),
            Err(pass) => (Outcome::unsettled(pass), self.has_llm()),
        };
        let explanation = notes.map(|notes| Box::new(self.explain(&utterance, &outcome, notes)));
        let is_settled = || match &outcome {
            Outcome::Calls(Tier::Regex, _) | Outcome::Ambiguous(Tier::Regex, _) => true,
            Outcome::Calls(_, steps) if steps.len() > 1 => true,
            Outcome::NoMatch(pass) if matches!(pass.reason, Reason::Empty | Reason::OutOfScope) => true,
            _ => self
                .router
                .fuzzy
                .consider(&utterance, self.scope(), 1)
                .best()
                .is_some_and(|(_, chance)| chance >= BEYOND_DOUBT.max(self.router.min_confidence())),
        };
        let wants_second_look =
            self.router.fuzzy.encoder().is_some() && meaning.is_empty() && self.may_use(Tier::Fuzzy) && !is_settled();
        Decision { outcome, wants_second_look, is_open, llm_failed: false, explanation }
    }

    fn cascade(&self, utterance: &Utterance, notes: &mut Option<Vec<TierNote>>) -> Result<Outcome, Pass> {
        let sentence = &utterance.sentence;
        if sentence.plain.is_empty() {
            return Ok(Outcome::NoMatch(Pass::because(Reason::Empty)));
        }
        if self.router.fuzzy.is_out_of_scope(sentence) {
            return Ok(Outcome::NoMatch(Pass::because(Reason::OutOfScope)));
        }
        let regex = self.router.regex.judge(utterance, self.scope());
        notes.iter_mut().for_each(|notes| notes.push(TierNote::of(Tier::Regex, &regex)));
        let split = match &regex {
            Verdict::Call(proposal) => self.split(utterance, Some(proposal)),
            Verdict::Pass(_) => self.split(utterance, None),
            Verdict::Ambiguous(options) => self.split(utterance, options.first()),
            Verdict::Refuse(_) => Split::Whole,
        };
        let (tier, verdict) = match split {
            Split::Commands(tier, steps) => return Ok(Outcome::Calls(tier, steps)),
            Split::Unsure(pass) => {
                notes.iter_mut().for_each(|notes| notes.push(TierNote::new(Tier::Fuzzy, Some(&pass))));
                return Err(pass);
            }
            Split::Whole => self.after_regex(utterance, regex, notes),
        };
        match verdict {
            Verdict::Call(proposal) => Ok(Outcome::call(tier, proposal)),
            Verdict::Ambiguous(options) => Ok(Outcome::Ambiguous(tier, options)),
            Verdict::Refuse(pass) => Ok(Outcome::NoMatch(pass)),
            Verdict::Pass(pass) => {
                self.shared_verb(utterance).map(|(tier, steps)| Outcome::Calls(tier, steps)).ok_or(pass)
            }
        }
    }

    /// The verdict on a sentence taken as one command.
    pub(super) fn judge(&self, utterance: &Utterance) -> (Tier, Verdict) {
        self.after_regex(utterance, self.router.regex.judge(utterance, self.scope()), &mut None)
    }

    fn after_regex(&self, utterance: &Utterance, regex: Verdict, notes: &mut Option<Vec<TierNote>>) -> (Tier, Verdict) {
        let is_settled =
            !matches!(&regex, Verdict::Pass(_)) && !matches!(&regex, Verdict::Call(call) if !call.is_complete());
        if is_settled || !self.may_use(Tier::Fuzzy) {
            return (Tier::Regex, regex);
        }
        let fuzzy = self.router.fuzzy.consider(utterance, self.scope(), CONTENDERS).verdict();
        notes.iter_mut().for_each(|notes| notes.push(TierNote::of(Tier::Fuzzy, &fuzzy)));
        match (regex, fuzzy) {
            (Verdict::Call(begun), Verdict::Call(whole))
                if whole.tool == begun.tool && whole.is_complete() && begun.bound.begun.is_empty() =>
            {
                (Tier::Fuzzy, Verdict::Call(whole))
            }
            (begun @ Verdict::Call(_), _) => (Tier::Regex, begun),
            // A template that matched and failed knows more than a tier that is merely unsure.
            (Verdict::Pass(first), Verdict::Pass(second))
                if first.reason != Reason::NoPattern && second.proposed.is_empty() =>
            {
                (Tier::Regex, Verdict::Pass(first))
            }
            (_, fuzzy) => (Tier::Fuzzy, fuzzy),
        }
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
        let answer =
            answer.and_then(|calls| if calls.is_empty() { Err(Pass::because(Reason::NoToolFits)) } else { Ok(calls) });
        if let Some(explanation) = &mut decision.explanation {
            explanation.1.tiers.push(TierNote::new(Tier::Llm, answer.as_ref().err()));
        }
        decision.llm_failed = answer.as_ref().is_err_and(|pass| pass.reason.is_llm_failure());
        decision.outcome = match (answer, decision.outcome) {
            (Ok(proposals), _) => Outcome::Calls(Tier::Llm, self.in_sequence(text, proposals)),
            (Err(pass), Outcome::NoMatch(earlier)) if pass.reason.is_llm_failure() => {
                Outcome::NoMatch(Pass { proposed: earlier.proposed, ..pass })
            }
            (Err(pass), _) if !pass.reason.is_llm_failure() => Outcome::NoMatch(pass),
            (Err(_), question) => question,
        };
        decision
    }

    /// The model's calls, one after another if `text` gives an order.
    pub fn in_sequence(&self, text: &str, proposals: Vec<Proposal>) -> Vec<Step> {
        let ordered = Sentence::new(text).cues.intersects((Cues::CONNECTIVE - Cues::AND) | Cues::FIRST);
        let after = |index: usize| index.checked_sub(1).filter(|_| ordered).into_iter().collect();
        proposals.into_iter().enumerate().map(|(index, proposal)| Step { proposal, after: after(index) }).collect()
    }

    pub fn likeliest(&self, utterance: &Utterance) -> Option<ToolId> {
        self.router.fuzzy.consider(utterance, self.scope(), 1).best().map(|(tool, _)| tool)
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
            let texts = [text].into_iter().chain(self.clauses(text)).chain(earlier);
            let best = |text: &str| {
                self.router
                    .fuzzy
                    .consider(&Utterance::new(text, self.context()), self.scope(), SHORTLIST)
                    .tools()
                    .collect::<Vec<_>>()
            };
            let rankings: Vec<_> = texts.map(best).collect();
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

    fn explain(&self, utterance: &Utterance, outcome: &Outcome, tiers: Vec<TierNote>) -> (Vec<Candidate>, Explanation) {
        let opinion = self.router.fuzzy.consider(utterance, self.scope(), CANDIDATES);
        let (mut candidates, mut marks) = (opinion.candidates(), Vec::new());
        if let Outcome::Calls(tier, steps) = outcome
            && let [Step { proposal, .. }] = &steps[..]
        {
            let tool = &self.router.catalog[proposal.tool];
            let mark = |(param, span): &(usize, _)| {
                (tool.signature.params[*param].name.clone(), utterance.sentence.written(*span).into())
            };
            marks = proposal.spans.iter().map(mark).collect();
            if *tier == Tier::Regex {
                candidates.retain(|candidate| candidate.tool != tool.name);
                candidates.iter_mut().for_each(|candidate| candidate.args = None);
                candidates.insert(
                    0,
                    Candidate { tool: tool.name.clone(), score: 1.0, args: Some(proposal.bound.args.clone()) },
                );
                candidates.truncate(CANDIDATES);
            }
        }
        (
            candidates,
            Explanation {
                plain: utterance.sentence.plain.clone(),
                tiers,
                mended: opinion.mends(),
                evidence: opinion.weighed(),
                marks,
            },
        )
    }
}
