//! The chance that a learned call agrees with the log, fitted on lines that its models had not seen.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::models::Trial;
use super::precedents::Precedents;
use super::repeats::Votes;
use crate::analysis::Analysis;
use crate::catalog::Catalog;
use crate::judge::{Column, Doubt, Profile, Review, chance, log_odds, regress};
use crate::text::{Span, hash_pair, hash_text, stem};
use crate::tiers::fuzzy::{Guess, Student};

/// Keys and amounts. The keys of measures and doubts are their places, and all others are hashes.
pub type Features = Vec<(u64, f32)>;

macro_rules! measures {
    ($($(#[$about:meta])* $name:ident: $prior:expr,)*) => {
        #[derive(Clone, Copy)]
        enum Measure {
            $($(#[$about])* $name,)*
        }

        /// Each measure's weight until the log shows another.
        const PRIORS: &[f32] = &[$($prior,)*];
    };
}

measures! {
    Base: 0.0,
    /// See [`Guess`].
    ToolOdds: 0.6,
    Score: 0.0,
    Lead: 0.0,
    FrameLead: 0.0,
    Tagging: 1.0,
    TaggingOdds: 0.0,
    /// How many tokens, clauses and arguments it has.
    Length: 0.0,
    Clauses: 0.0,
    Arguments: 0.0,
    /// It is nothing but its arguments.
    Bare: 0.0,
    /// Free text that the log has as a value of that param, and that it has not.
    KnownText: 0.5,
    NewText: -0.3,
    /// Words outside the arguments that the tool's sentences lack, and that all sentences do.
    StrangeWords: -0.2,
    UnknownWords: -0.2,
    /// Words outside the arguments have stood for a value.
    LostValue: -2.0,
    /// A dialogue's last turn has the same, or gives no argument.
    LostAnswer: 0.0,
    IdleTurn: 0.0,
    /// See [`Votes`].
    Agreeing: 1.5,
    Differing: -2.0,
}

/// A doubt starts at no less than this, so that a log can show it to be harmless.
const GRAVEST_PRIOR: f32 = -3.0;
/// How hard weights are drawn to their priors: those of measures, of doubts, and of single words and tools.
const PULLS: [f32; 3] = [1.0, 2.0, 8.0];
const PASSES: usize = 25;
const SUREST: f32 = 0.9999;

/// Tells apart the kinds of hashed features.
#[derive(Clone, Copy)]
enum Kind {
    Tool = 1,
    Rival,
    Param,
    /// Which turn of a dialogue gives it.
    TurnOfParam,
    Word,
    WordOfTool,
    /// Of a param's free text.
    Length,
    Inside,
    Before,
    After,
    First,
    Last,
}

fn key(kind: Kind, first: u64, second: u64) -> u64 {
    hash_pair(hash_pair(kind as u64, first), second) | 1 << 63
}

pub fn features(
    guess: &Guess,
    review: &Review,
    student: &Student,
    profile: &Profile,
    catalog: &Catalog,
    analysis: &Analysis,
) -> Features {
    let (sentence, arguments, tool) = (&analysis.sentence, &review.candidate.arguments, &catalog[guess.tool]);
    let (name, params) = (hash_text(&tool.name), &tool.signature.params);
    let word = |at: usize| sentence.tokens.get(at).map_or(0, |token| token.hash);
    let mut hashed = vec![
        key(Kind::Tool, name, 0),
        key(Kind::Rival, name, guess.rival.map_or(0, |rival| hash_text(&catalog[rival].name))),
    ];
    let turns = sentence.turns_back();
    let turn =
        |at: usize| turns.get(at).map(|back| hash_pair((*back).into(), sentence.tokens[0].is_alphanumeric().into()));
    let mut texts = [0; 2];
    for argument in arguments {
        let (param, span, own) = (&params[argument.param], argument.span, hash_text(&params[argument.param].name));
        hashed.push(key(Kind::Param, name, own));
        hashed.extend(turn(span.start).map(|turn| key(Kind::TurnOfParam, own, turn)));
        if param.ty.is_free_text() {
            texts[usize::from(student.count_of(param, sentence, span) == 0)] += 1;
            let edges = [
                (Kind::Before, span.start.wrapping_sub(1)),
                (Kind::First, span.start),
                (Kind::Last, span.end - 1),
                (Kind::After, span.end),
            ];
            hashed.push(key(Kind::Length, own, span.len().min(8) as u64));
            hashed.extend(span.indices().map(|at| key(Kind::Inside, own, word(at))));
            hashed.extend(edges.map(|(kind, at)| key(kind, own, word(at))));
        }
    }
    let is_free = |span: Span| arguments.iter().all(|argument| !argument.span.overlaps(span));
    let free = sentence.whole().indices().filter(|at| sentence.is_content(*at) && is_free(Span::at(*at)));
    for at in free.clone() {
        let word = stem(sentence.word(at));
        hashed.extend([key(Kind::Word, word, turn(at).unwrap_or(0)), key(Kind::WordOfTool, word, name)]);
    }
    hashed.sort_unstable();
    hashed.dedup();

    let is_value = |span: Span| is_free(span) && params.iter().any(|param| student.count_of(param, sentence, span) > 1);
    let runs = free
        .clone()
        .filter(|at| !profile.knows(sentence, *at))
        .flat_map(|start| (start + 1..=sentence.tokens.len().min(start + 3)).map(move |end| Span::new(start, end)));
    let is_last = |at: usize| turns.get(at) == Some(&0);
    let lost: Vec<_> = runs
        .filter(|span| !sentence.is_han(span.start) && is_value(*span))
        .chain(student.aliases(guess.tool, sentence).into_iter().filter(|span| is_free(*span)))
        .collect();
    let scaled = |count: usize| (count as f32).ln_1p();
    let odds = |chance: f32| log_odds(chance.clamp(0.001, 0.999));
    let measures = [
        (Measure::Base, 1.0),
        (Measure::FrameLead, guess.frame_lead.min(2.0) - 1.0),
        (Measure::Bare, f32::from(free.clone().next().is_none() && !arguments.is_empty())),
        (Measure::ToolOdds, odds(guess.chance)),
        (Measure::Score, guess.score.clamp(-1.0, 1.5)),
        (Measure::Lead, guess.lead.min(2.0) - 1.0),
        (Measure::Tagging, guess.tagging.max(0.01).ln()),
        (Measure::TaggingOdds, odds(guess.tagging) - 4.0),
        (Measure::Length, scaled(sentence.tokens.len()) - 2.5),
        (Measure::Clauses, scaled(analysis.clauses().len() - 1)),
        (Measure::Arguments, scaled(arguments.len())),
        (Measure::KnownText, scaled(texts[0])),
        (Measure::NewText, scaled(texts[1])),
        (Measure::StrangeWords, scaled(free.clone().filter(|at| !profile.is_word_at(sentence, *at)).count())),
        (Measure::UnknownWords, scaled(free.filter(|at| !student.knows(sentence, *at)).count())),
        (Measure::LostValue, f32::from(!lost.is_empty())),
        (Measure::LostAnswer, f32::from(lost.iter().any(|span| is_last(span.start)))),
        (Measure::IdleTurn, f32::from(!turns.is_empty() && !arguments.iter().any(|given| is_last(given.span.start)))),
    ];
    let doubts = review.doubts.iter().map(|(doubt, _)| (PRIORS.len() + *doubt as usize) as u64);
    let measures =
        measures.into_iter().filter(|(_, amount)| *amount != 0.0).map(|(measure, amount)| (measure as u64, amount));
    measures.chain(doubts.chain(hashed).map(|key| (key, 1.0))).collect()
}

fn with_votes(features: &Features, votes: Votes) -> impl Iterator<Item = (u64, f32)> {
    let votes = [(Measure::Agreeing, votes.agreeing), (Measure::Differing, votes.differing)];
    let votes = votes.into_iter().filter(|(_, count)| *count > 0);
    features.iter().copied().chain(votes.map(|(measure, count)| (measure as u64, (count as f32).ln_1p())))
}

fn doubt_of(key: u64) -> Option<Doubt> {
    Doubt::ALL.get((key as usize).checked_sub(PRIORS.len())?).copied()
}

/// A feature's weight before any fitting, and the pull towards that.
fn prior(key: u64) -> (f32, f32) {
    let of_doubt = || {
        doubt_of(key)
            .map(|doubt| (doubt.weight().max(GRAVEST_PRIOR) / if doubt.is_veto() { 1.0 } else { 2.0 }, PULLS[1]))
    };
    PRIORS.get(key as usize).map(|weight| (*weight, PULLS[0])).or_else(of_doubt).unwrap_or((0.0, PULLS[2]))
}

/// A call for a held-out line.
pub struct Case {
    pub trial: Trial,
    pub votes: Votes,
    pub is_right: bool,
}

#[derive(Debug)]
pub struct Gate {
    weights: HashMap<u64, f32>,
    pub precedents: Precedents,
}

impl Gate {
    pub fn fit<'c>(cases: impl Iterator<Item = &'c Case> + Clone) -> Self {
        let precedents = Precedents::new(cases.clone().filter(|case| case.is_right).map(|case| &case.trial));
        let (mut amounts, mut outcomes) = (BTreeMap::<u64, Vec<_>>::new(), Vec::new());
        for (Case { trial, votes, is_right }, case) in cases.zip(0..) {
            with_votes(&trial.features, *votes)
                .for_each(|(key, amount)| amounts.entry(key).or_default().push((case, amount)));
            outcomes.push((*is_right, 1.0));
        }
        let column = |(key, amounts): (u64, _)| {
            let (prior, pull) = prior(key);
            // No log makes a doubt count for a call.
            let is_doubt = doubt_of(key).is_some();
            (key, Column { amounts, prior, pull, bounds: (f32::MIN, if is_doubt { 0.0 } else { f32::MAX }) })
        };
        let (keys, columns): (Vec<_>, Vec<_>) = amounts.into_iter().map(column).unzip();
        Self { weights: keys.into_iter().zip(regress(&columns, &outcomes, PASSES)).collect(), precedents }
    }

    pub fn confidence(&self, features: &Features, votes: Votes) -> f32 {
        let weight = |key: u64| self.weights.get(&key).copied().unwrap_or_else(|| prior(key).0);
        chance(with_votes(features, votes).map(|(key, amount)| weight(key) * amount).sum()).min(SUREST)
    }
}
