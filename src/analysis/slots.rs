//! The values and ids that a correction could replace, and which of them it does.

use smallvec::SmallVec;

use super::{Analysis, Marks};
use crate::grammar::ListId;
use crate::text::{Cues, Span, TokenKind, hash_pair};
use crate::values::{Found, Reader, Value};

/// Words that one of their kind could replace.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    pub span: Span,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Listed(ListId),
    Typed(Value),
    /// An id such as `A-102`, by the order of its letters and digits.
    Code(u64),
}

/// How much an old value is like the new one. The first field counts most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    has_same_lead: bool,
    has_same_unit: bool,
    is_whole: bool,
    /// It was said just before the correction, or its place is told by the other new values.
    is_latest: bool,
}

impl Analysis<'_> {
    /// The slots inside `span`, in order. Words that are in two lists give two.
    pub(super) fn slots(&self, span: Span) -> Vec<Slot> {
        let tokens = &self.sentence.tokens;
        let is_value = |found: &&Found| {
            let is_of_list = self.marks(found.span.start.wrapping_sub(1)).contains(Marks::LISTED);
            !found.weak
                || matches!(found.value, Value::When(when) if when.is_period())
                || found.value.reader() == Some(Reader::Number) && !tokens[found.span.start].is_han() && !is_of_list
        };
        // "November" in a list of months is that list's.
        let is_listed = |found: &&Found| {
            self.listed().any(|(span, _)| {
                span.end == found.span.end
                    && span.start <= found.span.start + 1
                    && matches!(found.value, Value::When(when) if when.is_period())
            })
        };
        let typed = self.values().iter().filter(|found| is_value(found) && !is_listed(found)).map(|found| {
            let lead = found.span.indices().take_while(|at| tokens[*at].has(Cues::PREPOSITION)).count();
            Slot { span: Span::new(found.span.start + lead, found.span.end), kind: Kind::Typed(found.value) }
        });
        let listed = self.listed().map(|(span, hit)| Slot { span, kind: Kind::Listed(hit.list) });
        let codes = span.indices().filter_map(|start| self.code(Span::new(start, span.end)));
        let all: Vec<_> = listed.chain(codes).chain(typed).filter(|slot| span.covers(slot.span)).collect();
        let is_inner = |slot: &Slot| all.iter().any(|other| other.span.covers(slot.span) && other.span != slot.span);
        let mut slots: Vec<_> = all.iter().copied().filter(|slot| !is_inner(slot)).collect();
        slots.sort_by_key(|slot| slot.span);
        slots
    }

    /// The id that `rest` opens with.
    fn code(&self, rest: Span) -> Option<Slot> {
        let sentence = &self.sentence;
        (sentence.is_word_edge(rest.start) && sentence.tokens[rest.start].kind == TokenKind::Word).then_some(())?;
        let span =
            Span::new(rest.start, (rest.start + 1..rest.end).find(|at| sentence.is_word_edge(*at)).unwrap_or(rest.end));
        let kinds = sentence.tokens[span.indices()]
            .iter()
            .map(|token| token.kind)
            .filter(|kind| !matches!(kind, TokenKind::Symbol(_)));
        let shape = kinds.clone().fold(0, |shape, kind| hash_pair(shape, 1 + u64::from(kind == TokenKind::Word)));
        kinds.into_iter().any(|kind| kind == TokenKind::Digits).then_some(Slot { span, kind: Kind::Code(shape) })
    }

    /// The words among the `old` slots that `new` replaces, if that is clear. `is_alone` says that it is the only new one.
    pub(super) fn replaced<'s>(
        &self,
        old: impl Iterator<Item = &'s Slot>,
        new: Slot,
        marker: Span,
        is_alone: bool,
    ) -> Option<Span> {
        let word = |at: usize| self.sentence.tokens.get(at).filter(|token| !token.is_pause()).map(|token| token.hash);
        let fit = |old: &Slot| {
            let part = self.part_like(*old, new)?;
            let likeness = Likeness {
                has_same_lead: new.span.start > marker.end
                    && word(part.start.wrapping_sub(1)) == word(new.span.start - 1),
                has_same_unit: word(new.span.end).is_some() && word(part.end) == word(new.span.end),
                is_whole: part == old.span,
                is_latest: !is_alone || part.end + 2 >= marker.start,
            };
            Some((likeness, part))
        };
        let mut fitting: SmallVec<[_; 4]> = old.filter_map(fit).collect();
        fitting.dedup_by_key(|(_, part)| *part);
        let (best, part) = *fitting.iter().max_by_key(|(likeness, _)| *likeness)?;
        // Of two numbers, the one as long as the new one may be meant, though it is further away.
        let is_as_long = |span: Span| self.sentence.written(span).len() == self.sentence.written(new.span).len();
        let is_number = is_alone && matches!(new.kind, Kind::Typed(Value::Number(_)));
        let is_rival = |&(other, span): &(Likeness, Span)| {
            let is_alike = (other.has_same_lead, other.has_same_unit) == (best.has_same_lead, best.has_same_unit);
            span != part
                && (other == best && !best.is_latest || is_number && is_alike && is_as_long(span) && !is_as_long(part))
        };
        (!fitting.iter().any(is_rival)).then_some(part)
    }

    /// The part of `old` that `new` restates: all of it, or the 十点 of 明天上午十点 for 十一点.
    fn part_like(&self, old: Slot, new: Slot) -> Option<Span> {
        let (Kind::Typed(was), Kind::Typed(now)) = (old.kind, new.kind) else {
            return (old.kind == new.kind).then_some(old.span);
        };
        let of_length = |len: usize| (old.span.start..=old.span.end - len).rev().map(move |at| Span::new(at, at + len));
        let mut parts = (1..=old.span.len()).rev().flat_map(of_length);
        match (was, now) {
            (Value::When(was), Value::When(now)) if was.shape() & !now.shape() == 0 => Some(old.span),
            (Value::When(_), Value::When(now)) => parts.find(|part| {
                let is_bare = !self.sentence.has(part.start, Cues::PREPOSITION) && self.sentence.trim(*part) == *part;
                is_bare
                    && matches!(self.read(Reader::When, *part), Some(Value::When(when)) if when.shape() == now.shape())
            }),
            (Value::When(_) | Value::Duration(_), Value::Number(_)) => {
                let is_number = |span: Span| self.read(Reader::Number, span).is_some();
                let number = parts.find(|part| is_number(*part))?;
                old.span.indices().all(|at| number.has(at) || !is_number(Span::at(at))).then_some(number)
            }
            _ => (was.reader() == now.reader()).then_some(old.span),
        }
    }
}
