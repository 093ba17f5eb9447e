//! The places where one command may end and another begin, and the order that they imply.

use crate::args::Utterance;
use crate::text::{Cues, Span};

/// A run of connectives and pauses.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub span: Span,
    pub cues: Cues,
}

/// Every cut, those at either end of the sentence too. None is inside quotes or a value.
pub fn find(utterance: &Utterance) -> Vec<Cut> {
    let tokens = &utterance.sentence.tokens;
    let (mut cuts, mut quoted) = (Vec::<Cut>::new(), false);
    for (index, token) in tokens.iter().enumerate() {
        quoted ^= token.is('"');
        let continues = cuts.last().is_some_and(|cut| cut.span.end == index);
        let is_first = token.cues.contains(Cues::FIRST) && (continues || index == 0);
        let parts =
            token.cues.intersects(Cues::CONNECTIVE) || token.is_pause() && !token.is('"') && !token.is(':') || is_first;
        if !parts || quoted || index + 1 < tokens.len() && !is_first && utterance.value_at(index).is_some() {
            continue;
        }
        let span = Span::new(index, index + usize::from(token.phrase_len.max(1)));
        match cuts.last_mut().filter(|cut| cut.span.end >= index) {
            Some(cut) => (cut.span.end, cut.cues) = (cut.span.end.max(span.end), cut.cues | token.cues),
            None => cuts.push(Cut { span, cues: token.cues }),
        }
    }
    cuts
}

/// Groups commands into stages that run one after another. `leading` holds the cues before the
/// first command, and `between` those before each of the others.
pub fn stages(leading: Cues, between: &[Cues]) -> Vec<Vec<usize>> {
    let (mut stages, mut current) = (vec![vec![0]], 0);
    for (index, &cues) in between.iter().enumerate() {
        // An opening "after", "before" or "first" governs the first cut that has no word of its own.
        let governed = index == 0 && !cues.intersects(Cues::CONNECTIVE - Cues::AND);
        if cues.intersects(Cues::AFTER | Cues::BEFORE_THAT) || governed && leading.contains(Cues::BEFORE) {
            stages.insert(current, vec![index + 1]);
        } else if cues.intersects(Cues::THEN | Cues::BEFORE)
            || governed && leading.intersects(Cues::AFTER | Cues::FIRST)
        {
            stages.push(vec![index + 1]);
            current = stages.len() - 1;
        } else {
            stages[current].push(index + 1);
        }
    }
    stages
}
