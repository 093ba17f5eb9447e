//! Adds examples to a registry file, leaving every other byte as it is.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::node::Shape;
use super::{Node, Problems, decode};

/// `text` as a YAML scalar that is safe in a block or in brackets.
pub fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text.trim() == text
        && text.chars().all(|c| c.is_alphanumeric() || " '._-/".contains(c))
        && !["null", "true", "false"].contains(&&*text.to_lowercase());
    match text {
        _ if is_plain => text.into(),
        _ if text.contains(|c: char| c.is_control() || c == '\'') => Value::from(text).to_string(),
        _ => format!("'{text}'"),
    }
}

/// `text` with `examples` first among those of `tool`. None if its layout leaves no safe place,
/// as when the list or the entry is shared through an anchor.
pub fn add_examples(text: &str, tool: &str, examples: &[String]) -> Option<String> {
    let root = Node::from_yaml(text, 0).ok()?;
    let Shape::List(tools) = &entry(&root, "tools")?.1.shape else { return None };
    let own = tools.iter().find(|node| entry(node, "name").and_then(|(_, name)| name.text()) == Some(tool))?;
    let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
    let spell = if is_json(text) { |text: &str| Value::from(text).to_string() } else { scalar };
    let scalars = || examples.iter().map(|example| spell(example));
    let inline = scalars().collect::<Vec<_>>().join(", ");
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let block =
        |indent: usize| scalars().map(|example| format!("{newline}{:indent$}- {example}", "")).collect::<String>();
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line_end = |at: usize| text[at..].find(newline).map_or(text.len(), |end| at + end);

    let insertions = match entry(own, "examples") {
        Some((key, list)) => {
            let (key, first) = (key.place.offset(), &text[line_start(list.place.offset())..]);
            let bracket = text[key..].find('[').map_or(key, |at| key + at + 1);
            vec![
                (line_end(key), block(first.len() - first.trim_start().len())),
                (line_end(key), block(key - line_start(key) + 2)),
                (bracket, format!("{inline}, ")),
                (bracket, inline),
            ]
        }
        None => {
            let name = entry(own, "name")?.0.place.offset();
            let indent = name - line_start(name);
            let in_braces = text[..name].trim_end_matches('"').len();
            vec![
                (line_end(name), format!("{newline}{:indent$}examples:{}", "", block(indent + 2))),
                (in_braces, format!("{}: [{inline}], ", spell("examples"))),
            ]
        }
    };
    // Whichever layout it is, the edit counts only if reading it back shows just these additions.
    let mut wanted = contents(text)?;
    let own = wanted["tools"].get_mut(tools.iter().position(|node| std::ptr::eq(node, own))?)?;
    let earlier = own["examples"].as_array().cloned().unwrap_or_default();
    (own["examples"].is_array() || own["examples"].is_null()).then_some(())?;
    own["examples"] = examples.iter().map(|example| Value::from(&**example)).chain(earlier).collect();
    let edits = insertions.into_iter().map(|(at, insertion)| [&text[..at], &insertion, &text[at..]].concat());
    edits.into_iter().find(|edited| contents(edited).as_ref() == Some(&wanted) && is_json(edited) == is_json(text))
}

fn entry<'a>(map: &'a Node, key: &str) -> Option<&'a (Node, Node)> {
    if let Shape::Map(entries) = &map.shape {
        entries.iter().find(|(other, _)| other.text() == Some(key))
    } else {
        None
    }
}

/// The whole file, with its aliases written out.
fn contents(text: &str) -> Option<Value> {
    let mut problems = Problems::default();
    let contents = decode(&Node::from_yaml(text, 0).ok()?, &mut problems);
    problems.first_error().is_none().then_some(contents)
}
