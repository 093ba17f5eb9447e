//! The calls of one request, on their way from proposed to run.

use serde::{Deserialize, Serialize};

use super::Rules;
use crate::analysis::Context;
use crate::api::Call;
use crate::execute::Policy;
use crate::judge::BoundCall;
use crate::router::{Revision, Router};
use crate::text::language::Tongue;
use crate::tiers::Tier;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub calls: Vec<Call>,
    /// Arguments still to ask for.
    pub gaps: Vec<Gap>,
    /// None if the host named the calls.
    pub tier: Option<Tier>,
    pub confidence: Option<f32>,
    pub tongue: Tongue,
    /// The sentence had words that need confirming, whatever the tool.
    pub dangerous: bool,
    /// The router that bound the calls, and each tool's fingerprint there.
    pub revision: Revision,
    pub fingerprints: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    /// An index into the plan's calls.
    pub call: usize,
    pub param: String,
    /// The day of a datetime that lacks its time.
    pub begun: Option<String>,
}

impl Plan {
    pub fn new(router: &Router, tier: Option<Tier>, calls: Vec<BoundCall>, text: &str) -> Self {
        let confidence: f32 = calls.iter().map(|call| call.confidence).product();
        let mut plan = Self {
            calls: Vec::with_capacity(calls.len()),
            tier,
            // A model gives no estimate of its own.
            confidence: tier.filter(|tier| *tier != Tier::Llm).map(|_| (confidence * 1000.0).round() / 1000.0),
            tongue: Tongue::of(text),
            dangerous: router.policies.is_dangerous(text),
            revision: router.revision,
            ..Self::default()
        };
        for (index, call) in calls.into_iter().enumerate() {
            let after = call.after.iter().map(|earlier| *earlier as u64 + 1).collect();
            plan.calls.push(Call { id: index as u64 + 1, after, ..Call::default() });
            plan.set(index, call, router);
        }
        plan
    }

    /// Makes call `index` this one, with its gaps.
    pub fn set(&mut self, index: usize, call: BoundCall, router: &Router) {
        let (tool, policy, bound) = (&router.catalog[call.tool], &router.policies[call.tool], call.bound);
        self.gaps.retain(|gap| gap.call != index);
        self.gaps.extend(bound.missing.iter().map(|&param| Gap {
            call: index,
            param: tool.signature.params[param].name.clone(),
            begun: bound.begun.iter().find(|(other, _)| *other == param).map(|(_, day)| day.clone()),
        }));
        self.gaps.sort_by_key(|gap| gap.call);
        let call = &mut self.calls[index];
        (call.tool, call.args, call.version) = (tool.name.clone(), bound.args, policy.version.clone());
    }

    /// Gives the calls ids that follow `last`, so that none repeats in a conversation.
    pub fn number(&mut self, last: &mut u64) {
        let first = self.calls.first().map_or(0, |call| call.id);
        for id in self.calls.iter_mut().flat_map(|call| [&mut call.id].into_iter().chain(&mut call.after)) {
            *id = *id - first + *last + 1;
        }
        *last += self.calls.len() as u64;
    }

    /// The calls that have neither run nor failed.
    pub fn open_calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|call| call.is_open())
    }
}

/// What stands between a plan and its running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    Denied,
    Missing,
    Confirm,
    Clear,
}

/// The rules of one router, for one request.
#[derive(Clone, Copy)]
pub struct Gatekeeper<'a> {
    pub router: &'a Router,
    pub roles: &'a [String],
    pub context: Context<'a>,
}

impl Gatekeeper<'_> {
    pub fn policy(&self, call: &Call) -> Option<&Policy> {
        self.router.catalog.find(&call.tool).map(|tool| &self.router.policies[tool])
    }

    /// Whether the user is being asked for a secret, so that whatever they say may be one.
    pub fn asks_for_secret(&self, plan: &Plan) -> bool {
        let catalog = &self.router.catalog;
        let is_secret = |gap: &Gap| {
            let signature = &catalog[catalog.find(&plan.calls[gap.call].tool)?].signature;
            Some(signature.params[signature.find(&gap.param).ok()?].holds_secret())
        };
        plan.gaps.first().and_then(is_secret).unwrap_or(false)
    }
}

impl Rules for Gatekeeper<'_> {
    fn gate(&self, plan: &Plan) -> Gate {
        let (mut denied, mut confirm) = (false, plan.dangerous);
        for call in plan.open_calls() {
            let policy = self.policy(call);
            denied |= !policy.is_some_and(|policy| policy.allows(self.roles));
            confirm |= policy.is_some_and(|policy| policy.needs_confirmation(&call.args));
        }
        [(denied, Gate::Denied), (!plan.gaps.is_empty(), Gate::Missing), (confirm, Gate::Confirm)]
            .into_iter()
            .find(|(holds, _)| *holds)
            .map_or(Gate::Clear, |(_, gate)| gate)
    }

    fn refresh(&self, mut plan: Plan) -> Option<Plan> {
        for index in 0..plan.calls.len() {
            if plan.revision != self.router.revision && plan.calls[index].is_open() {
                let earlier = plan.gaps.clone();
                let (catalog, call) = (&self.router.catalog, &plan.calls[index]);
                let tool = catalog.find(&call.tool)?;
                plan.set(index, BoundCall::from_json(tool, &call.args, catalog, self.context).ok()?, self.router);
                // Binding again knows nothing of a date that was begun, even for an optional param.

                let kept: Vec<_> = earlier
                    .into_iter()
                    .filter(|old| old.call == index && catalog[tool].signature.find(&old.param).is_ok())
                    .collect();
                plan.gaps.retain(|gap| gap.call != index || kept.iter().all(|old| old.param != gap.param));
                for gap in kept.into_iter().rev() {
                    plan.calls[index].args.shift_remove(&gap.param);
                    plan.gaps.insert(0, gap);
                }
                plan.gaps.sort_by_key(|gap| gap.call);
            }
        }
        plan.fingerprints =
            plan.calls.iter().map(|call| self.policy(call).map_or(0, |policy| policy.fingerprint)).collect();
        Some(Plan { revision: self.router.revision, ..plan })
    }
}
