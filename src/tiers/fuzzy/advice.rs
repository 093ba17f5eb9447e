//! Warns a registry's author of tools that the fuzzy tier will not serve well.

use foldhash::HashMap;

use super::FuzzyTier;
use super::words::Words;
use crate::analysis::{Analysis, Context};
use crate::catalog::{Catalog, Lessons};
use crate::registry::{Problem, Problems};

/// A tool needs this many examples, keywords, templates or patterns.
const ENOUGH: usize = 2;
/// A tool's own sentence should score this much more for it than for any other.
const CLEAR_LEAD: f32 = 0.6;

impl FuzzyTier {
    pub fn advise(
        &self,
        catalog: &Catalog,
        lessons: &[Lessons],
        context: Context,
        is_logged: impl Fn(usize) -> bool,
        problems: &mut Problems,
    ) {
        for (class, (tool, lessons)) in catalog.tools.iter().zip(lessons).enumerate() {
            let own: Vec<_> = lessons.examples.iter().map(|example| &example.text).chain(&lessons.keywords).collect();
            if own.len() < ENOUGH && lessons.templates.is_empty() && lessons.patterns.is_empty() && !is_logged(class) {
                let problem = Problem::warning(tool.place, format!("`{}` has too little to learn from", tool.name));
                let cause = if tool.signature.has_secrets() { "no log teaches a tool with secrets, so " } else { "" };
                problems.add(
                    problem.help(format!(
                        "{cause}add five to ten `examples`; until then most of its sentences need the LLM"
                    )),
                );
            }
            let mut confused = HashMap::<usize, Vec<&String>>::default();
            for text in &own {
                let analysis = Analysis::new(text, context);
                let mut scores = self.classifier.score(
                    &analysis.sentence,
                    &Words::exact(&analysis, &self.keywords).units(analysis.sentence.whole(), &[]),
                    &[],
                );
                let scores = &scores.as_mut_slice()[..catalog.tools.len()];
                let rivals =
                    (0..scores.len()).filter(|rival| *rival != class && scores[*rival] > scores[class] - CLEAR_LEAD);
                rivals.for_each(|rival| confused.entry(rival).or_default().push(text));
            }
            let worst = confused.into_iter().max_by_key(|(rival, texts)| (texts.len(), *rival));
            if let Some((rival, texts)) = worst.filter(|(_, texts)| 4 * texts.len() >= own.len()) {
                let message = format!(
                    "cannot tell `{}` from `{}` in {} of its {} sentences",
                    tool.name,
                    catalog.tools[rival].name,
                    texts.len(),
                    own.len()
                );
                problems.add(
                    Problem::warning(tool.place, message)
                        .help(format!("\"{}\" is one; reword them, or merge the tools", texts[0])),
                );
            }
        }
    }
}
