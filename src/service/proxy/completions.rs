//! Answers in the form of chat completions.

use serde_json::{Value, json};

use super::{ModelRequest, OWN};
use crate::tiers::llm::{RawCall, Settings, vouch_for};

/// The body of the response: one JSON object, or for `stream` its events.
pub fn body(request: &ModelRequest, calls: &[RawCall]) -> String {
    let call = |(index, call): (usize, &RawCall)| {
        let function = json!({"name": call.name, "arguments": call.arguments.to_string()});
        json!({"index": index, "id": call.id, "type": "function", "function": function})
    };
    let calls: Vec<_> = calls.iter().enumerate().map(call).collect();
    let message = json!({"role": "assistant", "content": null, "tool_calls": calls});
    let (id, created) = (format!("chatcmpl-{:016x}", fastrand::u64(..)), jiff::Timestamp::now().as_second());
    let object = |kind: &str, choices: Value, usage: &Value| json!({"id": id, "object": kind, "created": created, "model": request.model, "choices": choices, "usage": usage});
    let usage = json!({"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0});
    if request.stream != Some(true) {
        return object(
            "chat.completion",
            json!([{"index": 0, "message": message, "finish_reason": "tool_calls"}]),
            &usage,
        )
        .to_string();
    }
    let event =
        |choices: Value, usage: &Value| format!("data: {}\n\n", object("chat.completion.chunk", choices, usage));
    let totals = if request.stream_options["include_usage"] == true { event(json!([]), &usage) } else { String::new() };
    let deltas = [
        json!([{"index": 0, "delta": message, "finish_reason": null}]),
        json!([{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]),
    ];
    deltas.map(|choices| event(choices, &Value::Null)).concat() + &totals + "data: [DONE]\n\n"
}

/// Gives each turn that intentd made what the provider wants back of its own thinking. Says whether any needed it.
pub fn vouch_for_own_calls(request: &mut Value, settings: Option<&Settings>) -> bool {
    let provider = format!("{} {}", request["model"], settings.map_or("", |settings| settings.url.as_str()));
    let is_own = |message: &&mut Value| message["tool_calls"][0]["id"].as_str().is_some_and(|id| id.contains(OWN));
    let messages = request.get_mut("messages").and_then(Value::as_array_mut).into_iter().flatten();
    messages.filter(is_own).fold(false, |is_changed, message| vouch_for(message, &provider) | is_changed)
}
