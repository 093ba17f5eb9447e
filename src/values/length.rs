//! Lengths of time: "an hour and a half", 两分半, `1h30m`.

use super::cursor::{Cursor, take};
use super::number;
use crate::text::{Cues, Meaning, TokenKind, Unit};

const SECONDS_IN_A_DAY: f64 = 86_400.0;

/// Months and days stay apart from seconds, because the calendar decides how long they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Length {
    pub(super) months: f64,
    pub(super) days: f64,
    pub(super) seconds: f64,
    /// Its days were counted as nights, so a stay ends on the day after the last.
    pub(super) in_nights: bool,
}

impl Length {
    /// None if it counts months or years, which have no fixed length.
    pub fn in_seconds(self) -> Option<f64> {
        (self.months == 0.0).then(|| ((self.days * SECONDS_IN_A_DAY + self.seconds) * 1e6).round() / 1e6)
    }

    pub(super) const WEEK: Self = Self { months: 0.0, days: 7.0, seconds: 0.0, in_nights: false };

    pub(super) fn of(count: f64, unit: Unit) -> Self {
        let mut length = Self::default();
        length.add(count, unit);
        length
    }

    /// Whether it is whole days, weeks or months, with no hours.
    pub fn is_in_days(self) -> bool {
        self.seconds == 0.0 && self.days.fract() == 0.0
    }

    pub(super) fn backwards(self) -> Self {
        Self { months: -self.months, days: -self.days, seconds: -self.seconds, ..self }
    }

    /// The same length in whole months, whole days and seconds.
    pub(super) fn span(self) -> Option<jiff::Span> {
        let seconds = self.days.fract() * SECONDS_IN_A_DAY + self.seconds;
        let span = jiff::Span::new().try_months(self.months as i64).ok()?.try_days(self.days as i64).ok()?;
        span.try_seconds(seconds.round() as i64).ok().filter(|_| self.months.fract() == 0.0)
    }

    fn add(&mut self, count: f64, unit: Unit) {
        let (field, size) = match unit {
            Unit::Millisecond => (&mut self.seconds, 0.001),
            Unit::Second => (&mut self.seconds, 1.0),
            Unit::Minute => (&mut self.seconds, 60.0),
            Unit::QuarterHour => (&mut self.seconds, 900.0),
            Unit::Hour => (&mut self.seconds, 3600.0),
            Unit::Day => (&mut self.days, 1.0),
            Unit::Week => (&mut self.days, 7.0),
            Unit::Fortnight => (&mut self.days, 14.0),
            Unit::Month => (&mut self.months, 1.0),
            Unit::Quarter => (&mut self.months, 3.0),
            Unit::Year => (&mut self.months, 12.0),
        };
        *field += count * size;
    }
}

pub fn length(c: &mut Cursor) -> Option<Length> {
    let (count, mut unit) = c.attempt(part)?;
    let mut length = Length { in_nights: c.ends_with(Meaning::Nights), ..Length::of(count, unit) };
    loop {
        let smaller = |c: &mut Cursor| {
            c.mark(',').or_else(|| c.joint('-'));
            c.eat(Meaning::Plus);
            part(c).filter(|(_, next)| *next < unit)
        };
        let Some((count, next)) = c.attempt(smaller) else { break };
        length.add(count, next);
        unit = next;
    }
    if let Some(share) = c.attempt(trailing_share) {
        length.add(share, unit);
    } else if let Some((count, unit)) = c.attempt(|c| unitless_rest(c, unit)) {
        length.add(count, unit);
    }
    Some(length)
}

/// One count and its unit.
fn part(c: &mut Cursor) -> Option<(f64, Unit)> {
    c.may_count().then_some(())?;
    let mut count = c
        .attempt(number::amount)
        .or_else(|| c.eat(Meaning::Quarter).map(|()| 0.25))
        .or_else(|| c.eat(Meaning::One).map(|()| if c.eat(Meaning::Half).is_some() { 0.5 } else { 1.0 }))?;
    let after_digits = c.sentence.tokens[c.at - 1].kind == TokenKind::Digits;
    // 一个半小时.
    if !c.sees(Meaning::WeakUnit(Unit::Minute))
        && c.attempt(|c| c.eat(Meaning::Measure).and(c.eat(Meaning::Half))).is_some()
    {
        count += 0.5;
    }
    if count < 1.0 {
        // "Three quarters of an hour".
        c.eat(Meaning::Glue);
        c.eat(Meaning::One);
    }
    c.joint('-');
    let (expected, short) = (c.expected, after_digits && (c.glued() || c.expected));
    let unit = c.take(|meaning| match meaning {
        Meaning::Unit(unit) => Some((unit, true)),
        Meaning::ShortUnit(unit) if short => Some((unit, true)),
        Meaning::WeakUnit(unit) => Some((unit, expected)),
        Meaning::Nights => Some((Unit::Day, expected || after_digits)),
        _ => None,
    });
    let (unit, sure) = unit?;
    // 2027年 is a date, and 十分 in the middle of a clause means "very".
    let continues = c.token().is_none_or(|next| next.kind != TokenKind::Han || next.cues.intersects(Cues::VALUE));
    let sure = sure || continues || after_digits || c.sees(Meaning::Later) || c.sees(Meaning::Glue);
    (sure && !c.sees(Meaning::PartsOf) && (unit != Unit::Year || count < 1000.0)).then_some((count, unit))
}

/// "…and a half", 两分半.
fn trailing_share(c: &mut Cursor) -> Option<f64> {
    if c.at_han() {
        return c.eat(Meaning::Half).map(|()| 0.5);
    }
    c.eat(Meaning::Plus)?;
    c.eat(Meaning::One);
    take!(c, Meaning::Fraction(below @ (2 | 4)) => 1.0 / f64::from(below))
}

/// The 30 of `1h30` and 一分三十.
fn unitless_rest(c: &mut Cursor, after: Unit) -> Option<(f64, Unit)> {
    let unit = match after {
        Unit::Hour => Unit::Minute,
        Unit::Minute => Unit::Second,
        _ => return None,
    };
    let count = c.glued().then(|| number::field(c, 10..=59))??;
    c.token().is_none_or(|next| !next.is_content() || next.spaced).then_some((f64::from(count), unit))
}
