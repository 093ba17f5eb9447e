//! Whether a sentence puts one of its dates in the past.

use crate::text::{Cues, Meaning, Sentence, Span};

/// `looks_back` says that the tool's dates usually are.
pub fn is_past(sentence: &Sentence, date: Span, looks_back: bool) -> bool {
    // "I will" and "will it", unlike "paid Will".
    let foretells = |index: usize| {
        let (own, before) = (sentence.cues_at(index), sentence.cues_at(index.wrapping_sub(1)));
        own.contains(Cues::FUTURE)
            && (index == 0 || (own | before).intersects(Cues::SUBJECT | Cues::INQUIRY | Cues::FILLER))
    };
    // What was booked "for Friday" or moved "to Friday" is still to come.
    let is_a_target = || sentence.follows(date.start, &[Meaning::To, Meaning::Bound]);
    sentence.cues_before(date).contains(Cues::SINCE)
        || looks_back && !sentence.whole().indices().any(foretells)
        || asks_what_was(sentence) && !is_a_target()
}

/// "What did I have", but not "when's the call that was booked".
fn asks_what_was(sentence: &Sentence) -> bool {
    /// "How many meetings did".
    const LATEST_VERB: usize = 3;
    let is_contracted = |index: usize| sentence.word(index) == "s" || index == 0 && sentence.word(0).ends_with('s');
    let is_verb = |index: &usize| sentence.cues_at(*index).contains(Cues::AUXILIARY) || is_contracted(*index);
    let verb = sentence.whole().indices().take(LATEST_VERB + 1).find(is_verb);
    sentence.cues_at(0).intersects(Cues::INQUIRY | Cues::AUXILIARY)
        && verb.is_some_and(|verb| sentence.cues_at(verb).contains(Cues::PAST))
        && !sentence.cues.contains(Cues::FUTURE)
}
