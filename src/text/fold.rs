//! Makes characters that mean the same look the same: case, width, Traditional and Simplified.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use pinyin::ToPinyin;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::decompose_compatible;

use super::language;

const HAN: RangeInclusive<char> = '\u{4e00}'..='\u{9fff}';

static SIMPLIFIED: LazyLock<Vec<char>> =
    LazyLock::new(|| HAN.flat_map(|han| fast2s::convert(han.encode_utf8(&mut [0; 4])).pop()).collect());

/// For each character, the first one with the same syllable.
static SAME_SOUND: LazyLock<Vec<char>> = LazyLock::new(|| {
    let mut first = HashMap::new();
    // A numeral is never a slip for another character, nor another for it.
    let is_numeral = |han: char| language::ALL.iter().any(|language| language.numerals.contains(han));
    let sound = |han: char| han.to_pinyin().filter(|_| !is_numeral(han));
    let numeral_free = |han| sound(han).map_or(han, |sound| *first.entry(sound.plain()).or_insert(han));
    HAN.map(numeral_free).collect()
});

fn look_up(table: &[char], han: char) -> char {
    table[han as usize - *HAN.start() as usize]
}

/// Whether `c` belongs to a script written without spaces, where each character is a word.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '〇' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

/// One character for all that share a pinyin syllable, whatever the tone. Its length in UTF-8 is `c`'s.
pub fn sounds_like(c: char) -> char {
    if HAN.contains(&c) { look_up(&SAME_SOUND, c) } else { c }
}

/// Emits the folded form of `c`: none, one or several characters.
pub(super) fn fold(c: char, mut emit: impl FnMut(char)) {
    match c {
        _ if c.is_ascii() => emit(c.to_ascii_lowercase()),
        _ if HAN.contains(&c) => emit(look_up(&SIMPLIFIED, c)),
        '’' | '‘' | 'ʼ' | '´' => emit('\''),
        '“' | '”' | '„' | '«' | '»' | '「' | '」' | '『' | '』' | '《' | '》' => emit('"'),
        '‐'..='–' | '−' => emit('-'),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '\u{feff}' => {}
        // Folding would turn 1½ into eleven halves and 2² into 22.
        '²' | '³' | '¹' | '¼'..='¾' | '⁰'..='₉' | '⅐'..='⅞' => emit(c),
        // Decomposed, so that an accent typed apart equals one typed with its letter.
        ..'\u{2000}' => decompose_compatible(c, |part| part.to_lowercase().for_each(&mut emit)),
        _ => c.nfkc().flat_map(char::to_lowercase).for_each(emit),
    }
}

/// Folded text with its layout intact, for regular expressions to run over.
pub struct Folded {
    pub text: String,
    origins: Vec<usize>,
}

impl Folded {
    pub fn new(original: &str) -> Self {
        let (mut text, mut origins) = (String::new(), Vec::new());
        for (at, c) in original.char_indices() {
            fold(c, |folded| text.push(folded));
            origins.resize(text.len(), at);
        }
        origins.push(original.len());
        Self { text, origins }
    }

    /// The bytes of the original that `range` was folded from.
    pub fn origin(&self, range: Range<usize>) -> Range<usize> {
        self.origins[range.start]..self.origins[range.end]
    }
}
