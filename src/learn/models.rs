//! What some of a log's lines teach: a student to propose calls, and a judge to review them.

use smallvec::SmallVec;

use super::capitals::Capitals;
use super::chat;
use super::gate::{self, Features};
use super::precedents::Raised;
use super::repeats;
use super::vocabulary::Vocabulary;
use crate::analysis::{Analysis, Context};
use crate::catalog::aliases::{self, Alias, Told};
use crate::catalog::{Catalog, Lessons, ToolId};
use crate::judge::{BoundCall, Candidate, Command, Doubt, Judge, Refusal, Review, Support};
use crate::text::{Sentence, Span, TokenKind};
use crate::tiers::fuzzy::{Memo, Student, Syllabus};

/// How many sentences must show that some words stand for a value.
const WITNESSES: usize = 2;
/// A tool with more sentences than this learns its arguments from the latest.
const MOST_EXAMPLES: usize = 2000;
/// How far behind the best class a tool may score and still be tried.
const BEHIND: f32 = 0.3;
/// A tool with less chance than this is not, whatever else speaks for it.
const LEAST_CHANCE: f32 = 0.1;

#[derive(Debug)]
pub struct Models {
    student: Student,
    /// It knows only the single sentences, since the questions in a dialogue are the model's.
    judge: Judge,
    dialogue_judge: Option<Judge>,
    capitals: Capitals,
    vocabulary: Vocabulary,
}

/// A call that the judge has not ruled out.
pub struct Trial {
    pub call: BoundCall,
    pub reading: u64,
    pub features: Features,
    pub is_dialogue: bool,
    /// Each kind once.
    pub doubts: Vec<Raised>,
}

impl Models {
    /// Marks the words that stand for a value without spelling it, and returns each tool's aliases.
    pub fn explain(told: &mut [Told], catalog: &Catalog, context: Context) -> Vec<Vec<Alias>> {
        aliases::learn(&catalog.tools, told, WITNESSES, context)
    }

    /// `syllabus` has the sentences' classes, and `told` what is known of their arguments.
    pub fn train(
        mut syllabus: Syllabus,
        mut told: Vec<Told>,
        catalog: &Catalog,
        context: Context,
        memo: &Memo,
    ) -> Self {
        let aliases = Self::explain(&mut told, catalog, context);
        syllabus.lessons = aliases.into_iter().map(|aliases| Lessons { aliases, ..Lessons::default() }).collect();
        for line in told.iter().filter(|line| line.alignment.unexplained.is_empty()) {
            let examples = &mut syllabus.lessons[line.tool.0].examples;
            examples.extend((examples.len() < MOST_EXAMPLES).then(|| line.example()));
        }
        let has_dialogues = told.iter().any(|line| chat::is_dialogue(line.sentence.original));
        let (student, dialogue_judge) = rayon::join(
            || Student::train(&syllabus, catalog, context, memo),
            || has_dialogues.then(|| Judge::strict(catalog, &syllabus.lessons, context)),
        );
        for lessons in &mut syllabus.lessons {
            lessons.examples.retain(|example| !chat::is_dialogue(&example.text));
        }
        let judge = Judge::strict(catalog, &syllabus.lessons, context);
        Self {
            student,
            judge,
            dialogue_judge,
            capitals: Capitals::new(&told, catalog),
            vocabulary: Vocabulary::new(&told, catalog),
        }
    }

    /// The calls that the sentence may ask for, and the judge's reason if it has ruled out the likeliest.
    pub fn trials(&self, catalog: &Catalog, analysis: &Analysis) -> (SmallVec<[Trial; 2]>, Option<Refusal>) {
        let (clauses, mut trials) = (analysis.clauses(), SmallVec::new());
        let is_dialogue = chat::is_dialogue(analysis.sentence.original);
        let judge = self.dialogue_judge.as_ref().filter(|_| is_dialogue).unwrap_or(&self.judge);
        let head = Command::heads(analysis, clauses).next().unwrap_or(0);
        let command = Command { analysis, clauses, head, earlier: None };
        for guess in self.student.guesses(catalog, analysis, BEHIND).filter(|guess| guess.chance >= LEAST_CHANCE) {
            let (tool, hits): (ToolId, _) = (guess.tool, analysis.hits());
            let support = Support { chance: guess.chance, tagging: guess.tagging, ..Support::MATCHED };
            let candidate = Candidate {
                tool,
                arguments: guess.arguments.clone(),
                matched: Span::default(),
                support,
                hits,
                mended: &[],
            };
            let mut review = judge.review_learned(catalog, command, candidate);
            if let Some((doubt, words)) = review.doubts.iter().find(|(doubt, _)| doubt.is_absolute()) {
                return (trials, Some(review.refusal_for(*doubt, *words)));
            }
            let calls = Judge::bind(catalog, tool, &review.candidate.arguments, analysis, hits).unwrap_or_default();
            if let Some(mut call) = calls.into_inner().ok().map(|[call]| call).filter(BoundCall::is_complete) {
                self.capitals.apply(&mut call, catalog);
                self.doubt_novelties(&mut review, catalog, &analysis.sentence);
                review.doubts.sort_by_key(|(doubt, _)| *doubt as usize);
                review.doubts.dedup_by_key(|(doubt, _)| *doubt);
                let features = gate::features(&guess, &review, &self.student, &judge[tool], catalog, analysis);
                let reading = repeats::reading_of(&catalog[tool], &call.bound.args);
                let doubts =
                    review.doubts.iter().map(|(doubt, span)| Raised::new(*doubt, *span, &analysis.sentence)).collect();
                trials.push(Trial { call, reading, features, is_dialogue, doubts });
            }
        }
        (trials, None)
    }

    /// A log of a few fixed phrases says nothing of other words, or of other kinds of value.
    fn doubt_novelties(&self, review: &mut Review, catalog: &Catalog, sentence: &Sentence) {
        let Candidate { tool, arguments, .. } = &review.candidate;
        let is_new_word = |at: &usize| {
            let token = &sentence.tokens[*at];
            (token.is_content() || token.is_imperative())
                && token.kind != TokenKind::Digits
                && arguments.iter().all(|argument| !argument.span.has(*at))
                && !self.vocabulary.has_word(sentence, *at)
        };
        review
            .doubts
            .extend(sentence.whole().indices().find(is_new_word).map(|at| (Doubt::UnloggedWord, Span::at(at))));
        for argument in arguments {
            let param = &catalog[*tool].signature.params[argument.param];
            if param.ty.is_free_text() && !self.vocabulary.has_shape(param, sentence, argument.span) {
                review.doubts.push((Doubt::UnloggedShape, argument.span));
            }
        }
    }
}
