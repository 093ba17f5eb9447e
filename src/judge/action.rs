//! Is the action the tool's own, or one that means the same?

use super::confidence::Evidence;
use super::profile::Habits;
use super::{Doubt, Review};
use crate::analysis::{Act, Verb};
use crate::text::{Actions, Cues, Span, look_up, mended_word};

impl Review<'_> {
    /// The request's verbs, with a mistyped first word read as the verb that it was mended to.
    pub(super) fn verbs(&self) -> smallvec::SmallVec<[Verb; 2]> {
        let (request, analysis) = (self.command.request(), self.command.analysis);
        let mut verbs = request.verbs(analysis);
        let mended = request.first_word(analysis).filter(|_| verbs.is_empty()).and_then(|at| {
            let word = mended_word(self.candidate.mended, at)?;
            let (_, actions, root) = look_up(word);
            (!actions.is_empty()).then_some(Verb { span: Span::at(at), particle: None, actions, root })
        });
        verbs.extend(mended);
        verbs.retain(|verb| self.free_text().all(|text| !text.span.has(verb.span.start)));
        verbs
    }

    pub(super) fn check_action(&mut self) {
        let (request, sentence, profile) = (*self.command.request(), self.sentence(), self.profile);
        let mut is_named = self.is_elliptical || self.candidate.matched.overlaps(request.core);
        let verbs = self.verbs();
        for verb in &verbs {
            let classes = verb.actions.classes();
            let is_given = verb.span.indices().chain(verb.particle).any(|at| self.is_explained(at));
            let is_han = sentence.tokens[verb.span.start].is_han();
            let evidence = match () {
                _ if verb.actions == Actions::LIGHT && !is_given => continue,
                _ if is_given || profile.verbs.contains(&verb.root) => Evidence::OwnVerb,
                // In 退货申请撤回 the tool's own verb is the object of this one.
                _ if classes.intersects(Actions::UNDOING)
                    && verbs.iter().any(|other| other.span.len() > 1 && profile.verbs.contains(&other.root))
                    && verb.span.len() > 1
                    && !profile.has(verb.root) =>
                {
                    self.doubt(Doubt::MaybeOtherAction, verb.span);
                    continue;
                }
                // The 记录 of its examples is a noun.
                _ if profile.is_read_only
                    && is_han
                    && !verb.actions.intersects(Actions::LOOK | Actions::LIGHT)
                    && !self.is_part_of_own_word(verb.span) =>
                {
                    let doubt = self.other_action(verb, is_han);
                    self.doubts.extend(doubt.map(|doubt| (doubt, verb.span)));
                    continue;
                }
                _ if classes.intersects(profile.actions) || classes.contains(Actions::LOOK) && profile.is_read_only => {
                    Evidence::LikeVerb
                }
                _ if classes.intersects(profile.loose_actions) => Evidence::LooselyLikeVerb,
                _ if verb.actions.contains(Actions::LIGHT) || is_han && self.is_part_of_own_word(verb.span) => continue,
                _ => {
                    let doubt = self.other_action(verb, is_han);
                    self.doubts.extend(doubt.map(|doubt| (doubt, verb.span)));
                    continue;
                }
            };
            self.credit(evidence, 1.0);
            is_named = true;
        }
        // "I want it cancelled", "a refund".
        let names_action = |at: usize| {
            !sentence.tokens[at].actions.classes().is_empty()
                && (profile.verbs.contains(&sentence.root(at))
                    || sentence.tokens[at].actions.intersects(profile.actions))
        };
        let has_words = request.core.indices().any(|at| {
            !self.is_explained(at)
                && (sentence.tokens[at].is_content()
                    || sentence.tokens[at].has(Cues::QUESTION)
                    || !sentence.tokens[at].actions.is_empty())
        });
        if is_named || request.core.indices().any(names_action) {
        } else if !has_words
            && self.act == Act::Fragment
            && self.said().count() == 1
            && !profile.habits.contains(Habits::BARE_VALUE)
            && self.command.clauses.len() == 1
        {
            self.doubt(Doubt::BareValue, request.core);
        } else if !profile.is_read_only && !profile.loose_actions.is_empty() {
            self.doubt(Doubt::NoAction, request.core);
        }
    }

    /// What to make of a verb that is of no class of the tool's.
    fn other_action(&self, verb: &Verb, is_han: bool) -> Option<Doubt> {
        let (sentence, profile) = (self.sentence(), self.profile);
        let is_known = profile.has(verb.root);
        // "Refund status" opens with a noun; "refund the order" does not.
        let next = sentence.tokens[..self.command.request().core.end].get(verb.span.end);
        let has_object = !is_han && next.is_some_and(|next| next.has(Cues::DETERMINER | Cues::REFERENCE));
        let changes = !verb.actions.intersects(Actions::LOOK | Actions::OTHER);
        let is_order = self.act.orders() && changes;
        // Where tolerance waives the rest, an order to undo something still needs an example.
        let undoes = verb.actions.intersects(Actions::UNDOING | Actions::UNLOCK | Actions::RESUME)
            && !is_known
            && is_order
            && !(profile.is_topic() && profile.is_conversational);
        Some(match () {
            _ if is_order
                && profile.is_read_only
                && !profile.is_topic()
                && (has_object || !is_known)
                && (self.tool.read_only.is_some() || profile.tolerance < 1.0 || profile.examples == 0) =>
            {
                Doubt::ChangeOfReadOnly
            }
            _ if is_order
                && !is_han
                && profile.tolerance < 1.0
                && verb.actions.opposites().intersects(profile.actions) =>
            {
                Doubt::OtherAction
            }
            _ if is_known => Doubt::VerbAsNoun,
            _ if undoes && profile.tolerance > 0.0 || profile.examples == 0 && profile.tolerance > 0.0 && changes => {
                Doubt::ChangeOfReadOnly
            }
            _ if self.act.asks() || verb.actions == Actions::OTHER && !has_object => Doubt::SecondAction,
            _ if profile.tolerance > 0.0 => Doubt::MaybeOtherAction,
            // One character is as often part of some other word.
            _ if has_object || verb.actions.intersects(Actions::UNDOING) || verb.span.len() > 1 => Doubt::OtherAction,
            _ => Doubt::MaybeOtherAction,
        })
    }
}
