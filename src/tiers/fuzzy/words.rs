//! Reads a sentence for the classifier: mends its typos, and finds its keywords and list values.

use std::borrow::Cow;

use super::classifier::{Classifier, Unit, UnitKind, Word, words_and_pairs};
use crate::analysis::Analysis;
use crate::grammar::{Hit, ListId, Phrases};
use crate::text::{Sentence, Span, TokenKind, Tolerance, hash_pair, hash_text, mended_word};

pub struct Words<'a> {
    pub analysis: &'a Analysis<'a>,
    /// List values, mended ones too.
    pub hits: Cow<'a, [Hit]>,
    /// Tokens read as other words.
    pub mended: Vec<(usize, &'a str)>,
    /// Tokens of a list value that no example holds, which should not count as unknown words.
    listed: Vec<usize>,
    tags: Vec<Unit>,
}

impl<'a> Words<'a> {
    /// The sentence as it stands, for training.
    pub fn exact(analysis: &'a Analysis<'a>, keywords: &Phrases<usize>) -> Self {
        let mut words = Self::plain(analysis);
        words.tag(&analysis.sentence, keywords);
        words
    }

    /// The same without tags, so that what is learned from it does not depend on the registry.
    pub fn plain(analysis: &'a Analysis<'a>) -> Self {
        Self { analysis, hits: analysis.hits().into(), mended: Vec::new(), listed: Vec::new(), tags: Vec::new() }
    }

    pub fn mended(analysis: &'a Analysis<'a>, keywords: &Phrases<usize>, classifier: &'a Classifier) -> Self {
        let (sentence, exact) = (&analysis.sentence, analysis.hits());
        let mut words = Self::plain(analysis);

        let is_known = |index: usize| classifier.knows(sentence.tokens[index].hash);
        let is_word = |index: usize| match sentence.tokens[..=index] {
            [.., ref before, ref own] if own.kind == TokenKind::Han => {
                classifier.knows(hash_pair(before.hash, own.hash))
            }
            _ => is_known(index),
        };
        let mut near = analysis.context.lists.find_mended(sentence, &is_word);
        if !near.is_empty() {
            let reach = reach(exact, sentence);
            near.retain(|hit| hit.span.is_none_or(|span| reach.get(span.start) < Some(&span.end)));
            words.hits.to_mut().extend(near);
        }
        let reach = reach(&words.hits, sentence);
        for (index, token) in sentence.tokens.iter().enumerate().filter(|(index, _)| !is_known(*index)) {
            if reach.get(index).is_some_and(|end| *end > index) {
                words.listed.push(index);
            } else if token.kind == TokenKind::Word {
                words
                    .mended
                    .extend(classifier.speller.mend(sentence, index, Tolerance::EVIDENCE).map(|word| (index, word)));
            }
        }
        let is_loose = |index: usize| {
            !is_word(index) && sentence.tokens[index].is_han() && reach.get(index).is_none_or(|end| *end < index)
        };
        let misheard = (1..sentence.tokens.len())
            .filter(|second| is_loose(*second))
            .filter_map(|second| classifier.speller.mend_sound(sentence, second));
        // A character that makes a known word with its other neighbour is meant as it is.
        words.mended.extend(
            misheard
                .filter(|(at, _)| !is_word(*at) || *at == 0)
                .filter(|(at, _)| at + 1 == sentence.tokens.len() || !is_word(at + 1)),
        );
        words.mended.sort_unstable();
        words.mended.dedup_by_key(|(at, _)| *at);
        let respelled = (!words.mended.is_empty() && !keywords.is_empty()).then(|| sentence.respelled(&words.mended));
        let respelled =
            respelled.as_deref().map(Sentence::new).filter(|other| other.tokens.len() == sentence.tokens.len());
        words.tag(respelled.as_ref().unwrap_or(sentence), keywords);
        words
    }

    fn tag(&mut self, sentence: &Sentence, keywords: &Phrases<usize>) {
        for (bytes, tools) in keywords.find(&sentence.plain) {
            if let Some(span) = sentence.whole_words(bytes) {
                self.tags.extend(tools.iter().map(|tool| Unit::keyword(*tool, span)));
            }
        }
        let values = self.hits.iter().filter(|hit| hit.list != ListId::SKIP_WORDS);
        self.tags.extend(values.filter_map(|hit| Some(Unit::list(hit.list.0, hit.span?))));
    }

    /// What the classifier sees of `span`, with the words of `hidden` left out.
    pub fn units(&self, span: Span, hidden: &[Span]) -> Vec<Unit> {
        let sentence = &self.analysis.sentence;
        let mut units = Vec::with_capacity(4 * span.len() + 1 + self.tags.len());
        let read = |index: usize| match mended_word(&self.mended, index) {
            _ if hidden.iter().any(|span| span.has(index)) || self.listed.binary_search(&index).is_ok() => Word::Hidden,
            Some(word) => Word::Mended(hash_text(word)),
            None => Word::Own,
        };
        words_and_pairs(sentence, span, read, |unit| units.push(unit));
        units.extend(self.tags.iter().filter(|tag| {
            span.covers(tag.span)
                && !hidden.iter().any(|span| span.overlaps(tag.span) && (tag.kind, tag.span) != (UnitKind::List, *span))
        }));
        units
    }
}

/// For each token, the furthest end of the hits that start there or before. Empty if there are none.
fn reach(hits: &[Hit], sentence: &Sentence) -> Vec<usize> {
    let mut reach = vec![0; if hits.is_empty() { 0 } else { sentence.tokens.len() }];
    hits.iter().filter_map(|hit| hit.span).for_each(|span| reach[span.start] = reach[span.start].max(span.end));
    (1..reach.len()).for_each(|index| reach[index] = reach[index].max(reach[index - 1]));
    reach
}
