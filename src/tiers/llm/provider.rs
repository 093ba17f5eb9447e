//! The two wire formats: OpenAI's chat completions and Anthropic's messages.

use serde_json::{Value, json};

use super::dialogue::{Completion, Dialogue, Offer, RawCall, Turn};
use super::extract::read_arguments;
use super::settings::Settings;
use crate::registry::spec::{Api, Mode};

/// Anthropic requires a limit.
const ANTHROPIC_MAX_TOKENS: u32 = 2048;

/// The body holds no temperature, token limit or `tool_choice`: each is refused by some server.
pub fn request(dialogue: &Dialogue, settings: &Settings) -> Value {
    let native = settings.mode == Mode::Tools;
    let message = |(from_user, text): (bool, String)| json!({"role": if from_user { "user" } else { "assistant" }, "content": text});
    let messages = match settings.api {
        _ if !native => dialogue.as_text(settings.mode).into_iter().map(message).collect(),
        Api::Openai => dialogue.turns.iter().map(openai_message).collect(),
        Api::Anthropic => anthropic_messages(&dialogue.turns),
    };
    let system = dialogue.system(settings);
    let mut body = match settings.api {
        Api::Openai => {
            json!({"model": settings.model, "messages": ([vec![json!({"role": "system", "content": system})], messages].concat())})
        }
        Api::Anthropic => {
            json!({"model": settings.model, "max_tokens": ANTHROPIC_MAX_TOKENS, "system": system, "messages": messages})
        }
    };
    let tool = |offer: &Offer| match settings.api {
        Api::Openai => {
            json!({"type": "function", "function": {"name": offer.name, "description": offer.description, "parameters": offer.schema}})
        }
        Api::Anthropic => json!({"name": offer.name, "description": offer.description, "input_schema": offer.schema}),
    };
    match (settings.mode, settings.api) {
        _ if dialogue.offers.is_empty() => {}
        (Mode::Tools, _) => body["tools"] = dialogue.offers.iter().map(tool).collect(),
        (Mode::JsonSchema, api @ Api::Openai) => {
            body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "route", "strict": true, "schema": dialogue.answer_schema(api)}});
        }
        (Mode::JsonSchema, api) => {
            body["output_config"] = json!({"format": {"type": "json_schema", "schema": dialogue.answer_schema(api)}})
        }
        (Mode::Prompt, _) => {}
    }
    if let Some(members) = body.as_object_mut() {
        members.extend(settings.extra.clone());
        members.retain(|_, value| !value.is_null());
    }
    body
}

fn openai_message(turn: &Turn) -> Value {
    let call = |call: &RawCall| json!({"id": call.id, "type": "function", "function": {"name": call.name, "arguments": as_object(call).to_string()}});
    match turn {
        Turn::User(text) | Turn::Note(text) => json!({"role": "user", "content": text}),
        Turn::Assistant { text, calls } if calls.is_empty() => json!({"role": "assistant", "content": text}),
        Turn::Assistant { text, calls } => {
            json!({"role": "assistant", "content": text, "tool_calls": calls.iter().map(call).collect::<Vec<_>>()})
        }
        Turn::Result { call_id, content, .. } => json!({"role": "tool", "tool_call_id": call_id, "content": content}),
    }
}

/// Servers refuse a history whose arguments are not an object.
fn as_object(call: &RawCall) -> Value {
    if call.arguments.is_object() { call.arguments.clone() } else { json!({}) }
}

/// The results of one message's calls must all stand in the next.
fn anthropic_messages(turns: &[Turn]) -> Vec<Value> {
    let text = |text: &str| (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}));
    let blocks = |turn: &Turn| match turn {
        Turn::User(words) | Turn::Note(words) => text(words).into_iter().collect(),
        Turn::Assistant { text: words, calls } => {
            let calls = calls
                .iter()
                .map(|call| json!({"type": "tool_use", "id": call.id, "name": call.name, "input": as_object(call)}));
            text(words).into_iter().chain(calls).collect()
        }
        Turn::Result { call_id, content, is_error } => {
            vec![json!({"type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": is_error})]
        }
    };
    let role = |turn: &Turn| if matches!(turn, Turn::Assistant { .. }) { "assistant" } else { "user" };
    let message = |turns: &[Turn]| match turns {
        [Turn::User(words)] => json!({"role": "user", "content": words}),
        _ => json!({"role": role(&turns[0]), "content": turns.iter().flat_map(blocks).collect::<Vec<_>>()}),
    };
    turns.chunk_by(|a, b| role(a) == role(b)).map(message).collect()
}

/// None if the body is not this API's reply.
pub fn completion(body: &Value, api: Api) -> Option<Completion> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let text_of = |content: &Value| match content.as_str() {
        Some(text) => text.into(),
        None => list(content)
            .iter()
            .filter(|block| block["type"] == "text")
            .filter_map(|block| block["text"].as_str())
            .collect::<String>(),
    };
    let call = |id: &Value, name: &Value, arguments: &Value| RawCall {
        id: id.as_str().unwrap_or_default().into(),
        name: name.as_str().unwrap_or_default().into(),
        arguments: read_arguments(arguments),
    };
    let tokens = |input: &str, output: &str| [input, output].map(|key| body["usage"][key].as_u64().unwrap_or(0)).into();
    Some(match api {
        Api::Openai => {
            let choice = &body["choices"][0];
            let message = choice.get("message")?;
            let calls = list(&message["tool_calls"])
                .into_iter()
                .chain(message["function_call"].as_object().map(|function| json!({"function": function})));
            Completion {
                text: text_of(&message["content"]),
                calls: calls
                    .map(|made| call(&made["id"], &made["function"]["name"], &made["function"]["arguments"]))
                    .collect(),
                cut_off: choice["finish_reason"] == "length" || choice["finish_reason"] == "content_filter",
                tokens: tokens("prompt_tokens", "completion_tokens"),
            }
        }
        Api::Anthropic => Completion {
            text: text_of(body.get("content")?),
            calls: list(&body["content"])
                .iter()
                .filter(|block| block["type"] == "tool_use")
                .map(|block| call(&block["id"], &block["name"], &block["input"]))
                .collect(),
            cut_off: matches!(
                body["stop_reason"].as_str(),
                Some("max_tokens" | "model_context_window_exceeded" | "refusal")
            ),
            tokens: tokens("input_tokens", "output_tokens"),
        },
    })
}
