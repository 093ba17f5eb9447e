//! Decides what the classifier is trained on, and how much each kind of sentence counts.

use super::classifier::{Dataset, Label};
use super::encoder::Encoder;
use super::words::Words;
use crate::analysis::{Analysis, Context};
use crate::catalog::{Catalog, Example, Lessons, Tool};
use crate::grammar::Phrases;
use crate::text::Span;
use crate::text::language::{self, Language};

/// A tool with fewer sentences than this also learns its keywords inside everyday phrasings.
const FEW_SENTENCES: usize = 6;

/// What an error costs on each kind of sentence, where an example costs 1.
const LEARNED: f32 = 0.3;
const MADE_UP: f32 = 0.5;
const REFUSED: f32 = 2.0;

pub struct Curriculum<'a> {
    pub dataset: Dataset,
    /// For an encoder: each row's sentence, and whether its vector may be kept on disk. None for
    /// a row that is only part of one.
    pub texts: Option<Vec<Option<(String, bool)>>>,
    pub context: Context<'a>,
    pub keywords: &'a Phrases<usize>,
}

impl Curriculum<'_> {
    /// The class after the last tool is `out_of_scope`.
    pub fn add_registry(&mut self, catalog: &Catalog, lessons: &[Lessons], out_of_scope: &[String]) {
        for (class, (tool, lessons)) in catalog.tools.iter().zip(lessons).enumerate() {
            self.add_tool(class, tool, lessons);
        }
        out_of_scope.iter().for_each(|text| self.add_text(Label::Class(catalog.tools.len()), 1.0, text));
        for text in language::ALL.iter().flat_map(|language| language.unrelated.lines()) {
            self.add_text(Label::Background, REFUSED, text);
        }
    }

    /// The rows that are whole sentences, each with its vector.
    pub fn with_vectors(&self, encoder: &Encoder) -> anyhow::Result<Dataset> {
        let texts = || self.texts.iter().flatten();
        let whole: Vec<_> = texts().flatten().map(|(text, keep)| (text.as_str(), *keep)).collect();
        let mut vectors = encoder.encode_examples(&whole)?.into_iter();
        Ok(self.dataset.with_vectors(texts().map(|text| text.as_ref().and_then(|_| vectors.next()))))
    }

    fn add_row(&mut self, label: Label, cost: f32, words: &Words, hidden: &[Span]) {
        let sentence = &words.analysis.sentence;
        self.dataset.add(label, cost, sentence, &words.units(sentence.whole(), hidden));
        // Users' own sentences leave no trace outside the notebook.
        self.texts
            .iter_mut()
            .for_each(|texts| texts.push(hidden.is_empty().then(|| (sentence.original.into(), cost != LEARNED))));
    }

    fn add_tool(&mut self, class: usize, tool: &Tool, lessons: &Lessons) {
        let label = Label::Class(class);
        lessons.examples.iter().for_each(|example| self.add_example(label, 1.0, example, true));
        lessons.learned.iter().for_each(|example| self.add_example(label, LEARNED, example, true));
        // The free text of a sample is made up, and teaches nothing.
        let is_real =
            |sample: &Example| sample.marks.iter().all(|(_, param)| !tool.signature.params[*param].ty.is_text());
        lessons
            .samples
            .iter()
            .chain(&lessons.implying_samples)
            .for_each(|sample| self.add_example(label, MADE_UP, sample, is_real(sample)));
        for keyword in &lessons.keywords {
            self.add_text(label, 1.0, keyword);
            if lessons.examples.len() + lessons.samples.len() < FEW_SENTENCES {
                let carriers = &Language::of(keyword).carriers;
                carriers.iter().for_each(|carrier| self.add_text(label, MADE_UP, &carrier.replace("{}", keyword)));
            }
        }
        let descriptions = Lessons::descriptions(tool);
        descriptions.iter().for_each(|text| self.add_text(label, 1.0, text));
        let of_params: Vec<_> = tool.signature.params.iter().filter(|param| !param.description.is_empty()).collect();
        if lessons.examples.is_empty() && !of_params.is_empty() {
            let texts = of_params.iter().flat_map(|param| {
                let values = param.ty.item().list.map_or(&[][..], |list| self.context.lists.registry.samples(list));
                [param.name.replace('_', " "), param.description.clone(), values.join(" ")]
            });
            self.add_text(label, MADE_UP, &descriptions.into_iter().chain(texts).collect::<Vec<_>>().join(" "));
        }
        tool.not_for.iter().for_each(|text| self.add_text(Label::NotFor(class), REFUSED, text));
    }

    fn add_text(&mut self, label: Label, cost: f32, text: &str) {
        let analysis = Analysis::new(text, self.context);
        self.add_row(label, cost, &Words::exact(&analysis, self.keywords), &[]);
    }

    /// Adds the words around its arguments, and with `whole` the sentence as it stands too.
    fn add_example(&mut self, label: Label, cost: f32, example: &Example, whole: bool) {
        let analysis = Analysis::new(&example.text, self.context);
        let (sentence, words) = (&analysis.sentence, Words::exact(&analysis, self.keywords));
        let hidden: Vec<_> = example.marks.iter().map(|(bytes, _)| sentence.span_of_origin(bytes.clone())).collect();
        let has_frame = sentence
            .whole()
            .indices()
            .any(|index| sentence.tokens[index].is_content() && !hidden.iter().any(|span| span.has(index)));
        if whole || hidden.is_empty() {
            self.add_row(label, cost, &words, &[]);
        }
        if !hidden.is_empty() && (has_frame || !whole) {
            self.add_row(label, cost * MADE_UP, &words, &hidden);
        }
    }
}
