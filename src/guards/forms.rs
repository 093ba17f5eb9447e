//! Tells a command from a sentence of another form.

use crate::text::{Cues, Polarity, Sentence};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Forms: u32 {
        const PROHIBITION = 1;
        const DENIAL = 1 << 1;
        /// "What is the weather".
        const INQUIRY = 1 << 2;
        /// "Is the pump on".
        const STATE = 1 << 3;
        /// "Why did it stop".
        const WHY = 1 << 4;
        const REMARK = 1 << 5;
        const REPORT = 1 << 6;
        const CONDITION = 1 << 7;
        /// Values and clauses that no argument takes.
        const SPARE_NUMBER = 1 << 8;
        const SPARE_TIME = 1 << 9;
        const SPARE_CLAUSE = 1 << 10;
        /// Nothing but arguments: "redis".
        const BARE = 1 << 11;
        /// Ends as 水泵关了 does, which may order or report.
        const DONE = 1 << 12;
        /// Opens with a verb such as "show". Only examples are marked so.
        const LOOK_UP = 1 << 13;
        /// A quantity is a change: "up by 2".
        const CHANGE = 1 << 14;
        /// A quantity could be a time: "at 6", "in 20 minutes".
        const TIMED = 1 << 15;
        /// A quantity is followed by what it counts.
        const COUNTED = 1 << 16;

        const QUESTION = Self::INQUIRY.bits() | Self::STATE.bits() | Self::WHY.bits();
    }
}

/// How far a clause has got.
#[derive(Clone, Copy, PartialEq)]
enum Clause {
    Opening,
    Request,
    /// It began with "the" or "my".
    Noun,
    Other,
}

/// The forms of `sentence`, leaving out the tokens that are `skipped`.
pub fn of(sentence: &Sentence, skipped: &dyn Fn(usize) -> bool, is_past: &dyn Fn(usize) -> bool) -> Forms {
    const DIRECT: [(Cues, Forms); 7] = [
        (Cues::PROHIBITION, Forms::PROHIBITION),
        (Cues::DENIAL, Forms::DENIAL),
        (Cues::INQUIRY, Forms::INQUIRY),
        (Cues::WHY, Forms::WHY),
        (Cues::REMARK, Forms::REMARK),
        (Cues::REPORT, Forms::REPORT),
        (Cues::CONDITION.union(Cues::OR), Forms::CONDITION),
    ];
    let last = sentence.trim(sentence.whole()).end;
    let (mut forms, mut clause, mut requested) = (Forms::empty(), Clause::Opening, false);
    for (index, token) in sentence.tokens.iter().enumerate().filter(|(_, token)| token.phrase_len > 0) {
        // 冷不冷 asks; it denies nothing.
        let same_on_both_sides = || {
            index > 0 && sentence.tokens.get(index + 1).is_some_and(|next| next.hash == sentence.tokens[index - 1].hash)
        };
        let cues = if token.cues.contains(Cues::DENIAL) && same_on_both_sides() { Cues::DOUBT } else { token.cues };
        // The 开 of 开着 may be an argument; the whole word is still a remark.
        let overhangs = cues.contains(Cues::REMARK) && !skipped(index + usize::from(token.phrase_len) - 1);
        if skipped(index) && !overhangs {
            clause = if clause == Clause::Opening { Clause::Other } else { clause };
            continue;
        }
        forms |= DIRECT.iter().filter(|(cue, _)| cues.intersects(*cue)).map(|(_, form)| *form).collect();
        requested |= cues.contains(Cues::REQUEST);
        // The 吗 that ends 能帮我…吗 is politeness.
        let closes = index + 1 == last;
        if cues.contains(Cues::DOUBT) && !(requested && closes)
            || cues.contains(Cues::AUXILIARY) && clause == Clause::Opening
        {
            forms |= Forms::STATE;
        } else if cues.contains(Cues::AUXILIARY)
            || cues.contains(Cues::SUBJECT) && clause == Clause::Opening
            || matches!(clause, Clause::Opening | Clause::Noun) && is_past(index)
        {
            forms |= Forms::REMARK;
        } else if cues.contains(Cues::DONE) && closes && !requested {
            forms |= Forms::DONE;
        }
        clause = match clause {
            _ if token.is_pause() => Clause::Opening,
            Clause::Opening if cues.contains(Cues::REQUEST) => Clause::Request,
            Clause::Opening if cues.contains(Cues::DETERMINER) => Clause::Noun,
            Clause::Opening if cues.intersects(Cues::FILLER | Cues::CONNECTIVE | Cues::VALUE) => Clause::Opening,
            Clause::Opening => Clause::Other,
            clause => clause,
        };
    }
    let own_word = |index: usize| {
        let token = &sentence.tokens[index];
        let telling = token.is_content()
            || token.cues.intersects(Cues::LOOK_UP | Cues::INQUIRY | Cues::WHY)
            || token.polarity != Polarity::default();
        telling && !skipped(index)
    };
    forms.set(Forms::BARE, !sentence.whole().indices().any(own_word) && sentence.whole().indices().any(skipped));
    // A question is about whatever else it holds: "what do I do if it isn't working".
    if forms.intersects(Forms::QUESTION) { forms - (Forms::REMARK | Forms::DONE | Forms::CONDITION) } else { forms }
}

pub fn is_past_tense(word: &str) -> bool {
    word.len() > 4 && word.ends_with("ed") && !word.ends_with("eed")
}
