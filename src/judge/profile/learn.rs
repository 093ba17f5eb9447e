//! Builds a profile from a tool's examples, templates, keywords and descriptions.

use std::ops::Range;

use super::usage::Sighting;
use super::{Habits, Profile, Usage, keys};
use crate::analysis::{Act, Analysis, Clause, Context, Cut};
use crate::args::{Argument, Arguments, Param, fill_unique};
use crate::catalog::{Example, Lessons, Tool};
use crate::judge::Command;
use crate::text::{Actions, Cues, Sentence};
use crate::values::Value;

/// A model's decisions may be wrong, so an act counts only once this many of them have it.
const WITNESSES: usize = 3;

/// What one example showed.
struct Shown {
    act: Act,
    looks_up: bool,
    has_noun: bool,
    words: Vec<u64>,
    params: Vec<usize>,
}

fn share(shown: &[Shown], test: impl Fn(&Shown) -> bool) -> f32 {
    shown.iter().filter(|shown| test(shown)).count() as f32 / shown.len().max(1) as f32
}

impl Profile {
    pub(in crate::judge) fn new(tool: &Tool, lessons: &Lessons, context: Context) -> Self {
        let params = &tool.signature.params;
        let mut profile = Self {
            params: params.iter().map(Usage::new).collect(),
            examples: lessons.examples.len(),
            ..Self::default()
        };
        let mut learn = |examples: &[Example], is_written: bool| -> Vec<Shown> {
            examples.iter().map(|example| profile.learn(example, params, context, is_written)).collect()
        };
        let examples = learn(&lessons.examples, true);
        let mut samples = learn(&lessons.samples, false);
        // These stand for a fixed argument, so their words may not be said with any other.
        let implying = learn(&lessons.implying_samples, false);
        let keywords = learn(&lessons.keywords.iter().map(Example::unmarked).collect::<Vec<_>>(), false);

        examples.iter().flat_map(|shown| &shown.words).for_each(|word| *profile.words.entry(*word).or_default() += 1);
        profile.novelty = share(&examples, |shown| shown.words.iter().any(|word| profile.words[word] == 1));
        samples.iter().chain(&keywords).for_each(|shown| profile.add_words(&shown.words));
        samples.extend(implying);
        for shown in examples.iter().chain(&samples) {
            profile.acts.add(shown.act);
            let unsaid = profile.params.iter_mut().enumerate().filter(|(param, _)| !shown.params.contains(param));
            unsaid.for_each(|(_, usage)| usage.do_without(&shown.words));
        }
        profile.learn_warily(&lessons.learned, params, context);

        let has_sentences = !lessons.examples.is_empty() || !lessons.templates.is_empty();
        let habits = &mut profile.habits;
        habits.set(Habits::NAMES_OBJECT, examples.len() >= 5 && share(&examples, |shown| shown.has_noun) >= 0.8);
        habits.set(Habits::KEYWORDS_ALONE, !has_sentences && !keywords.is_empty());
        habits.set(Habits::DESCRIPTION_ALONE, !has_sentences && keywords.is_empty() && lessons.patterns.is_empty());
        let named_actions = profile.learn_descriptions(tool);
        let sentences = if examples.is_empty() { &samples } else { &examples };
        profile.learn_manner(sentences);
        profile.is_read_only = tool.read_only.unwrap_or_else(|| {
            named_actions.contains(Actions::LOOK)
                || share(sentences, |shown| shown.looks_up || shown.act == Act::Question) >= 0.5
                || !has_sentences && profile.loose_actions.is_empty()
        });
        profile.words.shrink_to_fit();
        profile
    }

    fn add_words(&mut self, words: &[u64]) {
        words.iter().for_each(|word| _ = self.words.entry(*word).or_default());
    }

    /// A subject that people complain about takes every way of doing so.
    fn learn_manner(&mut self, sentences: &[Shown]) {
        use Act::*;
        self.habits.set(Habits::CONVERSATIONAL, share(sentences, |shown| shown.act.asks() || shown.act.tells()) >= 0.5);
        let complaints = share(sentences, |shown| shown.act.tells() || shown.act == Why);
        if self.is_conversational() && complaints >= 0.2 && self.params.is_empty() {
            let acts = [Plan, Done, Statement, Denial, Question, Why, Hedge, Hearsay, Condition];
            acts.into_iter().for_each(|act| self.acts.add(act));
        }
    }

    fn learn(&mut self, example: &Example, params: &[Param], context: Context, is_written: bool) -> Shown {
        let analysis = &Analysis::new(&example.text, context);
        let (sentence, arguments) = (&analysis.sentence, &arguments_of(example, params, analysis));
        let is_marked = |at: usize| arguments.iter().any(|argument| argument.span.has(at));
        let request = request_of(analysis, params, arguments);
        let (act, sign) = request.act_without(analysis, &is_marked);
        self.negations.extend(keys::negation(analysis, &request, (act, sign)));
        for clause in analysis.clauses() {
            let shown = clause.act_without(analysis, &is_marked);
            self.negations.extend(keys::negation(analysis, clause, shown).filter(|_| shown.0 > Act::Hearsay));
        }

        let verbs = request.verbs(analysis);
        for verb in &verbs {
            let is_negated = matches!(act, Act::Denial | Act::Prohibition) && verb.span.start > sign;
            let is_text =
                arguments.iter().any(|text| text.span.has(verb.span.start) && params[text.param].ty.is_text());
            if !is_negated && !is_text {
                self.learn_verb(verb.root, verb.actions);
            }
        }
        for Argument { param, span, .. } in arguments {
            self.params[*param].learn(&params[*param], &Sighting { analysis, span: *span, arguments, is_written });
        }
        for found in analysis.values().iter().filter(|found| !found.weak && request.core.covers(found.span)) {
            if !found.span.indices().any(is_marked) {
                self.habits |= Habits::of_spare(&found.value);
                if let Value::Recurrence(rule) = found.value
                    && !self.repeats.contains(&rule)
                {
                    self.repeats.push(rule);
                }
            }
        }
        self.frames.extend(is_written.then(|| keys::frame(sentence, analysis.request_span(), arguments)));
        let words = keys::words(sentence, is_marked);
        if words.is_empty() && verbs.iter().all(|verb| is_marked(verb.span.start)) && act != Act::Question {
            self.habits |= Habits::BARE_VALUE;
        }
        Shown {
            act,
            looks_up: verbs.first().is_some_and(|verb| verb.actions == Actions::LOOK),
            has_noun: sentence.whole().indices().any(|at| !is_marked(at) && keys::is_noun(sentence, at, &verbs)),
            words,
            params: arguments.iter().map(|argument| argument.param).collect(),
        }
    }

    /// A class is sure once a verb has no other, or two verbs share it.
    fn learn_verb(&mut self, root: u64, actions: Actions) {
        if self.verbs.contains(&root) {
            return;
        }
        let classes = actions.classes();
        // "Get me the same again" looks nothing up.
        if !actions.contains(Actions::LIGHT) {
            self.actions |= if classes.bits().count_ones() == 1 { classes } else { classes & self.loose_actions };
        }
        self.loose_actions |= classes;
        self.verbs.push(root);
    }

    /// A model's decisions teach words and roles. They teach no negation and no action.
    fn learn_warily(&mut self, examples: &[Example], params: &[Param], context: Context) {
        let kept = (self.negations.clone(), self.verbs.clone(), self.actions, self.loose_actions);
        let mut witnesses = [0; Act::Retraction as usize + 1];
        for example in examples {
            let shown = self.learn(example, params, context, true);
            self.add_words(&shown.words);
            witnesses[shown.act as usize] += 1;
            if witnesses[shown.act as usize] == WITNESSES {
                self.acts.add(shown.act);
            }
        }
        (self.negations, self.verbs, self.actions, self.loose_actions) = kept;
    }

    /// Returns the classes of the verb that names the tool.
    fn learn_descriptions(&mut self, tool: &Tool) -> Actions {
        for param in &tool.signature.params {
            let text = format!("{}. {}", param.name.replace('_', " "), param.description);
            self.add_words(&keys::words(&Sentence::new(&text), |_| false));
        }
        let (descriptions, mut named) = (Lessons::descriptions(tool), Actions::empty());
        for (index, text) in descriptions.iter().enumerate() {
            let (sentence, is_name) = (Sentence::new(text), index == 0);
            self.add_words(&keys::words(&sentence, |_| false));
            let is_verb = |at: &usize| {
                let token = sentence.tokens.get(*at);
                token.is_some_and(|token| !token.actions.is_empty() && !token.has(Cues::PAST | Cues::GERUND))
            };
            // A name has its verb first or last: `get_refund`, `refund.get`. A description opens with it.
            let last = sentence.phrase_before(sentence.tokens.len()).filter(|_| is_name && tool.name.contains('.'));
            let verb = last.into_iter().chain([0]).find(is_verb);
            if self.habits.contains(Habits::DESCRIPTION_ALONE) {
                self.objects.push(object(&sentence, verb.or(sentence.whole().indices().find(is_verb))));
            }
            // A name may open with a noun, so it counts only where nothing else does.
            if let Some(at) = verb.filter(|_| !is_name || descriptions.len() == 1 || self.examples == 0) {
                self.learn_verb(sentence.root(at), sentence.tokens[at].actions);
                named |= sentence.tokens[at].actions;
            }
        }
        named
    }
}

/// Its marks or, if it has none, the values that its types find.
fn arguments_of<'a>(example: &Example, params: &[Param], analysis: &Analysis<'a>) -> Arguments<'a> {
    let sentence = &analysis.sentence;
    let marked = |(bytes, param): &(Range<usize>, usize)| {
        Argument::words(*param, sentence.trim(sentence.span_of_origin(bytes.clone())), analysis)
    };
    let mut arguments: Arguments = example.marks.iter().map(marked).filter(|mark| !mark.span.is_empty()).collect();
    fill_unique(params, |_| example.marks.is_empty(), analysis, analysis.hits(), sentence.whole(), &mut arguments);
    arguments
}

/// The clause of an example that asks for the tool.
fn request_of(analysis: &Analysis, params: &[Param], arguments: &[Argument]) -> Clause {
    const MOST_HALVINGS: usize = 8;
    let is_marked = |at: usize| arguments.iter().any(|argument| argument.span.has(at));
    let is_text = |clause: &Clause| {
        arguments.iter().any(|text| text.span.covers(clause.core) && params[text.param].ty.is_free_text())
    };
    let clauses = analysis.clauses();
    let mut heads = Command::heads(analysis, clauses).map(|head| clauses[head]);
    let request = heads.find(|clause| !is_text(clause)).unwrap_or(clauses[0]);
    // 太热了开空调 is an order with its reason, and teaches no statement.
    let act = |clause: &Clause| clause.act_without(analysis, &is_marked).0;
    let is_reasoned = |[reason, order]: &[Clause; 2]| {
        let is_chinese_order = act(order) == Act::Order && analysis.sentence.is_han(order.span.start);
        act(reason).tells() && (order.act < Act::Plan && order.cut == Cut::Likely || is_chinese_order)
    };
    let halves = act(&request).tells().then(|| request.halves(analysis).take(MOST_HALVINGS).find(is_reasoned));
    halves.flatten().map_or(request, |[_, order]| order)
}

/// The first run of telling words beside the `verb`: the "show times" of "get show times for a film".
fn object(sentence: &Sentence, verb: Option<usize>) -> Vec<u64> {
    let (tokens, after) = (&sentence.tokens, verb.map_or(0, |verb| sentence.phrase_at(verb).end));
    let rest = if after < tokens.len() { after..tokens.len() } else { 0..verb.unwrap_or(0) };
    let words = rest.filter(|at| tokens[*at].phrase_len > 0 && !tokens[*at].is('-'));
    let run = words.skip_while(|at| !tokens[*at].is_content()).take_while(|at| tokens[*at].is_content());
    run.map(|at| sentence.root(at)).collect()
}
