//! Holds a model's calls to the registry, and to what the user said.

use super::dialogue::{Dialogue, RawCall, Turn};
use super::origin::{Origin, contradiction, has_spare_words, origin};
use super::settings::{NO_TOOL, READ_MORE, Settings};
use crate::analysis::{Analysis, Context};
use crate::args::{Args, Argument, Arguments, Param, convert, fill_unique};
use crate::catalog::ToolId;
use crate::judge::{BoundCall, MOST_CALLS};
use crate::tiers::Scope;
use crate::values::Reader;

pub struct Vetter<'a> {
    pub dialogue: &'a Dialogue,
    pub settings: &'a Settings,
    pub scope: Scope<'a>,
    pub context: Context<'a>,
}

impl Vetter<'_> {
    /// All the calls, or the error to send back to the model.
    pub fn vet(&self, calls: &[RawCall]) -> Result<Vec<BoundCall>, String> {
        let heard = self.dialogue.heard();
        let analysis = Analysis::new(&heard, self.context);
        let latest = self
            .dialogue
            .turns
            .iter()
            .rev()
            .find_map(|turn| if let Turn::User(text) = turn { Some(&**text) } else { None });
        let latest = Analysis::new(latest.unwrap_or_default(), self.context);
        let mut proposed: Vec<BoundCall> = Vec::new();
        for call in calls.iter().filter(|call| {
            !call.name.eq_ignore_ascii_case(NO_TOOL)
                && (call.name != READ_MORE || self.dialogue.offers.len() == self.dialogue.tools.len())
        }) {
            let tool = members_of(call).and_then(|_| self.tool_of(call))?;
            // An error would tell the model the values of a tool that is to be denied in any event.
            let is_denied = self.dialogue.forbidden.contains(&tool);
            let vetted = match self.vet_one(call, tool, &analysis) {
                Err(_) if is_denied => BoundCall::bare(tool, 1.0),
                vetted => vetted?,
            };
            if calls.len() == 1
                && !is_denied
                && self.dialogue.texts_heard().count() == 1
                && let Some((name, said)) = self.omission(call, &vetted, &analysis)
            {
                return Err(format!("`{}`: `{name}` is left out, though the user said `{said}`", call.name));
            }
            let given = call.arguments.to_string().to_lowercase();
            let is_forbidden =
                self.scope.judge[vetted.tool].is_ruled_out(&latest, |words| given.contains(&words.to_lowercase()));
            if !is_forbidden && !proposed.iter().any(|other| other.is_same_call(&vetted)) {
                proposed.push(vetted);
            }
            if proposed.len() > MOST_CALLS {
                return Err(format!("there are more than {MOST_CALLS} calls"));
            }
        }
        Ok(proposed)
    }

    /// An optional param that the call leaves out, and the list value or date that was said for it.
    fn omission<'a>(
        &'a self,
        call: &RawCall,
        vetted: &BoundCall,
        analysis: &Analysis<'a>,
    ) -> Option<(&'a str, &'a str)> {
        let (params, args) = (&self.scope.catalog[vetted.tool].signature.params, &vetted.bound.args);
        let is_left_out = |param: usize| {
            let Param { name, ty, required, .. } = &params[param];
            !required && call.arguments[name].is_null() && (ty.list.is_some() || ty.reader() == Some(Reader::When))
        };
        let mut said = Arguments::new();
        fill_unique(params, |_| true, analysis, analysis.hits(), analysis.sentence.whole(), &mut said);
        let given = call.arguments.to_string().to_lowercase();
        said.into_iter().filter(|argument| is_left_out(argument.param)).find_map(|argument| {
            let (param, words) = (&params[argument.param], analysis.sentence.written(argument.span));
            let value = convert(&param.ty, &argument.text()?.into(), self.context).ok()?;
            let is_carried = args.values().any(|other| *other == value) || given.contains(&words.to_lowercase());
            (!is_carried).then_some((param.name.as_str(), words))
        })
    }

    fn tool_of(&self, call: &RawCall) -> Result<ToolId, String> {
        let offered = || self.dialogue.tools.iter().copied();
        offered()
            .find(|tool| self.settings.names[tool.0] == call.name)
            .or_else(|| offered().find(|tool| *self.scope.catalog[*tool].name == call.name))
            .ok_or_else(|| format!("there is no tool `{:.64}`; use one of those offered, or none", call.name))
    }

    fn vet_one(&self, call: &RawCall, tool: ToolId, analysis: &Analysis) -> Result<BoundCall, String> {
        let members = members_of(call)?;
        let catalog = self.scope.catalog;
        let signature = &catalog[tool].signature;
        let mut arguments = Arguments::new();
        for (name, value) in members {
            let param = signature
                .find(name)
                .map_err(|advice| format!("`{}` has no argument `{name:.64}`; {advice}", call.name))?;
            arguments.push(Argument::json(param, value));
        }
        let origin = |argument: &Argument| {
            origin(&signature.params[argument.param], &members[&signature.params[argument.param].name], analysis)
        };
        arguments.retain(|argument| origin(argument) != Origin::Blank);
        let bind = |arguments: &Arguments| {
            BoundCall::new(tool, arguments, analysis, catalog).map_err(|invalid| format!("`{}`: {invalid}", call.name))
        };
        let whole = bind(&arguments)?;
        // After earlier turns or results, a value may have been worked out from them.
        let contradicted = contradiction(&signature.params, &arguments, &whole.bound.args, analysis);
        if let Some((name, said)) = contradicted.filter(|_| self.dialogue.texts_heard().count() == 1) {
            return Err(format!("`{}`: `{name}` is not what the user said, which is `{said}`", call.name));
        }

        // Words that nothing explains may be where a value came from. With none, it was made up.
        let could_follow = has_spare_words(&analysis.sentence, &self.scope.judge[tool], &call.arguments);
        let is_unsaid = |argument: &Argument| {
            origin(argument) == Origin::Foreign || origin(argument) == Origin::Inferred && !could_follow
        };
        let (unsaid, said): (Arguments, Arguments) = arguments.into_iter().partition(is_unsaid);
        if unsaid.is_empty() {
            return Ok(whole);
        }
        let mut vetted = bind(&said)?;
        let changed = |param: &usize| {
            vetted.bound.args.get(&signature.params[*param].name)
                != whole.bound.args.get(&signature.params[*param].name)
        };
        let worth_asking: Vec<_> =
            unsaid.iter().map(|argument| argument.param).filter(|param| could_follow && changed(param)).collect();
        for param in worth_asking {
            vetted.bound.args.shift_remove(&signature.params[param].name);
            vetted.bound.missing.push(param);
        }
        vetted.bound.missing.sort_unstable();
        vetted.bound.missing.dedup();
        Ok(vetted)
    }
}

fn members_of(call: &RawCall) -> Result<&Args, String> {
    call.arguments.as_object().ok_or_else(|| "the call's arguments are not a whole JSON object".into())
}
