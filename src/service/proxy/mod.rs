//! Decides which of an application's requests to its model the cheap tiers can answer, and learns from the rest.

mod completions;
mod dialogue;
mod ledger;
mod observe;
mod offers;
mod request;
mod responses;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use ledger::{Accounts, Ledger};
pub use observe::Observer;
pub use offers::Schemas;
pub use request::{Api, ModelRequest};
pub use responses::Responses;

use super::stalls::{SLOW_TEXT, run_aside_if};
use super::{Service, replies};
use crate::analysis::Analysis;
use crate::api::{Call, Reply, Status};
use crate::conversation::{Gate, Gatekeeper, Plan, Rules, stalls};
use crate::learn::chat::{self, Message};
use crate::router::{Cascade, Query, Router};
use crate::text::Cues;
use crate::tiers::Tier;
use crate::tiers::llm::RawCall;

/// Starts the id of everything that intentd makes, so that it is known again without any memory of it.
const OWN: &str = "intentd";

fn own_id(kind: &str) -> String {
    format!("{kind}_{OWN}_{:016x}", fastrand::u64(..))
}

pub enum Handling {
    Answer {
        tier: Tier,
        body: String,
    },
    /// With what watches the model's response, if anything is to be learned from it.
    Forward(Option<Box<Observer>>),
}

impl Service {
    /// `may_forward` is false for a caller that cannot reach the model, and so is never rechecked.
    pub fn take_request(
        self: &Arc<Self>,
        request: &ModelRequest,
        router: Arc<Router>,
        query: Query,
        may_forward: bool,
    ) -> Handling {
        let Some(messages) = request.messages() else { return Handling::Forward(None) };
        let (started, cascade) = (Instant::now(), router.cascade(&query));
        let is_slow = messages.iter().map(|message| message.user_text().len()).sum::<usize>() > SLOW_TEXT;
        let sure = run_aside_if(is_slow, || self.sure_calls(request, &messages, &cascade));
        let settings = router.llm.as_ref();
        let share = sure.as_ref().map_or(1.0, |(plan, _)| match settings {
            Some(llm) if llm.shadow => 1.0,
            _ => self.ledger.share_to_forward(plan, settings.filter(|_| may_forward).map_or(0.0, |llm| llm.recheck)),
        });
        match sure {
            Some((plan, calls)) if fastrand::f64() >= share => {
                self.ledger.count_answer(&plan);
                let tier = plan.tier.unwrap_or(Tier::Fuzzy);
                self.stats.count(&replies::of_plan(Status::Ready, plan), &router, started.elapsed());
                let body = match request.api {
                    Api::Completions => completions::body(request, &calls),
                    Api::Responses => self.responses.answer(request, &calls),
                };
                Handling::Answer { tier, body }
            }
            sure => {
                let own = sure.map(|(plan, _)| plan);
                Handling::Forward(Some(Box::new(Observer::new(Arc::clone(self), router, query, messages, own, share))))
            }
        }
    }

    /// The calls that answer the latest message, and the same under the request's own names.
    fn sure_calls(
        &self,
        request: &ModelRequest,
        messages: &[Message],
        cascade: &Cascade,
    ) -> Option<(Plan, Vec<RawCall>)> {
        let (router, roles) = (cascade.router, &cascade.query.roles[..]);
        let keeper = Gatekeeper { router, roles, context: cascade.context() };
        let learned = || {
            let transcript = chat::transcript(messages).filter(|all| chat::is_dialogue(all))?;
            let latest = Analysis::new(messages.last()?.user_text(), cascade.context());
            if stalls(&latest) || latest.sentence.cues.contains(Cues::RETRACTION) {
                return None;
            }
            Some(Plan::new(router, Some(Tier::Fuzzy), vec![cascade.answer_dialogue(&transcript)?], &transcript))
        };
        let plan = dialogue::replay(messages, cascade, keeper).filter(|plan| plan.gaps.is_empty()).or_else(learned)?;
        // `tool_calls` has no way to say that one must follow another.
        let are_parallel =
            plan.calls.len() == 1 || request.allows_several() && plan.calls.iter().all(|call| call.after.is_empty());
        (are_parallel && keeper.gate(&plan) == Gate::Clear).then_some(())?;
        let offered = |call: &Call| {
            let tool = router.catalog.find(&call.tool)?;
            // The application would be handed a default that it may not know.
            let params = &router.catalog[tool].signature.params;
            params.iter().all(|param| !param.holds_secret() || param.default.is_none()).then_some(())?;
            let (name, arguments) =
                self.schemas.as_offered(&request.tools, &router.catalog, tool, call.args.clone().into())?;
            Some(RawCall { id: own_id("call"), name, arguments, ..RawCall::default() })
        };
        let calls = plan.calls.iter().map(offered).collect::<Option<_>>()?;
        Some((plan, calls))
    }

    /// Without learning, the proxy leaves nothing on disk.
    pub fn save_ledger(&self) {
        if self.router().is_learning() {
            self.ledger.save();
        }
    }

    pub fn count_forwarded(&self) {
        self.stats.count(&Reply::default(), &self.router(), Duration::ZERO);
        self.ledger.count_forwarded();
    }

    /// The request's body as the provider can take it, if it names something that intentd made.
    pub fn for_provider(&self, api: Api, body: &[u8]) -> Result<Option<Vec<u8>>, String> {
        let names_own = memchr::memmem::find(body, format!("_{OWN}_").as_bytes()).is_some();
        let Some(mut request) = names_own.then(|| serde_json::from_slice(body).ok()).flatten() else { return Ok(None) };
        let is_changed = match api {
            Api::Completions => completions::vouch_for_own_calls(&mut request, self.router().llm.as_ref()),
            Api::Responses => self.responses.write_out(&mut request)?,
        };
        Ok(is_changed.then(|| request.to_string().into_bytes()))
    }
}
