//! Is the action the tool's own, or one that means the same?

use crate::analysis::{Act, Verb};
use crate::judge::confidence::Evidence;
use crate::judge::profile::Habits;
use crate::judge::{Doubt, Review};
use crate::text::{Actions, Cues, Span};

/// What one verb says of the tool.
enum Fit {
    Own,
    /// Of a class that the tool surely has, or only in some sense.
    Alike,
    LooselyAlike,
    /// It leaves the action to other words.
    Silent,
    Other(Doubt),
}

impl Review<'_> {
    pub(super) fn check_action(&mut self) {
        for verb in self.verbs.clone() {
            match self.fit(&verb) {
                Fit::Own => self.credit(Evidence::OwnVerb, 1.0),
                Fit::Alike => self.credit(Evidence::LikeVerb, 1.0),
                Fit::LooselyAlike => self.credit(Evidence::LooselyLikeVerb, 1.0),
                Fit::Silent => {}
                Fit::Other(doubt) => self.doubt(doubt, verb.span.with(verb.particle.map_or(verb.span, Span::at))),
            }
        }
        let (profile, core) = (self.profile, self.request.core);
        // "I want it cancelled", "a refund".
        let names_action = |at: usize| {
            let verb = Verb::at(self.sentence, at);
            !verb.actions.classes().is_empty() && profile.does(&verb)
        };
        let is_named = self.has_own_verb() || self.is_elliptical || self.candidate.matched.overlaps(core);
        if is_named || core.indices().any(names_action) {
            return;
        }
        if self.is_bare_value() {
            self.doubt(Doubt::BareValue, core);
        } else {
            self.doubt_if(!profile.is_read_only && !profile.loose_actions.is_empty(), Doubt::NoAction, core);
        }
    }

    pub(super) fn has_own_verb(&self) -> bool {
        [Evidence::OwnVerb, Evidence::LikeVerb, Evidence::LooselyLikeVerb].into_iter().any(|one| self.has_evidence(one))
    }

    fn is_bare_value(&self) -> bool {
        let says_more = |at: usize| {
            let token = &self.sentence.tokens[at];
            !self.is_explained(at) && (token.is_content() || token.has(Cues::QUESTION) || !token.actions.is_empty())
        };
        self.act == Act::Fragment
            && self.said().count() == 1
            && self.command.clauses.len() == 1
            && !self.profile.habits.contains(Habits::BARE_VALUE)
            && !self.request.core.indices().any(says_more)
    }

    fn fit(&self, verb: &Verb) -> Fit {
        let (profile, classes, is_han) = (self.profile, verb.actions.classes(), self.sentence.is_han(verb.span.start));
        let is_given = verb.span.indices().chain(verb.particle).any(|at| self.is_explained(at));
        let is_light = verb.actions.contains(Actions::LIGHT);
        let is_in_own_word = is_han && self.is_part_of_own_word(verb.span);
        // In "cancel the refund" and 退货申请撤回 the tool's own verb is the object of this one.
        let is_own_verb = |at: usize| {
            let other = Verb::at(self.sentence, at);
            !verb.has(at)
                && !other.actions.is_empty()
                && (other.span.len() > 1 || !is_han)
                && profile.verbs.contains(&other.root)
        };
        let undoes_own = classes.intersects(Actions::UNDOING)
            && (verb.span.len() > 1 || !is_han)
            && !profile.has(verb.root)
            && !(classes & profile.actions).contains(Actions::STOP)
            && self.request.core.indices().any(|at| is_own_verb(at) && !self.is_explained(at));
        // A look-up's examples have words such as 记录 only as nouns, so their classes say nothing.
        let changes_look_up =
            profile.is_read_only && is_han && !classes.contains(Actions::LOOK) && !is_light && !is_in_own_word;
        match () {
            () if verb.actions == Actions::LIGHT && !is_given => Fit::Silent,
            () if is_given || profile.verbs.contains(&verb.root) => Fit::Own,
            () if undoes_own => Fit::Other(Doubt::MaybeOtherAction),
            () if changes_look_up => Fit::Other(self.doubt_of_other(verb)),
            () if classes.intersects(profile.actions) => Fit::Alike,
            () if classes.contains(Actions::LOOK) && profile.is_read_only => Fit::Alike,
            () if classes.intersects(profile.loose_actions) => Fit::LooselyAlike,
            () if is_light || is_in_own_word => Fit::Silent,
            () => Fit::Other(self.doubt_of_other(verb)),
        }
    }

    /// What to make of a verb that is of no class of the tool's.
    fn doubt_of_other(&self, verb: &Verb) -> Doubt {
        let (sentence, profile) = (self.sentence, self.profile);
        let (is_known, is_han) = (profile.has(verb.root), sentence.is_han(verb.span.start));
        // "Refund status" opens with a noun; "refund the order" does not.
        let has_object = !is_han
            && verb.span.end < self.request.core.end
            && sentence.has(verb.span.end, Cues::DETERMINER | Cues::REFERENCE)
            && !self.is_explained(verb.span.end);
        let changes = !verb.actions.intersects(Actions::LOOK | Actions::OTHER);
        let orders_change = self.act.orders() && changes;
        let is_strict = self.tool.read_only.is_some() || profile.tolerance < 1.0 || profile.examples == 0;
        let only_looks = profile.is_read_only && is_strict && !profile.is_topic();
        let reverses = !is_han && profile.tolerance < 1.0 && verb.actions.opposites().intersects(profile.actions);
        // Where tolerance waives the rest, an order to undo something still needs an example.
        let undoes = verb.actions.intersects(Actions::UNDOING | Actions::UNLOCK | Actions::RESUME)
            && !(profile.is_topic() && profile.is_conversational());
        let leads =
            is_han && verb.span.len() > 1 && verb.span.start == self.request.core.start && self.verbs.len() == 1;
        match () {
            () if orders_change && only_looks && (has_object || !is_known) => Doubt::ChangeOfReadOnly,
            () if orders_change && reverses => Doubt::OtherAction,
            () if is_known => Doubt::VerbAsNoun,
            () if profile.tolerance > 0.0 && (orders_change && undoes || changes && profile.examples == 0) => {
                Doubt::OtherAction
            }
            () if self.act.asks() || verb.actions == Actions::OTHER && !has_object && !leads => Doubt::SecondAction,
            () if profile.tolerance > 0.0 => Doubt::MaybeOtherAction,
            () if has_object || verb.actions.intersects(Actions::UNDOING) || verb.span.len() > 1 => Doubt::OtherAction,
            // One character is as often part of some other word.
            () => Doubt::MaybeOtherAction,
        }
    }
}
