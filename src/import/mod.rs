//! Converts other systems' tool and intent definitions to a registry.

mod home_assistant;
mod log;
mod openapi;
mod rasa;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};

use crate::catalog::Example;
use crate::files::{Source, table};
use crate::registry::{read_yaml, to_yaml};

const TEXT_COLUMNS: [&str; 6] = ["text", "sentence", "analysis", "example", "query", "句子"];
const TOOL_COLUMNS: [&str; 4] = ["tool", "intent", "label", "工具"];

/// The registry so far, and what has been left out of it.
#[derive(Default)]
struct Draft {
    top: Map<String, Value>,
    tools: Map<String, Value>,
    left_out: BTreeSet<String>,
}

/// The registry's YAML, and a note for each thing that it could not carry over. It is to be saved in `folder`.
pub fn convert(paths: &[PathBuf], folder: &Path) -> Result<(String, BTreeSet<String>)> {
    let (mut draft, mut sentences) = (Draft::default(), Vec::new());
    let is_log = |path: &&Path| has_ending(path, &["jsonl", "ndjson"]);
    let (logs, others): (Vec<_>, Vec<_>) = paths.iter().map(PathBuf::as_path).partition(is_log);
    for path in with_companions(&others)? {
        let source = Source::read(&path)?;
        draft.add(&source, &mut sentences).with_context(|| path.display().to_string())?;
    }
    // One Home Assistant file's rules and lists serve the others.
    home_assistant::add(&mut draft, &sentences);
    log::add(&mut draft, &logs)?;
    let left_out: String = draft.left_out.iter().map(|note| format!("\nnot carried over: {note}")).collect();
    ensure!(!draft.tools.is_empty(), "these files describe no tool{left_out}");
    let mut registry = json!({"version": 1});
    for path in logs {
        let (path, folder) = (std::path::absolute(path)?, std::path::absolute(folder.join("."))?);
        let pattern = glob::Pattern::escape(&path.strip_prefix(folder).unwrap_or(&path).to_string_lossy());
        push(&mut registry["learn_from"], pattern.into());
    }
    draft.top.into_iter().for_each(|(key, value)| registry[key] = value);
    registry["tools"] = draft.tools.into_values().collect();
    Ok((to_yaml(&registry), draft.left_out))
}

/// The files, with those in each folder and those that Home Assistant's sentences rely on, each once.
fn with_companions(paths: &[&Path]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let all = glob::glob(&format!("{}/**/*", glob::Pattern::escape(&path.to_string_lossy())))?;
            files.extend(all.flatten().filter(|file| has_ending(file, &["yaml", "yml", "json"])));
        } else {
            files.push(path.to_path_buf());
        }
    }
    let companions: Vec<_> = files.iter().flat_map(|file| home_assistant::companions(file)).collect();
    let mut seen = BTreeSet::new();
    let is_new = |file: &PathBuf| seen.insert(file.canonicalize().unwrap_or(file.clone()));
    Ok(companions.into_iter().chain(files).filter(is_new).collect())
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// `null`, or Rasa's name for that, which may have a part after a slash.
fn is_no_tool(name: &str) -> bool {
    name.is_empty() || name == "null" || name.split('/').next() == Some("out_of_scope")
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn push(list: &mut Value, item: Value) {
    match list {
        Value::Array(items) if items.contains(&item) => {}
        Value::Array(items) => items.push(item),
        empty => *empty = json!([item]),
    }
}

impl Draft {
    fn add(&mut self, source: &Source, sentences: &mut Vec<Value>) -> Result<()> {
        if has_ending(&source.path, &["csv", "tsv"]) {
            return self.add_table(&source.text);
        } else if has_ending(&source.path, &["md"]) {
            rasa::add(self, &rasa::from_markdown(&source.text)?);
            return Ok(());
        }
        let document: Value = serde_json::from_str(&source.text).or_else(|_| read_yaml(source))?;
        let has = |key: &str| !document[key].is_null();
        match () {
            () if has("openapi") => openapi::add(self, &document),
            () if has("swagger") => bail!("this is Swagger 2; convert it to OpenAPI 3 first"),
            () if has("nlu") => rasa::add(self, &document),
            () if home_assistant::is_own(&document) => {
                sentences.push(home_assistant::named_by_folder(document, &source.path))
            }
            () if document.is_array() || has("tools") => {
                items(document.get("tools").unwrap_or(&document)).iter().for_each(|tool| self.add_function(tool))
            }
            () => bail!("this is not a tool list, an OpenAPI document, Home Assistant sentences or Rasa NLU data"),
        }
        Ok(())
    }

    fn tool(&mut self, name: &str) -> &mut Value {
        let name = name.trim_start_matches('/').split_whitespace().collect::<Vec<_>>().join("_");
        self.tools.entry(&name).or_insert(json!({"name": name}))
    }

    fn note(&mut self, note: String) {
        self.left_out.insert(note);
    }

    fn add_example(&mut self, tool: &str, example: String) {
        let list = if is_no_tool(tool) {
            self.top.entry("out_of_scope").or_insert(Value::Null)
        } else {
            &mut self.tool(tool)["examples"]
        };
        push(list, example.into());
    }

    /// A tool as OpenAI, Anthropic or MCP writes one.
    fn add_function(&mut self, offered: &Value) {
        let function = offered.get("function").unwrap_or(offered);
        let schema = ["parameters", "input_schema", "inputSchema"].into_iter().find_map(|key| function.get(key));
        let is_built_in = schema.is_none() && offered.get("type").is_some_and(|kind| kind != "function");
        let Some(name) = function["name"].as_str().filter(|_| !is_built_in) else {
            return self.note(format!("a tool of type {}, which is no function", offered["type"]));
        };
        let tool = self.tool(name);
        let read_only = function["annotations"].get("readOnlyHint").filter(|hint| hint.is_boolean());
        [("description", function.get("description")), ("read_only", read_only), ("parameters", schema)]
            .into_iter()
            .for_each(|(key, value)| value.into_iter().for_each(|value| tool[key] = value.clone()));
    }

    fn add_table(&mut self, text: &str) -> Result<()> {
        let rows = table::read(text, &TEXT_COLUMNS)?.rows;
        ensure!(
            rows.iter().flat_map(|(_, cells)| cells).any(|(heading, _)| TOOL_COLUMNS.contains(&&**heading)),
            "no row has a `tool`"
        );
        for (line, cells) in rows {
            let cell = |headings: &[&str]| {
                cells.iter().find(|(heading, _)| headings.contains(&&**heading)).map(|(_, cell)| cell.as_str())
            };
            for (heading, _) in cells
                .iter()
                .filter(|(heading, _)| !TEXT_COLUMNS.contains(&&**heading) && !TOOL_COLUMNS.contains(&&**heading))
            {
                self.note(format!("the column `{heading}`"));
            }
            match (cell(&TEXT_COLUMNS), cell(&TOOL_COLUMNS)) {
                // Without a mark, brackets are only text.
                (Some(text), Some(tool)) if text.contains("](") => self.add_example(tool, text.into()),
                (Some(text), Some(tool)) => {
                    self.add_example(tool, Example::unmarked(text).written(&Default::default()))
                }
                (Some(_), None) => {
                    self.note(format!("line {line}, whose `tool` is blank; write `out_of_scope` there if none fits"))
                }
                (None, _) => self.note(format!("line {line}, which has no text")),
            }
        }
        Ok(())
    }
}
