//! Turns a candidate's arguments into calls.

use super::{BoundCall, Calls, Judge, MOST_CALLS, Reason, Refusal, Verdict};
use crate::analysis::Analysis;
use crate::args::{Argument, Arguments, Given, Invalid, Mention, Type, mentions};
use crate::catalog::{Catalog, ToolId};
use crate::grammar::Hit;
use crate::text::Span;

impl Judge {
    /// Binds arguments that need no review, or have had one. "Nginx and redis" gives a call for each.
    pub fn bind(catalog: &Catalog, tool: ToolId, arguments: &[Argument], analysis: &Analysis, hits: &[Hit]) -> Verdict {
        let type_at = |at: usize| &catalog[tool].signature.params[arguments[at].param].ty;
        let with = |at: usize, given: Given, span: Span| {
            let mut arguments: Arguments = arguments.to_vec();
            arguments[at] = Argument { given, span, ..arguments[at] };
            BoundCall::new(tool, &arguments, analysis, catalog)
        };
        let mut runs =
            (0..arguments.len()).filter_map(|at| Some((at, members(type_at(at), arguments[at].span, analysis, hits)?)));
        let calls: Result<Calls, _> = match (runs.next(), runs.next()) {
            (None, _) => BoundCall::new(tool, arguments, analysis, catalog).map(|call| [call].into()),
            (Some((_, members)), None) if members.len() > MOST_CALLS => return Err(Refusal::too_many_calls()),
            (Some((at, members)), None) => members.iter().map(|member| with(at, member.given, member.span)).collect(),
            _ => {
                return Err(Refusal::detailed(
                    Reason::UnsurePart,
                    "it is unclear which values of the two lists go together",
                ));
            }
        };
        calls.map_err(|invalid| match invalid {
            Invalid::Ambiguous(values) => {
                let is_ambiguous = |at: &usize| {
                    let words = type_at(*at).item().list.zip(arguments[*at].text());
                    words.is_some_and(|(list, text)| analysis.context.lists.resolve(list, text) == values)
                };
                let at = (0..arguments.len()).find(is_ambiguous);
                let readings =
                    values.iter().filter_map(|value| with(at?, Given::Listed(value), arguments[at?].span).ok());
                Refusal { proposed: readings.collect(), ..Refusal::because(Reason::CloseTie) }
            }
            invalid => {
                let proposed = vec![BoundCall::bare(tool, 1.0)];
                Refusal { proposed, ..Refusal::detailed(Reason::InvalidArgument, invalid) }
            }
        })
    }
}

/// The values in `span`, if it is a run of several for a param that takes one.
fn members<'a>(ty: &Type, span: Span, analysis: &Analysis<'a>, hits: &[Hit]) -> Option<Vec<Mention<'a>>> {
    let may_be_run = span.len() > 2 && !ty.is_array() && ty.reader().is_none() && !ty.is_free_text();
    let members = may_be_run.then(|| mentions(ty, analysis, hits, span))?;
    let [first, .., last] = &members[..] else { return None };
    let are_joined = members.windows(2).all(|pair| analysis.are_joined(pair[0].span, pair[1].span));
    (are_joined && first.span.with(last.span) == span).then_some(members)
}
