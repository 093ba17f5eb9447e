//! The state machine of one user in one conversation. It does no I/O and reads no clock.

use serde::{Deserialize, Serialize};

use super::{Gate, Plan};
use crate::api::Call;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Idle,
    WaitingForArguments(Plan),
    /// For one of several readings.
    WaitingForChoice(Vec<Plan>),
    WaitingForConfirmation {
        plan: Plan,
        /// In milliseconds since 1970.
        expires: i64,
    },
    /// From the host, for calls that it runs itself.
    WaitingForResults(Plan),
}

/// What the user's turn amounts to.
#[derive(Clone, Debug)]
pub enum Event {
    /// A new command, or the pending one with an answer or a correction.
    Propose(Plan),
    Offer(Vec<Plan>),
    Yes,
    No,
    Unclear,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The calls may run.
    Release(Plan),
    /// They are denied, or need an argument or a confirmation.
    Hold(Gate, Plan),
    AskWhich(Vec<Plan>),
    Cancel(Plan, Cancellation),
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cancellation {
    ByUser,
    Expired,
    /// The registry no longer allows the call.
    Gone,
}

impl Cancellation {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::ByUser => "the user cancelled",
            Self::Expired => "the confirmation has expired",
            Self::Gone => "the registry has changed, and no longer allows this call",
        }
    }
}

pub trait Rules {
    fn gate(&self, plan: &Plan) -> Gate;
    /// The plan as today's registry has it, or None if that no longer can.
    fn refresh(&self, plan: Plan) -> Option<Plan>;
}

impl State {
    pub fn plan(&self) -> Option<&Plan> {
        match self {
            Self::WaitingForArguments(plan)
            | Self::WaitingForConfirmation { plan, .. }
            | Self::WaitingForResults(plan) => Some(plan),
            Self::Idle | Self::WaitingForChoice(_) => None,
        }
    }

    /// Every call that it holds.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        let options = if let Self::WaitingForChoice(options) = self { &options[..] } else { &[] };
        self.plan().into_iter().chain(options).flat_map(|plan| &plan.calls)
    }

    pub fn is_asking(&self) -> bool {
        !matches!(self, Self::Idle | Self::WaitingForResults(_))
    }
}

/// `now` and `patience`, the life of a confirmation, are in milliseconds.
pub fn step(state: State, event: Event, rules: &impl Rules, now: i64, patience: i64) -> (State, Action) {
    let hold = |gate: Gate, plan: Plan| match gate {
        Gate::Clear => (State::Idle, Action::Release(plan)),
        Gate::Denied => (State::Idle, Action::Hold(gate, plan)),
        Gate::Missing => (State::WaitingForArguments(plan.clone()), Action::Hold(gate, plan)),
        Gate::Confirm => {
            (State::WaitingForConfirmation { plan: plan.clone(), expires: now + patience }, Action::Hold(gate, plan))
        }
    };
    // Once a confirmation has been asked for, nothing but a yes releases the plan.
    let consider = |plan: Plan, must_confirm: bool| match rules.refresh(plan.clone()) {
        Some(plan) if must_confirm && rules.gate(&plan) == Gate::Clear => hold(Gate::Confirm, plan),
        Some(plan) => hold(rules.gate(&plan), plan),
        None => (State::Idle, Action::Cancel(plan, Cancellation::Gone)),
    };
    match (state, event) {
        (_, Event::Propose(plan)) => consider(plan, false),
        (_, Event::Offer(mut options)) if options.iter().all(|option| rules.gate(option) == Gate::Denied) => {
            hold(Gate::Denied, options.remove(0))
        }
        (_, Event::Offer(options)) | (State::WaitingForChoice(options), Event::Yes | Event::Unclear) => {
            (State::WaitingForChoice(options.clone()), Action::AskWhich(options))
        }
        (State::WaitingForChoice(mut options), Event::No) => {
            (State::Idle, Action::Cancel(options.remove(0), Cancellation::ByUser))
        }
        (State::WaitingForArguments(plan) | State::WaitingForConfirmation { plan, .. }, Event::No) => {
            (State::Idle, Action::Cancel(plan, Cancellation::ByUser))
        }
        (State::WaitingForArguments(plan), Event::Yes | Event::Unclear) => consider(plan, false),
        (State::WaitingForConfirmation { plan, expires }, Event::Yes) if now > expires => {
            (State::Idle, Action::Cancel(plan, Cancellation::Expired))
        }
        (State::WaitingForConfirmation { expires, .. }, Event::Unclear) if now > expires => {
            (State::Idle, Action::Nothing)
        }
        (State::WaitingForConfirmation { plan, .. }, Event::Unclear) => consider(plan, true),
        (State::WaitingForConfirmation { plan, .. }, Event::Yes) => match rules.refresh(plan.clone()) {
            Some(today)
                if (&today.calls, &today.fingerprints) == (&plan.calls, &plan.fingerprints)
                    && matches!(rules.gate(&today), Gate::Confirm | Gate::Clear) =>
            {
                (State::Idle, Action::Release(today))
            }
            _ => consider(plan, true),
        },
        (state @ (State::Idle | State::WaitingForResults(_)), Event::Yes | Event::No | Event::Unclear) => {
            (state, Action::Nothing)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::conversation::Gap;

    /// Every tool but `free` must be confirmed. The number is the registry's version.
    struct Registry(u64);

    impl Rules for Registry {
        fn gate(&self, plan: &Plan) -> Gate {
            match &*plan.calls[0].tool {
                _ if !plan.gaps.is_empty() => Gate::Missing,
                "free" => Gate::Clear,
                _ => Gate::Confirm,
            }
        }

        fn refresh(&self, plan: Plan) -> Option<Plan> {
            (self.0 != 3).then(|| Plan { fingerprints: vec![self.0], ..plan })
        }
    }

    fn plan() -> impl Strategy<Value = Plan> {
        (prop::sample::select(vec!["free", "wipe", "drop"]), 0..3_i64, prop::bool::weighted(0.2)).prop_map(
            |(tool, n, lacking)| Plan {
                calls: vec![Call {
                    tool: tool.into(),
                    args: [("n".into(), n.into())].into_iter().collect(),
                    ..Call::default()
                }],
                gaps: lacking.then(|| Gap { call: 0, param: "x".into(), begun: None }).into_iter().collect(),
                ..Plan::default()
            },
        )
    }

    fn event() -> impl Strategy<Value = Event> {
        prop_oneof![
            3 => plan().prop_map(Event::Propose),
            1 => prop::collection::vec(plan(), 2).prop_map(Event::Offer),
            3 => Just(Event::Yes),
            1 => Just(Event::No),
            2 => Just(Event::Unclear),
        ]
    }

    proptest! {
        #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_confirmed_tool_runs_only_on_a_timely_yes_to_those_very_arguments(
            turns in prop::collection::vec((event(), 0..15_i64, prop::sample::select(vec![1, 1, 1, 1, 2, 3])), 0..40),
        ) {
            let (mut state, mut now, mut asked) = (State::Idle, 0, None);
            for (event, pause, version) in turns {
                now += pause;
                let is_yes = matches!(event, Event::Yes);
                let action;
                (state, action) = step(state, event, &Registry(version), now, 10);
                let is_answered = |plan: &Plan| is_yes && asked.as_ref().is_some_and(|(calls, then, shown)| *calls == plan.calls && now <= then + 10 && *shown == version);
                match &action {
                    Action::Release(plan) => prop_assert!(plan.gaps.is_empty() && (&*plan.calls[0].tool == "free" || is_answered(plan))),
                    Action::Hold(Gate::Confirm, plan) => prop_assert!(!is_answered(plan)),
                    _ => {}
                }
                asked = if let Action::Hold(Gate::Confirm, plan) = action { Some((plan.calls, now, version)) } else { None };
            }
        }
    }
}
