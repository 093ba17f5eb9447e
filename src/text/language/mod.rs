//! What intentd knows of each language: its small words, its questions, and sentences for no tool.

mod chinese;
mod english;

use super::{Meaning, Sentence};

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
    /// Stands between choices.
    pub or: &'static str,
}

pub const ALL: [&Language; 2] = [&english::ENGLISH, &chinese::CHINESE];

impl Language {
    /// The language to answer `sentence` in.
    pub fn of(sentence: &Sentence) -> &'static Self {
        if sentence.is_chinese() { &chinese::CHINESE } else { &english::ENGLISH }
    }

    /// A phrase with this meaning, in the first language that has one.
    pub fn word_for(meaning: Meaning) -> Option<&'static str> {
        let (_, phrases) = ALL.iter().flat_map(|language| language.words).find(|(other, _)| *other == meaning)?;
        phrases.split('|').next()
    }

    pub fn by_code(code: &str) -> Option<&'static Self> {
        ALL.into_iter().find(|language| language.code == code)
    }
}
