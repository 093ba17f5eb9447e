//! Looks at a candidate from each side, and notes the evidence for it and the doubts against it.

mod act;
mod action;
mod asides;
mod background;
mod leftovers;
mod object;
mod roles;
mod text;
mod text_contents;
mod text_edges;
mod words;

use super::confidence::Evidence;
use super::{Doubt, Review, Support};

impl Review<'_> {
    /// Stops at the first doubt that `is_final`.
    pub(super) fn check_until(&mut self, is_final: fn(Doubt) -> bool) {
        // The classifier knows a well-taught tool's words better than a profile does.
        let checks: &[fn(&mut Self)] = match self.tolerance() {
            1.0 => &[
                Self::check_act,
                Self::check_asides,
                Self::check_action,
                Self::check_roles,
                Self::check_repeat,
                Self::check_text,
                Self::check_keyword,
                |review| review.check_leftovers(review.request),
            ],
            _ => &[
                Self::check_length,
                Self::weigh_support,
                Self::check_act,
                Self::check_asides,
                Self::check_action,
                Self::check_roles,
                Self::check_repeat,
                Self::check_text,
                Self::check_words,
                Self::check_object,
            ],
        };
        for check in checks {
            check(self);
            if self.doubts.iter().any(|(doubt, _)| is_final(*doubt)) {
                break;
            }
        }
    }

    /// So many words of no argument could not all be harmless, and weighing each against each would take long.
    fn check_length(&mut self) {
        const MOST_SPARE: usize = 160;
        let whole = self.command.whole();
        let taken: usize = self.said().map(|argument| argument.span.len()).sum();
        self.doubt_if(whole.len() > MOST_SPARE + taken.max(self.candidate.matched.len()), Doubt::TooLong, whole);
    }

    fn weigh_support(&mut self) {
        let Support { score, lead, frame_lead, whole_lead, open_lead, value_lead, tagging, .. } =
            if self.is_elliptical { Support::REPEATED } else { self.candidate.support };
        let is_matched = !self.candidate.matched.is_empty();
        let is_known = !is_matched && self.has_known_frame();
        // In a known frame, only the words of arguments can have drawn the classifier elsewhere.
        let least = if is_known { 0.0 } else { -1.0 };
        for (evidence, amount) in [
            (Evidence::Base, 1.0),
            (Evidence::Matched, f32::from(is_matched)),
            (Evidence::KnownFrame, f32::from(is_known)),
            (Evidence::Score, score.clamp(least, 1.0)),
            (Evidence::Lead, lead.clamp(least, 1.0)),
            (Evidence::WholeLead, whole_lead.clamp(least, 1.0)),
            (Evidence::FrameLead, frame_lead.clamp(-1.0, 1.0)),
            (Evidence::OpenLead, open_lead.clamp(-1.0, 1.0)),
            (Evidence::ValueLead, value_lead.clamp(-1.0, 1.0)),
            (Evidence::Tagging, tagging.ln().max(-4.0)),
        ] {
            self.evidence[evidence as usize] = amount;
        }
        self.doubt_if(!is_known && lead.max(whole_lead).max(frame_lead) < 0.0, Doubt::Behind, self.request.core);
    }
}
