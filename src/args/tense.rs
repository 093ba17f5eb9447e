//! Whether a date that names no week or year is in the past or the future.

use crate::registry::spec::Tense;
use crate::text::{Cues, Meaning, Sentence, Span};

/// `prefer` is the author's word, and `usual` what the tool's examples show. None if nothing says.
pub fn of(sentence: &Sentence, date: Span, prefer: Option<Tense>, usual: Option<Tense>) -> Option<Tense> {
    // "I will" and "will it", unlike "paid Will".
    let foretells = |index: usize| {
        let (own, before) = (sentence.cues_at(index), sentence.cues_at(index.wrapping_sub(1)));
        own.contains(Cues::FUTURE)
            && (index == 0 || (own | before).intersects(Cues::SUBJECT | Cues::INQUIRY | Cues::FILLER))
    };
    // What was booked "for Friday" or moved "to Friday" is still to come.
    let is_a_target = || sentence.follows(date.start, &[Meaning::To, Meaning::Bound]);
    match () {
        () if is_since(sentence, date) => Some(Tense::Past),
        () if prefer.is_some() => prefer,
        () if asks_what_was(sentence) && !is_a_target() => Some(Tense::Past),
        () if sentence.whole().indices().any(foretells) => Some(Tense::Future),
        () => usual,
    }
}

/// "Since Monday", 周一以来.
pub fn is_since(sentence: &Sentence, date: Span) -> bool {
    let before = sentence.phrase_before(date.start).filter(|_| !date.is_empty());
    before.is_some_and(|at| sentence.has(at, Cues::SINCE))
        || !date.is_empty() && sentence.is_han(date.end) && sentence.means(date.end, Meaning::SoFar)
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
        // "Were moving" has lost its apostrophe.
        && !(verb == Some(0) && sentence.has(1, Cues::GERUND))
}
