//! A token with a role is not the host.

use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::model::{Mock, calls, says};
use crate::support::{Daemon, KEY, eventually, http, outcome, summary};

const TOOLS: &str = "tokens: [{env: TEST_KEY, role: guest}]
lists: {service: [nginx], vault: [{value: zq-north, say: [big one]}, {value: zq-south, say: [big one, small one]}]}
tools:
  - {name: whoami, rate_limit: {calls: 1, per: 1h, by: user}, run: {reply: '{{ request.user }}'}}
  - {name: restart, params: {service: {list: service}}, templates: ['restart {service}']}
  - {name: drain, params: {vault: {list: vault}, mode: {default: zq-fast}}, templates: ['drain {vault}'], allow: [admin]}
";

/// The status and body of a request to `line`, such as `POST /v1/route`.
fn send(address: &str, token: &str, line: &str, body: Value) -> (u16, Value) {
    let head = format!("{line} HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}");
    let (status, _, body) = http(TcpStream::connect(address).unwrap(), &head, &body.to_string());
    (status, serde_json::from_str(&body).unwrap_or_default())
}

#[test]
fn its_users_are_its_own() {
    let (daemon, address, _) = Daemon::listening(TOOLS);
    let ask = |user: Value| outcome(&send(&address, KEY, "POST /v1/call", json!({"tool": "whoami", "user": user})).1);
    assert_eq!([ask(json!("ann")), ask(json!(null)), ask(json!("ann"))], ["TEST_KEY/ann", "TEST_KEY", "rate_limited"]);
    assert_eq!(outcome(&daemon.call("whoami", json!({}))), "ann");
    let first = &daemon.folder.audit()[0];
    assert_eq!([&first["token"], &first["user"]], ["TEST_KEY", "TEST_KEY/ann"]);
}

#[test]
fn what_is_the_hosts_is_forbidden() {
    let model = Mock::playing(vec![says("hello")]);
    let (_daemon, address, host) = Daemon::listening(&(model.block("") + TOOLS));
    for (line, body) in [
        ("POST /v1/route", json!({"text": "restart sshd", "lists": {"service": ["sshd"]}})),
        ("POST /v1/route", json!({"text": "drain big one", "explain": true})),
        ("POST /v1/reload", json!({})),
        ("GET /v1/stats", json!({})),
        ("GET /metrics", json!({})),
        ("POST /v1/chat/completions", json!({"model": "dear", "messages": [{"role": "user", "content": "a novel"}]})),
    ] {
        assert_eq!((send(&address, KEY, line, body.clone()).0, model.seen().len()), (403, 0), "{line}");
        assert_eq!(send(&address, &host, line, body).0, 200, "{line}");
    }
}

#[test]
fn it_sees_no_value_of_a_tool_that_it_may_not_call() {
    let (_daemon, address, _) = Daemon::listening(TOOLS);
    let texts = ["drain big one", "drain small one", "drain vault:x", "restart nginx and then drain small one"];
    let requests =
        texts.into_iter().flat_map(|text| [json!({"text": text}), json!({"text": text, "conversation": "c"})]);
    let mut replies: Vec<_> = requests.map(|body| send(&address, KEY, "POST /v1/route", body).1).collect();
    replies.push(send(&address, KEY, "GET /v1/tools", json!({})).1);
    assert_eq!([summary(&replies[0]), summary(&replies[1])], ["denied", "denied"]);
    assert!(
        json!(replies).to_string().contains("nginx") && !json!(replies).to_string().contains("zq-"),
        "{replies:#?}"
    );
}

#[test]
fn a_prompt_has_no_value_that_the_role_may_not_see() {
    let model = Mock::playing(vec![calls("drain", json!({"vault": "cellar"}))]);
    let daemon = Daemon::start(&(model.block("") + TOOLS));
    let ask = |role: &str| summary(&daemon.ask(json!({"text": "empty out the cellar", "role": role})));
    assert_eq!(ask("guest"), "denied");
    assert!(model.seen().iter().all(|seen| !seen.text.contains("zq-")));
    ask("admin");
    assert!(model.seen().last().unwrap().text.contains("zq-north"));
}

#[test]
fn only_the_host_reads_why_a_reload_failed() {
    let (daemon, address, host) = Daemon::listening(TOOLS);
    daemon.folder.write("registry.yaml", "tools: [{name: a, confirm: zq-secret}]");
    let health = |token: &str| send(&address, token, "GET /healthz", json!({})).1;
    eventually("the host is told", || health(&host).to_string().contains("zq-secret"));
    for health in [health(""), health(KEY)] {
        assert!(health["status"] == "stale" && !health.to_string().contains("zq-"), "{health}");
    }
}
