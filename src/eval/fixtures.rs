//! Reads fixtures from JSON lines, YAML and CSV.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::api::{Op, Request, Status};
use crate::args::Args;
use crate::files::{Source, table};
use crate::registry::{At, read_yaml};
use crate::tiers::Tier;

const EXTENSIONS: [&str; 6] = ["jsonl", "ndjson", "yaml", "yml", "csv", "tsv"];
/// The columns of a sheet that are read.
const COLUMNS: [&str; 16] = [
    "text",
    "tool",
    "args",
    "calls",
    "tier",
    "status",
    "turns",
    "result",
    "tools",
    "lists",
    "max_tier",
    "now",
    "timezone",
    "role",
    "user",
    "conversation",
];

#[derive(Debug)]
pub struct Fixture {
    /// Its file and line.
    pub place: String,
    pub request: Request,
    /// Empty if no call may be ready; None if the fixture does not say.
    pub calls: Option<Vec<Expected>>,
    /// The costliest tier that may answer.
    pub tier: Option<Tier>,
    pub status: Option<Status>,
    /// What its call is taken to have returned, for later turns to pick from.
    pub result: Option<Value>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    pub tool: String,
    pub args: Option<Args>,
}

pub fn load(paths: &[PathBuf]) -> Result<Vec<Fixture>> {
    let mut fixtures = Vec::new();
    for path in paths.iter().map(|path| files(path)).collect::<Result<Vec<_>>>()?.concat() {
        let source = Source::read(&path)?;
        for (line, fields) in records(&source).with_context(|| path.display().to_string())? {
            let place = format!("{}:{line}", path.display());
            fixtures.extend(
                turns(&place, fields)
                    .into_iter()
                    .map(|(place, fields)| Fixture::new(place.clone(), fields).context(place))
                    .collect::<Result<Vec<_>>>()?,
            );
        }
    }
    ensure!(!fixtures.is_empty(), "found no fixtures; they are files that end in .{}", EXTENSIONS.join(", ."));
    Ok(fixtures)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
    let mut entries: Vec<_> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    // A corpus keeps its registry beside its sentences, and editors leave hidden files.
    let is_other = |name: &str| name.starts_with(['.', '~']) || name.starts_with("registry.");
    entries.retain(|entry| !is_other(&entry.file_name().unwrap_or_default().to_string_lossy()));
    // A folder below with a registry of its own is another product's.
    let is_own_folder = |entry: &Path| entry.is_dir() && !entry.join("registry.yaml").exists();
    entries.retain(|entry| is_own_folder(entry) || entry.is_file() && EXTENSIONS.contains(&&*extension(entry)));
    entries.sort();
    Ok(entries.iter().map(|entry| files(entry)).collect::<Result<Vec<_>>>()?.concat())
}

/// Each fixture's line and fields.
fn records(source: &Source) -> Result<Vec<(usize, Value)>> {
    match &*extension(&source.path) {
        "yaml" | "yml" => {
            let items: Vec<At<Value>> = read_yaml(source)?;
            let newlines: Vec<_> = memchr::memchr_iter(b'\n', source.text.as_bytes()).collect();
            let line = |offset: usize| 1 + newlines.partition_point(|newline| *newline < offset);
            Ok(items.into_iter().map(|item| (line(item.place.offset()), item.value)).collect())
        }
        "csv" | "tsv" => {
            let table = table::read(&source.text, &["text"])?;
            check_headings(&table.headings)?;
            let record = |(line, cells)| Ok((line, from_cells(cells).with_context(|| format!("line {line}"))?));
            table.rows.into_iter().map(record).collect()
        }
        _ => {
            let lines = source.text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty());
            lines
                .map(|(text, line)| {
                    Ok((line, serde_json::from_str(text).with_context(|| format!("line {line} is not JSON"))?))
                })
                .collect()
        }
    }
}

/// A sheet may have columns of its own. One that is nearly a fixture's would leave something unchecked.
fn check_headings(headings: &[String]) -> Result<()> {
    for heading in headings.iter().filter(|heading| !COLUMNS.contains(&heading.as_str())) {
        let is_meant = |column: &&str| heading.len() > 2 && strsim::osa_distance(heading, column) == 1;
        let mut lacking = COLUMNS.into_iter().filter(|column| headings.iter().all(|other| other != column));
        if let Some(column) = lacking.find(|column| is_meant(column) || *column == "args" && heading == "arguments") {
            bail!("the column `{heading}` is no field of a fixture; name it `{column}`, or less like that");
        }
    }
    let expects = |heading: &String| ["tool", "calls", "status", "turns"].contains(&heading.as_str());
    ensure!(headings.iter().any(expects), "no column says what to expect; name one `tool`");
    Ok(())
}

/// An empty `tool` cell means no tool.
fn from_cells(cells: Vec<(String, String)>) -> Result<Value> {
    let mut fields = Map::new();
    for (heading, cell) in cells.into_iter().filter(|(heading, _)| COLUMNS.contains(&heading.as_str())) {
        let value = match &*heading {
            "args" | "calls" | "tools" | "lists" | "turns" | "result" => {
                serde_json::from_str(&cell).with_context(|| format!("`{heading}` is not JSON"))?
            }
            "tier" | "max_tier" | "status" => cell.to_lowercase().into(),
            "tool" if cell.eq_ignore_ascii_case("null") => Value::Null,
            _ => cell.into(),
        };
        fields.insert(heading, value);
    }
    if !fields.contains_key("calls") && !fields.contains_key("status") {
        fields.entry("tool").or_insert(Value::Null);
    }
    Ok(fields.into())
}

/// A fixture with `turns` is one for each, in a conversation of their own. Its other fields apply to all.
fn turns(place: &str, mut fields: Value) -> Vec<(String, Value)> {
    let Some(Value::Array(turns)) = fields.as_object_mut().and_then(|fields| fields.remove("turns")) else {
        return vec![(place.into(), fields)];
    };
    fields["conversation"] = place.into();
    let turn = |(mut turn, number): (Value, usize)| {
        if let Some((own, shared)) = turn.as_object_mut().zip(fields.as_object()) {
            shared.iter().for_each(|(key, value)| _ = own.entry(key).or_insert(value.clone()));
        }
        (format!("{place} turn {number}"), turn)
    };
    turns.into_iter().zip(1..).map(turn).collect()
}

impl Fixture {
    fn new(place: String, fields: Value) -> Result<Self> {
        fn take<T: DeserializeOwned>(fields: &mut Map<String, Value>, key: &str) -> Result<Option<T>> {
            serde_json::from_value(fields.remove(key).unwrap_or_default()).with_context(|| format!("`{key}`"))
        }
        let Value::Object(mut fields) = fields else {
            bail!("a fixture is an object, such as {}", json!({"text": "hello", "tool": null}))
        };
        fields.remove("note");
        let says_no_tool = fields.get("tool").is_some_and(Value::is_null).then(Vec::new);
        let (tool, args) = (take(&mut fields, "tool")?, take(&mut fields, "args")?);
        let calls = take(&mut fields, "calls")?.or(tool.map(|tool| vec![Expected { tool, args }])).or(says_no_tool);
        let (result, tier, status) =
            (fields.remove("result"), take(&mut fields, "tier")?, take(&mut fields, "status")?);
        let request: Request = serde_json::from_value(fields.into())?;
        ensure!(request.text.is_some(), "the fixture has no `text`");
        ensure!(request.op == Op::Route, "a fixture only routes, so it takes no `op`");
        ensure!(
            calls.is_some() || status.is_some(),
            "the fixture expects nothing; add `tool`, or `tool: null` for no call"
        );
        Ok(Self { place, request, calls, tier, status, result })
    }
}
