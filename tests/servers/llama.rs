use std::net::TcpStream;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{Daemon, KEY, ROOT, eventually, http, summary};
use crate::{Server, free_port, provided};

/// The model is too small to be right; what counts is that the server takes each request, and that
/// whatever comes back is a valid call or none.
#[test]
fn a_real_server_takes_all_three_modes() {
    let port = free_port();
    let template = format!("{ROOT}/tests/servers/chat_template.jinja");
    let flags = [
        "-m",
        &provided("LLAMA_MODEL"),
        "--host",
        "127.0.0.1",
        "--port",
        &port.to_string(),
        "-c",
        "2048",
        "-np",
        "1",
        "--api-key",
        KEY,
        "--chat-template-file",
        &template,
    ];
    let _server = Server(
        Command::new(provided("LLAMA_SERVER")).args(flags).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
    );
    eventually("the model loads", || {
        TcpStream::connect(("127.0.0.1", port))
            .is_ok_and(|stream| http(stream, "GET /health HTTP/1.1\r\nHost: localhost", "").0 == 200)
    });

    let start = |mode: &str, key: &str, extra: &str| {
        Daemon::start(&format!(
            "llm: {{base_url: 'http://127.0.0.1:{port}/v1', model: m, mode: {mode}, {key} timeout: 100s, extra: {{temperature: 0, max_tokens: 80, {extra}}}}}
tools: [{{name: timer.set, description: Start a timer., params: {{minutes: {{type: integer, required: true}}}}}}]"
        ))
    };
    let mut outcomes = Vec::new();
    for (mode, extra) in [("tools", "tool_choice: required"), ("json_schema", ""), ("prompt", "")] {
        let daemon = start(mode, "api_key_env: TEST_KEY,", extra);
        let outcome = summary(&daemon.route("my egg needs 5 minutes, keep track"));
        assert!(
            ["timer.set minutes=5", "needs_args timer.set", "no_match no_tool_fits", "no_match llm_invalid"]
                .contains(&&*outcome),
            "{mode}: {outcome}"
        );
        assert!(daemon.ask(json!({"op": "stats"}))["llm"]["output_tokens"].as_u64() > Some(0), "{mode}");
        outcomes.push(outcome);
    }
    assert!(outcomes.iter().any(|outcome| outcome == "timer.set minutes=5"), "{outcomes:?}");
    start("tools", "", "").expect(&[("my egg needs 5 minutes, keep track", "no_match llm_rejected")]);
}
