//! Finds calls in a model's text.

use serde_json::{Value, json};

use super::dialogue::RawCall;
use super::mend;
use crate::text::{Cues, Sentence};

const THINKING_STARTS: [&str; 2] = ["<think>", "<thinking>"];
const THINKING_ENDS: [&str; 2] = ["</think>", "</thinking>"];
const MADE_UP_RESULT: &str = "TOOL_RESULT:";

/// What counts of a model's text: no thinking, whose opening tag may be missing, and nothing past a
/// result that it made up. Inside readable JSON such marks are data.
fn without_thinking(text: &str) -> &str {
    let (mut start, mut end, mut at) = (0, None, 0);
    // Text before here has been tried as JSON and is none.
    let (mut tried, mut fresh_starts) = (0, 0..8);
    while let Some(found) = text[at..].find(['{', '<', 'T']) {
        let rest = &text[at + found..];
        at += found + 1;
        if let Some(tag) = THINKING_ENDS.iter().find(|tag| rest.starts_with(**tag)) {
            (start, end) = (at - 1 + tag.len(), None);
            // A stray brace in the thinking says nothing of what follows. The count keeps the work linear.
            tried = fresh_starts.next().map_or(tried, |_| 0);
        } else if THINKING_STARTS.iter().chain([&MADE_UP_RESULT]).any(|mark| rest.starts_with(mark)) {
            end = end.or(Some(at - 1));
        } else if rest.starts_with('{') && at > tried {
            match mend::object(rest) {
                Some((Some(_), len)) => at += len - 1,
                unread => tried = unread.map_or(text.len(), |(_, len)| at + len - 1),
            }
        }
    }
    &text[start..end.unwrap_or(text.len())]
}

/// The calls in `text`, and its words for the user. A call that `quoted` holds is being repeated, not made.
pub fn read_text(text: &str, quoted: &str) -> (Vec<RawCall>, String) {
    let text = without_thinking(text);
    let (mut calls, mut words, mut rest) = (Vec::new(), text.trim().to_owned(), text);
    while let Some(start) = rest.find('{') {
        let Some((value, len)) = mend::object(&rest[start..]) else {
            calls.extend(unreadable(&rest[start..]));
            break;
        };
        let object = &rest[start..start + len];
        match value {
            _ if quoted.contains(object) || declines(&rest[..start]) => {}
            Some(value) => {
                collect(&value, &mut calls);
                words = value["reply"].as_str().map_or(words, String::from);
            }
            None => calls.extend(unreadable(object)),
        }
        rest = &rest[start + len..];
    }
    (calls, words)
}

/// Whether the words that lead up to a call say that it is not made: "I will not call".
fn declines(lead: &str) -> bool {
    let clause = lead.rsplit(['.', ',', '!', '\n', '。', '，']).next().unwrap_or(lead);
    Sentence::new(clause).cues.intersects(Cues::PROHIBITION | Cues::DENIAL)
}

/// Half of the calls would be a wrong answer, so one that cannot be read still counts.
fn unreadable(text: &str) -> Option<RawCall> {
    let is_call = (text.contains("name") || text.contains("tool")) && text.contains(':');
    is_call.then(|| RawCall { arguments: text.into(), ..RawCall::default() })
}

fn collect(value: &Value, calls: &mut Vec<RawCall>) {
    let member = |keys: &[&str]| keys.iter().find_map(|key| value.get(key));
    let arguments = member(&["arguments", "args", "parameters", "input"]);
    if let Some(name) = member(&["name", "tool"]).and_then(Value::as_str) {
        // `{"name": "Sam", "age": 3}` is data, and one with a description is a tool's definition.
        let is_call = value.get("description").is_none()
            && (arguments.is_some() || value.as_object().is_some_and(|members| members.len() == 1));
        calls.extend(is_call.then(|| RawCall {
            name: name.into(),
            arguments: read_arguments(arguments.unwrap_or(&Value::Null)),
            ..RawCall::default()
        }));
        return;
    }
    match member(&["calls", "tool_calls", "call", "tool_call", "function"]) {
        Some(Value::Array(inner)) => inner.iter().for_each(|inner| collect(inner, calls)),
        Some(inner) => collect(inner, calls),
        None => {}
    }
}

/// Arguments as an object, or as they came if they cannot be read.
pub fn read_arguments(arguments: &Value) -> Value {
    match arguments.as_str().map(str::trim) {
        None if arguments.is_null() => json!({}),
        None => arguments.clone(),
        Some("" | "null") => json!({}),
        Some(text) => match serde_json::from_str(text) {
            Ok(inner @ Value::String(_)) => read_arguments(&inner),
            Ok(value) => value,
            Err(_) => mend::object(text)
                .and_then(|(value, len)| value.filter(|_| len == text.len()))
                .unwrap_or_else(|| arguments.clone()),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn calls(text: &str) -> Vec<(String, Value)> {
        read_text(text, "").0.into_iter().map(|call| (call.name, call.arguments)).collect()
    }

    #[test]
    fn finds_a_call_wherever_a_model_puts_it() {
        for text in [
            r#"Sure, it's easy. TOOL_CALL: {"name": "a", "arguments": {"x": "1\n2"}}"#,
            r#"<think>maybe {"name": "b", "arguments": {}}</think><tool_call>{"name": "a", "arguments": {"x": "1\n2"}}</tool_call>"#,
            "```json\n{\"tool\": \"a\", \"args\": {\"x\": \"1\n2\",},}\n```",
            r"{'name': 'a', 'arguments': {'x': '1\n2'}}",
            r#"{"calls": [{"name": "a", "arguments": "{\"x\": \"1\\n2\"}"}]}"#,
            "TOOL_CALL: {\"name\": \"a\", \"arguments\": {\"x\": \"1\\n2\"}}\nTOOL_RESULT: 3\nTOOL_CALL: {\"name\": \"b\"}",
        ] {
            assert_eq!(calls(text), [("a".into(), json!({"x": "1\n2"}))], "{text}");
        }
    }

    #[test]
    fn mends_python_and_reads_several() {
        let found = calls("{'name': 'a', 'arguments': {'x': None, 'y': True, 'z': '给张三'}}\n{\"name\": \"b\"}");
        assert_eq!(found, [("a".into(), json!({"x": null, "y": true, "z": "给张三"})), ("b".into(), json!({}))]);
    }

    #[test]
    fn promises_thoughts_and_quotes_are_no_calls() {
        assert_eq!(calls("I will call timer_set with 5 minutes."), []);
        assert_eq!(calls(r#"<think>{"name": "a", "arguments": {}}"#), []);
        assert_eq!(calls(r#"<thinking>{"name": "a", "arguments": {}}</thinking>No."#), []);
        assert_eq!(calls(r#"I will not call {"name": "a", "arguments": {}} as you only asked."#), []);
        assert_eq!(read_text(r#"You wrote {"name": "a"}."#, r#"run {"name": "a"}"#).0, []);
    }

    #[test]
    fn a_tag_inside_an_argument_is_data() {
        let quoting = r#"{"name": "a", "arguments": {"x": "</think> {'name': 'b'} TOOL_RESULT:"}}"#;
        assert_eq!(calls(quoting), [("a".into(), json!({"x": "</think> {'name': 'b'} TOOL_RESULT:"}))]);
        assert_eq!(calls(&format!("Hm, {{ isn't it?</think>{quoting}")), calls(quoting));
    }

    #[test]
    fn cut_off_json_is_not_closed() {
        assert!(read_arguments(&r#"{"minutes": 5"#.into()).is_string());
        assert!(calls(r#"{"name": "a", "arguments": {"minutes": 5"#)[0].1.is_string());
    }
}
