//! Which of the judge's doubts a log has shown to be harmless.
//!
//! A log that has no "cancel the booking" says nothing of such a sentence, however well it agrees otherwise.
//! So a doubt refuses a learned call, unless right calls have had it too.

use foldhash::HashMap;

use super::models::Trial;
use crate::catalog::ToolId;
use crate::judge::Doubt;
use crate::text::{Sentence, Span, TokenKind, hash_pair};

/// A doubt has precedent if this many right calls of the tool have it about the same words.
const WITNESSES: u32 = 2;
/// It has for any words, if the tool's right calls have it about this many different ones.
const VARIED: usize = 4;
/// Unless it is a veto, it also has if all tools' right calls have it about this many, at least one for each 200 calls.
const VARIED_IN_ALL: usize = 12;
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
    /// How many calls have each doubt, by its words: those of one tool, and under None all of them.
    doubts: HashMap<(Option<ToolId>, Doubt), HashMap<u64, u32>>,
}

impl Counts {
    fn excuses(&self, tool: ToolId, doubt: Doubt, words: u64) -> bool {
        let is_own = |own: &HashMap<u64, u32>| own.len() >= VARIED || own.get(&words) >= Some(&WITNESSES);
        let is_usual = |all: &HashMap<u64, u32>| {
            let is_varied = all.len() >= VARIED_IN_ALL && all.len() as f32 > USUAL * self.calls as f32;
            is_varied || all.get(&words) >= Some(&WITNESSES)
        };
        self.doubts.get(&(Some(tool), doubt)).is_some_and(is_own)
            || !doubt.is_veto() && self.doubts.get(&(None, doubt)).is_some_and(is_usual)
    }
}

impl Precedents {
    pub fn new<'t>(right: impl Iterator<Item = &'t Trial>) -> Self {
        let mut precedents = Self::default();
        for trial in right {
            let counts = if trial.is_dialogue { &mut precedents.dialogues } else { &mut precedents.sentences };
            counts.calls += 1;
            for Raised { doubt, words, .. } in &trial.doubts {
                for tool in [Some(trial.call.tool), None] {
                    *counts.doubts.entry((tool, *doubt)).or_default().entry(*words).or_default() += 1;
                }
            }
        }
        precedents
    }

    /// The gravest of the trial's doubts that has no precedent.
    pub fn objection(&self, trial: &Trial) -> Option<(Doubt, Span)> {
        let counts = if trial.is_dialogue { &self.dialogues } else { &self.sentences };
        let others = trial.doubts.iter().filter(|raised| !counts.excuses(trial.call.tool, raised.doubt, raised.words));
        others.min_by(|a, b| a.doubt.weight().total_cmp(&b.doubt.weight())).map(|raised| (raised.doubt, raised.span))
    }
}

/// A doubt as a trial has it.
pub struct Raised {
    doubt: Doubt,
    span: Span,
    /// A hash of the words at fault, without any digits.
    words: u64,
}

impl Raised {
    pub fn new(doubt: Doubt, span: Span, sentence: &Sentence) -> Self {
        let tokens = sentence.tokens.get(span.indices()).unwrap_or_default().iter();
        let words = tokens.filter(|token| token.kind != TokenKind::Digits).map(|token| token.hash).fold(0, hash_pair);
        Self { doubt, span, words }
    }
}
