//! Input past a limit is refused, and the daemon carries on. benches/limits.py has the slow cases.

use rustix::process::{Pid, Resource, Rlimit, prlimit};
use serde_json::json;

use crate::support::model::{Act, Mock};
use crate::support::{Daemon, Folder, eventually, shipped, summary};

#[test]
fn a_request_past_a_limit_names_it() {
    let daemon = Daemon::start(&shipped());
    let permutations = vec![json!({"value": "a", "say": ["(a;b;c;d;e;f;g;h)"]}); 100];
    for (request, words) in [
        (json!({"id": "x".repeat(300), "text": "a"}), "`id` is longer than the limit of 256"),
        (json!({"text": "a", "lists": {"room": permutations}}), "the limit of 100000 parts"),
        (
            json!({"text": "a", "lists": {"room": [{"value": "a", "say": vec!["b"; 100_001]}]}}),
            "the limit of 100000 values",
        ),
        (
            json!({"op": "call", "tool": "timer.start", "args": {"length": "1 ".repeat(9000)}}),
            "the limit of 16384 bytes",
        ),
    ] {
        let message = daemon.ask(request)["error"]["message"].to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_registry_past_a_limit_names_it() {
    for (registry, words) in [
        (format!("tools: {}", "[".repeat(500_000)), "deeper than the limit of 128"),
        (format!("tools: [{{name: t, patterns: [{}]}}]", "a".repeat(20_000)), "the limit of 16384 bytes"),
    ] {
        let ran = Folder::with(&registry).run(&["check"]);
        assert!(ran.code == Some(1) && ran.out.contains(words), "{:.300}", ran.out);
    }
    let brackets_as_text = format!("tools: [{{name: t, description: '{}'}}]", "[".repeat(5000));
    assert_eq!(Folder::with(&brackets_as_text).run(&["check"]).code, Some(0));
}

#[test]
fn unfinished_lines_cannot_hold_more_than_the_allowance() {
    let daemon = Daemon::start("tools: [{name: ping}]");
    let opening = format!("{{\"text\": \"ping\"{}", " ".repeat(4_000_000));
    let mut holders: Vec<_> = (0..72).map(|_| daemon.connect()).collect();
    holders.iter_mut().for_each(|holder| holder.send_bytes(opening.as_bytes()));
    daemon.expect(&[("ping", "ping")]);
    let finish = |holder: &mut crate::support::Connection| {
        holder.send_bytes(b"}\n");
        summary(&holder.receive())
    };
    let replies: Vec<_> = holders.iter_mut().rev().map(finish).collect();
    assert_eq!((&*replies[0], &*replies[71]), ("error overloaded", "ping"));
    holders[0].send_bytes(opening.as_bytes());
    assert_eq!(finish(&mut holders[0]), "ping");
}

#[test]
fn running_out_of_descriptors_is_survived() {
    let daemon = Daemon::start("tools: [{name: ping}]");
    let mut early = daemon.connect();
    early.ask(json!({"text": "ping"}));
    let few = Rlimit { current: Some(40), maximum: Some(40) };
    prlimit(Some(Pid::from_child(&daemon.child)), Resource::Nofile, few).unwrap();
    let crowd: Vec<_> = (0..60).map(|_| daemon.connect()).collect();
    eventually("it runs out", || daemon.folder.read("log").contains("cannot accept"));
    daemon.folder.write("registry.yaml", "tools: [{name: ping}, {name: pong}]");
    assert_eq!(summary(&early.ask(json!({"text": "ping"}))), "ping");
    drop(crowd);
    eventually("the edit is loaded", || summary(&daemon.route("pong")) == "pong");
}

#[test]
fn a_run_of_numerals_is_answered() {
    let daemon = Daemon::start(&shipped());
    for numerals in ["十", "二十", "一", "百零", "万又", "百零百零百分之"] {
        daemon.expect(&[(&numerals.repeat(16_000 / numerals.len()), "-")]);
    }
}

#[test]
fn replies_do_not_pile_up_behind_a_slow_one() {
    let model = Mock::playing(vec![Act::Stall]);
    let daemon =
        Daemon::start(&format!("{}tools: [{{name: ping, description: {}}}]", model.block(""), "a".repeat(100_000)));
    let mut connection = daemon.connect();
    connection.send_bytes(
        format!("{{\"text\": \"hello\"}}\n{}", "{\"op\": \"tools\"}\n{\"text\": \"ping\"}\n".repeat(100)).as_bytes(),
    );
    eventually("the model is asked", || !model.seen().is_empty());
    let routed = || daemon.ask(json!({"op": "stats"}))["total"].as_u64();
    eventually("the first replies are held back", || routed() >= Some(2));
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert_eq!(routed(), Some(2));
}

#[test]
fn words_that_stand_for_very_many_values_are_still_ambiguous() {
    let values: Vec<_> = (0..5000).map(|n| json!({"value": format!("s{n}"), "say": ["foo"]})).collect();
    let reply = Daemon::start(&shipped()).ask(json!({"text": "restart foo", "lists": {"service": values}}));
    assert_eq!(reply["status"], "ambiguous");
}
