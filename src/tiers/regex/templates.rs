//! Templates: their slots, and their tie rules.

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::slots::{CompiledSlot, SlotReader, Source};
use crate::analysis::Analysis;
use crate::args::{Argument, Arguments, Given, mentions};
use crate::catalog::{Catalog, Lessons, ToolId};
use crate::grammar::{Atom, Automaton, Builder, Match, Slot, Trails};
use crate::judge::{has_inner_unit, is_percent};
use crate::registry::{Place, Problem, Problems};
use crate::text::Span;
use crate::tiers::Contest;
use crate::values::{self, Reader};

#[derive(Debug)]
pub struct Templates {
    automaton: Automaton,
    /// Tools whose slots agree share them.
    slots: Vec<CompiledSlot>,
    templates: Vec<Template>,
}

#[derive(Debug)]
struct Template {
    tool: ToolId,
    fixed: Vec<(usize, Value)>,
    place: Place,
}

impl Templates {
    pub fn compile(catalog: &Catalog, lessons: &[Lessons], problems: &mut Problems) -> Self {
        let (mut builder, mut templates, mut slots) = (Builder::new(Builder::REGISTRY_LIMIT), Vec::new(), Vec::new());
        let mut slot_ids = HashMap::default();
        for (tool, lessons) in lessons.iter().enumerate() {
            let mut resolve = |slot: &Slot| {
                let source = Source::of(slot, &catalog.tools[tool], &catalog.lists)?;
                let range = slot.range.map(|range| [range.from, range.to, range.factor].map(f64::to_bits));
                let id = *slot_ids.entry((slot.param.clone(), source, range)).or_insert_with(|| {
                    slots.push(CompiledSlot { param: slot.param.clone(), source, range: slot.range });
                    slots.len() as u32 - 1
                });
                Ok(if source == Source::FreeText { Atom::Free(id) } else { Atom::Value(id, source.sign()) })
            };
            for template in &lessons.templates {
                problems.accept(builder.add(templates.len() as u32, &template.expr, &catalog.rules, &mut resolve));
                templates.push(Template { tool: ToolId(tool), fixed: template.fixed.clone(), place: template.place });
            }
        }
        let compiled = Self { automaton: problems.accept(builder.build()).unwrap_or_default(), slots, templates };
        compiled.warn_of_shared(catalog, problems);
        compiled
    }

    fn warn_of_shared(&self, catalog: &Catalog, problems: &mut Problems) {
        let mut reported = HashSet::default();
        for ids in self.automaton.overlaps() {
            let first = &self.templates[ids[0] as usize];
            for (id, other) in ids.iter().map(|id| (id, &self.templates[*id as usize])) {
                if other.tool != first.tool && other.fixed.len() == first.fixed.len() && reported.insert(id) {
                    let (name, other_name) = (&catalog[first.tool].name, &catalog[other.tool].name);
                    let message = format!("`{name}` and `{other_name}` share a wording of this template");
                    problems.add(
                        Problem::warning(other.place, message)
                            .help("such a sentence is `ambiguous`; give one of them other words"),
                    );
                }
            }
        }
    }

    pub fn propose(&self, contest: &mut Contest, span: Span, core: Span) {
        if self.automaton.is_empty() {
            return;
        }
        let reader = SlotReader::new(&self.slots, contest.analysis);
        let (mut matches, trails) = self.automaton.match_words(&contest.analysis.sentence, span, core, &reader);
        matches.retain(|found| contest.scope.allows(self.templates[found.id as usize].tool));
        let rank = |found: &Match| {
            let score = found.score;
            (score.loose, score.free, self.templates[found.id as usize].fixed.len(), score.unlettered, score.breaks)
        };
        matches.sort_by_key(rank);
        for equals in matches.chunk_by(|a, b| rank(a) == rank(b)) {
            // Free text must not swallow what a better match showed to be an unfinished date.
            let swallows = equals[0].score.free > matches[0].score.free;
            if contest.is_won() || contest.wants_review || contest.count() > 0 && swallows {
                return;
            }
            equals.iter().for_each(|found| self.enter(found, &trails, core, contest));
        }
    }

    /// The arguments of the slots that have a range. None if a number is outside its range.
    fn ranged_values(&self, found: &Match, trails: &Trails, analysis: &Analysis) -> Option<Vec<Value>> {
        let mut numbers = Vec::new();
        for capture in trails.captures(found) {
            let Some(range) = self.slots[capture.slot as usize].range else { continue };
            let span = analysis.sentence.span_of_plain(capture.bytes.clone());
            let values::Value::Number(said) = analysis.read(Reader::Number, span)? else { return None };
            let number = range.apply(said)?;
            numbers.push(if number.fract() == 0.0 { (number as i64).into() } else { number.into() });
        }
        Some(numbers)
    }

    fn enter(&self, found: &Match, trails: &Trails, core: Span, contest: &mut Contest) {
        let (template, analysis) = (&self.templates[found.id as usize], contest.analysis);
        let signature = &contest.scope.catalog[template.tool].signature;
        let Some(ranged) = self.ranged_values(found, trails, analysis) else { return };
        let (mut arguments, mut ranged) = (Arguments::new(), ranged.iter());
        for capture in trails.captures(found) {
            let CompiledSlot { param, source, range } = &self.slots[capture.slot as usize];
            let Ok(param) = signature.find(param) else { return };
            let span = analysis.sentence.span_of_plain(capture.bytes.clone());
            let listed = || analysis.context.lists.value(&analysis.hits()[capture.reading as usize]);
            let given = match (*source, signature.params[param].ty.item().list) {
                (Source::List(list), Some(own)) if list == own => Given::Listed(listed()),
                (Source::List(_), None) if signature.params[param].ty.is_free_text() => Given::Listed(listed()),
                (Source::List(_), _) => Given::Text(listed()),
                _ => Argument::typed(param, &signature.params[param].ty, span, analysis).given,
            };
            let given = range.and_then(|_| ranged.next()).map_or(given, Given::Json);
            arguments.push(Argument { param, given, span });
        }
        arguments.reverse();
        let said = arguments.len();
        for (param, value) in &template.fixed {
            if arguments[..said].iter().all(|argument| argument.param != *param) {
                arguments.push(Argument::json(*param, value));
            }
        }
        let is_text = |argument: &Argument| {
            signature.params[argument.param].ty.is_text()
                && !argument.span.is_empty()
                && !matches!(argument.given, Given::Json(_))
        };
        let is_id = |argument: &Argument| {
            let found = mentions(&signature.params[argument.param].ty, analysis, &[], argument.span);
            matches!(found[..], [id] if id.span == argument.span && !id.weak)
        };
        let is_spelled_out = found.score.free == 0 || arguments.iter().filter(|argument| is_text(argument)).all(is_id);
        // A number's slot also reads a per cent or a unit, which the template has not asked for.
        let has_unit = arguments.iter().any(|argument| {
            matches!(argument.given, Given::Typed(..))
                && (is_percent(&analysis.sentence, argument.span) || has_inner_unit(&analysis.sentence, argument.span))
        });
        contest.enter_match(template.tool, arguments, core, is_spelled_out && !has_unit);
    }
}
