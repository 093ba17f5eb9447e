//! The words of a clause that may say what to do.

use smallvec::SmallVec;

use super::{Analysis, Clause, Marks};
use crate::text::{Actions, Cues, Sentence, Span, Token};

pub type Verbs = SmallVec<[Verb; 2]>;

#[derive(Clone, Copy, Debug)]
pub struct Verb {
    pub span: Span,
    /// A particle that belongs to it, further on.
    pub particle: Option<usize>,
    pub actions: Actions,
    pub root: u64,
}

impl Verb {
    /// The phrase at token `at`, taken as a verb. It has no actions if it is none.
    pub fn at(sentence: &Sentence, at: usize) -> Self {
        Self {
            span: sentence.phrase_at(at),
            particle: None,
            actions: sentence.tokens[at].actions,
            root: sentence.root(at),
        }
    }

    pub fn has(&self, at: usize) -> bool {
        self.span.has(at) || self.particle == Some(at)
    }
}

fn is_verb(analysis: &Analysis, at: usize) -> bool {
    !analysis.sentence.tokens[at].actions.is_empty() && !analysis.marks(at).intersects(Marks::QUOTED | Marks::TYPED)
}

impl Clause {
    /// An English order opens with its verb; a Chinese one has it anywhere.
    pub fn verbs(&self, analysis: &Analysis) -> Verbs {
        let sentence = &analysis.sentence;
        if self.core.indices().any(|at| sentence.is_han(at)) {
            return self.core.indices().filter(|at| is_verb(analysis, *at)).map(|at| Verb::at(sentence, at)).collect();
        }
        // "Mind sending it", but not "booking number".
        let is_order =
            |at: usize| sentence.tokens[at].is_imperative() || self.is_announced() && sentence.has(at, Cues::GERUND);
        let first = self.first_word(analysis).filter(|at| is_verb(analysis, *at) && is_order(*at));
        let first = first.map(|at| Verb::at(sentence, at)).filter(|verb| sentence.is_word_edge(verb.span.end));
        // "It needs to be cancelled".
        let is_wanted = || self.is_announced() || self.core.indices().any(|at| sentence.has(at, Cues::REQUEST));
        let is_causative = first.map_or_else(is_wanted, |first| first.actions.contains(Actions::LIGHT));
        let result = is_causative.then(|| self.result(analysis)).flatten();
        result
            .or_else(|| first.map(|verb| self.with_particle(sentence, verb, &sentence.tokens[verb.span.start])))
            .into_iter()
            .collect()
    }

    /// The last word of "get the bill paid" and "I want it cancelled".
    fn result(&self, analysis: &Analysis) -> Option<Verb> {
        let sentence = &analysis.sentence;
        let is_result = |&at: &usize| {
            let (before, next) = (&sentence.tokens[at - 1], sentence.phrase_at(at).end);
            let follows_object = !before.has(Cues::SUBJECT)
                && (!before.has(Cues::DETERMINER | Cues::PREPOSITION) || before.has(Cues::REFERENCE));
            let has_no_noun =
                next >= self.core.end || !sentence.is_content(next) || analysis.marks(at + 1).contains(Marks::TYPED);
            sentence.has(at, Cues::PAST) && is_verb(analysis, at) && follows_object && has_no_noun
        };
        self.core.indices().skip(2).find(is_result).map(|at| Verb::at(sentence, at))
    }

    /// The verb that the mistyped word at `at` is, once it is read as `word`.
    pub fn mended_verb(&self, sentence: &Sentence, at: usize, word: &str) -> Option<Verb> {
        let mended = Sentence::new(word);
        let head = mended.tokens.first().filter(|head| !head.actions.is_empty())?;
        Some(self.with_particle(sentence, Verb { span: Span::at(at), ..Verb::at(&mended, 0) }, head))
    }

    /// "Send it back" is "send back". Before a noun the word is a preposition: "put milk on the list".
    fn with_particle(&self, sentence: &Sentence, verb: Verb, head: &Token) -> Verb {
        let precedes_noun = |at: usize| {
            at + 1 < self.core.end
                && (sentence.is_content(at + 1) || sentence.has(at + 1, Cues::DETERMINER | Cues::REFERENCE))
        };
        let particles =
            (verb.span.start + 1..self.core.end).filter(|at| sentence.has(*at, Cues::PARTICLE) && !precedes_noun(*at));
        let parted = particles.rev().find_map(|at| {
            let (actions, root) = head.with_particle(&sentence.tokens[at])?;
            Some(Verb { particle: Some(at), actions, root, ..verb })
        });
        parted.unwrap_or(verb)
    }
}
