//! What a word can mean, in terms that every language shares.

use std::hash::{Hash, Hasher};

bitflags::bitflags! {
    /// What a phrase signals about the sentence that holds it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Cues: u32 {
        /// Says nothing of its own: "the", 吧.
        const FILLER = 1;
        /// Asks for something: "could you", "I want", 帮我.
        const REQUEST = 1 << 1;
        /// Introduces a place, time or target: "in", 在.
        const PREPOSITION = 1 << 2;
        /// Forbids: "don't", 别.
        const PROHIBITION = 1 << 3;
        /// Denies: "isn't", 没有.
        const DENIAL = 1 << 4;
        /// Asks for information: "what", 多少.
        const INQUIRY = 1 << 5;
        /// Asks whether something is so: "whether", 吗.
        const DOUBT = 1 << 6;
        /// Opens a question when it comes first, and makes a remark otherwise: "is".
        const AUXILIARY = 1 << 7;
        /// Makes a remark when it comes first: "he", 我.
        const SUBJECT = 1 << 8;
        /// Makes a remark anywhere: "already", 刚才.
        const REMARK = 1 << 9;
        /// Quotes someone: "said", 他说.
        const REPORT = 1 << 10;
        /// Sets a condition or an exception: "if", 除了.
        const CONDITION = 1 << 11;
        /// A verb that only looks something up: "show", 查.
        const LOOK_UP = 1 << 12;
        /// Joins things or commands: "and", 和.
        const AND = 1 << 13;
        /// What follows comes later: "then", 然后.
        const THEN = 1 << 14;
        /// What follows comes first: "after".
        const AFTER = 1 << 15;
        /// What follows comes later, or last if it opens the sentence: "before".
        const BEFORE = 1 << 16;
        /// What precedes comes later: 之前.
        const BEFORE_THAT = 1 << 17;
        /// Offers a choice: "or", 或者.
        const OR = 1 << 18;
        /// Looks like a number, date or cue, and is none: 三亚, 特别.
        const IDIOM = 1 << 19;
        /// May be the heart of a number, date or duration.
        const VALUE = 1 << 20;
        /// Points at something said earlier: "it", 那个.
        const REFERENCE = 1 << 21;
        /// Opens a noun phrase: "the", "my".
        const DETERMINER = 1 << 22;
        /// Asks for a cause or a method: "why", 怎么.
        const WHY = 1 << 23;
        /// Makes a remark when it comes last: 了.
        const DONE = 1 << 24;
        /// Opens the first of several commands: "first", 先.
        const FIRST = 1 << 25;
        /// Gives a value a direction that a tool must know of: "from", "until".
        const DIRECTION = 1 << 26;
        /// The date that follows is past: "since".
        const SINCE = 1 << 27;
        /// The number that follows is a change: "up by".
        const DIFFERENCE = 1 << 28;
        /// Tells of what has happened: "spent".
        const PAST = 1 << 29;
        /// Speaks of getting up: "wake", 起床.
        const WAKING = 1 << 30;
        /// Tells of what is to come: "will".
        const FUTURE = 1 << 31;

        /// Opens a request or a question.
        const ASKING = Self::REQUEST.bits() | Self::INQUIRY.bits() | Self::AUXILIARY.bits();
        const CONNECTIVE = Self::AND.bits() | Self::THEN.bits() | Self::AFTER.bits()
            | Self::BEFORE.bits() | Self::BEFORE_THAT.bits();
        const EMPTY_WORD = Self::FILLER.bits() | Self::REQUEST.bits() | Self::PREPOSITION.bits()
            | Self::AUXILIARY.bits() | Self::SUBJECT.bits() | Self::DETERMINER.bits() | Self::INQUIRY.bits()
            | Self::DOUBT.bits() | Self::WHY.bits() | Self::REFERENCE.bits() | Self::CONNECTIVE.bits();
    }
}

/// A set of sides, from pairs of opposites such as on and off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Polarity(u16);

impl Polarity {
    const FIRST_SIDES: u16 = 0x5555;
    pub const ON: Self = Self(1);
    pub const OFF: Self = Self(1 << 1);
    pub const MORE: Self = Self(1 << 2);
    pub const LESS: Self = Self(1 << 3);
    pub const ADD: Self = Self(1 << 4);
    pub const REMOVE: Self = Self(1 << 5);
    pub const LOCK: Self = Self(1 << 6);
    pub const UNLOCK: Self = Self(1 << 7);
    pub const NEXT: Self = Self(1 << 8);
    pub const PREVIOUS: Self = Self(1 << 9);
    pub const ALLOW: Self = Self(1 << 10);
    pub const DENY: Self = Self(1 << 11);
    /// Stops or deletes something.
    pub const UNDOING: Self = Self(Self::OFF.0 | Self::REMOVE.0);

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn opposite(self) -> Self {
        Self((self.0 & Self::FIRST_SIDES) << 1 | (self.0 >> 1) & Self::FIRST_SIDES)
    }

    /// Each side in the set, as a number.
    pub fn sides(self) -> impl Iterator<Item = u64> {
        (0..u16::BITS - self.0.leading_zeros()).filter(move |side| self.0 >> side & 1 == 1).map(u64::from)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DayPart {
    /// "am", and the small hours.
    Early,
    Morning,
    Midday,
    /// "pm" and the afternoon.
    Afternoon,
    Night,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Cue(Cues),
    Side(Polarity),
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
    Placeholder,
    /// A verb that changes or hands on something: "reset", 修改.
    Alters,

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
    /// Shows that a lone Chinese numeral counts something: 个.
    Measure,
    /// Makes a name of a lone numeral after it: the 张 of 张三.
    Surname,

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
            Boolean(_) | Yes | No | Instead | Choose | Label | Courtesy | Final | Hesitation | Placeholder | Alters
        )
    }

    pub(super) fn cues(self) -> Cues {
        use Meaning::*;
        match self {
            Cue(cues) => cues,
            Numeral(_) | Ordinal(_) | Scale(_) | Half | Quarter | Unit(_) | Now | Day(_) | DayAndPart(..) | Part(_)
            | Hour(_) | Weekday(_) | Period(..) | Elusive | EndOfDay | WeekOf => Cues::VALUE,
            _ => Cues::empty(),
        }
    }
}
