//! Takes a tier's candidates for one command to the judge, and keeps the best verdict.

use std::cell::RefCell;

use super::Scope;
use crate::analysis::Analysis;
use crate::args::{Argument, Arguments, Given, is_listed_period, mentions};
use crate::catalog::ToolId;
use crate::judge::{Calls, Candidate, Command, Doubt, Features, Judge, Reason, Refusal, Support, Verdict};
use crate::text::Span;

pub struct Contest<'a> {
    pub analysis: &'a Analysis<'a>,
    pub scope: Scope<'a>,
    /// None while the sentence is only tried whole, for what its author has spelled out.
    pub command: Option<Command<'a>>,
    /// The least confidence of a call.
    pub threshold: f32,
    minutes: Option<&'a RefCell<Vec<Minute>>>,
    /// The different readings that the judge has allowed.
    allowed: Vec<Calls>,
    refusal: Refusal,
    /// A match had free text, which only a review can allow.
    pub wants_review: bool,
}

/// What was noted of one review, for an explanation or to fit weights on.
#[derive(Clone, Debug)]
pub struct Minute {
    pub tool: ToolId,
    pub confidence: f32,
    pub doubts: Vec<(Doubt, Span)>,
    /// None if weights had no say.
    pub features: Option<Features>,
    pub calls: Calls,
    /// The command was the whole sentence.
    pub is_whole: bool,
}

impl Minute {
    /// Whether it would have answered the whole sentence.
    pub fn is_whole_call(&self) -> bool {
        self.is_whole && self.calls.first().is_some_and(|call| call.is_complete())
    }
}

impl<'a> Contest<'a> {
    pub fn new(analysis: &'a Analysis<'a>, scope: Scope<'a>, command: Option<Command<'a>>, threshold: f32) -> Self {
        let refusal = Refusal::because(Reason::NoPattern);
        Self { analysis, scope, command, threshold, minutes: None, allowed: Vec::new(), refusal, wants_review: false }
    }

    /// Has each review noted in `minutes`.
    pub fn with_minutes(self, minutes: Option<&'a RefCell<Vec<Minute>>>) -> Self {
        Self { minutes, ..self }
    }

    /// Enters what a template or pattern made of the words `matched`.
    pub fn enter_match(&mut self, tool: ToolId, arguments: Arguments, matched: Span, is_spelled_out: bool) {
        let hits = self.analysis.hits();
        let params = &self.scope.catalog[tool].signature.params;
        // A slot takes any words. Those around an id are for the fuzzy tier; a faulty id is for the binder to report.
        let is_no_id = |argument: &Argument| match (&params[argument.param].ty.pattern, argument.given) {
            (Some(pattern), Given::Text(text)) if !argument.span.is_empty() && pattern.is_exceeded_by(text) => {
                !text.contains(|c: char| c.is_ascii_digit())
                    || !mentions(&params[argument.param].ty, self.analysis, hits, argument.span).is_empty()
            }
            _ => false,
        };
        if arguments
            .iter()
            .any(|value| is_no_id(value) || is_listed_period(params, self.analysis, value.given, value.span))
        {
            return;
        }
        match self.command {
            Some(_) => {
                _ = self.enter(Candidate { tool, arguments, matched, support: Support::MATCHED, hits, mended: &[] })
            }
            None if is_spelled_out => {
                self.record(Judge::bind(self.scope.catalog, tool, &arguments, self.analysis, hits))
            }
            None => self.wants_review = true,
        }
    }

    /// Returns whether the judge has ruled it out, whatever the evidence.
    pub fn enter(&mut self, candidate: Candidate) -> bool {
        let Some(command) = self.command else { return true };
        let review = self.scope.judge.review(self.scope.catalog, command, candidate);
        if let Some(minutes) = self.minutes {
            let Candidate { tool, arguments, hits, .. } = &review.candidate;
            minutes.borrow_mut().push(Minute {
                tool: *tool,
                confidence: review.confidence(),
                doubts: review.doubts.to_vec(),
                features: (!review.is_vetoed() && review.tolerance() == 0.0).then(|| review.features()),
                calls: Judge::bind(self.scope.catalog, *tool, arguments, self.analysis, hits).unwrap_or_default(),
                is_whole: command.is_everything(),
            });
        }
        // Wording a refusal costs more than weighing it.
        let is_outdone = || self.refusal.reason != Reason::NoPattern && review.nearness() <= self.refusal.nearness;
        if review.confidence() >= self.threshold || !is_outdone() {
            self.record(review.verdict(self.threshold));
        }
        review.is_vetoed()
    }

    pub fn record(&mut self, verdict: Verdict) {
        match verdict {
            Ok(calls) => match self.allowed.iter_mut().find(|other| are_same(other, &calls)) {
                Some(same) if same[0].confidence < calls[0].confidence => *same = calls,
                Some(_) => {}
                None => self.allowed.push(calls),
            },
            // Words that stand for several list values allow a call with each.
            Err(tie) if tie.reason == Reason::CloseTie => {
                self.allowed.extend(tie.proposed.into_iter().map(|call| [call].into()))
            }
            Err(refusal) if self.refusal.reason == Reason::NoPattern || refusal.nearness > self.refusal.nearness => {
                self.refusal = refusal
            }
            Err(_) => {}
        }
    }

    /// Whether a complete call has been allowed.
    pub fn is_won(&self) -> bool {
        self.allowed.iter().any(|calls| calls[0].is_complete())
    }

    /// How many readings have been allowed, complete or not.
    pub fn count(&self) -> usize {
        self.allowed.len()
    }

    /// Of matches, any complete one beats those that lack an argument.
    pub fn drop_incomplete(&mut self) {
        if self.is_won() {
            self.allowed.retain(|calls| calls[0].is_complete());
        } else {
            self.allowed.truncate(1);
        }
    }

    /// The surest reading, or a tie if another is about as sure.
    pub fn verdict(mut self) -> Verdict {
        /// A reading with this many times the chance of being wrong is no rival.
        const CLEAR_LEAD: f32 = 2.0;
        self.allowed.sort_by(|a, b| b[0].confidence.total_cmp(&a[0].confidence));
        let Some(risk) = self.allowed.first().map(|best| 1.0 - best[0].confidence) else { return Err(self.refusal) };
        self.allowed.retain(|calls| 1.0 - calls[0].confidence <= CLEAR_LEAD * risk);
        match self.allowed.len() {
            1 => Ok(self.allowed.remove(0)),
            _ if self.allowed.iter().any(|calls| calls.len() > 1) => Err(Refusal::because(Reason::UnsurePart)),
            _ => Err(Refusal {
                proposed: self.allowed.into_iter().flatten().collect(),
                nearness: 2.0,
                ..Refusal::because(Reason::CloseTie)
            }),
        }
    }
}

fn are_same(a: &Calls, b: &Calls) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same_call(b))
}
