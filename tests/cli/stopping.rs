//! What becomes of a running call when its daemon is stopped or killed.

use rustix::process::Signal;
use serde_json::json;

use crate::support::{Daemon, eventually, has_ended, outcome};

/// A tool whose command has a child, which notes its id in the file of the tool's name.
fn sleeper(name: &str, seconds: u32, timeout: &str) -> String {
    format!(
        "  - {{name: {name}, run: {{command: [sh, -c, 'sleep {seconds} & echo $! > {name}; wait; echo woke'], timeout: {timeout}}}}}\n"
    )
}

#[test]
fn sigterm_gives_every_running_call_an_outcome() {
    let mut daemon = Daemon::start(&format!("tools:\n{}{}", sleeper("slow", 12, "1m"), sleeper("endless", 600, "1h")));
    let mut connections = ["slow", "endless"].map(|tool| {
        let mut connection = daemon.connect();
        connection.send(json!({"op": "call", "tool": tool}));
        eventually("it begins", || !daemon.folder.read(tool).is_empty());
        connection
    });
    daemon.signal(Signal::TERM);
    assert_eq!(connections.each_mut().map(|connection| outcome(&connection.receive())), ["woke", "outcome_unknown"]);
    assert!(daemon.child.wait().unwrap().success());
    let outcomes: Vec<_> = daemon.folder.audit().iter().map(|entry| entry["outcome"].clone()).collect();
    assert_eq!(outcomes, ["started", "started", "done", "outcome_unknown"]);
    eventually("no orphan is left", || has_ended(&daemon.folder, "endless"));
}

#[test]
fn a_command_meets_its_timeout_though_the_daemon_was_killed() {
    let mut daemon = Daemon::start(&format!("tools:\n{}", sleeper("slow", 600, "3s")));
    let mut connection = daemon.connect();
    connection.send(json!({"op": "call", "tool": "slow"}));
    eventually("it begins", || !daemon.folder.read("slow").is_empty());
    // The command's warden starts just after it.
    std::thread::sleep(std::time::Duration::from_millis(300));
    daemon.crash();
    eventually("it is killed", || has_ended(&daemon.folder, "slow"));
}
