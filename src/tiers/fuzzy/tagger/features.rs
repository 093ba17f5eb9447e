//! What the tagger sees of each token and of each run of tokens.

use super::gazetteer::{Gazetteer, extend_value};
use crate::analysis::Analysis;
use crate::args::Mention;
use crate::grammar::Hit;
use crate::text::{Cues, Span, TokenKind, hash_pair, hash_text};

/// The longest free text that can be found.
pub const LONGEST: usize = 48;
/// The name under which a tool's gazetteer counts the words outside its arguments.
pub const FRAME: u32 = 0;

#[derive(Clone, Copy)]
pub struct Feature {
    pub key: u64,
    pub token: u16,
    /// The token whose very word this feature names, if it does.
    pub about: Option<u16>,
}

/// Everything about one sentence that the model's weights apply to.
#[derive(Default)]
pub struct Observed {
    pub tokens: Vec<Feature>,
    /// Features of whole spans, sorted.
    pub spans: Vec<(Span, u64)>,
    /// For each token, whether free text may start there, and whether it may end there.
    pub edges: Vec<(bool, bool)>,
    /// Spans that a label with a list or type may take.
    pub closed: Vec<(Span, usize)>,
}

/// Numbers the kinds of one token's features as they are added.
struct TokenFeatures<'a> {
    all: &'a mut Vec<Feature>,
    token: usize,
    kind: u64,
}

impl TokenFeatures<'_> {
    /// `about` is the offset of the token whose word the keys name.
    #[inline(always)]
    fn add(&mut self, about: Option<isize>, keys: impl IntoIterator<Item = u64>) {
        self.kind += 1;
        let (token, about) = (self.token as u16, about.map(|offset| self.token.wrapping_add_signed(offset) as u16));
        self.all.extend(keys.into_iter().map(|key| Feature { key: hash_pair(self.kind, key), token, about }));
    }
}

pub struct Observer<'a> {
    pub values: &'a Gazetteer,
    pub frame: &'a Gazetteer,
    /// What the sentence itself added to them, in training.
    pub own: Option<&'a Gazetteer>,
}

impl Observer<'_> {
    /// Tokens are counted from the start of `span`.
    pub fn observe(
        &self,
        analysis: &Analysis,
        span: Span,
        hits: &[Hit],
        mended: &[(usize, &str)],
        mentions: &[(usize, Mention)],
    ) -> Observed {
        let (sentence, tokens) = (&analysis.sentence, &analysis.sentence.tokens[span.indices()]);
        let (base, inside) = (span.start, |other: Span| other.shifted(-(span.start as isize)));
        let mut words: Vec<_> = tokens.iter().map(|token| token.hash).collect();
        for (index, word) in mended
            .iter()
            .filter(|(index, word)| span.has(*index) && self.frame.seen(hash_text(word), None).next().is_some())
        {
            words[index - base] = hash_text(word);
        }
        let shapes: Vec<_> = span.indices().map(|index| shape(analysis, index)).collect();
        let framing: Vec<_> = words
            .iter()
            .map(|word| self.frame.seen(*word, self.own).next().map_or(0, |(_, count)| 1 + count.ilog(3).min(3)).into())
            .collect();
        let turns = sentence.turns_back();
        let mut observed = Observed { tokens: Vec::with_capacity(32 * tokens.len()), ..Observed::default() };
        for index in 0..tokens.len() {
            let near =
                |of: &[u64], offset: isize| of.get(index.wrapping_add_signed(offset)).copied().unwrap_or(u64::MAX);
            let word = |offset: isize| near(&words, offset);
            let mut features = TokenFeatures { all: &mut observed.tokens, token: index, kind: 0 };
            let text = sentence.word(base + index);
            let affixes =
                [&text[..text.floor_char_boundary(3)], &text[text.ceil_char_boundary(text.len().saturating_sub(3))..]];
            let single = [
                (None, 0),
                (Some(0), word(0)),
                (Some(-1), word(-1)),
                (Some(1), word(1)),
                (Some(-2), word(-2)),
                (Some(2), word(2)),
                (Some(0), hash_pair(word(-1), word(0))),
                (Some(0), hash_pair(word(0), word(1))),
                (Some(-1), hash_pair(word(-2), word(-1))),
                (Some(1), hash_pair(word(1), word(2))),
                (Some(0), hash_text(affixes[0])),
                (Some(0), hash_text(affixes[1])),
                (None, near(&shapes, 0)),
                (None, hash_pair(near(&shapes, -1), near(&shapes, 0))),
                (None, hash_pair(near(&shapes, 0), near(&shapes, 1))),
                (None, near(&framing, 0)),
                (None, hash_pair(near(&framing, -1), near(&framing, 0))),
                (None, hash_pair(near(&framing, 0), near(&framing, 1))),
                (Some(-1), hash_pair(word(-1), near(&shapes, 0))),
            ];
            single.into_iter().for_each(|(about, key)| features.add(about, [key]));
            let seen = |key: u64| {
                self.values.seen(key, self.own).map(|(name, count)| hash_pair(name.into(), (count > 2).into()))
            };
            features.add(Some(0), seen(word(0)));
            features.add(Some(0), seen(!hash_pair(word(-1), word(0))));
            features.add(Some(0), seen(!hash_pair(word(0), word(1))));
            // The nearest word of the tool's own on each side says whose argument this is.
            let is_frame = |at: &usize| {
                framing[*at] > 1 && tokens[*at].is_alphanumeric() && !tokens[*at].cues.contains(Cues::DETERMINER)
            };
            features.add(None, [(0..index).rev().find(is_frame).map_or(0, |at| words[at])]);
            features.add(None, [(index + 1..tokens.len()).find(is_frame).map_or(0, |at| words[at])]);
            let frames = self
                .values
                .seen(!words[index], self.own)
                .map(|(_, count)| hash_pair(count.ilog(4).into(), framing[index].min(1)));
            features.add(None, frames);
            let in_values = self.values.seen(words[index], self.own).map(|(_, count)| count).sum::<u32>();
            features.add(Some(0), [hash_pair((in_values + 1).ilog(3).into(), framing[index])]);
            let values = analysis.value_at(base + index);
            features.add(None, values.map(|found| found.value.reader().map_or(9, |reader| reader as u64)));
            features.add(
                None,
                hits.iter()
                    .filter(|hit| hit.span.is_some_and(|span| span.has(base + index)))
                    .map(|hit| hit.list.0.into()),
            );

            // In a dialogue, who said it and when counts as much as the words do.
            let turn = turns
                .get(base + index)
                .map(|back| hash_pair((*back).into(), sentence.tokens[0].is_alphanumeric().into()));
            features.add(None, turn);
            features.add(None, turn.map(|turn| hash_pair(turn, near(&shapes, 0))));
            features.add(Some(-1), turn.map(|turn| hash_pair(turn, word(-1))));

            let solid = !tokens[index].is_pause();
            observed
                .edges
                .push((solid && sentence.is_word_edge(base + index), solid && sentence.is_word_edge(base + index + 1)));
            let mut value = 0;
            for end in index + 1..=tokens.len().min(index + 12) {
                // A value that was seen has only words that were.
                if self.values.seen(tokens[end - 1].hash, None).next().is_none() {
                    break;
                }
                value = extend_value(value, tokens[end - 1].hash);
                let names =
                    self.values.seen(value, self.own).map(|(name, _)| hash_pair(name.into(), (end - index > 1).into()));
                observed.spans.extend(names.map(|key| (Span::new(index, end), key)));
            }
        }
        // Which list value or date it is says nothing of its param: staging can be source or target.
        let is_closed = |token: usize| mentions.iter().any(|(_, mention)| !mention.weak && mention.span.has(token));
        let closed: Vec<_> = span.indices().map(is_closed).collect();
        observed.tokens.retain(|feature| feature.about.and_then(|about| closed.get(usize::from(about))) != Some(&true));
        observed.spans.retain(|(span, _)| !span.indices().all(|token| closed[token]));
        observed.spans.extend(
            analysis
                .values()
                .iter()
                .filter(|found| span.covers(found.span))
                .map(|found| (inside(found.span), found.value.reader().map_or(9, |reader| reader as u64) + 1000)),
        );
        observed.spans.sort_unstable();
        observed.closed = mentions.iter().map(|(label, mention)| (inside(mention.span), *label)).collect();
        observed
    }
}

/// The kind of token, its capitals, and whether it is one of the language's small words.
fn shape(analysis: &Analysis, index: usize) -> u64 {
    let token = &analysis.sentence.tokens[index];
    let written = &analysis.sentence.original[token.origin()];
    match token.kind {
        TokenKind::Word if index > 0 && written.starts_with(char::is_uppercase) => {
            1 + u64::from(written.len() > 1 && written.ends_with(char::is_uppercase))
        }
        TokenKind::Word | TokenKind::Han if token.cues.contains(Cues::PREPOSITION) => 3,
        TokenKind::Word | TokenKind::Han if !token.is_content() => 4,
        TokenKind::Word => 5,
        TokenKind::Han => 6,
        TokenKind::Digits => 7 + u64::from(written.len() == 4),
        TokenKind::Symbol(_) => 9,
        TokenKind::Pause(_) => 10,
    }
}
