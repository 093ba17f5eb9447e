//! Which of the judge's doubts a log has shown to be harmless.
//!
//! A log that has no "cancel the booking" says nothing of such a sentence, however well it agrees otherwise.
//! So a doubt refuses a learned call, unless right calls have had it too.

use foldhash::HashMap;

use super::models::Trial;
use crate::catalog::ToolId;
use crate::judge::Doubt;
use crate::text::Span;

/// A doubt has precedent if this many right calls of the tool have it.
const WITNESSES: u32 = 2;
/// Unless it is a veto, it also has if this share of all right calls do.
const USUAL: f32 = 0.005;

/// A dialogue is full of questions and asides, which must not excuse those of a single sentence.
#[derive(Debug, Default)]
pub struct Precedents {
    sentences: Counts,
    dialogues: Counts,
}

#[derive(Debug, Default)]
struct Counts {
    calls: u32,
    /// How many calls have each doubt: those of one tool, and under None all of them.
    doubts: HashMap<(Option<ToolId>, Doubt), u32>,
}

impl Precedents {
    pub fn new<'t>(right: impl Iterator<Item = &'t Trial>) -> Self {
        let mut precedents = Self::default();
        for trial in right {
            let counts = if trial.is_dialogue { &mut precedents.dialogues } else { &mut precedents.sentences };
            counts.calls += 1;
            for (doubt, _) in &trial.doubts {
                for tool in [Some(trial.call.tool), None] {
                    *counts.doubts.entry((tool, *doubt)).or_default() += 1;
                }
            }
        }
        precedents
    }

    /// The gravest of the trial's doubts that has no precedent.
    pub fn objection(&self, trial: &Trial) -> Option<(Doubt, Span)> {
        let counts = if trial.is_dialogue { &self.dialogues } else { &self.sentences };
        let count = |tool: Option<ToolId>, doubt: Doubt| counts.doubts.get(&(tool, doubt)).copied().unwrap_or(0);
        let is_harmless = |doubt: Doubt| {
            let is_usual = !doubt.is_veto() && count(None, doubt) as f32 > USUAL * counts.calls as f32;
            is_usual || count(Some(trial.call.tool), doubt) >= WITNESSES
        };
        let others = trial.doubts.iter().filter(|(doubt, _)| !is_harmless(*doubt));
        others.min_by(|a, b| a.0.weight().total_cmp(&b.0.weight())).copied()
    }
}
