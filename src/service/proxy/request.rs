//! The parts of an application's request to its model that matter here, in either of OpenAI's APIs.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::offers::Offer;
use crate::learn::chat::Message;

/// A longer message is not routed.
const LONGEST_MESSAGE: usize = 4096;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Api {
    #[default]
    Completions,
    Responses,
}

#[derive(Deserialize)]
pub struct ModelRequest<'a> {
    #[serde(skip)]
    pub api: Api,
    #[serde(default)]
    pub model: String,
    pub stream: Option<bool>,
    #[serde(default)]
    pub stream_options: Value,
    /// The Responses API also takes one text.
    #[serde(default, alias = "input")]
    pub messages: Value,
    #[serde(default, borrow)]
    pub tools: Vec<Offer<'a>>,
    tool_choice: Option<Value>,
    pub parallel_tool_calls: Option<bool>,
    pub store: Option<bool>,
    n: Option<u32>,
    logprobs: Option<bool>,
    background: Option<bool>,
    function_call: Option<IgnoredAny>,
    /// These name turns that only the provider has.
    previous_response_id: Option<IgnoredAny>,
    conversation: Option<IgnoredAny>,
}

impl<'a> ModelRequest<'a> {
    pub fn parse(api: Api, body: &'a [u8]) -> Option<Self> {
        serde_json::from_slice(body).ok().map(|request| Self { api, ..request })
    }

    pub fn allows_several(&self) -> bool {
        self.parallel_tool_calls != Some(false)
    }

    /// The whole chat, if it ends in the user's words and the model would be free to answer those with a call.
    pub(super) fn messages(&self) -> Option<Vec<Message>> {
        let is_free = self.tool_choice.as_ref().is_none_or(|choice| choice == "auto") && self.function_call.is_none();
        let is_plain = self.n.is_none_or(|n| n == 1) && self.logprobs != Some(true) && self.background != Some(true);
        let is_whole = self.previous_response_id.is_none() && self.conversation.is_none();
        (is_free && is_plain && is_whole && !self.tools.is_empty()).then_some(())?;
        let messages = match &self.messages {
            Value::String(text) if self.api == Api::Responses => vec![Message::User(Some(text.clone()))],
            Value::Array(items) if items.last()?["role"] == "user" && !items.iter().any(is_reference) => {
                items.iter().filter_map(Message::read).collect()
            }
            _ => return None,
        };
        matches!(messages.last()?, Message::User(Some(text)) if text.len() <= LONGEST_MESSAGE).then_some(messages)
    }
}

/// Whether the item is only the id of one that the provider has.
pub(super) fn is_reference(item: &Value) -> bool {
    item["type"] == "item_reference" || item["type"].is_null() && item["role"].is_null() && item["id"].is_string()
}
