//! Shows a registry's author why the fuzzy tier thinks what it does.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Reading;
use crate::args::{Args, fill_unique, regroup_dates};
use crate::catalog::ToolId;
use crate::judge::BoundCall;
use crate::text::Span;

/// Tools whose words are shown, and the least weight worth showing.
const TOOLS_WEIGHED: usize = 3;
const NOTICEABLE: f32 = 0.03;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Candidate")]
pub struct Scored {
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

impl Reading<'_> {
    /// The ranked tools, the first with the arguments that it would get.
    pub fn scored(&self, count: usize) -> Vec<Scored> {
        let args = |tool| {
            let (analysis, params) = (self.words.analysis, &self.scope.catalog[tool].signature.params);
            let span = analysis.request_span();
            let mut arguments = self.tier.taggers.tag(tool, params, &self.words, span).arguments;
            fill_unique(params, |_| true, analysis, &self.words.hits, span, &mut arguments);
            regroup_dates(params, analysis, span, &mut arguments);
            let as_said = || {
                arguments
                    .iter()
                    .filter_map(|argument| Some((params[argument.param].name.clone(), argument.text()?.into())))
                    .collect()
            };
            BoundCall::new(tool, &arguments, analysis, self.scope.catalog)
                .map_or_else(|_| as_said(), |call| call.bound.args)
        };
        let candidate = |(at, (tool, score))| Scored {
            tool: Arc::clone(&self.scope.catalog[tool].name),
            score,
            args: (at == 0).then(|| args(tool)),
        };
        self.tools(self.sentence().whole(), count).into_iter().enumerate().map(candidate).collect()
    }

    pub fn mends(&self) -> Vec<Mend> {
        let analysis = self.words.analysis;
        let mend = |span: Span, to: &str| Mend { from: analysis.sentence.written(span).into(), to: to.into() };
        let words = self.words.mended.iter().map(|(index, word)| mend(Span::new(*index, index + 1), word));
        let values = self.words.hits[analysis.hits().len()..]
            .iter()
            .filter_map(|hit| Some(mend(hit.span?, analysis.context.lists.value(hit))));
        words.chain(values).collect()
    }

    pub fn weighed(&self) -> Vec<Weighed> {
        let (sentence, units) = (&self.words.analysis.sentence, self.words.units(self.sentence().whole(), &[]));
        let weigh = |(tool, _): (ToolId, f32)| {
            let weights =
                self.tier.classifier.contributions(sentence, &units, tool.0).into_iter().zip(&sentence.tokens);
            let words = weights.filter(|(weight, token)| weight.abs() >= NOTICEABLE && !token.is_pause());
            let words = words
                .map(|(weight, token)| (sentence.original[token.origin()].into(), (weight * 100.0).round() / 100.0));
            Weighed { tool: Arc::clone(&self.scope.catalog[tool].name), words: words.collect() }
        };
        self.tools(sentence.whole(), TOOLS_WEIGHED).into_iter().map(weigh).collect()
    }
}
