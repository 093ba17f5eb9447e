//! Templates: their slots, their tie rules, and what a match must not swallow.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::Contest;
use crate::args::{Argument, Arguments, Given, Kind, Utterance, regroup_dates};
use crate::catalog::{Catalog, Lessons, ToolId};
use crate::grammar::{Atom, Automaton, Builder, ListId, Match, Readings, Slot, Slots};
use crate::guards::swallowed;
use crate::registry::{Place, Problem, Problems};
use crate::text::Span;
use crate::tiers::{Pass, Reason};
use crate::values::{self, Reader};

#[derive(Debug)]
pub struct Templates {
    automaton: Automaton,
    /// Each slot's param name and source. Tools whose slots agree share them.
    slots: Vec<(String, Source)>,
    templates: Vec<Template>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Source {
    List(ListId),
    Value(Reader),
    /// A time of day, for which a bare number will do: "an alarm for 7".
    Clock,
    FreeText,
}

#[derive(Debug)]
struct Template {
    tool: ToolId,
    fixed: Vec<(usize, Value)>,
    place: Place,
}

impl Templates {
    pub fn compile(catalog: &Catalog, lessons: &[Lessons], problems: &mut Problems) -> Self {
        let (mut builder, mut templates, mut slots) = (Builder::default(), Vec::new(), Vec::new());
        let mut slot_ids = HashMap::default();
        for (tool, lessons) in lessons.iter().enumerate() {
            let mut resolve = |slot: &Slot| {
                let source = source(slot, ToolId(tool), catalog)?;
                let id = *slot_ids.entry((slot.param.clone(), source)).or_insert_with_key(|key| {
                    slots.push(key.clone());
                    slots.len() as u32 - 1
                });
                Ok(if source == Source::FreeText { Atom::Free(id) } else { Atom::Value(id) })
            };
            for template in &lessons.templates {
                problems.accept(builder.add(templates.len() as u32, &template.expr, &catalog.rules, &mut resolve));
                templates.push(Template { tool: ToolId(tool), fixed: template.fixed.clone(), place: template.place });
            }
        }
        let compiled = Self { automaton: builder.build(), slots, templates };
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

    pub fn propose(&self, contest: &mut Contest) {
        if self.automaton.is_empty() {
            return;
        }
        let hit_starts = contest.utterance.hits().iter().fold(0, |starts, hit| starts | 1 << (hit.bytes.start % 128));
        let reader =
            SlotReader { slots: &self.slots, hit_starts, utterance: contest.utterance, read: RefCell::default() };
        let mut matches = self.automaton.match_whole(&contest.utterance.sentence, &reader);
        matches.retain(|found| contest.scope.allows(self.templates[found.id as usize].tool));
        let rank = |found: &Match| {
            let score = found.score;
            (score.loose, score.free, self.templates[found.id as usize].fixed.len(), score.unlettered, score.breaks)
        };
        matches.sort_by_key(rank);
        for equals in matches.chunk_by(|a, b| rank(a) == rank(b)) {
            // Free text must not swallow what a better match showed to be an unfinished date.
            let swallows = equals[0].score.free > matches[0].score.free;
            if !contest.complete.is_empty() || contest.incomplete.is_some() && swallows {
                return;
            }
            equals.iter().for_each(|found| self.enter(found, contest));
        }
    }

    fn enter(&self, found: &Match, contest: &mut Contest) {
        let (template, utterance) = (&self.templates[found.id as usize], contest.utterance);
        let signature = &contest.scope.catalog[template.tool].signature;
        let mut arguments = Arguments::new();
        for capture in &found.captures {
            let (name, source) = &self.slots[capture.slot as usize];
            let Ok(param) = signature.find(name) else { return };
            let span = utterance.sentence.span_of_plain(capture.bytes.clone());
            let listed = || utterance.context.lists.value(&utterance.hits()[capture.reading as usize]);
            let given = match (*source, signature.params[param].ty.item().list) {
                (Source::List(list), Some(own)) if list == own => Given::Listed(listed()),
                (Source::List(_), _) => Given::Text(listed()),
                _ => Given::Text(utterance.sentence.written(span)),
            };
            arguments.push(Argument { param, given, span });
        }
        let said = arguments.len();
        for (param, value) in &template.fixed {
            if arguments[..said].iter().all(|argument| argument.param != *param) {
                arguments.push(Argument::json(*param, value));
            }
        }
        if found.score.free > 0 {
            regroup_dates(&signature.params, utterance, &mut arguments);
            if let Some(doubt) =
                swallowed(&contest.scope.profiles[template.tool.0], &signature.params, &arguments, utterance)
            {
                return contest.reject(Pass::because(Reason::Guard(doubt)));
            }
        }
        contest.enter(template.tool, &arguments);
    }
}

fn source(slot: &Slot, tool: ToolId, catalog: &Catalog) -> Result<Source, Problem> {
    let signature = &catalog[tool].signature;
    let problem = |message: String| move |advice| Problem::error(slot.place, message).help(advice);
    let param = signature
        .find(&slot.param)
        .map_err(problem(format!("the slot `{}` names no param of `{}`", slot.param, catalog[tool].name)))?;
    let ty = &signature.params[param].ty;
    Ok(match &slot.list {
        Some(name) => Source::List(catalog.lists.id(name).map_err(problem(format!("unknown list `{name}`")))?),
        None if ty.list.is_none() && matches!(ty.kind, Kind::Time) => Source::Clock,
        None => ty.list.map(Source::List).or(ty.reader().map(Source::Value)).unwrap_or(Source::FreeText),
    })
}

struct SlotReader<'a> {
    slots: &'a [(String, Source)],
    utterance: &'a Utterance<'a>,
    /// A bit for each position, modulo 128, at which a hit starts.
    hit_starts: u128,
    /// The latest typed reading. Many slots in a row ask for the same one.
    read: RefCell<Option<(Reader, usize, Readings)>>,
}

impl SlotReader<'_> {
    #[inline]
    fn listed(&self, list: ListId, at: usize) -> Readings {
        let hits = self.utterance.hits();
        if self.hit_starts >> (at % 128) & 1 == 0 {
            return Readings::new();
        }
        let first = hits.partition_point(|hit| hit.bytes.start < at);
        let here = hits[first..].iter().zip(first as u32..).take_while(|(hit, _)| hit.bytes.start == at);
        let fits = here.filter(|(hit, _)| hit.list == list && (list != ListId::SKIP_WORDS || hit.span.is_some()));
        fits.map(|(hit, index)| (hit.bytes.end, index)).collect()
    }

    /// The longest value at `at`, and each shorter one: the 1 of "1 and a half hours".
    fn typed(&self, reader: Reader, at: usize) -> Readings {
        let sentence = &self.utterance.sentence;
        let mut rest = Span::new(sentence.span_of_plain(at..at + 1).start, sentence.tokens.len());
        let mut readings = Readings::new();
        while let Some((_, end)) =
            values::read_start(reader, sentence, rest).filter(|_| sentence.tokens[rest.start].plain().start == at)
        {
            readings.push((sentence.tokens[end - 1].plain().end, 0));
            rest.end = end - 1;
        }
        readings
    }
}

impl Slots for SlotReader<'_> {
    fn read(&self, slot: u32, at: usize) -> Readings {
        match (self.slots[slot as usize].1, &mut *self.read.borrow_mut()) {
            (Source::List(list), _) => self.listed(list, at),
            (Source::Value(reader), Some(latest)) if (latest.0, latest.1) == (reader, at) => latest.2.clone(),
            (Source::Value(reader), latest) => latest.insert((reader, at, self.typed(reader, at))).2.clone(),
            (Source::Clock, _) => {
                let times = self.typed(Reader::When, at);
                if times.is_empty() { self.typed(Reader::Number, at) } else { times }
            }
            (Source::FreeText, _) => Readings::new(),
        }
    }

    fn skip(&self, at: usize) -> Readings {
        let (sentence, mut skips) = (&self.utterance.sentence, self.listed(ListId::SKIP_WORDS, at));
        for (end, opens) in &mut skips {
            let words = &sentence.plain[at..*end];
            *opens = u32::from(words.contains(' ') || words.chars().count() == 1);
        }
        skips
    }
}
