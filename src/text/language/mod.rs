//! What intentd knows of each language. All of it is data, in the folder of the language's name.

mod speech;
mod vocabulary;

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Meaning, is_unspaced};
pub use speech::Speech;
pub(super) use vocabulary::Term;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    /// The key of this language in a registry's `ask`.
    pub code: &'static str,
    /// Ways to say a keyword, which stands at `{}`.
    pub carriers: Vec<String>,
    /// A number, duration, date, time, datetime, recurrence, email address, URL and boolean, to fill templates with.
    pub specimens: [&'static str; 9],
    /// Characters to make up free text from.
    pub alphabet: &'static str,
    pub speech: Speech,
    /// Characters that are never mended to or from another of the same sound.
    #[serde(default)]
    pub(super) numerals: String,
    /// Contractions that are other words without their apostrophe.
    #[serde(default)]
    needs_apostrophe: Vec<String>,
    /// For each form of a verb, the endings that may replace its last letter.
    #[serde(default)]
    endings: HashMap<String, HashMap<String, String>>,
    /// Verbs, and the past forms that no ending gives.
    #[serde(default)]
    irregular: HashMap<String, Vec<String>>,
    /// Everyday sentences that stand for "no tool", one a line.
    #[serde(skip)]
    pub unrelated: &'static str,
    /// The files that list its phrases.
    #[serde(skip)]
    tables: Vec<&'static str>,
}

macro_rules! language {
    ($folder:literal) => {
        Language {
            unrelated: include_str!(concat!($folder, "/unrelated.txt")),
            tables: vec![
                include_str!(concat!($folder, "/synonyms.yaml")),
                include_str!(concat!($folder, "/grammar.yaml")),
                include_str!(concat!($folder, "/verbs.yaml")),
                include_str!(concat!($folder, "/values.yaml")),
                include_str!(concat!($folder, "/answers.yaml")),
            ],
            ..serde_yaml::from_str(include_str!(concat!($folder, "/language.yaml"))).expect("the language is valid")
        }
    };
}

pub static ALL: LazyLock<[Language; 2]> = LazyLock::new(|| [language!("english"), language!("chinese")]);

impl Language {
    pub fn of(text: &str) -> &'static Self {
        Tongue::of(text).language()
    }

    pub fn is_of(&self, text: &str) -> bool {
        Self::of(text).code == self.code
    }

    /// A phrase with this meaning, in the first language that has one.
    pub fn word_for(meaning: Meaning) -> Option<String> {
        ALL.iter().flat_map(Self::terms).find(|term| term.meaning == meaning).map(|term| term.spelling)
    }

    /// Whether a word that no table lists ends as a past form does.
    pub fn looks_past(word: &str) -> bool {
        static ENDINGS: LazyLock<Vec<&str>> = LazyLock::new(|| {
            ALL.iter().filter_map(|language| Some(&**language.endings.get("PAST")?.get("")?)).collect()
        });
        // "Red" and "speed" are no verbs.
        let is_verb = |stem: &str| stem.len() > 2 && !stem.ends_with('e');
        ENDINGS.iter().any(|ending| word.strip_suffix(ending).is_some_and(is_verb))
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
