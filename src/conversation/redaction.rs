//! The only way from a call to the history, a prompt or the record of what has finished.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::Plan;
use crate::api::{Call, Reply};
use crate::args::MASK;
use crate::execute::Secrets;
use crate::router::Router;

/// Holds no secret. Only a [`Redactor`] makes one, so what takes this type cannot be handed a secret by accident.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Redacted<T>(T);

impl<T> Deref for Redacted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Redacted<T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl Redacted<Call> {
    pub fn without_outcome(&self) -> Self {
        Self(Call { result: None, error: None, ..self.0.clone() })
    }

    /// Without the tool's words, which may hold a secret in a form that no search would find.
    pub fn without_output(mut self) -> Self {
        self.0.result = self.0.result.map(|_| MASK.into());
        self.0.error = self.0.error.map(|failure| failure.code.because(MASK));
        self
    }
}

/// Knows the secrets of some calls. Any of those calls may echo them, since one's result is passed to the next.
pub struct Redactor<'a> {
    router: &'a Router,
    arguments: Secrets,
    environments: Vec<&'a Secrets>,
    /// A secret has been masked already, so its echo cannot be told.
    is_blind: bool,
}

impl<'a> Redactor<'a> {
    pub fn new<'c>(router: &'a Router, calls: impl IntoIterator<Item = &'c Call>) -> Self {
        let (mut values, mut environments) = (Vec::new(), Vec::new());
        for (tool, call) in calls.into_iter().filter_map(|call| Some((router.catalog.find(&call.tool)?, call))) {
            values.extend(router.catalog[tool].signature.secret_values(&call.args));
            environments.extend(router.policies[tool].runner.as_ref().map(|runner| &runner.environment));
        }
        let is_blind = values.iter().any(|value| value == MASK);
        Self { router, arguments: Secrets::of_values(values), environments, is_blind }
    }

    fn secrets(&self) -> impl Iterator<Item = &Secrets> {
        [&self.arguments].into_iter().chain(self.environments.iter().copied())
    }

    pub fn text(&self, text: &str) -> Redacted<String> {
        let mut text = text.into();
        self.secrets().for_each(|secrets| secrets.scrub(&mut text));
        Redacted(text)
    }

    pub fn call(&self, call: &Call) -> Redacted<Call> {
        let mut call = Call { args: self.router.masked(&call.tool, &call.args).into_args(), ..call.clone() };
        for secrets in self.secrets() {
            call.result.iter_mut().for_each(|result| secrets.scrub_json(result));
            call.error.iter_mut().for_each(|failure| secrets.scrub(&mut failure.message));
        }
        if self.is_blind { Redacted(call).without_output() } else { Redacted(call) }
    }

    pub fn calls(&self, calls: &[Call]) -> Vec<Redacted<Call>> {
        calls.iter().map(|call| self.call(call)).collect()
    }

    pub fn plan(&self, plan: &Plan) -> Redacted<Plan> {
        Redacted(Plan { calls: plan.calls.iter().map(|call| self.call(call).0).collect(), ..plan.clone() })
    }

    /// Redacts those of `calls` that have run or failed. The others are still to be run, and need their secrets.
    pub fn finished(&self, calls: &mut [Call]) {
        calls.iter_mut().filter(|call| !call.is_open()).for_each(|call| *call = self.call(call).0);
    }

    /// The same for the calls of `reply`, and its words.
    pub fn finished_in(&self, mut reply: Reply) -> Reply {
        self.finished(&mut reply.calls);
        self.finished(&mut reply.completed);
        for words in [&mut reply.reply, &mut reply.question, &mut reply.detail].into_iter().flatten() {
            *words = self.text(words).0;
        }
        Reply { explain: None, candidates: None, ..reply }
    }
}
