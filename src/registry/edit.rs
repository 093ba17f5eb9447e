//! Adds examples to a registry file, leaving every other byte as it is.

use super::node::Shape;
use super::spec::RegistrySpec;
use super::{Node, Problems, decode};

/// `text` as a YAML scalar that is safe in a block or in brackets.
pub fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text.trim() == text
        && text.chars().all(|c| c.is_alphanumeric() || " '._-/".contains(c))
        && !["null", "true", "false"].contains(&&*text.to_lowercase());
    match text {
        _ if is_plain => text.into(),
        _ if text.contains(|c: char| c.is_control() || c == '\'') => serde_json::Value::from(text).to_string(),
        _ => format!("'{text}'"),
    }
}

/// `text` with `examples` first among those of `tool`. None if its layout leaves no safe place,
/// as when the list is shared through an alias.
pub fn add_examples(text: &str, tool: &str, examples: &[String]) -> Option<String> {
    let root = Node::from_yaml(text, 0).ok()?;
    let Shape::List(tools) = &entry(&root, "tools")?.1.shape else { return None };
    let own = tools.iter().find(|node| entry(node, "name").and_then(|(_, name)| name.text()) == Some(tool))?;
    let scalars = || examples.iter().map(|example| scalar(example));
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
            ]
        }
        None => {
            let name = entry(own, "name")?.0.place.offset();
            let indent = name - line_start(name);
            let in_braces = text[..name].trim_end_matches('"').len();
            vec![
                (line_end(name), format!("{newline}{:indent$}examples:{}", "", block(indent + 2))),
                (in_braces, format!("examples: [{inline}], ")),
            ]
        }
    };
    // Whichever layout it is, the edit counts only if reading it back shows just these additions.
    let mut wanted = examples_by_tool(text)?;
    wanted.iter_mut().find(|(name, _)| name == tool)?.1.splice(..0, examples.iter().cloned());
    let edits = insertions.into_iter().map(|(at, insertion)| [&text[..at], &insertion, &text[at..]].concat());
    edits.into_iter().find(|edited| examples_by_tool(edited).as_ref() == Some(&wanted))
}

fn entry<'a>(map: &'a Node, key: &str) -> Option<&'a (Node, Node)> {
    if let Shape::Map(entries) = &map.shape {
        entries.iter().find(|(other, _)| other.text() == Some(key))
    } else {
        None
    }
}

fn examples_by_tool(text: &str) -> Option<Vec<(String, Vec<String>)>> {
    let mut problems = Problems::default();
    let spec: RegistrySpec = decode(&Node::from_yaml(text, 0).ok()?, &mut problems);
    let tools = spec
        .tools?
        .into_iter()
        .map(|tool| (tool.name.value.clone(), tool.examples.iter().map(|example| example.value.clone()).collect()));
    problems.first_error().is_none().then(|| tools.collect())
}
