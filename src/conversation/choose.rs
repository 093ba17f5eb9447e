//! Turns a pick into a call: among readings that were offered, or from a list that a tool returned.

use serde_json::Value;

use super::pick::{Pick, by_fields, by_position, position};
use super::{Event, Listener, Plan};
use crate::args::as_text;
use crate::catalog::{ToolId, as_words};
use crate::judge::{BoundCall, Pending};
use crate::text::{Actions, Meaning, Sentence, Span, stem};
use crate::tiers::Tier;

impl Listener<'_> {
    /// The reading that the turn names by its place, or by words that no other has.
    pub(super) fn choose_reading(&self, options: &[Plan]) -> Option<Plan> {
        let sentence = &self.analysis.sentence;
        let placed =
            position(self.analysis, options.len()).filter(|(_, span)| telling_words(sentence, &[*span]).is_empty());
        if let Some((place, _)) = placed {
            return place.map(|place| options[place].clone());
        }
        let said: Vec<_> = telling_words(sentence, &[]).into_iter().map(|at| stem(sentence.word(at))).collect();
        let has_all = |option: &&Plan| {
            let (call, language) = (&option.calls[0], option.tongue.language());
            let label =
                as_words(&format!("{call} {}", self.keeper.router.catalog.say_call(&call.tool, &call.args, language)));
            let label = Sentence::new(&label);
            !said.is_empty() && said.iter().all(|word| label.whole().indices().any(|at| stem(label.word(at)) == *word))
        };
        let mut named = options.iter().filter(has_all);
        named.next().filter(|_| named.next().is_none()).cloned()
    }

    /// A call whose params the chosen item's fields fill: the pending one, or one of whichever tool fits the item best.
    /// `likeliest` is the tool that the sentence itself suggests, and `is_command` says that it is a sure call alone.
    pub(super) fn choose_item(
        &self,
        pending: Option<&Plan>,
        likeliest: Option<ToolId>,
        is_command: bool,
    ) -> Option<Event> {
        let items = Some(&self.thread.items[..]).filter(|items| !items.is_empty())?;
        let picks = [by_position(self.analysis, items), by_fields(self.analysis, items).filter(|_| !is_command)];
        picks.into_iter().flatten().find_map(|pick| {
            // After one pick, another corrects it.
            let latest = self.latest_plan().filter(|plan| self.is_picked(plan));
            match pending.or(latest.as_ref()) {
                Some(plan) => self.with_item(plan, &pick).map(Event::Propose),
                None if self.thread.is_after_list => None,
                None => self.call_for(&pick, likeliest),
            }
        })
    }

    fn is_picked(&self, plan: &Plan) -> bool {
        let has = |item: &Value, name: &str, value: &Value| {
            item.get(name).is_some_and(|field| as_text(field) == as_text(value))
        };
        let is_one_items = |(name, value): (&String, &Value)| {
            let holders = self.thread.items.iter().filter(|item| has(item, name, value)).count();
            (1..self.thread.items.len()).contains(&holders)
        };
        self.thread.is_after_list && plan.calls[0].args.iter().any(is_one_items)
    }

    /// The plan with the picked item's fields, and any other value that the turn gives.
    fn with_item(&self, plan: &Plan, pick: &Pick) -> Option<Plan> {
        let (router, item) = (self.keeper.router, &self.thread.items[pick.index]);
        let (index, pending) = self.pending_call(plan)?;
        let arguments =
            router.judge.read_turn(&router.catalog, self.analysis, Pending { picked: &pick.words, ..pending })?;
        // An item that is a bare value answers the question.
        let asked = plan.gaps.first().filter(|_| !item.is_object()).map(|gap| serde_json::json!({&gap.param: item}));
        self.with(
            plan,
            index,
            arguments,
            Some(asked.as_ref().or(Some(item).filter(|item| self.fit(pending.tool, item) > 0))?),
        )
    }

    /// How many of the tool's params the item fills.
    fn fit(&self, tool: ToolId, item: &Value) -> usize {
        self.keeper.router.catalog[tool].signature.params.iter().filter(|param| item.get(&param.name).is_some()).count()
    }

    fn call_for(&self, pick: &Pick, likeliest: Option<ToolId>) -> Option<Event> {
        let (router, item, source) = (self.keeper.router, &self.thread.items[pick.index], self.thread.last.as_deref());
        let is_bare = telling_words(&self.analysis.sentence, &pick.words).is_empty();
        let is_source = |tool: ToolId| source.is_some_and(|call| call.tool == router.catalog[tool].name);
        // A bare pick does not say to delete or stop anything.
        let undoes = |tool: ToolId| {
            Sentence::new(&as_words(&router.catalog[tool].name))
                .tokens
                .iter()
                .any(|token| token.actions.intersects(Actions::UNDOING))
        };
        let may_serve = |tool: &ToolId| {
            self.scope.allows(*tool) && self.fit(*tool, item) > 0 && !is_source(*tool) && !(is_bare && undoes(*tool))
        };
        let plan_for = |tool: ToolId| {
            let mut plan =
                Plan::new(router, Some(Tier::Fuzzy), vec![BoundCall::bare(tool, 1.0)], self.analysis.sentence.original);
            plan.calls[0].args = self.latest_args();
            Some((tool, self.with_item(&plan, pick)?))
        };
        let mut plans: Vec<_> =
            (0..router.catalog.tools.len()).map(ToolId).filter(may_serve).filter_map(plan_for).collect();
        // A tool must need something that only the item has, or be named by the turn.
        let is_named = |tool: ToolId| Some(tool) == likeliest && !is_bare;
        let needs_item = |tool: ToolId, plan: &Plan| {
            let is_new =
                |name: &String| item.get(name).is_some() && source.is_none_or(|call| !call.args.contains_key(name));
            let mut params = router.catalog[tool].signature.params.iter();
            params.any(|param| is_new(&param.name) && (plan.gaps.is_empty() || param.required))
        };
        plans.retain(|(tool, plan)| is_named(*tool) || needs_item(*tool, plan));
        let merit = |(tool, plan): &(ToolId, Plan)| {
            (plan.gaps.is_empty() && !is_bare, is_named(*tool), plan.gaps.is_empty(), self.fit(*tool, item))
        };
        let best = plans.iter().map(merit).max()?;
        let mut best: Vec<_> = plans.into_iter().filter(|option| merit(option) == best).map(|(_, plan)| plan).collect();
        Some(if best.len() == 1 { Event::Propose(best.remove(0)) } else { Event::Offer(best) })
    }
}

/// The tokens outside `taken` that say something beyond choosing or correcting.
pub(super) fn telling_words(sentence: &Sentence, taken: &[Span]) -> Vec<usize> {
    const EMPTY: [Meaning; 7] = [
        Meaning::Choose,
        Meaning::Label,
        Meaning::Instead,
        Meaning::Courtesy,
        Meaning::Measure,
        Meaning::Suits,
        Meaning::Yes,
    ];
    let (mut at, mut words) = (0, Vec::new());
    while at < sentence.tokens.len() {
        let is_taken = taken.iter().any(|span| span.has(at));
        let empty = sentence.phrase(at, &EMPTY).filter(|_| !is_taken);
        words.extend((!is_taken && empty.is_none() && sentence.tokens[at].is_content()).then_some(at));
        at += empty.unwrap_or(1);
    }
    words
}
