//! Gathers the parts of a date or time, in whatever order they come.

use std::cmp::Ordering;

use super::clock::{self, Clock};
use super::cursor::{Cursor, take};
use super::day::{self, Written};
use super::length::{Length, length};
use super::period::{self, Months, Place};
use crate::text::language::Language;
use crate::text::{Code, Cues, DayPart, Holiday, Meaning, Unit};
use Meaning::{Ago, At, Bound, From, Glue, In, Later, To};

/// A date or time as said. [`When::date`], [`When::time`] and [`When::datetime`] resolve it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct When {
    pub(super) now: Option<()>,
    pub(super) days_ahead: Option<i8>,
    pub(super) weekday: Option<u8>,
    pub(super) written: Option<Written>,
    /// A week, month or year, counted from this one.
    pub(super) period: Option<(Unit, i8)>,
    pub(super) months: Option<Months>,
    pub(super) holiday: Option<Holiday>,
    /// The year of those, or the whole year.
    pub(super) year: Option<i16>,
    /// "Last", "this" or "next" before one of those, from -1 to 1.
    pub(super) which: Option<i8>,
    /// Picks one day of the period.
    pub(super) place: Option<Place>,
    /// It is all the days of its shift, up to today or from today.
    pub(super) is_rolling: bool,
    pub(super) ends_today: bool,
    /// Its Saturday takes in the Sunday.
    pub(super) is_weekend: bool,
    /// Its week is named apart from its weekday, and so may be a whole range's.
    pub(super) has_week_apart: bool,
    /// From the day that the other parts name, or else from now.
    pub(super) shift: Option<Length>,
    /// The shift is from a named day, as in "3 days from Tuesday".
    pub(super) anchored: bool,
    pub(super) clock: Option<Clock>,
    pub(super) part: Option<DayPart>,
    pub(super) zone: Option<Code>,
}

impl When {
    pub fn has_day(&self) -> bool {
        self.days_ahead.is_some()
            || self.weekday.is_some()
            || self.written.is_some()
            || self.period.is_some()
            || self.shift.is_some()
            || self.months.is_some()
            || self.holiday.is_some()
            || self.year.is_some()
    }

    pub fn in_year(year: i16) -> Self {
        Self { year: Some(year), ..Self::default() }
    }

    pub fn on(day: jiff::civil::Date) -> Self {
        Self { written: Some(Written::of(day)), ..Self::default() }
    }

    /// Whether it names several days, and no one of them: "last month", "the past 7 days".
    pub fn is_period(&self) -> bool {
        let names_day =
            self.weekday.is_some() || self.written.is_some() || self.holiday.is_some() || self.place.is_some();
        self.is_rolling || !names_day && (self.period.is_some() || self.months.is_some() || self.year.is_some())
    }

    pub fn is_rolling(&self) -> bool {
        self.is_rolling
    }

    pub fn is_weekend(&self) -> bool {
        self.is_weekend
    }

    /// Whether it plainly names one day. A holiday may last longer, and "3 days from Monday" may be a stay.
    pub fn is_one_day(&self) -> bool {
        self.has_day()
            && !self.is_period()
            && self.holiday.is_none()
            && (!self.anchored || self.weekday.is_some() && self.direction().is_lt())
    }

    /// Whether its hour can be in only one half of the day.
    pub fn names_half_of_day(&self) -> bool {
        self.part.is_some() || self.clock.is_some_and(|clock| clock.part.is_some() || clock.exact)
    }

    pub fn names_month(&self) -> bool {
        self.months.is_some() || self.written.is_some_and(|written| written.month.is_some())
    }

    /// Whether nothing about its day is left open.
    pub fn has_full_date(&self) -> bool {
        self.written.is_some_and(|written| written.year.is_some())
    }

    /// The day and the length of "3 days from Monday".
    pub fn as_stay(&self) -> Option<(Self, Length)> {
        let length = self.shift.filter(|_| self.anchored && self.direction().is_gt())?;
        Some((Self { shift: None, anchored: false, ..*self }, length))
    }

    /// What a bare `number` means at the other end of a range from this: the 12 of "March 8-12", the 10 of 10到12月.
    pub fn other_end(&self, number: u16) -> Option<Self> {
        let none = Self::default();
        match (self.written, self.months, self.weekday) {
            (Some(_), ..) => Some(Self { written: Some(Written::new(None, None, number)?), ..none }),
            (_, Some(Months { count: 1, .. }), _) if (1..=12).contains(&number) => {
                Some(Self { months: Some(Months { first: number as i8, count: 1 }), ..none })
            }
            _ => None,
        }
    }

    pub fn has_time(&self) -> bool {
        self.clock.is_some() || self.is_instant() || self.part == Some(DayPart::Midday)
    }

    /// "Now" and "in ten minutes" name a day and a time at once.
    pub fn is_instant(&self) -> bool {
        self.clock.is_none()
            && !self.is_rolling
            && (self.now.is_some() || self.shift.is_some_and(|shift| shift.seconds != 0.0 || shift.days.fract() != 0.0))
    }

    /// Whether its only time is a part of the day, such as "morning".
    pub fn is_part_of_day(&self) -> bool {
        self.clock.is_none() && self.part.is_some()
    }

    /// Whether its words put it before today or after. Equal if they do not say.
    pub fn direction(&self) -> Ordering {
        let shift = self.shift.map(|shift| (shift.months + shift.days + shift.seconds).signum() as i8);
        shift.or(self.days_ahead).or(self.period.map(|(_, count)| count)).or(self.which).unwrap_or(0).cmp(&0)
    }

    /// A bit for each kind of part that it names: a day, its month, its week, a time, and the half of the day.
    pub fn shape(&self) -> u8 {
        let day = self.days_ahead.is_some()
            || self.weekday.is_some()
            || self.written.is_some()
            || self.shift.is_some()
            || self.holiday.is_some()
            || self.place.is_some();
        let half = self.part.is_some() || self.clock.is_some_and(|clock| clock.part.is_some());
        [day, self.names_month(), self.period.is_some(), self.has_time(), half]
            .into_iter()
            .fold(0, |bits, has| bits << 1 | u8::from(has))
    }

    pub fn day_only(self) -> Self {
        Self { clock: None, part: None, zone: None, ..self }
    }

    pub fn time_only(self) -> Self {
        if self.is_instant() {
            self
        } else {
            Self { clock: self.clock, part: self.part, zone: self.zone, ..Self::default() }
        }
    }

    /// `day` with this part of the day, as text that reads back the same.
    pub fn with_part_of_day(&self, day: jiff::civil::Date) -> String {
        let part = self.part.and_then(|part| Language::word_for(Meaning::Part(part)));
        part.map_or_else(|| day.to_string(), |part| format!("{day} {part}"))
    }

    /// Both as one, unless they each name the same part.
    pub fn merged(self, other: Self) -> Option<Self> {
        fn either<T>(a: Option<T>, b: Option<T>) -> Option<Option<T>> {
            (a.is_none() || b.is_none()).then(|| a.or(b))
        }
        let two_days = |a: &Self, b: &Self| {
            let names_month = b.names_month() || b.holiday.is_some();
            a.days_ahead.is_some() && (names_month || b.written.is_some() || b.period.is_some() || b.year.is_some())
                || a.is_rolling && b.has_day()
                || (a.months.is_some() || a.holiday.is_some()) && names_month
                || a.period.is_some_and(|(unit, _)| unit != Unit::Year) && (b.months.is_some() || b.year.is_some())
                // "Friday in March" and "Friday next month" name no one Friday.
                || a.months.is_some() && b.weekday.is_some()
        };
        let two_times = |a: &Self, b: &Self| a.is_instant() && b.clock.is_some();
        if two_days(&self, &other) || two_days(&other, &self) || two_times(&self, &other) || two_times(&other, &self) {
            return None;
        }
        Some(Self {
            now: either(self.now, other.now)?,
            days_ahead: either(self.days_ahead, other.days_ahead)?,
            weekday: either(self.weekday, other.weekday)?,
            written: either(self.written, other.written)?,
            period: either(self.period, other.period)?,
            shift: either(self.shift, other.shift)?,
            months: either(self.months, other.months)?,
            holiday: either(self.holiday, other.holiday)?,
            year: either(self.year, other.year)?,
            which: either(self.which, other.which)?,
            place: either(self.place, other.place)?,
            zone: either(self.zone, other.zone)?,
            has_week_apart: self.has_week_apart || self.weekday.is_some() && other.period.is_some(),
            is_rolling: self.is_rolling || other.is_rolling,
            ends_today: self.ends_today || other.ends_today,
            is_weekend: self.is_weekend || other.is_weekend,
            anchored: self.anchored || other.anchored,
            clock: either(self.clock, other.clock)?,
            part: either(self.part, other.part.filter(|_| other.part != self.part))?,
        })
    }

    /// This, with the day or the time of `earlier` where it names none: "make it Friday".
    pub fn correcting(self, earlier: Self) -> Self {
        match (self.has_day(), self.has_time()) {
            (true, false) if self.part.is_none() => {
                Self { clock: earlier.clock, part: earlier.part, ..self.inside(earlier) }
            }
            (true, _) => self.inside(earlier),
            (false, _) if self.now.is_none() => {
                // A bare hour stays in the same half of the day.
                let half = earlier.clock.and_then(|clock| (clock.hour > 12).then_some(DayPart::Afternoon));
                let is_bare = self.clock.is_some_and(|clock| clock.part.is_none() && !clock.exact && clock.hour < 12);
                Self { clock: self.clock, part: self.part.or(earlier.part.or(half).filter(|_| is_bare)), ..earlier }
            }
            _ => self,
        }
    }

    /// The day of the month, if it names no more of a date than that: "the 9th".
    pub fn bare_day(&self) -> Option<i8> {
        let written = self.written.filter(|written| written.month.is_none())?;
        (Self { written: None, ..self.day_only() } == Self::default()).then_some(written.day)
    }

    /// This day in the period that was named `earlier`: 下周, and then 周三.
    fn inside(self, earlier: Self) -> Self {
        let divides = match earlier.period {
            Some((Unit::Week, _)) => self.weekday.is_some() && self.written.is_none(),
            _ => self.written.is_some_and(|written| written.month.is_none()),
        };
        let period = Some(earlier.day_only()).filter(|period| period.is_period() && divides);
        period.and_then(|period| self.merged(period)).unwrap_or(self)
    }
}

pub fn when(c: &mut Cursor) -> Option<When> {
    let mut when = When::default();
    loop {
        let first = when == When::default();
        let next = c.attempt(|c| {
            let mut introduced = first && (c.expected || c.follows(&[At]));
            let ranged = first && c.follows(&[From, To, Bound, Meaning::Plus]);
            for _ in 0..3 {
                if let Some(merged) = c.attempt(|c| when.merged(part(c, &when, introduced, ranged)?)) {
                    return Some(merged);
                }
                introduced = c.eat(At).is_some();
                let iso = !first && c.glued() && c.word("t").is_some();
                let glue = |c: &mut Cursor| {
                    if first {
                        c.word("on").or_else(|| c.word("the"))
                    } else {
                        c.eat(Glue).or_else(|| c.mark(',')).or_else(|| c.mark('-'))
                    }
                };
                (introduced || iso || glue(c).is_some()).then_some(())?;
            }
            None
        });
        match next {
            Some(next) => when = next,
            // A zone alone is no time.
            None => return (When { zone: None, ..when } != When::default()).then_some(when),
        }
    }
}

/// One part. `introduced` follows "at", and `ranged` follows "from" or "to".
fn part(c: &mut Cursor, so_far: &When, introduced: bool, ranged: bool) -> Option<When> {
    c.token().filter(|token| token.kinds != 0 || token.may_be_value)?;
    let none = When::default();
    if let Some(zone) = take!(c, Meaning::Zone(zone) => zone) {
        // UTC+8 is another zone.
        return c.joint('+').or_else(|| c.joint('-')).is_none().then_some(When { zone: Some(zone), ..none });
    }
    // The 5 of "May 5" and 五月五 is a day, so a month alone comes second.
    let written = c.attempt(day::written);
    if let Some(written) = written.or_else(|| c.attempt(|c| day_after_weekday(c, so_far))) {
        return Some(When { written: Some(written), ..none });
    }
    let with_which = |c: &mut Cursor| {
        (!c.at_han()).then_some(())?;
        Some((take!(c, Meaning::Which(which) => which)?, day::written(c).filter(|day| day.month.is_some())?))
    };
    if let Some((which, written)) = c.attempt(with_which) {
        return Some(When { written: Some(written), which: Some(which), ..none });
    }
    if let Some(part) = period::part(c, so_far) {
        return Some(part);
    }
    if (so_far.days_ahead.is_some() || so_far.weekday.is_some()) && !c.at_han() && c.attempt(bare_week).is_some() {
        return Some(When { shift: Some(Length::WEEK), anchored: true, ..none });
    }
    if let Some((shift, anchored)) = c.attempt(shift) {
        return Some(When { shift: Some(shift), anchored, ..none });
    }
    if let Some((weekday, _)) = c.attempt(|c| c.eat(Meaning::Recent).and_then(|()| day::weekday(c))) {
        return Some(When { weekday: Some(weekday), shift: Some(Length::WEEK.backwards()), anchored: true, ..none });
    }
    if c.eat(Meaning::EndOfDay).or_else(|| c.attempt(|c| c.eat(Meaning::EndOf).filter(|()| opens_a_day(*c)))).is_some()
    {
        return Some(When { clock: Some(Clock::LAST_SECOND), ..none });
    }
    if let Some((weekday, week)) = c.attempt(day::weekday) {
        let (period, is_weekend) = (week.map(|week| (Unit::Week, week)), c.ends_with(Meaning::Weekend));
        return Some(When { weekday: Some(weekday), period, is_weekend, ..none });
    }
    // After "to" or "for", a number is an hour only beside another time: "from 3 to 5pm".
    let mut ahead = *c;
    let beside_time = super::number::field(&mut ahead, 0..=24).is_some()
        && (take!({ ahead }, Meaning::Part(_) | Meaning::DayAndPart(..) => ()).is_some()
            && !ahead.sees(Meaning::Nights)
            || (ranged || c.at == 0)
                && ahead.eat(To).or_else(|| ahead.eat(Meaning::Plus)).is_some()
                && clock::clock(&mut ahead, false).is_some());
    let bare = introduced || beside_time || so_far.part.is_some() && !c.at_han() || ranged && ends_a_range(c);
    if let Some(clock) = c.attempt(|c| clock::clock(c, bare)) {
        return Some(When { clock: Some(clock), ..none });
    }
    let named = c.take(|meaning| match meaning {
        Meaning::Now => Some(When { now: Some(()), ..none }),
        Meaning::Day(days) => Some(When { days_ahead: Some(days), ..none }),
        Meaning::DayAndPart(days, part) => Some(When { days_ahead: Some(days), part: Some(part), ..none }),
        Meaning::Part(part) => Some(When { part: Some(part), ..none }),
        Meaning::Period(unit, count) => Some(When { period: Some((unit, count)), ..none }),
        _ => None,
    });
    named.or_else(|| c.attempt(day::week).map(|week| When { period: Some((Unit::Week, week)), ..none })).or_else(|| {
        // The 晚 of 周五晚八点.
        let part = if c.at_han() { take!(c, Meaning::ShortPart(part) => part) } else { None }?;
        clock::clock(&mut { *c }, false).map(|_| When { part: Some(part), ..none })
    })
}

/// The 16 of "Saturday 16". A number that could be an hour or a count is left alone.
fn day_after_weekday(c: &mut Cursor, so_far: &When) -> Option<Written> {
    (so_far.weekday.is_some() && so_far.part.is_none() && !c.at_han() && !c.glued()).then_some(())?;
    (clock::clock(&mut { *c }, false).is_none()).then_some(())?;
    let ordinal = c.attempt(super::number::ordinal).map(|day| day as u16);
    let day = ordinal.or_else(|| c.digits()?.parse().ok())?;
    let has_time = !c.glued() && clock::clock(&mut { *c }, false).is_some() || c.sees(At);
    let is_last = c.token().is_none_or(|next| next.is_pause() || next.spaced && !next.is_content()) && !c.sees(To);
    (has_time || is_last && (day > 12 || ordinal.is_some())).then(|| Written::new(None, None, day))?
}

/// The "week" of "tomorrow week".
fn bare_week(c: &mut Cursor) -> Option<()> {
    c.word("week").filter(|()| c.token().is_none_or(|next| !next.is_content() || next.has(Cues::VALUE)))
}

/// Whether a time stands before the "to" that the cursor follows.
fn ends_a_range(c: &Cursor) -> bool {
    let before_to = c.at.saturating_sub(1);
    c.follows(&[To, Meaning::Plus])
        && (before_to.saturating_sub(4)..before_to).any(|at| {
            let mut start = Cursor { at, end: before_to, ..*c };
            clock::clock(&mut start, false).is_some() && start.at == before_to
        })
}

/// "In ten minutes", 半小时后, "two days ago", and the start of "3 days from Tuesday".
fn shift(c: &mut Cursor) -> Option<(Length, bool)> {
    let leads = c.eat(In).is_some();
    // "$90 a night from Friday" is a rate.
    let length = length(c).filter(|length| leads || !length.in_nights)?;
    if c.eat(Ago).is_some() {
        return Some((length.backwards(), opens_a_day(*c)));
    }
    // "A week on Friday" and "a week tomorrow", but not "3 hours on Friday".
    let is_week = length == Length::WEEK
        && !c.at_han()
        && c.sentence.word(c.at - 2) == "a"
        && !c.sentence.follows(c.at - 2, &[Bound]);
    let after_day = |c: &mut Cursor| (c.eat(From).is_some() || is_week).then_some(()).filter(|()| opens_a_day(*c));
    // "A one second time difference" is not later.
    let later = |c: &mut Cursor| (leads || c.word("time").is_none()).then(|| c.eat(Later))?;
    let anchored = c.attempt(after_day).is_some();
    (anchored || c.attempt(later).is_some() || leads).then_some((length, anchored))
}

fn opens_a_day(mut c: Cursor) -> bool {
    c.eat(Glue);
    c.attempt(day::weekday).is_some()
        || c.attempt(day::written).is_some()
        || take!(c, Meaning::Day(_) | Meaning::Holiday(_) => ()).is_some()
}
