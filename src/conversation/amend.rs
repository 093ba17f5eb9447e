//! Reads a short turn as an answer to a question, or as a change to a call: "tomorrow", "no, make
//! it Friday", "and in Paris?".

use serde_json::Value;

use super::answers::{BALKS, telling_words};
use super::{Gap, Listener, Plan};
use crate::analysis::Analysis;
use crate::args::{Argument, Given, Kind, Param, bind, convert, fill_unique, read_when};
use crate::judge::BoundCall;
use crate::text::{Cues, Meaning, Span, TokenKind};
use crate::values::{Found, Reader};

/// The most tokens of free text in a correction. More is likelier a new subject.
const LONGEST_NAME: usize = 4;

impl Listener<'_> {
    /// The words after any "no," or 改成, and whether there were such.
    pub(super) fn after_opening(&self) -> (Span, bool) {
        let sentence = &self.analysis.sentence;
        let (mut rest, mut opened) = (sentence.trim(sentence.whole()), false);
        while let Some(len) = sentence.phrase(rest.start, &[Meaning::Instead]).filter(|len| *len < rest.len()) {
            // "No, Friday" corrects. "No Friday" and 不是周五 only deny.
            let denies = sentence.cues_at(rest.start).contains(Cues::DENIAL)
                && sentence.phrase(rest.start + len, &[Meaning::Instead]).is_none();
            // The 不 of 不要 and 不错 is part of a longer word.
            let is_cut = len < usize::from(sentence.tokens[rest.start].phrase_len)
                && !sentence.cues_at(rest.start).contains(Cues::REFERENCE);
            if is_cut || denies && !sentence.tokens[rest.start + len].is_pause() {
                break;
            }
            (rest, opened) = (sentence.trim(Span::new(rest.start + len, rest.end)), true);
        }
        while rest.len() > 1 && sentence.phrase(rest.end - 1, &[Meaning::Courtesy, Meaning::Instead]).is_some() {
            if !opened && sentence.cues_at(rest.end - 1).contains(Cues::DONE) {
                break;
            }
            opened |= sentence.cues_at(rest.end - 1).contains(Cues::REFERENCE);
            rest = sentence.trim(Span::new(rest.start, rest.end - 1));
        }
        (rest, opened)
    }

    /// Call `index` of `plan` with what the turn says. Without `free_text`, only values of a type or list count.
    pub(super) fn amend(&self, plan: &Plan, index: usize, free_text: bool) -> Option<Plan> {
        let (analysis, catalog) = (self.analysis, &self.keeper.router.catalog);
        let tool = catalog.find(&plan.calls[index].tool)?;
        let (sentence, params) = (&analysis.sentence, &catalog[tool].signature.params);
        let (words, opened) = self.after_opening();
        let asked = plan
            .gaps
            .first()
            .filter(|gap| gap.call == index)
            .and_then(|gap| params.iter().position(|param| param.name == gap.param));
        let is_unfilled = |param: usize| !plan.calls[index].args.contains_key(&params[param].name);

        let answers = |param: &usize| {
            !params[*param].ty.is_free_text()
                && convert(&params[*param].ty, &sentence.written(words).into(), analysis.context).is_ok()
        };
        if let Some(param) = asked.filter(answers) {
            return self.with(plan, index, vec![Argument::words(param, words, analysis)], None);
        }

        let wants_text = asked.is_some_and(|param| params[param].ty.is_free_text());
        let balks =
            |cues: Cues| cues.intersects(BALKS) && !(wants_text && cues.contains(Cues::DEFERRAL) && words.len() > 2);
        if words.indices().any(|at| balks(sentence.cues_at(at)))
            || sentence.cues_at(words.start).contains(Cues::AUXILIARY)
        {
            return None;
        }
        // "Ten minutes earlier" counts from the call's time, not from now.
        if !wants_text && sentence.cues.contains(Cues::REMARK)
            || wants_text && self.is_unclear_text(words, &plan.calls[index].tool)
        {
            return None;
        }
        // What was asked for comes first, then what is missing, then what may be corrected.
        let mut arguments = Vec::new();
        let may_change = opened || !wants_text;
        let wanted: [&dyn Fn(usize) -> bool; 3] = [&|param| Some(param) == asked, &is_unfilled, &|_| may_change];
        wanted.into_iter().for_each(|wanted| {
            fill_unique(params, wanted, analysis, analysis.hits(), sentence.whole(), &mut arguments)
        });

        let taken: Vec<_> = arguments.iter().map(|argument| argument.span).collect();
        let is_lost_date = |found: &Found| {
            // "Tickets for Friday" says what, not when.
            let is_text = wants_text && sentence.cues_before(found.span).contains(Cues::PREPOSITION);
            found.is_date() && !is_text && taken.iter().all(|span| !span.overlaps(found.span))
        };
        if params.iter().any(|param| param.ty.reader() == Some(Reader::When))
            && analysis.values().iter().any(is_lost_date)
        {
            return None;
        }
        let telling: Vec<_> = telling_words(sentence, &taken).into_iter().filter(|at| words.has(*at)).collect();
        if let (Some(&first), Some(&last)) = (telling.first(), telling.last()) {
            let start =
                (words.start..=first).rfind(|at| *at == words.start || taken.iter().any(|span| span.end == *at))?;
            let lead = sentence.cues_at(start).contains(Cues::PREPOSITION) && start < first;
            let end = taken.iter().map(|span| span.start).filter(|at| *at > last).min().unwrap_or(words.end);
            let text = sentence.trim(Span::new(start + usize::from(lead), end));
            let preposition = lead.then(|| sentence.word(start));
            let param = named_by(params, preposition)
                .or(asked.filter(|_| wants_text))
                .or_else(|| only_free_text(params, &is_unfilled).filter(|_| opened))?;
            let is_name = || {
                let is_marked = lead
                    || sentence.tokens[first].kind == TokenKind::Han
                    || sentence.written(text).starts_with(char::is_uppercase);
                is_marked
                    && !self.keeper.router.judge[tool].is_named_in(sentence, text)
                    && text.len() <= LONGEST_NAME
                    && text.indices().all(|at| {
                        sentence.tokens[at].is_content()
                            || sentence.tokens[at].kind == TokenKind::Han
                                && sentence.cues_at(at).contains(Cues::SYLLABLE)
                    })
            };
            (free_text && !taken.iter().any(|span| span.overlaps(text)) && (wants_text || is_name())).then_some(())?;
            arguments.push(Argument::words(param, text, analysis));
        }
        self.with(plan, index, arguments, None)
    }

    /// Whether it is unclear where the answer starts: "it's raining", "send it to Bob".
    fn is_unclear_text(&self, words: Span, tool: &str) -> bool {
        let (sentence, router) = (&self.analysis.sentence, self.keeper.router);
        let lost_subject = words.start > 0
            && sentence.cues_at(0).contains(Cues::SUBJECT)
            && !sentence.tokens[words.start - 1].is_pause()
            && sentence.written(words).starts_with(char::is_lowercase);
        let repeats_verb = sentence.tokens.get(words.start).is_some_and(|token| token.is_content())
            && router.catalog.find(tool).is_some_and(|tool| router.judge[tool].knows(sentence, words.start))
            && sentence.cues_at(words.start + 1).intersects(Cues::REFERENCE | Cues::PREPOSITION);
        lost_subject || repeats_verb
    }

    /// Call `index` with `new` arguments in place of its own. `item` fills what is still missing.
    pub(super) fn with(&self, plan: &Plan, index: usize, new: Vec<Argument>, item: Option<&Value>) -> Option<Plan> {
        let (router, call) = (self.keeper.router, &plan.calls[index]);
        let tool = router.catalog.find(&call.tool).filter(|_| !new.is_empty() || item.is_some())?;
        let params = &router.catalog[tool].signature.params;
        let begun = |name: &str| {
            plan.gaps
                .iter()
                .find(|gap: &&Gap| gap.call == index && gap.param == name)
                .and_then(|gap| gap.begun.as_deref())
        };
        let completed: Vec<_> = new
            .iter()
            .map(|argument| {
                self.complete_date(
                    &params[argument.param],
                    argument,
                    call.args
                        .get(&params[argument.param].name)
                        .and_then(Value::as_str)
                        .or(begun(&params[argument.param].name)),
                    plan,
                    index,
                )
            })
            .collect();

        let mut arguments: Vec<_> = new
            .iter()
            .zip(&completed)
            .map(|(argument, text)| {
                text.as_ref().map_or(*argument, |text| Argument { given: Given::Text(text), ..*argument })
            })
            .collect();
        for (at, param) in params.iter().enumerate().filter(|(at, _)| new.iter().all(|argument| argument.param != *at))
        {
            let given = match (
                item.and_then(|item| item.get(&param.name)).filter(|field| !field.is_null()),
                call.args.get(&param.name),
            ) {
                (Some(field), _) => Some(Given::Json(field)),
                // The list that held it may have come with an earlier request.
                (_, Some(Value::String(value))) if param.ty.list.is_some() => Some(Given::Listed(value)),
                (_, value) => value.map(Given::Json).or(begun(&param.name).map(Given::Text)),
            };
            arguments.extend(given.map(|given| Argument { param: at, given, span: Span::default() }));
        }
        let bound = bind(
            &router.catalog[tool].signature,
            &arguments,
            &Analysis::new(self.analysis.sentence.original, self.analysis.context),
        )
        .ok()?;
        let mut plan = plan.clone();
        plan.set(index, BoundCall { bound, ..BoundCall::bare(tool, 1.0) }, router);
        plan.dangerous |= router.policies.is_dangerous(self.analysis.sentence.original);
        Some(plan)
    }

    /// "Friday" for a datetime keeps its time, and "4pm" keeps its day, or that of the one before it.
    fn complete_date(
        &self,
        param: &Param,
        argument: &Argument,
        earlier: Option<&str>,
        plan: &Plan,
        index: usize,
    ) -> Option<String> {
        let when = read_when(argument.text().filter(|_| matches!(param.ty.kind, Kind::Datetime))?)?;
        let sibling = || {
            plan.calls[index]
                .args
                .values()
                .filter_map(Value::as_str)
                .filter(|text| text.contains('T'))
                .find_map(read_when)
                .map(|start| start.day_only())
        };
        let whole = when.correcting(earlier.and_then(read_when).or_else(|| sibling().filter(|_| !when.has_day()))?);
        Some(whole.datetime(self.analysis.context.present.now(), None).ok()?.strftime("%FT%T%:z").to_string())
    }
}

/// The free-text param that the preposition names, as "from" does.
fn named_by(params: &[Param], preposition: Option<&str>) -> Option<usize> {
    params.iter().position(|param| param.ty.is_free_text() && Some(param.name.as_str()) == preposition)
}

/// The one free-text param that has a value, or else the only one.
fn only_free_text(params: &[Param], is_unfilled: &dyn Fn(usize) -> bool) -> Option<usize> {
    let free: Vec<_> = (0..params.len()).filter(|param| params[*param].ty.is_free_text()).collect();
    let filled: Vec<_> = free.iter().copied().filter(|param| !is_unfilled(*param)).collect();
    if let ([only], _) | ([], [only]) = (&filled[..], &free[..]) { Some(*only) } else { None }
}
