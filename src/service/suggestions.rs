//! Examples that a registry's author could add.

use anyhow::{Context, Result, anyhow};
use tokio::time::Instant;

use super::{Page, Service};
use crate::args::json_schema;
use crate::catalog::Example;
use crate::judge::BoundCall;
use crate::learn::{chat, log::Line};
use crate::registry::spec::RegistrySpec;
use crate::router::{Learned, Outcome, Query, novel};
use crate::tiers::Tier;
use crate::tiers::llm::{Dialogue, Purpose, Turn};

impl Service {
    /// What the model has decided, as the LLM tier or behind the proxy, and the registry does not yet say.
    pub fn learned_examples(&self, spec: &RegistrySpec) -> Vec<Learned> {
        let (router, notebook) = (self.router(), &self.loader.notebook);
        let lines = notebook
            .lines(Page::Traffic)
            .into_iter()
            .flat_map(|record| Line::all_in(&record, (0, 0)).unwrap_or_default());
        let lesson = |line: Line| {
            let (query, catalog) = (Query { now: line.now, zone: line.zone, ..Query::default() }, &router.catalog);
            let cascade = router.cascade(&query);
            let call =
                BoundCall::from_json(catalog.find(&line.tool?)?, &line.args?, catalog, cascade.context()).ok()?;
            cascade.lesson(&line.text, &Outcome::Calls(Tier::Llm, vec![call]))
        };
        let forwarded = lines.filter(|line| !chat::is_dialogue(&line.text)).filter_map(lesson);
        self.only_novel(&notebook.read().into_iter().chain(forwarded).collect::<Vec<_>>(), spec)
    }

    /// Has the model write sentences for each tool that has none.
    pub async fn draft_examples(&self, spec: &RegistrySpec) -> Result<Vec<Learned>> {
        let (router, query, mut drafts) = (self.router(), Query::default(), Vec::new());
        let (settings, cascade) =
            (router.llm.as_ref().context("--generate needs an `llm` block in the registry")?, router.cascade(&query));
        for (tool, spec) in router.catalog.tools.iter().zip(spec.tools.iter().flatten()) {
            if !(spec.examples.is_empty() && spec.templates.is_empty() && spec.patterns.is_empty()) {
                continue;
            }
            let schema = json_schema(&tool.signature, router.catalog.known_lists());
            let mut dialogue =
                Dialogue::new(Purpose::Draft, Vec::new(), Vec::new(), &router.catalog, settings, cascade.context());
            dialogue.turns.push(Turn::Note(format!(
                "Tool: {}\nDescription: {}\nParams: {}",
                tool.name, tool.description, schema["properties"]
            )));
            let completion = self.llm.complete(&dialogue, settings, Instant::now() + 6 * settings.timeout).await;
            let text = completion
                .map_err(|refusal| anyhow!("{}: {}", refusal.reason.in_words(), refusal.detail.unwrap_or_default()))?
                .text;
            drafts.extend(sentences(&text).into_iter().map(|example| Learned { tool: tool.name.to_string(), example }));
        }
        Ok(self.only_novel(&drafts, spec))
    }

    fn only_novel(&self, learned: &[Learned], spec: &RegistrySpec) -> Vec<Learned> {
        let router = self.router();
        let written = |(tool, example): (_, Example)| {
            let tool = &router.catalog[tool];
            Learned { tool: tool.name.to_string(), example: example.written(&tool.signature) }
        };
        novel(learned, spec, &router.catalog).into_iter().map(written).collect()
    }
}

/// The sentences of a draft, whether as lines, a numbered list or a JSON array.
fn sentences(text: &str) -> Vec<String> {
    let array =
        text.find('[').zip(text.rfind(']')).and_then(|(start, end)| serde_json::from_str(text.get(start..=end)?).ok());
    let unlisted = |line: &str| {
        let marker = line
            .split_once(' ')
            .filter(|(marker, _)| ["-", "*", ".", ")"].contains(&marker.trim_start_matches(char::is_numeric)));
        marker.map_or(line, |(_, rest)| rest).trim().trim_matches('"').to_owned()
    };
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.ends_with([':', '：']) && !line.starts_with("```"));
    array.unwrap_or_else(|| lines.map(unlisted).collect())
}
