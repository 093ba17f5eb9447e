//! Carries out a speaker's own correction: "deploy to prod, no wait, staging" is "deploy to staging".
//!
//! What replaces a value must be of its kind. Other words replace what was said from the word that they repeat.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Analysis, Marks};
use crate::grammar::ListId;
use crate::text::{Cues, Meaning, Span, TokenKind, hash_pair};
use crate::values::{Reader, Value};

/// How far back and ahead a correction reaches, in tokens.
const REACH: usize = 48;

/// Words that one of their kind could replace.
#[derive(Clone, Copy, PartialEq)]
struct Slot {
    span: Span,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Listed(ListId),
    Typed(Value),
    /// An id such as `A-102`, by the order of its letters, digits and symbols.
    Code(u64),
}

/// Tokens, and those whose words take their place.
type Edit = (Span, Span);

impl Analysis<'_> {
    /// The text as the speaker meant it, if it holds a correction that is clear.
    pub fn corrected(&self) -> Option<String> {
        let sentence = &self.sentence;
        if !sentence.cues.intersects(Cues::CORRECTION | Cues::OR | Cues::COURTESY) {
            return None;
        }
        let mut markers = std::iter::successors(self.marker(1), |marker| self.marker(marker.end)).take(4);
        let mut edits = markers.find_map(|marker| self.edits(marker))?;
        edits.sort_unstable();
        let (mut text, mut at) = (String::new(), 0);
        for (old, new) in edits {
            let Range { start, end } = sentence.origin(old);
            text.extend([sentence.original.get(at..start)?, &sentence.original[sentence.origin(new)]]);
            at = end;
        }
        Some(text + &sentence.original[at..])
    }

    /// The next run of words such as ", no wait, I mean", at token `from` or later.
    fn marker(&self, from: usize) -> Option<Span> {
        let (sentence, tokens) = (&self.sentence, &self.sentence.tokens);
        let is_free = |at: usize| !self.marks(at).intersects(Marks::VALUE | Marks::QUOTED);
        let is_noise = |at: usize| {
            is_free(at)
                && (tokens[at].is_pause()
                    || tokens[at].has(Cues::CLOSING | Cues::CORRECTION)
                    || tokens[at].has(Cues::COURTESY) && tokens[at].phrase_len == 1)
        };
        // "No" and 不是 as often just deny, so they need a pause or a word such as 啊 before them.
        let opens = |at: usize| {
            !tokens[at].has(Cues::DENIAL)
                || is_noise(at - 1)
                || self.marks(at - 1).intersects(Marks::VALUE)
                    && (at + 1..at + 3).any(|next| self.marks(next).intersects(Marks::VALUE))
                || tokens.get(at + 1).is_some_and(|next| next.has(Cues::CORRECTION))
        };
        let at = (from..tokens.len()).find(|at| {
            is_free(*at)
                && (tokens[*at].has(Cues::CORRECTION) && opens(*at)
                    // "Hmm, make it 3".
                    || tokens[*at].has(Cues::COURTESY) && !tokens[*at].has(Cues::REQUEST) && tokens[*at].phrase_len == 1 && sentence.phrase(sentence.trim(Span::new(at + 1, tokens.len())).start, &[Meaning::Instead]).is_some_and(|len| len > 1)
                    || tokens[*at].has(Cues::OR)
                        && tokens[*at].has(Cues::FILLER)
                        && (is_noise(at - 1) || tokens[at - 1].has(Cues::COURTESY)))
        })?;
        let start = (from..at).rev().take_while(|at| is_noise(*at)).last().unwrap_or(at);
        let mut end = sentence.phrase_at(at).end;
        while end < tokens.len() && is_free(end) {
            let instead =
                sentence.phrase(end, &[Meaning::Instead]).filter(|len| *len >= usize::from(tokens[end].phrase_len));
            let Some(len) = instead.or(is_noise(end).then(|| sentence.phrase_at(end).len())) else { break };
            end += len;
        }
        Some(Span::new(start, end))
    }

    fn edits(&self, marker: Span) -> Option<SmallVec<[Edit; 4]>> {
        let (sentence, tokens) = (&self.sentence, &self.sentence.tokens);
        let before = Span::new(marker.start.saturating_sub(REACH), marker.start);
        let is_end = |at: &usize| {
            let ends = tokens[*at].is_pause()
                || tokens[*at].has(Cues::COURTESY | Cues::DENIAL | Cues::CONJUNCTION) && *at > marker.end;
            ends && !self.marks(*at).intersects(Marks::VALUE)
        };
        let limit = tokens.len().min(marker.end + REACH);
        let after = Span::new(marker.end, (marker.end..limit).find(is_end).unwrap_or(limit));
        let (old, new) = (self.slots(before), self.slots(after));
        // 不是两张，是四张 names the old value first.
        let words = |span: Span| tokens[span.indices()].iter().map(|token| token.hash);
        let denies = tokens[sentence.phrase_before(marker.end)?].has(Cues::DENIAL)
            && !new.is_empty()
            && new.iter().all(|new| old.iter().any(|old| words(old.span).eq(words(new.span))));
        if denies {
            let rest = sentence.trim(Span::new(after.end, tokens.len()));
            let start = rest.start + sentence.phrase(rest.start, &[Meaning::Instead]).unwrap_or(0);
            return (start < rest.end).then(|| self.edits(Span::new(marker.start, start)))?;
        }
        let is_repeat = |at: usize| before.indices().any(|earlier| tokens[earlier].hash == tokens[at].hash);
        let is_spare =
            |at: usize| !tokens[at].is_content() || is_repeat(at) || tokens[at].has(Cues::UNIT | Cues::PLACEHOLDER);
        let is_slot = |at: usize| new.iter().any(|slot| slot.span.has(at));
        let nothing = Span::default();

        // Only values and repeated words follow: each value takes the place of its like.
        if !new.is_empty() && after.indices().all(|at| is_slot(at) || is_spare(at)) {
            let mut edits = SmallVec::<[Edit; 4]>::new();
            for same in new.chunk_by(|a, b| a.span == b.span).rev() {
                let open = old.iter().filter(|slot| edits.iter().all(|(taken, _)| slot.span.end <= taken.start));
                edits.extend(same.iter().find_map(|slot| self.replaced(open.clone(), *slot, marker, new.len())));
            }
            if edits.len() == new.chunk_by(|a, b| a.span == b.span).count() {
                edits.push((Span::new(marker.start, self.past_denial(after.end, &old)), nothing));
                return Some(edits);
            }
        }
        // The sentence goes on from a value that stood just before the marker: 给张伟啊不对给刘洋发消息.
        let first = new.first().filter(|slot| (after.start..slot.span.start).all(is_spare));
        let is_said_again = |at: usize| {
            !tokens[at].is_content()
                || tokens[at].has(Cues::UNIT)
                || after.indices().any(|later| tokens[later].hash == tokens[at].hash)
        };
        let last = old.iter().filter(|slot| (slot.span.end..marker.start).all(is_said_again));
        let same = new.iter().filter(|slot| Some(slot.span) == first.map(|first| first.span));
        if let Some((part, slot)) = same.into_iter().find_map(|slot| self.replaced(last.clone(), *slot, marker, 1)) {
            let has_unit = tokens.get(slot.end).is_some_and(|next| is_repeat(slot.end) || next.has(Cues::UNIT));
            let tail = Span::new(if has_unit { part.end } else { marker.start }, slot.end);
            return Some([(part, slot), (tail, nothing)].into_iter().collect());
        }
        // Or it starts over from a word that it repeats: 导航去西单啊不对去王府井.
        let opening = tokens[after.indices()].first().filter(|_| after.len() > 1)?;
        let is_clear = marker.indices().any(|at| tokens[at].has(Cues::CORRECTION) && !tokens[at].has(Cues::COURTESY));
        let is_anchor = !opening.has(Cues::SUBJECT | Cues::DETERMINER | Cues::NEGATION)
            && !after.indices().any(|at| tokens[at].has(Cues::REFERENCE));
        let again = before.indices().rfind(|at| tokens[*at].hash == opening.hash && tokens[*at].phrase_len > 0)?;
        let is_one_clause = (again..marker.start).all(|at| !tokens[at].is_pause());
        (is_clear && is_anchor && is_one_clause && sentence.is_word_edge(again))
            .then(|| [(Span::new(again, marker.end), nothing)].into_iter().collect())
    }

    /// Past the "not Denali" of "sorry, Atlas not Denali".
    fn past_denial(&self, end: usize, old: &[Slot]) -> usize {
        let sentence = &self.sentence;
        let denial = sentence.trim(Span::new(end, sentence.tokens.len())).start;
        let denied = sentence.cues_at(denial).contains(Cues::DENIAL).then(|| sentence.phrase_at(denial).end);
        let repeats = |start: usize| {
            let words = |span: Span| sentence.tokens.get(span.indices()).into_iter().flatten().map(|token| token.hash);
            old.iter()
                .map(|slot| (slot.span, Span::new(start, start + slot.span.len())))
                .find(|(old, new)| words(*old).eq(words(*new)))
        };
        denied.and_then(repeats).map_or(end, |(_, new)| new.end)
    }

    /// The edit that puts `new` in the place of one of the `old` slots, if it is clear which.
    fn replaced<'s>(
        &self,
        old: impl Iterator<Item = &'s Slot>,
        new: Slot,
        marker: Span,
        values: usize,
    ) -> Option<Edit> {
        let tokens = &self.sentence.tokens;
        let mut fitting: SmallVec<[(Slot, Span); 4]> =
            old.filter_map(|old| Some((*old, self.part_like(*old, new)?))).collect();
        fitting.dedup_by_key(|(_, part)| *part);
        let side = |at: usize| tokens.get(at).filter(|token| !token.is_pause()).map(|token| token.hash);
        let likeness = |(old, part): &(Slot, Span)| {
            let has_same_lead =
                new.span.start > marker.end && side(part.start.wrapping_sub(1)) == side(new.span.start - 1);
            let has_same_unit = side(new.span.end).is_some() && side(part.end) == side(new.span.end);
            (has_same_lead, has_same_unit, *part == old.span, values > 1 || part.end + 2 >= marker.start)
        };
        let best = fitting.iter().max_by_key(|fit| likeness(fit))?;
        let is_clear =
            likeness(best).3 || fitting.iter().filter(|other| likeness(other) == likeness(best)).count() == 1;
        // Of two numbers, the one as long as the new one may be meant, though it is further away.
        let length = |span: Span| self.sentence.written(span).len();
        let is_rival = |other: &&(Slot, Span)| {
            let ((lead, unit, ..), (own_lead, own_unit, ..)) = (likeness(other), likeness(best));
            values == 1
                && (lead, unit) == (own_lead, own_unit)
                && length(other.1) == length(new.span)
                && length(best.1) != length(new.span)
        };
        let is_number = matches!(new.kind, Kind::Typed(Value::Number(_)));
        let is_clear = is_clear && !(is_number && fitting.iter().any(|other| is_rival(&other)));
        is_clear.then_some((best.1, new.span))
    }

    /// The part of `old` that `new` restates: all of it, or the 十点 of 明天上午十点 for 十一点.
    fn part_like(&self, old: Slot, new: Slot) -> Option<Span> {
        let (Kind::Typed(was), Kind::Typed(now)) = (old.kind, new.kind) else {
            return (old.kind == new.kind).then_some(old.span);
        };
        let lengths = (1..=old.span.len()).rev();
        let mut parts =
            lengths.flat_map(|len| (old.span.start..=old.span.end - len).rev().map(move |at| Span::new(at, at + len)));
        let is_bare = |part: &Span| {
            !self.sentence.tokens[part.start].has(Cues::PREPOSITION) && self.sentence.trim(*part) == *part
        };
        match (was, now) {
            (Value::When(was), Value::When(now)) if was.shape() & !now.shape() == 0 => Some(old.span),
            (Value::When(_), Value::When(now)) => parts.filter(is_bare).find(
                |part| matches!(self.read(Reader::When, *part), Some(Value::When(when)) if when.shape() == now.shape()),
            ),
            (Value::When(_) | Value::Duration(_), Value::Number(_)) => {
                let number = parts.find(|part| self.read(Reader::Number, *part).is_some())?;
                let is_alone =
                    old.span.indices().all(|at| number.has(at) || self.read(Reader::Number, Span::at(at)).is_none());
                is_alone.then_some(number)
            }
            _ => (was.reader() == now.reader()).then_some(old.span),
        }
    }

    /// The values and ids inside `span`, in order. Words that are in two lists give two.
    fn slots(&self, span: Span) -> Vec<Slot> {
        let (sentence, tokens) = (&self.sentence, &self.sentence.tokens);
        let codes = span.indices().filter(|at| sentence.is_word_edge(*at)).filter_map(|start| {
            let word =
                Span::new(start, (start + 1..span.end).find(|at| sentence.is_word_edge(*at)).unwrap_or(span.end));
            let kinds = || tokens[word.indices()].iter().map(|token| token.kind);
            let is_code = kinds().any(|kind| kind == TokenKind::Digits) && tokens[start].kind == TokenKind::Word;
            let shape = kinds()
                .filter(|kind| !matches!(kind, TokenKind::Symbol(_)))
                .fold(0, |shape, kind| hash_pair(shape, 1 + u64::from(kind == TokenKind::Word)));
            is_code.then_some(Slot { span: word, kind: Kind::Code(shape) })
        });
        let typed = self
            .values()
            .iter()
            .filter(|found| {
                !found.weak
                    || found.value.reader() == Some(Reader::Number)
                        && !tokens[found.span.start].is_han()
                        && !self.marks(found.span.start.wrapping_sub(1)).contains(Marks::LISTED)
            })
            .map(|found| {
                let lead = found.span.indices().take_while(|at| tokens[*at].has(Cues::PREPOSITION)).count();
                Slot { span: Span::new(found.span.start + lead, found.span.end), kind: Kind::Typed(found.value) }
            });
        let listed = self.listed().map(|(span, hit)| Slot { span, kind: Kind::Listed(hit.list) });
        let mut slots: Vec<_> = listed.chain(codes).chain(typed).filter(|slot| span.covers(slot.span)).collect();
        let all = slots.clone();
        slots.retain(|slot| !all.iter().any(|other| other.span.covers(slot.span) && other.span != slot.span));
        slots.sort_by_key(|slot| slot.span);
        slots
    }
}
