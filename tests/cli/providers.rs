//! What Gemini, DeepSeek, Anthropic and vLLM require or send, as their documentation has it.

use serde_json::{Value, json};

use crate::proxy::{complete, completion};
use crate::support::Daemon;
use crate::support::model::{self, Act, Mock, message, says};

const TOOLS: &str = "tools:
  - {name: timer.set, params: {length: duration}, templates: ['timer for {length}'], run: {command: [echo, set]}}
  - {name: clock, run: {command: [echo, noon]}}
";

/// The messages that the model gets last, in a chat that opens with `text`.
fn last_request(settings: &str, acts: Vec<Act>, text: &str) -> Value {
    let model = Mock::playing(acts);
    let daemon = Daemon::start(&(model.block(settings) + TOOLS));
    daemon.ask(json!({"op": "chat", "conversation": "c", "text": text}));
    model.seen().pop().unwrap().body
}

fn assistant_turn(request: &Value) -> &Value {
    request["messages"].as_array().unwrap().iter().rfind(|turn| turn["role"] == "assistant").unwrap()
}

#[test]
fn thoughts_go_back_with_their_calls() {
    let signature = json!({"google": {"thought_signature": "c2ln"}});
    let call = json!({"id": "c1", "function": {"name": "clock", "arguments": "{}"}, "extra_content": signature});
    let turn = message(json!({"role": "assistant", "reasoning_content": "Hmm", "tool_calls": [call]}), "tool_calls");
    let request = last_request("", vec![turn, says("Noon.")], "is it late");
    let turn = assistant_turn(&request);
    assert_eq!((&turn["reasoning_content"], &turn["tool_calls"][0]["extra_content"]), (&json!("Hmm"), &signature));

    let thinking = json!({"type": "thinking", "thinking": "Hmm", "signature": "c2ln"});
    let content = json!([thinking, {"type": "tool_use", "id": "t1", "name": "clock", "input": {}}]);
    let acts = [content, json!([{"type": "text", "text": "Noon."}])]
        .map(|content| model::json(200, json!({"content": content, "stop_reason": "end_turn"})));
    let request = last_request("api: anthropic", acts.into(), "is it late");
    assert_eq!(assistant_turn(&request)["content"][0], thinking);
}

#[test]
fn a_turn_that_the_proxy_made_gets_each_providers_stand_in() {
    let model = Mock::playing(vec![says("Done")]);
    let daemon = Daemon::start(&(model.block("") + TOOLS));
    let mut request = completion("timer for 5 minutes");
    let made: Value = complete(&daemon, &request).2.parse().unwrap();
    let turns = [made["choices"][0]["message"].clone(), json!({"role": "tool", "content": "ok"})];
    request["messages"].as_array_mut().unwrap().extend(turns);
    let mut forwarded = |name: &str| {
        request["model"] = name.into();
        complete(&daemon, &request);
        assistant_turn(&model.seen().pop().unwrap().body).clone()
    };
    let signature = &forwarded("gemini-3-pro")["tool_calls"][0]["extra_content"]["google"]["thought_signature"];
    assert_eq!(signature, "skip_thought_signature_validator");
    assert!(forwarded("deepseek-v4-flash")["reasoning_content"].is_string());
    assert_eq!(forwarded("gpt-4.1"), made["choices"][0]["message"]);
}

#[test]
fn anthropic_gets_no_choice_at_the_top_of_a_schema() {
    let model = Mock::playing(vec![model::json(200, json!({"content": []}))]);
    let schema = "{type: object, properties: {id: {type: string}, name: {type: string}}, anyOf: [{required: [id]}, {required: [name]}]}";
    Daemon::start(&format!("{}tools: [{{name: find, parameters: {schema}}}]", model.block("api: anthropic")))
        .route("who is it");
    let sent = &model.seen()[0].body["tools"][0]["input_schema"];
    assert!(sent["anyOf"].is_null() && sent["properties"]["id"].is_object(), "{sent}");
}

#[test]
fn each_form_of_error_keeps_its_message() {
    for body in [
        json!([{"error": {"code": 400, "message": "no such model", "status": "INVALID_ARGUMENT"}}]),
        json!({"object": "error", "message": "no such model", "type": "BadRequestError", "code": 400}),
    ] {
        let reply = Daemon::start(&(Mock::playing(vec![model::json(400, body)]).block("") + TOOLS)).route("is it late");
        assert!(reply["detail"].as_str().unwrap().ends_with("no such model"), "{reply}");
    }
}
