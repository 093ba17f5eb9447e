//! What is put to the judge: a command, and a tier's candidate for it.

use super::BoundCall;
use crate::analysis::{Act, Analysis, Clause};
use crate::args::Arguments;
use crate::catalog::ToolId;
use crate::grammar::Hit;
use crate::text::Span;

/// The clauses that ask for one thing: the request itself, and what is said around it.
#[derive(Clone, Copy)]
pub struct Command<'a> {
    pub analysis: &'a Analysis<'a>,
    pub clauses: &'a [Clause],
    /// Which clause is the request.
    pub head: usize,
    /// The call that the sentence asked for just before, which this one may lean on.
    pub earlier: Option<&'a BoundCall>,
}

impl<'a> Command<'a> {
    /// The clauses that could be the request, the likeliest first.
    pub fn heads(analysis: &Analysis, clauses: &[Clause]) -> impl Iterator<Item = usize> {
        // What follows an order's verb may be its text: "tell Bob not to wait".
        let opens_with_verb = |clause: &Clause| {
            clause.act != Act::Statement
                && clause.verbs(analysis).first().is_some_and(|verb| verb.span.start == clause.core.start)
        };
        let rank = |clause: &Clause| match clause.act {
            _ if clause.is_announced() || opens_with_verb(clause) => 0,
            Act::Order | Act::Permission | Act::Question => 1,
            Act::Fragment | Act::Plan | Act::Done | Act::Why => 2,
            _ => 3,
        };
        let mut ranked: smallvec::SmallVec<[_; 4]> = match clauses {
            [_] => smallvec::smallvec![(0, 0)],
            _ => clauses.iter().map(rank).zip(0..).collect(),
        };
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, head)| head)
    }

    pub fn request(&self) -> &'a Clause {
        &self.clauses[self.head]
    }

    /// The request, and the verbless clauses beside it that may add details.
    pub fn with_details(&self) -> std::ops::RangeInclusive<usize> {
        let is_detail = |clause: &&Clause| clause.act == Act::Fragment;
        let before = self.clauses[..self.head].iter().rev().take_while(is_detail).count();
        self.head - before..=self.head + self.clauses[self.head + 1..].iter().take_while(is_detail).count()
    }

    /// From the body of the first of these clauses to that of the last.
    pub fn span(&self, clauses: std::ops::RangeInclusive<usize>) -> Span {
        self.clauses[*clauses.start()].body.with(self.clauses[*clauses.end()].body)
    }

    /// Whether the sentence has no other command.
    pub fn is_everything(&self) -> bool {
        let all = self.analysis.clauses();
        self.whole().covers(all[0].core.with(all[all.len() - 1].core))
    }

    pub fn whole(&self) -> Span {
        self.span(0..=self.clauses.len() - 1)
    }
}

#[derive(Clone)]
pub struct Candidate<'a> {
    pub tool: ToolId,
    pub arguments: Arguments<'a>,
    /// The words that a template or pattern matched; empty for the fuzzy tier.
    pub matched: Span,
    pub support: Support,
    /// The list values that its tier saw, mended ones too.
    pub hits: &'a [Hit],
    /// Tokens read as other words.
    pub mended: &'a [(usize, &'a str)],
}

/// How strongly its tier backs a candidate.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    /// The chance that the tool is right, and that the arguments then are.
    pub chance: f32,
    pub tagging: f32,
    /// The chance that no argument is another param's.
    pub roles: f32,
    /// The classifier's score for the request, and how far that is ahead of any other tool's.
    pub score: f32,
    pub lead: f32,
    /// The lead from the words around the arguments alone, and from all the command's clauses.
    pub frame_lead: f32,
    pub whole_lead: f32,
    /// The best of those leads, once the tools that the judge has ruled out are left out.
    pub open_lead: f32,
    /// The same, among the tools that could take its values.
    pub value_lead: f32,
    /// The author wrote these very words for the tool.
    pub is_verbatim: bool,
}

impl Support {
    /// Of a template or pattern, which has no scores.
    pub const MATCHED: Self = Self {
        chance: 1.0,
        tagging: 1.0,
        roles: 1.0,
        score: 0.0,
        lead: 0.0,
        frame_lead: 0.0,
        whole_lead: 0.0,
        open_lead: 0.0,
        value_lead: 0.0,
        is_verbatim: false,
    };

    /// Of a command that repeats the one before it, which has shown the tool.
    pub(super) const REPEATED: Self = Self {
        score: 1.0,
        lead: 1.0,
        frame_lead: 1.0,
        whole_lead: 1.0,
        open_lead: 1.0,
        value_lead: 1.0,
        ..Self::MATCHED
    };
}
