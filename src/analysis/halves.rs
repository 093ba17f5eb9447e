//! Guesses where speech without punctuation has moved on to another clause.

use super::cuts::OPENERS;
use super::{Act, Analysis, Clause, Marks};
use crate::text::{Cues, Meaning, Span};

/// Words that no clause ends with.
const LEADING_IN: Cues = Cues::any(&[
    Cues::HEDGE,
    Cues::CONDITION,
    Cues::WANT,
    Cues::PERMISSION,
    Cues::AUXILIARY,
    Cues::REQUEST,
    Cues::DETERMINER,
    Cues::SUBJECT,
    Cues::CONNECTIVE,
    Cues::PROHIBITION,
]);

impl Clause {
    /// The ways in which it could be two clauses, those with the clearest sign first.
    pub fn halves<'a>(&'a self, analysis: &'a Analysis) -> impl Iterator<Item = [Self; 2]> + 'a {
        let inner = self.core.start + 1..self.core.end;
        let places =
            move |cut: Cut| inner.clone().filter(move |at| guess(analysis, *at) == Some(cut)).map(move |at| (at, cut));
        let halve = |(at, cut): (usize, Cut)| {
            let first = Self::new(analysis, Span::new(self.span.start, at), self.joint);
            let second = Self::new(analysis, Span::new(at, self.span.end), Cues::empty());
            [Self { cut: self.cut, ..first }, Self { cut, ..second }]
        };
        let all = places(Cut::Likely).chain(places(Cut::Possible)).map(halve);
        all.filter(|halves| halves.iter().all(|half| half.act != Act::Pleasantry))
    }

    /// Whether it says something of its own, and is over, as the 老人怕冷 of 老人怕冷把暖气打开 is.
    /// The 刚才小王 of 刚才小王把暖气打开了 is only the subject of what follows.
    pub fn is_reason_for(&self, request: &Self, analysis: &Analysis) -> bool {
        let (sentence, is_after) = (&analysis.sentence, self.span.start > request.span.start);
        let is_word = |at: &usize| sentence.is_content(*at) && !analysis.marks(*at).intersects(Marks::VALUE);
        let is_wish = self.act == Act::Order && self.is_wish(analysis);
        // 孩子在睡觉把温度调高, where only the 把 shows that a request begins.
        let is_long = !is_after && request.cut == Cut::Likely && sentence.is_han(self.core.start);
        let least_words = match self.act {
            Act::Hearsay => return false,
            act if act.tells() || act >= Act::Prohibition || is_wish => 1,
            _ if is_long => 3,
            _ => return false,
        };
        let is_predicate = |at: usize| {
            let says_of_what = sentence.phrase_at(at).end < self.span.end || sentence.tokens[at].phrase_len > 1;
            sentence.has(at, Cues::DEGREE | Cues::DENIAL) && says_of_what
        };
        let ending = sentence.cues_at(sentence.phrase_start(self.span.end - 1));
        let is_over = match is_after {
            // In "unlock the side door i forgot my keys" the value leaves nothing for a relative clause to narrow.
            true => {
                let follows_value = analysis.marks(self.span.start - 1).intersects(Marks::VALUE);
                self.act == Act::Plan || is_wish || follows_value && sentence.has(self.span.start, Cues::SUBJECT)
            }
            false if !sentence.is_han(request.span.start) => request.is_announced(),
            false => {
                let opens_anew = !request.opening.is_empty() || sentence.cues_at(request.core.start).is_empty();
                let has_happened = request.is_announced() && self.core.indices().any(|at| sentence.has(at, Cues::DONE));
                // 我接个电话 and 孩子在睡觉 have a subject, and say what it does.
                let doing = self.core.indices().skip(1).find(|at| sentence.has(*at, Cues::PROGRESSIVE));
                let doing = doing.or((self.act == Act::Plan || is_wish).then_some(self.core.start));
                let is_whole = doing.is_some_and(|at| (at..self.core.end).filter(is_word).count() > 1);
                ending.intersects(Cues::DONE | Cues::CLOSING) && opens_anew || has_happened || is_whole
            }
        };
        (is_over || self.span.indices().any(is_predicate))
            && (is_after || !ending.contains(Cues::SUBJECT))
            && self.core.indices().filter(is_word).count() >= least_words
            && !self.dangles(analysis)
            && request.is_whole_request(analysis)
    }

    /// Whether it ends in a word that needs more: "the", 的, 已经.
    fn dangles(&self, analysis: &Analysis) -> bool {
        let (sentence, end) = (&analysis.sentence, self.span.end - 1);
        let last = &sentence.tokens[sentence.phrase_start(end)];
        last.has(Cues::DETERMINER | Cues::PREPOSITION) && !last.has(Cues::REFERENCE | Cues::PARTICLE)
            || sentence.is_glue(end)
            || last.is_han() && last.has(Cues::REMARK | Cues::HEARSAY | Cues::NEGATION) && !last.has(Cues::DONE)
    }

    /// Whether it has a verb or asks for one, and does not end as a report does.
    fn is_whole_request(&self, analysis: &Analysis) -> bool {
        let sentence = &analysis.sentence;
        let is_done =
            self.core.end == self.span.end && sentence.has(sentence.phrase_start(self.span.end - 1), Cues::DONE);
        let is_asked = self.is_announced() && !sentence.is_han(self.span.start);
        !is_done && !sentence.is_glue(self.core.end - 1) && (is_asked || !self.verbs(analysis).is_empty())
    }
}

/// How sure it is that a clause begins where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    Certain,
    Likely,
    Possible,
}

/// How sure it is that a clause begins at token `at`, if one may.
fn guess(analysis: &Analysis, at: usize) -> Option<Cut> {
    let sentence = &analysis.sentence;
    let (token, marks) = (&sentence.tokens[at], analysis.marks(at));
    if token.phrase_len == 0 || marks.intersects(Marks::INNER | Marks::QUOTED) || !sentence.is_word_edge(at) {
        return None;
    }
    let before = &sentence.tokens[sentence.phrase_before(at)?];
    let leads_in = before.has(LEADING_IN)
        || before.has(Cues::DENIAL) && !before.is_han()
        || before.has(Cues::PREPOSITION) && !before.has(Cues::PARTICLE);
    let finishes_han = || {
        sentence.phrase(at, &[Meaning::Target, Meaning::Glue]).is_some()
            || token.has(Cues::UNIT)
            || token.has(Cues::PERMISSION | Cues::WHETHER) && !token.has(Cues::REQUEST)
    };
    let is_value = |at: usize| analysis.marks(at).intersects(Marks::VALUE);
    let may_open_han = || {
        token.has(Cues::PREPOSITION)
            || token.spaced
            || before.has(Cues::UNIT | Cues::FILLER)
            || is_value(at)
            || is_value(at - 1)
    };
    match () {
        () if leads_in || token.has(Cues::CLOSING | Cues::DONE) || token.is_han() && finishes_han() => None,
        () if token.has(Cues::REQUEST | Cues::CONNECTIVE | Cues::RETRACTION | Cues::SPEAKER) => Some(Cut::Likely),
        () if before.has(Cues::CLOSING | Cues::DONE) => Some(Cut::Likely),
        () => {
            (token.has(OPENERS) || token.is_imperative() || token.is_han() && may_open_han()).then_some(Cut::Possible)
        }
    }
}
