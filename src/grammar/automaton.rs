//! The graph that templates compile to, laid out so that a step rules most edges out unread.

use std::ops::Range;

/// What an edge reads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Text(Box<str>),
    /// A list value or a typed value, which the caller finds where it shows this sign.
    Value(u32, Signs),
    /// Any words.
    Free(u32),
}

/// A bit for each kind of value that may start at a position. Kinds may share a bit.
pub type Signs = u64;
/// The sign of a skip word.
pub const SKIP_WORD: Signs = 1;
/// A sign that every position has.
pub const ANYWHERE: Signs = 1 << 63;

/// The template has no space before the atom, on some path.
pub(super) const GLUED: u8 = 1;
/// The template has a space before the atom, on some path.
pub(super) const SPACED: u8 = 2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub spacing: u8,
    pub target: u32,
}

#[derive(Debug)]
struct TextEdge {
    head: Head,
    len: u32,
    /// Where its bytes start in [`Automaton::letters`].
    letters: u32,
    link: Link,
}

#[derive(Debug)]
pub(super) struct SlotEdge {
    pub slot: u32,
    pub is_free: bool,
    pub signs: Signs,
    pub link: Link,
}

#[derive(Debug)]
pub(super) struct State {
    /// A bit for each [`bucket`] that has a text edge.
    openings: u64,
    /// The signs of all its slot edges.
    pub signs: Signs,
    first_bucket: u32,
    slots: Range<u32>,
    accepts: Range<u32>,
}

impl State {
    #[inline]
    pub fn may_read(&self, rest: &[u8]) -> bool {
        self.openings >> bucket(rest) & 1 == 1
    }

    pub fn is_final(&self) -> bool {
        !self.accepts.is_empty()
    }
}

/// The first eight bytes of a text, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Head(u64);

impl Head {
    #[inline]
    fn of(text: &[u8]) -> Self {
        Self(match (text.first_chunk(), text.first_chunk().zip(text.last_chunk())) {
            (Some(bytes), _) => u64::from_le_bytes(*bytes),
            // The two overlap, which spares a loop.
            (_, Some((first, last))) => {
                u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << (8 * (text.len() - 4))
            }
            _ => text.iter().rev().fold(0, |head, byte| head << 8 | u64::from(*byte)),
        })
    }

    #[inline]
    fn cut(self, len: u32) -> Self {
        Self(self.0 & u64::MAX >> (64 - 8 * len.min(8)))
    }
}

#[derive(Debug, Default)]
pub struct Automaton {
    states: Vec<State>,
    /// Runs of `texts`.
    buckets: Vec<Range<u32>>,
    texts: Vec<TextEdge>,
    slots: Vec<SlotEdge>,
    accepts: Vec<u32>,
    /// The text of every atom, each once.
    pub(super) letters: String,
}

/// One of 64, by the first character. Chinese characters differ most in their third byte.
#[inline]
fn bucket(text: &[u8]) -> u32 {
    match text {
        [0xe0..=0xff, _, byte, ..] | [byte, ..] => u32::from(byte % 64),
        [] => 0,
    }
}

fn run<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

fn append<T>(items: &mut Vec<T>, more: impl IntoIterator<Item = T>) -> Range<u32> {
    let start = items.len() as u32;
    items.extend(more);
    start..items.len() as u32
}

impl Automaton {
    pub fn is_empty(&self) -> bool {
        self.edge_count() == 0
    }

    pub(super) fn edge_count(&self) -> usize {
        self.texts.len() + self.slots.len()
    }

    /// Adds the next state. Each edge has its atom, and where that atom's text is in `letters`.
    pub(super) fn add_state(&mut self, edges: &[(&Atom, u32, Link)], accepts: Vec<u32>) {
        let (mut texts, mut slots) = (Vec::new(), Vec::new());
        for &(atom, letters, link) in edges {
            match *atom {
                Atom::Text(ref text) => {
                    texts.push(TextEdge { head: Head::of(text.as_bytes()), len: text.len() as u32, letters, link });
                }
                Atom::Value(slot, signs) => slots.push(SlotEdge { slot, is_free: false, signs, link }),
                Atom::Free(slot) => slots.push(SlotEdge { slot, is_free: true, signs: ANYWHERE, link }),
            }
        }
        let bucket = |edge: &TextEdge| bucket(&edge.head.0.to_le_bytes());
        texts.sort_by_key(bucket);
        self.states.push(State {
            openings: texts.iter().fold(0, |openings, edge| openings | 1 << bucket(edge)),
            signs: slots.iter().fold(0, |signs, edge| signs | edge.signs),
            first_bucket: self.buckets.len() as u32,
            slots: append(&mut self.slots, slots),
            accepts: append(&mut self.accepts, accepts),
        });
        let mut start = self.texts.len() as u32;
        for edges in texts.chunk_by(|a, b| bucket(a) == bucket(b)) {
            self.buckets.push(start..start + edges.len() as u32);
            start += edges.len() as u32;
        }
        self.texts.extend(texts);
    }

    #[inline]
    pub(super) fn state(&self, state: u32) -> &State {
        &self.states[state as usize]
    }

    /// The edges whose text starts `rest`, with that text's length.
    #[inline(always)]
    pub(super) fn text_edges<'a>(
        &'a self,
        state: &State,
        rest: &'a [u8],
    ) -> impl Iterator<Item = (Link, usize)> + use<'a> {
        let head = Head::of(rest);
        let bucket = state.first_bucket + (state.openings & !(u64::MAX << bucket(rest))).count_ones();
        let edges = if state.may_read(rest) { run(&self.texts, &self.buckets[bucket as usize]) } else { &[] };
        let text = |edge: &TextEdge| run(self.letters.as_bytes(), &(edge.letters..edge.letters + edge.len));
        edges
            .iter()
            .filter(move |edge| head.cut(edge.len) == edge.head && (edge.len <= 8 || rest.starts_with(text(edge))))
            .map(|edge| (edge.link, edge.len as usize))
    }

    pub(super) fn slot_edges(&self, state: &State) -> &[SlotEdge] {
        run(&self.slots, &state.slots)
    }

    /// The templates that may end in `state`.
    pub(super) fn accepts(&self, state: &State) -> &[u32] {
        run(&self.accepts, &state.accepts)
    }

    /// Groups of templates that accept the same wording, slot for slot.
    pub fn overlaps(&self) -> impl Iterator<Item = &[u32]> {
        self.states.iter().map(|state| self.accepts(state)).filter(|accepts| accepts.len() > 1)
    }
}
