//! The JSON Schema of `registry.yaml`, for editors, generated from its types.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::spec::RegistrySpec;
use super::{At, Entries};

pub fn schema() -> Value {
    let mut schema = schemars::schema_for!(RegistrySpec).to_value();
    loosen(&mut schema);
    for (name, definition) in schema["$defs"].as_object_mut().into_iter().flatten() {
        let first_field = definition["properties"].as_object().and_then(|fields| fields.values().next().cloned());
        if let Some(alone) = first_field.filter(|_| name.ends_with('?')) {
            *definition = json!({"anyOf": [definition.take(), alone]});
        }
    }
    schema
}

/// Allows what the decoder does: any scalar as text, and a lone item as a list. Unknown keys are refused.
fn loosen(schema: &mut Value) {
    let Some(members) = schema.as_object_mut() else { return };
    for (key, inner) in members.iter_mut() {
        match (key.as_str(), inner) {
            ("properties" | "$defs", Value::Object(named)) => named.values_mut().for_each(loosen),
            ("anyOf", Value::Array(branches)) => branches.iter_mut().for_each(loosen),
            ("items" | "additionalProperties", inner) => loosen(inner),
            _ => {}
        }
    }
    members.remove("default");
    if members.contains_key("properties") {
        members.insert("additionalProperties".into(), false.into());
    }
    let is = |name: &str| members.get("type").is_some_and(|kind| kind == name || kind[0] == name);
    if is("string") && !members.contains_key("enum") && !members.contains_key("const") {
        members.insert("type".into(), json!(["string", "number", "boolean"]));
    } else if is("array") {
        *schema = json!({"description": members.remove("description").unwrap_or("".into()), "anyOf": [members, members["items"]]});
    }
}

impl<T: JsonSchema> JsonSchema for At<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("At{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

impl<T: JsonSchema> JsonSchema for Entries<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Entries{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object", "additionalProperties": generator.subschema_for::<T>()})
    }
}
