//! Times of day as people say them, before the half of the day is settled.

use super::cursor::{Cursor, take};
use super::number::{self, field};
use crate::text::{Cues, DayPart, Meaning, TokenKind, Unit};
use Meaning::{Field, Half, Hour, OClock, Past, Quarter, Short, ShortPart, To};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub hour: u8,
    /// After the hour; negative for "ten to five".
    pub seconds: i32,
    /// Written for a 24-hour clock, as 07:30 and "noon" are.
    pub exact: bool,
    /// From an "am" or "pm" right after it.
    pub part: Option<DayPart>,
    /// Seconds ahead of UTC, from an ISO 8601 ending.
    pub offset: Option<i32>,
}

impl Clock {
    pub const FIRST_SECOND: Self = Self { hour: 0, seconds: 0, ..Self::LAST_SECOND };
    pub const LAST_SECOND: Self = Self { hour: 23, seconds: 3599, exact: true, part: None, offset: None };

    fn new(hour: u16, seconds: i32) -> Self {
        Self { hour: hour as u8, seconds, exact: hour == 0 || hour > 12, part: None, offset: None }
    }
}

/// `bare` lets a number alone be an hour.
pub fn clock(c: &mut Cursor, bare: bool) -> Option<Clock> {
    (c.may_count() || c.sees(Short)).then_some(())?;
    let (mut clock, sure) = c
        .attempt(relative)
        .or_else(|| take!(c, Hour(hour) => Clock { exact: true, ..Clock::new(hour.into(), 0) }))
        .or_else(|| c.attempt(fields))
        .map(|clock| (clock, true))
        .or_else(|| c.attempt(digital))
        .or_else(|| c.attempt(spoken))?;
    let sure = c.eat(OClock).is_some() || sure;
    clock.part = c.attempt(half_of_day);
    if let Some(hour) = take!(c, Hour(hour) if hour % 12 == clock.hour % 12 => hour) {
        (clock.hour, clock.exact) = (hour, true);
    }
    // "At 5 people" and "for 3 days" hold no hour.
    let counts = c.token().is_some_and(|next| {
        let unit = take!({ *c }, Meaning::Unit(_) | Meaning::Percent | Meaning::Scale(_) | Meaning::Month(_) => ());
        unit.is_some() || !next.spaced && !next.is_pause() && !c.sees(To)
    });
    let fits = clock.part.is_none() || clock.hour <= 12 || clock.part == Some(DayPart::Afternoon);
    (fits && (sure || clock.part.is_some() || bare && !counts)).then_some(clock)
}

fn half_of_day(c: &mut Cursor) -> Option<DayPart> {
    let (start, glued) = (c.at, c.glued());
    c.joint('.');
    let part = if c.at_han() { None } else { take!(c, ShortPart(part) => part) }?;
    // "At 3 a friend calls".
    (glued || c.at > start + 1 || c.sentence.word(start).len() > 1).then_some(part)
}

/// "Half past four", "ten to five", 差一刻五点.
fn relative(c: &mut Cursor) -> Option<Clock> {
    if c.eat(Short).is_some() {
        let minutes = chinese_minutes(c)?;
        return fields(c).map(|clock| Clock { seconds: -minutes * 60, ..clock });
    }
    let in_range = c.follows(&[Meaning::From, Meaning::Bound]);
    let in_words = c.token()?.kind == TokenKind::Word;
    c.eat(Meaning::One);
    let share = c.eat(Half).map(|()| 30).or_else(|| c.eat(Quarter).map(|()| 15));
    let minutes = i32::from(share.or_else(|| field(c, 1..=59))?);
    let counted = c.eat(Meaning::Unit(Unit::Minute)).is_some();
    // "3 to 5" is a range.
    let backwards = share == Some(15) || counted || in_words && !in_range && matches!(minutes, 5 | 10 | 20 | 25);
    let sign = if c.eat(Past).is_some() { 1 } else { c.eat(To).filter(|()| backwards).map(|()| -1)? };
    let seconds = sign * minutes * 60;
    let named = take!(c, Hour(hour) => Clock { exact: true, ..Clock::new(hour.into(), seconds) });
    named.or_else(|| field(c, 1..=12).map(|hour| Clock::new(hour, seconds)))
}

/// 三点, 八点一刻, 16时40分50秒, 五点差十分.
fn fields(c: &mut Cursor) -> Option<Clock> {
    let hour = field(c, 0..=24)?;
    c.eat(Field(Unit::Hour))?;
    let sign = if c.eat(Short).is_some() { -1 } else { 1 };
    let minutes = c.attempt(chinese_minutes).unwrap_or(0);
    let seconds = c.attempt(|c| field(c, 0..=59).filter(|_| c.eat(Field(Unit::Second)).is_some())).unwrap_or(0);
    Some(Clock::new(hour, sign * minutes * 60 + i32::from(seconds)))
}

fn chinese_minutes(c: &mut Cursor) -> Option<i32> {
    if c.eat(Half).is_some() {
        return Some(30);
    }
    let (start, idiom) = (c.at, c.token()?.cues.contains(Cues::IDIOM));
    let count = i32::from(field(c, 0..=59)?);
    if c.eat(Field(Unit::QuarterHour)).is_some() {
        return (count <= 3).then_some(count * 15);
    }
    // Without 分, a lone digit belongs to what follows: 三点一起吃饭.
    let lone = c.at == start + 1 && count < 10 && c.sentence.word(start).len() != 2;
    (c.eat(Field(Unit::Minute)).is_some() || !lone && !idiom && !c.sees(Meaning::Measure)).then_some(count)
}

/// 7:56:30, 8.30, 1140, 7. Only the colon makes it sure.
fn digital(c: &mut Cursor) -> Option<(Clock, bool)> {
    let iso = c.glued() && c.at > 0 && c.sentence.word(c.at - 1) == "t";
    let digits = c.digits()?;
    let pair = |c: &mut Cursor, mark: char| {
        c.attempt(|c| {
            c.joint(mark).and(c.digits()).filter(|pair| pair.len() == 2)?.parse::<i32>().ok().filter(|pair| *pair < 60)
        })
    };
    let number: u16 = digits.parse().ok()?;
    if digits.len() > 2 {
        let (hour, minutes) = (number / 100, i32::from(number % 100));
        let marked = half_of_day(&mut { *c }).is_some();
        return (marked && hour <= 12 && minutes < 60).then(|| (Clock::new(hour, minutes * 60), true));
    }
    let colon = pair(c, ':');
    let minutes = colon.or_else(|| pair(c, '.')).unwrap_or(0);
    let seconds = colon.and_then(|_| pair(c, ':'));
    let mut clock = Clock::new(number, minutes * 60 + seconds.unwrap_or(0));
    clock.exact |= digits.starts_with('0') || seconds.is_some() || iso;
    if iso || seconds.is_some() {
        c.attempt(|c| c.joint('.').and(c.digits()));
        clock.offset = c.attempt(|c| {
            let sign = c.glued().then(|| {
                c.word("z").map(|()| 0).or_else(|| c.mark('+').map(|()| 1)).or_else(|| c.mark('-').map(|()| -1))
            })??;
            Some(if sign == 0 { 0 } else { sign * (i32::from(field(c, 0..=14)?) * 3600 + pair(c, ':')? * 60) })
                .filter(|_| iso || sign >= 0)
        });
    }
    (number <= 24 && { *c }.joint(':').is_none()).then_some((clock, colon.is_some()))
}

/// "Seven", "seven thirty", "seven oh five".
fn spoken(c: &mut Cursor) -> Option<(Clock, bool)> {
    let hour = if c.at_han() { field(c, 0..=24) } else { take!(c, Meaning::Numeral(hour @ 1..=12) => hour.into()) }?;
    let minutes = c.attempt(|c| {
        c.joint('-');
        let leading_zero = c.word("oh").is_some();
        number::below_hundred(c).filter(|minutes| *minutes < 60 && leading_zero == (*minutes < 10))
    });
    Some((Clock::new(hour, i32::from(minutes.unwrap_or(0)) * 60), false))
}
