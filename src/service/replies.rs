//! Words plans and decisions as replies.

use crate::api::{Call, Reply, Status};
use crate::args::as_text;
use crate::conversation::{Gate, Gatekeeper, Plan, Rules};
use crate::judge::{BoundCall, Refusal};
use crate::router::{Decision, Outcome, Router};
use crate::tiers::Tier;
use crate::tiers::fuzzy::Scored;

/// The reply of a request that keeps no state.
pub fn from_decision(keeper: Gatekeeper, text: &str, decision: Decision) -> Reply {
    let mut reply = match decision.outcome {
        Outcome::Calls(tier, calls) => {
            let plan = Plan::new(keeper.router, Some(tier), calls, text);
            at_gate(keeper, keeper.gate(&plan), plan)
        }
        Outcome::Ambiguous(tier, options) => ambiguous(keeper, readings(keeper.router, tier, options, text)),
        Outcome::NoMatch(refusal) => no_match(keeper.router, refusal),
    };
    reply.revision = Some(keeper.router.revision);
    reply.add_explanation(decision.explanation);
    reply
}

pub fn readings(router: &Router, tier: Tier, options: Vec<BoundCall>, text: &str) -> Vec<Plan> {
    options.into_iter().map(|call| Plan::new(router, Some(tier), vec![call], text)).collect()
}

pub fn no_match(router: &Router, refusal: Refusal) -> Reply {
    let call = |(call, id): (BoundCall, u64)| Call {
        id,
        tool: router.catalog[call.tool].name.clone(),
        args: router.catalog[call.tool].signature.masked(&call.bound.args).into_args(),
        ..Call::default()
    };
    let proposed = refusal.proposed.into_iter().zip(1..).map(call).collect();
    Reply {
        status: Status::NoMatch,
        reason: Some(refusal.reason),
        detail: refusal.detail,
        proposed,
        ..Reply::default()
    }
}

fn masked(router: &Router, call: &Call) -> Call {
    Call { args: router.masked(&call.tool, &call.args).into_args(), ..call.clone() }
}

/// Takes the calls out of a plan that will not run. Nobody needs their secrets, and one may be a default.
pub fn withdraw(router: &Router, plan: &mut Plan) -> Vec<Call> {
    plan.calls.drain(..).map(|call| masked(router, &call)).collect()
}

pub fn of_plan(status: Status, plan: Plan) -> Reply {
    Reply { status, tier: plan.tier, confidence: plan.confidence, calls: plan.calls, ..Reply::default() }
}

pub fn at_gate(keeper: Gatekeeper, gate: Gate, mut plan: Plan) -> Reply {
    let (language, catalog) = (plan.tongue.language(), &keeper.router.catalog);
    match gate {
        Gate::Clear => of_plan(Status::Ready, plan),
        Gate::Denied => {
            let refusal = |call: &Call| {
                let policy = keeper.policy(call).filter(|policy| !policy.allows(keeper.roles))?;
                policy
                    .denied_text(language, keeper.router.masked(&call.tool, &call.args))
                    .or_else(|| Some(language.denied.replace("{}", &call.tool)))
            };
            Reply {
                reply: plan.calls.iter().find_map(refusal),
                proposed: withdraw(keeper.router, &mut plan),
                ..of_plan(Status::Denied, plan)
            }
        }
        Gate::Missing => {
            let first = &plan.gaps[0];
            let params =
                catalog.find(&plan.calls[first.call].tool).map_or(&[][..], |tool| &catalog[tool].signature.params);
            let question = params.iter().find(|param| param.name == first.param).map(|param| param.question(language));
            let missing = plan.gaps.iter().filter(|gap| gap.call == first.call).map(|gap| gap.param.clone()).collect();
            Reply { question, missing, ..of_plan(Status::NeedsArgs, plan) }
        }
        Gate::Confirm => {
            let ask = |call: &Call| {
                let policy = keeper.policy(call)?;
                let exactly = || language.ask_to_confirm.replace("{}", &masked(keeper.router, call).to_string());
                Some(
                    policy.confirm_text(language, keeper.router.masked(&call.tool, &call.args)).unwrap_or_else(exactly),
                )
            };
            Reply {
                question: Some(plan.calls.iter().filter_map(ask).collect::<Vec<_>>().join(" ")),
                ..of_plan(Status::NeedsConfirmation, plan)
            }
        }
    }
}

pub fn ambiguous(keeper: Gatekeeper, mut options: Vec<Plan>) -> Reply {
    // No answer could help, and the question would name the tool's values.
    if !options.is_empty() && options.iter().all(|option| keeper.gate(option) == Gate::Denied) {
        return at_gate(keeper, Gate::Denied, options.remove(0));
    }
    let calls: Vec<_> = options.iter().map(|option| masked(keeper.router, &option.calls[0])).collect();
    let calls = || calls.iter();
    let label = |call: &Call| {
        let differs =
            |(name, value): &(&String, &serde_json::Value)| calls().any(|other| other.args.get(*name) != Some(value));
        let values = call.args.iter().filter(differs).map(|(_, value)| as_text(value));
        if calls().all(|other| other.tool == call.tool) {
            values.collect::<Vec<_>>().join(" / ")
        } else {
            call.tool.to_string()
        }
    };
    let language = options.first().map(|option| option.tongue).unwrap_or_default().language();
    let total = options.iter().filter_map(|option| option.confidence).sum::<f32>().max(1.0);
    let candidate = |(option, call): (&Plan, &Call)| Scored {
        tool: call.tool.clone(),
        score: option.confidence.unwrap_or(0.0) / total,
        args: Some(call.args.clone()),
    };
    Reply {
        status: Status::Ambiguous,
        tier: options.first().and_then(|option| option.tier),
        question: Some(language.ask_which.replace("{}", &calls().map(label).collect::<Vec<_>>().join(language.or))),
        candidates: Some(options.iter().zip(calls()).map(candidate).collect()),
        ..Reply::default()
    }
}
