//! Words a decision as a reply.

use std::sync::Arc;

use crate::api::{Call, Reply, Status};
use crate::router::{Decision, Outcome, Router, Step};
use crate::text::Sentence;
use crate::text::language::Language;
use crate::tiers::fuzzy::Candidate;
use crate::tiers::{Proposal, Tier};

pub fn from_decision(router: &Router, text: &str, decision: Decision) -> Reply {
    let language = || Language::of(&Sentence::new(text));
    let mut reply = match decision.outcome {
        Outcome::Calls(tier, steps) => calls(router, tier, steps, language),
        Outcome::Ambiguous(tier, options) => ambiguous(router, tier, options, language()),
        Outcome::NoMatch(pass) => {
            let proposed = pass
                .proposed
                .into_iter()
                .enumerate()
                .map(|(index, proposal)| Call::new(index, proposal, &router.catalog));
            Reply {
                status: Status::NoMatch,
                reason: Some(pass.reason),
                detail: pass.detail,
                proposed: proposed.collect(),
                ..Reply::default()
            }
        }
    };
    reply.revision = Some(router.revision);
    if let Some(explanation) = decision.explanation {
        // A tie among templates or list values is not the classifier's to rank.
        let is_own = reply
            .candidates
            .as_ref()
            .is_some_and(|tied| reply.tier == Some(Tier::Regex) || tied[0].tool == tied[tied.len() - 1].tool);
        reply.candidates = reply.candidates.filter(|_| is_own).or(Some(explanation.0));
        reply.explain = Some(Box::new(explanation.1));
    }
    reply
}

fn calls(router: &Router, tier: Tier, steps: Vec<Step>, language: impl Fn() -> &'static Language) -> Reply {
    let confidence: f32 = steps.iter().map(|step| step.proposal.confidence).product();
    // A model gives no estimate of its own.
    let confidence = (tier != Tier::Llm).then(|| (confidence * 1000.0).round() / 1000.0);
    let mut reply = Reply { status: Status::Ready, tier: Some(tier), confidence, ..Reply::default() };
    if let Some(Step { proposal, .. }) = steps.iter().find(|step| !step.proposal.is_complete()) {
        let params = &router.catalog[proposal.tool].signature.params;
        reply.status = Status::NeedsArgs;
        reply.missing = proposal.bound.missing.iter().map(|param| params[*param].name.clone()).collect();
        reply.question = Some(params[proposal.bound.missing[0]].question(language()));
    }
    let call = |(index, step): (usize, Step)| Call {
        after: step.after.iter().map(|earlier| *earlier as u64 + 1).collect(),
        ..Call::new(index, step.proposal, &router.catalog)
    };
    reply.calls = steps.into_iter().enumerate().map(call).collect();
    reply
}

fn ambiguous(router: &Router, tier: Tier, options: Vec<Proposal>, language: &Language) -> Reply {
    let total: f32 = options.iter().map(|option| option.confidence).sum();
    let label = |option: &Proposal| {
        let differs = |(name, value): &(&String, &serde_json::Value)| {
            options.iter().any(|other| other.bound.args.get(*name) != Some(value))
        };
        let values = option
            .bound
            .args
            .iter()
            .filter(differs)
            .map(|(_, value)| value.as_str().map_or_else(|| value.to_string(), String::from));
        let is_one_tool = options.iter().all(|other| other.tool == option.tool);
        if is_one_tool { values.collect::<Vec<_>>().join(" / ") } else { router.catalog[option.tool].name.to_string() }
    };
    let question = language.ask_which.replace("{}", &options.iter().map(label).collect::<Vec<_>>().join(language.or));
    let candidate = |option: Proposal| Candidate {
        tool: Arc::clone(&router.catalog[option.tool].name),
        score: option.confidence / total.max(1.0),
        args: Some(option.bound.args),
    };
    Reply {
        status: Status::Ambiguous,
        tier: Some(tier),
        question: Some(question),
        candidates: Some(options.into_iter().map(candidate).collect()),
        ..Reply::default()
    }
}
