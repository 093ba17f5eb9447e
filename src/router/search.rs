//! One sentence on its way through the first two tiers, and the verdict on any one command in it.

use std::cell::{Cell, OnceCell, RefCell};

use smallvec::SmallVec;

use super::Cascade;
use crate::analysis::{Analysis, Clause};
use crate::judge::{BoundCall, Command, MOST_CALLS, Profile, Reason, Refusal, Verdict};
use crate::text::Cues;
use crate::tiers::fuzzy::{DEFAULT_MIN_CONFIDENCE, Reading};
use crate::tiers::{Contest, Minute, Tier};

/// How many commands one sentence may put to the tiers while it looks for its cuts.
const MOST_TRIALS: usize = 96;
/// After that, there is still room for the commands that are certain.
const LAST_TRIAL: usize = MOST_TRIALS + MOST_CALLS;
/// How many of a command's clauses are tried as its request.
const MOST_HEADS: usize = 3;

pub struct Search<'a> {
    pub cascade: &'a Cascade<'a>,
    pub analysis: &'a Analysis<'a>,
    /// Its vector from an encoder, on a second look.
    meaning: &'a [f32],
    /// Whether any template or pattern is worth trying on the sentence as it stands.
    pub matches_whole: bool,
    pub minutes: Option<&'a RefCell<Vec<Minute>>>,
    reading: OnceCell<Reading<'a>>,
    trials: Cell<usize>,
}

/// One command's verdict.
#[derive(Clone)]
pub struct Part {
    /// What joins it to the command before.
    pub joint: Cues,
    pub tier: Tier,
    pub verdict: Verdict,
}

impl Part {
    /// The calls, or those whose tool alone is sure.
    pub fn calls(&self) -> &[BoundCall] {
        match &self.verdict {
            Ok(calls) => calls,
            Err(refusal) if refusal.reason == Reason::CloseTie => &[],
            Err(refusal) => &refusal.proposed,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.verdict.as_ref().is_ok_and(|calls| calls.iter().all(BoundCall::is_complete))
    }

    /// Greater for a better verdict.
    fn merit(&self) -> (bool, bool, f32) {
        let nearness = self.verdict.as_ref().map_or_else(|refusal| refusal.nearness, |calls| calls[0].confidence);
        (self.is_complete(), self.verdict.is_ok(), nearness)
    }

    pub fn or_better(self, other: Self) -> Self {
        if other.merit() > self.merit() { other } else { self }
    }
}

impl<'a> Search<'a> {
    pub fn new(
        cascade: &'a Cascade<'a>,
        analysis: &'a Analysis<'a>,
        meaning: &'a [f32],
        minutes: Option<&'a RefCell<Vec<Minute>>>,
    ) -> Self {
        Self {
            cascade,
            analysis,
            meaning,
            matches_whole: false,
            minutes,
            reading: OnceCell::new(),
            trials: Cell::new(0),
        }
    }

    pub fn reading(&self) -> &Reading<'a> {
        self.reading.get_or_init(|| self.cascade.router.fuzzy.read(self.analysis, self.cascade.scope(), self.meaning))
    }

    /// The classifier's reading, unless the request stops at the first tier.
    pub fn allowed_reading(&self) -> Option<&Reading<'a>> {
        self.cascade.may_use(Tier::Fuzzy).then(|| self.reading())
    }

    pub fn profile_of(&self, call: &BoundCall) -> &'a Profile {
        &self.cascade.router.judge[call.tool]
    }

    /// Whether there is time for another guess.
    pub fn may_guess(&self) -> bool {
        self.trials.get() < MOST_TRIALS
    }

    /// The best verdict on `clauses` as one command, whichever of them is the request.
    pub fn command(&self, clauses: &[Clause], earlier: Option<&BoundCall>) -> Part {
        let mut heads = Command::heads(self.analysis, clauses).take(MOST_HEADS);
        let mut best = self.ask_tiers(clauses, heads.next().unwrap_or(0), earlier);
        // Another clause as the request would not make the tool any likelier.
        let is_unlikely = |part: &Part| {
            part.verdict.as_ref().is_err_and(|refusal| refusal.reason == Reason::LowConfidence)
                && self.allowed_reading().is_some_and(Reading::is_hopeless)
        };
        while let Some(head) = heads.next().filter(|_| !best.is_complete() && !is_unlikely(&best) && self.may_guess()) {
            best = best.or_better(self.ask_tiers(clauses, head, earlier));
        }
        best
    }

    /// The verdict on `clauses` as one command, with clause `head` as its request.
    pub fn ask_tiers(&self, clauses: &[Clause], head: usize, earlier: Option<&BoundCall>) -> Part {
        let (tier, verdict) = match self.trials.replace(self.trials.get() + 1) {
            ..LAST_TRIAL => self.ask_in_order(Command { analysis: self.analysis, clauses, head, earlier }),
            _ => (Tier::Regex, Err(Refusal::because(Reason::NoPattern))),
        };
        Part { joint: clauses[0].joint, tier, verdict }
    }

    /// The verdict on a tool's own example, if a loose template or a cut has led `parts` elsewhere.
    pub fn as_example(&self, parts: &[Part]) -> Option<Part> {
        let tool = self.cascade.router.fuzzy.class_of_verbatim(&self.analysis.sentence)?;
        let is_own = |part: &Part| part.verdict.as_ref().is_ok_and(|calls| calls[0].tool.0 == tool);
        let reading = self.allowed_reading().filter(|_| !parts.iter().all(is_own))?;
        let clauses = self.analysis.clauses();
        let head = Command::heads(self.analysis, clauses).next()?;
        let command = Command { analysis: self.analysis, clauses, head, earlier: None };
        let mut contest = self.contest(command, self.cascade.router.min_confidence());
        reading.propose(&mut contest);
        Some(Part { joint: Cues::empty(), tier: Tier::Fuzzy, verdict: contest.verdict() }).filter(is_own)
    }

    fn contest<'c>(&'c self, command: Command<'c>, threshold: f32) -> Contest<'c> {
        Contest::new(self.analysis, self.cascade.scope(), Some(command), threshold).with_minutes(self.minutes)
    }

    /// Asks the tiers in order of cost, and stops at the first that is sure.
    fn ask_in_order(&self, command: Command) -> (Tier, Verdict) {
        let regex = self.ask_regex(command);
        let reading = if regex.is_won() { None } else { self.allowed_reading() };
        let Some(reading) = reading else { return (Tier::Regex, regex.verdict()) };
        let mut fuzzy = self.contest(command, self.cascade.router.min_confidence());
        reading.propose(&mut fuzzy);
        match (regex.verdict(), fuzzy.verdict()) {
            (Ok(begun), Ok(whole))
                if whole[0].tool == begun[0].tool && whole[0].is_complete() && begun[0].bound.begun.is_empty() =>
            {
                (Tier::Fuzzy, Ok(whole))
            }
            (begun @ Ok(_), _) => (Tier::Regex, begun),
            // A template that matched and failed knows more than a tier that is merely unsure.
            (Err(first), Err(second)) if first.reason != Reason::NoPattern && second.proposed.is_empty() => {
                (Tier::Regex, Err(first))
            }
            (_, fuzzy) => (Tier::Fuzzy, fuzzy),
        }
    }

    /// Tries templates and patterns on the request with more or fewer of the clauses around it, the most first.
    fn ask_regex<'c>(&'c self, command: Command<'c>) -> Contest<'c> {
        let (router, sentence, clauses) = (self.cascade.router, &self.analysis.sentence, command.clauses);
        let mut contest = self.contest(command, router.min_confidence().min(DEFAULT_MIN_CONFIDENCE));
        let (head, last) = (command.head, clauses.len() - 1);
        let mut extents = SmallVec::from([(0, last), (head, last), command.with_details().into_inner(), (head, head)]);
        extents.sort_unstable_by_key(|(first, last)| (std::cmp::Reverse(last - first), *first));
        extents.dedup();
        for (first, last) in extents {
            let core = clauses[first].core.with(clauses[last].core);
            if self.matches_whole || core != sentence.trim(sentence.whole()) {
                router.regex.propose(&mut contest, clauses[first].span.with(clauses[last].span), core);
            }
        }
        contest
    }
}
