//! What the judge says of a candidate: calls, or a refusal.

use smallvec::SmallVec;

use super::{Candidate, Doubt, Judge, MOST_CALLS, Reason, Review, Support};
use crate::analysis::{Analysis, Context};
use crate::args::{Args, Argument, Arguments, Bound, Invalid, bind};
use crate::catalog::{Catalog, Tool, ToolId};
use crate::text::Span;

/// One call, or one for each value in "restart nginx and redis".
pub type Calls = SmallVec<[BoundCall; 1]>;
pub type Verdict = Result<Calls, Refusal>;

/// A call that has been through the binder. It may still lack an argument.
#[derive(Clone, Debug, PartialEq)]
pub struct BoundCall {
    pub tool: ToolId,
    pub bound: Bound,
    /// The chance that the whole call is right.
    pub confidence: f32,
    /// Where the sentence gives each param.
    pub spans: Vec<(usize, Span)>,
    /// Among the calls of its sentence, the places of those that must finish first.
    pub after: Vec<usize>,
}

impl BoundCall {
    pub fn new(tool: ToolId, arguments: &[Argument], analysis: &Analysis, catalog: &Catalog) -> Result<Self, Invalid> {
        let bound = bind(&catalog[tool].signature, arguments, analysis)?;
        let said = arguments.iter().filter(|argument| !argument.span.is_empty());
        Ok(Self {
            bound,
            spans: said.map(|argument| (argument.param, argument.span)).collect(),
            ..Self::bare(tool, 1.0)
        })
    }

    /// From a host's or a stored call's arguments. Null is as good as absent, unless the param takes it.
    pub fn from_json(tool: ToolId, args: &Args, catalog: &Catalog, context: Context) -> Result<Self, Invalid> {
        let Tool { name: tool_name, signature, .. } = &catalog[tool];
        let (mut arguments, mut others) = (Arguments::new(), Args::new());
        for (name, value) in args {
            match signature.find(name) {
                Ok(param) if value.is_null() && !signature.params[param].ty.nullable => {}
                Ok(param) => arguments.push(Argument::json(param, value)),
                Err(_) if signature.is_open => drop(others.insert(name.clone(), value.clone())),
                Err(_) if value.is_null() => {}
                Err(advice) => {
                    return Err(Invalid::Wrong(format!("`{tool_name}` has no param `{name:.64}`; {advice}")));
                }
            }
        }
        let mut call = Self::new(tool, &arguments, &Analysis::new("", context), catalog)?;
        if !others.is_empty() {
            call.bound.args.extend(others);
            call.bound.validate(signature)?;
        }
        Ok(call)
    }

    /// The tool alone, when its arguments cannot be trusted.
    pub fn bare(tool: ToolId, confidence: f32) -> Self {
        Self { tool, bound: Bound::default(), confidence, spans: Vec::new(), after: Vec::new() }
    }

    pub fn is_complete(&self) -> bool {
        self.bound.missing.is_empty()
    }

    pub fn is_same_call(&self, other: &Self) -> bool {
        self.tool == other.tool && self.bound == other.bound
    }

    pub fn says(&self, param: usize) -> bool {
        self.spans.iter().any(|(said, _)| *said == param)
    }
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub reason: Reason,
    /// The words at fault, and what an author could add.
    pub detail: Option<String>,
    /// What would have been said: the sure tool whose arguments are not, or the readings that tie.
    pub proposed: Vec<BoundCall>,
    /// How near the candidate came. Of several refusals, the nearest is reported.
    pub nearness: f32,
}

impl Refusal {
    pub fn because(reason: Reason) -> Self {
        Self { reason, detail: None, proposed: Vec::new(), nearness: 0.0 }
    }

    pub fn detailed(reason: Reason, detail: impl ToString) -> Self {
        Self { detail: Some(detail.to_string()), ..Self::because(reason) }
    }

    pub fn of_doubt(doubt: Doubt, words: &str, tool: &Tool) -> Self {
        let advice = doubt.advice().replace("{tool}", &format!("`{}`", tool.name));
        Self::detailed(doubt.reason(), format!("\"{words:.80}\" {advice}"))
    }

    pub fn too_many_calls() -> Self {
        Self::detailed(Reason::TooManyCalls, format!("a sentence may hold {MOST_CALLS} calls"))
    }
}

impl Review<'_> {
    /// How near it came to a call, for choosing among refusals.
    pub fn nearness(&self) -> f32 {
        self.candidate.support.chance + self.confidence()
    }

    /// The calls, if the review leaves them as sure as `threshold`.
    pub fn verdict(&self, threshold: f32) -> Verdict {
        let (confidence, chance) = (self.confidence(), self.candidate.support.chance);
        let near = |refusal: Refusal| Refusal { nearness: self.nearness(), ..refusal };
        let bound = || {
            let Candidate { tool, arguments, hits, .. } = &self.candidate;
            let mut calls = Judge::bind(self.catalog, *tool, arguments, self.analysis, hits)?;
            calls.iter_mut().for_each(|call| call.confidence = confidence);
            Ok(calls)
        };
        // A missing argument may be among the words that were not understood, so a later tier gets its turn.
        let lacking =
            |proposed: Vec<BoundCall>| near(Refusal { proposed, ..Refusal::because(Reason::MissingArguments) });
        if confidence >= threshold {
            let calls = bound().map_err(near)?;
            let has_unknown = self.doubts.iter().any(|(doubt, _)| doubt.reason() == Reason::UnexplainedWords);
            return if has_unknown && !calls[0].is_complete() { Err(lacking(calls.into_vec())) } else { Ok(calls) };
        }
        let mut refusal = near(self.refusal(threshold));
        let is_half = self.doubts.iter().any(|(doubt, _)| *doubt == Doubt::SecondRequest);
        if chance >= threshold && refusal.reason.is_about_arguments() && !is_half {
            refusal.proposed = bound().map_or_else(|refusal| refusal.proposed, Calls::into_vec);
            let is_open = matches!(&refusal.proposed[..], [call] if !call.is_complete());
            if is_open && refusal.reason == Reason::UnexplainedWords && !self.is_vetoed() {
                refusal.reason = Reason::MissingArguments;
            }
        }
        Err(refusal)
    }

    /// Names the gravest doubt, with its words and its remedy.
    fn refusal(&self, threshold: f32) -> Refusal {
        /// Below this chance of the tool, what else is wrong is beside the point.
        const PLAUSIBLE: f32 = 0.5;
        /// From this chance on, an author may want to hear which tool came nearest.
        const NEAR: f32 = 0.2;
        let Support { chance, tagging, .. } = self.candidate.support;
        let is_cause = |doubt: Doubt| doubt.is_veto() || chance >= threshold || self.profile.tolerance < 0.5;
        match self.gravest().filter(|(doubt, _)| chance >= PLAUSIBLE && is_cause(*doubt)) {
            Some((doubt, words)) => self.refusal_for(doubt, words),
            None if chance >= threshold && tagging < 0.99 => self.refusal_for(Doubt::NewTextStart, self.request.core),
            None if chance >= NEAR => self.refusal_for(Doubt::Behind, self.request.core),
            None => Refusal::because(Reason::LowConfidence),
        }
    }

    pub fn refusal_for(&self, doubt: Doubt, words: Span) -> Refusal {
        Refusal::of_doubt(doubt, self.sentence.written(words), self.tool)
    }
}
