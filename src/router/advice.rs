//! Warns a registry's author of examples that do not lead to their own tool.

use super::{Outcome, Query, Router};
use crate::catalog::{Example, Lessons, ToolId};
use crate::registry::{Problem, Problems};

impl Router {
    pub(super) fn advise(&self, lessons: &[Lessons], problems: &mut Problems) {
        let query = Query::default();
        let is_logged = |tool: usize| self.forecast.as_ref().is_some_and(|forecast| forecast.tools[tool].0.lines > 0);
        self.fuzzy.advise(&self.catalog, lessons, self.cascade(&query).context(), is_logged, problems);
        for (index, (tool, lessons)) in self.catalog.tools.iter().zip(lessons).enumerate() {
            let mut strays =
                lessons.examples.iter().filter_map(|example| Some((example, self.fault_of(example, ToolId(index))?)));
            let Some((example, fault)) = strays.next() else { continue };
            let message = format!("the example \"{}\" of `{}` {fault}", example.text, tool.name);
            let others = match strays.count() {
                0 => String::new(),
                count => format!("; {count} more of its examples go astray"),
            };
            problems.add(Problem::warning(tool.place, message).help(format!("`route --explain` shows why{others}")));
        }
    }

    /// What becomes of an example of `tool`, unless that is one call of it with each marked param.
    fn fault_of(&self, example: &Example, tool: ToolId) -> Option<String> {
        let name = |tool: ToolId| format!("`{}`", self.catalog[tool].name);
        match self.cascade(&Query::default()).decide(&example.text).outcome {
            Outcome::NoMatch(refusal) => {
                Some(format!("gets no call: {}", refusal.detail.as_deref().unwrap_or(refusal.reason.in_words())))
            }
            Outcome::Ambiguous(_, calls) | Outcome::Calls(_, calls) if calls.iter().any(|call| call.tool != tool) => {
                let others: Vec<_> =
                    calls.iter().filter(|call| call.tool != tool).map(|call| name(call.tool)).collect();
                Some(format!("leads to {}", others.join(" and ")))
            }
            Outcome::Ambiguous(..) => None,
            Outcome::Calls(_, calls) => {
                let (params, bound) = (&self.catalog[tool].signature.params, &calls[0].bound);
                let is_lost = |param: &usize| {
                    !bound.args.contains_key(&params[*param].name)
                        && bound.begun.iter().all(|(begun, _)| begun != param)
                };
                let lost = example.marks.iter().map(|(_, param)| *param).find(is_lost);
                lost.map(|param| format!("loses its `{}`", params[param].name))
            }
        }
    }
}
