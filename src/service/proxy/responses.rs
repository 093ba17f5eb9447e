//! Answers in the form of the Responses API, and remembers them for a while.
//!
//! A later request may name one by its id. The provider never saw it, so the request is written out in full.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::request::is_reference;
use super::{ModelRequest, OWN, own_id};
use crate::tiers::llm::RawCall;

/// How long a response is remembered, and how many bytes all may take.
const LIFE: Duration = Duration::from_secs(3600);
const ROOM: usize = 32 << 20;

struct Kept {
    id: String,
    /// Its input as a JSON array, and its output.
    input: String,
    output: Vec<Value>,
    at: Instant,
}

impl Kept {
    fn size(&self) -> usize {
        const OVERHEAD: usize = 1024;
        self.input.len() + OVERHEAD * self.output.len()
    }
}

/// The oldest first, and their size in all.
#[derive(Default)]
pub struct Responses(Mutex<(VecDeque<Kept>, usize)>);

fn as_items(input: Value) -> Vec<Value> {
    match input {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        text => vec![json!({"role": "user", "content": text})],
    }
}

impl Responses {
    /// The body of the response: one JSON object, or for `stream` its events.
    pub fn answer(&self, request: &ModelRequest, calls: &[RawCall]) -> String {
        let item = |call: &RawCall| {
            json!({"type": "function_call", "id": own_id("fc"), "call_id": call.id, "name": call.name,
                "arguments": call.arguments.to_string(), "status": "completed"})
        };
        let (id, output) = (own_id("resp"), calls.iter().map(item).collect::<Vec<_>>());
        let usage = json!({"input_tokens": 0, "input_tokens_details": {"cached_tokens": 0},
            "output_tokens": 0, "output_tokens_details": {"reasoning_tokens": 0}, "total_tokens": 0});
        let response = json!({"id": id, "object": "response", "created_at": jiff::Timestamp::now().as_second(),
            "status": "completed", "model": request.model, "output": output, "usage": usage, "error": null,
            "incomplete_details": null, "parallel_tool_calls": request.allows_several(), "tool_choice": "auto", "tools": []});
        if request.store != Some(false) {
            self.keep(Kept { id, input: request.messages.to_string(), output, at: Instant::now() });
        }
        if request.stream == Some(true) { events(&response) } else { response.to_string() }
    }

    fn keep(&self, new: Kept) {
        let (kept, size) = &mut *self.0.lock();
        *size += new.size();
        kept.push_back(new);
        while let Some(old) = kept.pop_front_if(|old| *size > ROOM || old.at.elapsed() > LIFE) {
            *size -= old.size();
        }
    }

    fn recall<T>(&self, id: &str, find: impl Fn(&Kept) -> Option<T>) -> Result<T, String> {
        let found = self.0.lock().0.iter().rev().take_while(|kept| kept.at.elapsed() <= LIFE).find_map(find);
        found.ok_or_else(|| {
            format!("intentd made `{id:.64}`, and no longer has it; send the whole conversation as `input`")
        })
    }

    /// Puts the responses and items that intentd made in place of their ids. Says whether there were any.
    pub fn write_out(&self, request: &mut Value) -> Result<bool, String> {
        let own = |id: &Value| id.as_str().filter(|id| id.contains(OWN)).map(String::from);
        let Some(request) = request.as_object_mut() else { return Ok(false) };
        let (mut items, mut is_changed) = (as_items(request.remove("input").unwrap_or_default()), false);
        if let Some(id) = request.get("previous_response_id").and_then(own) {
            let (input, output) =
                self.recall(&id, |kept| (kept.id == id).then(|| (kept.input.clone(), kept.output.clone())))?;
            items.splice(..0, as_items(input.parse().unwrap_or_default()).into_iter().chain(output));
            request.remove("previous_response_id");
        }
        for item in &mut items {
            let Some(id) = own(&item["id"]) else { continue };
            if is_reference(item) {
                *item = self.recall(&id, |kept| kept.output.iter().find(|made| made["id"] == id).cloned())?;
            }
            // The provider would look the id up.
            item.as_object_mut().into_iter().for_each(|members| _ = members.shift_remove("id"));
            is_changed = true;
        }
        request.insert("input".into(), items.into());
        Ok(is_changed)
    }
}

fn events(response: &Value) -> String {
    let with = |object: &Value, changes: Value| {
        let members = [object, &changes].into_iter().filter_map(Value::as_object).flatten();
        members.map(|(name, value)| (name, value.clone())).collect::<Value>()
    };
    let begun = json!({"response": with(response, json!({"status": "in_progress", "output": [], "usage": null}))});
    let mut events = vec![("created", begun.clone()), ("in_progress", begun)];
    for (index, item) in response["output"].as_array().into_iter().flatten().enumerate() {
        let (empty, arguments) = (with(item, json!({"arguments": "", "status": "in_progress"})), &item["arguments"]);
        let of_item = |more: Value| with(&json!({"output_index": index, "item_id": item["id"]}), more);
        events.extend([
            ("output_item.added", json!({"output_index": index, "item": empty})),
            ("function_call_arguments.delta", of_item(json!({"delta": arguments}))),
            ("function_call_arguments.done", of_item(json!({"arguments": arguments, "name": item["name"]}))),
            ("output_item.done", json!({"output_index": index, "item": item})),
        ]);
    }
    events.push(("completed", json!({"response": response})));
    let line = |(number, (kind, data)): (usize, (&str, Value))| {
        let data = with(&json!({"type": format!("response.{kind}"), "sequence_number": number}), data);
        format!("event: response.{kind}\ndata: {data}\n\n")
    };
    events.into_iter().enumerate().map(line).collect()
}
