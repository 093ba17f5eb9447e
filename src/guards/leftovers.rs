//! Finds what a sentence says and its call does not.

use super::forms::Forms;
use super::{Case, Doubt};
use crate::args::Param;
use crate::text::{Cues, Meaning, Polarity, Sentence, Span, TokenKind, mended_word};
use crate::values::Value;

pub fn form_of(value: &Value) -> Forms {
    match value {
        Value::When(_) | Value::Duration(_) | Value::Elusive => Forms::SPARE_TIME,
        _ => Forms::SPARE_NUMBER,
    }
}

/// The runs of tokens between connectives and pauses that are not `skipped`.
pub fn clauses(sentence: &Sentence, skipped: &dyn Fn(usize) -> bool) -> impl Iterator<Item = Span> {
    let parts = move |index: &usize| {
        let token = &sentence.tokens[*index];
        (token.cues.intersects(Cues::CONNECTIVE) || token.is_pause() && !token.is('"')) && !skipped(*index)
    };
    let ends = sentence.whole().indices().filter(parts).chain([sentence.tokens.len()]);
    ends.scan(0, |start, end| Some(Span::new(std::mem::replace(start, end + 1), end)))
}

impl Case<'_> {
    pub(super) fn leftover(&self) -> Option<Doubt> {
        if self.has_spare_clause() {
            Some(Doubt::LeftoverClause)
        } else if self.has_spare_value() {
            Some(Doubt::LeftoverValue)
        } else {
            (self.hides_an_argument()
                || self.has_strange_verb()
                || self.has_strange_topic()
                || self.is_about_someone_else())
            .then_some(Doubt::UnexplainedWords)
        }
    }

    /// Whether any word is neither the tool's nor an argument's.
    pub fn has_unexplained_words(&self) -> bool {
        self.utterance.sentence.whole().indices().any(|index| self.is_unexplained(index))
    }

    pub(super) fn is_unexplained(&self, index: usize) -> bool {
        let sentence = &self.utterance.sentence;
        let mended = mended_word(self.mended, index);
        let token = &sentence.tokens[index];
        token.is_content()
            && !token.cues.contains(Cues::LOOK_UP)
            && !token.polarity.meets(self.profile.polarity)
            && !self.is_spoken_for(index)
            && !self.profile.knows(mended.unwrap_or(sentence.word(index)))
    }

    fn unfilled(&self) -> impl Iterator<Item = &Param> {
        let filled = |index: usize| self.arguments.iter().any(|argument| argument.param == index);
        self.params.iter().enumerate().filter(move |(index, _)| !filled(*index)).map(|(_, param)| param)
    }

    fn has_spare_clause(&self) -> bool {
        let sentence = &self.utterance.sentence;
        let ordered = sentence.cues.intersects(Cues::THEN | Cues::BEFORE_THAT) && !self.profile.is_conversational;
        if self.profile.forms.contains(Forms::SPARE_CLAUSE) && !ordered {
            return false;
        }
        let spoken_for = |index: usize| self.is_spoken_for(index);
        let (mut with_content, mut foreign) = (0, false);
        for clause in clauses(sentence, &spoken_for).filter(|clause| clause.len() < sentence.tokens.len()) {
            let content = clause.indices().filter(|&index| sentence.tokens[index].is_content()).count();
            let unexplained = clause.indices().filter(|&index| self.is_unexplained(index)).count();
            with_content += usize::from(content > 0);
            foreign |= unexplained > 0 && 2 * unexplained >= content;
        }
        with_content > 1 && foreign
    }

    fn has_spare_value(&self) -> bool {
        let sentence = &self.utterance.sentence;
        let untouched = |span: Span| !span.indices().any(|index| self.is_spoken_for(index));
        let typed = self.params.iter().any(|param| param.ty.item().reader().is_some());
        let excused = self.profile.forms.contains(Forms::SPARE_NUMBER | Forms::SPARE_TIME) && !typed;
        let spare_value = !excused
            && self.utterance.values().iter().any(|found| {
                // "1 hour 30" is not accounted for by its 1.
                let spare = |index: usize| {
                    let token = &sentence.tokens[index];
                    token.cues.contains(Cues::VALUE)
                        && !self.is_spoken_for(index)
                        && (untouched(found.span) || self.is_unexplained(index))
                };
                let is_address = matches!(found.value, Value::Email | Value::Url) && untouched(found.span);
                !found.weak
                    && !self.profile.forms.contains(form_of(&found.value))
                    && (is_address || found.span.indices().any(spare))
            });
        let own_list = |list| self.params.iter().any(|param| param.ty.item().list == Some(list));
        let spare_listed = self
            .hits
            .iter()
            .filter(|hit| own_list(hit.list))
            .filter_map(|hit| hit.span)
            .any(|span| untouched(span) && span.indices().any(|index| sentence.tokens[index].is_content()));
        spare_value || spare_listed
    }

    /// "Buy a vacuum". With few examples, a tool's noun outweighs any verb that it has not seen.
    fn has_strange_verb(&self) -> bool {
        let sentence = &self.utterance.sentence;
        let verb = sentence.tokens.iter().position(|token| token.is_content());
        let opens = |verb: usize| {
            (0..verb).all(|at| !sentence.cues_at(at).intersects(Cues::DETERMINER | Cues::PREPOSITION | Cues::INQUIRY))
        };
        self.profile.has_few_examples()
            && self.arguments.iter().all(|argument| argument.span.is_empty())
            && !self.profile.forms.contains(Forms::STATE)
            && verb.is_some_and(|verb| {
                opens(verb)
                    && self.is_unexplained(verb)
                    && sentence.tokens[verb].polarity == Polarity::default()
                    && sentence.cues_at(verb + 1).contains(Cues::DETERMINER)
            })
    }

    /// With few examples, the sentence may be about something else: "show refunds" shares only its
    /// verb with a sales report, and "door lock status" goes on past the lock.
    fn has_strange_topic(&self) -> bool {
        let sentence = &self.utterance.sentence;
        let Some(last) = sentence.tokens.iter().rposition(|token| token.is_content()) else { return false };
        if !self.profile.has_few_examples() || !self.is_unexplained(last) || !self.utterance.meaning.is_empty() {
            return false;
        }
        let is_own = |at: usize| {
            let token = &sentence.tokens[at];
            token.is_content()
                && token.phrase_len > 0
                && !token.cues.contains(Cues::LOOK_UP)
                && !self.is_unexplained(at)
        };
        let before_strangers = (0..last).rfind(|at| !self.is_unexplained(*at));
        let is_action = self.profile.is_sparse && self.profile.polarity != Polarity::default();
        !(0..last).any(is_own)
            || is_action && before_strangers.is_some_and(|at| sentence.tokens[at].is_content() && (0..at).any(is_own))
    }

    /// "Bob spent 20" and 张伟明天有什么安排, where no argument takes the name.
    fn is_about_someone_else(&self) -> bool {
        let sentence = &self.utterance.sentence;
        let is_surname = || sentence.phrase(0, &[Meaning::Surname]).is_some();
        !self.params.is_empty()
            && sentence.tokens.len() > 2
            && self.is_unexplained(0)
            && (sentence.cues_at(1).contains(Cues::PAST) || is_surname() && self.is_unexplained(1))
    }

    /// "Restart api in canary" names an environment, though not one that the list has.
    fn hides_an_argument(&self) -> bool {
        let sentence = &self.utterance.sentence;
        if self.params.is_empty() {
            // "The time in Tokyo", to a tool that has never been told of a place.
            let is_named = |index: usize| {
                sentence.cues_at(index - 1).contains(Cues::PREPOSITION)
                    && !self.profile.knows(sentence.word(index - 1))
                    && sentence.written(Span::new(index, index + 1)).starts_with(char::is_uppercase)
            };
            return !self.profile.is_sparse
                && (1..sentence.tokens.len()).any(|index| is_named(index) && self.is_unexplained(index));
        }
        let is_small = |index: &usize| sentence.cues_at(*index).contains(Cues::DETERMINER);
        let optional = |fits: fn(&Param) -> bool| self.unfilled().any(|param| !param.required && fits(param));
        let (worded, free) =
            (optional(|param| param.ty.item().reader().is_none()), optional(|param| param.ty.is_free_text()));
        let is_listed = |index: usize| {
            self.arguments
                .iter()
                .any(|argument| argument.span.has(index) && self.params[argument.param].ty.item().list.is_some())
        };
        sentence.whole().indices().filter(|&index| self.is_unexplained(index)).any(|index| {
            let before = (0..index).rev().find(|index| !is_small(index));
            let introduced = before.is_some_and(|before| sentence.cues_at(before).contains(Cues::PREPOSITION));
            let chinese = sentence.tokens[index].kind == TokenKind::Han;
            // "The backup nginx" is not nginx.
            let qualifies = !chinese && index > 0 && (is_listed(index - 1) || is_listed(index + 1));
            // Nor is "Bob's manager" Bob, or 张伟明 张伟.
            let owned = index > 1 && sentence.word(index - 1).trim_start_matches('\'') == "s" && is_listed(index - 2);
            let lengthens = chinese
                && index > 0
                && is_listed(index - 1)
                && sentence.tokens.get(index + 1).is_none_or(|next| !next.is_content());
            let beside = before.is_some_and(|before| self.is_spoken_for(before));
            free || introduced || qualifies || owned || lengthens || worded && (chinese || beside)
        })
    }
}
