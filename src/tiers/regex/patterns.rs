//! Regular expressions, of which only those whose literals occur in the sentence are run.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashMap;
use rayon::prelude::*;
use regex_automata::PatternID;
use regex_automata::meta::Regex;
use smallvec::SmallVec;

use super::literals;
use crate::args::{Argument, Arguments, Given, Signature, fill_unique};
use crate::catalog::{self, Catalog, Lessons, ToolId};
use crate::grammar::Phrases;
use crate::registry::spec::Text;
use crate::registry::{Problem, Problems};
use crate::text::{Folded, Span};
use crate::tiers::Contest;

/// The memory that all compiled patterns may take.
const MOST_MEMORY: usize = 512 << 20;

#[derive(Debug)]
pub struct Patterns {
    patterns: Vec<Pattern>,
    by_literal: Phrases<usize>,
    /// Patterns with no literal, which every sentence must try.
    unfiltered: Vec<usize>,
}

#[derive(Debug)]
struct Pattern {
    regex: Regex,
    tool: ToolId,
    /// Each named group, and its param.
    groups: Vec<(usize, usize)>,
}

/// A match, in bytes of the original text.
struct Found {
    tool: ToolId,
    whole: Range<usize>,
    groups: SmallVec<[(usize, Range<usize>); 4]>,
}

impl Patterns {
    pub fn compile(catalog: &Catalog, lessons: &[Lessons], problems: &mut Problems) -> Self {
        let written = lessons
            .iter()
            .enumerate()
            .flat_map(|(tool, lessons)| lessons.patterns.iter().map(move |text| (ToolId(tool), text)));
        let written: Vec<_> = written.collect();
        let memory = AtomicUsize::new(0);
        let compile = |(tool, text): &(ToolId, &Text)| {
            let pattern = Pattern::compile(*tool, text, &catalog[*tool].signature)?;
            memory.fetch_add(pattern.regex.memory_usage(), Relaxed);
            Ok((pattern, literals::clues(&catalog::simplified(text))))
        };
        let compiled: Vec<_> =
            written.par_iter().filter(|_| memory.load(Relaxed) <= MOST_MEMORY).map(compile).collect();
        if memory.into_inner() > MOST_MEMORY {
            let problem =
                Problem::error(written[0].1.place, "compiled, the patterns together pass the limit of 512 MiB");
            problems.add(problem.help(r"write `\S+` or `[a-z0-9]+` for `\w`, which takes every script's letters, and avoid counts such as {1,40}"));
        }
        let (patterns, clues): (Vec<_>, Vec<_>) =
            compiled.into_iter().filter_map(|pattern| problems.accept(pattern)).unzip();
        let mut shared = HashMap::<&str, usize>::default();
        clues.iter().flatten().flatten().for_each(|phrase| *shared.entry(phrase).or_default() += 1);
        let (mut entries, mut unfiltered) = (Vec::new(), Vec::new());
        for (index, clues) in clues.iter().enumerate() {
            let commonness = |clue: &&literals::Clue| {
                let len = literals::shortest(clue);
                (len < 2, clue.iter().map(|phrase| shared[phrase.as_str()]).max(), Reverse(len))
            };
            match clues.iter().min_by_key(commonness) {
                Some(rarest) => entries.extend(rarest.iter().map(|phrase| (phrase.clone(), index))),
                None => unfiltered.push(index),
            }
        }
        Self { patterns, by_literal: Phrases::new(entries), unfiltered }
    }

    /// Whole matches go first, then those that leave least to their groups.
    pub fn propose(&self, contest: &mut Contest, span: Span, core: Span) {
        let sentence = &contest.analysis.sentence;
        let mut worth_trying: SmallVec<[usize; 8]> = self.unfiltered.iter().copied().collect();
        worth_trying.extend(self.by_literal.find(&sentence.plain).flat_map(|(_, patterns)| patterns).copied());
        if worth_trying.is_empty() {
            return;
        }
        worth_trying.sort_unstable();
        worth_trying.dedup();
        // The sentence as it stands keeps even the punctuation at its ends.
        let is_whole = span.covers(sentence.trim(sentence.whole()));
        let (text, words) = (sentence.original, sentence.origin(sentence.trim(core)));
        let typed =
            if is_whole { text.len() - text.trim_start().len()..text.trim_end().len() } else { sentence.origin(span) };
        let folded = (!text.is_ascii() || words != typed).then(|| Folded::new(&text[words.clone()]));
        let shift = |bytes: Range<usize>, by: usize| bytes.start + by..bytes.end + by;
        let find = |pattern: &Pattern| {
            let as_typed = || pattern.find(&text[typed.clone()], |bytes| shift(bytes, typed.start));
            let unwrapped = || {
                let folded = folded.as_ref()?;
                pattern.find(&folded.text, |bytes| shift(folded.origin(bytes), words.start))
            };
            if core.covers(sentence.trim(span)) { as_typed().or_else(unwrapped) } else { unwrapped().or_else(as_typed) }
        };
        let scope = contest.scope;
        let patterns =
            worth_trying.iter().map(|index| &self.patterns[*index]).filter(|pattern| scope.allows(pattern.tool));
        let rank = |found: &Found| {
            let unmatched = found.whole.start.saturating_sub(words.start) + words.end.saturating_sub(found.whole.end);
            (unmatched, found.groups.iter().map(|(_, bytes)| bytes.len()).sum::<usize>())
        };
        let mut matches: Vec<_> = patterns.filter_map(find).collect();
        matches.sort_by_key(rank);
        for equals in matches.chunk_by(|a, b| rank(a) == rank(b)) {
            for of_one_tool in equals.chunk_by(|a, b| a.tool == b.tool) {
                let allowed = contest.count();
                for found in of_one_tool {
                    if contest.count() == allowed {
                        found.enter(rank(found).0 == 0, contest);
                    }
                }
            }
            if contest.is_won() {
                return;
            }
        }
    }
}

impl Pattern {
    fn compile(tool: ToolId, text: &Text, signature: &Signature) -> Result<Self, Problem> {
        let regex = catalog::pattern_regex(text)?;
        let named = regex
            .group_info()
            .pattern_names(PatternID::ZERO)
            .enumerate()
            .filter_map(|(group, name)| Some((group, name?)));
        let groups = named.map(|(group, name)| Ok((group, signature.require(name, "group", text.place)?)));
        Ok(Self { groups: groups.collect::<Result<_, _>>()?, regex, tool })
    }

    fn find(&self, text: &str, origin: impl Fn(Range<usize>) -> Range<usize>) -> Option<Found> {
        let mut captures = self.regex.create_captures();
        self.regex.captures(text, &mut captures);
        let whole = origin(captures.get_match()?.range());
        let groups = self.groups.iter().filter_map(|(group, param)| Some((*param, captures.get_group(*group)?)));
        let groups = groups
            .filter(|(_, found)| !text[found.range()].trim().is_empty())
            .map(|(param, found)| (param, origin(found.range())));
        Some(Found { tool: self.tool, whole, groups: groups.collect() })
    }
}

impl Found {
    fn enter(&self, is_whole: bool, contest: &mut Contest) {
        let analysis = contest.analysis;
        let (sentence, params) = (&analysis.sentence, &contest.scope.catalog[self.tool].signature.params);
        let argument = |(param, bytes): &(usize, Range<usize>)| Argument {
            param: *param,
            given: Given::Text(&sentence.original[bytes.clone()]),
            span: sentence.span_of_origin(bytes.clone()),
        };
        let mut arguments: Arguments = self.groups.iter().map(argument).collect();
        let matched = sentence.span_of_origin(self.whole.clone());
        fill_unique(
            params,
            |index| is_whole && params[index].required,
            analysis,
            analysis.hits(),
            matched,
            &mut arguments,
        );
        // A group that took one word, such as a file's name, cannot have swallowed anything.
        let is_one_word = |span: Span| {
            (span.start + 1..span.end).all(|at| !sentence.tokens[at].spaced && !sentence.tokens[at].is_han())
        };
        let has_text =
            arguments.iter().any(|argument| params[argument.param].ty.is_free_text() && !is_one_word(argument.span));
        if is_whole || self.is_on_word_edges(matched, contest) {
            contest.enter_match(self.tool, arguments, matched, is_whole && !has_text);
        }
    }

    /// `scale (\w+)` matches neither "upscale redis" nor the redis of "scale redis-2".
    fn is_on_word_edges(&self, matched: Span, contest: &Contest) -> bool {
        let sentence = &contest.analysis.sentence;
        let covered = sentence.origin(matched);
        let inside = self.whole.start <= covered.start && covered.end <= self.whole.end;
        !matched.is_empty() && inside && sentence.is_word_edge(matched.start) && sentence.is_word_edge(matched.end)
    }
}
