//! The one place where a call is allowed or refused, whichever tier proposed it.
//!
//! The judge reviews a candidate against the sentence and against how its tool is usually asked for. Each file
//! looks at one side of it, and notes evidence and doubts; `confidence` weighs them.

mod action;
mod acts;
mod asides;
mod candidate;
mod completion;
mod confidence;
mod doubt;
mod profile;
mod reason;
mod roles;
mod text;
mod verdict;
mod words;

use foldhash::HashMap;
use rayon::prelude::*;
use smallvec::SmallVec;

pub use candidate::{Candidate, Command, Support};
pub use confidence::{Features, Weights};
pub use doubt::Doubt;
pub use profile::Profile;
pub use reason::Reason;
pub use roles::is_percent;
pub use verdict::{BoundCall, Calls, Refusal, Verdict};

use crate::analysis::{Act, Context};
use crate::args::{Argument, Given, Param};
use crate::catalog::{Catalog, Lessons, Tool, ToolId};
use crate::text::{Sentence, Span};
use confidence::{EVIDENCE, Evidence};

/// The most calls that one sentence may ask for.
pub const MOST_CALLS: usize = 16;

#[derive(Debug)]
pub struct Judge {
    profiles: Vec<Profile>,
    /// For each word, how many tools have it.
    owners: HashMap<u64, u32>,
}

impl std::ops::Index<ToolId> for Judge {
    type Output = Profile;

    fn index(&self, tool: ToolId) -> &Profile {
        &self.profiles[tool.0]
    }
}

/// One candidate, and what counts for and against it.
pub struct Review<'a> {
    judge: &'a Judge,
    catalog: &'a Catalog,
    tool: &'a Tool,
    profile: &'a Profile,
    command: Command<'a>,
    pub candidate: Candidate<'a>,
    /// The request's act, with the candidate's free text taken as text.
    act: Act,
    /// It has no action of its own, and repeats the earlier command's: "…and the hallway off".
    is_elliptical: bool,
    evidence: [f32; EVIDENCE],
    pub doubts: SmallVec<[(Doubt, Span); 6]>,
}

impl Judge {
    pub fn new(catalog: &Catalog, lessons: &[Lessons], context: Context) -> Self {
        let profiles =
            catalog.tools.par_iter().zip(lessons).map(|(tool, lessons)| Profile::new(tool, lessons, context));
        let mut judge = Self { profiles: profiles.collect(), owners: HashMap::default() };
        Profile::share_tolerance(&mut judge.profiles);
        judge.profiles.iter().flat_map(Profile::words).for_each(|word| *judge.owners.entry(word).or_default() += 1);
        judge
    }

    pub fn review<'a>(&'a self, catalog: &'a Catalog, command: Command<'a>, candidate: Candidate<'a>) -> Review<'a> {
        let (tool, profile) = (&catalog[candidate.tool], &self[candidate.tool]);
        let (act, evidence, doubts) = (command.request().act, [0.0; EVIDENCE], SmallVec::new());
        let mut review = Review {
            judge: self,
            catalog,
            tool,
            profile,
            command,
            candidate,
            act,
            is_elliptical: false,
            evidence,
            doubts,
        };
        review.complete();
        if !review.candidate.support.is_verbatim {
            review.weigh_support();
            review.check_act();
            review.check_asides();
            review.check_action();
            review.check_roles();
            review.check_text();
            review.check_words();
        }
        review
    }
}

impl<'a> Review<'a> {
    fn sentence(&self) -> &'a Sentence<'a> {
        &self.command.analysis.sentence
    }

    fn params(&self) -> &'a [Param] {
        &self.tool.signature.params
    }

    fn doubt(&mut self, doubt: Doubt, words: Span) {
        self.doubts.push((doubt, words));
    }

    fn credit(&mut self, evidence: Evidence, amount: f32) {
        self.evidence[evidence as usize] = self.evidence[evidence as usize].max(amount);
    }

    /// The arguments that the sentence spells out.
    fn said(&self) -> impl Iterator<Item = &Argument<'a>> {
        self.candidate.arguments.iter().filter(|argument| !argument.span.is_empty())
    }

    fn free_text(&self) -> impl Iterator<Item = &Argument<'a>> {
        self.said().filter(|argument| self.is_free_text(argument))
    }

    /// A template may fill a text param from a list.
    fn is_free_text(&self, argument: &Argument) -> bool {
        self.params()[argument.param].ty.is_free_text() && matches!(argument.given, Given::Text(_))
    }

    fn is_filled(&self, param: usize) -> bool {
        self.candidate.arguments.iter().any(|argument| argument.param == param)
    }

    /// Whether token `index` is part of an argument, or of what the author's own template matched.
    fn is_explained(&self, index: usize) -> bool {
        self.candidate.matched.has(index) || self.said().any(|argument| argument.span.has(index))
    }

    /// How far its doubts are waived. A template owes nothing to the classifier, so it has no such claim.
    pub fn tolerance(&self) -> f32 {
        match self.candidate.support.is_verbatim {
            true => 1.0,
            false if self.command.request().act == Act::Pleasantry && self.profile.acts.has(Act::Pleasantry) => 1.0,
            false if self.candidate.matched.is_empty() => self.profile.tolerance,
            false => 0.0,
        }
    }

    fn weigh_support(&mut self) {
        /// The command before it has shown the tool.
        const REPEATED: Support =
            Support { score: 1.0, lead: 1.0, frame_lead: 1.0, whole_lead: 1.0, open_lead: 1.0, ..Support::MATCHED };
        let Support { score, lead, frame_lead, whole_lead, open_lead, tagging, .. } =
            if self.is_elliptical { REPEATED } else { self.candidate.support };
        let frame =
            profile::frame(self.sentence(), self.command.span(self.command.with_details()), &self.candidate.arguments);
        let is_known = self.candidate.matched.is_empty() && self.profile.frames.contains(&frame);
        // Then only the words of arguments can have drawn the classifier elsewhere.
        let [score, lead, whole_lead] = [score, lead, whole_lead].map(|own| if is_known { own.max(0.0) } else { own });
        for (evidence, amount) in [
            (Evidence::KnownFrame, f32::from(is_known)),
            (Evidence::Base, 1.0),
            (Evidence::Matched, f32::from(!self.candidate.matched.is_empty())),
            (Evidence::Score, score.clamp(-1.0, 1.0)),
            (Evidence::Lead, lead.clamp(-1.0, 1.0)),
            (Evidence::FrameLead, frame_lead.clamp(-1.0, 1.0)),
            (Evidence::WholeLead, whole_lead.clamp(-1.0, 1.0)),
            (Evidence::OpenLead, open_lead.clamp(-1.0, 1.0)),
            (Evidence::Tagging, tagging.ln().max(-4.0)),
        ] {
            self.evidence[evidence as usize] = amount;
        }
        if lead.max(whole_lead).max(frame_lead) < 0.0 {
            self.doubt(Doubt::Behind, self.command.request().core);
        }
    }
}
