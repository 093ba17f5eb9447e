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
        Api::Openai => dialogue.turns.iter().map(|turn| openai_message(turn, settings)).collect(),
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
        Api::Anthropic => {
            json!({"name": offer.name, "description": offer.description, "input_schema": plain_object(&offer.schema)})
        }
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
        // Anthropic refuses to go on thinking from a call that came without any, as a cheap tier's does.
        let latest = dialogue.turns.iter().rev().take_while(|turn| !matches!(turn, Turn::User(_)));
        let lacks_thoughts = |turn: &Turn| matches!(turn, Turn::Assistant { calls, .. } if calls.first().is_some_and(|call| call.thoughts.is_null()));
        if settings.api == Api::Anthropic && native && latest.into_iter().any(lacks_thoughts) {
            members.shift_remove("thinking");
        }
    }
    body
}

/// Anthropic refuses a choice at the top of a tool's schema. The binder still enforces it.
fn plain_object(schema: &Value) -> Value {
    let mut plain = schema.clone();
    let Some(members) = plain.as_object_mut() else { return plain };
    let branches: Vec<_> =
        ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| members.shift_remove(key)).collect();
    let properties =
        branches.iter().filter_map(Value::as_array).flatten().filter_map(|branch| branch["properties"].as_object());
    for (name, property) in properties.flatten() {
        let own = members.entry("properties").or_insert(json!({})).as_object_mut();
        own.into_iter().for_each(|own| _ = own.entry(name).or_insert(property.clone()));
    }
    members.insert("type".into(), "object".into());
    plain
}

/// Gives an assistant's message with calls the stand-in that its `provider` takes for thinking that there never was.
/// Says whether it needed one.
pub fn vouch_for(message: &mut Value, provider: &str) -> bool {
    let is = |name: &str| provider.to_lowercase().contains(name);
    let (place, stand_in) = match () {
        () if is("gemini") || is("generativelanguage") => (
            &mut message["tool_calls"][0]["extra_content"],
            json!({"google": {"thought_signature": "skip_thought_signature_validator"}}),
        ),
        () if is("deepseek") => (&mut message["reasoning_content"], json!(" ")),
        () => return false,
    };
    place.is_null().then(|| *place = stand_in).is_some()
}

fn openai_message(turn: &Turn, settings: &Settings) -> Value {
    let call = |call: &RawCall| json!({"id": call.id, "type": "function", "function": {"name": call.name, "arguments": as_object(call).to_string()}});
    match turn {
        Turn::User(text) | Turn::Note(text) => json!({"role": "user", "content": text}),
        Turn::Assistant { text, calls } if calls.is_empty() => json!({"role": "assistant", "content": text}),
        Turn::Assistant { text, calls } => {
            let mut message =
                json!({"role": "assistant", "content": text, "tool_calls": calls.iter().map(call).collect::<Vec<_>>()});
            for (name, thought) in calls[0].thoughts.as_object().into_iter().flatten() {
                let owner = if name == "extra_content" { &mut message["tool_calls"][0] } else { &mut message };
                owner[name] = thought.clone();
            }
            vouch_for(&mut message, &format!("{} {}", settings.model, settings.url));
            message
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
            let thoughts = calls.first().and_then(|call| call.thoughts.as_array()).into_iter().flatten().cloned();
            let calls = calls
                .iter()
                .map(|call| json!({"type": "tool_use", "id": call.id, "name": call.name, "input": as_object(call)}));
            thoughts.chain(text(words)).chain(calls).collect()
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
        thoughts: Value::Null,
    };
    let tokens = |input: &str, output: &str| [input, output].map(|key| body["usage"][key].as_u64().unwrap_or(0)).into();
    let mut completion = match api {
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
    };
    completion.calls.iter_mut().take(1).for_each(|call| call.thoughts = thoughts(body, api).unwrap_or_default());
    Some(completion)
}

/// DeepSeek's reasoning and Gemini's signature by their names, or Anthropic's thinking blocks.
fn thoughts(body: &Value, api: Api) -> Option<Value> {
    if api == Api::Anthropic {
        let is_thought = |block: &&Value| block["type"] == "thinking" || block["type"] == "redacted_thinking";
        let blocks: Vec<_> = body["content"].as_array()?.iter().filter(is_thought).cloned().collect();
        return (!blocks.is_empty()).then(|| blocks.into());
    }
    let message = &body["choices"][0]["message"];
    let both = [("reasoning_content", message), ("extra_content", &message["tool_calls"][0])];
    Some(
        both.into_iter()
            .filter_map(|(name, owner)| Some((name, owner.get(name).filter(|own| !own.is_null())?.clone())))
            .collect(),
    )
}
