//! Do each value's unit, direction and introducing word fit its param?

use super::confidence::Evidence;
use super::text::Style;
use super::{Doubt, Review};
use crate::analysis::{Analysis, Clause};
use crate::args::{Argument, Kind, Param, is_range, mentions};
use crate::text::{Actions, Cues, Meaning, Sentence, Span, Token, TokenKind, look_up};
use crate::values::{Reader, Value};

/// How a tool's examples say one param.
#[derive(Debug, Default)]
pub struct Usage {
    /// The roots of the words that stand before its values, and after them.
    leads: Vec<u64>,
    followers: Vec<u64>,
    units: Vec<u64>,
    /// The words of its name and description.
    described: Vec<u64>,
    /// Words that name it before its value, as "memo" does.
    labels: Vec<u64>,
    /// For a flag or a count, the words of its name: "furnished", "baths".
    names: Vec<u64>,
    takes_percent: bool,
    /// The list values that its examples say with a verb, and that verb's classes.
    verbs: Vec<(Actions, serde_json::Value)>,
    pub(super) seen: usize,
    /// How many had a relation beside them, and how many opened their clause.
    related: usize,
    opening: usize,
    /// How many were a change ("up by 5"), and how many a level ("to 5").
    changes: usize,
    levels: usize,
    pub(super) style: Style,
}

/// The word that introduces `span`, past any "the" or `$`.
pub(super) fn lead(sentence: &Sentence, clause: &Clause, span: Span) -> Option<usize> {
    let is_skipped = |at: usize| sentence.tokens[at].has(Cues::DETERMINER) || !sentence.tokens[at].is_alphanumeric();
    let before = std::iter::successors(sentence.phrase_before(span.start), |at| sentence.phrase_before(*at));
    before.take_while(|at| *at >= clause.body.start).find(|at| !is_skipped(*at))
}

/// Whether `token` only rounds off the verb before it: the 一下 of 搜一下.
pub(super) fn is_tail(token: &Token) -> bool {
    token.has(Cues::TAIL)
}

/// The word just before `span`.
pub(super) fn neighbour(sentence: &Sentence, clause: &Clause, span: Span) -> Option<usize> {
    let before = std::iter::successors(sentence.phrase_before(span.start), |at| sentence.phrase_before(*at));
    before
        .take_while(|at| *at >= clause.body.start)
        .find(|at| sentence.tokens[*at].is_alphanumeric() && !is_tail(&sentence.tokens[*at]))
}

/// The word after `span`, past any 的.
pub(super) fn follower(sentence: &Sentence, clause: &Clause, span: Span) -> Option<usize> {
    let is_skipped = |at: usize| {
        sentence.tokens[at].is_pause()
            || sentence.tokens[at].is_han() && sentence.phrase(at, &[Meaning::Glue]).is_some()
    };
    (span.end..clause.core.end).find(|at| !is_skipped(*at))
}

/// The unit before or after a number.
fn unit(sentence: &Sentence, span: Span) -> Option<usize> {
    let is_symbol =
        |at: &usize| sentence.tokens.get(*at).is_some_and(|token| matches!(token.kind, TokenKind::Symbol(_)));
    let sides =
        [Some(span.start.wrapping_sub(1)).filter(is_symbol), Some(span.end), Some(span.end - 1).filter(is_symbol)];
    sides.into_iter().flatten().find(|at| sentence.cues_at(*at).contains(Cues::UNIT))
}

/// The word that gives `span` its role: "from", 以下.
fn relation(sentence: &Sentence, clause: &Clause, span: Span) -> Option<usize> {
    let after =
        unit(sentence, span).filter(|unit| *unit == span.end).map_or(span.end, |unit| sentence.phrase_at(unit).end);
    let is_relation =
        |at: &usize| sentence.cues_at(*at) & (Cues::RELATION | Cues::POSTPOSITION | Cues::REQUEST) == Cues::RELATION;
    Some(after)
        .filter(|at| sentence.cues_at(*at).contains(Cues::POSTPOSITION))
        .or(lead(sentence, clause, span).filter(is_relation))
}

/// Whether a quantity is a change, if the clause says either way: "up by 5" and 减10 are, "to 5" is not.
fn is_change(sentence: &Sentence, clause: &Clause, span: Span) -> Option<bool> {
    let lead = lead(sentence, clause, span);
    let names_target = lead.is_some_and(|lead| sentence.phrase(lead, &[Meaning::Target]).is_some());
    let shifts = clause.core.indices().any(|at| {
        sentence.tokens[at].actions.intersects(Actions::SHIFT)
            && !sentence.tokens[at].actions.intersects(Actions::CREATE | Actions::REMOVE | Actions::LOOK)
            || sentence.tokens[at].actions.contains(Actions::RAISE | Actions::ADD)
    });
    let is_added = [lead, Some(span.end)]
        .into_iter()
        .flatten()
        .any(|at| at < clause.core.end && sentence.phrase(at, &[Meaning::Difference]).is_some());
    // "Add 5 minutes to it".
    let adds = clause.core.indices().any(|at| at < span.start && sentence.tokens[at].actions.contains(Actions::ADD));
    let is_added =
        is_added || adds && span.end < clause.core.end && sentence.phrase(span.end, &[Meaning::To]).is_some();
    (names_target || shifts || is_added).then_some(!names_target)
}

pub fn is_percent(sentence: &Sentence, span: Span) -> bool {
    span.indices().any(|at| sentence.phrase(at, &[Meaning::Percent, Meaning::PartsOf]).is_some())
}

/// The word that ends with token `at`: in Chinese, two characters.
fn label_key(sentence: &Sentence, at: usize) -> Option<u64> {
    let is_pair = sentence.tokens[at].is_han() && sentence.tokens[at].phrase_len == 1;
    super::words::telling_key(sentence, sentence.whole(), at.checked_sub(usize::from(is_pair))?)
}

impl Usage {
    pub(super) fn new(param: &Param) -> Self {
        let text = format!("{} {}", param.name.replace('_', " "), param.description);
        let sentence = Sentence::new(&text);
        let takes_percent = is_percent(&sentence, sentence.whole())
            || param.ty.item().maximum == Some(100.0)
                && param.ty.item().minimum.is_none_or(|least| least.fract() == 0.0);
        let name = param.name.replace('_', " ");
        let name = Sentence::new(&name);
        let is_named = !param.required && matches!(param.ty.kind, Kind::Boolean | Kind::Integer);
        let is_telling = |at: &usize| is_named && name.tokens[*at].is_content() && name.tokens[*at].cues.is_empty();
        Self {
            takes_percent,
            names: name.whole().indices().filter(is_telling).map(|at| name.root(at)).collect(),
            described: sentence.whole().indices().map(|at| sentence.root(at)).collect(),
            ..Self::default()
        }
    }

    pub(super) fn learn(
        &mut self,
        param: &Param,
        span: Span,
        clause: &Clause,
        analysis: &Analysis,
        arguments: &[Argument],
        is_real: bool,
    ) {
        let sentence = &analysis.sentence;
        let add = |roots: &mut Vec<u64>, at: Option<usize>| {
            let root = at
                .map(|at| {
                    if arguments.iter().any(|other| other.span.has(at) && other.span != span) {
                        ARGUMENT
                    } else {
                        sentence.root(at)
                    }
                })
                .unwrap_or(EDGE);
            let is_verb = at.is_some_and(|at| !sentence.tokens[at].actions.is_empty());
            for root in [
                Some(root),
                at.map(|at| sentence.root(at)).filter(|_| param.ty.is_free_text()),
                is_verb.then_some(VERB),
            ]
            .into_iter()
            .flatten()
            {
                roots.extend((!roots.contains(&root)).then_some(root));
            }
        };
        let relation = relation(sentence, clause, span);
        add(
            &mut self.leads,
            if param.ty.is_free_text() { neighbour(sentence, clause, span) } else { lead(sentence, clause, span) },
        );
        add(&mut self.leads, relation.or(lead(sentence, clause, span)));
        // A mark may take in the word that introduces its date: "[by Friday]".
        if sentence.tokens[span.start].has(Cues::RELATION) {
            add(&mut self.leads, Some(span.start));
        }
        let last = analysis.clauses().iter().find(|last| last.span.has(span.end - 1)).unwrap_or(clause);
        add(&mut self.followers, follower(sentence, last, span));
        self.seen += 1;
        self.related += usize::from(relation.is_some());
        self.opening += usize::from(span.start <= clause.body.start);
        if param.ty.is_quantity() {
            let inside = span.indices().find(|at| sentence.tokens[*at].has(Cues::UNIT));
            unit(sentence, span).or(inside).into_iter().for_each(|unit| self.units.push(sentence.root(unit)));
            self.takes_percent |=
                is_percent(sentence, Span::new(span.start, clause.core.end.min(span.end + 1)).with(span));
            let is_change = is_change(sentence, clause, span);
            // A template such as `volume [up] [to] {level}` says more than its author meant.
            self.changes += usize::from(is_change == Some(true) && is_real);
            self.levels += usize::from(is_change == Some(false));
        } else if let Some(list) = param.ty.list {
            let actions =
                span.indices().fold(Actions::empty(), |all, at| all | sentence.tokens[at].actions) & Actions::SWITCHING;
            if let ([value], false) =
                (&analysis.context.lists.resolve(list, sentence.written(span))[..], actions.is_empty())
            {
                self.verbs.push((actions, (*value).into()));
            }
        } else if param.ty.is_free_text() && is_real {
            self.style.learn(analysis, span);
            // The label may stand behind a word such as "is" or 写.
            let before =
                std::iter::successors(sentence.phrase_before(span.start), |at| sentence.phrase_before(*at)).take(3);
            let label = before
                .take_while(|at| arguments.iter().all(|other| !other.span.has(*at)))
                .take_while(|at| !sentence.tokens[*at].has(Cues::PREPOSITION | Cues::DETERMINER))
                .find(|at| sentence.tokens[*at].is_content() && sentence.tokens[*at].actions.is_empty());
            self.labels.extend(label.filter(|_| !param.required).and_then(|at| label_key(sentence, at)));
        }
    }

    /// Forgets as names the `words` of a sentence that does without the param.
    pub(super) fn do_without(&mut self, words: &[u64]) {
        self.names.retain(|name| !words.contains(name));
        self.labels.retain(|label| !words.contains(label));
    }

    pub(super) fn is_name(&self, root: u64) -> bool {
        self.names.contains(&root)
    }

    /// The one list value that a verb of these classes stands for: "kill" the lights.
    pub(super) fn value_of(&self, actions: Actions) -> Option<&serde_json::Value> {
        let mut values = self.verbs.iter().filter(|(own, _)| own.intersects(actions)).map(|(_, value)| value);
        values.next().filter(|first| values.all(|other| other == *first))
    }

    pub(super) fn is_label(&self, sentence: &Sentence, at: usize) -> bool {
        label_key(sentence, at).is_some_and(|key| self.labels.contains(&key))
    }

    pub(super) fn has_lead(&self, root: u64) -> bool {
        self.leads.contains(&root)
    }

    pub(super) fn shares_lead(&self, other: &Self) -> bool {
        self.leads.iter().any(|lead| *lead > VERB && other.has_lead(*lead))
    }

    pub(super) fn has_follower(&self, root: u64) -> bool {
        self.followers.contains(&root)
    }

    /// Whether words between `lead` and `follower` stand where this param's values do.
    pub(super) fn is_framed_by(&self, sentence: &Sentence, lead: Option<usize>, follower: Option<usize>) -> bool {
        let is_led =
            lead.is_some_and(|at| sentence.tokens[at].has(Cues::PREPOSITION) && self.has_lead(sentence.root(at)));
        let is_followed =
            follower.is_some_and(|at| sentence.tokens[at].is_content() && self.has_follower(sentence.root(at)));
        is_led || is_followed
    }
}

/// Stand among leads and followers for the end of the clause, for another argument, and for any verb.
pub(super) const EDGE: u64 = 0;
pub(super) const ARGUMENT: u64 = 1;
pub(super) const VERB: u64 = 2;

impl Review<'_> {
    pub(super) fn clause_of(&self, index: usize) -> &Clause {
        self.command.clauses.iter().find(|clause| clause.span.has(index)).unwrap_or(self.command.request())
    }

    pub(super) fn check_roles(&mut self) {
        let (params, analysis) = (self.params(), self.command.analysis);
        for at in 0..self.candidate.arguments.len() {
            let argument = self.candidate.arguments[at];
            let (param, span) = (&params[argument.param], argument.span);
            if span.is_empty() {
                continue;
            }
            let is_weak = param.ty.reader().is_none_or(|reader| reader == Reader::Number)
                && mentions(&param.ty, analysis, self.candidate.hits, span).iter().any(|mention| mention.weak);
            // "A towel" is one towel, as the default is, and 一条 is no figure of speech.
            let is_one = param.ty.is_quantity()
                && (param.default.as_ref().is_some_and(|default| default == 1)
                    || self.sentence().phrase(span.end, &[Meaning::Measure]).is_some()
                        && !self.sentence().cues_at(span.end).contains(Cues::FILLER)
                        && !self.sentence().cues_at(span.start).intersects(Cues::IDIOM | Cues::FILLER));
            if is_weak && !is_one && (param.ty.is_text() || !self.candidate.matched.covers(span)) {
                self.doubt(Doubt::WeakValue, span);
            } else if param.required && param.ty.reader().is_none() && !param.ty.is_free_text() {
                self.credit(Evidence::NamedValue, 1.0);
            }
            if param.ty.is_array()
                && self.said().any(|other| {
                    other.param == argument.param
                        && other.span.end + 1 == span.start
                        && self.sentence().tokens[other.span.end].has(Cues::RELATION)
                })
            {
                self.doubt(Doubt::HalfValue, span);
            }
            if param.ty.is_quantity()
                && is_percent(self.sentence(), span)
                && !self.profile.params[argument.param].takes_percent
            {
                self.doubt(Doubt::OtherUnit, span);
            }
            if !self.candidate.matched.covers(span) {
                self.check_relation(&argument);
                if param.ty.is_quantity() {
                    self.check_quantity(&argument);
                }
            }
        }
    }

    fn check_relation(&mut self, argument: &Argument) {
        let (sentence, span, usages) = (self.sentence(), argument.span, &self.profile.params);
        let (clause, usage) = (*self.clause_of(span.start), &usages[argument.param]);
        let ends_range =
            self.said().any(|other| is_range(sentence, other.span, span) || is_range(sentence, span, other.span));
        let doubt = match relation(sentence, &clause, span).filter(|at| !self.is_explained(*at)) {
            Some(at)
                if usage.has_lead(sentence.root(at)) || usage.described.contains(&sentence.root(at)) || ends_range =>
            {
                None
            }
            Some(at) => {
                let is_target = sentence.phrase(at, &[Meaning::Target]).is_some()
                    || sentence.tokens[at].has(Cues::PARTICLE) && !sentence.tokens[at].has(Cues::SOURCE)
                    || sentence.tokens[at].is_han()
                        && sentence.tokens[at].has(Cues::PREPOSITION)
                        && sentence.phrase(at, &[Meaning::From]).is_none();
                let ty = &self.params()[argument.param].ty;
                let is_alike = |other: &Param| other.ty.list == ty.list && other.ty.reader() == ty.reader();
                let is_anothers = usages
                    .iter()
                    .zip(self.params())
                    .any(|(usage, other)| is_alike(other) && usage.has_lead(sentence.root(at)));
                let has_rival = self.params().iter().filter(|other| is_alike(other)).count() > 1;
                let doubt = if !is_target || is_anothers {
                    Doubt::OtherRelation
                } else if has_rival || ty.is_quantity() {
                    Doubt::NewRelation
                } else {
                    Doubt::NewTarget
                };
                Some((doubt, sentence.phrase_at(at).with(span)))
            }
            // In 张伟转账给我 the speaker has the role that 给 gives this param.
            None if let Some(at) =
                (span.end..clause.span.end).find(|at| sentence.tokens[*at].has(Cues::TO_SPEAKER))
                && usage.has_lead(look_up(sentence.word(at)).2) =>
            {
                Some((Doubt::OtherRelation, sentence.phrase_at(at)))
            }
            None if ends_range || self.is_elliptical || usage.seen == 0 => None,
            None if usage.related == usage.seen => Some((Doubt::NoRelation, span)),
            None if span.start <= clause.body.start
                && usage.opening == 0
                && !self.params()[argument.param].ty.is_text()
                && self.params()[argument.param].ty.reader().is_none() =>
            {
                Some((Doubt::NewPlace, span))
            }
            None => None,
        };
        self.doubts.extend(doubt);
    }

    fn check_quantity(&mut self, argument: &Argument) {
        let (sentence, analysis, span) = (self.sentence(), self.command.analysis, argument.span);
        let (clause, usage, param) =
            (*self.clause_of(span.start), &self.profile.params[argument.param], &self.params()[argument.param]);
        let is_opposite = match is_change(sentence, &clause, span) {
            Some(true) => {
                usage.changes == 0
                    && (usage.levels > 0
                        || !self.profile.actions.intersects(Actions::SHIFT | Actions::ADD | Actions::EXTEND))
            }
            Some(false) => usage.levels == 0 && usage.changes > 0,
            None => false,
        };
        let whole = analysis.value_at(span.start).filter(|found| found.span != span);
        let is_time = whole.is_some_and(|found| matches!(found.value, Value::When(_))) && !param.required;
        let is_own = |at: usize| {
            self.is_explained(at) && !span.has(at)
                || usage.units.contains(&sentence.root(at))
                || usage.has_follower(sentence.root(at))
                || usage.described.contains(&sentence.root(at))
        };
        let is_measure = whole.is_some_and(|found| matches!(found.value, Value::Duration(_)))
            && !matches!(param.ty.kind, Kind::Duration);
        let doubt = match unit(sentence, span)
            .or(is_measure.then_some(span.end))
            .filter(|at| !is_own(*at) && !is_percent(sentence, span))
        {
            _ if is_opposite => Some((Doubt::OtherDirection, clause.core)),
            _ if is_time => Some((Doubt::OtherRelation, span)),
            Some(at) if is_measure && !self.profile.knows(sentence, at) || !usage.units.is_empty() => {
                Some((Doubt::OtherUnit, sentence.phrase_at(at)))
            }
            Some(at) => Some((Doubt::NewUnit, sentence.phrase_at(at))),
            // "3 photos", to a tool that counts dollars.
            None => {
                let counted = sentence.tokens[..clause.core.end].get(span.end).filter(|next| {
                    next.is_content()
                        && !next.has(Cues::UNIT | Cues::RELATION | Cues::GENERIC)
                        && next.actions.is_empty()
                });
                // "3 coffees" counts what the tool is about, unless that is another param's word.
                let root = counted.map(|_| sentence.root(span.end));
                let is_object = root.is_some_and(|root| {
                    self.profile.count(root) > 1 && self.profile.params.iter().all(|other| !other.has_follower(root))
                });
                let is_bare = unit(sentence, span).is_none() && !matches!(param.ty.kind, Kind::Duration);
                (counted.is_some() && is_bare && !is_own(span.end) && !is_object)
                    .then_some((Doubt::NewUnit, Span::at(span.end)))
            }
        };
        self.doubts.extend(doubt);
    }
}
