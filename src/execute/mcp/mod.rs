//! The tools of MCP servers, brought into the registry.

mod connection;
mod merge;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio_util::task::AbortOnDropHandle;

use crate::args::Args;
use crate::execute::{Failure, FailureCode};
use crate::registry::Registry;
use crate::registry::spec::{McpServerSpec, Text};
use connection::Connection;

/// The servers that a registry names, each kept connected by a task of its own.
#[derive(Default)]
pub struct Hub {
    servers: Mutex<BTreeMap<String, Server>>,
}

struct Server {
    /// Its settings, to tell when they change.
    settings: String,
    connection: Arc<Connection>,
    _task: AbortOnDropHandle<()>,
}

/// Loading blocks, and may do so on a runtime's own thread, so the connections run on another.
fn runtime() -> &'static Runtime {
    static RUNTIME: OnceLock<Runtime> = OnceLock::new();
    RUNTIME.get_or_init(|| {
        tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .thread_name("mcp")
            .enable_all()
            .build()
            .expect("one more thread can be started")
    })
}

impl Hub {
    /// Connects to the registry's servers, waits up to `patience` for new ones to list their tools,
    /// and adds all that are known. Returns [`Self::changes`] as of those.
    pub fn bring_in(&self, registry: &mut Registry, patience: Duration) -> u64 {
        // A file that is being edited must not stop or start anything.
        if registry.problems.first_error().is_none() {
            let (started, deadline) =
                (self.follow(&registry.spec.mcp_servers.0, registry.sources.folder()), Instant::now() + patience);
            while started.iter().any(|connection| connection.is_starting()) && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(10));
            }
        }
        let changes = self.changes();
        for (name, spec) in registry.spec.mcp_servers.0.clone() {
            let listing = self
                .servers
                .lock()
                .get(&name.value)
                .map_or_else(|| Err("it was not started".into()), |server| server.connection.listing());
            merge::add_tools(registry, &name, &spec, listing);
        }
        changes
    }

    fn follow(&self, specs: &[(Text, McpServerSpec)], folder: &Path) -> Vec<Arc<Connection>> {
        let (mut servers, mut started) = (self.servers.lock(), Vec::new());
        servers.retain(|name, server| {
            specs.iter().any(|(other, spec)| **other == *name && format!("{spec:?}") == server.settings)
        });
        for (name, spec) in specs.iter().filter(|(_, spec)| spec.command.is_empty() != spec.url.is_none()) {
            servers.entry(name.value.clone()).or_insert_with(|| {
                let connection = Arc::new(Connection::new(name, spec.clone(), folder));
                started.push(Arc::clone(&connection));
                Server {
                    settings: format!("{spec:?}"),
                    _task: AbortOnDropHandle::new(runtime().spawn(Arc::clone(&connection).keep_up())),
                    connection,
                }
            });
        }
        started
    }

    /// Grows whenever a server's tools change.
    pub fn changes(&self) -> u64 {
        self.servers.lock().values().map(|server| server.connection.changes()).sum()
    }

    /// `name` is the server's, a point, and the tool's.
    pub async fn call(&self, name: &str, args: &Args) -> Result<Value, Failure> {
        let (server, tool) = name.split_once('.').unwrap_or((name, ""));
        let connection = self.servers.lock().get(server).map(|server| Arc::clone(&server.connection));
        connection
            .ok_or_else(|| FailureCode::Fatal.because(format!("there is no MCP server `{server}`")))?
            .call(tool, args)
            .await
    }
}
