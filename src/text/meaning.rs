//! What a word can mean, in terms that every language shares.

use std::hash::{Hash, Hasher};

use serde::Deserialize;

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
    /// The number beside it is a change: "by", "more".
    Difference,
    /// Shows that a lone Chinese numeral counts something: 个.
    Measure,

    Unit(Unit),
    /// A unit that counts only after digits: the h of 1h30m.
    ShortUnit(Unit),
    /// A unit that other words make sure: 分.
    WeakUnit(Unit),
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
    /// Names a time that no single instant stands for: "every", "EST", 农历.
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
                | Unknown
                | Waking
                | Other
                | Progress
                | Target
                | Difference
        )
    }

    pub(super) fn cues(self) -> Cues {
        use Meaning::*;
        match self {
            Cue(cues) => cues,
            Action(Actions::LIGHT) => Cues::FILLER,
            Numeral(_) | Ordinal(_) | Scale(_) | Half | Quarter | Unit(_) | Now | Day(_) | DayAndPart(..) | Part(_)
            | Hour(_) | Weekday(_) | Period(..) | Elusive | EndOfDay | WeekOf => Cues::VALUE,
            _ => Cues::empty(),
        }
    }
}
