//! Rasa's `nlu` training data.

use anyhow::{Result, ensure};
use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::{Draft, is_no_tool, items, members, push};

/// Rasa 1's Markdown, as the YAML of later releases.
pub fn from_markdown(text: &str) -> Result<Value> {
    let mut entries = Vec::<Value>::new();
    for line in text.lines().map(|line| line.split("<!--").next().unwrap_or(line).trim()) {
        if let Some(heading) = line.strip_prefix("##") {
            let (kind, name) = heading.split_once(':').unwrap_or(("story", heading));
            entries.push(json!({kind.trim(): name.trim()}));
        } else if let Some((entry, example)) = entries.last_mut().zip(line.strip_prefix(['-', '*', '+'])) {
            push(&mut entry["examples"], json!({"text": example.trim()}));
        }
    }
    ensure!(
        entries.iter().any(|entry| entry["intent"].is_string()),
        "it has no `## intent:` heading, as Rasa's NLU data has"
    );
    Ok(json!({"nlu": entries}))
}

pub fn add(draft: &mut Draft, document: &Value) {
    let annotation =
        Regex::new(r"\[([^\]]+)\](?:\(([^):]+)(:[^)]*)?\)|(\{[^}]*\}|\[\s*\{[^\]]*\]))").expect("the pattern is valid");
    members(document)
        .filter(|(key, _)| !["version", "nlu"].contains(&key.as_str()))
        .for_each(|(key, _)| draft.note(format!("Rasa's `{key}`")));
    for entry in items(&document["nlu"]) {
        let Some(intent) = entry["intent"].as_str() else {
            members(entry).take(1).for_each(|(kind, name)| {
                draft.note(format!("the {kind} {name}; a param's `list` or `pattern` can stand for it"))
            });
            continue;
        };
        let lines =
            entry["examples"].as_str().unwrap_or_default().lines().filter_map(|line| line.trim().strip_prefix("- "));
        for text in lines.chain(items(&entry["examples"]).iter().filter_map(|example| example["text"].as_str())) {
            let mark = |found: &Captures| {
                let details: Value = found.get(4).and_then(|json| json.as_str().parse().ok()).unwrap_or_default();
                // Words may carry several entities, and can mark only one param.
                if items(&details).len() > 1 {
                    draft.note(format!("all but the first entity of `{}`", &found[1]));
                }
                let details = details.get(0).unwrap_or(&details);
                // A role tells two entities of one kind apart, as two params do.
                let param =
                    found.get(2).map(|name| name.as_str()).or(details["role"].as_str()).or(details["entity"].as_str());
                let Some(param) = param.filter(|_| !is_no_tool(intent)) else { return found[1].to_owned() };
                if found.get(3).is_some() || details.get("value").is_some() {
                    draft.note(format!("the synonyms marked on `{param}`; its arguments keep the user's words"));
                }
                draft.tool(intent)["params"][param] = json!({"type": "string"});
                format!("[{}]({param})", &found[1])
            };
            let example = annotation.replace_all(text.trim(), mark).into_owned();
            draft.add_example(intent, example);
        }
    }
}
