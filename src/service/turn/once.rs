//! A repeated `idempotency_key` gets the first reply, and nothing runs twice.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Turn;
use crate::api::{Call, Fault, Reply, Status};
use crate::execute::FailureCode;
use crate::store::Pulse;

const KEPT_FOR: Duration = Duration::from_hours(24);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Use {
    /// By a request that shows it is alive under this pulse.
    Begun(String),
    Answered(Box<Reply>),
    /// The request was refused before anything ran.
    Unused,
}

impl Turn<'_> {
    pub(super) async fn once(&self) -> Result<Reply, Fault> {
        let Some(key) = &self.request.idempotency_key else { return self.take().await };
        let store = &self.service.store;
        loop {
            let (earlier, mut slot) = store.read(("once", &self.request.user, &self.request.conversation, key)).await?;
            match earlier {
                Some(Use::Answered(reply)) => return Ok(*reply),
                Some(Use::Begun(pulse)) if Pulse::goes_on(store, &pulse).await? => continue,
                Some(Use::Begun(_)) => return Ok(self.unknown_outcome()),
                Some(Use::Unused) | None => {}
            }
            let pulse = Pulse::start(store).await?;
            if store.replace(&mut slot, &Use::Begun(pulse.name.clone()), KEPT_FOR, true).await? {
                let outcome = self.take().await;
                let has_run = self.has_run.load(std::sync::atomic::Ordering::Relaxed);
                let used = match &outcome {
                    Ok(reply) => Use::Answered(Box::new(reply.clone())),
                    Err(_) if has_run => Use::Answered(Box::new(self.unknown_outcome())),
                    Err(_) => Use::Unused,
                };
                _ = store.replace(&mut slot, &used, KEPT_FOR, false).await;
                return outcome;
            }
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
