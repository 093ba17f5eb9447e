//! Does the request have words that neither the call nor the tool's examples account for?

use smallvec::SmallVec;

use crate::analysis::{Act, Clause, Marks, Verb};
use crate::judge::profile::{Habits, pair};
use crate::judge::surroundings::{follower, lead};
use crate::judge::{Doubt, Review};
use crate::text::{Cues, Meaning, Span, hash_pair, hash_text, look_up, mended_word, stem};
use crate::values::Value;

/// What one token is to a tool.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Word {
    /// An argument's, or the template's.
    Explained,
    Small,
    Own,
    /// A Chinese character that the tool has only in other words.
    HalfKnown,
    Unknown,
}

/// Words that shape a sentence, and that other checks account for.
const SHAPING: Cues = Cues::any(&[
    Cues::REMARK,
    Cues::NEGATION,
    Cues::RELATION,
    Cues::PARTICLE,
    Cues::QUOTING,
    Cues::GENERIC,
    Cues::CONNECTIVE,
    Cues::PLACEHOLDER,
    Cues::EMBEDS,
]);

impl Review<'_> {
    pub(super) fn check_words(&mut self) {
        for (index, clause) in self.command.clauses.iter().enumerate() {
            if index == self.command.head || self.is_detail(clause) {
                self.check_leftovers(clause);
                self.check_clause(clause);
            }
        }
        // "A furnished flat" must not lose its `furnished`.
        let is_name = |at: &usize| {
            !self.is_explained(*at)
                && self.open_params().any(|(_, usage)| usage.names.contains(&self.sentence.root(*at)))
        };
        let name = self.command.whole().indices().find(is_name);
        self.doubts.extend(name.map(|at| (Doubt::ValueLeftAside, Span::at(at))));
    }

    /// A keyword is enough for a tool that has nothing else, but not in a heap of nouns: "front door lock status".
    pub(super) fn check_keyword(&mut self) {
        let (sentence, request) = (self.sentence, self.request);
        if self.profile.habits.contains(Habits::KEYWORDS_ALONE) && self.act == Act::Fragment {
            let words =
                request.core.indices().filter(|at| sentence.tokens[*at].phrase_len > 0 && !sentence.is_han(*at));
            let is_generic = |at: usize| sentence.has(at, Cues::GENERIC) && !self.profile.knows(sentence, at);
            let others = words.filter(|at| self.word(request, *at) == Word::Unknown || is_generic(*at)).count();
            self.doubt_if(others > 1, Doubt::Undescribed, request.core);
        }
    }

    pub(super) fn word(&self, clause: &Clause, at: usize) -> Word {
        let (sentence, profile) = (self.sentence, self.profile);
        let (token, start) = (&sentence.tokens[at], sentence.phrase_start(at));
        let is_judged = |(doubt, span): &(Doubt, Span)| {
            span.has(at) && matches!(doubt, Doubt::LeftoverValue | Doubt::OldValue | Doubt::NewUnit | Doubt::OtherUnit)
        };
        // An example may have left a name unmarked.
        let is_name = || {
            sentence.is_capitalised(at)
                && token.cues.is_empty()
                && token.actions.is_empty()
                && sentence.cues_before(Span::at(at)).contains(Cues::PREPOSITION)
                && profile.count(sentence.root(at)) == 1
        };
        match () {
            () if self.is_explained(at) => Word::Explained,
            () if self.verbs.iter().any(|verb| verb.has(at)) || self.doubts.iter().any(is_judged) => {
                if profile.knows(sentence, start) { Word::Own } else { Word::Small }
            }
            () if !token.is_content() && !token.has(Cues::UNIT) => Word::Small,
            () if self.analysis.marks(at).contains(Marks::SKIPPED) => Word::Small,
            () if is_name() => Word::Unknown,
            () if self.knows_word(clause, at) => Word::Own,
            () if sentence.has(start, SHAPING) || sentence.tokens[start].actions.intersects(profile.actions) => {
                Word::Small
            }
            () if !profile.has(stem(sentence.word(at))) => Word::Unknown,
            () if token.is_han() => Word::HalfKnown,
            () => Word::Own,
        }
    }

    /// Whether the tool has the word at `at`, as it stands or as it was mended.
    pub(in crate::judge) fn knows_word(&self, clause: &Clause, at: usize) -> bool {
        let (sentence, profile, start) = (self.sentence, self.profile, self.sentence.phrase_start(at));
        let mended = |at: usize| mended_word(self.candidate.mended, at);
        if !sentence.is_han(at) {
            return profile.knows(sentence, start) || mended(at).is_some_and(|word| profile.has(look_up(word).2));
        }
        let hash = |at: usize| mended(at).map_or(sentence.tokens[at].hash, hash_text);
        let is_pair =
            |at: usize| pair(sentence, clause.core, at).is_some() && profile.has(hash_pair(hash(at), hash(at + 1)));
        let is_word = sentence.tokens[start].phrase_len > 1 || sentence.has(start, Cues::UNIT);
        is_pair(at) || is_pair(at.wrapping_sub(1)) || is_word && profile.knows(sentence, start)
    }

    /// Whether a character of `span` makes one of the tool's words with a character outside it.
    pub(super) fn is_part_of_own_word(&self, span: Span) -> bool {
        let sentence = self.sentence;
        let is_own = |at: usize| {
            pair(sentence, sentence.whole(), at).is_some_and(|pair| self.profile.has(pair))
                && sentence.is_content(at)
                && sentence.is_content(at + 1)
        };
        is_own(span.start.wrapping_sub(1)) || is_own(span.end - 1)
    }

    fn check_clause(&mut self, clause: &Clause) {
        let (core, is_request) = (clause.core, clause.span == self.request.span);
        let words: SmallVec<[Word; 32]> = core.indices().map(|at| self.word(clause, at)).collect();
        let is_strange = |word: &Word| matches!(word, Word::Unknown | Word::HalfKnown);
        let is_own = |at: usize| words.get(at.wrapping_sub(core.start)) == Some(&Word::Own);
        let mut span = Span::new(core.start, core.start);
        for run in words.chunk_by(|a, b| is_strange(a) == is_strange(b)) {
            span = Span::new(span.end, span.end + run.len());
            let unknown = run.iter().filter(|word| **word == Word::Unknown).count();
            if !is_strange(&run[0]) {
                continue;
            } else if self.profile.has_description_alone() {
                self.doubt(Doubt::Undescribed, span);
            } else if unknown == 0 {
                self.doubt_if(run.len() > 1, Doubt::UnknownPairing, span);
            } else {
                let place = self.place_of(clause, span, [is_own(span.start.wrapping_sub(1)), is_own(span.end)]);
                self.doubt(if is_request { place } else { Doubt::UnknownInDetail }, span);
                let further =
                    if self.sentence.is_han(span.start) { Doubt::UnknownCharacter } else { Doubt::UnknownWord };
                (1..unknown.min(if is_request { 6 } else { 2 })).for_each(|_| self.doubt(further, span));
                self.check_unknown_as_value(clause, span);
                self.check_unknown(clause, span);
            }
        }
        for (at, word) in core.indices().zip(&words) {
            if *word != Word::Explained && (self.sentence.tokens[at].phrase_len > 0 || self.sentence.is_han(at)) {
                self.check_small_word(clause, at);
                self.doubt_if(mended_word(self.candidate.mended, at).is_some(), Doubt::Mended, Span::at(at));
            }
        }
    }

    /// Weighs a run of unknown words by where it stands.
    fn place_of(&self, clause: &Clause, span: Span, [follows_own, precedes_own]: [bool; 2]) -> Doubt {
        let sentence = self.sentence;
        let has_object = self.is_explained(span.end) || sentence.has(span.end, Cues::DETERMINER | Cues::REFERENCE);
        let may_order = has_object && self.act <= Act::Permission && !sentence.is_han(span.start);
        match () {
            () if may_order && clause.first_word(self.analysis) == Some(span.start) => Doubt::UnknownVerb,
            () if lead(sentence, clause, span).is_some_and(|at| sentence.has(at, Cues::PREPOSITION)) => {
                Doubt::UnknownPhrase
            }
            () if precedes_own => Doubt::UnknownModifier,
            () if follows_own => Doubt::UnknownHead,
            () => Doubt::UnknownWord,
        }
    }

    /// Could the unknown words be an argument, or part of one?
    fn check_unknown_as_value(&mut self, clause: &Clause, span: Span) {
        let (sentence, before) = (self.sentence, span.start.wrapping_sub(1));
        let (lead, follower) = (lead(sentence, clause, span), follower(sentence, clause, span));
        let is_listed =
            |at: usize| self.said().any(|value| value.span.has(at) && self.type_of(value).item().list.is_some());
        // "Bob's manager" and 张伟明 are not Bob and 张伟.
        let is_owned = lead.is_some_and(|lead| sentence.word(lead) == "s" && is_listed(lead.wrapping_sub(1)));
        let lengthens = span.end == clause.core.end
            && (is_owned || span.len() == 1 && sentence.is_han(span.start) && is_listed(before));
        // "Late December" is not December.
        let narrows = !sentence.is_han(span.start)
            && self.analysis.value_at(span.end).is_some_and(
                |found| matches!(found.value, Value::When(when) if when.is_period() && when.names_month()),
            )
            && !sentence.has(span.end, Cues::PREPOSITION);
        // "Restart nginx and mysql", where no list has mysql.
        let are_joined = |first: Span, second: Span| {
            first.end < second.start && !sentence.tokens[first.end].is(',') && self.analysis.are_joined(first, second)
        };
        let is_conjunct = self.said().any(|value| are_joined(value.span, span) || are_joined(span, value.span));
        let follows_text = self.free_text().any(|text| {
            clause.core.has(text.span.end - 1)
                && text.span.end <= span.start
                && (text.span.end..span.start).all(|at| !sentence.is_content(at))
        });
        // "$5 per week" and 8个工时 count something else than the examples do.
        let joins = sentence.has(before, Cues::RELATION) && !sentence.has(before, Cues::PREPOSITION)
            || sentence.means(before, Meaning::Measure);
        let is_counted = joins
            && self.said().any(|number| {
                self.type_of(number).is_quantity() && (before.saturating_sub(1)..=before).contains(&number.span.end)
            });
        let open = || self.open_params().filter(|(param, _)| !param.required && param.ty.reader().is_none());
        let found = [
            (is_listed(before) || is_listed(span.end), Doubt::BesideValue),
            (lengthens || narrows, Doubt::LongerValue),
            (follows_text, Doubt::UnknownAfterText),
            (is_counted, Doubt::NewUnit),
            (open().next().is_some(), Doubt::MayBeValue),
            (
                open().any(|(param, usage)| param.ty.is_free_text() && 3 * usage.seen >= self.profile.examples),
                Doubt::MayBeText,
            ),
            (
                is_conjunct || open().any(|(_, usage)| usage.is_framed_by(sentence, lead, follower)),
                Doubt::UnlistedValue,
            ),
        ];
        found.into_iter().for_each(|(holds, doubt)| self.doubt_if(holds, doubt, span));
    }

    /// Could the unknown words make it a request for something else?
    fn check_unknown(&mut self, clause: &Clause, span: Span) {
        let (sentence, is_request) = (self.sentence, clause.span == self.request.span);
        let is_name = |at: usize| sentence.is_capitalised(at) || self.analysis.marks(at).contains(Marks::LISTED);
        let is_verb = |at: usize| !sentence.tokens[at].actions.classes().is_empty();
        let owns = span.end + 1 < clause.core.end
            && (sentence.word(span.end) == "s" || sentence.is_han(span.start) && sentence.is_glue(span.end));
        let found = [
            (span.indices().any(is_name), Doubt::UnknownName),
            (span.indices().any(|at| self.is_rivals(span, at)), Doubt::RivalWord),
            (span.indices().any(is_verb), if self.act.asks() { Doubt::VerbInQuestion } else { Doubt::SecondAction }),
            (is_request && owns, Doubt::UnknownOwner),
            (is_request && span.len() > 1 && sentence.has(span.end, Cues::CONSEQUENCE), Doubt::Conditional),
            (is_request && self.candidate.matched.overlaps(clause.core), Doubt::Unmatched),
        ];
        found.into_iter().for_each(|(holds, doubt)| self.doubt_if(holds, doubt, span));
    }

    /// A small word that the tool's examples lack may still set a condition or a role: "or", "before", "per", "off".
    fn check_small_word(&mut self, clause: &Clause, at: usize) {
        const TELLING: Cues = Cues::any(&[Cues::OR, Cues::AFTER, Cues::BEFORE_THAT, Cues::AWAITING, Cues::RELATION]);
        let (sentence, token, rest) = (self.sentence, &self.sentence.tokens[at], Span::new(at, clause.core.end));
        if !token.has(TELLING) || self.profile.knows(sentence, at) {
            return;
        }
        let is_timed =
            [at.wrapping_sub(1), at + 1].into_iter().any(|side| self.analysis.marks(side).contains(Marks::TYPED));
        let waits = token.has(Cues::AFTER | Cues::BEFORE_THAT | Cues::AWAITING) && !is_timed;
        let offers_choice = token.has(Cues::OR) && !token.has(Cues::FILLER) && at > clause.core.start;
        self.doubt_if(waits || offers_choice, Doubt::Conditional, rest);

        // The roles of arguments have a check of their own.
        let leads_argument = self.said().any(|value| lead(sentence, clause, value.span) == Some(at));
        let is_of_argument = leads_argument || self.said().any(|value| value.span.end == at);
        let is_between = !token.has(Cues::POSTPOSITION) && self.is_explained(at.wrapping_sub(1));
        let is_relation = token.has(Cues::RELATION)
            && !token.has(Cues::PREPOSITION | Cues::PARTICLE | Cues::REQUEST)
            && token.actions.is_empty();
        self.doubt_if(is_relation && (!is_of_argument || is_between), Doubt::UnknownRelation, sentence.phrase_at(at));
        let is_source = token.has(Cues::SOURCE)
            && (!token.has(Cues::PARTICLE) || sentence.has(at + 1, Cues::DETERMINER))
            && !self.verbs.iter().any(|verb: &Verb| verb.span.has(at));
        let names_old = self
            .doubts
            .iter()
            .any(|(doubt, old)| *doubt == Doubt::OldValue && lead(sentence, clause, *old) == Some(at));
        self.doubt_if(is_source && !leads_argument && !names_old, Doubt::UnknownSource, rest);
    }
}
