//! From a log to a surrogate: folds, the gate, the promise, and then models trained on every line.

use std::collections::BTreeSet;

use foldhash::HashSet;
use rayon::prelude::*;

use super::entries::{self, Entry, OwnAnswer};
use super::gate::{Case, Gate};
use super::log::{Counts, Line, Log, count_lines};
use super::models::{Models, Trial};
use super::promise::{self, Answer, Thresholds};
use super::repeats::{Repeats, Votes};
use super::{Forecast, Note, Surrogate, Suspect};
use crate::analysis::{Analysis, Context};
use crate::args::Args;
use crate::catalog::aliases::Told;
use crate::catalog::{Catalog, ToolId};
use crate::text::{Sentence, hash_text, language};
use crate::tiers::fuzzy::{Memo, Syllabus};
use crate::values::Present;

const FOLDS: u64 = 3;
/// One held-out line in this many verifies the threshold that the others chose.
const VERIFYING: u64 = 5;
/// A log in which fewer than one line in this many has no call shows too little of what to refuse.
const FEW_REFUSALS: usize = 50;
/// A line looks mislabelled if another call is this sure.
const SUSPICIOUS: f32 = 0.95;

pub struct Goal<'a> {
    pub precision: f64,
    /// The threshold, if the author has set it by hand.
    pub threshold: Option<f32>,
    pub out_of_scope: &'a [String],
}

/// One sentence put to models that had not seen it.
struct Outcome<'a> {
    /// None for an everyday sentence that is for no tool.
    entry: Option<&'a Entry>,
    sentence: u64,
    cases: Vec<Case>,
}

/// A held-out line, with its surest call and the confidence of that.
type HeldOut<'a> = (&'a Entry, Option<(&'a Case, f32)>);

struct Course<'a> {
    catalog: &'a Catalog,
    context: Context<'a>,
    memo: &'a Memo,
    /// The names of the log's tools, sorted. The class after them is for no call.
    names: Vec<&'a str>,
    classes: Vec<Option<ToolId>>,
    /// One entry for each sentence: that of its commonest call.
    taught: Vec<(&'a Entry, Sentence<'a>)>,
    refused: Vec<&'a str>,
}

/// Parts of a sentence's key serve as independent lots.
fn lot(sentence: u64, which: u32, among: u64) -> u64 {
    (sentence >> (16 * which) & 0xffff) % among
}

fn unrelated() -> impl Iterator<Item = &'static str> {
    language::ALL.iter().flat_map(|language| language.unrelated.lines())
}

pub fn study(
    mut log: Log,
    catalog: &Catalog,
    goal: &Goal,
    own_answer: &(dyn Fn(&Line) -> OwnAnswer + Sync),
    memo: &Memo,
) -> (Option<Surrogate>, Forecast) {
    let entries = entries::check(&mut log, catalog, own_answer);
    let (repeats, present) = (Repeats::new(&entries), Present::new(None, &catalog.zone));
    let context = Context { lists: catalog.known_lists(), present: &present };
    let course = Course::new(&entries, &repeats, goal, catalog, context, memo);

    let outcomes: Vec<_> =
        (0..FOLDS).into_par_iter().flat_map(|fold| course.hold_out(fold, &entries, &repeats)).collect();
    let fit = |keeps: &dyn Fn(&Outcome) -> bool| {
        Gate::fit(outcomes.iter().filter(|outcome| keeps(outcome)).flat_map(|outcome| &outcome.cases))
    };
    // A gate, too, is tried only on lines that it has not seen. The last has seen all.
    let mut gates: Vec<_> =
        (0..=FOLDS).into_par_iter().map(|fold| fit(&|outcome| lot(outcome.sentence, 1, FOLDS) != fold)).collect();
    let held_out: Vec<_> = outcomes
        .iter()
        .filter_map(|outcome| Some((outcome.entry?, outcome.best(&gates[lot(outcome.sentence, 1, FOLDS) as usize]))))
        .collect();
    let answer = |(entry, best): &HeldOut| {
        let (case, confidence) = best.filter(|_| entry.own.is_none())?;
        let verifies = lot(entry.opener, 2, VERIFYING) == 0;
        Some(Answer {
            tool: case.trial.call.tool,
            confidence,
            is_right: case.is_right,
            weight: repeats.weight(entry),
            stands_for: entry.line.stands_for / entry.line.count as f32,
            verifies,
        })
    };
    let answers = promise::evened_out(held_out.iter().filter_map(answer).collect());
    let kept = goal
        .threshold
        .map(|usual| Thresholds { usual, ..Thresholds::default() })
        .or_else(|| promise::keep(&answers, goal.precision));

    let place = |(file, line): (usize, usize)| format!("{}:{line}", log.files[file].display());
    let notes = |counts: &Counts| {
        let note = |(about, (lines, first)): (&String, &(u32, _))| Note {
            about: about.clone(),
            lines: *lines,
            first: place(*first),
        };
        counts.iter().map(note).collect()
    };
    let mut forecast = Forecast {
        lines: log.total,
        skipped: notes(&log.skipped),
        unexplained: notes(&course.unexplained()),
        precision: goal.precision,
        suspects: suspects(&held_out, catalog, &place),
        ..Forecast::default()
    };
    forecast.count(catalog, held_out.iter().map(|(entry, _)| (*entry, repeats.weight(entry))), &answers, kept.as_ref());
    let surrogate = kept.zip(gates.pop()).map(|(thresholds, gate)| (course.train(None), gate, thresholds));
    (surrogate.map(|(models, gate, thresholds)| Surrogate { models, gate, repeats, thresholds }), forecast)
}

impl Outcome<'_> {
    /// Its surest call and the confidence of that, unless a doubt refuses it.
    fn best(&self, gate: &Gate) -> Option<(&Case, f32)> {
        let weighed = self.cases.iter().map(|case| (case, gate.confidence(&case.trial.features, case.votes)));
        let best = weighed.max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|(case, _)| gate.precedents.objection(&case.trial).is_none())
    }
}

impl<'a> Course<'a> {
    fn new(
        entries: &'a [Entry],
        repeats: &Repeats,
        goal: &Goal<'a>,
        catalog: &'a Catalog,
        context: Context<'a>,
        memo: &'a Memo,
    ) -> Self {
        let names: BTreeSet<_> = entries.iter().filter_map(|entry| entry.line.tool.as_deref()).collect();
        let classes = names.iter().map(|name| catalog.find(name)).chain([None]).collect();
        let mut seen = HashSet::default();
        let usual = entries
            .iter()
            .filter(|entry| !entry.line.is_early && repeats.is_usual(entry) && seen.insert(entry.sentence));
        let taught = usual.map(|entry| (entry, Sentence::new(&entry.line.text))).collect();
        let refused = goal.out_of_scope.iter().map(String::as_str).collect();
        Self { catalog, context, memo, names: names.into_iter().collect(), classes, taught, refused }
    }

    /// The entries that have a call and its arguments.
    fn told(&self, keeps: impl Fn(u64) -> bool) -> impl Iterator<Item = (&Entry, Told<'_>)> {
        let known = self.taught.iter().filter(move |(entry, _)| keeps(entry.opener) && entry.args.is_some());
        known.filter_map(|(entry, sentence)| {
            Some((*entry, Told { tool: entry.tool?, sentence, alignment: entry.alignment.clone() }))
        })
    }

    /// For each param, the lines in which no words stand for its value.
    fn unexplained(&self) -> Counts {
        let (entries, mut told): (Vec<_>, Vec<_>) = self.told(|_| true).unzip();
        Models::explain(&mut told, self.catalog, self.context);
        let mut counts = Counts::new();
        for (Entry { line, .. }, told) in entries.into_iter().zip(told) {
            let tool = &self.catalog[told.tool];
            for (param, _) in told.alignment.unexplained {
                let param = format!("`{}` of `{}`", tool.signature.params[param].name, tool.name);
                count_lines(&mut counts, param, line.count, line.place);
            }
        }
        counts
    }

    /// Models that have seen all but `fold`.
    fn train(&self, fold: Option<u64>) -> Models {
        let keeps = |sentence: u64| Some(lot(sentence, 0, FOLDS)) != fold;
        let class = |entry: &Entry| {
            let name = entry.line.tool.as_deref();
            name.and_then(|name| self.names.binary_search(&name).ok()).unwrap_or(self.names.len())
        };
        let taught = self.taught.iter().filter(|(entry, _)| keeps(entry.opener));
        let refused = self.refused.iter().map(|text| (self.names.len(), *text));
        let mut sentences: Vec<_> =
            taught.map(|(entry, _)| (class(entry), entry.line.text.as_str())).chain(refused).collect();
        sentences.sort_unstable();
        let unrelated = unrelated().filter(|text| keeps(hash_text(text))).collect();
        let syllabus = Syllabus { classes: &self.classes, sentences, unrelated, lessons: Vec::new() };
        Models::train(syllabus, self.told(keeps).map(|(_, told)| told).collect(), self.catalog, self.context, self.memo)
    }

    fn hold_out<'e>(&self, fold: u64, entries: &'e [Entry], repeats: &Repeats) -> Vec<Outcome<'e>> {
        let (models, is_held) = (self.train(Some(fold)), |sentence: u64| lot(sentence, 0, FOLDS) == fold);
        let try_entry = |entry: &'e Entry| {
            let trials =
                Entry::with_analysis(&entry.line, self.catalog, |analysis| models.trials(self.catalog, analysis).0);
            let judged = |trial: Trial| {
                let (votes, is_right) =
                    (repeats.votes(entry.sentence, trial.reading, Some(entry.reading)), entry.agrees_with(&trial.call));
                Case { trial, votes, is_right }
            };
            Outcome { entry: Some(entry), sentence: entry.opener, cases: trials.into_iter().map(judged).collect() }
        };
        // A log may have no sentence that is for no tool, and the gate must still learn to refuse those.
        let try_unrelated = |text: &str| {
            let trials = models.trials(self.catalog, &Analysis::new(text, self.context)).0;
            let doubtful = trials.into_iter().map(|trial| Case { trial, votes: Votes::default(), is_right: false });
            Outcome { entry: None, sentence: hash_text(text), cases: doubtful.collect() }
        };
        let is_checkable = |entry: &&Entry| is_held(entry.opener) && (entry.tool.is_none() || entry.args.is_some());
        let mut outcomes: Vec<_> = entries.par_iter().filter(is_checkable).map(try_entry).collect();
        let lacks_refusals = FEW_REFUSALS
            * entries.iter().filter(|entry| entry.tool.is_none() && !entry.line.is_early).count()
            < entries.len();
        outcomes.extend(unrelated().filter(|text| lacks_refusals && is_held(hash_text(text))).map(try_unrelated));
        outcomes
    }
}

impl Forecast {
    fn count<'e>(
        &mut self,
        catalog: &Catalog,
        lines: impl Iterator<Item = (&'e Entry, u32)>,
        answers: &[Answer],
        kept: Option<&Thresholds>,
    ) {
        self.threshold = kept.map(|thresholds| thresholds.usual);
        self.tools = (0..catalog.tools.len())
            .map(|tool| (Default::default(), kept.and_then(|thresholds| thresholds.of(ToolId(tool)))))
            .collect();
        for (entry, weight) in lines {
            entry.tool.into_iter().for_each(|tool| self.tools[tool.0].0.lines += weight);
            if let Some((tool, is_right)) = entry.own {
                self.own.add(weight, is_right);
                self.tools[tool.0].0.add(weight, is_right);
            }
        }
        let is_made = |answer: &&Answer| kept.is_some_and(|thresholds| thresholds.allow(answer));
        answers
            .iter()
            .filter(is_made)
            .for_each(|answer| self.tools[answer.tool.0].0.add(answer.weight, answer.is_right));
    }
}

fn suspects(held_out: &[HeldOut], catalog: &Catalog, place: &dyn Fn((usize, usize)) -> String) -> Vec<Suspect> {
    let describe = |name: &str, args: &Args| format!("{name} {}", serde_json::Value::from(args.clone()));
    let answered = held_out.iter().filter_map(|(entry, best)| Some((&entry.line, (*best)?)));
    let mut wrong: Vec<_> =
        answered.filter(|(_, (case, confidence))| !case.is_right && *confidence >= SUSPICIOUS).collect();
    wrong.sort_by(|(_, a), (_, b)| b.1.total_cmp(&a.1));
    let suspect = |(line, (case, _)): (&Line, (&Case, f32))| {
        let logged = line.tool.as_ref().map(|name| describe(name, &line.args.clone().unwrap_or_default()));
        Suspect {
            place: place(line.place),
            text: line.text.clone(),
            logged: logged.unwrap_or("no call".into()),
            expected: describe(&catalog[case.trial.call.tool].name, &case.trial.call.bound.args),
        }
    };
    wrong.into_iter().map(suspect).collect()
}
