//! Runs a plan's calls: in order where the sentence gave one, and otherwise side by side.

use futures_util::future::join_all;

use super::session::{Session, Stop};
use super::{Turn, replies};
use crate::api::{Call, Op, Reply, Status, wire_name};
use crate::conversation::{Plan, State};
use crate::execute::{Audit, Entry, Failure, FailureCode, Output, Policy, RateLimit, Runner, Scene};
use crate::registry::spec::Reaction;
use crate::tiers::Tier;

impl Turn<'_> {
    pub(super) fn runner(&self, call: &Call) -> Option<(&Policy, &Runner)> {
        let policy = &self.router().policies[self.router().catalog.find(&call.tool)?];
        Some((policy, policy.runner.as_deref()?))
    }

    pub(super) async fn release(&self, session: &mut Session, mut plan: Plan, op: Op) -> Result<Reply, Stop> {
        plan.number(&mut session.record.last_id);
        self.proceed(session, plan, op).await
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
        let thread = session.record.thread();
        thread.remember(&plan.calls, self.now());
        let mut status = if plan.calls.iter().any(|call| call.error.is_some()) { Status::Failed } else { Status::Done };
        if plan.open_calls().next().is_some() {
            (thread.state, thread.op, status) = (State::WaitingForResults(plan.clone()), op, Status::Ready);
        }
        let question = plan
            .calls
            .iter()
            .filter(|call| self.runner(call).is_some() && self.goes_back(call))
            .find_map(|call| call.error.as_ref());
        let question = question.map(|failure| plan.tongue.language().ask_to_correct.replace("{}", &failure.message));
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
            let previous = plan
                .calls
                .iter()
                .find(|earlier| call.after.last() == Some(&earlier.id))
                .and_then(|earlier| earlier.result.as_ref());
            let (user, conversation) = (self.request.user.as_deref(), self.request.conversation.as_deref());
            runner
                .run(
                    Scene { user, conversation, previous, ..Scene::of(&call.args) },
                    plan.tongue.language(),
                    &self.service.loader.hub,
                )
                .await
        };
        let outcome = run
            .await
            .map_err(|failure| Failure { message: policy.hide_secrets(&failure.message, &call.args), ..failure });
        _ = self
            .audit(plan, call, &outcome.as_ref().map_or_else(|failure| wire_name(failure.code), |_| "done".into()))
            .await;
        outcome
    }

    /// Takes one call from a sliding window. It runs on the real clock, whatever the request's `now`.
    async fn spend(&self, limit: RateLimit, call: &Call) -> Result<(), Failure> {
        let (now, window) = (jiff::Timestamp::now().as_millisecond(), limit.per.as_millis() as i64);
        // Calls close in time share an entry, which keeps a large limit small in the store.
        let grain = window / 1000 + 1;
        let take = |spent: &mut Vec<(i64, usize)>| {
            spent.retain(|(then, _)| *then > now - window);
            if spent.iter().map(|(_, calls)| calls).sum::<usize>() >= limit.calls {
                return spent.first().map(|(oldest, _)| oldest + window - now);
            }
            match spent.last_mut().filter(|(then, _)| then / grain == now / grain) {
                Some(latest) => *latest = (now, latest.1 + 1),
                None => spent.push((now, 1)),
            }
            None
        };
        let key = ("rate", &call.tool, self.request.user.as_ref().filter(|_| limit.by_user));
        match self
            .service
            .store
            .update(key, limit.per, take)
            .await
            .map_err(|fault| FailureCode::Transient.because(fault))?
        {
            Some(wait) => Err(FailureCode::RateLimited.because(format!(
                "the limit is {} calls in {:?}; try again in {} s",
                limit.calls,
                limit.per,
                wait / 1000 + 1
            ))),
            None => Ok(()),
        }
    }

    async fn audit(&self, plan: &Plan, call: &Call, outcome: &str) -> std::io::Result<()> {
        let entry = Entry {
            time: jiff::Timestamp::now().to_string(),
            user: self.request.user.as_deref(),
            conversation: self.request.conversation.as_deref(),
            tier: plan.tier.map(|tier| tier.name()),
            revision: self.router().revision.to_string(),
            tool: &call.tool,
            version: call.version.as_deref(),
            args: self.masked(call).args,
            outcome: outcome.into(),
        };
        let place = self.router().policies.audit.clone().map_or_else(|| self.service.place.path("audit.jsonl"), Ok);
        let written = async { Audit(place?).record(&entry).await };
        written.await.inspect_err(|error| tracing::error!("cannot write the audit log: {error}"))
    }

    /// Notes that none of the calls ran. `route` runs nothing in any event, and notes nothing.
    pub(super) async fn audit_all(&self, plan: &Plan, outcome: &str) {
        for call in plan.open_calls().filter(|_| self.request.op != Op::Route) {
            _ = self.audit(plan, call, outcome).await;
        }
    }

    /// The calls that were running when their daemon died. They are never run again.
    pub(super) async fn report_interrupted(&self, mut plan: Plan) -> Reply {
        self.audit_all(&plan, "outcome_unknown").await;
        for call in plan.calls.iter_mut().filter(|call| call.is_open()) {
            call.error = Some(FailureCode::OutcomeUnknown.because("the daemon stopped while this call was running"));
        }
        let detail = "this reports the calls of the turn before; the new request was not acted on";
        Reply { detail: Some(detail.into()), ..replies::of_plan(Status::Failed, plan) }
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
