//! Turns the likeliest tools for a command into candidates.

use smallvec::SmallVec;

use super::classifier::Ranking;
use super::reading::{CONTENDERS, HOPELESS, Reading};
use super::tagger::Tagging;
use crate::args::Arguments;
use crate::catalog::ToolId;
use crate::judge::{Candidate, Command, Reason, Refusal, Support};
use crate::text::{Sentence, Span};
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

impl<'a> Reading<'a> {
    pub fn propose(&self, contest: &mut Contest) {
        let Some(command) = contest.command else { return };
        let (judge, all) = (self.scope.judge, command.analysis.clauses());
        let is_everything = command.whole().covers(all[0].core.with(all[all.len() - 1].core));
        let span = if is_everything { self.sentence().whole() } else { command.whole() };
        let whole = if is_everything { self.ranking().clone() } else { self.rank(span, &[], CONTENDERS) };
        let Some(best) = whole.first().filter(|best| best.score > HOPELESS || command.clauses.len() > 1) else {
            return contest.record(Err(Refusal::because(Reason::LowConfidence)));
        };
        let is_topic = |class: usize| class < self.scope.catalog.tools.len() && judge[ToolId(class)].is_topic();
        // Background says as much about a topic as the request does.
        let details = command.span(command.with_details());
        let quoted: SmallVec<[Span; 2]> = command.analysis.quotes().collect();
        let is_plain = details == span && quoted.is_empty();
        let request =
            if is_topic(best.class) || is_plain { whole.clone() } else { self.rank(details, &quoted, CONTENDERS) };

        let likely =
            request.iter().filter(|ranked| ranked.score > HOPELESS && !is_topic(best.class)).map(|ranked| ranked.class);
        let mut round = Round { command, request: &request, whole: &whole, is_everything, ruled_out: SmallVec::new() };
        let mut entered = SmallVec::<[usize; 8]>::new();
        contest.record(Err(Refusal::because(Reason::LowConfidence)));
        for class in command.earlier.map(|earlier| earlier.tool.0).into_iter().chain(likely).chain([best.class]) {
            let Some(tool) = self.tool(class).filter(|_| !entered.contains(&class)) else { continue };
            let is_refused =
                self.scope.catalog[tool].not_for.iter().any(|text| Sentence::plain_form(text) == self.sentence().plain);
            entered.push(class);
            if !is_refused && self.enter(contest, &round, tool) {
                round.ruled_out.push(class);
            }
        }
    }

    /// Returns whether the judge has ruled the tool out.
    fn enter(&self, contest: &mut Contest, round: &Round, tool: ToolId) -> bool {
        let (command, profile) = (round.command, &self.scope.judge[tool]);
        let (params, details) = (&self.scope.catalog[tool].signature.params, command.span(command.with_details()));
        let has_text = params.iter().any(|param| param.ty.is_free_text());
        let open_lead = |ranking: &Ranking| standing(ranking, tool, &round.ruled_out).2;
        let lead = open_lead(round.request).max(open_lead(round.whole));
        let is_earlier = command.earlier.is_some_and(|earlier| earlier.tool == tool);
        if lead < if has_text && profile.tolerance < 1.0 { -BEHIND_WITH_TEXT } else { -BEHIND } && !is_earlier {
            return false;
        }
        let is_verbatim = round.is_everything && self.tier.class_of_verbatim(self.sentence()) == Some(tool.0);
        // Free text may end with its clause, or run on; a value may stand in the background.
        let mut spans = SmallVec::<[Span; 3]>::from_slice(&[
            details,
            if has_text { command.request().body } else { details },
            command.whole(),
        ]);
        spans.dedup();
        let (mut tried, mut is_ruled_out) = (SmallVec::<[Arguments; 3]>::new(), true);
        for span in
            &spans[if is_verbatim || profile.tolerance == 1.0 || params.is_empty() { spans.len() - 1 } else { 0 }..]
        {
            let Tagging { arguments, chance: tagging, roles } = self.tier.taggers.tag(tool, params, &self.words, *span);
            if tried.contains(&arguments) {
                continue;
            }
            tried.push(arguments.clone());
            // Words inside an argument are no evidence: "search the docs for [print margins]".
            let hidden: SmallVec<[Span; 4]> = arguments.iter().map(|argument| argument.span).collect();
            let frame =
                (!hidden.is_empty() && profile.tolerance < 1.0).then(|| self.rank(details, &hidden, CONTENDERS));
            let frame = frame.as_ref().unwrap_or(round.request);
            let open_lead = lead.max(open_lead(frame));
            let [(score, chance, lead), (_, whole_chance, whole_lead), (_, frame_chance, frame_lead)] =
                [round.request, round.whole, frame].map(|ranking| standing(ranking, tool, &[]));
            let chance = if profile.tolerance == 1.0 {
                whole_chance
            } else {
                chance.max(whole_chance).max(frame_chance.min(chance + 0.5))
            };
            let support =
                Support { chance, tagging, roles, score, lead, frame_lead, whole_lead, open_lead, is_verbatim };
            if open_lead >= -BEHIND || is_earlier {
                is_ruled_out &= contest.enter(Candidate {
                    tool,
                    arguments,
                    matched: Span::default(),
                    support,
                    hits: &self.words.hits,
                    mended: &self.words.mended,
                });
            }
        }
        is_ruled_out
    }
}

/// A tool's score, its chance, and its lead over the best other that is not `ignored`.
fn standing(ranking: &Ranking, tool: ToolId, ignored: &[usize]) -> (f32, f32, f32) {
    let own = ranking.iter().find(|ranked| ranked.class == tool.0);
    let (score, chance) = own.map_or((-1.0, 0.0), |own| (own.score, own.chance));
    (
        score,
        chance,
        score
            - ranking
                .iter()
                .find(|ranked| ranked.class != tool.0 && !ignored.contains(&ranked.class))
                .map_or(-1.0, |rival| rival.score),
    )
}
