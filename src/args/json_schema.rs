//! A signature as JSON Schema, for models and hosts.

use serde_json::{Map, Value, json};

use super::{Kind, Param, Signature, Type};
use crate::grammar::KnownLists;

/// A longer list is left out of the schema; the binder still holds the model to it.
const LONGEST_ENUM: usize = 50;

/// The subset that constrained decoding accepts: every member is required, and may be null in
/// place of being absent. A value of no fixed shape is JSON inside a string.
pub fn strict_json_schema(mut schema: Value) -> Value {
    tighten(&mut schema);
    schema
}

fn tighten(schema: &mut Value) {
    let Some(members) = schema.as_object_mut() else { return };
    members.retain(|key, _| ["type", "enum", "items", "properties", "additionalProperties"].contains(&key.as_str()));
    if !members.contains_key("type") || members["type"] == "object" && !members.contains_key("properties") {
        members.insert("type".into(), "string".into());
    }
    members.get_mut("items").into_iter().for_each(tighten);
    if let Some(Value::Object(properties)) = members.get_mut("properties") {
        for property in properties.values_mut() {
            tighten(property);
            *property = json!({"anyOf": [property.take(), {"type": "null"}]});
        }
        let names = properties.keys().cloned().collect();
        members.insert("required".into(), names);
    }
}

/// Made from the compiled params, so it has no references and no keyword that some server refuses.
pub fn plain_json_schema(signature: &Signature, lists: KnownLists) -> Value {
    object(&signature.params, lists)
}

pub fn json_schema(signature: &Signature, lists: KnownLists) -> Value {
    signature.schema.as_ref().map_or_else(|| object(&signature.params, lists), |(written, _)| written.clone())
}

/// The params' names and types alone, for someone who may not call the tool.
pub fn outline_json_schema(signature: &Signature, lists: KnownLists) -> Value {
    let mut schema = object(&signature.params, lists);
    for property in schema["properties"].as_object_mut().into_iter().flat_map(Map::values_mut) {
        let kind = property["type"].as_str().filter(|kind| !["array", "object"].contains(kind));
        *property = json!({"type": kind.unwrap_or("string")});
    }
    schema
}

fn object(params: &[Param], lists: KnownLists) -> Value {
    let property = |param: &Param| {
        let mut schema = of_type(&param.ty, lists);
        if param.secret {
            schema.shift_remove("enum");
            schema.get_mut("items").and_then(Value::as_object_mut).map(|item| item.shift_remove("enum"));
        }
        let hint = schema.remove("description");
        let description =
            [param.description.as_str(), hint.as_ref().and_then(Value::as_str).unwrap_or_default()].join(" ");
        if !description.trim().is_empty() {
            schema.insert("description".into(), description.trim().into());
        }
        (param.name.clone(), Value::Object(schema))
    };
    let required: Vec<_> =
        params.iter().filter(|param| param.required && param.default.is_none()).map(|param| &param.name).collect();
    let properties: Map<_, _> = params.iter().map(property).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn of_type(ty: &Type, lists: KnownLists) -> Map<String, Value> {
    let (name, hint) = match ty.kind {
        Kind::Any => return Map::new(),
        Kind::Object(ref params) if !params.is_empty() => {
            return object(params, lists).as_object().cloned().unwrap_or_default();
        }
        Kind::Date => ("string", Some("A day, as YYYY-MM-DD or in the user's own words.")),
        Kind::Time => ("string", Some("A time of day, as HH:MM or in the user's own words.")),
        Kind::Datetime => ("string", Some("A day and time, as YYYY-MM-DDTHH:MM or in the user's own words.")),
        Kind::Duration => ("number", Some("In seconds.")),
        Kind::Recurrence => ("string", Some("An RFC 5545 rule such as FREQ=WEEKLY;BYDAY=FR, or the user's own words.")),
        Kind::Email => ("string", Some("An email address.")),
        Kind::Url => ("string", Some("A URL.")),
        ref kind => (kind.name(), None),
    };
    let listed = ty
        .list
        .and_then(|list| lists.values(list, LONGEST_ENUM))
        .filter(|values| !values.is_empty() && name == "string");
    let whole = |number: f64| if number.fract() == 0.0 { json!(number as i64) } else { json!(number) };
    let members = [
        ("type", Some(name.into())),
        ("description", hint.map(Value::from)),
        (
            "enum",
            listed
                .map(Value::from)
                .or_else(|| (!ty.choices.is_empty()).then(|| ty.choices.iter().copied().map(whole).collect())),
        ),
        ("minimum", ty.minimum.map(whole)),
        ("maximum", ty.maximum.map(whole)),
        ("items", ty.is_array().then(|| of_type(ty.item(), lists).into())),
    ];
    members.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}
