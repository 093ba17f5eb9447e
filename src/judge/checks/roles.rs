//! Do each value's unit, direction and introducing word fit its param?

use crate::args::{Argument, Kind, is_range};
use crate::judge::confidence::Evidence;
use crate::judge::surroundings::{Amount, amount, has_inner_unit, is_percent, lead, relation, unit};
use crate::judge::{Doubt, Review};
use crate::text::{Actions, Cues, Meaning, Span, look_up};
use crate::values::{Reader, Value};

impl Review<'_> {
    pub(in crate::judge) fn check_roles(&mut self) {
        for at in 0..self.candidate.arguments.len() {
            let argument = &{ self.candidate.arguments[at] };
            let (param, span) = (&self.params[argument.param], argument.span);
            if span.is_empty() {
                continue;
            }
            if self.is_figurative(argument) {
                self.doubt(Doubt::WeakValue, span);
            } else if param.required && param.ty.reader().is_none() && !param.ty.is_free_text() {
                self.credit(Evidence::NamedValue, 1.0);
            }
            self.doubt_if(self.is_half(argument), Doubt::HalfValue, span);
            let takes_percent = self.profile.params[argument.param].takes_percent;
            self.doubt_if(
                param.ty.is_quantity() && !takes_percent && is_percent(self.sentence, span),
                Doubt::OtherUnit,
                span,
            );
            // A template has spelled out the role, though not a unit inside the number.
            if self.candidate.matched.covers(span) && param.ty.is_quantity() && has_inner_unit(self.sentence, span) {
                self.doubts.extend(self.doubt_of_unit(argument, false));
            }
            if !self.candidate.matched.covers(span) && !self.range.covers(span) {
                self.doubts.extend(self.doubt_of_role(argument));
                self.doubts.extend(param.ty.is_quantity().then(|| self.doubt_of_quantity(argument)).flatten());
            }
        }
    }

    /// Whether the words may be no value at all: the "one" of "that one", the "on" of "on Friday".
    fn is_figurative(&self, argument: &Argument) -> bool {
        let (sentence, param, span) = (self.sentence, &self.params[argument.param], argument.span);
        // Nothing hangs on a 1 that is the default, and 一条 is no figure of speech.
        let counts = sentence.means(span.end, Meaning::Measure)
            && !sentence.has(span.end, Cues::FILLER)
            && !sentence.has(span.start, Cues::IDIOM | Cues::FILLER);
        let is_one = param.ty.is_quantity() && (counts || param.default.as_ref().is_some_and(|default| default == 1));
        // "Fourth period".
        let usage = &self.profile.params[argument.param];
        let is_named = sentence.is_content(span.end) && usage.described.contains(&sentence.root(span.end));
        !is_one
            && !is_named
            && param.ty.reader().is_none_or(|reader| reader == Reader::Number)
            && (param.ty.is_text() || !self.candidate.matched.covers(span))
            && self.mentions(&param.ty, span).iter().any(|mention| mention.weak)
    }

    /// Whether it is part of a larger value: the end of "A to D" in a list, the 二号 of 十二号.
    fn is_half(&self, argument: &Argument) -> bool {
        let (sentence, ty, span) = (self.sentence, self.type_of(argument), argument.span);
        let starts_range = |other: &Argument| {
            other.param == argument.param
                && other.span.end + 1 == span.start
                && sentence.has(other.span.end, Cues::RELATION)
        };
        let is_numeral = |at: usize| sentence.is_han(at) && sentence.is_numeral(at);
        let before = span.start.wrapping_sub(1);
        // The 2 of "room 101 on floor 2" is no second room.
        let earlier = self.said().filter(|other| other.param == argument.param && other.span.end < span.start);
        let separates = |at: usize| {
            sentence.has(at, Cues::AND) || sentence.tokens[at].is_pause() || !sentence.tokens[at].is_alphanumeric()
        };
        let is_apart = earlier.map(|other| other.span.end).max().is_some_and(|end| !(end..span.start).any(separates));
        ty.is_array() && (self.said().any(starts_range) || ty.is_quantity() && is_apart)
            || ty.list.is_some() && is_numeral(span.start) && is_numeral(before) && !self.is_explained(before)
    }

    fn doubt_of_role(&self, argument: &Argument) -> Option<(Doubt, Span)> {
        let (sentence, span, usage) = (self.sentence, argument.span, &self.profile.params[argument.param]);
        let (clause, ty) = (self.clause_of(span.start), self.type_of(argument));
        // "It is too low" does not ask for `low`.
        let degree = lead(sentence, clause, span).filter(|at| sentence.has(*at, Cues::DEGREE) && clause.act.tells());
        if let Some(at) = degree.filter(|at| ty.list.is_some() && !usage.has_lead(sentence.root(*at))) {
            return Some((Doubt::RuledOutValue, Span::at(at).with(span)));
        }
        let is_in_range =
            self.said().any(|other| is_range(sentence, other.span, span) || is_range(sentence, span, other.span));
        if let Some(at) = relation(sentence, clause, span).filter(|at| !self.is_explained(*at)) {
            // "Another 400" is what a tool that adds is for.
            let adds = ty.is_quantity()
                && sentence.means(at, Meaning::Other)
                && self.profile.loose_actions.contains(Actions::ADD);
            // One pays with a card, or from it.
            let is_means = usage.is_means && (sentence.has(at, Cues::SOURCE) || sentence.means(at, Meaning::Means));
            let is_known = adds
                || is_means
                || is_in_range
                || usage.has_lead(sentence.root(at))
                || usage.described.contains(&sentence.root(at));
            return (!is_known).then(|| (self.doubt_of_relation(argument, at), sentence.phrase_at(at).with(span)));
        }
        // In 张伟转账给我 the speaker has the role that 给 gives this param.
        // Before a verb, as in 给我锁上, it only says who asks.
        let precedes_verb = |at: usize| {
            self.verbs.iter().any(|verb| verb.span.start == sentence.phrase_at(at).end)
                && 2 * usage.related <= usage.seen
        };
        let speaker = (span.end..clause.span.end).find(|at| sentence.has(*at, Cues::TO_SPEAKER) && !precedes_verb(*at));
        if let Some(at) = speaker.filter(|at| usage.has_lead(look_up(sentence.word(*at)).2)) {
            return Some((Doubt::OtherRelation, sentence.phrase_at(at)));
        }
        let opens = span.start <= clause.body.start && !ty.is_text() && ty.reader().is_none();
        match () {
            () if is_in_range || self.is_elliptical || usage.seen == 0 => None,
            () if usage.related == usage.seen => Some((Doubt::NoRelation, span)),
            () => (opens && usage.opening == 0).then_some((Doubt::NewPlace, span)),
        }
    }

    /// What to make of a relation at `at` that the param's examples lack.
    fn doubt_of_relation(&self, argument: &Argument, at: usize) -> Doubt {
        let (sentence, ty, word) = (self.sentence, self.type_of(argument), &self.sentence.tokens[at]);
        let names_target = sentence.means(at, Meaning::Target)
            || word.has(Cues::PARTICLE) && !word.has(Cues::SOURCE)
            || word.is_han() && word.has(Cues::PREPOSITION) && !sentence.means(at, Meaning::From);
        let params = self.params.iter().zip(&self.profile.params);
        let mut alike = params.filter(|(other, _)| other.ty.list == ty.list && other.ty.reader() == ty.reader());
        let has_rival = alike.clone().count() > 1;
        match () {
            () if !names_target || alike.any(|(_, usage)| usage.has_lead(sentence.root(at))) => Doubt::OtherRelation,
            () if has_rival || ty.is_quantity() => Doubt::NewRelation,
            () => Doubt::NewTarget,
        }
    }

    fn doubt_of_quantity(&self, argument: &Argument) -> Option<(Doubt, Span)> {
        let (span, usage) = (argument.span, &self.profile.params[argument.param]);
        let clause = self.clause_of(span.start);
        let shifts = self.profile.actions.intersects(Actions::SHIFT | Actions::ADD | Actions::EXTEND);
        let is_opposite = match amount(self.sentence, clause, span) {
            Some(Amount::Change) => usage.changes == 0 && (usage.levels > 0 || !shifts),
            Some(Amount::Level) => usage.levels == 0 && usage.changes > 0,
            None => false,
        };
        // The number may be part of "at 6" or "6 minutes".
        let whole = self.analysis.value_at(span.start).filter(|found| found.span != span).map(|found| found.value);
        match whole {
            _ if is_opposite => Some((Doubt::OtherDirection, clause.core)),
            Some(Value::When(when)) if when.is_rolling() => self.doubt_of_unit(argument, true),
            Some(Value::When(when)) if !when.is_period() && !self.params[argument.param].required => {
                Some((Doubt::OtherRelation, span))
            }
            _ => self.doubt_of_unit(argument, matches!(whole, Some(Value::Duration(_)))),
        }
    }

    fn doubt_of_unit(&self, argument: &Argument, is_of_duration: bool) -> Option<(Doubt, Span)> {
        let (sentence, span, usage) = (self.sentence, argument.span, &self.profile.params[argument.param]);
        let takes_duration = matches!(self.type_of(argument).kind, Kind::Duration);
        let is_own = |at: usize| {
            let root = sentence.root(at);
            self.said().any(|other| other.span.has(at) && other.span != span)
                || self.candidate.matched.has(at) && !span.has(at)
                // Small change has been turned into the tool's own unit.
                || usage.counts_money && span.end == sentence.phrase_at(at).end && sentence.meanings(sentence.phrase_at(at)).any(|(meaning, _)| matches!(meaning, Meaning::Coin(_)))
                || usage.units.contains(&root)
                || usage.has_follower(root)
                || usage.described.contains(&root) && !self.type_of(argument).is_array()
        };
        // "3 rooms" counts them, where a list's items name them.
        let is_item = self.type_of(argument).is_array();
        let is_time_unit = is_of_duration && !takes_duration;
        if let Some(at) = unit(sentence, span).or(is_time_unit.then_some(span.end)) {
            let is_other = !usage.units.is_empty() || is_time_unit && !self.profile.knows(sentence, at);
            let doubt = if is_other { Doubt::OtherUnit } else { Doubt::NewUnit };
            return (!is_own(at) && !is_percent(sentence, span)).then(|| (doubt, sentence.phrase_at(at)));
        }
        if sentence.means(span.end, Meaning::Measure)
            && sentence.is_han(span.end)
            && (!usage.units.is_empty() || is_item)
            && !is_own(span.end)
        {
            return Some((Doubt::NewUnit, sentence.phrase_at(span.end)));
        }
        // "3 photos", to a tool that counts dollars. "3 coffees" counts what the tool is about.
        let next = sentence.tokens[..self.clause_of(span.start).core.end].get(span.end)?;
        let is_noun = next.is_content() && next.actions.is_empty() && !next.has(Cues::RELATION | Cues::GENERIC);
        let root = sentence.root(span.end);
        let is_object = !is_item
            && self.profile.count(root) > 1
            && self.profile.params.iter().all(|other| !other.has_follower(root));
        (is_noun && !takes_duration && !is_own(span.end) && !is_object).then_some((Doubt::NewUnit, Span::at(span.end)))
    }
}
