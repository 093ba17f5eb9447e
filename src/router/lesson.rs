//! Turns one of the LLM tier's decisions into an example that the fuzzy tier can learn from.

use super::{Cascade, Learned, Outcome};
use crate::analysis::Analysis;
use crate::catalog::Alignment;
use crate::catalog::aliases::Told;
use crate::tiers::Tier;

/// A longer sentence is a letter, not a command.
const LONGEST_LESSON: usize = 300;

impl Cascade<'_> {
    /// None unless the registry asks to learn, and every argument can be marked in the sentence.
    pub fn lesson(&self, text: &str, outcome: &Outcome) -> Option<Learned> {
        // A choice among some of the tools, or with one user's lists, says nothing about other requests.
        let is_general = self.query.only.is_none() && self.query.lists.is_none() && text.len() <= LONGEST_LESSON;
        let Outcome::Calls(Tier::Llm, calls) = outcome else { return None };
        let [call] = &calls[..] else { return None };
        let tool = &self.router.catalog[call.tool];
        (self.router.is_learning() && is_general && call.is_complete()).then_some(())?;
        (!tool.signature.has_secrets() && !self.may_hold_secret(text)).then_some(())?;

        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let analysis = Analysis::new(&text, self.context());
        let author_says_otherwise = |(other, chance)| other != call.tool && chance >= self.router.fuzzy.min_confidence;
        if self.likeliest(&analysis).is_some_and(author_says_otherwise) {
            return None;
        }
        let alignment = Alignment::new(&tool.signature, &call.bound.args, &analysis, true);
        alignment.unexplained.is_empty().then_some(())?;
        let example = Told { tool: call.tool, sentence: &analysis.sentence, alignment }.example();
        Some(Learned { tool: tool.name.to_string(), example: example.written(&tool.signature) })
    }
}
