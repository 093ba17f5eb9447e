//! A sentence as every tier sees it.

use std::ops::Range;

use super::token::tokenize;
use super::{Cues, Meaning, Token, TokenKind, hash_text, lexicon, stem};

/// The most bytes that are read as a sentence.
pub const LONGEST_TEXT: usize = 16 << 10;
/// Where a dialogue is read as one text, these open its turns.
pub const USER_MARK: char = '¶';
pub const MODEL_MARK: char = '§';

/// A run of tokens, by index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// Token `index` alone.
    pub fn at(index: usize) -> Self {
        Self::new(index, index + 1)
    }

    pub fn indices(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    pub fn has(self, index: usize) -> bool {
        self.indices().contains(&index)
    }

    pub fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn shifted(self, by: isize) -> Self {
        Self::new(self.start.wrapping_add_signed(by), self.end.wrapping_add_signed(by))
    }

    /// The least span that covers both.
    pub fn with(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

#[derive(Clone, Debug)]
pub struct Sentence<'a> {
    pub original: &'a str,
    /// Folded, without sentence punctuation: what templates, keywords and lists are matched against.
    pub plain: String,
    pub tokens: Vec<Token>,
    /// The cues of all its tokens.
    pub cues: Cues,
}

impl<'a> Sentence<'a> {
    pub fn new(original: &'a str) -> Self {
        let (mut tokens, plain) = tokenize(original);
        let cues = lexicon::annotate(&mut tokens);
        Self { original, plain, tokens, cues }
    }

    /// The plain form of `text`.
    pub fn plain_form(text: &str) -> String {
        tokenize(text).1
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.tokens.len())
    }

    pub fn word(&self, index: usize) -> &str {
        &self.plain[self.tokens[index].plain()]
    }

    /// The cues of the token at `index`, or none past either end.
    pub fn cues_at(&self, index: usize) -> Cues {
        self.tokens.get(index).map_or(Cues::empty(), |token| token.cues)
    }

    /// The cues of the token just before `span`, or none at the start.
    pub fn cues_before(&self, span: Span) -> Cues {
        self.cues_at(span.start.wrapping_sub(1))
    }

    /// Where the phrase that ends just before `index` starts.
    pub fn phrase_before(&self, index: usize) -> Option<usize> {
        self.tokens[..index].iter().rposition(|token| token.phrase_len > 0)
    }

    /// The tokens of the phrase that starts at `index`.
    pub fn phrase_at(&self, index: usize) -> Span {
        Span::new(index, index + usize::from(self.tokens[index].phrase_len.max(1)))
    }

    /// What the phrase at `index` has in common with its other forms and its synonyms.
    pub fn root(&self, index: usize) -> u64 {
        let token = &self.tokens[index];
        match (token.root, token.phrase_len) {
            (0, 2..) => {
                hash_text(&self.plain[token.plain().start..self.tokens[self.phrase_at(index).end - 1].plain().end])
            }
            (0, _) => stem(self.word(index)),
            (root, _) => root,
        }
    }

    /// Whether token `index` has a capital that its place does not explain, as the words of a name do.
    pub fn is_capitalised(&self, index: usize) -> bool {
        let written = &self.original[self.tokens[index].origin()];
        let opens = || self.tokens.get(index.wrapping_sub(1)).is_none_or(|before| !before.is_alphanumeric());
        written.starts_with(char::is_uppercase) && written.contains(char::is_lowercase) && !opens()
    }

    /// The meanings of the known phrases that start `span`, longest first, with their lengths.
    #[inline]
    pub fn meanings(&self, span: Span) -> impl Iterator<Item = (Meaning, usize)> {
        let tokens = &self.tokens[span.indices()];
        let entry = tokens.first().filter(|first| first.kinds != 0).and_then(|first| first.entry);
        let phrases = entry.into_iter().flat_map(|entry| entry.phrases(tokens));
        phrases.flat_map(|phrase| phrase.meanings.iter().map(|meaning| (*meaning, phrase.len())))
    }

    /// The first of those that `pick` takes.
    #[inline]
    pub fn find_meaning<T>(&self, span: Span, pick: impl Fn(Meaning) -> Option<T>) -> Option<(T, usize)> {
        self.meanings(span).find_map(|(meaning, len)| Some((pick(meaning)?, len)))
    }

    /// How many tokens the phrase at `at` has, if it means one of `wanted`.
    pub fn phrase(&self, at: usize, wanted: &[Meaning]) -> Option<usize> {
        let rest = Span::new(at, self.tokens.len());
        self.find_meaning(rest, |meaning| wanted.contains(&meaning).then_some(())).map(|((), len)| len)
    }

    /// Whether the phrase that ends just before `at` means one of `wanted`.
    #[inline]
    pub fn follows(&self, at: usize, wanted: &[Meaning]) -> bool {
        let may = |start: &usize| wanted.iter().any(|meaning| self.tokens[*start].kinds & meaning.kind() != 0);
        let start = self.phrase_before(at).filter(may);
        start.is_some_and(|start| self.meanings(Span::new(start, at)).any(|(meaning, _)| wanted.contains(&meaning)))
    }

    /// Whether a phrase that starts at token `at` has this meaning.
    pub fn means(&self, at: usize, meaning: Meaning) -> bool {
        at < self.tokens.len() && self.phrase(at, &[meaning]).is_some()
    }

    /// Whether any of its phrases has this meaning.
    pub fn has_meaning(&self, meaning: Meaning) -> bool {
        self.whole().indices().any(|at| self.means(at, meaning))
    }

    /// Whether there is a token `at` with any of `cues`.
    pub fn has(&self, at: usize, cues: Cues) -> bool {
        self.cues_at(at).intersects(cues)
    }

    pub fn is_han(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(Token::is_han)
    }

    pub fn is_content(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(Token::is_content)
    }

    /// Whether token `at` is a 的.
    pub fn is_glue(&self, at: usize) -> bool {
        self.is_han(at) && self.means(at, Meaning::Glue)
    }

    pub fn is_numeral(&self, at: usize) -> bool {
        let is_numeral = |(meaning, _)| matches!(meaning, Meaning::Numeral(_) | Meaning::Scale(_));
        at < self.tokens.len() && self.meanings(Span::at(at)).any(is_numeral)
    }

    /// The start of the phrase that token `at` is part of.
    pub fn phrase_start(&self, at: usize) -> usize {
        self.phrase_before(at + 1).unwrap_or(at)
    }

    /// `span` without the punctuation at its ends.
    pub fn trim(&self, mut span: Span) -> Span {
        while !span.is_empty() && self.tokens[span.start].is_pause() {
            span.start += 1;
        }
        while !span.is_empty() && self.tokens[span.end - 1].is_pause() {
            span.end -= 1;
        }
        span
    }

    /// The bytes of the original that `span` covers.
    pub fn origin(&self, span: Span) -> Range<usize> {
        match &self.tokens[span.indices()] {
            [] => 0..0,
            tokens => tokens[0].origin().start..tokens[tokens.len() - 1].origin().end,
        }
    }

    /// What the user wrote for `span`, with a quote that opens or closes inside it made whole.
    pub fn written(&self, span: Span) -> &'a str {
        let Range { mut start, mut end } = self.origin(span);
        let text = self.original;
        let is_bare = |byte: Option<&u8>| byte.is_none_or(|byte| *byte == b' ');
        if is_bare(text.as_bytes()[..start].last()) && is_bare(text.as_bytes().get(end)) {
            return &text[start..end];
        }
        for (open, close) in [('"', '"'), ('“', '”'), ('《', '》'), ('「', '」'), ('\'', '\'')] {
            let is_quote = |c: char| c == open || c == close;
            let (before, after) = (text[..start].ends_with(open), text[end..].starts_with(close));
            if (before || after) && text[start..end].matches(is_quote).count() % 2 == 1 && before != after {
                start -= if before { open.len_utf8() } else { 0 };
                end += if after { close.len_utf8() } else { 0 };
            }
        }
        // The point of `.env` or `./run` is no sentence punctuation.
        let undotted = text[..start].trim_end_matches('.');
        if undotted.is_empty() || undotted.ends_with(' ') {
            start = undotted.len();
        }
        &text[start..end]
    }

    /// The text with these tokens, in order, replaced by other words.
    pub fn respelled(&self, mends: &[(usize, &str)]) -> String {
        let (mut text, mut at) = (String::with_capacity(self.original.len()), 0);
        for (index, word) in mends {
            let bytes = self.tokens[*index].origin();
            // Two tokens may come from one character, such as ㏂.
            text.extend([&self.original[at.min(bytes.start)..bytes.start], word]);
            at = bytes.end;
        }
        text + &self.original[at..]
    }

    /// For each token of a dialogue, how many turns come after its own. Empty for a single turn.
    pub fn turns_back(&self) -> Vec<u8> {
        if !self.original.contains(USER_MARK) {
            return Vec::new();
        }
        let opens_turn = |token: &Token| token.is(USER_MARK) || token.is(MODEL_MARK);
        let mut later = self.tokens.iter().filter(|token| opens_turn(token)).count();
        let back = |token: &Token| {
            later -= usize::from(opens_turn(token));
            later.min(4) as u8
        };
        self.tokens.iter().map(back).collect()
    }

    /// Whether one word ends and another begins before token `index`. `nginx-2` is one word.
    #[inline]
    pub fn is_word_edge(&self, index: usize) -> bool {
        let (Some(before), Some(after)) = (self.tokens.get(index.wrapping_sub(1)), self.tokens.get(index)) else {
            return true;
        };
        let parts = |token: &Token| {
            matches!(
                token.kind,
                TokenKind::Han
                    | TokenKind::Pause(_)
                    | TokenKind::Symbol('(' | ')' | '[' | ']' | '`' | '$' | '€' | '£' | '¥')
            )
        };
        before.origin().end < after.origin().start || parts(before) || parts(after)
    }

    /// The token that holds this byte of the plain form, or else the next.
    #[inline]
    pub fn token_at(&self, byte: usize) -> usize {
        self.tokens.partition_point(|token| token.plain().end <= byte)
    }

    /// The tokens that touch these bytes of the plain form.
    pub fn span_of_plain(&self, bytes: Range<usize>) -> Span {
        let start = self.token_at(bytes.start);
        Span::new(
            start,
            start + self.tokens[start..].iter().take_while(|token| token.plain().start < bytes.end).count(),
        )
    }

    /// The tokens that touch these bytes of the original.
    pub fn span_of_origin(&self, bytes: Range<usize>) -> Span {
        let start = self.tokens.partition_point(|token| token.origin().end <= bytes.start);
        Span::new(start, self.tokens.partition_point(|token| token.origin().start < bytes.end).max(start))
    }

    /// Where the sentence first has `words`, whole.
    pub fn find_words(&self, words: &str) -> Option<Span> {
        self.places_of(&Self::plain_form(words)).next()
    }

    /// Each place where it has these whole words, which are in plain form.
    pub fn places_of(&self, plain: &str) -> impl Iterator<Item = Span> {
        self.plain.match_indices(plain).filter_map(|(at, _)| self.whole_words(at..at + plain.len()))
    }

    /// A hash of the words of `span`.
    pub fn key(&self, span: Span) -> u64 {
        self.tokens[span.indices()].iter().map(|token| token.hash).fold(0, super::hash_pair)
    }

    /// The tokens of these bytes of the plain form, if they are whole words.
    #[inline]
    pub fn whole_words(&self, bytes: Range<usize>) -> Option<Span> {
        let span = self.span_of_plain(bytes.clone());
        let tokens = &self.tokens[span.indices()];
        let exact = tokens.first()?.plain().start == bytes.start && tokens.last()?.plain().end == bytes.end;
        (exact && self.is_word_edge(span.start) && self.is_word_edge(span.end)).then_some(span)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_form_folds_what_does_not_matter() {
        for (text, plain) in [
            ("  Weather,in  OSLO?! ", "weather in oslo"),
            ("the chef’s lamp", "the chefs lamp"),
            ("打開 Ｎｇｉｎｘ， 音量３５", "打开nginx音量35"),
            ("print report.pdf at 3:30.", "print report.pdf at 3:30"),
            ("Ku\u{308}che", &Sentence::plain_form("KÜCHE")),
            ("1½ F#", "1½ f#"),
        ] {
            assert_eq!(Sentence::plain_form(text), plain);
        }
    }

    #[test]
    fn written_text_keeps_spelling_and_whole_quotes() {
        for (text, written) in [
            ("say Hi, \"Sam\".", "Hi, \"Sam\""),
            ("say \"Hi\"", "Hi"),
            ("open .env", ".env"),
            ("看《三體》第二部", "《三體》第二部"),
        ] {
            let sentence = Sentence::new(text);
            assert_eq!(sentence.written(sentence.trim(Span::new(1, sentence.tokens.len()))), written);
        }
    }

    #[test]
    fn a_part_of_a_word_is_not_whole() {
        let sentence = Sentence::new("restart nginx-2 and valve 1.5 重启redis");
        let whole = |part: &str| sentence.whole_words(sentence.plain.find(part).map(|at| at..at + part.len()).unwrap());
        assert_eq!([whole("start"), whole("nginx"), whole("valve 1")], [None; 3]);
        assert_eq!(Sentence::new("nginx's status").whole_words(0..5), Some(Span::new(0, 1)));
        assert!(whole("nginx-2").is_some() && whole("redis").is_some() && whole("启").is_some());
    }
}
