//! From a sentence to a decision: what its author spelled out, else its commands.

use std::cell::RefCell;

use super::search::Search;
use super::{Cascade, Decision, Outcome};
use crate::analysis::Analysis;
use crate::catalog::ToolId;
use crate::judge::{BoundCall, Reason, Refusal};
use crate::tiers::fuzzy::Reading;
use crate::tiers::{Contest, Tier};

/// With an encoder, keywords alone settle a sentence only at this chance.
const BEYOND_DOUBT: f32 = 0.98;

/// What the first two tiers make of a sentence.
struct Finding {
    tier: Tier,
    verdict: Result<Vec<BoundCall>, Refusal>,
    /// No later tier could do better.
    is_final: bool,
}

impl Cascade<'_> {
    /// What the first two tiers make of `text`.
    pub fn decide(&self, text: &str) -> Decision {
        self.decide_with(text, &[], true)
    }

    /// The decision with the encoder's help, unless that is too busy.
    pub async fn look_again(&self, text: &str) -> Option<Decision> {
        let meaning = self.router.fuzzy.encoder()?.encode(text).await?;
        Some(self.decide_with(text, &meaning, true))
    }

    /// The fuzzy tier's best tool for the whole sentence, and the chance that it is right.
    pub fn likeliest(&self, analysis: &Analysis) -> Option<(ToolId, f32)> {
        self.router.fuzzy.read(analysis, self.scope(), &[]).best()
    }

    fn decide_with(&self, text: &str, meaning: &[f32], may_correct: bool) -> Decision {
        let (analysis, minutes) = (Analysis::new(text, self.context()), RefCell::default());
        let mut search = Search::new(self, &analysis, meaning, self.query.explain.then_some(&minutes));
        let finding = if let Some(verdict) = self.spelled_out(&mut search) {
            Finding { tier: Tier::Regex, verdict, is_final: true }
        } else if let Some(corrected) = may_correct.then(|| analysis.corrected()).flatten() {
            return self.decide_with(&corrected, meaning, false);
        } else {
            judged(&search)
        };
        let may_look_again = self.router.fuzzy.encoder().is_some() && meaning.is_empty() && self.may_use(Tier::Fuzzy);
        let wants_second_look = may_look_again && !self.is_settled(&finding, &search);
        let Finding { tier, verdict, is_final } = finding;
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
        let (is_won, wants_review, verdict) = (contest.is_won(), contest.wants_review, contest.verdict());
        let is_matched = !verdict.as_ref().is_err_and(|refusal| refusal.reason == Reason::NoPattern);
        search.matches_whole = wants_review || is_matched;
        // Guessing at `tool key:value` would drop the very argument that is wrong.
        let is_name = || verdict.is_ok() && self.router.catalog.find(sentence.original.trim()).is_some();
        let is_addressed = is_matched && !wants_review && (is_direct || is_name());
        (is_won || is_addressed).then(|| verdict.map(|calls| calls.into_vec()))
    }

    /// Whether an encoder could not change the finding.
    fn is_settled(&self, finding: &Finding, search: &Search) -> bool {
        let least = BEYOND_DOUBT.max(self.router.min_confidence());
        match &finding.verdict {
            Ok(calls) if finding.tier == Tier::Regex || calls.len() > 1 => true,
            Err(_) if finding.is_final => true,
            _ => search.reading().best().is_some_and(|(_, chance)| chance >= least),
        }
    }
}

/// The registry's own entries have the first word, and what a log has taught the second.
fn judged(search: &Search) -> Finding {
    let (router, own) = (search.cascade.router, by_registry(search));
    let Some(surrogate) = router.surrogate.as_ref().filter(|_| search.cascade.may_use(Tier::Fuzzy)) else { return own };
    let is_settled = own.verdict.as_ref().map_or(own.is_final, |calls| calls.iter().all(BoundCall::is_complete));
    if is_settled {
        return own;
    }
    let is_allowed = |call: &BoundCall| {
        !router.fuzzy.is_not_for(call.tool, &search.analysis.sentence)
            && own.verdict.as_ref().ok().is_none_or(|begun| matches!(&begun[..], [begun] if begun.tool == call.tool))
    };
    match surrogate.answer(search.analysis, search.cascade.scope()) {
        Ok(call) if is_allowed(&call) => Finding { tier: Tier::Fuzzy, verdict: Ok(vec![call]), is_final: true },
        Err(refusal) if own.verdict.as_ref().is_err_and(|own| own.reason == Reason::LowConfidence) => {
            Finding { verdict: Err(refusal), ..own }
        }
        _ => own,
    }
}

fn by_registry(search: &Search) -> Finding {
    let router = search.cascade.router;
    let unsure = || (Tier::Fuzzy, Err(Refusal::because(Reason::LowConfidence)));
    let is_described = |call: &BoundCall| router.judge[call.tool].has_description_alone();
    if search.cascade.has_log() && router.judge.has_descriptions_alone() {
        let (tier, verdict) = unsure();
        return Finding { tier, verdict, is_final: false };
    }
    let (tier, verdict) = search.run();
    let calls = verdict.as_ref().unwrap_or_else(|refusal| &refusal.proposed);
    let (tier, verdict) = if search.cascade.has_log() && tier == Tier::Fuzzy && calls.iter().any(is_described) {
        unsure()
    } else {
        (tier, verdict)
    };
    if (tier == Tier::Fuzzy || verdict.is_err())
        && router.fuzzy.has_out_of_scope()
        && search.allowed_reading().is_some_and(Reading::is_out_of_scope)
    {
        return Finding { tier: Tier::Fuzzy, verdict: Err(Refusal::because(Reason::OutOfScope)), is_final: true };
    }
    // Only the user can say which of two templates, or two values of a list, was meant.
    let are_same_words = |pair: &[BoundCall]| pair[0].tool == pair[1].tool && pair[0].spans == pair[1].spans;
    let is_users = |tie: &Refusal| tier == Tier::Regex || tie.proposed.windows(2).all(are_same_words);
    let is_final = verdict.as_ref().err().is_none_or(|refusal| refusal.reason == Reason::CloseTie && is_users(refusal));
    Finding { tier, verdict, is_final }
}
