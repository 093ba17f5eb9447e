//! For each tool, how much the proxy has answered and how well that agreed with the model. It holds no sentence.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::conversation::Plan;
use crate::files::open_private;

/// A sequential test of "agrees 19 times in 20" against "agrees 3 times in 10", in log odds:
/// what a disagreement adds to a tool's doubt, and what an agreement takes away.
const DISAGREED: f32 = 2.6;
const AGREED: f32 = 1.15;
/// At this doubt a tool is handed back, until it has none. Four disagreements in a row reach it.
const HAND_BACK: f32 = 10.0;
const MOST_DOUBT: f32 = 25.0;
/// While a tool is in any doubt, at least this share of its sure sentences is rechecked.
const RECHECK_IN_DOUBT: f64 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolRecord {
    /// Calls that intentd made, and that the model made in answer to a user.
    pub answered: u64,
    pub forwarded: u64,
    /// Sure sentences that the model got too, and how many it answered with the same calls.
    pub compared: u64,
    pub agreed: u64,
    pub doubt: f32,
    pub is_handed_back: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Accounts {
    pub tools: BTreeMap<String, ToolRecord>,
    /// Requests that intentd answered, and that it passed on.
    pub answered: u64,
    pub forwarded: u64,
    /// Sure requests that the model got too, and how many it answered alike.
    pub compared: u64,
    pub agreed: u64,
    /// How many of the model's calls reported their tokens, and their sum.
    pub metered: u64,
    pub tokens: u64,
}

impl Accounts {
    /// Estimated from what the model's own calls have cost.
    pub fn tokens_saved(&self) -> u64 {
        self.answered * self.tokens / self.metered.max(1)
    }
}

pub struct Ledger {
    accounts: Mutex<Accounts>,
    path: Option<PathBuf>,
}

impl Ledger {
    /// Goes on from what an earlier run has saved at `path`.
    pub fn open(path: Option<PathBuf>) -> Self {
        let saved = path.as_ref().and_then(|path| serde_json::from_slice(&std::fs::read(path).ok()?).ok());
        Self { accounts: Mutex::new(saved.unwrap_or_default()), path }
    }

    pub fn accounts(&self) -> Accounts {
        self.accounts.lock().clone()
    }

    /// The share of sentences like the plan's that the model should get, where the registry asks for `recheck`.
    pub(super) fn share_to_forward(&self, plan: &Plan, recheck: f64) -> f64 {
        let accounts = self.accounts.lock();
        let share = |record: &ToolRecord| match () {
            () if recheck == 0.0 => 0.0,
            () if record.is_handed_back => 1.0,
            () if record.doubt > 0.0 => RECHECK_IN_DOUBT,
            () => 0.0,
        };
        plan.calls.iter().filter_map(|call| accounts.tools.get(&*call.tool)).map(share).fold(recheck, f64::max)
    }

    pub(super) fn count_answer(&self, plan: &Plan) {
        let mut accounts = self.accounts.lock();
        accounts.answered += 1;
        plan.calls.iter().for_each(|call| accounts.tools.entry(call.tool.to_string()).or_default().answered += 1);
    }

    pub(super) fn count_forwarded(&self) {
        self.accounts.lock().forwarded += 1;
    }

    pub(super) fn count_calls<'t>(&self, tools: impl Iterator<Item = &'t str>, tokens: Option<u64>) {
        let mut accounts = self.accounts.lock();
        tools.for_each(|tool| accounts.tools.entry(tool.into()).or_default().forwarded += 1);
        accounts.metered += u64::from(tokens.is_some());
        accounts.tokens += tokens.unwrap_or(0);
    }

    pub(super) fn compare(&self, plan: &Plan, agreed: bool) {
        let mut accounts = self.accounts.lock();
        accounts.compared += 1;
        accounts.agreed += u64::from(agreed);
        for call in &plan.calls {
            let record = accounts.tools.entry(call.tool.to_string()).or_default();
            record.compared += 1;
            record.agreed += u64::from(agreed);
            record.doubt = (record.doubt + if agreed { -AGREED } else { DISAGREED }).clamp(0.0, MOST_DOUBT);
            let is_handed_back = record.doubt >= HAND_BACK || record.is_handed_back && record.doubt > 0.0;
            if std::mem::replace(&mut record.is_handed_back, is_handed_back) != is_handed_back {
                tracing::warn!(tool = &*call.tool, is_handed_back, "the model's agreement has changed");
            }
        }
    }

    /// The file is replaced in one step, so that a crash leaves the last one whole.
    pub fn save(&self) {
        let Some(path) = &self.path else { return };
        let (accounts, staging) = (self.accounts.lock(), path.with_extension("tmp"));
        let write = || {
            let mut file = open_private(&staging)?;
            file.set_len(0)?;
            file.write_all(&serde_json::to_vec(&*accounts)?)?;
            std::fs::rename(&staging, path)
        };
        if let Err(error) = write() {
            tracing::warn!("cannot keep the proxy's counts: {error}");
        }
    }
}
