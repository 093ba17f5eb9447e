//! Splits text into tokens, and writes its plain form as it goes.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::fast::FixedState;
use unicode_normalization::char::is_combining_mark;

use super::fold::{fold, is_unspaced};
use super::lexicon::Entry;
use super::{Actions, Cues};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Digits,
    /// One character of a script without spaces.
    Han,
    /// A character that matters, such as the `#` of `F#` or the point of `3.5`.
    Symbol(char),
    /// Sentence punctuation, which the plain form leaves out.
    Pause(char),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// Whitespace precedes it.
    pub spaced: bool,
    pub hash: u64,
    /// What the longest known phrase that starts here signals.
    pub cues: Cues,
    pub actions: Actions,
    /// What that phrase shares with its other forms and its synonyms; 0 if it has none.
    pub(super) root: u64,
    /// Tokens in that phrase; 0 for a token inside one.
    pub phrase_len: u8,
    /// The [kinds](super::Meaning::kind) of the phrases that could start here.
    pub kinds: u64,
    /// It could be the heart of a number, date or duration.
    pub may_be_value: bool,
    pub(super) entry: Option<&'static Entry>,
    plain: (u32, u32),
    origin: (u32, u32),
}

impl Token {
    /// Its bytes in the sentence's plain form.
    pub fn plain(&self) -> Range<usize> {
        self.plain.0 as usize..self.plain.1 as usize
    }

    /// Its bytes in the text as written.
    pub fn origin(&self) -> Range<usize> {
        self.origin.0 as usize..self.origin.1 as usize
    }

    pub fn is_pause(&self) -> bool {
        matches!(self.kind, TokenKind::Pause(_))
    }

    pub fn is_alphanumeric(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Digits | TokenKind::Han)
    }

    /// Whether it says something, unlike punctuation and words such as "the" or 吧.
    pub fn is_content(&self) -> bool {
        self.is_alphanumeric() && !self.cues.intersects(Cues::EMPTY_WORD)
    }

    pub fn is_han(&self) -> bool {
        self.kind == TokenKind::Han
    }

    pub fn has(&self, cues: Cues) -> bool {
        self.cues.intersects(cues)
    }

    /// Whether it starts a verb in the form that gives an order.
    pub fn is_imperative(&self) -> bool {
        !self.actions.is_empty() && !self.has(Cues::INFLECTED)
    }

    /// The actions and root of the verb that it makes with `particle`, as "send" does with "back".
    pub fn with_particle(&self, particle: &Self) -> Option<(Actions, u64)> {
        self.entry?.with_particle(particle)
    }

    pub fn is(&self, mark: char) -> bool {
        self.kind == TokenKind::Symbol(mark) || self.kind == TokenKind::Pause(mark)
    }
}

/// A hash that is the same in every run, so that one registry always trains one model.
#[inline]
pub fn hash_text(text: &str) -> u64 {
    let mut hasher = FixedState::with_seed(0).build_hasher();
    hasher.write(text.as_bytes());
    hasher.finish()
}

/// One hash for "light" and "lights", and for "schedule" and "scheduling".
pub fn stem(word: &str) -> u64 {
    let word = if word.len() > 3 { word.strip_suffix('s').unwrap_or(word) } else { word };
    hash_text(&word[..word.ceil_char_boundary(6)])
}

/// Joins two hashes; the order matters.
#[inline]
pub fn hash_pair(first: u64, second: u64) -> u64 {
    (first.rotate_left(23) ^ second).wrapping_add(first >> 7).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Returns the tokens and the plain form: folded, without sentence punctuation or apostrophes,
/// with one space between words and none beside a Chinese character.
pub(super) fn tokenize(text: &str) -> (Vec<Token>, String) {
    let mut out = Tokenizer {
        tokens: Vec::with_capacity((text.len() / 3 + 2).min(64)),
        plain: String::with_capacity(text.len()),
        spaced: false,
        gap: false,
        open: false,
        after_han: true,
    };
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        if bytes[at] == b' ' {
            out.space();
            at += 1;
        }
        let letters = bytes[at..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        if letters > 0 {
            out.push(TokenKind::Word, &text[at..at + letters], at..at + letters);
            at += letters;
        } else if let Some(c) = text[at..].chars().next() {
            let end = at + c.len_utf8();
            fold(c, |folded| out.character(folded, c, &text[end..], at..end));
            at = end;
        }
    }
    out.plain.make_ascii_lowercase();
    for token in &mut out.tokens {
        token.hash = match token.kind {
            TokenKind::Pause(mark) => hash_text(mark.encode_utf8(&mut [0; 4])),
            _ => hash_text(&out.plain[token.plain()]),
        };
    }
    (out.tokens, out.plain)
}

struct Tokenizer {
    tokens: Vec<Token>,
    plain: String,
    spaced: bool,
    /// Whitespace or sentence punctuation has passed since the plain form last grew.
    gap: bool,
    /// The last token may still grow.
    open: bool,
    after_han: bool,
}

impl Tokenizer {
    fn space(&mut self) {
        (self.spaced, self.gap, self.open) = (true, true, false);
    }

    fn character(&mut self, c: char, written: char, rest: &str, origin: Range<usize>) {
        let kind = match c {
            _ if c.is_whitespace() || c.is_control() => return self.space(),
            '\'' => {
                self.open = false;
                return;
            }
            '0'..='9' => TokenKind::Digits,
            _ if is_unspaced(c) => TokenKind::Han,
            '.' | ',' | ':' if written != '，' && self.joins(c, rest) => TokenKind::Symbol(c),
            '.' | '。' => TokenKind::Pause('.'),
            ',' | ':' | ';' | '?' | '!' | '"' | '、' | '¿' | '¡' | '—' => TokenKind::Pause(c),
            _ if c.is_alphabetic() || is_combining_mark(c) => TokenKind::Word,
            _ => TokenKind::Symbol(c),
        };
        self.push(kind, c.encode_utf8(&mut [0; 4]), origin);
    }

    /// Whether `mark` is part of a word, as in `report.pdf`, `.5`, `1,000` and `3:30`.
    fn joins(&self, mark: char, rest: &str) -> bool {
        let before = self.tokens.last().filter(|_| !self.gap).map(|token| token.kind);
        let digit_next = rest.starts_with(|c| matches!(c, '0'..='9' | '０'..='９'));
        match (mark, before) {
            ('.', Some(TokenKind::Word | TokenKind::Digits)) => {
                digit_next || rest.starts_with(|c: char| c.is_ascii_alphabetic())
            }
            ('.', None | Some(TokenKind::Symbol(_))) | (_, Some(TokenKind::Digits)) => digit_next,
            _ => false,
        }
    }

    #[inline(always)]
    fn push(&mut self, kind: TokenKind, text: &str, origin: Range<usize>) {
        if let Some(last) = self.tokens.last_mut().filter(|last| self.open && last.kind == kind) {
            self.plain.push_str(text);
            (last.plain.1, last.origin.1) = (self.plain.len() as u32, origin.end as u32);
            return;
        }
        let pause = matches!(kind, TokenKind::Pause(_));
        if !pause && self.gap && !self.after_han && kind != TokenKind::Han {
            self.plain.push(' ');
        }
        let start = self.plain.len() as u32;
        if !pause {
            self.plain.push_str(text);
            self.after_han = kind == TokenKind::Han;
        }
        self.tokens.push(Token {
            kind,
            spaced: self.spaced,
            hash: 0,
            cues: Cues::empty(),
            actions: Actions::empty(),
            root: 0,
            phrase_len: 1,
            kinds: 0,
            may_be_value: kind == TokenKind::Digits || matches!(kind, TokenKind::Symbol(mark) if mark.is_numeric()),
            entry: None,
            plain: (start, self.plain.len() as u32),
            origin: (origin.start as u32, origin.end as u32),
        });
        (self.spaced, self.gap) = (false, pause);
        self.open = matches!(kind, TokenKind::Word | TokenKind::Digits);
    }
}
