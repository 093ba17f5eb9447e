//! Puts periods and holidays on the calendar, and gives the two ends of a range.

use jiff::civil::Date;
use jiff::{ToSpan, ZonedDateTime};

use super::clock::Clock;
use super::day::Written;
use super::period::{Months, holiday_in};
use super::resolve::{Resolved, Unresolved, weekday_of};
use super::{Length, When};
use crate::text::Unit;

/// A day that lies at most this far back may be meant as well as next year's.
const RECENT_DAYS: i32 = 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Start,
    End,
}

impl When {
    /// The first and last day of its period or holiday. An open year is the first that ends on or after `floor`.
    pub(super) fn bounds(&self, today: Date, floor: Date) -> Resolved<(Date, Date)> {
        if self.is_rolling {
            let far = today.checked_add(self.shift_span()?)?;
            return Ok(if far < today { (far.tomorrow()?, today) } else { (today, far.yesterday()?.max(today)) });
        }
        let counted_year =
            self.period.filter(|(unit, _)| *unit == Unit::Year).map(|(_, count)| today.year() + i16::from(count));
        let (first, last) = match (self.year.or(counted_year), self.period, self.which) {
            (Some(year), ..) => self.in_that_year(year)?,
            (_, Some((unit, count)), _) => counted(unit, count.into(), today)?,
            (.., Some(-1)) => self.first_year_that((0..2).map(|back| today.year() - back), |_, last| last < today)?,
            (.., Some(1)) => self.first_year_that(today.year()..today.year() + 2, |first, _| first > today)?,
            _ => self.first_year_that(floor.year()..floor.year() + 2, |_, last| last >= floor)?,
        };
        Ok((first, if self.ends_today { last.min(today) } else { last }))
    }

    fn in_that_year(&self, year: i16) -> Resolved<(Date, Date)> {
        if let Some(holiday) = self.holiday {
            return holiday_in(holiday, year).map(|day| (day, day)).ok_or(Unresolved::Impossible);
        }
        let Months { first, count } = self.months.unwrap_or(Months { first: 1, count: 12 });
        whole_months(Date::new(year, first, 1)?, count.into())
    }

    fn first_year_that(
        &self,
        years: impl Iterator<Item = i16>,
        fits: impl Fn(Date, Date) -> bool,
    ) -> Resolved<(Date, Date)> {
        let mut all = years.filter_map(|year| self.in_that_year(year).ok());
        all.find(|(first, last)| fits(*first, *last)).ok_or(Unresolved::Impossible)
    }

    /// Whether it names a month or a holiday, and not which year's.
    fn has_open_year(&self) -> bool {
        (self.months.is_some() || self.holiday.is_some())
            && self.year.is_none()
            && self.period.is_none()
            && self.which.is_none()
    }

    /// The same in the latest year in which it has begun, if its year is open.
    pub(super) fn in_latest_year(self, today: Date) -> Self {
        let latest = self.first_year_that((0..2).map(|back| today.year() - back), |first, _| first <= today);
        latest
            .ok()
            .filter(|_| self.has_open_year())
            .map_or(self, |(first, _)| Self { year: Some(first.year()), ..self })
    }

    /// Whether it could as well have been a few weeks ago as be most of a year ahead.
    pub fn could_be_recent(&self, now: &ZonedDateTime) -> bool {
        let is_open = self.has_open_year() || self.written.is_some_and(|day| day.month.is_some() && day.year.is_none());
        let last_day = |when: Self| when.end_of_range(Side::End, false, now, None).date(now, None).ok();
        let past = is_open.then(|| last_day(self.looking_back(now))).flatten();
        past.is_some_and(|past| Some(past) != last_day(*self) && (now.date() - past).get_days() <= RECENT_DAYS)
    }

    /// One end of its period or weekend, or else itself. `with_time` gives a whole day its first or last second.
    pub fn end_of_range(self, side: Side, with_time: bool, now: &ZonedDateTime, floor: Option<Date>) -> Self {
        if let Some(shift) = self.shift.filter(|shift| self.is_rolling && !shift.is_in_days()) {
            let is_far = (side == Side::Start) == self.direction().is_lt();
            return Self { shift: is_far.then_some(shift), now: (!is_far).then_some(()), ..Self::default() };
        }
        let bounds = match () {
            () if self.is_period() => self.bounds(now.date(), floor.unwrap_or(now.date())).ok(),
            () if self.is_weekend => self.date(now, floor).ok().and_then(|day| Some((day, day.tomorrow().ok()?))),
            () => None,
        };
        let day = bounds.map(|(first, last)| if side == Side::Start { first } else { last });
        let when = day.map_or(self, |day| Self { clock: self.clock, part: self.part, ..Self::on(day) });
        let edge = if side == Side::Start { Clock::FIRST_SECOND } else { Clock::LAST_SECOND };
        let is_whole_day = with_time && when.has_day() && !when.has_time() && when.part.is_none();
        if is_whole_day { Self { clock: Some(edge), ..when } } else { when }
    }

    /// A day of the month that is named apart from it: 三月, and then 5号.
    pub(super) fn with_month(&self, day: Written) -> Written {
        let month = self.months.filter(|months| months.count == 1).map(|months| months.first);
        Written { month: day.month.or(month), year: day.year.or(self.year), ..day }
    }
}

impl Length {
    /// The end of what begins at `start` and lasts this long. Counted in days, it ends on the last of them.
    pub fn end_from(self, start: &ZonedDateTime, in_days: bool) -> Resolved<ZonedDateTime> {
        let end = start.checked_add(self.span().ok_or(Unresolved::Impossible)?)?;
        match () {
            () if in_days && !self.is_in_days() || end <= *start => Err(Unresolved::Impossible),
            () if in_days && !self.in_nights => Ok(end.checked_sub(1.day())?),
            () => Ok(end),
        }
    }
}

/// The week, month, quarter or year that is `count` from today's.
fn counted(unit: Unit, count: i32, today: Date) -> Resolved<(Date, Date)> {
    if unit == Unit::Week {
        let monday = today.checked_add((7 * count - i32::from(weekday_of(today))).days())?;
        return Ok((monday, monday.checked_add(6.days())?));
    }
    let months = if unit == Unit::Quarter { 3 } else { 1 };
    let into_quarter = (i32::from(today.month()) - 1) % months;
    whole_months(today.first_of_month().checked_add((months * count - into_quarter).months())?, months)
}

fn whole_months(first: Date, count: i32) -> Resolved<(Date, Date)> {
    Ok((first, first.checked_add(count.months())?.yesterday()?))
}
