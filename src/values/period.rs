//! Stretches of the calendar, and the days that are named by their place in one.

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};

use super::When;
use super::cursor::{Cursor, take};
use super::day::{self, year};
use super::length::{Length, length};
use super::number::{self, field};
use crate::text::{Cues, Holiday, Meaning::*, Unit};

/// Whole months of one year: November, Q4, 2026.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Months {
    pub first: i8,
    pub count: i8,
}

/// A day by its place in a month or a year.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    First,
    Last,
    /// Counted from 1, or from -1 at the end.
    Nth {
        nth: i8,
        weekday: u8,
    },
}

/// One part of a date that names or divides a period. `so_far` has the parts before it.
pub fn part(c: &mut Cursor, so_far: &When) -> Option<When> {
    c.attempt(|c| place(c, so_far))
        .or_else(|| c.attempt(rolling))
        .or_else(|| c.attempt(holiday))
        .or_else(|| c.attempt(months))
        .or_else(|| c.attempt(|c| whole_year(c, so_far)))
        .or_else(|| c.attempt(|c| to_date(c, so_far)))
}

/// "The last 7 days", "the past week", 最近三天.
fn rolling(c: &mut Cursor) -> Option<When> {
    // "Last week" is the calendar's, and "the last week" is not.
    let is_calendars = take!({ *c }, Which(_) => ()).is_some() && (c.at == 0 || c.sentence.word(c.at - 1) != "the");
    let sign = take!(c, Rolling(sign) => sign)?;
    let one = |c: &mut Cursor| take!(c, Unit(unit) if !is_calendars && unit >= Unit::Hour => Length::of(1.0, unit));
    let length = c.attempt(|c| c.eat(Glue).and(length(c))).or_else(|| c.attempt(length)).or_else(|| one(c))?;
    let shift = if sign < 0 { length.backwards() } else { length };
    Some(When { shift: Some(shift), is_rolling: true, ..When::default() })
}

fn holiday(c: &mut Cursor) -> Option<When> {
    let which = c.attempt(|c| if c.at_han() { None } else { take!(c, Which(which) => which) });
    let holiday = take!(c, Holiday(holiday) => holiday)?;
    Some(When { holiday: Some(holiday), which, ..When::default() })
}

/// "End of March", "the last Friday of next month", 三月底, 下个月第一个周一.
fn place(c: &mut Cursor, so_far: &When) -> Option<When> {
    let has_period = so_far.months.is_some() || so_far.period.is_some_and(|(unit, _)| unit > Unit::Week);
    if let Some(unit) = take!(c, LastDayOf(unit) => unit) {
        let period = Some((unit, 0)).filter(|_| !has_period && so_far.year.is_none());
        return Some(When { place: Some(Place::Last), period, ..When::default() });
    }
    let is_han = c.at_han();
    let place = take!(c, Edge(edge) => if edge > 0 { Place::First } else { Place::Last }).or_else(|| nth_weekday(c))?;
    let when = When { place: Some(place), ..When::default() };
    if is_han {
        return has_period.then_some(when);
    }
    c.eat(Glue).or_else(|| c.word("in"));
    let this_month = |c: &mut Cursor| c.word("the").and(take!(c, Unit(unit @ (Unit::Month | Unit::Year)) => (unit, 0)));
    let period = c.attempt(this_month).or_else(|| take!(c, Period(unit, count) if unit > Unit::Week => (unit, count)));
    let named = period.map(|period| When { period: Some(period), ..When::default() });
    when.merged(named.or_else(|| c.expecting(months))?)
}

/// "Last Friday", "2nd Tuesday", 最后一个周五.
pub fn nth_weekday(c: &mut Cursor) -> Option<Place> {
    let nth = c.eat(Final).map(|()| -1.0).or_else(|| c.attempt(number::ordinal)).filter(|nth| *nth <= 5.0)?;
    c.eat(Measure);
    let (weekday, _) = day::weekday(c).filter(|(_, week)| week.is_none())?;
    Some(Place::Nth { nth: nth as i8, weekday })
}

/// "November", "last March", "Q4", 十一月, 第三季度, 上半年.
fn months(c: &mut Cursor) -> Option<When> {
    let of = |first: u16, count: i8| When { months: Some(Months { first: first as i8, count }), ..When::default() };
    let quarter = |c: &mut Cursor| {
        let marked = c.attempt(|c| c.eat(QuarterMark).filter(|()| c.glued()).and_then(|()| field(c, 1..=4)));
        let counted = |c: &mut Cursor| {
            let number =
                c.attempt(number::ordinal).map(|nth| nth as u16).or_else(|| c.at_han().then(|| field(c, 1..=4))?);
            number.filter(|number| (1..=4).contains(number) && c.eat(Field(Unit::Quarter)).is_some())
        };
        marked.or_else(|| counted(c)).map(|number| of(3 * number - 2, 3))
    };
    let numbered = |c: &mut Cursor| field(c, 1..=12).filter(|_| c.eat(Field(Unit::Month)).is_some());
    let named = |c: &mut Cursor| {
        let is_introduced = c.expected || c.sentence.has(c.at.wrapping_sub(1), Cues::PREPOSITION | Cues::RELATION);
        let which = take!(c, Which(which) => which);
        // "May", "march" and "mar" are other words too.
        let is_plain = !c.token()?.has(Cues::AUXILIARY) && c.sentence.word(c.at).len() > 5;
        let month = take!(c, Month(month) => month)?;
        let is_sure = is_plain || is_introduced || which.is_some() || c.sees(To) || year(&mut { *c }, false).is_some();
        is_sure.then(|| When { which, ..of(month.into(), 1) })
    };
    c.attempt(quarter)
        .or_else(|| take!(c, HalfYear(half) => of(1 + 6 * u16::from(half), 6)))
        .or_else(|| c.attempt(numbered).map(|month| of(month, 1)))
        .or_else(|| c.attempt(named))
}

/// 2026年, and the 2026 of "Q4 2026".
fn whole_year(c: &mut Cursor, so_far: &When) -> Option<When> {
    let is_awaited = so_far.months.is_some() || so_far.holiday.is_some() || c.expected;
    let year = field(c, 1900..=2100)?;
    let leads_quarter = c.sees(QuarterMark);
    (c.eat(Field(Unit::Year)).is_some() || is_awaited || leads_quarter).then(|| When::in_year(year as i16))
}

/// "Year to date", and the "so far" of "this month so far".
fn to_date(c: &mut Cursor, so_far: &When) -> Option<When> {
    let period = take!(c, ToDate(unit) => (unit, 0));
    (period.is_some() || so_far.is_period() && c.eat(SoFar).is_some()).then(|| When {
        period,
        ends_today: true,
        ..When::default()
    })
}

impl Place {
    /// The day at this place between `first` and `last`.
    pub fn between(self, first: Date, last: Date) -> Option<Date> {
        match self {
            Self::First => Some(first),
            Self::Last => Some(last),
            Self::Nth { nth, weekday } => {
                let month = if nth < 0 { last } else { first };
                month.nth_weekday_of_month(nth, Weekday::from_monday_zero_offset(weekday as i8).ok()?).ok()
            }
        }
    }
}

pub fn holiday_in(holiday: Holiday, year: i16) -> Option<Date> {
    let (day, after) = match holiday {
        Holiday::Fixed { month, day } => (Date::new(year, month, day).ok()?, 0),
        Holiday::Counted { month, nth, weekday, after } => {
            let first = Date::new(year, month, 1).ok()?;
            (Place::Nth { nth, weekday }.between(first, first)?, after)
        }
        Holiday::Easter { after_easter } => (easter(year)?, after_easter),
    };
    day.checked_add(after.days()).ok()
}

/// The Gregorian computus.
fn easter(year: i16) -> Option<Date> {
    let (cycle, century, rest) = (year % 19, year / 100, year % 100);
    let moon = (19 * cycle + century - century / 4 - (8 * century + 13) / 25 + 15) % 30;
    let to_sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - moon - rest % 4) % 7;
    let late = (cycle + 11 * moon + 22 * to_sunday) / 451;
    Date::new(year, 3, 22).ok()?.checked_add((moon + to_sunday - 7 * late).days()).ok()
}
