//! What a template's slot reads, and finding that in a sentence.

use std::cell::RefCell;

use smallvec::SmallVec;

use crate::analysis::Analysis;
use crate::args::Kind;
use crate::catalog::Tool;
use crate::grammar::{ANYWHERE, Hit, ListId, Lists, NumberRange, SKIP_WORD, Signs, Slot, Slots};
use crate::judge::MOST_CALLS;
use crate::registry::Problem;
use crate::text::{Cues, Span};
use crate::values::{self, Reader};

/// The sign of a number, duration or date. Lists share the bits between it and [`SKIP_WORD`].
const COUNTABLE: Signs = 1 << 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    List(ListId),
    Value(Reader),
    /// A time of day, for which a bare number will do: "an alarm for 7".
    Clock,
    FreeText,
}

impl Source {
    pub fn of(slot: &Slot, tool: &Tool, lists: &Lists) -> Result<Self, Problem> {
        let ty = &tool.signature.params[tool.signature.require(&slot.param, "slot", slot.place)?].ty;
        let unknown = |name: &str, advice| Problem::error(slot.place, format!("unknown list `{name}`")).help(advice);
        if slot.range.is_some() && !matches!(ty.kind, Kind::Integer | Kind::Number | Kind::Duration | Kind::Any) {
            let problem = Problem::error(slot.place, format!("`{}` takes no number, so it has no range", slot.param));
            return Err(problem.help("give it `type: number`"));
        }
        Ok(match &slot.list {
            None if slot.range.is_some() => Self::Value(Reader::Number),
            Some(name) => Self::List(lists.id(name).map_err(|advice| unknown(name, advice))?),
            None if ty.list.is_none() && matches!(ty.kind, Kind::Time) => Self::Clock,
            None => ty.list.map(Self::List).or(ty.reader().map(Self::Value)).unwrap_or(Self::FreeText),
        })
    }

    pub fn sign(self) -> Signs {
        match self {
            Self::List(ListId::SKIP_WORDS) => SKIP_WORD,
            Self::List(list) => 2 << (list.0 % 61),
            Self::Value(Reader::Number | Reader::Duration | Reader::When | Reader::Recurrence) | Self::Clock => {
                COUNTABLE
            }
            Self::Value(Reader::Email | Reader::Url | Reader::Boolean) | Self::FreeText => ANYWHERE,
        }
    }
}

#[derive(Debug)]
pub struct CompiledSlot {
    pub param: String,
    pub source: Source,
    pub range: Option<NumberRange>,
}

/// Where each reading of a value ends.
type Ends = SmallVec<[u32; 4]>;

pub struct SlotReader<'a> {
    slots: &'a [CompiledSlot],
    analysis: &'a Analysis<'a>,
    hits: &'a [Hit],
    /// For each byte of the plain form. Empty if none has a sign.
    signs: Vec<Signs>,
    /// The latest typed reading. Many slots in a row ask for the same one.
    latest: RefCell<Option<(Reader, usize, Ends)>>,
}

impl<'a> SlotReader<'a> {
    pub fn new(slots: &'a [CompiledSlot], analysis: &'a Analysis<'a>) -> Self {
        let (sentence, hits, mut signs) = (&analysis.sentence, analysis.hits(), Vec::new());
        let mut mark = |at: usize, sign: Signs| {
            signs.resize(sentence.plain.len() + 1, 0);
            signs[at] |= sign;
        };
        hits.iter().for_each(|hit| mark(hit.bytes.start, Source::List(hit.list).sign()));
        values::openings(sentence).for_each(|token| mark(sentence.tokens[token].plain().start, COUNTABLE));
        Self { slots, analysis, hits, signs, latest: RefCell::default() }
    }

    /// The values of `list` that start at `at`, with their places among the hits.
    fn listed(&self, list: ListId, at: usize) -> impl Iterator<Item = (&Hit, u32)> {
        let first = self.hits.partition_point(|hit| hit.bytes.start < at);
        let here = self.hits[first..].iter().zip(first as u32..).take_while(move |(hit, _)| hit.bytes.start == at);
        here.filter(move |(hit, _)| hit.list == list)
    }

    /// Where "nginx, redis and api" ends, if `first` opens such a run. The judge makes a call for each.
    fn end_of_run(&self, first: &Hit) -> Option<usize> {
        let next = |hit: &&Hit| {
            let span = hit.span?;
            let later = &self.hits[self.hits.partition_point(|other| other.bytes.start < hit.bytes.end)..];
            let near =
                later.iter().take_while(|other| other.span.is_none_or(|other| other.start <= span.end + 4)).take(64);
            near.filter(|other| {
                other.list == first.list && other.span.is_some_and(|other| self.analysis.are_joined(span, other))
            })
            .last()
        };
        std::iter::successors(next(&first), next).take(MOST_CALLS + 1).last().map(|last| last.bytes.end)
    }

    /// The longest value at `at`, and each shorter one: the 1 of "1 and a half hours".
    fn typed(&self, reader: Reader, at: usize) -> Ends {
        /// No value that people say has more readings than this.
        const MOST_READINGS: usize = 8;
        let sentence = &self.analysis.sentence;
        let (mut rest, mut ends) = (Span::new(sentence.token_at(at), sentence.tokens.len()), Ends::new());
        // 一下周六 holds no 下周六.
        let is_tail = sentence.tokens.get(rest.start).is_some_and(|token| token.phrase_len == 0)
            && sentence.cues_before(rest).contains(Cues::TAIL);
        while !is_tail
            && !rest.is_empty()
            && sentence.tokens[rest.start].plain().start == at
            && ends.len() < MOST_READINGS
            && let Some((_, end)) = values::read_start(reader, sentence, rest)
        {
            ends.push(sentence.tokens[end - 1].plain().end as u32);
            rest.end = end - 1;
        }
        ends
    }

    /// Whether there is any.
    fn read_typed(&self, reader: Reader, at: usize, found: &mut impl FnMut(usize, u32)) -> bool {
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|(other, place, _)| (*other, *place) != (reader, at));
        let (.., ends) = latest.get_or_insert_with(|| (reader, at, self.typed(reader, at)));
        ends.iter().for_each(|end| found(*end as usize, 0));
        !ends.is_empty()
    }
}

impl Slots for SlotReader<'_> {
    #[inline]
    fn signs(&self, at: usize) -> Signs {
        self.signs.get(at).copied().unwrap_or(0)
    }

    #[inline]
    fn read(&self, slot: u32, at: usize, mut found: impl FnMut(usize, u32)) {
        match self.slots[slot as usize].source {
            Source::List(list) => self.listed(list, at).for_each(|(hit, index)| {
                found(hit.bytes.end, index);
                self.end_of_run(hit).into_iter().for_each(|end| found(end, index));
            }),
            Source::Value(reader) => _ = self.read_typed(reader, at, &mut found),
            Source::Clock if self.read_typed(Reader::When, at, &mut found) => {}
            Source::Clock => _ = self.read_typed(Reader::Number, at, &mut found),
            Source::FreeText => {}
        }
    }

    fn skip(&self, at: usize, mut found: impl FnMut(usize, bool)) {
        for (hit, _) in self.listed(ListId::SKIP_WORDS, at).filter(|(hit, _)| hit.span.is_some()) {
            let words = &self.analysis.sentence.plain[hit.bytes.clone()];
            let is_title = hit.span.is_some_and(|span| self.analysis.sentence.is_capitalised(span.start));
            found(hit.bytes.end, is_title || words.contains(' ') || words.chars().count() == 1);
        }
    }
}
