//! Is anything that matters left over, and is the object the tool's own?

use super::confidence::Evidence;
use super::profile::{Habits, Profile};
use super::{Doubt, Review, roles};
use crate::analysis::{Act, Clause, Marks};
use crate::args::mentions;
use crate::text::{Cues, Meaning, Sentence, Span, TokenKind, hash_pair, hash_text, look_up, mended_word, stem};

/// What a profile remembers of `span`: the root of each phrase, and each pair of Chinese characters.
pub(super) fn keys(sentence: &Sentence, span: Span, is_marked: &dyn Fn(usize) -> bool) -> Vec<u64> {
    let mut keys = Vec::new();
    for at in span.indices().filter(|at| !is_marked(*at)) {
        let token = &sentence.tokens[at];
        if token.is_content() || token.has(Cues::UNIT | Cues::RELATION) || token.is_han() && !token.actions.is_empty() {
            keys.extend([sentence.root(at), stem(sentence.word(at))]);
        }
        keys.extend(pair(sentence, span, at).filter(|_| !is_marked(at + 1)));
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// The Chinese character at `at` with the next, unless both are small words.
fn pair(sentence: &Sentence, span: Span, at: usize) -> Option<u64> {
    let [first, second] = sentence.tokens[..span.end].get(at..at.checked_add(2)?)? else { return None };
    (first.is_han() && second.is_han() && (first.is_content() || second.is_content()))
        .then(|| hash_pair(first.hash, second.hash))
}

/// The key of a word that could tell tools apart: one in letters, or two Chinese characters.
pub(super) fn telling_key(sentence: &Sentence, span: Span, at: usize) -> Option<u64> {
    let token = &sentence.tokens[at];
    match token.kind {
        _ if !token.is_content() || token.has(Cues::VALUE) => None,
        TokenKind::Han => pair(sentence, span, at).filter(|_| sentence.tokens[at + 1].is_content()),
        TokenKind::Word if token.phrase_len > 0 && sentence.word(at).len() > 1 => Some(sentence.root(at)),
        _ => None,
    }
}

/// Whether token `at` says something, and is no part of the clause's `verbs` or of a value.
pub(super) fn is_noun(sentence: &Sentence, at: usize, verbs: &[crate::analysis::Verb]) -> bool {
    let token = &sentence.tokens[at];
    // A Chinese verb of two characters is as often the object: 报销.
    let is_verb = verbs.iter().any(|verb| {
        verb.span.has(at)
            && (!token.is_han()
                || verb.span.len() == 1
                || verb.actions.intersects(crate::text::Actions::LOOK | crate::text::Actions::ADJUST))
            || verb.particle == Some(at)
    });
    token.is_content() && !is_verb && !token.has(Cues::VALUE | Cues::RELATION | Cues::PARTICLE)
}

/// What one token is to a tool.
#[derive(Clone, Copy, PartialEq)]
enum Word {
    /// An argument's, or the template's.
    Explained,
    Small,
    Own,
    /// A Chinese character that the tool has only in other words.
    HalfKnown,
    Unknown,
}

impl Review<'_> {
    pub(super) fn check_words(&mut self) {
        let command = self.command;
        if self.profile.habits.contains(Habits::KEYWORDS_ALONE) && self.act == Act::Fragment {
            let request = command.request();
            let unknown = request.core.indices().filter(|at| {
                self.sentence().tokens[*at].phrase_len > 0
                    && !self.sentence().tokens[*at].is_han()
                    && (self.word(request, *at, &[]) == Word::Unknown
                        || self.sentence().tokens[*at].has(Cues::GENERIC) && !self.profile.knows(self.sentence(), *at))
            });
            self.doubts.extend((unknown.count() > 1).then_some((Doubt::Undescribed, request.core)));
        }
        if self.tolerance() == 1.0 {
            return self.check_leftover_values(command.request());
        }
        for (index, clause) in command.clauses.iter().enumerate() {
            if index == command.head || self.is_detail(clause) {
                self.check_leftover_values(clause);
                self.check_clause(clause, index == command.head);
                self.doubts.extend(
                    self.dangling_lead(clause).map(|at| (Doubt::UnlistedValue, Span::new(at, clause.core.end))),
                );
            }
        }
        self.check_named_params();
        let (sentence, request, verbs) = (self.sentence(), command.request(), self.verbs());
        if self.candidate.matched.overlaps(request.core) || self.is_elliptical {
            return;
        }
        let is_own = |clause: &Clause, at: usize| {
            matches!(self.word(clause, at, &verbs), Word::Own | Word::HalfKnown) && is_noun(sentence, at, &verbs)
        };
        let has_noun = command.clauses.iter().any(|clause| clause.core.indices().any(|at| is_own(clause, at)));
        let has_own_word = request.core.indices().any(|at| self.word(request, at, &verbs) == Word::Own);
        let has = |evidence: Evidence| self.evidence[evidence as usize] > 0.0;
        let has_verb = has(Evidence::OwnVerb) || has(Evidence::LikeVerb) || has(Evidence::LooselyLikeVerb);
        let unknown = self.doubts.iter().find(|(doubt, _)| {
            matches!(doubt, Doubt::UnknownWord | Doubt::UnknownModifier | Doubt::UnknownHead | Doubt::UnknownPhrase)
        });
        let doubt = match unknown {
            _ if has_noun => None,
            _ if !has_verb && !has_own_word && self.said().next().is_none() => Some((Doubt::NoEvidence, request.core)),
            None if !has_verb
                && !has_own_word
                && self.said().count() == self.free_text().count()
                && !self.profile.habits.contains(Habits::BARE_VALUE) =>
            {
                Some((Doubt::TextAlone, request.core))
            }
            Some((_, words)) if !has(Evidence::NamedValue) => Some((Doubt::OtherObject, *words)),
            _ => self.profile.names_object.then_some((Doubt::NoOwnNoun, request.core)),
        };
        self.doubts.extend(doubt);
        if self.profile.is_undescribed && !sentence.tokens[request.core.start].is_han() {
            let is_named = |profile: &&Profile| {
                profile.is_object_in(sentence, request.core)
                    && (profile.is_read_only == self.profile.is_read_only)
                    && (profile.is_read_only || profile.loose_actions.intersects(self.profile.loose_actions))
            };
            let is_only = is_named(&self.profile) && self.judge.profiles.iter().filter(is_named).count() == 1;
            if !is_only || !has_verb && !self.profile.is_read_only {
                self.doubt(Doubt::Unnamed, request.core);
            }
        }
        // "Find a flat. I want it in Leeds" asks for one thing.
        let follows_other = command.earlier.is_some_and(|earlier| earlier.tool != self.candidate.tool);
        if follows_other
            && request.is_wish(command.analysis)
            && !has_verb
            && !command.clauses[0].joint.intersects(Cues::ALSO | Cues::SEQUENCE)
        {
            self.doubt(Doubt::MayBeDetail, request.core);
        }
    }

    /// "A furnished flat" must not lose its `furnished`.
    fn check_named_params(&mut self) {
        let sentence = self.sentence();
        let open = self.profile.params.iter().enumerate().filter(|(index, _)| !self.is_filled(*index));
        let is_name =
            |at: &usize| !self.is_explained(*at) && open.clone().any(|(_, usage)| usage.is_name(sentence.root(*at)));
        let name = self.command.whole().indices().find(is_name);
        self.doubts.extend(name.map(|at| (Doubt::ValueLeftAside, Span::at(at))));
    }

    /// A word that introduces a param in the examples, and here introduces something that no argument takes: 抬头个人.
    pub(super) fn dangling_lead(&self, clause: &Clause) -> Option<usize> {
        let sentence = self.sentence();
        let open = || {
            self.profile
                .params
                .iter()
                .enumerate()
                .filter(|(index, _)| !self.is_filled(*index) && self.params()[*index].ty.is_free_text())
        };
        let introduces = |at: usize| {
            sentence.tokens[at].is_content()
                && !self.is_explained(at)
                && open().any(|(_, usage)| usage.is_label(sentence, at))
        };
        clause
            .core
            .indices()
            .find(|at| introduces(*at) && sentence.phrase_at(*at).end < clause.core.end && !self.is_explained(at + 1))
    }

    /// Whether a character of `span` makes one of the tool's words with a character outside it.
    pub(super) fn is_part_of_own_word(&self, span: Span) -> bool {
        let sentence = self.sentence();
        let is_own = |at: usize| {
            pair(sentence, sentence.whole(), at).is_some_and(|pair| self.profile.has(pair))
                && sentence.tokens[at].is_content()
                && sentence.tokens[at + 1].is_content()
        };
        is_own(span.start.wrapping_sub(1)) || is_own(span.end - 1)
    }

    /// Whether the word at `at` is other tools' and not this one's.
    pub(super) fn is_rivals(&self, span: Span, at: usize) -> bool {
        let key = telling_key(self.sentence(), span, at).filter(|key| !self.profile.has(*key));
        key.and_then(|key| self.judge.owners.get(&key)).is_some_and(|owners| *owners <= 3)
    }

    fn word(&self, clause: &Clause, at: usize, verbs: &[crate::analysis::Verb]) -> Word {
        let (sentence, profile) = (self.sentence(), self.profile);
        let (token, start) = (&sentence.tokens[at], sentence.phrase_before(at + 1).unwrap_or(at));
        let phrase = &sentence.tokens[start];
        let hash = |at: usize| mended_word(self.candidate.mended, at).map_or(sentence.tokens[at].hash, hash_text);
        let is_paired =
            |at: usize| pair(sentence, clause.core, at).is_some() && profile.has(hash_pair(hash(at), hash(at + 1)));
        let mended = mended_word(self.candidate.mended, at).map(|word| look_up(word).2);
        let is_judged = self.doubts.iter().any(|(doubt, span)| {
            span.has(at) && matches!(doubt, Doubt::LeftoverValue | Doubt::OldValue | Doubt::NewUnit | Doubt::OtherUnit)
        });
        const SIGNS: Cues = Cues::REMARK
            .union(Cues::NEGATION)
            .union(Cues::RELATION)
            .union(Cues::PARTICLE)
            .union(Cues::QUOTING)
            .union(Cues::GENERIC)
            .union(Cues::CONNECTIVE)
            .union(Cues::PLACEHOLDER)
            .union(Cues::EMBEDS);
        // An example may have left a name unmarked.
        let is_name = sentence.is_capitalised(at)
            && profile.count(sentence.root(at)) == 1
            && token.cues.is_empty()
            && token.actions.is_empty()
            && sentence.cues_before(Span::at(at)).contains(Cues::PREPOSITION);
        if self.is_explained(at) {
            Word::Explained
        } else if is_name {
            Word::Unknown
        } else if verbs.iter().any(|verb| verb.span.has(at) || verb.particle == Some(at)) || is_judged {
            if profile.knows(sentence, start) { Word::Own } else { Word::Small }
        } else if !token.is_content() && !token.has(Cues::UNIT)
            || self.command.analysis.marks(at).contains(Marks::SKIPPED)
        {
            Word::Small
        } else if is_paired(at)
            || is_paired(at.wrapping_sub(1))
            || (!token.is_han() || phrase.phrase_len > 1 || phrase.has(Cues::UNIT)) && profile.knows(sentence, start)
            || !token.is_han() && mended.is_some_and(|root| profile.has(root))
        {
            Word::Own
        } else if phrase.has(SIGNS) || phrase.actions.intersects(profile.actions) {
            Word::Small
        } else if profile.has(stem(sentence.word(at))) {
            if token.is_han() { Word::HalfKnown } else { Word::Own }
        } else {
            Word::Unknown
        }
    }

    fn check_clause(&mut self, clause: &Clause, is_request: bool) {
        let (sentence, core) = (self.sentence(), clause.core);
        let verbs = if is_request { self.verbs() } else { Default::default() };
        let words: smallvec::SmallVec<[Word; 32]> = core.indices().map(|at| self.word(clause, at, &verbs)).collect();
        let mut start = core.start;
        let is_strange = |word: &Word| matches!(word, Word::Unknown | Word::HalfKnown);
        for run in words.chunk_by(|a, b| is_strange(a) == is_strange(b)) {
            let span = Span::new(start, start + run.len());
            start = span.end;
            let side = |at: usize| words.get(at.wrapping_sub(core.start)).copied();
            if !is_strange(&run[0]) {
                continue;
            }
            let unknown = run.iter().filter(|word| **word == Word::Unknown).count();
            if self.profile.is_undescribed {
                self.doubt(Doubt::Undescribed, span);
            } else if unknown == 0 {
                self.doubts.extend((run.len() > 1).then_some((Doubt::UnknownPairing, span)));
            } else {
                self.check_unknown(clause, span, is_request, [side(span.start.wrapping_sub(1)), side(span.end)]);
                let more =
                    if sentence.tokens[span.start].is_han() { Doubt::UnknownCharacter } else { Doubt::UnknownWord };
                self.doubts.extend((1..unknown.min(if is_request { 6 } else { 2 })).map(|_| (more, span)));
            }
        }
        for (at, word) in core.indices().zip(&words) {
            let token = &sentence.tokens[at];
            if *word == Word::Explained || token.phrase_len == 0 && !token.is_han() {
                continue;
            }
            let telling =
                telling_key(sentence, core, at).or((token.is_han() && token.is_content()).then(|| sentence.root(at)));
            if let Some(key) = telling.filter(|key| self.profile.has(*key)) {
                let share = f32::from(self.profile.count(key).clamp(1, 3)) / 3.0;
                self.credit(Evidence::TellingWord, share / self.judge.owners[&key] as f32);
            }
            let waits = token.has(Cues::AFTER | Cues::BEFORE_THAT | Cues::AWAITING)
                && !self.command.analysis.marks(at + 1).contains(Marks::TYPED)
                && !self.command.analysis.marks(at - usize::from(at > 0)).contains(Marks::TYPED);
            if (token.has(Cues::OR) && !token.has(Cues::FILLER) && at > core.start || waits)
                && !self.profile.knows(sentence, at)
            {
                self.doubt(Doubt::Conditional, Span::new(at, core.end));
            }
            let leads_argument = self
                .said()
                .any(|argument| roles::lead(sentence, clause, argument.span) == Some(at) || argument.span.end == at);
            if token.cues & (Cues::RELATION | Cues::PREPOSITION | Cues::PARTICLE | Cues::REQUEST) == Cues::RELATION
                && (!leads_argument || !token.has(Cues::POSTPOSITION) && self.is_explained(at.wrapping_sub(1)))
                && token.actions.is_empty()
                && !self.profile.knows(sentence, at)
            {
                self.doubt(Doubt::UnknownRelation, sentence.phrase_at(at));
            }
            let is_source = token.has(Cues::SOURCE)
                && (!token.has(Cues::PARTICLE) || sentence.cues_at(at + 1).contains(Cues::DETERMINER))
                && verbs.iter().all(|verb| !verb.span.has(at));
            if !leads_argument && is_source && !self.profile.knows(sentence, at) {
                self.doubt(Doubt::UnknownSource, Span::new(at, core.end));
            }
            if mended_word(self.candidate.mended, at).is_some() {
                self.doubt(Doubt::Mended, Span::at(at));
            }
        }
    }

    /// Weighs a run of unknown words by where it stands.
    fn check_unknown(&mut self, clause: &Clause, span: Span, is_request: bool, [before, after]: [Option<Word>; 2]) {
        let (sentence, analysis) = (self.sentence(), self.command.analysis);
        let (lead, follower) = (roles::lead(sentence, clause, span), roles::follower(sentence, clause, span));
        let is_han = sentence.tokens[span.start].is_han();
        let is_object =
            |at: usize| self.is_explained(at) || sentence.cues_at(at).intersects(Cues::DETERMINER | Cues::REFERENCE);
        let doubt = match () {
            _ if !is_request => Doubt::UnknownInDetail,
            _ if !is_han
                && clause.first_word(analysis) == Some(span.start)
                && self.act <= Act::Permission
                && is_object(span.end) =>
            {
                if self.profile.is_read_only {
                    Doubt::UnknownVerb
                } else {
                    Doubt::UnknownAction
                }
            }
            _ if lead.is_some_and(|lead| sentence.tokens[lead].has(Cues::PREPOSITION)) => Doubt::UnknownPhrase,
            _ if after == Some(Word::Own) => Doubt::UnknownModifier,
            _ if before == Some(Word::Own) => Doubt::UnknownHead,
            _ => Doubt::UnknownWord,
        };
        self.doubt(doubt, span);
        let is_named_value = |at: usize| {
            self.said().any(|argument| argument.span.has(at) && self.params()[argument.param].ty.item().list.is_some())
        };
        let is_owned = lead.is_some_and(|lead| sentence.word(lead) == "s" && is_named_value(lead.wrapping_sub(1)));
        let open = || {
            self.params()
                .iter()
                .enumerate()
                .filter(|(index, param)| !self.is_filled(*index) && !param.required && param.ty.reader().is_none())
        };
        let takes_its_place =
            |(index, _): (usize, _)| self.profile.params[index].is_framed_by(sentence, lead, follower);
        // "Restart nginx and mysql", where no list has mysql.
        let is_conjunct = self.said().any(|value| {
            value.span.end < span.start
                && analysis.are_joined(value.span, span)
                && !sentence.tokens[value.span.end].is(',')
                || span.end < value.span.start
                    && analysis.are_joined(span, value.span)
                    && !sentence.tokens[span.end].is(',')
        });
        let more = [
            (is_named_value(span.start.wrapping_sub(1)) || is_named_value(span.end), Doubt::BesideValue),
            // "Bob's manager" and 张伟明 are not Bob and 张伟.
            (
                is_owned && span.end == clause.core.end
                    || is_han
                        && span.len() == 1
                        && span.end == clause.core.end
                        && is_named_value(span.start.wrapping_sub(1)),
                Doubt::LongerValue,
            ),
            (
                span.indices().any(|at| sentence.is_capitalised(at) || analysis.marks(at).contains(Marks::LISTED)),
                Doubt::UnknownName,
            ),
            (
                is_request
                    && span.end + 1 < clause.core.end
                    && (sentence.word(span.end) == "s" || is_han && follower != Some(span.end)),
                Doubt::UnknownOwner,
            ),
            (span.indices().any(|at| self.is_rivals(span, at)), Doubt::RivalWord),
            (
                span.indices().any(|at| !sentence.tokens[at].actions.classes().is_empty()) && !self.act.asks(),
                Doubt::SecondAction,
            ),
            (self.act.asks() && is_request, Doubt::UnknownInQuestion),
            (
                self.free_text().any(|text| {
                    text.span.end <= span.start
                        && clause.core.has(text.span.end - 1)
                        && (text.span.end..span.start).all(|at| !sentence.tokens[at].is_content())
                }),
                Doubt::UnknownAfterText,
            ),
            (open().next().is_some(), Doubt::MayBeValue),
            (
                open().any(|(index, param)| param.ty.is_free_text() && self.profile.is_usually_said(index)),
                Doubt::MayBeText,
            ),
            (
                is_request && span.len() > 1 && sentence.cues_at(span.end).contains(Cues::CONSEQUENCE),
                Doubt::Conditional,
            ),
            (open().any(takes_its_place) || is_conjunct, Doubt::UnlistedValue),
            (is_request && self.candidate.matched.overlaps(clause.core), Doubt::Unmatched),
        ];
        self.doubts.extend(more.into_iter().filter(|(holds, _)| *holds).map(|(_, doubt)| (doubt, span)));
    }

    fn check_leftover_values(&mut self, clause: &Clause) {
        let (sentence, analysis, profile) = (self.sentence(), self.command.analysis, self.profile);
        // "From 4 to 6" names the old value, and a tool that takes only the new one loses nothing.
        let is_old = |review: &Self, span: Span| {
            let is_replaced = review.said().any(|new| {
                new.span.start > span.end
                    && roles::lead(sentence, clause, new.span).is_some_and(|lead| {
                        sentence.phrase(lead, &[Meaning::To]).is_some()
                            || sentence.tokens[lead].is_han() && sentence.tokens[lead].has(Cues::RELATION)
                    })
            });
            is_replaced
                && !profile.is_read_only
                && roles::lead(sentence, clause, span)
                    .is_some_and(|lead| sentence.phrase(lead, &[Meaning::From]).is_some())
        };
        // The 半 of 二十四度半, and the 九 of 九块九.
        for number in self
            .said()
            .filter(|argument| self.params()[argument.param].ty.is_quantity() && clause.core.covers(argument.span))
            .map(|argument| argument.span)
            .collect::<smallvec::SmallVec<[Span; 2]>>()
        {
            let unit = sentence
                .tokens
                .get(number.end)
                .is_some_and(|next| next.has(Cues::UNIT))
                .then(|| sentence.phrase_at(number.end).end);
            let is_loose = |at: &usize| {
                sentence.tokens.get(*at).is_some_and(|token| {
                    token.is_han()
                        && sentence
                            .meanings(Span::at(*at))
                            .any(|(meaning, _)| matches!(meaning, Meaning::Numeral(_) | Meaning::Half))
                        && token.phrase_len == 1
                }) && !self.is_explained(*at)
            };
            let rest =
                [Some(number.start.wrapping_sub(1)), Some(number.end), unit].into_iter().flatten().find(is_loose);
            self.doubts.extend(rest.map(|at| (Doubt::HalfValue, Span::at(at).with(number))));
        }
        let is_lenient = self.params().is_empty() && profile.habits.contains(Habits::SPARE_NUMBER | Habits::SPARE_TIME);
        for found in analysis.values().iter().filter(|found| !is_lenient && clause.core.overlaps(found.span)) {
            let is_spare = |at: usize| {
                !self.is_explained(at)
                    && (sentence.tokens[at].has(Cues::VALUE) || found.span.indices().all(|at| !self.is_explained(at)))
            };
            let spare = || found.span.indices().filter(|at| is_spare(*at) && sentence.tokens[*at].is_content());
            let is_usual = profile.habits.intersects(Habits::of(&found.value))
                && (profile.tolerance > 0.0
                    || self.params().iter().all(|param| param.ty.reader() != found.value.reader()));
            // The "weeks" of "every 3 weeks" is a word of the tool's.
            let is_own = spare().all(|at| profile.knows(sentence, at) && sentence.tokens[at].kind != TokenKind::Digits)
                && (found.value.reader().is_none() || found.span.indices().any(|at| self.is_explained(at)));
            if !found.weak && !is_usual && !is_own && spare().next().is_some() {
                self.doubt(if is_old(self, found.span) { Doubt::OldValue } else { Doubt::LeftoverValue }, found.span);
            }
        }
        for param in self.params().iter().filter(|param| param.ty.reader().is_none()) {
            for mention in mentions(&param.ty, analysis, self.candidate.hits, clause.core) {
                let is_repeat = self.said().any(|argument| argument.given == mention.given);
                let is_own =
                    mention.span.indices().all(|at| !sentence.tokens[at].is_content() || profile.knows(sentence, at))
                        && param.ty.list.is_some()
                        && self.is_part_of_own_word(mention.span);
                if !mention.weak && !is_repeat && !is_own && mention.span.indices().all(|at| !self.is_explained(at)) {
                    self.doubt(
                        if is_old(self, mention.span) { Doubt::OldValue } else { Doubt::LeftoverValue },
                        mention.span,
                    );
                }
            }
        }
    }
}
