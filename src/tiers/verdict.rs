//! What a tier answers: a call, several readings, or a reason.

use super::{Reason, Scope};
use crate::args::{Args, Argument, Arguments, Bound, Context, Given, Invalid, Utterance, bind};
use crate::catalog::{Catalog, Tool, ToolId};
use crate::text::Span;

/// A call that has been through the binder.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub tool: ToolId,
    pub bound: Bound,
    pub confidence: f32,
    /// Where the sentence gives each param.
    pub spans: Vec<(usize, Span)>,
}

impl Proposal {
    pub fn new(tool: ToolId, arguments: &Arguments, utterance: &Utterance, scope: Scope) -> Result<Self, Invalid> {
        let bound = bind(&scope.catalog[tool].signature, arguments, utterance)?;
        let spans = arguments
            .iter()
            .filter(|argument| !argument.span.is_empty())
            .map(|argument| (argument.param, argument.span));
        Ok(Self { tool, bound, confidence: 1.0, spans: spans.collect() })
    }

    /// From a host's or a stored call's arguments. Null is as good as absent.
    pub fn from_json(tool: ToolId, args: &Args, catalog: &Catalog, context: Context) -> Result<Self, Invalid> {
        let Tool { name: tool_name, signature, .. } = &catalog[tool];
        let argument = |(name, value): (&String, _)| {
            let unknown = |advice| Invalid::Wrong(format!("`{tool_name}` has no param `{name:.64}`; {advice}"));
            signature.find(name).map(|param| Argument::json(param, value)).map_err(unknown)
        };
        let arguments: Arguments =
            args.iter().filter(|(_, value)| !value.is_null()).map(argument).collect::<Result<_, _>>()?;
        Ok(Self { bound: bind(signature, &arguments, &Utterance::new("", context))?, ..Self::bare(tool, 1.0) })
    }

    /// The tool alone, when its arguments cannot be trusted.
    pub fn bare(tool: ToolId, confidence: f32) -> Self {
        Self { tool, bound: Bound::default(), confidence, spans: Vec::new() }
    }

    pub fn is_complete(&self) -> bool {
        self.bound.missing.is_empty()
    }

    pub fn is_same_call(&self, other: &Self) -> bool {
        self.tool == other.tool && self.bound == other.bound
    }

    pub fn free_text(&self, catalog: &Catalog) -> impl Iterator<Item = Span> {
        let params = &catalog[self.tool].signature.params;
        self.spans.iter().filter(move |(param, _)| params[*param].ty.is_free_text()).map(|(_, span)| *span)
    }
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// Sure, though it may lack a required argument.
    Call(Proposal),
    /// The sentence itself allows each of these, so no later tier could settle it.
    Ambiguous(Vec<Proposal>),
    /// No later tier may try.
    Refuse(Pass),
    Pass(Pass),
}

#[derive(Clone, Debug)]
pub struct Pass {
    pub reason: Reason,
    pub detail: Option<String>,
    /// What the tier would have said: the sure tool whose arguments are not, or the tools that tie.
    pub proposed: Vec<Proposal>,
}

impl Pass {
    pub fn because(reason: Reason) -> Self {
        Self { reason, detail: None, proposed: Vec::new() }
    }

    pub fn detailed(reason: Reason, detail: impl ToString) -> Self {
        Self { detail: Some(detail.to_string()), ..Self::because(reason) }
    }
}

/// One call for each list value that an argument's words stand for.
pub(super) fn spell_out(
    tool: ToolId,
    arguments: &Arguments,
    values: &[String],
    utterance: &Utterance,
    scope: Scope,
) -> Vec<Proposal> {
    let params = &scope.catalog[tool].signature.params;
    let is_ambiguous = |argument: &Argument| {
        let list = params[argument.param].ty.item().list.zip(argument.text());
        list.is_some_and(|(list, text)| utterance.context.lists.resolve(list, text) == values)
    };
    let Some(at) = arguments.iter().position(is_ambiguous) else { return Vec::new() };
    let with_value = |value: &String| {
        let mut arguments: Arguments = arguments.clone();
        arguments[at].given = Given::Listed(value);
        Proposal::new(tool, &arguments, utterance, scope).ok()
    };
    values.iter().filter_map(with_value).collect()
}
