//! Finds where a sentence says each argument of its call.

use serde_json::Value;

use super::as_words;
use crate::analysis::Analysis;
use crate::args::{Args, Argument, Arguments, Kind, Param, Signature, bind, fill_range, mentions_of};
use crate::text::{Sentence, Span, stem};
use crate::values::Reader;

#[derive(Clone, Debug, Default)]
pub struct Alignment {
    /// Words and their param, in the sentence's order.
    pub marks: Vec<(Span, usize)>,
    /// The arguments that no words spell: "cheap" is not `inexpensive`.
    pub unexplained: Vec<(usize, Value)>,
    /// Each marked text with its value, which may be spelled otherwise: "paris" and `Paris`.
    pub spellings: Vec<(Span, usize, Value)>,
}

impl Alignment {
    /// `args` have been through the binder. Without `knows_now`, a date cannot be checked, so the only one is taken.
    pub fn new(signature: &Signature, args: &Args, analysis: &Analysis, knows_now: bool) -> Self {
        let mut aligner = Aligner { signature, args, analysis, knows_now, found: Arguments::new() };
        aligner.find_range();
        let mut wanted: Vec<_> =
            signature.params.iter().enumerate().filter_map(|(at, param)| Some((at, args.get(&param.name)?))).collect();
        // The longer text first, so that "New York" is not spent on "York".
        wanted.sort_by_key(|(at, value)| {
            std::cmp::Reverse(value.as_str().filter(|_| signature.params[*at].ty.is_text()).map_or(0, str::len))
        });
        let mut alignment = Self::default();
        for (param, value) in &wanted {
            let is_given = aligner.found.iter().any(|argument| argument.param == *param);
            let words = if is_given { None } else { aligner.words_for(*param, value) };
            if signature.params[*param].ty.is_free_text() {
                let spelled = words.iter().flatten().zip(items(value));
                alignment.spellings.extend(spelled.map(|(words, text)| (words.span, *param, text.clone())));
            }
            aligner.found.extend(words.into_iter().flatten());
        }
        // One phrase may give two params, and a default needs no words.
        let is_marked = |param: usize| aligner.found.iter().any(|argument| argument.param == param);
        let lacking =
            wanted.into_iter().filter(|(param, _)| !is_marked(*param) && !aligner.gives(&aligner.found, *param));
        alignment.unexplained = lacking.map(|(param, value)| (param, value.clone())).collect();
        alignment.marks = aligner.found.iter().map(|argument| (argument.span, argument.param)).collect();
        alignment.marks.sort_unstable();
        alignment.marks.dedup_by_key(|(span, _)| *span);
        alignment
    }

    pub fn is_free(&self, span: Span) -> bool {
        self.marks.iter().all(|(marked, _)| !marked.overlaps(span))
    }
}

struct Aligner<'s, 'a> {
    signature: &'s Signature,
    args: &'s Args,
    analysis: &'s Analysis<'a>,
    knows_now: bool,
    found: Arguments<'a>,
}

impl<'a> Aligner<'_, 'a> {
    /// Whether binding `arguments` gives `param` the value that the call has.
    fn gives(&self, arguments: &[Argument], param: usize) -> bool {
        let name = &self.signature.params[param].name;
        bind(self.signature, arguments, self.analysis).is_ok_and(|bound| bound.args.get(name) == self.args.get(name))
    }

    fn find_range(&mut self) -> Option<()> {
        let (range, mut ends) = (self.signature.range?, Arguments::new());
        fill_range(self.signature, self.analysis, self.analysis.sentence.whole(), &mut ends)?;
        let has = |param: usize| self.args.contains_key(&self.signature.params[param].name);
        let fits = |param: usize| has(param) && (!self.knows_now || self.gives(&ends, param));
        (fits(range.start) && fits(range.end)).then(|| self.found = ends)
    }

    fn is_free(&self, span: Span) -> bool {
        self.found.iter().all(|argument| !argument.span.overlaps(span))
    }

    fn words_for(&self, param: usize, value: &Value) -> Option<Arguments<'a>> {
        let (own, sentence) = (&self.signature.params[param], &self.analysis.sentence);
        if own.ty.is_free_text() {
            return self.text_for(param, value);
        }
        let mentions =
            mentions_of(&self.signature.params, param, self.analysis, self.analysis.hits(), sentence.whole());
        let mut options: Arguments = mentions
            .iter()
            .filter(|mention| self.is_free(mention.span) && !(mention.weak && matches!(own.ty.kind, Kind::Boolean)))
            .map(|mention| Argument { param, given: mention.given, span: mention.span })
            .collect();
        // As with text, the last in a dialogue is the user's answer.
        options.reverse();
        options.sort_by_key(|option| !is_beside_its_name(own, option.span, sentence));
        let works = |choice: &Arguments| self.gives(&[&self.found[..], choice].concat(), param);
        // An array has several, and a datetime may have its day and its time apart.
        let takes_several = options.len() > 1 && (own.ty.is_array() || matches!(own.ty.kind, Kind::Datetime));
        let mut all = options.clone();
        all.sort_by_key(|option| option.span);
        let mut choices = options.iter().map(|option| vec![*option]).chain(takes_several.then_some(all));
        let is_only_date = !self.knows_now && own.ty.reader() == Some(Reader::When) && options.len() == 1;
        choices.find(|choice| is_only_date || works(choice))
    }

    fn text_for(&self, param: usize, value: &Value) -> Option<Arguments<'a>> {
        let sentence = &self.analysis.sentence;
        let place = |text: &Value| {
            let (text, plain) = (text.as_str()?, Sentence::plain_form(text.as_str()?));
            let places = sentence.places_of(&plain).filter(|span| !plain.is_empty() && self.is_free(*span));
            // In a dialogue the last is the user's answer, and an earlier one the model's suggestion.
            let span = places.max_by_key(|span| sentence.written(*span) == text)?;
            Some(Argument::words(param, span, self.analysis))
        };
        items(value).iter().map(place).collect()
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// The first 2 of "2 beds and 2 baths" is, for `number_of_beds`.
fn is_beside_its_name(param: &Param, span: Span, sentence: &Sentence) -> bool {
    let next = sentence.tokens.get(span.end).map(|_| sentence.word(span.end));
    let names =
        |word: &str| next.is_some_and(|next| next.starts_with(word.trim_end_matches('s')) || stem(next) == stem(word));
    as_words(&param.name).split(' ').filter(|word| word.len() > 2).any(names)
}
