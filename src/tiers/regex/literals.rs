//! Finds text that every match of a regular expression must hold.

use regex_syntax::hir::{Hir, HirKind};

use crate::text::Sentence;

/// Phrases in plain form, of which a match holds at least one.
pub type Clue = Vec<String>;

/// Every clue that holds for `pattern`.
pub fn clues(pattern: &str) -> Vec<Clue> {
    // Case is folded away in any event, and the flag would turn each letter into a class.
    regex_syntax::parse(&pattern.replace("(?i)", "")).map_or_else(|_| Vec::new(), |hir| of(&hir))
}

fn of(hir: &Hir) -> Vec<Clue> {
    match hir.kind() {
        HirKind::Literal(literal) => {
            let plain = Sentence::plain_form(&String::from_utf8_lossy(&literal.0));
            // Whether a mark at either end is punctuation depends on what stands next to it.
            let plain = plain.trim_matches(['.', ',', ':', ' ']);
            if plain.is_empty() { Vec::new() } else { vec![vec![plain.into()]] }
        }
        HirKind::Capture(capture) => of(&capture.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => of(&repetition.sub),
        HirKind::Concat(parts) => parts.iter().flat_map(of).collect(),
        HirKind::Alternation(branches) => {
            let best = branches.iter().map(|branch| of(branch).into_iter().max_by_key(shortest));
            best.collect::<Option<Vec<_>>>().map(|clues| clues.concat()).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

pub fn shortest(clue: &Clue) -> usize {
    clue.iter().map(String::len).min().unwrap_or(0)
}
