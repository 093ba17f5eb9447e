//! Enforces a command's timeout even if the daemon is killed.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{Child, Command};

/// Its input ends only when the daemon dies. It then waits out the command's time, and kills its own group.
const SCRIPT: &str = r#"read _; sleep $(($1 - $(date +%s))); kill -s KILL 0"#;

/// Watches over a command's process group. Dropped without [`Self::dismiss`], it kills the group.
pub struct Warden {
    group: Option<Pid>,
    /// None on a system without a shell.
    _shell: Option<Child>,
}

impl Warden {
    pub fn watch(leader: &Child, timeout: Duration) -> Self {
        let deadline = jiff::Timestamp::now().as_second() + timeout.as_secs() as i64;
        let group = leader.id().and_then(|id| Pid::from_raw(id as i32));
        let shell = group.and_then(|group| {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", SCRIPT, "intentd-warden", &deadline.to_string()]).env_clear();
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            shell.process_group(group.as_raw_pid()).kill_on_drop(true).spawn().ok()
        });
        Self { group, _shell: shell }
    }

    /// The command has ended, and what it left running may stay.
    pub fn dismiss(mut self) {
        self.group = None;
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        self.group.into_iter().for_each(|leader| _ = kill_process_group(leader, Signal::KILL));
    }
}
