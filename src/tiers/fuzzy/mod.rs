//! The second tier: weights learned at load pick the tool, and a tagger finds its arguments.

mod advice;
mod classifier;
mod curriculum;
pub mod encoder;
mod explain;
mod memo;
mod propose;
mod reading;
mod student;
mod table;
mod tagger;
mod vectors;
mod words;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

pub use explain::{Mend, Scored, Weighed};
pub use memo::Memo;
pub use reading::Reading;
pub use student::{Guess, Student, Syllabus};

use super::Scope;
use crate::analysis::{Analysis, Context};
use crate::catalog::{Catalog, Lessons, ToolId};
use crate::grammar::Phrases;
use crate::registry::spec::FuzzySpec;
use crate::registry::{Problem, Problems};
use crate::text::{Sentence, hash_text};
use classifier::{Classifier, Dataset};
use curriculum::Curriculum;
use encoder::Encoder;
use tagger::{Source, Taggers};
use words::Words;

pub const DEFAULT_MIN_CONFIDENCE: f32 = 0.8;

#[derive(Debug)]
pub struct FuzzyTier {
    classifier: Classifier,
    /// An encoder, and a classifier that also reads its vectors.
    second_look: Option<(Arc<Encoder>, Classifier)>,
    keywords: Phrases<usize>,
    taggers: Taggers,
    /// The class of each sentence that the registry gives word for word, unless it gives it two.
    verbatim: HashMap<u64, Option<usize>>,
    out_of_scope: HashSet<String>,
    /// The plain form of each sentence under a tool's `not_for`.
    not_for: Vec<Vec<String>>,
    pub min_confidence: f32,
}

impl FuzzyTier {
    pub fn min_confidence(spec: &FuzzySpec, problems: &mut Problems) -> f32 {
        let own = spec.min_confidence.as_ref().and_then(|level| {
            let problem = Problem::error(level.place, "`min_confidence` must be from 0 to 1")
                .help("write 0.9 for nine times in ten");
            problems.accept(if (0.0..=1.0).contains(&level.value) { Ok(level.value as f32) } else { Err(problem) })
        });
        own.unwrap_or(DEFAULT_MIN_CONFIDENCE)
    }

    pub fn train(
        catalog: &Catalog,
        lessons: &[Lessons],
        out_of_scope: &[String],
        min_confidence: f32,
        encoder: Option<Arc<Encoder>>,
        context: Context,
        memo: &Memo,
    ) -> anyhow::Result<Self> {
        let of_tool = |(tool, lessons): (usize, &Lessons)| {
            lessons.keywords.iter().map(|keyword| (Sentence::plain_form(keyword), tool)).collect::<Vec<_>>()
        };
        let keywords = Phrases::new(lessons.iter().enumerate().flat_map(of_tool).collect());
        let classify = || {
            let mut curriculum = Curriculum {
                dataset: Dataset::default(),
                texts: encoder.as_ref().map(|_| Vec::new()),
                context,
                keywords: &keywords,
            };
            curriculum.add_registry(catalog, lessons, out_of_scope);
            let train = |dataset| Classifier::train(dataset, catalog.tools.len() + 1);
            let second_look =
                encoder.map(|encoder| curriculum.with_vectors(&encoder).map(|dataset| (encoder, train(dataset))));
            (train(curriculum.dataset), second_look)
        };
        let ((classifier, second_look), taggers) =
            rayon::join(classify, || Taggers::train(catalog, lessons, Source::Registry, context, memo));

        let mut verbatim = HashMap::default();
        for (class, lessons) in lessons.iter().enumerate() {
            for text in
                lessons.examples.iter().chain(&lessons.learned).map(|example| &example.text).chain(&lessons.keywords)
            {
                let owner = verbatim.entry(hash_text(&Sentence::plain_form(text))).or_insert(Some(class));
                *owner = owner.filter(|owner| *owner == class);
            }
        }
        let out_of_scope = plain_forms(out_of_scope).collect();
        Ok(Self {
            classifier,
            second_look: second_look.transpose()?,
            keywords,
            taggers,
            verbatim,
            out_of_scope,
            not_for: catalog.tools.iter().map(|tool| plain_forms(&tool.not_for).collect()).collect(),
            min_confidence,
        })
    }

    /// Whether the registry lists these very words under `out_of_scope`.
    pub fn is_out_of_scope(&self, sentence: &Sentence) -> bool {
        self.has_out_of_scope() && self.out_of_scope.contains(&sentence.plain)
    }

    pub fn has_out_of_scope(&self) -> bool {
        !self.out_of_scope.is_empty()
    }

    pub fn is_not_for(&self, tool: ToolId, sentence: &Sentence) -> bool {
        self.not_for[tool.0].contains(&sentence.plain)
    }

    /// The tool whose example or keyword this sentence is.
    pub fn class_of_verbatim(&self, sentence: &Sentence) -> Option<usize> {
        self.verbatim.get(&hash_text(&sentence.plain)).copied().flatten()
    }

    pub fn encoder(&self) -> Option<&Arc<Encoder>> {
        self.second_look.as_ref().map(|(encoder, _)| encoder)
    }

    /// `meaning` is the sentence's vector from an encoder, on a second look.
    pub fn read<'a>(&'a self, analysis: &'a Analysis<'a>, scope: Scope<'a>, meaning: &'a [f32]) -> Reading<'a> {
        let words = Words::mended(analysis, &self.keywords, &self.classifier);
        let (ranking, rankings, taggings) = Default::default();
        let verbatim = self.class_of_verbatim(&analysis.sentence);
        Reading { tier: self, scope, words, meaning, verbatim, ranking, rankings, taggings }
    }
}

fn plain_forms(texts: &[String]) -> impl Iterator<Item = String> {
    texts.iter().map(|text| Sentence::plain_form(text))
}
