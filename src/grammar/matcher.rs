//! Runs a sentence through the automaton, left to right.
//!
//! Of the paths that reach one state at one position only the best go on, so the work is at most
//! the states times the sentence's length.

use std::ops::Range;

use super::automaton::{ANYWHERE, GLUED, Link, SKIP_WORD, SPACED, SlotEdge};
use super::{Automaton, Signs};
use crate::text::{Sentence, Span, TokenKind, is_unspaced};

/// Equally good paths kept for one state and position: enough to see that they differ.
const MOST_TIES: usize = 3;

/// What only the caller can find in the sentence. Positions are bytes of its plain form.
pub trait Slots {
    fn signs(&self, _at: usize) -> Signs {
        0
    }

    /// Gives `found` the end of each reading of `slot`, and a number that the caller knows it by.
    fn read(&self, _slot: u32, _at: usize, _found: impl FnMut(usize, u32)) {}

    /// Gives `found` the end of each skip word, and whether it could as well open free text.
    fn skip(&self, _at: usize, _found: impl FnMut(usize, bool)) {}
}

struct NoSlots;

impl Slots for NoSlots {}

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

impl Score {
    fn passing_over(self, bytes: usize) -> Self {
        Self { unlettered: self.unlettered.saturating_add(bytes as u16), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capture {
    pub slot: u32,
    pub bytes: Range<usize>,
    pub reading: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub id: u32,
    pub end: usize,
    pub score: Score,
    trail: u32,
}

/// The captures of all paths, each with the trail that led to it.
pub struct Trails(Vec<(Capture, u32)>);

impl Trails {
    /// From the last to the first.
    pub fn captures(&self, found: &Match) -> impl Iterator<Item = &Capture> {
        self.back_from(found.trail)
    }

    fn back_from(&self, trail: u32) -> impl Iterator<Item = &Capture> {
        let step = |trail: u32| self.0.get((trail as usize).wrapping_sub(1));
        std::iter::successors(step(trail), move |(_, earlier)| step(*earlier)).map(|(capture, _)| capture)
    }

    fn record(&mut self, capture: Capture, earlier: u32) -> u32 {
        self.0.push((capture, earlier));
        self.0.len() as u32
    }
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

impl Path {
    fn place(&self) -> (u32, u32, u32) {
        (self.at, self.inside, self.state)
    }
}

/// What a path has just read.
#[derive(Clone, Copy, Default, PartialEq)]
enum Behind {
    Nothing,
    #[default]
    Words,
    Value,
    /// A skip word that free text must keep: the 请 of 请假, or "can you" in a message.
    Opening,
}

struct Run<'a, S> {
    automaton: &'a Automaton,
    sentence: &'a Sentence<'a>,
    slots: &'a S,
    /// A match must reach this far.
    least_end: usize,
    /// Sorted, with the next to go on last. There are seldom more than a few.
    paths: Vec<Path>,
    trails: Trails,
}

impl Automaton {
    /// The templates that cover `core`, with any of the words around it in `span`.
    pub fn match_words(&self, sentence: &Sentence, span: Span, core: Span, slots: &impl Slots) -> (Vec<Match>, Trails) {
        let (mut run, mut matches) = (Run::new(self, sentence, slots), Vec::new());
        let tokens = &sentence.tokens;
        if core.is_empty() {
            return (matches, run.trails);
        }
        run.trails.0.reserve(16);
        let starts = tokens[span.start..=core.start]
            .iter()
            .filter(|token| token.phrase_len > 0 || span == core)
            .map(|token| token.plain().start);
        let may_end = |end: usize| {
            (core.end..=span.end).any(|at| {
                tokens[at - 1].plain().end == end
                    && (at == core.end || tokens.get(at).is_none_or(|next| next.phrase_len > 0))
            })
        };
        run.cover(starts, tokens[core.end - 1].plain().end, |found| {
            matches.extend(may_end(found.end).then_some(found))
        });
        (matches, run.trails)
    }

    /// Gives `found` each slotless template that covers a part of the sentence, and where it starts.
    pub fn match_parts(&self, sentence: &Sentence, mut found: impl FnMut(usize, Match)) {
        if self.is_empty() {
            return;
        }
        let mut run = Run::new(self, sentence, &NoSlots);
        for start in sentence.tokens.iter().filter(|token| !token.is_pause()).map(|token| token.plain().start) {
            if self.text_edges(self.state(0), &sentence.plain.as_bytes()[start..]).next().is_some() {
                run.cover([start], start + 1, |part| found(start, part));
            }
        }
    }
}

impl<'a, S: Slots> Run<'a, S> {
    fn new(automaton: &'a Automaton, sentence: &'a Sentence<'a>, slots: &'a S) -> Self {
        Self { automaton, sentence, slots, least_end: 0, paths: Vec::new(), trails: Trails(Vec::new()) }
    }

    fn cover(&mut self, starts: impl IntoIterator<Item = usize>, least_end: usize, mut found: impl FnMut(Match)) {
        self.least_end = least_end;
        self.paths.reserve(16);
        for start in starts {
            let score = Score::default().passing_over(start);
            self.push(Path { at: start as u32, score, after: Behind::Nothing, ..Path::default() });
        }
        let (mut best, mut kept, mut ties) = (Path::default(), [0; MOST_TIES], 0);
        while let Some(path) = self.paths.pop() {
            let repeats = |other: &u32| self.trails.back_from(*other).eq(self.trails.back_from(path.trail));
            if ties == 0 || best.place() != path.place() {
                (best, ties) = (path, 0);
            } else if best.score < path.score || ties == MOST_TIES || kept[..ties].iter().any(repeats) {
                continue;
            }
            kept[ties] = path.trail;
            ties += 1;
            if path.inside > 0 {
                self.extend_free_text(path);
                continue;
            }
            if path.at as usize >= least_end {
                for &id in self.automaton.accepts(self.automaton.state(path.state)) {
                    found(Match { id, end: path.at as usize, score: path.score, trail: path.trail });
                }
            }
            self.advance(path);
        }
    }

    #[inline(always)]
    fn push(&mut self, path: Path) {
        let mut at = self.paths.len();
        self.paths.push(path);
        while at > 0 && (self.paths[at - 1].place(), self.paths[at - 1].score) <= (path.place(), path.score) {
            self.paths[at] = self.paths[at - 1];
            at -= 1;
        }
        self.paths[at] = path;
    }

    /// Whether a path in `state` could end at `at`, or go on from there.
    #[inline(always)]
    fn is_viable(&self, state: u32, at: usize) -> bool {
        let (plain, state) = (self.sentence.plain.as_bytes(), self.automaton.state(state));
        let next = at + usize::from(plain.get(at) == Some(&b' '));
        at >= self.least_end && state.is_final()
            || next < plain.len()
                && (state.may_read(&plain[next..])
                    || (state.signs | SKIP_WORD) & (self.slots.signs(next) | ANYWHERE) != 0)
    }

    fn advance(&mut self, path: Path) {
        let (automaton, slots, plain) = (self.automaton, self.slots, self.sentence.plain.as_str());
        let Some(&next) = plain.as_bytes().get(path.at as usize) else { return };
        let at = path.at as usize + usize::from(next == b' ');
        let spacing = match next {
            b' ' => SPACED,
            _ if path.after == Behind::Nothing
                || plain[at..].starts_with(is_unspaced)
                || plain[..at].ends_with(is_unspaced) =>
            {
                GLUED | SPACED
            }
            _ => GLUED,
        };
        let digit = |at: usize| plain.as_bytes()[at].is_ascii_digit();
        // The path past an edge, if the spacing allows the edge.
        let cross = |link: Link, into_value: bool| {
            let is_loose = link.spacing & spacing == 0;
            let may_be_loose =
                || (into_value || path.after == Behind::Value) && !(digit(at) && digit(path.at as usize - 1));
            let score = Score { loose: path.score.loose.saturating_add(is_loose.into()), ..path.score };
            (!is_loose || may_be_loose()).then_some(Path { state: link.target, score, after: Behind::Words, ..path })
        };
        let (state, signs) = (automaton.state(path.state), slots.signs(at) | ANYWHERE);
        for (link, len) in automaton.text_edges(state, &plain.as_bytes()[at..]) {
            if let Some(next) = cross(link, false).filter(|_| self.is_viable(link.target, at + len)) {
                self.push(Path { at: (at + len) as u32, ..next });
            }
        }
        let edges = if state.signs & signs == 0 { &[] } else { automaton.slot_edges(state) };
        for edge in edges.iter().filter(|edge| edge.signs & signs != 0) {
            match cross(edge.link, !edge.is_free) {
                Some(next) if !edge.is_free => self.read_value(edge, at, next),
                Some(next) if path.after != Behind::Opening => self.open_free_text(edge, at, next),
                _ => {}
            }
        }
        if signs & SKIP_WORD != 0 {
            slots.skip(at, |end, opens| {
                let after = if opens && path.state != 0 { Behind::Opening } else { Behind::Words };
                self.push(Path { at: end as u32, score: path.score.passing_over(end - at), after, ..path });
            });
        }
    }

    fn read_value(&mut self, edge: &SlotEdge, at: usize, path: Path) {
        self.slots.read(edge.slot, at, |end, reading| {
            if self.is_viable(path.state, end) {
                let trail = self.trails.record(Capture { slot: edge.slot, bytes: at..end, reading }, path.trail);
                let score = path.score.passing_over(end - at);
                self.push(Path { at: end as u32, score, trail, after: Behind::Value, ..path });
            }
        });
    }

    fn open_free_text(&mut self, edge: &SlotEdge, at: usize, path: Path) {
        let token = self.sentence.token_at(at);
        if self.sentence.tokens[token].plain().start == at && self.parts_words(token) {
            let trail = self.trails.record(Capture { slot: edge.slot, bytes: at..at, reading: 0 }, path.trail);
            self.extend_free_text(Path { at: at as u32, inside: token as u32 + 1, trail, ..path });
        }
    }

    /// Takes tokens into the free text, and ends it wherever something could follow.
    fn extend_free_text(&mut self, mut path: Path) {
        /// Paths inside free text meet at least this often, so that the worse ones are dropped.
        const STRIDE: u32 = 16;
        let (open, earlier) = self.trails.0[path.trail as usize - 1].clone();
        while let Some(token) = self.sentence.tokens.get(path.inside as usize - 1) {
            let bytes = token.plain();
            let is_break = token.is_pause() || token.spaced && bytes.start > open.bytes.start;
            path.score.free = path.score.free.saturating_add(bytes.len() as u16);
            path.score.breaks = path.score.breaks.saturating_add(is_break.into());
            (path.at, path.inside) = (bytes.end as u32, path.inside + 1);
            let may_end = !token.is_pause()
                && self.is_viable(path.state, bytes.end)
                && self.parts_words(path.inside as usize - 1);
            if may_end {
                let trail = self.trails.record(Capture { bytes: open.bytes.start..bytes.end, ..open }, earlier);
                self.push(Path { inside: 0, trail, ..path });
            }
            if path.inside.is_multiple_of(STRIDE) {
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
