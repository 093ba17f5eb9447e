//! Groups a sentence's clauses into commands. If any is unsure, all are: half an order is a wrong call.

use std::cell::{Cell, OnceCell, RefCell};

use smallvec::SmallVec;

use super::{Cascade, order};
use crate::analysis::{Act, Analysis, Clause, Clauses, Cut, Marks};
use crate::catalog::ToolId;
use crate::judge::{BoundCall, Command, MOST_CALLS, Reason, Refusal, Verdict};
use crate::text::{Actions, Cues, Span};
use crate::tiers::fuzzy::{DEFAULT_MIN_CONFIDENCE, Reading};
use crate::tiers::{Contest, Minute, Tier};

/// A sentence with more clauses than this is not judged.
const MOST_CLAUSES: usize = 64;
/// How many groupings one sentence may try, how many of its clauses as a command's request,
/// and how many places to halve one clause.
const MOST_TRIALS: usize = 96;
const MOST_HEADS: usize = 3;
const MOST_HALVINGS: usize = 8;
/// Where a cut is only a guess, a command must be this sure to show it. One that is needs no cut.
const SURE_PART: f32 = 0.88;

/// One sentence on its way through the first two tiers.
pub struct Search<'a> {
    pub cascade: &'a Cascade<'a>,
    pub analysis: &'a Analysis<'a>,
    /// Its vector from an encoder, on a second look.
    pub meaning: &'a [f32],
    /// Whether any template or pattern is worth trying on the sentence as it stands.
    pub matches_whole: bool,
    pub reading: OnceCell<Reading<'a>>,
    pub minutes: Option<&'a RefCell<Vec<Minute>>>,
    pub trials: Cell<usize>,
}

/// One command's verdict.
#[derive(Clone)]
struct Part {
    joint: Cues,
    tier: Tier,
    verdict: Verdict,
}

type Parts = SmallVec<[Part; 2]>;

impl Part {
    /// The calls, or those whose tool alone is sure.
    fn calls(&self) -> &[BoundCall] {
        match &self.verdict {
            Ok(calls) => calls,
            Err(refusal) if refusal.reason == Reason::CloseTie => &[],
            Err(refusal) => &refusal.proposed,
        }
    }

    fn is_complete(&self) -> bool {
        self.verdict.as_ref().is_ok_and(|calls| calls.iter().all(BoundCall::is_complete))
    }

    /// Greater for a better verdict.
    fn merit(&self) -> (bool, bool, f32) {
        let nearness = self.verdict.as_ref().map_or_else(|refusal| refusal.nearness, |calls| calls[0].confidence);
        (self.is_complete(), self.verdict.is_ok(), nearness)
    }

    fn or_better(self, other: Self) -> Self {
        if other.merit() > self.merit() { other } else { self }
    }
}

fn are_allowed(parts: &[Part]) -> bool {
    parts.iter().all(|part| part.verdict.is_ok())
}

impl<'a> Search<'a> {
    pub fn reading(&self) -> &Reading<'a> {
        self.reading.get_or_init(|| self.cascade.router.fuzzy.read(self.analysis, self.cascade.scope(), self.meaning))
    }

    /// The sentence's calls in their order, or why there are none, with the costliest tier that had a say.
    pub fn run(&self) -> (Tier, Result<Vec<BoundCall>, Refusal>) {
        let clauses = self.analysis.clauses();
        if clauses.len() > MOST_CLAUSES {
            let detail = format!("a sentence may hold {MOST_CLAUSES} clauses");
            return (Tier::Regex, Err(Refusal::detailed(Reason::TooManyCalls, detail)));
        }
        let mut parts = self.commands(clauses, None);
        let tier = parts.iter().map(|part| part.tier).max().unwrap_or(Tier::Regex);
        if parts.len() == 1 {
            return (tier, parts.remove(0).verdict.map(SmallVec::into_vec));
        }
        let calls = order::in_order(parts.iter().map(|part| (part.joint, part.calls().into())).collect());
        let unsure = parts.iter().find_map(|part| part.verdict.as_ref().err());
        let verdict = match unsure {
            _ if calls.len() > MOST_CALLS => Err(Refusal::too_many_calls()),
            None if !self.may_share_an_argument(&calls) => Ok(calls),
            _ => Err(Refusal {
                detail: unsure.and_then(|refusal| refusal.detail.clone()),
                proposed: if parts.iter().all(|part| !part.calls().is_empty()) { calls } else { Vec::new() },
                ..Refusal::because(Reason::UnsurePart)
            }),
        };
        (tier, verdict)
    }

    /// Splits off a first command wherever a second clearly begins, and otherwise takes all as one.
    fn commands(&self, clauses: &[Clause], earlier: Option<&BoundCall>) -> Parts {
        let mut unsure: Option<Parts> = None;
        for border in borders(clauses, self.is_tolerant()).take(2) {
            if !clauses[border].joint.intersects(Cues::CONJUNCTION)
                && clauses[..border].iter().all(|clause| clause.act.tells())
            {
                continue;
            }
            let first = self.finely(&clauses[..border], earlier);
            let Some(last) = first.last().and_then(|part| part.calls().last()) else { continue };
            // "I'd like to see a film. What is on?" asks for one thing.
            let is_motive = last.spans.is_empty()
                && !clauses[border].joint.intersects(Cues::CONJUNCTION)
                && clauses[..border].iter().all(|clause| clause.act.tells() || clause.is_wish(self.analysis));
            if is_motive || self.goes_on(last, &clauses[..border], &clauses[border]) {
                continue;
            }
            let rest = self.commands(&clauses[border..], Some(last));
            let is_new = rest[0].calls().iter().all(|call| self.differs(call, last))
                || clauses[border].joint.contains(Cues::THEN);
            let parts: Parts = first.iter().cloned().chain(rest).collect();
            if is_new && are_allowed(&parts) {
                return parts;
            }
            let is_named = |parts: &Parts| parts.iter().all(|part| !part.calls().is_empty());
            if is_new && unsure.as_ref().is_none_or(|other| is_named(&parts) && !is_named(other)) {
                unsure = Some(parts);
            }
        }
        let whole = self.finely(clauses, earlier);
        let is_topic = |parts: &Parts| {
            parts[0].calls().first().is_some_and(|call| self.cascade.router.judge[call.tool].is_topic())
        };
        match unsure {
            Some(parts) if !are_allowed(&whole) && whole[0].calls().is_empty() => parts,
            Some(parts) if parts.iter().all(|part| !part.calls().is_empty()) && !is_topic(&whole) => parts,
            _ => whole,
        }
    }

    /// Whether the likeliest tool would let any clause pass as an aside.
    fn is_tolerant(&self) -> bool {
        let best =
            (self.analysis.clauses().len() > 1 && self.cascade.may_use(Tier::Fuzzy)).then(|| self.reading().best());
        let profile = best.flatten().map(|(tool, _)| &self.cascade.router.judge[tool]);
        profile.is_some_and(|profile| profile.tolerance > 0.5 && !profile.is_topic())
    }

    /// Whether `call` asks for something else than `earlier`, and does not just repeat or narrow it.
    fn differs(&self, call: &BoundCall, earlier: &BoundCall) -> bool {
        let value = |call: &BoundCall, param: usize| {
            call.bound.args.get(&self.cascade.router.catalog[call.tool].signature.params[param].name).cloned()
        };
        call.tool != earlier.tool
            || call.spans.iter().any(|(param, _)| earlier.says(*param) && value(call, *param) != value(earlier, *param))
    }

    /// Whether `next` is more of what `call` was asked with: a message's text, or talk about a topic.
    fn goes_on(&self, call: &BoundCall, clauses: &[Clause], next: &Clause) -> bool {
        let (router, analysis) = (self.cascade.router, self.analysis);
        let (profile, params) = (&router.judge[call.tool], &router.catalog[call.tool].signature.params);
        let is_open_text = |(param, text): &&(usize, Span)| {
            let is_closed = analysis.sentence.tokens.get(text.end).is_some_and(|next| next.is('"'));
            params[*param].ty.is_free_text()
                && text.end >= clauses[clauses.len() - 1].core.end
                && !is_closed
                && profile.is_prose(*param, *text, analysis)
        };
        match call.spans.iter().find(is_open_text) {
            // "Remind me to call Bob and then restart redis" may be one task or two requests.
            Some((_, text)) => {
                let is_task = analysis.sentence.tokens[text.start].is_imperative()
                    && !analysis.sentence.tokens[text.start].is_han();
                !(next.joint.intersects(Cues::ALSO | Cues::STOP)
                    || next.joint.contains(Cues::THEN) && (!is_task || next.joint.contains(Cues::COMMA))
                    || next.joint.contains(Cues::AND) && next.is_announced())
            }
            None => {
                profile.is_topic()
                    && (!next.joint.intersects(Cues::CONJUNCTION)
                        || clauses[0].act.tells() && !next.joint.intersects(Cues::THEN | Cues::ALSO))
            }
        }
    }

    /// `clauses` as one command or, failing that, with one of them cut where no punctuation shows it.
    fn finely(&self, clauses: &[Clause], earlier: Option<&BoundCall>) -> Parts {
        let mut best = self.command(clauses, earlier);
        let is_hopeless = || self.cascade.may_use(Tier::Fuzzy) && self.reading().is_hopeless();
        if best.is_complete() && best.calls()[0].confidence >= SURE_PART || is_hopeless() {
            return [best].into_iter().collect();
        }
        // The second of "22 for me, 26 for her" has no verb to announce it.
        let between = (1..clauses.len())
            .filter(|at| !borders(clauses, false).any(|border| border == *at))
            .map(|at| (Clauses::from_slice(clauses), at, false));
        let within = clauses.iter().enumerate().flat_map(|(at, clause)| {
            let with = move |halves: [Clause; 2]| {
                ([&clauses[..at], &halves, &clauses[at + 1..]].into_iter().flatten().copied().collect(), at + 1, true)
            };
            clause.halves(self.analysis).take(MOST_HALVINGS).map(with)
        });
        let mut lacking = None;
        for (finer, border, is_new) in between.chain(within).take_while(|_| self.trials.get() < MOST_TRIALS) {
            let may_ask = |clauses: &[Clause]| {
                clauses.iter().any(|clause| {
                    !clause.act.tells() && clause.act <= Act::Why || clause.act == Act::Plan || clause.act == Act::Done
                })
            };
            // A noun alone, or a verb alone, is a part of its neighbour.
            let is_word = |clauses: &[Clause]| matches!(clauses, [only] if only.verbs(self.analysis).first().map_or(only.core.indices().all(|at| !self.analysis.marks(at).intersects(Marks::VALUE)) && !only.act.asks(), |verb| verb.span == only.core && (finer[border].cut == Cut::Possible || verb.actions.intersects(Actions::CANCEL | Actions::REMOVE))));
            if [&finer[..border], &finer[border..]].into_iter().all(|half| may_ask(half) && !is_word(half)) {
                let first = self.command(&finer[..border], earlier);
                if let Some(last) = first
                    .verdict
                    .as_ref()
                    .ok()
                    .and_then(|calls| calls.last())
                    .filter(|last| !self.goes_on(last, &finer[..border], &finer[border]))
                {
                    let rest = self.commands(&finer[border..], Some(last));
                    let is_other = rest[0].calls().iter().all(|call| self.differs(call, last));
                    let parts: Parts = [first.clone()].into_iter().chain(rest).collect();
                    if is_other
                        && self.bears_out(&parts, &finer[border..], &best)
                        && parts.iter().all(|part| part.is_complete() && part.calls()[0].confidence >= SURE_PART)
                    {
                        return parts;
                    } else if is_other
                        && are_allowed(&parts)
                        && finer[border].joint.intersects(Cues::CONJUNCTION)
                        && parts[0].calls()[0].tool != parts[1].calls()[0].tool
                    {
                        lacking.get_or_insert(parts);
                    }
                }
            }
            if is_new {
                let halved = self.command(&finer, earlier);
                best = if halved.is_complete() { best.or_better(halved) } else { best };
            }
        }
        lacking.filter(|_| !best.is_complete()).unwrap_or_else(|| [best].into_iter().collect())
    }

    /// Whether two commands are likelier than the `whole`, where only a guess cuts before the clauses of the `second`.
    fn bears_out(&self, parts: &[Part], second: &[Clause], whole: &Part) -> bool {
        let is_part = |tool: ToolId| parts.iter().flat_map(Part::calls).any(|call| call.tool == tool);
        let likeliest = self.cascade.may_use(Tier::Fuzzy).then(|| self.reading().best()).flatten();
        let is_third = likeliest.is_some_and(|(tool, chance)| chance > 0.3 && !is_part(tool));
        let request = &second[0];
        let has_verb = request.verbs(self.analysis).iter().any(|verb| !verb.actions.is_empty());
        let has_value = request.core.indices().any(|at| self.analysis.marks(at).intersects(Marks::VALUE));
        let is_question = request.act.asks()
            && (request.cut != Cut::Possible || self.analysis.sentence.tokens[request.core.start].is_han());
        let stands = has_verb || is_question || request.is_announced() || has_value && request.act == Act::Fragment;
        request.cut == Cut::Certain && !request.act.tells()
            || stands && !is_third && (request.cut == Cut::Likely || !whole.is_complete())
    }

    /// The best verdict on `clauses` as one command, whichever of them is the request.
    fn command(&self, clauses: &[Clause], earlier: Option<&BoundCall>) -> Part {
        let mut best = Part {
            joint: clauses[0].joint,
            tier: Tier::Regex,
            verdict: Err(Refusal { nearness: -1.0, ..Refusal::because(Reason::NoPattern) }),
        };
        for head in Command::heads(self.analysis, clauses).take(MOST_HEADS) {
            if self.trials.replace(self.trials.get() + 1) >= MOST_TRIALS + MOST_CALLS {
                break;
            }
            let (tier, verdict) = self.ask_tiers(Command { analysis: self.analysis, clauses, head, earlier });
            best = best.or_better(Part { joint: clauses[0].joint, tier, verdict });
            if best.is_complete() {
                break;
            }
        }
        best
    }

    /// Asks the tiers in order of cost, and stops at the first that is sure.
    fn ask_tiers(&self, command: Command) -> (Tier, Verdict) {
        let (router, clauses) = (self.cascade.router, command.clauses);
        let contest = |threshold: f32| {
            let mut contest = Contest::new(self.analysis, self.cascade.scope(), Some(command), threshold);
            contest.minutes = self.minutes;
            contest
        };
        let mut regex = contest(router.min_confidence().min(DEFAULT_MIN_CONFIDENCE));
        let (details, last) = (command.with_details(), clauses.len() - 1);
        let mut extents = SmallVec::<[_; 4]>::from_slice(&[
            (0, last),
            (command.head, last),
            (*details.start(), *details.end()),
            (command.head, command.head),
        ]);
        extents.sort_unstable_by_key(|(first, last)| (std::cmp::Reverse(last - first), *first));
        extents.dedup();
        for (first, last) in extents {
            let core = clauses[first].core.with(clauses[last].core);
            if self.matches_whole || core != self.analysis.sentence.trim(self.analysis.sentence.whole()) {
                router.regex.propose(&mut regex, clauses[first].span.with(clauses[last].span), core);
            }
        }
        let is_settled = regex.is_won();
        let regex = regex.verdict();
        if is_settled || !self.cascade.may_use(Tier::Fuzzy) {
            return (Tier::Regex, regex);
        }
        let mut fuzzy = contest(router.min_confidence());
        self.reading().propose(&mut fuzzy);
        match (regex, fuzzy.verdict()) {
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

    /// In "restart nginx and stop redis in production", nginx must not get the default environment.
    fn may_share_an_argument(&self, calls: &[BoundCall]) -> bool {
        let params = |call: &BoundCall| self.cascade.router.catalog[call.tool].signature.params.iter().enumerate();
        let is_said_otherwise = |name: &str, own: &BoundCall| {
            let others = calls.iter().filter(|other| other.bound.args.get(name) != own.bound.args.get(name));
            others.into_iter().any(|other| params(other).any(|(index, param)| param.name == name && other.says(index)))
        };
        calls.iter().any(|call| {
            params(call).any(|(index, param)| {
                param.default.is_some() && !call.says(index) && is_said_otherwise(&param.name, call)
            })
        })
    }
}

/// The clauses at which a second command may clearly begin, with any background that leads up to it.
fn borders(clauses: &[Clause], is_tolerant: bool) -> impl Iterator<Item = usize> {
    let asks = |clause: &Clause| clause.act.orders() || clause.act.asks() || clause.is_announced();
    (1..clauses.len()).filter(move |at| {
        let clause = &clauses[*at];
        let leads_up = clause.joint.contains(Cues::STOP)
            && !asks(&clauses[at - 1]) == false
            && clauses
                .get(at + 1)
                .is_some_and(|next| asks(next) && !next.joint.intersects(Cues::STOP | Cues::CONJUNCTION));
        asks(clause) || clause.joint.intersects(Cues::CONJUNCTION) || leads_up || is_tolerant
    })
}
