//! Chat completions, TCP and systemd.

use std::net::TcpStream;
use std::os::unix::net::{UnixDatagram, UnixListener, UnixStream};

use serde_json::{Value, json};

use crate::support::model::{Act, Mock, calls, says};
use crate::support::{Daemon, Folder, KEY, eventually, http};

const TOOLS: &str = "tools:
  - {name: timer.set, params: {length: {type: duration, required: true}}, templates: ['timer for {length}']}
  - {name: wipe, templates: [wipe it all], confirm: true}
  - {name: audit, templates: [run the audit], allow: [admin]}
";

fn completion(text: &str) -> Value {
    let schema = json!({"type": "object", "properties": {"length": {"type": "number", "maximum": 3600}}});
    let tools = [json!({"name": "timer_set", "parameters": schema}), json!({"name": "wipe"})];
    let tools = tools.map(|function| json!({"type": "function", "function": function}));
    json!({"model": "mine", "messages": [{"role": "user", "content": text}], "tools": tools})
}

fn complete(daemon: &Daemon, body: &Value) -> (u16, String, String) {
    http(daemon.connect().0.into_inner(), "POST /v1/chat/completions HTTP/1.1\r\nHost: intentd", &body.to_string())
}

#[test]
fn a_sure_completion_never_reaches_the_model() {
    let model = Mock::playing(vec![says("hello")]);
    let (status, head, body) = complete(&Daemon::start(&(model.block("") + TOOLS)), &completion("timer for 5 minutes"));
    let call = &serde_json::from_str::<Value>(&body).unwrap()["choices"][0]["message"]["tool_calls"][0]["function"];
    assert_eq!((status, call), (200, &json!({"name": "timer_set", "arguments": "{\"length\":300}"})));
    assert!(head.contains("x-intentd-tier: regex") && model.seen().is_empty(), "{head}");
}

#[test]
fn anything_else_is_forwarded_unchanged_with_its_error() {
    let model = Mock::playing(vec![Act::Send(429, "Retry-After: 7\r\n".into(), "{\"error\": \"busy\"}".into())]);
    let daemon = Daemon::start(&(model.block("") + TOOLS));
    let with = |key: &str, value: Value| {
        let mut body = completion("timer for 5 minutes");
        body[key] = value;
        body
    };
    let sure = json!({"role": "user", "content": "timer for 5 minutes"});
    for body in [
        completion("how are you"),
        completion("timer for 5 hours"),
        completion("wipe it all"),
        with("tool_choice", json!("required")),
        with("tools", json!([{"type": "function", "function": {"name": "other"}}])),
        with("messages", json!([sure, {"role": "tool", "content": "done"}])),
        with("messages", json!([{"role": "assistant", "content": "What shall I name the file?"}, sure])),
        with(
            "messages",
            json!([{"role": "user", "content": [{"type": "text", "text": "timer for 5 minutes"}, {"type": "image_url"}]}]),
        ),
    ] {
        let (status, head, reply) = complete(&daemon, &body);
        assert!(status == 429 && head.contains("retry-after: 7") && reply.contains("busy"), "{body}\n{head}");
        let seen = model.seen().pop().unwrap();
        assert!(seen.text == body.to_string().as_str() && seen.head.contains(KEY));
    }
    let (status, _, reply) = complete(&Daemon::start(TOOLS), &completion("how are you"));
    assert!(status >= 400 && reply.contains("llm"), "{reply}");
}

#[test]
fn shadow_mode_only_counts() {
    let model = Mock::playing(vec![calls("timer_set", json!({"length": 300}))]);
    let daemon = Daemon::start(&(model.block("shadow: true") + TOOLS));
    for text in ["timer for 5 minutes", "timer for 6 minutes", "how are you"] {
        assert_eq!(complete(&daemon, &completion(text)).0, 200);
    }
    let counted = json!({"forwarded": 3, "would_answer": 2, "agreed": 1}).to_string();
    eventually(&counted, || daemon.ask(json!({"op": "stats"})).to_string().contains(&counted));
    assert_eq!(model.seen().len(), 3);
}

#[test]
fn tcp_needs_a_token_which_may_fix_the_role() {
    let (_daemon, address, token) = Daemon::listening(&format!("tokens: [{{env: TEST_KEY, role: guest}}]\n{TOOLS}"));
    let send = |line: &str, headers: &str| {
        let head = format!("{line} HTTP/1.1\r\nHost: {address}{headers}");
        http(TcpStream::connect(&address).unwrap(), &head, r#"{"text": "run the audit", "role": "admin"}"#)
    };
    let host = format!("\r\nAuthorization: Bearer {token}");
    assert_eq!(send("GET /healthz", "").0, 200);
    for line in ["POST /v1/route", "GET /metrics", "GET /v1/tools", "GET /", "POST /v1/chat/completions"] {
        assert_eq!((send(line, "").0, send(line, "\r\nAuthorization: Bearer wrong").0), (401, 401), "{line}");
    }
    assert!(send("POST /v1/route", &host).2.contains("\"ready\""));
    assert_eq!(send("POST /v1/route", &format!("{host}\r\nOrigin: https://example.com")).0, 403);
    assert!(!send("POST /v1/route", &format!("\r\nAuthorization: Bearer {KEY}")).2.contains("\"ready\""));
}

#[test]
fn takes_its_socket_from_systemd_and_reports_readiness() {
    let folder = Folder::with(TOOLS);
    let (listener, notices) =
        (UnixListener::bind(folder.path("given.sock")).unwrap(), UnixDatagram::bind(folder.path("notify")).unwrap());
    let script = "LISTEN_PID=$$ LISTEN_FDS=1 exec \"$0\" serve 3<&0 </dev/null";
    let mut command = folder.shell(script);
    let mut child = command
        .arg(env!("CARGO_BIN_EXE_intentd"))
        .env("NOTIFY_SOCKET", folder.path("notify"))
        .stdin(std::os::fd::OwnedFd::from(listener))
        .spawn()
        .unwrap();
    let mut notice = [0; 64];
    notices.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
    notices.recv(&mut notice).unwrap();
    let health =
        http(UnixStream::connect(folder.path("given.sock")).unwrap(), "GET /healthz HTTP/1.1\r\nHost: intentd", "");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(notice.starts_with(b"READY=1") && health.0 == 200);
}
