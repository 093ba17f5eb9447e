//! Compares one reply with what its fixture expects.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Fixture;
use super::fixtures::Expected;
use crate::api::{Call, Reply, Status, wire_name};
use crate::args::Args;
use crate::catalog::Catalog;
use crate::judge::Reason;
use crate::tiers::Tier;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judged {
    pub place: String,
    pub text: String,
    /// The tools that the fixture names, if it says.
    pub expected: Option<Vec<String>>,
    pub status: Status,
    /// The tier that made complete calls.
    pub tier: Option<Tier>,
    pub reason: Option<Reason>,
    pub tools: Vec<String>,
    /// The calls, or else the status and its reason.
    pub got: String,
    /// The calls are the expected ones.
    pub right: bool,
    /// It names a `status`, and got that.
    pub as_expected: bool,
    pub failure: Option<String>,
    /// The first candidate and its score.
    pub best: Option<(String, f32)>,
    /// The highest threshold at which it gets calls, and whether those are right.
    #[serde(default)]
    pub reach: Option<(f32, bool)>,
    #[serde(skip)]
    pub took: Duration,
}

impl Judged {
    pub fn new(
        fixture: &Fixture,
        reply: &Reply,
        took: Duration,
        explained: Option<&Reply>,
        catalog: &Catalog,
        use_llm: bool,
    ) -> Self {
        let is_complete = matches!(reply.status, Status::Ready | Status::NeedsConfirmation | Status::Denied);
        let calls = if reply.status == Status::Denied { &reply.proposed } else { &reply.calls };
        let expected = fixture.calls.as_deref();
        let right = fixture.is_met_by(calls.iter().map(|call| (&*call.tool, &call.args)));
        let tier = reply.tier.filter(|_| is_complete);
        let got = describe(reply, calls);
        let wanted = || {
            expected
                .unwrap_or_default()
                .iter()
                .map(Expected::describe)
                .reduce(|all, next| format!("{all}, {next}"))
                .unwrap_or("no call".into())
        };
        let wants_calls = expected.is_some_and(|expected| !expected.is_empty());
        let unknown = expected.unwrap_or_default().iter().find_map(|want| catalog.require(&want.tool).err());
        let failure = match (fixture.status, fixture.tier) {
            _ if unknown.is_some() => unknown,
            (Some(status), _) if status != reply.status => Some(format!("expected {}, got {got}", wire_name(status))),
            (None, _) if reply.status == Status::Error => Some(got.clone()),
            (status, _)
                if !right
                    && (is_complete && (status.is_none() || wants_calls)
                        || status == Some(Status::NeedsArgs) && wants_calls) =>
            {
                Some(format!("expected {}, got {got}", wanted()))
            }
            (_, Some(most)) if tier > Some(most) => {
                Some(format!("expected the {} tier, but {} answered", most.name(), wire_name(tier)))
            }
            (None, Some(most)) if wants_calls && !is_complete && (use_llm || most < Tier::Llm) => {
                Some(format!("expected {}, got {got}", wanted()))
            }
            _ => None,
        };
        let right = is_complete && (right || fixture.status == Some(reply.status) && !wants_calls);
        let reach = match tier {
            Some(Tier::Fuzzy) => Some((reply.confidence.unwrap_or(1.0), right)),
            Some(_) => Some((1.0, right)),
            None if reply.status == Status::NoMatch => explained.and_then(|reply| nearest(reply, fixture, catalog)),
            None => None,
        };
        let best = explained.and_then(|reply| reply.candidates.as_ref()?.first());
        Self {
            place: fixture.place.clone(),
            text: fixture.request.text.clone().unwrap_or_default(),
            expected: expected.map(|expected| expected.iter().map(|want| want.tool.clone()).collect()),
            status: reply.status,
            reason: reply.reason,
            tools: calls.iter().filter(|_| is_complete).map(|call| call.tool.to_string()).collect(),
            right,
            reach,
            as_expected: fixture.status.is_some() && failure.is_none(),
            best: best.map(|best| (best.tool.to_string(), best.score)),
            tier,
            got,
            failure,
            took,
        }
    }

    pub fn is_out_of_scope(&self) -> bool {
        self.expected.as_ref().is_some_and(Vec::is_empty)
    }

    /// The tool that the fixture names, if it names one alone and has candidates.
    pub fn only_expected(&self) -> Option<&str> {
        if let (Some([tool]), Some(_)) = (self.expected.as_deref(), &self.best) { Some(tool) } else { None }
    }

    pub fn best_is_right(&self) -> bool {
        self.best.as_ref().is_some_and(|(tool, _)| Some(&**tool) == self.only_expected())
    }
}

/// The confidence of the calls that came nearest to being made, and whether they were right.
fn nearest(explained: &Reply, fixture: &Fixture, catalog: &Catalog) -> Option<(f32, bool)> {
    let minutes = explained.explain.iter().flat_map(|explanation| &explanation.minutes);
    let minute =
        minutes.filter(|minute| minute.is_whole_call()).max_by(|a, b| a.confidence.total_cmp(&b.confidence))?;
    let calls = minute.calls.iter().map(|call| (&*catalog[call.tool].name, &call.bound.args));
    Some((minute.confidence, fixture.is_met_by(calls)))
}

fn describe(reply: &Reply, calls: &[Call]) -> String {
    let calls = calls.iter().map(Call::to_string).collect::<Vec<_>>().join(", ");
    match (reply.status, &reply.error) {
        (_, Some(fault)) => format!("an error: {fault}"),
        (Status::Ready, _) => calls,
        (Status::NoMatch, _) => format!("no_match ({})", wire_name(reply.reason)),
        (status, _) => format!("{} {calls}", wire_name(status)).trim().into(),
    }
}

impl Fixture {
    /// Whether these tools and arguments are the expected ones.
    pub fn is_met_by<'a>(&self, calls: impl ExactSizeIterator<Item = (&'a str, &'a Args)>) -> bool {
        self.calls.as_ref().is_none_or(|expected| {
            expected.len() == calls.len()
                && expected.iter().zip(calls).all(|(want, (tool, args))| want.is_met_by(tool, args))
        })
    }
}

impl Expected {
    fn is_met_by(&self, tool: &str, args: &Args) -> bool {
        self.tool == tool && self.args.as_ref().is_none_or(|own| same(&own.clone().into(), &args.clone().into()))
    }

    fn describe(&self) -> String {
        Call { tool: self.tool.as_str().into(), args: self.args.clone().unwrap_or_default(), ..Call::default() }
            .to_string()
    }
}

/// As JSON, in which 3 and 3.0 are one number.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}
