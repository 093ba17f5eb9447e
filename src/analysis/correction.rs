//! Carries out a speaker's own correction: "deploy to prod, no wait, staging" is "deploy to staging".
//!
//! What replaces a value must be of its kind. Other words replace what was said from the word that they repeat.

use smallvec::{SmallVec, smallvec};

use super::slots::Slot;
use super::{Analysis, Marks};
use crate::text::{Cues, Meaning, Span, Token};

/// How far back and ahead a correction reaches, in tokens.
const REACH: usize = 48;
/// How many markers of one sentence are tried.
const MOST_MARKERS: usize = 4;

/// Tokens, and those whose words take their place.
type Edits = SmallVec<[(Span, Span); 4]>;
const NOTHING: Span = Span { start: 0, end: 0 };

/// A marker such as ", no wait,", with the words on each side of it.
struct Correction<'a> {
    analysis: &'a Analysis<'a>,
    tokens: &'a [Token],
    before: Span,
    marker: Span,
    after: Span,
    old: Vec<Slot>,
    new: Vec<Slot>,
}

impl Analysis<'_> {
    /// The text as the speaker meant it, if it holds a correction that is clear.
    pub fn corrected(&self) -> Option<String> {
        let sentence = &self.sentence;
        if !sentence.cues.intersects(Cues::CORRECTION | Cues::OR | Cues::COURTESY) {
            return None;
        }
        let markers = std::iter::successors(self.marker(1), |marker| self.marker(marker.end));
        let mut edits = markers.take(MOST_MARKERS).find_map(|marker| Correction::new(self, marker).edits())?;
        edits.sort_unstable();
        let (mut text, mut at) = (String::new(), 0);
        for (old, new) in edits {
            let old = sentence.origin(old);
            text.extend([sentence.original.get(at..old.start)?, &sentence.original[sentence.origin(new)]]);
            at = old.end;
        }
        Some(text + &sentence.original[at..])
    }

    /// The next run of words such as ", no wait, I mean", at token `from` or later.
    fn marker(&self, from: usize) -> Option<Span> {
        let (sentence, tokens) = (&self.sentence, &self.sentence.tokens);
        let at = (from..tokens.len()).find(|at| self.corrects(*at))?;
        let start = (from..at).rev().take_while(|at| self.is_noise(*at)).last().unwrap_or(at);
        let mut end = sentence.phrase_at(at).end;
        while end < tokens.len() && self.is_free(end) {
            let instead =
                sentence.phrase(end, &[Meaning::Instead]).filter(|len| *len >= usize::from(tokens[end].phrase_len));
            let Some(len) = instead.or(self.is_noise(end).then(|| sentence.phrase_at(end).len())) else { break };
            end += len;
        }
        Some(Span::new(start, end))
    }

    fn is_free(&self, at: usize) -> bool {
        !self.marks(at).intersects(Marks::VALUE | Marks::QUOTED)
    }

    /// A pause, or a word such as "um" or 啊.
    fn is_noise(&self, at: usize) -> bool {
        let token = &self.sentence.tokens[at];
        let hesitates = token.has(Cues::COURTESY) && token.phrase_len == 1;
        (token.is_pause() || token.has(Cues::CLOSING | Cues::CORRECTION) || hesitates) && self.is_free(at)
    }

    fn corrects(&self, at: usize) -> bool {
        let (sentence, token) = (&self.sentence, &self.sentence.tokens[at]);
        let is_value = |at: usize| self.marks(at).intersects(Marks::VALUE);
        // "No" and 不是 as often just deny, so they need a pause before them, or a value on each side.
        let is_sure = || {
            !token.has(Cues::DENIAL)
                || self.is_noise(at - 1)
                || is_value(at - 1) && (is_value(at + 1) || is_value(at + 2))
                || sentence.has(at + 1, Cues::CORRECTION)
        };
        // "Hmm, make it 3", and 呃还是两个吧.
        let hesitates = token.has(Cues::COURTESY) && !token.has(Cues::REQUEST) && token.phrase_len == 1;
        let next = || sentence.trim(Span::new(at + 1, sentence.tokens.len())).start;
        let replaces = || sentence.phrase(next(), &[Meaning::Instead]).is_some_and(|len| len > 1);
        let prefers = token.cues.contains(Cues::OR | Cues::FILLER)
            && (self.is_noise(at - 1) || sentence.has(at - 1, Cues::COURTESY));
        (token.has(Cues::CORRECTION) && is_sure() || hesitates && replaces() || prefers) && self.is_free(at)
    }
}

impl<'a> Correction<'a> {
    fn new(analysis: &'a Analysis<'a>, marker: Span) -> Self {
        let tokens = &analysis.sentence.tokens[..];
        let is_end = |at: &usize| {
            let moves_on = *at > marker.end && tokens[*at].has(Cues::COURTESY | Cues::DENIAL | Cues::CONJUNCTION);
            (tokens[*at].is_pause() || moves_on) && !analysis.marks(*at).intersects(Marks::VALUE)
        };
        let limit = tokens.len().min(marker.end + REACH);
        let before = Span::new(marker.start.saturating_sub(REACH), marker.start);
        let after = Span::new(marker.end, (marker.end..limit).find(is_end).unwrap_or(limit));
        Self { analysis, tokens, before, marker, after, old: analysis.slots(before), new: analysis.slots(after) }
    }

    fn edits(&self) -> Option<Edits> {
        let sentence = &self.analysis.sentence;
        // 不是两张，是四张 names the old value first.
        let denies = sentence.has(sentence.phrase_start(self.marker.end - 1), Cues::DENIAL);
        if denies && !self.new.is_empty() && self.new.iter().all(|new| self.is_old(new.span)) {
            let rest = sentence.trim(Span::new(self.after.end, self.tokens.len()));
            let start = rest.start + sentence.phrase(rest.start, &[Meaning::Instead]).unwrap_or(0);
            return (start < rest.end)
                .then(|| Self::new(self.analysis, Span::new(self.marker.start, start)).edits())?;
        }
        self.replace_values().or_else(|| self.go_on_from_value()).or_else(|| self.start_over())
    }

    /// Whether `span` has the words of an old slot.
    fn is_old(&self, span: Span) -> bool {
        let words = |span: Span| self.tokens.get(span.indices()).into_iter().flatten().map(|token| token.hash);
        self.old.iter().any(|old| words(old.span).eq(words(span)))
    }

    fn is_said_in(&self, span: Span, at: usize) -> bool {
        self.tokens[span.indices()].iter().any(|token| token.hash == self.tokens[at].hash)
    }

    /// Whether a word after the marker adds nothing.
    fn is_spare(&self, at: usize) -> bool {
        !self.tokens[at].is_content()
            || self.tokens[at].has(Cues::UNIT | Cues::PLACEHOLDER)
            || self.is_said_in(self.before, at)
    }

    /// Only values and repeated words follow: each value takes the place of its like.
    fn replace_values(&self) -> Option<Edits> {
        let is_new = |at: usize| self.new.iter().any(|slot| slot.span.has(at));
        (!self.new.is_empty() && self.after.indices().all(|at| is_new(at) || self.is_spare(at))).then_some(())?;
        let mut edits = Edits::new();
        for same in self.new.chunk_by(|a, b| a.span == b.span).rev() {
            let open = self.old.iter().filter(|slot| edits.iter().all(|(taken, _)| slot.span.end <= taken.start));
            let old = same
                .iter()
                .find_map(|new| self.analysis.replaced(open.clone(), *new, self.marker, self.new.len() == 1))?;
            edits.push((old, same[0].span));
        }
        edits.push((Span::new(self.marker.start, self.past_denial()), NOTHING));
        Some(edits)
    }

    /// Past the "not Denali" of "sorry, Atlas not Denali".
    fn past_denial(&self) -> usize {
        let sentence = &self.analysis.sentence;
        let denial = sentence.trim(Span::new(self.after.end, self.tokens.len())).start;
        let start = sentence.has(denial, Cues::DENIAL).then(|| sentence.phrase_at(denial).end);
        let mut denied = start
            .into_iter()
            .flat_map(|start| self.old.iter().map(move |old| Span::new(start, start + old.span.len())));
        denied.find(|span| self.is_old(*span)).map_or(self.after.end, |span| span.end)
    }

    /// The sentence goes on from a value that stood just before the marker: 给张伟啊不对给刘洋发消息.
    fn go_on_from_value(&self) -> Option<Edits> {
        let new = self.new.first()?.span;
        (self.after.start..new.start).all(|at| self.is_spare(at)).then_some(())?;
        let is_said_again = |at: usize| {
            !self.tokens[at].is_content() || self.tokens[at].has(Cues::UNIT) || self.is_said_in(self.after, at)
        };
        let last = self.old.iter().filter(|slot| (slot.span.end..self.marker.start).all(is_said_again));
        let mut same = self.new.iter().filter(|slot| slot.span == new);
        let old = same.find_map(|slot| self.analysis.replaced(last.clone(), *slot, self.marker, true))?;
        let has_unit =
            self.tokens.get(new.end).is_some_and(|next| next.has(Cues::UNIT) || self.is_said_in(self.before, new.end));
        Some(smallvec![(old, new), (Span::new(if has_unit { old.end } else { self.marker.start }, new.end), NOTHING)])
    }

    /// It starts over from a word that it repeats: 导航去西单啊不对去王府井.
    fn start_over(&self) -> Option<Edits> {
        let (tokens, marker) = (self.tokens, self.marker);
        let [opening, _, ..] = &tokens[self.after.indices()] else { return None };
        let again = self.before.indices().rfind(|at| tokens[*at].hash == opening.hash && tokens[*at].phrase_len > 0)?;
        let is_clear = marker.indices().any(|at| tokens[at].has(Cues::CORRECTION) && !tokens[at].has(Cues::COURTESY));
        let is_anchor = !opening.has(Cues::SUBJECT | Cues::DETERMINER | Cues::NEGATION)
            && !self.after.indices().any(|at| tokens[at].has(Cues::REFERENCE))
            && self.analysis.sentence.is_word_edge(again);
        let is_one_clause = (again..marker.start).all(|at| !tokens[at].is_pause());
        (is_clear && is_anchor && is_one_clause).then(|| smallvec![(Span::new(again, marker.end), NOTHING)])
    }
}
