//! Numbers in digits, in words, or in both.

use smallvec::SmallVec;

use super::cursor::{Cursor, take};
use crate::text::{Cues, Meaning::*, TokenKind, Unit};

/// In tokens.
const LONGEST_DENOMINATOR: usize = 7;

/// A number with its sign, fraction or per cent. 50% is 50.
pub fn quantity(c: &mut Cursor) -> Option<f64> {
    let dash = |c: &mut Cursor| {
        // In 3-5 the dash joins.
        let joins =
            c.glued() && c.at > 0 && matches!(c.sentence.tokens[c.at - 1].kind, TokenKind::Digits | TokenKind::Word);
        (!joins && c.mark('-').is_some() && c.glued()).then_some(())
    };
    // The sign of -$50 stands before its symbol.
    let precedes_symbol = |mut before: Cursor| {
        before.at = before.at.checked_sub(2)?;
        dash(&mut before)
            .and(before.token())
            .filter(|symbol| symbol.has(Cues::UNIT) && !symbol.is_alphanumeric())
            .map(drop)
    };
    let negative = c.attempt(dash).or_else(|| c.eat(Minus)).or_else(|| precedes_symbol(*c)).is_some();
    c.mark('+');
    let position = c.attempt(|c| ordinal(c).filter(|_| !c.sees(Plus)));
    let amount = position
        .or_else(|| c.attempt(spaced_thousands))
        .or_else(|| c.attempt(read_out))
        .or_else(|| amount(c).map(|whole| with_small_change(c, whole)))?;
    c.eat(Percent);
    let runs_on =
        c.token().is_some_and(|next| !next.spaced && matches!(next.kind, TokenKind::Symbol(mark) if mark.is_numeric()));
    (amount.is_finite() && !runs_on).then_some(if negative { -amount } else { amount })
}

/// "Five two eight one", digit by digit.
fn read_out(c: &mut Cursor) -> Option<f64> {
    let digit = |c: &mut Cursor| (!c.at_han()).then(|| take!(c, Numeral(digit @ 0..=9) => digit))?;
    let digits: SmallVec<[u8; 8]> = std::iter::from_fn(|| digit(c)).collect();
    (matches!(digits.len(), 3..=15) && digits[0] > 0)
        .then(|| digits.iter().fold(0.0, |number, digit| 10.0 * number + f64::from(*digit)))
}

/// 1 234 567. One space could as well part two numbers, so it takes two.
fn spaced_thousands(c: &mut Cursor) -> Option<f64> {
    let mut digits = c.digits().filter(|first| first.len() < 3)?.to_owned();
    while let Some(group) = c.attempt(|c| c.digits().filter(|group| group.len() == 3)) {
        digits += group;
    }
    (digits.len() > 6).then_some(())?;
    if let Some(decimals) = c.attempt(|c| c.joint('.').and(c.digits())) {
        digits = format!("{digits}.{decimals}");
    }
    digits.parse().ok()
}

/// Adds what follows the unit: 三十八块五, 二十四度半, "12 dollars and 50 cents".
fn with_small_change(c: &mut Cursor, whole: f64) -> f64 {
    let rest = c.attempt(|c| {
        (whole.fract() == 0.0 && c.token()?.has(Cues::UNIT)).then_some(())?;
        let (is_money, takes_tenths) = (take!({ *c }, Currency(_) => ()).is_some(), c.sees(TakesTenths));
        c.at = c.sentence.phrase_at(c.at).end;
        let half = |c: &mut Cursor| (c.at_han() && c.eat(Half).is_some()).then_some(0.5);
        c.attempt(|c| is_money.then(|| coins(c))?)
            .or_else(|| c.attempt(|c| half(c).filter(|_| !counts_something(c))))
            .or_else(|| c.attempt(|c| (takes_tenths && c.glued()).then(|| tenths(c))?))
    });
    rest.map_or(whole, |rest| tidy(whole + rest))
}

/// "And 50 cents", 八毛, 3角2分, 零五分, 八毛五.
fn coins(c: &mut Cursor) -> Option<f64> {
    let coin = |c: &mut Cursor| {
        c.eat(Plus);
        let count = field(c, 1..=99)?;
        take!(c, Coin(parts) if count < parts.into() => (f64::from(count) / f64::from(parts), parts))
    };
    let (first, parts) = coin(c)?;
    let cents = |c: &mut Cursor| c.attempt(coin).map(|(cents, _)| cents).or_else(|| Some(tenths(c)? / 10.0));
    Some(first + c.attempt(|c| (parts == 10).then(|| cents(c))?).unwrap_or(0.0))
}

/// One bare digit, or two for hundredths: the 五 of 三块五, the 75 of 一米75.
fn tenths(c: &mut Cursor) -> Option<f64> {
    (!c.token()?.has(Cues::IDIOM)).then_some(())?;
    let digits = match c.digits() {
        Some(digits) => digits.to_owned(),
        None => std::iter::from_fn(|| take!(c, Numeral(digit @ 0..10) => char::from(b'0' + digit))).collect(),
    };
    (matches!(digits.len(), 1 | 2) && !counts_something(c)).then(|| format!("0.{digits}").parse().ok())?
}

/// Whether the numeral before the cursor belongs to what follows: the 一 of 五块一斤, the 半 of 十元半小时.
fn counts_something(c: &Cursor) -> bool {
    take!({ *c }, Measure | Unit(_) | Field(_) | Scale(_) | Nights | Point => ()).is_some()
}

/// Two digits in a row that stand for either: 两三百, 七八十, 十五六.
pub fn approximation(c: &mut Cursor) -> Option<()> {
    let (mut digits, mut is_rough) = (SmallVec::<[u8; 4]>::new(), false);
    let mut close_run = |digits: &mut SmallVec<[u8; 4]>| {
        is_rough |= matches!(digits[..], [low @ 1..=9, high] if high == low + 1 || (low, high) == (3, 5));
        digits.clear();
    };
    while c.at_han() {
        match take!(c, Numeral(digit) => digit) {
            Some(digit) => digits.push(digit),
            None if take!(c, Scale(_) => ()).is_some() => close_run(&mut digits),
            None => break,
        }
    }
    close_run(&mut digits);
    is_rough.then_some(())
}

/// A number without a sign: whole, decimal or with a fraction.
pub fn amount(c: &mut Cursor) -> Option<f64> {
    c.may_count().then_some(())?;
    if let Some(fraction) = c.attempt(fraction) {
        return Some(tidy(fraction * scales(c)));
    }
    let whole = c.attempt(decimal)?;
    let part = c.attempt(|c| {
        // 一半 is a half of something, and not one and a half.
        (c.eat(Plus).is_some() || !(c.at_han() && c.sees(Half))).then_some(())?;
        fraction(c).filter(|part| *part < 1.0 && whole.fract() == 0.0)
    });
    Some(tidy(part.map_or(whole, |part| (whole + part) * scales(c))))
}

/// Drops the binary noise of 2.33 × 1000.
fn tidy(number: f64) -> f64 {
    if (number * 4.0).fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) }
}

/// The 千 of 千克 is part of a unit.
fn scale(c: &mut Cursor) -> Option<f64> {
    c.token().filter(|token| !token.has(Cues::UNIT))?;
    take!(c, Scale(scale) => scale)
}

fn scales(c: &mut Cursor) -> f64 {
    let one = |c: &mut Cursor| {
        c.eat(One);
        scale(c)
    };
    std::iter::from_fn(|| c.attempt(one)).product()
}

fn fraction(c: &mut Cursor) -> Option<f64> {
    c.may_count().then_some(())?;
    let vulgar = |c: &mut Cursor| {
        let (_, value) =
            [('½', 0.5), ('¼', 0.25), ('¾', 0.75)].into_iter().find(|(mark, _)| c.mark(*mark).is_some())?;
        Some(value)
    };
    let slashed = |c: &mut Cursor| {
        let above: f64 = c.digits()?.parse().ok()?;
        c.joint('/')?;
        let below: f64 = c.digits()?.parse().ok()?;
        c.joint('/').is_none().then_some(above / below)
    };
    let parts_of = |c: &mut Cursor| {
        let start = c.at;
        // Reading the denominator may come back here, so without this a run of 十 would take exponential time.
        c.sentence.tokens[start..c.end]
            .iter()
            .take(LONGEST_DENOMINATOR + 1)
            .find(|token| token.kinds & PartsOf.kind() != 0)?;
        let below = cardinal(c)?;
        let per_cent = c.at == start + 1 && c.sentence.tokens[start].kind == TokenKind::Han && below == 100.0;
        c.eat(PartsOf)?;
        decimal(c).map(|above| if per_cent { above } else { above / below })
    };
    let worded = |c: &mut Cursor| {
        let article = c.eat(One).is_some();
        let above = if article { 1 } else { take!(c, Numeral(count @ 1..10) => count)? };
        c.joint('-');
        // "A third time" counts nothing.
        take!(c, Fraction(below) if !article || below == 2 || below == 4 => f64::from(above) / f64::from(below))
    };
    vulgar(c)
        .or_else(|| c.attempt(slashed))
        .or_else(|| c.attempt(parts_of))
        .or_else(|| c.attempt(worded))
        .or_else(|| c.eat(Half).map(|()| 0.5))
}

/// A cardinal, and the digits after a spoken point.
fn decimal(c: &mut Cursor) -> Option<f64> {
    let whole = cardinal(c)?;
    let decimals = c.attempt(|c| {
        c.eat(Point)?;
        let mut digits = String::new();
        while let Some(digit) = take!(c, Numeral(digit @ 0..10) => digit) {
            digits.push(char::from(b'0' + digit));
        }
        if digits.is_empty() && !c.at_han() {
            digits = c.digits().map(String::from).or_else(|| Some(below_hundred(c)?.to_string()))?;
        }
        // 三点五十 and 三点一刻 are times.
        let timely = take!({ *c }, Scale(10.0) | Field(Unit::QuarterHour) => ()).is_some();
        format!("0.{digits}").parse::<f64>().ok().filter(|_| !digits.is_empty() && !timely)
    });
    Some(decimals.map_or(whole, |decimals| (whole + decimals) * scales(c)))
}

/// Counts and scales, as in "two hundred and five" and 两万五.
pub fn cardinal(c: &mut Cursor) -> Option<f64> {
    c.may_count().then_some(())?;
    if let Some(number) = c.attempt(|c| spelled_out(c, 3)) {
        return Some(number);
    }
    let mut groups = SmallVec::<[f64; 6]>::new();
    let mut count = c.attempt(count);
    if let Some(count) = count
        && c.sentence.tokens[c.at - 1].kind == TokenKind::Digits
        && let Some(scale) = take!(c, ShortScale(scale) => scale)
    {
        return Some(count * scale);
    }
    if count.is_none() {
        let article = |c: &mut Cursor| c.eat(One).and(take!({ *c }, Scale(_) => ()));
        c.attempt(article).or_else(|| take!({ *c }, Scale(..=1e3) => ()))?;
    }
    let (mut last_scale, mut shorthand) = (f64::INFINITY, false);
    while let (han, Some(scale)) = (c.at_han(), scale(c)) {
        match (count.take(), groups.last_mut()) {
            // 万万 and "hundred thousand".
            (None, Some(group)) if *group >= scale && scale >= last_scale => *group *= scale,
            (count, _) => {
                let smaller = groups.iter().rev().take_while(|group| **group < scale).count();
                let sum = groups.drain(groups.len() - smaller..).sum::<f64>() + count.unwrap_or(0.0);
                groups.push(if count.is_none() && smaller == 0 { scale } else { sum * scale });
            }
        }
        last_scale = scale;
        let mut next = *c;
        let gap = next.eat(Plus).is_some();
        if gap && han && next.sees(Scale(10.0)) {
            c.at = next.at;
        } else if !gap || { next }.attempt(fraction).is_none() {
            count = self::count(&mut next).filter(|count| *count < scale);
            c.at = if count.is_some() { next.at } else { c.at };
            // In 两万五 the last digit takes the next scale down; in 两万零五 it does not.
            shorthand = han && !gap;
        }
    }
    let rest = count.map_or(0.0, |count| if shorthand && count < 10.0 { count * last_scale / 10.0 } else { count });
    Some(groups.iter().sum::<f64>() + rest)
}

/// Chinese digits read one by one, as in 二零二七, if there are at least `fewest`.
pub fn spelled_out(c: &mut Cursor, fewest: usize) -> Option<f64> {
    let (start, mut number) = (c.at, 0.0);
    c.sentence.tokens.get(start + fewest - 1).filter(|last| last.kinds & Numeral(0).kind() != 0)?;
    while let Some(digit) = c.attempt(|c| if c.at_han() { take!(c, Numeral(digit) => digit) } else { None }) {
        number = number * 10.0 + f64::from(digit);
    }
    (c.at - start >= fewest).then_some(number)
}

fn count(c: &mut Cursor) -> Option<f64> {
    c.attempt(literal).or_else(|| below_hundred(c).map(f64::from))
}

/// One word, or two as in "twenty-one".
pub fn below_hundred(c: &mut Cursor) -> Option<u8> {
    let first = take!(c, Numeral(first) => first)?;
    let ones = c.attempt(|c| {
        c.joint('-');
        take!(c, Numeral(ones @ 1..10) if first >= 20 => ones)
    });
    Some(first + ones.unwrap_or(0))
}

/// Digits with their separators: 1,234.5, .5, 2e3. A version such as 1.2.3 is no number.
fn literal(c: &mut Cursor) -> Option<f64> {
    let start = c.at;
    let inside_a_word = c.token()?.is('.') && !c.sentence.is_word_edge(c.at) && !c.sentence.tokens[c.at - 1].is('-');
    if inside_a_word || c.at > 0 && c.sentence.tokens[c.at - 1].kind == TokenKind::Symbol('.') {
        return None;
    }
    let whole = c.digits();
    let group = |c: &mut Cursor, len: usize| {
        c.attempt(|c| c.joint(',').and(c.digits()).filter(|group| group.len() == len).map(drop))
    };
    if whole.is_some_and(|whole| whole.len() <= 3) {
        let thousands = |c: &mut Cursor| {
            // Indian grouping has pairs first: 12,34,567.
            while group(c, 2).is_some() {}
            group(c, 3)
        };
        while c.attempt(thousands).is_some() {}
    }
    let point = c.attempt(|c| {
        c.token().filter(|token| token.kind == TokenKind::Symbol('.') && (whole.is_none() || !token.spaced))?;
        c.at += 1;
        c.digits()
    });
    whole.or(point)?;
    c.attempt(|c| {
        c.glued().then(|| c.word("e"))??;
        c.joint('-').or_else(|| c.joint('+'));
        c.glued().then(|| c.digits())?
    });
    let mut after = *c;
    if after.joint('.').and(after.digits()).is_some() {
        return None;
    }
    let tokens = &c.sentence.tokens;
    let text = &c.sentence.plain[tokens[start].plain().start..tokens[c.at - 1].plain().end];
    text.parse().or_else(|_| text.replace(',', "").parse()).ok()
}

/// "third", "twenty-first", "3rd", 第三.
pub fn ordinal(c: &mut Cursor) -> Option<f64> {
    if c.eat(OrdinalPrefix).is_some() {
        return cardinal(c);
    }
    if let Some(digits) = c.digits() {
        return c.glued().then(|| c.eat(OrdinalSuffix))?.and(digits.parse().ok());
    }
    let tens = take!(c, Numeral(tens @ 20..) => tens).unwrap_or(0);
    c.joint('-');
    take!(c, Ordinal(position) if tens == 0 || position < 10 => f64::from(tens + position))
}

/// A whole number within `range`, for a field of a date or time.
pub fn field(c: &mut Cursor, range: std::ops::RangeInclusive<u16>) -> Option<u16> {
    c.may_count().then_some(())?;
    c.attempt(|c| {
        let number = match c.digits() {
            Some(digits) => digits.parse().ok()?,
            None => c.attempt(|c| spelled_out(c, 2)).or_else(|| cardinal(c))?,
        };
        Some(number as u16).filter(|field| f64::from(*field) == number && range.contains(field))
    })
}
