//! Everything that a tool's entry says about how people ask for it.

use fastrand::Rng;
use foldhash::HashSet;
use serde_json::Value;

use super::aliases::Alias;
use super::{Example, Tool};
use crate::analysis::Context;
use crate::args::{Kind, Signature, Type, convert};
use crate::grammar::{Expr, Lists, Piece, Rules, Slot, sample};
use crate::registry::spec::{TemplateSpec, Text, ToolSpec};
use crate::registry::{At, Entries, Literal, Place, Problem, Problems};
use crate::text::language::Language;

/// Sentences drawn from a tool's templates, in all and from any one.
const SAMPLES_PER_TOOL: usize = 48;
const SAMPLES_PER_TEMPLATE: usize = 8;

#[derive(Debug, Default)]
pub struct Lessons {
    pub examples: Vec<Example>,
    /// Examples from the LLM tier's decisions, which may be wrong.
    pub learned: Vec<Example>,
    pub aliases: Vec<Alias>,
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
                .filter(|example| example.args.0.is_empty())
                .filter_map(|example| problems.accept(Example::parse(&example.say, signature)))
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
            for _ in 0..draws {
                let pieces = sample(&template.expr, rules, &mut rng);
                let implies = !template.fixed.is_empty() || pieces.iter().any(|piece| is_recast(piece, signature));
                let samples = if implies { &mut lessons.implying_samples } else { &mut lessons.samples };
                let example = as_example(pieces, signature, context.lists.registry, &mut rng);
                samples.extend(example.filter(|example| drawn.insert((implies, example.clone()))));
            }
        }
        lessons
    }

    /// The tool's name as words, and what its descriptions say.
    pub fn descriptions(tool: &Tool) -> Vec<String> {
        let description =
            Some(tool.description.clone()).filter(|description| !description.is_empty() && **description != *tool.name);
        [as_words(&tool.name)].into_iter().chain(description).collect()
    }
}

/// `check_in` or `checkIn` as "check in".
pub fn as_words(name: &str) -> String {
    let mut words = String::new();
    for c in name.chars() {
        if c.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    words
}

/// The valid ones among a template's or an example's `args`, as they are written.
pub(super) fn fixed_args(
    args: &Entries<At<Literal>>,
    signature: &Signature,
    context: Context,
    problems: &mut Problems,
) -> Vec<(usize, Value)> {
    let valid = args.0.iter().filter_map(|(name, value)| {
        let param = problems.accept(signature.require(name, "key", name.place))?;
        let invalid = |invalid| {
            Problem::error(value.place, format!("`{}` is invalid: {invalid}", name.value))
                .help("change it or the param")
        };
        problems.accept(convert(&signature.params[param].ty, &value.0, context).map_err(invalid))?;
        Some((param, value.0.clone()))
    });
    valid.collect()
}

impl Template {
    fn compile(
        spec: &TemplateSpec,
        signature: &Signature,
        rules: &Rules,
        context: Context,
        problems: &mut Problems,
    ) -> Option<Self> {
        let fixed = fixed_args(&spec.args, signature, context, problems);
        if spec.say.trim().is_empty() {
            let place = spec.args.0.first().map_or(spec.say.place, |(name, _)| name.place);
            problems.add(
                Problem::error(place, "this template is empty")
                    .help("write its sentence, under `say` if it has `args`"),
            );
        }
        Some(Self { expr: problems.accept(rules.parse(&spec.say))?, fixed, place: spec.say.place })
    }
}

/// Whether a slot's argument is not its words as the param's type would read them, so that no tagger may copy it.
fn is_recast(piece: &Piece, signature: &Signature) -> bool {
    let Piece::Slot(Slot { range: Some(range), param, .. }) = piece else { return false };
    range.factor != 1.0 || signature.find(param).is_ok_and(|param| !signature.params[param].ty.is_quantity())
}

/// A template's sentence, with made-up values. None if a slot names nothing, which the regex tier reports.
fn as_example(pieces: Vec<Piece>, signature: &Signature, lists: &Lists, rng: &mut Rng) -> Option<Example> {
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

fn specimen(slot: &Slot, ty: &Type, language: &Language, lists: &Lists, rng: &mut Rng) -> String {
    let list = slot.list.as_ref().and_then(|name| lists.id(name).ok()).or(ty.list);
    let listed = list.and_then(|list| {
        let fitting = |spoken: &&String| Language::of(spoken).code == language.code;
        let own: Vec<_> = lists.samples(list).iter().filter(fitting).collect();
        rng.choice(own).or_else(|| rng.choice(lists.samples(list)))
    });
    let [number, duration, date, time, datetime, recurrence, email, url, boolean] = language.specimens;
    match (listed, &ty.kind) {
        _ if slot.range.is_some() => number,
        (Some(spoken), _) => spoken.as_str(),
        (_, Kind::Integer | Kind::Number) => number,
        (_, Kind::Duration) => duration,
        (_, Kind::Date) => date,
        (_, Kind::Time) => time,
        (_, Kind::Datetime) => datetime,
        (_, Kind::Recurrence) => recurrence,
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
