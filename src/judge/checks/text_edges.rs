//! Does free text start and end where the examples' does?

use super::text::Text;
use crate::analysis::{Act, Marks, Verb};
use crate::judge::confidence::Evidence;
use crate::judge::profile::{ARGUMENT, EDGE, Usage, VERB, telling_key};
use crate::judge::surroundings::{follower, neighbour};
use crate::judge::{Doubt, Review};
use crate::text::{Cues, Meaning, Span};

impl Review<'_> {
    pub(super) fn check_edges(&mut self, text: &Text) {
        let (sentence, span) = (self.sentence, text.span);
        let (first, last) = (self.clause_of(span.start), self.clause_of(span.end - 1));
        let (lead, follower) = (neighbour(sentence, first, span), follower(sentence, last, span));
        let is_dictated = lead.map_or(first.joint.contains(Cues::COLON), |at| sentence.has(at, Cues::QUOTING));
        self.credit(Evidence::QuotedText, if is_dictated { 0.5 } else { 0.0 });
        if !self.candidate.matched.covers(span) {
            self.check_frame(text, lead, follower, is_dictated);
        }
        let takes_wrapping = span.start < last.core.end && last.core.end < span.end;
        self.doubt_if(takes_wrapping, Doubt::TextCutsPhrase, Span::new(last.core.end.min(span.end), span.end));
        self.doubt_if(self.splits(span, span.start) || self.splits(span, span.end), Doubt::TextCutsPhrase, span);
        if self.opens_with_filler(text) {
            self.doubt_wording(text, Doubt::TextOpensWithFiller, Span::at(span.start));
        }
        if !is_dictated && self.starts_badly(text) {
            self.doubt_wording(text, Doubt::SmallWordAtEdge, Span::at(span.start));
        }
        if self.ends_badly(text) {
            self.doubt_wording(text, Doubt::SmallWordAtEdge, Span::at(span.end - 1));
        }
        if last.core.end <= span.end {
            self.check_what_follows(text);
        }
    }

    /// Are the words on each side those that the examples have there?
    fn check_frame(&mut self, text: &Text, lead: Option<usize>, follower: Option<usize>, is_dictated: bool) {
        let sentence = self.sentence;
        let (leads, followers) = (self.keys_of(lead), self.keys_of(follower));
        // Which of several alike names it is, is the tagger's to say.
        let mut alike = self.alike_texts(text.param);
        let is_seen = |keys: [Option<u64>; 3], has: fn(&Usage, u64) -> bool| {
            keys.into_iter().flatten().any(|key| has(text.usage, key) || alike.clone().any(|other| has(other, key)))
        };
        let is_own_word =
            |at: usize| telling_key(sentence, sentence.whole(), at).is_some_and(|key| self.profile.count(key) > 1);
        let ends_own_word = |at: usize| sentence.is_han(at) && at > 0 && is_own_word(at - 1);
        let is_new_start = !is_dictated && !is_seen(leads, Usage::has_lead) && !lead.is_some_and(ends_own_word);
        let new_end = follower.filter(|at| !is_seen(followers, Usage::has_follower) && !is_own_word(*at));
        self.doubt_if(is_new_start, Doubt::NewTextStart, Span::at(lead.unwrap_or(text.span.start)));
        self.doubts.extend(new_end.map(|at| (Doubt::NewTextEnd, Span::at(at))));
        let is_anothers = alike.any(|other| {
            other.style.fits(&sentence.tokens[text.span.indices()])
                && leads[0].is_some_and(|key| other.has_lead(key))
                && followers[0].is_some_and(|key| other.has_follower(key))
        });
        self.doubt_if(is_anothers && !text.style.has_value(sentence.written(text.span)), Doubt::AlikeNames, text.span);
    }

    /// What a usage may know the word at `at` by, the most exact first.
    fn keys_of(&self, at: Option<usize>) -> [Option<u64>; 3] {
        let Some(at) = at else { return [Some(EDGE), None, None] };
        let word = Verb::at(self.sentence, at);
        let is_own_verb =
            word.actions.intersects(self.profile.loose_actions) || self.profile.verbs.contains(&word.root);
        [Some(word.root), self.says_in(Span::at(at)).then_some(ARGUMENT), is_own_verb.then_some(VERB)]
    }

    /// Whether an edge of `text` before token `at` parts a value, a quote or a word.
    fn splits(&self, text: Span, at: usize) -> bool {
        let (sentence, marks) = (self.sentence, self.analysis.marks(at));
        let splits_value = marks.contains(Marks::INNER)
            && marks.intersects(Marks::TYPED | Marks::QUOTED)
            && !self.said().any(|other| other.span.start == at || other.span.end == at && other.span != text);
        let is_inner = sentence.tokens.get(at).is_some_and(|token| token.phrase_len == 0);
        let is_tight = || {
            sentence.is_han(at) && !sentence.has(at, Cues::FILLER)
                || sentence.has(sentence.phrase_start(at), Cues::QUOTING | Cues::COURTESY)
        };
        // The "s" of "Bob's".
        let is_ending = at == text.start && at > 1 && sentence.word(at) == "s" && !sentence.tokens[at].spaced;
        splits_value || is_ending || is_inner && is_tight()
    }

    /// 搜下…, 备注一下… and 两袋… leave these characters to the words before.
    fn opens_with_filler(&self, Text { span, is_prose, .. }: &Text) -> bool {
        let (sentence, first) = (self.sentence, &self.sentence.tokens[span.start]);
        let is_filler = first.has(Cues::FILLER)
            && !first.has(Cues::SUBJECT | Cues::VALUE)
            && (!is_prose || first.has(Cues::URGING));
        let is_measure = span.len() > 1
            && sentence.means(span.start, Meaning::Measure)
            && sentence.cues_before(*span).contains(Cues::VALUE);
        first.is_han() && (is_filler || first.has(Cues::QUOTING)) || is_measure
    }

    fn starts_badly(&self, Text { span, style, is_prose, .. }: &Text) -> bool {
        let mut small = Cues::CONNECTIVE | Cues::QUOTING;
        small.set(Cues::PREPOSITION | Cues::FILLER | Cues::DETERMINER, !is_prose);
        style.seen > 0
            && self.sentence.has(span.start, small - style.first)
            && !self.sentence.is_capitalised(span.start)
    }

    fn ends_badly(&self, Text { span, style, is_prose, .. }: &Text) -> bool {
        let (sentence, last) = (self.sentence, span.end - 1);
        let mut small = Cues::PREPOSITION | Cues::DETERMINER | Cues::CONNECTIVE | Cues::OR | Cues::COURTESY;
        // The 快 of 不通电快来修.
        small.set(Cues::WANT, span.end < self.clause_of(last).core.end);
        let dangles = sentence.has(last, small - style.last) && !sentence.has(last, Cues::PARTICLE | Cues::REFERENCE);
        let trails = !is_prose && sentence.has(last, (Cues::FILLER | Cues::PARTICLE) - style.last);
        let quotes = span.len() > 1
            && sentence.has(sentence.phrase_start(last), Cues::QUOTING - style.last)
            && !sentence.is_han(last);
        // "…make it".
        let corrects = span.len() > 2 && sentence.phrase(span.end - 2, &[Meaning::Instead]) == Some(2);
        (dangles || trails || corrects || quotes) && !sentence.is_capitalised(last)
    }

    /// Text that runs to the end of its clause may go on into the wrapping, or the next clause.
    fn check_what_follows(&mut self, &Text { span, is_prose, .. }: &Text) {
        let clause = self.clause_of(span.end - 1);
        let wrapping = self.sentence.tokens[..clause.span.end].get(span.end).filter(|next| next.is_alphanumeric());
        if let Some(next) = wrapping.filter(|_| is_prose && span.end == clause.core.end) {
            let doubt = if next.has(Cues::CLOSING) { Doubt::TextBeforeParticle } else { Doubt::TextBeforeCourtesy };
            self.doubt(doubt, Span::new(span.end, clause.span.end));
        }
        if let Some(next) = self.command.clauses.iter().find(|clause| clause.span.start >= span.end) {
            let may_go_on = (is_prose || next.act == Act::Fragment) && !self.says_in(next.span);
            // After a colon, a comma ends nothing.
            let is_dictated =
                self.clause_of(span.start).joint.contains(Cues::COLON) && next.joint == Cues::COMMA && is_prose;
            self.doubt_if(
                may_go_on,
                if is_dictated { Doubt::TextCutsPhrase } else { Doubt::TextStopsShort },
                next.core,
            );
        }
    }
}
