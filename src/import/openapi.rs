//! An OpenAPI 3 document: a tool for each operation, which runs it over HTTP.

use serde_json::{Map, Value, json};

use super::{Draft, items, members, push};
use crate::catalog::keywords::{each_schema, leave_defaults_to_receiver, referred};

const METHODS: [&str; 5] = ["get", "post", "put", "patch", "delete"];
const SCHEMAS: &str = "#/components/schemas/";

pub fn add(draft: &mut Draft, document: &Value) {
    let server = document["servers"][0]["url"].as_str().filter(|url| url.starts_with("http") && !url.contains('{'));
    if server.is_none() {
        draft.note("the server's address; set the environment variable API_URL".into());
    }
    if document["components"].get("securitySchemes").is_some() {
        draft.note(
            "authentication; add a header such as `Authorization: 'Bearer {{ env.API_TOKEN }}'` to each `http`".into(),
        );
    }
    for (path, item) in members(&document["paths"]) {
        for (method, operation) in members(item).filter(|(method, _)| METHODS.contains(&method.as_str())) {
            let name =
                operation["operationId"].as_str().map_or_else(|| identifier(&format!("{method} {path}")), String::from);
            let url = format!("{}{path}", server.unwrap_or("{{ env.API_URL }}").trim_end_matches('/'));
            let mut call = Operation {
                document,
                schema: json!({"type": "object", "properties": {}}),
                http: json!({"method": method.to_uppercase(), "url": url}),
                skipped: Vec::new(),
            };
            items(&item["parameters"])
                .iter()
                .chain(items(&operation["parameters"]))
                .for_each(|parameter| call.add_parameter(referred(parameter, document)));
            call.add_body(referred(&operation["requestBody"], document));
            call.skipped.iter().for_each(|what| draft.note(format!("{what} of {name}")));

            let tool = draft.tool(&name);
            tool["description"] =
                operation["summary"].as_str().or(operation["description"].as_str()).unwrap_or_default().into();
            tool["parameters"] = self_contained(call.schema, document);
            // Many a search is a POST.
            if method != "post" {
                tool["read_only"] = (method == "get").into();
            }
            tool["confirm"] = (method != "get").into();
            tool["run"] = json!({"http": call.http, "idempotent": method == "get"});
        }
    }
}

struct Operation<'a> {
    document: &'a Value,
    schema: Value,
    http: Value,
    skipped: Vec<String>,
}

impl Operation<'_> {
    /// Declares a param, and returns the template for its value.
    fn declare(&mut self, name: &str, schema: &Value, required: bool) -> String {
        let param = identifier(name);
        self.schema["properties"][&param] = if schema.is_object() { schema.clone() } else { json!({}) };
        if required {
            push(&mut self.schema["required"], param.clone().into());
        }
        format!("{{{{ {param} }}}}")
    }

    fn add_parameter(&mut self, parameter: &Value) {
        let (name, place) =
            (parameter["name"].as_str().unwrap_or_default(), parameter["in"].as_str().unwrap_or_default());
        let mut schema = referred(&parameter["schema"], self.document).clone();
        if place == "cookie" || schema["type"] == "array" || schema["type"] == "object" {
            return self.skipped.push(format!("the {place} parameter `{name}`"));
        }
        parameter.get("description").into_iter().for_each(|description| schema["description"] = description.clone());
        let (value, url) = (
            self.declare(name, &schema, place == "path" || parameter["required"] == true),
            self.http["url"].as_str().unwrap_or_default(),
        );
        match place {
            "path" => self.http["url"] = url.replace(&format!("{{{name}}}"), &value).into(),
            "query" => {
                self.http["url"] = format!("{url}{}{name}={value}", if url.contains('?') { '&' } else { '?' }).into()
            }
            _ => self.http["headers"][name] = value.into(),
        }
    }

    fn add_body(&mut self, body: &Value) {
        let schema = referred(&body["content"]["application/json"]["schema"], self.document);
        if schema.get("properties").is_some() {
            for (name, property) in members(&schema["properties"]).filter(|(_, property)| property["readOnly"] != true)
            {
                self.http["json"][name] =
                    self.declare(name, property, items(&schema["required"]).contains(&json!(name))).into();
            }
        } else if schema.is_object() {
            self.http["json"] = self.declare("body", schema, body["required"] == true).into();
        } else if !body.is_null() {
            self.skipped.push("the body, which is not JSON,".into());
        }
    }
}

/// A name that a template can use.
fn identifier(name: &str) -> String {
    name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// `schema` with the components that it refers to as its own `$defs`.
fn self_contained(mut schema: Value, document: &Value) -> Value {
    let (mut definitions, mut wanted) = (Map::new(), Vec::new());
    localise(&mut schema, &mut wanted);
    while let Some(name) = wanted.pop() {
        if !definitions.contains_key(&name) {
            let mut definition = document["components"]["schemas"].get(&name).cloned().unwrap_or(json!({}));
            localise(&mut definition, &mut wanted);
            definitions.insert(name, definition);
        }
    }
    if !definitions.is_empty() {
        schema["$defs"] = definitions.into();
    }
    each_schema(&mut schema, "", &mut |members, _| admit_null(members));
    leave_defaults_to_receiver(&mut schema);
    schema
}

/// OpenAPI 3.0 writes "or null" as a flag, which JSON Schema lacks.
fn admit_null(schema: &mut Map<String, Value>) {
    if schema.shift_remove("nullable") != Some(true.into()) {
        return;
    }
    match schema.get("type").cloned() {
        Some(Value::String(kind)) => {
            schema["type"] = json!([kind, "null"]);
            schema.get_mut("enum").into_iter().for_each(|choices| push(choices, Value::Null));
        }
        Some(_) => {}
        None => {
            let description = schema.shift_remove("description").map(|text| ("description".into(), text));
            let either = ("anyOf".into(), json!([std::mem::take(schema), {"type": "null"}]));
            schema.extend(description.into_iter().chain([either]));
        }
    }
}

fn localise(value: &mut Value, wanted: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| localise(item, wanted)),
        Value::Object(members) => {
            if let Some(name) =
                members.get("$ref").and_then(|pointer| pointer.as_str()?.strip_prefix(SCHEMAS)).map(String::from)
            {
                members["$ref"] = format!("#/$defs/{name}").into();
                wanted.push(name);
            }
            // OpenAPI 3.0 writes an exclusive bound as a flag beside the bound.
            for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
                if members.get(flag).is_some_and(Value::is_boolean) && members.remove(flag) == Some(true.into()) {
                    members.remove(bound).into_iter().for_each(|limit| _ = members.insert(flag.into(), limit));
                }
            }
            members.values_mut().for_each(|member| localise(member, wanted));
        }
        _ => {}
    }
}
