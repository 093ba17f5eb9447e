//! Classes of verbs. Two verbs of one class can ask for the same thing, in either language.

use serde::Deserialize;

bitflags::bitflags! {
    /// A verb has one for each of its senses. Each language's `verbs.yaml` lists the members.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
    #[serde(transparent)]
    pub struct Actions: u64 {
        /// Leaves the action to its object: "do a restart".
        const LIGHT = 1;
        /// In no class, so that it stands for no other verb.
        const OTHER = 1 << 1;
        const LOOK = 1 << 2;
        const CREATE = 1 << 3;
        const ADD = 1 << 4;
        const BOOK = 1 << 5;
        const BUY = 1 << 6;
        const SELL = 1 << 7;
        const ADJUST = 1 << 8;
        const MOVE = 1 << 9;
        const SWAP = 1 << 10;
        const RESET = 1 << 11;
        const EXTEND = 1 << 12;
        const RAISE = 1 << 13;
        const LOWER = 1 << 14;
        const START = 1 << 15;
        const STOP = 1 << 16;
        const PAUSE = 1 << 17;
        const RESUME = 1 << 18;
        const RESTART = 1 << 19;
        const OPEN = 1 << 20;
        const CLOSE = 1 << 21;
        const FINISH = 1 << 22;
        const CANCEL = 1 << 23;
        const REMOVE = 1 << 24;
        const UNDO = 1 << 25;
        const LOCK = 1 << 26;
        const UNLOCK = 1 << 27;
        const APPROVE = 1 << 28;
        const REJECT = 1 << 29;
        const ASSIGN = 1 << 30;
        const SEND = 1 << 31;
        const CALL = 1 << 32;
        const REMIND = 1 << 33;
        const REPORT = 1 << 34;
        const PAY = 1 << 35;
        const CHARGE = 1 << 36;
        const REFUND = 1 << 37;
        const RETURN = 1 << 38;
        const PLAY = 1 << 39;
        const SKIP = 1 << 40;
        const GO = 1 << 41;
        const COPY = 1 << 42;
        const EXPORT = 1 << 43;
        const RELEASE = 1 << 44;
        const JOIN = 1 << 45;
        const USE = 1 << 46;
        const CHOOSE = 1 << 47;
        const RATE = 1 << 48;
        const REPAIR = 1 << 49;
        const CLEAN = 1 << 50;

        /// Moves a quantity by some amount, rather than to one.
        const SHIFT = Self::RAISE.bits() | Self::LOWER.bits();
        /// Comes in pairs of opposites, which a list often has as its two values.
        const SWITCHING = Self::START.bits() | Self::STOP.bits() | Self::OPEN.bits() | Self::CLOSE.bits()
            | Self::SHIFT.bits() | Self::LOCK.bits() | Self::UNLOCK.bits();
        /// Stops something or takes it away.
        const UNDOING = Self::STOP.bits() | Self::PAUSE.bits() | Self::CANCEL.bits() | Self::REMOVE.bits()
            | Self::UNDO.bits() | Self::REJECT.bits() | Self::SKIP.bits();
    }
}

impl Actions {
    /// The classes whose members stand for each other.
    pub fn classes(self) -> Self {
        self - Self::LIGHT - Self::OTHER
    }

    /// The classes that do the reverse.
    pub fn opposites(self) -> Self {
        const PAIRS: [(Actions, Actions); 10] = [
            (Actions::START, Actions::STOP),
            (Actions::OPEN, Actions::CLOSE),
            (Actions::LOCK, Actions::UNLOCK),
            (Actions::PAUSE, Actions::RESUME),
            (Actions::RAISE, Actions::LOWER),
            (Actions::ADD, Actions::REMOVE),
            (Actions::BOOK, Actions::CANCEL),
            (Actions::BUY, Actions::SELL),
            (Actions::PAY, Actions::CHARGE),
            (Actions::APPROVE, Actions::REJECT),
        ];
        let both_ways = PAIRS.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
        both_ways.filter(|(one, _)| self.contains(*one)).map(|(_, other)| other).collect()
    }
}
