//! Shadow mode: counts how often the cheap tiers would have answered, and the model agreed.

use std::sync::atomic::Ordering::Relaxed;

use serde_json::Value;

use super::Answer;
use crate::args::Args;
use crate::catalog::ToolId;
use crate::judge::BoundCall;
use crate::router::Query;
use crate::service::Service;
use crate::tiers::llm::RawCall;

impl Service {
    /// `body` is the model's whole response, streamed or not.
    pub fn compare_with_model(&self, answer: &Answer, body: &[u8]) {
        let (query, theirs) = (Query::default(), calls_in(&String::from_utf8_lossy(body)));
        let cascade = answer.router.cascade(&query);
        // Through the binder, so that "3" equals 3 and a default equals its absence.
        let bound = |tool: ToolId, arguments: &Value| -> Option<Args> {
            let call = BoundCall::from_json(tool, arguments.as_object()?, &answer.router.catalog, cascade.context());
            call.ok().map(|call| call.bound.args)
        };
        let is_matched = |(ours, tool): (&RawCall, &ToolId)| {
            theirs.iter().any(|(name, arguments)| {
                *name == ours.name
                    && arguments
                        .parse()
                        .is_ok_and(|arguments| bound(*tool, &arguments) == bound(*tool, &ours.arguments))
            })
        };
        let agreed = theirs.len() == answer.calls.len() && answer.calls.iter().zip(&answer.tools).all(is_matched);
        self.stats.proxy.would_answer.fetch_add(1, Relaxed);
        self.stats.proxy.agreed.fetch_add(agreed.into(), Relaxed);
    }
}

/// Each call's name and arguments, joined from its fragments.
fn calls_in(body: &str) -> Vec<(String, String)> {
    let events = body
        .lines()
        .filter_map(|line| line.strip_prefix("data:"))
        .chain([body])
        .filter_map(|text| text.parse::<Value>().ok());
    let mut calls = std::collections::BTreeMap::<u64, (String, String)>::new();
    for event in events {
        let parts = ["delta", "message"]
            .into_iter()
            .filter_map(|key| event["choices"][0][key]["tool_calls"].as_array())
            .flatten();
        for (part, position) in parts.zip(0..) {
            let (name, arguments) = calls.entry(part["index"].as_u64().unwrap_or(position)).or_default();
            *name += part["function"]["name"].as_str().unwrap_or_default();
            *arguments += part["function"]["arguments"].as_str().unwrap_or_default();
        }
    }
    calls.into_values().collect()
}
