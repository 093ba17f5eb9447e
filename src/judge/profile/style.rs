//! What the marked values of a free-text param are like: names, or prose.

use crate::analysis::{Analysis, Marks, Verb};
use crate::text::{Cues, Sentence, Span, Token, TokenKind, hash_text};

/// Words that make a sentence of a name.
pub const CLAUSAL: Cues = Cues::any(&[
    Cues::SUBJECT,
    Cues::AUXILIARY,
    Cues::QUESTION,
    Cues::NEGATION,
    Cues::REQUEST,
    Cues::REMARK,
    Cues::DONE,
    Cues::CONDITION,
    Cues::HEARSAY,
    Cues::BECAUSE,
]);
/// Words that join the parts of a sentence, and that few names have.
pub const SMALL: Cues = Cues::any(&[Cues::PREPOSITION, Cues::CONNECTIVE, Cues::OR, Cues::REFERENCE, Cues::FILLER]);

#[derive(Debug, Default)]
pub struct Style {
    pub seen: usize,
    /// How many read as a clause, and how many say how things are.
    pub clauses: usize,
    statements: usize,
    /// How many have a verb, a small word or a comma.
    pub verbs: usize,
    pub small_words: usize,
    pub commas: usize,
    /// How many are digits alone.
    numbers: usize,
    /// The cues that some value opens or closes with.
    pub first: Cues,
    pub last: Cues,
    /// The greatest [`length`].
    pub longest: usize,
    /// Some value is a word such as "my", which is then no placeholder.
    pub has_small_value: bool,
    /// The hashes of the values, sorted.
    values: Vec<u64>,
}

impl Style {
    pub(super) fn learn(&mut self, analysis: &Analysis, span: Span) {
        let tokens = &analysis.sentence.tokens[span.indices()];
        let has = |cues: Cues| find_plain(analysis, span, |token| token.has(cues)).is_some();
        self.seen += 1;
        self.clauses += usize::from(has(CLAUSAL) || opens_with_verb(analysis, span));
        self.statements += usize::from(has(Cues::DENIAL | Cues::REMARK | Cues::DONE | Cues::AUXILIARY));
        self.verbs += usize::from(find_verb(analysis, span).is_some());
        self.small_words += usize::from(has(SMALL));
        self.commas += usize::from(tokens.iter().any(Token::is_pause));
        self.numbers += usize::from(is_number(tokens));
        self.first |= tokens[0].cues;
        self.last |= tokens[tokens.len() - 1].cues;
        self.longest = self.longest.max(length(analysis, span));
        self.has_small_value |= is_placeholder(analysis, span);
        let value = hash_text(analysis.sentence.written(span));
        if let Err(place) = self.values.binary_search(&value) {
            self.values.insert(place, value);
        }
    }

    pub fn has_value(&self, text: &str) -> bool {
        self.values.binary_search(&hash_text(text)).is_ok()
    }

    /// Whether these tokens could be a value, going by whether they are a number.
    pub fn fits(&self, tokens: &[Token]) -> bool {
        if is_number(tokens) { self.numbers > 0 } else { self.numbers < self.seen }
    }

    pub fn is_prose(&self) -> bool {
        self.seen > 0 && 4 * self.clauses >= self.seen
    }

    /// Its values tell of something, as "the tap leaks" does.
    pub fn is_report(&self) -> bool {
        4 * self.statements > self.seen
    }
}

fn is_number(tokens: &[Token]) -> bool {
    tokens.iter().all(|token| token.kind == TokenKind::Digits)
}

/// The first token of `span` that passes `test`, leaving out those that may be a name's: capitalised, or a syllable.
pub fn find_plain(analysis: &Analysis, span: Span, test: impl Fn(&Token) -> bool) -> Option<usize> {
    let (sentence, tokens) = (&analysis.sentence, &analysis.sentence.tokens);
    span.indices().find(|at| test(&tokens[*at]) && !tokens[*at].has(Cues::SYLLABLE) && !sentence.is_capitalised(*at))
}

pub fn find_verb(analysis: &Analysis, span: Span) -> Option<usize> {
    find_plain(analysis, span, |token| token.is_imperative() && (token.is_han() || !token.has(Cues::GENERIC)))
}

pub fn opens_with_verb(analysis: &Analysis, span: Span) -> bool {
    let (sentence, first, second) = (&analysis.sentence, span.start, span.start + 1);
    // "Buy milk" has a sentence's capital, and "Play Misty" a title's.
    let is_sentence = || {
        sentence.tokens[first].is_imperative()
            && sentence.is_capitalised(first)
            && !sentence.is_capitalised(second)
            && sentence.is_content(second)
    };
    span.len() > 1 && (find_verb(analysis, Span::at(first)).is_some() || is_sentence())
}

/// The verb of a text that has nothing else to say: 撤回来.
pub fn only_verb(sentence: &Sentence, span: Span) -> Option<Verb> {
    let verb = Verb::at(sentence, span.start);
    let is_all = verb.span.end <= span.end
        && (verb.span.end..span.end).all(|at| sentence.is_han(at) && !sentence.is_content(at));
    (!verb.actions.is_empty() && is_all && !sentence.is_capitalised(span.start)).then_some(verb)
}

/// The words of its longest item, at two Chinese characters a word.
pub fn length(analysis: &Analysis, span: Span) -> usize {
    let separates = |token: &Token| token.is_pause() || token.has(Cues::AND) && !token.has(Cues::SYLLABLE);
    let halves = |item: &[Token]| item.iter().map(|token| if token.is_han() { 1 } else { 2 }).sum::<usize>();
    analysis.sentence.tokens[span.indices()].split(separates).map(halves).max().unwrap_or(0).div_ceil(2)
}

/// "Me", "something", 那个: words that stand where a value would.
pub fn is_placeholder(analysis: &Analysis, span: Span) -> bool {
    const EMPTY: Cues = Cues::any(&[SMALL, Cues::PLACEHOLDER, Cues::DETERMINER, Cues::INQUIRY, Cues::SUBJECT]);
    let sentence = &analysis.sentence;
    let is_empty = |at: usize| {
        let start = sentence.phrase_start(at);
        let phrase = &sentence.tokens[start];
        // "Thanks" may be a whole message, and so may "do it".
        (phrase.has(EMPTY) || phrase.has(Cues::COURTESY) && start > span.start)
            && (phrase.actions.is_empty() || span.len() == 1)
            && !sentence.is_capitalised(at)
            && !analysis.marks(at).contains(Marks::QUOTED)
    };
    // 新的, like "the new one".
    let points = span.len() > 1 && sentence.is_glue(span.end - 1);
    (1..=3).contains(&span.len()) && (points || span.indices().all(is_empty))
}
