//! The greetings, thanks and "could you" at the two ends of a clause.

use super::{Analysis, Marks};
use crate::text::{Cues, Meaning, Span, Token, TokenKind};

const OPENING: Cues = Cues::any(&[
    Cues::COURTESY,
    Cues::REQUEST,
    Cues::WANT,
    Cues::PERMISSION,
    Cues::CONNECTIVE,
    Cues::FIRST,
    Cues::CLOSING,
]);

/// Where the wrapping that opens `rest` ends. `earlier` has the cues of the wrapping before it.
pub fn leading(analysis: &Analysis, rest: Span, earlier: Cues) -> Option<usize> {
    let sentence = &analysis.sentence;
    let token = sentence.tokens[rest.indices()].first()?;
    let (marks, end) = (analysis.marks(rest.start), sentence.phrase_at(rest.start).end.min(rest.end));
    // The "to" of "I'd like to".
    let is_infinitive = || {
        earlier.intersects(Cues::REQUEST | Cues::WANT)
            && !token.is_han()
            && sentence.means(rest.start, Meaning::To)
            && !analysis.marks(end).intersects(Marks::VALUE)
    };
    // "Morning" greets only on its own.
    let greets = token.has(Cues::COURTESY) && end == rest.end && rest.start == 0;
    if marks.intersects(Marks::VALUE | Marks::QUOTED) && !greets {
        None
    } else if token.has(OPENING) && !token.has(Cues::RETRACTION) || is_infinitive() {
        Some(end)
    } else if marks.contains(Marks::SKIPPED) {
        (end..=rest.end).find(|at| !analysis.marks(*at).contains(Marks::SKIPPED | Marks::INNER)).or(Some(rest.end))
    } else {
        let end = || (rest.start + 1..rest.end).find(|at| sentence.tokens[*at].spaced || sentence.is_han(*at));
        let word = is_symbol(token).then(|| Span::new(rest.start, end().unwrap_or(rest.end)))?;
        is_decoration(analysis, word).then_some(word.end)
    }
}

/// Where the wrapping that closes `rest` starts.
pub fn trailing(analysis: &Analysis, rest: Span) -> Option<usize> {
    let sentence = &analysis.sentence;
    let last = sentence.phrase_before(rest.end).filter(|last| rest.has(*last))?;
    let (token, marks) = (&sentence.tokens[last], analysis.marks(rest.end - 1));
    if marks.intersects(Marks::VALUE | Marks::QUOTED) || sentence.is_capitalised(last) {
        None
    } else if token.has(Cues::COURTESY | Cues::CLOSING) || token.has(Cues::REQUEST) && token.phrase_len > 1 {
        Some(last)
    } else if marks.contains(Marks::SKIPPED) {
        rest.indices().rfind(|at| !analysis.marks(*at).contains(Marks::INNER))
    } else {
        let is_start = |at: &usize| sentence.tokens[*at].spaced || sentence.is_han(at - 1);
        let start = (rest.start + 1..rest.end).rfind(is_start).unwrap_or(rest.start);
        is_decoration(analysis, Span::new(start, rest.end)).then_some(start)
    }
}

fn is_symbol(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Symbol(_)) && !token.has(Cues::UNIT | Cues::RETRACTION)
}

/// Symbols alone, or a mention of the bot: `~`, `:)`, `@opsbot`, `<@U04>`.
fn is_decoration(analysis: &Analysis, word: Span) -> bool {
    let tokens = &analysis.sentence.tokens[word.indices()];
    let is_mention = || tokens.iter().take(2).take_while(|token| is_symbol(token)).any(|token| token.is('@'));
    (tokens.iter().all(is_symbol) || is_mention())
        && word.indices().all(|at| !analysis.marks(at).intersects(Marks::VALUE))
}
