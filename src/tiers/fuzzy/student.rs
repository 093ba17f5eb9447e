//! A classifier and taggers of their own for what a log teaches, so that the registry's stay as its author wrote them.

use std::sync::Arc;

use super::Memo;
use super::classifier::{Classifier, Dataset, Label, Ranking};
use super::reading::RULE;
use super::tagger::{Source, Taggers};
use super::words::Words;
use crate::analysis::{Analysis, Context};
use crate::args::{Arguments, Param};
use crate::catalog::{Catalog, Lessons, ToolId};
use crate::text::{Sentence, Span};

/// What an error costs on each kind of sentence, where one on an author's example costs 1.
const LOGGED: f32 = 0.5;
const UNRELATED: f32 = 0.2;

/// What a student is taught.
pub struct Syllabus<'a> {
    /// The tool of each class. A class without one is for sentences that get no call.
    pub classes: &'a [Option<ToolId>],
    /// Sentences by their class, sorted.
    pub sentences: Vec<(usize, &'a str)>,
    /// Everyday sentences that are for no tool.
    pub unrelated: Vec<&'a str>,
    /// For each tool, the sentences whose arguments have all been found.
    pub lessons: Vec<Lessons>,
}

#[derive(Debug)]
pub struct Student {
    classes: Vec<Option<ToolId>>,
    classifier: Arc<Classifier>,
    taggers: Taggers,
}

/// One tool that a sentence may be for, with its arguments.
pub struct Guess<'a> {
    pub tool: ToolId,
    pub arguments: Arguments<'a>,
    /// The classifier's score, how far that is ahead of the best other class's, and the chance that it gives.
    pub score: f32,
    pub lead: f32,
    pub chance: f32,
    /// The lead from the words around the arguments alone.
    pub frame_lead: f32,
    /// The best other class.
    pub rival: Option<ToolId>,
    /// The chance that the arguments are right if the tool is.
    pub tagging: f32,
}

impl Student {
    pub fn train(syllabus: &Syllabus, catalog: &Catalog, context: Context, memo: &Memo) -> Self {
        let Syllabus { classes, sentences, unrelated, lessons } = syllabus;
        let classify = || {
            let mut dataset = Dataset::default();
            let labelled = sentences.iter().map(|(class, text)| (Label::Class(*class), LOGGED, text));
            for (label, cost, text) in labelled.chain(unrelated.iter().map(|text| (Label::Background, UNRELATED, text)))
            {
                let analysis = Analysis::new(text, context);
                dataset.add(
                    label,
                    cost,
                    &analysis.sentence,
                    &Words::plain(&analysis).units(analysis.sentence.whole(), &[]),
                );
            }
            Classifier::train(dataset, classes.len())
        };
        let (classifier, taggers) = rayon::join(
            || memo.get_or(Memo::key((classes.len(), sentences, unrelated)), classify),
            || Taggers::train(catalog, lessons, Source::Log, context, memo),
        );
        Self { classes: classes.to_vec(), classifier, taggers }
    }

    /// The likeliest tools, as far as they are no more than `behind` the best class.
    pub fn guesses<'a>(
        &'a self,
        catalog: &'a Catalog,
        analysis: &'a Analysis<'a>,
        behind: f32,
    ) -> impl Iterator<Item = Guess<'a>> {
        const RANKED: usize = 2;
        let (sentence, words) = (&analysis.sentence, Words::plain(analysis));
        let scores = self.classifier.score(sentence, &words.units(sentence.whole(), &[]), &[]);
        let ranking: Ranking = scores.rank(RANKED, RULE, None);
        (0..ranking.len()).filter_map(move |rank| {
            let (own, rival) = (ranking[rank], ranking.get(usize::from(rank == 0)));
            let lead = own.score - rival.map_or(-1.0, |rival| rival.score);
            let tool = self.classes[own.class].filter(|_| lead >= -behind)?;
            let tagging = self.taggers.tag(tool, &catalog[tool].signature.params, &words, sentence.whole());
            let hidden: Vec<_> = tagging.arguments.iter().map(|argument| argument.span).collect();
            let frame_lead = if hidden.is_empty() { lead } else { self.lead_without(own.class, &words, &hidden) };
            let rival = rival.and_then(|rival| self.classes[rival.class]);
            Some(Guess {
                tool,
                frame_lead,
                arguments: tagging.arguments,
                score: own.score,
                lead,
                chance: own.chance,
                rival,
                tagging: tagging.chance,
            })
        })
    }

    fn lead_without(&self, class: usize, words: &Words, hidden: &[Span]) -> f32 {
        let sentence = &words.analysis.sentence;
        let mut scores = self.classifier.score(sentence, &words.units(sentence.whole(), hidden), &[]);
        let own = std::mem::replace(&mut scores.as_mut_slice()[class], -1.0);
        own - scores.as_mut_slice().iter().copied().fold(-1.0, f32::max)
    }

    /// Whether some sentence that it was taught has the word at `at`.
    pub fn knows(&self, sentence: &Sentence, at: usize) -> bool {
        self.classifier.knows(sentence.tokens[at].hash)
    }

    /// How often it was taught the words of `span` as a value of a param with this name.
    pub fn count_of(&self, param: &Param, sentence: &Sentence, span: Span) -> u32 {
        self.taggers.count_of(param, sentence.key(span))
    }

    pub fn aliases(&self, tool: ToolId, sentence: &Sentence) -> Vec<Span> {
        self.taggers.aliases(tool, sentence)
    }
}
