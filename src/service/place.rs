//! Where a registry's state lives. Nothing is made until something is stored.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct StatePlace {
    folder: Option<PathBuf>,
}

impl StatePlace {
    /// `state` is the `--state` flag. Without it, each registry path has a folder of its own.
    pub fn new(registry: &Path, state: Option<&str>) -> Self {
        Self { folder: state.map(PathBuf::from).or_else(|| default_folder(registry)) }
    }

    pub fn path(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.folder.as_ref().ok_or_else(|| io::Error::other("there is no home folder; pass --state"))?;
        Ok(folder.join(name))
    }
}

/// Opens `path` to append to, making it and its folder private if they are new.
pub fn open_private(path: &Path) -> io::Result<File> {
    DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap_or(Path::new("")))?;
    OpenOptions::new().read(true).append(true).create(true).mode(0o600).open(path)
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
