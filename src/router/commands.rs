//! Groups a sentence's clauses into commands. If any is unsure, all are: half an order is a wrong call.

use smallvec::{SmallVec, smallvec};

use super::order;
use super::search::{Part, Search};
use crate::analysis::{Act, Clause, Clauses, Cut, Marks};
use crate::catalog::ToolId;
use crate::judge::{BoundCall, MOST_CALLS, Reason, Refusal};
use crate::text::{Actions, Cues, Span};
use crate::tiers::Tier;
use crate::tiers::fuzzy::Reading;

/// A sentence with more clauses than this is not judged.
const MOST_CLAUSES: usize = 64;
/// How many places are tried as the end of the first command, and as a cut inside one clause.
const MOST_BORDERS: usize = 2;
const MOST_HALVINGS: usize = 8;
/// Among more tokens than this, no cut is guessed.
const MOST_GUESSED: usize = 160;
/// Where a cut is only a guess, a command must be this sure to show it. One that is needs no cut.
const SURE_PART: f32 = 0.88;

type Parts = SmallVec<[Part; 2]>;

fn are_allowed(parts: &[Part]) -> bool {
    parts.iter().all(|part| part.verdict.is_ok())
}

/// Whether each has a sure tool, whatever its arguments.
fn are_named(parts: &[Part]) -> bool {
    parts.iter().all(|part| !part.calls().is_empty())
}

fn is_sure(part: &Part) -> bool {
    part.is_complete() && part.calls()[0].confidence >= SURE_PART
}

impl Search<'_> {
    /// The sentence's calls in their order, or why there are none, with the costliest tier that had a say.
    pub fn run(&self) -> (Tier, Result<Vec<BoundCall>, Refusal>) {
        let clauses = self.analysis.clauses();
        if clauses.len() > MOST_CLAUSES {
            let detail = format!("a sentence may hold {MOST_CLAUSES} clauses");
            return (Tier::Regex, Err(Refusal::detailed(Reason::TooManyCalls, detail)));
        }
        let mut parts = self.commands(clauses, None);
        if let Some(own) = self.as_example(&parts) {
            parts = smallvec![own];
        }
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
                proposed: if are_named(&parts) { calls } else { Vec::new() },
                ..Refusal::because(Reason::UnsurePart)
            }),
        };
        (tier, verdict)
    }

    /// Splits off a first command wherever a second clearly begins, and otherwise takes all as one.
    fn commands(&self, clauses: &[Clause], earlier: Option<&BoundCall>) -> Parts {
        let mut unsure: Option<Parts> = None;
        let borders = (1..clauses.len())
            .filter(|at| is_border(clauses, *at) || !clauses[*at].joint.contains(Cues::COLON) && self.is_tolerant());
        for parts in borders.take(MOST_BORDERS).filter_map(|border| self.split(clauses, border, earlier)) {
            // Each has its tool, so no other grouping is better.
            let is_settled = are_named(&parts) && parts[0].verdict.is_ok() && !self.is_topic(&parts[0]);
            if are_allowed(&parts) || is_settled {
                return parts;
            } else if unsure.as_ref().is_none_or(|other| are_named(&parts) && !are_named(other)) {
                unsure = Some(parts);
            }
        }
        if let Some(parts) = unsure.take_if(|parts| are_named(parts) && !self.is_topic(&parts[0])) {
            return parts;
        }
        let whole = self.finely(clauses, earlier);
        let is_lost = !are_allowed(&whole) && whole[0].calls().is_empty();
        unsure.filter(|parts| is_lost || are_named(parts) && !self.is_topic(&whole[0])).unwrap_or(whole)
    }

    fn is_topic(&self, part: &Part) -> bool {
        part.calls().first().is_some_and(|call| self.profile_of(call).is_topic())
    }

    /// The commands before clause `border` and from it on, unless all turn out to be one.
    fn split(&self, clauses: &[Clause], border: usize, earlier: Option<&BoundCall>) -> Option<Parts> {
        let ((before, after), joint) = (clauses.split_at(border), clauses[border].joint);
        let is_background =
            |test: &dyn Fn(&Clause) -> bool| !joint.intersects(Cues::CONJUNCTION) && before.iter().all(test);
        // "Order A-12, I want to complain" asks for one thing.
        let is_heading =
            |clause: &Clause| clause.act == Act::Fragment && after[0].is_announced() && !joint.contains(Cues::STOP);
        if is_background(&|clause| clause.act.tells() || is_heading(clause)) {
            return None;
        }
        let mut parts = self.finely(before, earlier);
        let Some(last) = parts.last()?.calls().last() else {
            // "Feed the cat and then restart nginx" has two requests, whatever the first may be.
            let is_second =
                joint.intersects(Cues::ALSO | Cues::THEN) && !before.iter().all(|clause| clause.act.tells());
            let is_topic = || self.allowed_reading().is_some_and(Reading::is_hopeless);
            return (is_second && !is_topic()).then(|| parts.into_iter().chain(self.commands(after, None)).collect());
        };
        // "I'd like to see a film. What is on?" asks for one thing.
        let is_motive =
            last.spans.is_empty() && is_background(&|clause| clause.act.tells() || clause.is_wish(self.analysis));
        if is_motive || self.goes_on(last, before, &after[0]) {
            return None;
        }
        let rest = self.commands(after, Some(last));
        (joint.contains(Cues::THEN) || self.differs(&rest[0], last)).then_some(())?;
        parts.extend(rest);
        Some(parts)
    }

    /// Whether the likeliest tool would let any clause pass as an aside, so that each must be tried alone.
    fn is_tolerant(&self) -> bool {
        let profile = self.allowed_reading().and_then(Reading::best).map(|(tool, _)| &self.cascade.router.judge[tool]);
        profile.is_some_and(|profile| profile.tolerance > 0.5 && !profile.is_topic())
    }

    /// Whether `part` asks for something else than `earlier`, and does not just repeat or narrow it.
    fn differs(&self, part: &Part, earlier: &BoundCall) -> bool {
        part.calls().iter().all(|call| {
            let params = &self.cascade.router.catalog[call.tool].signature.params;
            let is_other = |&(param, _): &(usize, Span)| {
                earlier.says(param)
                    && call.bound.args.get(&params[param].name) != earlier.bound.args.get(&params[param].name)
            };
            call.tool != earlier.tool || call.spans.iter().any(is_other)
        })
    }

    /// Whether `next` is more of what `call` was asked with: a message's text, or talk about a topic.
    fn goes_on(&self, call: &BoundCall, clauses: &[Clause], next: &Clause) -> bool {
        let (sentence, profile, joint) = (&self.analysis.sentence, self.profile_of(call), next.joint);
        let is_open_text = |&&(param, text): &&(usize, Span)| {
            self.cascade.router.catalog[call.tool].signature.params[param].ty.is_free_text()
                && text.end >= clauses[clauses.len() - 1].core.end
                && !sentence.tokens.get(text.end).is_some_and(|next| next.is('"'))
                && profile.is_prose(param, text, self.analysis)
        };
        let params = &self.cascade.router.catalog[call.tool].signature.params;
        if joint.contains(Cues::COLON) && call.bound.missing.iter().any(|param| params[*param].ty.is_free_text()) {
            return true;
        }
        let Some((_, text)) = call.spans.iter().find(is_open_text) else {
            let adds_to_story = clauses[0].act.tells() && !joint.intersects(Cues::THEN | Cues::ALSO);
            return profile.is_topic() && (adds_to_story || !joint.intersects(Cues::CONJUNCTION));
        };
        // "Remind me to call Bob and then restart redis" may be one task or two requests.
        let is_task = sentence.tokens[text.start].is_imperative() && !sentence.is_han(text.start);
        let opens_request = joint.intersects(Cues::ALSO | Cues::STOP)
            || joint.contains(Cues::THEN) && (!is_task || joint.contains(Cues::COMMA))
            || joint.contains(Cues::AND) && next.is_announced();
        !opens_request
    }

    /// `clauses` as one command or, failing that, with a cut that no word or punctuation shows for certain.
    fn finely(&self, clauses: &[Clause], earlier: Option<&BoundCall>) -> Parts {
        let mut best = self.command(clauses, earlier);
        let is_long = clauses[0].span.with(clauses[clauses.len() - 1].span).len() > MOST_GUESSED;
        if is_sure(&best) || is_long || self.allowed_reading().is_some_and(Reading::is_hopeless) {
            return smallvec![best];
        }
        let mut lacking = None;
        for (finer, border) in self.guesses(clauses).take_while(|_| self.may_guess()) {
            if let Some(parts) = self.split_by_guess(&finer, border, earlier) {
                if parts.iter().all(is_sure) && self.bears_out(&parts, &finer[border], &best) {
                    return parts;
                }
                // 先查航班再查天气: two tools, whose arguments can be asked for.
                let is_joined = finer[border].joint.intersects(Cues::CONJUNCTION);
                if is_joined && are_allowed(&parts) && parts[0].calls()[0].tool != parts[1].calls()[0].tool {
                    lacking.get_or_insert(parts);
                }
            }
            // One half may be the reason for the other.
            for (reason, head) in [(border - 1, border), (border, border - 1)] {
                if finer.len() > clauses.len() && finer[reason].is_reason_for(&finer[head], self.analysis) {
                    let halved = self.ask_tiers(&finer, head, earlier);
                    best = if halved.is_complete() { best.or_better(halved) } else { best };
                }
            }
        }
        lacking.filter(|_| !best.is_complete()).unwrap_or_else(|| smallvec![best])
    }

    /// The clauses, perhaps with one halved, and the place among them where a second command may begin.
    fn guesses<'c>(&'c self, clauses: &'c [Clause]) -> impl Iterator<Item = (Clauses, usize)> + 'c {
        // The second of "22 for me, 26 for her" has no verb to announce it.
        let between =
            (1..clauses.len()).filter(|at| !is_border(clauses, *at)).map(|at| (Clauses::from_slice(clauses), at));
        // A well-taught tool's names are full of verbs.
        let is_tolerant = self.is_tolerant();
        let within = clauses.iter().enumerate().flat_map(move |(at, clause)| {
            let with = move |halves: [Clause; 2]| {
                [&clauses[..at], &halves, &clauses[at + 1..]].into_iter().flatten().copied().collect()
            };
            let halves =
                clause.halves(self.analysis).take_while(move |[_, second]| second.cut == Cut::Likely || !is_tolerant);
            halves.take(MOST_HALVINGS).map(move |halves| (with(halves), at + 1))
        });
        between.chain(within)
    }

    fn split_by_guess(&self, clauses: &[Clause], border: usize, earlier: Option<&BoundCall>) -> Option<Parts> {
        let (before, after) = clauses.split_at(border);
        let second = &after[0];
        (self.opens_command(second) && self.may_be_command(before, second) && self.may_be_command(after, second))
            .then_some(())?;
        let is_like_a_tool = |clauses: &[Clause]| {
            let span = clauses[0].body.with(clauses[clauses.len() - 1].body);
            self.allowed_reading().is_none_or(|reading| reading.is_like_a_tool(span))
        };
        // The second may only repeat the first with other values.
        (is_like_a_tool(before) && (self.has_value(&after[0]) || is_like_a_tool(after))).then_some(())?;
        let first = self.command(before, earlier);
        let last = first.verdict.as_ref().ok()?.last().filter(|last| !self.goes_on(last, before, &after[0]))?;
        let rest = self.commands(after, Some(last));
        self.differs(&rest[0], last).then(|| [first.clone()].into_iter().chain(rest).collect())
    }

    /// A noun alone, or a verb alone, is a part of its neighbour: 停止|导航.
    fn may_be_command(&self, clauses: &[Clause], second: &Clause) -> bool {
        let is_tight = second.cut == Cut::Possible || second.joint.contains(Cues::AND);
        let may_ask = |act: Act| act <= Act::Done || act.asks();
        let is_word = |only: &Clause| match only.verbs(self.analysis).first() {
            Some(verb) => {
                verb.span == only.core && (is_tight || verb.actions.intersects(Actions::CANCEL | Actions::REMOVE))
            }
            None => !only.act.asks() && !self.has_value(only),
        };
        clauses.iter().any(|clause| may_ask(clause.act)) && !matches!(clauses, [only] if is_word(only))
    }

    fn has_value(&self, clause: &Clause) -> bool {
        clause.core.indices().any(|at| self.analysis.marks(at).intersects(Marks::VALUE))
    }

    /// Whether two commands are likelier than the `whole`, where only a guess cuts before the `second`.
    fn bears_out(&self, parts: &[Part], second: &Clause, whole: &Part) -> bool {
        /// The chance at which the classifier's choice for the whole sentence counts.
        const LIKELY: f32 = 0.3;
        let is_part = |tool: ToolId| parts.iter().flat_map(Part::calls).any(|call| call.tool == tool);
        let likeliest = self.allowed_reading().and_then(Reading::best);
        let names_a_third = likeliest.is_some_and(|(tool, chance)| chance > LIKELY && !is_part(tool));
        second.cut == Cut::Certain || !names_a_third && (second.cut == Cut::Likely || !whole.is_complete())
    }

    /// Whether a second command could begin with `clause`.
    fn opens_command(&self, clause: &Clause) -> bool {
        // "What events | are coming up" is one question.
        let asks =
            clause.act.asks() && (clause.cut != Cut::Possible || self.analysis.sentence.is_han(clause.core.start));
        asks || clause.is_announced()
            || clause.cut == Cut::Certain && !clause.act.tells()
            || clause.act == Act::Fragment && self.has_value(clause)
            || !clause.verbs(self.analysis).is_empty()
    }

    /// In "restart nginx and stop redis in production", nginx must not get the default environment.
    fn may_share_an_argument(&self, calls: &[BoundCall]) -> bool {
        let params = |call: &BoundCall| self.cascade.router.catalog[call.tool].signature.params.iter().enumerate();
        let is_said_otherwise = |name: &str, own: &BoundCall| {
            let mut others = calls.iter().filter(|other| other.bound.args.get(name) != own.bound.args.get(name));
            others.any(|other| params(other).any(|(index, param)| param.name == name && other.says(index)))
        };
        calls.iter().any(|call| {
            params(call).any(|(index, param)| {
                param.default.is_some() && !call.says(index) && is_said_otherwise(&param.name, call)
            })
        })
    }
}

/// Whether a second command may clearly begin at clause `at`, or the background that leads up to one.
fn is_border(clauses: &[Clause], at: usize) -> bool {
    let asks = |clause: &Clause| clause.act.orders() || clause.act.asks() || clause.is_announced();
    let leads_up = clauses[at].joint.contains(Cues::STOP)
        && asks(&clauses[at - 1])
        && clauses.get(at + 1).is_some_and(|next| asks(next) && !next.joint.intersects(Cues::STOP | Cues::CONJUNCTION));
    asks(&clauses[at]) || clauses[at].joint.intersects(Cues::CONJUNCTION) || leads_up
}
