use std::io::Write;
use std::net::Shutdown;
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::model::{Mock, says};
use crate::support::{Daemon, Folder, eventually, summary};

const PING: &str = "tools: [{name: ping, description: Answers., params: {n: integer}, templates: ['ping {n}']}]\n";

#[test]
fn pipelined_lines_keep_their_order_and_ids() {
    let daemon = Daemon::start(PING);
    let mut connection = daemon.connect();
    let mut writer = connection.0.get_ref().try_clone().unwrap();
    let lines: String =
        (0..5000).map(|n| format!("{}\r\n\n", json!({"id": format!("r{n}"), "text": format!("ping {n}")}))).collect();
    std::thread::spawn(move || writer.write_all(lines.as_bytes()));
    for n in 0..5000 {
        let reply = connection.receive();
        assert_eq!((&reply["id"], &reply["calls"][0]["args"]["n"]), (&json!(format!("r{n}")), &json!(n)));
    }
    let stats = connection.ask(json!({"op": "stats"}));
    assert_eq!((&stats["tiers"]["regex"]["count"], &stats["tiers"]["regex"]["hit_rate"]), (&json!(5000), &json!(1.0)));
    assert!(daemon.folder.run(&["stats"]).out.contains("100.0%"));
    assert!(
        daemon
            .folder
            .feed(&["route", "--socket", "intentd.sock"], "\u{feff}ping 1\r\n\nping 2")
            .out
            .ends_with("ping n:2\n")
    );
}

#[test]
fn a_bad_line_costs_one_clear_error() {
    let daemon = Daemon::start(PING);
    let mut connection = daemon.connect();
    let (oversized, long) =
        (json!({"text": "x".repeat(5 << 20)}).to_string(), json!({"text": "x".repeat(20_000)}).to_string());
    let deep = format!("{{\"lists\":{}", "[".repeat(100_000));
    for (line, code, words) in [
        (&b"{\"text\": "[..], "invalid_json", "not valid JSON"),
        (b"{\"text\": \"\xff\"}", "invalid_json", "UTF-8"),
        (b"[1]", "invalid_json", "one JSON object"),
        (b"{}", "invalid_request", "needs `text`"),
        (b"{\"txt\": \"a\"}", "invalid_request", "unknown field `txt`"),
        (b"{\"text\": 5}", "invalid_request", "`text`: invalid type"),
        (b"{\"op\": \"fly\"}", "invalid_request", "`op`"),
        (b"{\"text\": \"a\", \"now\": \"soon\"}", "invalid_request", "`now`"),
        (b"{\"text\": \"a\", \"timezone\": \"Mars\"}", "invalid_request", "`timezone`"),
        (deep.as_bytes(), "invalid_json", "limit of 127"),
        (long.as_bytes(), "too_large", "16384"),
        (oversized.as_bytes(), "too_large", "4194304"),
    ] {
        connection.send_bytes(&[line, b"\n"].concat());
        let error = connection.receive()["error"].take();
        assert!(error["code"] == code && error["message"].as_str().unwrap().contains(words), "{words}: {error}");
        assert_eq!(summary(&connection.ask(json!({"text": "ping 1"}))), "ping n=1");
    }
    assert_eq!(connection.ask(json!({"id": 7, "text": 5}))["id"], 7);
}

#[test]
fn the_last_line_needs_no_newline() {
    let daemon = Daemon::start(PING);
    let mut connection = daemon.connect();
    connection.send_bytes(br#"{"text": "ping 1"}"#);
    connection.0.get_ref().shutdown(Shutdown::Write).unwrap();
    assert_eq!(summary(&connection.receive()), "ping n=1");
}

#[test]
fn http_is_the_same_operations() {
    let daemon = Daemon::start(PING);
    let body = |(status, body): (u16, String)| (status, serde_json::from_str::<Value>(&body).unwrap());
    assert_eq!(
        body(daemon.http("POST", "/v1/route", r#"{"text": "ping 2"}"#)),
        (200, daemon.ask(json!({"text": "ping 2"})))
    );
    assert_eq!(
        body(daemon.http("GET", "/v1/tools", "")).1["tools"][0]["parameters"]["properties"]["n"]["type"],
        "integer"
    );
    assert_eq!(body(daemon.http("GET", "/v1/stats", "")).1["total"], 2);
    assert_eq!(body(daemon.http("GET", "/healthz", "")).1["status"], "ok");
    let metrics = daemon.http("GET", "/metrics", "").1;
    assert!(
        metrics.contains("intentd_calls_total{tool=\"ping\"} 2")
            && metrics.contains("intentd_sentences_total{tier=\"regex\"} 2"),
        "{metrics}"
    );
    let huge = "x".repeat(5 << 20);
    let refused =
        [("POST", "/v1/route", "{"), ("GET", "/v1/route", ""), ("GET", "/nope", ""), ("POST", "/v1/route", &huge)];
    assert_eq!(refused.map(|(method, path, body)| daemon.http(method, path, body).0), [400, 405, 404, 413]);
}

#[test]
fn the_socket_is_private_and_replaces_only_a_stale_one() {
    let mut daemon = Daemon::start(PING);
    assert_eq!(daemon.folder.path("intentd.sock").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(daemon.folder.run(&["serve"]).err.contains("already listening"));
    daemon.crash();
    daemon.expect(&[("ping 1", "ping n=1")]);

    daemon.folder.write("precious", "data");
    assert!(daemon.folder.run(&["serve", "--socket", "precious"]).err.contains("not a socket"));
    assert_eq!(daemon.folder.read("precious"), "data");
}

#[test]
fn sigterm_finishes_what_is_in_flight() {
    let model = Mock::answering(|_, _| {
        std::thread::sleep(std::time::Duration::from_millis(300));
        says("no")
    });
    let mut daemon = Daemon::start(&(model.block("") + PING));
    let (mut busy, _idle) = (daemon.connect(), daemon.connect());
    busy.send(json!({"text": "something else"}));
    eventually("the model is asked", || !model.seen().is_empty());
    daemon.signal(Signal::TERM);
    assert_eq!(summary(&busy.receive()), "no_match no_tool_fits");
    assert!(daemon.child.wait().unwrap().success());
    assert!(!daemon.folder.path("intentd.sock").exists());
}

#[test]
fn a_client_that_never_reads_is_no_longer_read() {
    let daemon = Daemon::start(PING);
    let mut deaf = daemon.connect().0.into_inner();
    deaf.set_write_timeout(Some(std::time::Duration::from_millis(500))).unwrap();
    assert!(deaf.write_all("{\"text\":\"ping 1\"}\n".repeat(1_000_000).as_bytes()).is_err());
    daemon.expect(&[("ping 1", "ping n=1")]);
    assert!(daemon.ask(json!({"op": "stats"}))["total"].as_u64().unwrap() < 100_000);
}

#[test]
fn logs_can_be_json_and_hold_no_sentence() {
    let daemon = Folder::with(PING).serve(&["--log", "debug", "--log-format", "json"]);
    daemon.route("my secret sentence");
    let log = daemon.folder.read("log");
    assert!(log.contains("routed") && !log.contains("secret"), "{log}");
    log.lines().for_each(|line| assert!(serde_json::from_str::<Value>(line).unwrap()["level"].is_string()));
}
