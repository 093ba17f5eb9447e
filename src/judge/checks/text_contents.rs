//! Does free text hold something that is no part of it: another request, a reason, a value?

use super::text::Text;
use crate::analysis::{Act, Clause};
use crate::args::Argument;
use crate::judge::confidence::Evidence;
use crate::judge::profile::{CLAUSAL, SMALL, find_plain, find_verb, length, only_verb, opens_with_verb, telling_key};
use crate::judge::{Doubt, Review};
use crate::text::{Actions, Cues, Span, Token};
use crate::values::{Found, Reader, Value};

impl Review<'_> {
    pub(super) fn check_contents(&mut self, text: &Text) {
        let (analysis, span, style) = (self.analysis, text.span, text.style);
        for clause in
            self.command.clauses.iter().filter(|clause| span.start < clause.span.start && clause.span.start < span.end)
        {
            self.doubts.extend(self.doubt_of_inner(text, clause).map(|doubt| (doubt, clause.core)));
        }
        let rest = Span::new(span.start + 1, span.end);
        let takes_back = |token: &Token| {
            token.has(Cues::RETRACTION)
                || token.has(Cues::CORRECTION) && !token.has(Cues::COURTESY | Cues::DENIAL | Cues::FILLER)
        };
        if let Some(at) = find_plain(analysis, rest, takes_back) {
            self.doubt(Doubt::Retracted, self.sentence.phrase_at(at));
        }
        if let Some(at) = find_plain(analysis, rest, |token| token.has(Cues::CONDITION)) {
            self.doubt(Doubt::TextHoldsCondition, Span::new(at, span.end));
        }
        if let Some(value) = self.lost_value(text).or_else(|| self.stray_value(text)) {
            self.doubt(Doubt::TextHoldsValue, value);
        }
        if let Some(at) = self.own_word(text) {
            self.doubt_wording(text, Doubt::TextHoldsOwnWord, Span::at(at));
        }
        if style.seen > 0 && length(analysis, span) > style.longest * if text.is_prose { 2 } else { 1 } + 1 {
            self.doubt_wording(text, Doubt::LongText, span);
        }
        // 播放暂停 names no song.
        let undoes = only_verb(self.sentence, span).is_some_and(|verb| verb.actions.intersects(Actions::UNDOING));
        self.doubt_if(undoes && style.seen > 0, Doubt::OtherAction, span);
        if text.is_prose {
            self.check_prose(span);
        } else if span.len() > 1 || style.seen > 0 {
            self.check_name(text);
        }
    }

    /// A message may run on for clauses, until something clearly opens a new request. A name may not.
    fn doubt_of_inner(&self, text: &Text, clause: &Clause) -> Option<Doubt> {
        let (joint, is_prose) = (clause.joint, text.is_prose);
        let is_request = clause.act.orders() || clause.act.asks() || clause.is_announced();
        let takes_lists =
            text.style.commas > 0 || text.style.seen == 0 && is_prose || self.params[text.param].ty.is_array();
        let is_next_step = clause.act == Act::Order && joint.contains(Cues::AND) && !clause.is_announced();
        Some(match () {
            () if joint.intersects(Cues::ALSO | Cues::SEQUENCE) => Doubt::TextHoldsRequest,
            () if is_request && joint.contains(Cues::STOP) => Doubt::TextHoldsRequest,
            () if clause.act == Act::Fragment && takes_lists && !joint.contains(Cues::STOP) => return None,
            () if is_prose && is_next_step && self.is_task(text.span) => return None,
            () if clause.act != Act::Fragment && !is_prose => Doubt::TextHoldsRequest,
            () if is_request && joint.contains(Cues::AND) => Doubt::TextHoldsRequest,
            () if joint.intersects(Cues::BECAUSE | Cues::STOP) => Doubt::TextHoldsReason,
            () => Doubt::TextHoldsClause,
        })
    }

    /// Whether the text says to do something: "call Bob", 给妈妈打电话.
    fn is_task(&self, span: Span) -> bool {
        let first_clause = Span::new(span.start, span.end.min(self.clause_of(span.start).span.end));
        opens_with_verb(self.analysis, span)
            || self.sentence.is_han(span.start) && find_verb(self.analysis, first_clause).is_some()
    }

    /// A value for a param that lacks one, or a second one after the word that introduced the first: …让张姐去….
    fn lost_value(&self, text: &Text) -> Option<Span> {
        let sentence = self.sentence;
        let mut lacking = self.open_params().flat_map(|(param, _)| self.mentions(&param.ty, text.span));
        let lead = |span: Span| sentence.phrase_before(span.start).map(|at| sentence.root(at));
        let repeated = |own: &Argument| {
            let others = self.mentions(self.type_of(own), text.span);
            others.into_iter().find(|other| self.type_of(own).list.is_some() && lead(other.span) == lead(own.span))
        };
        lacking.find(|mention| !mention.weak).or_else(|| self.said().find_map(repeated)).map(|mention| mention.span)
    }

    /// A value that may belong to a date beside the text, or that no name would hold: "Oslo every Friday".
    fn stray_value(&self, &Text { span, is_prose, .. }: &Text) -> Option<Span> {
        let sentence = self.sentence;
        let dates =
            self.said().filter(|other| self.type_of(other).reader() == Some(Reader::When)).map(|date| date.span);
        let lacks_date =
            self.params.iter().any(|param| param.ty.reader() == Some(Reader::When)) && dates.clone().next().is_none();
        let is_stray = |found: &&Found| {
            let (own, ends_text) = (found.span, found.span.end == span.end);
            // "From 2 to" 4pm, and the "every day" after a time.
            let touches = |date: Span| {
                date.start.abs_diff(own.end) <= 1
                    || date.end == own.start && matches!(found.value, Value::Elusive | Value::Recurrence(_))
            };
            let may_touch = !is_prose || found.is_date() || ends_text && sentence.is_word_edge(own.start);
            let leads_up = |date: Span| (own.end..=own.end + 2).contains(&date.start);
            let is_added = own.start > span.start
                && (sentence.cues_before(own).contains(Cues::PREPOSITION) || found.is_date() && ends_text);
            may_touch && dates.clone().any(touches)
                || found.is_date() && (lacks_date || dates.clone().any(leads_up))
                || !is_prose && is_added
        };
        let inside = self.analysis.values().iter().filter(|found| !found.weak && found.span.overlaps(span));
        inside.into_iter().find(is_stray).map(|found| found.span)
    }

    /// A word that the examples have outside their text. Well inside prose, one example is too few.
    fn own_word(&self, &Text { span, is_prose, .. }: &Text) -> Option<usize> {
        let sentence = self.sentence;
        span.indices().filter(|at| !sentence.is_capitalised(*at) && !sentence.has(*at, Cues::GENERIC)).find(|at| {
            let least = if is_prose && *at > span.start + 1 { 2 } else { 1 };
            telling_key(sentence, span, *at).is_some_and(|key| self.profile.count(key) >= least)
        })
    }

    /// 投诉是匿名的吗 opens like an order, and only asks. A message may ask whatever it likes.
    fn check_prose(&mut self, span: Span) {
        let (profile, request) = (self.profile, self.request);
        let is_message = self.said().count() > 1
            && profile.actions.intersects(Actions::SEND | Actions::REMIND)
            && !self.sentence.has(span.start, Cues::FILLER);
        let is_apart = request.is_announced() || !request.span.covers(span) || self.has_evidence(Evidence::QuotedText);
        // "Our post about the award got praise" has its only verb inside the text.
        let has_no_verb =
            self.verbs.is_empty() && !self.candidate.matched.covers(span) && !self.has_evidence(Evidence::KnownFrame);
        let is_subject = !is_apart && has_no_verb && request.core.start < span.start && !profile.is_read_only;
        self.doubt_if(is_subject, Doubt::TextMayBePredicate, span);
        let asks = |token: &Token| token.is_han() && token.has(Cues::QUESTION);
        if !(profile.is_read_only || is_message || is_apart)
            && let Some(at) = find_plain(self.analysis, Span::new(span.start, request.span.end), asks)
        {
            self.doubt(Doubt::TextAsks, Span::new(at, span.end.max(at + 1)));
        }
    }

    /// A name has no verb or small word, unless the examples' names do.
    fn check_name(&mut self, text: &Text) {
        let (analysis, sentence, span, style) = (self.analysis, self.sentence, text.span, text.style);
        let is_array = self.params[text.param].ty.is_array();
        let is_small = |token: &Token| token.has(SMALL) && !(is_array && token.has(Cues::AND));
        let clausal = find_plain(analysis, span, |token| token.has(CLAUSAL));
        let past = find_plain(analysis, span, |token| token.has(Cues::PAST)).filter(|_| span.len() == 1);
        // The 和 of 北京和上海, and not that of 和平门 or 呼和浩特.
        let margin = if sentence.is_han(span.start) { 2 } else { 1 };
        let and = (span.start + margin..span.end.saturating_sub(margin)).find(|at| sentence.has(*at, Cues::AND));
        let verb = span.indices().rev().find_map(|at| find_verb(analysis, Span::at(at)));
        // 第三中学接孩子 is a name, and then what for.
        let is_purpose = |at: usize| sentence.is_han(at) && at > span.start + 2 && at + 2 < span.end;
        let is_syllable = |at: usize| sentence.is_han(at) && sentence.tokens[at].phrase_len == 1 && !is_purpose(at);
        let found = [
            (clausal, if style.clauses == 0 { Doubt::NameHoldsSentence } else { Doubt::NameHoldsVerb }),
            (past, Doubt::NameHoldsSentence),
            (and.filter(|_| !is_array && style.small_words == 0 && style.seen > 0), Doubt::NameHoldsList),
            (verb.filter(|at| is_purpose(*at) || style.verbs == 0 && !is_syllable(*at)), Doubt::NameHoldsVerb),
            (find_plain(analysis, span, is_small).filter(|_| style.small_words == 0), Doubt::NameHoldsSmallWord),
        ];
        for (at, doubt) in found {
            at.into_iter().for_each(|at| self.doubt_wording(text, doubt, sentence.phrase_at(at)));
        }
        // Two characters that a template encloses are a name, whatever else they could be: 去拉萨的机票.
        let is_short = span.len() <= 2 && self.candidate.matched.has(span.end);
        let syllable = verb.filter(|at| style.verbs == 0 && is_syllable(*at) && !is_short);
        self.doubts.extend(syllable.map(|at| (Doubt::NameMayHoldVerb, Span::at(at))));
        let rival = self.rival_word(span).filter(|_| !style.has_value(sentence.written(span)));
        self.doubts.extend(rival.map(|at| (Doubt::NameHoldsRivalWord, sentence.phrase_at(at))));
    }
}
