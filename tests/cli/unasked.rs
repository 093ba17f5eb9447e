//! Nothing runs, and nothing is sent, that nobody asked for.

use serde_json::{Value, json};

use crate::support::model::{self, Mock};
use crate::support::{Daemon, Folder, NOW, outcome, summary};

#[test]
fn an_empty_policy_key_is_an_error() {
    for (key, entry) in [
        ("allow", "allow:\n      # - admin"),
        ("confirm", "confirm:"),
        ("confirm_when", "confirm_when: {x: }"),
        ("rate_limit", "rate_limit: ~"),
        ("fails_when", "run: {reply: ok, fails_when: }"),
    ] {
        let ran =
            Folder::with(&format!("tools:\n  - name: t\n    params: {{x: string}}\n    {entry}\n")).run(&["check"]);
        assert!(ran.code == Some(1) && ran.out.contains(&format!("`{key}` is empty")), "{}", ran.out);
    }
    Daemon::start("tools: [{name: t, allow: []}]").expect(&[("t", "denied")]);
}

#[test]
fn a_question_lapses() {
    let daemon = Daemon::start("tools: [{name: send, params: {text: {required: true}}, templates: [send a message]}]");
    let say = |text: &str, now: &str| summary(&daemon.ask(json!({"text": text, "conversation": "c", "now": now})));
    assert_eq!(say("send a message", NOW), "needs_args send");
    assert_eq!(say("lovely weather", "2027-01-04T09:09:00+08:00"), "send text=lovely weather");
    assert_eq!(say("send a message", NOW), "needs_args send");
    assert_eq!(say("lovely weather", "2027-01-10T09:00:00+08:00"), "no_match low_confidence");
}

#[test]
fn a_rate_limit_counts_the_calls_that_are_handed_out() {
    let daemon = Daemon::start("tools: [{name: t, rate_limit: {calls: 3, per: 1h}}]");
    let ask = |op: &str| daemon.ask(json!({"op": op, "text": "t", "tool": "t", "conversation": op}));
    for op in ["route", "route", "run", "chat", "call", "route"] {
        assert_eq!(ask(op)["status"], "ready", "{op}");
    }
    for op in ["run", "chat", "call"] {
        let reply = ask(op);
        assert_eq!([&reply["status"], &outcome(&reply)], ["failed", "rate_limited"]);
    }
}

#[test]
fn no_filter_turns_off_percent_encoding() {
    let api = Mock::playing(vec![model::json(200, json!({}))]);
    for filter in ["tojson", "e", "escape|trim", "urlencode"] {
        let url = format!("{}/items/{{{{ x|{filter} }}}}", api.url);
        let daemon =
            Daemon::start(&format!("tools: [{{name: t, params: {{x: string}}, run: {{http: {{url: '{url}'}}}}}}]"));
        daemon.call("t", json!({"x": "a/%2e%2e/%2e%2e/admin?x#"}));
        let head = api.seen().pop().unwrap().head;
        let item = head.split(' ').nth(1).unwrap().strip_prefix("/items/").unwrap();
        assert!(item.contains("%252e%252e") && item.ends_with(['3', '2']) && !item.contains(['/', '?']), "{item}");
    }
}

#[test]
fn an_imported_operation_sends_just_what_it_is_given() {
    let (api, folder) = (Mock::playing(vec![model::json(200, json!({}))]), Folder::empty());
    let properties = json!({
        "description": {"type": "string", "nullable": true},
        "private": {"$ref": "#/components/schemas/flag"},
        "default": {"type": "string", "default": "main"},
        "labels": {"type": "object", "properties": {"team": {"type": "string", "nullable": true}}},
    });
    let operation = json!({
        "operationId": "update",
        "parameters": [
            {"name": "page", "in": "query", "schema": {"type": "integer", "default": 1, "nullable": true}},
            {"name": "v", "in": "query", "required": true, "schema": {"type": "string", "default": "2"}},
        ],
        "requestBody": {"content": {"application/json": {"schema": {"type": "object", "properties": properties}}}},
    });
    let components = json!({"schemas": {"flag": {"type": "boolean", "default": false}}});
    let document = json!({"openapi": "3.0.3", "servers": [{"url": api.url}], "paths": {"/repo": {"patch": operation}}, "components": components});
    folder.write("api.json", document.to_string());
    assert_eq!(folder.run(&["import", "api.json", "-o", "registry.yaml"]).code, Some(0));
    let daemon = folder.serve(&[]);
    for body in
        [json!({"description": "new"}), json!({"description": null}), json!({"labels": {"team": null, "size": 3}})]
    {
        let mut args = body.clone();
        args["page"] = Value::Null;
        assert_eq!(
            daemon.ask(json!({"op": "call", "tool": "update", "args": args, "confirmed": true}))["status"],
            "done"
        );
        let seen = api.seen().pop().unwrap();
        assert!(seen.body == body && seen.head.starts_with("PATCH /repo?v=2 "), "{seen:?}");
    }
}

#[test]
fn an_object_is_as_open_as_its_schema_says() {
    let daemon = Daemon::start(
        "tools:
  - {name: open, parameters: {properties: {a: {type: integer, default: 1}}, additionalProperties: {type: integer}}}
  - {name: closed, parameters: {properties: {o: {properties: {a: {}}, additionalProperties: false}}}}
",
    );
    assert_eq!(summary(&daemon.call("open", json!({"b": 2}))), "open a=1 b=2");
    assert_eq!(summary(&daemon.call("open", json!({"b": "x"}))), "error invalid_arguments");
    assert_eq!(summary(&daemon.call("closed", json!({"o": {"b": 2}}))), "error invalid_arguments");
}

#[test]
fn a_receivers_default_is_not_sent_and_still_needs_confirming() {
    let daemon = Daemon::start(
        "tools: [{name: t, parameters: {properties: {env: {type: string, x-default: prod}}}, confirm_when: {env: prod}}]",
    );
    daemon.expect(&[("t", "needs_confirmation t"), ("t env:dev", "t env=dev")]);
}

#[test]
fn a_failure_may_arrive_as_a_success() {
    let api = Mock::playing([40014, 0].map(|code| model::json(200, json!({"errcode": code}))).into());
    let daemon = Daemon::start(&format!(
        "tools: [{{name: t, run: {{http: {{url: '{}'}}, fails_when: 'result.errcode != 0', reply: Sent.}}}}]",
        api.url
    ));
    let failed = daemon.call("t", json!({}));
    assert!(
        outcome(&failed) == "fatal"
            && failed["reply"] == "Sorry, that did not work."
            && failed.to_string().contains("40014"),
        "{failed}"
    );
    assert_eq!(daemon.call("t", json!({}))["reply"], "Sent.");
    assert_eq!(
        Folder::with("tools: [{name: t, run: {command: [x], fails_when: 'reslt.x'}}]").run(&["check"]).code,
        Some(1)
    );
}

#[test]
fn no_command_prints_an_escape_that_it_was_given() {
    const ESCAPES: &str = "\u{1b}[2J\u{9b}31m\u{202e}";
    let folder = Folder::with("tools: [{name: note, params: {n: integer, text: string}, templates: ['note {text}']}]");
    folder.write("fixtures/a.jsonl", json!({"text": "note hi", "tool": ESCAPES}).to_string());
    folder.write("bad.yaml", json!({"tools": [{"name": "a", ESCAPES: 1}]}).to_string());
    folder.write("a.csv", format!("text,tool,{ESCAPES}\nhi,a,b\n"));
    let (note, invalid) = (format!("note a{ESCAPES}b"), format!("note n:{ESCAPES}"));
    for arguments in [
        &["route", "--explain", &note][..],
        &["route", "--json", &note],
        &["route", &invalid],
        &["eval"],
        &["check", "-r", "bad.yaml"],
        &["serve", "-r", "bad.yaml"],
        &["import", "a.csv"],
    ] {
        let ran = folder.run(arguments);
        let printed = ran.out + &ran.err;
        assert!(printed.contains("31m") && !printed.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{printed:?}");
    }
}
