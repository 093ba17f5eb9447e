//! Makes a candidate whole before it is reviewed, and binds it afterwards.

use super::{BoundCall, Calls, Doubt, Judge, MOST_CALLS, Reason, Refusal, Review, Verdict};
use crate::analysis::{Act, Analysis, Verb};
use crate::args::{Argument, Arguments, Given, Invalid, Mention, fill_unique, mentions, regroup_dates};
use crate::catalog::{Catalog, ToolId};
use crate::grammar::Hit;
use crate::text::{Cues, Span};

impl Review<'_> {
    /// Drops text that only stands in for a value, and adds the values that other clauses give.
    pub(super) fn complete(&mut self) {
        let (params, analysis, hits) = (self.params(), self.command.analysis, self.candidate.hits);
        if params.is_empty() {
            return;
        }
        for at in 0..self.candidate.arguments.len() {
            let argument = self.candidate.arguments[at];
            if self.is_free_text(&argument) && !argument.span.is_empty() && self.tolerance() < 0.5 {
                let span = self.tidied(&argument);
                self.candidate.arguments[at] =
                    if span == argument.span { argument } else { Argument::words(argument.param, span, analysis) };
            }
        }
        let is_placeholder = |argument: &Argument| {
            params[argument.param].ty.is_free_text()
                && !self.profile.params[argument.param].style.has_small_value
                && super::text::is_placeholder(analysis, argument.span)
        };
        self.candidate.arguments.retain(|argument| !is_placeholder(argument));
        let details = self.command.span(self.command.with_details());
        for within in [self.command.request().body, details, self.command.whole()] {
            fill_unique(params, |_| true, analysis, hits, within, &mut self.candidate.arguments);
        }
        regroup_dates(params, analysis, details, &mut self.candidate.arguments);
        self.borrow();
        self.imply();
    }

    /// Gives a required list param the value that the verb means: "kill the lights" is `off`.
    fn imply(&mut self) {
        for (index, usage) in
            self.profile.params.iter().enumerate().filter(|(index, _)| self.tool.signature.params[*index].required)
        {
            let implied = |verb: &Verb| {
                Some((verb.span, usage.value_of(verb.actions)?)).filter(|_| !self.is_explained(verb.span.start))
            };
            if let Some((span, value)) =
                (!self.is_filled(index)).then(|| self.verbs().iter().find_map(implied)).flatten()
            {
                self.candidate.arguments.push(Argument { span, ..Argument::json(index, value) });
                self.doubt(Doubt::ImpliedValue, span);
            }
        }
    }

    /// "…and the hallway off" repeats the earlier call with other values; "…and send its invoice" points at one of them.
    fn borrow(&mut self) {
        let (Some(earlier), request) = (self.command.earlier, *self.command.request()) else { return };
        let (sentence, theirs) = (self.sentence(), &self.catalog[earlier.tool].signature.params);
        let is_joined = self.command.clauses[0].joint.intersects(Cues::CONJUNCTION);
        let is_parallel = earlier.spans.len() > 1 && earlier.spans.iter().all(|(param, _)| self.is_filled(*param));
        self.is_elliptical = earlier.tool == self.candidate.tool
            && request.act == Act::Fragment
            && (is_joined && self.said().next().is_some() || is_parallel);
        let points_back = is_joined
            && request
                .core
                .indices()
                .any(|at| sentence.cues_at(at).contains(Cues::REFERENCE) || sentence.tokens[at].is_han());
        for (index, param) in self.params().iter().enumerate() {
            let same = theirs.iter().position(|other| other.name == param.name).filter(|same| earlier.says(*same));
            let is_wanted = self.is_elliptical
                || points_back && param.required && param.ty.reader().is_none() && !param.ty.is_free_text();
            if let Some(value) =
                earlier.bound.args.get(&param.name).filter(|_| same.is_some() && is_wanted && !self.is_filled(index))
            {
                self.candidate.arguments.push(Argument::json(index, value));
                self.doubt(Doubt::Borrowed, request.core);
            }
        }
    }

    /// The calls, if the review leaves them as sure as `threshold`.
    pub fn verdict(&self, threshold: f32) -> Verdict {
        let (confidence, support) = (self.confidence(), self.candidate.support);
        let bound = || {
            Judge::bind(
                self.catalog,
                self.candidate.tool,
                &self.candidate.arguments,
                self.command.analysis,
                self.candidate.hits,
            )
        };
        let sure = |call: BoundCall| BoundCall { confidence, ..call };
        if confidence >= threshold {
            let calls = bound().map_err(|refusal| Refusal { nearness: support.chance + confidence, ..refusal })?;
            let is_open = self.doubts.iter().any(|(doubt, _)| doubt.reason() == Reason::UnexplainedWords);
            // The missing argument may be among the words that were not understood.
            if is_open && !calls[0].is_complete() {
                let proposed = calls.into_iter().map(sure).collect();
                return Err(Refusal {
                    proposed,
                    nearness: support.chance + confidence,
                    ..Refusal::because(Reason::MissingArguments)
                });
            }
            return Ok(calls.into_iter().map(sure).collect());
        }
        let mut refusal = self.refusal(threshold);
        if support.chance >= threshold && refusal.reason.is_about_arguments() {
            refusal.proposed =
                bound().map_or_else(|refusal| refusal.proposed, |calls| calls.into_iter().map(sure).collect());
            let is_open = matches!(&refusal.proposed[..], [call] if !call.is_complete());
            if is_open && refusal.reason == Reason::UnexplainedWords && !self.is_vetoed() {
                refusal.reason = Reason::MissingArguments;
            }
        }
        Err(refusal)
    }
}

impl Judge {
    /// Binds arguments that need no review, or have had one.
    pub fn bind(catalog: &Catalog, tool: ToolId, arguments: &[Argument], analysis: &Analysis, hits: &[Hit]) -> Verdict {
        let params = &catalog[tool].signature.params;
        let with = |at: usize, given: Given, span: Span| {
            let mut arguments: Arguments = arguments.to_vec();
            arguments[at] = Argument { given, span, ..arguments[at] };
            BoundCall::new(tool, &arguments, analysis, catalog)
        };
        let is_run = |members: &[Mention], span: Span| {
            let are_joined = members.windows(2).all(|pair| analysis.are_joined(pair[0].span, pair[1].span));
            members.len() > 1 && are_joined && members[0].span.with(members[members.len() - 1].span) == span
        };
        let members = |(at, argument): (usize, &Argument)| {
            let ty = &params[argument.param].ty;
            let may_be_run = argument.span.len() > 2 && !ty.is_array() && ty.reader().is_none() && !ty.is_free_text();
            Some((
                at,
                may_be_run
                    .then(|| mentions(ty, analysis, hits, argument.span))
                    .filter(|members| is_run(members, argument.span))?,
            ))
        };
        let mut runs = arguments.iter().enumerate().filter_map(members);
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
                let is_ambiguous = |argument: &Argument| {
                    let list = params[argument.param].ty.item().list.zip(argument.text());
                    list.is_some_and(|(list, text)| analysis.context.lists.resolve(list, text) == values)
                };
                let at = arguments.iter().position(is_ambiguous);
                let readings =
                    values.iter().filter_map(|value| with(at?, Given::Listed(value), arguments[at?].span).ok());
                Refusal { proposed: readings.collect(), ..Refusal::because(Reason::CloseTie) }
            }
            invalid => Refusal {
                proposed: vec![BoundCall::bare(tool, 1.0)],
                ..Refusal::detailed(Reason::InvalidArgument, invalid)
            },
        })
    }
}

impl Refusal {
    pub fn too_many_calls() -> Self {
        Self::detailed(Reason::TooManyCalls, format!("a sentence may hold {MOST_CALLS} calls"))
    }
}
