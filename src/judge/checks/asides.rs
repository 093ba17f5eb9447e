//! Can the clauses around the request be set aside?

use crate::analysis::{Act, Clause, Cut, Verb};
use crate::judge::{Doubt, Review};
use crate::text::{Actions, Cues, Meaning, Span};

/// A clause of the command that is not its request.
#[derive(Clone, Copy)]
pub(super) struct Aside<'a> {
    pub clause: &'a Clause,
    /// It comes after the request.
    pub is_after: bool,
    /// The clause that starts at its joint with the request: itself, or the next.
    pub border: &'a Clause,
    /// Its act as seen from the request, and the token that shows it.
    pub act: Act,
    pub sign: usize,
    /// It belongs to the request, so that each of its words must be accounted for.
    pub is_detail: bool,
}

impl<'a> Review<'a> {
    pub(super) fn check_asides(&mut self) {
        let command = self.command;
        for index in (0..command.clauses.len()).filter(|index| *index != command.head) {
            let aside = self.aside(index);
            let is_guessed = aside.border.cut != Cut::Certain;
            if is_guessed && !self.bears_out_cut(&aside) {
                self.doubt(Doubt::NoClause, aside.clause.core);
            } else if !self.is_swallowed(aside.clause) {
                self.doubt_if(is_guessed, Doubt::GuessedCut, aside.clause.core);
                self.doubt_if(is_guessed && self.is_about_tool(aside.clause), Doubt::CutOwnWords, aside.clause.core);
                self.doubts.extend(self.objection(&aside).map(|doubt| (doubt, aside.clause.core)));
                if !aside.is_detail {
                    self.check_background(&aside);
                }
            }
        }
    }

    fn aside(&self, index: usize) -> Aside<'a> {
        let (clauses, is_after) = (self.command.clauses, index > self.command.head);
        let (clause, border) = (&clauses[index], &clauses[if is_after { index } else { index + 1 }]);
        let ((mut act, mut sign), is_detail) = (self.act_of(clause), self.is_detail(clause));
        // Beside a request, "I need to buy food" and "she lands soon" only tell why.
        if act == Act::Order
            && !is_detail
            && clause.is_wish(self.analysis)
            && !border.joint.intersects(Cues::CONJUNCTION)
        {
            act = Act::Plan;
        } else if act == Act::Condition && self.is_incidental(clause, sign) {
            let rest = clause.act_without(self.analysis, &|at| self.sentence.phrase_at(sign).has(at));
            (act, sign) = if rest.0.tells() { rest } else { (act, sign) };
        }
        Aside { clause, is_after, border, act, sign, is_detail }
    }

    /// Whether the condition at `sign` is about its own clause: "soon", "it beeps when it starts".
    fn is_incidental(&self, clause: &Clause, sign: usize) -> bool {
        let follows_subject = self.sentence.cues_before(Span::at(sign)).intersects(Cues::SUBJECT | Cues::AUXILIARY);
        self.sentence.has(sign, Cues::DEFERRAL | Cues::EXCEPTION)
            || self.sentence.has(sign, Cues::EMBEDS) && sign > clause.core.start && follows_subject
    }

    pub(super) fn is_detail(&self, clause: &Clause) -> bool {
        let restates = |verb: &Verb| {
            verb.actions.intersects(Actions::LIGHT | Actions::ADJUST | Actions::USE)
                || self.profile.verbs.contains(&verb.root)
                || self.is_explained(verb.span.start)
        };
        match self.act_of(clause).0 {
            Act::Fragment | Act::Pleasantry => true,
            Act::Order => self.says_in(clause.span) && clause.verbs(self.analysis).iter().all(restates),
            _ => false,
        }
    }

    /// Whether the candidate agrees that a clause ends where no punctuation shows it.
    fn bears_out_cut(&self, &Aside { clause, border, is_after, act, .. }: &Aside) -> bool {
        let (sentence, cut) = (self.sentence, border.span.start);
        // What runs across the cut has been judged without it.
        let mut spans = self.said().map(|argument| argument.span).chain([self.candidate.matched]);
        let runs_across = spans.any(|span| span.start < cut && cut < span.end);
        // 我不申请|退款.
        let last_verb = clause.verbs(self.analysis).pop().filter(|verb| verb.span.end + 1 >= clause.span.end);
        let denies_request = !is_after && act == Act::Denial && last_verb.is_some_and(|verb| self.profile.does(&verb));
        // The 太 of 三里屯|太古里 says nothing.
        let parts_name =
            is_after && sentence.has(cut, Cues::SYLLABLE) && self.free_text().any(|text| text.span.end == cut);
        self.act == Act::Order && !runs_across && !denies_request && !parts_name
    }

    /// Whether the match or the free text takes in all of `clause`.
    fn is_swallowed(&self, clause: &Clause) -> bool {
        clause.act != Act::Retraction
            && clause.core.indices().all(|at| self.is_explained(at) || self.sentence.tokens[at].is_pause())
            && (self.candidate.matched.covers(clause.core)
                || self.free_text().any(|text| text.span.overlaps(clause.core)))
    }

    /// What the aside's act means for the request.
    fn objection(&self, aside: &Aside) -> Option<Doubt> {
        let (Aside { clause, border, is_after, act, sign, .. }, profile) = (*aside, self.profile);
        // People say much about a topic, and none of it is a second request.
        let rambles =
            profile.is_topic() && (profile.is_conversational() || !border.joint.intersects(Cues::CONJUNCTION));
        let is_usual =
            || rambles && profile.is_conversational() || profile.has_negation(self.analysis, clause, (act, sign));
        let sign_end = self.sentence.phrase_at(sign).end;
        Some(match act {
            // "Never mind, call Bob" takes back something earlier.
            Act::Retraction if !rambles && (is_after || clause.core != Span::new(sign, sign_end)) => Doubt::Retracted,
            Act::Prohibition | Act::Condition if is_usual() => return None,
            Act::Condition => Doubt::Conditional,
            Act::Prohibition if self.forbids_request(aside) => Doubt::Negated,
            _ if rambles && !border.joint.intersects(Cues::THEN | Cues::ALSO) => return None,
            _ if self.takes_back(aside) => Doubt::Retracted,
            _ if self.is_awaited(aside) => Doubt::Conditional,
            // "Sam said, stop it".
            Act::Hearsay if !is_after && sign_end + 1 >= clause.core.end => Doubt::Told,
            Act::Prohibition if self.is_about_tool(clause) && (is_after || !self.has_other_value(clause)) => {
                Doubt::ProhibitionAside
            }
            _ if is_after && clause.joint.contains(Cues::BUT) => Doubt::Objection,
            Act::Order | Act::Permission if aside.is_detail => return None,
            Act::Order | Act::Permission => self.doubt_of_order(aside),
            _ if (is_after || !act.tells()) && border.joint.intersects(Cues::SEQUENCE | Cues::ALSO) => {
                Doubt::SecondRequest
            }
            Act::Question | Act::Why if is_after && border.joint.contains(Cues::AND) => Doubt::SecondRequest,
            Act::Question | Act::Why => Doubt::QuestionAside,
            Act::Fragment | Act::Pleasantry => return None,
            _ if is_after => Doubt::AsideAfter,
            _ => Doubt::Aside,
        })
    }

    /// "No, don't", "it isn't".
    fn is_bare_negation(&self, clause: &Clause) -> bool {
        let mut phrases = self.sentence.tokens[clause.core.indices()].iter().filter(|token| token.phrase_len > 0);
        phrases.all(|token| !token.is_content() || token.has(Cues::NEGATION))
    }

    /// "Don't stop nginx, stop redis" does not.
    fn forbids_request(&self, aside: &Aside) -> bool {
        let mut words = (aside.sign + 1..aside.clause.core.end).map(|at| Verb::at(self.sentence, at));
        let is_own = words.find(|verb| !verb.actions.classes().is_empty()).is_some_and(|verb| self.profile.does(&verb));
        self.is_bare_negation(aside.clause) || is_own && (aside.is_after || !self.has_other_value(aside.clause))
    }

    /// Whether `clause` has a second value for one of the call's arguments.
    fn has_other_value(&self, clause: &Clause) -> bool {
        let mut values = self.said().flat_map(|own| self.mentions(self.type_of(own), clause.core));
        values.any(|other| !self.is_explained(other.span.start) && self.said().all(|own| own.given != other.given))
    }

    /// Whether it corrects the request in a way that the analysis could not carry out.
    fn takes_back(&self, Aside { clause, is_after, act, .. }: &Aside) -> bool {
        let corrects = (clause.span.start..=clause.core.start).any(|at| self.sentence.has(at, Cues::CORRECTION))
            && !clause.opening.contains(Cues::CORRECTION | Cues::COURTESY);
        // "Make it 3".
        let replaces = || {
            self.sentence.phrase(clause.core.start, &[Meaning::Instead]).is_some_and(|len| len > 1)
                && self.has_other_value(clause)
        };
        let follows_request = *is_after || self.command.earlier.is_some();
        *is_after && (corrects || replaces()) || follows_request && *act == Act::Denial && self.is_bare_negation(clause)
    }

    /// Whether the request is to wait for what the aside tells of.
    fn is_awaited(&self, Aside { clause, border, is_after, .. }: &Aside) -> bool {
        let leads_to_request = || {
            let is_sequel =
                border.joint.contains(Cues::THEN) || self.sentence.has(clause.span.end - 1, Cues::CONSEQUENCE);
            border.joint.contains(Cues::AWAITING) || border.cut != Cut::Certain && is_sequel
        };
        !clause.joint.contains(Cues::BEFORE) && (clause.joint.contains(Cues::AFTER) || !is_after && leads_to_request())
    }

    fn doubt_of_order(&self, Aside { clause, border, .. }: &Aside) -> Doubt {
        let verbs = clause.verbs(self.analysis);
        let is_own = |verb: &Verb| {
            self.profile.does(verb) || verb.actions.contains(Actions::LIGHT) || self.is_explained(verb.span.start)
        };
        // "Send it back, I need a label" may be the same request twice.
        let may_repeat = verbs.iter().all(is_own) && !border.joint.intersects(Cues::SEQUENCE | Cues::ALSO);
        // Chinese has verbs in its reasons, with nothing to tell them from orders.
        let is_clear = border.joint.intersects(Cues::CONJUNCTION) || !self.sentence.is_han(clause.core.start);
        if is_clear && !may_repeat { Doubt::SecondRequest } else { Doubt::UnmarkedOrder }
    }

    pub(in crate::judge) fn is_about_tool(&self, clause: &Clause) -> bool {
        self.profile.is_named_in(self.sentence, clause.core) || self.says_in(clause.core)
    }
}
