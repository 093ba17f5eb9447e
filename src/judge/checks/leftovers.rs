//! Is a value left over, which no argument takes?

use crate::analysis::Clause;
use crate::args::{Argument, Mention};
use crate::judge::profile::Habits;
use crate::judge::surroundings::lead;
use crate::judge::{Doubt, Review};
use crate::text::{Cues, Meaning, Span, TokenKind};
use crate::values::{Found, Reader, Value};

impl Review<'_> {
    pub(super) fn check_leftovers(&mut self, clause: &Clause) {
        let rest = self.said().find_map(|number| {
            let is_number = self.type_of(number).is_quantity() && clause.core.covers(number.span);
            is_number.then(|| self.rest_of_number(number.span)).flatten()
        });
        self.doubts.extend(rest.map(|span| (Doubt::HalfValue, span)));
        let typed =
            self.analysis.values().iter().filter(|found| clause.core.overlaps(found.span) && self.is_spare(found));
        let mut spare: Vec<Span> = typed.map(|found| found.span).collect();
        for ty in self.params.iter().map(|param| &param.ty).filter(|ty| ty.reader().is_none()) {
            let named = self.mentions(ty, clause.core).into_iter();
            spare.extend(
                named.filter(|mention| self.is_spare_name(mention, ty.list.is_some())).map(|mention| mention.span),
            );
        }
        for span in spare {
            self.doubt(if self.is_old(clause, span) { Doubt::OldValue } else { Doubt::LeftoverValue }, span);
        }
        self.doubts.extend(self.idle_label(clause).map(|at| (Doubt::UnlistedValue, Span::new(at, clause.core.end))));
    }

    /// A repeat that no param takes must not become a one-off, even from the end of free text.
    pub(super) fn check_repeat(&mut self) {
        if self.profile.is_read_only || self.params.iter().all(|param| param.ty.reader() != Some(Reader::When)) {
            return;
        }
        let is_lost = |found: &&Found| {
            let takers = || self.said().filter(|argument| argument.span.overlaps(found.span));
            // "The weekly report" names a thing.
            let names = !self.sentence.is_han(found.span.start)
                && found.span.len() == 1
                && self.sentence.is_content(found.span.end);
            let is_at_edge = |text: &Argument| text.span.start == found.span.start || text.span.end == found.span.end;
            let is_inside_text = takers().any(|text| self.is_free_text(text) && (names || !is_at_edge(text)));
            let is_taken = takers().any(|argument| !self.is_free_text(argument))
                || takers().next().is_none() && (names || self.candidate.matched.covers(found.span));
            matches!(found.value, Value::Recurrence(rule) if !self.profile.repeats.contains(&rule))
                && self.command.span(self.command.with_details()).covers(found.span)
                && !is_taken
                && !is_inside_text
        };
        let has_repeat = self.said().any(|argument| {
            self.type_of(argument).list.is_some() && self.analysis.value_at(argument.span.start).is_some()
        });
        let lost = self.analysis.values().iter().find(is_lost).filter(|_| !has_repeat);
        self.doubts.extend(lost.map(|found| (Doubt::LostRepeat, found.span)));
    }

    /// The number with the numeral beside it that it has lost: the 半 of 二十四度半, the 九 of 九块九.
    fn rest_of_number(&self, number: Span) -> Option<Span> {
        let sentence = self.sentence;
        let after_unit = sentence.has(number.end, Cues::UNIT).then(|| sentence.phrase_at(number.end).end);
        let is_loose = |at: &usize| {
            sentence.is_han(*at)
                && sentence.tokens[*at].phrase_len == 1
                && (sentence.is_numeral(*at) || sentence.means(*at, Meaning::Half))
                && !self.is_explained(*at)
        };
        let mut places = [number.start.wrapping_sub(1), number.end].into_iter().chain(after_unit);
        places.find(is_loose).map(|at| Span::at(at).with(number))
    }

    fn is_spare(&self, found: &Found) -> bool {
        let (sentence, profile) = (self.sentence, self.profile);
        let is_partly_taken = found.span.indices().any(|at| self.is_explained(at));
        let is_left = |at: &usize| {
            !self.is_explained(*at) && sentence.is_content(*at) && (!is_partly_taken || sentence.has(*at, Cues::VALUE))
        };
        let mut left = found.span.indices().filter(is_left).peekable();
        let is_usual = profile.habits.intersects(Habits::of_spare(&found.value))
            && (profile.tolerance > 0.0 || self.params.iter().all(|param| param.ty.reader() != found.value.reader()));
        // The "weeks" of "every 3 weeks" may be a word of the tool's.
        let may_be_own = is_partly_taken || matches!(found.value, Value::Elusive | Value::Recurrence(_));
        let is_own = |at: usize| profile.knows(sentence, at) && sentence.tokens[at].kind != TokenKind::Digits;
        let is_harmless = found.weak || is_usual || left.peek().is_none() || may_be_own && left.all(is_own);
        !is_harmless
    }

    fn is_spare_name(&self, mention: &Mention, is_listed: bool) -> bool {
        let is_known = |at: usize| !self.sentence.is_content(at) || self.profile.knows(self.sentence, at);
        let is_own_word =
            || is_listed && mention.span.indices().all(is_known) && self.is_part_of_own_word(mention.span);
        !mention.weak
            && mention.span.indices().all(|at| !self.is_explained(at))
            && self.said().all(|argument| argument.given != mention.given)
            && !is_own_word()
    }

    /// "From 4 to 6" names the old value, and a tool that sets only the new one loses nothing.
    fn is_old(&self, clause: &Clause, span: Span) -> bool {
        let sentence = self.sentence;
        let names_new =
            |at: usize| sentence.means(at, Meaning::To) || sentence.is_han(at) && sentence.has(at, Cues::RELATION);
        !self.profile.is_read_only
            && lead(sentence, clause, span).is_some_and(|at| sentence.means(at, Meaning::From))
            && self
                .said()
                .any(|new| new.span.start > span.end && lead(sentence, clause, new.span).is_some_and(names_new))
    }

    /// A word that introduces a param in the examples, and here introduces something that no argument takes: 抬头个人.
    pub(super) fn idle_label(&self, clause: &Clause) -> Option<usize> {
        let sentence = self.sentence;
        let is_label = |at: usize| self.open_params().any(|(_, usage)| usage.is_label(sentence, at));
        let is_idle = |at: usize| !self.is_explained(at) && !self.is_explained(at + 1);
        let has_more = |at: usize| sentence.phrase_at(at).end < clause.core.end;
        clause.core.indices().find(|at| sentence.is_content(*at) && is_idle(*at) && has_more(*at) && is_label(*at))
    }
}
