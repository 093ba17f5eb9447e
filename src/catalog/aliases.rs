//! Learns which words stand for a value that they do not spell: "cheap" for `inexpensive`, "SF" for San Francisco.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::{Alignment, Example, Tool, ToolId};
use crate::analysis::Context;
use crate::args::{Param, as_text, convert};
use crate::text::{Cues, Sentence, Span, hash_pair, hash_text};

/// In tokens.
pub const LONGEST_ALIAS: usize = 5;
/// Of the sentences that have the words, this share must have the value.
const LEAST_SHARE: f32 = 0.6;
/// For one value.
const MOST_ALIASES: usize = 64;

#[derive(Clone, Debug)]
pub struct Alias {
    pub param: usize,
    /// The [`Sentence::key`] of its words.
    pub words: u64,
    pub value: Value,
    /// The words are the value's own, in other letters: "paris".
    pub is_spelling: bool,
}

/// A sentence and what is known of where it says its arguments.
pub struct Told<'a> {
    pub tool: ToolId,
    pub sentence: &'a Sentence<'a>,
    pub alignment: Alignment,
}

impl Told<'_> {
    pub fn example(&self) -> Example {
        let marks = self.alignment.marks.iter().map(|(span, param)| (self.sentence.origin(*span), *param)).collect();
        Example { text: self.sentence.original.into(), marks, range: None }
    }

    /// The runs of words outside the marks that could be an alias.
    fn phrases(&self) -> impl Iterator<Item = (u64, Span)> {
        let (sentence, end) = (self.sentence, self.sentence.tokens.len());
        let is_edge = move |at: usize| sentence.tokens[at].is_alphanumeric();
        let runs =
            (0..end).filter(move |start| is_edge(*start) && sentence.is_word_edge(*start)).flat_map(move |start| {
                let spans = (start + 1..=end.min(start + LONGEST_ALIAS)).map(move |end| Span::new(start, end));
                spans.take_while(move |span| self.alignment.is_free(*span) && !sentence.tokens[span.end - 1].is_pause())
            });
        runs.filter(move |span| is_edge(span.end - 1) && sentence.is_word_edge(span.end))
            .map(|span| (sentence.key(span), span))
    }

    fn has_telling_edges(&self, span: Span) -> bool {
        let is_telling =
            |at: usize| self.sentence.is_content(at) || self.sentence.has(at, Cues::NEGATION | Cues::EXCEPTION);
        is_telling(span.start) && is_telling(span.end - 1)
    }

    fn explain(&mut self, span: Span, param: usize) {
        self.alignment.unexplained.retain(|(other, _)| *other != param);
        self.alignment.marks.push((span, param));
        self.alignment.marks.sort_unstable();
    }
}

/// Params of one name and type share what is learned.
fn key_of(param: &Param) -> u64 {
    hash_pair(hash_text(&param.name), hash_text(param.ty.kind.name()))
}

/// Marks the words that explain what `told` leaves unexplained, and returns each tool's aliases.
/// An alias needs this many sentences as `witnesses`.
pub fn learn(tools: &[Tool], told: &mut [Told], witnesses: usize, context: Context) -> Vec<Vec<Alias>> {
    let param_of = |line: &Told, param: usize| key_of(&tools[line.tool.0].signature.params[param]);
    let mut found = spellings(told, &param_of);
    // For each param and value, the sentences that have it unexplained.
    let mut groups = BTreeMap::<(u64, String), (Value, Vec<(usize, usize)>)>::new();
    for (index, line) in told.iter().enumerate() {
        for (param, value) in &line.alignment.unexplained {
            let group =
                groups.entry((param_of(line, *param), value.to_string())).or_insert((value.clone(), Vec::new()));
            group.1.push((index, *param));
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    // Abbreviations first, which leaves fewer words to choose from for the rest.
    for ((key, _), (value, lines)) in &mut groups {
        lines.retain(|(index, param)| {
            let short = told[*index].phrases().find(|(_, span)| abbreviates(told[*index].sentence, *span, value));
            short.into_iter().for_each(|(words, span)| {
                told[*index].explain(span, *param);
                found.push((*key, words, value.clone(), false));
            });
            short.is_none()
        });
    }
    groups.retain(|(_, (_, lines))| lines.len() >= witnesses);
    let mut counts = HashMap::default();
    for ((key, _), (value, lines)) in groups {
        let counts = counts.entry(key).or_insert_with(|| {
            let takes = |line: &&Told| tools[line.tool.0].signature.params.iter().any(|param| key_of(param) == key);
            count_phrases(told.iter().filter(takes))
        });
        let words = cover(told, lines, counts, witnesses);
        found.extend(words.into_iter().map(|words| (key, words, value.clone(), false)));
    }
    found.sort_by_key(|(key, words, ..)| (*key, *words));
    found.dedup_by_key(|(key, words, ..)| (*key, *words));
    let of_param = |(at, param): (usize, &Param)| {
        let own = &found[found.partition_point(|(key, ..)| *key < key_of(param))..];
        let alias = |(_, words, value, is_spelling): &(u64, u64, Value, bool)| {
            let value = convert(if *is_spelling { param.ty.item() } else { &param.ty }, value, context).ok()?;
            Some(Alias { param: at, words: *words, value, is_spelling: *is_spelling })
        };
        own.iter().take_while(|(key, ..)| *key == key_of(param)).filter_map(alias).collect::<Vec<_>>()
    };
    tools.iter().map(|tool| tool.signature.params.iter().enumerate().flat_map(of_param).collect()).collect()
}

/// The texts that calls mostly spell otherwise than their sentences do.
fn spellings(told: &[Told], param_of: &impl Fn(&Told, usize) -> u64) -> Vec<(u64, u64, Value, bool)> {
    let mut votes = BTreeMap::<(u64, u64), (i32, Option<&Value>)>::new();
    for line in told {
        for (span, param, value) in &line.alignment.spellings {
            let (lead, other) = votes.entry((param_of(line, *param), line.sentence.key(*span))).or_default();
            let written = line.sentence.written(*span);
            // "Paris" for `Paris` says nothing of what becomes of "paris".
            match value.as_str() {
                Some(same) if same == written => *lead -= i32::from(!written.contains(char::is_uppercase)),
                _ => (*lead, *other) = (*lead + 1, Some(value)),
            }
        }
    }
    let respelled = votes.into_iter().filter(|(_, (lead, _))| *lead > 0);
    respelled.filter_map(|((key, words), (_, value))| Some((key, words, value?.clone(), true))).collect()
}

/// Whether `span` is one word made of the initials of `value`.
fn abbreviates(sentence: &Sentence, span: Span, value: &Value) -> bool {
    let initials: String = as_text(value).split_whitespace().filter_map(|word| word.chars().next()).collect();
    value.is_string()
        && span.len() == 1
        && initials.len() > 1
        && sentence.word(span.start).eq_ignore_ascii_case(&initials)
}

/// For each phrase, how many of the sentences have it.
fn count_phrases<'t, 'a: 't>(told: impl Iterator<Item = &'t Told<'a>>) -> HashMap<u64, u32> {
    let mut counts = HashMap::default();
    for line in told {
        let own: HashSet<_> = line.phrases().map(|(words, _)| words).collect();
        own.into_iter().for_each(|words| *counts.entry(words).or_default() += 1);
    }
    counts
}

/// Explains `lines`, which have one value, by taking each time the phrase that best accounts for those that are left.
fn cover(told: &mut [Told], mut lines: Vec<(usize, usize)>, all: &HashMap<u64, u32>, witnesses: usize) -> Vec<u64> {
    let (own, mut aliases) = (count_phrases(lines.iter().map(|(index, _)| &told[*index])), Vec::new());
    while aliases.len() < MOST_ALIASES {
        let left = count_phrases(lines.iter().map(|(index, _)| &told[*index]));
        // A few lines of a log may agree by chance, so one more is taken to differ.
        let share = |words: u64| own[&words] as f32 / (all[&words] + u32::from(witnesses > 1)) as f32;
        let merit = |&(words, span): &(u64, Span)| {
            // A lone witness shows no more than that its words are new, so all of them are taken.
            let length = if left[&words] == 1 { span.len() as isize } else { -(span.len() as isize) };
            ((left[&words] as f32 * share(words).powi(2) * 1e3) as u32, length, span.start)
        };
        // Only several lines can show that small words belong to it, as the "with" of "with a dog" does.
        let phrases = lines
            .iter()
            .map(|(index, _)| &told[*index])
            .flat_map(|line| line.phrases().filter(move |(_, span)| witnesses > 1 || line.has_telling_edges(*span)));
        let fitting = phrases.filter(|(words, _)| own[words] as usize >= witnesses && share(*words) >= LEAST_SHARE);
        let Some((best, _)) = fitting.max_by_key(merit) else { break };
        lines.retain(|(index, param)| {
            let found = told[*index].phrases().find(|(words, _)| *words == best);
            found.into_iter().for_each(|(_, span)| told[*index].explain(span, *param));
            found.is_none()
        });
        aliases.push(best);
    }
    aliases
}
