//! Turns the likeliest tools for a command into candidates.

use smallvec::SmallVec;

use super::classifier::Ranking;
use super::reading::{CONTENDERS, HOPELESS, Reading};
use super::tagger::Tagging;
use crate::args::Arguments;
use crate::catalog::ToolId;
use crate::judge::{Candidate, Command, Reason, Refusal, Support};
use crate::text::Span;
use crate::tiers::Contest;

/// How far behind the best a tool may score and still become a candidate; further, if its free text may be the cause.
const BEHIND: f32 = 0.2;
const BEHIND_WITH_TEXT: f32 = 1.0;

/// The rankings of one command.
struct Round<'a> {
    command: Command<'a>,
    /// For its request, and for all its clauses.
    request: &'a Ranking,
    whole: &'a Ranking,
    /// It is the whole sentence.
    is_everything: bool,
    /// The classes whose candidates the judge has ruled out.
    ruled_out: SmallVec<[usize; 4]>,
}

/// Where a tool stands in a ranking.
struct Standing {
    score: f32,
    chance: f32,
    /// How far its score is ahead of the best other's.
    lead: f32,
}

impl Standing {
    fn of(tool: ToolId, ranking: &Ranking, ignored: &[usize]) -> Self {
        let own = ranking.iter().find(|ranked| ranked.class == tool.0);
        let rival = ranking.iter().find(|ranked| ranked.class != tool.0 && !ignored.contains(&ranked.class));
        let (score, chance) = own.map_or((-1.0, 0.0), |own| (own.score, own.chance));
        Self { score, chance, lead: score - rival.map_or(-1.0, |rival| rival.score) }
    }
}

impl Round<'_> {
    /// The tool's best lead over those that are still in the running.
    fn open_lead(&self, tool: ToolId, frame: &Ranking) -> f32 {
        self.lead_without(tool, frame, &self.ruled_out)
    }

    fn lead_without(&self, tool: ToolId, frame: &Ranking, ignored: &[usize]) -> f32 {
        let leads = [self.request, self.whole, frame].map(|ranking| Standing::of(tool, ranking, ignored).lead);
        leads.into_iter().fold(f32::MIN, f32::max)
    }
}

impl Reading<'_> {
    pub fn propose(&self, contest: &mut Contest) {
        let Some(command) = contest.command else { return };
        contest.record(Err(Refusal::because(Reason::LowConfidence)));
        let is_everything = command.is_everything();
        let span = if is_everything { self.sentence().whole() } else { command.whole() };
        let whole = if is_everything { self.ranking() } else { &self.ranking_of(span) };
        let Some(best) = whole.first().filter(|best| best.score > HOPELESS || command.clauses.len() > 1) else {
            return;
        };
        // Background says as much about a topic as the request does.
        let is_topic = self.tool(best.class).is_some_and(|tool| self.scope.judge[tool].is_topic());
        let details = command.span(command.with_details());
        let quoted: SmallVec<[Span; 2]> = if is_topic { SmallVec::new() } else { command.analysis.quotes().collect() };
        let is_plain = details == span && quoted.is_empty();
        let request = match () {
            () if is_topic || is_plain => whole,
            () if quoted.is_empty() => &self.ranking_of(details),
            () => &self.rank(details, &quoted, CONTENDERS),
        };

        let likely = request.iter().filter(|ranked| ranked.score > HOPELESS && !is_topic).map(|ranked| ranked.class);
        let classes = command.earlier.map(|earlier| earlier.tool.0).into_iter().chain(likely).chain([best.class]);
        let mut round = Round { command, request, whole, is_everything, ruled_out: SmallVec::new() };
        let mut entered = SmallVec::<[ToolId; 8]>::new();
        for tool in classes.filter_map(|class| self.tool(class)) {
            if entered.contains(&tool) || self.tier.is_not_for(tool, self.sentence()) {
                continue;
            }
            entered.push(tool);
            if self.enter(contest, &round, tool) {
                round.ruled_out.push(tool.0);
            }
        }
    }

    /// Enters the tool with each way of finding its arguments. Returns whether the judge has ruled it out.
    fn enter(&self, contest: &mut Contest, round: &Round, tool: ToolId) -> bool {
        let (command, params) = (round.command, &self.scope.catalog[tool].signature.params);
        let is_judged = self.scope.judge[tool].tolerance < 1.0;
        let has_text = params.iter().any(|param| param.ty.is_free_text());
        let is_earlier = command.earlier.is_some_and(|earlier| earlier.tool == tool);
        let behind = if has_text && is_judged && !contest.is_won() && self.scope.judge[tool].is_evoked_by(command) {
            BEHIND_WITH_TEXT
        } else {
            BEHIND
        };
        if round.open_lead(tool, round.request) < -behind && !is_earlier {
            return false;
        }
        let is_verbatim = round.is_everything && self.verbatim == Some(tool.0);
        // Free text may end with its clause, or run on; a value may stand in the background.
        let details = command.span(command.with_details());
        let mut spans = SmallVec::<[Span; 3]>::new();
        if is_judged && !is_verbatim && !params.is_empty() {
            spans.extend([details].into_iter().chain(has_text.then_some(command.request().body)));
        }
        spans.push(command.whole());
        spans.dedup();
        let (mut tried, mut is_ruled_out) = (SmallVec::<[Arguments; 3]>::new(), true);
        for tagging in spans.into_iter().map(|span| self.tagging_of(tool, span)) {
            if tried.contains(&tagging.arguments) {
                continue;
            }
            tried.push(tagging.arguments.clone());
            let support = Support { is_verbatim, ..self.support(round, tool, &tagging) };
            if support.open_lead >= -BEHIND || is_earlier {
                let (hits, mended) = (&self.words.hits[..], &self.words.mended[..]);
                let candidate =
                    Candidate { tool, arguments: tagging.arguments, matched: Span::default(), support, hits, mended };
                is_ruled_out &= contest.enter(candidate);
            }
        }
        is_ruled_out
    }

    /// Whether `rival` has a param for each typed or listed value that `tool` was given.
    fn could_take(&self, rival: ToolId, tool: ToolId, tagging: &Tagging) -> bool {
        let (theirs, own) = (&self.scope.catalog[rival].signature.params, &self.scope.catalog[tool].signature.params);
        let mut types =
            tagging.arguments.iter().map(|argument| own[argument.param].ty.item()).filter(|ty| !ty.is_free_text());
        types.all(|ty| theirs.iter().any(|param| param.ty.item().is_like(ty)))
    }

    fn support(&self, round: &Round, tool: ToolId, tagging: &Tagging) -> Support {
        /// How much surer of a tool the words around its arguments can make the classifier.
        const MOST_GAIN: f32 = 0.5;
        let is_judged = self.scope.judge[tool].tolerance < 1.0;
        // Words inside an argument are no evidence: "search the docs for [print margins]".
        let hidden: SmallVec<[Span; 4]> = tagging.arguments.iter().map(|argument| argument.span).collect();
        let details = round.command.span(round.command.with_details());
        let frame =
            if is_judged && !hidden.is_empty() { &self.rank(details, &hidden, CONTENDERS) } else { round.request };
        let [request, whole, around] =
            [round.request, round.whole, frame].map(|ranking| Standing::of(tool, ranking, &[]));
        let best_chance = request.chance.max(whole.chance).max(around.chance.min(request.chance + MOST_GAIN));
        let rivals = [round.request, round.whole, frame].into_iter().flatten().filter(|_| is_judged);
        let is_unfit = |class: &usize| {
            self.tool(*class).is_some_and(|rival| rival != tool && !self.could_take(rival, tool, tagging))
        };
        let unfit: SmallVec<[_; 16]> =
            rivals.map(|rival| rival.class).filter(is_unfit).chain(round.ruled_out.iter().copied()).collect();
        Support {
            value_lead: round.lead_without(tool, frame, &unfit),
            chance: if is_judged { best_chance } else { whole.chance },
            tagging: tagging.chance,
            roles: tagging.roles,
            score: request.score,
            lead: request.lead,
            frame_lead: around.lead,
            whole_lead: whole.lead,
            open_lead: round.open_lead(tool, frame),
            is_verbatim: false,
        }
    }
}
