//! Reasons to distrust a call whose words fit: the sentence negates it, asks or remarks about it,
//! or says more than the call carries.

mod forms;
mod free_text;
mod leftovers;
mod profile;
mod roles;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use free_text::swallowed;
pub use profile::Profile;

use crate::args::{Argument, Param, Utterance};
use crate::grammar::Hit;
use crate::text::{Cues, Meaning, Polarity, Span, TokenKind};
use forms::Forms;
use profile::first_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    Negated,
    Question,
    Remark,
    Conditional,
    /// The sentence says "off" to a tool that knows only "on".
    Opposite,
    /// A date, number or list value that no argument took.
    LeftoverValue,
    LeftoverClause,
    /// A value with nothing to say what is wanted of it.
    BareValue,
    /// Unknown words stand where an argument could.
    UnexplainedWords,
    /// A value is a change, a time, a source or a count of something that the tool does not take.
    OtherRole,
}

impl Doubt {
    /// Whether the tool may still be the right one.
    pub fn is_about_arguments(self) -> bool {
        matches!(self, Self::LeftoverValue | Self::UnexplainedWords | Self::OtherRole)
    }
}

/// A proposed call, in its sentence.
pub struct Case<'a> {
    pub profile: &'a Profile,
    pub params: &'a [Param],
    pub utterance: &'a Utterance<'a>,
    pub hits: &'a [Hit],
    pub arguments: &'a [Argument<'a>],
    /// Words that the tool's own pattern matched.
    pub matched: Span,
    /// Tokens read as other words.
    pub mended: &'a [(usize, &'a str)],
}

impl Case<'_> {
    pub fn doubt(&self) -> Option<Doubt> {
        let sentence = &self.utterance.sentence;
        let is_past = |index: usize| {
            forms::is_past_tense(sentence.word(index)) && !self.profile.knows_exactly(sentence.word(index))
        };
        let forms = forms::of(sentence, &|index| self.is_spoken_for(index), &is_past);
        let unexpected =
            forms - self.profile.forms - if self.matched.is_empty() { Forms::empty() } else { Forms::BARE };
        let by_form = [
            (Forms::PROHIBITION | Forms::DENIAL, Doubt::Negated),
            (Forms::QUESTION, Doubt::Question),
            (Forms::REMARK | Forms::DONE | Forms::REPORT, Doubt::Remark),
            (Forms::CONDITION, Doubt::Conditional),
            (Forms::BARE, Doubt::BareValue),
        ];
        let by_form = by_form.into_iter().find(|(forms, _)| unexpected.intersects(*forms)).map(|(_, doubt)| doubt);
        by_form
            .or_else(|| swallowed(self.profile, self.params, self.arguments, self.utterance))
            .or_else(|| (self.is_opposite() || self.orders_a_change()).then_some(Doubt::Opposite))
            .or_else(|| self.leftover())
            .or_else(|| self.miscast())
    }

    fn is_spoken_for(&self, index: usize) -> bool {
        self.matched.has(index) || self.arguments.iter().any(|argument| argument.span.has(index))
    }

    /// "Clear my calendar" and "reset the password", to a tool that only looks something up.
    fn orders_a_change(&self) -> bool {
        let sentence = &self.utterance.sentence;
        if !self.profile.only_looks_up(self.params) {
            return false;
        }
        let orders = |index: usize| {
            let token = &sentence.tokens[index];
            let alters = sentence.phrase(index, &[Meaning::Alters]).is_some();
            (alters || token.polarity.meets(Polarity::ADD.with(Polarity::REMOVE)))
                && !self.is_spoken_for(index)
                && !self.profile.opens_with(sentence, index)
        };
        // A Chinese verb may follow its object.
        let chinese = sentence
            .whole()
            .indices()
            .filter(|index| sentence.tokens[*index].kind == TokenKind::Han && self.is_unexplained(*index));
        first_word(sentence)
            .filter(|first| !sentence.cues_at(*first).contains(Cues::IDIOM))
            .into_iter()
            .chain(chinese)
            .any(orders)
    }

    fn is_opposite(&self) -> bool {
        let (tokens, known) = (&self.utterance.sentence.tokens, self.profile.polarity);
        let (mut said, mut stressed) = (Polarity::default(), Polarity::default());
        for (index, token) in tokens.iter().enumerate() {
            if token.polarity != Polarity::default() && !self.is_spoken_for(index) {
                said = said.with(token.polarity);
                stressed = if token.is_content() { stressed.with(token.polarity) } else { stressed };
            }
        }
        // "On" and "up" take no side next to a word that does: "stop the pump on the left".
        let sides = if stressed == Polarity::default() { said.without(said.opposite()) } else { stressed };

        let opens_a_lock =
            sides.without(known).meets(Polarity::ON) && known.meets(Polarity::LOCK) && !known.meets(Polarity::UNLOCK);
        let reverses = |index: usize| {
            let undone = self.utterance.sentence.word(index).strip_prefix("un").filter(|verb| verb.len() > 2);
            undone.is_some_and(|verb| self.profile.knows(verb) && self.is_unexplained(index))
        };
        !self.profile.is_conversational
            && (sides.without(known).meets(known.opposite())
                || sides.meets(Polarity::UNDOING) && !known.meets(Polarity::UNDOING)
                || opens_a_lock
                || (0..tokens.len()).any(reverses))
    }
}
