//! The first tier: sentences that the registry spells out, as `key:value`, patterns or templates.

mod direct;
mod literals;
mod patterns;
mod slots;
mod templates;

use super::{Pass, Proposal, Reason, Scope, Verdict, spell_out};
use crate::args::{Arguments, Invalid, Utterance};
use crate::catalog::{Catalog, Lessons, ToolId};
use crate::registry::Problems;
use patterns::Patterns;
use templates::Templates;

#[derive(Debug)]
pub struct RegexTier {
    patterns: Patterns,
    templates: Templates,
}

impl RegexTier {
    pub fn compile(catalog: &Catalog, lessons: &[Lessons], problems: &mut Problems) -> Self {
        Self {
            patterns: Patterns::compile(catalog, lessons, problems),
            templates: Templates::compile(catalog, lessons, problems),
        }
    }

    pub fn judge(&self, utterance: &Utterance, scope: Scope) -> Verdict {
        let mut contest = Contest {
            utterance,
            scope,
            complete: Vec::new(),
            incomplete: None,
            pass: Pass::because(Reason::NoPattern),
        };
        let addressed = direct::propose(&mut contest);
        if contest.complete.is_empty() {
            self.patterns.propose(&mut contest);
        }
        if contest.complete.is_empty() {
            self.templates.propose(&mut contest);
        }
        let Contest { mut complete, incomplete, pass, .. } = contest;
        match (complete.len(), incomplete) {
            (1, _) => Verdict::Call(complete.remove(0)),
            (2.., _) => Verdict::Ambiguous(complete),
            (_, Some(incomplete)) => Verdict::Call(incomplete),
            // Guessing at `tool key:value` would drop the very argument that is wrong.
            _ if addressed && pass.reason == Reason::InvalidArgument => Verdict::Refuse(pass),
            (_, None) => Verdict::Pass(pass),
        }
    }
}

/// Collects what the forms propose. One that does not bind gives way to the next.
struct Contest<'a> {
    utterance: &'a Utterance<'a>,
    scope: Scope<'a>,
    complete: Vec<Proposal>,
    incomplete: Option<Proposal>,
    pass: Pass,
}

impl Contest<'_> {
    fn enter(&mut self, tool: ToolId, arguments: &Arguments) {
        match Proposal::new(tool, arguments, self.utterance, self.scope) {
            Ok(proposal) if !proposal.is_complete() => drop(self.incomplete.get_or_insert(proposal)),
            Ok(proposal) if self.complete.iter().any(|other| other.is_same_call(&proposal)) => {}
            Ok(proposal) => self.complete.push(proposal),
            Err(Invalid::Ambiguous(values)) => {
                self.complete.extend(spell_out(tool, arguments, &values, self.utterance, self.scope))
            }
            Err(invalid) => self.reject(Pass::detailed(Reason::InvalidArgument, invalid)),
        }
    }

    fn reject(&mut self, pass: Pass) {
        if self.pass.reason == Reason::NoPattern {
            self.pass = pass;
        }
    }
}
