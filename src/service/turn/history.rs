//! What a turn reads of the history, and what it leaves there.

use super::Turn;
use super::session::Session;
use crate::api::{Call, Fault, Reply, Status};
use crate::conversation::{History, Redacted, Redactor};
use crate::tiers::llm;

const WITHHELD: &str = "(Not kept, because it may hold a secret.)";

impl Session {
    /// The history as the LLM reads it, without the calls in `current`.
    pub(super) async fn history(&self, turn: &Turn<'_>, current: &[Call]) -> Result<Vec<llm::Turn>, Fault> {
        let Some(conversation) = turn.request.conversation.as_ref().filter(|_| !self.has_lapsed) else {
            return Ok(Vec::new());
        };
        let mut history: History = turn.service.store.read(("history", conversation)).await?.0.unwrap_or_default();
        history.forget(current.iter().map(|call| call.id));
        Ok(history.turns(turn.request.user.as_deref(), turn.router()))
    }

    /// A secret may be said or echoed in any spelling, so a turn that could hold one leaves no free words.
    pub(super) async fn add_to_history(&mut self, turn: &Turn<'_>, reply: &Reply) {
        // Only the LLM reads the history, so without one no sentence is stored.
        let Some(conversation) = turn.request.conversation.as_ref().filter(|_| turn.router().llm.is_some()) else {
            return;
        };
        let redactor = Redactor::new(turn.router(), reply.all_calls());
        let is_released = matches!(reply.status, Status::Ready | Status::Done | Status::Failed);
        let mut calls = redactor.calls(&reply.completed);
        calls.extend(redactor.calls(if is_released { &reply.calls } else { &[] }));
        let (mut said, mut answer) = (redactor.text(turn.text()), reply.question.as_ref().or(reply.reply.as_ref()));
        if self.may_hold_secret(turn, reply) {
            let has_secrets = |call: &Call| turn.router().has_secrets(&call.tool);
            // The free text of any other tool may have taken the secret in.
            calls.retain(|call| has_secrets(call));
            said = turn.stand_in(&redactor, reply.all_calls().filter(|call| has_secrets(call)));
            calls = calls.into_iter().map(Redacted::without_output).collect();
            // These questions are made from the registry's words and masked arguments.
            answer = answer.filter(|_| matches!(reply.status, Status::NeedsArgs | Status::NeedsConfirmation));
        }
        let answer = redactor.text(answer.map_or("", String::as_str));
        let add = |history: &mut History| history.add(turn.request.user.as_deref(), &said, &calls, &answer);
        _ = turn.service.store.update(("history", conversation), turn.router().policies.conversation_ttl, add).await;
    }

    fn may_hold_secret(&mut self, turn: &Turn<'_>, reply: &Reply) -> bool {
        // "No, it is 4711" may correct the call before.
        let corrected = self.record.thread().last.as_deref().filter(|_| reply.calls.is_empty());
        self.held_secrets
            || reply.all_calls().chain(corrected).any(|call| turn.router().has_secrets(&call.tool))
            || turn.cascade.may_hold_secret(turn.text())
    }
}

impl Turn<'_> {
    /// What takes the place of a sentence that may hold a secret: its calls, as `tool key:value`.
    pub(super) fn stand_in<'c>(&self, redactor: &Redactor, calls: impl Iterator<Item = &'c Call>) -> Redacted<String> {
        let lines: Vec<_> = calls.map(|call| redactor.call(call).to_string()).collect();
        match () {
            () if self.text().is_empty() => Redacted::default(),
            () if lines.is_empty() => redactor.text(WITHHELD),
            () => redactor.text(&lines.join("\n")),
        }
    }
}
