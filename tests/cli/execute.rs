use std::os::unix::fs::PermissionsExt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::model::{self, Act, Mock};
use crate::support::{Daemon, Folder, KEY, eventually, has_ended, outcome, summary};

const HOSTILE: &str = "$(touch pwned); `id` {{ request.user }} \"'\\ ../x?a=b#c&d=e %2F 张三";

#[test]
fn a_command_gets_its_arguments_as_data_and_a_bare_environment() {
    let daemon = Daemon::start(
        "tools:
  - name: say
    params: {text: string, tag: string, more: {type: array, items: string}}
    run: {command: [printf, '<%s>', '--as={{ request.user }}', '--tag={{ tag }}', '{{ text }}', '{{ more }}']}
  - {name: dashes, params: {text: string}, run: {command: [printf, --, '%s', '{{ text }}']}}
  - {name: script, params: {text: string}, run: {command: [sh, -c, 'printf %s \"$1\"', sh, '{{ text }}']}}
  - {name: env, run: {command: [env], env: [INTENTD_STATE]}}
  - {name: json, run: {command: [echo, '{\"n\": 2}'], reply: 'Got {{ result.n }} for {{ request.user }}.'}}
  - {name: flood, run: {command: [head, -c, '9000000', /dev/zero]}}
  - {name: gone, run: {command: [no-such-program]}}
",
    );
    assert_eq!(
        outcome(&daemon.call("say", json!({"text": HOSTILE, "more": ["a b", "c"]}))),
        format!("<--as=ann><{HOSTILE}><a b><c>")
    );
    assert_eq!(outcome(&daemon.call("script", json!({"text": HOSTILE}))), HOSTILE);
    assert!(!daemon.folder.path("pwned").exists());
    assert_eq!(outcome(&daemon.call("say", json!({"text": "--force"}))), "bad_arguments");
    assert_eq!(outcome(&daemon.call("say", json!({"more": ["a", "-rf"]}))), "bad_arguments");
    assert_eq!(outcome(&daemon.call("dashes", json!({"text": "--force"}))), "--force");
    assert_eq!(outcome(&daemon.ask(json!({"op": "call", "tool": "say"}))), "denied");

    let environment = outcome(&daemon.call("env", json!({}))).to_string();
    assert!(environment.contains("INTENTD_STATE=") && !environment.contains("TEST_KEY"), "{environment}");
    assert_eq!(daemon.call("json", json!({}))["reply"], "Got 2 for ann.");
    assert!(outcome(&daemon.call("flood", json!({}))).as_str().unwrap().len() < 300_000);
    assert_eq!(outcome(&daemon.call("gone", json!({}))), "fatal");
    assert_eq!(summary(&daemon.call("say", json!({"txet": "a"}))), "error invalid_arguments");
}

#[test]
fn an_http_request_keeps_its_host_path_headers_and_keys() {
    let api = Mock::answering(|_, seen| model::json(200, json!({"echo": seen.head})));
    let daemon = Daemon::start(&format!(
        "tools:
  - name: post
    params: {{id: string, q: string, n: integer, note: string}}
    run:
      http:
        url: '{}/items/{{{{ id }}}}?q={{{{ q }}}}&n={{{{ n }}}}'
        headers: {{Authorization: 'Bearer {{{{ env.TEST_KEY }}}}', X-Note: '{{{{ note }}}}'}}
        json: {{id: '{{{{ id }}}}', n: '{{{{ n }}}}', text: 'about {{{{ q }}}}', by: '{{{{ request.user }}}}'}}
",
        api.url
    ));
    let reply = daemon.call("post", json!({"id": "a/../b?c", "q": HOSTILE}));
    let seen = &api.seen()[0];
    assert!(
        seen.head.starts_with("POST /items/a%2F..%2Fb%3Fc?q=%24%28touch%20pwned%29") && !seen.head.contains('&'),
        "{}",
        seen.head
    );
    assert_eq!(seen.body, json!({"id": "a/../b?c", "text": format!("about {HOSTILE}"), "by": "ann"}));
    assert!(seen.head.contains(KEY) && !reply.to_string().contains(KEY));
    daemon.call("post", json!({"id": "a", "n": 3}));
    assert_eq!(api.seen()[1].body["n"], 3);
    for args in [json!({"id": ".."}), json!({"id": "a", "note": "x\r\nX-Admin: 1"})] {
        assert_eq!(outcome(&daemon.call("post", args)), "bad_arguments");
    }
    assert_eq!(api.seen().len(), 2);
}

#[test]
fn check_refuses_templates_that_let_an_argument_out() {
    for run in [
        "{command: [sh, -c, 'echo {{ x }}']}",
        "{command: [/bin/bash, -o, pipefail, -ec, '{{ x }}']}",
        "{command: [env, A=1, python3, -c, 'print({{ x }})']}",
        "{command: [ssh, host, ls, '{{ x }}']}",
        "{command: [sudo, '{{ x }}']}",
        "{command: ['{{ x }}']}",
        "{command: 'ls -l'}",
        "{command: [ls, '{{ y }}']}",
        "{http: {url: 'https://{{ x }}/a'}}",
        "{http: {url: 'https://example.com{{ x }}'}}",
        "{http: {url: '{{ x }}'}}",
        "{http: {url: 'https://example.com/?{{ x }}=1'}}",
        "{http: {url: 'https://example.com/', json: {'{{ x }}': 1}}}",
    ] {
        let ran = Folder::with(&format!("tools: [{{name: t, params: {{x: string}}, run: {run}}}]")).run(&["check"]);
        assert_eq!(ran.code, Some(1), "{run}");
    }
    for run in [
        "{command: [python3, tool.py, -c, '{{ x }}']}",
        "{command: [awk, -v, 'n={{ x }}', '{print n}']}",
        "{http: {url: '{{ env.API }}/a/{{ x }}'}}",
    ] {
        let ran = Folder::with(&format!("tools: [{{name: t, params: {{x: string}}, run: {run}}}]")).run(&["check"]);
        assert_eq!(ran.code, Some(0), "{run}: {}", ran.out);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_timeout_kills_the_whole_process_group() {
    let daemon = Daemon::start(
        "tools: [{name: slow, run: {command: [sh, -c, 'sleep 600 & echo $! > pid; wait'], timeout: 1s, retries: 3}}]",
    );
    assert_eq!(outcome(&daemon.call("slow", json!({}))), "outcome_unknown");
    eventually("the grandchild dies", || has_ended(&daemon.folder, "pid"));
}

#[test]
fn each_kind_of_error_has_its_policy() {
    let status = |status| Act::Send(status, String::new(), "no".into());
    for (first, settings, right, requests) in [
        (status(503), "", "transient", 1),
        (status(503), "retries: 2", "ok", 2),
        (status(503), "retries: 2, on_error: {transient: report}", "transient", 1),
        (status(400), "retries: 2", "bad_arguments", 1),
        (status(403), "retries: 2", "denied", 1),
        (status(418), "retries: 2, on_error: {fatal: retry}", "ok", 2),
        (Act::HangUp, "retries: 2", "outcome_unknown", 1),
        (Act::Stall, "retries: 2, timeout: 1s", "outcome_unknown", 1),
        (Act::Stall, "retries: 2, timeout: 1s, idempotent: true", "ok", 2),
    ] {
        let api = Mock::playing(vec![first, Act::Send(200, String::new(), "ok".into())]);
        let daemon = Daemon::start(&format!("tools: [{{name: t, run: {{http: {{url: '{}'}}, {settings}}}}}]", api.url));
        let reply = daemon.call("t", json!({}));
        assert_eq!((outcome(&reply), api.seen().len()), (json!(right), requests), "{settings}");
        assert_eq!(reply["question"].is_string(), right == "bad_arguments");
    }
}

#[test]
fn a_tool_that_keeps_failing_is_not_tried() {
    let daemon = Daemon::start("tools: [{name: t, run: {command: ['false']}}]");
    assert_eq!(json!([(); 6].map(|()| outcome(&daemon.call("t", json!({}))))[4..]), json!(["fatal", "circuit_open"]));
}

const GUARDED: &str = r"confirm_when: {text: ['\brm -rf\b', 删除]}
tools:
  - {name: wipe, version: v2, templates: [wipe it], allow: [admin], denied_text: Ask the storage team., run: {reply: wiped}}
  - {name: note, params: {text: string, pin: {secret: true}}, templates: ['note {text}'], run: {command: [echo, noted]}}
  - name: deploy
    params: {env: {required: true}}
    templates: ['deploy {env}']
    confirm_when: {env: ['^prod']}
    confirm_text: 'Really deploy to {{ env }}?'
    run: {reply: deployed}
";

#[test]
fn roles_and_confirmations_hold_through_every_op() {
    let daemon = Daemon::start(GUARDED);
    for request in [
        json!({"op": "route", "text": "wipe it"}),
        json!({"op": "run", "text": "note a and then wipe it", "role": "guest"}),
        json!({"op": "chat", "text": "wipe"}),
        json!({"op": "call", "tool": "wipe", "confirmed": true}),
    ] {
        let reply = daemon.ask(request);
        assert_eq!((&*summary(&reply), &reply["reply"]), ("denied", &json!("Ask the storage team.")));
    }
    assert_eq!(daemon.ask(json!({"op": "run", "text": "wipe it", "role": ["x", "admin"]}))["reply"], "wiped");

    let run = |text: &str| summary(&daemon.ask(json!({"op": "run", "text": text})));
    assert_eq!(
        [run("deploy dev"), run("deploy Production")],
        ["done deploy env=dev", "needs_confirmation deploy env=Production"]
    );
    assert_eq!(
        [run("note RM -rf"), run("note 刪除")],
        ["needs_confirmation note text=RM -rf", "needs_confirmation note text=刪除"]
    );
    assert_eq!(daemon.call("deploy", json!({"env": "prod"}))["question"], "Really deploy to prod?");
    assert_eq!(
        daemon.ask(json!({"op": "call", "tool": "deploy", "args": {"env": "prod"}, "confirmed": true}))["status"],
        "done"
    );
}

#[test]
fn the_audit_log_has_runs_and_refusals_without_secrets() {
    let daemon = Daemon::start(GUARDED);
    daemon.ask(json!({"op": "run", "text": "note text:hi pin:4711", "user": "ann", "conversation": "c"}));
    daemon.ask(json!({"op": "run", "text": "wipe it"}));
    let entries = daemon.folder.audit();
    assert_eq!(entries.iter().map(|entry| &entry["outcome"]).collect::<Vec<_>>(), ["started", "done", "denied"]);
    assert_eq!(
        [&entries[1]["user"], &entries[1]["conversation"], &entries[1]["tier"], &entries[2]["version"]],
        ["ann", "c", "regex", "v2"]
    );
    assert_eq!(entries[0]["args"], json!({"text": "hi", "pin": "***"}));
    for file in ["state/audit.jsonl", "state/state.db"] {
        assert_eq!(daemon.folder.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn on_a_full_disk_nothing_runs_and_routing_goes_on() {
    let folder = Folder::with("audit: /dev/full\ntools: [{name: t, run: {command: [touch, ran]}}]");
    std::fs::create_dir(folder.path("state")).unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path("state/state.db")).unwrap();
    let daemon = folder.serve(&[]);
    let reply = daemon.call("t", json!({}));
    assert!(outcome(&reply) == "audit_failed" && reply.to_string().contains("No space left"), "{reply}");
    assert_eq!(summary(&daemon.ask(json!({"op": "run", "text": "t", "conversation": "c"}))), "error store_unavailable");
    assert!(!daemon.folder.path("ran").exists());
    daemon.expect(&[("t", "t")]);
}

#[test]
fn ten_calls_that_finish_in_reverse_come_back_in_order() {
    // Each waits for the one after it, so they finish only if they run side by side.
    let wait = "touch 11; until [ -e $(($1 + 1)) ]; do sleep 0.01; done; touch $1; echo $1";
    let daemon = Daemon::start(&format!(
        "tools: [{{name: t, params: {{n: integer}}, templates: ['job {{n}}'], run: {{command: [sh, -c, '{wait}', sh, '{{{{ n }}}}'], timeout: 1m}}}}]"
    ));
    let numbers: Vec<_> = (1..=10).map(|n| n.to_string()).collect();
    let reply = daemon.ask(json!({"op": "run", "text": format!("job {}", numbers.join(" and job "))}));
    assert_eq!(
        reply["calls"].as_array().unwrap().iter().map(|call| call["result"].as_str().unwrap()).collect::<Vec<_>>(),
        numbers
    );
}

#[test]
fn ordered_calls_pass_results_on_and_stop_at_a_failure() {
    let daemon = Daemon::start(
        "tools:
  - {name: find, templates: [find it], run: {command: [echo, '{\"id\": 7}']}}
  - {name: use, templates: [use it], run: {reply: 'using {{ previous.id }}'}}
  - {name: fail, templates: [break it], run: {command: ['false']}}
",
    );
    assert_eq!(daemon.ask(json!({"op": "run", "text": "find it, then use it"}))["reply"], "using 7");
    let reply = daemon.ask(json!({"op": "run", "text": "break it and then use it"}));
    assert_eq!([&reply["status"], &reply["calls"][1]["error"]["code"]], ["failed", "skipped"]);
}

#[test]
fn a_call_that_has_begun_outlives_its_client() {
    let daemon = Daemon::start("tools: [{name: t, run: {command: [sh, -c, 'touch begun; sleep 0.3']}}]");
    let mut connection = daemon.connect();
    connection.send(json!({"op": "run", "text": "t"}));
    eventually("it begins", || daemon.folder.path("begun").exists());
    drop(connection);
    eventually("it is audited as done", || daemon.folder.audit().last().unwrap()["outcome"] == "done");
}

#[test]
fn an_absent_argument_does_not_hand_its_option_the_next_word() {
    let daemon =
        Daemon::start("tools: [{name: t, params: {tag: string}, run: {command: [echo, --tag, '{{ tag }}', file]}}]");
    let call = |args| daemon.ask(json!({"op": "call", "tool": "t", "args": args}))["calls"][0].clone();
    assert_eq!(call(json!({"tag": "a"}))["result"], "--tag a file");
    assert_eq!(call(json!({}))["error"]["code"], "bad_arguments");
}

#[test]
fn a_server_that_asks_for_time_gets_it() {
    let busy = |seconds: u32| Act::Send(429, format!("Retry-After: {seconds}\r\n"), "busy".into());
    let (api, times) =
        (vec![busy(1), Act::Send(200, String::new(), "ok".into()), busy(600)], Arc::new(Mutex::new(Vec::new())));
    let noted = Arc::clone(&times);
    let api = Mock::answering(move |index, _| {
        noted.lock().unwrap().push(Instant::now());
        api[index.min(2)].clone()
    });
    let daemon = Daemon::start(&format!("tools: [{{name: t, run: {{http: {{url: '{}'}}, retries: 2}}}}]", api.url));
    assert_eq!(
        json!([(); 3].map(|()| outcome(&daemon.call("t", json!({}))))),
        json!(["ok", "transient", "circuit_open"])
    );
    let times = times.lock().unwrap();
    assert!(times.len() == 3 && times[1] - times[0] >= Duration::from_secs(1));
}

#[test]
fn a_model_that_asks_for_more_time_than_a_request_has_is_left_alone() {
    let model = Mock::playing(vec![Act::Send(429, "Retry-After: 600\r\n".into(), "{}".into())]);
    let daemon = Daemon::start(&(model.block("") + "tools: [{name: t, description: Tell a joke.}]"));
    daemon.expect(&[("make me laugh", "no_match llm_unavailable"), ("amuse me", "no_match llm_unavailable")]);
    assert_eq!(model.seen().len(), 1);
}
