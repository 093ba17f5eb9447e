//! Adds to a candidate the values that its tier did not give: from other clauses, from the verb, from the call before.

use super::surroundings::unit;
use super::{Doubt, Review, Support};
use crate::analysis::{Act, Verb};
use crate::args::{Argument, Given, Kind, Param, fill_range, fill_unique, regroup_dates};
use crate::text::{Cues, Meaning, Sentence, Span};
use crate::values::{Found, Reader, Value, read_whole};

impl Review<'_> {
    pub(super) fn complete(&mut self) {
        if self.params.is_empty() {
            return;
        }
        let details = self.command.span(self.command.with_details());
        let mut spans = smallvec::SmallVec::from([self.request.body, details, self.command.whole()]);
        spans.dedup();
        if self.candidate.matched.is_empty()
            || self.open_params().any(|(param, _)| param.ty.reader() == Some(Reader::When))
        {
            self.complete_range(details);
        }
        for within in spans {
            fill_unique(
                self.params,
                |_| true,
                self.analysis,
                self.candidate.hits,
                within,
                &mut self.candidate.arguments,
            );
        }
        self.complete_values(details);
        self.complete_listed_repeat(details);
        self.borrow();
        self.imply();
    }

    /// Adds to each value the parts that stand apart from it.
    pub(super) fn complete_values(&mut self, within: Span) {
        regroup_dates(self.params, self.analysis, within, &mut self.candidate.arguments);
        self.complete_money();
        self.complete_recurrence(within);
    }

    pub(super) fn complete_range(&mut self, details: Span) {
        let (signature, arguments) = (&self.tool.signature, &mut self.candidate.arguments);
        let mut spans = [details, self.command.whole()].into_iter();
        if let Some(range) = spans.find_map(|within| fill_range(signature, self.analysis, within, arguments)) {
            self.range = range;
            // The tagger's doubt was about which end is which, unless there is free text.
            if self.free_text().next().is_none() {
                self.candidate.support = Support { tagging: 1.0, roles: 1.0, ..self.candidate.support };
            }
        }
    }

    /// "£54.20" names its currency, and "80 cents" is 0.8 to a tool that counts dollars.
    pub(super) fn complete_money(&mut self) {
        let sentence = self.sentence;
        for at in 0..self.candidate.arguments.len() {
            let Argument { param, given: Given::Typed(Value::Number(amount), _), span } = self.candidate.arguments[at]
            else {
                continue;
            };
            let Some(unit) = unit(sentence, span).map(|unit| sentence.phrase_at(unit)) else { continue };
            let usage = &self.profile.params[param];
            match sentence.find_meaning(unit, |meaning| {
                matches!(meaning, Meaning::Currency(_) | Meaning::Coin(_)).then_some(meaning)
            }) {
                Some((Meaning::Currency(code), _)) if !self.says_in(unit) || span.covers(unit) => {
                    let lists = self.analysis.context.lists;
                    let listed = |(index, param): (usize, &Param)| {
                        Some((index, *lists.resolve(param.ty.list?, code.as_str()).first()?))
                    };
                    let currency =
                        self.params.iter().enumerate().filter(|(index, _)| !self.is_filled(*index)).find_map(listed);
                    self.candidate.arguments.extend(currency.map(|(param, code)| Argument {
                        param,
                        given: Given::Listed(code),
                        span: unit,
                    }));
                }
                Some((Meaning::Coin(parts), _))
                    if usage.counts_money
                        && (sentence.is_han(unit.start) || !self.takes_currency())
                        && !usage.units.contains(&sentence.root(unit.start))
                        && !span.covers(unit) =>
                {
                    let span = span.with(unit);
                    let given = Given::Typed(Value::Number(amount / f64::from(parts)), sentence.written(span));
                    self.candidate.arguments[at] = Argument { param, given, span };
                }
                _ => {}
            }
        }
    }

    /// Whether a param lists currencies. Small change does not say which it is of.
    fn takes_currency(&self) -> bool {
        let is_code = |value: &&str| value.len() == 3 && value.bytes().all(|byte| byte.is_ascii_uppercase());
        let mut lists = self.params.iter().filter_map(|param| self.analysis.context.lists.values(param.ty.list?, 200));
        lists.any(|values| values.len() > 1 && values.iter().all(is_code))
    }

    /// "A weekly reminder on Wednesday at 11" names the day apart from the repeat.
    fn complete_recurrence(&mut self, within: Span) {
        let has_day_param = self.params.iter().any(|param| matches!(param.ty.kind, Kind::Date | Kind::Datetime));
        let is_rule = |argument: &Argument| matches!(argument.given, Given::Typed(Value::Recurrence(_), _));
        let Some(at) = self.candidate.arguments.iter().position(is_rule).filter(|_| !has_day_param) else { return };
        let Given::Typed(Value::Recurrence(rule), _) = self.candidate.arguments[at].given else { return };
        for found in self.analysis.values().iter().filter(|found| within.covers(found.span)) {
            let Value::When(when) = found.value else { continue };
            let is_text = self.free_text().any(|text| text.span.overlaps(found.span));
            let Some(rule) = rule.on(&when).filter(|_| !is_text) else { continue };
            let (arguments, words) = (&mut self.candidate.arguments, self.sentence.written(found.span));
            arguments[at].given = Given::Typed(Value::Recurrence(rule), words);
            match arguments.iter_mut().find(|time| time.span == found.span) {
                Some(time) => time.given = Given::Typed(Value::When(when.time_only()), words),
                // Its time is left over, which the judge will see.
                None if when.has_time() => {}
                None => arguments.push(Argument { span: found.span, ..arguments[at] }),
            }
            return;
        }
    }

    /// "Each Thursday" is the list value that is said "every Thursday".
    fn complete_listed_repeat(&mut self, within: Span) {
        const LONGEST_LIST: usize = 64;
        let lists = self.analysis.context.lists.registry;
        let is_repeat = |found: &&Found| matches!(found.value, Value::Recurrence(_)) && within.covers(found.span);
        let Some(found) = self.analysis.values().iter().find(is_repeat).filter(|found| !self.says_in(found.span))
        else {
            return;
        };
        let is_same =
            |(_, words): &(&str, &str)| read_whole(Reader::Recurrence, &Sentence::new(words)) == Some(found.value);
        let listed = (0..self.params.len()).filter(|param| !self.is_filled(*param)).find_map(|param| {
            let (value, _) = lists.ways(self.params[param].ty.list?).take(LONGEST_LIST).find(is_same)?;
            Some(Argument { param, given: Given::Listed(value), span: found.span })
        });
        self.candidate.arguments.extend(listed);
    }

    /// "…and the hallway off" repeats the earlier call with other values. "…and send its invoice" points at one.
    fn borrow(&mut self) {
        let Some(earlier) = self.command.earlier else { return };
        let (sentence, core) = (self.sentence, self.request.core);
        let is_joined = self.command.clauses[0].joint.intersects(Cues::CONJUNCTION);
        let is_parallel = earlier.spans.len() > 1 && earlier.spans.iter().all(|(param, _)| self.is_filled(*param));
        self.is_elliptical = earlier.tool == self.candidate.tool
            && self.request.act == Act::Fragment
            && (is_joined && self.said().next().is_some() || is_parallel);
        // Chinese leaves out what English says "it" for.
        let points_back =
            is_joined && core.indices().any(|at| sentence.has(at, Cues::REFERENCE) || sentence.is_han(at));
        let theirs = &self.catalog[earlier.tool].signature.params;
        for (index, param) in self.params.iter().enumerate() {
            let is_thing = param.required && param.ty.reader().is_none() && !param.ty.is_free_text();
            let was_said =
                theirs.iter().position(|other| other.name == param.name).is_some_and(|same| earlier.says(same));
            if was_said
                && (self.is_elliptical || points_back && is_thing)
                && !self.is_filled(index)
                && let Some(value) = earlier.bound.args.get(&param.name)
            {
                self.candidate.arguments.push(Argument::json(index, value));
                self.doubt(Doubt::Borrowed, core);
            }
        }
    }

    /// Gives a required list param the value that the verb means: "kill the lights" is `off`.
    fn imply(&mut self) {
        for (index, (param, usage)) in self.params.iter().zip(&self.profile.params).enumerate() {
            let implied = |verb: &Verb| Some((verb.span, usage.value_of(verb.actions)?));
            let mut spare = self.verbs.iter().filter(|verb| !self.is_explained(verb.span.start));
            if param.required
                && !self.is_filled(index)
                && let Some((span, value)) = spare.find_map(implied)
            {
                self.candidate.arguments.push(Argument { span, ..Argument::json(index, value) });
                self.doubt(Doubt::ImpliedValue, span);
            }
        }
    }
}
