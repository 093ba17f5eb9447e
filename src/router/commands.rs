//! Finds several commands in one sentence. If any is unsure, all are: half an order is a wrong call.

use std::cell::OnceCell;

use super::cuts::{self, Cut};
use super::{Inquiry, Step};
use crate::args::Utterance;
use crate::catalog::ToolId;
use crate::grammar::ListId;
use crate::text::{Cues, Span};
use crate::tiers::{MOST_CALLS, Pass, Proposal, Reason, Tier, Verdict};

/// A sentence with more clauses than this is not judged one clause at a time.
const MOST_CLAUSES: usize = 64;

/// The least chance of a tool for a clause that opens as a command does to count as one.
const LIKELY: f32 = 0.5;
/// The same for a clause that opens otherwise, and the fewest tokens that it needs.
const UNMISTAKABLE: (f32, usize) = (0.95, 5);

pub enum Split {
    /// It is one command, or none.
    Whole,
    Commands(Tier, Vec<Step>),
    Unsure(Pass),
}

/// One command, or what might be one.
struct Part {
    span: Span,
    /// The cues of the cut before it.
    cues: Cues,
}

/// What the cheap tiers make of a part.
struct Reading {
    tier: Tier,
    steps: Vec<Step>,
    is_sure: bool,
}

impl Inquiry<'_> {
    /// `matched` is what the regex tier made of the whole. It stands, unless its free text holds a
    /// connective and then a command.
    pub(super) fn split(&self, utterance: &Utterance, matched: Option<&Proposal>) -> Split {
        let sentence = &utterance.sentence;
        let has_pause =
            || sentence.tokens[sentence.trim(sentence.whole()).indices()].iter().any(|token| token.is_pause());
        if !sentence.cues.intersects(Cues::CONNECTIVE) && (matched.is_some() || !has_pause()) {
            return Split::Whole;
        }
        let is_open = |cut: &Cut| match matched {
            Some(whole) => {
                cut.cues.intersects(Cues::CONNECTIVE)
                    && whole.free_text(&self.router.catalog).any(|text| text.overlaps(cut.span))
            }
            None => true,
        };
        let cuts = cuts::find(utterance);
        if !cuts.iter().any(is_open) {
            return Split::Whole;
        }
        let mut pieces = pieces(utterance, &cuts);
        if pieces.len() > MOST_CLAUSES {
            return if matched.is_some() {
                Split::Whole
            } else {
                Split::Unsure(Pass::detailed(
                    Reason::TooManyCalls,
                    format!("a sentence may hold {MOST_CLAUSES} clauses"),
                ))
            };
        }
        let mut parts: Vec<Part> = pieces.drain(..pieces.len().min(1)).collect();
        let is_bare = |part: &Part| !part.span.indices().any(|index| sentence.tokens[index].is_content());
        // People who ask questions go on at length about one thing, unless they began with a command.
        let began_with_command = OnceCell::new();
        let opening = parts.first().map(|part| part.span).unwrap_or_default();
        let may_ramble = || {
            !*began_with_command.get_or_init(|| {
                self.read(&self.part_of(utterance, opening))
                    .is_some_and(|first| !self.rambles(first.steps[0].proposal.tool))
            })
        };
        for piece in pieces {
            let last = parts.len() - 1;
            let may_cut = cuts.iter().any(|cut| cut.span.end == piece.span.start && is_open(cut));
            if may_cut
                && !is_bare(&parts[last])
                && !is_bare(&piece)
                && self.opens_a_command(utterance, &piece, matched.is_some(), &may_ramble)
            {
                parts.push(piece);
            } else {
                parts[last].span.end = piece.span.end;
            }
        }
        if parts.len() < 2 { Split::Whole } else { self.assemble(utterance, parts, matched.is_some()) }
    }

    fn rambles(&self, tool: ToolId) -> bool {
        self.router.profiles[tool.0].is_conversational && self.router.catalog[tool].signature.params.is_empty()
    }

    fn part_of<'a>(&'a self, utterance: &Utterance<'a>, span: Span) -> Utterance<'a> {
        Utterance::new(utterance.sentence.written(span), self.context())
    }

    pub(super) fn clauses<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let utterance = Utterance::new(text, self.context());
        let pieces = pieces(&utterance, &cuts::find(&utterance));
        pieces
            .iter()
            .filter(|_| pieces.len() > 1)
            .take(MOST_CALLS)
            .map(|piece| &text[utterance.sentence.origin(piece.span)])
            .collect()
    }

    /// Whether `piece` starts like a command of its own, and is not the rest of the one before.
    fn opens_a_command(
        &self,
        utterance: &Utterance,
        piece: &Part,
        matched: bool,
        may_ramble: &dyn Fn() -> bool,
    ) -> bool {
        if utterance.hits().iter().any(|hit| hit.span == Some(piece.span)) {
            return false;
        }
        let part = self.part_of(utterance, piece.span);
        let opens = |tool: ToolId| {
            let profile = &self.router.profiles[tool.0];
            let rambles = self.rambles(tool) && may_ramble();
            let stands_alone = !rambles
                || piece.cues.contains(Cues::AND)
                    && piece.span.len() > 3
                    && !profile.takes_as_background(&part.sentence);
            piece.cues.intersects(Cues::THEN | Cues::BEFORE_THAT) && !profile.takes_as_background(&part.sentence)
                || stands_alone && profile.is_opened_by(&part.sentence)
        };
        // After a command, "and then" or "and can you" brings another, even one that no tool is sure of.
        let is_announced = || {
            let asks = part.sentence.cues_at(0).intersects(Cues::ASKING);
            !matched && (piece.cues.contains(Cues::THEN) || piece.cues.contains(Cues::AND) && asks) && !may_ramble()
        };
        let is_unmistakable = |tool: ToolId, chance: f32| {
            !matched
                && chance >= UNMISTAKABLE.0
                && piece.span.len() >= UNMISTAKABLE.1
                && !self.router.catalog[tool].signature.params.is_empty()
        };
        match self.router.regex.judge(&part, self.scope()) {
            Verdict::Call(call)
                if call.free_text(&self.router.catalog).all(|text| text.start > 0) || opens(call.tool) =>
            {
                true
            }
            _ if is_announced() => true,
            _ if !self.may_use(Tier::Fuzzy) => false,
            _ => self
                .router
                .fuzzy
                .consider(&part, self.scope(), 3)
                .best()
                .is_some_and(|(tool, chance)| chance >= LIKELY && opens(tool) || is_unmistakable(tool, chance)),
        }
    }

    fn assemble(&self, utterance: &Utterance, mut parts: Vec<Part>, matched: bool) -> Split {
        let read = |part: &Part| self.read(&self.part_of(utterance, part.span));
        let mut readings: Vec<_> = parts.iter().map(read).collect();
        // A verb may be waiting for the next one's object: "find and play Yellow".
        let is_stray = |at: usize| {
            let lacks_object = |reading: &Reading| {
                reading.steps[0].proposal.spans.is_empty()
                    && reading.steps.len() == 1
                    && !self.router.catalog[reading.steps[0].proposal.tool].signature.params.is_empty()
            };
            parts[at].span.len() == 1
                && parts[at + 1].cues.contains(Cues::AND)
                && readings[at].as_ref().is_some_and(lacks_object)
        };
        if (0..parts.len() - 1).any(is_stray) {
            return Split::Unsure(Pass::because(Reason::UnsurePart));
        }
        // An opening that is no command belongs to the one after it: "in Oslo, what is the weather".
        if readings[0].is_none() && !matched && !parts[1].cues.intersects(Cues::CONNECTIVE) {
            parts[0].span.end = parts.remove(1).span.end;
            if parts.len() == 1 {
                return Split::Whole;
            }
            readings.splice(..2, [read(&parts[0])]);
        }
        let is_background = |reading: &Reading| {
            self.router.profiles[reading.steps[0].proposal.tool.0]
                .takes_as_background(&self.part_of(utterance, parts[0].span).sentence)
        };
        if readings[0].as_ref().is_some_and(|first| first.steps[0].proposal.spans.is_empty() && is_background(first))
            && !parts[1].cues.contains(Cues::THEN)
        {
            return Split::Whole;
        }
        if matched && readings[1..].iter().all(Option::is_none) {
            return Split::Whole;
        }
        let Some(readings) = readings.into_iter().collect::<Option<Vec<_>>>() else {
            return Split::Unsure(Pass::because(Reason::UnsurePart));
        };
        let all = || readings.iter().flat_map(|reading| &reading.steps).map(|step| &step.proposal);
        let first = &readings[0].steps[0].proposal;
        if all().all(|other| other.is_same_call(first)) && parts.iter().all(|part| !part.cues.contains(Cues::THEN)) {
            return Split::Whole;
        }
        if all().count() > MOST_CALLS {
            return Split::Unsure(Pass::detailed(
                Reason::TooManyCalls,
                format!("a sentence may hold {MOST_CALLS} calls"),
            ));
        }
        let between: Vec<_> = parts[1..].iter().map(|part| part.cues).collect();
        let steps = in_order(&readings, &cuts::stages(parts[0].cues, &between));
        if readings.iter().all(|reading| reading.is_sure) && !self.may_share_an_argument(&steps) {
            return Split::Commands(readings.iter().map(|reading| reading.tier).max().unwrap_or(Tier::Regex), steps);
        }
        Split::Unsure(Pass {
            proposed: steps.into_iter().map(|step| step.proposal).collect(),
            ..Pass::because(Reason::UnsurePart)
        })
    }

    /// None if not even the tool is sure.
    fn read(&self, part: &Utterance) -> Option<Reading> {
        let alone = |tier, proposal, is_sure| Reading { tier, steps: vec![Step::alone(proposal)], is_sure };
        match self.judge(part) {
            (tier, Verdict::Call(call)) => {
                // "It" is another part's to say, and "remind me to stop the pump and…" may go on reminding.
                let leans = |text: Span| {
                    let is_reference = text.len() == 1 && part.sentence.cues_at(text.start).contains(Cues::REFERENCE);
                    is_reference
                        || text.end == part.sentence.tokens.len()
                            && self.opens_a_command(part, &Part { span: text, cues: Cues::empty() }, true, &|| false)
                };
                let is_sure = call.is_complete() && !call.free_text(&self.router.catalog).any(leans);
                Some(alone(tier, call, is_sure))
            }
            (tier, Verdict::Pass(mut pass)) => match self.shared_verb(part) {
                Some((tier, steps)) => Some(Reading { tier, steps, is_sure: true }),
                None => pass.proposed.pop().filter(|_| pass.proposed.is_empty()).map(|call| alone(tier, call, false)),
            },
            (_, Verdict::Ambiguous(_) | Verdict::Refuse(_)) => None,
        }
    }

    /// In "restart nginx and stop redis in production", nginx must not get the default environment.
    fn may_share_an_argument(&self, steps: &[Step]) -> bool {
        let params = |step: &Step| self.router.catalog[step.proposal.tool].signature.params.iter().enumerate();
        let says = |step: &Step, param: usize| step.proposal.spans.iter().any(|(other, _)| *other == param);
        let said_otherwise = |name: &str, own: &Step| {
            let differs = |other: &Step| other.proposal.bound.args.get(name) != own.proposal.bound.args.get(name);
            steps.iter().any(|other| {
                differs(other) && params(other).any(|(index, param)| param.name == name && says(other, index))
            })
        };
        steps.iter().any(|step| {
            params(step).any(|(index, param)| {
                param.default.is_some() && !says(step, index) && said_otherwise(&param.name, step)
            })
        })
    }

    /// "Restart nginx and redis": the sentence once for each of the list values that it joins.
    pub(super) fn shared_verb(&self, utterance: &Utterance) -> Option<(Tier, Vec<Step>)> {
        let sentence = &utterance.sentence;
        let values = || {
            utterance
                .hits()
                .iter()
                .filter(|hit| hit.list != ListId::SKIP_WORDS)
                .filter_map(|hit| Some((hit.list, hit.span?)))
        };
        values().nth(1)?;
        let cuts = cuts::find(utterance);
        let next = |list: ListId, value: Span| {
            let cut = cuts.iter().find(|cut| cut.span.start == value.end)?;
            let start = cut.span.end + usize::from(sentence.cues_at(cut.span.end).contains(Cues::DETERMINER));
            values()
                .filter(|(other, span)| *other == list && span.start == start)
                .map(|(_, span)| (span, cut.cues))
                .max_by_key(|(span, _)| *span)
        };
        let (list, first) = values().find(|(list, span)| next(*list, *span).is_some())?;
        let run: Vec<_> =
            std::iter::successors(Some((first, Cues::empty())), |(value, _)| next(list, *value)).collect();
        let whole = sentence.origin(Span::new(first.start, run[run.len() - 1].0.end));
        let reading = |(value, _): &(Span, Cues)| {
            let text = [
                &sentence.original[..whole.start],
                &sentence.original[sentence.origin(*value)],
                &sentence.original[whole.end..],
            ]
            .concat();
            match self.judge(&Utterance::new(&text, self.context())) {
                (tier, Verdict::Call(proposal)) if proposal.is_complete() => {
                    Some(Reading { tier, steps: vec![Step::alone(proposal)], is_sure: true })
                }
                _ => None,
            }
        };
        let readings: Vec<_> =
            run.iter().take(MOST_CALLS).map(reading).collect::<Option<_>>().filter(|_| run.len() <= MOST_CALLS)?;
        let calls = || readings.iter().map(|reading| &reading.steps[0].proposal);
        let between: Vec<_> = run[1..].iter().map(|(_, cues)| *cues).collect();
        let is_one_verb = calls().zip(calls().skip(1)).all(|(a, b)| a.tool == b.tool && !a.is_same_call(b));
        Some((
            readings.iter().map(|reading| reading.tier).max()?,
            in_order(&readings, &cuts::stages(Cues::empty(), &between)),
        ))
        .filter(|_| is_one_verb)
    }
}

/// The words between the cuts.
fn pieces(utterance: &Utterance, cuts: &[Cut]) -> Vec<Part> {
    let end = utterance.sentence.tokens.len();
    let edge = |at: usize| Cut { span: Span::new(at, at), cues: Cues::empty() };
    let before = [edge(0)].into_iter().chain(cuts.iter().copied());
    let piece =
        |(before, after): (Cut, Cut)| Part { span: Span::new(before.span.end, after.span.start), cues: before.cues };
    before.zip(cuts.iter().copied().chain([edge(end)])).map(piece).filter(|piece| !piece.span.is_empty()).collect()
}

/// The readings' steps, stage by stage, each waiting for the stage before.
fn in_order(readings: &[Reading], stages: &[Vec<usize>]) -> Vec<Step> {
    let (mut steps, mut earlier) = (Vec::new(), 0..0);
    for stage in stages {
        let start = steps.len();
        for reading in stage.iter().map(|index| &readings[*index]) {
            let offset = steps.len();
            steps.extend(reading.steps.iter().map(|step| Step {
                proposal: step.proposal.clone(),
                after: earlier.clone().chain(step.after.iter().map(|own| own + offset)).collect(),
            }));
        }
        earlier = start..steps.len();
    }
    steps
}
