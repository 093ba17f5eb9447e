//! Reads a sentence for the classifier: mends its typos, and finds its keywords and list values.

use std::borrow::Cow;

use super::classifier::{Classifier, Unit, UnitKind, Word, words_and_pairs};
use crate::args::Utterance;
use crate::grammar::{Hit, ListId, Phrases};
use crate::text::{Sentence, Span, TokenKind, Tolerance, hash_pair, hash_text};

pub struct Evidence<'a> {
    pub utterance: &'a Utterance<'a>,
    /// List values, mended ones too.
    pub hits: Cow<'a, [Hit]>,
    /// Tokens read as other words.
    pub mended: Vec<(usize, &'a str)>,
    /// Tokens of a list value that no example holds, which should not count as unknown words.
    listed: Vec<usize>,
    tags: Vec<Unit>,
}

impl<'a> Evidence<'a> {
    /// The sentence as it stands, for training.
    pub fn exact(utterance: &'a Utterance<'a>, keywords: &Phrases<usize>) -> Self {
        let mut evidence =
            Self { utterance, hits: utterance.hits().into(), mended: Vec::new(), listed: Vec::new(), tags: Vec::new() };
        evidence.tag(&utterance.sentence, keywords);
        evidence
    }

    pub fn mended(utterance: &'a Utterance<'a>, keywords: &Phrases<usize>, classifier: &'a Classifier) -> Self {
        let (sentence, exact) = (&utterance.sentence, utterance.hits());
        let mut evidence =
            Self { utterance, hits: exact.into(), mended: Vec::new(), listed: Vec::new(), tags: Vec::new() };
        let is_listed =
            |hits: &[Hit], index: usize| hits.iter().any(|hit| hit.span.is_some_and(|span| span.has(index)));
        let is_known = |index: usize| classifier.knows(sentence.tokens[index].hash);
        let is_word = |index: usize| match sentence.tokens[..=index] {
            [.., ref before, ref own] if own.kind == TokenKind::Han => {
                classifier.knows(hash_pair(before.hash, own.hash))
            }
            _ => is_known(index),
        };
        let mut near = utterance.context.lists.find_mended(sentence, &is_word);
        near.retain(|hit| {
            !exact.iter().any(|other| other.span.zip(hit.span).is_some_and(|(other, own)| other.covers(own)))
        });
        if !near.is_empty() {
            evidence.hits.to_mut().extend(near);
        }
        for (index, token) in sentence.tokens.iter().enumerate().filter(|(index, _)| !is_known(*index)) {
            if is_listed(&evidence.hits, index) {
                evidence.listed.push(index);
            } else if token.kind == TokenKind::Word {
                evidence
                    .mended
                    .extend(classifier.speller.mend(sentence, index, Tolerance::EVIDENCE).map(|word| (index, word)));
            }
        }
        let respelled =
            (!evidence.mended.is_empty() && !keywords.is_empty()).then(|| sentence.respelled(&evidence.mended));
        let respelled =
            respelled.as_deref().map(Sentence::new).filter(|other| other.tokens.len() == sentence.tokens.len());
        evidence.tag(respelled.as_ref().unwrap_or(sentence), keywords);
        evidence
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

    /// What the classifier sees, with the words of `hidden` left out.
    pub fn units(&self, hidden: &[Span]) -> Vec<Unit> {
        let sentence = &self.utterance.sentence;
        let mut units = Vec::with_capacity(4 * sentence.tokens.len() + 1 + self.tags.len());
        let read = |index: usize| match self.mended.iter().find(|(at, _)| *at == index) {
            _ if hidden.iter().any(|span| span.has(index)) || self.listed.contains(&index) => Word::Hidden,
            Some((_, word)) => Word::Mended(hash_text(word)),
            None => Word::Own,
        };
        words_and_pairs(sentence, read, |unit| units.push(unit));
        units.extend(self.tags.iter().filter(|tag| {
            !hidden.iter().any(|span| span.overlaps(tag.span) && (tag.kind, tag.span) != (UnitKind::List, *span))
        }));
        units
    }
}
