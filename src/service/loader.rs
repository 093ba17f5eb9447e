//! Compiles a router from its files, and remembers what they were.

use std::path::Path;
use std::time::Duration;

use parking_lot::Mutex;

use super::{Notebook, Page, StatePlace};
use crate::execute::{Hub, Servers};
use crate::registry::spec::Learn;
use crate::registry::{Registry, Report, Sources};
use crate::router::Router;
use crate::tiers::fuzzy::Memo;

pub struct Loader {
    pub notebook: Notebook,
    hub: Hub,
    memo: Memo,
    latest: Mutex<Inputs>,
}

/// What the latest load read, whether or not it compiled.
#[derive(Clone, Debug)]
struct Inputs {
    sources: Sources,
    fingerprint: u64,
    /// The notebook's size, if the registry learns from it.
    learned: Option<u64>,
    logs: u64,
    servers: Servers,
    mcp_changes: u64,
}

impl Loader {
    /// How long a command waits for an MCP server to start. A daemon takes its tools when they come.
    pub const PATIENCE: Duration = Duration::from_secs(20);

    pub fn new(registry: &Path, state: StatePlace) -> Self {
        let sources = Sources { root: registry.into(), patterns: Vec::new(), logs: Vec::new() };
        Self {
            notebook: Notebook::new(state),
            hub: Hub::default(),
            memo: Memo::default(),
            latest: Mutex::new(Inputs {
                sources,
                fingerprint: 0,
                learned: None,
                logs: 0,
                servers: Servers::default(),
                mcp_changes: 0,
            }),
        }
    }

    pub fn sources(&self) -> Sources {
        self.latest.lock().sources.clone()
    }

    /// Reads the registry, waiting up to `patience` for its MCP servers' tools.
    pub fn read(&self, patience: Duration) -> Result<Registry, Report> {
        let sources = self.sources();
        self.latest.lock().fingerprint = sources.fingerprint();
        let mut registry = Registry::read(&sources.root)?;
        let learned =
            registry.spec.llm.as_ref().is_some_and(|llm| llm.learn == Learn::Auto).then(|| self.notebook.size());
        registry.traffic = learned.and_then(|_| self.notebook.path(Page::Traffic).ok());
        let fingerprint = if registry.problems.first_error().is_some() {
            registry.sources.fingerprint()
        } else {
            registry.fingerprint()
        };
        let (servers, mcp_changes) = self.hub.bring_in(&mut registry, patience);
        let (sources, logs) = (registry.sources.clone(), registry.sources.stamp_of_logs());
        *self.latest.lock() = Inputs { sources, fingerprint, learned, logs, servers, mcp_changes };
        Ok(registry)
    }

    pub fn load(&self, patience: Duration) -> Result<(Router, Report), Report> {
        let registry = self.read(patience)?;
        let Inputs { learned, servers, .. } = self.latest.lock().clone();
        let learned = learned.map_or(Vec::new(), |_| self.notebook.read());
        let (mut router, warnings) = Router::recompile(registry, &learned, &self.memo)?;
        router.servers = servers;
        Ok((router, warnings))
    }

    /// The [`Sources::fingerprint`] of the files as they were last read.
    pub fn fingerprint(&self) -> u64 {
        self.latest.lock().fingerprint
    }

    /// Whether the registry's files differ from those last loaded.
    pub fn has_changed(&self) -> bool {
        let Inputs { sources, fingerprint, .. } = self.latest.lock().clone();
        sources.fingerprint() != fingerprint
    }

    /// Whether there are new learned sentences, or a log or an MCP server's tools have changed.
    pub fn has_news(&self) -> bool {
        let Inputs { sources, learned, logs, servers, mcp_changes, .. } = self.latest.lock().clone();
        learned.is_some_and(|size| size != self.notebook.size())
            || logs != sources.stamp_of_logs()
            || mcp_changes != servers.changes()
    }
}
