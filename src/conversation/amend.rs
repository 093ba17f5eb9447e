//! Merges a turn's arguments into a call, keeping what was said before.

use jiff::civil::{Date, Time};
use jiff::{Timestamp, ZonedDateTime};
use serde_json::Value;

use super::{Listener, Plan};
use crate::args::{
    Args, Argument, Arguments, Bound, Given, Kind, RangeParams, Signature, bind, marked_side, read_when, when_of,
};
use crate::judge::BoundCall;
use crate::text::Span;
use crate::values::{self, Side, When};

/// A call as the conversation has it so far.
struct Earlier<'a> {
    signature: &'a Signature,
    args: &'a Args,
    /// For each param, what is known of a date that still lacks a part.
    begun: Vec<Option<&'a str>>,
    now: &'a ZonedDateTime,
}

impl Earlier<'_> {
    fn date(&self, param: usize) -> Option<When> {
        self.args
            .get(&self.signature.params[param].name)
            .and_then(Value::as_str)
            .or(self.begun[param])
            .and_then(read_when)
    }

    /// "Friday" for a datetime keeps its time, and "4pm" its day.
    fn complete<'t>(&self, argument: Argument<'t>, is_alone: bool) -> Argument<'t> {
        let ty = &self.signature.params[argument.param].ty;
        let is_dated = matches!(ty.kind, Kind::Date | Kind::Datetime) && ty.list.is_none() && is_alone;
        // A range's end leans on its start instead.
        let leans = self.signature.range.is_some_and(|range| {
            range.end == argument.param && self.date(range.start).is_some_and(|start| start.has_time())
        });
        match (when_of(argument.given).filter(|_| is_dated), self.date(argument.param)) {
            (Some(when), Some(earlier)) if !leans || when.has_day() => Argument {
                given: Given::Typed(
                    values::Value::When(self.in_month(when, earlier).correcting(earlier)),
                    argument.text().unwrap_or_default(),
                ),
                ..argument
            },
            _ => argument,
        }
    }

    /// "The 9th" after March 8 is in March, unless that day has gone by since.
    fn in_month(&self, when: When, earlier: When) -> When {
        let moved = || {
            let (today, old) =
                (self.now.date(), earlier.date(self.now, None).ok().filter(|_| earlier.has_full_date())?);
            let new = old.with().day(when.bare_day()?).build().ok().filter(|new| *new >= today || old < today)?;
            When::on(new).merged(when.time_only())
        };
        moved().unwrap_or(when)
    }
}

impl Listener<'_> {
    /// Call `index` with `new` arguments in place of its own. `item` fills the params that have its fields' names.
    pub(super) fn with(&self, plan: &Plan, index: usize, new: Arguments, item: Option<&Value>) -> Option<Plan> {
        let (router, call) = (self.keeper.router, &plan.calls[index]);
        let tool = router.catalog.find(&call.tool).filter(|_| !new.is_empty() || item.is_some())?;
        let signature = &router.catalog[tool].signature;
        let begun = |name: &str| {
            plan.gaps.iter().find(|gap| gap.call == index && gap.param == name).and_then(|gap| gap.begun.as_deref())
        };
        let earlier = Earlier {
            signature,
            args: &call.args,
            now: self.analysis.context.present.now(),
            begun: signature.params.iter().map(|param| begun(&param.name)).collect(),
        };
        let count = |param: usize| new.iter().filter(|argument| argument.param == param).count();
        let mut arguments: Arguments =
            new.iter().map(|argument| earlier.complete(*argument, count(argument.param) == 1)).collect();

        // The day that answers "From when?" is only the start, as if it had not been said in a sentence.
        let asked = plan.gaps.first().and_then(|gap| signature.find(&gap.param).ok());
        if let Some(range) =
            signature.range.filter(|range| asked == Some(range.start) && !range.is_look_up && count(range.end) == 0)
        {
            let is_day = |start: &&mut Argument| {
                start.param == range.start && when_of(start.given).is_some_and(|when| when.is_one_day())
            };
            arguments.iter_mut().filter(is_day).for_each(|start| start.span = Span::default());
        }

        let moved = signature
            .range
            .filter(|range| count(range.start) > 0 && count(range.end) == 0 && self.moves_both_ends(*range, &new));
        // A tool may take its days as a range or from a list of periods. What is said one way replaces the other.
        let is_in_range = |param: usize| signature.range.is_some_and(|range| range.side_of(param).is_some());
        let lists_periods = |param: usize| {
            let first = signature.params[param].ty.list.and_then(|list| router.catalog.lists.ways(list).next());
            signature.range.is_some()
                && first.and_then(|(_, words)| read_when(words)).is_some_and(|when| when.is_period())
        };
        let is_replaced = |param: usize| {
            moved.is_some_and(|range| range.end == param)
                || is_in_range(param) && new.iter().any(|argument| lists_periods(argument.param))
                || lists_periods(param) && new.iter().any(|argument| is_in_range(argument.param))
        };
        for (at, param) in signature.params.iter().enumerate().filter(|(at, _)| count(*at) == 0 && !is_replaced(*at)) {
            let given = match (
                item.and_then(|item| item.get(&param.name)).filter(|field| !field.is_null()),
                call.args.get(&param.name),
            ) {
                (Some(field), _) => Some(Given::Json(field)),
                // The list that held it may have come with an earlier request.
                (_, Some(Value::String(value))) if param.ty.list.is_some() => Some(Given::Listed(value)),
                (_, value) => value.map(Given::Json).or(earlier.begun[at].map(Given::Text)),
            };
            arguments.extend(given.map(|given| Argument { param: at, given, span: Span::default() }));
        }
        let mut bound = bind(signature, &arguments, self.analysis).ok()?;
        if let Some(range) = moved {
            keep_length(&earlier, range, &new, &mut bound)?;
        }
        let mut plan = plan.clone();
        plan.set(index, BoundCall { bound, ..BoundCall::bare(tool, 1.0) }, router);
        plan.dangerous |= router.policies.is_dangerous(self.analysis.sentence.original);
        Some(plan)
    }

    /// "Make it Thursday" does, where "start on Thursday" leaves the end.
    fn moves_both_ends(&self, range: RangeParams, new: &[Argument]) -> bool {
        let is_marked = |start: &Argument| {
            !start.span.is_empty() && marked_side(&self.analysis.sentence, start.span) == Some(Side::Start)
        };
        !new.iter().any(|argument| argument.param == range.start && is_marked(argument))
    }
}

/// Gives the range that has a new start the length that it had. A look-up takes a new day or period as it is said.
fn keep_length(earlier: &Earlier, range: RangeParams, new: &[Argument], bound: &mut Bound) -> Option<()> {
    let (start, end) = (&earlier.signature.params[range.start], &earlier.signature.params[range.end]);
    let text = |args: &'_ Args, name: &str| args.get(name).and_then(Value::as_str).map(String::from);
    let (Some(old_start), Some(old_end)) = (text(earlier.args, &start.name), text(earlier.args, &end.name)) else {
        // An end that was given before the start stands.
        if let Some(given) = earlier.args.get(&end.name) {
            set(bound, earlier.signature, range.end, given.clone());
        }
        return Some(());
    };
    let is_period = new.iter().filter_map(|argument| when_of(argument.given)).any(|when| when.is_period());
    if bound.args.contains_key(&end.name) && (is_period || range.is_look_up) {
        return Some(());
    }
    let new_start = text(&bound.args, &start.name)?;
    let new_end = match start.ty.kind {
        Kind::Date => new_start
            .parse::<Date>()
            .ok()?
            .checked_add(old_end.parse::<Date>().ok()? - old_start.parse::<Date>().ok()?)
            .ok()?
            .to_string(),
        Kind::Time => (new_start.parse::<Time>().ok()?
            + old_end.parse::<Time>().ok()?.duration_since(old_start.parse().ok()?))
        .strftime("%T")
        .to_string(),
        _ => {
            let length = old_end.parse::<Timestamp>().ok()?.duration_since(old_start.parse().ok()?);
            let offset = jiff::fmt::temporal::Pieces::parse(&new_start).ok()?.to_numeric_offset()?;
            new_start.parse::<Timestamp>().ok()?.checked_add(length).ok()?.display_with_offset(offset).to_string()
        }
    };
    set(bound, earlier.signature, range.end, new_end.into());
    Some(())
}

/// Sets one argument, in the params' order.
fn set(bound: &mut Bound, signature: &Signature, param: usize, value: Value) {
    bound.missing.retain(|missing| *missing != param);
    bound.args.insert(signature.params[param].name.clone(), value);
    let in_order = signature.params.iter().filter_map(|param| bound.args.shift_remove_entry(&param.name));
    bound.args = in_order.collect();
}
