//! What the tagger sees of each token and of each run of tokens.

use super::gazetteer::{Gazetteer, Seen, extend_value};
use crate::analysis::Analysis;
use crate::args::Mention;
use crate::grammar::Hit;
use crate::text::{Cues, Span, TokenKind, hash_pair, hash_text, mended_word};
use crate::values::Found;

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
    looks: &'a [Look<'a>],
    token: usize,
    kind: u64,
}

impl TokenFeatures<'_> {
    /// `about` is the offset of the token whose word the keys name.
    #[inline(always)]
    fn add(&mut self, about: Option<isize>, keys: impl IntoIterator<Item = u64>) {
        self.kind += 1;
        let about = about.map(|offset| self.token.wrapping_add_signed(offset));
        // Which list value or date it is says nothing of its param: staging can be source or target.
        if about.and_then(|about| self.looks.get(about)).is_some_and(|look| look.is_closed) {
            return;
        }
        for key in keys {
            let (key, about) = (hash_pair(self.kind, key), about.map(|about| about as u16));
            self.all.push(Feature { key, token: self.token as u16, about });
        }
    }
}

/// What is worked out once for a token, and serves its neighbours' features too.
#[derive(Clone, Copy)]
struct Look<'a> {
    word: u64,
    shape: u64,
    /// How common the word is around the tool's arguments, from 0 to 4.
    framing: u64,
    /// It is part of a list value or a typed value.
    is_closed: bool,
    /// The params whose values have had the word, and have had it after the word before.
    in_values: Seen<'a>,
    pair_in_values: Seen<'a>,
}

impl Look<'_> {
    /// Stands for what lies past either end.
    const BEYOND: Self = Self {
        word: u64::MAX,
        shape: u64::MAX,
        framing: u64::MAX,
        is_closed: false,
        in_values: Seen::NEVER,
        pair_in_values: Seen::NEVER,
    };
}

pub struct Observer<'a> {
    pub values: &'a Gazetteer,
    pub frame: &'a Gazetteer,
    /// What the sentence itself added to them, in training.
    pub own: Option<&'a Gazetteer>,
}

impl<'a> Observer<'a> {
    /// Tokens are counted from the start of `span`.
    pub fn observe(
        &self,
        analysis: &Analysis,
        span: Span,
        hits: &[Hit],
        mended: &[(usize, &str)],
        mentions: &[(usize, Mention)],
    ) -> Observed {
        let (sentence, looks) = (&analysis.sentence, self.looks(analysis, span, mended, mentions));
        let edges = |at: usize| {
            let is_solid = !sentence.tokens[at].is_pause();
            (is_solid && sentence.is_word_edge(at), is_solid && sentence.is_word_edge(at + 1))
        };
        let inside = |other: Span| other.shifted(-(span.start as isize));
        Observed {
            tokens: self.token_features(analysis, span, hits, &looks),
            spans: self.span_features(analysis, span, &looks),
            edges: span.indices().map(edges).collect(),
            closed: mentions.iter().map(|(label, mention)| (inside(mention.span), *label)).collect(),
        }
    }

    fn looks(
        &self,
        analysis: &Analysis,
        span: Span,
        mended: &[(usize, &str)],
        mentions: &[(usize, Mention)],
    ) -> Vec<Look<'a>> {
        let mut before = Look::BEYOND.word;
        let look = |at: usize| {
            let mend = mended_word(mended, at).map(hash_text).filter(|word| self.frame.seen(*word, None).is_ever());
            let word = mend.unwrap_or(analysis.sentence.tokens[at].hash);
            let framing =
                self.frame.seen(word, self.own).names().next().map_or(0, |(_, count)| 1 + count.ilog(3).min(3));
            Look {
                word,
                shape: shape(analysis, at),
                framing: framing.into(),
                is_closed: mentions.iter().any(|(_, mention)| !mention.weak && mention.span.has(at)),
                in_values: self.values.seen(word, self.own),
                pair_in_values: self.values.seen(!hash_pair(std::mem::replace(&mut before, word), word), self.own),
            }
        };
        span.indices().map(look).collect()
    }

    fn token_features(&self, analysis: &Analysis, span: Span, hits: &[Hit], looks: &[Look]) -> Vec<Feature> {
        let (sentence, tokens) = (&analysis.sentence, &analysis.sentence.tokens[span.indices()]);
        let (turns, mut all) = (sentence.turns_back(), Vec::with_capacity(32 * tokens.len()));
        let is_frame = |at: &usize| {
            looks[*at].framing > 1 && tokens[*at].is_alphanumeric() && !tokens[*at].cues.contains(Cues::DETERMINER)
        };
        for (index, at) in span.indices().enumerate() {
            let near = |offset: isize| looks.get(index.wrapping_add_signed(offset)).unwrap_or(&Look::BEYOND);
            let (far_before, before, own, after, far_after) = (near(-2), near(-1), near(0), near(1), near(2));
            let (text, mut features) =
                (sentence.word(at), TokenFeatures { all: &mut all, looks, token: index, kind: 0 });
            features.add(None, [0]);
            features.add(Some(0), [own.word]);
            features.add(Some(-1), [before.word]);
            features.add(Some(1), [after.word]);
            features.add(Some(-2), [far_before.word]);
            features.add(Some(2), [far_after.word]);
            features.add(Some(0), [hash_pair(before.word, own.word)]);
            features.add(Some(0), [hash_pair(own.word, after.word)]);
            features.add(Some(-1), [hash_pair(far_before.word, before.word)]);
            features.add(Some(1), [hash_pair(after.word, far_after.word)]);
            features.add(Some(0), [hash_text(&text[..text.floor_char_boundary(3)])]);
            features.add(Some(0), [hash_text(&text[text.ceil_char_boundary(text.len().saturating_sub(3))..])]);
            features.add(None, [own.shape]);
            features.add(None, [hash_pair(before.shape, own.shape)]);
            features.add(None, [hash_pair(own.shape, after.shape)]);
            features.add(None, [own.framing]);
            features.add(None, [hash_pair(before.framing, own.framing)]);
            features.add(None, [hash_pair(own.framing, after.framing)]);
            features.add(Some(-1), [hash_pair(before.word, own.shape)]);
            for seen in [own.in_values, own.pair_in_values, after.pair_in_values] {
                features.add(Some(0), seen.names().map(|(name, count)| hash_pair(name.into(), (count > 2).into())));
            }
            // The nearest word of the tool's own on each side says whose argument this is.
            features.add(None, [(0..index).rev().find(is_frame).map_or(0, |at| looks[at].word)]);
            features.add(None, [(index + 1..tokens.len()).find(is_frame).map_or(0, |at| looks[at].word)]);
            let in_any_frame = self.values.seen(!own.word, self.own).names();
            features.add(None, in_any_frame.map(|(_, count)| hash_pair(count.ilog(4).into(), own.framing.min(1))));
            let in_values = own.in_values.names().map(|(_, count)| count).sum::<u32>();
            features.add(Some(0), [hash_pair((in_values + 1).ilog(3).into(), own.framing)]);
            features.add(None, analysis.value_at(at).map(kind_of));
            let listing = hits.iter().filter(|hit| hit.span.is_some_and(|span| span.has(at)));
            features.add(None, listing.map(|hit| hit.list.0.into()));

            // In a dialogue, who said it and when counts as much as the words do.
            if let Some(back) = turns.get(at) {
                let turn = hash_pair((*back).into(), sentence.tokens[0].is_alphanumeric().into());
                features.add(None, [turn]);
                features.add(None, [hash_pair(turn, own.shape)]);
                features.add(Some(-1), [hash_pair(turn, before.word)]);
            }
        }
        all
    }

    /// The runs of tokens that an example has as a value, or that a type reads.
    fn span_features(&self, analysis: &Analysis, span: Span, looks: &[Look]) -> Vec<(Span, u64)> {
        const LONGEST_KNOWN: usize = 12;
        let mut features = Vec::new();
        for start in 0..looks.len() {
            let mut value = 0;
            // A value that was seen has only words that were.
            let ends = start + 1..=looks.len().min(start + LONGEST_KNOWN);
            for end in ends.take_while(|end| looks[end - 1].in_values.is_ever()) {
                value = extend_value(value, analysis.sentence.tokens[span.start + end - 1].hash);
                if !looks[start..end].iter().all(|look| look.is_closed) {
                    let (run, names) = (Span::new(start, end), self.values.seen(value, self.own).names());
                    features.extend(names.map(|(name, _)| (run, hash_pair(name.into(), (run.len() > 1).into()))));
                }
            }
        }
        let typed = analysis.values().iter().filter(|found| span.covers(found.span));
        features.extend(typed.map(|found| (found.span.shifted(-(span.start as isize)), kind_of(found) + 1000)));
        features.sort_unstable();
        features
    }
}

fn kind_of(found: &Found) -> u64 {
    found.value.reader().map_or(9, |reader| reader as u64)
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
