//! Writes a server's tools into the registry, as if its author had.

use rmcp::model::Tool;
use serde_json::Value;

use crate::catalog::keywords::leave_defaults_to_receiver;
use crate::registry::spec::{McpServerSpec, Text, ToolSpec};
use crate::registry::{At, Problem, Registry};
use crate::text::{hash_pair, hash_text};

/// An entry named `server.tool`, or one whose `run.mcp` is that, adds to what the server says.
pub fn add_tools(registry: &mut Registry, server: &Text, spec: &McpServerSpec, listing: Result<Vec<Tool>, String>) {
    let (problems, tools, place) = (&mut registry.problems, registry.spec.tools.get_or_insert_default(), server.place);
    if spec.command.is_empty() == spec.url.is_none() || server.contains(['.', ' ']) {
        problems.add(
            Problem::error(place, "an MCP server needs a name without `.`, and either `command` or `url`")
                .help("write `name: {command: [program, word]}`"),
        );
    }
    let is_up = listing.is_ok();
    let listed = listing.unwrap_or_else(|cause| {
        problems.add(
            Problem::warning(place, format!("the tools of `{}` are missing: {cause}", server.value))
                .help("a daemon adds them once it answers"),
        );
        Vec::new()
    });
    registry.brought_in = hash_pair(registry.brought_in, hash_text(&serde_json::json!(listed).to_string()));
    let source = |entry: &ToolSpec| match &entry.run {
        Some(run) if !run.command.is_empty() || run.http.is_some() => None,
        run => Some(run.as_ref().and_then(|run| run.mcp.clone()).unwrap_or(entry.name.clone()).value),
    };
    let mut usable = Vec::new();
    for tool in &listed {
        let (name, schema) = (format!("{}.{}", server.value, tool.name), Value::Object((*tool.input_schema).clone()));
        if name.contains(char::is_whitespace)
            || schema["type"] != "object"
            || jsonschema::options().build(&schema).is_err()
        {
            problems.add(
                Problem::warning(place, format!("`{name}` is left out: its name or schema is invalid"))
                    .help("tell the server's authors"),
            );
            continue;
        }
        if tools.iter().all(|entry| source(entry).as_ref() != Some(&name) && *entry.name != name) {
            tools
                .push(At { value: ToolSpec { name: At { value: name.clone(), place }, ..ToolSpec::default() }, place });
        }
        let hint = tool.annotations.as_ref().and_then(|hints| hints.read_only_hint);
        let is_harmless = spec.trust_read_only && hint == Some(true);
        for At { value: entry, .. } in tools.iter_mut().filter(|entry| source(entry).as_ref() == Some(&name)) {
            if entry.description.is_empty() {
                entry.description = tool.description.as_deref().unwrap_or_default().into();
            }
            if entry.params.0.is_empty() {
                let mut value = schema.clone();
                leave_defaults_to_receiver(&mut value);
                entry.parameters.get_or_insert(At { value, place });
            }
            entry.read_only = entry.read_only.or(hint);
            entry.confirm.get_or_insert(!is_harmless && entry.confirm_when.0.is_empty());
            entry.run.get_or_insert_default().value.mcp = Some(At { value: name.clone(), place });
        }
        usable.push(name);
    }
    // Without the server's word on its params, an entry's templates mean nothing.
    tools.retain(|entry| {
        let is_orphan = source(entry)
            .is_some_and(|name| name.starts_with(&format!("{}.", server.value)) && !usable.contains(&name));
        if is_orphan && is_up {
            let help = crate::registry::did_you_mean(&entry.name, usable.iter().map(String::as_str));
            problems.add(
                Problem::warning(
                    entry.name.place,
                    format!("`{}` has no such tool, so this entry is left out", server.value),
                )
                .help(help),
            );
        }
        !is_orphan
    });
}
