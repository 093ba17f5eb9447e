//! What a request sets besides its sentence.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Router;
use crate::analysis::Context;
use crate::catalog::ToolId;
use crate::grammar::{KnownLists, Lists};
use crate::registry::spec::Learn;
use crate::tiers::{Scope, Tier};
use crate::values::Present;

/// Checked against one router, and valid for that one alone.
#[derive(Debug, Default)]
pub struct Query {
    pub now: Option<Timestamp>,
    pub zone: Option<TimeZone>,
    /// Sorted.
    pub only: Option<Vec<ToolId>>,
    pub lists: Option<Box<Lists>>,
    /// Tells one request's `lists` from another's.
    pub lists_text: String,
    pub max_tier: Option<Tier>,
    pub explain: bool,
    /// An author is only trying the sentence out.
    pub is_preview: bool,
    /// The sentence was meant for an application's own model.
    pub is_proxied: bool,
    /// For the prompt, which shows no values of tools that these may not call.
    pub roles: Vec<String>,
}

/// A query put to a router.
pub struct Cascade<'a> {
    pub router: &'a Router,
    pub query: &'a Query,
    present: Present<'a>,
}

impl Router {
    pub fn cascade<'a>(&'a self, query: &'a Query) -> Cascade<'a> {
        Cascade {
            router: self,
            query,
            present: Present::new(query.now, query.zone.as_ref().unwrap_or(&self.catalog.zone)),
        }
    }
}

impl Cascade<'_> {
    pub fn context(&self) -> Context<'_> {
        Context {
            lists: KnownLists { registry: &self.router.catalog.lists, request: self.query.lists.as_deref() },
            present: &self.present,
        }
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope { catalog: &self.router.catalog, judge: &self.router.judge, only: self.query.only.as_deref() }
    }

    /// Whether a log sets the standard, so that a description alone earns no call. The proxy's own log counts.
    pub fn has_log(&self) -> bool {
        let learns = || self.router.llm.as_ref().is_some_and(|llm| llm.learn == Learn::Auto);
        self.router.has_log || self.query.is_proxied && learns()
    }

    pub fn has_llm(&self) -> bool {
        self.router.llm.is_some() && self.may_use(Tier::Llm)
    }

    pub fn may_use(&self, tier: Tier) -> bool {
        self.query.max_tier.is_none_or(|max| tier <= max)
    }
}
