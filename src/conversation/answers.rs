//! Whole answers: yes, no, and "hang on".

use crate::analysis::{Analysis, Marks, Verb};
use crate::judge::Profile;
use crate::text::{Actions, Cues, Meaning, Sentence, look_up};

/// Whether the sentence says `answer` and nothing else but courtesies. "Ok but not yet" does not.
pub fn is_only(sentence: &Sentence, answer: Meaning) -> bool {
    past(sentence, answer) == Some(sentence.tokens.len())
}

/// Where the run of `answer`s and courtesies that opens the sentence ends, if it has an `answer`.
fn past(sentence: &Sentence, answer: Meaning) -> Option<usize> {
    // 好了 as often means "enough".
    if answer == Meaning::Yes && sentence.has(0, Cues::DONE) {
        return None;
    }
    let (mut at, mut is_said) = (0, false);
    while let Some(token) = sentence.tokens.get(at) {
        // The 好 of 好像 is no yes.
        let is_whole = |len: &usize| *len >= usize::from(token.phrase_len) || token.has(Cues::COURTESY);
        let own = sentence.phrase(at, &[answer]).filter(is_whole);
        is_said |= own.is_some();
        let is_pause = token.is_pause() && !(answer == Meaning::Yes && token.is('?'));
        match own.or_else(|| sentence.phrase(at, &[Meaning::Courtesy])).or(is_pause.then_some(1)) {
            Some(len) => at += len,
            None => break,
        }
    }
    is_said.then_some(at)
}

/// "Yes, cancel it" and 好的订吧 agree and repeat the tool's own action. `is_pending` says which words the call has already.
pub fn agrees(analysis: &Analysis, profile: &Profile, is_pending: impl Fn(usize) -> bool) -> bool {
    const BALKING: Cues = Cues::any(&[
        Cues::NEGATION,
        Cues::QUESTION,
        Cues::CONDITION,
        Cues::HEDGE,
        Cues::BUT,
        Cues::RETRACTION,
        Cues::OR,
        Cues::FIRST,
        Cues::ALSO,
        Cues::CORRECTION,
    ]);
    let (sentence, end) = (&analysis.sentence, analysis.sentence.tokens.len());
    // The 吗 of 可以吗 is inside a phrase, and so has no cues of its own.
    if (0..end).any(|at| sentence.is_han(at) && look_up(sentence.word(at)).0.contains(Cues::WHETHER)) {
        return false;
    }
    let opening = past(sentence, Meaning::Yes);
    let (mut at, mut has_own_verb) = (opening.unwrap_or(0), false);
    while at < end {
        let (token, verb) = (&sentence.tokens[at], Verb::at(sentence, at));
        let is_own_verb = !token.actions.is_empty() && profile.has_verb(&verb);
        // Without a yes, "cancel it" may call off the question itself.
        has_own_verb |= is_own_verb && !token.actions.intersects(Actions::UNDOING);
        let is_own = is_own_verb
            || token.actions.classes().is_empty() && profile.is_word_at(sentence, at)
            || token.has(Cues::PARTICLE | Cues::PLACEHOLDER)
            || sentence.means(at, Meaning::Measure);
        let is_harmless = is_pending(at)
            || (is_own || !token.is_content()) && !analysis.marks(at).intersects(Marks::VALUE)
            || is_own_verb;
        match sentence
            .phrase(at, &[Meaning::Yes, Meaning::Courtesy, Meaning::Suits])
            .filter(|len| *len >= verb.span.len())
        {
            Some(len) => at += len,
            None if is_harmless && !token.has(BALKING) && !token.is('?') => at = verb.span.end,
            None => return false,
        }
    }
    let is_report = sentence.cues.intersects(Cues::PAST | Cues::REMARK);
    opening.is_some() || has_own_verb && !is_report && analysis.clauses().iter().all(|clause| clause.act.orders())
}

/// Whether the turn calls the whole thing off: "actually keep it", "hmm no, leave it running", 算了不发了.
pub fn refuses(analysis: &Analysis) -> bool {
    let sentence = &analysis.sentence;
    let noise = std::iter::successors(Some(0), |at| {
        let is_noise = sentence.phrase(*at, &[Meaning::Hesitation, Meaning::Courtesy, Meaning::Instead]);
        Some(at + is_noise.or(sentence.tokens.get(*at)?.is_pause().then_some(1))?)
    });
    let is_refusal = |at: usize| {
        let cues = sentence.cues_at(at);
        let says_no =
            sentence.phrase(at, &[Meaning::No]).is_some_and(|len| len >= usize::from(sentence.tokens[at].phrase_len));
        cues.intersects(Cues::PROHIBITION | Cues::DENIAL | Cues::RETRACTION)
            && !cues.intersects(Cues::IDIOM | Cues::REQUEST)
            || says_no
    };
    noise.take_while(|at| *at < sentence.tokens.len()).any(is_refusal) || sentence.cues.contains(Cues::RETRACTION)
}

/// Whether the turn seems to ask for some change: "make it euros", "yes but tomorrow", 推迟一天.
pub fn objects(analysis: &Analysis) -> bool {
    let tells_more = analysis.values().iter().any(|found| !found.weak) || analysis.listed().next().is_some();
    !is_only(&analysis.sentence, Meaning::Hesitation)
        && (analysis.after_opening().1 || tells_more && analysis.clauses().iter().any(|clause| !clause.act.asks()))
}

/// Whether the turn only plays for time: "hang on, let me look it up", 等等我想想怎么说.
pub fn stalls(analysis: &Analysis) -> bool {
    let sentence = &analysis.sentence;
    let starts = analysis.clauses().iter().flat_map(|clause| clause.span.start..=clause.core.start);
    let is_stall = |at: usize| {
        let Some(len) = sentence.phrase(at, &[Meaning::Hesitation]) else { return false };
        // "Sorry" and "just" open real answers too.
        let is_clear = len > 1
            || sentence.has(at, Cues::GERUND)
            || sentence.tokens.get(at + 1).is_some_and(|next| next.is_pause()) && !sentence.has(at, Cues::COURTESY);
        is_clear && !sentence.means(at, Meaning::Presents)
    };
    // 名字忘了.
    let is_last = |at: usize| {
        sentence.is_han(at)
            && at < 3
            && sentence.phrase(at, &[Meaning::Hesitation]) == Some(sentence.tokens.len() - at)
            && sentence.tokens.len() - at > 1
    };
    is_only(sentence, Meaning::Hesitation)
        || sentence.whole().indices().any(is_last)
        || [0].into_iter().chain(starts).filter(|at| *at < sentence.tokens.len()).any(is_stall)
}

/// Whether the sentence points back at something, or opens as a correction or a follow-up does.
pub fn leans_on_earlier_turns(sentence: &Sentence) -> bool {
    sentence.cues.contains(Cues::REFERENCE) || sentence.phrase(0, &[Meaning::Instead]).is_some()
}
