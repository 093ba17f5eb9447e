//! Turns a date or time as said into one on the calendar. `docs/values.md` gives the rules.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{Span, Timestamp, ToSpan, ZonedDateTime};

use super::When;
use super::clock::Clock;
use super::day::Written;
use crate::text::{DayPart, Unit};

const HALF_DAY: i32 = 12 * 3600;
/// With no half of the day given, hours before this one are in the afternoon.
const FIRST_MORNING_HOUR: u8 = 6;

/// The moment of a request. The clock is read on first use, which most requests never reach.
#[derive(Debug)]
pub struct Present<'a> {
    instant: Option<Timestamp>,
    zone: &'a TimeZone,
    now: OnceLock<ZonedDateTime>,
}

impl<'a> Present<'a> {
    pub fn new(instant: Option<Timestamp>, zone: &'a TimeZone) -> Self {
        Self { instant, zone, now: OnceLock::new() }
    }

    pub fn now(&self) -> &ZonedDateTime {
        self.now.get_or_init(|| self.instant.unwrap_or_else(Timestamp::now).to_zoned_datetime(self.zone.clone()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unresolved {
    /// A part is missing, or could be read two ways: worth a question.
    Incomplete,
    /// There is no such day or time.
    Impossible,
}

impl From<jiff::Error> for Unresolved {
    fn from(_: jiff::Error) -> Self {
        Self::Impossible
    }
}

pub(super) type Resolved<T> = Result<T, Unresolved>;

impl When {
    /// The day. One that ends a range is the first that fits on or after `start`.
    pub fn date(&self, now: &ZonedDateTime, start: Option<Date>) -> Resolved<Date> {
        if self.is_instant() {
            return Ok(self.datetime(now, None)?.date());
        }
        if self.is_period() {
            return Err(Unresolved::Incomplete);
        }
        if let (Some(weekday), Some(_), false) = (self.weekday, self.shift, self.anchored) {
            // "In two weeks on Friday" is that week's Friday.
            let day = now.date().checked_add(self.shift_span()?)?;
            return Ok(day.checked_add((i32::from(weekday) - i32::from(weekday_of(day))).days())?);
        }
        let named = self.settled_by_weekday(now).named_day(now.date(), start.unwrap_or(now.date()))?;
        let day = named.or(self.shift.map(|_| now.date())).ok_or(Unresolved::Incomplete)?;
        let day = day.checked_add(self.shift_span()?)?;
        let agrees = self.weekday.is_none_or(|weekday| weekday == weekday_of(day));
        let checked = self.written.is_some() || self.days_ahead.is_some() || self.holiday.is_some();
        if checked && !agrees { Err(Unresolved::Incomplete) } else { Ok(day) }
    }

    /// "Friday 5/12" is whichever of its two readings is a Friday.
    fn settled_by_weekday(&self, now: &ZonedDateTime) -> Self {
        let (Some(written @ Written { ambiguous: true, month: Some(month), .. }), Some(_)) =
            (self.written, self.weekday)
        else {
            return *self;
        };
        let readings = [written, Written { month: Some(written.day), day: month, ..written }];
        let readings = readings.map(|day| Self { written: Some(Written { ambiguous: false, ..day }), ..*self });
        match readings.map(|reading| reading.date(now, None).is_ok()) {
            [true, false] => readings[0],
            [false, true] => readings[1],
            _ => *self,
        }
    }

    /// The time of day. One that ends a range is the first that fits after `start`.
    pub fn time(&self, now: &ZonedDateTime, start: Option<Time>) -> Resolved<Time> {
        if self.is_instant() || self.zone.is_some() {
            return Ok(self.datetime(now, None)?.time());
        }
        let at = |seconds: i32| Time::midnight().wrapping_add(seconds.seconds());
        let (likely, other) = self.readings()?;
        let later = start
            .and_then(|start| [Some(likely), other].into_iter().flatten().map(at).filter(|time| *time > start).min());
        Ok(later.unwrap_or(at(likely)))
    }

    /// The instant. One that ends a range takes from `start` whatever it leaves out.
    pub fn datetime(&self, now: &ZonedDateTime, start: Option<&ZonedDateTime>) -> Resolved<ZonedDateTime> {
        if self.is_instant() {
            let day = self.named_day(now.date(), now.date())?;
            return if day.is_some() { Err(Unresolved::Incomplete) } else { Ok(now.checked_add(self.shift_span()?)?) };
        }
        // The day and the hour are both the named zone's.
        if let Some(zone) = self.zone.map(|zone| TimeZone::get(zone.as_str())).transpose()? {
            let (now_there, start_there) =
                (now.with_time_zone(zone.clone()), start.map(|start| start.with_time_zone(zone)));
            let day = self.has_day().then(|| self.date(now, start.map(ZonedDateTime::date))).transpose()?;
            let there = Self { clock: self.clock, part: self.part, ..day.map(Self::on).unwrap_or_default() };
            return Ok(there.datetime(&now_there, start_there.as_ref())?.with_time_zone(now.time_zone().clone()));
        }
        if self.clock.is_none() && self.part.is_none() && self.shift.is_some() {
            return Err(Unresolved::Incomplete);
        }
        let floor = start.unwrap_or(now);
        let day = if self.has_day() { self.date(now, start.map(ZonedDateTime::date))? } else { floor.date() };
        let (likely, other) = self.readings()?;
        let at =
            |day: Date, seconds: i32| self.in_zone(day.at(0, 0, 0, 0).checked_add(seconds.seconds())?, now.time_zone());
        let mut readings = [Some(likely), other];
        if start.is_some_and(|start| start.date() == day) {
            readings.sort_unstable();
        } else if likely >= 2 * HALF_DAY && day == now.date() {
            // At one in the morning, "tonight at 2" is an hour away.
            readings = [Some(likely - 2 * HALF_DAY), Some(likely)];
        } else {
            readings[1] = other.filter(|other| *other > likely);
        }
        for seconds in readings.into_iter().flatten() {
            let instant = at(day, seconds)?;
            if instant > *floor || instant == *floor && start.is_none() && likely < 2 * HALF_DAY {
                return Ok(instant);
            }
        }
        let weekday_alone =
            self.weekday.is_some() && self.period.is_none() && self.written.is_none() && self.days_ahead.is_none();
        match (self.has_day(), start) {
            (false, Some(_)) => at(day.tomorrow()?, other.map_or(likely, |other| other.min(likely))),
            (false, None) => at(day.tomorrow()?, likely),
            (true, _) if weekday_alone && self.shift.is_none() => at(day.checked_add(1.week())?, likely),
            (true, _) => at(day, likely),
        }
    }

    /// The same, with what it leaves open settled as the latest fit that is not in the future.
    pub fn looking_back(self, now: &ZonedDateTime) -> Self {
        let latest = self.latest_day(now).map(Written::of);
        let past = Self { written: latest.or(self.written), ..self }.in_latest_year(now.date());
        let (Some(clock), Ok((likely, other))) = (self.clock, self.readings()) else { return past };
        let is_today = !past.has_day() || past.date(now, None) == Ok(now.date());
        let elapsed = now.time().duration_since(Time::midnight()).as_secs() as i32;
        match [Some(likely), other].into_iter().flatten().filter(|seconds| *seconds <= elapsed).max() {
            _ if !is_today => past,
            Some(seconds) => {
                let clock = Clock { hour: ((seconds - clock.seconds) / 3600) as u8, exact: true, part: None, ..clock };
                Self {
                    clock: Some(clock),
                    part: None,
                    days_ahead: past.days_ahead.or((!past.has_day()).then_some(0)),
                    ..past
                }
            }
            None if past.has_day() => past,
            None => Self { days_ahead: Some(-1), ..past },
        }
    }

    /// None if the words leave no week, month or year open.
    fn latest_day(&self, now: &ZonedDateTime) -> Option<Date> {
        let cycle = match (self.written, self.weekday) {
            _ if self.shift.is_some() || self.period.is_some() || self.days_ahead.is_some() => return None,
            _ if self.months.is_some() || self.holiday.is_some() || self.year.is_some() => return None,
            (Some(Written { year: Some(_), .. }), _) | (None, None) => return None,
            (Some(Written { month: Some(_), .. }), _) => 1.year(),
            (Some(_), _) => 1.month(),
            (None, Some(_)) => 1.week(),
        };
        // Eight years hold a 29 February.
        let floors = (1..=8).filter_map(|cycles| now.date().checked_sub(cycle * cycles).and_then(Date::tomorrow).ok());
        floors.filter_map(|floor| self.date(now, Some(floor)).ok()).find(|day| *day <= now.date())
    }

    /// The same, for waking up: a bare hour is in the morning, unless it is early this afternoon and near enough for a nap.
    /// `day` is another param's.
    pub fn for_waking(self, day: Option<Self>, now: &ZonedDateTime) -> Self {
        const NAP: RangeInclusive<i64> = 0..=6 * 3600;
        let is_open = self.readings().is_ok_and(|(_, other)| other.is_some());
        let Some(Clock { hour: hour @ ..12, .. }) = self.clock.filter(|_| is_open) else { return self };
        let whole = day.and_then(|day| self.merged(day.day_only())).unwrap_or(self);
        let is_near = whole.datetime(now, None).is_ok_and(|at| NAP.contains(&at.duration_since(now).as_secs()));
        if hour < FIRST_MORNING_HOUR && is_near { self } else { Self { part: Some(DayPart::Early), ..self } }
    }

    /// This start of a range, with the year, day and half of the day that only its `end` names:
    /// "3 to 5pm tomorrow".
    pub fn starting(mut self, end: &Self) -> Self {
        if !self.has_day() && self.clock.is_some() && !end.is_instant() {
            self = Self { clock: self.clock, part: self.part, ..*end };
        }
        if let (Some(first), Some(last)) = (&mut self.written, end.written) {
            // "8-12 March".
            if first.month.is_none() && self.period.is_none() && first.day <= last.day {
                (first.month, self.period) = (last.month, end.period);
            }
            let year_before = i16::from(first.month.zip(last.month).is_some_and(|(first, last)| first > last));
            first.year = first.year.or(last.year.filter(|_| first.month.is_some()).map(|year| year - year_before));
        }
        if let (Some(first), Some(last), None) = (self.months, end.months, self.year) {
            self.year = end.year.map(|year| year - i16::from(first.first > last.first));
        }
        // "Monday to Wednesday next week".
        if self.weekday.is_some() && self.weekday <= end.weekday && self.period.is_none() && end.has_week_apart {
            self.period = end.period;
        }
        self.zone = self.zone.or(end.zone);
        if let (Some(clock), Some(last)) = (&mut self.clock, end.clock)
            && clock.part.or(self.part).is_none()
            && clock.hour % 12 <= last.hour % 12
        {
            clock.part = last.part.or(end.part);
        }
        self
    }

    /// A time in a daylight-saving gap moves forward by the gap; one in an overlap is the earlier.
    fn in_zone(&self, civil: DateTime, zone: &TimeZone) -> Resolved<ZonedDateTime> {
        Ok(match self.clock.and_then(|clock| clock.offset) {
            Some(offset) => Offset::from_seconds(offset)?.to_timestamp(civil)?.to_zoned_datetime(zone.clone()),
            None => zone.to_zoned_datetime(civil)?,
        })
    }

    pub(super) fn shift_span(&self) -> Resolved<Span> {
        self.shift.map_or(Some(Span::new()), |shift| shift.span()).ok_or(Unresolved::Impossible)
    }

    /// Seconds after midnight: the likely reading, and the other half of the day's if it is open.
    fn readings(&self) -> Resolved<(i32, Option<i32>)> {
        let noon = (self.part == Some(DayPart::Midday)).then_some(Clock {
            hour: 12,
            seconds: 0,
            exact: true,
            part: None,
            offset: None,
        });
        let clock = self.clock.or(noon).ok_or(Unresolved::Incomplete)?;
        let (hour, dial) = (clock.hour, clock.hour % 12);
        let at = |hour: u8| i32::from(hour) * 3600 + clock.seconds;
        let hour = match (clock.part, self.part) {
            _ if hour > 12 => hour,
            (Some(DayPart::Early), Some(DayPart::Night)) => dial + 24,
            (None, Some(DayPart::Night)) if dial < 5 => dial + 24,
            (Some(DayPart::Early), _) | (None, Some(DayPart::Early)) => dial,
            (Some(_), _) | (None, Some(DayPart::Afternoon | DayPart::Night)) => dial + 12,
            (None, Some(DayPart::Midday)) if dial < FIRST_MORNING_HOUR => dial + 12,
            (None, Some(_)) => hour,
            (None, None) if clock.exact => hour,
            (None, None) if dial < FIRST_MORNING_HOUR => return Ok((at(dial + 12), Some(at(dial)))),
            (None, None) => return Ok((at(dial), Some(at(dial + 12)))),
        };
        Ok((at(hour), None))
    }

    /// The day that the words name, before any shift. What they leave open is the first fit from `floor`.
    fn named_day(&self, today: Date, floor: Date) -> Resolved<Option<Date>> {
        Ok(Some(match (self.written, self.days_ahead, self.weekday, self.period) {
            (Some(written), ..) => written_day(self.with_month(written), self.period, today, floor)?,
            _ if self.place.is_some() || self.holiday.is_some() => {
                let (first, last) = self.bounds(today, floor)?;
                self.place.map_or(Some(first), |place| place.between(first, last)).ok_or(Unresolved::Impossible)?
            }
            (_, Some(days), ..) => today.checked_add(days.days())?,
            (_, _, Some(weekday), Some((Unit::Week, weeks))) => {
                today.checked_add((i32::from(weeks) * 7 + i32::from(weekday) - i32::from(weekday_of(today))).days())?
            }
            (.., Some(_)) => return Err(Unresolved::Incomplete),
            (_, _, Some(weekday), None) => {
                floor.checked_add(i32::from((weekday + 7 - weekday_of(floor)) % 7).days())?
            }
            (None, None, None, None) => return Ok(None),
        }))
    }
}

pub(super) fn weekday_of(day: Date) -> u8 {
    day.weekday().to_monday_zero_offset() as u8
}

fn written_day(written: Written, period: Option<(Unit, i8)>, today: Date, floor: Date) -> Resolved<Date> {
    let Written { year, month, day, ambiguous } = written;
    let in_month = |from: Date, months: i32| {
        let first = from.first_of_month().checked_add(months.months())?;
        Date::new(first.year(), first.month(), day)
    };
    Ok(match (year, month, period) {
        _ if ambiguous => return Err(Unresolved::Incomplete),
        (Some(year), Some(month), _) => Date::new(year, month, day)?,
        (_, Some(month), Some((Unit::Year, years))) => Date::new(today.year() + i16::from(years), month, day)?,
        (_, None, Some((Unit::Month, months))) => in_month(today, months.into())?,
        // Eight years hold a 29 February, and three months a 31st.
        (_, Some(month), _) => first_from(floor, (0..=8).map(|years| Date::new(floor.year() + years, month, day)))?,
        (_, None, _) => first_from(floor, (0..3).map(|months| in_month(floor, months)))?,
    })
}

fn first_from(floor: Date, days: impl Iterator<Item = Result<Date, jiff::Error>>) -> Resolved<Date> {
    days.flatten().find(|day| *day >= floor).ok_or(Unresolved::Impossible)
}

impl When {
    /// Whether these words could stand for `other`, a full date or time: "the 12th", "Friday", "3pm".
    pub fn may_name(&self, other: Self, now: &ZonedDateTime) -> bool {
        let on_dial = |time: Time| (time.hour() % 12, time.minute());
        let is_same_time =
            |(own, other): (Time, Time)| own == other || !self.names_half_of_day() && on_dial(own) == on_dial(other);
        let is_same_day = |day: Date| self.bare_day() == Some(day.day()) || self.date(now, None) == Ok(day);
        (self.has_time() || self.has_day())
            && (!self.has_time() || self.time(now, None).ok().zip(other.time(now, None).ok()).is_some_and(is_same_time))
            && (!self.has_day() || other.date(now, None).is_ok_and(is_same_day))
    }
}
