//! A request's settings, checked against a router.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::Value;

use super::{ErrorCode, Fault, Request};
use crate::grammar::Lists;
use crate::registry::spec::ListSpec;
use crate::registry::{Entries, Node, Problems, decode};
use crate::router::{Query, Router};

const MOST_LIST_VALUES: usize = 100_000;

impl Request {
    pub fn query(&self, router: &Router) -> Result<Query, Fault> {
        let zone = |name: &String| {
            TimeZone::get(name).map_err(|_| {
                Fault::invalid(format!("unknown `timezone` `{name:.64}`; use an IANA name such as Asia/Shanghai"))
            })
        };
        let zone = self.timezone.as_ref().map(zone).transpose()?;
        let only = |names: &Vec<String>| {
            let found = names.iter().map(|name| {
                router.catalog.require(name).map_err(|message| Fault::new(ErrorCode::UnknownTool, message))
            });
            let mut ids = found.collect::<Result<Vec<_>, _>>()?;
            ids.sort_unstable();
            ids.dedup();
            Ok(ids)
        };
        Ok(Query {
            is_proxied: false,
            now: self
                .now
                .as_ref()
                .map(|now| instant(now, zone.as_ref().unwrap_or(&router.catalog.zone)))
                .transpose()?,
            zone,
            only: self.tools.as_ref().map(only).transpose()?,
            lists: self.lists.as_ref().map(|lists| additions(lists, router).map(Box::new)).transpose()?,
            lists_text: self
                .lists
                .as_deref()
                .filter(|_| router.llm.is_some())
                .map(Value::to_string)
                .unwrap_or_default(),
            max_tier: self.max_tier,
            explain: self.explain,
            is_preview: self.preview,
            roles: self.roles().to_vec(),
        })
    }
}

/// A time without an offset is on the clock of `zone`.
fn instant(text: &str, zone: &TimeZone) -> Result<Timestamp, Fault> {
    let civil = |_| zone.to_timestamp(text.parse()?);
    text.parse().or_else(civil).map_err(|_: jiff::Error| {
        Fault::invalid(format!("`now` must look like 2027-01-04T09:00:00+08:00, not `{text:.64}`"))
    })
}

fn additions(lists: &Value, router: &Router) -> Result<Lists, Fault> {
    let invalid = |message: &str| Fault::invalid(format!("`lists`: {message}"));
    let mut problems = Problems::default();
    let specs: Entries<ListSpec> =
        decode(&Node::deserialize(lists).map_err(|error| invalid(&error.to_string()))?, &mut problems);
    if let Some(problem) = problems.first_error() {
        return Err(invalid(&problem.message));
    }
    if specs
        .0
        .iter()
        .map(|(_, list)| list.values.iter().map(|value| value.say.len().max(1)).sum::<usize>())
        .sum::<usize>()
        > MOST_LIST_VALUES
    {
        return Err(Fault::new(
            ErrorCode::TooLarge,
            format!("`lists` has more than the limit of {MOST_LIST_VALUES} values and ways of saying them"),
        ));
    }
    router.catalog.lists.additions(&specs, &router.catalog.rules).map_err(|message| invalid(&message))
}
