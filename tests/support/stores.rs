//! One table of promises for every store.

use serde_json::{Value, json};

use super::{Daemon, Folder, NOW, eventually, summary};

pub const TRAVEL: &str = r#"tools:
  - name: search
    params: {day: {type: date, required: true}}
    templates: ['flights [{day}]']
    run: {command: [echo, '[{"flight": "A1"}, {"flight": "B2"}, {"flight": "C3"}]']}
  - name: book
    params: {flight: {required: true}, day: {type: date, required: true}}
    templates: ['book {flight} {day}']
    confirm: true
    run: {command: [sh, -c, 'echo "$1" >> bookings; while [ -e hold ]; do sleep 0.02; done', sh, '{{ flight }}'], timeout: 1m}
  - {name: ping, rate_limit: {calls: 2, per: 1h, by: user}, run: {reply: pong}}
"#;

pub fn say(daemon: &Daemon, conversation: &str, text: &str) -> Value {
    daemon.ask(json!({"op": "run", "conversation": conversation, "text": text, "now": NOW}))
}

pub fn keeps_its_promises(state: &str) {
    let start = || Folder::with(TRAVEL).serve(&["--state", state]);
    survives_a_crash_between_any_two_steps(start());
    never_runs_an_interrupted_call_again(start());
    is_shared_by_two_daemons([start(), start()]);
    expires(Folder::with(&format!("conversations: {{ttl: 50ms}}\n{TRAVEL}")).serve(&["--state", state]));
}

fn survives_a_crash_between_any_two_steps(mut daemon: Daemon) {
    for (text, status) in [
        ("flights", "needs_args"),
        ("tomorrow", "done"),
        ("the second one", "needs_confirmation"),
        ("yes", "done"),
        ("yes", "no_match"),
    ] {
        assert_eq!(say(&daemon, "crash", text)["status"], status, "{text}");
        daemon.crash();
    }
    assert_eq!(daemon.folder.read("bookings"), "B2\n");
}

fn never_runs_an_interrupted_call_again(mut daemon: Daemon) {
    let keyed = json!({"op": "call", "tool": "book", "args": {"flight": "K9", "day": "2027-01-05"}, "confirmed": true, "idempotency_key": "interrupted"});
    daemon.folder.write("hold", "");
    say(&daemon, "cut", "book A1 tomorrow");
    let mut connection = daemon.connect();
    connection.send(json!({"op": "run", "conversation": "cut", "text": "yes", "now": NOW}));
    connection.send(keyed.clone());
    eventually("both have begun", || daemon.folder.read("bookings").lines().count() == 2);
    daemon.crash();
    std::fs::remove_file(daemon.folder.path("hold")).unwrap();
    for reply in [say(&daemon, "cut", "yes"), daemon.ask(keyed)] {
        assert_eq!([&reply["status"], &reply["calls"][0]["error"]["code"]], ["failed", "outcome_unknown"]);
    }
    assert_eq!(say(&daemon, "cut", "yes")["status"], "no_match");
    assert_eq!(daemon.folder.read("bookings").lines().count(), 2);
}

fn is_shared_by_two_daemons(daemons: [Daemon; 2]) {
    let bookings = || daemons.iter().map(|daemon| daemon.folder.read("bookings").lines().count()).sum::<usize>();
    let race = |request: Value| {
        let mut connections: Vec<_> = daemons.iter().cycle().take(8).map(Daemon::connect).collect();
        connections.iter_mut().for_each(|connection| connection.send(request.clone()));
        connections.iter_mut().map(|connection| connection.receive()).collect::<Vec<_>>()
    };
    say(&daemons[0], "shared", "book A1 tomorrow");
    let replies = race(json!({"op": "run", "conversation": "shared", "text": "yes", "now": NOW}));
    assert_eq!((replies.iter().filter(|reply| reply["status"] == "done").count(), bookings()), (1, 1));

    let replies = race(
        json!({"op": "call", "tool": "book", "args": {"flight": "K1", "day": "2027-01-05"}, "confirmed": true, "idempotency_key": "k"}),
    );
    assert!(
        replies.iter().all(|reply| *reply == replies[0] && reply["status"] == "done") && bookings() == 2,
        "{replies:?}"
    );

    let replies = race(json!({"op": "call", "tool": "ping", "user": "ann"}));
    assert_eq!(replies.iter().filter(|reply| reply["calls"][0]["error"]["code"] == "rate_limited").count(), 6);
    assert_eq!(daemons[1].ask(json!({"op": "call", "tool": "ping", "user": "bob"}))["reply"], "pong");
}

fn expires(daemon: Daemon) {
    say(&daemon, "brief", "flights");
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert_eq!(summary(&say(&daemon, "brief", "tomorrow")), "no_match low_confidence");
}
