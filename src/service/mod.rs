//! The operations behind every door: the library, the command line, JSON lines and HTTP.

mod allowance;
mod learning;
mod loader;
mod metrics;
mod place;
mod proxy;
mod queue;
mod reload;
mod replies;
mod stalls;
mod stats;
mod suggestions;
mod tokens;
mod turn;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use arc_swap::ArcSwap;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::json;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use allowance::Reservation;
pub use learning::{Notebook, Page};
pub use loader::Loader;
pub use place::StatePlace;
pub use proxy::{Api, Handling, ModelRequest, Observer};
pub use reload::{ReloadOrder, release_memory};
pub use stalls::{SLOW_JSON, run_aside_if};
pub use stats::{PerTier, Summary};

use crate::api::{Fault, Op, Reply, Request};
use crate::args::json_schema;
use crate::catalog::ToolId;
use crate::conversation::Gatekeeper;
use crate::execute::Breakers;
use crate::registry::Report;
use crate::router::{Cascade, Decision, Router};
use crate::store::Store;
use crate::tiers::llm::{Llm, Turn};
use allowance::Allowance;
use queue::Queue;
use stalls::SLOW_TEXT;
use stats::Stats;

/// Routes sentences with one registry.
pub struct Service {
    router: ArcSwap<Router>,
    pub loader: Loader,
    pub(crate) llm: Llm,
    pub(crate) stats: Stats,
    pub(crate) allowance: Allowance,
    place: StatePlace,
    store: Arc<Store>,
    conversations: Queue,
    /// By client, so that each has one sentence at a time before the encoder, or among the long ones.
    slow_work: Queue,
    schemas: proxy::Schemas,
    responses: proxy::Responses,
    pub(crate) ledger: proxy::Ledger,
    /// Turns in progress, which outlive their clients.
    pub(crate) turns: TaskTracker,
    /// Ends the calls that are still running when the daemon must stop.
    pub(crate) interrupt: CancellationToken,
    breakers: Breakers,
    /// Set while a daemon watches the files, so that one task does all reloading.
    pub(crate) reloader: OnceLock<mpsc::UnboundedSender<ReloadOrder>>,
}

/// Most replies are ready at once, and a door writes those without a task or a wake-up.
#[expect(
    clippy::large_enum_variant,
    reason = "the large variant is the common one, and boxing it would cost an allocation"
)]
pub enum Handled {
    Now(Reply),
    Later(BoxFuture<'static, Reply>),
}

impl Service {
    /// Compiles the registry. The report holds its warnings, or else all its problems.
    pub fn open(registry: &Path, state: StatePlace) -> Result<(Arc<Self>, Report), Report> {
        Self::open_within(registry, state, Loader::PATIENCE)
    }

    /// The same, waiting only so long for MCP servers.
    pub fn open_within(registry: &Path, state: StatePlace, patience: Duration) -> Result<(Arc<Self>, Report), Report> {
        let loader = Loader::new(registry, state.clone());
        let (router, warnings) = loader.load(patience)?;
        let service = Self {
            router: ArcSwap::from_pointee(router),
            loader,
            llm: Llm::default(),
            stats: Stats::default(),
            store: Arc::new(state.store()),
            allowance: Allowance::default(),
            ledger: proxy::Ledger::open(state.path("proxy.json").ok()),
            place: state,
            conversations: Queue::default(),
            slow_work: Queue::default(),
            schemas: proxy::Schemas::default(),
            responses: proxy::Responses::default(),
            turns: TaskTracker::new(),
            interrupt: CancellationToken::new(),
            breakers: Breakers::default(),
            reloader: OnceLock::new(),
        };
        Ok((Arc::new(service), warnings))
    }

    /// Fails if the store is set up wrongly. One that is only away is tried again on each use.
    pub async fn check_store(&self) -> anyhow::Result<()> {
        self.store.check().await.map_err(|cause| anyhow!("cannot use the store: {cause}"))
    }

    pub fn router(&self) -> Arc<Router> {
        self.router.load_full()
    }

    pub async fn ask(self: &Arc<Self>, request: Request) -> Reply {
        match self.handle(request) {
            Handled::Now(reply) => reply,
            Handled::Later(reply) => reply.await,
        }
    }

    /// A panic costs this one request.
    pub fn handle(self: &Arc<Self>, mut request: Request) -> Handled {
        let (id, is_slow) = (request.id.take(), request.lists.is_some() && request.weight > SLOW_JSON);
        match catch_unwind(AssertUnwindSafe(|| run_aside_if(is_slow, || self.dispatch_within_rights(request))))
            .unwrap_or_else(|_| Err(Fault::panicked()))
        {
            Ok(Handled::Now(reply)) => Handled::Now(Reply { id, ..reply }),
            Ok(Handled::Later(reply)) => {
                let reply = AssertUnwindSafe(reply).catch_unwind();
                Handled::Later(Box::pin(
                    reply.map(|reply| Reply { id, ..reply.unwrap_or_else(|_| Fault::panicked().into()) }),
                ))
            }
            Err(fault) => Handled::Now(self.refuse(Reply { id, ..fault.into() })),
        }
    }

    /// Counts an error reply.
    pub fn refuse(&self, reply: Reply) -> Reply {
        self.stats.count_error();
        reply
    }

    fn dispatch_within_rights(self: &Arc<Self>, request: Request) -> Result<Handled, Fault> {
        if request.token.is_none() {
            return self.dispatch(request);
        }
        tokens::admit(&request)?;
        let (router, roles) = (self.router(), request.roles().to_vec());
        let conceal = move |reply| tokens::conceal(reply, &router, &roles);
        Ok(match self.dispatch(request)? {
            Handled::Now(reply) => Handled::Now(conceal(reply)),
            Handled::Later(reply) => Handled::Later(Box::pin(reply.map(conceal))),
        })
    }

    fn dispatch(self: &Arc<Self>, request: Request) -> Result<Handled, Fault> {
        Ok(match request.op {
            Op::Route if request.conversation.is_none() => self.route(request)?,
            Op::Route | Op::Run | Op::Call | Op::Result | Op::Chat => {
                let router = self.router();
                request.check_turn()?;
                let reservation = self.allowance.admit(&request, router.llm.is_some())?;
                let query = request.query(&router)?;
                self.take_turn(request, router, query, reservation)
            }
            Op::Tools => Handled::Now(self.tools(request.roles())),
            Op::Stats => Handled::Now(self.report()),
            Op::Reload => Handled::Later(Box::pin(Arc::clone(self).reload())),
        })
    }

    fn route(self: &Arc<Self>, request: Request) -> Result<Handled, Fault> {
        let (started, router) = (Instant::now(), self.router.load());
        let (text, query) = (request.text()?, request.query(&router)?);
        let cascade = router.cascade(&query);
        let early = match (text.len() <= SLOW_TEXT).then(|| cascade.decide(text)) {
            Some(decision) if !decision.is_open && !decision.wants_second_look => {
                return Ok(Handled::Now(self.conclude(&cascade, &request, decision, started)));
            }
            early => early,
        };
        let may_reach_llm = early.as_ref().map_or(cascade.has_llm(), |decision| decision.is_open);
        let reservation = self.allowance.admit(&request, may_reach_llm)?;
        let (service, router, query) = (Arc::clone(self), Arc::clone(&router), Arc::new(query));
        Ok(Handled::Later(Box::pin(async move {
            let _reservation = reservation;
            let decision = match early {
                Some(decision) => decision,
                None => service.decide(&router, &query, &request).await,
            };
            let (cascade, text) = (router.cascade(&query), request.text.as_deref().unwrap_or_default());
            let decision = service.look_again(&cascade, &request, decision).await;
            let decision = service.consult(&cascade, text, Vec::new(), decision).await;
            service.conclude(&cascade, &request, decision, started)
        })))
    }

    async fn look_again(&self, cascade: &Cascade<'_>, request: &Request, first: Decision) -> Decision {
        if !first.wants_second_look {
            return first;
        }
        let mut ticket = self.slow_work.join(&request.client.to_string());
        ticket.wait().await;
        let second = cascade.look_again(request.text.as_deref().unwrap_or_default()).await;
        self.stats.count_second_look(second.is_some() && !request.preview);
        second.unwrap_or(first)
    }

    async fn consult(&self, cascade: &Cascade<'_>, text: &str, history: Vec<Turn>, decision: Decision) -> Decision {
        // What leans on earlier turns is no example of anything.
        let stands_alone = history.is_empty();
        let decision = cascade.consult(&self.llm, text, history, decision).await;
        if decision.llm_failed {
            self.stats.count_llm_failure();
        }
        if let Some(learned) =
            cascade.lesson(text, &decision.outcome).filter(|_| stands_alone && !cascade.query.is_preview)
        {
            self.loader.notebook.record(learned).await;
        }
        decision
    }

    fn conclude(&self, cascade: &Cascade, request: &Request, decision: Decision, started: Instant) -> Reply {
        let keeper = Gatekeeper { router: cascade.router, roles: request.roles(), context: cascade.context() };
        let reply = replies::from_decision(keeper, request.text.as_deref().unwrap_or_default(), decision);
        if !request.preview {
            self.stats.count(&reply, cascade.router, started.elapsed());
        }
        tracing::debug!(status = ?reply.status, tier = ?reply.tier, reason = ?reply.reason, "routed");
        reply
    }

    fn tools(&self, roles: &[String]) -> Reply {
        let router = self.router.load();
        let tools = router.catalog.tools.iter().enumerate().map(|(id, tool)| {
            json!({"name": tool.name, "description": tool.description, "allowed": router.policies[ToolId(id)].allows(roles), "parameters": json_schema(&tool.signature, router.catalog.known_lists())})
        });
        Reply::report(router.revision, json!({"tools": tools.collect::<Vec<_>>()}))
    }

    fn report(&self) -> Reply {
        let router = self.router.load();
        Reply::report(router.revision, json!(self.stats.summary(&router, &self.llm.usage, self.ledger.accounts())))
    }
}
