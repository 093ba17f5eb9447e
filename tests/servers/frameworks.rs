//! Clients of the Responses API finish a tool-calling exchange with only their base URL and key changed.

use std::process::Command;

use serde_json::{Value, json};

use crate::provided;
use crate::support::model::{self, Act, Mock};
use crate::support::{Daemon, ROOT, Ran, shipped};

fn message(content: Value) -> Value {
    json!({"id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": content})
}

fn part(text: &str) -> Value {
    json!({"type": "output_text", "text": text, "annotations": []})
}

fn response(status: &str, output: Value) -> Value {
    json!({"id": "resp_1", "object": "response", "created_at": 1, "model": "mine", "status": status, "output": output})
}

fn whole(text: &str) -> Act {
    model::json(200, response("completed", json!([message(json!([part(text)]))])))
}

fn streamed(text: &str) -> Act {
    let done = message(json!([part(text)]));
    let events = [
        json!({"type": "response.created", "response": response("in_progress", json!([]))}),
        json!({"type": "response.output_item.added", "output_index": 0, "item": message(json!([]))}),
        json!({"type": "response.content_part.added", "item_id": "msg_1", "output_index": 0, "content_index": 0, "part": part("")}),
        json!({"type": "response.output_text.delta", "item_id": "msg_1", "output_index": 0, "content_index": 0, "delta": text}),
        json!({"type": "response.output_item.done", "output_index": 0, "item": done}),
        json!({"type": "response.completed", "response": response("completed", json!([done]))}),
    ];
    let body = events.map(|event| format!("data: {event}\n\n")).concat();
    Act::Send(200, "Content-Type: text/event-stream\r\n".into(), body)
}

fn python(script: &str) -> Command {
    let mut command = Command::new(provided("TEST_PYTHON"));
    command.arg(format!("{ROOT}/tests/servers/clients/{script}"));
    command
}

fn ai_sdk(release: &str) -> Command {
    let mut command = Command::new(provided("TEST_NODE"));
    // Node looks for a file's imports beside it, and for evaluated text's in the working folder.
    command.current_dir(format!("{}/{release}", provided("NODE_PACKAGES")));
    command.args(["--input-type=module", "--eval", include_str!("clients/ai_sdk_client.mjs")]);
    command
}

/// Each client asks for two timers, and streams the second exchange.
fn finishes_both_exchanges(mut client: Command) {
    let model = Mock::playing(vec![whole("Ten minutes"), streamed("Five minutes")]);
    let (_daemon, address, token) = Daemon::listening(&(shipped() + &model.block("")));
    client.env("OPENAI_BASE_URL", format!("http://{address}/v1")).env("OPENAI_API_KEY", token);
    let ran = Ran::from(client.output().unwrap());
    assert_eq!(ran.code, Some(0), "{}{}", ran.out, ran.err);
    assert_eq!(ran.out, "timer_start 600\nTen minutes\ntimer_start 300\nFive minutes\n", "{}", ran.err);

    let seen = model.seen();
    assert_eq!(seen.len(), 2, "only the follow-ups reach the model: {seen:?}");
    for (request, (text, length)) in seen.iter().zip([("set a timer for ten minutes", 600), ("倒计时五分钟", 300)])
    {
        let body = &request.body;
        assert!(request.head.starts_with("POST /v1/responses "), "{}", request.head);
        assert!(body["previous_response_id"].is_null(), "{body}");
        let [user, call, result] = body["input"].as_array().unwrap().as_slice() else { panic!("{body}") };
        assert!(user["content"].to_string().contains(text), "{body}");
        assert!(call["type"] == "function_call" && call["name"] == "timer_start", "{body}");
        assert_eq!(call["arguments"], json!({"length": length}).to_string());
        assert!(result["type"] == "function_call_output" && result["call_id"] == call["call_id"], "{body}");
        assert_eq!(result["output"], format!("started {length}"));
        // A provider looks up every id but the one that pairs a call with its output.
        let call_id = call["call_id"].as_str().unwrap();
        assert!(call_id.contains("_intentd_"), "{body}");
        assert!(!request.text.replace(&format!("\"{call_id}\""), "").contains("_intentd_"), "{body}");
    }
}

#[test]
fn the_openai_package_continues_a_response_by_its_id() {
    finishes_both_exchanges(python("responses_client.py"));
}

#[test]
fn openai_agents_runs_a_tool() {
    finishes_both_exchanges(python("agents_client.py"));
}

#[test]
fn pydantic_ai_runs_a_tool() {
    finishes_both_exchanges(python("pydantic_client.py"));
}

#[test]
fn the_ai_sdk_runs_a_tool() {
    finishes_both_exchanges(ai_sdk("ai7"));
}

#[test]
fn an_older_ai_sdk_names_the_call_by_item_reference() {
    finishes_both_exchanges(ai_sdk("ai6"));
}
