//! What a log has had: its words, and how each param's free text is written.
//!
//! Where every order id has digits, "never mind" is none.

use foldhash::HashSet;

use crate::args::Param;
use crate::catalog::Catalog;
use crate::catalog::aliases::Told;
use crate::text::{Sentence, Span, TokenKind, hash_text};

#[derive(Debug)]
pub struct Vocabulary {
    words: HashSet<u64>,
    /// By the hash of a param's name.
    shapes: HashSet<(u64, Shape)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Shape {
    has_letters: bool,
    has_han: bool,
    has_digits: bool,
    /// Beside digits, a space or a symbol makes another id of it.
    has_breaks: bool,
}

impl Shape {
    fn of(sentence: &Sentence, span: Span) -> Self {
        let tokens = &sentence.tokens[span.indices()];
        let has = |kind: TokenKind| tokens.iter().any(|token| token.kind == kind);
        let has_breaks =
            tokens.iter().any(|token| !token.is_alphanumeric()) || tokens.iter().skip(1).any(|token| token.spaced);
        Self {
            has_letters: has(TokenKind::Word),
            has_han: has(TokenKind::Han),
            has_digits: has(TokenKind::Digits),
            has_breaks: has_breaks && has(TokenKind::Digits),
        }
    }
}

impl Vocabulary {
    pub fn new(told: &[Told], catalog: &Catalog) -> Self {
        let mut shapes = HashSet::default();
        for line in told {
            let params = &catalog[line.tool].signature.params;
            for (span, param) in &line.alignment.marks {
                shapes.insert((hash_text(&params[*param].name), Shape::of(line.sentence, *span)));
            }
        }
        let words = told.iter().flat_map(|line| &line.sentence.tokens).map(|token| token.hash).collect();
        Self { words, shapes }
    }

    /// Whether a line with a call has the word at `at`.
    pub fn has_word(&self, sentence: &Sentence, at: usize) -> bool {
        self.words.contains(&sentence.tokens[at].hash)
    }

    /// Whether the log has a value of a param of this name that is written like `span`.
    pub fn has_shape(&self, param: &Param, sentence: &Sentence, span: Span) -> bool {
        self.shapes.contains(&(hash_text(&param.name), Shape::of(sentence, span)))
    }
}
