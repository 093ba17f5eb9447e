//! The lists that one request can name.

use foldhash::HashSet;

use super::{Hit, Layer, ListId, Lists};
use crate::text::Sentence;

/// The registry's lists, with one request's own values.
#[derive(Clone, Copy, Debug)]
pub struct KnownLists<'a> {
    pub registry: &'a Lists,
    pub request: Option<&'a Lists>,
}

impl<'a> KnownLists<'a> {
    fn layers(self) -> impl Iterator<Item = &'a Lists> {
        [self.registry].into_iter().chain(self.request)
    }

    pub fn value(self, hit: &Hit) -> &'a str {
        let lists = self.request.filter(|_| hit.value.0 == Layer::Request).unwrap_or(self.registry);
        &lists.lists[hit.list.0 as usize].values[hit.value.1 as usize]
    }

    /// Every value that the sentence names as the registry spells it, by where it starts.
    pub fn find(self, sentence: &Sentence) -> Vec<Hit> {
        let mut hits = Vec::with_capacity(16);
        self.layers().for_each(|lists| lists.find(sentence, &mut hits));
        let place = |hit: &Hit| (hit.bytes.start, hit.bytes.end, hit.list);
        hits.sort_unstable_by(|a, b| place(a).cmp(&place(b)).then_with(|| self.value(a).cmp(self.value(b))));
        hits.dedup_by(|a, b| place(a) == place(b) && self.value(a) == self.value(b));
        hits
    }

    /// Values that are a typo or a same-sounding character away. `is_word` says which tokens are
    /// words in their own right, or for a Chinese character, form one with the character before.
    pub fn find_mended(self, sentence: &Sentence, is_word: &dyn Fn(usize) -> bool) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.layers().for_each(|lists| lists.find_mended(sentence, is_word, &mut hits));
        hits
    }

    /// The values of `list` that `text` is, or is a way of saying.
    pub fn resolve(self, list: ListId, text: &str) -> Vec<&'a str> {
        let own = |lists: &'a Lists| {
            let values = &lists.lists[list.0 as usize].values;
            values.binary_search_by(|value| (**value).cmp(text)).ok().map(|index| &*values[index])
        };
        if let Some(value) = self.layers().find_map(own) {
            return vec![value];
        }
        let sentence = Sentence::new(text);
        let hits =
            self.find(&sentence).into_iter().filter(|hit| hit.list == list && hit.bytes == (0..sentence.plain.len()));
        hits.map(|hit| self.value(&hit)).collect()
    }

    /// All of a list's values, if there are no more than `most`.
    pub fn values(self, list: ListId, most: usize) -> Option<Vec<&'a str>> {
        let mut seen = HashSet::default();
        let values = self.layers().flat_map(|lists| &lists.lists[list.0 as usize].values).map(|value| &**value);
        Some(values.filter(|value| seen.insert(*value)).take(most + 1).collect::<Vec<_>>())
            .filter(|values| values.len() <= most)
    }
}
