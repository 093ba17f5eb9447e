//! Reads a short turn as a candidate for the call that is pending or was just made: "tomorrow", "no, make it Friday".

use serde_json::Value;

use super::surroundings::{follower, lead, unit};
use super::{Candidate, Command, Doubt, Judge, Review, Support};
use crate::analysis::{Act, Analysis, Clause};
use crate::args::{
    Args, Argument, Arguments, Given, Kind, Mention, convert, counts_time, fill_range, is_listed_period, marked_side,
    mentions_of, read_when, when_of,
};
use crate::catalog::{Catalog, ToolId};
use crate::text::{Actions, Cues, Meaning, Span};
use crate::values::{Reader, Side, When};

/// Words that only frame an answer or a correction.
const FRAMING: [Meaning; 7] = [
    Meaning::Instead,
    Meaning::Choose,
    Meaning::Label,
    Meaning::Courtesy,
    Meaning::Suits,
    Meaning::Yes,
    Meaning::Presents,
];
/// Verbs that only change or choose a value.
const CHANGING: Actions = Actions::ADJUST
    .union(Actions::MOVE)
    .union(Actions::SWAP)
    .union(Actions::USE)
    .union(Actions::CHOOSE)
    .union(Actions::LIGHT);

/// The call that a turn may add to.
#[derive(Clone, Copy)]
pub struct Pending<'a> {
    pub tool: ToolId,
    pub args: &'a Args,
    /// The param that the user was asked for.
    pub asked: Option<usize>,
    /// It has not been made yet.
    pub is_open: bool,
    /// Words that have been accounted for already, as a pick from a list.
    pub picked: &'a [Span],
}

impl Judge {
    /// The arguments that the turn gives, if it says nothing else that matters.
    pub fn read_turn<'a>(
        &'a self,
        catalog: &'a Catalog,
        analysis: &'a Analysis<'a>,
        pending: Pending,
    ) -> Option<Arguments<'a>> {
        let mut review = self.begin_turn(catalog, analysis, pending.tool);
        if let Some(answer) = review.bare_answer(pending) {
            return Some(vec![answer]);
        }
        let old = review.denied_values(pending);
        review.fill_from_turn(pending, &old);
        let accounted: Vec<_> = old.iter().map(|(_, words)| *words).chain(pending.picked.iter().copied()).collect();
        review.take_name(pending, &accounted);
        let has_news = !review.candidate.arguments.is_empty() || !pending.picked.is_empty();
        (has_news && review.is_clean_turn(pending, &accounted)).then_some(review.candidate.arguments)
    }

    pub(super) fn begin_turn<'a>(
        &'a self,
        catalog: &'a Catalog,
        analysis: &'a Analysis<'a>,
        tool: ToolId,
    ) -> Review<'a> {
        let command = Command { analysis, clauses: analysis.clauses(), head: 0, earlier: None };
        let (arguments, hits) = (Arguments::new(), analysis.hits());
        let candidate =
            Candidate { tool, arguments, matched: Span::default(), support: Support::REPEATED, hits, mended: &[] };
        Review { is_elliptical: true, ..Review::new(self, catalog, command, candidate) }
    }
}

impl<'a> Review<'a> {
    /// The turn is the asked value and nothing else, so that a bare "4" may be an hour.
    fn bare_answer(&self, pending: Pending) -> Option<Argument<'a>> {
        let (param, mut words) = (pending.asked?, self.analysis.after_opening().0);
        let ty = &self.params[param].ty;
        if words.len() > 1 && self.sentence.means(words.start, Meaning::Presents) {
            words.start = self.sentence.phrase_at(words.start).end.min(words.end - 1);
        }
        // The "until" of "until 3", where the end was asked for.
        let side = self.tool.signature.range.and_then(|range| range.side_of(param));
        let rests = (words.start + 1..words.end.min(words.start + 3)).map(|start| Span::new(start, words.end));
        let is_led = |rest: &Span| {
            (words.start..rest.start).all(|at| !self.sentence.has(at, Cues::NEGATION | Cues::VALUE))
                && marked_side(self.sentence, *rest) == side
        };
        words = rests.filter(|_| side.is_some()).find(is_led).unwrap_or(words);
        let text = Value::from(self.sentence.written(words));
        let is_clock = |when: When| when.has_time() && !matches!(ty.kind, Kind::Date);
        let fits = match ty.reader() {
            Some(Reader::When) => text.as_str().and_then(read_when).is_some_and(is_clock),
            _ if ty.pattern.as_ref().is_some_and(|pattern| pattern.is_exceeded_by(self.sentence.written(words))) => {
                false
            }
            _ => !ty.is_free_text() && convert(ty, &text, self.analysis.context).is_ok(),
        };
        let is_plain =
            pending.picked.is_empty() && (ty.reader() != Some(Reader::Number) || unit(self.sentence, words).is_none());
        (fits && is_plain && self.analysis.values().len() < 2).then(|| Argument::words(param, words, self.analysis))
    }

    /// The values that the turn denies, each with its "not": the 不是上海 of 不是上海是杭州. They name the param to change.
    fn denied_values(&self, pending: Pending) -> Vec<(usize, Span)> {
        let sentence = self.sentence;
        let denies =
            |at: &usize| sentence.has(*at, Cues::DENIAL) || sentence.has(*at, Cues::EXCEPTION | Cues::PROHIBITION);
        let mut denied = Vec::new();
        for sign in sentence.whole().indices().filter(denies) {
            let after = sentence.phrase_at(sign).end;
            let is_next = |span: Span| {
                span.start >= after
                    && (after..span.start).all(|at| !sentence.is_content(at) && !sentence.tokens[at].is_pause())
            };
            for (index, param) in self.params.iter().enumerate() {
                let Some(current) = pending.args.get(&param.name) else { continue };
                let is_current = |mention: &Mention| {
                    let text = Value::from(Argument { param: index, given: mention.given, span: mention.span }.text());
                    match when_of(mention.given).zip(current.as_str().and_then(read_when)) {
                        Some((said, current)) if param.ty.reader() == Some(Reader::When) => {
                            said.may_name(current, self.analysis.context.present.now())
                        }
                        _ => convert(&param.ty, &text, self.analysis.context).is_ok_and(|value| value == *current),
                    }
                };
                let mentions = self
                    .mentions(&param.ty, sentence.whole())
                    .into_iter()
                    .filter(is_current)
                    .map(|mention| mention.span);
                let spelled =
                    current.as_str().filter(|_| param.ty.is_free_text()).and_then(|text| sentence.find_words(text));
                denied.extend(
                    mentions.chain(spelled).find(|span| is_next(*span)).map(|span| (index, Span::at(sign).with(span))),
                );
            }
        }
        denied
    }

    /// Gives each value in the turn to the one param that it fits best.
    fn fill_from_turn(&mut self, pending: Pending, old: &[(usize, Span)]) {
        let (analysis, params, whole) = (self.analysis, self.params, self.sentence.whole());
        let is_spent =
            |span: Span| old.iter().map(|(_, words)| words).chain(pending.picked).any(|words| words.overlaps(span));
        let mut range = Arguments::new();
        let words = fill_range(&self.tool.signature, analysis, whole, &mut range).filter(|words| !is_spent(*words));
        if let Some(words) = words.filter(|_| range.iter().any(|other| other.param != range[0].param)) {
            (self.range, self.candidate.arguments) = (words, range);
        }
        self.take_length(is_spent);
        let mut options: Vec<_> = (0..params.len())
            .flat_map(|param| {
                // "Not Lotus, Maple" is no run of values.
                let own = match old {
                    [] => mentions_of(params, param, analysis, analysis.hits(), whole),
                    _ => self.mentions(&params[param].ty, whole),
                };
                own.into_iter().map(move |mention| (param, mention))
            })
            .filter(|(param, mention)| !is_spent(mention.span) && self.may_take(*param, mention, pending))
            .collect();
        // Of two readings of the same words, the longer is meant.
        options.sort_by_key(|(_, mention)| (std::cmp::Reverse(mention.span.len()), mention.span));
        for rivals in options.chunk_by(|a, b| a.1.span == b.1.span) {
            let merit = |(param, mention): &(usize, Mention)| self.merit(*param, mention, pending, old);
            let is_open = |(param, _): &&(usize, Mention)| {
                !self.is_filled(*param)
                    || params[*param].ty.is_array()
                    || matches!(params[*param].ty.kind, Kind::Datetime)
            };
            let best = rivals.iter().filter(is_open).map(merit).max();
            let mut winners = rivals.iter().filter(is_open).filter(|option| Some(merit(option)) == best);
            if let (Some(&(param, Mention { span, given, .. })), None) = (winners.next(), winners.next())
                && !self.says_in(span)
            {
                self.candidate.arguments.push(Argument { param, given, span });
            }
        }
        let is_end =
            |date: &&Argument| self.tool.signature.range.is_some_and(|range| range.side_of(date.param).is_some());
        let end = self.said().find(is_end).filter(|_| self.range.is_empty()).map(|date| date.span);
        self.range = end.unwrap_or(self.range);
        self.complete_money();
    }

    /// "For 3 nights" gives a range its end, where no param takes a length.
    fn take_length(&mut self, is_spent: impl Fn(Span) -> bool) -> Option<()> {
        let end = self.tool.signature.range.map(|range| range.end).filter(|end| !self.is_filled(*end))?;
        self.params.iter().all(|param| !matches!(param.ty.kind, Kind::Duration) && !counts_time(param)).then_some(())?;
        let [found] = self.analysis.values() else { return None };
        let given = Given::Typed(found.value, self.sentence.written(found.span));
        let is_length = found.value.reader() == Some(Reader::Duration) && !found.weak && !is_spent(found.span);
        // 推迟一天 moves it, and 再加一天 adds to it.
        let shifts = self.sentence.tokens.iter().any(|token| {
            token.actions.intersects(Actions::MOVE | Actions::SHIFT | Actions::ADD | Actions::EXTEND)
                || token.has(Cues::RELATION | Cues::ALSO | Cues::THEN)
        });
        let differs = self
            .sentence
            .whole()
            .indices()
            .any(|at| self.sentence.phrase(at, &[Meaning::Difference, Meaning::Other]).is_some());
        (is_length && !shifts && !differs)
            .then(|| self.candidate.arguments.push(Argument { param: end, given, span: found.span }))
    }

    fn may_take(&self, param: usize, mention: &Mention, pending: Pending) -> bool {
        let ty = &self.params[param].ty;
        let fits = match (&ty.kind, when_of(mention.given).filter(|_| ty.list.is_none())) {
            (Kind::Date, Some(when)) => when.has_day() || when.is_instant(),
            (Kind::Time, Some(when)) => when.has_time(),
            _ => true,
        };
        // "An hour later" counts from the time that the call has, and would be read as from now.
        let is_shift = !self.sentence.is_han(mention.span.start)
            && self.sentence.follows(mention.span.end, &[Meaning::Later, Meaning::Ago])
            && pending.args.contains_key(&self.params[param].name);
        // A "no" answers what was asked, and is no value of some other param.
        let is_reply = matches!(ty.kind, Kind::Boolean)
            && pending.asked != Some(param)
            && mention.span.len() == 1
            && self.sentence.phrase(mention.span.start, &[Meaning::Yes, Meaning::No]).is_some();
        let fits = fits && !is_shift && !is_reply;
        let fits = fits && !is_listed_period(self.params, self.analysis, mention.given, mention.span);
        // The "one" of "that one" counts nothing, where the 一 of 一张 does.
        let counts = self.sentence.means(mention.span.end, Meaning::Measure)
            || self.sentence.follows(mention.span.start, &[Meaning::Instead]);
        fits && (!mention.weak
            || ty.reader() == Some(Reader::When) && mention.span == self.analysis.after_opening().0
            || pending.asked == Some(param) && ty.reader() != Some(Reader::Boolean)
            || ty.is_quantity() && counts
            || ty.list.is_some() && mention.span.len() > 1)
    }

    /// How well a value fits a param. The first field counts most.
    fn merit(&self, param: usize, mention: &Mention, pending: Pending, old: &[(usize, Span)]) -> [bool; 7] {
        let (sentence, span, usage, own) =
            (self.sentence, mention.span, &self.profile.params[param], &self.params[param]);
        let clause = self.clause_of(span.start);
        let side = self.tool.signature.range.and_then(|range| range.side_of(param));
        let is_telling = |at: &usize| sentence.has(*at, Cues::RELATION) || sentence.is_content(*at);
        let names = |at: usize| usage.described.contains(&sentence.root(at));
        // The "to" of "change it to" says nothing of the role.
        let lead =
            lead(sentence, clause, span).filter(is_telling).filter(|_| !self.analysis.is_after_opening(span.start));
        let after = unit(sentence, span).or_else(|| {
            follower(sentence, clause, span).filter(|at| is_telling(at) || sentence.means(*at, Meaning::Measure))
        });
        let is_introduced = match side {
            Some(side) => {
                marked_side(sentence, span).filter(|_| !self.analysis.is_after_opening(span.start)) == Some(side)
            }
            None => {
                lead.is_some_and(|at| usage.has_lead(sentence.root(at)) || names(at))
                    || after.is_some_and(|at| usage.has_follower(sentence.root(at)) || names(at))
            }
        };
        let is_unfilled = !pending.args.contains_key(&own.name);
        [
            is_introduced,
            old.iter().any(|(denied, _)| *denied == param),
            pending.asked == Some(param),
            is_unfilled && own.required,
            side == Some(Side::Start),
            own.ty.list.is_some() && (own.required || !is_unfilled && own.default.is_none()),
            !is_unfilled && pending.args.get(&own.name) != own.default.as_ref(),
        ]
    }

    /// The tokens that say something which neither an argument nor the tool's own words account for.
    pub(super) fn strange_words(&self, accounted: &[Span]) -> Vec<usize> {
        let (sentence, mut at, mut strange) = (self.sentence, 0, Vec::new());
        while let Some(token) = sentence.tokens.get(at) {
            let is_spent = self.is_explained(at) || accounted.iter().any(|words| words.has(at));
            let framing =
                sentence.phrase(at, &FRAMING).filter(|len| *len >= usize::from(token.phrase_len) && !is_spent);
            let is_value = self.analysis.value_at(at).is_some_and(|found| !found.weak && !self.says_in(found.span));
            let is_small = !token.is_content()
                || token.has(Cues::GENERIC | Cues::UNIT | Cues::RELATION | Cues::QUOTING)
                || sentence.means(at, Meaning::Measure);
            let is_harmless = match token.actions.classes().is_empty() {
                _ if is_value
                    || token.has(Cues::NEGATION | Cues::CONDITION | Cues::HEDGE | Cues::EXCEPTION | Cues::REMARK) =>
                {
                    false
                }
                true => is_small || self.is_own_word(at),
                false => {
                    token.actions.intersects(CHANGING | self.profile.loose_actions)
                        || self.is_own_word(at)
                        || self.profile.knows(sentence, at) && !token.actions.intersects(Actions::UNDOING)
                        || self.profile.is_read_only && token.actions.contains(Actions::LOOK)
                }
            };
            strange.extend((!is_spent && framing.is_none() && !is_harmless).then_some(at));
            at += framing.unwrap_or(1);
        }
        strange
    }

    fn is_own_word(&self, at: usize) -> bool {
        let is_listed = self.params.iter().any(|param| {
            param.ty.list.is_some()
                && self.mentions(&param.ty, self.sentence.whole()).iter().any(|value| {
                    !value.weak && value.span.has(at) && value.span.len() > usize::from(self.sentence.is_han(at))
                })
        });
        !is_listed && self.knows_word(self.clause_of(at), at)
    }

    /// After "and in" or 改成, a few unknown words are a new value for the tool's free text.
    fn take_name(&mut self, pending: Pending, accounted: &[Span]) -> Option<()> {
        const LONGEST_NAME: usize = 4;
        let (sentence, (words, is_opened)) = (self.sentence, self.analysis.after_opening());
        let strange = self.strange_words(accounted);
        let mut span = Span::at(*strange.first()?).with(Span::at(*strange.last()?));
        // The 上 of 上海 is no small word.
        while span.start > words.start
            && sentence.has(span.start - 1, Cues::SYLLABLE)
            && !sentence.follows(span.start, &[Meaning::Instead])
        {
            span.start -= 1;
        }
        let lead = Some(span.start.wrapping_sub(1)).filter(|at| sentence.has(*at, Cues::PREPOSITION) && words.has(*at));
        let texts = || (0..self.params.len()).filter(|param| self.params[*param].ty.is_free_text());
        let only = |fits: &dyn Fn(usize) -> bool| {
            if let [param] = texts().filter(|param| fits(*param)).collect::<Vec<_>>()[..] { Some(param) } else { None }
        };
        let is_named = |param: usize| lead.is_some_and(|at| sentence.word(at) == self.params[param].name);
        let is_denied = |param: usize| self.denied_values(pending).iter().any(|(denied, _)| *denied == param);
        let is_filled = |param: usize| pending.args.contains_key(&self.params[param].name);
        let param = only(&is_named)
            .or_else(|| only(&is_denied))
            .or_else(|| only(&is_filled).or_else(|| only(&|_| true)).filter(|_| is_opened))?;
        let is_marked =
            lead.is_some() || sentence.is_han(span.start) || sentence.written(span).starts_with(char::is_uppercase);
        let is_word = |at: usize| {
            (sentence.is_content(at) || sentence.has(at, Cues::SYLLABLE))
                && !sentence.has(at, Cues::NEGATION | Cues::REMARK | Cues::VALUE)
        };
        let is_name = span.len() <= LONGEST_NAME
            && span.indices().all(is_word)
            && !self.profile.is_named_in(sentence, span)
            && !(sentence.is_han(span.end) && sentence.has(span.end, Cues::UNIT))
            && !self.says_in(span);
        let is_prose = self.profile.params[param].style.is_prose();
        // Chinese has no capitals to tell 杭州 from 商务舱, so a new name must be like the old one.
        let old = pending.args.get(&self.params[param].name).and_then(Value::as_str).unwrap_or_default();
        let is_alike = !sentence.is_han(span.start)
            || old.is_ascii()
            || old.chars().count() == span.len()
            || self.profile.params[param].style.has_value(sentence.written(span));
        // Beside a value, the words may only narrow it: "60 Canadian dollars".
        let is_alone = self.candidate.arguments.is_empty();
        let is_sure = is_named(param) || is_denied(param) || lead.is_some() || is_alike && is_alone;
        // A word is no new value for an id.
        let is_id = |text: &str| text.contains(|c: char| c.is_ascii_digit()) && text.is_ascii() && !text.contains(' ');
        let loses_id = is_id(old) && !is_id(sentence.written(span));
        (is_marked && is_name && is_sure && !loses_id && !is_prose && pending.picked.is_empty())
            .then(|| self.candidate.arguments.push(Argument::words(param, span, self.analysis)))
    }

    /// Whether the turn asserts its values, in roles that the tool has, and leaves nothing over.
    fn is_clean_turn(&mut self, pending: Pending, accounted: &[Span]) -> bool {
        let strange = self.strange_words(accounted);
        // An id cannot be said by chance, so the talk around it does no harm.
        let is_id = |argument: &Argument| pending.is_open && self.type_of(argument).pattern.is_some();
        let has_id = self.said().any(is_id);
        let is_clear = |clause: &Clause| {
            let mut own = strange.iter().filter(|at| clause.span.has(**at));
            let is_talk = |at: &usize| {
                !self.sentence.has(*at, Cues::NEGATION | Cues::CONDITION | Cues::HEDGE | Cues::VALUE)
                    && self.sentence.tokens[*at].actions.classes().is_empty()
            };
            let has_value = self.says_in(clause.span) || accounted.iter().any(|words| words.overlaps(clause.span));
            // "I'm away on Monday, so Friday" gives a reason; its own value would be left over.
            let is_reason = !has_value
                && clause.act.tells()
                && own.clone().all(|at| !self.sentence.has(*at, Cues::VALUE))
                && !self.is_about_tool(clause);
            is_reason || own.all(|at| has_id && is_talk(at)) && !self.is_doubtful(clause)
        };
        // 不是102是103 changes one item, and would replace them all.
        let denies_item = self.sentence.cues.contains(Cues::DENIAL)
            && self.said().any(|items| {
                self.type_of(items).is_array()
                    && pending
                        .args
                        .get(&self.params[items.param].name)
                        .and_then(Value::as_array)
                        .is_some_and(|old| old.len() > 1)
            });
        if denies_item
            || !self.command.clauses.iter().all(is_clear)
            || strange.iter().any(|at| self.command.clauses.iter().all(|clause| !clause.span.has(*at)))
        {
            return false;
        }
        self.check_roles();
        let is_grave = |doubt: Doubt| doubt.is_veto() || doubt == Doubt::OtherRelation && pending.picked.is_empty();
        !self.doubts.iter().any(|(doubt, words)| {
            is_grave(*doubt) && !self.analysis.is_after_opening(self.sentence.phrase_at(words.start).end)
        })
    }

    /// Whether the clause asks about a value or offers a choice, and does not give one.
    fn is_doubtful(&self, clause: &Clause) -> bool {
        let sentence = self.sentence;
        let is_opening =
            |at: usize| sentence.means(at, Meaning::Instead) && at <= self.analysis.after_opening().0.start;
        let asks = |at: usize| {
            let opens_question = at == clause.core.start && sentence.has(at, Cues::AUXILIARY) && !clause.is_announced();
            // 周五可以吗 proposes Friday.
            let proposes = sentence.follows(at, &[Meaning::Suits]);
            (opens_question || sentence.has(at, Cues::QUESTION | Cues::OR) && !proposes)
                && !is_opening(at)
                && !self.is_explained(at)
        };
        clause.core.indices().any(asks) || matches!(clause.act, Act::Hearsay | Act::Condition)
    }
}
