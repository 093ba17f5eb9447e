//! A chat between a user and an application's model, from a log or from a request to the proxy.

use serde_json::Value;

use crate::args::{Args, as_text};
use crate::catalog::as_words;
use crate::text::{MODEL_MARK, Meaning, Sentence, USER_MARK};

/// A longer text is a letter, not a command.
pub const LONGEST_TEXT: usize = 600;
/// Of a longer question only the end is kept.
const LONGEST_QUESTION: usize = 240;
/// Opens a transcript that starts at a call.
const CALL_MARK: char = '†';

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

    pub fn user_text(&self) -> &str {
        if let Self::User(Some(text)) = self { text } else { "" }
    }

    pub fn calls(&self) -> &[Call] {
        if let Self::Assistant { calls, .. } = self { calls } else { &[] }
    }
}

/// Whether the model's words ask for something in particular. "Anything else?" does not.
pub fn asks(text: &str) -> bool {
    let is_open = |question: &str| Sentence::new(end_of(question)).has_meaning(Meaning::OpenOffer);
    let is_request = |words: &str| {
        Sentence::new(&words[..words.floor_char_boundary(LONGEST_QUESTION)]).has_meaning(Meaning::AsksFor)
    };
    let mut sentences = text.split_inclusive(['.', '!', '?', '\n', '。', '！', '？']);
    sentences.any(|words| (words.ends_with(['?', '？']) || is_request(words)) && !is_open(words))
}

/// What bears on the model's next answer, as one text in which each later turn opens with its speaker's mark.
/// None unless the chat ends in the user's words, and is short enough to learn from.
///
/// Before the first call that is the whole chat. After it, it is the latest call and the last exchange.
pub fn transcript(messages: &[Message]) -> Option<String> {
    let is_greeting = |message: &Message| matches!(message, Message::Assistant { text, .. } if !asks(text));
    let (mut all, turns) = match messages.iter().rposition(|message| !message.calls().is_empty()) {
        Some(at) => {
            (spelled(messages[at].calls().last()?)?, &messages[(at + 1).max(messages.len().saturating_sub(2))..])
        }
        None => (String::new(), &messages[messages.iter().take_while(|message| is_greeting(message)).count()..]),
    };
    for message in turns {
        let (mark, text) = match message {
            Message::User(text) => (USER_MARK, text.as_deref()?),
            Message::Assistant { text, .. } => (MODEL_MARK, end_of(text)),
        };
        if !all.is_empty() || mark == MODEL_MARK {
            all.extend(['\n', mark, ' ']);
        }
        (all.len() + text.len() <= LONGEST_TEXT).then(|| all += text.trim())?;
    }
    matches!(messages.last()?, Message::User(_)).then_some(all).filter(|all| !all.is_empty())
}

fn end_of(question: &str) -> &str {
    &question[question.ceil_char_boundary(question.len().saturating_sub(LONGEST_QUESTION))..]
}

/// A call as words that a tagger can take its values from.
fn spelled((name, args): &Call) -> Option<String> {
    let given = args.as_ref()?.iter().filter(|(_, value)| !value.is_null());
    let words: String = given.map(|(param, value)| format!("; {} {}", as_words(param), as_text(value))).collect();
    Some(format!("{CALL_MARK} {}{words}", name.replace('.', "_")))
}

/// The first turn of a [`transcript`], if it has more.
pub fn first_turn(transcript: &str) -> Option<&str> {
    let opens_turn = |(at, _): &(usize, &str)| transcript[at + 1..].starts_with([USER_MARK, MODEL_MARK]);
    transcript.match_indices('\n').find(opens_turn).map(|(at, _)| &transcript[..at])
}

/// Whether a [`transcript`] has more than one turn.
pub fn is_dialogue(transcript: &str) -> bool {
    first_turn(transcript).is_some()
}

/// Whether a [`transcript`] that the model answered with these words and no call may still be for a tool.
pub fn is_early(transcript: &str, answer: &str) -> bool {
    !transcript.starts_with(CALL_MARK) && (asks(answer) || is_dialogue(transcript))
}
