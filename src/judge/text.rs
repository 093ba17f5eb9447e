//! Is free text all of one thing: no less, and nothing of the sentence around it?

use super::confidence::Evidence;
use super::roles::{self, ARGUMENT, EDGE, Usage, VERB};
use super::{Doubt, Review};
use crate::analysis::{Act, Analysis, Marks, Verb};
use crate::args::{Argument, mentions};
use crate::text::{Actions, Cues, Meaning, Span, hash_text};
use crate::values::Reader;

/// What the marked values of a free-text param are like: names, or whole messages.
#[derive(Debug, Default)]
pub struct Style {
    seen: usize,
    /// How many read as a clause, and how many have a verb, a small word or a comma.
    clauses: usize,
    verbs: usize,
    /// How many say how things are.
    statements: usize,
    small_words: usize,
    commas: usize,
    /// The cues that some value opens or closes with.
    first: Cues,
    last: Cues,
    /// In words.
    longest: usize,
    /// The hashes of the values.
    values: Vec<u64>,
    /// Some value is a word such as "my", which is then no placeholder.
    pub(super) has_small_value: bool,
}

/// Words that make a sentence of a name.
const CLAUSAL: Cues = Cues::SUBJECT
    .union(Cues::AUXILIARY)
    .union(Cues::QUESTION)
    .union(Cues::NEGATION)
    .union(Cues::REQUEST)
    .union(Cues::REMARK)
    .union(Cues::DONE)
    .union(Cues::CONDITION)
    .union(Cues::HEARSAY)
    .union(Cues::BECAUSE);
const SMALL: Cues =
    Cues::PREPOSITION.union(Cues::CONNECTIVE).union(Cues::OR).union(Cues::REFERENCE).union(Cues::FILLER);

/// The first token of `span` that passes `test`, leaving out those that capitals show to be a title's.
fn find(analysis: &Analysis, span: Span, test: impl Fn(&crate::text::Token) -> bool) -> Option<usize> {
    let (sentence, tokens) = (&analysis.sentence, &analysis.sentence.tokens);
    span.indices().find(|at| test(&tokens[*at]) && !tokens[*at].has(Cues::SYLLABLE) && !sentence.is_capitalised(*at))
}

fn has_verb(analysis: &Analysis, span: Span) -> Option<usize> {
    find(analysis, span, |token| token.is_imperative() && (token.is_han() || !token.has(Cues::GENERIC)))
}

fn opens_with_verb(analysis: &Analysis, span: Span) -> bool {
    let sentence = &analysis.sentence;
    // "Buy milk" is a sentence's capital, and "Play Misty" a title's.
    let is_sentence = || {
        sentence.tokens[span.start].is_imperative()
            && sentence.is_capitalised(span.start)
            && !sentence.is_capitalised(span.start + 1)
            && sentence.tokens[span.start + 1].is_content()
    };
    span.len() > 1 && (has_verb(analysis, Span::at(span.start)).is_some() || is_sentence())
}

/// The words of its longest item, at two Chinese characters a word.
fn length(analysis: &Analysis, span: Span) -> usize {
    let items = analysis.sentence.tokens[span.indices()]
        .split(|token| token.is_pause() || token.has(Cues::AND) && !token.has(Cues::SYLLABLE));
    items
        .map(|item| item.iter().map(|token| if token.is_han() { 1 } else { 2 }).sum::<usize>().div_ceil(2))
        .max()
        .unwrap_or(0)
}

/// "Me", "something", 那个: words that stand where a value would.
pub(super) fn is_placeholder(analysis: &Analysis, span: Span) -> bool {
    const EMPTY: Cues =
        SMALL.union(Cues::PLACEHOLDER).union(Cues::DETERMINER).union(Cues::INQUIRY).union(Cues::SUBJECT);
    let sentence = &analysis.sentence;
    let is_empty = |at: usize| {
        let start = sentence.phrase_before(at + 1).unwrap_or(at);
        let is_light = !sentence.tokens[start].actions.is_empty() && span.len() > 1;
        (sentence.tokens[start].has(EMPTY)
            || sentence.tokens[start].has(Cues::COURTESY) && sentence.word(span.start) != sentence.word(start))
            && !is_light
            && !sentence.is_capitalised(at)
            && !analysis.marks(at).contains(Marks::QUOTED)
    };
    !span.is_empty() && span.len() <= 3 && span.indices().all(is_empty)
}

impl Style {
    pub(super) fn learn(&mut self, analysis: &Analysis, span: Span) {
        let has = |cues: Cues| usize::from(find(analysis, span, |token| token.has(cues)).is_some());
        let tokens = &analysis.sentence.tokens;
        self.seen += 1;
        self.has_small_value |= is_placeholder(analysis, span);
        self.clauses += usize::from(has(CLAUSAL) > 0 || opens_with_verb(analysis, span));
        self.verbs += usize::from(has_verb(analysis, span).is_some());
        self.statements += has(Cues::DENIAL | Cues::REMARK | Cues::DONE | Cues::AUXILIARY);
        self.small_words += has(SMALL);
        self.commas += usize::from(tokens[span.indices()].iter().any(|token| token.is_pause()));
        self.first |= tokens[span.start].cues;
        self.last |= tokens[span.end - 1].cues;
        self.longest = self.longest.max(length(analysis, span));
        self.values.push(hash_text(analysis.sentence.written(span)));
    }

    fn is_prose(&self) -> bool {
        self.seen > 0 && 4 * self.clauses >= self.seen
    }
}

impl super::Profile {
    /// Whether `text` is a message or a task, which may go on for clauses, and no name.
    pub fn is_prose(&self, param: usize, text: Span, analysis: &Analysis) -> bool {
        let (style, sentence) = (&self.params[param].style, &analysis.sentence);
        let before = sentence.phrase_before(text.start).map(|before| &sentence.tokens[before]);
        let is_dictated = before.is_some_and(|before| {
            before.has(Cues::QUOTING)
                || before.is(':')
                || style.seen == 0 && before.cues.contains(Cues::DETERMINER | Cues::REFERENCE)
        });
        let reads_so = || {
            text.len() > 1
                && (is_dictated
                    || opens_with_verb(analysis, text)
                    || sentence.cues_at(text.start).intersects(Cues::SUBJECT | Cues::REQUEST)
                    || sentence.tokens[text.start].is_han())
        };
        style.is_prose() || (style.seen == 0 || style.verbs > 0 && is_dictated) && reads_so()
    }
}

impl Review<'_> {
    /// The text without the words that introduce it, which a few examples cannot teach a tagger.
    pub(super) fn tidied(&self, argument: &Argument) -> Span {
        let (sentence, analysis, mut span) = (self.sentence(), self.command.analysis, argument.span);
        let (tokens, usage) = (&sentence.tokens, &self.profile.params[argument.param]);
        let is_lead = |at: usize| !tokens[at].is_content() || tokens[at].has(Cues::QUOTING);
        let is_around = |quote: &Span| {
            quote.overlaps(span) && quote.len() > 2 && (span.start..quote.start).all(is_lead) && span.end <= quote.end
        };
        if let Some(quote) = analysis.quotes().find(is_around) {
            return Span::new(quote.start + 1, quote.end - 1);
        }
        while span.len() > 1 && !sentence.is_capitalised(span.start) {
            let start = sentence.phrase_before(span.start + 1).unwrap_or(span.start);
            let (first, end) = (&tokens[start], sentence.phrase_at(start).end);
            let is_measure = sentence.phrase(start, &[Meaning::Measure]).is_some()
                && self.said().any(|number| number.span.end == start && self.params()[number.param].ty.is_quantity());
            let is_complement = first.has(Cues::DETERMINER)
                && first.has(Cues::REFERENCE)
                && sentence.cues_at(end).intersects(Cues::DETERMINER | Cues::SUBJECT);
            let is_new = |cues: Cues| first.has(cues) && !usage.style.first.intersects(cues);
            // A title may open with 说.
            let passes_on = self.profile.loose_actions.intersects(Actions::SEND | Actions::REMIND | Actions::REPORT)
                || usage.has_lead(sentence.root(start));
            let leads = is_new(Cues::QUOTING) && (passes_on || !first.is_han() || first.phrase_len > 1)
                || is_new(Cues::TAIL) && !analysis.marks(end).contains(Marks::INNER)
                || is_measure
                || is_complement
                || first.has(Cues::REQUEST) && first.has(Cues::WEAK);
            if !leads || end >= span.end {
                break;
            }
            span = sentence.trim(Span::new(end, span.end));
        }
        // 花洒不出水麻烦请人来修.
        let last = sentence.phrase_before(span.end).filter(|last| *last > span.start && tokens[*last].is_han());
        if let Some(last) =
            last.filter(|last| tokens[*last].has(Cues::REQUEST) && self.clause_of(*last).core.has(span.end))
        {
            span.end = last;
        }
        // A message keeps its "the", unless the examples leave it out.
        let before = span.start.wrapping_sub(1);
        let is_dropped = sentence.cues_at(before).contains(Cues::DETERMINER)
            && usage.style.is_prose()
            && !usage.has_lead(sentence.root(before))
            && !self.is_explained(before);
        Span::new(span.start - usize::from(is_dropped), span.end)
    }

    /// Whether one name could be taken for another, by following the same word: "play [song]", "play [singer]".
    pub(super) fn has_alike_names(&self) -> bool {
        let usages = &self.profile.params;
        self.free_text().any(|text| {
            let others = usages
                .iter()
                .enumerate()
                .filter(|(param, _)| *param != text.param && self.params()[*param].ty.is_free_text());
            others.into_iter().any(|(_, other)| other.shares_lead(&usages[text.param]))
        })
    }

    pub(super) fn check_text(&mut self) {
        let analysis = self.command.analysis;
        let texts: smallvec::SmallVec<[Argument; 2]> = self.free_text().copied().collect();
        for argument in texts {
            let span = argument.span;
            let is_quoted = span.indices().all(|at| analysis.marks(at).contains(Marks::QUOTED));
            let tokens = &analysis.sentence.tokens;
            if is_quoted
                && tokens[span.start - usize::from(span.start > 0)].is('"')
                && tokens.get(span.end).is_some_and(|next| next.is('"'))
            {
                self.credit(Evidence::QuotedText, 1.0);
                continue;
            }
            let is_prose = self.profile.is_prose(argument.param, span, analysis);
            let before = self.doubts.len();
            self.check_edges(&argument, is_prose);
            self.check_clauses_inside(&argument, is_prose);
            self.check_values_inside(&argument, is_prose);
            if is_prose {
                self.check_prose(span);
            } else if span.len() > 1 || self.profile.params[argument.param].style.seen > 0 {
                self.check_name(&argument);
            }
            self.check_rivals(&argument);
            self.excuse(&argument, before);
        }
    }

    /// Lightens the doubts from place `from` on, if more than its own words vouch for the text.
    fn excuse(&mut self, argument: &Argument, from: usize) {
        let (sentence, span, matched) = (self.sentence(), argument.span, self.candidate.matched);
        let is_example = self.profile.params[argument.param].style.values.contains(&hash_text(sentence.written(span)));
        let is_enclosed = matched.start < span.start
            && (span.end..matched.end).any(|at| sentence.tokens[at].has(Cues::PREPOSITION))
            && self.said().any(|other| other.span.start > span.end && self.params()[other.param].required);
        // "Thank you" is text like any other, if it is all the text.
        let is_phrase = span.len() > 1
            && sentence.phrase_at(span.start) == span
            && sentence.cues_at(span.start).contains(Cues::COURTESY);
        for (doubt, words) in &mut self.doubts[from..] {
            let is_of_wording = matches!(
                doubt,
                Doubt::NameHoldsSentence
                    | Doubt::NameHoldsVerb
                    | Doubt::NameHoldsSmallWord
                    | Doubt::SmallWordAtEdge
                    | Doubt::TextOpensWithFiller
                    | Doubt::TextHoldsOwnWord
                    | Doubt::LongText
            );
            let is_edge = matches!(doubt, Doubt::SmallWordAtEdge | Doubt::TextOpensWithFiller);
            if is_of_wording && (is_example || is_phrase && matched.covers(span) || is_enclosed && !is_edge) {
                *doubt = Doubt::OddText;
            } else if is_edge && sentence.tokens[words.start].has(Cues::SYLLABLE) {
                *doubt = Doubt::SyllableAtEdge;
            }
        }
        let mut seen = smallvec::SmallVec::<[_; 4]>::new();
        self.doubts.retain(|(doubt, _)| {
            !matches!(doubt, Doubt::OddText | Doubt::SyllableAtEdge)
                || !seen.contains(doubt) && {
                    seen.push(*doubt);
                    true
                }
        });
    }

    /// 投诉是匿名的吗 opens like an order, and only asks. A message may ask whatever it likes.
    fn check_prose(&mut self, span: Span) {
        let (analysis, request) = (self.command.analysis, self.command.request());
        let passes_on = self.profile.is_read_only
            || self.said().count() > 1 && self.profile.actions.intersects(Actions::SEND | Actions::REMIND);
        let is_apart =
            request.is_announced() || !request.span.covers(span) || self.evidence[Evidence::QuotedText as usize] > 0.0;
        let sign = find(analysis, Span::new(span.start, request.span.end.max(span.start)), |token| {
            token.is_han() && token.has(Cues::QUESTION)
        });
        self.doubts.extend(
            sign.filter(|_| !passes_on && !is_apart).map(|at| (Doubt::TextAsks, Span::new(at, span.end.max(at + 1)))),
        );
    }

    /// Could the text be another tool's request, or an aside be the real text?
    fn check_rivals(&mut self, argument: &Argument) {
        let (sentence, span, request) = (self.sentence(), argument.span, *self.command.request());
        let is_loose = |verb: &Verb| verb.actions.intersects(Actions::LOOK | Actions::LIGHT);
        let verbs = self.verbs();
        let has_noun = request.core.indices().any(|at| {
            !span.has(at)
                && (super::words::is_noun(sentence, at, &verbs) || self.said().any(|other| other.span.has(at)))
        });
        let rival = span
            .indices()
            .find(|at| self.is_rivals(span, *at) || self.command.analysis.marks(*at).contains(Marks::LISTED));
        if let Some(at) = rival.filter(|_| !has_noun && !verbs.is_empty() && verbs.iter().all(is_loose)) {
            self.doubt(Doubt::TextIsRivals, Span::new(at, span.end));
        }
        let style = &self.profile.params[argument.param].style;
        let reports = 4 * style.statements > style.seen && self.evidence[Evidence::QuotedText as usize] == 0.0;
        let mut earlier = self.command.clauses.iter().take_while(|clause| clause.span.end <= span.start);
        let aside = earlier.find(|clause| reports && clause.act.tells() && clause.span != request.span);
        self.doubts.extend(aside.map(|aside| (Doubt::AsideMayBeText, aside.core)));
    }

    fn check_edges(&mut self, argument: &Argument, is_prose: bool) {
        let (sentence, analysis, span) = (self.sentence(), self.command.analysis, argument.span);
        let (tokens, usage) = (&sentence.tokens, &self.profile.params[argument.param]);
        let (first, last) = (*self.clause_of(span.start), *self.clause_of(span.end - 1));
        let keys = |at: Option<usize>| {
            let Some(at) = at else { return [Some(EDGE), None, None] };
            let is_own_verb = tokens[at].actions.intersects(self.profile.loose_actions)
                || self.profile.verbs.contains(&sentence.root(at));
            [
                Some(sentence.root(at)),
                self.said().any(|other| other.span.has(at)).then_some(ARGUMENT),
                is_own_verb.then_some(VERB),
            ]
        };
        let (lead, follower) = (roles::neighbour(sentence, &first, span), roles::follower(sentence, &last, span));
        let is_dictated =
            lead.is_some_and(|at| tokens[at].has(Cues::QUOTING)) || lead.is_none() && first.joint.contains(Cues::COLON);
        let wrapping =
            tokens[..last.span.end].get(span.end).filter(|next| span.end == last.core.end && next.is_alphanumeric());
        // Which of several names it is, is the tagger's to say.
        let texts = || {
            self.params()
                .iter()
                .zip(&self.profile.params)
                .filter(|(param, other)| {
                    param.ty.is_free_text() && (std::ptr::eq(*other, usage) || other.shares_lead(usage))
                })
                .map(|(_, usage)| usage)
        };
        let is_own_pair = |at: usize| {
            super::words::telling_key(sentence, sentence.whole(), at).is_some_and(|key| self.profile.count(key) > 1)
        };
        let is_matched = self.candidate.matched.covers(span);
        let is_inside = |at: usize| {
            let splits_value = analysis.marks(at).contains(Marks::INNER)
                && analysis.marks(at).intersects(Marks::TYPED | Marks::QUOTED)
                && !self.said().any(|other| other.span.start == at || other.span.end == at && other.span != span);
            let splits_word = tokens.get(at).is_some_and(|token| {
                token.phrase_len == 0
                    && (token.is_han() && !tokens[at].has(Cues::FILLER)
                        || sentence
                            .phrase_before(at)
                            .is_some_and(|start| tokens[start].has(Cues::QUOTING | Cues::COURTESY)))
            });
            splits_value || splits_word
        };
        let dangles = |cues: Cues, usual: Cues, small: Cues| !((cues & small) - usual).is_empty();
        let ends_badly = dangles(
            tokens[span.end - 1].cues,
            usage.style.last,
            Cues::PREPOSITION
                | Cues::DETERMINER
                | Cues::CONNECTIVE
                | Cues::OR
                | Cues::COURTESY
                | if span.end < last.core.end { Cues::WANT } else { Cues::empty() },
        ) && !tokens[span.end - 1].has(Cues::PARTICLE | Cues::REFERENCE)
            || span.len() > 2 && sentence.phrase(span.end - 2, &[Meaning::Instead]) == Some(2)
            || !is_prose && dangles(tokens[span.end - 1].cues, usage.style.last, Cues::FILLER | Cues::PARTICLE);
        let starts_badly = dangles(
            tokens[span.start].cues,
            usage.style.first,
            Cues::CONNECTIVE
                | Cues::QUOTING
                | if is_prose { Cues::empty() } else { Cues::PREPOSITION | Cues::FILLER | Cues::DETERMINER },
        ) && !is_dictated;
        // 搜下…, 备注一下… and 两袋… leave these to the words before.
        let is_measure = sentence.phrase(span.start, &[Meaning::Measure]).is_some()
            && sentence.cues_before(span).contains(Cues::VALUE)
            && span.len() > 1;
        let is_tail = tokens[span.start].is_han()
            && (tokens[span.start].has(Cues::QUOTING)
                || tokens[span.start].has(Cues::FILLER)
                    && !tokens[span.start].has(Cues::SUBJECT | Cues::VALUE)
                    && (!is_prose || tokens[span.start].has(Cues::URGING)))
            || is_measure;
        let is_order = sentence.phrase_at(span.start) == span
            && tokens[span.start].actions.intersects(crate::text::Actions::UNDOING)
            && usage.style.seen > 0
            && !sentence.is_capitalised(span.start);
        let is_framed = |other: &&Usage| {
            keys(lead)[0].is_some_and(|key| other.has_lead(key))
                && keys(follower)[0].is_some_and(|key| other.has_follower(key))
        };
        let is_ambiguous = !is_matched
            && texts().filter(|other| !std::ptr::eq(*other, usage)).any(|other| is_framed(&other))
            && !usage.style.values.contains(&hash_text(sentence.written(span)));
        let found = [
            (is_ambiguous, Doubt::AlikeNames, span),
            (is_tail, Doubt::TextOpensWithFiller, Span::at(span.start)),
            (is_order, Doubt::OtherAction, span),
            (
                span.end > last.core.end && span.start < last.core.end,
                Doubt::TextCutsPhrase,
                Span::new(last.core.end, span.end),
            ),
            (
                !is_matched
                    && !is_dictated
                    && !keys(lead).into_iter().flatten().any(|key| texts().any(|usage| usage.has_lead(key)))
                    && !lead.is_some_and(|at| tokens[at].is_han() && at > 0 && is_own_pair(at - 1)),
                Doubt::NewTextStart,
                Span::at(lead.unwrap_or(span.start)),
            ),
            (
                !is_matched
                    && follower.is_some()
                    && !keys(follower).into_iter().flatten().any(|key| texts().any(|usage| usage.has_follower(key)))
                    && !follower.is_some_and(is_own_pair),
                Doubt::NewTextEnd,
                Span::at(follower.unwrap_or(span.start)),
            ),
            (
                is_prose && wrapping.is_some_and(|next| next.has(Cues::CLOSING)),
                Doubt::TextBeforeParticle,
                Span::new(span.end, last.span.end),
            ),
            (
                is_prose && wrapping.is_some_and(|next| !next.has(Cues::CLOSING)),
                Doubt::TextBeforeCourtesy,
                Span::new(span.end, last.span.end),
            ),
            (is_inside(span.start) || is_inside(span.end), Doubt::TextCutsPhrase, span),
            (
                starts_badly && !sentence.is_capitalised(span.start) && usage.style.seen > 0,
                Doubt::SmallWordAtEdge,
                Span::at(span.start),
            ),
            (ends_badly && !sentence.is_capitalised(span.end - 1), Doubt::SmallWordAtEdge, Span::at(span.end - 1)),
            (
                usage.style.seen > 0 && length(analysis, span) > usage.style.longest * if is_prose { 2 } else { 1 } + 1,
                Doubt::LongText,
                span,
            ),
        ];
        self.doubts.extend(found.into_iter().filter(|(holds, ..)| *holds).map(|(_, doubt, words)| (doubt, words)));
        self.credit(Evidence::QuotedText, if is_dictated { 0.5 } else { 0.0 });
        let is_own = |at: &usize| {
            !sentence.is_capitalised(*at)
                && !tokens[*at].has(Cues::GENERIC)
                && super::words::telling_key(sentence, span, *at)
                    .is_some_and(|key| self.profile.count(key) > u16::from(is_prose && *at > span.start + 1))
        };
        if let Some(at) = span.indices().find(is_own) {
            self.doubt(Doubt::TextHoldsOwnWord, Span::at(at));
        }
    }

    /// A message may run on for clauses, until something clearly opens a new request. A name may not.
    fn check_clauses_inside(&mut self, argument: &Argument, is_prose: bool) {
        let (analysis, span, style) =
            (self.command.analysis, argument.span, &self.profile.params[argument.param].style);
        let is_task = opens_with_verb(analysis, span)
            || is_prose
                && has_verb(analysis, Span::new(span.start, span.end.min(self.clause_of(span.start).span.end)))
                    .is_some()
                && analysis.sentence.tokens[span.start].is_han();
        for clause in
            self.command.clauses.iter().filter(|clause| clause.span.start > span.start && clause.span.start < span.end)
        {
            let is_request = clause.act.orders() || clause.act.asks() || clause.is_announced();
            let doubt = match () {
                _ if clause.joint.intersects(Cues::ALSO | Cues::SEQUENCE)
                    || is_request && clause.joint.contains(Cues::STOP) =>
                {
                    Doubt::TextHoldsRequest
                }
                _ if clause.act == Act::Fragment
                    && (style.commas > 0
                        || style.seen == 0 && is_prose
                        || self.params()[argument.param].ty.is_array())
                    && !clause.joint.contains(Cues::STOP) =>
                {
                    continue;
                }
                _ if is_prose
                    && is_task
                    && clause.act == Act::Order
                    && clause.joint.contains(Cues::AND)
                    && !clause.is_announced() =>
                {
                    continue;
                }
                _ if clause.act != Act::Fragment && !is_prose || is_request && clause.joint.contains(Cues::AND) => {
                    Doubt::TextHoldsRequest
                }
                _ if clause.joint.intersects(Cues::BECAUSE | Cues::STOP) => Doubt::TextHoldsReason,
                _ => Doubt::TextHoldsClause,
            };
            self.doubt(doubt, clause.core);
        }
        let takes_back = |token: &crate::text::Token| {
            token.has(Cues::RETRACTION)
                || token.has(Cues::CORRECTION) && !token.has(Cues::COURTESY | Cues::DENIAL | Cues::FILLER)
        };
        if let Some(at) = find(analysis, Span::new(span.start + 1, span.end), takes_back) {
            self.doubt(Doubt::Retracted, analysis.sentence.phrase_at(at));
        }
        let condition = find(analysis, span, |token| token.has(Cues::CONDITION)).filter(|at| *at > span.start);
        self.doubts.extend(condition.map(|at| (Doubt::TextHoldsCondition, Span::new(at, span.end))));
        let next = self.command.clauses.iter().find(|clause| clause.span.start >= span.end);
        let is_last = self.clause_of(span.end - 1).core.end <= span.end;
        if let Some(next) = next.filter(|next| {
            is_last
                && (is_prose || next.act == Act::Fragment)
                && self.said().all(|other| !other.span.overlaps(next.span))
        }) {
            self.doubt(Doubt::TextStopsShort, next.core);
        }
    }

    /// The date of "weather in Oslo every Friday", when the tool has a param for one.
    fn check_values_inside(&mut self, argument: &Argument, is_prose: bool) {
        let (sentence, analysis, span) = (self.sentence(), self.command.analysis, argument.span);
        let open = self.params().iter().enumerate().filter(|(index, _)| !self.is_filled(*index));
        let lost = open
            .flat_map(|(_, param)| mentions(&param.ty, analysis, self.candidate.hits, span))
            .find(|mention| !mention.weak);
        let dates = || self.said().filter(|other| self.params()[other.param].ty.reader() == Some(Reader::When));
        let takes_dates = self.params().iter().any(|param| param.ty.reader() == Some(Reader::When));
        let tokens_stand_alone = |span: Span| sentence.is_word_edge(span.start);
        let strays = analysis.values().iter().filter(|found| found.span.overlaps(span) && !found.weak).find(|found| {
            // "From 2 to" 4pm, and the "every day" beside a time.
            let touches = !is_prose | found.is_date() | (found.span.end == span.end && tokens_stand_alone(found.span))
                && dates().any(|date| {
                    date.span.start.abs_diff(found.span.end) <= 1
                        || date.span.end == found.span.start && found.value.reader().is_none()
                });
            let is_introduced =
                found.span.start > span.start && sentence.cues_before(found.span).contains(Cues::PREPOSITION);
            let is_near = dates().any(|date| {
                found.is_date() && found.span.end <= date.span.start && date.span.start <= found.span.end + 2
            });
            touches
                || is_near
                || found.is_date() && takes_dates && dates().next().is_none()
                || !is_prose
                    && (is_introduced || found.is_date() && found.span.start > span.start && found.span.end == span.end)
        });
        self.doubts.extend(
            lost.map(|mention| mention.span)
                .or(strays.map(|found| found.span))
                .map(|words| (Doubt::TextHoldsValue, words)),
        );
    }

    /// A name has no verb or small word, unless the examples' names do.
    fn check_name(&mut self, argument: &Argument) {
        let (analysis, span, style) =
            (self.command.analysis, argument.span, &self.profile.params[argument.param].style);
        let is_array = self.params()[argument.param].ty.is_array();
        let (tokens, verb) =
            (&analysis.sentence.tokens, span.indices().rev().find_map(|at| has_verb(analysis, Span::at(at))));
        let is_syllable = |at: usize| tokens[at].is_han() && tokens[at].phrase_len == 1;
        // 第三中学接孩子: a name, and then what for.
        let is_purpose = |at: usize| tokens[at].is_han() && at > span.start + 2 && at + 2 < span.end;
        let found = [
            (find(analysis, span, |token| token.has(CLAUSAL)).filter(|_| style.clauses == 0), Doubt::NameHoldsSentence),
            (
                find(analysis, Span::at(span.end - 1), |token| token.has(Cues::PAST)).filter(|_| span.len() == 1),
                Doubt::NameHoldsSentence,
            ),
            (find(analysis, span, |token| token.has(CLAUSAL)).filter(|_| style.clauses > 0), Doubt::NameHoldsVerb),
            (verb.filter(|at| style.verbs == 0 && !is_syllable(*at) || is_purpose(*at)), Doubt::NameHoldsVerb),
            (
                verb.filter(|at| {
                    style.verbs == 0
                        && is_syllable(*at)
                        && !is_purpose(*at)
                        && (span.len() > 2 || !self.candidate.matched.has(span.end))
                }),
                Doubt::NameMayHoldVerb,
            ),
            (
                find(analysis, span, |token| token.has(SMALL) && !(is_array && token.has(Cues::AND)))
                    .filter(|_| style.small_words == 0),
                Doubt::NameHoldsSmallWord,
            ),
            (
                span.indices().find(|at| self.is_rivals(span, *at) || analysis.marks(*at).contains(Marks::LISTED)),
                Doubt::NameHoldsRivalWord,
            ),
        ];
        self.doubts.extend(found.into_iter().filter_map(|(at, doubt)| Some((doubt, analysis.sentence.phrase_at(at?)))));
    }
}
