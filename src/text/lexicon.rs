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

    #[inline]
    pub fn starts(&self, tokens: &[Token]) -> bool {
        self.len() <= tokens.len() && self.rest.iter().zip(&tokens[1..]).all(|(hash, token)| *hash == token.hash)
    }
}

/// The phrases that one token starts, longest first.
#[derive(Default)]
struct Entry {
    phrases: Vec<Phrase>,
    kinds: u64,
    may_be_value: bool,
    /// The cues and sides of the token on its own, and how many longer phrases come before those.
    alone: (Cues, Polarity),
    longer: usize,
}

static LEXICON: LazyLock<HashMap<u64, Entry>> = LazyLock::new(|| {
    let mut lexicon = HashMap::<u64, Entry>::default();
    for &(meaning, phrases) in language::ALL.iter().flat_map(|language| language.words) {
        for phrase in phrases.split('|').map(str::trim) {
            // People drop apostrophes, but "I'll" and "we're" would then be other words.
            let bare = phrase.replace('\'', "");
            let bare = (bare != phrase && !language::NEEDS_APOSTROPHE.contains(&bare.as_str())).then_some(&*bare);
            for spelling in [Some(phrase), bare].into_iter().flatten() {
                let (tokens, _) = tokenize(spelling);
                let rest = tokens[1..].iter().map(|token| token.hash).collect();
                lexicon.entry(tokens[0].hash).or_default().phrases.push(Phrase { rest, meaning, cues: meaning.cues() });
            }
        }
    }
    for entry in lexicon.values_mut() {
        entry.phrases.sort_by_key(|phrase| Reverse(phrase.len()));
        entry.longer = entry.phrases.partition_point(|phrase| phrase.len() > 1);
        entry.alone = signals(&entry.phrases[entry.longer..]);
        entry.may_be_value = entry.phrases.iter().any(|phrase| phrase.cues.contains(Cues::VALUE));
        let valued =
            entry.phrases.iter().filter(|phrase| !matches!(phrase.meaning, Meaning::Cue(_) | Meaning::Side(_)));
        entry.kinds = valued.fold(0, |kinds, phrase| kinds | phrase.meaning.kind());
    }
    lexicon
});

/// The phrases that `tokens` start with, longest first.
pub(super) fn phrases_at(tokens: &[Token]) -> impl Iterator<Item = &'static Phrase> {
    let candidates = tokens.first().map_or(&[][..], |first| first.phrases);
    candidates.iter().filter(move |phrase| phrase.starts(tokens))
}

fn signals<'a>(phrases: impl IntoIterator<Item = &'a Phrase>) -> (Cues, Polarity) {
    phrases.into_iter().fold(Default::default(), |(cues, polarity), phrase| {
        (cues | phrase.cues, if let Meaning::Side(side) = phrase.meaning { polarity.with(side) } else { polarity })
    })
}

/// Marks the longest phrases from left to right, and returns all their cues.
pub(super) fn annotate(tokens: &mut [Token]) -> Cues {
    let lexicon = &*LEXICON;
    let (mut phrase_end, mut all) = (0, Cues::empty());
    for at in 0..tokens.len() {
        let (mut len, (mut cues, mut polarity)) = (1, <(Cues, Polarity)>::default());
        if let Some(entry) = lexicon.get(&tokens[at].hash) {
            (tokens[at].phrases, tokens[at].kinds) = (&entry.phrases, entry.kinds);
            tokens[at].may_be_value |= entry.may_be_value;
            let mut longer = entry.phrases[..entry.longer]
                .iter()
                .filter(|phrase| !phrase.meaning.is_only_sought() && phrase.starts(&tokens[at..]))
                .peekable();
            len = longer.peek().map_or(1, |longest| longest.len());
            (cues, polarity) =
                if len == 1 { entry.alone } else { signals(longer.take_while(|phrase| phrase.len() == len)) };
        }
        if at < phrase_end {
            continue;
        }
        cues.set(Cues::VALUE, cues.contains(Cues::VALUE) || tokens[at].kind == TokenKind::Digits);
        (tokens[at].cues, tokens[at].polarity, tokens[at].phrase_len) = (cues, polarity, len as u8);
        let inherited = if cues.intersects(Cues::EMPTY_WORD) { Cues::FILLER } else { Cues::empty() };
        phrase_end = at + len;
        for inner in &mut tokens[at + 1..phrase_end] {
            (inner.cues, inner.phrase_len) = (inherited, 0);
        }
        all |= cues;
    }
    all
}
