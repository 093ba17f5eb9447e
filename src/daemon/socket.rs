//! The Unix socket: private from its first moment, and never put in another file's place.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use socket2::{Domain, SockAddr, Type};
use tokio::net::UnixListener;

const BACKLOG: i32 = 4096;

/// Removes its file when dropped.
pub struct Socket {
    pub(super) listener: UnixListener,
    /// The path and its inode.
    /// None if systemd made it.
    file: Option<(PathBuf, u64)>,
}

impl Socket {
    pub fn bind(path: &Path, mode: u32) -> Result<Self> {
        Self::try_bind(path, mode).with_context(|| format!("cannot listen on {}", path.display()))
    }

    /// The socket that systemd passed, if it passed one. It must be taken before any thread starts.
    pub fn inherited() -> Result<Option<std::os::unix::net::UnixListener>> {
        listenfd::ListenFd::from_env().take_unix_listener(0).context("the socket from systemd")
    }

    pub fn adopt(listener: std::os::unix::net::UnixListener) -> Result<Self> {
        listener.set_nonblocking(true)?;
        Ok(Self { listener: UnixListener::from_std(listener)?, file: None })
    }

    fn try_bind(path: &Path, mode: u32) -> Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Two daemons that start together take turns.
        let turn = File::open(folder)?;
        turn.lock()?;
        check_vacant(path)?;

        // It listens under another name first, so that the path appears only once it can answer.
        let staging = path.with_file_name(format!(".{:06x}", fastrand::u32(..1 << 24)));
        let socket = socket2::Socket::new(Domain::UNIX, Type::STREAM, None)?;
        // Linux gives the file the descriptor's mode. Elsewhere this fails, and nobody can connect before `listen`.
        _ = rustix::fs::fchmod(&socket, rustix::fs::Mode::RUSR | rustix::fs::Mode::WUSR);
        socket.bind(&SockAddr::unix(&staging)?)?;
        let publish = || {
            fs::set_permissions(&staging, fs::Permissions::from_mode(mode))?;
            socket.listen(BACKLOG)?;
            fs::rename(&staging, path)
        };
        publish().inspect_err(|_| _ = fs::remove_file(&staging))?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            listener: UnixListener::from_std(socket.into())?,
            file: Some((path.into(), fs::metadata(path)?.ino())),
        })
    }
}

fn check_vacant(path: &Path) -> Result<()> {
    let address =
        SockAddr::unix(path).context("a socket's path may have 107 bytes; choose a shorter one with --socket")?;
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Ok(metadata) if !metadata.file_type().is_socket() => {
            bail!("it exists and is not a socket; choose another path with --socket")
        }
        other => _ = other?,
    }
    let probe = socket2::Socket::new(Domain::UNIX, Type::STREAM, None)?;
    probe.set_nonblocking(true)?;
    match probe.connect(&address) {
        Err(error) if error.kind() == ErrorKind::ConnectionRefused => Ok(()),
        Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error.into()),
        _ => bail!("another process is already listening there"),
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        if let Some((path, inode)) = &self.file
            && fs::symlink_metadata(path).is_ok_and(|metadata| metadata.ino() == *inode)
        {
            _ = fs::remove_file(path);
        }
    }
}
