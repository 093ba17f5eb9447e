//! Reads a turn as a pick: among readings that were offered, or from a list that a tool returned.

use serde_json::Value;

use super::answers::{position, telling_words};
use super::{Event, Listener, Plan};
use crate::catalog::ToolId;
use crate::judge::BoundCall;
use crate::text::{Actions, Sentence, stem};
use crate::tiers::Tier;

impl Listener<'_> {
    /// The reading that the turn names by its place, or by words that no other has.
    pub(super) fn choose_reading(&self, options: &[Plan]) -> Option<Plan> {
        let sentence = &self.analysis.sentence;
        if let Some((place, span)) =
            position(sentence, options.len()).filter(|(_, span)| telling_words(sentence, &[*span]).is_empty())
        {
            return place.filter(|_| !span.is_empty()).map(|place| options[place].clone());
        }
        let said: Vec<_> = telling_words(sentence, &[]).into_iter().map(|at| stem(sentence.word(at))).collect();
        let has_all = |option: &&Plan| {
            let label = option.calls[0].to_string().replace(['.', '_'], " ");
            let label = Sentence::new(&label);
            !said.is_empty() && said.iter().all(|word| label.whole().indices().any(|at| stem(label.word(at)) == *word))
        };
        let mut named = options.iter().filter(has_all);
        named.next().filter(|_| named.next().is_none()).cloned()
    }

    /// A call whose params the chosen item's fields fill: the pending one, or one of whichever
    /// tool fits the item best. `fresh` is the tool that the sentence itself suggests.
    pub(super) fn choose_item(&self, pending: Option<&Plan>, fresh: Option<ToolId>) -> Option<Event> {
        let (sentence, router, thread) = (&self.analysis.sentence, self.keeper.router, self.thread);
        let (place, span) = position(sentence, thread.items.len()).filter(|_| !thread.items.is_empty())?;
        let telling = telling_words(sentence, &[span]);
        let explains = |tool: ToolId| telling.iter().all(|at| router.judge[tool].knows(sentence, *at));
        let item = &thread.items[place?];
        let fits = |tool: ToolId| {
            router.catalog[tool].signature.params.iter().filter(|param| item.get(&param.name).is_some()).count()
        };

        if let Some(plan) = pending {
            let index = plan.gaps.first().map_or(0, |gap| gap.call);
            let tool = router.catalog.find(&plan.calls[index].tool).filter(|tool| explains(*tool))?;
            let asked =
                plan.gaps.first().filter(|_| !item.is_object()).map(|gap| serde_json::json!({&gap.param: item}));
            return self
                .with(plan, index, Vec::new(), asked.as_ref().or(Some(item).filter(|_| fits(tool) > 0)))
                .map(Event::Propose);
        }
        let source = thread.last.as_deref();
        let is_source = |tool: ToolId| source.is_some_and(|call| call.tool == router.catalog[tool].name);
        // A bare pick does not say to delete or stop anything.
        let is_meant = |tool: &ToolId| {
            let name = router.catalog[*tool].name.replace(['.', '_'], " ");
            !telling.is_empty()
                || Sentence::new(&name).tokens.iter().all(|token| !token.actions.intersects(Actions::UNDOING))
        };
        let tools = (0..router.catalog.tools.len())
            .map(ToolId)
            .filter(|tool| self.scope.allows(*tool) && fits(*tool) > 0 && !is_source(*tool) && explains(*tool))
            .filter(is_meant);
        let mut plans: Vec<_> = tools.filter_map(|tool| Some((tool, self.call_for(tool, item)?))).collect();
        // A tool must want something that only the item has, and be satisfied by it.
        let is_new =
            |name: &String| item.get(name).is_some() && source.is_none_or(|call| !call.args.contains_key(name));
        plans.retain(|(tool, plan)| {
            Some(*tool) == fresh && !telling.is_empty() || plan.gaps.is_empty() && plan.calls[0].args.keys().any(is_new)
        });
        let merit = |tool: ToolId| (Some(tool) == fresh && !telling.is_empty(), fits(tool));
        let best = plans.iter().map(|(tool, _)| merit(*tool)).max()?;
        let mut best: Vec<_> =
            plans.into_iter().filter(|(tool, _)| merit(*tool) == best).map(|(_, plan)| plan).collect();
        Some(if best.len() == 1 { Event::Propose(best.remove(0)) } else { Event::Offer(best) })
    }

    /// A call of `tool` from the item's fields, and the arguments of the call that listed it.
    fn call_for(&self, tool: ToolId, item: &Value) -> Option<Plan> {
        let calls = vec![BoundCall::bare(tool, 1.0)];
        let mut plan = Plan::new(self.keeper.router, Some(Tier::Fuzzy), calls, self.analysis.sentence.original);
        plan.calls[0].args = self.latest_args();
        self.with(&plan, 0, Vec::new(), Some(item))
    }
}
