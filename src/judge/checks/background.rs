//! Background may fill a param that the request leaves empty. It must hold no value that is lost.

use super::asides::Aside;
use crate::analysis::{Act, Clause, Marks, Verb};
use crate::args::Mention;
use crate::judge::{Doubt, Review};
use crate::text::{Actions, Cues, Span};

impl Review<'_> {
    pub(super) fn check_background(&mut self, aside: &Aside) {
        let clause = aside.clause;
        (0..self.params.len()).for_each(|param| self.check_values_aside(param, clause));
        if let Some(at) = self.lost_text(aside) {
            self.doubt(Doubt::ValueLeftAside, Span::at(at));
        } else if self.open_params().any(|(param, _)| param.ty.reader().is_none()) {
            self.doubt(Doubt::AsideMayHoldValue, clause.core);
        }
    }

    fn check_values_aside(&mut self, param: usize, clause: &Clause) {
        let own = self.candidate.arguments.iter().find(|argument| argument.param == param).copied();
        if let Some(own) = own.filter(|own| !own.span.is_empty() && clause.span.covers(own.span)) {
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
            verb.actions.contains(Actions::CREATE) && verb.actions.intersects(Actions::SEND | Actions::ADD)
        };
        let is_dictated = clause.joint.contains(Cues::COLON)
            || wants_text && clause.act == Act::Order && clause.verbs(self.analysis).iter().any(writes);
        let name = clause.core.indices().find(is_name).filter(|_| wants_text);
        name.or((*is_after && is_dictated).then_some(clause.core.start)).or_else(|| self.idle_label(clause))
    }
}
