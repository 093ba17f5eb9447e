//! How a tool is usually asked for, which says when a guard does not apply to it.

use super::forms::{self, Forms};
use super::{leftovers, roles};
use crate::args::{Context, Kind, Param, Utterance};
use crate::catalog::{Example, Lessons, Tool};
use crate::text::{Cues, Polarity, Sentence, Span, TokenKind, hash_text, stem};

/// From this many examples on, the classifier has seen enough verbs to judge a new one.
const ENOUGH_EXAMPLES: usize = 8;

#[derive(Debug, Default)]
pub struct Profile {
    pub(super) forms: Forms,
    pub(super) polarity: Polarity,
    /// Most of its examples are questions or complaints, so no form marks a sentence as not for it.
    pub is_conversational: bool,
    /// It has neither examples nor templates.
    pub(super) is_sparse: bool,
    /// How many its author wrote.
    pub examples: usize,
    /// The params whose examples are mostly proper names.
    pub(super) names: Vec<usize>,
    /// Stems that stand right before a number in its examples: the "order" of "order 12".
    pub(super) labels: Vec<u64>,
    /// Those that stand right after one.
    pub(super) units: Vec<u64>,
    /// Sorted hashes of the stems and past tenses outside its arguments.
    words: Vec<u64>,
    /// Sorted hashes of the first words of its commands.
    openers: Vec<u64>,
}

impl Profile {
    pub fn new(tool: &Tool, lessons: &Lessons, context: Context) -> Self {
        let mut profile = Self::default();
        let keywords: Vec<_> = lessons.keywords.iter().map(Example::unmarked).collect();
        let seen: Vec<_> = lessons.examples.iter().map(|example| profile.learn(example, tool, context, true)).collect();
        let share =
            |forms: Forms| seen.iter().filter(|seen| seen.intersects(forms)).count() as f32 / seen.len().max(1) as f32;
        for example in lessons.samples.iter().chain(&keywords) {
            profile.learn(example, tool, context, true);
        }
        for example in &lessons.implying_samples {
            profile.learn(example, tool, context, false);
        }
        profile.learn_warily(&lessons.learned, tool, context);
        let descriptions = Lessons::descriptions(tool);
        let sparse = lessons.examples.is_empty() && lessons.templates.is_empty();
        profile.is_sparse = sparse;
        profile.examples = lessons.examples.len();
        profile.names =
            (0..tool.signature.params.len()).filter(|param| takes_names(*param, &lessons.examples)).collect();
        let of_params =
            tool.signature.params.iter().flat_map(|param| [param.name.replace('_', " "), param.description.clone()]);
        for (index, text) in descriptions.iter().cloned().chain(of_params).enumerate() {
            let sentence = Sentence::new(&text);
            profile.words.extend(sentence.whole().indices().map(|index| stem(sentence.word(index))));
            if index < descriptions.len() {
                let opening = sentence.tokens.iter().take(if index == 0 { usize::MAX } else { 1 });
                profile.polarity = opening.clone().fold(profile.polarity, |all, token| all.with(token.polarity));
                let shifts = Polarity::MORE.with(Polarity::LESS).with(Polarity::ADD);
                if opening.clone().any(|token| token.polarity.meets(shifts)) {
                    profile.forms |= Forms::CHANGE;
                }
                profile.forms |= if opening.clone().any(|token| token.cues.contains(Cues::LOOK_UP)) {
                    Forms::INQUIRY
                } else {
                    Forms::empty()
                };
            }
        }
        profile.is_conversational = share(Forms::QUESTION | Forms::REMARK | Forms::DENIAL) >= 0.5;
        profile.widen(
            share(Forms::LOOK_UP) >= 0.25,
            share(Forms::REMARK | Forms::DENIAL | Forms::WHY) >= 0.2,
            sparse,
            tool,
        );
        for hashes in [&mut profile.words, &mut profile.labels, &mut profile.units, &mut profile.openers] {
            hashes.sort_unstable();
            hashes.dedup();
            hashes.shrink_to_fit();
        }
        profile
    }

    /// A model's decisions may be wrong, so a form counts only once several show it, and a
    /// prohibition or an opposite never does.
    fn learn_warily(&mut self, examples: &[Example], tool: &Tool, context: Context) {
        const WITNESSES: usize = 3;
        let (forms, polarity) = (self.forms, self.polarity);
        let seen: Vec<_> = examples.iter().map(|example| self.learn(example, tool, context, true)).collect();
        let attested =
            Forms::all().iter().filter(|form| seen.iter().filter(|forms| forms.contains(*form)).count() >= WITNESSES);
        (self.forms, self.polarity) = (forms | (attested.collect::<Forms>() - Forms::PROHIBITION), polarity);
    }

    /// Adds the forms that go with those it has.
    fn widen(&mut self, looks_up: bool, hears_complaints: bool, sparse: bool, tool: &Tool) {
        let takes_no_side = self.polarity == Polarity::default();
        if looks_up || self.forms.intersects(Forms::INQUIRY | Forms::STATE) && (self.is_conversational || takes_no_side)
        {
            self.forms |= Forms::INQUIRY | Forms::STATE;
        }
        if sparse {
            self.forms |= Forms::TIMED;
        }
        // With only a keyword to go by, "what is my horoscope" asks for the tool.
        if sparse && takes_no_side {
            self.forms |= Forms::INQUIRY;
        }
        if self.is_conversational && tool.signature.params.is_empty() {
            self.forms |= Forms::QUESTION;
        }
        if self.is_conversational && hears_complaints {
            self.forms |= Forms::all() - (Forms::PROHIBITION | Forms::BARE | Forms::SPARE_NUMBER | Forms::SPARE_TIME);
        }
    }

    fn learn(&mut self, example: &Example, tool: &Tool, context: Context, with_words: bool) -> Forms {
        let utterance = Utterance::new(&example.text, context);
        let sentence = &utterance.sentence;
        let spans: Vec<_> = example.marks.iter().map(|(bytes, _)| sentence.span_of_origin(bytes.clone())).collect();
        let marked = |index: usize| spans.iter().any(|span| span.has(index));
        let mut forms = forms::of(sentence, &marked, &|index| forms::is_past_tense(sentence.word(index)));
        for (span, (_, param)) in spans.iter().zip(&example.marks) {
            let param = &tool.signature.params[*param];
            forms |= roles::of(param, *span, &utterance);
            let label = span
                .start
                .checked_sub(1)
                .filter(|at| matches!(param.ty.kind, Kind::Integer) && sentence.tokens[*at].is_content());
            let is_counted = matches!(param.ty.kind, Kind::Integer) && span.end < sentence.tokens.len();
            self.units.extend(is_counted.then(|| stem(sentence.word(span.end))));
            self.labels.extend(label.map(|at| stem(sentence.word(at))));
        }
        if let Some(first) = first_word(sentence).filter(|first| !marked(*first)) {
            self.openers.push(sentence.tokens[first].hash);
            forms.set(Forms::LOOK_UP, sentence.cues_at(first).contains(Cues::LOOK_UP));
        }
        for index in sentence.whole().indices().filter(|index| !marked(*index)) {
            let (token, word) = (&sentence.tokens[index], sentence.word(index));
            // The "on" before a value is a preposition.
            if token.is_content() || !spans.iter().any(|span| span.start == index + 1 && index > 1) {
                self.polarity = self.polarity.with(token.polarity);
            }
            if with_words {
                self.words.push(stem(word));
                self.words.extend(forms::is_past_tense(word).then(|| !hash_text(word)));
            }
        }
        for found in utterance.values().iter().filter(|found| !found.weak && !found.span.indices().any(marked)) {
            // An unmarked value of a param's type is that param's.
            let taken = tool
                .signature
                .params
                .iter()
                .any(|param| param.ty.item().reader().is_some_and(|reader| Some(reader) == found.value.reader()));
            forms |= if taken { Forms::empty() } else { leftovers::form_of(&found.value) };
        }
        if leftovers::clauses(sentence, &marked)
            .filter(|clause| clause.indices().any(|index| sentence.tokens[index].is_content() && !marked(index)))
            .count()
            > 1
        {
            forms |= Forms::SPARE_CLAUSE;
        }
        self.forms |= forms;
        forms
    }

    pub(super) fn has_few_examples(&self) -> bool {
        self.examples < ENOUGH_EXAMPLES
    }

    /// All that is known of it is questions or bare keywords. Many examples and no params make a
    /// topic, such as "card lost", which any form may be about.
    pub(super) fn only_looks_up(&self, params: &[Param]) -> bool {
        let is_topic = params.is_empty() && !self.has_few_examples();
        self.is_conversational && !is_topic
            || self.is_sparse && params.is_empty() && self.polarity == Polarity::default()
    }

    /// Whether token `index` opens one of its commands, or with no examples is any word of its own.
    pub(super) fn opens_with(&self, sentence: &Sentence, index: usize) -> bool {
        self.openers.binary_search(&sentence.tokens[index].hash).is_ok()
            || self.is_sparse && self.knows(sentence.word(index))
    }

    pub fn knows(&self, word: &str) -> bool {
        self.words.binary_search(&stem(word)).is_ok()
    }

    pub(super) fn knows_exactly(&self, past_tense: &str) -> bool {
        self.words.binary_search(&!hash_text(past_tense)).is_ok()
    }

    /// Whether `spans` hold a word of this tool's own: one in letters, or two Chinese characters.
    pub fn is_named_in(&self, sentence: &Sentence, spans: &[Span]) -> bool {
        let own = |index: usize| sentence.tokens[index].is_content() && self.knows(sentence.word(index));
        let names = |span: &Span| {
            span.indices()
                .any(|at| own(at) && (sentence.tokens[at].kind != TokenKind::Han || span.has(at + 1) && own(at + 1)))
        };
        spans.iter().any(names)
    }

    /// Whether all that `sentence` says is not to use this tool: "don't delete it".
    pub fn is_forbidden_by(&self, sentence: &Sentence) -> bool {
        let Some(first) = first_word(sentence) else { return false };
        let mut words = sentence.whole().indices().skip(first + usize::from(sentence.tokens[first].phrase_len));
        sentence.cues_at(first).contains(Cues::PROHIBITION)
            && !self.forms.contains(Forms::PROHIBITION)
            && leftovers::clauses(sentence, &|_| false).filter(|clause| !clause.is_empty()).count() == 1
            && words.find(|at| sentence.tokens[*at].is_content()).is_some_and(|verb| self.knows(sentence.word(verb)))
    }

    /// Whether `part` of a longer sentence only gives the background to what this tool is asked:
    /// "I got my card. How do I link it?"
    pub fn takes_as_background(&self, part: &Sentence) -> bool {
        self.is_conversational && forms::of(part, &|_| false, &|_| false).intersects(Forms::REMARK | Forms::DENIAL)
    }

    /// Whether `sentence` opens as a request does, or as one of this tool's examples.
    pub fn is_opened_by(&self, sentence: &Sentence) -> bool {
        let asks = sentence.tokens.first().is_some_and(|token| token.cues.intersects(Cues::ASKING));
        asks || first_word(sentence)
            .is_some_and(|first| self.openers.binary_search(&sentence.tokens[first].hash).is_ok())
    }
}

pub(super) fn first_word(sentence: &Sentence) -> Option<usize> {
    let polite =
        |cues: Cues| cues.contains(Cues::REQUEST) || cues.contains(Cues::FILLER) && !cues.contains(Cues::LOOK_UP);
    let first = sentence
        .tokens
        .iter()
        .position(|token| token.is_alphanumeric() && token.phrase_len > 0 && !token.cues.contains(Cues::REQUEST))?;
    // "Put" and "give" are fillers that can still open a command.
    let is_verb = sentence.word(first).len() > 2 && sentence.word(first).is_ascii();
    if is_verb {
        Some(first)
    } else {
        sentence.tokens.iter().position(|token| token.is_alphanumeric() && !polite(token.cues))
    }
}

fn takes_names(param: usize, examples: &[Example]) -> bool {
    let values = examples.iter().flat_map(|example| {
        example.marks.iter().filter(|(_, marked)| *marked == param).map(|(bytes, _)| &example.text[bytes.clone()])
    });
    let (names, others): (Vec<_>, Vec<_>) = values
        .filter(|value| value.starts_with(|first: char| first.is_ascii_alphabetic()))
        .partition(|value| value.split(' ').all(|word| word.starts_with(char::is_uppercase)));
    names.len() > others.len()
}
