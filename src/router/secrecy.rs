//! Which calls have secrets, and which sentences may hold one that no tier found.

use super::{Cascade, Router};
use crate::analysis::Analysis;
use crate::args::{Args, Kind, MaskedArgs, Param};
use crate::catalog::{Tool, ToolId, as_words};
use crate::text::{Meaning, Sentence};

/// A sentence with this chance of being for a tool may hold that tool's secret.
const PLAUSIBLE: f32 = 0.05;
const RANKED: usize = 3;

impl Router {
    /// A tool that is gone may have had secrets too.
    pub fn has_secrets(&self, tool: &str) -> bool {
        self.catalog.find(tool).is_none_or(|tool| self.catalog[tool].signature.has_secrets())
    }

    /// Whether the sentence has the name of a secret param, or of its tool.
    pub(super) fn names_secret(&self, sentence: &Sentence) -> bool {
        let mut tools = self.catalog.tools.iter().filter(|tool| tool.signature.has_secrets());
        tools.any(|tool| says(sentence, &tool.name) || names_secret(sentence, &tool.signature.params))
    }

    pub fn masked(&self, tool: &str, args: &Args) -> MaskedArgs {
        self.catalog.find(tool).map(|tool| self.catalog[tool].signature.masked(args)).unwrap_or_default()
    }
}

impl Cascade<'_> {
    /// Whether it names a secret param or its tool, or has a clause that is anything like that tool's.
    pub fn may_hold_secret(&self, text: &str) -> bool {
        let catalog = &self.router.catalog;
        let has_secrets = |tool: &&Tool| tool.signature.has_secrets();
        if !catalog.tools.iter().any(|tool| has_secrets(&tool)) {
            return false;
        }
        let analysis = Analysis::new(text, self.context());
        let sentence = &analysis.sentence;
        let reading = self.router.fuzzy.read(&analysis, self.scope(), &[]);
        let spans = analysis.clauses().iter().map(|clause| clause.body).chain([sentence.whole()]);
        let is_plausible = |(tool, chance): (ToolId, f32)| chance >= PLAUSIBLE && has_secrets(&&catalog[tool]);
        self.router.names_secret(sentence) || spans.flat_map(|span| reading.tools(span, RANKED)).any(is_plausible)
    }
}

/// Whether the text names a usual kind of secret or has a payment card's number, whatever the registry marks.
pub fn has_common_secret(text: &str) -> bool {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit() && c != ' ' && c != '-');
    Sentence::new(text).has_meaning(Meaning::Secret) || numbers.any(is_card_number)
}

/// By its length and Luhn's check digit.
fn is_card_number(text: &str) -> bool {
    let digits = text.chars().rev().filter_map(|c| c.to_digit(10));
    let weighed = |(at, digit): (usize, u32)| if at % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit };
    (14..=19).contains(&digits.clone().count()) && digits.enumerate().map(weighed).sum::<u32>() % 10 == 0
}

fn names_secret(sentence: &Sentence, params: &[Param]) -> bool {
    params.iter().any(|param| match &param.ty.item().kind {
        _ if param.secret => says(sentence, &param.name),
        Kind::Object(members) => names_secret(sentence, members),
        _ => false,
    })
}

fn says(sentence: &Sentence, name: &str) -> bool {
    sentence.find_words(name).or_else(|| sentence.find_words(&as_words(name))).is_some()
}
