//! Binds dates and times, which lean on each other: a day and a time that stand apart, or a range.

use jiff::ZonedDateTime;
use serde_json::Value;
use smallvec::SmallVec;

use super::convert::not_a;
use super::{Context, Invalid, Kind, Param};
use crate::text::{Cues, Meaning, Sentence, Span};
use crate::values::{self, Reader, Unresolved, When};

const DATETIME: &str = "%Y-%m-%dT%H:%M:%S%:z";

/// What was said for one param.
#[derive(Clone, Copy)]
pub struct Said {
    pub param: usize,
    pub when: When,
    pub span: Span,
}

pub type Sayings = SmallVec<[Said; 2]>;

pub fn read(kind: &Kind, text: &str) -> Result<When, Invalid> {
    match values::read_whole(Reader::When, &Sentence::new(text)) {
        Some(values::Value::When(when)) => Ok(when),
        _ => Err(not_a(kind, text)),
    }
}

/// Lets one phrase fill both a date and a time param: "tomorrow at 3".
pub fn share(sayings: &mut Sayings, params: &[Param]) {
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
    let joins = |(meaning, len): (Meaning, usize)| {
        len == between.len()
            && (meaning == Meaning::To || matches!(meaning, Meaning::Cue(cues) if cues.contains(Cues::AND)))
    };
    !start.is_empty() && !between.is_empty() && sentence.meanings(between).any(joins)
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
                if start.is_some_and(|start| end < start) { Err(Unresolved::Impossible) } else { Ok(end) }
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
