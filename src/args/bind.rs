//! The one binder: turns what a tier proposes into a call's arguments, or says what is wrong.

use std::borrow::Cow;
use std::fmt;

use serde_json::{Map, Value};

use super::convert::{convert, from_member, from_text, from_value};
use super::{Kind, Param, Signature, Type, dates};
use crate::analysis::Analysis;
use crate::text::{Cues, Span};
use crate::values;

pub type Args = Map<String, Value>;
pub type Arguments<'a> = Vec<Argument<'a>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Argument<'a> {
    pub param: usize,
    pub given: Given<'a>,
    /// Where the sentence says it; empty if it does not.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Given<'a> {
    Text(&'a str),
    /// A value of the param's own list.
    Listed(&'a str),
    /// A number, duration or date as the analysis read it, and its words.
    Typed(values::Value, &'a str),
    Json(&'a Value),
}

impl<'a> Argument<'a> {
    /// The words of `span`, as the user wrote them.
    pub fn words(param: usize, span: Span, analysis: &Analysis<'a>) -> Self {
        Self { param, given: Given::Text(analysis.sentence.written(span)), span }
    }

    /// The same, read as a value of `ty`.
    pub fn typed(param: usize, ty: &Type, span: Span, analysis: &Analysis<'a>) -> Self {
        let reader = ty.reader().filter(|_| ty.list.is_none() && !matches!(ty.kind, Kind::Email | Kind::Url));
        let given = |value| Given::Typed(value, analysis.sentence.written(span));
        let given = reader.and_then(|reader| analysis.read(reader, span)).map(given);
        given.map_or_else(|| Self::words(param, span, analysis), |given| Self { param, given, span })
    }

    pub fn json(param: usize, value: &'a Value) -> Self {
        Self { param, given: Given::Json(value), span: Span::default() }
    }

    pub fn text(&self) -> Option<&'a str> {
        match self.given {
            Given::Text(text) | Given::Listed(text) | Given::Typed(_, text) => Some(text),
            Given::Json(value) => value.as_str(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bound {
    pub args: Args,
    /// Params to ask for: required and absent, or begun and not finished.
    pub missing: Vec<usize>,
    /// What is known of a date that still lacks a part: its day, or its week or month.
    pub begun: Vec<(usize, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Invalid {
    Wrong(String),
    /// The words stand for each of these list values.
    Ambiguous(Vec<String>),
    /// A date or time with a part missing, and its day if that is known.
    Incomplete(Option<String>),
}

impl Invalid {
    /// The same, said of `param`. The cause would quote a secret, or the values that one may have.
    pub fn of(self, param: &Param) -> Self {
        match self {
            Self::Wrong(_) | Self::Ambiguous(_) if param.holds_secret() => {
                Self::Wrong(format!("{}: it is not valid, and is secret, so it is not shown", param.name))
            }
            Self::Wrong(cause) => Self::Wrong(format!("{}: {cause}", param.name)),
            other => other,
        }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Wrong(cause) => formatter.write_str(cause),
            Self::Ambiguous(values) => write!(formatter, "it could be any of: {}", values.join(", ")),
            Self::Incomplete(_) => formatter.write_str("a part of the date or time is missing or unclear"),
        }
    }
}

pub fn bind(signature: &Signature, arguments: &[Argument], analysis: &Analysis) -> Result<Bound, Invalid> {
    let (params, context) = (&signature.params, analysis.context);
    let sayings = dates::gather(signature, arguments, &analysis.sentence)?;
    let mut bound = Bound::default();
    for (index, param) in params.iter().enumerate() {
        let is_said = || {
            arguments.iter().any(|argument| argument.param == index) || sayings.iter().any(|said| said.param == index)
        };
        if !param.required && param.default.is_none() && !is_said() {
            continue;
        }
        let given = match sayings.iter().find(|said| said.param == index) {
            Some(said) => Some(dates::resolve_said(signature, said, &sayings, analysis)),
            None => {
                let own = arguments.iter().filter(|argument| argument.param == index);
                let values = own.map(|argument| match argument.given {
                    Given::Text(text) if param.ty.is_free_text() && !argument.span.is_empty() => {
                        from_text(&param.ty, &with_closing_marks(param, text, argument.span, analysis), context)
                    }
                    Given::Text(text) => match param.ty.item().pattern.as_ref().filter(|_| !argument.span.is_empty()) {
                        Some(pattern) if pattern.is_exceeded_by(text) && pattern.is_match(text) => {
                            Err(Invalid::Wrong(format!("`{text:.80}` is more than a match of {pattern}")))
                        }
                        Some(pattern) => from_text(&param.ty, &pattern.recased(text), context),
                        None => from_text(&param.ty, text, context),
                    },
                    Given::Typed(value, text) => from_value(&param.ty, value, text, context),
                    Given::Listed(text) if param.ty.is_array() => {
                        from_member(param.ty.item(), text, context).map(|item| vec![item].into())
                    }
                    Given::Listed(text) => from_member(&param.ty, text, context),
                    Given::Json(Value::Null) if param.ty.nullable => Ok(Value::Null),
                    Given::Json(value) => convert(&param.ty, value, context),
                });
                values.reduce(|first, second| join(first?, second?))
            }
        };
        match given.or_else(|| param.default.as_ref().map(|default| convert(&param.ty, default, context))) {
            Some(Ok(value)) => drop(bound.args.insert(param.name.clone(), value)),
            Some(Err(Invalid::Incomplete(day))) => {
                bound.missing.push(index);
                // A period has no day, and reads back the same from its own words.
                let mut own = arguments.iter().filter(|argument| argument.param == index);
                let words = own.find(|argument| dates::when_of(argument.given).is_some_and(|when| when.is_period()));
                bound.begun.extend(day.or_else(|| Some(words?.text()?.into())).map(|day| (index, day)));
            }
            Some(Err(invalid)) => return Err(invalid.of(param)),
            None => bound.missing.extend(param.required.then_some(index)),
        }
    }
    dates::check_order(signature, &sayings, &bound.args)?;
    bound.validate(signature)?;
    Ok(bound)
}

impl Bound {
    /// Holds complete arguments to the rest of their JSON Schema.
    pub fn validate(&self, signature: &Signature) -> Result<(), Invalid> {
        let Some((_, validator)) = signature.schema.as_ref().filter(|_| self.missing.is_empty()) else { return Ok(()) };
        validator.validate(&Value::Object(self.args.clone())).map_err(|error| {
            let cause = if signature.has_secrets() { error.masked().to_string() } else { error.to_string() };
            Invalid::Wrong(format!("{cause} at `{}`", error.instance_path()))
        })
    }
}

/// The "!" that ends a password is part of it, and so is the "?" of a message that is dictated after a colon.
fn with_closing_marks<'t>(param: &Param, text: &'t str, span: Span, analysis: &Analysis) -> Cow<'t, str> {
    let sentence = &analysis.sentence;
    let is_dictated = || {
        // The mark after "could you tell Bob: I am late?" is the request's.
        let is_asked_for =
            || analysis.clauses()[0].opening.intersects(Cues::PERMISSION | Cues::REQUEST) && !sentence.is_han(0);
        span.start > 0 && sentence.tokens[span.start - 1].is(':') && !param.ty.is_array() && !is_asked_for()
    };
    let marks = match () {
        () if text != sentence.written(span) => "",
        () if param.secret => "!?;:",
        () if is_dictated() => "?？",
        () => "",
    };
    let rest = &sentence.original[sentence.origin(span).end..];
    match &rest[..rest.len() - rest.trim_start_matches(|c| marks.contains(c)).len()] {
        "" => text.into(),
        marks => [text, marks].concat().into(),
    }
}

/// Two values for one param.
fn join(first: Value, second: Value) -> Result<Value, Invalid> {
    match (first, second) {
        (Value::Array(first), Value::Array(second)) => Ok([first, second].concat().into()),
        (first, second) if first == second => Ok(first),
        (first, second) => Err(Invalid::Wrong(format!("it is given twice, as {first} and {second}"))),
    }
}
