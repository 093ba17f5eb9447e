//! Adds to a candidate the values that its tier did not give: from other clauses, from the verb, from the call before.

use super::{Doubt, Review};
use crate::analysis::{Act, Verb};
use crate::args::{Argument, fill_unique, regroup_dates};
use crate::text::Cues;

impl Review<'_> {
    pub(super) fn complete(&mut self) {
        if self.params.is_empty() {
            return;
        }
        let details = self.command.span(self.command.with_details());
        let mut spans = smallvec::SmallVec::from([self.request.body, details, self.command.whole()]);
        spans.dedup();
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
        regroup_dates(self.params, self.analysis, details, &mut self.candidate.arguments);
        self.borrow();
        self.imply();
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
