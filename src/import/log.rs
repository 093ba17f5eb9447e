//! A log of past calls: its tools, as its chats offer them or else as its calls show them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use jiff::civil::{Date, Time};
use serde_json::{Map, Value, json};

use super::{Draft, items};
use crate::catalog::as_words;
use crate::learn::log::{Line, for_each_record};

/// A param that this many calls all have is required.
const ENOUGH_CALLS: usize = 20;
const SECRET_NAMES: [&str; 12] =
    ["password", "passwd", "pwd", "passcode", "passphrase", "pin", "secret", "token", "key", "otp", "cvv", "密码"];

/// One tool's calls: how many, and for each argument its schema and how many have it.
#[derive(Default)]
struct Seen {
    calls: usize,
    params: BTreeMap<String, (Value, usize)>,
}

impl Seen {
    fn add(&mut self, args: Map<String, Value>) {
        self.calls += 1;
        for (name, value) in args.into_iter().filter(|(_, value)| !value.is_null()) {
            let (schema, count) = self.params.entry(name).or_insert((schema_of(&value), 0));
            (*schema, *count) = (widest(schema, schema_of(&value)), *count + 1);
        }
    }
}

/// Adds the tools that no other file has defined.
pub fn add(draft: &mut Draft, paths: &[&Path]) -> Result<()> {
    let (mut offered, mut seen) = (Map::new(), BTreeMap::<String, Seen>::new());
    let has_tool_list = !draft.tools.is_empty();
    for path in paths {
        let mut usable = 0;
        for_each_record(path, |record, _| {
            let Some(record) = record else { return };
            for tool in items(&record["tools"]) {
                let name = tool.get("function").unwrap_or(tool)["name"].as_str();
                offered.extend(name.map(|name| (name.to_owned(), tool.clone())));
            }
            for line in Line::all_in(&record, (0, 0)).unwrap_or_default() {
                usable += 1;
                if let Some(name) = line.tool {
                    seen.entry(name).or_default().add(line.args.unwrap_or_default());
                }
            }
        })?;
        ensure!(
            usable > 0,
            "{}: no line is a chat with `messages`, or a fixture with `text` and `tool`",
            path.display()
        );
    }
    // With a list of today's tools, one that only the log has is gone.
    if has_tool_list {
        return Ok(());
    }
    offered.values().for_each(|tool| draft.add_function(tool));
    for (name, tool) in seen.into_iter().filter(|(name, _)| !offered.contains_key(name)) {
        let always = tool.params.iter().filter(|(_, (_, count))| *count == tool.calls && tool.calls >= ENOUGH_CALLS);
        let required: Vec<_> = always.map(|(name, _)| name.clone()).collect();
        let property = |(name, (mut schema, _)): (String, (Value, usize))| {
            if is_secret(&name) {
                schema["writeOnly"] = true.into();
            }
            (name, schema)
        };
        let properties: Map<_, _> = tool.params.into_iter().map(property).collect();
        let mut parameters = json!({"type": "object", "properties": properties});
        if !required.is_empty() {
            parameters["required"] = required.into();
        }
        draft.add_function(&json!({"name": name, "parameters": parameters}));
        draft.note(format!(
            "the schema of `{name}`, which is guessed from its calls; add a tool list for its enums and secrets"
        ));
    }
    Ok(())
}

/// A guessed schema has only its name to go by.
fn is_secret(param: &str) -> bool {
    as_words(param).to_lowercase().split(' ').any(|word| SECRET_NAMES.contains(&word))
}

fn schema_of(value: &Value) -> Value {
    let formatted = |format: &str| json!({"type": "string", "format": format});
    match value {
        Value::Bool(_) => json!({"type": "boolean"}),
        Value::Number(number) if number.is_f64() => json!({"type": "number"}),
        Value::Number(_) => json!({"type": "integer"}),
        Value::String(text) if text.parse::<jiff::Timestamp>().is_ok() => formatted("date-time"),
        Value::String(text) if text.len() == 10 && text.parse::<Date>().is_ok() => formatted("date"),
        Value::String(text) if text.len() == 8 && text.contains(':') && text.parse::<Time>().is_ok() => {
            formatted("time")
        }
        Value::String(_) => json!({"type": "string"}),
        Value::Array(items) => json!({"type": "array", "items": items.first().map_or(json!({}), schema_of)}),
        Value::Object(_) | Value::Null => json!({"type": "object"}),
    }
}

/// A schema for the values of both.
fn widest(old: &Value, new: Value) -> Value {
    let kinds = [old["type"].as_str(), new["type"].as_str()].map(Option::unwrap_or_default);
    match kinds {
        _ if *old == new => new,
        ["integer" | "number", "integer" | "number"] => json!({"type": "number"}),
        ["array", "array"] if old["items"] == json!({}) => new,
        ["array", "array"] => old.clone(),
        [old, new] if old == new => json!({"type": old}),
        _ => json!({}),
    }
}
