//! Works out what a turn means, given what the conversation is waiting for. It uses no LLM.

use super::answers::{is_only, opens_with_refusal};
use super::{Event, Gatekeeper, Plan, State, Thread};
use crate::analysis::Analysis;
use crate::api::Call;
use crate::args::{Args, Argument};
use crate::catalog::ToolId;
use crate::judge::{BoundCall, Reason};
use crate::router::Outcome;
use crate::text::Meaning;
use crate::text::language::Tongue;
use crate::tiers::{Scope, Tier};

pub struct Listener<'a> {
    pub analysis: &'a Analysis<'a>,
    pub keeper: Gatekeeper<'a>,
    pub scope: Scope<'a>,
    pub thread: &'a Thread,
}

impl Listener<'_> {
    /// None if the turn stands on its own. `fresh` is what the cheap tiers make of it so, and
    /// `likeliest` their best tool.
    pub fn listen(&self, fresh: &Outcome, likeliest: Option<ToolId>) -> Option<Event> {
        let (sentence, state) = (&self.analysis.sentence, &self.thread.state);
        let pending = state.plan().filter(|_| state.is_asking());
        let index = pending.and_then(|plan| plan.gaps.first()).map_or(0, |gap| gap.call);
        let may_amend = |plan: &&Plan| !plan.gaps.is_empty() || plan.calls.len() == 1;
        let amend = |plan: &Plan, free_text: bool| {
            self.amend(plan, index, free_text).map(|amended| Event::Propose(self.in_this_tongue(amended)))
        };
        let is_answering = matches!(state, State::WaitingForArguments(_));

        if state.is_asking() {
            // "No" answers "Is it urgent?", and cancels anything else.
            let whole = [(Meaning::No, Event::No), (Meaning::Yes, Event::Yes)]
                .into_iter()
                .find(|(answer, _)| is_only(sentence, *answer));
            let asks_flag = pending.is_some_and(|plan| self.asks_for_a_flag(plan));
            if let Some((_, event)) = whole {
                return pending.filter(|_| asks_flag).and_then(|plan| amend(plan, false)).or(Some(event));
            }
        }
        if is_only(sentence, Meaning::Hesitation) {
            return None;
        }
        if let State::WaitingForChoice(options) = state
            && let Some(plan) = self.choose_reading(options)
        {
            return Some(Event::Propose(plan));
        }
        let typed = || pending.filter(may_amend).and_then(|plan| amend(plan, false));
        let chosen = || self.choose_item(pending.filter(may_amend), likeliest);
        // "The second" is a pick where there is a list, and "2" an answer where there is a question.
        let is_number = sentence.plain.bytes().all(|byte| byte.is_ascii_digit());
        if let Some(event) = if is_answering && is_number { typed().or_else(chosen) } else { chosen().or_else(typed) } {
            return Some(event);
        }
        match (fresh, pending) {
            (Outcome::Calls(_, calls), Some(plan)) if is_answering && calls.len() == 1 => {
                return self.restate(plan, index, &calls[0]);
            }
            (Outcome::Calls(..) | Outcome::Ambiguous(..), _) => return None,
            // A refusal must not leave the call for a later "ok" to confirm.
            (_, Some(plan)) if !is_answering && opens_with_refusal(sentence) => {
                return Some(plan).filter(may_amend).and_then(|plan| amend(plan, true)).or(Some(Event::No));
            }
            (Outcome::NoMatch(refusal), _) if refusal.reason == Reason::OutOfScope => return None,
            (Outcome::NoMatch(refusal), _) if !refusal.proposed.is_empty() && !is_answering => return None,
            _ => {}
        }
        match (pending, &self.thread.last) {
            (Some(plan), _) => Some(plan).filter(may_amend).and_then(|plan| amend(plan, true)),
            (None, Some(last)) if self.after_opening().1 && !state.is_asking() => {
                let call = Call { id: 1, tool: last.tool.clone(), args: self.latest_args(), ..Default::default() };
                let allowed = self.keeper.router.catalog.find(&last.tool).is_some_and(|tool| self.scope.allows(tool));
                let revision = self.keeper.router.revision;
                amend(&Plan { calls: vec![call], tier: Some(Tier::Fuzzy), revision, ..Plan::default() }, true)
                    .filter(|_| allowed)
            }
            _ => None,
        }
    }

    /// The latest call's arguments. Its secrets were not kept, so they are asked for again.
    pub(super) fn latest_args(&self) -> Args {
        let catalog = &self.keeper.router.catalog;
        let plain = |call: &Call| Some(catalog[catalog.find(&call.tool)?].signature.without_secrets(&call.args));
        self.thread.last.as_deref().and_then(plain).unwrap_or_default()
    }

    /// A bare "3pm" or "OK" does not change the language of the questions.
    fn in_this_tongue(&self, plan: Plan) -> Plan {
        let said = Tongue::of(self.analysis.sentence.original);
        Plan { tongue: if said == Tongue::default() { plan.tongue } else { said }, ..plan }
    }

    fn asks_for_a_flag(&self, plan: &Plan) -> bool {
        let catalog = &self.keeper.router.catalog;
        let param = plan.gaps.first().and_then(|gap| {
            catalog[catalog.find(&plan.calls[gap.call].tool)?]
                .signature
                .params
                .iter()
                .find(|param| param.name == gap.param)
        });
        param.is_some_and(|param| !param.ty.is_free_text())
    }

    /// The pending tool named again, with something still missing, adds to what was said before.
    fn restate(&self, plan: &Plan, index: usize, call: &BoundCall) -> Option<Event> {
        let tool = &self.keeper.router.catalog[call.tool];
        (tool.name == plan.calls[index].tool && !call.is_complete()).then_some(())?;
        let said = call.spans.iter().filter_map(|(param, _)| {
            Some(Argument::json(*param, call.bound.args.get(&tool.signature.params[*param].name)?))
        });
        self.with(plan, index, said.collect(), None).map(Event::Propose)
    }
}
