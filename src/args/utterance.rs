//! A sentence with what has been found in it. Each search runs once, and only if a tier asks.

use std::cell::OnceCell;

use crate::grammar::{Hit, KnownLists};
use crate::text::Sentence;
use crate::values::{self, Found, Present};

/// What a request's words are understood against.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub lists: KnownLists<'a>,
    pub present: &'a Present<'a>,
}

#[derive(Debug)]
pub struct Utterance<'a> {
    pub sentence: Sentence<'a>,
    pub context: Context<'a>,
    /// Its vector from an encoder, on a second look.
    pub meaning: &'a [f32],
    hits: OnceCell<Vec<Hit>>,
    values: OnceCell<Vec<Found>>,
}

impl<'a> Utterance<'a> {
    pub fn new(text: &'a str, context: Context<'a>) -> Self {
        Self { sentence: Sentence::new(text), context, meaning: &[], hits: OnceCell::new(), values: OnceCell::new() }
    }

    /// List values and skip words, by where they start.
    pub fn hits(&self) -> &[Hit] {
        self.hits.get_or_init(|| self.context.lists.find(&self.sentence))
    }

    /// The value that token `index` is part of.
    pub fn value_at(&self, index: usize) -> Option<&Found> {
        let values = self.values();
        values.get(values.partition_point(|found| found.span.end <= index)).filter(|found| found.span.has(index))
    }

    pub fn values(&self) -> &[Found] {
        self.values.get_or_init(|| values::scan(&self.sentence, self.sentence.whole()))
    }
}
