//! Runs a sentence through the automaton, left to right.
//!
//! Of the paths that reach one state at one position only the best go on, so the work is at most
//! the states times the sentence's length.

use std::ops::Range;

use smallvec::SmallVec;

use super::automaton::{Edge, GLUED, SPACED};
use super::{Atom, Automaton};
use crate::text::{Sentence, TokenKind, is_unspaced};

/// Equally good paths kept for one state and position: enough to see that they differ.
const MOST_TIES: usize = 3;

/// Where each reading of a slot ends, and a number that the caller knows it by.
pub type Readings = SmallVec<[(usize, u32); 4]>;

/// What only the caller can find in the sentence. Positions are bytes of its plain form.
pub trait Slots {
    fn read(&self, slot: u32, at: usize) -> Readings;
    /// Where each skip word that starts at `at` ends, with 1 if it could as well open free text.
    fn skip(&self, at: usize) -> Readings;
}

/// The cost of a path; less is better, field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    /// Spaces beside a slot that differ from the template's.
    pub loose: u16,
    /// Bytes inside free text.
    pub free: u16,
    /// Bytes that literal text did not match.
    pub unlettered: u16,
    /// Pauses and spaces inside free text.
    pub breaks: u16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capture {
    pub slot: u32,
    pub bytes: Range<usize>,
    pub reading: u32,
}

#[derive(Debug)]
pub struct Match {
    pub id: u32,
    pub end: usize,
    pub score: Score,
    pub captures: SmallVec<[Capture; 4]>,
}

#[derive(Clone, Copy, Default)]
struct Path {
    at: u32,
    /// Inside free text: one more than the index of the next token.
    inside: u32,
    state: u32,
    score: Score,
    /// One more than the index of the latest capture.
    trail: u32,
    after: Behind,
}

/// What a path has just read.
#[derive(Clone, Copy, Default, PartialEq)]
enum Behind {
    #[default]
    Words,
    Value,
    /// A skip word that free text must keep: the 请 of 请假, or "can you" in a message.
    Opening,
}

struct Step {
    capture: Capture,
    earlier: u32,
}

struct Run<'a, S> {
    automaton: &'a Automaton,
    sentence: &'a Sentence<'a>,
    slots: &'a S,
    /// Sorted, with the next to go on last. There are seldom more than a few.
    paths: Vec<Path>,
    steps: Vec<Step>,
}

impl Automaton {
    /// The templates that cover the whole sentence.
    pub fn match_whole(&self, sentence: &Sentence, slots: &impl Slots) -> Vec<Match> {
        self.run(sentence, slots, 0, sentence.plain.len())
    }

    /// The slotless templates that cover any part of the sentence, by where they start.
    pub fn match_parts(&self, sentence: &Sentence) -> Vec<(usize, Match)> {
        struct NoSlots;
        impl Slots for NoSlots {
            fn read(&self, _: u32, _: usize) -> Readings {
                Readings::new()
            }
            fn skip(&self, _: usize) -> Readings {
                Readings::new()
            }
        }
        let mut parts = Vec::new();
        for token in sentence.tokens.iter().filter(|token| !token.is_pause() && !self.is_empty()) {
            let start = token.plain().start;
            let mut opens = false;
            each_match(self.text_edges(0), &sentence.plain.as_bytes()[start..], |_, _| opens = true);
            if opens {
                parts.extend(self.run(sentence, &NoSlots, start, start + 1).into_iter().map(|found| (start, found)));
            }
        }
        parts
    }

    fn run(&self, sentence: &Sentence, slots: &impl Slots, start: usize, least_end: usize) -> Vec<Match> {
        let mut matches = Vec::new();
        if self.is_empty() {
            return matches;
        }
        let mut run =
            Run { automaton: self, sentence, slots, paths: Vec::with_capacity(16), steps: Vec::with_capacity(16) };
        run.push(Path { at: start as u32, ..Path::default() });
        let mut kept = SmallVec::<[Path; MOST_TIES]>::new();
        while let Some(path) = run.paths.pop() {
            match kept.first() {
                Some(best) if (best.at, best.inside, best.state) == (path.at, path.inside, path.state) => {
                    let repeats = || kept.iter().any(|other| run.captures(other.trail).eq(run.captures(path.trail)));
                    if best.score < path.score || kept.len() == MOST_TIES || repeats() {
                        continue;
                    }
                }
                _ => kept.clear(),
            }
            kept.push(path);
            if path.inside > 0 {
                run.extend_free_text(path);
                continue;
            }
            for &id in if path.at as usize >= least_end { self.accepts(path.state) } else { &[] } {
                let mut captures: SmallVec<_> = run.captures(path.trail).cloned().collect();
                captures.reverse();
                matches.push(Match { id, end: path.at as usize, score: path.score, captures });
            }
            run.advance(path, path.at as usize == start);
        }
        matches
    }
}

impl<S: Slots> Run<'_, S> {
    fn captures(&self, trail: u32) -> impl Iterator<Item = &Capture> {
        let step = |trail: u32| self.steps.get((trail as usize).wrapping_sub(1));
        std::iter::successors(step(trail), move |later| step(later.earlier)).map(|step| &step.capture)
    }

    #[inline]
    fn push(&mut self, path: Path) {
        let order =
            |path: &Path| (u64::from(path.at) << 48 | u64::from(path.inside) << 32 | u64::from(path.state), path.score);
        self.paths.insert(self.paths.partition_point(|other| order(other) > order(&path)), path);
    }

    /// Whether a path in `state` could go on from `at`, by one byte of lookahead.
    fn may_go_on(&self, state: u32, at: usize) -> bool {
        let plain = self.sentence.plain.as_bytes();
        let at = at + usize::from(plain.get(at) == Some(&b' '));
        let Some(next) = plain.get(at) else { return !self.automaton.accepts(state).is_empty() };
        self.automaton.may_read(state, *next) || !self.slots.skip(at).is_empty()
    }

    fn record(&mut self, capture: Capture, earlier: u32) -> u32 {
        self.steps.push(Step { capture, earlier });
        self.steps.len() as u32
    }

    fn advance(&mut self, path: Path, first: bool) {
        let (automaton, plain) = (self.automaton, self.sentence.plain.as_str());
        let Some(&next) = plain.as_bytes().get(path.at as usize) else { return };
        let at = path.at as usize + usize::from(next == b' ');
        let spacing = match next {
            b' ' => SPACED,
            _ if first || plain[at..].starts_with(is_unspaced) || plain[..at].ends_with(is_unspaced) => GLUED | SPACED,
            _ => GLUED,
        };
        let digit = |at: usize| plain.as_bytes()[at].is_ascii_digit();
        // The path's score past an edge, if the spacing allows the edge.
        let cross = |edge: &Edge, into_value: bool| match edge.spacing & spacing {
            0 if (into_value || path.after == Behind::Value) && !(digit(at) && digit(path.at as usize - 1)) => {
                Some(Score { loose: path.score.loose + 1, ..path.score })
            }
            0 => None,
            _ => Some(path.score),
        };
        let unlettered = |score: Score, end: usize| Score {
            unlettered: score.unlettered.saturating_add((end - at) as u16),
            ..score
        };

        each_match(automaton.text_edges(path.state), &plain.as_bytes()[at..], |edge, len| {
            let next = cross(edge, false).map(|score| Path {
                at: (at + len) as u32,
                state: edge.target,
                score,
                after: Behind::Words,
                ..path
            });
            next.into_iter().for_each(|next| self.push(next));
        });
        for edge in automaton.slot_edges(path.state) {
            match (&edge.atom, cross(edge, matches!(edge.atom, Atom::Value(_)))) {
                (&Atom::Value(slot), Some(score)) => {
                    for (end, reading) in self.slots.read(slot, at) {
                        let trail = self.record(Capture { slot, bytes: at..end, reading }, path.trail);
                        let score = unlettered(score, end);
                        self.push(Path {
                            at: end as u32,
                            inside: 0,
                            state: edge.target,
                            score,
                            trail,
                            after: Behind::Value,
                        });
                    }
                }
                (&Atom::Free(slot), Some(score)) if path.after != Behind::Opening => {
                    let token = self.sentence.span_of_plain(at..at + 1).start;
                    if self.sentence.tokens[token].plain().start == at && self.parts_words(token) {
                        let trail = self.record(Capture { slot, bytes: at..at, reading: 0 }, path.trail);
                        let inside = token as u32 + 1;
                        self.push(Path {
                            at: at as u32,
                            inside,
                            state: edge.target,
                            score,
                            trail,
                            after: Behind::Words,
                        });
                    }
                }
                _ => {}
            }
        }
        for (end, opens) in self.slots.skip(at) {
            let after = if opens == 1 && path.state != 0 { Behind::Opening } else { Behind::Words };
            self.push(Path { at: end as u32, score: unlettered(path.score, end), after, ..path });
        }
    }

    /// Takes tokens into the free text up to the next place where it could end.
    fn extend_free_text(&mut self, mut path: Path) {
        /// Paths inside free text meet at least this often, so that the worse ones are dropped.
        const STRIDE: u32 = 8;
        let (open, earlier) =
            (self.steps[path.trail as usize - 1].capture.clone(), self.steps[path.trail as usize - 1].earlier);
        while let Some(token) = self.sentence.tokens.get(path.inside as usize - 1) {
            let bytes = token.plain();
            path.score.free = path.score.free.saturating_add(bytes.len() as u16);
            path.score.breaks += u16::from(token.is_pause() || token.spaced && bytes.start > open.bytes.start);
            (path.at, path.inside) = (bytes.end as u32, path.inside + 1);
            let may_end = !token.is_pause()
                && self.may_go_on(path.state, bytes.end)
                && self.parts_words(path.inside as usize - 1);
            if may_end {
                let trail = self.record(Capture { bytes: open.bytes.start..bytes.end, ..open }, earlier);
                self.push(Path { inside: 0, trail, ..path });
            }
            if may_end || path.inside.is_multiple_of(STRIDE) {
                return self.push(path);
            }
        }
    }

    /// Whether free text may start or end before token `index`: anywhere but inside `mp3`.
    fn parts_words(&self, index: usize) -> bool {
        let symbol = |index: usize| matches!(self.sentence.tokens[index].kind, TokenKind::Symbol(_));
        self.sentence.is_word_edge(index) || symbol(index) || symbol(index - 1)
    }
}

/// Calls `found` with each edge whose text starts `rest`, and the text's length.
fn each_match(mut edges: &[Edge], rest: &[u8], mut found: impl FnMut(&Edge, usize)) {
    const FEW: usize = 6;
    fn text(edge: &Edge) -> &[u8] {
        if let Atom::Text(text) = &edge.atom { text.as_bytes() } else { &[] }
    }
    let byte =
        |edge: &Edge, depth: usize| edge.opening.get(depth).or_else(|| text(edge).get(depth)).copied().unwrap_or(0);
    let mut depth = 0;
    while edges.len() > FEW {
        let whole = edges.iter().take_while(|edge| byte(edge, depth) == 0).count();
        edges[..whole].iter().for_each(|edge| found(edge, depth));
        let Some(&next) = rest.get(depth) else { return };
        edges = &edges[edges.partition_point(|edge| byte(edge, depth) < next)..];
        edges = &edges[..edges.partition_point(|edge| byte(edge, depth) == next)];
        depth += 1;
    }
    for edge in edges.iter().filter(|edge| rest.first() == Some(&edge.opening[0]) && rest.starts_with(text(edge))) {
        found(edge, text(edge).len());
    }
}
