//! Can the clauses around the request be set aside?

use super::{Doubt, Review};
use crate::analysis::{Act, Clause, Cut, Marks};
use crate::args::mentions;
use crate::text::{Cues, Meaning, Span};

impl Review<'_> {
    /// Whether `clause` belongs to the request, so that each of its words must be accounted for.
    pub(super) fn is_detail(&self, clause: &Clause) -> bool {
        let is_restated = |verb: &crate::analysis::Verb| {
            verb.actions
                .intersects(crate::text::Actions::LIGHT | crate::text::Actions::ADJUST | crate::text::Actions::USE)
                || self.profile.verbs.contains(&verb.root)
        };
        let gives_value = self.said().any(|argument| clause.span.overlaps(argument.span));
        let act = self.act_of(clause).0;
        matches!(act, Act::Fragment | Act::Pleasantry)
            || act == Act::Order
                && gives_value
                && clause
                    .verbs(self.command.analysis)
                    .iter()
                    .all(|verb| is_restated(verb) || self.is_explained(verb.span.start))
    }

    pub(super) fn check_asides(&mut self) {
        let command = self.command;
        for (index, clause) in command.clauses.iter().enumerate().filter(|(index, _)| *index != command.head) {
            let is_after = index > command.head;
            // The joint that faces the request.
            let border = &command.clauses[if is_after { index } else { index + 1 }];
            // What runs across a guessed cut has been judged without it.
            let spans_cut = |span: Span| span.start < border.span.start && border.span.start < span.end;
            if border.cut != Cut::Certain
                && (spans_cut(self.candidate.matched) || self.said().any(|argument| spans_cut(argument.span)))
            {
                self.doubt(Doubt::NoClause, clause.core);
            }
            if clause.core.indices().all(|at| self.is_explained(at) || self.sentence().tokens[at].is_pause())
                && clause.act != Act::Retraction
                && (self.candidate.matched.covers(clause.core)
                    || self.free_text().any(|text| text.span.overlaps(clause.core)))
            {
                continue;
            }
            match border.cut {
                Cut::Certain => {}
                _ if !self.is_whole_clause(clause, border, is_after) => self.doubt(Doubt::NoClause, clause.core),
                _ if self.is_clearly_apart(clause, is_after) => self.doubt(Doubt::ClearCut, clause.core),
                Cut::Likely => self.doubt(Doubt::LikelyCut, clause.core),
                Cut::Possible => self.doubt(Doubt::PossibleCut, clause.core),
            }
            if let Some(doubt) = self.objection(clause, border, is_after) {
                self.doubt(doubt, clause.core);
            }
            if !self.is_detail(clause) {
                self.check_background(clause, border, is_after);
            }
        }
    }

    /// Beside a request, "I need to buy food" and "she lands soon" only tell why.
    fn act_aside(&self, clause: &Clause, border: &Clause) -> (Act, usize) {
        let (analysis, (act, sign)) = (self.command.analysis, self.act_of(clause));
        let cues = self.sentence().cues_at(sign);
        let is_incidental = cues.intersects(Cues::DEFERRAL | Cues::EXCEPTION)
            || cues.contains(Cues::EMBEDS)
                && sign > clause.core.start
                && self.sentence().cues_before(Span::at(sign)).intersects(Cues::SUBJECT | Cues::AUXILIARY);
        match act {
            Act::Order
                if clause.is_wish(analysis)
                    && !border.joint.intersects(Cues::CONJUNCTION)
                    && !self.is_detail(clause) =>
            {
                (Act::Plan, sign)
            }
            Act::Condition if is_incidental => {
                Some(clause.act_without(analysis, &|at| at == sign || self.sentence().phrase_at(sign).has(at)))
                    .filter(|(act, _)| act.tells())
                    .unwrap_or((act, sign))
            }
            _ => (act, sign),
        }
    }

    /// Whether words that no punctuation parts from the request are a clause of their own, and not its subject or object.
    fn is_whole_clause(&self, clause: &Clause, border: &Clause, is_after: bool) -> bool {
        let (sentence, analysis, request) = (self.sentence(), self.command.analysis, self.command.request());
        let last = &sentence.tokens[sentence.phrase_before(clause.span.end).unwrap_or(clause.span.start)];
        let dangles = last.has(Cues::DETERMINER | Cues::PREPOSITION) && !last.has(Cues::REFERENCE | Cues::PARTICLE)
            || last.is_han() && sentence.phrase(clause.span.end - 1, &[Meaning::Glue]).is_some()
            || last.has(Cues::REMARK | Cues::HEARSAY | Cues::NEGATION) && !last.has(Cues::DONE) && last.is_han();
        let words = clause
            .core
            .indices()
            .filter(|at| sentence.tokens[*at].is_content() && !analysis.marks(*at).intersects(Marks::VALUE))
            .count();
        let gives_value = self.said().any(|argument| clause.span.overlaps(argument.span));
        let is_asked = request.is_announced()
            || self.act <= Act::Permission && !request.verbs(analysis).is_empty()
            || self.act == Act::Question;
        let stands = match self.act_aside(clause, border).0 {
            act if act.tells() || act >= Act::Prohibition => words > 0,
            // 孩子在睡觉把温度调高, where only the 把 shows that a request begins.
            _ => {
                !is_after
                    && border.cut == Cut::Likely
                    && sentence.tokens[clause.core.start].is_han()
                    && words >= 3
                    && !gives_value
            }
        };
        stands
            && !dangles
            && (is_asked || self.candidate.matched.covers(request.core) || border.cut == Cut::Likely && !gives_value)
    }

    /// Whether an order has its own verb, and the words beside it give a state of things: 老人怕冷把暖气打开.
    /// In 刚才小王把暖气打开了 they are its subject.
    fn is_clearly_apart(&self, clause: &Clause, is_after: bool) -> bool {
        let (sentence, request) = (self.sentence(), self.command.request());
        let last = |span: Span| sentence.phrase_before(span.end).unwrap_or(span.start);
        let is_report = sentence.cues_at(last(request.span)).contains(Cues::DONE)
            && request.core.end == request.span.end
            || sentence.phrase(request.core.end - 1, &[Meaning::Glue]).is_some();
        let is_order = self.act == Act::Order && !self.verbs().is_empty() && !is_report;
        let is_state = |at: usize| {
            sentence.cues_at(at).intersects(Cues::DEGREE | Cues::DENIAL)
                && (sentence.phrase_at(at).end < clause.span.end || sentence.tokens[at].phrase_len > 1)
        };
        let ending = sentence.cues_at(last(clause.span));
        let is_closed = !is_after
            && ending.intersects(Cues::DONE | Cues::CLOSING)
            && (request.is_announced()
                || !request.opening.is_empty()
                || sentence.cues_at(request.core.start).is_empty());
        let is_plan = is_after && self.act_aside(clause, clause).0 == Act::Plan;
        let has_subject_last = !is_after && ending.contains(Cues::SUBJECT);
        is_order
            && self.act_of(clause).0 != Act::Hearsay
            && !has_subject_last
            && (clause.span.indices().any(is_state) || is_closed || is_plan)
    }

    /// What the act of `clause` means for the request.
    fn objection(&self, clause: &Clause, border: &Clause, is_after: bool) -> Option<Doubt> {
        let (sentence, analysis, profile) = (self.sentence(), self.command.analysis, self.profile);
        let (act, sign) = self.act_aside(clause, border);
        let cues = |span: Span| span.indices().fold(Cues::empty(), |all, at| all | sentence.cues_at(at));
        let rambles = profile.is_topic() && (profile.is_conversational || !border.joint.intersects(Cues::CONJUNCTION));
        let is_awaited = if is_after {
            clause.joint.intersects(Cues::AFTER | Cues::BEFORE)
        } else {
            clause.joint.contains(Cues::AFTER)
                || border.joint.contains(Cues::AWAITING)
                || sentence.tokens[clause.span.end - 1].has(Cues::CONSEQUENCE) && border.cut != Cut::Certain
                || border.joint.contains(Cues::THEN) && border.cut != Cut::Certain
        };
        let is_correction = is_after
            && cues(Span::new(clause.span.start, clause.core.start + 1)).intersects(Cues::CORRECTION)
            && !clause.opening.contains(Cues::CORRECTION | Cues::COURTESY);
        let verbs = clause.verbs(analysis);
        let is_own = |verb: &crate::analysis::Verb| {
            profile.verbs.contains(&verb.root)
                || verb.actions.intersects(profile.actions)
                || self.is_explained(verb.span.start)
        };
        let is_bare = || {
            let mut words = sentence.tokens[clause.core.indices()].iter().filter(|token| token.phrase_len > 0);
            words.all(|token| !token.is_content() || token.has(Cues::NEGATION))
        };
        let governed = || (sign + 1..clause.core.end).find(|at| !sentence.tokens[*at].actions.classes().is_empty());
        let forbids_own = || {
            governed().is_some_and(|at| {
                profile.verbs.contains(&sentence.root(at)) || sentence.tokens[at].actions.intersects(profile.actions)
            })
        };
        Some(match act {
            Act::Retraction if (is_after || clause.core.len() > sentence.phrase_at(sign).len()) && !rambles => {
                Doubt::Retracted
            }
            Act::Prohibition | Act::Condition
                if self.is_usual(clause, act, sign) || rambles && profile.is_conversational =>
            {
                return None;
            }
            Act::Condition => Doubt::Conditional,
            Act::Prohibition if is_bare() || forbids_own() && (is_after || verbs.is_empty()) => Doubt::Negated,
            _ if rambles && !border.joint.intersects(Cues::THEN | Cues::ALSO) => return None,
            _ if is_correction
                || is_after && self.restates_value(clause)
                || (is_after || self.command.earlier.is_some()) && act == Act::Denial && is_bare() =>
            {
                Doubt::Retracted
            }
            _ if is_awaited && !clause.joint.contains(Cues::BEFORE) => Doubt::Conditional,
            Act::Hearsay if !is_after && sentence.phrase_at(sign).end + 1 >= clause.core.end => Doubt::Told,
            Act::Prohibition if self.is_about_tool(clause) => Doubt::ProhibitionAside,
            _ if is_after && clause.joint.contains(Cues::BUT) => Doubt::Objection,
            Act::Order | Act::Permission if self.is_detail(clause) => return None,
            // "Send it back, I need a label": the same request twice.
            Act::Order | Act::Permission
                if verbs.iter().all(|verb| is_own(verb) || verb.actions.contains(crate::text::Actions::LIGHT))
                    && !border.joint.intersects(Cues::SEQUENCE | Cues::ALSO) =>
            {
                Doubt::UnmarkedOrder
            }
            Act::Order | Act::Permission
                if border.joint.intersects(Cues::CONJUNCTION)
                    || !sentence.tokens[clause.core.start].is_han() && !verbs.is_empty() =>
            {
                Doubt::SecondRequest
            }
            Act::Order | Act::Permission => Doubt::UnmarkedOrder,
            _ if border.joint.intersects(Cues::SEQUENCE | Cues::ALSO) && is_after => Doubt::SecondRequest,
            Act::Question | Act::Why if border.joint.contains(Cues::AND) && is_after => Doubt::SecondRequest,
            Act::Question | Act::Why => Doubt::QuestionAside,
            Act::Fragment | Act::Pleasantry => return None,
            _ if is_after => Doubt::AsideAfter,
            _ => Doubt::Aside,
        })
    }

    /// Whether `clause` puts another value in the place of one of the call's: "make it 3".
    fn restates_value(&self, clause: &Clause) -> bool {
        let is_other = |argument: &crate::args::Argument| {
            let others =
                mentions(&self.params()[argument.param].ty, self.command.analysis, self.candidate.hits, clause.core);
            others.iter().any(|other| !self.is_explained(other.span.start))
        };
        self.sentence().phrase(clause.core.start, &[Meaning::Instead]).is_some_and(|len| len > 1)
            && self.said().any(is_other)
    }

    fn is_about_tool(&self, clause: &Clause) -> bool {
        self.profile.is_named_in(self.sentence(), clause.core)
            || self.said().any(|argument| argument.span.overlaps(clause.core))
    }

    /// Background may fill a param that the request leaves empty. It must hold no value that is lost.
    fn check_background(&mut self, clause: &Clause, border: &Clause, is_after: bool) {
        let (sentence, analysis, hits) = (self.sentence(), self.command.analysis, self.candidate.hits);
        let tokens = &sentence.tokens[clause.span.indices()];
        let has_predicate = tokens.iter().any(|token| {
            token.has(Cues::DONE | Cues::CLOSING | Cues::REMARK | Cues::AUXILIARY | Cues::NEGATION)
                || !token.actions.is_empty()
        });
        let has_words = clause.core.indices().any(|at| {
            sentence.tokens[at].is_content()
                && sentence.tokens[at].cues.is_empty()
                && !analysis.marks(at).intersects(Marks::VALUE)
        });
        if border.cut != Cut::Certain && !is_after && !(has_predicate && has_words) {
            self.doubt(Doubt::UnfinishedAside, clause.core);
        }
        for (index, param) in self.params().iter().enumerate() {
            let own = self.candidate.arguments.iter().find(|argument| argument.param == index).copied();
            if let Some(argument) =
                own.filter(|argument| clause.span.covers(argument.span) && !argument.span.is_empty())
            {
                // "She made a 90k deal, good for her" asks for nothing.
                let is_asked = self.act.orders() || self.act.asks() || self.profile.is_read_only;
                self.doubt(
                    if !is_asked {
                        Doubt::Told
                    } else if param.required {
                        Doubt::RequiredFromAside
                    } else {
                        Doubt::OptionalFromAside
                    },
                    argument.span,
                );
            }
            let is_other = |mention: &&crate::args::Mention| {
                !mention.weak
                    && !mention.span.indices().any(|at| self.is_explained(at))
                    && own.is_none_or(|own| own.given != mention.given)
            };
            if let Some(other) = mentions(&param.ty, analysis, hits, clause.span).iter().find(is_other) {
                self.doubt(if own.is_some() { Doubt::OtherValueAside } else { Doubt::ValueLeftAside }, other.span);
            }
        }
        let has_open = |fits: fn(&crate::args::Type) -> bool| {
            self.params().iter().enumerate().any(|(index, param)| !self.is_filled(index) && fits(&param.ty))
        };
        let name = clause.core.indices().find(|at| {
            sentence.is_capitalised(*at)
                && !self.is_explained(*at)
                && !analysis.marks(*at).intersects(Marks::VALUE)
                && sentence.tokens[*at].cues.is_empty()
        });
        let writes = clause.act == Act::Order
            && has_open(crate::args::Type::is_free_text)
            && clause.verbs(analysis).iter().any(|verb| {
                verb.actions.contains(crate::text::Actions::CREATE)
                    && verb.actions.intersects(crate::text::Actions::SEND | crate::text::Actions::ADD)
            });
        let is_dictated = is_after && (clause.joint.contains(Cues::COLON) || writes);
        let has_text = self.params().iter().any(|param| param.ty.is_free_text());
        let name = name
            .filter(|_| has_open(crate::args::Type::is_free_text))
            .or((is_dictated && has_text).then_some(clause.core.start));
        if let Some(name) = name.or(self.dangling_lead(clause)) {
            self.doubt(Doubt::ValueLeftAside, Span::at(name));
        } else if has_open(|ty| ty.reader().is_none()) {
            self.doubt(Doubt::AsideMayHoldValue, clause.core);
        }
        if self.is_about_tool(clause) {
            self.doubt(if border.cut == Cut::Certain { Doubt::AsideOfTool } else { Doubt::CutOwnWords }, clause.core);
        }
        if clause.core.indices().any(|at| self.is_rivals(clause.core, at)) {
            self.doubt(Doubt::AsideOfRival, clause.core);
        }
    }
}
