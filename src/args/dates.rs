//! Binds dates and times, which lean on each other: a day and a time that stand apart, or a range.

use jiff::civil::Date;
use jiff::{SignedDuration, ZonedDateTime};
use serde_json::Value;

use super::convert::not_a;
use super::{Args, Argument, Given, Invalid, Kind, Param, RangeParams, Signature, marked_side, tense};
use crate::analysis::{Analysis, Context};
use crate::registry::spec::Tense;
use crate::text::language::Language;
use crate::text::{Cues, Meaning, Sentence, Span};
use crate::values::{self, Length, Reader, Side, Unresolved, When};

/// A range that runs past midnight for longer was more likely said backwards: "5pm to 3pm".
const LONGEST_NIGHT: SignedDuration = SignedDuration::from_hours(20);
pub const DATETIME: &str = "%Y-%m-%dT%H:%M:%S%:z";

/// What was said for one param.
#[derive(Clone, Copy)]
pub struct Said {
    pub param: usize,
    pub when: When,
    pub span: Span,
    /// For a range's end: it comes this long after the start, in place of `when`.
    length: Option<Length>,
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

pub fn gather(signature: &Signature, arguments: &[Argument], sentence: &Sentence) -> Result<Sayings, Invalid> {
    let mut sayings = Sayings::new();
    for argument in arguments {
        let param = &signature.params[argument.param];
        let dated = param.ty.reader() == Some(Reader::When) && param.ty.list.is_none();
        let Some(text) = argument.text().filter(|_| dated) else { continue };
        let when = match argument.given {
            Given::Typed(values::Value::Duration(length), _) => {
                sayings.push(Said {
                    param: argument.param,
                    when: When::default(),
                    span: argument.span,
                    length: Some(length),
                });
                continue;
            }
            Given::Typed(values::Value::When(when), _) => when,
            _ => read(&param.ty.kind, text).map_err(|invalid| invalid.of(param))?,
        };
        match sayings.iter_mut().find(|said| said.param == argument.param) {
            Some(said) => {
                said.when =
                    said.when.merged(when).ok_or_else(|| Invalid::Wrong("it is given twice".into()).of(param))?;
                said.span = if when.has_time() { argument.span } else { said.span };
            }
            None => sayings.push(Said { param: argument.param, when, span: argument.span, length: None }),
        }
    }
    share(&mut sayings, &signature.params);
    let implied = signature.range.and_then(|range| implied_end(signature, range, &sayings, sentence));
    sayings.extend(implied);
    Ok(sayings)
}

/// The end that a start gives on its own: a period's, one day's, or today after "since".
fn implied_end(signature: &Signature, range: RangeParams, sayings: &Sayings, sentence: &Sentence) -> Option<Said> {
    sayings.iter().all(|said| said.param != range.end).then_some(())?;
    let (start, end) = (sayings.iter().find(|said| said.param == range.start)?, &signature.params[range.end]);
    let is_said = !start.span.is_empty();
    let when = match is_said.then(|| marked_side(sentence, start.span)).flatten() {
        Some(_) if end.required && tense::is_since(sentence, start.span) => {
            read_when(&Language::word_for(Meaning::Day(0))?)?
        }
        // "The bills from last week" are that week's.
        Some(Side::Start) if range.is_look_up && end.required && start.when.is_period() => start.when,
        Some(_) => return None,
        None if start.when.is_period() || start.when.is_weekend() => {
            takes_whole_periods(signature, range).then_some(start.when)?
        }
        None => {
            let takes_days = matches!(end.ty.kind, Kind::Date) || range.is_look_up && !start.when.has_time();
            (is_said && end.required && takes_days && !range.ends_differ && start.when.is_one_day())
                .then_some(start.when)?
        }
    };
    Some(Said { param: range.end, when, ..*start })
}

/// To a tool that only needs a start, "next week" is some day in it.
fn takes_whole_periods(signature: &Signature, range: RangeParams) -> bool {
    let end = &signature.params[range.end];
    range.is_look_up || end.required && matches!(end.ty.kind, Kind::Date)
}

pub fn resolve_said(
    signature: &Signature,
    said: &Said,
    sayings: &Sayings,
    analysis: &Analysis,
) -> Result<Value, Invalid> {
    let (kind, context) = (&signature.params[said.param].ty.kind, analysis.context);
    let (now, with_time) = (context.present.now(), matches!(kind, Kind::Datetime));
    let is_range = |start: &Said, end: &Said| are_range(signature, start, end, &analysis.sentence);
    let is_whole = |said: &Said, is_end_said: bool| {
        signature.range.is_some_and(|range| {
            let is_marked = !said.span.is_empty() && marked_side(&analysis.sentence, said.span).is_some();
            range.side_of(said.param).is_some() && (is_end_said || is_marked || takes_whole_periods(signature, range))
        })
    };
    let takes_whole_days = with_time && signature.range.is_some_and(|range| range.is_look_up);
    let Some(start) = sayings.iter().find(|start| is_range(start, said)) else {
        let end = sayings.iter().find(|end| is_range(said, end));
        let when = settle(signature, said, end, sayings, analysis)?;
        let side =
            signature.range.and_then(|range| range.side_of(said.param)).filter(|_| is_whole(said, end.is_some()));
        return resolve(
            kind,
            side.map_or(when, |side| when.end_of_range(side, takes_whole_days, now, None)),
            None,
            context,
        );
    };
    let first = settle(signature, start, Some(said), sayings, analysis)?;
    // One phrase for both ends is settled once.
    let last = if said.when == start.when { first } else { said.when };
    let first = first.end_of_range(Side::Start, takes_whole_days, now, None);
    match said.length {
        Some(length) => end_after(kind, first, length, now),
        None => {
            let last = last.end_of_range(Side::End, takes_whole_days, now, first.date(now, None).ok());
            resolve(kind, last, Some(first), context)
        }
    }
}

/// Whether `end` leans on `start`: they are the tool's range, or the sentence makes them one.
fn are_range(signature: &Signature, start: &Said, end: &Said, sentence: &Sentence) -> bool {
    let is_declared = signature.range.is_some_and(|range| (range.start, range.end) == (start.param, end.param));
    // A time with no day of its own follows an earlier one that has a day, whatever joins them.
    let leans = matches!(signature.params[end.param].ty.kind, Kind::Datetime)
        && start.span < end.span
        && !start.span.is_empty()
        && start.when.has_day()
        && start.when.has_time()
        && !end.when.has_day()
        && !end.when.is_instant();
    is_declared && !end.when.has_full_date() || leans || is_range(sentence, start.span, end.span)
}

/// The first or only date, with what it leaves open settled by its `end`, its tool and the words around it.
fn settle(
    signature: &Signature,
    said: &Said,
    end: Option<&Said>,
    sayings: &Sayings,
    analysis: &Analysis,
) -> Result<When, Invalid> {
    let (param, now) = (&signature.params[said.param], analysis.context.present.now());
    let when = end.map_or(said.when, |end| said.when.starting(&end.when));
    let day = sayings.iter().map(|other| other.when).find(When::has_day);
    let when = if signature.wakes { when.for_waking(day, now) } else { when };
    match tense::of(&analysis.sentence, said.span, param.prefer, signature.tense) {
        _ if matches!(param.ty.kind, Kind::Time) => Ok(when),
        _ if when.direction().is_gt() => Ok(when),
        _ if when.direction().is_lt() && when.names_month() => Ok(when.looking_back(now)),
        Some(Tense::Past) => Ok(when.looking_back(now)),
        None if when.could_be_recent(now) => Err(Invalid::Incomplete(None)),
        Some(Tense::Future) | None => Ok(when),
    }
}

/// The end of what begins at `start` and lasts for `length`.
fn end_after(kind: &Kind, start: When, length: Length, now: &ZonedDateTime) -> Result<Value, Invalid> {
    let end = || {
        let (start, format) = match kind {
            Kind::Date => (start.date(now, None)?.to_zoned_datetime(now.time_zone().clone())?, "%F"),
            Kind::Time => (now.with().time(start.time(now, None)?).build()?, "%T"),
            _ => (start.datetime(now, None)?, DATETIME),
        };
        let is_too_long = matches!(kind, Kind::Time) && length.in_seconds().is_none_or(|seconds| seconds >= 86_400.0);
        let end = length.end_from(&start, matches!(kind, Kind::Date))?;
        if is_too_long { Err(Unresolved::Impossible) } else { Ok(end.strftime(format).to_string().into()) }
    };
    end().map_err(|unresolved| match unresolved {
        Unresolved::Incomplete => Invalid::Incomplete(None),
        Unresolved::Impossible => Invalid::Wrong("that length does not fit it".into()),
    })
}

/// Lets one phrase fill both a date and a time param: "tomorrow at 3".
fn share(sayings: &mut Sayings, params: &[Param]) {
    // The evening of "tomorrow evening" holds for the 7 o'clock that another param has.
    let is_time = |said: &Said| matches!(params[said.param].ty.kind, Kind::Time);
    if let Some(day) = sayings.iter().find(|said| !is_time(said) && said.when.is_part_of_day()).copied() {
        let first =
            sayings.iter_mut().filter(|said| is_time(said) && said.length.is_none()).min_by_key(|said| said.span);
        first.into_iter().for_each(|time| time.when = time.when.merged(day.when.time_only()).unwrap_or(time.when));
    }
    // "Now" gives no time to a tool that does without one.
    let needs_time = params.iter().any(|param| param.required && matches!(param.ty.kind, Kind::Time));
    let is_figure_for_today = |when: When| when.is_instant() && when.direction().is_eq() && !needs_time;
    for index in 0..sayings.len() {
        let said = sayings[index];
        let wanted: fn(&Kind) -> bool = match params[said.param].ty.kind {
            Kind::Date if said.when.has_time() && !is_figure_for_today(said.when) => |kind| matches!(kind, Kind::Time),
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

/// Refuses a spoken range that ends before it starts, or that is in order only by ending a year later.
pub fn check_order(signature: &Signature, sayings: &Sayings, args: &Args) -> Result<(), Invalid> {
    const NEARLY_A_YEAR: i32 = 330;
    let Some(range) = signature.range else { return Ok(()) };
    let said = |param: usize| sayings.iter().find(|said| said.param == param);
    let day = |param: usize| args.get(&signature.params[param].name)?.as_str()?.get(..10)?.parse::<Date>().ok();
    let (Some((start, end)), Some((first, last))) =
        (said(range.start).zip(said(range.end)), day(range.start).zip(day(range.end)))
    else {
        return Ok(());
    };
    let is_spoken = !start.span.is_empty() || !end.span.is_empty();
    let is_wrapped = (last - first).get_days() > NEARLY_A_YEAR
        && !end.span.is_empty()
        && end.when.names_month()
        && !end.when.has_full_date()
        && end.span != start.span
        && (end.span < start.span || !end.when.is_period());
    if is_spoken && (last < first || is_wrapped) {
        Err(Invalid::Wrong("it would end before it starts".into()))
    } else {
        Ok(())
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
        Kind::Date => {
            let start = start.and_then(|start| start.date(now, None).ok());
            let in_order =
                |day| if start.is_some_and(|start| day < start) { Err(Unresolved::Impossible) } else { Ok(day) };
            when.date(now, start).and_then(in_order).map(|day| day.to_string())
        }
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
