//! What a word can mean, in terms that every language shares.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer};

use super::{Actions, Cues};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Millisecond,
    Second,
    Minute,
    QuarterHour,
    Hour,
    Day,
    Week,
    Fortnight,
    Month,
    Quarter,
    Year,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DayPart {
    /// "am", and the small hours.
    Early,
    Morning,
    Midday,
    /// "pm" and the afternoon.
    Afternoon,
    Night,
}

/// What items are compared by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Price,
    Time,
    Length,
    Distance,
    Rating,
    Size,
}

/// How a holiday's date is found in any year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum Holiday {
    Fixed {
        month: i8,
        day: i8,
    },
    /// Days after the `nth` such weekday of a month. Monday is 0.
    Counted {
        month: i8,
        nth: i8,
        weekday: u8,
        after: i8,
    },
    Easter {
        after_easter: i8,
    },
}

/// A standard name from a language's tables: an IANA zone, or an ISO 4217 currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(&'static String);

impl Code {
    pub fn as_str(self) -> &'static str {
        self.0
    }
}

impl<'de> Deserialize<'de> for Code {
    /// The tables are read once, and last as long as the program.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| Self(Box::leak(Box::new(name))))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    Cue(Cues),
    Action(Actions),
    Boolean(bool),
    /// Agrees to a question.
    Yes,
    /// Refuses, or calls the whole thing off.
    No,
    /// Opens a correction or a follow-up: "make it", 改成.
    Instead,
    /// Surrounds a choice from a list: "take the … one", 选.
    Choose,
    /// Comes before an item's number: "option".
    Label,
    /// Adds nothing to an answer: "please", 吧.
    Courtesy,
    /// The last item of a list.
    Final,
    /// Plays for time, and answers nothing: "hold on".
    Hesitation,
    /// Approves of the value beside it: "works for me", 可以.
    Suits,
    /// Leads up to an answer: "call it", 就说.
    Presents,
    /// Counts a position from the end: "to last", 倒数.
    FromEnd,
    /// Picks the item with the least or the most of something: "cheapest", 最晚.
    Least(Aspect),
    Most(Aspect),
    /// In a field's name, shows what it holds.
    FieldOf(Aspect),
    /// Says that something is about to be done: "I will call", 我来查.
    Promise,
    /// Ends a conversation: "that's all", 没别的了.
    Closing,
    /// A model's question that any request would answer: "anything else", 可以帮.
    OpenOffer,
    /// A model asks for something without a question mark: "please provide".
    AsksFor,
    /// Names something that must not be stored: "password", 验证码.
    Secret,
    /// What a model writes for a value that it does not have.
    Unknown,
    /// Speaks of getting up: "wake", 起床.
    Waking,
    /// Rules out what was just named: "the other", 别人.
    Other,
    /// Asks how far something has come: "status", 进度.
    Progress,

    Numeral(u8),
    Ordinal(u8),
    /// Makes an ordinal of the digits before it: "th".
    OrdinalSuffix,
    /// Makes an ordinal of the number after it: 第.
    OrdinalPrefix,
    Scale(f64),
    /// A scale that counts only right after digits: the k of 10k.
    ShortScale(f64),
    /// A denominator: "thirds".
    Fraction(u8),
    Half,
    Quarter,
    Minus,
    Point,
    Percent,
    /// Stands between a denominator and its numerator: 分之.
    PartsOf,
    /// Joins the parts of one number or duration: "and", 又.
    Plus,
    /// "a", as in "an hour".
    One,
    /// Blurs the number before it: 多.
    OrSo,
    /// The number after it is a level to reach: "to", 成.
    Target,
    /// Introduces what something is done with: "using", 用.
    Means,
    /// The number beside it is a change: "by", "more".
    Difference,
    /// Shows that a lone Chinese numeral counts something: 个.
    Measure,
    Currency(Code),
    /// One part in this many of a currency: "cents", 毛.
    Coin(u8),
    /// A unit after which a bare digit counts tenths: the 块 of 三块五.
    TakesTenths,

    Unit(Unit),
    /// A unit that counts only after digits: the h of 1h30m.
    ShortUnit(Unit),
    /// A unit that other words make sure: 分.
    WeakUnit(Unit),
    /// Counts days by their nights, and is as weak a unit.
    Nights,
    Now,
    /// A day counted from today.
    Day(i8),
    /// A part of a day counted from today: "tonight".
    DayAndPart(i8, DayPart),
    Part(DayPart),
    /// "noon" or "midnight".
    Hour(u8),
    /// Monday is 0.
    Weekday(u8),
    Month(u8),
    /// A week, month or year counted from this one.
    Period(Unit, i8),
    /// Which weekday is meant: the coming one (0), or next or last week's.
    Which(i8),
    /// The latest such weekday before today.
    Recent,
    /// The last second of the day that follows, and of a day on its own.
    EndOf,
    EndOfDay,
    /// Ends one field of a date or time: 年, 号, 点.
    Field(Unit),
    /// The word for week before a weekday's number: 周.
    WeekOf,
    /// Shows that 3号 before it is no day: 线, 楼.
    Numbered,
    OClock,
    /// A letter that means am or pm right after a time: the p of 9p.
    ShortPart(DayPart),
    Past,
    /// Counts minutes back from the hour: 差.
    Short,
    To,
    From,
    /// Opens a range, or names a deadline: "between", "by".
    Bound,
    At,
    /// May stand between the parts of a date: "on", "of", 的.
    Glue,
    In,
    Later,
    Ago,
    Holiday(Holiday),
    Zone(Code),
    /// Opens a quarter's number, as the Q of Q4 does.
    QuarterMark,
    /// The first or second half of a year, from 0.
    HalfYear(u8),
    /// A weekday that stands for two days.
    Weekend,
    /// The first (1) or last (-1) day of the month or year beside it: "end of", 底.
    Edge(i8),
    /// The last day of this month or year, unless another is named: 月底.
    LastDayOf(Unit),
    /// The length after it ends today (-1), or starts today (1): "the past", 未来.
    Rolling(i8),
    /// The period ends today: "so far", 以来.
    SoFar,
    /// This week, month or year so far: "ytd".
    ToDate(Unit),
    /// Marks the date beside it as a start: "leaving on", 开始.
    Starting,
    /// Marks it as an end: "back on", 为止.
    Ending,
    /// In a param's name, shows that it is a range's start or its end.
    StartName,
    EndName,
    /// In the name of a range's end, shows that this is another day than its start: "checkout".
    LaterName,
    Every,
    /// Skips one each time: the "other" of "every other day".
    Alternate,
    /// Once in this many units: "fortnightly".
    Repeating(Unit, u8),
    /// Repeats on these days, a bit for each from Monday on: "Mondays", 工作日.
    OnDays(u8),
    /// The same, but only after "every": "weekday".
    EveryDays(u8),
    /// Names a time or an amount that no single value stands for: "twice a week", 农历.
    Elusive,
}

impl Meaning {
    /// One bit for each variant, so that a token can rule most meanings out at once.
    #[inline(always)]
    pub fn kind(self) -> u64 {
        struct Index(u64);
        impl Hasher for Index {
            fn finish(&self) -> u64 {
                self.0
            }
            fn write(&mut self, bytes: &[u8]) {
                self.0 = bytes.iter().map(|byte| u64::from(*byte)).sum();
            }
        }
        let mut index = Index(0);
        std::mem::discriminant(&self).hash(&mut index);
        1 << (index.finish() % 64)
    }

    /// Whether it holds only where it is looked for. Elsewhere such a phrase is just its
    /// words: the 先不要 that refuses must not hide the 不要 that forbids.
    pub(super) fn is_only_sought(self) -> bool {
        use Meaning::*;
        matches!(
            self,
            Boolean(_)
                | Yes
                | No
                | Instead
                | Choose
                | Label
                | Courtesy
                | Final
                | Hesitation
                | Suits
                | Presents
                | FromEnd
                | Least(_)
                | Most(_)
                | FieldOf(_)
                | Promise
                | Unknown
                | Waking
                | Other
                | Progress
                | Target
                | Means
                | Closing
                | OpenOffer
                | AsksFor
                | Secret
                | Difference
                | Currency(_)
                | Coin(_)
                | TakesTenths
                | QuarterMark
                | Edge(_)
                | Rolling(_)
                | SoFar
                | Starting
                | Ending
                | StartName
                | EndName
                | LaterName
                | Alternate
                | EveryDays(_)
        )
    }

    pub(super) fn cues(self) -> Cues {
        use Meaning::*;
        match self {
            Cue(cues) => cues,
            Action(Actions::LIGHT) => Cues::FILLER,
            Numeral(_) | Ordinal(_) | Scale(_) | Half | Quarter | Unit(_) | Now | Day(_) | DayAndPart(..) | Part(_)
            | Hour(_) | Weekday(_) | Period(..) | Elusive | EndOfDay | WeekOf | Month(_) | Holiday(_) | Zone(_)
            | HalfYear(_) | LastDayOf(_) | ToDate(_) | Every | Repeating(..) | OnDays(_) => Cues::VALUE,
            _ => Cues::empty(),
        }
    }
}
