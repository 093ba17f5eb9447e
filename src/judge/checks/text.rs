//! Is free text all of one thing: no less, and nothing of the sentence around it?

use crate::analysis::{Marks, Verb};
use crate::args::Argument;
use crate::judge::confidence::Evidence;
use crate::judge::profile::{Style, Usage, is_noun};
use crate::judge::{Doubt, Review};
use crate::text::{Actions, Cues, Span};

/// One argument's free text.
pub(super) struct Text<'a> {
    pub param: usize,
    pub span: Span,
    pub usage: &'a Usage,
    pub style: &'a Style,
    /// A message or a task, and no name.
    pub is_prose: bool,
    /// An example has these very words, or they are one set phrase in a template: "thank you".
    is_known: bool,
    /// A template has words on both sides of it.
    is_enclosed: bool,
}

impl<'a> Review<'a> {
    pub(super) fn check_text(&mut self) {
        for at in 0..self.candidate.arguments.len() {
            let argument = self.candidate.arguments[at];
            if argument.span.is_empty() || !self.is_free_text(&argument) {
                continue;
            } else if self.is_quoted(argument.span) {
                self.credit(Evidence::QuotedText, 1.0);
                continue;
            }
            let text = self.text(&argument);
            self.check_edges(&text);
            self.check_contents(&text);
            self.check_rivals(&text);
        }
    }

    fn is_quoted(&self, span: Span) -> bool {
        self.analysis.marks(span.start).contains(Marks::QUOTED)
            && self.analysis.quotes().any(|quote| (quote.start + 1, quote.end - 1) == (span.start, span.end))
    }

    fn text(&self, &Argument { param, span, .. }: &Argument) -> Text<'a> {
        let (sentence, usage, matched) = (self.sentence, &self.profile.params[param], self.candidate.matched);
        let is_set_phrase =
            span.len() > 1 && sentence.phrase_at(span.start) == span && sentence.has(span.start, Cues::COURTESY);
        let is_enclosed = matched.start < span.start
            && (span.end..matched.end).any(|at| sentence.has(at, Cues::PREPOSITION))
            && self.said().any(|other| other.span.start > span.end && self.params[other.param].required);
        Text {
            param,
            span,
            usage,
            style: &usage.style,
            is_prose: self.profile.is_prose(param, span, self.analysis),
            is_known: usage.style.has_value(sentence.written(span)) || is_set_phrase && matched.covers(span),
            is_enclosed,
        }
    }

    /// Notes a doubt about the text's own wording: a lighter one, if more than its wording vouches for it.
    pub(super) fn doubt_wording(&mut self, text: &Text, doubt: Doubt, words: Span) {
        let is_edge = matches!(doubt, Doubt::SmallWordAtEdge | Doubt::TextOpensWithFiller);
        let lighter = match () {
            () if text.is_known || text.is_enclosed && !is_edge => Doubt::OddText,
            () if is_edge && self.sentence.has(words.start, Cues::SYLLABLE) => Doubt::SyllableAtEdge,
            () => return self.doubt(doubt, words),
        };
        self.doubt_if(self.doubts.iter().all(|(noted, _)| *noted != lighter), lighter, words);
    }

    /// Whether one name could be taken for another, by following the same word: "play [song]", "play [singer]".
    pub(in crate::judge) fn has_alike_names(&self) -> bool {
        self.free_text().any(|text| self.alike_texts(text.param).next().is_some())
    }

    pub(super) fn alike_texts(&self, param: usize) -> impl Iterator<Item = &'a Usage> + Clone + use<'a> {
        let (params, usages) = (self.params, &self.profile.params);
        let others = (0..params.len()).filter(move |other| *other != param && params[*other].ty.is_free_text());
        others.map(|other| &usages[other]).filter(move |other| other.shares_lead(&usages[param]))
    }

    /// Could the text be another tool's request, or an aside be the real text?
    fn check_rivals(&mut self, text: &Text) {
        let (span, request) = (text.span, self.request);
        let is_loose = |verb: &Verb| verb.actions.intersects(Actions::LOOK | Actions::LIGHT);
        let names_tool =
            |at: usize| !span.has(at) && (is_noun(self.sentence, at, &self.verbs) || self.says_in(Span::at(at)));
        let is_vague =
            !self.verbs.is_empty() && self.verbs.iter().all(is_loose) && !request.core.indices().any(names_tool);
        if is_vague && let Some(at) = self.rival_word(span) {
            self.doubt(Doubt::TextIsRivals, Span::new(at, span.end));
        }
        let earlier = self.command.clauses.iter().take_while(|clause| clause.span.end <= span.start);
        if text.style.is_report()
            && !self.has_evidence(Evidence::QuotedText)
            && let Some(report) = earlier.filter(|clause| clause.span != request.span).find(|clause| clause.act.tells())
        {
            self.doubt(Doubt::AsideMayBeText, report.core);
        }
    }

    pub(super) fn rival_word(&self, span: Span) -> Option<usize> {
        span.indices().find(|at| self.is_rivals(span, *at) || self.analysis.marks(*at).contains(Marks::LISTED))
    }
}
