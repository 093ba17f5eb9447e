//! The hashes under which a profile remembers words, negations and frames.

use crate::analysis::{Act, Analysis, Clause, Verb};
use crate::args::Argument;
use crate::text::{Actions, Cues, Sentence, Span, TokenKind, hash_pair, stem};

/// The root of each phrase that is not marked, and each pair of Chinese characters.
pub fn words(sentence: &Sentence, is_marked: impl Fn(usize) -> bool) -> Vec<u64> {
    let mut keys = Vec::new();
    for (at, token) in sentence.tokens.iter().enumerate().filter(|(at, _)| !is_marked(*at)) {
        if token.is_content() || token.has(Cues::UNIT | Cues::RELATION) || token.is_han() && !token.actions.is_empty() {
            keys.extend([sentence.root(at), stem(sentence.word(at))]);
        }
        keys.extend(pair(sentence, sentence.whole(), at).filter(|_| !is_marked(at + 1)));
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// The Chinese character at `at` with the next in `span`, unless both are small words.
pub fn pair(sentence: &Sentence, span: Span, at: usize) -> Option<u64> {
    let [first, second] = sentence.tokens[..span.end].get(at..at.checked_add(2)?)? else { return None };
    let is_pair = first.is_han() && second.is_han() && (first.is_content() || second.is_content());
    is_pair.then(|| hash_pair(first.hash, second.hash))
}

/// The key of a word that could tell tools apart: one in letters, or two Chinese characters.
pub fn telling_key(sentence: &Sentence, span: Span, at: usize) -> Option<u64> {
    let token = &sentence.tokens[at];
    match token.kind {
        _ if !token.is_content() || token.has(Cues::VALUE) => None,
        TokenKind::Han => pair(sentence, span, at).filter(|_| sentence.is_content(at + 1)),
        TokenKind::Word if token.phrase_len > 0 && sentence.word(at).len() > 1 => Some(sentence.root(at)),
        _ => None,
    }
}

/// Whether token `at` says something, and is no part of the clause's `verbs` or of a value.
pub fn is_noun(sentence: &Sentence, at: usize, verbs: &[Verb]) -> bool {
    let token = &sentence.tokens[at];
    // A Chinese verb of two characters is as often the object: 报销.
    let may_be_object = |verb: &Verb| {
        token.is_han() && verb.span.len() > 1 && !verb.actions.intersects(Actions::LOOK | Actions::ADJUST)
    };
    token.is_content()
        && !token.has(Cues::VALUE | Cues::RELATION | Cues::PARTICLE)
        && !verbs.iter().any(|verb| verb.has(at) && !may_be_object(verb))
}

/// Names a negation or condition together with what it governs, so that an example with
/// "no longer want" teaches that phrase and does not excuse "don't cancel".
pub fn negation(analysis: &Analysis, clause: &Clause, (act, sign): (Act, usize)) -> Option<u64> {
    if act < Act::Plan || act.asks() {
        return None;
    }
    let sentence = &analysis.sentence;
    let rest = sentence.phrase_at(sign).end..clause.core.end;
    let mut before_object = rest.clone().take_while(|at| !sentence.has(*at, Cues::DETERMINER));
    let governed = before_object
        .find(|at| !sentence.tokens[*at].actions.classes().is_empty())
        .or_else(|| rest.clone().find(|at| sentence.is_content(*at) || sentence.has(*at, Cues::WANT)))
        .filter(|_| matches!(act, Act::Denial | Act::Prohibition | Act::Plan));
    Some(hash_pair(act as u64, sentence.root(governed.unwrap_or(sign))))
}

/// Names the words of `span` in their order, with each argument's param in the place of its words.
pub fn frame(sentence: &Sentence, span: Span, arguments: &[Argument]) -> u64 {
    let key = |at: usize| match arguments.iter().find(|argument| argument.span.has(at)) {
        Some(argument) => (at == argument.span.start).then_some(argument.param as u64),
        None => sentence.tokens[at].is_alphanumeric().then_some(sentence.tokens[at].hash),
    };
    span.indices().filter_map(key).fold(0, hash_pair)
}
