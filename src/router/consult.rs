//! Puts a sentence that the first two tiers left open to the LLM.

use super::{Cascade, Decision, Outcome, TierNote};
use crate::analysis::Analysis;
use crate::catalog::ToolId;
use crate::judge::{BoundCall, Reason, Refusal};
use crate::text::{Cues, Sentence};
use crate::tiers::Tier;
use crate::tiers::llm::{Dialogue, Llm, Purpose, Turn, Vetter};

/// Tools that the fuzzy tier hands to the LLM.
const SHORTLIST: usize = 20;
/// A registry no larger than this is offered whole, which keeps the prompt the same.
const OFFERED_WHOLE: usize = 24;

impl Cascade<'_> {
    /// Puts an open decision to the model. `history` is the conversation before `text`.
    pub async fn consult(&self, llm: &Llm, text: &str, history: Vec<Turn>, mut decision: Decision) -> Decision {
        let Some(settings) = self.router.llm.as_ref().filter(|_| decision.is_open) else { return decision };
        let Some(dialogue) = self.dialogue(Purpose::Route, text, history).filter(|dialogue| !dialogue.tools.is_empty())
        else {
            return decision;
        };
        let vetter = Vetter { dialogue: &dialogue, settings, scope: self.scope(), context: self.context() };
        let answer = llm.route(vetter, &format!("{} {}", self.router.revision, self.query.lists_text)).await;
        let answer = answer
            .and_then(|calls| if calls.is_empty() { Err(Refusal::because(Reason::NoToolFits)) } else { Ok(calls) });
        if let Some(explanation) = &mut decision.explanation {
            explanation.1.tiers.push(TierNote::new(Tier::Llm, answer.as_ref().err()));
        }
        decision.llm_failed = answer.as_ref().is_err_and(|refusal| refusal.reason.is_llm_failure());
        decision.outcome = match (answer, decision.outcome) {
            (Ok(calls), _) => Outcome::Calls(Tier::Llm, self.in_sequence(text, calls)),
            (Err(refusal), Outcome::NoMatch(earlier)) if refusal.reason.is_llm_failure() => {
                Outcome::NoMatch(Refusal { proposed: earlier.proposed, ..refusal })
            }
            (Err(refusal), _) if !refusal.reason.is_llm_failure() => Outcome::NoMatch(refusal),
            (Err(_), question) => question,
        };
        decision
    }

    /// The model's calls, one after another if `text` gives an order.
    pub fn in_sequence(&self, text: &str, calls: Vec<BoundCall>) -> Vec<BoundCall> {
        let ordered = Sentence::new(text).cues.intersects(Cues::SEQUENCE | Cues::FIRST);
        let after = |index: usize| index.checked_sub(1).filter(|_| ordered).into_iter().collect();
        calls.into_iter().enumerate().map(|(index, call)| BoundCall { after: after(index), ..call }).collect()
    }

    /// A dialogue that ends with `text`, offering the tools likeliest to serve it.
    pub fn dialogue(&self, purpose: Purpose, text: &str, mut history: Vec<Turn>) -> Option<Dialogue> {
        let (catalog, settings) = (&self.router.catalog, self.router.llm.as_ref()?);
        let mut tools = self.query.only.clone().unwrap_or_else(|| (0..catalog.tools.len()).map(ToolId).collect());
        if tools.len() > OFFERED_WHOLE {
            let earlier =
                history.iter().rev().find_map(|turn| if let Turn::User(text) = turn { Some(&**text) } else { None });
            tools = self.shortlist([text].into_iter().chain(earlier));
        }
        history.extend((!text.is_empty()).then(|| Turn::User(text.into())));
        let forbidden =
            tools.iter().copied().filter(|tool| !self.router.policies[*tool].allows(&self.query.roles)).collect();
        Some(Dialogue { turns: history, ..Dialogue::new(purpose, tools, forbidden, catalog, settings, self.context()) })
    }

    /// The best tools for each text and for each of its clauses, which may need tools that the whole does not suggest.
    fn shortlist<'t>(&self, texts: impl Iterator<Item = &'t str>) -> Vec<ToolId> {
        let mut rankings = Vec::new();
        for text in texts {
            let analysis = Analysis::new(text, self.context());
            let (reading, clauses) = (self.router.fuzzy.read(&analysis, self.scope(), &[]), analysis.clauses());
            let clauses = clauses.iter().filter(|_| clauses.len() > 1).take(SHORTLIST).map(|clause| clause.body);
            let spans = [analysis.sentence.whole()].into_iter().chain(clauses);
            rankings.extend(spans.map(|span| reading.tools(span, SHORTLIST)));
        }
        let mut tools = Vec::new();
        for (tool, _) in (0..SHORTLIST).flat_map(|rank| rankings.iter().filter_map(move |ranking| ranking.get(rank))) {
            tools.extend((!tools.contains(tool) && tools.len() < SHORTLIST).then_some(*tool));
        }
        tools
    }
}
