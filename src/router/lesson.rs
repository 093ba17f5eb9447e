//! Turns one of the LLM tier's decisions into an example that the fuzzy tier can learn from.

use super::{Cascade, Learned, Outcome};
use crate::analysis::Analysis;
use crate::args::{Argument, Given, bind, mentions};
use crate::catalog::Example;
use crate::registry::spec::Learn;
use crate::text::Span;
use crate::tiers::Tier;

/// A longer sentence is a letter, not a command.
const LONGEST_LESSON: usize = 300;

impl Cascade<'_> {
    /// None unless the registry asks to learn, and every argument can be marked in the sentence.
    pub fn lesson(&self, text: &str, outcome: &Outcome) -> Option<Learned> {
        let learns = self.router.llm.as_ref().is_some_and(|llm| llm.learn != Learn::Off);
        // A choice among some of the tools, or with one user's lists, says nothing about other requests.
        let is_general = self.query.only.is_none() && self.query.lists.is_none() && text.len() <= LONGEST_LESSON;
        let Outcome::Calls(Tier::Llm, calls) = outcome else { return None };
        let [call] = &calls[..] else { return None };
        let tool = &self.router.catalog[call.tool];
        (learns && is_general && call.is_complete()).then_some(())?;
        (!tool.signature.has_secrets() && !self.may_hold_secret(text)).then_some(())?;

        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let analysis = Analysis::new(&text, self.context());
        let author_says_otherwise = |(other, chance)| other != call.tool && chance >= self.router.fuzzy.min_confidence;
        if self.likeliest(&analysis).is_some_and(author_says_otherwise) {
            return None;
        }
        let mut marks = Vec::<(Span, usize)>::new();
        for (index, param) in tool.signature.params.iter().enumerate() {
            let Some(value) = call.bound.args.get(&param.name) else { continue };
            let gives_value = |given: &[Argument]| {
                bind(&tool.signature, given, &analysis).is_ok_and(|bound| bound.args.get(&param.name) == Some(value))
            };
            let quoted =
                value.as_str().filter(|_| param.ty.is_text()).and_then(|value| analysis.sentence.find_words(value));
            let mentioned = mentions(&param.ty, &analysis, analysis.hits(), analysis.sentence.whole())
                .into_iter()
                .map(|mention| (mention.span, mention.given));
            let mut fitting = mentioned.filter(|(span, given): &(Span, Given)| {
                gives_value(&[Argument { param: index, given: *given, span: *span }])
            });
            match quoted.or_else(|| fitting.next().map(|(span, _)| span)) {
                Some(span) if marks.iter().all(|(other, _)| !other.overlaps(span)) => marks.push((span, index)),
                None if gives_value(&[]) => {}
                _ => return None,
            }
        }
        marks.sort_unstable();
        let marks = marks.into_iter().map(|(span, param)| (analysis.sentence.origin(span), param)).collect();
        Some(Learned {
            tool: tool.name.to_string(),
            example: Example { text: text.clone(), marks, range: None }.written(&tool.signature),
        })
    }
}
