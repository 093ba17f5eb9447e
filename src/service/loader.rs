//! Compiles a router from its files, and remembers what they were.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Notebook, StatePlace};
use crate::registry::spec::Learn;
use crate::registry::{Registry, Report, Sources};
use crate::router::Router;

pub struct Loader {
    pub notebook: Notebook,
    latest: Mutex<Inputs>,
}

/// What the latest load read, whether or not it compiled.
#[derive(Clone, Debug)]
struct Inputs {
    sources: Sources,
    fingerprint: u64,
    /// The notebook's size, if the registry learns from it.
    learned: Option<u64>,
}

impl Loader {
    pub fn new(registry: &Path, state: StatePlace) -> Self {
        let sources = Sources { root: registry.into(), patterns: Vec::new() };
        Self { notebook: Notebook::new(state), latest: Mutex::new(Inputs { sources, fingerprint: 0, learned: None }) }
    }

    fn latest(&self) -> MutexGuard<'_, Inputs> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn sources(&self) -> Sources {
        self.latest().sources.clone()
    }

    pub fn load(&self) -> Result<(Router, Report), Report> {
        let sources = self.sources();
        self.latest().fingerprint = sources.fingerprint();
        let registry = Registry::read(&sources.root)?;
        let learned =
            registry.spec.llm.as_ref().is_some_and(|llm| llm.learn == Learn::Auto).then(|| self.notebook.size());
        let fingerprint = if registry.problems.first_error().is_some() {
            registry.sources.fingerprint()
        } else {
            registry.fingerprint()
        };
        *self.latest() = Inputs { sources: registry.sources.clone(), fingerprint, learned };
        Router::compile(registry, &if learned.is_some() { self.notebook.read() } else { Vec::new() })
    }

    /// Whether the registry's files differ from those last loaded.
    pub fn has_changed(&self) -> bool {
        let Inputs { sources, fingerprint, .. } = self.latest().clone();
        sources.fingerprint() != fingerprint
    }

    pub fn has_learned(&self) -> bool {
        self.latest().learned.is_some_and(|size| size != self.notebook.size())
    }
}
