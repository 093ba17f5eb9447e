//! What intentd itself says in a language. `{}` stands for what it is about.

use foldhash::HashMap;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Speech {
    pub ask_for: &'static str,
    /// By a type's name, for a param whose own name is in another language or says too little.
    #[serde(default)]
    pub ask_for_type: HashMap<String, String>,
    pub ask_which: &'static str,
    pub ask_to_confirm: &'static str,
    /// After a tool has refused its arguments: with its own words, and without.
    pub ask_to_correct: &'static str,
    pub ask_to_change: &'static str,
    pub denied: &'static str,
    pub cancelled: &'static str,
    pub expired: &'static str,
    /// For a call that failed, one that may have taken effect, and one that is worth trying later.
    pub failed: &'static str,
    pub unknown_outcome: &'static str,
    pub busy: &'static str,
    /// The model could not be asked, or gave nothing usable.
    pub no_model: &'static str,
    pub comma: &'static str,
    pub and: &'static str,
    pub or: &'static str,
    /// Stands for a secret.
    pub hidden: &'static str,
    /// False, and true.
    pub booleans: [&'static str; 2],
    /// Formats for `strftime`.
    pub date: &'static str,
    pub time: &'static str,
    pub datetime: &'static str,
    /// One and several: seconds, minutes, hours, days, weeks, months and years.
    pub units: [[&'static str; 2]; 7],
    /// Stands between a length's parts.
    pub space: &'static str,
    pub every: &'static str,
    pub weekdays: [&'static str; 7],
    /// A month, a day of one, its last day, and the nth and last such weekday, which stands at `{day}`.
    pub month: &'static str,
    pub month_day: &'static str,
    pub last_day: &'static str,
    pub nth_weekday: &'static str,
    pub last_weekday: &'static str,
}

impl Speech {
    /// `unit` is a place in [`Self::units`].
    pub fn count(&self, count: u64, unit: usize) -> String {
        self.units[unit][usize::from(count != 1)].replace("{}", &count.to_string())
    }

    pub fn length(&self, seconds: u64) -> String {
        let counts = [seconds % 60, seconds / 60 % 60, seconds / 3600 % 24, seconds / 86_400];
        let parts = counts.into_iter().enumerate().rev().filter(|(_, count)| *count > 0);
        parts.map(|(unit, count)| self.count(count, unit)).collect::<Vec<_>>().join(self.space)
    }
}
