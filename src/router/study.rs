//! Has the registry's logs studied, against what its own entries already answer.

use std::path::Path;

use super::{Cascade, Outcome, Query, Router};
use crate::analysis::Analysis;
use crate::judge::{BoundCall, Reason};
use crate::learn::log::{Line, Log};
use crate::learn::{self, Goal, OwnAnswer, chat};
use crate::registry::spec::RegistrySpec;
use crate::registry::{Problem, Problems, Sources};
use crate::text::Sentence;
use crate::tiers::Tier;
use crate::tiers::fuzzy::Memo;

const DEFAULT_PRECISION: f64 = 0.97;

/// The files of `learn_from` and the proxy's `traffic`, and the precision to keep.
pub fn read_logs(
    spec: &RegistrySpec,
    sources: &Sources,
    traffic: Option<&Path>,
    problems: &mut Problems,
) -> (Log, f64) {
    let mut log = Log::default();
    for pattern in &spec.learn_from {
        let read = sources.require(pattern).and_then(|paths| paths.iter().try_for_each(|path| log.add_file(path)));
        problems.accept(read.map_err(|cause| {
            Problem::error(pattern.place, format!("cannot learn from `{}`: {cause:#}", pattern.value))
                .help("paths are relative to the registry's folder; a pattern with * may match nothing")
        }));
    }
    if let Some(Err(cause)) = traffic.filter(|path| path.exists()).map(|path| log.add_file(path)) {
        tracing::warn!("cannot learn from forwarded requests: {cause:#}");
    }
    log.finish();
    let own = spec.fuzzy.precision.as_ref().and_then(|share| {
        let problem =
            Problem::error(share.place, "`precision` must be at least 0.5, and below 1").help("write 0.97 for 97%");
        problems.accept(if (0.5..1.0).contains(&share.value) { Ok(share.value) } else { Err(problem) })
    });
    (log, own.unwrap_or(DEFAULT_PRECISION))
}

impl Router {
    pub(super) fn study(
        &mut self,
        log: Log,
        precision: f64,
        spec: &RegistrySpec,
        memo: &Memo,
        problems: &mut Problems,
    ) {
        self.has_log = !spec.learn_from.is_empty();
        if !self.has_log && log.files.is_empty() {
            return;
        }
        let threshold = spec.fuzzy.min_confidence.is_some().then(|| self.min_confidence());
        let goal = Goal { precision, threshold, out_of_scope: &spec.out_of_scope };
        let (surrogate, forecast) = learn::study(log, &self.catalog, &goal, &|line| self.own_answer(line), memo);
        if let Some(pattern) = spec.learn_from.first().filter(|_| surrogate.is_none()) {
            let message = format!(
                "the log's {} lines cannot show a precision of {precision}, so it adds no answers",
                forecast.lines
            );
            problems.add(
                Problem::warning(pattern.place, message)
                    .help("add lines, mend those that look mislabelled, or lower `fuzzy.precision`"),
            );
        }
        (self.surrogate, self.forecast) = (surrogate, Some(forecast));
    }

    fn own_answer(&self, line: &Line) -> OwnAnswer {
        let query = Query { now: line.now, zone: line.zone.clone(), is_proxied: true, ..Query::default() };
        let cascade = self.cascade(&query);
        // The call of a tool that has no secrets accounts for its sentence, unless that names one.
        let is_unaccounted = line.tool.as_ref().is_none_or(|tool| self.has_secrets(tool));
        let sentence = Sentence::new(&line.text);
        if self.names_secret(&sentence) || is_unaccounted && cascade.may_hold_secret(&line.text) {
            return OwnAnswer::Secret;
        }
        if chat::is_dialogue(&line.text) {
            return OwnAnswer::Nothing;
        }
        let is_refused = self.fuzzy.is_out_of_scope(&sentence)
            || line
                .tool
                .as_ref()
                .and_then(|name| self.catalog.find(name))
                .is_some_and(|tool| self.fuzzy.is_not_for(tool, &sentence));
        match cascade.decide(&line.text).outcome {
            _ if is_refused => OwnAnswer::Calls { calls: Vec::new(), is_written: true },
            Outcome::Calls(tier, calls) if calls.iter().all(|call| call.is_complete()) => {
                let is_written = tier == Tier::Regex || self.fuzzy.class_of_verbatim(&sentence).is_some();
                OwnAnswer::Calls { calls, is_written }
            }
            Outcome::NoMatch(refusal) if refusal.reason == Reason::OutOfScope => {
                OwnAnswer::Calls { calls: Vec::new(), is_written: false }
            }
            _ => OwnAnswer::Nothing,
        }
    }
}

impl Cascade<'_> {
    /// The call that a log has taught for the [`chat::transcript`] of a dialogue.
    pub fn answer_dialogue(&self, transcript: &str) -> Option<BoundCall> {
        self.router.surrogate.as_ref()?.answer(&Analysis::new(transcript, self.context()), self.scope()).ok()
    }
}
