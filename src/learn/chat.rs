//! A chat between a user and an application's model, from a log or from a request to the proxy.

use serde_json::Value;

use crate::args::Args;
use crate::text::{Meaning, Sentence};

/// A longer text is a letter, not a command.
pub const LONGEST_TEXT: usize = 600;
/// Of a longer question only the end is kept.
const LONGEST_QUESTION: usize = 160;

/// A tool's name, and its arguments if they are known.
pub type Call = (String, Option<Args>);

/// Instructions and tools' results are left out.
#[derive(Clone, Debug)]
pub enum Message {
    /// None if it has an image or the like.
    User(Option<String>),
    Assistant {
        text: String,
        calls: Vec<Call>,
    },
}

/// The words of a message's `content`, unless it has more than words.
pub fn text_of(content: &Value) -> Option<String> {
    match content.as_array() {
        Some(parts) => Some(parts.iter().map(|part| part["text"].as_str()).collect::<Option<Vec<_>>>()?.join("\n")),
        None => content.as_str().map(String::from),
    }
}

/// From anything with a `name` and its `arguments`, as JSON or as the text of that.
pub fn call_of(function: &Value) -> Call {
    let args = match &function["arguments"] {
        Value::String(text) if text.trim().is_empty() => Some(Args::new()),
        Value::String(text) => serde_json::from_str(text).ok(),
        other => other.as_object().cloned(),
    };
    (function["name"].as_str().unwrap_or_default().into(), args)
}

impl Message {
    /// From a message of chat completions, or an item of the Responses API.
    pub fn read(message: &Value) -> Option<Self> {
        let calls = message["tool_calls"].as_array().into_iter().flatten().map(|call| call_of(&call["function"]));
        Some(match message["role"].as_str() {
            _ if message["type"] == "function_call" => {
                Self::Assistant { text: String::new(), calls: vec![call_of(message)] }
            }
            Some("user") => Self::User(text_of(&message["content"])),
            Some("assistant") => {
                Self::Assistant { text: text_of(&message["content"]).unwrap_or_default(), calls: calls.collect() }
            }
            _ => return None,
        })
    }

    pub fn calls(&self) -> &[Call] {
        if let Self::Assistant { calls, .. } = self { calls } else { &[] }
    }
}

/// Whether the model's words ask for something in particular. "Anything else?" does not.
pub fn asks(text: &str) -> bool {
    let is_open = |question: &str| {
        let sentence =
            Sentence::new(&question[question.ceil_char_boundary(question.len().saturating_sub(LONGEST_QUESTION))..]);
        sentence.whole().indices().any(|at| sentence.means(at, Meaning::OpenOffer))
    };
    let is_request = |words: &str| {
        let sentence = Sentence::new(&words[..words.floor_char_boundary(LONGEST_QUESTION)]);
        sentence.whole().indices().any(|at| sentence.means(at, Meaning::AsksFor))
    };
    let mut sentences = text.split_inclusive(['.', '!', '?', '\n', '。', '！', '？']);
    sentences.any(|words| (words.ends_with(['?', '？']) || is_request(words)) && !is_open(words))
}

/// A chat up to its first call, as one text: the user's turns with the model's questions between them.
/// None unless it ends in the user's words, and is short enough to learn from.
pub fn opening(messages: &[Message]) -> Option<String> {
    let is_greeting =
        |message: &&Message| matches!(message, Message::Assistant { text, calls } if calls.is_empty() && !asks(text));
    let mut all = String::new();
    for message in messages.iter().skip_while(is_greeting) {
        let (mark, text) = match message {
            Message::User(text) => (if all.is_empty() { "" } else { "\n« " }, text.as_deref()?),
            Message::Assistant { text, calls } if calls.is_empty() => {
                ("\n» ", &text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_QUESTION))..])
            }
            Message::Assistant { .. } => return None,
        };
        (all.len() + text.len() <= LONGEST_TEXT).then(|| all.extend([mark, text.trim()]))?;
    }
    matches!(messages.last()?, Message::User(_)).then_some(all).filter(|all| !all.is_empty())
}

/// The first turn of an [`opening`], and whether it has more.
pub fn first_turn(opening: &str) -> (&str, bool) {
    opening
        .split_once("\n» ")
        .or_else(|| opening.split_once("\n« "))
        .map_or((opening, false), |(first, _)| (first, true))
}
