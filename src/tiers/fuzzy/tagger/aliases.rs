//! Finds the words that a tool has learned to stand for a value.

use foldhash::HashMap;
use serde_json::Value;
use smallvec::SmallVec;

use crate::args::{Given, Mention};
use crate::catalog::aliases::{Alias, LONGEST_ALIAS};
use crate::text::{Cues, Sentence, Span, hash_pair};

/// By their words.
#[derive(Debug, Default)]
pub struct Aliases(HashMap<u64, SmallVec<[Alias; 1]>>);

impl Aliases {
    pub fn new(aliases: &[Alias]) -> Self {
        let mut by_words = HashMap::<_, SmallVec<_>>::default();
        aliases.iter().for_each(|alias| by_words.entry(alias.words).or_default().push(alias.clone()));
        Self(by_words)
    }

    /// Each alias in `within`, with its param, unless it lies inside a longer one.
    pub fn find(&self, sentence: &Sentence, within: Span) -> Vec<(usize, Mention<'_>)> {
        let mut found = Vec::new();
        for start in within.indices().filter(|_| !self.0.is_empty()) {
            let mut words = 0;
            for end in start + 1..=within.end.min(start + LONGEST_ALIAS) {
                words = hash_pair(words, sentence.tokens[end - 1].hash);
                let span = Span::new(start, end);
                let own = self.0.get(&words).into_iter().flatten().filter(|alias| !alias.is_spelling);
                found.extend(
                    own.map(|alias| (alias.param, Mention { span, given: Given::Json(&alias.value), weak: false })),
                );
            }
        }
        let spans: SmallVec<[Span; 8]> = found.iter().map(|(_, mention)| mention.span).collect();
        found.retain(|(_, own)| spans.iter().all(|other| *other == own.span || !other.covers(own.span)));
        found
    }

    /// The value that the text of `span` is a spelling of.
    pub fn respelled(&self, param: usize, sentence: &Sentence, span: Span) -> Option<&Value> {
        let mut own = self.0.get(&sentence.key(span))?.iter();
        own.find(|alias| alias.param == param).map(|alias| &alias.value)
    }
}

/// "No pets" does not say what "pets" does.
pub fn is_negated(sentence: &Sentence, alias: Span) -> bool {
    let before = std::iter::successors(sentence.phrase_before(alias.start), |at| sentence.phrase_before(*at));
    let mut near = before.take(3).take_while(|at| !sentence.tokens[*at].is_pause());
    near.any(|at| sentence.has(at, Cues::NEGATION | Cues::EXCEPTION))
}
