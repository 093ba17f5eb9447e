//! The JSON Schema keywords that say who may see a value, and who supplies a default.

use serde_json::Value;

/// A default that the tool applies itself, so that intentd must not send it.
pub const RECEIVER_DEFAULT: &str = "x-default";

/// Turns the defaults of an API's or an MCP server's optional params into the receiver's own.
pub fn leave_defaults_to_receiver(schema: &mut Value) {
    let root = schema.clone();
    let parts = root["allOf"].as_array().into_iter().flatten().chain([&root]).map(|part| referred(part, &root));
    let required: Vec<_> = parts.filter_map(|part| part["required"].as_array()).flatten().collect();
    each_schema(schema, "", &mut |members, name| {
        if required.iter().all(|other| *other != name)
            && let Some(default) = members.shift_remove("default")
        {
            members.insert(RECEIVER_DEFAULT.into(), default);
        }
    });
}

/// The schema as models and clients may see it: standard, and without any value of a secret.
pub fn shown(root: &Value) -> Value {
    let mut schema = root.clone();
    each_schema(&mut schema, "", &mut |members, _| {
        if let Some(default) = members.shift_remove(RECEIVER_DEFAULT) {
            members.insert("default".into(), default);
        }
        if has_secret(&members.clone().into(), root) {
            members.retain(|key, _| !["default", "example", "examples", "enum", "const"].contains(&key.as_str()));
        }
    });
    schema
}

pub fn is_marked_secret(schema: &Value) -> bool {
    schema["secret"] == true || schema["writeOnly"] == true || schema["format"] == "password"
}

/// Whether a `secret` keyword is neither true nor false, and so would hide nothing.
pub fn has_unclear_mark(schema: &Value) -> bool {
    let mut is_unclear = false;
    each_schema(&mut schema.clone(), "", &mut |members, _| {
        is_unclear |= members.get("secret").is_some_and(|mark| !mark.is_boolean())
    });
    is_unclear
}

/// Whether any part of `schema`, or of what it refers to, is marked secret.
pub fn has_secret(schema: &Value, root: &Value) -> bool {
    let (mut unread, mut followed) = (vec![schema], Vec::new());
    while let Some(part) = unread.pop() {
        if is_marked_secret(part) {
            return true;
        }
        if let Some(pointer) = part["$ref"].as_str().filter(|pointer| !followed.contains(pointer)) {
            followed.push(pointer);
            unread.push(referred(part, root));
        }
        unread.extend(part.as_array().into_iter().flatten());
        unread.extend(part.as_object().into_iter().flat_map(|members| members.values()));
    }
    false
}

/// What `schema` refers to, or else itself.
pub fn referred<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
    schema["$ref"].as_str().and_then(|pointer| root.pointer(pointer.strip_prefix('#')?)).unwrap_or(schema)
}

/// Visits `schema` and each one inside it, with the name of the property that it describes.
pub fn each_schema(schema: &mut Value, name: &str, visit: &mut impl FnMut(&mut serde_json::Map<String, Value>, &str)) {
    let Some(members) = schema.as_object_mut() else { return };
    visit(members, name);
    for (keyword, value) in members {
        match (keyword.as_str(), value) {
            ("properties" | "patternProperties" | "$defs" | "definitions", Value::Object(named)) => {
                named.iter_mut().for_each(|(name, inner)| each_schema(inner, name, visit))
            }
            ("allOf" | "anyOf" | "oneOf" | "prefixItems", Value::Array(parts)) => {
                parts.iter_mut().for_each(|part| each_schema(part, name, visit))
            }
            ("items" | "additionalProperties" | "not" | "then" | "else", inner) => each_schema(inner, "", visit),
            _ => {}
        }
    }
}
