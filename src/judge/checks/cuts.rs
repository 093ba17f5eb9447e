//! Where no punctuation parts an aside from the request, is it a clause of its own, or the request's subject or object?

use super::asides::Aside;
use crate::analysis::{Act, Clause, Cut, Marks};
use crate::judge::{Doubt, Review};
use crate::text::Cues;

impl Review<'_> {
    pub(super) fn doubt_of_cut(&self, aside: &Aside) -> Option<Doubt> {
        Some(match aside.border.cut {
            Cut::Certain => return None,
            _ if !self.stands_alone(aside) || self.dangles(aside) => Doubt::NoClause,
            // 我不申请|退款.
            _ if !aside.is_after && aside.act == Act::Denial && self.ends_in_verb(aside.clause) => Doubt::NoClause,
            _ if self.is_whole_order() && self.gives_a_state(aside) => Doubt::ClearCut,
            Cut::Likely => Doubt::LikelyCut,
            Cut::Possible => Doubt::PossibleCut,
        })
    }

    /// Whether the aside says something, and the request asks for something without it.
    fn stands_alone(&self, Aside { clause, border, is_after, act, .. }: &Aside) -> bool {
        let is_word = |at: &usize| self.sentence.is_content(*at) && !self.analysis.marks(*at).intersects(Marks::VALUE);
        let words = clause.core.indices().filter(is_word).count();
        let is_clear = border.cut == Cut::Likely && !self.says_in(clause.span);
        let says_something = if act.tells() || *act >= Act::Prohibition {
            words > 0
        } else {
            // 孩子在睡觉把温度调高, where only the 把 shows that a request begins.
            !is_after && is_clear && self.sentence.is_han(clause.core.start) && words >= 3
        };
        let is_asked = self.request.is_announced()
            || self.act == Act::Question
            || self.act <= Act::Permission && !self.request.verbs(self.analysis).is_empty()
            || self.candidate.matched.covers(self.request.core);
        says_something && (is_asked || is_clear)
    }

    /// Whether the aside ends in a word that needs more: "the", 的, 已经.
    fn dangles(&self, aside: &Aside) -> bool {
        let end = aside.clause.span.end - 1;
        let last = &self.sentence.tokens[self.sentence.phrase_start(end)];
        last.has(Cues::DETERMINER | Cues::PREPOSITION) && !last.has(Cues::REFERENCE | Cues::PARTICLE)
            || self.sentence.is_glue(end)
            || last.is_han() && last.has(Cues::REMARK | Cues::HEARSAY | Cues::NEGATION) && !last.has(Cues::DONE)
    }

    /// Whether `clause` has a verb of the tool's, with no object of its own.
    fn ends_in_verb(&self, clause: &Clause) -> bool {
        clause
            .verbs(self.analysis)
            .last()
            .is_some_and(|verb| self.profile.does(verb) && verb.span.end + 1 >= clause.span.end)
    }

    /// Whether the request has its own verb, and does not end as a report does: 小王把暖气打开了.
    fn is_whole_order(&self) -> bool {
        let (sentence, request) = (self.sentence, self.request);
        let is_done = request.core.end == request.span.end
            && sentence.has(sentence.phrase_start(request.span.end - 1), Cues::DONE);
        self.act == Act::Order && !self.verbs.is_empty() && !is_done && !sentence.is_glue(request.core.end - 1)
    }

    /// Whether the aside says how things are, and is over: the 老人怕冷 of 老人怕冷把暖气打开.
    fn gives_a_state(&self, Aside { clause, is_after, act, .. }: &Aside) -> bool {
        let (sentence, request) = (self.sentence, self.request);
        let is_predicate = |at: usize| {
            let says_of_what = sentence.phrase_at(at).end < clause.span.end || sentence.tokens[at].phrase_len > 1;
            // The 太 of 太原 is none.
            let is_sure =
                !sentence.has(at, Cues::SYLLABLE) || self.free_text().all(|text| text.span.end != clause.span.start);
            sentence.has(at, Cues::DEGREE | Cues::DENIAL) && says_of_what && is_sure
        };
        let ending = sentence.cues_at(sentence.phrase_start(clause.span.end - 1));
        let opens_anew = !request.opening.is_empty() || sentence.cues_at(request.core.start).is_empty();
        let is_over =
            if *is_after { *act == Act::Plan } else { ending.intersects(Cues::DONE | Cues::CLOSING) && opens_anew };
        let has_subject_last = !is_after && ending.contains(Cues::SUBJECT);
        *act != Act::Hearsay && !has_subject_last && (is_over || clause.span.indices().any(is_predicate))
    }
}
