//! The position of a value grammar in a sentence.

use crate::text::{Meaning, Sentence, Span, Token, TokenKind};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub sentence: &'a Sentence<'a>,
    pub at: usize,
    pub end: usize,
    /// Something already says that a value of this kind stands here.
    pub expected: bool,
}

/// Consumes the longest phrase whose meaning fits the pattern.
macro_rules! take {
    ($cursor:expr, $pattern:pat $(if $guard:expr)? => $result:expr) => {
        $cursor.take(|meaning| match meaning {
            $pattern $(if $guard)? => Some($result),
            _ => None,
        })
    };
}
pub(super) use take;

impl<'a> Cursor<'a> {
    pub fn new(sentence: &'a Sentence<'a>, span: Span, expected: bool) -> Self {
        Self { sentence, at: span.start, end: span.end, expected }
    }

    pub fn token(&self) -> Option<&'a Token> {
        self.sentence.tokens[..self.end].get(self.at)
    }

    pub fn at_han(&self) -> bool {
        self.token().is_some_and(|token| token.kind == TokenKind::Han)
    }

    /// Whether the next token touches the last one.
    pub fn glued(&self) -> bool {
        self.token().is_some_and(|token| !token.spaced)
    }

    /// Whether a number could start here. It spares the grammar most of its attempts.
    #[inline]
    pub fn may_count(&self) -> bool {
        self.token().is_some_and(|token| token.may_be_value || token.kinds & Meaning::One.kind() != 0 || token.is('.'))
    }

    /// Runs `rule`, and stays put if it fails.
    pub fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        let result = rule(&mut trial)?;
        self.at = trial.at;
        Some(result)
    }

    /// The same, where the words so far show that such a value comes next.
    pub fn expecting<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.attempt(|c| {
            c.expected = true;
            rule(c)
        })
    }

    #[inline]
    pub fn take<T>(&mut self, pick: impl Fn(Meaning) -> Option<T>) -> Option<T> {
        self.token().filter(|token| token.kinds != 0)?;
        let (result, len) = self.sentence.find_meaning(Span::new(self.at, self.end), pick)?;
        self.at += len;
        Some(result)
    }

    #[inline(always)]
    pub fn eat(&mut self, wanted: Meaning) -> Option<()> {
        self.token().filter(|token| token.kinds & wanted.kind() != 0).and_then(|_| self.eat_slowly(wanted))
    }

    #[inline(never)]
    fn eat_slowly(&mut self, wanted: Meaning) -> Option<()> {
        self.take(|meaning| (meaning == wanted).then_some(()))
    }

    #[inline(always)]
    pub fn sees(mut self, wanted: Meaning) -> bool {
        self.eat(wanted).is_some()
    }

    /// Whether the phrase before the cursor has one of these meanings.
    #[inline]
    pub fn follows(&self, wanted: &[Meaning]) -> bool {
        self.sentence.follows(self.at, wanted)
    }

    /// Whether the words just read end with a phrase of this meaning, even inside a longer one.
    pub fn ends_with(&self, wanted: Meaning) -> bool {
        (1..=self.at.min(3)).any(|len| self.sentence.phrase(self.at - len, &[wanted]) == Some(len))
    }

    pub fn mark(&mut self, mark: char) -> Option<()> {
        self.token().filter(|token| token.is(mark)).map(|_| self.at += 1)
    }

    /// Consumes `mark` if it touches the tokens on both sides.
    pub fn joint(&mut self, mark: char) -> Option<()> {
        self.attempt(|c| (c.glued() && c.mark(mark).is_some() && c.glued()).then_some(()))
    }

    pub fn word(&mut self, word: &str) -> Option<()> {
        self.token().filter(|_| self.sentence.word(self.at) == word).map(|_| self.at += 1)
    }

    pub fn digits(&mut self) -> Option<&'a str> {
        self.token().filter(|token| token.kind == TokenKind::Digits)?;
        self.at += 1;
        Some(self.sentence.word(self.at - 1))
    }
}
