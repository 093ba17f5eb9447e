//! An idempotency key keeps what ran, for the request that ran it.

use serde_json::{Value, json};

use crate::support::{Daemon, Folder, outcome, summary};

const TOOLS: &str = "tools:
  - {name: pay, params: {sum: integer, to: string}, run: {command: [sh, -c, 'echo >> ran; wc -l < ran']}}
  - {name: wipe, confirm: true, run: {reply: wiped}}
  - {name: ping, rate_limit: {calls: 1, per: 1h}, run: {reply: pong}}
  - {name: send, params: {to: {required: true}, text: {required: true}}, templates: [send a message]}
";

fn keyed(daemon: &Daemon, mut request: Value) -> Value {
    request["idempotency_key"] = "k".into();
    request.as_object_mut().unwrap().entry("op").or_insert("call".into());
    daemon.ask(request)
}

#[test]
fn a_request_that_differs_gets_an_error() {
    let daemon = Daemon::start(TOOLS);
    let first = keyed(&daemon, json!({"tool": "pay", "args": {"sum": 5, "to": "bob"}, "role": ["a", "b"]}));
    let same =
        json!({"tool": "pay", "args": {"to": "bob", "sum": 5}, "role": ["b", "a"], "now": "2030-01-01T00:00:00Z"});
    assert_eq!((outcome(&first), keyed(&daemon, same)), (json!("1"), first));
    for other in [
        json!({"tool": "pay", "args": {"sum": 6, "to": "bob"}, "role": ["a", "b"]}),
        json!({"tool": "pay", "args": {"sum": 5, "to": "bob"}, "role": "a"}),
        json!({"op": "run", "text": "ping"}),
    ] {
        assert_eq!(summary(&keyed(&daemon, other)), "error invalid_request");
    }
    assert_eq!(daemon.folder.read("ran"), "\n");
}

#[test]
fn a_key_under_which_nothing_ran_is_still_free() {
    let folder = Folder::with(&format!("audit: later/audit.jsonl\n{TOOLS}"));
    folder.write("later", "a file where the folder should be");
    let daemon = folder.serve(&[]);
    assert_eq!(keyed(&daemon, json!({"tool": "wipe"}))["status"], "needs_confirmation");
    assert_eq!(outcome(&keyed(&daemon, json!({"tool": "wipe", "confirmed": true}))), "audit_failed");
    std::fs::remove_file(daemon.folder.path("later")).unwrap();
    daemon.call("ping", json!({}));
    assert_eq!(outcome(&keyed(&daemon, json!({"tool": "ping"}))), "rate_limited");
    assert_eq!(outcome(&keyed(&daemon, json!({"tool": "wipe", "confirmed": true}))), "wiped");
}

#[test]
fn a_repeated_answer_does_not_answer_the_next_question() {
    let daemon = Daemon::start(TOOLS);
    daemon.ask(json!({"text": "send a message", "conversation": "c"}));
    for _ in 0..2 {
        let reply = keyed(&daemon, json!({"op": "run", "text": "Bob", "conversation": "c"}));
        assert_eq!(summary(&reply), "needs_args send to=Bob");
    }
}

#[test]
fn a_new_store_that_another_daemon_is_setting_up_is_waited_for() {
    let daemon = Daemon::start(TOOLS);
    daemon.folder.write("state/state.db", "");
    let other = rusqlite::Connection::open(daemon.folder.path("state/state.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let mut connection = daemon.connect();
    connection.send(json!({"text": "wipe", "conversation": "c"}));
    std::thread::sleep(std::time::Duration::from_millis(300));
    drop(other);
    assert_eq!(summary(&connection.receive()), "needs_confirmation wipe");
}
