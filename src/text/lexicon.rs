//! Every language's phrases in one table, looked up once per token.

use std::cmp::Reverse;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::token::tokenize;
use super::{Cues, Meaning, Polarity, Token, TokenKind, language};

#[derive(Debug)]
pub(super) struct Phrase {
    /// The hashes of the tokens after the first.
    rest: Box<[u64]>,
    pub meaning: Meaning,
    cues: Cues,
}

impl Phrase {
    pub fn len(&self) -> usize {
        self.rest.len() + 1
    }
}

/// Phrases by their first token, longest first.
static LEXICON: LazyLock<HashMap<u64, Vec<Phrase>>> = LazyLock::new(|| {
    let mut lexicon = HashMap::<u64, Vec<Phrase>>::default();
    for &(meaning, phrases) in language::ALL.iter().flat_map(|language| language.words) {
        for phrase in phrases.split('|').map(str::trim) {
            // People drop apostrophes, but "I'll" and "we're" would then be other words.
            let bare = phrase.replace('\'', "");
            let bare = (bare != phrase && !language::NEEDS_APOSTROPHE.contains(&bare.as_str())).then_some(&*bare);
            for spelling in [Some(phrase), bare].into_iter().flatten() {
                let (tokens, _) = tokenize(spelling);
                let rest = tokens[1..].iter().map(|token| token.hash).collect();
                lexicon.entry(tokens[0].hash).or_default().push(Phrase { rest, meaning, cues: meaning.cues() });
            }
        }
    }
    for phrases in lexicon.values_mut() {
        phrases.sort_by_key(|phrase| Reverse(phrase.len()));
    }
    lexicon
});

/// The phrases that `tokens` start with, longest first.
pub(super) fn phrases_at(tokens: &[Token]) -> impl Iterator<Item = &'static Phrase> {
    let candidates = tokens.first().map_or(&[][..], |first| first.phrases);
    candidates.iter().filter(move |phrase| {
        phrase.len() <= tokens.len() && phrase.rest.iter().zip(&tokens[1..]).all(|(hash, token)| *hash == token.hash)
    })
}

/// Marks the longest phrases from left to right, and returns all their cues.
pub(super) fn annotate(tokens: &mut [Token]) -> Cues {
    let lexicon = &*LEXICON;
    for token in &mut *tokens {
        token.phrases = lexicon.get(&token.hash).map_or(&[], Vec::as_slice);
    }
    let (mut at, mut all) = (0, Cues::empty());
    while at < tokens.len() {
        let (mut len, mut cues, mut polarity) = (1, Cues::empty(), Polarity::default());
        for phrase in phrases_at(&tokens[at..]) {
            if phrase.len() < len {
                break;
            }
            len = phrase.len();
            cues |= phrase.cues;
            if let Meaning::Side(side) = phrase.meaning {
                polarity = polarity.with(side);
            }
        }
        cues.set(Cues::VALUE, cues.contains(Cues::VALUE) || tokens[at].kind == TokenKind::Digits);
        (tokens[at].cues, tokens[at].polarity, tokens[at].phrase_len) = (cues, polarity, len as u8);
        let inherited = if cues.intersects(Cues::EMPTY_WORD) { Cues::FILLER } else { Cues::empty() };
        for inner in &mut tokens[at + 1..at + len] {
            (inner.cues, inner.phrase_len) = (inherited, 0);
        }
        all |= cues;
        at += len;
    }
    all
}
