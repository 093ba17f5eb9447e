//! Writes a turn's calls to the audit log.

use super::Turn;
use crate::api::{Call, Op};
use crate::conversation::Plan;
use crate::execute::{Audit, Entry};

impl Turn<'_> {
    pub(super) async fn audit(&self, plan: &Plan, call: &Call, outcome: &str) -> std::io::Result<()> {
        let user = self.request.acting_user();
        let entry = Entry {
            time: jiff::Timestamp::now().to_string(),
            user: user.as_deref(),
            token: self.request.token.as_deref(),
            conversation: self.request.conversation.as_deref(),
            tier: plan.tier.map(|tier| tier.name()),
            revision: self.router().revision.to_string(),
            tool: &call.tool,
            version: call.version.as_deref(),
            args: self.router().masked(&call.tool, &call.args),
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
}
