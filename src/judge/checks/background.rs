//! Background may fill a param that the request leaves empty. It must hold no value that is lost.

use super::asides::Aside;
use crate::analysis::{Act, Marks, Verb};
use crate::args::Mention;
use crate::judge::{Doubt, Review};
use crate::text::{Actions, Cues, Meaning, Span};

impl Review<'_> {
    pub(super) fn check_background(&mut self, aside: &Aside) {
        let clause = aside.clause;
        (0..self.params.len()).for_each(|param| self.check_values_aside(param, aside));
        if let Some(at) = self.lost_text(aside) {
            self.doubt(Doubt::ValueLeftAside, Span::at(at));
        } else if self.open_params().any(|(param, _)| param.ty.reader().is_none()) {
            self.doubt(Doubt::AsideMayHoldValue, clause.core);
        }
    }

    fn check_values_aside(&mut self, param: usize, aside: &Aside) {
        let clause = aside.clause;
        let own = self.candidate.arguments.iter().find(|argument| argument.param == param).copied();
        if let Some(own) = own.filter(|own| !own.span.is_empty() && clause.span.covers(own.span)) {
            if let Some(words) = self.rules_out(aside, own.span) {
                self.doubt(Doubt::RuledOutValue, words);
            }
            // "Bob is ill" does not say "to Bob".
            let usage = &self.profile.params[param];
            let is_subject = own.span.start == clause.core.start && self.params[param].ty.list.is_some();
            self.doubt_if(
                is_subject && 2 * usage.related > usage.seen && usage.related < usage.seen,
                Doubt::NoRelation,
                own.span,
            );
            // "She made a 90k deal, good for her" asks for nothing.
            let is_asked = self.act.orders() || self.act.asks() || self.profile.is_read_only;
            let doubt = if self.params[param].required { Doubt::RequiredFromAside } else { Doubt::OptionalFromAside };
            self.doubt(if is_asked { doubt } else { Doubt::Told }, own.span);
        }
        let is_other = |other: &Mention| {
            !other.weak
                && !other.span.indices().any(|at| self.is_explained(at))
                && own.is_none_or(|own| own.given != other.given)
        };
        if let Some(other) = self.mentions(&self.params[param].ty, clause.span).into_iter().find(is_other) {
            self.doubt(if own.is_some() { Doubt::OtherValueAside } else { Doubt::ValueLeftAside }, other.span);
        }
    }

    /// The words that set the aside's `value` apart from what is wanted: "not in production", "the other one".
    fn rules_out(&self, &Aside { clause, is_after, act, sign, .. }: &Aside, value: Span) -> Option<Span> {
        // "No gas in the flat, log a fault" still says which supply.
        let says_no_more = (sign + 1..clause.core.end).all(|at| value.has(at) || !self.sentence.is_content(at));
        let is_negated =
            sign < value.start && (act == Act::Prohibition || act == Act::Denial && (is_after || says_no_more));
        let other = self.request.core.indices().find(|at| self.sentence.means(*at, Meaning::Other));
        is_negated.then(|| Span::at(sign).with(value)).or(other.map(|at| self.sentence.phrase_at(at)))
    }

    /// Where the aside seems to give free text: a name, or words after a colon, "write" or a param's label.
    fn lost_text(&self, Aside { clause, is_after, .. }: &Aside) -> Option<usize> {
        self.params.iter().find(|param| param.ty.is_free_text())?;
        let wants_text = self.open_params().any(|(param, _)| param.ty.is_free_text());
        let is_name = |at: &usize| {
            self.sentence.is_capitalised(*at)
                && self.sentence.cues_at(*at).is_empty()
                && !self.is_explained(*at)
                && !self.analysis.marks(*at).intersects(Marks::VALUE)
        };
        let writes = |verb: &Verb| {
            verb.actions.contains(Actions::CREATE | Actions::ADD)
                || verb.actions.contains(Actions::SEND) && verb.span.end + 1 < clause.core.end
        };
        let is_dictated = clause.joint.contains(Cues::COLON)
            || wants_text && clause.act == Act::Order && clause.verbs(self.analysis).iter().any(writes);
        let name = clause.core.indices().find(is_name).filter(|_| wants_text);
        name.or((*is_after && is_dictated).then_some(clause.core.start)).or_else(|| self.idle_label(clause))
    }
}
