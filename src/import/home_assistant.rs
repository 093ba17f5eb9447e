//! Home Assistant's sentence files, whose templates are intentd's own but for ranges and wildcards.

use std::collections::BTreeSet;

use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

use super::{Draft, items, members, push};

struct Grammar {
    lists: Map<String, Value>,
    rules: Map<String, Value>,
    slot: Regex,
    rule: Regex,
}

pub fn add(draft: &mut Draft, documents: &[Value]) {
    let groups = || {
        documents
            .iter()
            .flat_map(|document| members(&document["intents"]))
            .flat_map(|(name, intent)| items(&intent["data"]).iter().map(move |group| (name, group)))
    };
    let shared = |key: &'static str| {
        documents
            .iter()
            .chain(groups().map(|(_, group)| group))
            .flat_map(move |holder| members(&holder[key]))
            .map(|(name, value)| (name.clone(), value.clone()))
    };
    let pattern = |source| Regex::new(source).expect("the pattern is valid");
    let mut grammar = Grammar {
        lists: Map::new(),
        rules: Map::new(),
        slot: pattern(r"\{([^}:]+)(?::([^}]+))?\}"),
        rule: pattern("<([^>]+)>"),
    };
    for (key, known) in [("lists", &mut grammar.lists), ("expansion_rules", &mut grammar.rules)] {
        for (name, value) in shared(key) {
            if *known.entry(&name).or_insert(value.clone()) != value {
                draft.note(format!("a second, different `{name}` under `{key}`; the first is used throughout"));
            }
        }
    }
    for (name, body) in &grammar.rules {
        let body = grammar.rewrite(body.as_str().unwrap_or_default(), draft);
        draft.top.entry("rules").or_insert(json!({}))[name] = body.into();
    }
    documents
        .iter()
        .flat_map(|document| items(&document["skip_words"]))
        .for_each(|word| push(draft.top.entry("skip_words").or_insert(Value::Null), word.clone()));
    if documents.iter().any(|document| document.get("responses").is_some() || document.get("data").is_some()) {
        draft.note("responses, and sentences that are not under `intents`".into());
    }
    groups().for_each(|(intent, group)| grammar.add_group(intent, group, draft));
}

impl Grammar {
    fn add_group(&self, intent: &str, group: &Value, draft: &mut Draft) {
        for key in
            ["requires_context", "excludes_context", "response"].into_iter().filter(|key| group.get(key).is_some())
        {
            draft.note(format!("`{key}` of {intent}"));
        }
        for sentence in items(&group["sentences"]).iter().filter_map(Value::as_str) {
            let say = self.rewrite(sentence, draft);
            let tool = draft.tool(intent);
            let fixed =
                members(&group["slots"]).map(|(param, value)| (param.clone(), json!({"type": type_of([value])})));
            for (param, spec) in self.params(sentence, &mut BTreeSet::new()).into_iter().chain(fixed) {
                // A param that two slots fill differently must take what either gives.
                let own = &mut tool["params"][param];
                *own = if own.is_null() || *own == spec {
                    spec
                } else {
                    json!({"type": if own["type"] == spec["type"] { spec["type"].clone() } else { json!("string") }})
                };
            }
            push(
                &mut tool["templates"],
                if group["slots"].is_object() { json!({"say": say, "args": group["slots"]}) } else { say.into() },
            );
        }
    }

    /// The params that a template's slots fill, through its rules too.
    fn params(&self, template: &str, seen: &mut BTreeSet<String>) -> Vec<(String, Value)> {
        let param = |found: Captures| {
            let spec = match self.range(&found[1]) {
                Some(range) => json!({"type": "number", "minimum": range["from"], "maximum": range["to"]}),
                None => {
                    json!({"type": type_of(self.lists.get(&found[1]).map_or(&[][..], |list| items(&list["values"])).iter().map(|entry| entry.get("out").unwrap_or(entry)))})
                }
            };
            (found.get(2).map_or(&found[1], |name| name.as_str()).to_owned(), spec)
        };
        let mut params: Vec<_> = self.slot.captures_iter(template).map(param).collect();
        for found in self.rule.captures_iter(template) {
            if let Some(body) =
                self.rules.get(&found[1]).and_then(Value::as_str).filter(|_| seen.insert(found[1].into()))
            {
                params.extend(self.params(body, seen));
            }
        }
        params
    }

    /// A list's range, or that of an inline `{1..100:level}`.
    fn range(&self, list: &str) -> Option<Value> {
        let inline = || {
            list.split(',')
                .next()?
                .split_once("..")
                .and_then(|(from, to)| Some(json!({"from": from.parse::<i64>().ok()?, "to": to.parse::<i64>().ok()?})))
        };
        self.lists.get(list).and_then(|list| list.get("range").cloned()).or_else(inline)
    }

    /// The template with ranges and wildcards as plain `{param}`. The lists that it names join the registry.
    fn rewrite(&self, template: &str, draft: &mut Draft) -> String {
        let slot = |found: &Captures| {
            let (name, param) = (&found[1], found.get(2).map_or(&found[1], |name| name.as_str()));
            let (list, range) = (self.lists.get(name), self.range(name));
            if range.as_ref().is_some_and(|range| range.get("multiplier").is_some() || range.get("step").is_some()) {
                draft.note(format!("the `multiplier` or `step` of `{name}`; its numbers come as they are said"));
            }
            if range.is_some() || list.is_some_and(|list| list["wildcard"] == true) {
                return format!("{{{param}}}");
            }
            if list.is_none() {
                draft.note(format!("the values of `{name}`, which Home Assistant supplies; fill the list, or send them with each request"));
            }
            let entry = |entry: &Value| {
                entry.get("in").map_or_else(
                    || entry.clone(),
                    |say| json!({"value": entry.get("out").unwrap_or(say), "say": [say]}),
                )
            };
            draft.top.entry("lists").or_insert(json!({}))[name] =
                list.map_or(&[][..], |list| items(&list["values"])).iter().map(entry).collect();
            format!("{{{name}:{param}}}")
        };
        self.slot.replace_all(template, slot).into_owned()
    }
}

fn type_of<'a>(values: impl IntoIterator<Item = &'a Value>) -> &'static str {
    let kinds: BTreeSet<_> = values
        .into_iter()
        .map(|value| {
            [(value.is_number(), "number"), (value.is_boolean(), "boolean")]
                .into_iter()
                .find_map(|(is, kind)| is.then_some(kind))
        })
        .collect();
    if kinds.len() == 1 { kinds.into_iter().flatten().next().unwrap_or("string") } else { "string" }
}
