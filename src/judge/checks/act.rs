//! Is the request's act one that the tool takes?

use crate::analysis::{Act, Clause, Marks};
use crate::judge::confidence::Evidence;
use crate::judge::{Doubt, Review};
use crate::text::{Cues, Span};

/// Words that change what is done with the verb after them.
const GOVERNING: Cues = Cues::any(&[Cues::NEGATION, Cues::CONDITION, Cues::HEARSAY, Cues::WHY]);

impl Review<'_> {
    /// The act of `clause` and the token that shows it, with the words of text arguments taken as mere words.
    pub(super) fn act_of(&self, clause: &Clause) -> (Act, usize) {
        let texts = self.said().filter(|text| self.type_of(text).is_text() && text.span.overlaps(clause.span));
        if texts.clone().next().is_none() {
            return (clause.act, clause.sign);
        }
        let is_hidden = |at: usize| texts.clone().any(|text| text.span.has(at) && !self.shows_through(text.span, at));
        clause.act_without(self.analysis, &is_hidden)
    }

    /// Whether token `at` of `text` belongs to the sentence: the 别 of 别查北京天气, the 不用 of 电梯不用报修.
    fn shows_through(&self, text: Span, at: usize) -> bool {
        let (sentence, core) = (self.sentence, self.request.core);
        let opens = text.start <= core.start && sentence.has(at, GOVERNING | Cues::REMARK);
        let governs_next = sentence.has(at, GOVERNING)
            && sentence.phrase_at(at).end == text.end
            && text.end < core.end
            && sentence.tokens[text.end].is_imperative();
        (opens || governs_next) && !self.analysis.marks(text.start).contains(Marks::QUOTED)
    }

    pub(super) fn check_act(&mut self) {
        let (act, sign) = self.act_of(self.request);
        self.act = act;
        let is_spelled_out = self.candidate.matched.has(sign) && self.free_text().all(|text| !text.span.has(sign));
        if is_spelled_out {
            return;
        }
        if act == Act::Question && self.profile.is_read_only {
            self.credit(Evidence::LookUp, 1.0);
        } else if let Some(doubt) = self.doubt_of_act(act, sign) {
            self.doubt(doubt, if act == Act::Permission { self.request.body } else { self.sentence.phrase_at(sign) });
        }
    }

    fn doubt_of_act(&self, act: Act, sign: usize) -> Option<Doubt> {
        let profile = self.profile;
        let is_known = profile.acts.has(act);
        let is_complaint = is_known && profile.is_conversational();
        let is_usual = || profile.has_negation(self.analysis, self.request, (act, sign));
        let may_tell =
            is_complaint && (profile.is_topic() || profile.is_read_only) || is_known && profile.tolerance > 0.5;
        Some(match act {
            Act::Pleasantry | Act::Fragment | Act::Order => return None,
            Act::Permission if is_known || profile.is_read_only => return None,
            Act::Permission => Doubt::Permission,
            Act::Question | Act::Why if is_complaint && self.params.is_empty() && !profile.is_read_only => return None,
            Act::Question | Act::Why if is_known => Doubt::UsualQuestion,
            Act::Question | Act::Why => Doubt::Asked,
            Act::Plan | Act::Done | Act::Statement | Act::Hedge | Act::Hearsay if may_tell || is_usual() => {
                Doubt::UsualStatement
            }
            Act::Plan => Doubt::Plan,
            Act::Done => Doubt::Done,
            Act::Statement | Act::Hedge | Act::Hearsay => Doubt::Told,
            _ if is_usual() => Doubt::UsualNegation,
            Act::Denial | Act::Condition if is_complaint && profile.is_topic() => Doubt::UsualNegation,
            // "I don't know my PIN" forbids nothing.
            Act::Prohibition if is_complaint && profile.is_topic() && sign > self.request.core.start => {
                Doubt::UsualNegation
            }
            Act::Denial | Act::Prohibition => Doubt::Negated,
            Act::Condition => Doubt::Conditional,
            Act::Retraction => Doubt::Retracted,
        })
    }
}
