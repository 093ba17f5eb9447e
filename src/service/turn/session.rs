//! A turn's hold on its conversation. Without one, it is a record that is never stored.
//!
//! A turn reads the record, and writes it only if nobody has in between. Before it runs anything
//! it writes that it is running, which makes other turns wait and survives a crash.

use std::sync::atomic::Ordering;

use super::Turn;
use crate::api::{Call, Fault, Reply, Status};
use crate::conversation::{History, Plan, Record};
use crate::store::{Pulse, Slot};
use crate::tiers::llm;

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

pub struct Session {
    pub record: Record,
    /// The sentence that began this turn's calls needs them all confirmed.
    pub dangerous: bool,
    slot: Option<Slot>,
    /// Set once the turn has begun to run calls, after which it cannot start over.
    pulse: Option<Pulse>,
}

impl Session {
    pub(super) async fn open(turn: &Turn<'_>) -> Result<Self, Fault> {
        let (store, mut session) =
            (&turn.service.store, Self { record: Record::default(), dangerous: false, slot: None, pulse: None });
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
        Ok(session)
    }

    async fn save(&mut self, turn: &Turn<'_>, durable: bool) -> Result<bool, Fault> {
        let Some(slot) = &mut self.slot else { return Ok(true) };
        turn.service.store.replace(slot, &self.record, turn.router().policies.conversation_ttl, durable).await
    }

    /// Writes that `plan` is running. If that cannot be written, it must not run.
    pub(super) async fn claim(&mut self, turn: &Turn<'_>, plan: &Plan) -> Result<(), Stop> {
        turn.has_run.store(true, Ordering::Relaxed);
        if self.slot.is_none() {
            return Ok(());
        }
        let earlier = self.pulse.take();
        let is_first = earlier.is_none();
        let pulse = if let Some(pulse) = earlier { pulse } else { Pulse::start(&turn.service.store).await? };
        self.record.thread().running = Some((plan.clone(), pulse.name.clone()));
        self.pulse = Some(pulse);
        match self.save(turn, true).await? {
            true => Ok(()),
            false if is_first => Err(Stop::Overtaken),
            false => Err(Fault::invalid("this turn was taken for dead, and another has followed it").into()),
        }
    }

    /// The history as the LLM reads it, without the calls in `current`.
    pub(super) async fn history(&self, turn: &Turn<'_>, current: &[Call]) -> Result<Vec<llm::Turn>, Fault> {
        let Some(conversation) = &turn.request.conversation else { return Ok(Vec::new()) };
        let mut history: History = turn.service.store.read(("history", conversation)).await?.0.unwrap_or_default();
        history.forget(current);
        Ok(history.turns(turn.request.user.as_deref(), turn.router()))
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
        // Only the LLM reads the history, so without one no sentence is stored.
        let Some(conversation) = turn.request.conversation.as_ref().filter(|_| turn.router().llm.is_some()) else {
            return Ok(());
        };
        let (keeper, mut said) = (turn.keeper(), turn.text().to_owned());

        for call in reply.calls.iter().chain(&reply.completed).chain(&reply.proposed) {
            said = keeper.policy(call).map_or(said.clone(), |policy| policy.hide_secrets(&said, &call.args));
        }
        let released =
            reply.calls.iter().filter(|_| matches!(reply.status, Status::Ready | Status::Done | Status::Failed));
        let calls: Vec<_> = reply.completed.iter().chain(released).map(|call| turn.masked(call)).collect();
        let answer = reply.question.as_ref().or(reply.reply.as_ref()).map_or("", String::as_str);
        let add = |history: &mut History| history.add(turn.request.user.as_deref(), &said, &calls, answer);
        _ = turn.service.store.update(("history", conversation), turn.router().policies.conversation_ttl, add).await;
        Ok(())
    }
}
