//! The sample in `tests/released`, and what a daemon must make of it.

use serde_json::json;

use super::stores::say;
use super::{Daemon, Folder, ROOT, outcome, summary};

pub fn registry() -> String {
    std::fs::read_to_string(format!("{ROOT}/tests/released/registry.yaml")).unwrap()
}

pub fn copy_into(folder: &Folder) {
    for name in ["state.db", "audit.jsonl", "learned.jsonl"] {
        folder.write(&format!("state/{name}"), std::fs::read(format!("{ROOT}/tests/released/{name}")).unwrap());
    }
}

pub fn goes_on_from_what_was_stored(daemon: &Daemon) {
    let much_later =
        json!({"op": "run", "conversation": "question", "text": "running late", "now": "2027-01-09T09:00:00Z"});
    assert_eq!(summary(&daemon.ask(much_later)), "done send to=Bob text=running late");
    let statuses = [(); 2].map(|()| say(daemon, "confirmation", "yes")["status"].clone());
    assert_eq!(statuses, ["needs_confirmation", "done"]);
    let results = json!({"op": "result", "conversation": "results", "results": [{"id": 1, "result": "got"}]});
    assert_eq!(outcome(&daemon.ask(results)), "got");

    let pay = |key: &str| {
        outcome(&daemon.ask(json!({"op": "call", "tool": "pay", "args": {"sum": 5}, "idempotency_key": key})))
    };
    assert_eq!([pay("paid"), pay("new")], ["receipt", "rate_limited"]);
    let confirmed = json!({"op": "call", "tool": "wipe", "confirmed": true, "idempotency_key": "unconfirmed"});
    assert_eq!(daemon.ask(confirmed)["status"], "done");
    assert_eq!(daemon.folder.read("ran"), "running late\nwiped\nwiped\n");
}
