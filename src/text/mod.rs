//! Normalised tokens with spans into the original, and each language's words.

mod actions;
mod cues;
mod fold;
pub mod language;
mod lexicon;
mod meaning;
mod sentence;
mod spelling;
mod token;

pub use actions::Actions;
pub use cues::Cues;
pub use fold::{Folded, is_unspaced, sounds_like};
pub use lexicon::look_up;
pub use meaning::{Aspect, Code, DayPart, Holiday, Meaning, Unit};
pub use sentence::{LONGEST_TEXT, MODEL_MARK, Sentence, Span, USER_MARK};
pub use spelling::{Speller, Tolerance, mended_word};
pub use token::{Token, TokenKind, hash_pair, hash_text, stem};
