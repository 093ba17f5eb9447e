//! A log's lines, checked against the registry.

use rayon::prelude::*;

use super::log::{Counts, Line, Log, count_lines};
use super::{chat, repeats};
use crate::analysis::{Analysis, Context};
use crate::args::{Args, Argument, bind};
use crate::catalog::{Alignment, Catalog, ToolId};
use crate::judge::BoundCall;
use crate::text::Sentence;
use crate::values::{Present, Reader};

/// What the registry's own entries make of a line.
pub enum OwnAnswer {
    Nothing,
    /// Calls or, if none, a refusal; and whether the author has spelled out this very sentence.
    Calls {
        calls: Vec<BoundCall>,
        is_written: bool,
    },
    /// It may hold a secret.
    Secret,
}

pub struct Entry {
    pub line: Line,
    /// None for no call, and for a tool that is gone.
    pub tool: Option<ToolId>,
    /// As the binder leaves them. None if they are not known.
    pub args: Option<Args>,
    pub alignment: Alignment,
    /// The keys of its sentence and of its call.
    pub sentence: u64,
    pub reading: u64,
    /// The key of its first turn. Lines that share one are held out together.
    pub opener: u64,
    /// The tool of the registry's own answer, if there is one, and whether that agrees with it.
    pub own: Option<(ToolId, bool)>,
}

impl Entry {
    pub fn agrees_with(&self, call: &BoundCall) -> bool {
        self.tool == Some(call.tool) && self.args.as_ref() == Some(&call.bound.args)
    }

    /// Gives `read` the sentence as it was meant when it was said.
    pub fn with_analysis<T>(line: &Line, catalog: &Catalog, read: impl FnOnce(&Analysis) -> T) -> T {
        let present = Present::new(line.now, line.zone.as_ref().unwrap_or(&catalog.zone));
        read(&Analysis::new(&line.text, Context { lists: catalog.known_lists(), present: &present }))
    }

    /// The entry, or why the line is left out.
    fn new(line: Line, catalog: &Catalog, own: OwnAnswer) -> Result<Self, String> {
        let tool = line.tool.as_ref().and_then(|name| catalog.find(name));
        if tool.is_some_and(|tool| catalog[tool].signature.has_secrets()) || matches!(own, OwnAnswer::Secret) {
            return Err("may hold a secret, and so is not kept".into());
        }
        let (args, alignment, sentence) = Self::with_analysis(&line, catalog, |analysis| {
            let sentence = repeats::key_of(&analysis.sentence);
            let Some(tool) = tool else { return Ok((None, Alignment::default(), sentence)) };
            let (name, signature) = (&catalog[tool].name, &catalog[tool].signature);
            let Some(args) = line.args.clone().or(signature.params.is_empty().then(Args::new)) else {
                return Ok((None, Alignment::default(), sentence));
            };
            let call = BoundCall::from_json(tool, &args, catalog, analysis.context).ok().filter(BoundCall::is_complete);
            let args = call.ok_or(format!("has arguments that `{name}` does not take"))?.bound.args;
            let alignment = Alignment::new(signature, &args, analysis, line.now.is_some());
            // Without a `now`, a date counts as what its words mean today.
            let args = if line.now.is_none() { as_of_today(tool, args, &alignment, analysis, catalog) } else { args };
            Ok::<_, String>((Some(args), alignment, sentence))
        })?;
        let reading = tool.zip(args.as_ref()).map_or(0, |(tool, args)| repeats::reading_of(&catalog[tool], args));
        let opener = chat::first_turn(&line.text).map_or(sentence, |first| repeats::key_of(&Sentence::new(first)));
        let mut entry = Self { line, tool, args, alignment, sentence, reading, opener, own: None };
        if let OwnAnswer::Calls { calls, is_written } = own {
            let agrees = match &calls[..] {
                [call] => entry.agrees_with(call) || entry.args.is_none() && entry.tool == Some(call.tool),
                _ => entry.line.tool.is_none(),
            };
            if is_written && !agrees {
                return Err("contradicts an example or template of the registry".into());
            }
            entry.own = calls.first().map(|call| (call.tool, agrees));
        }
        Ok(entry)
    }
}

fn as_of_today(tool: ToolId, mut args: Args, alignment: &Alignment, analysis: &Analysis, catalog: &Catalog) -> Args {
    let params = &catalog[tool].signature.params;
    let dates = alignment.marks.iter().filter(|(_, param)| params[*param].ty.reader() == Some(Reader::When));
    let dates: Vec<_> =
        dates.map(|(span, param)| Argument::typed(*param, &params[*param].ty, *span, analysis)).collect();
    let today = bind(&catalog[tool].signature, &dates, analysis).unwrap_or_default().args;
    for (name, value) in args
        .iter_mut()
        .filter(|(name, _)| params.iter().any(|param| param.name == **name && param.ty.reader() == Some(Reader::When)))
    {
        *value = today.get(name).unwrap_or(value).clone();
    }
    args
}

/// The lines that can be learned from. The others are noted in `skipped`.
pub fn check(log: &mut Log, catalog: &Catalog, own_answer: &(dyn Fn(&Line) -> OwnAnswer + Sync)) -> Vec<Entry> {
    let check = |line: Line| {
        let (own, count, place) = (own_answer(&line), line.count, line.place);
        Entry::new(line, catalog, own).map_err(|reason| (reason, count, place))
    };
    let checked: Vec<_> = std::mem::take(&mut log.lines).into_par_iter().map(check).collect();
    let keep = |skipped: &mut Counts, entry: Result<Entry, _>| {
        let entry =
            entry.map_err(|(reason, count, place): (String, _, _)| count_lines(skipped, reason, count, place)).ok()?;
        // It still shows that its sentence is for no other tool.
        if let Some(name) = entry.line.tool.as_ref().filter(|_| entry.tool.is_none()) {
            count_lines(
                skipped,
                format!("calls `{name:.64}`, which the registry lacks"),
                entry.line.count,
                entry.line.place,
            );
        }
        Some(entry)
    };
    checked.into_iter().filter_map(|entry| keep(&mut log.skipped, entry)).collect()
}
