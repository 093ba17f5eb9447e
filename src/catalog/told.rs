//! Examples that give their arguments in place of marks: `{say: something cheap, args: {price: inexpensive}}`.

use super::aliases::{self, Told};
use super::lessons::fixed_args;
use super::{Alignment, Lessons, Template, Tool, ToolId, as_words};
use crate::analysis::{Analysis, Context};
use crate::args::{Argument, bind};
use crate::grammar::Expr;
use crate::registry::spec::ToolSpec;
use crate::registry::{At, Problem, Problems};
use crate::text::Sentence;

/// Adds them to the `lessons` as marked examples, with the aliases that they show.
pub fn learn(
    tools: &[Tool],
    specs: &[At<ToolSpec>],
    lessons: &mut [Lessons],
    context: Context,
    problems: &mut Problems,
) {
    let with_args = |spec: &'_ At<ToolSpec>| spec.examples.iter().any(|example| !example.args.0.is_empty());
    if !specs.iter().any(with_args) {
        return;
    }
    let given: Vec<_> = specs
        .iter()
        .enumerate()
        .flat_map(|(tool, spec)| spec.examples.iter().map(move |example| (ToolId(tool), example)))
        .filter(|(_, example)| !example.args.0.is_empty())
        .map(|(tool, example)| {
            let fixed = fixed_args(&example.args, &tools[tool.0].signature, context, problems);
            (tool, &example.say, Analysis::new(&example.say, context), fixed)
        })
        .collect();
    // Words that the tool's other sentences have too stand for no value.
    let others: Vec<_> = (0..tools.len())
        .flat_map(|tool| {
            let examples = lessons[tool].examples.iter().map(|example| example.text.clone());
            examples.chain([as_words(&tools[tool].name)]).map(move |text| (ToolId(tool), text))
        })
        .collect();
    let others: Vec<_> = others.iter().map(|(tool, text)| (*tool, Sentence::new(text))).collect();
    let mut told: Vec<_> = given
        .iter()
        .map(|(tool, _, analysis, fixed)| {
            let signature = &tools[tool.0].signature;
            let arguments: Vec<_> = fixed.iter().map(|(param, value)| Argument::json(*param, value)).collect();
            let args = bind(signature, &arguments, analysis).unwrap_or_default().args;
            Told {
                tool: *tool,
                sentence: &analysis.sentence,
                alignment: Alignment::new(signature, &args, analysis, false),
            }
        })
        .chain(others.iter().map(|(tool, sentence)| Told { tool: *tool, sentence, alignment: Alignment::default() }))
        .collect();
    for (lessons, aliases) in lessons.iter_mut().zip(aliases::learn(tools, &mut told, 1, context)) {
        lessons.aliases = aliases;
    }
    for (told, (tool, say, _, fixed)) in told.iter().zip(&given) {
        let own = &mut lessons[tool.0];
        let Some((param, _)) = told.alignment.unexplained.first() else {
            own.examples.push(told.example());
            continue;
        };
        let name = &tools[tool.0].signature.params[*param].name;
        problems.add(
            Problem::warning(say.place, format!("no words of this example stand for its `{name}`"))
                .help("so it routes only word for word; add another example with the same words for that value"),
        );
        let words = At { value: say.replace(|c: char| !Expr::is_literal(&c.to_string()), " "), place: say.place };
        own.templates.extend(Expr::parse(&words).map(|expr| Template { expr, fixed: fixed.clone(), place: say.place }));
    }
}
