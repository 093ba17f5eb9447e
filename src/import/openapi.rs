//! An OpenAPI 3 document: a tool for each operation, which runs it over HTTP.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::{Draft, items, members, push};
use crate::args::as_text;
use crate::catalog::keywords::{each_schema, leave_defaults_to_receiver, referred};

const METHODS: [&str; 5] = ["get", "post", "put", "patch", "delete"];
const NOT_IN_QUERY_NAME: &AsciiSet = &CONTROLS.add(b' ').add(b'&').add(b'=').add(b'#').add(b'%').add(b'{').add(b'+');
const SCHEMAS: &str = "#/components/schemas/";

pub fn add(draft: &mut Draft, document: &Value) {
    if document["components"].get("securitySchemes").is_some() {
        draft.note(
            "authentication; add a header such as `Authorization: 'Bearer {{ env.API_TOKEN }}'` to each `http`".into(),
        );
    }
    for (path, item) in members(&document["paths"]) {
        for (method, operation) in members(item).filter(|(method, _)| METHODS.contains(&method.as_str())) {
            let name =
                operation["operationId"].as_str().map_or_else(|| words(&format!("{method} {path}")), String::from);
            let server =
                [operation, item, document].into_iter().find_map(|holder| holder["servers"].get(0)).and_then(address);
            if server.is_none() {
                draft.note("the server's address; set the environment variable API_URL".into());
            }
            let url = format!("{}{path}", server.as_deref().unwrap_or("{{ env.API_URL }}").trim_end_matches('/'));
            let mut call = Operation {
                document,
                schema: json!({"type": "object", "properties": {}}),
                http: json!({"method": method.to_uppercase(), "url": url}),
                skipped: Vec::new(),
            };
            parameters(item, operation, document).for_each(|parameter| call.add_parameter(parameter));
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

/// A server's URL with the defaults of its variables, if that is a whole address.
fn address(server: &Value) -> Option<String> {
    let mut url = server["url"].as_str()?.to_owned();
    for (name, variable) in members(&server["variables"]) {
        url = url.replace(&format!("{{{name}}}"), &as_text(variable.get("default")?));
    }
    (url.starts_with("http") && !url.contains('{')).then_some(url)
}

/// The path's parameters and the operation's, which replace those of the same name and place.
fn parameters<'a>(path: &'a Value, operation: &'a Value, document: &'a Value) -> impl Iterator<Item = &'a Value> {
    let of = move |holder: &'a Value| items(&holder["parameters"]).iter().map(move |one| referred(one, document));
    let is_kept = move |one: &&Value| of(operation).all(|own| own["name"] != one["name"] || own["in"] != one["in"]);
    of(path).filter(is_kept).chain(of(operation))
}

struct Operation<'a> {
    document: &'a Value,
    schema: Value,
    http: Value,
    skipped: Vec<String>,
}

impl Operation<'_> {
    /// Declares a param, and returns its name. One that is taken gets its `place` in front.
    fn declare(&mut self, name: &str, place: &str, schema: &Value, required: bool) -> String {
        let mut param = identifier(name);
        while self.schema["properties"].get(&param).is_some() {
            param = format!("{place}_{param}");
        }
        self.schema["properties"][&param] = if schema.is_object() { schema.clone() } else { json!({}) };
        if required {
            push(&mut self.schema["required"], param.clone().into());
        }
        param
    }

    /// Whether the schema, or a branch of it, has this type. "Or null" is often written as a second branch.
    fn has_type(&self, schema: &Value, wanted: &str) -> bool {
        let branches = ["anyOf", "oneOf", "allOf"].into_iter().flat_map(|key| items(&schema[key]));
        let mut types = [schema].into_iter().chain(branches).map(|one| &referred(one, self.document)["type"]);
        types.any(|ty| ty == wanted || items(ty).iter().any(|ty| ty == wanted))
    }

    fn add_parameter(&mut self, parameter: &Value) {
        let [name, place, style] = ["name", "in", "style"].map(|key| parameter[key].as_str().unwrap_or_default());
        let mut schema = referred(&parameter["schema"], self.document).clone();
        let is_array = self.has_type(&schema, "array");
        if place == "cookie" || self.has_type(&schema, "object") || is_array && matches!(style, "label" | "matrix") {
            return self.skipped.push(format!("the {place} parameter `{name}`"));
        }
        parameter.get("description").into_iter().for_each(|description| schema["description"] = description.clone());
        let param = self.declare(name, place, &schema, place == "path" || parameter["required"] == true);
        let key = utf8_percent_encode(name, NOT_IN_QUERY_NAME).to_string();
        let is_exploded = parameter["explode"].as_bool().unwrap_or(matches!(style, "" | "form"));
        let separator = match style {
            _ if place == "query" && is_exploded => format!("&{key}="),
            "spaceDelimited" => "%20".into(),
            "pipeDelimited" => "%7C".into(),
            _ => ",".into(),
        };
        let prefix = if place == "query" { format!("{key}=") } else { String::new() };
        let value = if is_array {
            // The prefix is inside the loop, so that an empty array leaves nothing.
            let joint = format!("{{% if loop.first %}}{prefix}{{% else %}}{separator}{{% endif %}}");
            format!("{{% for item in {param} %}}{joint}{{{{ item }}}}{{% endfor %}}")
        } else {
            prefix + &placeholder(&param)
        };
        let url = self.http["url"].as_str().unwrap_or_default();
        match place {
            "path" => self.http["url"] = url.replace(&format!("{{{name}}}"), &value).into(),
            "query" => self.http["url"] = format!("{url}{}{value}", if url.contains('?') { '&' } else { '?' }).into(),
            _ => self.http["headers"][name] = value.into(),
        }
    }

    fn add_body(&mut self, body: &Value) {
        let essence = |media_type: &str| media_type.split(';').next().unwrap_or_default().trim().to_lowercase();
        let find =
            |fits: fn(&str) -> bool| members(&body["content"]).find(|(media_type, _)| fits(&essence(media_type)));
        let json = find(|kind| kind == "application/json")
            .or_else(|| find(|kind| kind.ends_with("+json") && !kind.contains('*')));
        let Some((media_type, content)) = json else {
            return self.skipped.extend((!body.is_null()).then(|| "the body, which is not JSON,".into()));
        };
        if media_type != "application/json" {
            self.http["headers"]["Content-Type"] = media_type.as_str().into();
        }
        let schema = referred(&content["schema"], self.document);
        if schema.get("properties").is_none() {
            self.http["json"] = placeholder(&self.declare("body", "json", schema, body["required"] == true)).into();
        }
        for (name, property) in members(&schema["properties"]).filter(|(_, property)| property["readOnly"] != true) {
            let param = self.declare(name, "body", property, items(&schema["required"]).contains(&json!(name)));
            self.http["json"][name] = placeholder(&param).into();
        }
    }
}

fn placeholder(param: &str) -> String {
    format!("{{{{ {param} }}}}")
}

fn words(text: &str) -> String {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// A name that a template can use.
fn identifier(name: &str) -> String {
    const RESERVED: [&str; 12] =
        ["true", "false", "none", "not", "and", "or", "in", "is", "if", "else", "loop", "self"];
    let name = words(name);
    let is_usable = name.starts_with(char::is_alphabetic) && !RESERVED.contains(&name.to_lowercase().as_str());
    if is_usable { name } else { format!("_{name}") }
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
