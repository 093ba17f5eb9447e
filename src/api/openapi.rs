//! The OpenAPI document, generated from the request and reply types.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::{Op, Reply, Request};

pub fn openapi() -> Value {
    let mut generator = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into())
        .into_generator();
    let body = |schema| json!({"application/json": {"schema": schema}});
    let (request, reply) = (body(generator.subschema_for::<Request>()), body(generator.subschema_for::<Reply>()));
    let responses = json!({"200": {"description": "The reply", "content": reply}, "default": {"description": "An error", "content": reply}});
    let ops = schemars::schema_for!(Op).to_value();
    let post = |op: &Value| {
        let operation = json!({"operationId": op["const"], "summary": op["description"], "requestBody": {"content": request}, "responses": responses});
        (format!("/v1/{}", op["const"].as_str().unwrap_or_default()), json!({"post": operation}))
    };
    let mut paths: Map<_, _> = ops["oneOf"].as_array().into_iter().flatten().map(post).collect();
    let plain = |summary: &str| json!({"summary": summary, "responses": {"200": {"description": summary}}});
    paths.insert("/v1/chat/completions".into(), json!({"post": plain("OpenAI's chat completions")}));
    paths.insert("/metrics".into(), json!({"get": plain("Prometheus metrics")}));
    paths.insert(
        "/healthz".into(),
        json!({"get": plain("The revision, any failed reload, and whether the store is up")}),
    );
    paths["/healthz"]["get"]["security"] = json!([]);
    json!({
        "openapi": "3.1.0",
        "info": {"title": "intentd", "version": env!("CARGO_PKG_VERSION")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": generator.take_definitions(true), "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    })
}
