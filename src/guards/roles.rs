//! Finds arguments that the words beside them give another role: a change in place of a level, a
//! source in place of a target.

use super::forms::Forms;
use super::{Case, Doubt};
use crate::args::{Argument, Kind, Param, Utterance};
use crate::grammar::Hit;
use crate::text::{Cues, Polarity, Sentence, Span, TokenKind, stem};
use crate::values::{Reader, Value};

/// How the sentence uses the quantity that `span` gives to `param`.
pub fn of(param: &Param, span: Span, utterance: &Utterance) -> Forms {
    let (sentence, mut forms) = (&utterance.sentence, Forms::empty());
    if span.is_empty() || !matches!(param.ty.kind, Kind::Integer | Kind::Number | Kind::Duration) {
        return forms;
    }
    let shifts = |index: usize| sentence.tokens[index].polarity.meets(Polarity::MORE.with(Polarity::LESS));
    let is_change = lead_word(sentence, span.start).is_some_and(|before| {
        let token = &sentence.tokens[before];
        token.cues.contains(Cues::DIFFERENCE) && sentence.whole().indices().any(shifts)
            || token.kind == TokenKind::Han && shifts(before)
            || token.polarity.meets(Polarity::ADD)
    });
    let is_time =
        || utterance.values().iter().any(|found| matches!(found.value, Value::When(_)) && found.span.covers(span));
    forms.set(Forms::CHANGE, is_change);
    forms.set(Forms::TIMED, !param.required && is_time());
    forms.set(Forms::COUNTED, sentence.tokens.get(span.end).is_some_and(|next| next.is_content()));
    forms
}

/// Where the phrase before `index` starts, passing over "the".
fn lead_word(sentence: &Sentence, index: usize) -> Option<usize> {
    std::iter::successors(sentence.phrase_before(index), |at| sentence.phrase_before(*at))
        .find(|at| !sentence.cues_at(*at).contains(Cues::DETERMINER))
}

impl Case<'_> {
    /// Free text that is a place in "music in the kitchen", or an order of its own in 播放暂停.
    fn is_other_text(&self, argument: &Argument) -> bool {
        let (sentence, text) = (&self.utterance.sentence, argument.span);
        if !self.params[argument.param].ty.is_free_text() || text.is_empty() {
            return false;
        }
        let is_new_preposition =
            |at: usize| sentence.cues_at(at).contains(Cues::PREPOSITION) && !self.profile.knows(sentence.word(at));
        let is_listed = |hit: &Hit| hit.span.is_some_and(|span| span.end == text.end && span.start >= text.start);
        let is_place = self.hits.iter().any(is_listed)
            && [Some(text.start), lead_word(sentence, text.start)].into_iter().flatten().any(is_new_preposition);
        let first = &sentence.tokens[text.start];
        let steers = Polarity::OFF.with(Polarity::NEXT).with(Polarity::PREVIOUS);
        is_place
            || first.polarity.meets(steers)
                && usize::from(first.phrase_len) == text.len()
                && text.end == sentence.trim(sentence.whole()).end
    }

    pub(super) fn miscast(&self) -> Option<Doubt> {
        let (sentence, known) = (&self.utterance.sentence, self.profile.forms);
        let is_date = |param: usize| self.params[param].ty.reader() == Some(Reader::When);
        let has_range = self.arguments.iter().filter(|argument| is_date(argument.param)).count() > 1;
        // In 李娜转账给我 the person named gives, where the tool's 给 names who gets.
        let comes_back = || {
            lead_word(sentence, sentence.trim(sentence.whole()).end).is_some_and(|last| {
                sentence.cues_at(last).contains(Cues::DIRECTION) && self.profile.knows(sentence.word(last))
            })
        };
        let mut unmatched = self.arguments.iter().filter(|argument| !self.matched.overlaps(argument.span));
        let is_miscast = unmatched.any(|argument| {
            let forms = of(&self.params[argument.param], argument.span, self.utterance);
            // "3 photos", to a tool that counts in dollars.
            let other_unit = (forms & known).contains(Forms::COUNTED) && self.is_unexplained(argument.span.end);
            // "3 orders" is not order 3.
            let next = || stem(sentence.word(argument.span.end));
            let is_count = forms.contains(Forms::COUNTED)
                && sentence.tokens[argument.span.end].kind == TokenKind::Word
                && self.profile.labels.contains(&next())
                && !self.profile.units.contains(&next());
            let other_way = lead_word(sentence, argument.span.start).is_some_and(|before| {
                sentence.cues_at(before) & (Cues::DIRECTION | Cues::REQUEST) == Cues::DIRECTION
                    && !self.profile.knows(sentence.word(before))
            });
            self.is_other_text(argument)
                || (forms - known).intersects(Forms::CHANGE | Forms::TIMED)
                || argument.span.has(0) && comes_back()
                || other_unit
                || is_count
                || other_way && !self.profile.is_sparse && !(has_range && is_date(argument.param))
        });
        is_miscast.then_some(Doubt::OtherRole)
    }
}
