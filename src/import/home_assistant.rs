//! Home Assistant's sentence files, whose templates are intentd's own but for wildcards and named ranges.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

use super::{Draft, items, members, push};

/// Keys of a group of sentences that narrow or answer them in ways that only Home Assistant knows.
const NOT_CARRIED: [&str; 4] = ["requires_context", "excludes_context", "name_domains", "response"];

struct Grammar {
    lists: Map<String, Value>,
    rules: Map<String, Value>,
    slot: Regex,
    rule: Regex,
}

pub fn is_own(document: &Value) -> bool {
    let has = |key: &str| !document[key].is_null();
    document["intents"].is_object() || has("expansion_rules") || has("language") || has("lists") && !has("tools")
}

/// In the `intents` repository, a file under `sentences/LANGUAGE/INTENT/` has one intent's `data`.
pub fn named_by_folder(mut document: Value, path: &Path) -> Value {
    let folder = std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.file_name()?.to_owned()));
    if let Some(intent) = folder.filter(|_| document["data"].is_array()) {
        document["intents"] = json!({intent.to_string_lossy(): {"data": document["data"].take()}});
    }
    document
}

/// The files of that repository that the sentences in `path` rely on: their language's rules, lists and skip words.
pub fn companions(path: &Path) -> Vec<PathBuf> {
    let path = std::path::absolute(path).unwrap_or_default();
    let is_language = |folder: &&Path| folder.parent().is_some_and(|above| above.ends_with("sentences"));
    let language = path.ancestors().skip(1).take(2).find(is_language);
    let Some((root, code)) = language.and_then(|folder| Some((folder.parent()?.parent()?, folder.file_name()?))) else {
        return Vec::new();
    };
    // A language's own list comes first, and so outranks a shared one.
    let folders = [root.join("rules").join(code), root.join("lists").join(code), root.join("lists")];
    let entries = folders.iter().filter_map(|folder| folder.read_dir().ok());
    let sorted = entries.flat_map(|entries| entries.flatten().map(|entry| entry.path()).collect::<BTreeSet<_>>());
    let common = root.join("sentences").join(code).join("_common.yaml");
    sorted.chain([common]).filter(|file| file.is_file() && file.extension().is_some_and(|end| end == "yaml")).collect()
}

pub fn add(draft: &mut Draft, documents: &[Value]) {
    let intents = || documents.iter().flat_map(|document| members(&document["intents"]));
    let groups = || intents().flat_map(|(name, intent)| items(&intent["data"]).iter().map(move |group| (name, group)));
    let mut shared = |key: &str| {
        let mut known = Map::new();
        let holders = documents.iter().chain(groups().map(|(_, group)| group));
        for (name, value) in holders.flat_map(|holder| members(&holder[key])) {
            if known.entry(name).or_insert(value.clone()) != value {
                draft.note(format!("a second, different `{name}` under `{key}`; the first is used throughout"));
            }
        }
        known
    };
    let pattern = |source| Regex::new(source).expect("the pattern is valid");
    let grammar = Grammar {
        lists: shared("lists"),
        rules: shared("expansion_rules"),
        slot: pattern(r"\{([^}:]+)(?::([^}]+))?\}"),
        rule: pattern("<([^>]+)>"),
    };
    for (name, body) in &grammar.rules {
        let body = grammar.rewrite(body.as_str().unwrap_or_default(), draft);
        draft.top.entry("rules").or_insert(json!({}))[name] = body.into();
    }
    for word in documents.iter().flat_map(|document| items(&document["skip_words"])) {
        push(draft.top.entry("skip_words").or_insert(Value::Null), word.clone());
    }
    if documents.iter().any(|document| document.get("responses").is_some()) {
        draft.note("responses".into());
    }
    groups().for_each(|(intent, group)| grammar.add_group(intent, group, draft));
}

/// A list of numbers: `{from, to, multiplier}`, or `1..100` in place of its name.
struct Range {
    from: f64,
    to: f64,
    multiplier: f64,
    has_step: bool,
}

impl Grammar {
    fn add_group(&self, intent: &str, group: &Value, draft: &mut Draft) {
        for key in NOT_CARRIED.into_iter().filter(|key| group.get(key).is_some()) {
            draft.note(format!("each `{key}`"));
        }
        let mut fixed = group["slots"].as_object().cloned().unwrap_or_default();
        fixed.extend(group.get("inferred_domain").map(|domain| ("domain".into(), domain.clone())));
        for sentence in items(&group["sentences"]).iter().filter_map(Value::as_str) {
            let say = self.rewrite(sentence, draft);
            let tool = draft.tool(intent);
            let of_fixed = fixed.iter().map(|(param, value)| (param.clone(), schema_of([value])));
            for (param, schema) in self.params(sentence, &mut BTreeSet::new()).into_iter().chain(of_fixed) {
                tool["parameters"]["type"] = "object".into();
                let own = &mut tool["parameters"]["properties"][param];
                *own = if own.is_null() { schema } else { either(own, &schema) };
            }
            push(
                &mut tool["templates"],
                if fixed.is_empty() { say.into() } else { json!({"say": say, "args": fixed}) },
            );
        }
    }

    /// The params that a template's slots fill, through its rules too, each with its schema.
    fn params(&self, template: &str, seen: &mut BTreeSet<String>) -> Vec<(String, Value)> {
        let param = |found: Captures| {
            let schema = match self.range(&found[1]) {
                Some(range) => {
                    let ends = [range.from, range.to].map(|end| end * range.multiplier + 0.0);
                    json!({"type": "number", "minimum": ends[0].min(ends[1]), "maximum": ends[0].max(ends[1])})
                }
                None => schema_of(self.values(&found[1]).iter().map(|entry| entry.get("out").unwrap_or(entry))),
            };
            (param_of(&found).to_owned(), schema)
        };
        let mut params: Vec<_> = self.slot.captures_iter(template).map(param).collect();
        for found in self.rule.captures_iter(template) {
            let body = self.rules.get(&found[1]).and_then(Value::as_str).filter(|_| seen.insert(found[1].into()));
            params.extend(body.map(|body| self.params(body, seen)).unwrap_or_default());
        }
        params
    }

    fn values(&self, list: &str) -> &[Value] {
        self.lists.get(list).map_or(&[], |list| items(&list["values"]))
    }

    fn range(&self, list: &str) -> Option<Range> {
        if let Some(range) = self.lists.get(list).and_then(|list| list.get("range")) {
            let (from, to) = (range["from"].as_f64()?, range["to"].as_f64()?);
            let multiplier = range["multiplier"].as_f64().unwrap_or(1.0);
            return Some(Range { from, to, multiplier, has_step: range.get("step").is_some() });
        }
        let (from, to) = list.split(',').next()?.split_once("..")?;
        Some(Range { from: from.parse().ok()?, to: to.parse().ok()?, multiplier: 1.0, has_step: list.contains(',') })
    }

    /// The template with ranges written out, and wildcards as plain `{param}`. The lists that it names join the registry.
    fn rewrite(&self, template: &str, draft: &mut Draft) -> String {
        let slot = |found: &Captures| {
            let (name, param, list) = (&found[1], param_of(found), self.lists.get(&found[1]));
            if let Some(Range { from, to, multiplier, has_step }) = self.range(name) {
                if has_step {
                    draft.note(format!("the step of `{name}`; any number in its range is taken"));
                }
                let factor = if multiplier == 1.0 { String::new() } else { format!("*{multiplier}") };
                return format!("{{{from}..{to}{factor}:{param}}}");
            }
            match list {
                Some(list) if list["wildcard"] == true => return format!("{{{param}}}"),
                Some(_) => {}
                None => draft.note(format!(
                    "the values of `{name}`, which Home Assistant supplies; fill the list, or send them with each request"
                )),
            }
            let entry = |entry: &Value| match entry.get("in") {
                Some(say) => json!({"value": entry.get("out").unwrap_or(say), "say": [say]}),
                None => entry.clone(),
            };
            draft.top.entry("lists").or_insert(json!({}))[name] = self.values(name).iter().map(entry).collect();
            format!("{{{name}:{param}}}")
        };
        self.slot.replace_all(template, slot).into_owned()
    }
}

fn param_of<'a>(slot: &'a Captures) -> &'a str {
    slot.get(2).map_or(&slot[1], |param| param.as_str())
}

/// For a param that has these values. A wildcard, or a list that is filled later, has none and is text.
fn schema_of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Value {
    let schema = |value: &Value| match value {
        Value::Number(_) => json!({"type": "number", "minimum": value, "maximum": value}),
        Value::Bool(_) => json!({"type": "boolean"}),
        Value::String(_) => json!({"type": "string"}),
        _ => json!({}),
    };
    values.into_iter().map(schema).reduce(|all, next| either(&all, &next)).unwrap_or(json!({"type": "string"}))
}

/// For a param that two slots fill differently, and so must take what either gives.
fn either(first: &Value, second: &Value) -> Value {
    let bound = |key: &str, pick: fn(f64, f64) -> f64| Some(pick(first[key].as_f64()?, second[key].as_f64()?));
    match (bound("minimum", f64::min), bound("maximum", f64::max)) {
        (Some(minimum), Some(maximum)) => json!({"type": "number", "minimum": minimum, "maximum": maximum}),
        _ if first == second => first.clone(),
        _ => json!({}),
    }
}
