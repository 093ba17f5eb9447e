//! Runs a plan's calls: in order where the sentence gave one, and otherwise side by side.

use std::sync::atomic::Ordering::Relaxed;

use futures_util::future::join_all;

use super::session::{Session, Stop};
use super::{Turn, replies};
use crate::api::{Call, Op, Reply, Status, wire_name};
use crate::conversation::{Plan, Redactor, State};
use crate::execute::{Failure, FailureCode, Output, Policy, Runner, Scene, Secrets, Setting};
use crate::registry::spec::Reaction;
use crate::tiers::Tier;

impl Turn<'_> {
    pub(super) fn runner(&self, call: &Call) -> Option<(&Policy, &Runner)> {
        let policy = &self.router().policies[self.router().catalog.find(&call.tool)?];
        Some((policy, policy.runner.as_deref()?))
    }

    pub(super) async fn release(&self, session: &mut Session, mut plan: Plan, op: Op) -> Result<Reply, Stop> {
        self.admit(session, &mut plan, op).await?;
        self.proceed(session, plan, op).await
    }

    /// Numbers the calls, and counts those that the host is to run against their rate limits.
    pub(super) async fn admit(&self, session: &mut Session, plan: &mut Plan, op: Op) -> Result<(), Stop> {
        plan.number(&mut session.record.last_id);
        let keeper = self.keeper();
        for at in (0..plan.calls.len()).filter(|_| op != Op::Route) {
            let policy = keeper.policy(&plan.calls[at]).filter(|policy| policy.runner.is_none());
            let Some(limit) = policy.and_then(|policy| policy.rate_limit) else { continue };
            // A turn that started over would count the call twice.
            session.claim(self, &Plan::default()).await?;
            if let Err(failure) = self.spend(limit, &plan.calls[at]).await {
                _ = self.audit(plan, &plan.calls[at], &wire_name(failure.code)).await;
                plan.calls[at].error = Some(failure);
            }
        }
        Ok(())
    }

    /// Runs what can be run, and then for `chat` lets the LLM read the results.
    pub(super) async fn proceed(&self, session: &mut Session, plan: Plan, op: Op) -> Result<Reply, Stop> {
        let dangerous = plan.dangerous;
        let reply = self.advance(session, plan, op).await?;
        let is_worded =
            |call: &Call| call.error.is_none() && self.runner(call).is_some_and(|(_, runner)| runner.has_reply());
        let needs_no_llm = reply.calls.iter().all(is_worded) && reply.tier != Some(Tier::Llm);
        if op != Op::Chat || needs_no_llm || self.must_report(&reply) || !self.cascade.has_llm() {
            return Ok(reply);
        }
        let (tier, confidence) = (reply.tier, reply.confidence);
        session.dangerous = dangerous;
        Ok(Reply { tier, confidence, ..self.converse(session, reply.calls, None).await? })
    }

    /// Whether the turn ends here: the host has calls to run, or a failure is not the LLM's to mend.
    pub(super) fn must_report(&self, reply: &Reply) -> bool {
        reply.status == Status::Ready
            || reply.calls.iter().any(|call| {
                call.error.as_ref().is_some_and(|failure| failure.code != FailureCode::Skipped) && !self.goes_back(call)
            })
    }

    fn goes_back(&self, call: &Call) -> bool {
        call.error.as_ref().is_some_and(|failure| {
            self.runner(call).is_none_or(|(_, runner)| runner.reaction(failure.code) == Reaction::Ask)
        })
    }

    pub(super) async fn advance(&self, session: &mut Session, mut plan: Plan, op: Op) -> Result<Reply, Stop> {
        let mut words = Vec::new();
        session.record.thread().state = State::Idle;
        loop {
            skip_after_failures(&mut plan);
            let has_result = |id: &u64| plan.calls.iter().any(|call| call.id == *id && call.result.is_some());
            let is_due = |call: &Call| {
                op != Op::Route && call.is_open() && self.runner(call).is_some() && call.after.iter().all(has_result)
            };
            let due: Vec<_> = (0..plan.calls.len()).filter(|at| is_due(&plan.calls[*at])).collect();
            if due.is_empty() {
                break;
            }
            let begun = plan.calls.iter().enumerate().filter(|(at, call)| !call.is_open() || due.contains(at));
            session.claim(self, &Plan { calls: begun.map(|(_, call)| call.clone()).collect(), ..plan.clone() }).await?;
            for (at, outcome) in due.iter().zip(join_all(due.iter().map(|at| self.run_call(&plan, *at))).await) {
                match outcome {
                    Ok(output) => {
                        plan.calls[*at].result = Some(output.result);
                        words.extend(output.reply);
                    }
                    Err(failure) => plan.calls[*at].error = Some(failure),
                }
            }
        }
        let (thread, redactor) = (session.record.thread(), Redactor::new(self.router(), &plan.calls));
        thread.remember(&redactor.calls(&plan.calls), self.now());
        let mut status = if plan.calls.iter().any(|call| call.error.is_some()) { Status::Failed } else { Status::Done };
        if plan.open_calls().next().is_some() {
            // A host need never answer. Secrets stay only where more calls, or the model, wait on its result.
            let is_final = plan.calls.len() == 1 && op != Op::Chat;
            let mut waiting = if is_final { redactor.plan(&plan).into_inner() } else { plan.clone() };
            redactor.finished(&mut waiting.calls);
            (thread.state, thread.op, status) = (State::WaitingForResults(waiting), op, Status::Ready);
            session.hands_out = true;
        }
        let question = plan
            .calls
            .iter()
            .filter(|call| self.runner(call).is_some() && self.goes_back(call))
            .find_map(|call| call.error.as_ref());
        let language = plan.tongue.language();
        let question = question.map(|failure| replies::ask_to_correct(failure, language));
        let failure = plan.calls.iter().find_map(|call| call.error.as_ref()).filter(|_| question.is_none());
        words.extend(failure.map(|failure| replies::of_failure(failure, language)));
        Ok(Reply { question, reply: (!words.is_empty()).then(|| words.join("\n")), ..replies::of_plan(status, plan) })
    }

    async fn run_call(&self, plan: &Plan, at: usize) -> Result<Output, Failure> {
        let call = &plan.calls[at];
        let (policy, runner) = self.runner(call).ok_or_else(|| FailureCode::Fatal.because("the tool has no `run`"))?;
        let run = async {
            // A call that waited for a host's result may have outlived the registry or the role that allowed it.
            if !policy.allows(self.request.roles()) || plan.fingerprints.get(at) != Some(&policy.fingerprint) {
                return Err(
                    FailureCode::Denied.because("the tool or the role has changed since this call was accepted")
                );
            }
            if let Some(limit) = policy.rate_limit {
                self.spend(limit, call).await?;
            }
            self.audit(plan, call, "started")
                .await
                .map_err(|error| FailureCode::AuditFailed.because(format!("cannot write the audit log: {error}")))?;
            let outcome = self.execute(plan, call, policy, runner).await;
            self.has_run.fetch_or(outcome.as_ref().err().is_none_or(|failure| failure.code.was_tried()), Relaxed);
            outcome
        };
        let outcome = run.await;
        _ = self
            .audit(plan, call, &outcome.as_ref().map_or_else(|failure| wire_name(failure.code), |_| "done".into()))
            .await;
        outcome
    }

    async fn execute(&self, plan: &Plan, call: &Call, policy: &Policy, runner: &Runner) -> Result<Output, Failure> {
        let (router, interrupt) = (self.router(), &self.service.interrupt);
        if interrupt.is_cancelled() {
            return Err(FailureCode::Skipped.because("the daemon is stopping"));
        }
        let earlier = plan.calls.iter().find(|earlier| call.after.last() == Some(&earlier.id));
        let user = self.request.acting_user();
        let scene = Scene {
            user: user.as_deref(),
            conversation: self.request.conversation.as_deref(),
            previous: earlier.and_then(|earlier| earlier.result.as_ref()),
            ..Scene::of(&call.args)
        };
        let secrets =
            router.catalog.find(&call.tool).map(|tool| router.catalog[tool].signature.secret_values(&call.args));
        let setting = Setting {
            language: plan.tongue.language(),
            servers: &router.servers,
            breaker: &self.service.breakers.of(&call.tool, policy.fingerprint),
            secrets: &Secrets::of_values(secrets.unwrap_or_default()),
        };
        let stopped = || FailureCode::OutcomeUnknown.because("the daemon stopped it, and it may have taken effect");
        interrupt.run_until_cancelled(runner.run(scene, setting)).await.ok_or_else(stopped)?
    }

    /// The calls that were running when their daemon died. They are never run again.
    pub(super) async fn report_interrupted(&self, mut plan: Plan) -> Reply {
        self.audit_all(&plan, "outcome_unknown").await;
        for call in plan.calls.iter_mut().filter(|call| call.is_open()) {
            call.error = Some(FailureCode::OutcomeUnknown.because("the daemon stopped while this call was running"));
        }
        let detail = "this reports the calls of the turn before; the new request was not acted on";
        let words = plan.tongue.language().speech.unknown_outcome;
        Reply { detail: Some(detail.into()), reply: Some(words.into()), ..replies::of_plan(Status::Failed, plan) }
    }
}

fn skip_after_failures(plan: &mut Plan) {
    for at in 0..plan.calls.len() {
        let has_failed = |id: &u64| plan.calls.iter().any(|call| call.id == *id && call.error.is_some());
        if plan.calls[at].is_open() && plan.calls[at].after.iter().any(has_failed) {
            plan.calls[at].error = Some(FailureCode::Skipped.because("a call that it follows failed"));
        }
    }
}
