//! Days as people name them, before a calendar says which they are.

use jiff::civil::Date;

use super::cursor::{Cursor, take};
use super::number::{self, field};
use crate::text::{Meaning::*, TokenKind, Unit};

/// The day of a month, with as much around it as was said.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Written {
    pub year: Option<i16>,
    pub month: Option<i8>,
    pub day: i8,
    /// Day and month could be swapped, as in 03/04/2027.
    pub ambiguous: bool,
}

impl Written {
    pub fn of(day: Date) -> Self {
        Self { year: Some(day.year()), month: Some(day.month()), day: day.day(), ambiguous: false }
    }

    pub fn new(year: Option<i16>, month: Option<u16>, day: u16) -> Option<Self> {
        let valid = month.is_none_or(|month| (1..=12).contains(&month)) && (1..=31).contains(&day);
        valid.then(|| Self { year, month: month.map(|month| month as i8), day: day as i8, ambiguous: false })
    }
}

/// A weekday from Monday as 0, and its week counted from this one, if said.
pub fn weekday(c: &mut Cursor) -> Option<(u8, Option<i8>)> {
    let han = c.at_han();
    let which = take!(c, Which(which) => which);
    let day = take!(c, Weekday(day) => day).or_else(|| {
        c.eat(WeekOf)?;
        take!(c, Numeral(day @ 1..=6) => day - 1).or_else(|| {
            // In 下周3点 the digit is an hour.
            field(c, 1..=7).filter(|_| !c.sees(Field(Unit::Hour))).map(|day| day as u8 - 1)
        })
    })?;
    // "This Monday" is the coming one, where 这周一 is this week's.
    Some((day, which.filter(|which| han || *which != 0)))
}

/// 下周 on its own.
pub fn week(c: &mut Cursor) -> Option<i8> {
    take!(c, Which(which) => which).filter(|_| c.eat(WeekOf).is_some())
}

pub fn written(c: &mut Cursor) -> Option<Written> {
    c.attempt(numeric).or_else(|| c.attempt(fields)).or_else(|| c.attempt(named_month)).or_else(|| c.attempt(day_alone))
}

/// 2027-01-05, 5/1/2027, 12/25, 20270105.
fn numeric(c: &mut Cursor) -> Option<Written> {
    let number = |digits: &str| digits.parse::<u16>().ok();
    let first = c.digits()?;
    if first.len() == 8 && (first.starts_with("19") || first.starts_with("20")) && c.expected {
        return Written::new(first[..4].parse().ok(), number(&first[4..6]), number(&first[6..])?);
    }
    if let Some(date) = c.attempt(|c| spaced(c, first)) {
        return Some(date);
    }
    let separator = ['-', '/', '.'].into_iter().find(|mark| c.joint(*mark).is_some())?;
    let second = c.digits()?;
    let third = c.attempt(|c| c.joint(separator).and(c.digits()));
    if c.joint(separator).is_some() {
        return None;
    }
    if first.len() == 4 {
        return Written::new(first.parse().ok(), Some(number(second)?), number(third?)?);
    }
    let dated =
        c.expected || c.sentence.tokens.get(c.at.wrapping_sub(4)).is_some_and(|token| token.kind == TokenKind::Word);
    let year = match third {
        Some(year) if year.len() == 4 || separator != '.' => Some(full_year(year)?),
        None if separator == '/' && dated => None,
        _ => return None,
    };
    let (a, b) = (number(first)?, number(second)?);
    match (Written::new(year, Some(a), b), Written::new(year, Some(b), a)) {
        // Dots are written only day first.
        (_, day_first) if separator == '.' => day_first,
        (Some(date), Some(_)) => Some(Written { ambiguous: a != b, ..date }),
        (month_first, day_first) => month_first.or(day_first),
    }
}

/// 2027 01 05, of which the `year` has been read.
fn spaced(c: &mut Cursor, year: &str) -> Option<Written> {
    (year.len() == 4 && (year.starts_with("19") || year.starts_with("20"))).then_some(())?;
    let mut pair = || c.digits().filter(|digits| digits.len() == 2)?.parse().ok();
    Written::new(year.parse().ok(), Some(pair()?), pair()?)
}

/// Two digits are a year from 1969 to 2068, as POSIX reads them.
fn full_year(digits: &str) -> Option<i16> {
    let year: i16 = digits.parse().ok()?;
    match digits.len() {
        2 => Some(year + if year < 69 { 2000 } else { 1900 }),
        4 => Some(year),
        _ => None,
    }
}

/// 2030年5月1日, 五月一号, 十号.
fn fields(c: &mut Cursor) -> Option<Written> {
    let year = c.attempt(|c| field(c, 0..=9999).filter(|_| c.eat(Field(Unit::Year)).is_some()));
    let year = year.map(|year| if year < 100 { full_year(&format!("{year:02}")) } else { Some(year as i16) });
    let month = c.attempt(|c| field(c, 1..=12).filter(|_| c.eat(Field(Unit::Month)).is_some()));
    let day = field(c, 1..=31)?;
    let closed = c.eat(Field(Unit::Day)).is_some();
    // The 一 of 三月一个月 counts something.
    let is_count = !closed && take!({ *c }, Measure | Unit(_) | Field(Unit::Hour) => ()).is_some();
    let sure = month.is_some() && !is_count || closed && !c.sees(Numbered);
    (sure && (year.is_none() || month.is_some())).then(|| Written::new(year.flatten(), month, day))?
}

/// "Jan 5th, 2027", "the fifth of January", "05-Aug-2016", "2019-aug-1".
fn named_month(c: &mut Cursor) -> Option<Written> {
    let gap = |c: &mut Cursor| _ = ['-', '/', '.', ','].into_iter().find(|mark| c.mark(*mark).is_some());
    let month = |c: &mut Cursor| take!(c, Month(month) => u16::from(month));
    let day = |c: &mut Cursor| {
        c.eat(Glue);
        let day = c.attempt(number::ordinal).map(|day| day as u16).or_else(|| field(c, 1..=31))?;
        c.joint(':').is_none().then_some(day)
    };
    let leading_year =
        c.attempt(|c| c.digits().filter(|digits| digits.len() == 4).and_then(full_year).inspect(|_| gap(c)));
    // The 12 of "March 8-12" is a day, where that of "Mar-8-12" is a year.
    let is_hyphenated = c.sentence.tokens.get(c.at + 1).is_some_and(|next| next.is('-') || next.is('/'));
    let (month, day) = if let Some(month) = month(c) {
        gap(c);
        (month, day(c)?)
    } else {
        let day = day(c)?;
        gap(c);
        c.word("of");
        (month(c)?, day)
    };
    let year = leading_year.or_else(|| {
        c.attempt(|c| {
            let joined = c.joint('-').or_else(|| c.joint('/')).is_some() && is_hyphenated;
            gap(c);
            c.word("of");
            year(c, joined)
        })
    });
    Written::new(year, Some(month), day)
}

pub fn year(c: &mut Cursor, short_too: bool) -> Option<i16> {
    if let Some(digits) = c.digits() {
        return full_year(digits).filter(|year| (short_too || digits.len() == 4) && *year >= 1000);
    }
    let in_pairs = |c: &mut Cursor| {
        let century = take!(c, Numeral(century @ 15..=20) => i16::from(century))?;
        c.eat(Scale(100.0));
        c.eat(Plus);
        Some(century * 100 + i16::from(number::below_hundred(c).filter(|rest| *rest >= 10)?))
    };
    c.attempt(in_pairs).or_else(|| field(c, 1000..=2999).map(|year| year as i16))
}

/// "The 5th", where nothing follows that it could count.
fn day_alone(c: &mut Cursor) -> Option<Written> {
    (c.word("the").is_some() || c.expected || c.follows(&[Glue])).then_some(())?;
    let day = c.attempt(|c| if c.at_han() { None } else { number::ordinal(c) })?;
    let goes_on = c.sees(To) || super::clock::clock(&mut { *c }, false).is_some();
    let counts = c.token().is_some_and(|next| next.is_content()) && !goes_on;
    (!counts && !c.sees(Numeral(1))).then(|| Written::new(None, None, day as u16))?
}
