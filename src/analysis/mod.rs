//! What a sentence holds, whatever the tools: list values, typed values, and clauses with their acts.

mod act;
mod clause;
mod correction;
mod cuts;
mod halves;
mod opening;
mod signs;
mod slots;
mod verbs;
mod wrapping;

use std::cell::OnceCell;

pub use act::{Act, Acts};
pub use clause::{Clause, Clauses};
pub use halves::Cut;
pub use verbs::{Verb, Verbs};

use crate::grammar::{Hit, KnownLists, ListId};
use crate::text::{Cues, Sentence, Span, Token};
use crate::values::{self, Found, Present, Reader, Value};

/// What a request's words are understood against.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub lists: KnownLists<'a>,
    pub present: &'a Present<'a>,
}

/// Each part is worked out once, and only if something asks for it.
#[derive(Debug)]
pub struct Analysis<'a> {
    pub sentence: Sentence<'a>,
    pub context: Context<'a>,
    hits: OnceCell<Vec<Hit>>,
    values: OnceCell<Vec<Found>>,
    marks: OnceCell<Vec<Marks>>,
    clauses: OnceCell<Clauses>,
}

bitflags::bitflags! {
    /// What a token is part of. The words of a value or a quote signal nothing about the sentence.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u8 {
        const LISTED = 1;
        const TYPED = 1 << 1;
        const QUOTED = 1 << 2;
        /// One of the registry's `skip_words`.
        const SKIPPED = 1 << 3;
        /// It is not the first token of its value or skip word.
        const INNER = 1 << 4;

        const VALUE = Self::LISTED.bits() | Self::TYPED.bits();
    }
}

impl<'a> Analysis<'a> {
    pub fn new(text: &'a str, context: Context<'a>) -> Self {
        let (hits, values, marks, clauses) = Default::default();
        Self { sentence: Sentence::new(text), context, hits, values, marks, clauses }
    }

    /// List values and skip words, by where they start.
    pub fn hits(&self) -> &[Hit] {
        self.hits.get_or_init(|| self.context.lists.find(&self.sentence))
    }

    /// The list values that are whole words.
    pub fn listed(&self) -> impl DoubleEndedIterator<Item = (Span, &Hit)> {
        self.hits().iter().filter(|hit| hit.list != ListId::SKIP_WORDS).filter_map(|hit| Some((hit.span?, hit)))
    }

    pub fn values(&self) -> &[Found] {
        self.values.get_or_init(|| values::scan(&self.sentence, self.sentence.whole()))
    }

    /// The value that token `index` is part of.
    pub fn value_at(&self, index: usize) -> Option<&Found> {
        let values = self.values();
        values.get(values.partition_point(|found| found.span.end <= index)).filter(|found| found.span.has(index))
    }

    /// The value of this kind that `span` spells.
    pub fn read(&self, reader: Reader, span: Span) -> Option<Value> {
        values::read_exactly(reader, &self.sentence, self.sentence.trim(span))
    }

    pub fn clauses(&self) -> &[Clause] {
        self.clauses.get_or_init(|| cuts::clauses(self))
    }

    /// All but the wrapping at the sentence's two ends.
    pub fn request_span(&self) -> Span {
        let clauses = self.clauses();
        clauses[0].body.with(clauses[clauses.len() - 1].body)
    }

    /// Each quoted passage, with its quotes.
    pub fn quotes(&self) -> impl Iterator<Item = Span> {
        let mut quotes = self.sentence.whole().indices().filter(|at| self.sentence.tokens[*at].is('"'));
        std::iter::from_fn(move || Some(Span::new(quotes.next()?, quotes.next()? + 1)))
    }

    pub fn marks(&self, index: usize) -> Marks {
        self.marks.get_or_init(|| self.mark()).get(index).copied().unwrap_or_default()
    }

    /// Whether only the "and" or comma of a list stands between the two, and perhaps a "the".
    pub fn are_joined(&self, first: Span, second: Span) -> bool {
        let (sentence, mut at) = (&self.sentence, first.end);
        let separates = |token: &Token| token.has(Cues::AND) || token.is(',') || token.is('、');
        while at < second.start && separates(&sentence.tokens[at]) {
            at = sentence.phrase_at(at).end;
        }
        at > first.end && (at == second.start || at + 1 == second.start && sentence.tokens[at].has(Cues::DETERMINER))
    }

    /// Empty if no token has a mark.
    fn mark(&self) -> Vec<Marks> {
        let (tokens, mut marks) = (&self.sentence.tokens, Vec::new());
        let mut mark = |span: Span, mark: Marks| {
            marks.resize(tokens.len(), Marks::empty());
            let inner = if mark == Marks::QUOTED { mark } else { mark | Marks::INNER };
            span.indices().for_each(|at| marks[at] |= if at == span.start { mark } else { inner });
        };
        for (span, list) in self.hits().iter().filter_map(|hit| Some((hit.span?, hit.list))) {
            // The 请 of 请假 is no skip word, and the 大 of 太大了 no less a remark for being listed.
            let is_whole =
                || tokens[span.start].phrase_len > 0 && tokens.get(span.end).is_none_or(|next| next.phrase_len > 0);
            match list {
                ListId::SKIP_WORDS if is_whole() => mark(span, Marks::SKIPPED),
                ListId::SKIP_WORDS => {}
                _ => mark(span, Marks::LISTED),
            }
        }
        self.values().iter().filter(|found| !found.weak).for_each(|found| mark(found.span, Marks::TYPED));
        self.quotes().for_each(|quote| mark(quote, Marks::QUOTED));
        marks
    }
}
