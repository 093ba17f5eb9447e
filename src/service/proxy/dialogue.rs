//! Rebuilds the pending call from a request's own messages, with the code that follows any conversation.

use super::offers::tool_named;
use crate::analysis::Analysis;
use crate::api::Call;
use crate::args::Param;
use crate::catalog::as_words;
use crate::conversation::{Event, Gatekeeper, Listener, Plan, Redactor, State, Thread, leans_on_earlier_turns};
use crate::judge::BoundCall;
use crate::learn::chat::{self, Message, asks};
use crate::router::{Cascade, Outcome};
use crate::text::{Cues, Sentence};

/// How many of the latest messages are gone through, and how long one may be.
const MOST_MESSAGES: usize = 12;
const LONGEST_TURN: usize = 4096;

/// What the last of `messages` asks for, if that is clear. It may still lack an argument.
pub fn replay(messages: &[Message], cascade: &Cascade, keeper: Gatekeeper) -> Option<Plan> {
    let latest_call = messages.iter().rposition(|message| !message.calls().is_empty());
    let start = latest_call.unwrap_or(0).max(messages.len().saturating_sub(MOST_MESSAGES));
    // What stands before `start` is not known, so it may have been a question.
    let (mut thread, mut was_asked, mut latest) = (Thread::default(), start > 0, None);
    for (at, message) in messages.iter().enumerate().skip(start) {
        match message {
            Message::Assistant { calls, .. } if !calls.is_empty() => {
                (thread, was_asked) = (after(calls, cascade), false)
            }
            Message::Assistant { text, .. } => {
                was_asked = asks(text);
                let pending = latest.take().filter(|_| was_asked).and_then(|plan| asked_about(plan, text, cascade));
                thread.state = pending.map_or(State::Idle, State::WaitingForArguments);
                thread.last.take_if(|_| was_asked);
            }
            Message::User(text) => {
                let text = text.as_deref().filter(|text| text.len() <= LONGEST_TURN).unwrap_or_default();
                let (fresh, analysis) = (cascade.decide(text).outcome, Analysis::new(text, cascade.context()));
                let listener = Listener {
                    analysis: &analysis,
                    keeper,
                    scope: cascade.scope(),
                    thread: &thread,
                    fresh: &fresh,
                    likeliest: None,
                };
                latest = match (listener.listen(), fresh) {
                    (Some(Event::Propose(plan)), _) => Some(plan),
                    (None, Outcome::Calls(tier, calls))
                        if !was_asked && !leans(&analysis.sentence, &calls, &messages[..at], cascade) =>
                    {
                        Some(Plan::new(cascade.router, Some(tier), calls, text))
                    }
                    _ => None,
                };
                // Whatever the model makes of this turn, it will show in the next message.
                thread = Thread::default();
            }
        }
    }
    latest
}

/// A thread in which the model has just made these calls.
fn after(calls: &[chat::Call], cascade: &Cascade) -> Thread {
    let catalog = &cascade.router.catalog;
    let only = || {
        let [(name, Some(args))] = calls else { return None };
        let call = BoundCall::from_json(tool_named(name, catalog)?, args, catalog, cascade.context()).ok()?;
        // The model may confirm before it changes something again. Where there is a log, that must show it.
        (cascade.router.judge[call.tool].is_read_only || !cascade.has_log()).then_some(())?;
        let call = Call { tool: catalog[call.tool].name.clone(), args: call.bound.args, ..Call::default() };
        Some(Redactor::new(cascade.router, [&call]).call(&call))
    };
    Thread { last: only(), ..Thread::default() }
}

/// The plan with the gap that the `question` is about in first place. None if the answer could be taken for another's.
fn asked_about(mut plan: Plan, question: &str, cascade: &Cascade) -> Option<Plan> {
    let (catalog, question) =
        (&cascade.router.catalog, Sentence::new(&question[..question.floor_char_boundary(LONGEST_TURN)]));
    let [call] = &plan.calls[..] else { return None };
    let params = &catalog[catalog.find(&call.tool)?].signature.params;
    let open = params.iter().filter(|param| !call.args.contains_key(&param.name) || param.default.is_some());
    let scored: Vec<_> = open.map(|param| (likeness(param, &question), param)).collect();
    let best = scored.iter().map(|(score, _)| *score).max()?;
    let mut named = scored.iter().filter(|(score, _)| *score == best && best > 0).map(|(_, param)| *param);
    let gap = match (named.next(), named.next()) {
        (Some(param), None) => plan.gaps.iter().position(|gap| gap.param == param.name)?,
        // A typed or listed value shows for itself which param it is for, unless two are alike.
        _ => plan.gaps.iter().position(|gap| {
            let own = params.iter().find(|param| param.name == gap.param).map(|param| &param.ty);
            own.is_some_and(|own| {
                !own.is_free_text() && scored.iter().filter(|(_, other)| other.ty.is_like(own)).count() == 1
            })
        })?,
    };
    plan.gaps.swap(0, gap);
    Some(plan)
}

/// How many of the words that name the param, or ask for it, the `question` has. Those of its name count double.
fn likeness(param: &Param, question: &Sentence) -> usize {
    let shared = |text: &str| {
        let own = Sentence::new(text);
        let is_telling = |at: &usize| own.is_content(*at) || own.has(*at, Cues::RELATION);
        own.whole()
            .indices()
            .filter(is_telling)
            .filter(|at| question.whole().indices().any(|other| question.root(other) == own.root(*at)))
            .count()
    };
    let asks = [&param.ask.default, &param.ask.en, &param.ask.zh].into_iter().flatten().map(|ask| shared(ask));
    2 * shared(&as_words(&param.name)) + asks.max().unwrap_or(0) + usize::from(shared(&param.description) > 1)
}

/// Whether `earlier` turns could change what the sentence means, or give a param that its calls leave unsaid.
fn leans(sentence: &Sentence, calls: &[BoundCall], earlier: &[Message], cascade: &Cascade) -> bool {
    let is_greeting = |message: &Message| match message {
        Message::Assistant { calls, .. } => calls.is_empty(),
        Message::User(text) => text
            .as_deref()
            .filter(|text| text.len() < 64)
            .map(Sentence::new)
            .is_some_and(|said| !said.tokens.iter().any(|token| token.is_content())),
    };
    let was_given = |name: &str| {
        earlier
            .iter()
            .flat_map(Message::calls)
            .any(|(_, args)| args.as_ref().is_none_or(|args| args.get(name).is_some_and(|value| !value.is_null())))
    };
    let may_be_given = |call: &BoundCall| {
        let mut unsaid =
            cascade.router.catalog[call.tool].signature.params.iter().enumerate().filter(|(at, _)| !call.says(*at));
        unsaid.any(|(_, param)| param.default.is_some() || was_given(&param.name))
    };
    // "I only want 10 dollars back" led to no call, so it may still bear on the next.
    let mut since_call = earlier.iter().rev().take_while(|message| message.calls().is_empty());
    !since_call.all(is_greeting)
        || !earlier.iter().all(is_greeting) && (leans_on_earlier_turns(sentence) || calls.iter().any(may_be_given))
}
