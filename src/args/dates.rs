//! Binds dates and times, which lean on each other: a day and a time that stand apart, or a range.

use jiff::{SignedDuration, ZonedDateTime};
use serde_json::Value;

use super::convert::not_a;
use super::{Argument, Given, Invalid, Kind, Param, Signature, tense};
use crate::analysis::{Analysis, Context};
use crate::text::{Cues, Meaning, Sentence, Span};
use crate::values::{self, Reader, Unresolved, When};

/// A range that runs past midnight for longer was more likely said backwards: "5pm to 3pm".
const LONGEST_NIGHT: SignedDuration = SignedDuration::from_hours(20);
const DATETIME: &str = "%Y-%m-%dT%H:%M:%S%:z";

/// What was said for one param.
#[derive(Clone, Copy)]
pub struct Said {
    pub param: usize,
    pub when: When,
    pub span: Span,
}

pub type Sayings = Vec<Said>;

pub fn read_when(text: &str) -> Option<When> {
    if let values::Value::When(when) = values::read_whole(Reader::When, &Sentence::new(text))? {
        Some(when)
    } else {
        None
    }
}

pub fn when_of(given: Given) -> Option<When> {
    match given {
        Given::Typed(values::Value::When(when), _) => Some(when),
        Given::Text(text) => read_when(text),
        _ => None,
    }
}

pub fn read(kind: &Kind, text: &str) -> Result<When, Invalid> {
    read_when(text).ok_or_else(|| not_a(kind, text))
}

pub fn gather(signature: &Signature, arguments: &[Argument]) -> Result<Sayings, Invalid> {
    let mut sayings = Sayings::new();
    for argument in arguments {
        let param = &signature.params[argument.param];
        let dated = param.ty.reader() == Some(Reader::When) && param.ty.list.is_none();
        let Some(text) = argument.text().filter(|_| dated) else { continue };
        let when = match argument.given {
            Given::Typed(values::Value::When(when), _) => when,
            _ => read(&param.ty.kind, text).map_err(|invalid| invalid.of(param))?,
        };
        match sayings.iter_mut().find(|said| said.param == argument.param) {
            Some(said) => {
                said.when =
                    said.when.merged(when).ok_or_else(|| Invalid::Wrong("it is given twice".into()).of(param))?;
                said.span = if when.has_time() { argument.span } else { said.span };
            }
            None => sayings.push(Said { param: argument.param, when, span: argument.span }),
        }
    }
    share(&mut sayings, &signature.params);
    Ok(sayings)
}

pub fn resolve_said(
    signature: &Signature,
    said: &Said,
    sayings: &Sayings,
    analysis: &Analysis,
) -> Result<Value, Invalid> {
    let (kind, now) = (&signature.params[said.param].ty.kind, analysis.context.present.now());
    // A time with no day of its own follows an earlier one that has a day, whatever joins them.
    let leans = |start: &Said, end: &Said| {
        start.span < end.span
            && !start.span.is_empty()
            && start.when.has_day()
            && !end.when.has_day()
            && !end.when.is_instant()
    };
    let is_range = |start: &Said, end: &Said| {
        is_range(&analysis.sentence, start.span, end.span)
            || matches!(kind, Kind::Datetime) && start.when.has_time() && leans(start, end)
    };
    // The words around it settle what the first or only date leaves open.
    let settled = |when: When, span: Span| {
        let day = sayings.iter().map(|other| other.when).find(When::has_day);
        let when = if signature.wakes { when.for_waking(day, now) } else { when };
        if tense::is_past(&analysis.sentence, span, signature.looks_back) && !matches!(kind, Kind::Time) {
            when.looking_back(now)
        } else {
            when
        }
    };
    let (when, start) = match sayings.iter().find(|start| is_range(start, said)) {
        Some(start) => (said.when, Some(settled(start.when.starting(&said.when), start.span))),
        None => {
            let end = sayings.iter().find(|end| is_range(said, end));
            (settled(end.map_or(said.when, |end| said.when.starting(&end.when)), said.span), None)
        }
    };
    resolve(kind, when, start, analysis.context)
}

/// Lets one phrase fill both a date and a time param: "tomorrow at 3".
fn share(sayings: &mut Sayings, params: &[Param]) {
    for index in 0..sayings.len() {
        let said = sayings[index];
        let wanted: fn(&Kind) -> bool = match params[said.param].ty.kind {
            Kind::Date if said.when.has_time() => |kind| matches!(kind, Kind::Time),
            Kind::Time if said.when.has_day() => |kind| matches!(kind, Kind::Date),
            _ => continue,
        };
        let mut open = (0..params.len())
            .filter(|&param| wanted(&params[param].ty.kind) && sayings.iter().all(|said| said.param != param));
        if let (Some(param), None) = (open.next(), open.next()) {
            sayings.push(Said { param, ..said });
            for index in [index, sayings.len() - 1] {
                let Said { param, when, .. } = &mut sayings[index];
                *when = if matches!(params[*param].ty.kind, Kind::Date) { when.day_only() } else { when.time_only() };
            }
        }
    }
}

/// Whether only "to", or the "and" of "between", stands between the two.
pub fn is_range(sentence: &Sentence, start: Span, end: Span) -> bool {
    let between = Span::new(start.end, end.start);
    let is_and = || sentence.cues_at(between.start).contains(Cues::AND) && sentence.phrase_at(between.start) == between;
    !start.is_empty()
        && !between.is_empty()
        && (sentence.meanings(between).any(|found| found == (Meaning::To, between.len())) || is_and())
}

/// The JSON for `when`. With a `start`, it ends the range that began there.
pub fn resolve(kind: &Kind, when: When, start: Option<When>, context: Context) -> Result<Value, Invalid> {
    let now = context.present.now();
    let resolved = match kind {
        Kind::Date if when.has_time() && !when.is_instant() && !when.is_part_of_day() => {
            return Err(Invalid::Wrong("it takes a day without a time".into()));
        }
        Kind::Date => when.date(now, start.and_then(|start| start.date(now, None).ok())).map(|day| day.to_string()),
        Kind::Time if when.has_day() && !is_next_occurrence(when, now) => {
            return Err(Invalid::Wrong("it takes a time without a day".into()));
        }
        Kind::Time => when
            .time(now, start.and_then(|start| start.time(now, None).ok()))
            .map(|time| time.strftime("%T").to_string()),
        _ => {
            let start = start.map(|start| start.datetime(now, None)).transpose();
            let end = start.and_then(|start| {
                let end = when.datetime(now, start.as_ref())?;
                let is_backwards = |start: ZonedDateTime| {
                    end < start
                        || !when.has_day() && end.date() > start.date() && end.duration_since(&start) > LONGEST_NIGHT
                };
                if start.is_some_and(is_backwards) { Err(Unresolved::Impossible) } else { Ok(end) }
            });
            end.map(|end| end.strftime(DATETIME).to_string())
        }
    };
    resolved.map(Value::from).map_err(|unresolved| match unresolved {
        Unresolved::Incomplete => Invalid::Incomplete(when.date(now, None).ok().map(|day| when.with_part_of_day(day))),
        Unresolved::Impossible => Invalid::Wrong("there is no such day or time".into()),
    })
}

/// "Wake me at 7 tomorrow" loses nothing as the time 07:00; "at 7 next Friday" does.
fn is_next_occurrence(when: When, now: &ZonedDateTime) -> bool {
    when.datetime(now, None).is_ok_and(|at| (0..=24 * 3600).contains(&at.duration_since(now).as_secs()))
}
