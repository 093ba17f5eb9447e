//! A conversation's execution state, as it is stored.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Plan, Redacted, State};
use crate::api::{Call, Op};
use crate::args::MASK;
use crate::text::{Meaning, Sentence};

/// Users whose state one conversation keeps; the one who spoke longest ago goes first.
const MOST_USERS: usize = 64;
/// How much of a list is kept to pick from.
const MOST_ITEMS: usize = 50;
const LARGEST_ITEMS: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The id of the latest call.
    pub last_id: u64,
    threads: Vec<Thread>,
}

/// One user's side of a conversation. A pending call belongs to whoever began it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    pub user: Option<String>,
    pub state: State,
    /// When the pending question was asked, in milliseconds since 1970. Without this, it counts as just asked.
    #[serde(default)]
    pub asked_at: Option<i64>,
    /// The run of the store's server in which it was asked.
    #[serde(default)]
    pub asked_in: Option<String>,
    /// Calls that a daemon has begun, and the key under which it shows that it is alive.
    pub running: Option<(Redacted<Plan>, String)>,
    /// The op that waits for results, which says what happens once they are in.
    pub op: Op,
    /// The latest call, for follow-ups.
    pub last: Option<Redacted<Call>>,
    /// The list that it returned.
    pub items: Vec<Value>,
    /// The list is that of the call before, and the latest call may have been a pick from it.
    #[serde(default)]
    pub is_after_list: bool,
    /// When that was, in milliseconds since 1970.
    pub last_at: i64,
}

impl Record {
    /// Makes the user's thread the current one.
    pub fn turn_to(&mut self, user: Option<&str>) {
        let own =
            self.threads.iter().position(|thread| thread.user.as_deref() == user).map(|at| self.threads.remove(at));
        self.threads.truncate(MOST_USERS - 1);
        self.threads.insert(0, own.unwrap_or_else(|| Thread { user: user.map(String::from), ..Thread::default() }));
    }

    pub fn thread(&mut self) -> &mut Thread {
        &mut self.threads[0]
    }

    /// Whether a question is pending for a call that `holds`, and no call is running or waiting for a result.
    pub fn is_only_asking_with(&self, holds: impl Fn(&Call) -> bool) -> bool {
        let is_busy = |thread: &Thread| thread.running.is_some() || matches!(thread.state, State::WaitingForResults(_));
        !self.threads.iter().any(is_busy) && self.threads.iter().flat_map(|thread| thread.state.calls()).any(holds)
    }

    /// The liveness keys of all the calls that are running.
    pub fn pulses(&self) -> Vec<String> {
        self.threads.iter().filter_map(|thread| thread.running.as_ref()).map(|(_, pulse)| pulse.clone()).collect()
    }
}

impl Thread {
    /// Drops a question, and the offer to follow up or pick, once `patience` has passed. Says whether a question was.
    pub fn lapse(&mut self, now: i64, patience: i64) -> bool {
        if now - self.last_at > patience {
            (self.last, self.items) = (None, Vec::new());
        }
        // A confirmation has its own expiry, so that a late yes is told why nothing ran.
        let is_question = matches!(self.state, State::WaitingForArguments(_) | State::WaitingForChoice(_));
        let has_lapsed = is_question && self.asked_at.is_some_and(|then| now - then > patience);
        if has_lapsed {
            self.state = State::Idle;
        }
        has_lapsed
    }

    /// After a follow-up that was not understood, the next would build on a call that the user has moved on from.
    pub fn lose_track(&mut self, text: &str) {
        if self.items.is_empty() && Sentence::new(text).means(0, Meaning::Instead) {
            self.last = None;
        }
    }

    /// Notes the last of `calls`, and the list that its result is or holds.
    pub fn remember(&mut self, calls: &[Redacted<Call>], now: i64) {
        let Some(call) = calls.last() else { return };
        let mut size = 0;
        let fits = |item: &&Value| {
            size += item.to_string().len();
            size <= LARGEST_ITEMS
        };
        let list = call.result.as_ref().and_then(only_list);
        // The list stays for one more call, so that a pick from it can be corrected.
        let is_new_tool = self.last.as_ref().is_some_and(|last| last.tool != call.tool);
        let is_kept = list.is_none() && is_new_tool != self.is_after_list;
        self.is_after_list = is_kept && !self.items.is_empty();
        if !is_kept {
            self.items = list.into_iter().flatten().take(MOST_ITEMS).take_while(fits).map(without_masks).collect();
        }
        (self.last, self.last_at) = (Some(call.without_outcome()), now);
    }
}

/// The list that `result` is or holds at any depth. Of several, it is the only one of objects.
fn only_list(result: &Value) -> Option<&Vec<Value>> {
    let (mut unread, mut lists) = (vec![result], Vec::new());
    while let Some(value) = unread.pop() {
        lists.extend(value.as_array().filter(|list| !list.is_empty()));
        unread.extend(value.as_object().into_iter().flat_map(|members| members.values()));
    }
    if lists.len() > 1 {
        lists.retain(|list| list[0].is_object());
    }
    lists.pop().filter(|_| lists.is_empty())
}

/// A field that has lost a secret must fill no param.
fn without_masks(item: &Value) -> Value {
    let is_whole = |value: &Value| !value.to_string().contains(MASK);
    match item {
        Value::Object(fields) => {
            fields.iter().filter(|(_, field)| is_whole(field)).map(|(name, field)| (name, field.clone())).collect()
        }
        item if is_whole(item) => item.clone(),
        _ => Value::Null,
    }
}
