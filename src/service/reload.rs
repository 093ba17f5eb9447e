//! Compiles the registry again, and swaps the new router in.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde_json::json;
use tokio::sync::oneshot;

use super::Service;
use crate::api::{ErrorCode, Fault, Reply};
use crate::registry::Report;
use crate::router::Router;

/// Asks for a reload, and hears how it went.
pub type ReloadOrder = oneshot::Sender<Result<(), String>>;

impl Service {
    /// Whether the store is up and the latest reload failed. Its cause quotes the registry, so only the host gets that.
    pub async fn health(&self, is_host: bool) -> serde_json::Value {
        let (is_store_up, router) = (self.store.is_up().await, self.router.load());
        let withheld = "the latest reload failed; the log has the cause";
        let error = self.stats.reload_error().map(|cause| if is_host { cause } else { withheld.into() });
        let status = match (is_store_up, &error) {
            (false, _) => "degraded",
            (true, Some(_)) => "stale",
            (true, None) => "ok",
        };
        json!({
            "status": status,
            "revision": router.revision,
            "tools": router.catalog.tools.len(),
            "reload_error": error,
            "store": if is_store_up { "ok" } else { "down" },
        })
    }

    pub(super) async fn reload(self: Arc<Self>) -> Reply {
        let result = match self.reloader.get() {
            Some(reloader) => {
                let (order, outcome) = oneshot::channel();
                _ = reloader.send(order);
                outcome.await.unwrap_or_else(|_| Err("the daemon is stopping".into()))
            }
            None => self.install(Arc::clone(&self).compile().await),
        };
        let router = self.router.load();
        match result {
            Ok(()) => Reply::report(router.revision, json!({"tools": router.catalog.tools.len()})),
            Err(message) => {
                Reply { revision: Some(router.revision), ..Fault::new(ErrorCode::ReloadFailed, message).into() }
            }
        }
    }

    /// Reads and compiles the registry, away from requests.
    pub(crate) async fn compile(self: Arc<Self>) -> Result<(Router, Report), Report> {
        let (sender, compiled) = oneshot::channel();
        rayon::spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| self.loader.load(Duration::ZERO))).ok()));
        compiled
            .await
            .ok()
            .flatten()
            .unwrap_or_else(|| Err(Report::unreadable("intentd failed while compiling; its log has the place".into())))
    }

    /// Swaps the new router in, or keeps the last good one and notes why.
    pub(crate) fn install(&self, compiled: Result<(Router, Report), Report>) -> Result<(), String> {
        match compiled {
            Ok((router, warnings)) => {
                tracing::info!(revision = %router.revision, tools = router.catalog.tools.len(), warnings = warnings.warnings, "reloaded");
                self.stats.count_reload(None);
                let serving = self.router.load_full();
                for tool in &router.catalog.tools {
                    let earlier =
                        serving.catalog.find(&tool.name).map_or(0, |id| serving.catalog[id].calls.load(Relaxed));
                    tool.calls.store(earlier, Relaxed);
                }
                if serving.revision != router.revision {
                    tokio::spawn(self.llm.forget());
                }
                drop(serving);
                self.breakers.retain(|tool| router.catalog.find(tool).is_some());
                let old = self.router.swap(Arc::new(router));
                rayon::spawn(move || drop(old));
                Ok(())
            }
            Err(report) => {
                tracing::error!(
                    errors = report.errors,
                    "reload failed, and the last good registry still serves: {}",
                    report.summary
                );
                self.stats.count_reload(Some(report.summary.clone()));
                Err(report.summary)
            }
        }
    }
}

/// Gives back to the system what compiling has used. The allocator would keep it until it was next busy.
pub fn release_memory() {
    rayon::broadcast(|_| mimalloc::collect(true));
    mimalloc::collect(true);
}
