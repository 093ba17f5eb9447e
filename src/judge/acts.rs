//! Is the request's act one that the tool takes?

use super::confidence::Evidence;
use super::{Doubt, Review};
use crate::analysis::{Act, Analysis, Clause, Marks};
use crate::text::{Cues, Span, hash_pair};

/// Names a negation or condition together with what it governs, so that an example with
/// "no longer want" teaches that phrase and does not excuse "don't cancel".
pub(super) fn negation(analysis: &Analysis, clause: &Clause, act: Act, sign: usize) -> Option<u64> {
    let (sentence, tokens) = (&analysis.sentence, &analysis.sentence.tokens);
    (act >= Act::Plan && !act.asks()).then_some(())?;
    let mut rest = sentence.phrase_at(sign).end..clause.core.end;
    let verb = rest
        .clone()
        .take_while(|at| !tokens[*at].has(Cues::DETERMINER))
        .find(|at| !tokens[*at].actions.classes().is_empty());
    let governed = verb.or_else(|| rest.find(|at| tokens[*at].is_content() || tokens[*at].has(Cues::WANT)));
    // 空调不要: what is negated came first.
    let governed = governed.filter(|_| matches!(act, Act::Denial | Act::Prohibition | Act::Plan)).unwrap_or(sign);
    Some(hash_pair(act as u64, sentence.root(governed)))
}

impl Review<'_> {
    /// The act of `clause`, with the words of arguments taken as mere words.
    pub(super) fn act_of(&self, clause: &Clause) -> (Act, usize) {
        let analysis = self.command.analysis;
        let is_text = |argument: &&crate::args::Argument| {
            self.params()[argument.param].ty.is_text() && argument.span.overlaps(clause.span)
        };
        if !self.said().any(|argument| is_text(&argument)) {
            return (clause.act, clause.sign);
        }
        // Nothing leads up to text that opens the request, so the 别 of 别查北京天气 is not its own.
        let opens = |text: Span| {
            text.start <= self.command.request().core.start && !analysis.marks(text.start).contains(Marks::QUOTED)
        };
        let is_grave = |at: usize| {
            self.sentence()
                .cues_at(at)
                .intersects(Cues::NEGATION | Cues::CONDITION | Cues::HEARSAY | Cues::WHY | Cues::REMARK)
        };
        clause.act_without(analysis, &|at| {
            self.said().filter(is_text).any(|text| text.span.has(at) && !(opens(text.span) && is_grave(at)))
        })
    }

    /// Whether the tool's examples have this very negation or condition.
    pub(super) fn is_usual(&self, clause: &Clause, act: Act, sign: usize) -> bool {
        negation(self.command.analysis, clause, act, sign).is_some_and(|key| self.profile.negations.contains(&key))
    }

    pub(super) fn check_act(&mut self) {
        let (request, profile) = (*self.command.request(), self.profile);
        let (act, sign) = self.act_of(&request);
        self.act = act;
        let is_spelled = self.candidate.matched.has(sign) && self.free_text().all(|text| !text.span.has(sign));
        let is_known = profile.acts.has(act);
        let is_complaint = is_known && profile.is_conversational && (profile.is_topic() || profile.is_read_only);
        let doubt = match act {
            _ if is_spelled => None,
            Act::Pleasantry | Act::Fragment | Act::Order => None,
            Act::Question if profile.is_read_only => {
                self.credit(Evidence::LookUp, 1.0);
                None
            }
            Act::Permission if profile.is_read_only || profile.acts.has(act) => None,
            Act::Permission => Some(Doubt::Permission),
            Act::Question | Act::Why
                if is_known && profile.is_conversational && self.params().is_empty() && !profile.is_read_only =>
            {
                None
            }
            Act::Question | Act::Why => Some(if is_known { Doubt::UsualQuestion } else { Doubt::Asked }),
            Act::Plan | Act::Done | Act::Statement | Act::Hedge | Act::Hearsay
                if self.is_usual(&request, act, sign) || is_known && (is_complaint || profile.tolerance > 0.5) =>
            {
                Some(Doubt::UsualStatement)
            }
            Act::Plan => Some(Doubt::Plan),
            Act::Done => Some(Doubt::Done),
            Act::Statement | Act::Hedge | Act::Hearsay => Some(Doubt::Told),
            _ if self.is_usual(&request, act, sign) => Some(Doubt::UsualNegation),
            Act::Denial | Act::Condition if is_complaint && profile.is_topic() => Some(Doubt::UsualNegation),
            Act::Prohibition if is_complaint && profile.is_topic() && sign > request.core.start => {
                Some(Doubt::UsualNegation)
            }
            Act::Denial | Act::Prohibition => Some(Doubt::Negated),
            Act::Condition => Some(Doubt::Conditional),
            Act::Retraction => Some(Doubt::Retracted),
        };
        let words = if act == Act::Permission { request.body } else { self.sentence().phrase_at(sign) };
        self.doubts.extend(doubt.map(|doubt| (doubt, words)));
    }
}

impl super::Profile {
    /// Whether the sentence forbids this tool or takes its request back, outside the text that `is_carried` by the call.
    pub fn is_ruled_out(&self, analysis: &Analysis, is_carried: impl Fn(&str) -> bool) -> bool {
        let sentence = &analysis.sentence;
        let mut is_ruled_out = false;
        for clause in analysis.clauses() {
            let is_usual =
                negation(analysis, clause, clause.act, clause.sign).is_some_and(|key| self.negations.contains(&key));
            let rest = Span::new(clause.sign, clause.core.end);
            let after = sentence.phrase_at(clause.sign).end..clause.core.end;
            let verb = after.clone().find(|at| !sentence.tokens[*at].actions.classes().is_empty());
            let is_own = |at: usize| self.knows(sentence, at) || sentence.tokens[at].actions.intersects(self.actions);
            let names_tool = verb.map_or_else(
                || self.is_named_in(sentence, clause.core) || after.clone().all(|at| !sentence.tokens[at].is_content()),
                is_own,
            );
            match clause.act {
                Act::Retraction | Act::Prohibition if is_usual || is_carried(sentence.written(rest)) => {}
                Act::Retraction => is_ruled_out = true,
                Act::Prohibition => is_ruled_out |= names_tool,
                // A later request stands: "don't stop nginx, stop redis".
                act if !act.tells() => is_ruled_out = false,
                _ => {}
            }
        }
        is_ruled_out
    }
}
