//! How a tool is usually asked for, learned from all that its entry says.

mod keys;
mod learn;
mod style;
mod usage;

use foldhash::{HashMap, HashSet};

pub(super) use keys::{frame, is_noun, negation, pair, telling_key};
pub(super) use style::{
    CLAUSAL, SMALL, Style, find_plain, find_verb, is_placeholder, length, only_verb, opens_with_verb,
};
pub(super) use usage::{ARGUMENT, EDGE, Usage, VERB};

use super::Command;
use crate::analysis::{Act, Acts, Analysis, Clause, Verb};
use crate::text::{Actions, Cues, Sentence, Span};
use crate::values::{Recurrence, Value};

#[derive(Debug, Default)]
pub struct Profile {
    /// The roots of its words, and pairs of Chinese characters, with how many of its examples have each.
    words: HashMap<u64, u16>,
    /// The [`frame`] of each example.
    pub(super) frames: HashSet<u64>,
    /// The roots of its verbs.
    pub(super) verbs: Vec<u64>,
    /// The classes that its verbs surely have, and those that they have in any sense.
    pub(super) actions: Actions,
    pub(super) loose_actions: Actions,
    pub(super) acts: Acts,
    /// Each [`negation`] in its examples.
    negations: Vec<u64>,
    /// The repeats that its examples leave out of their calls, as a tool does that is always daily.
    pub(super) repeats: Vec<Recurrence>,
    pub(super) params: Vec<Usage>,
    pub(super) habits: Habits,
    /// For a tool without examples, the words for what it acts on: as its name has them, and as its description does.
    objects: Vec<Vec<u64>>,
    pub(super) examples: usize,
    /// The share of its examples that have an unknown word when held out from the rest.
    novelty: f32,
    pub is_read_only: bool,
    /// From 0 to 1: how much unknown wording its examples show to be usual.
    pub tolerance: f32,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Habits: u8 {
        /// Some example has a number, or a time, that its call leaves out.
        const SPARE_NUMBER = 1;
        const SPARE_TIME = 1 << 1;
        /// Some example is nothing but values: 下一首.
        const BARE_VALUE = 1 << 2;
        /// Nearly all name their object, with a word that is no verb and no value.
        const NAMES_OBJECT = 1 << 3;
        /// Most ask or complain, so that a statement may be all that a user says.
        const CONVERSATIONAL = 1 << 4;
        /// It has keywords, and no sentences.
        const KEYWORDS_ALONE = 1 << 5;
        /// It has only a name and a description.
        const DESCRIPTION_ALONE = 1 << 6;
    }
}

impl Habits {
    pub(super) fn of_spare(value: &Value) -> Self {
        if matches!(value, Value::Number(_)) { Self::SPARE_NUMBER } else { Self::SPARE_TIME }
    }
}

/// Sets each tool's tolerance, from its own examples and from those of the tools beside it.
pub(super) fn set_tolerances(profiles: &mut [Profile]) {
    /// Tolerance grows between these numbers of examples.
    const FEW: f32 = 20.0;
    const MANY: f32 = 60.0;
    /// Examples with less novelty than this follow a mould, and say nothing of how people vary it.
    const USUAL_NOVELTY: f32 = 0.02;
    let count = |test: fn(&Profile) -> bool| profiles.iter().filter(|profile| test(profile)).count();
    // Tools without params that are only ever ordered about are switches, however many there are.
    let sorts_topics = 5 * count(|tool| tool.examples > 0 && tool.params.is_empty())
        > 4 * count(|tool| tool.examples > 0)
        && 5 * count(Profile::is_conversational) >= profiles.len();
    for profile in profiles {
        let is_topic = sorts_topics && profile.params.is_empty() && profile.examples >= 5;
        let by_size = ((profile.examples as f32 / FEW).ln() / (MANY / FEW).ln()).clamp(0.0, 1.0);
        let earned = by_size * (profile.novelty / USUAL_NOVELTY).min(1.0);
        profile.tolerance = if is_topic || profile.habits.contains(Habits::KEYWORDS_ALONE) { 1.0 } else { earned };
    }
}

impl Profile {
    pub(super) fn words(&self) -> impl Iterator<Item = u64> {
        self.words.keys().copied()
    }

    pub(super) fn has(&self, word: u64) -> bool {
        self.words.contains_key(&word)
    }

    /// How many examples have `word`.
    pub(super) fn count(&self, word: u64) -> u16 {
        self.words.get(&word).copied().unwrap_or(0)
    }

    /// Whether the tool's own sentences or descriptions have the phrase at `at`.
    pub fn knows(&self, sentence: &Sentence, at: usize) -> bool {
        self.has(sentence.root(at))
    }

    /// The same, or it is one of two Chinese characters that they have together.
    pub fn is_word_at(&self, sentence: &Sentence, at: usize) -> bool {
        let is_pair = |at: usize| pair(sentence, sentence.whole(), at).is_some_and(|pair| self.has(pair));
        self.knows(sentence, at) || is_pair(at) || is_pair(at.wrapping_sub(1))
    }

    /// Whether `verb` may be its action, in any sense.
    pub fn has_verb(&self, verb: &Verb) -> bool {
        self.does(verb)
            || self.has(verb.root)
            || verb.actions.classes().intersects(self.loose_actions) && !verb.actions.intersects(Actions::UNDOING)
    }

    /// Whether `span` holds a word of this tool's own: one in letters, or two Chinese characters.
    pub fn is_named_in(&self, sentence: &Sentence, span: Span) -> bool {
        span.indices().any(|at| telling_key(sentence, span, at).is_some_and(|key| self.has(key)))
    }

    /// Whether the request opens with a word of this tool's own, as one does that goes on with free text.
    pub fn is_evoked_by(&self, command: Command) -> bool {
        const OPENING: usize = 8;
        let (sentence, body) = (&command.analysis.sentence, command.request().body);
        let opening = Span::new(body.start, body.end.min(body.start + OPENING));
        let is_own_verb =
            |at: usize| !sentence.tokens[at].actions.classes().is_empty() && self.verbs.contains(&sentence.root(at));
        self.is_named_in(sentence, opening)
            || opening.indices().any(is_own_verb)
            || body.start < command.request().core.start
    }

    /// Whether these `roots` name the tool's object in full.
    pub(super) fn is_object_among(&self, roots: &[u64]) -> bool {
        self.objects.iter().any(|object| !object.is_empty() && object.iter().all(|word| roots.contains(word)))
    }

    /// Whether `verb` is one of its own, or of their class.
    pub(super) fn does(&self, verb: &Verb) -> bool {
        self.verbs.contains(&verb.root) || verb.actions.intersects(self.actions)
    }

    /// Whether its examples have this very negation or condition.
    pub(super) fn has_negation(&self, analysis: &Analysis, clause: &Clause, (act, sign): (Act, usize)) -> bool {
        negation(analysis, clause, (act, sign)).is_some_and(|key| self.negations.contains(&key))
    }

    pub fn has_description_alone(&self) -> bool {
        self.habits.contains(Habits::DESCRIPTION_ALONE)
    }

    pub(super) fn is_conversational(&self) -> bool {
        self.habits.contains(Habits::CONVERSATIONAL)
    }

    /// It stands for a subject that people raise in any words, rather than for an action with arguments.
    pub fn is_topic(&self) -> bool {
        self.params.is_empty() && self.tolerance == 1.0 && self.examples > 0
    }

    /// Whether `text` is a message or a task, which may go on for clauses, and no name.
    pub fn is_prose(&self, param: usize, text: Span, analysis: &Analysis) -> bool {
        let (style, sentence) = (&self.params[param].style, &analysis.sentence);
        let is_dictated = sentence.phrase_before(text.start).map(|at| &sentence.tokens[at]).is_some_and(|before| {
            let is_that = before.cues.contains(Cues::DETERMINER | Cues::REFERENCE);
            before.has(Cues::QUOTING) || before.is(':') || style.seen == 0 && is_that
        });
        let opens_as_clause = || {
            opens_with_verb(analysis, text)
                || sentence.has(text.start, Cues::SUBJECT | Cues::REQUEST)
                || sentence.is_han(text.start)
        };
        let is_possible = style.seen == 0 || style.verbs > 0 && is_dictated;
        style.is_prose() || is_possible && text.len() > 1 && (is_dictated || opens_as_clause())
    }

    /// Whether the sentence forbids this tool or takes its request back, outside the text that `is_carried` by the call.
    pub fn is_ruled_out(&self, analysis: &Analysis, is_carried: impl Fn(&str) -> bool) -> bool {
        let sentence = &analysis.sentence;
        analysis.clauses().iter().fold(false, |is_ruled_out, clause| {
            let is_harmless = || {
                self.has_negation(analysis, clause, (clause.act, clause.sign))
                    || is_carried(sentence.written(Span::new(clause.sign, clause.core.end)))
            };
            match clause.act {
                Act::Retraction => is_ruled_out || !is_harmless(),
                Act::Prohibition => is_ruled_out || !is_harmless() && self.is_forbidden_by(sentence, clause),
                // A later request stands: "don't stop nginx, stop redis".
                act => is_ruled_out && act.tells(),
            }
        })
    }

    fn is_forbidden_by(&self, sentence: &Sentence, prohibition: &Clause) -> bool {
        let mut rest = sentence.phrase_at(prohibition.sign).end..prohibition.core.end;
        match rest.clone().find(|at| !sentence.tokens[*at].actions.classes().is_empty()) {
            Some(verb) => self.knows(sentence, verb) || sentence.tokens[verb].actions.intersects(self.actions),
            None => self.is_named_in(sentence, prohibition.core) || rest.all(|at| !sentence.is_content(at)),
        }
    }
}
