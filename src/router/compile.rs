//! From a registry as written to a router.

use std::fmt;

use foldhash::HashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Router;
use super::study::read_logs;
use crate::analysis::Context;
use crate::catalog::{Catalog, Example, Tool, ToolId};
use crate::execute::Policies;
use crate::judge::Judge;
use crate::registry::spec::{Learn, RegistrySpec};
use crate::registry::{At, Place, Registry, Report};
use crate::text::{Sentence, hash_pair, hash_text};
use crate::tiers::fuzzy::{FuzzyTier, Memo, encoder};
use crate::tiers::llm;
use crate::tiers::regex::RegexTier;
use crate::values::Present;

/// Names all that was compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(u32);

impl fmt::Display for Revision {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:08x}", self.0)
    }
}

impl Serialize for Revision {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let digits: [u8; 8] = std::array::from_fn(|at| b"0123456789abcdef"[(self.0 >> (28 - 4 * at) & 15) as usize]);
        serializer.serialize_str(str::from_utf8(&digits).unwrap_or_default())
    }
}

impl<'de> Deserialize<'de> for Revision {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u32::from_str_radix(&String::deserialize(deserializer)?, 16).map(Self).map_err(serde::de::Error::custom)
    }
}

/// One of the LLM tier's decisions, as a marked example.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Learned {
    pub tool: String,
    pub example: String,
}

impl Router {
    /// The router with the registry's warnings, or all of its problems.
    pub fn compile(registry: Registry, learned: &[Learned]) -> Result<(Self, Report), Report> {
        Self::recompile(registry, learned, &Memo::default())
    }

    /// The same, with the models in `memo` that are still right. It is left with this router's.
    pub fn recompile(registry: Registry, learned: &[Learned], memo: &Memo) -> Result<(Self, Report), Report> {
        Self::compile_with(registry, learned, memo, false).inspect(|_| memo.sweep())
    }

    /// The same, with the slower checks that only an author needs.
    pub fn check(registry: Registry) -> Result<(Self, Report), Report> {
        Self::compile_with(registry, &[], &Memo::default(), true)
    }

    fn compile_with(
        registry: Registry,
        learned: &[Learned],
        memo: &Memo,
        advise: bool,
    ) -> Result<(Self, Report), Report> {
        let mut revision = hash_pair(registry.fingerprint(), registry.brought_in);
        let Registry { spec, files, mut problems, sources, traffic, .. } = registry;
        let (catalog, mut lessons) = Catalog::compile(&spec, &mut problems);
        let llm = spec.llm.as_ref().and_then(|llm| llm::Settings::compile(llm, &catalog, &mut problems));
        let policies = Policies::compile(&spec, &catalog, sources.folder(), &mut problems);
        if llm.as_ref().is_some_and(|llm| llm.learn == Learn::Auto) {
            novel(learned, &spec, &catalog)
                .into_iter()
                .filter(|(tool, _)| !policies[*tool].may_need_confirmation())
                .for_each(|(tool, example)| lessons[tool.0].learned.push(example));
            revision = learned
                .iter()
                .flat_map(|learned| [&learned.tool, &learned.example])
                .map(|text| hash_text(text))
                .fold(revision, hash_pair);
        }
        let regex = RegexTier::compile(&catalog, &lessons, &mut problems);
        let min_confidence = FuzzyTier::min_confidence(&spec.fuzzy, &mut problems);
        let (log, precision) = read_logs(&spec, &sources, traffic.as_deref(), &mut problems);
        let wanted = spec.fuzzy.encoder.as_ref().filter(|_| problems.first_error().is_none());
        let encoder = wanted.and_then(|name| problems.accept(encoder::open(name, sources.folder())));
        if problems.first_error().is_some() {
            return Err(problems.report(&files));
        }

        let present = Present::new(None, &catalog.zone);
        let context = Context { lists: catalog.known_lists(), present: &present };
        let judge = Judge::new(&catalog, &lessons, context);
        let fuzzy = FuzzyTier::train(&catalog, &lessons, &spec.out_of_scope, min_confidence, encoder, context, memo)
            .map_err(|error| Report::unreadable(format!("the encoder failed: {error:#}")))?;
        let revision = Revision(((revision ^ log.fingerprint) >> 32) as u32);
        let (servers, forecast, has_log, surrogate) = Default::default();
        let mut router =
            Self { catalog, llm, policies, servers, revision, judge, forecast, regex, fuzzy, has_log, surrogate };
        router.study(log, precision, &spec, memo, &mut problems);
        if advise {
            router.advise(&lessons, &mut problems);
        }
        Ok((router, problems.report(&files)))
    }
}

/// The learned examples that still fit the registry, and that repeat or contradict nothing its author wrote.
pub fn novel(learned: &[Learned], spec: &RegistrySpec, catalog: &Catalog) -> Vec<(ToolId, Example)> {
    let parse = |tool: &Tool, text: &String| {
        Example::parse(&At { value: text.clone(), place: Place::default() }, &tool.signature).ok()
    };
    let specs = catalog.tools.iter().zip(spec.tools.iter().flatten());
    let written = specs
        .flat_map(|(tool, spec)| spec.examples.iter().filter_map(move |example| parse(tool, &example.say)))
        .map(|example| example.text);
    let refusals = catalog.tools.iter().flat_map(|tool| &tool.not_for).chain(&spec.out_of_scope).cloned();
    let mut settled: HashSet<_> = written.chain(refusals).map(|text| Sentence::plain_form(&text)).collect();
    let fitting = learned.iter().filter_map(|learned| {
        catalog.find(&learned.tool).and_then(|tool| Some((tool, parse(&catalog[tool], &learned.example)?)))
    });
    fitting.filter(|(_, example)| settled.insert(Sentence::plain_form(&example.text))).collect()
}
