//! Finds a tool's arguments in a sentence, having learned from its marked examples and templates.

mod aliases;
mod features;
mod gazetteer;
mod lattice;
mod model;
mod training;

use std::sync::Arc;

use rayon::prelude::*;

use super::Memo;
use super::words::Words;
use crate::analysis::{Analysis, Context};
use crate::args::{Argument, Arguments, Given, Kind, Mention, Param, mentions_of};
use crate::catalog::{Catalog, Example, Lessons, ToolId};
use crate::grammar::Hit;
use crate::text::{Sentence, Span};
use aliases::{Aliases, is_negated};
use features::{FRAME, Observer};
use gazetteer::{Gazetteer, name_key};
use lattice::Segment;
use model::{Lesson, Model};

/// A longer sentence is not tagged, and so goes to the next tier.
const MOST_TOKENS: usize = 160;
/// The decoder keeps the labels that it has used in this many bits.
const MOST_LABELS: usize = 128;

/// The margin that training demanded widens every lead, which is no reason for confidence.
const UNEARNED_LEAD: f32 = training::MARGIN / 2.0;

#[derive(Debug)]
pub struct Taggers {
    values: Gazetteer,
    taggers: Vec<Option<Tagger>>,
    source: Source,
}

/// What the taggers learn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Registry,
    /// A log's taggers see no other tools' lists, so that an edit to those leaves them as they are.
    Log,
}

#[derive(Debug)]
struct Tagger {
    /// The param of each label: those that some example marks.
    params: Vec<usize>,
    frame: Gazetteer,
    aliases: Aliases,
    model: Arc<Model>,
}

#[derive(Clone)]
pub struct Tagging<'a> {
    pub arguments: Arguments<'a>,
    /// The chance that they are all right, and that each has the right param if their words are right.
    pub chance: f32,
    pub roles: f32,
}

impl Tagging<'_> {
    pub const NOTHING: Self = Self { arguments: Arguments::new(), chance: 1.0, roles: 1.0 };
}

/// An example, and where its marks fall.
struct Marked<'a> {
    analysis: Analysis<'a>,
    spans: Vec<(Span, usize)>,
}

impl<'a> Marked<'a> {
    fn all(lessons: &'a Lessons, context: Context<'a>) -> Vec<Self> {
        // Where examples have marks, one without any has no arguments. Elsewhere it was just not marked.
        let is_marked = |example: &Example| !example.marks.is_empty();
        let uses_marks = lessons.examples.iter().any(is_marked) || !lessons.aliases.is_empty();
        let examples = lessons
            .examples
            .iter()
            .filter(|_| uses_marks)
            .chain(lessons.learned.iter().filter(|example| is_marked(example)));
        let uses_samples = uses_marks || lessons.samples.iter().any(is_marked);
        let samples = lessons.samples.iter().filter(|_| uses_samples);
        let texts = examples.chain(samples).map(|example| (&example.text, &example.marks[..]));
        let marked = texts.chain(lessons.keywords.iter().filter(|_| uses_marks).map(|keyword| (keyword, &[][..]))).map(
            |(text, marks)| {
                let analysis = Analysis::new(text, context);
                let span = |bytes: &std::ops::Range<usize>| {
                    analysis.sentence.trim(analysis.sentence.span_of_origin(bytes.clone()))
                };
                let mut spans: Vec<_> = marks
                    .iter()
                    .map(|(bytes, param)| (span(bytes), *param))
                    .filter(|(span, _)| !span.is_empty())
                    .collect();
                spans.dedup_by(|later, earlier| later.0.overlaps(earlier.0));
                Self { analysis, spans }
            },
        );
        marked.filter(|marked| marked.analysis.sentence.tokens.len() <= MOST_TOKENS).collect()
    }

    fn record_values(&self, params: &[Param], gazetteer: &mut Gazetteer) {
        self.spans
            .iter()
            .for_each(|(span, param)| gazetteer.add(&self.analysis.sentence, *span, name_key(&params[*param].name)));
        let tokens = self.analysis.sentence.tokens.iter().enumerate();
        tokens
            .filter(|(index, _)| !self.spans.iter().any(|(span, _)| span.has(*index)))
            .for_each(|(_, token)| gazetteer.count(!token.hash, FRAME));
    }

    fn record_frame(&self, gazetteer: &mut Gazetteer) {
        let tokens = self.analysis.sentence.tokens.iter().enumerate();
        tokens
            .filter(|(index, _)| !self.spans.iter().any(|(span, _)| span.has(*index)))
            .for_each(|(_, token)| gazetteer.count(token.hash, FRAME));
    }
}

impl Taggers {
    pub fn train(catalog: &Catalog, lessons: &[Lessons], source: Source, context: Context, memo: &Memo) -> Self {
        let mut values = Gazetteer::default();
        for (tool, lessons) in catalog.tools.iter().zip(lessons) {
            Marked::all(lessons, context)
                .iter()
                .for_each(|marked| marked.record_values(&tool.signature.params, &mut values));
        }
        let tools = catalog.tools.par_iter().zip(lessons).with_max_len(1);
        let taggers = tools
            .map(|(tool, lessons)| {
                let school = School { params: &tool.signature.params, values: &values, source };
                Tagger::train(school, &Marked::all(lessons, context), lessons, memo)
            })
            .collect();
        Self { values, taggers, source }
    }

    /// How often the examples have these words as the value of a param of this name.
    pub fn count_of(&self, param: &Param, words: u64) -> u32 {
        self.values
            .seen(words, None)
            .names()
            .find(|(name, _)| *name == name_key(&param.name))
            .map_or(0, |(_, count)| count)
    }

    /// Where the sentence has an alias of one of the tool's values.
    pub fn aliases(&self, tool: ToolId, sentence: &Sentence) -> Vec<Span> {
        let found = self.taggers[tool.0].iter().flat_map(|tagger| tagger.aliases.find(sentence, sentence.whole()));
        found.map(|(_, mention)| mention.span).collect()
    }

    /// The likeliest arguments in `span`.
    pub fn tag<'a>(&'a self, tool: ToolId, params: &[Param], words: &Words<'a>, span: Span) -> Tagging<'a> {
        let nothing = |chance: f32| Tagging { chance, ..Tagging::NOTHING };
        let (Some(tagger), analysis) = (&self.taggers[tool.0], words.analysis) else { return nothing(1.0) };
        if span.len() > MOST_TOKENS {
            return nothing(0.0);
        }
        let mentions = tagger.mentions(params, analysis, &words.hits, span);
        let observer = Observer { values: &self.values, frame: &tagger.frame, own: None };
        let observed = observer.observe(analysis, span, self.source.sees(&words.hits), &words.mended, &mentions);
        let mut lattice = tagger.model.lattice(&tagger.model.encode(observed), &[], &[]);
        let is_repeatable = |label: usize| {
            let ty = &params[tagger.params[label]].ty;
            ty.is_array() || matches!(ty.kind, Kind::Datetime)
        };
        let Some((path, score)) = lattice.best(&is_repeatable) else { return nothing(0.0) };
        let argument = |segment: &Segment| {
            let (param, own) = (tagger.params[segment.label], segment.span.shifted(span.start as isize));
            let mention = mentions.iter().find(|(label, mention)| (*label, mention.span) == (segment.label, own));
            let respelled = || tagger.aliases.respelled(param, &analysis.sentence, own).map(Given::Json);
            let given = mention.map(|(_, mention)| mention.given).or_else(respelled);
            given.map_or_else(|| Argument::words(param, own, analysis), |given| Argument { param, given, span: own })
        };
        let is_guessed = |segment: &Segment| params[tagger.params[segment.label]].ty.is_free_text();
        let handicap = |segment: &Segment| if is_guessed(segment) { UNEARNED_LEAD } else { 0.0 };
        let roles = lattice.chance_of_labels(&path, handicap);
        let is_on_path =
            |segment: &&mut Segment| path.iter().any(|own| (own.span, own.label) == (segment.span, segment.label));
        lattice.segments.iter_mut().filter(is_on_path).for_each(|segment| segment.score -= handicap(segment));
        let score = score - path.iter().map(handicap).sum::<f32>();
        let chance = Some((f64::from(score).exp() / lattice.sums().total) as f32).filter(|chance| chance.is_finite());
        let chance = chance.unwrap_or(0.0).min(1.0);
        Tagging { arguments: path.iter().map(argument).collect(), chance, roles }
    }
}

impl Source {
    fn sees(self, hits: &[Hit]) -> &[Hit] {
        if self == Self::Log { &[] } else { hits }
    }
}

/// What one tagger's training needs besides its examples.
#[derive(Clone, Copy)]
struct School<'a> {
    params: &'a [Param],
    values: &'a Gazetteer,
    source: Source,
}

impl Tagger {
    fn train(school: School, examples: &[Marked], lessons: &Lessons, memo: &Memo) -> Option<Self> {
        let params = school.params;
        let is_taught = |param: &usize| {
            examples.iter().flat_map(|marked| &marked.spans).any(|(_, other)| other == param)
                || lessons.aliases.iter().any(|alias| alias.param == *param && !alias.is_spelling)
        };
        let labelled: Vec<_> = (0..params.len()).filter(is_taught).take(MOST_LABELS).collect();
        let mut model = Model::new(labelled.iter().map(|param| params[*param].ty.is_free_text()).collect());
        let aliases = Aliases::new(&lessons.aliases);
        let mut tagger = Some(Self { params: labelled, frame: Gazetteer::default(), aliases, model: Arc::default() })
            .filter(|tagger| !tagger.params.is_empty())?;
        examples.iter().for_each(|marked| marked.record_frame(&mut tagger.frame));
        let mut taught: Vec<_> = examples.iter().map(|marked| tagger.lesson(school, marked, &mut model)).collect();
        let (written, source) = (lessons.examples.len(), school.source);
        tagger.model = memo.get_or(Memo::key((model.key(), &taught, written, source)), || {
            model.train(&mut taught, written, source);
            model
        });
        Some(tagger)
    }

    fn lesson(&self, School { params, values, source }: School, marked: &Marked, model: &mut Model) -> Lesson {
        let (analysis, mut own) = (&marked.analysis, Gazetteer::default());
        marked.record_values(params, &mut own);
        marked.record_frame(&mut own);
        // A log shows for itself which greetings are part of a title.
        let request = if source == Source::Log { analysis.sentence.whole() } else { analysis.request_span() };
        let within = marked.spans.iter().fold(request, |all, (span, _)| all.with(*span));
        let mut mentions = self.mentions(params, analysis, analysis.hits(), within);
        let mut gold = Vec::new();
        for (span, param) in &marked.spans {
            let Some(label) = self.params.iter().position(|other| other == param) else { continue };
            // A mark need not agree with the grammar on the "at" of "at 3pm", and may cover several items.
            let own = mentions.iter().filter(|(other, mention)| *other == label && mention.span.overlaps(*span));
            let own = own.filter(|(_, mention)| mention.span == *span || !params[*param].ty.is_free_text());
            let before = gold.len();
            gold.extend(own.map(|(_, mention)| (mention.span, label)));
            gold.extend((gold.len() == before).then_some((*span, label)));
        }
        gold.sort_unstable();
        gold.dedup_by(|later, earlier| later.0.overlaps(earlier.0));
        // A clear value that an author left unmarked is no lesson in ignoring values, as one that a model left out is.
        mentions.retain(|(label, mention)| {
            source == Source::Log
                || mention.weak
                || gold.iter().any(|(span, other)| other == label || span.overlaps(mention.span))
        });
        let observed = Observer { values, frame: &self.frame, own: Some(&own) }.observe(
            analysis,
            within,
            source.sees(analysis.hits()),
            &[],
            &mentions,
        );
        let gold = gold.into_iter().map(|(span, label)| (span.shifted(-(within.start as isize)), label)).collect();
        Lesson { sentence: model.admit(observed), gold }
    }

    fn mentions<'a>(
        &'a self,
        params: &[Param],
        analysis: &Analysis<'a>,
        hits: &[Hit],
        within: Span,
    ) -> Vec<(usize, Mention<'a>)> {
        let of_label = |(label, param): (usize, &usize)| {
            mentions_of(params, *param, analysis, hits, within).into_iter().map(move |mention| (label, mention))
        };
        let mut found: Vec<_> = self.params.iter().enumerate().flat_map(of_label).collect();
        for (param, alias) in self.aliases.find(&analysis.sentence, within) {
            // "Not very expensive" is not the `expensive` that it holds.
            found.retain(|(label, own)| self.params[*label] != param || !alias.span.covers(own.span));
            let label = self.params.iter().position(|other| *other == param);
            found.extend(label.filter(|_| !is_negated(&analysis.sentence, alias.span)).map(|label| (label, alias)));
        }
        found
    }
}
