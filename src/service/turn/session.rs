//! A turn's hold on its conversation. Without one, it is a record that is never stored.
//!
//! A turn reads the record, and writes it only if nobody has in between. Before it runs anything
//! it writes that it is running, which makes other turns wait and survives a crash.

use std::sync::atomic::Ordering;

use super::Turn;
use crate::api::{Fault, Reply};
use crate::conversation::{Plan, Record, Redactor, State};
use crate::store::{Pulse, Slot};

pub enum Stop {
    /// Another turn came between the read and the write, before this one had any effect.
    Overtaken,
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

#[derive(Default)]
pub struct Session {
    pub record: Record,
    /// The sentence that began this turn's calls needs them all confirmed.
    pub dangerous: bool,
    /// A question has gone unanswered too long, so what was said before it has no bearing on this turn.
    pub has_lapsed: bool,
    /// The reply gives the host calls to run.
    pub hands_out: bool,
    /// The turn began with a pending call of a tool that has secrets.
    pub held_secrets: bool,
    /// Its question was for one. Even an answer that is late or mistyped is not for the model.
    pub asked_for_secret: bool,
    slot: Option<Slot>,
    /// Set once the turn has begun to run calls, after which it cannot start over.
    pulse: Option<Pulse>,
}

impl Session {
    pub(super) async fn open(turn: &Turn<'_>) -> Result<Self, Fault> {
        let (store, mut session) = (&turn.service.store, Self::default());
        'reading: while let Some(conversation) = &turn.request.conversation {
            let (record, slot) = store.read::<Record>(("state", conversation)).await?;
            (session.record, session.slot) = (record.unwrap_or_default(), Some(slot));
            for pulse in session.record.pulses() {
                if Pulse::goes_on(store, &pulse).await? {
                    continue 'reading;
                }
            }
            break;
        }
        session.record.turn_to(turn.request.user.as_deref());
        let thread = session.record.thread();
        session.held_secrets = thread.state.calls().any(|call| turn.router().has_secrets(&call.tool));
        session.asked_for_secret = thread.state.plan().is_some_and(|plan| turn.keeper().asks_for_secret(plan));
        session.has_lapsed = thread.lapse(turn.now(), turn.patience());
        Ok(session)
    }

    fn server_run(&self) -> Option<String> {
        self.slot.as_ref().and_then(|slot| slot.server_run.clone())
    }

    /// Makes `state` the user's, as of `now`.
    pub(super) fn enter(&mut self, state: State, now: i64) {
        let (run, thread) = (self.server_run(), self.record.thread());
        (thread.state, thread.asked_at, thread.asked_in) = (state, Some(now), run);
    }

    /// Whether the store's server is not the one that took the pending question.
    pub(super) fn has_store_restarted(&mut self) -> bool {
        let run = self.server_run();
        run.is_some() && run != self.record.thread().asked_in
    }

    async fn save(&mut self, turn: &Turn<'_>, durable: bool) -> Result<bool, Fault> {
        let Some(slot) = &mut self.slot else { return Ok(true) };
        let policies = &turn.router().policies;
        let ttl = if self.record.is_only_asking_with(|call| turn.router().has_secrets(&call.tool)) {
            // The secret goes soon after its question lapses, and leaves time to tell a late answer why.
            policies.conversation_ttl.min(2 * policies.confirm_ttl)
        } else {
            policies.conversation_ttl
        };
        turn.service.store.replace(slot, &self.record, ttl, durable).await
    }

    /// Writes that `plan` is running. If that cannot be written, it must not run.
    pub(super) async fn claim(&mut self, turn: &Turn<'_>, plan: &Plan) -> Result<(), Stop> {
        if self.slot.is_none() {
            return Ok(());
        }
        let earlier = self.pulse.take();
        let is_first = earlier.is_none();
        let pulse = if let Some(pulse) = earlier { pulse } else { Pulse::start(&turn.service.store).await? };
        self.record.thread().running = Some((Redactor::new(turn.router(), &plan.calls).plan(plan), pulse.name.clone()));
        self.pulse = Some(pulse);
        match self.save(turn, true).await? {
            true => Ok(()),
            false if is_first => Err(Stop::Overtaken),
            false => Err(Fault::invalid("this turn was taken for dead, and another has followed it").into()),
        }
    }

    pub(super) async fn close(&mut self, turn: &Turn<'_>, reply: &mut Reply) -> Result<(), Stop> {
        self.record.thread().running = None;
        match (self.save(turn, false).await, &self.pulse) {
            (Ok(true), _) => {}
            (Ok(false), None) => return Err(Stop::Overtaken),
            (Err(fault), None) => return Err(fault.into()),
            // What has run must be reported, whatever became of the store.
            (_, Some(_)) => reply.detail = Some("the conversation's state could not be saved".into()),
        }
        turn.has_run.fetch_or(self.hands_out, Ordering::Relaxed);
        if self.held_secrets && self.slot.is_some() {
            turn.service.store.erase_replaced().await;
        }
        self.add_to_history(turn, reply).await;
        Ok(())
    }
}
