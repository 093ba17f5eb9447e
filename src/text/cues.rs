//! What a phrase signals about the sentence that holds it, in terms that every language shares.

use serde::Deserialize;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
    #[serde(transparent)]
    pub struct Cues: u64 {
        /// Greets, thanks or hesitates at either end of a clause: "hi team", 谢谢.
        const COURTESY = 1;
        /// Asks for something: "could you", 帮我.
        const REQUEST = 1 << 1;
        /// Does so only as the first word: "need", 想.
        const WANT = 1 << 2;
        /// Asks for something, or only whether it is allowed: "can I", 能.
        const PERMISSION = 1 << 3;
        /// Makes an order of what could be a report: 吧.
        const URGING = 1 << 4;
        /// Ends a clause: 啊.
        const CLOSING = 1 << 5;

        /// Says nothing of its own: "just", 一下.
        const FILLER = 1 << 6;
        /// Rounds off the verb before it, and opens no free text: 一下.
        const TAIL = 1 << 7;
        /// One character that is as often part of a name: the 上 of 上海.
        const SYLLABLE = 1 << 8;
        /// Opens a noun phrase: "the", 这个.
        const DETERMINER = 1 << 9;
        /// Points at something said earlier: "it", 那个.
        const REFERENCE = 1 << 10;
        /// Stands where a value would: "something", 东西.
        const PLACEHOLDER = 1 << 11;
        /// Names a thing without narrowing it: "details", 情况.
        const GENERIC = 1 << 12;
        /// Introduces a place, time or target: "in", 在.
        const PREPOSITION = 1 << 13;
        /// Gives a value a role: "from", "under", 给.
        const RELATION = 1 << 14;
        /// A relation that follows its value: 以下.
        const POSTPOSITION = 1 << 15;
        /// Names where something is taken from: "off", 从.
        const SOURCE = 1 << 16;
        /// Makes the speaker the one who gets something: "to me", 给我.
        const TO_SPEAKER = 1 << 17;
        /// Finishes a verb: the "back" of "send it back".
        const PARTICLE = 1 << 18;
        /// Introduces words to pass on: "saying", 内容是.
        const QUOTING = 1 << 19;
        /// A currency or a measure: "euros", 度.
        const UNIT = 1 << 20;

        /// Asks for information: "what", 多少.
        const INQUIRY = 1 << 21;
        /// Asks whether something is so: "whether", 吗.
        const WHETHER = 1 << 22;
        /// Asks for a cause, a method or a rule: "why", 怎么.
        const WHY = 1 << 23;
        /// Opens a question after a verb that looks something up: the "if" of "check if".
        const EMBEDS = 1 << 24;
        /// Opens a question when it comes first, and makes a statement otherwise: "is".
        const AUXILIARY = 1 << 25;

        /// Makes a statement when it comes first: "he", 我.
        const SUBJECT = 1 << 26;
        /// That subject is whoever speaks.
        const SPEAKER = 1 << 27;
        /// Makes a statement anywhere: "already", 很.
        const REMARK = 1 << 28;
        /// Says how something is or feels: "too", 很, 怕.
        const DEGREE = 1 << 29;
        /// Says that something has happened, or is to: 了.
        const DONE = 1 << 30;
        /// Before a verb, says that it is going on: 在.
        const PROGRESSIVE = 1 << 31;
        /// Quotes someone: "said", 他说.
        const HEARSAY = 1 << 32;
        /// Leaves it undecided: "might", 可能.
        const HEDGE = 1 << 33;

        /// A verb's forms: "sent", "sending", "sends".
        const PAST = 1 << 34;
        const GERUND = 1 << 35;
        const THIRD = 1 << 36;
        /// Tells of what is to come: "will".
        const FUTURE = 1 << 37;

        /// Forbids: "don't", 别.
        const PROHIBITION = 1 << 38;
        /// Denies: "isn't", 没有.
        const DENIAL = 1 << 39;
        /// Takes back what was said: "never mind", 算了.
        const RETRACTION = 1 << 40;
        /// What follows replaces something: "I mean", 不对.
        const CORRECTION = 1 << 41;
        /// Makes it depend on something, or puts it off: "if", 等会.
        const CONDITION = 1 << 42;
        /// A condition that only puts something off: "later", 等会.
        const DEFERRAL = 1 << 43;
        /// What precedes may be a condition for what follows: 就.
        const CONSEQUENCE = 1 << 44;
        /// Leaves a part out: "except", 除了.
        const EXCEPTION = 1 << 45;

        /// Joins things or commands: "and", 和.
        const AND = 1 << 46;
        /// Clearly opens another request: "and also", 另外.
        const ALSO = 1 << 47;
        /// Opens the first of several commands: "first", 先.
        const FIRST = 1 << 48;
        /// What follows comes later: "then", 然后.
        const THEN = 1 << 49;
        /// What follows waits for what precedes: 之后再.
        const AWAITING = 1 << 50;
        /// What follows comes first: "after".
        const AFTER = 1 << 51;
        /// What follows comes later, or last if it opens the sentence: "before".
        const BEFORE = 1 << 52;
        /// What precedes comes later: 之前.
        const BEFORE_THAT = 1 << 53;
        /// Offers a choice: "or", 或者.
        const OR = 1 << 54;
        const BUT = 1 << 55;
        /// Joins a reason and its result, in either order: "because", "so".
        const BECAUSE = 1 << 56;
        /// It as often does something else, inside a clause: "and", "since", 再, 把.
        const WEAK = 1 << 57;

        /// Looks like a number, date or cue, and is none: 三亚, 别墅.
        const IDIOM = 1 << 58;
        /// May be the heart of a number, date or duration.
        const VALUE = 1 << 59;
        /// The date that follows is past: "since".
        const SINCE = 1 << 60;

        /// Between clauses, these stand for a comma, the end of a sentence, and a colon. No word has them.
        const COMMA = 1 << 61;
        const STOP = 1 << 62;
        const COLON = 1 << 63;

        const INFLECTED = Self::PAST.bits() | Self::GERUND.bits() | Self::THIRD.bits();
        const QUESTION = Self::INQUIRY.bits() | Self::WHETHER.bits() | Self::WHY.bits();
        const NEGATION = Self::PROHIBITION.bits() | Self::DENIAL.bits();
        const PUNCTUATION = Self::COMMA.bits() | Self::STOP.bits() | Self::COLON.bits();
        /// Puts two commands in an order.
        const SEQUENCE = Self::THEN.bits() | Self::AFTER.bits() | Self::BEFORE.bits() | Self::BEFORE_THAT.bits();
        /// Joins two commands.
        const CONJUNCTION = Self::AND.bits() | Self::ALSO.bits() | Self::SEQUENCE.bits();
        const CONNECTIVE = Self::CONJUNCTION.bits() | Self::BUT.bits() | Self::BECAUSE.bits();
        const EMPTY_WORD = Self::FILLER.bits() | Self::COURTESY.bits() | Self::REQUEST.bits() | Self::WANT.bits()
            | Self::PERMISSION.bits() | Self::PREPOSITION.bits() | Self::AUXILIARY.bits() | Self::SUBJECT.bits()
            | Self::DETERMINER.bits() | Self::QUESTION.bits() | Self::REFERENCE.bits() | Self::CONJUNCTION.bits();
    }
}

impl Cues {
    /// All of these together, where `|` cannot be used.
    pub const fn any(cues: &[Self]) -> Self {
        match cues {
            [] => Self::empty(),
            [first, rest @ ..] => first.union(Self::any(rest)),
        }
    }
}
