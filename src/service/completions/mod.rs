//! Decides which of an application's chat completions the cheap tiers can answer.

mod shadow;

use std::sync::Arc;
use std::time::Instant;

use foldhash::HashMap;
use jsonschema::Validator;
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Service, replies};
use crate::api::{Reply, Status};
use crate::catalog::ToolId;
use crate::conversation::{Gatekeeper, leans_on_earlier_turns};
use crate::router::{Outcome, Query, Router};
use crate::text::Sentence;
use crate::tiers::Tier;
use crate::tiers::llm::RawCall;

/// Applications send the same few schemas again and again. Past this many bytes of them, all are forgotten.
const REMEMBERED_SCHEMAS: usize = 1 << 20;
/// A longer message is not routed.
const LONGEST_MESSAGE: usize = 4096;

/// The parts of an OpenAI request that matter here.
#[derive(Deserialize)]
pub struct Completion<'a> {
    #[serde(default)]
    pub model: String,
    pub stream: Option<bool>,
    #[serde(default)]
    pub stream_options: Value,
    messages: Vec<Message>,
    #[serde(default, borrow)]
    tools: Vec<Offered<'a>>,
    tool_choice: Option<Value>,
    parallel_tool_calls: Option<bool>,
    n: Option<u32>,
    logprobs: Option<bool>,
    function_call: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    #[serde(default)]
    content: Value,
    #[serde(default)]
    tool_calls: Value,
}

#[derive(Deserialize)]
struct Offered<'a> {
    #[serde(borrow)]
    function: Option<Function<'a>>,
}

#[derive(Deserialize)]
struct Function<'a> {
    name: String,
    #[serde(borrow)]
    parameters: Option<&'a RawValue>,
}

/// Calls under the application's own names.
pub struct Answer {
    pub tier: Tier,
    pub calls: Vec<RawCall>,
    tools: Vec<ToolId>,
    router: Arc<Router>,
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

impl Message {
    /// None if it has an image or the like.
    fn text(&self) -> Option<&str> {
        match self.content.as_array().map(Vec::as_slice) {
            Some([part]) => part["text"].as_str(),
            _ => self.content.as_str(),
        }
    }
}

impl Completion<'_> {
    /// The latest user message, if the model would be free to answer it with a call.
    fn sentence(&self) -> Option<&str> {
        let is_free = self.tool_choice.as_ref().is_none_or(|choice| choice == "auto") && self.function_call.is_none();
        let is_plain = self.n.is_none_or(|n| n == 1) && self.logprobs != Some(true) && !self.tools.is_empty();
        self.messages
            .last()
            .filter(|last| last.role == "user" && is_free && is_plain)?
            .text()
            .filter(|text| text.len() <= LONGEST_MESSAGE)
    }

    fn earlier(&self) -> impl DoubleEndedIterator<Item = &Message> {
        self.messages[..self.messages.len() - 1]
            .iter()
            .filter(|message| !["system", "developer"].contains(&&*message.role))
    }

    /// Whether earlier turns could change what `text` means, or give a param that it leaves `unsaid`.
    fn leans(&self, text: &str, mut unsaid: impl Iterator<Item = (String, bool)>) -> bool {
        let Some(before) = self.earlier().next_back() else { return false };
        let was_asked = before.text().is_some_and(|words| words.trim_end().ends_with(['?', '？']));
        let was_given = |name: &str| {
            self.earlier().any(|message| message.tool_calls.to_string().contains(&format!("\\\"{name}\\\"")))
        };
        was_asked
            || leans_on_earlier_turns(&Sentence::new(text))
            || unsaid.any(|(name, has_default)| has_default || was_given(&name))
    }
}

impl Service {
    /// None if the request must go to the model.
    pub fn answer_completion(&self, request: &Completion, roles: &[String]) -> Option<Answer> {
        let (started, router, query, text) = (
            Instant::now(),
            self.router(),
            Query { max_tier: Some(Tier::Fuzzy), ..Query::default() },
            request.sentence()?,
        );
        let cascade = router.cascade(&query);
        let decision = cascade.decide(text);
        let Outcome::Calls(tier, steps) = decision.outcome.clone() else { return None };
        let unsaid = steps.iter().flat_map(|step| {
            let params = router.catalog[step.tool].signature.params.iter().enumerate();
            params
                .filter(|(index, _)| step.spans.iter().all(|(said, _)| said != index))
                .map(|(_, param)| (param.name.clone(), param.default.is_some()))
        });
        // `tool_calls` has no way to say that one must follow another.
        let are_parallel = steps.len() == 1
            || request.parallel_tool_calls != Some(false) && steps.iter().all(|step| step.after.is_empty());
        (are_parallel && !request.leans(text, unsaid)).then_some(())?;

        let reply =
            replies::from_decision(Gatekeeper { router: &router, roles, context: cascade.context() }, text, decision);
        let tools: Vec<_> = steps.iter().map(|step| step.tool).collect();
        let calls = reply
            .calls
            .iter()
            .zip(&tools)
            .map(|(call, tool)| self.as_offered(request, &router, *tool, call.args.clone().into()));
        // The application would be handed a default that it may not know.
        let has_secrets = tools.iter().any(|tool| {
            router.catalog[*tool].signature.params.iter().any(|param| param.holds_secret() && param.default.is_some())
        });
        let calls = calls.collect::<Option<_>>().filter(|_| reply.status == Status::Ready && !has_secrets)?;
        if !router.llm.as_ref().is_some_and(|llm| llm.shadow) {
            self.stats.count(&reply, &router, started.elapsed());
        }
        Some(Answer { tier, calls, tools, router: Arc::clone(&router) })
    }

    /// The call under the request's name for the tool, if it is valid under the request's schema.
    fn as_offered(&self, request: &Completion, router: &Router, tool: ToolId, mut arguments: Value) -> Option<RawCall> {
        let functions = || request.tools.iter().filter_map(|offered| offered.function.as_ref());
        let is_respelled = |function: &&Function| {
            router.catalog.find(&function.name).is_none()
                && function.name == router.catalog[tool].name.replace('.', "_")
        };
        let function = functions()
            .find(|function| router.catalog.find(&function.name) == Some(tool))
            .or_else(|| functions().find(is_respelled))?;
        let compiled = self.schemas.get(function.parameters.map_or("{}", RawValue::get))?;
        let (schema, validator) = &*compiled;
        // A strict schema wants null for what is absent.
        for name in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            arguments.as_object_mut()?.entry(name).or_insert(Value::Null);
        }
        let is_declared = arguments.as_object()?.keys().all(|name| schema["properties"].get(name).is_some());
        (is_declared && validator.is_valid(&arguments)).then(|| RawCall {
            id: format!("call_{:016x}", fastrand::u64(..)),
            name: function.name.clone(),
            arguments,
        })
    }

    pub fn count_forwarded(&self) {
        self.stats.count(&Reply::default(), &self.router(), std::time::Duration::ZERO);
        self.stats.proxy.forwarded.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    }
}

impl Answer {
    /// The body of the response: one JSON object, or for `stream` its events.
    pub fn body(&self, request: &Completion) -> String {
        let call = |(index, call): (usize, &RawCall)| json!({"index": index, "id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments.to_string()}});
        let message = json!({"role": "assistant", "content": null, "tool_calls": self.calls.iter().enumerate().map(call).collect::<Vec<_>>()});
        let (id, created) = (format!("chatcmpl-{:016x}", fastrand::u64(..)), jiff::Timestamp::now().as_second());
        let object = |kind: &str, choices: Value, usage: &Value| json!({"id": id, "object": kind, "created": created, "model": request.model, "choices": choices, "usage": usage});
        let usage = json!({"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0});
        if request.stream != Some(true) {
            return object(
                "chat.completion",
                json!([{"index": 0, "message": message, "finish_reason": "tool_calls"}]),
                &usage,
            )
            .to_string();
        }
        let event =
            |choices: Value, usage: &Value| format!("data: {}\n\n", object("chat.completion.chunk", choices, usage));
        let totals =
            if request.stream_options["include_usage"] == true { event(json!([]), &usage) } else { String::new() };
        let deltas = [
            json!([{"index": 0, "delta": message, "finish_reason": null}]),
            json!([{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]),
        ];
        deltas.map(|choices| event(choices, &Value::Null)).concat() + &totals + "data: [DONE]\n\n"
    }
}
