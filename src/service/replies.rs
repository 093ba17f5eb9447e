//! Words plans and decisions as replies.

use crate::api::{Call, Reply, Status};
use crate::args::Type;
use crate::conversation::{Gate, Gatekeeper, Plan, Rules};
use crate::execute::{Failure, FailureCode};
use crate::judge::{BoundCall, Refusal};
use crate::router::{Decision, Outcome, Router};
use crate::text::language::Language;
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
        Outcome::NoMatch(refusal) => {
            let words = refusal.reason.is_llm_failure().then(|| Language::of(text).speech.no_model.into());
            Reply { reply: words, ..no_match(keeper.router, refusal) }
        }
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
                    .or_else(|| Some(language.speech.denied.into()))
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
            let own =
                |call: &Call| keeper.policy(call)?.confirm_text(language, keeper.router.masked(&call.tool, &call.args));
            let unworded = plan.calls.iter().filter(|call| own(call).is_none());
            let said: Vec<_> = unworded
                .map(|call| catalog.say_call(&call.tool, &masked(keeper.router, call).args, language))
                .collect();
            let others = (!said.is_empty())
                .then(|| language.speech.ask_to_confirm.replace("{}", &said.join(language.speech.and)));
            let question = plan.calls.iter().filter_map(own).chain(others).collect::<Vec<_>>().join(" ");
            Reply { question: Some(question), ..of_plan(Status::NeedsConfirmation, plan) }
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
    let (catalog, language) =
        (&keeper.router.catalog, options.first().map(|option| option.tongue).unwrap_or_default().language());
    let label = |call: &Call| {
        let Some(tool) = catalog.find(&call.tool).filter(|_| calls().all(|other| other.tool == call.tool)) else {
            return catalog.say_tool(&call.tool, language);
        };
        // The words that the user said are the same for each, so the values themselves are named.
        let differs = |name: &String| calls().any(|other| other.args.get(name) != call.args.get(name));
        let params = catalog[tool].signature.params.iter().filter(|param| differs(&param.name));
        let values = params.filter_map(|param| {
            let ty = if param.ty.item().list.is_some() { &Type::default() } else { &param.ty };
            Some(catalog.say_value(ty, call.args.get(&param.name)?, language))
        });
        let values = values.collect::<Vec<_>>().join(language.speech.comma).replace('_', " ");
        if values.is_empty() { catalog.say_tool(&call.tool, language) } else { values }
    };
    let total = options.iter().filter_map(|option| option.confidence).sum::<f32>().max(1.0);
    let candidate = |(option, call): (&Plan, &Call)| Scored {
        tool: call.tool.clone(),
        score: option.confidence.unwrap_or(0.0) / total,
        args: Some(call.args.clone()),
    };
    Reply {
        status: Status::Ambiguous,
        tier: options.first().and_then(|option| option.tier),
        question: Some(
            language.speech.ask_which.replace("{}", &calls().map(label).collect::<Vec<_>>().join(language.speech.or)),
        ),
        candidates: Some(options.iter().zip(calls()).map(candidate).collect()),
        ..Reply::default()
    }
}

/// What to tell the user of a failure. Its `message` is for the host.
pub fn of_failure(failure: &Failure, language: &Language) -> String {
    let speech = &language.speech;
    match failure.code {
        FailureCode::OutcomeUnknown => speech.unknown_outcome,
        FailureCode::Transient | FailureCode::RateLimited | FailureCode::CircuitOpen => speech.busy,
        FailureCode::Denied => speech.denied,
        FailureCode::BadArguments | FailureCode::Fatal | FailureCode::AuditFailed | FailureCode::Skipped => {
            speech.failed
        }
    }
    .into()
}

/// Asks what to change, with the tool's own explanation if that is a plain sentence in the user's language.
pub fn ask_to_correct(failure: &Failure, language: &Language) -> String {
    const LONGEST: usize = 200;
    let said = failure.message.get(failure.quoted_from..).unwrap_or_default().trim();
    let json = serde_json::from_str::<serde_json::Value>(said).unwrap_or_default();
    let members = ["/message", "/error/message", "/error", "/detail", "/errmsg", "/msg"];
    let words = members
        .into_iter()
        .find_map(|member| json.pointer(member)?.as_str())
        .unwrap_or(said)
        .trim_end_matches(['.', '。']);
    let is_plain = !words.is_empty()
        && words.len() <= LONGEST
        && !words.contains(['{', '<', '`', '_', '\n'])
        && language.is_of(words);
    if is_plain { language.speech.ask_to_correct.replace("{}", words) } else { language.speech.ask_to_change.into() }
}
