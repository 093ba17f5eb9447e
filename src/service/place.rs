//! Where a registry's state lives. Nothing is made until something is stored.

use std::io;
use std::path::{Path, PathBuf};

use crate::store::Store;

#[derive(Clone)]
pub struct StatePlace {
    folder: Option<PathBuf>,
    backend: Backend,
    may_forget: bool,
}

#[derive(Clone)]
enum Backend {
    /// A file name in the folder.
    Sqlite(PathBuf),
    Redis(String),
    Memory,
}

impl StatePlace {
    /// `state` is the `--state` flag. Without it, each registry path has a folder of its own.
    pub fn new(registry: &Path, state: Option<&str>) -> Self {
        let is_database = |path: &Path| {
            path.is_file()
                || !path.is_dir()
                    && path
                        .extension()
                        .is_some_and(|ending| ending == "db" || ending.as_encoded_bytes().starts_with(b"sqlite"))
        };
        let (folder, backend) = match state.map(|state| (state, Path::new(state))) {
            Some((url, _)) if url.contains("://") => (default_folder(registry), Backend::Redis(url.into())),
            Some((_, path)) if is_database(path) => {
                (path.parent().map(PathBuf::from), Backend::Sqlite(path.file_name().unwrap_or_default().into()))
            }
            state => (
                state.map(|(_, path)| path.into()).or_else(|| default_folder(registry)),
                Backend::Sqlite("state.db".into()),
            ),
        };
        Self { folder, backend, may_forget: false }
    }

    /// Whether to accept a Redis that can lose recent writes.
    pub fn may_forget(self, may_forget: bool) -> Self {
        Self { may_forget, ..self }
    }

    /// The same, with conversations that last only as long as the process.
    pub fn forgetful(self) -> Self {
        Self { backend: Backend::Memory, ..self }
    }

    pub(super) fn store(&self) -> Store {
        match &self.backend {
            Backend::Sqlite(name) => Store::sqlite(self.path(name)),
            Backend::Redis(url) => Store::redis(url, self.may_forget),
            Backend::Memory => Store::in_memory(),
        }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> io::Result<PathBuf> {
        let folder = self.folder.as_ref().ok_or_else(|| io::Error::other("there is no home folder; pass --state"))?;
        Ok(folder.join(name))
    }
}

fn default_folder(registry: &Path) -> Option<PathBuf> {
    let base = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|base| base.is_absolute());
    let base = base.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?;
    // The file itself may be a link that is swapped, so only its folder is resolved.
    let path = std::path::absolute(registry).ok()?;
    let path = path.parent()?.canonicalize().ok()?.join(path.file_name()?);
    // FNV-1a, because this name must be the same in every release.
    let hash = path
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    Some(base.join("intentd").join(format!("{}-{hash:016x}", path.file_stem()?.to_string_lossy())))
}
