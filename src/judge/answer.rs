//! Finds the free text in an answer: "sure, it's 5 Elm Rd", 去首都机场吧.

use super::profile::{find_plain, is_placeholder, opens_with_verb};
use super::{Judge, Pending, Review};
use crate::analysis::{Analysis, Clause, Verb};
use crate::args::{Argument, Arguments, fill_unique};
use crate::catalog::Catalog;
use crate::text::{Cues, Meaning, Span, Token, look_up};
use crate::values::Reader;

impl Judge {
    /// The asked text and any other argument that the turn gives. None if it stalls, asks, declines or is unclear.
    pub fn read_text<'a>(
        &'a self,
        catalog: &'a Catalog,
        analysis: &'a Analysis<'a>,
        pending: Pending,
    ) -> Option<Arguments<'a>> {
        let (mut review, param) = (self.begin_turn(catalog, analysis, pending.tool), pending.asked?);
        let text = review.quoted_answer().or_else(|| review.unquoted_answer(param, pending))?;
        review.candidate.arguments.push(Argument::words(param, text, analysis));
        Some(review.candidate.arguments)
    }

    /// Whether the examples show the asked param's values to be names, which no command could be.
    pub fn asks_for_name(&self, pending: Pending) -> bool {
        let style = pending.asked.map(|param| &self[pending.tool].params[param].style);
        style.is_some_and(|style| style.seen > 1 && style.clauses == 0)
    }
}

impl Review<'_> {
    fn quoted_answer(&self) -> Option<Span> {
        let quote = self.analysis.quotes().next().filter(|quote| quote.len() > 2)?;
        self.strange_words(&[quote]).is_empty().then(|| Span::new(quote.start + 1, quote.end - 1))
    }

    fn unquoted_answer(&mut self, param: usize, pending: Pending) -> Option<Span> {
        let (sentence, style) = (self.sentence, &self.profile.params[param].style);
        let whole = sentence.trim(sentence.whole());
        if self.params[param].secret
            && whole.indices().skip(1).all(|at| !sentence.tokens[at].spaced && !sentence.is_han(at))
        {
            return Some(whole).filter(|whole| !whole.is_empty());
        }
        if self.command.clauses.iter().any(|clause| self.is_no_answer(clause)) {
            return None;
        }
        let is_name = style.seen > 0 && !style.is_prose();
        let text = self.past_lead_in(param, self.without_pleasantries(whole), is_name)?;
        let text = self.without_values(pending, text, is_name)?;
        let text = if is_name { self.as_name(param, text)? } else { text };
        (!text.is_empty() && (style.has_small_value || !is_placeholder(self.analysis, text))).then_some(text)
    }

    /// A question, a condition, or the speaker's own no: "why?", "I don't have it", 不发了.
    fn is_no_answer(&self, clause: &Clause) -> bool {
        let (sentence, core) = (self.sentence, clause.core);
        let negation = find_plain(self.analysis, core, |token| token.has(Cues::NEGATION));
        // "The tap won't stop" tells of something else, and "don't wait up" forbids something else.
        let is_about_other = |sign: usize| {
            let mut rest = sentence.phrase_at(sign).end..core.end;
            let is_own = |at: usize| {
                self.profile.does(&Verb::at(sentence, at))
                    || self.profile.is_named_in(sentence, Span::new(at, core.end.min(at + 2)))
            };
            (core.start..sign).any(|at| sentence.is_content(at) && !sentence.means(at, Meaning::Instead))
                || sentence.has(sign, Cues::PROHIBITION)
                    && sign == clause.span.start
                    && !rest.clone().any(is_own)
                    && rest.any(|at| sentence.is_content(at) && at + 1 < core.end)
        };
        let asks = clause.is_asked
            || find_plain(self.analysis, core, |token| token.is_han() && token.has(Cues::QUESTION)).is_some()
            || sentence.has(core.start, Cues::QUESTION)
            || sentence.has(core.start, Cues::AUXILIARY)
                && sentence.has(core.start + 1, Cues::SUBJECT | Cues::DETERMINER | Cues::FILLER)
            || sentence.has(core.start, Cues::AUXILIARY) && sentence.tokens[core.start].phrase_len > 1;
        let takes_back = find_plain(self.analysis, core, |token| token.has(Cues::RETRACTION)).is_some();
        asks || takes_back || negation.is_some_and(|sign| !is_about_other(sign))
    }

    /// Without a "sure," before it, or a ", thanks" after it.
    fn without_pleasantries(&self, mut text: Span) -> Span {
        let sentence = self.sentence;
        let is_noise =
            |at: usize| sentence.phrase(at, &[Meaning::Yes, Meaning::Courtesy, Meaning::Suits, Meaning::Instead]);
        loop {
            let noise =
                std::iter::successors(Some(text.start), |at| Some(at + is_noise(*at)?)).last().unwrap_or(text.start);
            let is_apart =
                sentence.tokens.get(noise).is_some_and(|next| next.is_pause() || next.spaced && next.is_han());
            if noise == text.start || !is_apart || noise + 1 >= text.end {
                break;
            }
            text = sentence.trim(Span::new(noise, text.end));
        }
        let pause = text.indices().rfind(|at| sentence.tokens[*at].is_pause());
        let is_thanks = |pause: &usize| sentence.phrase(pause + 1, &[Meaning::Courtesy]) == Some(text.end - pause - 1);
        pause.filter(is_thanks).map_or(text, |pause| sentence.trim(Span::new(text.start, pause)))
    }

    /// Past "it's", "her name is" or "tell him". None if it is unclear where the text starts.
    fn past_lead_in(&self, param: usize, text: Span, is_name: bool) -> Option<Span> {
        const LONGEST_LEAD_IN: usize = 6;
        let (sentence, usage) = (self.sentence, &self.profile.params[param]);
        let is_about_param = |at: usize| {
            !sentence.is_content(at)
                || usage.described.contains(&sentence.root(at))
                || sentence.has(at, Cues::GENERIC)
                || is_name && self.knows_word(self.clause_of(at), at)
        };
        let ends_lead_in = |at: usize| {
            let has_noun = (text.start..at).any(|at| sentence.is_content(at));
            let is_copula = has_noun && (sentence.has(at, Cues::AUXILIARY) || sentence.tokens[at].is(':'));
            let is_role = is_name
                && (sentence.has(at, Cues::PREPOSITION) || sentence.is_han(at))
                && usage.has_lead(sentence.root(at))
                && (!sentence.has(at, Cues::SYLLABLE) || at > text.start);
            let presents = sentence.phrase(at, &[Meaning::Presents]).filter(|len| {
                *len >= usize::from(sentence.tokens[at].phrase_len) && sentence.tokens[at].phrase_len > 0
            });
            presents.or((is_copula || is_role).then(|| sentence.phrase_at(at).len())).map(|len| (at, at + len))
        };
        let reach = text
            .indices()
            .take(LONGEST_LEAD_IN)
            .find(|at| !is_about_param(*at) || sentence.is_capitalised(*at))
            .unwrap_or(text.end.min(text.start + LONGEST_LEAD_IN));
        let found = (text.start..=reach.min(text.end.saturating_sub(1)))
            .filter_map(ends_lead_in)
            .filter(|(_, end)| *end < text.end)
            .max_by_key(|(_, end)| *end);
        let Some((start, end)) = found else {
            // "Send it to Bob" repeats the request, with a text that may be "Bob" or "to Bob".
            let repeats = self.profile.knows(sentence, text.start)
                && sentence.is_content(text.start)
                && sentence.has(text.start + 1, Cues::REFERENCE | Cues::PREPOSITION)
                && opens_with_verb(self.analysis, text);
            return (!repeats).then_some(text);
        };
        let rest = sentence.trim(Span::new(end, text.end));
        let is_spelled_as_name = sentence.written(rest).starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit());
        // "It's raining" and "write the report" may be the whole of a message.
        let may_be_text = start == text.start
            && (sentence.has(start, Cues::SUBJECT)
                || end == start + 1 && (sentence.is_han(start) || sentence.word(start) != "say"));
        match () {
            () if is_name || !may_be_text => Some(Span::new(
                rest.start + usize::from(!is_name && sentence.word(rest.start) == "that" && rest.len() > 1),
                rest.end,
            )),
            () if usage.style.is_prose() => Some(text),
            () => is_spelled_as_name.then_some(rest),
        }
    }

    /// Gives other params the values at either end of the text: "Rome on Friday". A message gives up only what is required.
    fn without_values(&mut self, pending: Pending, mut text: Span, is_name: bool) -> Option<Span> {
        let (sentence, params) = (self.sentence, self.params);
        let is_wanted = |param: usize| {
            !pending.args.contains_key(&params[param].name) && params[param].required
                || is_name && params[param].ty.list.is_some() && !pending.args.contains_key(&params[param].name)
                || is_name && params[param].ty.reader() == Some(Reader::When)
        };
        let mut found = Arguments::new();
        fill_unique(params, is_wanted, self.analysis, self.analysis.hits(), text, &mut found);
        let is_small = |words: Span| words.indices().all(|at| !sentence.is_content(at));
        while let Some(at) = found
            .iter()
            .position(|value| is_small(Span::new(value.span.end, text.end)) || value.span.start == text.start)
        {
            let value = found.remove(at);
            // "Tickets for Friday" says what, not when.
            if !is_name && sentence.cues_before(value.span).contains(Cues::PREPOSITION) {
                continue;
            }
            let rest = if value.span.start == text.start {
                Span::new(value.span.end, text.end)
            } else {
                Span::new(text.start, value.span.start)
            };
            text = sentence.trim(rest);
            self.candidate.arguments.push(value);
        }
        let takes_dates = params.iter().any(|param| param.ty.reader() == Some(Reader::When));
        let has_lost_date = self.analysis.values().iter().any(|found| found.is_date() && text.covers(found.span));
        (!(is_name && takes_dates && has_lost_date)).then_some(text)
    }

    /// The name without the small words after it, unless it reads as a sentence.
    fn as_name(&self, param: usize, mut text: Span) -> Option<Span> {
        let (sentence, style) = (self.sentence, &self.profile.params[param].style);
        // "Paris I guess".
        let is_hedge = |at: &usize| {
            look_up(sentence.word(*at)).0.contains(Cues::SPEAKER)
                && sentence.phrase(*at, &[Meaning::Suits]) == Some(text.end - at)
        };
        text.end = (text.start + 1..text.end).find(is_hedge).unwrap_or(text.end);
        while let Some(last) =
            sentence.phrase_before(text.end).filter(|last| *last > text.start && !sentence.is_capitalised(*last))
        {
            let is_wrapping = sentence.has(last, Cues::COURTESY | Cues::CLOSING | Cues::PREPOSITION)
                && !sentence.has(last, Cues::SYLLABLE)
                || sentence.tokens[last].is_pause();
            if !is_wrapping {
                break;
            }
            text.end = last;
        }
        let opening = self.clause_of(text.start).core.start;
        text.start = text.start.max(opening).min(text.end);
        let is_clausal = |token: &Token| {
            token.has(
                Cues::SUBJECT
                    | Cues::AUXILIARY
                    | Cues::REQUEST
                    | Cues::CONDITION
                    | Cues::HEDGE
                    | Cues::BECAUSE
                    | Cues::OR,
            )
        };
        let is_sentence = style.clauses == 0 && find_plain(self.analysis, text, is_clausal).is_some()
            || style.verbs == 0 && !sentence.is_han(text.start) && opens_with_verb(self.analysis, text);
        (!is_sentence).then_some(text)
    }
}
