//! Trims a candidate's free text of the words around it, which a few examples cannot teach a tagger.

use super::Review;
use super::profile::{Usage, is_placeholder, only_verb};
use crate::analysis::Marks;
use crate::args::Argument;
use crate::text::{Actions, Cues, Meaning, Span};

impl Review<'_> {
    /// Text that only stands in for a value, such as "something", is dropped.
    pub(super) fn tidy(&mut self) {
        let is_well_taught = self.tolerance() >= 0.5;
        for at in (0..self.candidate.arguments.len()).rev() {
            let argument = self.candidate.arguments[at];
            if argument.span.is_empty() || !self.is_free_text(&argument) {
                continue;
            }
            let usage = &self.profile.params[argument.param];
            let span = if is_well_taught { argument.span } else { self.tidied(usage, argument.span) };
            // 给厨房传个话 has only the tool's own verb where the message would be.
            let is_own_verb = self.sentence.is_han(span.start)
                && only_verb(self.sentence, span).is_some_and(|verb| verb.span.len() > 1 && self.profile.does(&verb));
            // 放首歌 names no song.
            let is_own_noun =
                span.len() == 1 && self.sentence.is_han(span.start) && self.profile.knows(self.sentence, span.start);
            if !usage.style.has_small_value && (is_own_verb || is_own_noun || is_placeholder(self.analysis, span)) {
                self.candidate.arguments.remove(at);
            } else if span != argument.span {
                self.candidate.arguments[at] = Argument::words(argument.param, span, self.analysis);
            }
        }
        self.verbs = self.find_verbs();
    }

    fn tidied(&self, usage: &Usage, mut span: Span) -> Span {
        let sentence = self.sentence;
        if let Some(quoted) = self.quote_in(span) {
            return quoted;
        }
        while let Some(end) = self.introduction(usage, span) {
            span = sentence.trim(Span::new(end, span.end));
        }
        // In 灯不亮麻烦来修 the request starts at 麻烦.
        let last = sentence.phrase_start(span.end - 1);
        let opens_request = sentence.is_han(last) && sentence.has(last, Cues::REQUEST);
        if last > span.start && opens_request && self.clause_of(last).core.has(span.end) {
            span.end = last;
        }
        // A message keeps its "the", unless the examples leave it out.
        let before = span.start.wrapping_sub(1);
        let has_lost_article = sentence.has(before, Cues::DETERMINER)
            && usage.style.is_prose()
            && !usage.has_lead(sentence.root(before))
            && !self.is_explained(before);
        Span::new(span.start - usize::from(has_lost_article), span.end)
    }

    /// The quoted words, if the rest of `span` only leads up to them.
    fn quote_in(&self, span: Span) -> Option<Span> {
        let leads_up = |at: usize| !self.sentence.is_content(at) || self.sentence.has(at, Cues::QUOTING);
        let is_all = |quote: &Span| {
            quote.len() > 2 && quote.overlaps(span) && span.end <= quote.end && (span.start..quote.start).all(leads_up)
        };
        self.analysis.quotes().find(is_all).map(|quote| Span::new(quote.start + 1, quote.end - 1))
    }

    /// The end of the first phrase of `span`, if that only introduces the rest: "saying", 一下.
    fn introduction(&self, usage: &Usage, span: Span) -> Option<usize> {
        let sentence = self.sentence;
        let start = sentence.phrase_start(span.start);
        let (first, end) = (&sentence.tokens[start], sentence.phrase_at(start).end);
        if end >= span.end || sentence.is_capitalised(span.start) {
            return None;
        }
        let is_new = |cues: Cues| first.has(cues) && !usage.style.first.intersects(cues);
        // A title may open with 说.
        let passes_on = self.profile.loose_actions.intersects(Actions::SEND | Actions::REMIND | Actions::REPORT);
        let quotes = is_new(Cues::QUOTING)
            && (!first.is_han() || first.phrase_len > 1 || passes_on || usage.has_lead(sentence.root(start)));
        let rounds_off = is_new(Cues::TAIL) && !self.analysis.marks(end).contains(Marks::INNER)
            || is_new(Cues::CLOSING) && !first.has(Cues::SYLLABLE);
        let counts = sentence.means(start, Meaning::Measure)
            && self.said().any(|number| number.span.end == start && self.type_of(number).is_quantity());
        // The "that" of "that I am late".
        let opens_clause = first.cues.contains(Cues::DETERMINER | Cues::REFERENCE)
            && sentence.has(end, Cues::DETERMINER | Cues::SUBJECT);
        let is_dictated = start > 0 && sentence.tokens[start - 1].is_pause();
        // A task keeps its 把, and a name does not.
        let asks = first.cues.contains(Cues::REQUEST | Cues::WEAK)
            && (first.phrase_len > 1 || !usage.style.is_prose() && !is_dictated);
        let looks_up = first.actions == Actions::LOOK
            && first.phrase_len > 1
            && self.profile.is_read_only
            && start == self.request.core.start;
        (looks_up || quotes || rounds_off || counts || opens_clause || asks).then_some(end)
    }
}
