//! Reads the model's response as it passes, to compare it with intentd's own answer and to learn from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::offers::tool_named;
use crate::args::DATETIME;
use crate::catalog::as_words;
use crate::conversation::Plan;
use crate::judge::BoundCall;
use crate::learn::chat::{self, Call, Message};
use crate::router::{Cascade, Query, Router, has_common_secret};
use crate::service::{Page, Service};

const LARGEST_RESPONSE: usize = 1 << 20;

/// It does its work when it is dropped, which is when the response has ended or its client has gone.
pub struct Observer {
    service: Arc<Service>,
    router: Arc<Router>,
    query: Query,
    messages: Vec<Message>,
    /// What intentd would have answered, and the share of such requests that the model gets.
    own: Option<Plan>,
    share: f64,
    response: Vec<u8>,
}

/// A response that the model has finished.
#[derive(Default)]
struct Answer {
    text: String,
    calls: Vec<Call>,
    tokens: Option<u64>,
}

impl Observer {
    pub(super) fn new(
        service: Arc<Service>,
        router: Arc<Router>,
        query: Query,
        messages: Vec<Message>,
        own: Option<Plan>,
        share: f64,
    ) -> Self {
        Self { service, router, query, messages, own, share, response: Vec::new() }
    }

    pub fn see(&mut self, bytes: &[u8]) {
        if self.response.len() < LARGEST_RESPONSE {
            self.response.extend_from_slice(bytes);
        }
    }

    fn note(&self, answer: &Answer) {
        let (catalog, cascade, ledger) = (&self.router.catalog, self.router.cascade(&self.query), &self.service.ledger);
        let tools = || answer.calls.iter().filter_map(|(name, _)| tool_named(name, catalog));
        if !answer.calls.is_empty() {
            ledger.count_calls(tools().map(|tool| &*catalog[tool].name), answer.tokens);
        }
        let differing = self.own.as_ref().filter(|own| {
            let agreed = agrees(own, answer, &cascade);
            ledger.compare(own, agreed);
            !agreed
        });
        if !self.router.is_learning() {
            return;
        }
        if self.own.is_some() {
            ledger.save();
        }
        let transcript = chat::transcript(&self.messages);
        let (text, notebook) =
            (transcript.as_deref().or(self.messages.last().map(Message::user_text)), &self.service.loader.notebook);
        let Some(text) = text.filter(|text| !self.may_hold_secret(text, answer, &cascade)) else { return };
        if transcript.is_some() {
            let mut line = self.fixture(text, answer, &cascade);
            line["sampled"] = self.share.into();
            notebook.add(Page::Traffic, &line);
        }
        if let Some(own) = differing {
            let mut fixture = self.fixture(text, answer, &cascade);
            let calls: Vec<_> = own
                .calls
                .iter()
                .map(|call| {
                    format!("{} {}", call.tool, Value::from(self.router.masked(&call.tool, &call.args).into_args()))
                })
                .collect();
            fixture["note"] = format!("intentd: {}", calls.join(", ")).into();
            fixture.as_object_mut().and_then(|fields| fields.shift_remove("status"));
            notebook.add(Page::Disagreements, &fixture);
        }
    }

    fn may_hold_secret(&self, text: &str, answer: &Answer, cascade: &Cascade) -> bool {
        let catalog = &self.router.catalog;
        let has_secrets =
            |(name, _): &Call| tool_named(name, catalog).map(|tool| catalog[tool].signature.has_secrets());
        let is_telling = |text: &str| has_common_secret(text) || cascade.may_hold_secret(text);
        let was_asked_for = matches!(
            self.messages.iter().nth_back(1),
            Some(Message::Assistant { text, .. }) if chat::asks(text) && is_telling(text)
        );
        let mut params = answer.calls.iter().flat_map(|(_, args)| args.iter().flat_map(|args| args.keys()));
        // An earlier call is part of the text, and a tool that the registry lacks may have secrets too.
        self.messages.iter().flat_map(Message::calls).any(|call| has_secrets(call).unwrap_or(true))
            || answer.calls.iter().any(|call| has_secrets(call).unwrap_or(false))
            || params.any(|name| has_common_secret(&as_words(name)))
            || is_telling(text)
            || was_asked_for
    }

    /// `text` with the model's answer as its label.
    fn fixture(&self, text: &str, answer: &Answer, cascade: &Cascade) -> Value {
        let (catalog, now) = (&self.router.catalog, cascade.context().present.now());
        // Of a tool that the registry lacks, nothing says which arguments are secret.
        let call = |(name, args): &Call| match tool_named(name, catalog) {
            Some(tool) => json!({"tool": catalog[tool].name, "args": args}),
            None => json!({"tool": name}),
        };
        let mut fixture = match &answer.calls[..] {
            [] if chat::is_early(text, &answer.text) => json!({"tool": null, "status": "needs_args"}),
            [] => json!({"tool": null}),
            [only] => call(only),
            several => json!({"calls": several.iter().map(call).collect::<Vec<_>>()}),
        };
        fixture["text"] = text.into();
        fixture["now"] = now.strftime(DATETIME).to_string().into();
        now.time_zone().iana_name().into_iter().for_each(|zone| fixture["timezone"] = zone.into());
        fixture
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        Answer::read(&String::from_utf8_lossy(&self.response)).inspect(|answer| self.note(answer));
    }
}

/// The model's arguments go through the binder, so that "3" equals 3 and a default equals its absence.
fn agrees(own: &Plan, answer: &Answer, cascade: &Cascade) -> bool {
    let catalog = &cascade.router.catalog;
    let bound = |(name, args): &Call| {
        BoundCall::from_json(tool_named(name, catalog)?, args.as_ref()?, catalog, cascade.context()).ok()
    };
    let theirs: Vec<_> = answer.calls.iter().filter_map(bound).collect();
    own.calls.len() == answer.calls.len()
        && own
            .calls
            .iter()
            .all(|ours| theirs.iter().any(|call| catalog[call.tool].name == ours.tool && call.bound.args == ours.args))
}

impl Answer {
    /// From either API's body, streamed or not. None if it was cut short.
    fn read(body: &str) -> Option<Self> {
        let streamed = body.lines().filter_map(|line| line.strip_prefix("data:"));
        // Of the Responses API's events, the last repeats all the others.
        let is_needed = |event: &&str| event.contains("\"choices\"") || event.contains("response.completed");
        let events = streamed.filter(is_needed).chain([body]).filter_map(|text| text.parse::<Value>().ok());
        let (mut answer, mut parts, mut is_finished) = (Self::default(), BTreeMap::<u64, [String; 2]>::new(), false);
        for event in events {
            let (response, choice) = (event.get("response").unwrap_or(&event), &event["choices"][0]);
            answer.tokens = response["usage"]["total_tokens"]
                .as_u64()
                .or_else(|| {
                    Some(
                        response["usage"]["prompt_tokens"].as_u64()?
                            + response["usage"]["completion_tokens"].as_u64()?,
                    )
                })
                .or(answer.tokens);
            let is_ended =
                choice["finish_reason"].as_str().map(|reason| !["length", "content_filter"].contains(&reason));
            is_finished =
                is_ended.unwrap_or(is_finished || response["status"] == "completed" || choice["message"].is_object());
            for item in response["output"].as_array().into_iter().flatten().filter_map(Message::read) {
                if let Message::Assistant { text, calls } = item {
                    answer.text += &text;
                    answer.calls.extend(calls);
                }
            }
            let message = choice.get("delta").unwrap_or(&choice["message"]);
            answer.text += message["content"].as_str().unwrap_or_default();
            for (part, position) in message["tool_calls"].as_array().into_iter().flatten().zip(0..) {
                let own = parts.entry(part["index"].as_u64().unwrap_or(position)).or_default();
                own.iter_mut()
                    .zip(["name", "arguments"])
                    .for_each(|(text, key)| *text += part["function"][key].as_str().unwrap_or_default());
            }
        }
        answer.calls.extend(
            parts.into_values().map(|[name, arguments]| chat::call_of(&json!({"name": name, "arguments": arguments}))),
        );
        is_finished.then_some(answer)
    }
}
