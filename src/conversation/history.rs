//! What has been said, for the LLM to read. It is stored apart from the execution state.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Redacted;
use crate::api::Call;
use crate::args::as_text;
use crate::router::Router;
use crate::tiers::llm::{RawCall, Turn};

const MOST_EXCHANGES: usize = 10;
const LONGEST_TEXT: usize = 2000;
const LARGEST_RESULT: usize = 2000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History(Vec<Exchange>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Exchange {
    user: Option<String>,
    said: String,
    calls: Vec<Call>,
    answer: String,
}

impl History {
    pub fn add(
        &mut self,
        user: Option<&str>,
        said: &Redacted<String>,
        calls: &[Redacted<Call>],
        answer: &Redacted<String>,
    ) {
        let clip = |text: &str| text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned();
        let brief = |call: &Redacted<Call>| Call {
            result: call.result.as_ref().map(|result| page(result, 0, LARGEST_RESULT).0),
            ..Call::clone(call)
        };
        self.forget(calls.iter().map(|call| call.id));
        self.0.push(Exchange {
            user: user.map(String::from),
            said: clip(said),
            calls: calls.iter().map(brief).collect(),
            answer: clip(answer),
        });
        self.0.drain(..self.0.len().saturating_sub(MOST_EXCHANGES));
    }

    /// Drops earlier mentions of the calls with these ids, whose results have come in since.
    pub fn forget(&mut self, ids: impl Iterator<Item = u64> + Clone) {
        self.0.iter_mut().for_each(|exchange| exchange.calls.retain(|old| ids.clone().all(|id| id != old.id)));
    }

    /// The user's own exchanges. Another's could carry results that this one may not see, or steer their calls.
    pub fn turns(&self, user: Option<&str>, router: &Router) -> Vec<Turn> {
        let mut turns = Vec::new();
        for exchange in self.0.iter().filter(|exchange| exchange.user.as_deref() == user) {
            turns.extend(
                (!exchange.said.is_empty() || turns.is_empty())
                    .then(|| Turn::User(if exchange.said.is_empty() { "…".into() } else { exchange.said.clone() })),
            );
            turns.extend(turns_of(&exchange.calls.iter().collect::<Vec<_>>(), router, |_, result| result.clone()));
            turns.extend(
                (!exchange.answer.is_empty())
                    .then(|| Turn::Assistant { text: exchange.answer.clone(), calls: Vec::new() }),
            );
        }
        turns
    }
}

/// Calls as the model's own, each followed by its result as `shown`.
pub fn as_turns(calls: &[Redacted<Call>], router: &Router, shown: impl FnMut(&Call, &Value) -> Value) -> Vec<Turn> {
    turns_of(&calls.iter().map(|call| &**call).collect::<Vec<_>>(), router, shown)
}

fn turns_of(calls: &[&Call], router: &Router, mut shown: impl FnMut(&Call, &Value) -> Value) -> Vec<Turn> {
    let id = |call: &Call| format!("call_{}", call.id);
    let raw = |call: &Call| {
        let name = router
            .catalog
            .find(&call.tool)
            .zip(router.llm.as_ref())
            .map_or_else(|| call.tool.replace('.', "_"), |(tool, llm)| llm.names[tool.0].clone());
        RawCall { id: id(call), name, arguments: call.args.clone().into(), ..RawCall::default() }
    };
    let result = |call: &Call| {
        let content = match (&call.result, &call.error) {
            (Some(result), _) => shown(call, result),
            (_, Some(failure)) => json!({"error": failure}),
            _ => json!({"note": "It has not run yet."}),
        };
        Turn::Result { call_id: id(call), content: content.to_string(), is_error: call.error.is_some() }
    };
    let made = (!calls.is_empty())
        .then(|| Turn::Assistant { text: String::new(), calls: calls.iter().copied().map(raw).collect() });
    made.into_iter().chain(calls.iter().copied().map(result)).collect()
}

/// Page `number`, from 0, of a result, as JSON of about `size` bytes, and how many pages there are.
/// A list is cut between items, and anything else inside its text.
pub fn page(result: &Value, number: usize, size: usize) -> (Value, usize) {
    let text = as_text(result);
    if text.len() <= size {
        return (result.clone(), 1);
    }
    let mut pages: Vec<Value> = Vec::new();
    match result.as_array().filter(|items| items.iter().all(|item| item.to_string().len() <= size)) {
        Some(items) => {
            let mut room = 0;
            for item in items {
                let len = item.to_string().len() + 1;
                if len > room {
                    pages.push(json!([]));
                    room = size + 1;
                }
                room -= len;
                pages.last_mut().and_then(Value::as_array_mut).into_iter().for_each(|page| page.push(item.clone()));
            }
        }
        None => {
            let edge = |page: usize| text.floor_char_boundary(page * size);
            pages.extend((0..text.len().div_ceil(size)).map(|page| text[edge(page)..edge(page + 1)].into()));
        }
    }
    let note = format!("Truncated: this is page {} of {}.", number + 1, pages.len());
    (json!({"note": note, "content": pages.get(number)}), pages.len())
}
