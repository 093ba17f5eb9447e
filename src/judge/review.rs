//! One candidate before the judge, and the questions that every check asks about it.

use smallvec::SmallVec;

use super::confidence::{EVIDENCE, Evidence};
use super::profile::{Usage, frame, telling_key};
use super::{Candidate, Command, Doubt, Judge, Profile};
use crate::analysis::{Act, Analysis, Clause, Verbs};
use crate::args::{Argument, Given, Mention, Param, Type, mentions};
use crate::catalog::{Catalog, Tool};
use crate::text::{Meaning, Sentence, Span, mended_word};

pub struct Review<'a> {
    pub(super) judge: &'a Judge,
    pub(super) catalog: &'a Catalog,
    pub(super) tool: &'a Tool,
    pub(super) params: &'a [Param],
    pub(super) profile: &'a Profile,
    pub(super) analysis: &'a Analysis<'a>,
    pub(super) sentence: &'a Sentence<'a>,
    pub(super) command: Command<'a>,
    pub(super) request: &'a Clause,
    pub candidate: Candidate<'a>,
    /// The request's act and verbs, with the candidate's free text taken as mere text.
    pub(super) act: Act,
    pub(super) verbs: Verbs,
    /// It has no action of its own, and repeats the earlier command's: "…and the hallway off".
    pub(super) is_elliptical: bool,
    /// From the first to the last of the values that make its range, if they have been read as one.
    pub(super) range: Span,
    pub(super) evidence: [f32; EVIDENCE],
    pub doubts: SmallVec<[(Doubt, Span); 6]>,
}

impl<'a> Review<'a> {
    pub(super) fn new(judge: &'a Judge, catalog: &'a Catalog, command: Command<'a>, candidate: Candidate<'a>) -> Self {
        let (tool, request) = (&catalog[candidate.tool], command.request());
        Self {
            judge,
            catalog,
            tool,
            params: &tool.signature.params,
            profile: &judge[candidate.tool],
            analysis: command.analysis,
            sentence: &command.analysis.sentence,
            command,
            request,
            candidate,
            act: request.act,
            verbs: Verbs::new(),
            is_elliptical: false,
            range: Span::default(),
            evidence: [0.0; EVIDENCE],
            doubts: SmallVec::new(),
        }
    }

    pub(super) fn doubt(&mut self, doubt: Doubt, words: Span) {
        self.doubts.push((doubt, words));
    }

    pub(super) fn doubt_if(&mut self, holds: bool, doubt: Doubt, words: Span) {
        self.doubts.extend(holds.then_some((doubt, words)));
    }

    pub(super) fn credit(&mut self, evidence: Evidence, amount: f32) {
        self.evidence[evidence as usize] = self.evidence[evidence as usize].max(amount);
    }

    pub(super) fn has_evidence(&self, evidence: Evidence) -> bool {
        self.evidence[evidence as usize] > 0.0
    }

    /// How far its doubts are waived. A template owes nothing to the classifier, so it has no such claim.
    pub fn tolerance(&self) -> f32 {
        let is_greeting = self.request.act == Act::Pleasantry && self.profile.acts.has(Act::Pleasantry);
        match () {
            () if self.candidate.support.is_verbatim || is_greeting => 1.0,
            () if self.candidate.matched.is_empty() => self.profile.tolerance,
            () => 0.0,
        }
    }

    /// The arguments that the sentence spells out.
    pub(super) fn said(&self) -> impl Iterator<Item = &Argument<'a>> + Clone {
        self.candidate.arguments.iter().filter(|argument| !argument.span.is_empty())
    }

    pub(super) fn says_in(&self, span: Span) -> bool {
        self.said().any(|argument| argument.span.overlaps(span))
    }

    pub(super) fn type_of(&self, argument: &Argument) -> &'a Type {
        &self.params[argument.param].ty
    }

    pub(super) fn free_text(&self) -> impl Iterator<Item = &Argument<'a>> {
        self.said().filter(|argument| self.is_free_text(argument))
    }

    /// A template may fill a text param from a list.
    pub(super) fn is_free_text(&self, argument: &Argument) -> bool {
        self.type_of(argument).is_free_text() && matches!(argument.given, Given::Text(_))
    }

    pub(super) fn is_filled(&self, param: usize) -> bool {
        self.candidate.arguments.iter().any(|argument| argument.param == param)
    }

    /// The params that have no argument.
    pub(super) fn open_params(&self) -> impl Iterator<Item = (&'a Param, &'a Usage)> {
        let all = self.params.iter().zip(&self.profile.params).enumerate();
        all.filter(|(index, _)| !self.is_filled(*index)).map(|(_, open)| open)
    }

    pub(super) fn mentions(&self, ty: &Type, within: Span) -> Vec<Mention<'a>> {
        mentions(ty, self.analysis, self.candidate.hits, within)
    }

    /// Whether token `at` is part of an argument, or of what the author's own template matched.
    pub(super) fn is_explained(&self, at: usize) -> bool {
        self.candidate.matched.has(at)
            || self.candidate.arguments.iter().any(|argument| argument.span.has(at))
            || self.joins_range(at)
    }

    /// Whether token `at` is the "from", "until" or "starting" of its range.
    fn joins_range(&self, at: usize) -> bool {
        const JOINTS: [Meaning; 3] = [Meaning::To, Meaning::Starting, Meaning::Bound];
        let is_near =
            !self.range.is_empty() && Span::new(self.range.start.saturating_sub(3), self.range.end + 2).has(at);
        if !is_near || at >= self.sentence.tokens.len() {
            return false;
        }
        let start = self.sentence.phrase_start(at);
        self.sentence.phrase(start, &JOINTS).is_some_and(|len| {
            let is_dated = |argument: &&Argument| self.range.covers(argument.span);
            self.said()
                .filter(is_dated)
                .any(|date| date.span.end == start || (start + len..=start + len + 1).contains(&date.span.start))
        })
    }

    pub(super) fn clause_of(&self, at: usize) -> &'a Clause {
        self.command.clauses.iter().find(|clause| clause.span.has(at)).unwrap_or(self.request)
    }

    /// Whether the words around the arguments are those of an example.
    pub(super) fn has_known_frame(&self) -> bool {
        let span = if self.candidate.support.is_verbatim {
            self.command.whole()
        } else {
            self.command.span(self.command.with_details())
        };
        self.profile.frames.contains(&frame(self.sentence, span, &self.candidate.arguments))
    }

    /// Whether the word at `at` is a few other tools', and not this one's.
    pub(super) fn is_rivals(&self, span: Span, at: usize) -> bool {
        const FEW: u32 = 3;
        let key = telling_key(self.sentence, span, at).filter(|key| !self.profile.has(*key));
        key.and_then(|key| self.judge.owners.get(&key)).is_some_and(|owners| *owners <= FEW)
    }

    /// The request's verbs outside its free text. A mistyped first word counts as the verb that it was mended to.
    pub(super) fn find_verbs(&self) -> Verbs {
        let mut verbs = self.request.verbs(self.analysis);
        if verbs.is_empty()
            && !self.candidate.mended.is_empty()
            && let Some(at) = self.request.first_word(self.analysis)
            && let Some(word) = mended_word(self.candidate.mended, at)
        {
            verbs.extend(self.request.mended_verb(self.sentence, at, word));
        }
        verbs.retain(|verb| self.free_text().all(|text| !text.span.has(verb.span.start)));
        verbs
    }
}
