//! Compiles a tool's JSON Schema `parameters` to the same model as `params`.

use serde_json::{Value, json};

use super::keywords::{RECEIVER_DEFAULT, has_secret, has_unclear_mark, is_marked_secret, referred, shown};
use crate::args::{Kind, Param, Signature, Type};
use crate::grammar::ListsBuilder;
use crate::registry::{At, Place, Problem, Problems};

/// Below this depth, and past this many types, values are left to the validator alone. References may loop.
const DEEPEST: usize = 8;
const MOST_TYPES: usize = 2000;

pub fn signature(written: &At<Value>, lists: &mut ListsBuilder, problems: &mut Problems) -> Signature {
    let mut root = written.value.clone();
    let Some(members) = root.as_object_mut().filter(|members| members.get("type").is_none_or(|kind| kind == "object"))
    else {
        let problem = Problem::error(written.place, "`parameters` must be the schema of an object");
        problems.add(problem.help("write `{type: object, properties: {…}}`"));
        return Signature::default();
    };
    members.entry("type").or_insert("object".into());
    members.entry("properties").or_insert(json!({}));
    if has_unclear_mark(&root) {
        problems.add(
            Problem::error(written.place, "a `secret` here is neither true nor false").help("write `secret: true`"),
        );
    }
    // The binder checks formats itself, and writes a time without the offset that RFC 3339 wants.
    let validator = jsonschema::options().should_validate_formats(false).build(&root).map_err(|error| {
        let message = format!("invalid JSON Schema at `{}`: {error}", error.instance_path());
        Problem::error(written.place, message).help("correct it; a `$ref` must point inside this schema")
    });
    let mut compiler = Compiler { root: &root, lists, budget: MOST_TYPES };
    let params = compiler.params(compiler.follow(&root), 0);
    let others = &root["additionalProperties"];
    let takes_others = others == true || others.is_object() || root["patternProperties"].is_object();
    Signature {
        // An argument without a param is masked only beside a param that is secret.
        is_open: takes_others && (!has_secret(&root, &root) || params.iter().any(Param::holds_secret)),
        params,
        schema: problems.accept(validator).map(|validator| (shown(&root), validator)),
        ..Signature::default()
    }
}

struct Compiler<'a, 'l> {
    root: &'a Value,
    lists: &'a mut ListsBuilder<'l>,
    budget: usize,
}

impl<'a> Compiler<'a, '_> {
    /// The schema behind references, and behind "this or null".
    fn follow(&self, mut schema: &'a Value) -> &'a Value {
        for _ in 0..DEEPEST {
            let target = schema["$ref"].as_str().and_then(|pointer| self.root.pointer(pointer.strip_prefix('#')?));
            let branches = ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
            let mut branches = branches.filter(|branch| branch["type"] != "null" && schema["type"].is_null());
            match (target, branches.next(), branches.next()) {
                (Some(next), ..) | (_, Some(next), None) => schema = next,
                _ => break,
            }
        }
        schema
    }

    fn params(&mut self, object: &'a Value, depth: usize) -> Vec<Param> {
        let parts: Vec<_> =
            object["allOf"].as_array().into_iter().flatten().map(|part| self.follow(part)).chain([object]).collect();
        let required: Vec<_> =
            parts.iter().filter_map(|part| part["required"].as_array()).flatten().filter_map(Value::as_str).collect();
        let declared = parts
            .iter()
            .filter_map(|part| part["properties"].as_object())
            .flatten()
            .map(|(name, schema)| (name.as_str(), schema));
        let mut params = Vec::<Param>::new();
        for (name, schema) in declared.chain(required.iter().filter(|_| depth == 0).map(|name| (*name, &Value::Null))) {
            if params.iter().all(|param| param.name != name) {
                let target = self.follow(schema);
                let member = |key: &str| [&schema[key], &target[key]].into_iter().find(|value| !value.is_null());
                let ty = self.compile(schema, depth + 1);
                params.push(Param {
                    name: name.into(),
                    description: member("description").and_then(Value::as_str).unwrap_or_default().into(),
                    secret: self.is_secret(schema, &ty),
                    required: required.contains(&name),
                    default: member("default").cloned(),
                    receiver_default: member(RECEIVER_DEFAULT).cloned(),
                    prefer: member("prefer").and_then(|tense| serde_json::from_value(tense.clone()).ok()),
                    ty,
                    ..Param::default()
                });
            }
        }
        params
    }

    /// Whether the whole value must be hidden: it is marked, or holds a secret that no member of `ty` stands for.
    fn is_secret(&self, written: &'a Value, ty: &Type) -> bool {
        let schema = self.follow(written);
        let mut beside_members = schema.as_object().into_iter().flatten().filter(|(key, _)| *key != "properties");
        match &ty.kind {
            _ if is_marked_secret(written) || is_marked_secret(schema) => true,
            Kind::Array(item) if schema["prefixItems"].is_null() => self.is_secret(&schema["items"], item),
            Kind::Object(members) if !members.is_empty() => beside_members.any(|(_, part)| has_secret(part, self.root)),
            _ => has_secret(written, self.root),
        }
    }

    fn compile(&mut self, written: &'a Value, depth: usize) -> Type {
        let schema = self.follow(written);
        self.budget = self.budget.saturating_sub(1);
        let choices = schema["enum"]
            .as_array()
            .into_iter()
            .flatten()
            .chain(schema.get("const"))
            .filter(|choice| !choice.is_null());
        let choices: Vec<_> = choices.collect();
        let names: Vec<_> = match &schema["type"] {
            Value::Array(names) => names.iter().filter_map(Value::as_str).filter(|name| *name != "null").collect(),
            Value::Null if !choices.is_empty() && choices.iter().all(|choice| choice.is_string()) => vec!["string"],
            Value::Null if schema["properties"].is_object() => vec!["object"],
            name => name.as_str().into_iter().collect(),
        };
        let kind = match (&names[..], schema["format"].as_str()) {
            _ if depth > DEEPEST || self.budget == 0 => Kind::Any,
            (["string"], Some("date")) => Kind::Date,
            (["string"], Some("time")) => Kind::Time,
            (["string"], Some("date-time")) => Kind::Datetime,
            (["string"], Some("rrule" | "recurrence")) => Kind::Recurrence,
            (["string"], Some("email")) => Kind::Email,
            (["string"], Some("uri" | "url")) => Kind::Url,
            (["string"], _) => Kind::String,
            (["integer"], _) => Kind::Integer,
            (["number"], _) => Kind::Number,
            (["boolean"], _) => Kind::Boolean,
            (["array"], _) => Kind::Array(Box::new(self.compile(&schema["items"], depth + 1))),
            (["object"], _) if schema["additionalProperties"].is_object() || schema["additionalProperties"] == true => {
                Kind::Object(Vec::new())
            }
            (["object"], _) => Kind::Object(self.params(schema, depth)),
            _ => Kind::Any,
        };
        let words: Vec<_> = choices.iter().filter_map(|choice| choice.as_str().map(String::from)).collect();
        Type {
            list: (matches!(kind, Kind::String) && !words.is_empty()).then(|| self.lists.add_enum(words)),
            choices: choices.iter().filter_map(|choice| choice.as_f64()).collect(),
            minimum: schema["minimum"].as_f64(),
            maximum: schema["maximum"].as_f64(),
            // The validator enforces any pattern. One that also compiles here can find its value in a sentence.
            pattern: schema["pattern"].as_str().filter(|_| matches!(kind, Kind::String)).and_then(|pattern| {
                super::regexes::value_pattern(&At { value: pattern.into(), place: Place::default() }).ok()
            }),
            nullable: takes_null(written) || takes_null(referred(written, self.root)),
            kind,
        }
    }
}

fn takes_null(schema: &Value) -> bool {
    let mut branches = ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    let names_null = schema["type"].as_array().is_some_and(|names| names.contains(&json!("null")));
    let lists_null = schema["enum"].as_array().is_none_or(|choices| choices.contains(&Value::Null));
    schema["type"] == "null" || names_null && lists_null || branches.any(takes_null)
}
