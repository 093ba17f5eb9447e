//! Closed sets of values, and where a sentence names them.

mod builder;
mod known;

use std::ops::Range;

use foldhash::HashMap;

pub use builder::ListsBuilder;
pub use known::KnownLists;

use super::{Automaton, Phrases};
use crate::registry::did_you_mean;
use crate::text::{Sentence, Span, Speller, TokenKind, Tolerance, mended_word, sounds_like};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ListId(pub u32);

impl ListId {
    /// The registry's `skip_words`, which are found in the same pass as the values.
    pub const SKIP_WORDS: Self = Self(0);
}

/// Words that stand for more of a list's values than this offer only so many to choose from.
const MOST_MEANINGS: usize = 32;

/// A list and the index of one of its values.
type Member = (ListId, u32);

#[derive(Debug, Default)]
struct List {
    exact: bool,
    /// Sorted.
    values: Vec<Box<str>>,
    /// A few ways of saying a value, to learn from.
    samples: Vec<String>,
    /// For values that have `say`: the first way in each script, by the value's index.
    spoken: Vec<(u32, Box<str>)>,
}

#[derive(Debug)]
pub struct Lists {
    layer: Layer,
    ids: HashMap<String, ListId>,
    lists: Vec<List>,
    literal: Phrases<Member>,
    templated: Automaton,
    templated_members: Vec<Member>,
    by_sound: Phrases<Member>,
    speller: Speller,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// In the sentence's plain form.
    pub bytes: Range<usize>,
    /// Its tokens, if they are whole words.
    pub span: Option<Span>,
    pub list: ListId,
    /// Which of the list's values; [`KnownLists::value`] gives it.
    value: (Layer, u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layer {
    Registry,
    Request,
}

fn find_id(ids: &HashMap<String, ListId>, name: &str) -> Result<ListId, String> {
    ids.get(name).copied().ok_or_else(|| did_you_mean(name, ids.keys().map(String::as_str)))
}

fn by_sound(plain: &str) -> String {
    plain.chars().map(sounds_like).collect()
}

impl Lists {
    /// The list called `name`, or advice.
    pub fn id(&self, name: &str) -> Result<ListId, String> {
        find_id(&self.ids, name)
    }

    pub fn samples(&self, list: ListId) -> &[String] {
        &self.lists[list.0 as usize].samples
    }

    /// The first way of saying `value` that `fits`, if the list gives any.
    pub fn spoken(&self, list: ListId, value: &str, fits: impl Fn(&str) -> bool) -> Option<&str> {
        self.ways(list).find(|(own, words)| *own == value && fits(words)).map(|(_, words)| words)
    }

    /// Each value that has `say`, with its first way of being said in each script.
    pub fn ways(&self, list: ListId) -> impl Iterator<Item = (&str, &str)> {
        let list = &self.lists[list.0 as usize];
        list.spoken.iter().map(|(index, words)| (&*list.values[*index as usize], &**words))
    }

    fn hit(&self, bytes: Range<usize>, span: Option<Span>, (list, value): Member) -> Hit {
        Hit { bytes, span, list, value: (self.layer, value) }
    }

    fn find(&self, sentence: &Sentence, hits: &mut Vec<Hit>) {
        for (bytes, members) in self.literal.find(&sentence.plain) {
            let span = sentence.whole_words(bytes.clone());
            hits.extend(members.iter().map(|member| self.hit(bytes.clone(), span, *member)));
        }
        let mut run = (None, 0);
        self.templated.match_parts(sentence, |start, found| {
            let member = self.templated_members[found.id as usize];
            let place = Some((start, found.end, member.0));
            run = (place, if run.0 == place { run.1 + 1 } else { 0 });
            if run.1 < MOST_MEANINGS {
                hits.push(self.hit(start..found.end, sentence.whole_words(start..found.end), member));
            }
        });
    }

    fn find_mended(&self, sentence: &Sentence, is_word: &dyn Fn(usize) -> bool, hits: &mut Vec<Hit>) {
        if self.speller.is_empty() && self.by_sound.is_empty() {
            return;
        }
        let mut add = |span: Span, members: &[Member]| {
            let bytes = sentence.tokens[span.start].plain().start..sentence.tokens[span.end - 1].plain().end;
            let members = members.iter().filter(|(list, _)| !self.lists[list.0 as usize].exact);
            hits.extend(members.map(|member| self.hit(bytes.clone(), Some(span), *member)));
        };
        if !self.by_sound.is_empty() && !sentence.plain.is_ascii() {
            for (bytes, members) in self.by_sound.find(&by_sound(&sentence.plain)) {
                // Words that the registry or the language knows mean themselves.
                let misheard = |span: &Span| {
                    (span.start + 1..span.end).any(|index| !is_word(index))
                        && span.indices().any(|index| sentence.tokens[index].cues.is_empty())
                };
                sentence.whole_words(bytes).filter(misheard).into_iter().for_each(|span| add(span, members));
            }
        }
        let mend = |index: usize| {
            let unknown = sentence.tokens[index].kind == TokenKind::Word && !is_word(index);
            unknown.then(|| self.speller.mend(sentence, index, Tolerance::ARGUMENT)).flatten().map(|word| (index, word))
        };
        let mends: Vec<_> = sentence.whole().indices().filter_map(mend).collect();
        if mends.is_empty() {
            return;
        }
        let text = sentence.respelled(&mends);
        let mended = Sentence::new(&text);
        for (bytes, members) in
            self.literal.find(&mended.plain).filter(|_| mended.tokens.len() == sentence.tokens.len())
        {
            let span = mended
                .whole_words(bytes)
                .filter(|span| span.indices().any(|index| mended_word(&mends, index).is_some()));
            span.into_iter().for_each(|span| add(span, members));
        }
    }
}
