//! How a tool is usually asked for, learned from all that its entry says.

use foldhash::{HashMap, HashSet};

use super::roles::Usage;
use super::{Command, acts, words};
use crate::analysis::{Act, Acts, Analysis, Clause, Context, Cut};
use crate::args::{Argument, Arguments, fill_unique};
use crate::catalog::{Example, Lessons, Tool};
use crate::text::{Actions, Cues, Sentence, Span, hash_pair};
use crate::values::Value;

/// A model's decisions may be wrong, so an act counts only once this many of them have it.
const WITNESSES: usize = 3;
/// Examples with less novelty than this follow a mould, and say nothing of how people vary it.
const USUAL_NOVELTY: f32 = 0.02;

#[derive(Debug, Default)]
pub struct Profile {
    /// The roots of its words, and pairs of Chinese characters, with how many of its examples have each.
    words: HashMap<u64, u16>,
    /// Nearly all of its examples name their object, with a word that is no verb and no value.
    pub(super) names_object: bool,
    pub(super) verbs: Vec<u64>,
    /// The classes that its verbs have in any sense, and those that they surely have.
    pub(super) loose_actions: Actions,
    pub(super) actions: Actions,
    pub(super) acts: Acts,
    /// Each negation or condition in its examples, with the word that it governs.
    pub(super) negations: Vec<u64>,
    pub(super) params: Vec<Usage>,
    /// The [`frame`] of each example.
    pub(super) frames: HashSet<u64>,
    pub(super) habits: Habits,
    pub is_read_only: bool,
    /// Most of its examples ask or complain, so that a statement may be all that a user says.
    pub is_conversational: bool,
    /// It has only a name and a description.
    pub(super) is_undescribed: bool,
    /// The words for what it acts on, as its name has them and as its description does.
    objects: Vec<Vec<u64>>,
    pub(super) examples: usize,
    /// The share of its examples that have an unknown word when held out from the rest.
    novelty: f32,
    /// From 0 to 1: how much unknown wording its examples show to be usual.
    pub tolerance: f32,
}

bitflags::bitflags! {
    /// What its examples say and its calls leave out.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Habits: u8 {
        const SPARE_NUMBER = 1;
        const SPARE_TIME = 1 << 1;
        /// Nothing but values: 下一首.
        const BARE_VALUE = 1 << 2;
        /// A keyword is enough for it.
        const KEYWORDS_ALONE = 1 << 3;
    }
}

impl Habits {
    pub(super) fn of(value: &Value) -> Self {
        if matches!(value, Value::Number(_)) { Self::SPARE_NUMBER } else { Self::SPARE_TIME }
    }
}

/// The first run of telling words that are not the `verb`: the "show times" of "get show times for a film".
fn object(sentence: &Sentence, verb: Option<usize>) -> Vec<u64> {
    let (tokens, after) = (&sentence.tokens, verb.map_or(0, |verb| sentence.phrase_at(verb).end));
    let rest = if after < tokens.len() { after..tokens.len() } else { 0..verb.unwrap_or(0) };
    let words = rest.filter(|at| tokens[*at].phrase_len > 0 && !tokens[*at].is('-'));
    let run = words.skip_while(|at| !tokens[*at].is_content()).take_while(|at| tokens[*at].is_content());
    run.map(|at| sentence.root(at)).collect()
}

/// Names the words of `span` in their order, with each argument's param in the place of its words.
pub(super) fn frame(sentence: &Sentence, span: Span, arguments: &[Argument]) -> u64 {
    let key = |at: usize| match arguments.iter().find(|argument| argument.span.has(at)) {
        Some(argument) => (at == argument.span.start).then_some(argument.param as u64),
        None => sentence.tokens[at].is_alphanumeric().then_some(sentence.tokens[at].hash),
    };
    span.indices().filter_map(key).fold(0, hash_pair)
}

/// What one example showed.
struct Shown {
    act: Act,
    looks_up: bool,
    has_noun: bool,
    words: Vec<u64>,
    /// The params that it gives.
    params: Vec<usize>,
}

impl Profile {
    pub(super) fn new(tool: &Tool, lessons: &Lessons, context: Context) -> Self {
        let params = tool.signature.params.iter().map(Usage::new).collect();
        let mut profile = Self { params, examples: lessons.examples.len(), ..Self::default() };
        let shown: Vec<_> =
            lessons.examples.iter().map(|example| profile.learn(example, tool, context, true)).collect();
        shown.iter().flat_map(|shown| &shown.words).for_each(|word| *profile.words.entry(*word).or_default() += 1);
        profile.names_object =
            shown.len() >= 5 && 10 * shown.iter().filter(|shown| shown.has_noun).count() >= 8 * shown.len();

        let keywords: Vec<_> = lessons.keywords.iter().map(Example::unmarked).collect();
        let samples: Vec<_> = lessons
            .samples
            .iter()
            .chain(&lessons.implying_samples)
            .map(|sample| profile.learn(sample, tool, context, false))
            .collect();
        shown.iter().chain(&samples).for_each(|shown| profile.acts.add(shown.act));
        let keywords: Vec<_> = keywords.iter().map(|keyword| profile.learn(keyword, tool, context, false)).collect();
        for (param, usage) in profile.params.iter_mut().enumerate() {
            let without = shown.iter().chain(&samples).filter(|shown| !shown.params.contains(&param));
            without.for_each(|shown| usage.do_without(&shown.words));
        }
        let is_novel = |shown: &&Shown| shown.words.iter().any(|word| profile.words[word] == 1);
        profile.novelty = shown.iter().filter(is_novel).count() as f32 / shown.len().max(1) as f32;
        let spelled_out = samples[..lessons.samples.len()].iter().chain(&keywords);
        spelled_out.flat_map(|shown| &shown.words).for_each(|word| _ = profile.words.entry(*word).or_default());
        profile.learn_warily(&lessons.learned, tool, context);

        let has_sentences = !lessons.examples.is_empty() || !lessons.templates.is_empty();
        profile.is_undescribed = !has_sentences && keywords.is_empty() && lessons.patterns.is_empty();
        profile.habits.set(Habits::KEYWORDS_ALONE, !has_sentences && !keywords.is_empty());
        let named_actions = profile.learn_descriptions(tool);
        let taught = if shown.is_empty() { &samples } else { &shown };
        let share = |test: fn(&Shown) -> bool| {
            taught.iter().filter(|shown| test(shown)).count() as f32 / taught.len().max(1) as f32
        };
        profile.is_conversational = share(|shown| shown.act.asks() || shown.act.tells()) >= 0.5;
        let seems_read_only = named_actions.contains(Actions::LOOK)
            || share(|shown| shown.looks_up || shown.act == Act::Question) >= 0.5
            || !has_sentences && profile.loose_actions.is_empty();
        profile.is_read_only = tool.read_only.unwrap_or(seems_read_only);
        if profile.is_conversational
            && share(|shown| shown.act.tells() || shown.act == Act::Why) >= 0.2
            && tool.signature.params.is_empty()
        {
            [
                Act::Plan,
                Act::Done,
                Act::Statement,
                Act::Denial,
                Act::Question,
                Act::Why,
                Act::Hedge,
                Act::Hearsay,
                Act::Condition,
            ]
            .into_iter()
            .for_each(|act| profile.acts.add(act));
        }
        profile.words.shrink_to_fit();
        profile
    }

    /// Sets each tool's tolerance, from its own examples and from those of the tools beside it.
    pub(super) fn share_tolerance(profiles: &mut [Self]) {
        let taught = profiles.iter().filter(|profile| profile.examples > 0).count().max(1) as f32;
        let topics =
            profiles.iter().filter(|profile| profile.examples > 0 && profile.params.is_empty()).count() as f32 / taught;
        // Tools that are only ever ordered about are switches, however many there are.
        let is_talked_about = 5 * profiles.iter().filter(|profile| profile.is_conversational).count() >= profiles.len();
        for profile in profiles {
            let by_size = ((profile.examples as f32 / 20.0).ln() / 3.0_f32.ln()).clamp(0.0, 1.0);
            let is_topic = profile.params.is_empty() && topics > 0.8 && is_talked_about && profile.examples >= 5;
            let earned = by_size * (profile.novelty / USUAL_NOVELTY).min(1.0);
            profile.tolerance = if is_topic || profile.habits.contains(Habits::KEYWORDS_ALONE) { 1.0 } else { earned };
        }
    }

    /// `is_real` says that its free text is not made up.
    fn learn(&mut self, example: &Example, tool: &Tool, context: Context, is_real: bool) -> Shown {
        let (analysis, params) = (Analysis::new(&example.text, context), &tool.signature.params);
        let sentence = &analysis.sentence;
        let marked = |(bytes, param): &(std::ops::Range<usize>, usize)| {
            Argument::words(*param, sentence.trim(sentence.span_of_origin(bytes.clone())), &analysis)
        };
        let mut arguments: Arguments =
            example.marks.iter().map(marked).filter(|argument| !argument.span.is_empty()).collect();
        fill_unique(params, |_| example.marks.is_empty(), &analysis, analysis.hits(), sentence.whole(), &mut arguments);
        let is_marked = |at: usize| arguments.iter().any(|argument| argument.span.has(at));
        let clauses = analysis.clauses();
        let is_text = |head: &usize| {
            arguments
                .iter()
                .any(|argument| argument.span.covers(clauses[*head].core) && params[argument.param].ty.is_free_text())
        };
        let head = Command::heads(&analysis, clauses).find(|head| !is_text(head)).unwrap_or(0);
        // 太热了开空调 is an order with its reason, and teaches no statement.
        let act_of = |clause: &Clause| clause.act_without(&analysis, &is_marked);
        let is_reasoned = |[reason, order]: &[Clause; 2]| {
            act_of(reason).0.tells()
                && (order.act < Act::Plan && order.cut == Cut::Likely
                    || act_of(order).0 == Act::Order && sentence.tokens[order.span.start].is_han())
        };
        let halves = act_of(&clauses[head])
            .0
            .tells()
            .then(|| clauses[head].halves(&analysis).take(8).find(is_reasoned))
            .flatten();
        let request = halves.map_or(clauses[head], |[_, order]| order);
        let (act, sign) = act_of(&request);
        self.negations.extend(acts::negation(&analysis, &request, act, sign));

        for clause in clauses {
            let (act, sign) = clause.act_without(&analysis, &is_marked);
            self.negations.extend(acts::negation(&analysis, clause, act, sign).filter(|_| act > Act::Hearsay));
        }
        let verbs = request.verbs(&analysis);
        let is_negated = |at: usize| matches!(act, Act::Denial | Act::Prohibition) && at > sign;
        let is_in_text =
            |at: usize| arguments.iter().any(|argument| argument.span.has(at) && params[argument.param].ty.is_text());
        verbs
            .iter()
            .filter(|verb| !is_negated(verb.span.start) && !is_in_text(verb.span.start))
            .for_each(|verb| self.learn_verb(verb.root, verb.actions));
        for argument in &arguments {
            let clause = clauses.iter().find(|clause| clause.span.overlaps(argument.span)).unwrap_or(&clauses[head]);
            self.params[argument.param].learn(
                &params[argument.param],
                argument.span,
                clause,
                &analysis,
                &arguments,
                is_real,
            );
        }
        let spare = analysis
            .values()
            .iter()
            .filter(|found| !found.weak && request.core.covers(found.span) && !found.span.indices().any(is_marked));
        self.habits |= spare.map(|found| Habits::of(&found.value)).collect();
        self.frames.extend(is_real.then(|| frame(sentence, analysis.request_span(), &arguments)));
        let words = words::keys(sentence, sentence.whole(), &is_marked);
        if words.is_empty() && verbs.iter().all(|verb| is_marked(verb.span.start)) && act != Act::Question {
            self.habits |= Habits::BARE_VALUE;
        }
        let has_noun = sentence.whole().indices().any(|at| !is_marked(at) && words::is_noun(sentence, at, &verbs));
        let looks_up = verbs.first().is_some_and(|verb| verb.actions == Actions::LOOK);
        Shown { act, has_noun, looks_up, words, params: arguments.iter().map(|argument| argument.param).collect() }
    }

    /// A class is sure once a verb has no other, or two verbs share it.
    fn learn_verb(&mut self, root: u64, actions: Actions) {
        if !self.verbs.contains(&root) {
            let classes = actions.classes();
            // "Get me the same again" looks nothing up.
            if !actions.contains(Actions::LIGHT) {
                self.actions |= if classes.bits().count_ones() == 1 { classes } else { classes & self.loose_actions };
            }
            self.loose_actions |= classes;
            self.verbs.push(root);
        }
    }

    /// A model's decisions teach words and roles. They teach no negation and no action.
    fn learn_warily(&mut self, examples: &[Example], tool: &Tool, context: Context) {
        let kept = (self.negations.clone(), self.verbs.clone(), self.actions, self.loose_actions);
        let shown: Vec<_> = examples.iter().map(|example| self.learn(example, tool, context, true)).collect();
        (self.negations, self.verbs, self.actions, self.loose_actions) = kept;
        let mut acts = [0; Act::Retraction as usize + 1];
        for shown in &shown {
            acts[shown.act as usize] += 1;
            if acts[shown.act as usize] == WITNESSES {
                self.acts.add(shown.act);
            }
            shown.words.iter().for_each(|word| _ = self.words.entry(*word).or_default());
        }
    }

    /// Returns the classes of the verb that names the tool.
    fn learn_descriptions(&mut self, tool: &Tool) -> Actions {
        let descriptions = Lessons::descriptions(tool);
        let of_params =
            tool.signature.params.iter().flat_map(|param| [param.name.replace('_', " "), param.description.clone()]);
        let mut named = Actions::empty();
        for (index, text) in descriptions.iter().cloned().chain(of_params).enumerate() {
            let sentence = Sentence::new(&text);
            words::keys(&sentence, sentence.whole(), &|_| false)
                .into_iter()
                .for_each(|word| _ = self.words.entry(word).or_default());
            let is_verb = |at: &usize| {
                !sentence.tokens[*at].actions.is_empty() && !sentence.tokens[*at].has(Cues::PAST | Cues::GERUND)
            };
            // A name has its verb first or last: `get_refund`, `refund.get`. A description opens with it.
            let ends = [
                sentence.phrase_before(sentence.tokens.len()).filter(|_| index == 0 && tool.name.contains('.')),
                Some(0),
            ];
            let verb = ends
                .into_iter()
                .flatten()
                .filter(|at| index < descriptions.len() && *at < sentence.tokens.len())
                .find(is_verb);
            if index < descriptions.len() && self.is_undescribed {
                self.objects.push(object(&sentence, verb.or((0..sentence.tokens.len()).find(is_verb))));
            }
            if let Some(at) = verb.filter(|_| index > 0 || descriptions.len() == 1 || self.examples == 0) {
                self.learn_verb(sentence.root(at), sentence.tokens[at].actions);
                named |= sentence.tokens[at].actions;
            }
        }
        named
    }

    /// Whether `span` names its object in full.
    pub(super) fn is_object_in(&self, sentence: &Sentence, span: Span) -> bool {
        let is_said = |word: &u64| span.indices().any(|at| sentence.root(at) == *word);
        self.objects.iter().any(|object| !object.is_empty() && object.iter().all(is_said))
    }

    pub(super) fn is_usually_said(&self, param: usize) -> bool {
        3 * self.params[param].seen >= self.examples
    }

    pub(super) fn words(&self) -> impl Iterator<Item = u64> {
        self.words.keys().copied()
    }

    pub(super) fn has(&self, word: u64) -> bool {
        self.words.contains_key(&word)
    }

    /// How many examples have `word`.
    pub(super) fn count(&self, word: u64) -> u16 {
        self.words.get(&word).copied().unwrap_or(0)
    }

    /// Whether the tool's own sentences or descriptions have the phrase at `index`.
    pub fn knows(&self, sentence: &Sentence, index: usize) -> bool {
        self.has(sentence.root(index))
    }

    /// Whether `span` holds a word of this tool's own: one in letters, or two Chinese characters.
    pub fn is_named_in(&self, sentence: &Sentence, span: Span) -> bool {
        span.indices().any(|at| words::telling_key(sentence, span, at).is_some_and(|key| self.has(key)))
    }

    /// It stands for a subject that people raise in any words, rather than for an action with arguments.
    pub fn is_topic(&self) -> bool {
        self.params.is_empty() && self.tolerance == 1.0 && self.examples > 0
    }
}
