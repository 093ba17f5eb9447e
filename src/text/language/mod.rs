//! What intentd knows of each language: its small words, its questions, and sentences for no tool.

mod chinese;
mod english;

use serde::{Deserialize, Serialize};

use super::{Meaning, is_unspaced};

pub(super) use chinese::NUMERALS;
pub(super) use english::NEEDS_APOSTROPHE;

pub struct Language {
    /// The key of this language in a registry's `ask`.
    pub code: &'static str,
    /// Phrases, separated by `|`, under each meaning. A phrase may stand under several.
    pub(super) words: &'static [(Meaning, &'static str)],
    /// Everyday sentences that stand for "no tool", one a line.
    pub background: &'static str,
    /// Ways to say a keyword, which stands at `{}`.
    pub carriers: &'static [&'static str],
    /// A number, duration, date, time, datetime, email address, URL and boolean, to fill templates with.
    pub specimens: [&'static str; 8],
    /// Characters to make up free text from.
    pub alphabet: &'static str,
    /// Asks for the param at `{}`.
    pub ask_for: &'static str,
    /// Asks which of the choices at `{}` is meant.
    pub ask_which: &'static str,
    /// Asks whether to run the calls at `{}`.
    pub ask_to_confirm: &'static str,
    /// Asks what to change after the error at `{}`.
    pub ask_to_correct: &'static str,
    /// Refuses the tool at `{}`.
    pub denied: &'static str,
    /// Stands between choices.
    pub or: &'static str,
}

pub const ALL: [&Language; 2] = [&english::ENGLISH, &chinese::CHINESE];

impl Language {
    pub fn of(text: &str) -> &'static Self {
        Tongue::of(text).language()
    }

    /// A phrase with this meaning, in the first language that has one.
    pub fn word_for(meaning: Meaning) -> Option<&'static str> {
        let (_, phrases) = ALL.iter().flat_map(|language| language.words).find(|(other, _)| *other == meaning)?;
        phrases.split('|').next()
    }
}

/// A language in a form that can be stored: its place in [`ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tongue(usize);

impl Tongue {
    /// The language to answer `text` in.
    pub fn of(text: &str) -> Self {
        Self(usize::from(!text.is_ascii() && text.contains(is_unspaced)))
    }

    pub fn language(self) -> &'static Language {
        ALL.get(self.0).unwrap_or(&ALL[0])
    }
}
