//! Everything that a tool's entry says about how people ask for it.

use std::cmp::Ordering;
use std::ops::Range;

use fastrand::Rng;
use foldhash::HashSet;
use serde_json::Value;

use super::{Example, Tool};
use crate::analysis::Context;
use crate::args::{Kind, Signature, Type, convert, read_when};
use crate::grammar::{Expr, Lists, Piece, Rules, Slot, sample};
use crate::registry::spec::{TemplateSpec, Text, ToolSpec};
use crate::registry::{Place, Problem, Problems};
use crate::text::language::Language;
use crate::text::{Cues, Meaning, Sentence};
use crate::values::Reader;

/// Sentences drawn from a tool's templates, in all and from any one.
const SAMPLES_PER_TOOL: usize = 48;
const SAMPLES_PER_TEMPLATE: usize = 8;

#[derive(Debug, Default)]
pub struct Lessons {
    pub examples: Vec<Example>,
    /// Examples from the LLM tier's decisions, which may be wrong.
    pub learned: Vec<Example>,
    pub keywords: Vec<String>,
    pub patterns: Vec<Text>,
    pub templates: Vec<Template>,
    /// Sentences drawn from the templates that imply no arguments.
    pub samples: Vec<Example>,
    /// Sentences drawn from the others. They point to the tool, but do not show all of its call.
    pub implying_samples: Vec<Example>,
}

#[derive(Debug)]
pub struct Template {
    pub expr: Expr,
    pub fixed: Vec<(usize, Value)>,
    pub place: Place,
}

impl Lessons {
    pub(super) fn compile(
        spec: &ToolSpec,
        signature: &Signature,
        rules: &Rules,
        context: Context,
        problems: &mut Problems,
    ) -> Self {
        let mut lessons = Self {
            examples: spec
                .examples
                .iter()
                .filter_map(|example| problems.accept(Example::parse(example, signature)))
                .collect(),
            keywords: spec.keywords.iter().map(|keyword| keyword.value.clone()).collect(),
            patterns: spec.patterns.clone(),
            templates: spec
                .templates
                .iter()
                .filter_map(|spec| Template::compile(spec, signature, rules, context, problems))
                .collect(),
            ..Self::default()
        };
        let (mut rng, mut drawn) = (Rng::with_seed(0), HashSet::default());
        let draws = (SAMPLES_PER_TOOL / lessons.templates.len().max(1)).clamp(1, SAMPLES_PER_TEMPLATE);
        for template in &lessons.templates {
            let samples = if template.fixed.is_empty() { &mut lessons.samples } else { &mut lessons.implying_samples };
            for _ in 0..draws {
                let example = template.draw(signature, rules, context.lists.registry, &mut rng);
                samples.extend(example.filter(|example| drawn.insert((template.fixed.is_empty(), example.clone()))));
            }
        }
        lessons
    }

    /// Whether an example names a past day or half of those with a date speak of the past, and none names a day to come.
    pub(super) fn look_back(&self, signature: &Signature) -> bool {
        let is_date = |mark: &&(Range<usize>, usize)| signature.params[mark.1].ty.reader() == Some(Reader::When);
        let points = |example: &Example, way: Ordering| {
            let mut dates =
                example.marks.iter().filter(is_date).filter_map(|(bytes, _)| read_when(&example.text[bytes.clone()]));
            dates.any(|when| when.direction() == way)
        };
        let is_past = |example: &&Example| {
            points(example, Ordering::Less) || Sentence::new(&example.text).cues.intersects(Cues::PAST | Cues::SINCE)
        };
        let dated =
            self.examples.iter().chain(&self.samples).filter(|example| example.marks.iter().any(|mark| is_date(&mark)));
        let (past, other): (Vec<_>, Vec<_>) = dated.partition(is_past);
        let names_a_past_day = self.examples.iter().any(|example| points(example, Ordering::Less));
        (names_a_past_day || past.len() >= other.len().max(1))
            && !self.examples.iter().any(|example| points(example, Ordering::Greater))
    }

    /// Whether a third of them do, in a tool that takes a time.
    pub(super) fn speak_of_waking(&self, signature: &Signature) -> bool {
        let texts = || self.examples.iter().chain(&self.samples).map(|example| &example.text).chain(&self.keywords);
        signature.params.iter().any(|param| matches!(param.ty.kind, Kind::Time | Kind::Datetime))
            && 3 * texts().filter(|text| speaks_of_waking(&Sentence::new(text))).count() >= texts().count().max(1)
    }

    /// The tool's name as words, and what its descriptions say.
    pub fn descriptions(tool: &Tool) -> Vec<String> {
        let mut name = String::new();
        for c in tool.name.chars() {
            if c.is_uppercase() && name.ends_with(char::is_lowercase) {
                name.push(' ');
            }
            name.push(if c.is_alphanumeric() { c } else { ' ' });
        }
        let description =
            Some(tool.description.clone()).filter(|description| !description.is_empty() && **description != *tool.name);
        [name].into_iter().chain(description).collect()
    }
}

impl Template {
    fn compile(
        spec: &TemplateSpec,
        signature: &Signature,
        rules: &Rules,
        context: Context,
        problems: &mut Problems,
    ) -> Option<Self> {
        let fixed = spec.args.0.iter().filter_map(|(name, value)| {
            let param = problems.accept(signature.require(name, "key", name.place))?;
            let invalid = |invalid| {
                Problem::error(value.place, format!("`{}` is invalid: {invalid}", name.value))
                    .help("change it or the param")
            };
            problems
                .accept(convert(&signature.params[param].ty, &value.0, context).map_err(invalid))
                .map(|_| (param, value.0.clone()))
        });
        let fixed = fixed.collect();
        if spec.say.trim().is_empty() {
            let place = spec.args.0.first().map_or(spec.say.place, |(name, _)| name.place);
            problems.add(
                Problem::error(place, "this template is empty")
                    .help("write its sentence, under `say` if it has `args`"),
            );
        }
        Some(Self { expr: problems.accept(rules.parse(&spec.say))?, fixed, place: spec.say.place })
    }

    /// One of its sentences, with made-up values. None if a slot names nothing, which the regex tier reports.
    fn draw(&self, signature: &Signature, rules: &Rules, lists: &Lists, rng: &mut Rng) -> Option<Example> {
        let pieces = sample(&self.expr, rules, rng);
        let literal: String = pieces.iter().filter_map(Piece::text).collect();
        let language = Language::of(&literal);
        let mut example = Example::default();
        for piece in pieces {
            match piece {
                Piece::Text(text) => example.text += text,
                Piece::Slot(slot) => {
                    let (start, param) = (example.text.len(), signature.find(&slot.param).ok()?);
                    example.text += &specimen(slot, signature.params[param].ty.item(), language, lists, rng);
                    example.marks.push((start..example.text.len(), param));
                }
            }
        }
        Some(example)
    }
}

fn specimen(slot: &Slot, ty: &Type, language: &Language, lists: &Lists, rng: &mut Rng) -> String {
    let list = slot.list.as_ref().and_then(|name| lists.id(name).ok()).or(ty.list);
    let listed = list.and_then(|list| {
        let fitting = |spoken: &&String| Language::of(spoken).code == language.code;
        let own: Vec<_> = lists.samples(list).iter().filter(fitting).collect();
        rng.choice(own).or_else(|| rng.choice(lists.samples(list)))
    });
    let [number, duration, date, time, datetime, email, url, boolean] = language.specimens;
    match (listed, &ty.kind) {
        (Some(spoken), _) => spoken,
        (_, Kind::Integer | Kind::Number) => number,
        (_, Kind::Duration) => duration,
        (_, Kind::Date) => date,
        (_, Kind::Time) => time,
        (_, Kind::Datetime) => datetime,
        (_, Kind::Email) => email,
        (_, Kind::Url) => url,
        (_, Kind::Boolean) => boolean,
        _ => {
            let letters: Vec<_> = language.alphabet.chars().collect();
            let (words, len) = (rng.usize(1..=3), if language.alphabet.is_ascii() { 5 } else { 2 });
            let words: Vec<String> =
                (0..words).map(|_| (0..len).map(|_| letters[rng.usize(..letters.len())]).collect()).collect();
            return words.join(if language.alphabet.is_ascii() { " " } else { "" });
        }
    }
    .into()
}

fn speaks_of_waking(sentence: &Sentence) -> bool {
    sentence.whole().indices().any(|at| sentence.phrase(at, &[Meaning::Waking]).is_some())
}
