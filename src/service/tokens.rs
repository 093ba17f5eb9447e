//! A token with a role is not the host. It uses its own tools as its own users, and learns nothing of the rest.

use serde_json::Value;

use crate::api::{Call, Fault, Op, Reply, Request};
use crate::args::{MASK, as_text};
use crate::execute::Runner;
use crate::judge::Reason;
use crate::router::Router;

/// Refuses what only the host may ask.
pub fn admit(request: &Request) -> Result<(), Fault> {
    let host_only = [
        (request.op == Op::Reload, "`reload`"),
        (request.op == Op::Stats, "`stats`"),
        (request.lists.is_some(), "`lists`"),
        (request.preview, "`preview`"),
        (request.explain, "`explain`"),
    ];
    host_only.into_iter().find(|(is_asked, _)| *is_asked).map_or(Ok(()), |(_, what)| Err(Fault::host_only(what)))
}

/// `reply` without the values of tools that `roles` may not call, and without the registry's own secrets.
pub fn conceal(mut reply: Reply, router: &Router, roles: &[String]) -> Reply {
    let is_allowed = |tool: &str| router.catalog.find(tool).is_some_and(|tool| router.policies[tool].allows(roles));
    let may_list_values = matches!(reply.reason, Some(Reason::InvalidArgument | Reason::UnsurePart));
    if may_list_values && (reply.proposed.is_empty() || reply.proposed.iter().any(|call| !is_allowed(&call.tool))) {
        reply.detail = None;
    }
    for candidate in reply.candidates.iter_mut().flatten().filter(|candidate| !is_allowed(&candidate.tool)) {
        candidate.args = None;
    }
    for call in reply.calls.iter_mut().chain(&mut reply.completed).chain(&mut reply.proposed) {
        if !is_allowed(&call.tool) {
            call.args.clear();
        } else if let Some(runner) = conceal_defaults(call, router) {
            call.result.iter_mut().for_each(|result| runner.environment.scrub_json(result));
            let words =
                [reply.reply.as_mut(), reply.question.as_mut(), call.error.as_mut().map(|error| &mut error.message)];
            words.into_iter().flatten().for_each(|words| runner.environment.scrub(words));
        }
    }
    if let Some(Value::Array(tools)) = reply.report.as_mut().and_then(|report| report.get_mut("tools")) {
        tools.retain(|tool| tool["allowed"] == true);
    }
    reply
}

/// Masks the secret defaults of a call that intentd runs itself, and returns its runner.
fn conceal_defaults<'a>(call: &mut Call, router: &'a Router) -> Option<&'a Runner> {
    let tool = router.catalog.find(&call.tool)?;
    let runner = router.policies[tool].runner.as_deref()?;
    for param in router.catalog[tool].signature.params.iter().filter(|param| param.holds_secret()) {
        let is_default =
            |value: &&mut Value| param.default.as_ref().is_some_and(|default| as_text(default) == as_text(value));
        call.args.get_mut(&param.name).filter(is_default).into_iter().for_each(|value| *value = MASK.into());
    }
    Some(runner)
}
