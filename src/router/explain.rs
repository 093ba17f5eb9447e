//! Shows a registry's author how a sentence was read and judged.

use super::search::Search;
use super::{Doubted, Explained, Explanation, TierNote};
use crate::args::DATETIME;
use crate::judge::{BoundCall, Doubt, Reason, Refusal};
use crate::text::Span;
use crate::tiers::fuzzy::Scored;
use crate::tiers::{Minute, Tier};

/// How many tools an explanation ranks.
const CANDIDATES: usize = 10;

impl Search<'_> {
    pub fn explain(&self, tier: Tier, verdict: &Result<Vec<BoundCall>, Refusal>) -> Explained {
        let (reading, sentence, catalog) = (self.reading(), &self.analysis.sentence, &self.cascade.router.catalog);
        let (mut candidates, mut marks, mut places) = (reading.scored(CANDIDATES), Vec::new(), Vec::new());
        for call in verdict.as_ref().unwrap_or_else(|refusal| &refusal.proposed) {
            for (param, span) in &call.spans {
                let (bytes, words) = (sentence.origin(*span), sentence.written(*span));
                let characters = |end: usize| sentence.original[..end].chars().count();
                marks.push((catalog[call.tool].signature.params[*param].name.clone(), words.into()));
                places.push((characters(bytes.start), characters(bytes.end)));
            }
        }
        if let Ok([call]) = verdict.as_deref() {
            let tool = &catalog[call.tool];
            let is_first = candidates.first().is_some_and(|first| first.tool == tool.name);
            let score = if tier == Tier::Regex {
                1.0
            } else if is_first {
                candidates[0].score
            } else {
                call.confidence
            };
            candidates.retain(|candidate| candidate.tool != tool.name);
            candidates.iter_mut().for_each(|candidate| candidate.args = None);
            candidates.insert(0, Scored { tool: tool.name.clone(), score, args: Some(call.bound.args.clone()) });
            candidates.truncate(CANDIDATES);
        }
        let unmatched =
            (tier > Tier::Regex).then(|| TierNote::new(Tier::Regex, Some(&Refusal::because(Reason::NoPattern))));
        let minutes = self.minutes.map(|minutes| minutes.take()).unwrap_or_default();
        let now = self.cascade.query.is_preview.then(|| self.analysis.context.present.now());
        let explanation = Explanation {
            text: sentence.original.into(),
            now: now.map(|now| now.strftime(DATETIME).to_string()),
            timezone: now.and_then(|now| now.time_zone().iana_name()).map(String::from),
            plain: sentence.plain.clone(),
            clauses: self
                .analysis
                .clauses()
                .iter()
                .map(|clause| (clause.act, sentence.written(clause.core).into()))
                .collect(),
            tiers: unmatched.into_iter().chain([TierNote::new(tier, verdict.as_ref().err())]).collect(),
            mended: reading.mends(),
            evidence: reading.weighed(),
            marks,
            places,
            doubts: self.doubts(&minutes, verdict, candidates.first()),
            minutes,
        };
        (candidates, explanation)
    }

    /// Those of the calls that were made, or else of the candidate that came nearest.
    fn doubts(
        &self,
        minutes: &[Minute],
        verdict: &Result<Vec<BoundCall>, Refusal>,
        first: Option<&Scored>,
    ) -> Vec<Doubted> {
        let surest = |fits: &dyn Fn(&Minute) -> bool| {
            minutes.iter().rev().filter(|minute| fits(minute)).max_by(|a, b| a.confidence.total_cmp(&b.confidence))
        };
        let is_first =
            |minute: &Minute| first.is_some_and(|first| first.tool == self.cascade.router.catalog[minute.tool].name);
        let shown: Vec<_> = match verdict {
            Ok(calls) => calls
                .iter()
                .filter_map(|call| surest(&|minute| minute.confidence == call.confidence && minute.tool == call.tool))
                .collect(),
            Err(_) => {
                surest(&|minute| minute.is_whole && (minute.confidence > 0.2 || is_first(minute))).into_iter().collect()
            }
        };
        let doubted = |minute: &Minute, (doubt, span): (Doubt, Span)| Doubted {
            doubt,
            tool: self.cascade.router.catalog[minute.tool].name.to_string(),
            words: self.analysis.sentence.written(span).into(),
            weight: Some(doubt.weight()).filter(|weight| weight.is_finite()),
        };
        let all = shown.into_iter().flat_map(|minute| minute.doubts.iter().map(move |doubt| doubted(minute, *doubt)));
        let mut doubts: Vec<_> = all.collect();
        doubts.sort_by(|a, b| a.doubt.weight().total_cmp(&b.doubt.weight()));
        doubts
    }
}
