//! How a tool's examples say one param.

use serde_json::Value;

use super::{Style, keys};
use crate::analysis::{Analysis, Clause};
use crate::args::{Argument, Kind, Param};
use crate::grammar::ListId;
use crate::judge::surroundings::{Amount, amount, follower, is_currency, is_percent, lead, neighbour, relation, unit};
use crate::text::{Actions, Cues, Meaning, Sentence, Span};

/// Among leads and followers, these stand for the end of the clause, for another argument, and for any verb.
pub const EDGE: u64 = 0;
pub const ARGUMENT: u64 = 1;
pub const VERB: u64 = 2;

/// Words are kept as their roots.
#[derive(Debug, Default)]
pub struct Usage {
    pub seen: usize,
    /// The words that stand before its values, and after them.
    leads: Vec<u64>,
    followers: Vec<u64>,
    pub units: Vec<u64>,
    /// The words of its name and description.
    pub described: Vec<u64>,
    /// Words that name it before its free text, as "memo" does.
    labels: Vec<u64>,
    /// For a flag or a count, the words of its name: "furnished", "baths".
    pub names: Vec<u64>,
    pub takes_percent: bool,
    /// One of its units is a currency.
    pub counts_money: bool,
    /// It is what the thing is done with, as a way of paying is.
    pub is_means: bool,
    /// The list values that are said with a verb, and that verb's classes.
    verbs: Vec<(Actions, Value)>,
    /// How many had a relation beside them, and how many opened their clause.
    pub related: usize,
    pub opening: usize,
    /// How many were a change, and how many a level.
    pub changes: usize,
    pub levels: usize,
    pub style: Style,
}

/// One value in an example.
pub struct Sighting<'a> {
    pub analysis: &'a Analysis<'a>,
    pub span: Span,
    /// All of the example's arguments.
    pub arguments: &'a [Argument<'a>],
    /// The author wrote it. A template's sample has made-up text, and mixes options that nobody would.
    pub is_written: bool,
}

impl Sighting<'_> {
    fn clause_of(&self, at: usize) -> &Clause {
        let clauses = self.analysis.clauses();
        clauses.iter().find(|clause| clause.span.has(at)).unwrap_or(&clauses[0])
    }
}

impl Usage {
    pub(super) fn new(param: &Param) -> Self {
        let name = param.name.replace('_', " ");
        let text = format!("{name} {}", param.description);
        let (name, text, ty) = (Sentence::new(&name), Sentence::new(&text), param.ty.item());
        let is_named = !param.required && matches!(param.ty.kind, Kind::Boolean | Kind::Integer);
        let is_telling = |at: &usize| is_named && name.is_content(*at) && name.cues_at(*at).is_empty();
        let is_scale = ty.maximum == Some(100.0) && ty.minimum.is_none_or(|least| least.fract() == 0.0);
        Self {
            takes_percent: is_scale || is_percent(&text, text.whole()),
            names: name.whole().indices().filter(is_telling).map(|at| name.root(at)).collect(),
            described: text.whole().indices().map(|at| text.root(at)).collect(),
            ..Self::default()
        }
    }

    pub(super) fn learn(&mut self, param: &Param, sighting: &Sighting) {
        self.seen += 1;
        self.learn_place(param, sighting);
        if param.ty.is_quantity() {
            self.learn_quantity(sighting);
        } else if let Some(list) = param.ty.list {
            self.learn_verb(list, sighting);
        } else if param.ty.is_free_text() && sighting.is_written {
            self.style.learn(sighting.analysis, sighting.span);
            self.labels.extend(label(sighting).filter(|_| !param.required));
        }
    }

    fn learn_place(&mut self, param: &Param, sighting: &Sighting) {
        let (sentence, span, is_text) = (&sighting.analysis.sentence, sighting.span, param.ty.is_free_text());
        let add = |roots: &mut Vec<u64>, at: Option<usize>| {
            let keys = at.map_or([Some(EDGE), None, None], |at| {
                let is_argument = sighting.arguments.iter().any(|other| other.span.has(at) && other.span != span);
                let is_verb = !sentence.tokens[at].actions.is_empty();
                [
                    (is_text || !is_argument).then(|| sentence.root(at)),
                    is_argument.then_some(ARGUMENT),
                    is_verb.then_some(VERB),
                ]
            });
            keys.into_iter().flatten().for_each(|key| roots.extend((!roots.contains(&key)).then_some(key)));
        };
        let clause = sighting.clause_of(span.start);
        let (lead, relation) = (lead(sentence, clause, span), relation(sentence, clause, span));
        add(&mut self.leads, if is_text { neighbour(sentence, clause, span) } else { lead });
        add(&mut self.leads, relation.or(lead));
        // A mark may take in the word that introduces its date: "[by Friday]".
        if sentence.has(span.start, Cues::RELATION) {
            add(&mut self.leads, Some(span.start));
        }
        add(&mut self.followers, follower(sentence, sighting.clause_of(span.end - 1), span));
        self.is_means |= param.ty.list.is_some() && lead.is_some_and(|at| sentence.means(at, Meaning::Means));
        self.related += usize::from(relation.is_some());
        self.opening += usize::from(span.start <= clause.body.start);
    }

    fn learn_quantity(&mut self, sighting: &Sighting) {
        let (sentence, span) = (&sighting.analysis.sentence, sighting.span);
        let clause = sighting.clause_of(span.start);
        let unit = unit(sentence, span);
        self.counts_money |= unit.is_some_and(|at| is_currency(sentence, at));
        self.units.extend(unit.map(|at| sentence.root(at)).filter(|root| !self.units.contains(root)));
        self.takes_percent |= is_percent(sentence, Span::new(span.start, sentence.tokens.len().min(span.end + 1)));
        match amount(sentence, clause, span) {
            Some(Amount::Change) => self.changes += usize::from(sighting.is_written),
            Some(Amount::Level) => self.levels += 1,
            None => {}
        }
    }

    fn learn_verb(&mut self, list: ListId, Sighting { analysis, span, .. }: &Sighting) {
        let tokens = &analysis.sentence.tokens[span.indices()];
        let actions = tokens.iter().map(|token| token.actions).collect::<Actions>() & Actions::SWITCHING;
        if !actions.is_empty()
            && let [value] = analysis.context.lists.resolve(list, analysis.sentence.written(*span))[..]
        {
            self.verbs.push((actions, value.into()));
        }
    }

    /// The `words` of a sentence that does without the param do not name it.
    pub(super) fn do_without(&mut self, words: &[u64]) {
        self.names.retain(|name| !words.contains(name));
        self.labels.retain(|label| !words.contains(label));
    }

    /// The one list value that a verb of these classes stands for: "kill" the lights.
    pub fn value_of(&self, actions: Actions) -> Option<&Value> {
        let mut values = self.verbs.iter().filter(|(own, _)| own.intersects(actions)).map(|(_, value)| value);
        values.next().filter(|first| values.all(|other| other == *first))
    }

    pub fn is_label(&self, sentence: &Sentence, at: usize) -> bool {
        !self.labels.is_empty() && label_key(sentence, at).is_some_and(|key| self.labels.contains(&key))
    }

    pub fn has_lead(&self, root: u64) -> bool {
        self.leads.contains(&root)
    }

    pub fn has_follower(&self, root: u64) -> bool {
        self.followers.contains(&root)
    }

    /// Whether some one word leads up to the values of both.
    pub fn shares_lead(&self, other: &Self) -> bool {
        self.leads.iter().any(|lead| *lead > VERB && other.has_lead(*lead))
    }

    /// Whether words between `lead` and `follower` stand where this param's values do.
    pub fn is_framed_by(&self, sentence: &Sentence, lead: Option<usize>, follower: Option<usize>) -> bool {
        lead.is_some_and(|at| sentence.has(at, Cues::PREPOSITION) && self.has_lead(sentence.root(at)))
            || follower.is_some_and(|at| sentence.is_content(at) && self.has_follower(sentence.root(at)))
    }
}

/// The noun before a value, which may stand behind a word such as "is" or 写.
fn label(Sighting { analysis, span, arguments, .. }: &Sighting) -> Option<u64> {
    let sentence = &analysis.sentence;
    let before = std::iter::successors(sentence.phrase_before(span.start), |at| sentence.phrase_before(*at));
    let mut near = before.take(3).take_while(|at| {
        !sentence.has(*at, Cues::PREPOSITION | Cues::DETERMINER) && arguments.iter().all(|other| !other.span.has(*at))
    });
    label_key(sentence, near.find(|at| sentence.is_content(*at) && sentence.tokens[*at].actions.is_empty())?)
}

/// The word that ends with token `at`: in Chinese, two characters.
fn label_key(sentence: &Sentence, at: usize) -> Option<u64> {
    let is_pair = sentence.is_han(at) && sentence.tokens[at].phrase_len == 1;
    keys::telling_key(sentence, sentence.whole(), at.checked_sub(usize::from(is_pair))?)
}
