//! Is the object the tool's own?

use super::words::Word;
use crate::analysis::{Clause, Cut};
use crate::judge::confidence::Evidence;
use crate::judge::profile::{Habits, is_noun};
use crate::judge::{Doubt, Profile, Review};
use crate::text::{Actions, Cues, Meaning, Span};

impl Review<'_> {
    pub(super) fn check_object(&mut self) {
        let (request, core) = (self.request, self.request.core);
        if self.candidate.matched.overlaps(core) || self.is_elliptical {
            return;
        }
        let has_noun = |clause: &Clause| {
            let is_known = |at: usize| matches!(self.word(clause, at), Word::Own | Word::HalfKnown);
            clause.core.indices().any(|at| is_noun(self.sentence, at, &self.verbs) && is_known(at))
        };
        if !self.command.clauses.iter().any(has_noun) {
            self.check_without_noun();
        }
        // "Refund status" orders no refund, and "change its status" orders a change.
        let is_progress =
            |at: &usize| self.sentence.means(*at, Meaning::Progress) && self.word(request, *at) == Word::Small;
        let may_order =
            self.profile.is_read_only || self.verbs.iter().any(|verb| verb.actions.contains(Actions::ADJUST));
        let progress = core.indices().find(is_progress).filter(|_| !may_order);
        self.doubts.extend(progress.map(|at| (Doubt::AsksProgress, self.sentence.phrase_at(at))));
        if self.profile.has_description_alone() && !self.sentence.is_han(core.start) {
            self.doubt_if(!self.is_named_alone(), Doubt::Unnamed, core);
        }
        // "Find a flat. I want it in Leeds" asks for one thing.
        let follows_other = self.command.earlier.is_some_and(|earlier| earlier.tool != self.candidate.tool)
            && !self.command.clauses[0].joint.intersects(Cues::ALSO | Cues::SEQUENCE);
        self.doubt_if(
            follows_other && !self.has_own_verb() && request.is_wish(self.analysis),
            Doubt::MayBeDetail,
            core,
        );
    }

    fn check_without_noun(&mut self) {
        use Doubt::{UnknownHead, UnknownModifier, UnknownPhrase, UnknownWord};
        let (core, habits) = (self.request.core, self.profile.habits);
        let has_word = self.has_own_verb() || core.indices().any(|at| self.word(self.request, at) == Word::Own);
        let unknown = self.doubts.iter().find_map(|(doubt, words)| {
            matches!(doubt, UnknownWord | UnknownModifier | UnknownHead | UnknownPhrase).then_some(*words)
        });
        let is_text_alone = !has_word
            && self.free_text().next().is_some()
            && !habits.contains(Habits::BARE_VALUE)
            && !self.has_evidence(Evidence::KnownFrame);
        match unknown {
            _ if !has_word && self.said().next().is_none() => self.doubt(Doubt::NoEvidence, core),
            None if is_text_alone => self.doubt(Doubt::TextAlone, core),
            Some(words) if !self.has_evidence(Evidence::NamedValue) || self.is_direct_object(words) => {
                self.doubt(Doubt::OtherObject, words)
            }
            _ => self.doubt_if(habits.contains(Habits::NAMES_OBJECT), Doubt::NoOwnNoun, core),
        }
        // In 新加坡的|漫游取消掉, the object is on the other side of the cut.
        let is_lacking = habits.contains(Habits::NAMES_OBJECT) && self.is_beside_guessed_cut();
        self.doubt_if(is_lacking, Doubt::MayBeDetail, core);
    }

    /// The "sink" of "unblock the sink at the loft".
    fn is_direct_object(&self, words: Span) -> bool {
        self.verbs
            .iter()
            .any(|verb| verb.span.end + 1 == words.start && self.sentence.has(verb.span.end, Cues::DETERMINER))
    }

    fn is_beside_guessed_cut(&self) -> bool {
        let (first, last) = (&self.command.clauses[0], &self.command.clauses[self.command.clauses.len() - 1]);
        first.cut != Cut::Certain || self.analysis.clauses().iter().all(|whole| whole.span.end != last.span.end)
    }

    /// Whether the request has the action and object of this tool, and of no other that has only a description.
    fn is_named_alone(&self) -> bool {
        let own = self.profile;
        let roots: Vec<_> = self.request.core.indices().map(|at| self.sentence.root(at)).collect();
        let is_named = |profile: &&Profile| {
            profile.is_read_only == own.is_read_only
                && profile.is_object_among(&roots)
                && (own.is_read_only || profile.loose_actions.intersects(own.loose_actions))
        };
        (own.is_read_only || self.has_own_verb())
            && is_named(&own)
            && self.judge.profiles.iter().filter(is_named).count() == 1
    }
}
