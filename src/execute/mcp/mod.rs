//! The tools of MCP servers, brought into the registry.

mod connection;
mod merge;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio_util::task::AbortOnDropHandle;

use crate::args::Args;
use crate::execute::{Failure, FailureCode};
use crate::registry::Registry;
use crate::registry::spec::McpServerSpec;
use connection::Connection;

/// The servers that are running, so that a reload takes them over. Each stops once no registry has it.
#[derive(Default)]
pub struct Hub {
    running: Mutex<Vec<Weak<Server>>>,
}

/// The servers that one registry names, each kept connected by a task of its own.
#[derive(Clone, Default)]
pub struct Servers(BTreeMap<String, Arc<Server>>);

impl std::fmt::Debug for Servers {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_list().entries(self.0.keys()).finish()
    }
}

struct Server {
    /// Its name and settings, to tell when they change.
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
    /// and adds all that are known. Also returns [`Servers::changes`] as of those.
    pub fn bring_in(&self, registry: &mut Registry, patience: Duration) -> (Servers, u64) {
        let (specs, mut servers) = (registry.spec.mcp_servers.0.clone(), Servers::default());
        // A file that is being edited must not start anything.
        let may_start = registry.problems.first_error().is_none();
        for (name, spec) in specs.iter().filter(|(_, spec)| spec.command.is_empty() != spec.url.is_none()) {
            let server = self.reach(name, spec, registry.sources.folder(), may_start);
            servers.0.extend(server.map(|server| (name.value.clone(), server)));
        }
        let deadline = Instant::now() + patience;
        while servers.0.values().any(|server| server.connection.is_starting()) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        let changes = servers.changes();
        for (name, spec) in &specs {
            let server = servers.0.get(&name.value).ok_or_else(|| "it was not started".to_owned());
            merge::add_tools(registry, name, spec, server.and_then(|server| server.connection.listing()));
        }
        (servers, changes)
    }

    fn reach(&self, name: &str, spec: &McpServerSpec, folder: &Path, may_start: bool) -> Option<Arc<Server>> {
        let (mut running, settings) = (self.running.lock(), format!("{name} {spec:?}"));
        running.retain(|server| server.strong_count() > 0);
        let same = running.iter().filter_map(Weak::upgrade).find(|server| server.settings == settings);
        if same.is_some() || !may_start {
            return same;
        }
        let connection = Arc::new(Connection::new(name, spec.clone(), folder));
        let _task = AbortOnDropHandle::new(runtime().spawn(Arc::clone(&connection).keep_up()));
        let server = Arc::new(Server { settings, connection, _task });
        running.push(Arc::downgrade(&server));
        Some(server)
    }
}

impl Servers {
    /// Grows whenever a server's tools change.
    pub fn changes(&self) -> u64 {
        self.0.values().map(|server| server.connection.changes()).sum()
    }

    /// `name` is the server's, a point, and the tool's.
    pub async fn call(&self, name: &str, args: &Args) -> Result<Value, Failure> {
        let (server, tool) = name.split_once('.').unwrap_or((name, ""));
        let absent = || FailureCode::Fatal.because(format!("there is no MCP server `{server}`"));
        self.0.get(server).ok_or_else(absent)?.connection.call(tool, args).await
    }
}
