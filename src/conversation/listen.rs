//! Works out what a turn means, given what the conversation is waiting for. It uses no LLM.

use super::answers::{agrees, is_only, refuses, stalls};
use super::choose::telling_words;
use super::{Event, Gatekeeper, Plan, State, Thread};
use crate::analysis::Analysis;
use crate::api::Call;
use crate::args::{Args, Argument, Arguments, Kind, as_text, convert, mentions};
use crate::catalog::ToolId;
use crate::judge::{BoundCall, Pending, Reason};
use crate::router::Outcome;
use crate::text::language::Tongue;
use crate::text::{Cues, Meaning};
use crate::tiers::{Scope, Tier};

pub struct Listener<'a> {
    pub analysis: &'a Analysis<'a>,
    pub keeper: Gatekeeper<'a>,
    pub scope: Scope<'a>,
    pub thread: &'a Thread,
    /// What the cheap tiers make of the turn on its own.
    pub fresh: &'a Outcome,
    /// Their best tool for it, if there is a list to pick from.
    pub likeliest: Option<ToolId>,
}

impl Listener<'_> {
    /// None if the turn stands on its own.
    pub fn listen(&self) -> Option<Event> {
        match &self.thread.state {
            State::WaitingForArguments(plan) => self.answer(plan),
            State::WaitingForConfirmation { plan, .. } => self.confirmation(plan),
            State::WaitingForChoice(options) => {
                self.bare_answer().or_else(|| self.choose_reading(options).map(Event::Propose))
            }
            State::Idle | State::WaitingForResults(_) if is_only(&self.analysis.sentence, Meaning::Hesitation) => None,
            State::Idle | State::WaitingForResults(_) => self.pick(None).or_else(|| self.follow_up()),
        }
    }

    fn bare_answer(&self) -> Option<Event> {
        let answers = [(Meaning::No, Event::No), (Meaning::Yes, Event::Yes), (Meaning::Hesitation, Event::Unclear)];
        answers.into_iter().find(|(answer, _)| is_only(&self.analysis.sentence, *answer)).map(|(_, event)| event)
    }

    fn answer(&self, plan: &Plan) -> Option<Event> {
        let (index, pending) = self.pending_call(plan)?;
        let asked = &self.keeper.router.catalog[pending.tool].signature.params[pending.asked?].ty;
        if let Some(event) = self.bare_answer() {
            // "No" answers "Is it urgent?", and cancels anything else.
            let is_value = matches!(asked.kind, Kind::Boolean) || asked.list.is_some();
            return self.amend(plan).filter(|_| is_value).or(Some(event));
        }
        // "The second" is a pick where there is a list, and "2" an answer where there is a question.
        let is_number = self.analysis.sentence.plain.bytes().all(|byte| byte.is_ascii_digit());
        let picked = || self.pick(Some(plan));
        if asked.is_free_text() {
            return picked().filter(|_| !is_number).or_else(|| self.text_answer(plan, index, pending));
        }
        let event = if is_number { self.amend(plan).or_else(picked) } else { picked().or_else(|| self.amend(plan)) };
        event.or_else(|| self.restate(plan, index)).or_else(|| self.gives_up().then_some(Event::No))
    }

    fn text_answer(&self, plan: &Plan, index: usize, pending: Pending) -> Option<Event> {
        let (router, analysis) = (self.keeper.router, self.analysis);
        let is_opened = analysis.after_opening().1;
        let typed = router.judge.read_turn(&router.catalog, analysis, pending);
        // "Make it Friday" and "tomorrow" are not the missing text.
        let is_values = |arguments: &Arguments| {
            is_opened
                || telling_words(&analysis.sentence, &arguments.iter().map(|value| value.span).collect::<Vec<_>>())
                    .is_empty()
        };
        if let Some(arguments) =
            typed.filter(is_values).filter(|arguments| arguments.iter().all(|value| Some(value.param) != pending.asked))
        {
            return self.propose(plan, index, arguments);
        }
        let text = router.judge.read_text(&router.catalog, analysis, pending).filter(|_| !stalls(analysis));
        let as_text =
            |arguments: Arguments| self.with(plan, index, arguments, None).map(|plan| self.in_this_tongue(plan));
        match self.fresh {
            Outcome::Calls(_, calls)
                if calls.len() == 1
                    && calls[0].tool == pending.tool
                    && (calls[0].says(pending.asked?) || text.is_none() || !calls[0].spans.is_empty()) =>
            {
                self.restate(plan, index)
            }
            Outcome::Calls(tier, calls) if calls.iter().all(|call| call.confidence >= router.min_confidence()) => {
                let moves_on = is_opened || analysis.sentence.cues.contains(Cues::RETRACTION);
                if moves_on
                    || router.judge.asks_for_name(pending)
                        && (text.is_none() || calls.iter().all(BoundCall::is_complete) && !self.is_title())
                {
                    return None;
                }
                let whole =
                    Argument::words(pending.asked?, analysis.sentence.trim(analysis.sentence.whole()), analysis);
                let command = Plan::new(router, Some(*tier), calls.clone(), analysis.sentence.original);
                Some(Event::Offer(vec![as_text(text.unwrap_or(vec![whole]))?, command]))
            }
            Outcome::NoMatch(refusal)
                if refusal.reason == Reason::OutOfScope && router.judge.asks_for_name(pending) =>
            {
                None
            }
            _ => text.and_then(as_text).map(Event::Propose).or_else(|| self.gives_up().then_some(Event::No)),
        }
    }

    /// Whether its words have capitals, as those of a song or a film do.
    fn is_title(&self) -> bool {
        let sentence = &self.analysis.sentence;
        sentence.whole().indices().skip(1).filter(|at| sentence.is_content(*at)).all(|at| sentence.is_capitalised(at))
    }

    /// "Forget it, I'll do it later" does. "I don't know" leaves the question open.
    fn gives_up(&self) -> bool {
        let takes_back = self.analysis.sentence.cues.intersects(Cues::RETRACTION | Cues::PROHIBITION);
        takes_back && refuses(self.analysis) && !stalls(self.analysis) && !matches!(self.fresh, Outcome::Calls(..))
    }

    fn confirmation(&self, plan: &Plan) -> Option<Event> {
        let may_amend = plan.calls.len() == 1;
        let (router, (_, pending)) = (self.keeper.router, self.pending_call(plan)?);
        let is_pending = |at: usize| self.repeats_argument(pending, at);
        let has_denial = self.analysis.sentence.cues.intersects(Cues::NEGATION | Cues::RETRACTION);
        let agreed = || {
            (!has_denial && may_amend && agrees(self.analysis, &router.judge[pending.tool], is_pending))
                .then_some(Event::Yes)
        };
        let changed = || self.pick(Some(plan)).or_else(|| self.amend(plan)).filter(|_| may_amend);
        // A refusal must not leave the call for a later "ok" to confirm.
        let refused = || (refuses(self.analysis) && !self.is_command()).then_some(Event::No);
        agreed().or_else(|| self.bare_answer()).or_else(changed).or_else(refused)
    }

    /// Whether token `at` is part of a value that the pending call has already.
    fn repeats_argument(&self, pending: Pending, at: usize) -> bool {
        let (analysis, params) = (self.analysis, &self.keeper.router.catalog[pending.tool].signature.params);
        params.iter().filter_map(|param| Some((param, pending.args.get(&param.name)?))).any(|(param, value)| {
            let said = mentions(&param.ty, analysis, analysis.hits(), analysis.sentence.whole());
            let is_same =
                |words: &str| convert(&param.ty, &words.into(), analysis.context).is_ok_and(|said| said == *value);
            said.iter().any(|mention| mention.span.has(at) && is_same(analysis.sentence.written(mention.span)))
                || analysis.sentence.find_words(&as_text(value)).is_some_and(|words| words.has(at))
        })
    }

    /// The latest call again with other values: "and in Paris?", 这个月呢, 关上吧.
    fn follow_up(&self) -> Option<Event> {
        let (plan, sentence) = (self.latest_plan()?, &self.analysis.sentence);
        let (router, (index, pending)) = (self.keeper.router, self.pending_call(&plan)?);
        // The "today" of "that's all for today" is no value.
        let closes = sentence.has_meaning(Meaning::Closing);
        let arguments = router.judge.read_turn(&router.catalog, self.analysis, pending).filter(|_| !closes)?;
        let spans: Vec<_> = arguments.iter().map(|argument| argument.span).collect();
        let is_values_alone = telling_words(sentence, &spans).is_empty();
        let is_marked = self.analysis.after_opening().1
            || sentence.cues.intersects(Cues::CORRECTION | Cues::REFERENCE)
            // The judge allows a denial only of a value that the call had.
            || sentence.cues.contains(Cues::DENIAL);
        let is_order = spans.iter().any(|span| !sentence.tokens[span.start].actions.is_empty())
            || sentence.cues.contains(Cues::URGING);
        let follows = match self.fresh {
            // A whole command of its own starts afresh, whatever opens it.
            Outcome::Calls(_, calls) if self.is_command() => {
                is_marked
                    && (is_values_alone
                        || calls[0].tool == pending.tool
                            && self.analysis.after_opening().1
                            && sentence.cues.intersects(Cues::CORRECTION | Cues::REFERENCE))
            }
            Outcome::Calls(_, calls) if calls[0].tool == pending.tool => is_marked || is_values_alone,
            _ => is_marked || is_values_alone && is_order,
        };
        follows.then(|| self.propose(&plan, index, arguments))?
    }

    fn pick(&self, pending: Option<&Plan>) -> Option<Event> {
        self.choose_item(pending, self.likeliest, self.is_command())
    }

    /// Whether the turn is a sure and complete command on its own.
    fn is_command(&self) -> bool {
        matches!(self.fresh, Outcome::Calls(_, calls) if calls.iter().all(BoundCall::is_complete))
    }

    /// The plan with the values that the turn gives.
    fn amend(&self, plan: &Plan) -> Option<Event> {
        let (router, (index, pending)) = (self.keeper.router, self.pending_call(plan)?);
        self.propose(plan, index, router.judge.read_turn(&router.catalog, self.analysis, pending)?)
    }

    fn propose(&self, plan: &Plan, index: usize, arguments: Arguments) -> Option<Event> {
        self.with(plan, index, arguments, None).map(|plan| Event::Propose(self.in_this_tongue(plan)))
    }

    /// The call that a turn would add to, and its place in `plan`.
    pub(super) fn pending_call<'p>(&self, plan: &'p Plan) -> Option<(usize, Pending<'p>)> {
        let (catalog, gap) = (&self.keeper.router.catalog, plan.gaps.first());
        let index = gap.map_or(0, |gap| gap.call);
        let tool = catalog.find(&plan.calls[index].tool)?;
        let asked = gap.and_then(|gap| catalog[tool].signature.params.iter().position(|param| param.name == gap.param));
        let is_open = self.thread.state.is_asking();
        Some((index, Pending { tool, args: &plan.calls[index].args, asked, is_open, picked: &[] }))
    }

    /// The latest call, if this request may make it again.
    pub(super) fn latest_plan(&self) -> Option<Plan> {
        let (router, last) = (self.keeper.router, self.thread.last.as_deref()?);
        router.catalog.find(&last.tool).filter(|tool| self.scope.allows(*tool))?;
        let calls = vec![Call { id: 1, tool: last.tool.clone(), args: self.latest_args(), ..Call::default() }];
        Some(Plan { calls, tier: Some(Tier::Fuzzy), revision: router.revision, ..Plan::default() })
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

    /// The pending tool named again, with something still missing, adds to what was said before.
    fn restate(&self, plan: &Plan, index: usize) -> Option<Event> {
        let Outcome::Calls(_, calls) = self.fresh else { return None };
        let [call] = &calls[..] else { return None };
        let tool = &self.keeper.router.catalog[call.tool];
        (tool.name == plan.calls[index].tool && !call.is_complete()).then_some(())?;
        let said = call.spans.iter().filter_map(|(param, _)| {
            Some(Argument::json(*param, call.bound.args.get(&tool.signature.params[*param].name)?))
        });
        self.propose(plan, index, said.collect())
    }
}
