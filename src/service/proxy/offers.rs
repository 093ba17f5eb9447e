//! The tools that a request offers, under the application's own names and schemas.

use std::sync::Arc;

use foldhash::HashMap;
use jsonschema::Validator;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::catalog::{Catalog, ToolId};

/// Applications send the same few schemas again and again. Past this many bytes of them, all are forgotten.
const REMEMBERED_SCHEMAS: usize = 1 << 20;

/// Chat completions put a tool's name under `function`, and the Responses API does not.
#[derive(Deserialize)]
pub struct Offer<'a> {
    #[serde(borrow)]
    function: Option<Box<Offer<'a>>>,
    #[serde(default)]
    name: String,
    #[serde(borrow)]
    parameters: Option<&'a RawValue>,
}

/// The registry's tool of this name, in which a `.` may have become `_`.
pub fn tool_named(name: &str, catalog: &Catalog) -> Option<ToolId> {
    let is_respelled = |own: &str| own.len() == name.len() && own.replace('.', "_") == name;
    catalog.find(name).or_else(|| catalog.tools.iter().position(|tool| is_respelled(&tool.name)).map(ToolId))
}

/// None if the schema is not valid.
type Compiled = Option<Arc<(Value, Validator)>>;

#[derive(Default)]
pub struct Schemas(Mutex<(HashMap<String, Compiled>, usize)>);

impl Schemas {
    fn get(&self, text: &str) -> Compiled {
        let (known, size) = &mut *self.0.lock();
        if let Some(schema) = known.get(text) {
            return schema.clone();
        }
        *size += text.len();
        if *size > REMEMBERED_SCHEMAS {
            (*known, *size) = Default::default();
        }
        let compile =
            |schema: Value| jsonschema::options().build(&schema).ok().map(|validator| Arc::new((schema, validator)));
        known.entry(text.into()).or_insert(serde_json::from_str(text).ok().and_then(compile)).clone()
    }
}

impl Schemas {
    /// The request's name for `tool`, and the arguments, if they are valid under the request's schema.
    pub fn as_offered(
        &self,
        offers: &[Offer],
        catalog: &Catalog,
        tool: ToolId,
        mut arguments: Value,
    ) -> Option<(String, Value)> {
        let functions = || offers.iter().map(|offer| offer.function.as_deref().unwrap_or(offer));
        let respelled = Some(catalog[tool].name.replace('.', "_")).filter(|name| catalog.find(name).is_none());
        let function = functions()
            .find(|function| catalog.find(&function.name) == Some(tool))
            .or_else(|| functions().find(|function| Some(&function.name) == respelled.as_ref()))?;
        let compiled = self.get(function.parameters.map_or("{}", RawValue::get))?;
        let (schema, validator) = &*compiled;
        // A strict schema wants null for what is absent.
        for name in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            arguments.as_object_mut()?.entry(name).or_insert(Value::Null);
        }
        let is_declared = arguments.as_object()?.keys().all(|name| schema["properties"].get(name).is_some());
        (is_declared && validator.is_valid(&arguments)).then(|| (function.name.clone(), arguments))
    }
}
