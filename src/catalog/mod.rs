//! The registry's tools, checked and ready for the tiers to compile.

pub mod aliases;
mod align;
mod dating;
mod example;
pub mod keywords;
mod lessons;
mod params;
mod regexes;
mod schema;
mod speech;
mod told;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use foldhash::HashMap;
use jiff::tz::TimeZone;

pub use align::Alignment;
pub use example::Example;
pub use lessons::{Lessons, Template, as_words};
pub use regexes::{pattern_regex, sentence_regex, simplified};

use crate::analysis::Context;
use crate::args::Signature;
use crate::grammar::{KnownLists, Lists, ListsBuilder, Rules};
use crate::registry::spec::{RegistrySpec, ToolSpec};
use crate::registry::{At, Place, Problem, Problems, did_you_mean};
use crate::values::Present;

/// Tool indices must fit the classifier's 16 bits, with one to spare for `out_of_scope`.
const MOST_TOOLS: usize = 65_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ToolId(pub usize);

#[derive(Debug)]
pub struct Tool {
    pub name: Arc<str>,
    pub description: String,
    /// What it does, in a few words of each language.
    titles: Vec<String>,
    pub signature: Signature,
    pub not_for: Vec<String>,
    /// What its author says, if anything, of whether it only looks things up.
    pub read_only: Option<bool>,
    pub place: Place,
    /// How many complete calls it has had.
    pub calls: AtomicU64,
}

#[derive(Debug)]
pub struct Catalog {
    pub tools: Vec<Tool>,
    pub lists: Lists,
    pub rules: Rules,
    pub zone: TimeZone,
    /// Names and aliases.
    ids: HashMap<String, ToolId>,
}

impl std::ops::Index<ToolId> for Catalog {
    type Output = Tool;

    fn index(&self, id: ToolId) -> &Tool {
        &self.tools[id.0]
    }
}

impl Catalog {
    /// Also returns what each tool has to learn from, which is not needed once the tiers are built.
    pub fn compile(spec: &RegistrySpec, problems: &mut Problems) -> (Self, Vec<Lessons>) {
        let mut specs = spec.tools.as_deref().unwrap_or_default();
        if let Some(excess) = specs.get(MOST_TOOLS) {
            problems
                .add(Problem::error(excess.place, format!("more than {MOST_TOOLS} tools")).help("split the registry"));
            specs = &specs[..MOST_TOOLS];
        }
        let rules = Rules::new(&spec.rules, problems);
        let mut lists = ListsBuilder::new(&rules, spec.skip_words.iter().map(|word| word.as_str()));
        lists.add_named(&spec.lists, problems);
        let tool = |spec: &At<ToolSpec>| Tool {
            name: spec.name.as_str().into(),
            description: spec.description.clone(),
            titles: Vec::new(),
            signature: params::signature(spec, &mut lists, problems),
            not_for: spec.not_for.clone(),
            read_only: spec.read_only,
            calls: AtomicU64::new(0),
            place: if spec.name.is_empty() { spec.place } else { spec.name.place },
        };
        let mut tools: Vec<_> = specs.iter().map(tool).collect();
        let lists = lists.build(problems);
        let zone = spec.timezone.as_ref().and_then(|name| {
            let problem = |_| {
                Problem::error(name.place, format!("unknown time zone `{}`", name.value))
                    .help("use an IANA name such as Asia/Shanghai")
            };
            problems.accept(TimeZone::get(name).map_err(problem))
        });
        let zone = zone.unwrap_or_else(TimeZone::system);

        let present = Present::new(None, &zone);
        let context = Context { lists: KnownLists { registry: &lists, request: None }, present: &present };
        let mut lessons = Vec::new();
        for (tool, spec) in tools.iter_mut().zip(specs) {
            params::check_defaults(&mut tool.signature, spec, context, problems);
            let own = Lessons::compile(spec, &tool.signature, &rules, context, problems);
            dating::learn(tool, &own);
            lessons.push(own);
        }
        told::learn(&tools, specs, &mut lessons, context, problems);
        for (tool, own) in tools.iter_mut().zip(&lessons) {
            tool.titles = speech::titles(tool, own, context);
        }
        (Self { ids: name_tools(specs, problems), tools, lists, rules, zone }, lessons)
    }

    /// The tool with this name or alias.
    pub fn find(&self, name: &str) -> Option<ToolId> {
        self.ids.get(name).copied()
    }

    /// The same, with an error for whoever named a tool that is not there.
    pub fn require(&self, name: &str) -> Result<ToolId, String> {
        let names = self.tools.iter().map(|tool| &*tool.name);
        self.find(name).ok_or_else(|| format!("the registry has no tool `{name:.64}`; {}", did_you_mean(name, names)))
    }

    pub fn known_lists(&self) -> KnownLists<'_> {
        KnownLists { registry: &self.lists, request: None }
    }
}

fn name_tools(specs: &[At<ToolSpec>], problems: &mut Problems) -> HashMap<String, ToolId> {
    let names = specs.iter().enumerate().map(|(id, spec)| (id, &spec.name, "tool"));
    let aliases =
        specs.iter().enumerate().flat_map(|(id, spec)| spec.aliases.iter().map(move |alias| (id, alias, "alias")));
    let mut ids = HashMap::default();
    for (id, name, noun) in names.chain(aliases) {
        let problem = if name.is_empty() {
            Problem::error(specs[id].place, format!("this {noun} has no name"))
                .help("add one, such as `name: light.set`")
        } else if name.contains(char::is_whitespace) || name.starts_with('/') {
            Problem::error(name.place, format!("`{}` holds a space or starts with /", name.value))
                .help("join its words with . or _")
        } else if *ids.entry(name.value.clone()).or_insert(ToolId(id)) != ToolId(id) {
            Problem::error(name.place, format!("duplicate {noun} `{}`", name.value))
                .help("another tool has this name; rename one, or merge them")
        } else {
            continue;
        };
        problems.add(problem);
    }
    ids
}
