//! Every language's phrases in one table, looked up once per token.

use std::cmp::Reverse;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::language::{self, Language, Term};
use super::token::tokenize;
use super::{Actions, Cues, Meaning, Token, TokenKind, hash_text, stem};

/// All that the languages say of one phrase.
#[derive(Debug, Default)]
pub(super) struct Phrase {
    /// The hashes of the tokens after the first.
    rest: Box<[u64]>,
    /// Those that a grammar asks for, such as a numeral's.
    pub meanings: Vec<Meaning>,
    cues: Cues,
    actions: Actions,
    root: Option<u64>,
    /// It is one phrase wherever it stands, and not only where one of its meanings is looked for.
    is_whole: bool,
}

impl Phrase {
    pub fn len(&self) -> usize {
        self.rest.len() + 1
    }

    #[inline]
    pub fn starts(&self, tokens: &[Token]) -> bool {
        self.len() <= tokens.len() && self.rest.iter().zip(&tokens[1..]).all(|(hash, token)| *hash == token.hash)
    }

    fn add(&mut self, term: &Term) {
        self.cues |= term.meaning.cues() | term.form;
        self.root = self.root.or(term.root);
        self.is_whole |= !term.meaning.is_only_sought();
        match term.meaning {
            Meaning::Action(actions) => self.actions |= actions,
            Meaning::Cue(_) => {}
            meaning => self.meanings.push(meaning),
        }
    }
}

/// The phrases that one token starts.
#[derive(Debug, Default)]
pub(super) struct Entry {
    alone: Phrase,
    /// Longest first.
    longer: Vec<Phrase>,
    /// A bit for the second token of each of those, which rules most of them out at once.
    seconds: u64,
    kinds: u64,
    may_be_value: bool,
}

impl Entry {
    /// Those that `tokens` start with, longest first.
    #[inline]
    pub fn phrases<'a>(&'a self, tokens: &'a [Token]) -> impl Iterator<Item = &'a Phrase> {
        let may_go_on = tokens.get(1).is_some_and(|second| self.seconds & bit(second.hash) != 0);
        let longer = if may_go_on { &self.longer[..] } else { &[] };
        longer.iter().filter(|phrase| phrase.starts(tokens)).chain([&self.alone])
    }

    /// The actions and root of the verb that this word makes with `particle`, as "send" does with "back".
    pub fn with_particle(&self, particle: &Token) -> Option<(Actions, u64)> {
        let verb = self.longer.iter().find(|phrase| *phrase.rest == [particle.hash] && !phrase.actions.is_empty())?;
        Some((verb.actions, verb.root?))
    }

    fn add(&mut self, rest: &[u64], term: &Term) {
        let phrase = match (rest, self.longer.iter().position(|phrase| *phrase.rest == *rest)) {
            ([], _) => &mut self.alone,
            (_, Some(at)) => &mut self.longer[at],
            ([second, ..], None) => {
                self.seconds |= bit(*second);
                self.longer.push_mut(Phrase { rest: rest.into(), ..Phrase::default() })
            }
        };
        phrase.add(term);
        self.may_be_value |= phrase.cues.contains(Cues::VALUE);
        self.kinds = phrase.meanings.iter().fold(self.kinds, |kinds, meaning| kinds | meaning.kind());
    }
}

fn bit(hash: u64) -> u64 {
    1 << (hash % 64)
}

static LEXICON: LazyLock<HashMap<u64, Entry>> = LazyLock::new(|| {
    let mut lexicon = HashMap::<u64, Entry>::default();
    for term in language::ALL.iter().flat_map(Language::terms) {
        let hashes: Vec<_> = tokenize(&term.spelling).0.iter().map(|token| token.hash).collect();
        lexicon.entry(hashes[0]).or_default().add(&hashes[1..], &term);
    }
    lexicon.values_mut().for_each(|entry| entry.longer.sort_by_key(|phrase| Reverse(phrase.len())));
    lexicon
});

/// The cues, actions and root of one word on its own.
pub fn look_up(word: &str) -> (Cues, Actions, u64) {
    let Some(Entry { alone, .. }) = LEXICON.get(&hash_text(word)) else {
        return (Cues::empty(), Actions::empty(), stem(word));
    };
    (alone.cues, alone.actions, alone.root.unwrap_or(stem(word)))
}

/// Marks the longest phrases from left to right, and returns all their cues.
pub(super) fn annotate(tokens: &mut [Token]) -> Cues {
    let (lexicon, unknown) = (&*LEXICON, Phrase::default());
    let (mut phrase_end, mut all) = (0, Cues::empty());
    for at in 0..tokens.len() {
        let entry = lexicon.get(&tokens[at].hash);
        if let Some(entry) = entry {
            (tokens[at].entry, tokens[at].kinds) = (Some(entry), entry.kinds);
            tokens[at].may_be_value |= entry.may_be_value;
        }
        if at < phrase_end {
            continue;
        }
        let phrase = entry.and_then(|entry| entry.phrases(&tokens[at..]).find(|phrase| phrase.is_whole));
        let (len, &Phrase { mut cues, actions, root, .. }) =
            (phrase.map_or(1, Phrase::len), phrase.unwrap_or(&unknown));
        let token = &mut tokens[at];
        cues |= if token.kind == TokenKind::Digits { Cues::VALUE } else { Cues::empty() };
        (token.cues, token.actions, token.root, token.phrase_len) = (cues, actions, root.unwrap_or(0), len as u8);
        let inherited = if cues.intersects(Cues::EMPTY_WORD) { Cues::FILLER } else { Cues::empty() };
        phrase_end = at + len;
        for inner in &mut tokens[at + 1..phrase_end] {
            (inner.cues, inner.phrase_len) = (inherited, 0);
        }
        all |= cues;
    }
    all
}
