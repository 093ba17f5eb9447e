//! Rasa's `nlu` training data.

use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::{Draft, items, members};

pub fn add(draft: &mut Draft, document: &Value) {
    let annotation = Regex::new(r"\[([^\]]+)\](?:\(([^):]+)(:[^)]*)?\)|(\{[^}]*\}))").expect("the pattern is valid");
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
                // A role tells two entities of one kind apart, as two params do.
                let param =
                    found.get(2).map(|name| name.as_str()).or(details["role"].as_str()).or(details["entity"].as_str());
                let Some(param) = param.filter(|_| intent != "out_of_scope") else { return found[1].to_owned() };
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
