//! The words that make a turn a correction or a follow-up: "no, make it", "what about", 那…呢.

use super::Analysis;
use crate::text::{Cues, Meaning, Span};

impl Analysis<'_> {
    /// The words after any "no," or 改成, and whether there were such.
    pub fn after_opening(&self) -> (Span, bool) {
        let sentence = &self.sentence;
        let (mut rest, mut is_opened) = (sentence.trim(sentence.whole()), false);
        while let Some(len) = sentence
            .phrase(rest.start, &[Meaning::Instead, Meaning::Courtesy, Meaning::Yes])
            .filter(|len| *len < rest.len())
        {
            let corrects = sentence.phrase(rest.start, &[Meaning::Instead]) == Some(len);
            // "No, Friday" corrects. "No Friday" and 不是周五 only deny.
            let denies = sentence.has(rest.start, Cues::DENIAL) && !sentence.means(rest.start + len, Meaning::Instead);
            // The 不 of 不要 and 不错 is part of a longer word, and so is the 对 of 对账.
            let is_cut =
                len < usize::from(sentence.tokens[rest.start].phrase_len) && !sentence.has(rest.start, Cues::REFERENCE);
            let is_apart = sentence.tokens[rest.start + len].is_pause()
                || !sentence.is_han(rest.start)
                || len > 1
                || !sentence.is_content(rest.start);
            if is_cut || denies && !sentence.tokens[rest.start + len].is_pause() || !corrects && !is_apart {
                break;
            }
            (rest, is_opened) = (sentence.trim(Span::new(rest.start + len, rest.end)), is_opened || corrects);
        }
        while rest.len() > 1 && sentence.phrase(rest.end - 1, &[Meaning::Courtesy, Meaning::Instead]).is_some() {
            if !is_opened && sentence.has(rest.end - 1, Cues::DONE) {
                break;
            }
            is_opened |= sentence.has(rest.end - 1, Cues::REFERENCE);
            rest = sentence.trim(Span::new(rest.start, rest.end - 1));
        }
        (rest, is_opened)
    }

    /// Whether token `at` follows words such as "change it to", whose "to" gives it no role.
    pub fn is_after_opening(&self, at: usize) -> bool {
        let start =
            (0..at).rev().take_while(|before| self.sentence.has(*before, Cues::DETERMINER)).last().unwrap_or(at);
        (2..=start.min(4)).any(|len| self.sentence.phrase(start - len, &[Meaning::Instead]) == Some(len))
    }
}
