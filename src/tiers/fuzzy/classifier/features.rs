//! What the classifier sees of a sentence: words, word pairs, and tags for keywords and lists.

use crate::text::{Meaning, Sentence, Span, TokenKind, hash_pair, hash_text, look_up};

/// Stands in a pair for an argument's words, and for either end of the sentence.
const GAP: u64 = 1;
const EDGE: u64 = 2;
const NUMBER: u64 = 3;
const GRAM: u64 = 4;
const CLASS: u64 = 5;
const ACTION: u64 = 6;
const LIST: u64 = 7;
const KEYWORD: u64 = 8;
const DIMENSION: u64 = 9;
const COMPANY: u64 = 10;

/// Sizes of the runs of letters that words share, and how much those of one word count together.
const GRAM_SIZES: [usize; 2] = [3, 4];
const GRAM_STRENGTH: f32 = 0.9;

/// How much the classes of a verb count together.
const ACTION_STRENGTH: f32 = 0.8;

/// One thing that has a row of weights.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub key: u64,
    pub kind: UnitKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    Word,
    Pair,
    /// Two telling words near each other, in either order and with any ending.
    Company,
    List,
    Keyword,
}

impl UnitKind {
    /// How much it counts before its rarity does.
    pub fn strength(self) -> f32 {
        match self {
            Self::Word | Self::List => 1.0,
            Self::Pair => 0.8,
            Self::Company => 0.5,
            Self::Keyword => 2.0,
        }
    }
}

impl Unit {
    pub fn list(list: u32, span: Span) -> Self {
        Self { key: hash_pair(LIST, list.into()), kind: UnitKind::List, span }
    }

    pub fn keyword(tool: usize, span: Span) -> Self {
        Self { key: hash_pair(KEYWORD, tool as u64), kind: UnitKind::Keyword, span }
    }
}

pub fn dimension(index: usize) -> u64 {
    hash_pair(DIMENSION, index as u64)
}

pub const MEANING_SHARE: f32 = 0.9;

/// The lengths of a sentence's two halves: its words, and its `meaning` from an encoder.
pub fn shares(meaning: &[f32]) -> (f32, f32) {
    if meaning.is_empty() { (1.0, 0.0) } else { (0.55, MEANING_SHARE) }
}

/// How a token is read.
#[derive(Clone, Copy)]
pub enum Word {
    Own,
    /// As the word with this hash.
    Mended(u64),
    /// As part of an argument, which says nothing about the tool.
    Hidden,
}

/// Emits each word, each pair of neighbours, and each telling word with the two before it.
#[inline]
pub fn words_and_pairs(sentence: &Sentence, span: Span, read: impl Fn(usize) -> Word, mut emit: impl FnMut(Unit)) {
    let (mut previous, mut telling) = ((EDGE, span.start), [None; 2]);

    for (index, token) in span.indices().zip(&sentence.tokens[span.indices()]).filter(|(_, token)| !token.is_pause()) {
        let key = match read(index) {
            Word::Hidden if previous.0 == GAP => continue,
            Word::Hidden => GAP,
            Word::Mended(key) => key,
            Word::Own if token.kind == TokenKind::Digits => NUMBER,
            Word::Own => token.hash,
        };
        if key != GAP {
            emit(Unit { key, kind: UnitKind::Word, span: Span::new(index, index + 1) });
        }
        emit(Unit { key: hash_pair(previous.0, key), kind: UnitKind::Pair, span: Span::new(previous.1, index + 1) });

        previous = (key, index);
        if key != GAP && token.is_content() {
            let opening = sentence.word(index).bytes().take(5).fold(0, |letters, byte| letters << 8 | u64::from(byte));
            let own = if key == NUMBER { key } else { opening };
            for (other, at) in telling.into_iter().flatten() {
                let key = hash_pair(hash_pair(COMPANY, own.min(other)), own.max(other));
                emit(Unit { key, kind: UnitKind::Company, span: Span::new(at, index + 1) });
            }
            telling = [Some((own, index)), telling[0]];
        }
    }
    emit(Unit { key: hash_pair(previous.0, EDGE), kind: UnitKind::Pair, span: Span::new(previous.1, span.end) });
}

/// Emits what token `index` shares with other words, each with a strength: runs of letters, and
/// what the language says it means. A known word has these summed into its row at load.
pub fn parts(sentence: &Sentence, index: usize, mut emit: impl FnMut(u64, f32)) {
    const LONGEST_WORD: usize = 30;
    let (token, word) = (&sentence.tokens[index], sentence.word(index));
    if token.kind == TokenKind::Digits {
        return emit(hash_pair(CLASS, 0), 1.0);
    }
    let classes = look_up(word).1.classes();
    let share = ACTION_STRENGTH / (classes.bits().count_ones() as f32).sqrt();
    classes.iter().for_each(|class| emit(hash_pair(ACTION, class.bits()), share));
    for (meaning, _) in sentence.meanings(Span::new(index, index + 1)) {
        match meaning {
            Meaning::Numeral(_) | Meaning::Scale(_) => emit(hash_pair(CLASS, 0), 1.0),
            Meaning::Weekday(_) | Meaning::Day(_) | Meaning::Month(_) | Meaning::Ordinal(_) => {
                emit(hash_pair(CLASS, 1), 1.0)
            }
            Meaning::Unit(_) => emit(hash_pair(CLASS, 2), 1.0),
            _ => {}
        }
    }
    if token.kind != TokenKind::Word || word.len() < 2 {
        return;
    }

    let word = &word.as_bytes()[..word.len().min(LONGEST_WORD)];
    let mut padded = [b' '; LONGEST_WORD + 2];
    padded[1..=word.len()].copy_from_slice(word);
    let padded = &padded[..word.len() + 2];

    let count: usize = GRAM_SIZES.into_iter().map(|size| padded.windows(size).len()).sum();
    let strength = GRAM_STRENGTH / (count as f32).sqrt().sqrt();
    for gram in GRAM_SIZES.into_iter().flat_map(|size| padded.windows(size)) {
        let letters = gram.iter().fold(0, |letters, byte| letters << 8 | u64::from(*byte));
        emit(hash_pair(hash_text(""), letters << 8 | GRAM), strength);
    }
}
