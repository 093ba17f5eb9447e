//! Whole answers: yes, no, and "the second one".

use crate::text::{Cues, Meaning, Sentence, Span};
use crate::values::{self, Reader, Value};

/// A turn with any of these refuses, asks or hedges, so it gives no value and picks nothing.
pub const BALKS: Cues = Cues::PROHIBITION
    .union(Cues::DENIAL)
    .union(Cues::INQUIRY)
    .union(Cues::WHETHER)
    .union(Cues::WHY)
    .union(Cues::OR)
    .union(Cues::CONDITION);

/// Whether the sentence says `answer` and nothing else but courtesies. "Ok but not yet" does not.
pub fn is_only(sentence: &Sentence, answer: Meaning) -> bool {
    // 好了 as often means "enough".
    if answer == Meaning::Yes && sentence.cues.contains(Cues::DONE) {
        return false;
    }
    let (mut at, mut said) = (0, false);
    while let Some(token) = sentence.tokens.get(at) {
        let own = sentence.phrase(at, &[answer]);
        said |= own.is_some();

        let is_question = answer == Meaning::Yes && token.is('?');
        match own
            .or_else(|| sentence.phrase(at, &[Meaning::Courtesy]))
            .or((token.is_pause() && !is_question).then_some(1))
        {
            Some(len) => at += len,
            None => return false,
        }
    }
    said
}

/// The place among `count` items that the sentence points at, and the words that do.
pub fn position(sentence: &Sentence, count: usize) -> Option<(Option<usize>, Span)> {
    let (end, words) = (sentence.tokens.len(), sentence.trim(sentence.whole()));
    let read = |at: usize| {
        let number = || match values::read_start(Reader::Number, sentence, Span::new(at, end))? {
            (Value::Number(number), to) => Some((number, to)),
            _ => None,
        };
        let is_labelled = at > 0 && sentence.phrase(at - 1, &[Meaning::Label]).is_some();
        // "First of all" and 第二天 pick nothing.
        let is_unit =
            |at: usize| sentence.meanings(Span::new(at, end)).any(|(meaning, _)| matches!(meaning, Meaning::Unit(_)));
        let ordinal = values::read_ordinal(sentence, Span::new(at, end))
            .filter(|(_, to)| !sentence.cues_at(at).contains(Cues::IDIOM) && !is_unit(*to));
        let last = || sentence.phrase(at, &[Meaning::Final]).map(|len| (count as f64, at + len));
        let (place, to) = ordinal
            .or_else(last)
            .or_else(|| number().filter(|(_, to)| is_labelled || (at, *to) == (words.start, words.end)))?;
        let to = to + sentence.phrase(to, &[Meaning::Measure, Meaning::Choose]).unwrap_or(0);
        Some(((1.0..=count as f64).contains(&place).then(|| place as usize - 1), Span::new(at, to)))
    };

    words.indices().find_map(read).filter(|_| !sentence.cues.intersects(BALKS))
}

/// The tokens outside `taken` that say something beyond choosing or correcting.
pub fn telling_words(sentence: &Sentence, taken: &[Span]) -> Vec<usize> {
    let (mut at, mut words) = (0, Vec::new());
    while at < sentence.tokens.len() {
        let is_taken = taken.iter().any(|span| span.has(at));
        let empty = sentence
            .phrase(at, &[Meaning::Choose, Meaning::Label, Meaning::Instead, Meaning::Courtesy])
            .filter(|_| !is_taken);
        words.extend((!is_taken && empty.is_none() && sentence.tokens[at].is_content()).then_some(at));
        at += empty.unwrap_or(1);
    }
    words
}

/// Whether the sentence points back at something, or opens as a correction or a follow-up does.
pub fn leans_on_earlier_turns(sentence: &Sentence) -> bool {
    sentence.cues.contains(Cues::REFERENCE) || sentence.phrase(0, &[Meaning::Instead]).is_some()
}

/// Whether the sentence opens by saying no, whatever follows.
pub fn opens_with_refusal(sentence: &Sentence) -> bool {
    let cues = sentence.cues_at(sentence.trim(sentence.whole()).start);
    cues.intersects(Cues::PROHIBITION | Cues::DENIAL) && !cues.intersects(Cues::IDIOM | Cues::REQUEST)
}
