//! Repeats as people say them, and as RFC 5545 writes them.

use std::fmt;

use super::When;
use super::cursor::{Cursor, take};
use super::day;
use super::number::{self, field};
use super::period::{Place, nth_weekday};
use crate::text::language::Speech;
use crate::text::{Cues, Meaning::*, Unit};

const FREQUENCIES: [(Unit, &str); 6] = [
    (Unit::Minute, "MINUTELY"),
    (Unit::Hour, "HOURLY"),
    (Unit::Day, "DAILY"),
    (Unit::Week, "WEEKLY"),
    (Unit::Month, "MONTHLY"),
    (Unit::Year, "YEARLY"),
];
const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
/// The bit of `month_days` that stands for the last day.
const LAST_DAY: u32 = 1;
const WEEKEND: u32 = 0b110_0000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recurrence {
    unit: Unit,
    interval: u16,
    days: Days,
}

/// The days within each week, month or year.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Days {
    month: Option<i8>,
    /// A bit for each, from bit 1.
    month_days: u32,
    /// A bit for each, from Monday on.
    weekdays: u8,
    /// Which such weekday of the month, from 1, or -1 for the last.
    nth: Option<i8>,
}

impl Recurrence {
    /// None if the days do not fit the unit.
    fn new(unit: Unit, interval: u16, days: Days) -> Option<Self> {
        let (unit, interval) = match unit {
            Unit::Fortnight => (Unit::Week, 2 * interval),
            Unit::Quarter => (Unit::Month, 3 * interval),
            // "Every day from Monday to Friday".
            Unit::Day if interval == 1 && days.weekdays != 0 => (Unit::Week, 1),
            unit => (unit, interval),
        };
        let fits = match unit {
            Unit::Minute | Unit::Hour | Unit::Day => days == Days::default(),
            Unit::Week => days.month_days == 0 && days.nth.is_none(),
            Unit::Month => days.month.is_none() && (days.weekdays == 0 || days.nth.is_some()),
            Unit::Year => days == Days::default() || days.month.is_some(),
            _ => false,
        };
        (fits && interval > 0).then_some(Self { unit, interval, days })
    }

    /// The same on the day that is named apart from it: "a weekly reminder on Wednesday".
    pub fn on(self, when: &When) -> Option<Self> {
        let is_bare = When { weekday: None, written: None, ..when.day_only() } == When::default();
        (is_bare && self.days == Days::default() && self.unit > Unit::Day).then_some(())?;
        let days = match (when.weekday, when.written) {
            (Some(weekday), None) => Days { weekdays: 1 << weekday, ..self.days },
            (None, Some(day)) if day.year.is_none() => Days { month: day.month, month_days: 1 << day.day, ..self.days },
            _ => return None,
        };
        Self::new(self.unit, self.interval, days)
    }

    /// A rule such as `FREQ=WEEKLY;BYDAY=FR`, if it has only the parts that intentd writes.
    pub fn parse(rule: &str) -> Option<Self> {
        let (rule, mut unit, mut interval, mut days) = (rule.to_ascii_uppercase(), None, 1, Days::default());
        for part in rule.trim_start_matches("RRULE:").split(';') {
            match part.split_once('=')? {
                ("FREQ", name) => unit = FREQUENCIES.iter().find(|(_, own)| *own == name).map(|(unit, _)| *unit),
                ("INTERVAL", count) => interval = count.parse().ok()?,
                ("BYMONTH", month) => days.month = Some(month.parse().ok().filter(|month| (1..=12).contains(month))?),
                ("BYMONTHDAY", list) => {
                    for day in list.split(',') {
                        let day = day.parse().ok().filter(|day: &i8| (1..=31).contains(day) || *day == -1)?;
                        days.month_days |= if day < 0 { LAST_DAY } else { 1 << day };
                    }
                }
                ("BYDAY", list) => {
                    for day in list.split(',') {
                        let weekday = WEEKDAYS.iter().position(|name| day.ends_with(name))?;
                        let nth = Some(&day[..day.len() - 2])
                            .filter(|nth| !nth.is_empty())
                            .map(str::parse)
                            .transpose()
                            .ok()?;
                        (days.weekdays == 0 || days.nth == nth).then_some(())?;
                        (days.weekdays, days.nth) = (days.weekdays | 1 << weekday, nth);
                    }
                }
                _ => return None,
            }
        }
        Self::new(unit?, interval, days)
    }
}

impl Recurrence {
    pub fn in_words(&self, speech: &Speech) -> String {
        let Days { month, nth, .. } = self.days;
        // The units of speech start with seconds.
        let unit = 1 + FREQUENCIES.iter().position(|(unit, _)| *unit == self.unit).unwrap_or(0);
        let interval = speech.count(self.interval.into(), unit);
        let interval = if self.interval == 1 { interval.trim_start_matches(['1', ' ']) } else { &interval };
        let in_month = self
            .days
            .in_month()
            .map(|day| if day < 0 { speech.last_day.into() } else { speech.month_day.replace("{}", &day.to_string()) });
        let in_week = self.days.in_week().map(|day| match nth {
            Some(nth @ 1..) => {
                speech.nth_weekday.replace("{day}", speech.weekdays[day]).replace("{}", &nth.to_string())
            }
            Some(_) => speech.last_weekday.replace("{day}", speech.weekdays[day]),
            None => speech.weekdays[day].into(),
        });
        let days = in_month.chain(in_week).collect::<Vec<_>>().join(speech.and);
        let parts = [
            speech.every.replace("{}", interval),
            month.map(|month| speech.month.replace("{}", &month.to_string())).unwrap_or_default(),
            days,
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(speech.comma)
    }
}

impl Days {
    /// The last day is -1.
    fn in_month(self) -> impl Iterator<Item = i8> {
        (1..=31)
            .filter(move |day| self.month_days >> day & 1 == 1)
            .chain((self.month_days & LAST_DAY != 0).then_some(-1))
    }

    fn in_week(self) -> impl Iterator<Item = usize> {
        (0..WEEKDAYS.len()).filter(move |day| self.weekdays >> day & 1 == 1)
    }
}

impl fmt::Display for Recurrence {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Days { month, nth, .. } = self.days;
        let nth = nth.map(|nth| nth.to_string()).unwrap_or_default();
        let parts: [(&str, Vec<String>); 5] = [
            (
                "FREQ",
                FREQUENCIES.iter().filter(|(unit, _)| *unit == self.unit).map(|(_, name)| (*name).into()).collect(),
            ),
            ("INTERVAL", (self.interval != 1).then(|| self.interval.to_string()).into_iter().collect()),
            ("BYMONTH", month.iter().map(i8::to_string).collect()),
            ("BYMONTHDAY", self.days.in_month().map(|day| day.to_string()).collect()),
            ("BYDAY", self.days.in_week().map(|day| format!("{nth}{}", WEEKDAYS[day])).collect()),
        ];
        let given = parts.iter().filter(|(_, values)| !values.is_empty());
        formatter.write_str(
            &given.map(|(name, values)| format!("{name}={}", values.join(","))).collect::<Vec<_>>().join(";"),
        )
    }
}

pub fn recurrence(c: &mut Cursor) -> Option<Recurrence> {
    c.attempt(days_then_frequency).or_else(|| c.attempt(frequency_then_days)).or_else(|| c.attempt(every_day_named))
}

/// "The 1st of each month", "Mondays every other week", "on weekdays".
fn days_then_frequency(c: &mut Cursor) -> Option<Recurrence> {
    c.word("on");
    c.word("the");
    let is_plural = take!({ *c }, OnDays(_) => ()).is_some();
    let days = days(c)?;
    let frequency = c.attempt(|c| {
        c.eat(Glue).or_else(|| c.mark(','));
        frequency(c)
    });
    let (unit, interval) = frequency.or((is_plural || c.expected).then_some((Unit::Week, 1)))?;
    Recurrence::new(unit, interval, days)
}

/// "Every 2 weeks on Friday", "monthly", 每月15号.
fn frequency_then_days(c: &mut Cursor) -> Option<Recurrence> {
    let (unit, interval) = frequency(c)?;
    // The 周 of 每周一 is both the unit and the start of the day.
    let overlapping = |c: &mut Cursor| {
        c.at = (c.at.saturating_sub(2)..c.at).find(|at| c.sentence.phrase(*at, &[WeekOf]) == Some(c.at - at))?;
        Recurrence::new(unit, interval, days(c)?)
    };
    let with_days = |c: &mut Cursor| {
        c.mark(',');
        while c.eat(Glue).or_else(|| c.eat(From)).is_some() {}
        Recurrence::new(unit, interval, days(c)?)
    };
    c.attempt(overlapping).or_else(|| c.attempt(with_days)).or_else(|| Recurrence::new(unit, interval, Days::default()))
}

/// "Every other Friday", "each weekday", "every 15th", "every morning", 每个周末.
fn every_day_named(c: &mut Cursor) -> Option<Recurrence> {
    c.eat(Every)?;
    // A part of the day is left for the time that it belongs to.
    if take!({ *c }, Part(_) | ShortPart(_) | Nights => ()).is_some() {
        return Recurrence::new(Unit::Day, 1, Days::default());
    }
    let of_month = |c: &mut Cursor| {
        let days = days(c)?;
        c.word("of").and(c.word("the")).and(c.eat(Unit(Unit::Month))).map(|()| days)
    };
    if let Some(days) = c.attempt(of_month) {
        return Recurrence::new(Unit::Month, 1, days);
    }
    let interval = if c.eat(Alternate).is_some() { 2 } else { 1 };
    let days = take!(c, EveryDays(weekdays) => Days { weekdays, ..Days::default() }).or_else(|| days(c))?;
    let unit = match days {
        Days { month: Some(_), .. } => Unit::Year,
        // "Every third Friday" may skip two weeks, or be each month's.
        Days { nth: Some(2..), .. } => return None,
        Days { weekdays: 1.., nth: None, .. } => Unit::Week,
        _ => Unit::Month,
    };
    Recurrence::new(unit, interval, days)
}

/// "Every three weeks", "fortnightly", 每隔一天.
fn frequency(c: &mut Cursor) -> Option<(Unit, u16)> {
    if let Some(frequency) = take!(c, Repeating(unit, interval) => (unit, interval.into())) {
        return Some(frequency);
    }
    c.eat(Every)?;
    // 每周末 is no 每周.
    (take!({ *c }, EveryDays(_) => ()).is_none()).then_some(())?;
    let (skips, count) = (c.eat(Alternate).is_some(), field(c, 1..=999));
    let unit = take!(c, Unit(unit) | WeakUnit(unit) | Field(unit @ (Unit::Month | Unit::Quarter)) => unit)
        .or_else(|| c.eat(Quarter).map(|()| Unit::Quarter))?;
    match (skips, count) {
        (false, count) => Some((unit, count.unwrap_or(1))),
        (true, Some(count)) if unit < Unit::Day => Some((unit, count)),
        (true, None | Some(1)) => Some((unit, 2)),
        // 每隔两天 is every second day to some, and every third to others.
        (true, _) => None,
    }
}

fn days(c: &mut Cursor) -> Option<Days> {
    let none = Days::default();
    if let Some(Place::Nth { nth, weekday }) = c.attempt(nth_weekday) {
        return Some(Days { nth: Some(nth), weekdays: 1 << weekday, ..none });
    }
    if let Some(written) =
        c.attempt(|c| day::written(c).filter(|day| day.month.is_some() && day.year.is_none() && !day.ambiguous))
    {
        return Some(Days { month: written.month, month_days: 1 << written.day, ..none });
    }
    let weekdays = c.attempt(weekdays).map(|weekdays| Days { weekdays, ..none });
    weekdays.or_else(|| Some(Days { month_days: list(c, month_day)?, ..none }))
}

/// "Monday and Thursday", "Mon-Fri", 周一三五, 周二和周四.
fn weekdays(c: &mut Cursor) -> Option<u8> {
    let one = |c: &mut Cursor, is_first: bool| {
        let named = |c: &mut Cursor| day::weekday(c).filter(|(_, week)| week.is_none()).map(|(day, _)| 1 << day);
        // In 周一三点 the digit is an hour.
        let bare = |c: &mut Cursor| {
            (!is_first && c.at_han()).then_some(())?;
            let day = take!(c, Numeral(day @ 1..=6) => day - 1).or_else(|| c.eat(WeakUnit(Unit::Day)).map(|()| 6))?;
            let opens_time = take!({ *c }, Part(_) => ()).is_some();
            let counts = take!({ *c }, Field(Unit::Hour) | Measure | Scale(_) | Unit(_) => ()).is_some();
            (opens_time || !counts).then_some(1 << day)
        };
        take!(c, OnDays(days) => days.into())
            .or_else(|| c.eat(Weekend).map(|()| WEEKEND))
            .or_else(|| c.attempt(named))
            .or_else(|| c.attempt(bare))
    };
    list(c, one).map(|days| days as u8)
}

/// "15th", "last day", 15号, 月底.
fn month_day(c: &mut Cursor, _: bool) -> Option<u32> {
    if take!(c, LastDayOf(Unit::Month) | Edge(-1) => ()).is_some()
        || c.attempt(|c| c.eat(Final).and(c.eat(Unit(Unit::Day)))).is_some()
    {
        return Some(LAST_DAY);
    }
    if c.eat(Edge(1)).is_some() {
        return Some(1 << 1);
    }
    let numbered = |c: &mut Cursor| field(c, 1..=31).filter(|_| c.eat(Field(Unit::Day)).is_some());
    let day = c.attempt(numbered).or_else(|| c.attempt(number::ordinal).map(|day| day as u16))?;
    c.eat(Unit(Unit::Day));
    (1..=31).contains(&day).then(|| 1 << day)
}

/// The bits of one or more items, and of all between two that "to" joins. `item` is told whether it is the first.
fn list(c: &mut Cursor, item: impl Fn(&mut Cursor, bool) -> Option<u32>) -> Option<u32> {
    let mut latest = c.attempt(|c| item(c, true))?;
    let mut all = latest;
    let next = |c: &mut Cursor, latest: u32| {
        if c.eat(To).is_some() {
            return item(c, false).filter(|last| *last > latest).map(|last| (last - latest) | last);
        }
        c.mark(',').or_else(|| c.mark('、')).or_else(|| c.mark('/'));
        if c.token()?.has(Cues::AND) {
            c.at += 1;
        }
        c.word("the");
        item(c, false)
    };
    while let Some(bits) = c.attempt(|c| next(c, latest)) {
        (all, latest) = (all | bits, 1 << bits.ilog2());
    }
    Some(all)
}
