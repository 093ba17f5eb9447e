//! A request that keeps state or runs something.

mod agent;
mod audit;
mod history;
mod once;
mod rate;
mod running;
mod session;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use tokio_util::sync::CancellationToken;

use super::stalls::{SLOW_TEXT, run_aside_if};
use super::{Handled, Reservation, Service, replies};
use crate::analysis::Analysis;
use crate::api::{ErrorCode, Fault, Op, Reply, Request, Status};
use crate::args::Bound;
use crate::conversation::{
    Action, Cancellation, Event, Gate, Gatekeeper, Listener, Plan, State, Thread, objects, step,
};
use crate::execute::FailureCode;
use crate::judge::BoundCall;
use crate::router::{Cascade, Decision, Explained, Outcome, Query, Router};
use session::{Session, Stop};

struct Turn<'a> {
    service: &'a Service,
    request: &'a Request,
    cascade: Cascade<'a>,
    /// What the cascade borrows, for work on another thread.
    shared: (&'a Arc<Router>, &'a Arc<Query>),
    /// The client has gone, or the daemon must stop. That cancels the LLM, and never a call that has begun.
    gone: CancellationToken,
    /// A call has been tried, or handed to the host.
    has_run: AtomicBool,
}

/// What a sentence comes to.
enum Meaning {
    Event(Event),
    /// The cheap tiers are unsure, and the agent loop may have it.
    Open(Decision),
}

impl Service {
    pub(super) fn take_turn(
        self: &Arc<Self>,
        request: Request,
        router: Arc<Router>,
        query: Query,
        reservation: Reservation,
    ) -> Handled {
        let mut ticket = request.conversation.as_deref().map(|conversation| self.conversations.join(conversation));
        let (service, gone) = (Arc::clone(self), self.interrupt.child_token());
        let on_drop = gone.clone().drop_guard();
        let query = Arc::new(query);
        let task = self.turns.spawn(async move {
            let _reservation = reservation;
            if let Some(ticket) = &mut ticket {
                ticket.wait().await;
            }
            let turn = Turn {
                service: &service,
                request: &request,
                cascade: router.cascade(&query),
                shared: (&router, &query),
                gone,
                has_run: false.into(),
            };
            turn.once().await.unwrap_or_else(|fault| service.refuse(fault.into()))
        });
        Handled::Later(Box::pin(async move {
            let _on_drop = on_drop;
            task.await.unwrap_or_else(|_| Fault::panicked().into())
        }))
    }
}

impl Turn<'_> {
    fn router(&self) -> &Router {
        self.cascade.router
    }

    fn keeper(&self) -> Gatekeeper<'_> {
        Gatekeeper { router: self.router(), roles: self.request.roles(), context: self.cascade.context() }
    }

    /// How long a question waits for its answer, in milliseconds.
    fn patience(&self) -> i64 {
        self.router().policies.confirm_ttl.as_millis() as i64
    }

    fn text(&self) -> &str {
        self.request.text.as_deref().unwrap_or_default()
    }

    /// The request's present, in milliseconds since 1970.
    fn now(&self) -> i64 {
        self.cascade.context().present.now().timestamp().as_millisecond()
    }

    async fn unless_gone<T>(&self, work: impl Future<Output = T>) -> Result<T, Stop> {
        self.gone
            .run_until_cancelled(work)
            .await
            .ok_or_else(|| Fault::invalid("the client has gone, or the daemon is stopping").into())
    }

    /// Starts over whenever another daemon has taken a turn in between.
    async fn take(&self) -> Result<Reply, Fault> {
        loop {
            let mut session = Session::open(self).await?;
            let outcome = async {
                let mut reply = self.respond(&mut session).await?;
                session.close(self, &mut reply).await?;
                Ok(Reply { revision: Some(self.router().revision), ..reply })
            };
            match outcome.await {
                Ok(reply) => return Ok(reply),
                Err(Stop::Fault(fault)) => return Err(fault),
                Err(Stop::Overtaken) => {}
            }
        }
    }

    async fn respond(&self, session: &mut Session) -> Result<Reply, Stop> {
        if let Some((plan, _)) =
            session.record.thread().running.take().filter(|(plan, _)| plan.open_calls().next().is_some())
        {
            return Ok(self.report_interrupted(plan.into_inner()).await);
        }
        match self.request.op {
            Op::Call => {
                let action = self.step(session, Event::Propose(self.named_call()?));
                match action {
                    Action::Hold(Gate::Confirm, plan) if self.request.confirmed => {
                        self.release(session, plan, Op::Call).await
                    }
                    action => self.act(session, action).await,
                }
            }
            Op::Result => self.take_results(session).await,
            _ => self.take_sentence(session).await,
        }
    }

    async fn take_sentence(&self, session: &mut Session) -> Result<Reply, Stop> {
        let (started, text) = (Instant::now(), self.text());
        let fresh = self.service.decide(self.shared.0, self.shared.1, self.request).await;
        let fresh = self.service.look_again(&self.cascade, self.request, fresh).await;
        let is_slow = text.len() > SLOW_TEXT && self.request.conversation.is_some();
        let (mut meaning, mut explanation) = run_aside_if(is_slow, || self.understand(session.record.thread(), fresh));
        if let Meaning::Open(mut decision) = meaning {
            decision.is_open &= !session.asked_for_secret;
            if self.request.op == Op::Chat && decision.is_open && !session.record.thread().state.is_asking() {
                let reply = self.converse(session, Vec::new(), Some(decision)).await?;
                self.service.stats.count(&reply, self.router(), started.elapsed());
                return Ok(reply);
            }
            let history = if decision.is_open { session.history(self, &[]).await? } else { Vec::new() };
            let mut decision = self
                .unless_gone(self.service.consult(&self.cascade, text, history, Decision { explanation, ..decision }))
                .await?;
            explanation = decision.explanation.take();
            meaning = self.meaning_of(decision);
        }
        let took = started.elapsed();
        // A correction that was not understood must not leave the old call for a later yes to confirm.
        let is_objection = matches!(
            (&meaning, &session.record.thread().state),
            (Meaning::Open(_), State::WaitingForConfirmation { .. })
        ) && objects(&Analysis::new(text, self.cascade.context()));
        let unheard = if is_objection { Event::No } else { Event::Unclear };
        let mut reply = match meaning {
            Meaning::Event(event) => {
                // A store that has restarted may have forgotten that the call was confirmed and run.
                let is_stale_yes = matches!(event, Event::Yes) && session.has_store_restarted();
                let event = if is_stale_yes { Event::Unclear } else { event };
                let action = self.step(session, event);
                self.act(session, action).await?
            }
            Meaning::Open(decision) => match self.step(session, unheard) {
                Action::Nothing => {
                    session.record.thread().lose_track(text);
                    replies::from_decision(self.keeper(), text, decision)
                }
                action => self.act(session, action).await?,
            },
        };
        reply.add_explanation(explanation);
        self.service.stats.count(&reply, self.router(), took);
        Ok(reply)
    }

    fn understand(&self, thread: &Thread, mut fresh: Decision) -> (Meaning, Option<Box<Explained>>) {
        let (analysis, explanation) = (Analysis::new(self.text(), self.cascade.context()), fresh.explanation.take());
        let likeliest =
            if thread.items.is_empty() { None } else { self.cascade.likeliest(&analysis).map(|(tool, _)| tool) };
        let (keeper, scope) = (self.keeper(), self.cascade.scope());
        let meaning = match (Listener { analysis: &analysis, keeper, scope, thread, fresh: &fresh.outcome, likeliest })
            .listen()
        {
            Some(event) => Meaning::Event(event),
            None if fresh.is_open => Meaning::Open(fresh),
            None => self.meaning_of(fresh),
        };
        (meaning, explanation)
    }

    fn meaning_of(&self, decision: Decision) -> Meaning {
        match decision.outcome {
            Outcome::Calls(tier, calls) => {
                Meaning::Event(Event::Propose(Plan::new(self.router(), Some(tier), calls, self.text())))
            }
            Outcome::Ambiguous(tier, options) if !options.is_empty() => {
                Meaning::Event(Event::Offer(replies::readings(self.router(), tier, options, self.text())))
            }
            _ => Meaning::Open(Decision { is_open: false, ..decision }),
        }
    }

    fn step(&self, session: &mut Session, event: Event) -> Action {
        let earlier = std::mem::take(&mut session.record.thread().state);
        let (state, action) = step(earlier, event, &self.keeper(), self.now(), self.patience());
        session.enter(state, self.now());
        action
    }

    async fn act(&self, session: &mut Session, action: Action) -> Result<Reply, Stop> {
        match action {
            Action::Release(plan) => self.release(session, plan, self.request.op).await,
            held => Ok(self.hold(held).await),
        }
    }

    /// The reply for an action that runs nothing.
    async fn hold(&self, action: Action) -> Reply {
        match action {
            Action::Hold(gate, plan) => {
                let outcome = [(Gate::Denied, "denied"), (Gate::Confirm, "needs_confirmation")]
                    .into_iter()
                    .find(|(refusal, _)| *refusal == gate);
                if let Some((_, outcome)) = outcome {
                    self.audit_all(&plan, outcome).await;
                }
                replies::at_gate(self.keeper(), gate, plan)
            }
            Action::Cancel(mut plan, why) => {
                self.audit_all(&plan, "cancelled").await;
                let speech = &plan.tongue.language().speech;
                Reply {
                    reply: Some(if why == Cancellation::ByUser { speech.cancelled } else { speech.expired }.into()),
                    detail: Some(why.in_words().into()),
                    proposed: replies::withdraw(self.router(), &mut plan),
                    ..replies::of_plan(Status::Cancelled, plan)
                }
            }
            Action::AskWhich(options) => replies::ambiguous(self.keeper(), options),
            Action::Release(_) | Action::Nothing => Reply::default(),
        }
    }

    /// The plan of a `call` op.
    fn named_call(&self) -> Result<Plan, Fault> {
        let (catalog, args) = (&self.router().catalog, *self.request.args.clone().unwrap_or_default());
        let name = self.request.tool.as_deref().ok_or_else(|| Fault::invalid("this op needs `tool`"))?;
        let tool = catalog.require(name).map_err(|message| Fault::new(ErrorCode::UnknownTool, message))?;
        // Someone who may not call a tool learns nothing of its params.
        let call = if self.router().policies[tool].allows(self.request.roles()) {
            BoundCall::from_json(tool, &args, catalog, self.cascade.context())
                .map_err(|fault| Fault::new(ErrorCode::InvalidArguments, fault.to_string()))?
        } else {
            BoundCall { bound: Bound { args, ..Bound::default() }, ..BoundCall::bare(tool, 1.0) }
        };
        Ok(Plan::new(self.router(), None, vec![call], ""))
    }

    async fn take_results(&self, session: &mut Session) -> Result<Reply, Stop> {
        let thread = session.record.thread();
        let State::WaitingForResults(mut plan) = std::mem::take(&mut thread.state) else {
            return Err(Fault::invalid("this user has no call waiting for a result in this conversation").into());
        };
        for given in &self.request.results {
            let call = plan.calls.iter_mut().find(|call| call.id == given.id && call.is_open());
            let call =
                call.ok_or_else(|| Fault::invalid(format!("no call with id {} is waiting for a result", given.id)))?;
            match &given.error {
                Some(error) => {
                    call.error =
                        Some(serde_json::from_value(error.clone()).unwrap_or_else(|_| {
                            FailureCode::Fatal.because(error.as_str().unwrap_or(&error.to_string()))
                        }))
                }
                None => call.result = Some(given.result.clone()),
            }
        }
        let op = thread.op;
        self.proceed(session, plan, op).await
    }
}
