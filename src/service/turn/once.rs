//! A request that is repeated under its `idempotency_key` gets the first reply, and nothing runs twice.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Turn;
use crate::api::{Call, Fault, Op, Reply, Status};
use crate::conversation::Redactor;
use crate::execute::FailureCode;
use crate::store::{Pulse, Sealed, Slot, digest};

const KEPT_FOR: Duration = Duration::from_hours(24);

/// What has become of a key. A reply is sealed with the key and the request, so only the same request can read it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Use {
    /// By a request that shows it is alive under this pulse.
    Begun(String),
    /// A call was run or handed out.
    Ran(Sealed),
    /// A question was asked, which the repeated request must not be taken to answer. Another request may have the key.
    Asked(Sealed),
    /// As the first release stored every reply.
    Answered(Box<Reply>),
    Unused,
}

impl Turn<'_> {
    pub(super) async fn once(&self) -> Result<Reply, Fault> {
        let Some(key) = &self.request.idempotency_key else { return self.take().await };
        let (store, passphrase) = (&self.service.store, self.identity());
        loop {
            let (earlier, mut slot) = self.earlier_use(key).await?;
            let differs = || Fault::invalid("this `idempotency_key` has been used for a different request");
            match earlier {
                Use::Ran(sealed) => return sealed.open(&passphrase).ok_or_else(differs),
                Use::Asked(sealed) if let Some(reply) = sealed.open(&passphrase) => return Ok(reply),
                Use::Answered(reply) if has_run(&reply) => return Ok(*reply),
                Use::Begun(pulse) if Pulse::goes_on(store, &pulse).await? => continue,
                Use::Begun(_) => return Ok(self.unknown_outcome()),
                Use::Asked(_) | Use::Answered(_) | Use::Unused => {}
            }
            let pulse = Pulse::start(store).await?;
            if store.replace(&mut slot, &Use::Begun(pulse.name.clone()), KEPT_FOR, true).await? {
                let outcome = self.take().await;
                // If this cannot be written, a repeat is told that the outcome is unknown.
                if let Some(used) = self.use_of(&outcome, &passphrase) {
                    _ = store.replace(&mut slot, &used, KEPT_FOR, false).await;
                }
                return outcome;
            }
        }
    }

    async fn earlier_use(&self, key: &str) -> Result<(Use, Slot), Fault> {
        let (store, user, conversation) = (&self.service.store, &self.request.user, &self.request.conversation);
        let (earlier, slot) = store.read(("reply", user, conversation, digest(key))).await?;
        let earlier = match earlier {
            None => store.read(("once", user, conversation, key)).await?.0,
            earlier => earlier,
        };
        Ok((earlier.unwrap_or(Use::Unused), slot))
    }

    /// All that makes it this request and no other. A retry may have another `id`, `now` or `confirmed`.
    fn identity(&self) -> String {
        let (request, mut roles) = (self.request, self.request.roles().to_vec());
        roles.sort_unstable();
        let mut identity = json!([
            [&request.idempotency_key, &request.text, &request.tool, &request.timezone],
            request.op,
            roles,
            request.args.as_ref().filter(|args| !args.is_empty()),
            request.results,
            request.tools,
            request.lists,
        ]);
        identity.sort_all_objects();
        identity.to_string()
    }

    fn use_of(&self, outcome: &Result<Reply, Fault>, passphrase: &str) -> Option<Use> {
        let seal = |reply: &Reply| {
            Sealed::new(&Redactor::new(self.router(), reply.all_calls()).finished_in(reply.clone()), passphrase)
        };
        let is_question = |reply: &Reply| matches!(reply.status, Status::NeedsArgs | Status::Ambiguous);
        match outcome {
            Ok(reply) if self.has_run.load(Relaxed) || self.request.op == Op::Result => seal(reply).map(Use::Ran),
            Ok(reply) if is_question(reply) && self.request.conversation.is_some() => seal(reply).map(Use::Asked),
            Err(_) if self.has_run.load(Relaxed) => seal(&self.unknown_outcome()).map(Use::Ran),
            _ => Some(Use::Unused),
        }
    }

    fn unknown_outcome(&self) -> Reply {
        let failure = FailureCode::OutcomeUnknown
            .because("the first request with this key was interrupted, and may have taken effect");
        let call = Call {
            id: 1,
            tool: self.request.tool.as_deref().unwrap_or_default().into(),
            error: Some(failure.clone()),
            ..Call::default()
        };
        Reply { status: Status::Failed, calls: vec![call], detail: Some(failure.message), ..Reply::default() }
    }
}

fn has_run(reply: &Reply) -> bool {
    let was_tried =
        |call: &Call| call.result.is_some() || call.error.as_ref().is_some_and(|error| error.code.was_tried());
    reply.status == Status::Ready || reply.all_calls().any(was_tried)
}
