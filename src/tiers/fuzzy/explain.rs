//! Shows a registry's author why the fuzzy tier thinks what it does.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Opinion;
use crate::args::Args;
use crate::catalog::ToolId;
use crate::text::Span;
use crate::tiers::Proposal;

/// Tools whose words are shown, and the least weight worth showing.
const TOOLS_WEIGHED: usize = 3;
const NOTICEABLE: f32 = 0.03;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Candidate {
    pub tool: Arc<str>,
    /// The estimated chance that the tool is right.
    pub score: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Args>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Mend {
    pub from: String,
    pub to: String,
}

/// What the sentence's words added to one tool's score.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Weighed {
    pub tool: Arc<str>,
    pub words: Vec<(String, f32)>,
}

impl Opinion<'_> {
    /// The ranked tools, the first with the arguments that it would get.
    pub fn candidates(&self) -> Vec<Candidate> {
        let args = |tool| {
            let (arguments, params) = (self.arguments(tool).0, &self.scope.catalog[tool].signature.params);
            let as_said = || {
                arguments
                    .iter()
                    .filter_map(|argument| Some((params[argument.param].name.clone(), argument.text()?.into())))
                    .collect()
            };
            Proposal::new(tool, &arguments, self.evidence.utterance, self.scope)
                .map_or_else(|_| as_said(), |proposal| proposal.bound.args)
        };
        let candidate = |(at, (tool, score))| Candidate {
            tool: Arc::clone(&self.scope.catalog[tool].name),
            score,
            args: (at == 0).then(|| args(tool)),
        };
        self.tools().enumerate().map(candidate).collect()
    }

    pub fn mends(&self) -> Vec<Mend> {
        let utterance = self.evidence.utterance;
        let mend = |span: Span, to: &str| Mend { from: utterance.sentence.written(span).into(), to: to.into() };
        let words = self.evidence.mended.iter().map(|(index, word)| mend(Span::new(*index, index + 1), word));
        let values = self.evidence.hits[utterance.hits().len()..]
            .iter()
            .filter_map(|hit| Some(mend(hit.span?, utterance.context.lists.value(hit))));
        words.chain(values).collect()
    }

    pub fn weighed(&self) -> Vec<Weighed> {
        let (sentence, units) = (&self.evidence.utterance.sentence, self.evidence.units(&[]));
        let weigh = |(tool, _): (ToolId, f32)| {
            let weights =
                self.tier.classifier.contributions(sentence, &units, tool.0).into_iter().zip(&sentence.tokens);
            let words = weights.filter(|(weight, token)| weight.abs() >= NOTICEABLE && !token.is_pause());
            let words = words
                .map(|(weight, token)| (sentence.original[token.origin()].into(), (weight * 100.0).round() / 100.0));
            Weighed { tool: Arc::clone(&self.scope.catalog[tool].name), words: words.collect() }
        };
        self.tools().take(TOOLS_WEIGHED).map(weigh).collect()
    }
}
