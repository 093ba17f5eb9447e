//! Normalised tokens with spans into the original, and each language's words.

mod fold;
pub mod language;
mod lexicon;
mod meaning;
mod sentence;
mod spelling;
mod token;

pub use fold::{Folded, is_unspaced, sounds_like};
pub use meaning::{Cues, DayPart, Meaning, Polarity, Unit};
pub use sentence::{LONGEST_TEXT, Sentence, Span};
pub use spelling::{Speller, Tolerance, mended_word};
pub use token::{Token, TokenKind, hash_pair, hash_text, stem};
