//! The one place where a call is allowed or refused, whichever tier proposed it.
//!
//! The judge reviews a candidate against the sentence, and against a profile of how its tool is usually asked for.
//! The `checks` note evidence and doubts, and `confidence` weighs them.

mod answer;
mod binding;
mod candidate;
mod checks;
mod completion;
mod confidence;
mod doubt;
mod fit;
mod profile;
mod reason;
mod regression;
mod review;
mod surroundings;
mod tidy;
mod turn;
mod verdict;

use foldhash::HashMap;
use rayon::prelude::*;

pub use candidate::{Candidate, Command, Support};
pub use confidence::{Features, Weights};
pub use doubt::Doubt;
pub use profile::Profile;
pub use reason::Reason;
pub use regression::{Column, chance, log_odds, regress};
pub use review::Review;
pub use surroundings::{has_inner_unit, is_percent};
pub use turn::Pending;
pub use verdict::{BoundCall, Calls, Refusal, Verdict};

use crate::analysis::Context;
use crate::catalog::{Catalog, Lessons, ToolId};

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

impl Judge {
    pub fn new(catalog: &Catalog, lessons: &[Lessons], context: Context) -> Self {
        let mut profiles = Self::profiles(catalog, lessons, context);
        profile::set_tolerances(&mut profiles);
        Self::with(profiles)
    }

    /// For a log's sentences. It tolerates nothing, since the log shows what each doubt weighs.
    pub fn strict(catalog: &Catalog, lessons: &[Lessons], context: Context) -> Self {
        Self::with(Self::profiles(catalog, lessons, context))
    }

    fn profiles(catalog: &Catalog, lessons: &[Lessons], context: Context) -> Vec<Profile> {
        catalog.tools.par_iter().zip(lessons).map(|(tool, lessons)| Profile::new(tool, lessons, context)).collect()
    }

    fn with(profiles: Vec<Profile>) -> Self {
        let mut owners = HashMap::default();
        profiles.iter().flat_map(Profile::words).for_each(|word| *owners.entry(word).or_default() += 1);
        Self { profiles, owners }
    }

    pub fn has_descriptions_alone(&self) -> bool {
        self.profiles.iter().all(Profile::has_description_alone)
    }

    /// For a candidate that a log has taught, which takes no value that its tagger left out. Doubts are only noted,
    /// and the log shows what each weighs.
    pub fn review_learned<'a>(
        &'a self,
        catalog: &'a Catalog,
        command: Command<'a>,
        candidate: Candidate<'a>,
    ) -> Review<'a> {
        let mut review = Review::new(self, catalog, command, candidate);
        review.verbs = review.find_verbs();
        if review
            .said()
            .any(|date| review.tool.signature.range.is_some_and(|range| range.side_of(date.param).is_some()))
        {
            review.complete_range(command.whole());
        }
        review.complete_values(command.whole());
        let placeholder =
            review.free_text().map(|text| text.span).find(|span| profile::is_placeholder(command.analysis, *span));
        review.doubts.extend(placeholder.map(|span| (Doubt::WeakValue, span)));
        review.check_until(Doubt::is_absolute);
        review
    }

    pub fn review<'a>(&'a self, catalog: &'a Catalog, command: Command<'a>, candidate: Candidate<'a>) -> Review<'a> {
        let mut review = Review::new(self, catalog, command, candidate);
        review.tidy();
        review.complete();
        if !review.candidate.support.is_verbatim {
            review.check_until(Doubt::is_veto);
        }
        review
    }
}
