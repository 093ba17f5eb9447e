//! Finds a tool's arguments in a sentence, having learned from its marked examples and templates.

mod features;
mod gazetteer;
mod lattice;
mod model;

use rayon::prelude::*;

use super::words::Words;
use crate::analysis::{Analysis, Context};
use crate::args::{Argument, Arguments, Kind, Mention, Param, mentions_of};
use crate::catalog::{Catalog, Example, Lessons, ToolId};
use crate::grammar::Hit;
use crate::text::Span;
use features::{FRAME, Observer};
use gazetteer::{Gazetteer, name_key};
use lattice::Segment;
use model::{Lesson, Model};

/// A longer sentence is not tagged, and so goes to the next tier.
const MOST_TOKENS: usize = 160;
/// The decoder keeps the labels that it has used in this many bits.
const MOST_LABELS: usize = 128;

/// The margin that training demanded widens every lead, which is no reason for confidence.
const UNEARNED_LEAD: f32 = model::MARGIN / 2.0;

#[derive(Debug)]
pub struct Taggers {
    values: Gazetteer,
    taggers: Vec<Option<Tagger>>,
}

#[derive(Debug)]
struct Tagger {
    /// The param of each label: those that some example marks.
    params: Vec<usize>,
    frame: Gazetteer,
    model: Model,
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
        let uses_marks = lessons.examples.iter().any(is_marked);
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
    pub fn train(catalog: &Catalog, lessons: &[Lessons], context: Context) -> Self {
        let mut values = Gazetteer::default();
        for (tool, lessons) in catalog.tools.iter().zip(lessons) {
            Marked::all(lessons, context)
                .iter()
                .for_each(|marked| marked.record_values(&tool.signature.params, &mut values));
        }
        let tools = catalog.tools.par_iter().zip(lessons).with_max_len(1);
        let taggers = tools
            .map(|(tool, lessons)| {
                Tagger::train(&tool.signature.params, &Marked::all(lessons, context), lessons.examples.len(), &values)
            })
            .collect();
        Self { values, taggers }
    }

    /// The likeliest arguments in `span`.
    pub fn tag<'a>(&self, tool: ToolId, params: &[Param], words: &Words<'a>, span: Span) -> Tagging<'a> {
        let nothing = |chance: f32| Tagging { chance, ..Tagging::NOTHING };
        let (Some(tagger), analysis) = (&self.taggers[tool.0], words.analysis) else { return nothing(1.0) };
        if span.len() > MOST_TOKENS {
            return nothing(0.0);
        }
        let mentions = tagger.mentions(params, analysis, &words.hits, span);
        let observer = Observer { values: &self.values, frame: &tagger.frame, own: None };
        let observed = observer.observe(analysis, span, &words.hits, &words.mended, &mentions);
        let mut lattice = tagger.model.lattice(&tagger.model.encode(observed), &[], &[]);
        let is_repeatable = |label: usize| {
            let ty = &params[tagger.params[label]].ty;
            ty.is_array() || matches!(ty.kind, Kind::Datetime)
        };
        let Some((path, score)) = lattice.best(&is_repeatable) else { return nothing(0.0) };
        let argument = |segment: &Segment| {
            let (param, own) = (tagger.params[segment.label], segment.span.shifted(span.start as isize));
            let mention = mentions.iter().find(|(label, mention)| (*label, mention.span) == (segment.label, own));
            mention.map_or_else(
                || Argument::words(param, own, analysis),
                |(_, mention)| Argument { param, given: mention.given, span: mention.span },
            )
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

impl Tagger {
    fn train(params: &[Param], examples: &[Marked], written: usize, values: &Gazetteer) -> Option<Self> {
        let is_marked =
            |param: &usize| examples.iter().flat_map(|marked| &marked.spans).any(|(_, other)| other == param);
        let labelled: Vec<_> = (0..params.len()).filter(is_marked).take(MOST_LABELS).collect();
        let model = Model::new(labelled.iter().map(|param| params[*param].ty.is_free_text()).collect());
        let mut tagger =
            (!labelled.is_empty()).then(|| Self { params: labelled, frame: Gazetteer::default(), model })?;
        examples.iter().for_each(|marked| marked.record_frame(&mut tagger.frame));
        let mut lessons: Vec<_> = examples.iter().map(|marked| tagger.lesson(params, marked, values)).collect();
        tagger.model.train(&mut lessons, written);
        Some(tagger)
    }

    fn lesson(&mut self, params: &[Param], marked: &Marked, values: &Gazetteer) -> Lesson {
        let (analysis, mut own) = (&marked.analysis, Gazetteer::default());
        marked.record_values(params, &mut own);
        marked.record_frame(&mut own);
        let within = marked.spans.iter().fold(analysis.request_span(), |all, (span, _)| all.with(*span));
        let mut mentions = self.mentions(params, analysis, analysis.hits(), within);
        let mut gold = Vec::new();
        for (span, param) in &marked.spans {
            let Some(label) = self.params.iter().position(|other| other == param) else { continue };
            // A mark need not agree with the grammar on the "at" of "at 3pm", and may cover several items.
            let own = mentions.iter().filter(|(other, mention)| *other == label && mention.span.overlaps(*span));
            let before = gold.len();
            gold.extend(own.map(|(_, mention)| (mention.span, label)));
            gold.extend((gold.len() == before).then_some((*span, label)));
        }
        gold.sort_unstable();
        gold.dedup_by(|later, earlier| later.0.overlaps(earlier.0));
        // A clear value that the author left unmarked is no lesson in ignoring values.
        mentions.retain(|(label, mention)| {
            mention.weak || gold.iter().any(|(span, other)| other == label || span.overlaps(mention.span))
        });
        let observed = Observer { values, frame: &self.frame, own: Some(&own) }.observe(
            analysis,
            within,
            analysis.hits(),
            &[],
            &mentions,
        );
        let gold = gold.into_iter().map(|(span, label)| (span.shifted(-(within.start as isize)), label)).collect();
        Lesson { sentence: self.model.admit(observed), gold }
    }

    fn mentions<'a>(
        &self,
        params: &[Param],
        analysis: &Analysis<'a>,
        hits: &[Hit],
        within: Span,
    ) -> Vec<(usize, Mention<'a>)> {
        let of_label = |(label, param): (usize, &usize)| {
            mentions_of(params, *param, analysis, hits, within).into_iter().map(move |mention| (label, mention))
        };
        self.params.iter().enumerate().flat_map(of_label).collect()
    }
}
