//! The first tier: sentences that the registry spells out, as `key:value`, patterns or templates.

mod direct;
mod literals;
mod patterns;
mod slots;
mod templates;

use super::Contest;
use crate::catalog::{Catalog, Lessons};
use crate::registry::Problems;
use crate::text::Span;
use patterns::Patterns;
use templates::Templates;

#[derive(Debug)]
pub struct RegexTier {
    patterns: Patterns,
    templates: Templates,
}

impl RegexTier {
    pub fn compile(catalog: &Catalog, lessons: &[Lessons], problems: &mut Problems) -> Self {
        Self {
            patterns: Patterns::compile(catalog, lessons, problems),
            templates: Templates::compile(catalog, lessons, problems),
        }
    }

    /// Tries the whole sentence as it stands. Returns whether it is plainly `tool key:value`, valid or not.
    pub fn propose_whole(&self, contest: &mut Contest) -> bool {
        let (is_direct, whole) = (direct::propose(contest), contest.analysis.sentence.whole());
        self.propose(contest, whole, whole);
        is_direct
    }

    /// Tries the words of `core`, with as much of the wrapping in `span` as a match takes.
    /// A form that does not bind gives way to the next.
    pub fn propose(&self, contest: &mut Contest, span: Span, core: Span) {
        if !contest.is_won() {
            self.patterns.propose(contest, span, core);
        }
        if !contest.is_won() {
            self.templates.propose(contest, span, core);
        }
        contest.drop_incomplete();
    }
}
