//! Mends one slip of the fingers against a vocabulary, through an index of deletions.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Sentence, hash_pair, hash_text, is_unspaced, sounds_like};

const SHORTEST_WORD: usize = 4;
const LONGEST_WORD: usize = 32;
const KEYBOARD: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

/// How long a word must be for each kind of slip to be mended. In a shorter one, the slip is too
/// likely to be another word: fang is not fan.
#[derive(Clone, Copy)]
pub struct Tolerance {
    swapped: usize,
    dropped: usize,
    added: usize,
    replaced: usize,
}

impl Tolerance {
    /// For words that are evidence for a tool.
    pub const EVIDENCE: Self = Self { swapped: 4, dropped: 5, added: 5, replaced: 6 };
    /// For words that become an argument.
    pub const ARGUMENT: Self = Self { swapped: 5, dropped: 6, added: 6, replaced: 7 };

    fn allows(self, typed: &[char], word: &[char]) -> bool {
        let at = typed.iter().zip(word).take_while(|(a, b)| a == b).count();
        if typed.len() != word.len() {
            return at > 0 && word.len() >= if typed.len() < word.len() { self.dropped } else { self.added };
        }
        if typed[at + 1..] != word[at + 1..] {
            return word.len() >= self.swapped;
        }
        // A last vowel tells names apart, as in Roberto and Roberta.
        let vowels = at + 1 < word.len() && [typed[at], word[at]].iter().all(|c| "aeiouy".contains(*c));
        at > 0 && word.len() >= self.replaced && (vowels || are_neighbours(typed[at], word[at]))
    }
}

fn are_neighbours(a: char, b: char) -> bool {
    let place = |key: char| KEYBOARD.iter().enumerate().find_map(|(row, keys)| Some((row, keys.find(key)?)));
    matches!((place(a), place(b)), (Some(a), Some(b)) if a.0.abs_diff(b.0) <= 1 && a.1.abs_diff(b.1) <= 1)
}

#[derive(Debug, Default)]
pub struct Speller {
    words: Vec<Box<str>>,
    /// Sorted: each word under its own key, and under the key of each form with a letter left out.
    index: Vec<(u32, u32)>,
    /// Where each key starts in `index`.
    starts: HashMap<u32, u32>,
    /// Words of two Chinese characters, by their sounds.
    by_sound: HashMap<[char; 2], Box<str>>,
}

impl Speller {
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let (chinese, words): (Vec<_>, Vec<_>) = words.partition(|word| word.starts_with(is_unspaced));
        let by_sound = chinese.into_iter().rev().filter_map(|word| Some((sounds(word)?, word.into()))).collect();
        let mut words: Vec<Box<str>> = words.into_iter().filter(|word| is_mendable(word)).map(Box::from).collect();
        words.sort_unstable();
        words.dedup();
        let mut index: Vec<_> =
            words.iter().zip(0..).flat_map(|(word, id)| keys(word).map(move |key| (key, id))).collect();
        index.sort_unstable();
        let starts = index.iter().enumerate().rev().map(|(at, entry)| (entry.0, at as u32)).collect();
        Self { words, index, starts, by_sound }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// For the two characters that end at token `second`: the one that is a slip for another of its sound, and that other.
    pub fn mend_sound(&self, sentence: &Sentence, second: usize) -> Option<(usize, &str)> {
        let tokens = sentence.tokens.get(second.checked_sub(1)?..=second).filter(|_| !self.by_sound.is_empty())?;
        let typed = &sentence.plain[tokens[0].plain().start..tokens[1].plain().end];
        let (first, last) = self.by_sound.get(&sounds(typed)?)?.split_at_checked(tokens[0].plain().len())?;
        let (at, word) = match (typed.starts_with(first), typed.ends_with(last)) {
            (false, true) => (second - 1, first),
            (true, false) => (second, last),
            _ => return None,
        };
        // A character inside a word that the language lists means itself.
        (sentence.tokens[at].phrase_len == 1).then_some((at, word))
    }

    /// The one word that token `index` is a slip away from. None if it is a word already, or if
    /// two are as near: a typo never picks between "increase" and "decrease".
    pub fn mend(&self, sentence: &Sentence, index: usize, tolerance: Tolerance) -> Option<&str> {
        let typed = sentence.word(index);
        if self.is_empty() || !is_mendable(typed) || sentence.tokens[index].entry.is_some() {
            return None;
        }
        let letters = |word: &str| word.chars().collect::<SmallVec<[char; LONGEST_WORD]>>();
        let mut nearest = None;
        for (key, start) in keys(typed).filter_map(|key| Some((key, *self.starts.get(&key)?))) {
            for word in self.index[start as usize..]
                .iter()
                .take_while(|entry| entry.0 == key)
                .map(|entry| &*self.words[entry.1 as usize])
            {
                match (nearest == Some(word), strsim::osa_distance(typed, word)) {
                    (true, _) | (_, 2..) => {}
                    (false, 1) if !tolerance.allows(&letters(typed), &letters(word)) => {}
                    (false, 1) if nearest.is_none() => nearest = Some(word),
                    _ => return None,
                }
            }
        }
        nearest
    }
}

/// What token `index` was mended to, among `mends` in order.
pub fn mended_word<'a>(mends: &[(usize, &'a str)], index: usize) -> Option<&'a str> {
    mends.binary_search_by_key(&index, |(at, _)| *at).ok().map(|found| mends[found].1)
}

fn sounds(word: &str) -> Option<[char; 2]> {
    let mut sounds = word.chars().filter(|c| is_unspaced(*c)).map(sounds_like);
    Some([sounds.next()?, sounds.next()?]).filter(|_| word.chars().count() == 2)
}

fn is_mendable(word: &str) -> bool {
    (SHORTEST_WORD..=LONGEST_WORD).contains(&word.len()) && word.chars().all(char::is_alphabetic)
}

fn keys(word: &str) -> impl Iterator<Item = u32> {
    let key = |head: &str, tail: &str| {
        let mut bytes = [0; LONGEST_WORD];
        bytes[..head.len()].copy_from_slice(head.as_bytes());
        bytes[head.len()..][..tail.len()].copy_from_slice(tail.as_bytes());
        let words = bytes.as_chunks::<8>().0.iter().map(|chunk| u64::from_le_bytes(*chunk));
        (words.fold(hash_text(""), hash_pair) >> 32) as u32
    };
    word.char_indices().map(move |(at, c)| key(&word[..at], &word[at + c.len_utf8()..])).chain([key(word, "")])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mends_slips_and_leaves_other_words() {
        let words = ["pump", "switch", "restart", "kitchen", "iceland", "roberto", "fan", "import", "impart"];
        let speller = Speller::new(words.into_iter());
        for (typed, mended) in [
            ("pmup", Some("pump")),
            ("swich", Some("switch")),
            ("restrat", Some("restart")),
            ("kitchin", Some("kitchen")),
            ("kitchenn", Some("kitchen")),
            ("dump", None),
            ("fang", None),
            ("witch", None),
            ("ireland", None),
            ("roberta", None),
            ("imprt", None),
            ("switch", None),
        ] {
            assert_eq!(speller.mend(&Sentence::new(typed), 0, Tolerance::EVIDENCE), mended, "{typed}");
        }
    }
}
