//! Finds the words that give both ends of a tool's range: "tomorrow 2-3pm", "last month", "at 3 for an hour".

use smallvec::SmallVec;

use super::dates::is_range;
use super::{Argument, Arguments, Given, Kind, Param, RangeParams, Signature};
use crate::analysis::Analysis;
use crate::text::{Cues, Meaning, Sentence, Span};
use crate::values::{Found, Reader, Side, Value, When};

/// The values that a range could be made of, and what has been made of them.
struct Finder<'s, 'a> {
    signature: &'s Signature,
    range: RangeParams,
    analysis: &'s Analysis<'a>,
    values: SmallVec<[Found; 4]>,
}

/// A value for one end of the range.
type End = (Side, Value, Span);

/// Gives the range's params their arguments, in place of any that a tier guessed. Returns all the words that say so.
pub fn fill_range<'a>(
    signature: &Signature,
    analysis: &Analysis<'a>,
    within: Span,
    arguments: &mut Arguments<'a>,
) -> Option<Span> {
    let (range, params) = (signature.range?, &signature.params);
    // A list value with the same words wins, and so does a param that takes the number or the length.
    let claims = |argument: &Argument, found: &Found| {
        let (param, sentence) = (&params[argument.param], &analysis.sentence);
        let is_other_end = |date: &Found| {
            date.is_date() && (is_range(sentence, found.span, date.span) || is_range(sentence, date.span, found.span))
        };
        match (param.ty.reader(), found.value) {
            _ if !argument.span.overlaps(found.span) => false,
            _ if param.ty.list.is_some() => true,
            // The 2 of "2 to 3pm" and of "2 hours" counts no people.
            (Some(Reader::Number), Value::Number(_)) => !analysis.values().iter().any(is_other_end),
            (Some(Reader::Number), Value::Duration(_)) => counts_time(param),
            (reader, _) => reader != Some(Reader::When),
        }
    };
    let is_free = |found: &&Found| {
        within.covers(found.span)
            && !is_listed(params, analysis, found.span)
            && !arguments.iter().any(|argument| claims(argument, found))
    };
    let finder =
        Finder { signature, range, analysis, values: analysis.values().iter().filter(is_free).copied().collect() };
    let ends = finder.two_ends().or_else(|| finder.start_and_length()).or_else(|| finder.one_stretch())?;
    let is_replaced = |argument: &Argument| {
        range.side_of(argument.param).is_some() || ends.iter().any(|(.., span)| span.overlaps(argument.span))
    };
    arguments.retain(|argument| !is_replaced(argument));
    arguments.extend(ends.iter().map(|&(side, value, span)| Argument {
        param: if side == Side::Start { range.start } else { range.end },
        given: Given::Typed(value, analysis.sentence.written(span)),
        span,
    }));
    ends.iter().map(|(.., span)| *span).reduce(Span::with)
}

/// Whether its name or description has a unit of time, as `nights` does.
pub fn counts_time(param: &Param) -> bool {
    let text = format!("{} {}", param.name.replace('_', " "), param.description);
    let words = Sentence::new(&text);
    let is_unit = |(meaning, _)| matches!(meaning, Meaning::Unit(_) | Meaning::WeakUnit(_) | Meaning::Nights);
    words.whole().indices().any(|at| words.meanings(Span::new(at, words.tokens.len())).any(is_unit))
}

/// Whether a period's words are a value of one of the `params`' lists, which then has the better claim.
pub fn is_listed_period(params: &[Param], analysis: &Analysis, given: Given, words: Span) -> bool {
    matches!(given, Given::Typed(Value::When(when), _) if when.is_period()) && is_listed(params, analysis, words)
}

fn is_listed(params: &[Param], analysis: &Analysis, words: Span) -> bool {
    analysis
        .listed()
        .any(|(span, hit)| span.covers(words) && params.iter().any(|param| param.ty.list == Some(hit.list)))
}

/// The end of a range that the words around `span` make it, if they do: "from", "until", 开始.
pub fn marked_side(sentence: &Sentence, span: Span) -> Option<Side> {
    let is_small = |at: &usize| sentence.means(*at, Meaning::Glue) || sentence.means(*at, Meaning::At);
    let start = (0..span.start).rev().take_while(is_small).last().unwrap_or(span.start);
    let before = |meaning: Meaning| {
        (1..=start.min(3)).any(|len| {
            sentence.phrase(start - len, &[meaning]) == Some(len) && !sentence.has(start - len, Cues::POSTPOSITION)
        })
    };
    // Chinese puts most such words after the date. Its 到 and 从 belong to what follows them.
    let after = |meaning: Meaning| {
        let is_own =
            !sentence.has(span.end, Cues::PREPOSITION | Cues::RELATION) || sentence.has(span.end, Cues::POSTPOSITION);
        sentence.means(span.end, meaning) && is_own && (sentence.is_han(span.end) || !sentence.is_content(span.end + 1))
    };
    let sides = [(Meaning::Starting, Side::Start), (Meaning::Ending, Side::End), (Meaning::To, Side::End)];
    let marked = sides.into_iter().find(|(meaning, _)| before(*meaning) || *meaning != Meaning::To && after(*meaning));
    marked.map(|(_, side)| side)
}

impl Finder<'_, '_> {
    fn kind(&self) -> &Kind {
        &self.signature.params[self.range.start].ty.kind
    }

    fn dates(&self) -> impl Iterator<Item = (When, Span)> + Clone {
        let is_strong = |found: &&Found| !found.weak || self.values.len() == 1;
        self.values.iter().filter(is_strong).filter_map(|found| match found.value {
            Value::When(when) => Some((when, found.span)),
            _ => None,
        })
    }

    /// "From 9 to 11", with the day wherever it stands.
    fn two_ends(&self) -> Option<Vec<End>> {
        let sentence = &self.analysis.sentence;
        let is_joined = |pair: &&[Found]| {
            // "Monday and Friday" are two days, unless "between" opens them.
            let is_and = sentence.has(pair[0].span.end, Cues::AND);
            is_range(sentence, pair[0].span, pair[1].span)
                && (!is_and || sentence.follows(pair[0].span.start, &[Meaning::Bound]))
        };
        let read = |pair: &[Found]| {
            let (start, end) = (self.read_end(&pair[0], &pair[1])?, self.read_end(&pair[1], &pair[0])?);
            Some([(start, pair[0].span), (end, pair[1].span)])
        };
        let mut ranges = self.values.windows(2).filter(is_joined).filter_map(read);
        let ([(start, first), (end, last)], None) = (ranges.next()?, ranges.next()) else { return None };
        let mut ends = vec![(Side::Start, Value::When(start), first), (Side::End, Value::When(end), last)];
        let completes = |(other, span): &(When, Span)| {
            let is_apart = *span != first && *span != last && !other.has_time();
            let is_wanted = !matches!(self.kind(), Kind::Time) || other.is_part_of_day() && span.end == first.start;
            is_apart && is_wanted && (start.has_day() || !end.has_day()) && start.merged(*other).is_some()
        };
        ends.extend(self.dates().find(completes).map(|(other, span)| (Side::Start, Value::When(other), span)));
        Some(ends)
    }

    /// What `own` means across a "to" from `other`. A bare number is a day beside a date, and otherwise an hour.
    fn read_end(&self, own: &Found, other: &Found) -> Option<When> {
        let takes_time = !matches!(self.kind(), Kind::Date);
        let when = match (own.value, other.value) {
            (Value::When(when), _) => when,
            (Value::Number(number), Value::When(other)) if !other.has_time() && other.has_day() => {
                other.other_end(number as u16).filter(|_| number.fract() == 0.0)?
            }
            (Value::Number(_), Value::When(_) | Value::Number(_)) => {
                match self.analysis.read(Reader::When, own.span)? {
                    Value::When(when) if takes_time || when.is_period() => when,
                    _ => return None,
                }
            }
            _ => return None,
        };
        let fits = match self.kind() {
            Kind::Date => when.has_day() || when.is_instant(),
            Kind::Time => when.has_time(),
            _ => true,
        };
        fits.then_some(when)
    }

    /// "At 3pm for 30 minutes", "for a week from Monday".
    fn start_and_length(&self) -> Option<Vec<End>> {
        let (sentence, params) = (&self.analysis.sentence, &self.signature.params);
        if params.iter().any(|param| matches!(param.ty.kind, Kind::Duration)) {
            return None;
        }
        if let [(when, span)] = self.dates().collect::<SmallVec<[_; 2]>>()[..]
            && let Some((start, length)) = when.as_stay().filter(|_| {
                self.signature.params[self.range.end].required || sentence.follows(span.start, &[Meaning::Bound])
            })
        {
            return Some(vec![(Side::Start, Value::When(start), span), (Side::End, Value::Duration(length), span)]);
        }
        let mut lengths = self.values.iter().filter(|found| matches!(found.value, Value::Duration(_)) && !found.weak);
        let (length, None) = (lengths.next()?, lengths.next()) else { return None };
        let starts = self.dates().filter(|(when, _)| !matches!(self.kind(), Kind::Time) || when.has_time());
        let mut ends: Vec<_> = starts.map(|(when, span)| (Side::Start, Value::When(when), span)).collect();
        // "Ten minutes earlier" and 提前半小时 are no lengths.
        let is_relative = |at: usize| {
            sentence.has(at, Cues::RELATION | Cues::REMARK)
                && !sentence.has(at, Cues::PARTICLE)
                && marked_side(sentence, length.span).is_none()
                && !sentence.means(at, Meaning::Starting)
        };
        let is_clear = !ends.is_empty()
            && ends.iter().all(|(.., span)| marked_side(sentence, *span) != Some(Side::End))
            && !sentence.phrase_before(length.span.start).into_iter().chain([length.span.end]).any(is_relative);
        ends.push((Side::End, length.value, length.span));
        is_clear.then_some(ends)
    }

    /// A period or a day on its own. The binder decides whether it gives the end too.
    fn one_stretch(&self) -> Option<Vec<End>> {
        let (sentence, mut dates) = (&self.analysis.sentence, self.dates());
        let year = || {
            let is_introduced =
                |found: &&Found| sentence.has(found.span.start.wrapping_sub(1), Cues::PREPOSITION | Cues::SINCE);
            let mut years = self.values.iter().filter(|found| self.range.is_look_up || is_introduced(found));
            years.find_map(|found| match self.analysis.read(Reader::When, found.span)? {
                Value::When(when) if when.is_period() => Some((when, found.span)),
                _ => None,
            })
        };
        let ((when, span), None) = (dates.next().or_else(year)?, dates.next()) else { return None };
        let is_required = self.signature.params[self.range.start].required;
        let is_whole = when.is_period() || is_required && when.has_day() && !when.has_time();
        (is_whole && !matches!(self.kind(), Kind::Time) && marked_side(sentence, span) != Some(Side::End))
            .then(|| vec![(Side::Start, Value::When(when), span)])
    }
}
