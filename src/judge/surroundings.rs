//! The words around a value, which tell its role.

use crate::analysis::Clause;
use crate::text::{Actions, Cues, Meaning, Sentence, Span, TokenKind};

/// The starts of the phrases before `span` in its clause, the nearest first.
fn phrases_before(sentence: &Sentence, clause: &Clause, span: Span) -> impl Iterator<Item = usize> {
    let before = std::iter::successors(sentence.phrase_before(span.start), |at| sentence.phrase_before(*at));
    before.take_while(|at| *at >= clause.body.start).filter(|at| sentence.tokens[*at].is_alphanumeric())
}

/// The word that introduces `span`, past any "the" or `$`.
pub fn lead(sentence: &Sentence, clause: &Clause, span: Span) -> Option<usize> {
    phrases_before(sentence, clause, span).find(|at| !sentence.has(*at, Cues::DETERMINER))
}

/// The word just before `span`, past any 一下.
pub fn neighbour(sentence: &Sentence, clause: &Clause, span: Span) -> Option<usize> {
    phrases_before(sentence, clause, span).find(|at| !sentence.has(*at, Cues::TAIL))
}

/// The word after `span`, past any 的.
pub fn follower(sentence: &Sentence, clause: &Clause, span: Span) -> Option<usize> {
    (span.end..clause.core.end).find(|at| !sentence.tokens[*at].is_pause() && !sentence.is_glue(*at))
}

/// The unit before, inside or after a number.
pub fn unit(sentence: &Sentence, span: Span) -> Option<usize> {
    let symbol = |at: usize| matches!(sentence.tokens.get(at)?.kind, TokenKind::Symbol(_)).then_some(at);
    // The unit of 三块五 and "12 dollars and 50 cents" is inside the number.
    let places = span.indices().chain(symbol(span.start.wrapping_sub(1))).chain([span.end]);
    places.into_iter().find(|at| sentence.has(*at, Cues::UNIT))
}

/// The word that gives `span` its role: "from", 以下.
pub fn relation(sentence: &Sentence, clause: &Clause, span: Span) -> Option<usize> {
    let after = if sentence.has(span.end, Cues::UNIT) { sentence.phrase_at(span.end).end } else { span.end };
    let is_relation =
        |at: &usize| sentence.has(*at, Cues::RELATION) && !sentence.has(*at, Cues::POSTPOSITION | Cues::REQUEST);
    sentence
        .has(after, Cues::POSTPOSITION)
        .then_some(after)
        .or_else(|| lead(sentence, clause, span).filter(is_relation))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Amount {
    /// "To 5".
    Level,
    /// "Up by 5", "add 5 to it", 减10.
    Change,
}

/// What the quantity in `span` is, if the clause says.
pub fn amount(sentence: &Sentence, clause: &Clause, span: Span) -> Option<Amount> {
    let lead = lead(sentence, clause, span);
    if lead.is_some_and(|lead| sentence.means(lead, Meaning::Target)) {
        return Some(Amount::Level);
    }
    let next = Some(span.end).filter(|next| *next < clause.core.end);
    let is_added_to = next.is_some_and(|next| sentence.means(next, Meaning::To));
    let shifts = |at: usize| {
        let token = &sentence.tokens[at];
        // The "up" of "sign me up" raises nothing.
        let verb = sentence.tokens[clause.core.start].with_particle(token).filter(|_| token.has(Cues::PARTICLE));
        let actions = verb.map_or(token.actions, |(actions, _)| actions);
        actions.intersects(Actions::SHIFT) && !actions.intersects(Actions::CREATE | Actions::REMOVE | Actions::LOOK)
            || actions.contains(Actions::ADD) && (actions.contains(Actions::RAISE) || is_added_to && at < span.start)
    };
    let is_difference = [lead, next].into_iter().flatten().any(|at| sentence.means(at, Meaning::Difference));
    (is_difference || clause.core.indices().any(shifts)).then_some(Amount::Change)
}

pub fn is_percent(sentence: &Sentence, span: Span) -> bool {
    span.indices().any(|at| sentence.phrase(at, &[Meaning::Percent, Meaning::PartsOf]).is_some())
}

pub fn is_currency(sentence: &Sentence, at: usize) -> bool {
    sentence.meanings(sentence.phrase_at(at)).any(|(meaning, _)| matches!(meaning, Meaning::Currency(_)))
}

pub fn has_inner_unit(sentence: &Sentence, span: Span) -> bool {
    span.indices().any(|at| sentence.has(at, Cues::UNIT))
}
