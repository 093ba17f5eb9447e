//! A param's `pattern`: it checks a value, and finds one in a sentence.

use std::borrow::Cow;
use std::fmt;

use regex::Regex;
use regex_automata::{Anchored, Input, MatchKind, meta};
use regex_syntax::hir::{Hir, HirKind};

use crate::text::{Sentence, Span};

/// A pattern that allows either of these allows ordinary speech, and so marks out no span.
const PROSE: [&str; 2] = ["some plain words", "随便几个字"];
/// No id is longer, in bytes.
const LONGEST_ID: usize = 256;

#[derive(Debug)]
pub struct Pattern {
    whole: Regex,
    /// The same without anchors or case, for the longest match from a given place.
    finder: Option<meta::Regex>,
}

impl Pattern {
    pub fn new(whole: Regex) -> Self {
        let finder = || {
            let parsed =
                regex_syntax::ParserBuilder::new().case_insensitive(true).build().parse(whole.as_str()).ok()?;
            marks_out_a_span(&parsed).then_some(())?;
            let config = meta::Config::new().match_kind(MatchKind::All).onepass(false);
            meta::Builder::new().configure(config).build_from_hir(&unanchored(&parsed)).ok()
        };
        let is_strict = PROSE.iter().all(|words| !whole.is_match(words));
        Self { finder: is_strict.then(finder).flatten(), whole }
    }

    pub fn as_str(&self) -> &str {
        self.whole.as_str()
    }

    pub fn finds_spans(&self) -> bool {
        self.finder.is_some()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.whole.is_match(text)
    }

    /// Whether it finds spans, and `text` has other words beside one. An unanchored pattern would let those pass.
    pub fn is_exceeded_by(&self, text: &str) -> bool {
        let input = Input::new(text).anchored(Anchored::Yes);
        self.finder
            .as_ref()
            .is_some_and(|finder| finder.search_half(&input).is_none_or(|end| end.offset() < text.len()))
    }

    /// An id with a digit in it, in the case that the pattern wants. Anything else is left as it is.
    pub fn recased<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.is_match(text) || !text.contains(|c: char| c.is_ascii_digit()) {
            return text.into();
        }
        [text.to_uppercase(), text.to_lowercase()]
            .into_iter()
            .find(|text| self.is_match(text))
            .map_or(text.into(), Cow::from)
    }

    /// Whether `text` holds a match anywhere, which spares trying each of its words.
    pub fn occurs_in(&self, text: &str) -> bool {
        self.finder.as_ref().is_some_and(|finder| finder.is_match(text))
    }

    /// The longest run of whole words that starts `span` and matches.
    pub fn find(&self, sentence: &Sentence, span: Span) -> Option<Span> {
        let (text, bytes) = (sentence.original, sentence.origin(span));
        let rest = bytes.start..text.floor_char_boundary(bytes.end.min(bytes.start + LONGEST_ID));
        let end = self.finder.as_ref()?.search_half(&Input::new(text).span(rest).anchored(Anchored::Yes))?.offset();
        let found = sentence.trim(sentence.span_of_origin(bytes.start..end));
        // A symbol parts words, as in "#A-12", unless it joins two: "db-3".
        let is_edge = |at: usize, outer: usize, beyond: usize| {
            let is_loose = |token: &crate::text::Token| !token.is_alphanumeric();
            sentence.is_word_edge(at)
                || sentence.tokens.get(outer).is_some_and(is_loose)
                    && (sentence.is_word_edge(beyond)
                        || sentence.tokens.get(if outer < at { outer - 1 } else { beyond }).is_some_and(is_loose))
        };
        let is_whole = !found.is_empty()
            && is_edge(found.start, found.start.wrapping_sub(1), found.start.wrapping_sub(1))
            && is_edge(found.end, found.end, found.end + 1);
        (is_whole && self.is_match(&self.recased(&text[sentence.origin(found)]))).then_some(found)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.whole.fmt(formatter)
    }
}

/// `^[A-Z]+$` and `BK-\d{4}` describe a whole value. `^https://` and `\d` only ask something of one.
fn marks_out_a_span(hir: &Hir) -> bool {
    const SHORTEST_ID: usize = 3;
    let properties = hir.properties();
    match (properties.look_set_prefix().contains_anchor(), properties.look_set_suffix().contains_anchor()) {
        (false, false) => properties.minimum_len() >= Some(SHORTEST_ID),
        (at_start, at_end) => at_start && at_end,
    }
}

fn unanchored(hir: &Hir) -> Hir {
    match hir.kind() {
        HirKind::Look(_) => Hir::empty(),
        HirKind::Capture(capture) => unanchored(&capture.sub),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(unanchored).collect()),
        HirKind::Alternation(parts) => Hir::alternation(parts.iter().map(unanchored).collect()),
        _ => hir.clone(),
    }
}
