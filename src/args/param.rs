//! What a tool takes. `params` and JSON Schema `parameters` both compile to this.

use serde_json::Value;

use super::Pattern;
use crate::grammar::ListId;
use crate::registry::spec::{Tense, Wording};
use crate::registry::{Place, Problem, did_you_mean};
use crate::values::{Reader, Side};

#[derive(Debug, Default)]
pub struct Signature {
    pub params: Vec<Param>,
    /// Which way its examples show its dates to lie, if they do.
    pub tense: Option<Tense>,
    pub range: Option<RangeParams>,
    /// Its times are for waking up, so that "at 5" is in the morning.
    pub wakes: bool,
    /// The JSON Schema that it was written as, as it may be shown, and what enforces its other keywords.
    pub schema: Option<(Value, jsonschema::Validator)>,
    /// Its schema says that it takes arguments besides its params.
    pub is_open: bool,
}

/// The two params that are a range's start and end.
#[derive(Clone, Copy, Debug)]
pub struct RangeParams {
    pub start: usize,
    pub end: usize,
    /// One day cannot be both, as in a stay or a move.
    pub ends_differ: bool,
    /// The tool only looks things up, so a period is meant whole and not as "some time in".
    pub is_look_up: bool,
}

impl RangeParams {
    pub fn side_of(self, param: usize) -> Option<Side> {
        [(self.start, Side::Start), (self.end, Side::End)]
            .into_iter()
            .find(|(own, _)| *own == param)
            .map(|(_, side)| side)
    }
}

impl Signature {
    /// The index of the param called `name`, or advice.
    pub fn find(&self, name: &str) -> Result<usize, String> {
        let names = || self.params.iter().map(|param| param.name.as_str());
        names().position(|other| other == name).ok_or_else(|| did_you_mean(name, names()))
    }

    /// The same for a name in the registry, which is `written` as a key, a group, a slot or a mark.
    pub fn require(&self, name: &str, written: &str, place: Place) -> Result<usize, Problem> {
        self.find(name)
            .map_err(|advice| Problem::error(place, format!("the {written} `{name}` names no param")).help(advice))
    }
}

#[derive(Debug, Default)]
pub struct Param {
    pub name: String,
    pub description: String,
    pub ty: Type,
    pub required: bool,
    /// As written, so that "today" is resolved for each request.
    pub default: Option<Value>,
    /// What the tool itself assumes when the argument is left out. It is never sent.
    pub receiver_default: Option<Value>,
    pub prefer: Option<Tense>,
    pub ask: Wording,
    pub secret: bool,
}

#[derive(Debug, Default)]
pub struct Type {
    pub kind: Kind,
    /// Where its values come from: a named list, or its own enum.
    pub list: Option<ListId>,
    /// An enum of numbers, which are read as numbers.
    pub choices: Vec<f64>,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    pub pattern: Option<Pattern>,
    /// Null is a value of it, and not the lack of one.
    pub nullable: bool,
}

#[derive(Debug, Default)]
pub enum Kind {
    #[default]
    String,
    Integer,
    Number,
    Boolean,
    Date,
    Time,
    Datetime,
    Duration,
    Recurrence,
    Email,
    Url,
    Array(Box<Type>),
    Object(Vec<Param>),
    /// A JSON Schema that names no single type.
    Any,
}

impl Type {
    /// The type of one item, for an array; itself otherwise.
    pub fn item(&self) -> &Self {
        if let Kind::Array(item) = &self.kind { item } else { self }
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, Kind::Array(_))
    }

    pub fn reader(&self) -> Option<Reader> {
        Some(match self.kind {
            Kind::Integer | Kind::Number => Reader::Number,
            Kind::Boolean => Reader::Boolean,
            Kind::Date | Kind::Time | Kind::Datetime => Reader::When,
            Kind::Duration => Reader::Duration,
            Kind::Recurrence => Reader::Recurrence,
            Kind::Email => Reader::Email,
            Kind::Url => Reader::Url,
            Kind::String | Kind::Array(_) | Kind::Object(_) | Kind::Any => return None,
        })
    }

    /// Whether its value is the user's own spelling: free text, or an id.
    pub fn is_text(&self) -> bool {
        self.item().list.is_none() && self.item().reader().is_none()
    }

    /// Whether any words could be its value.
    pub fn is_free_text(&self) -> bool {
        self.is_text() && !self.item().pattern.as_ref().is_some_and(Pattern::finds_spans)
    }

    /// Whether the same words could be a value of both.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.list, self.reader(), self.pattern.as_ref().map(Pattern::as_str))
            == (other.list, other.reader(), other.pattern.as_ref().map(Pattern::as_str))
    }

    pub fn is_quantity(&self) -> bool {
        matches!(self.item().kind, Kind::Integer | Kind::Number | Kind::Duration)
    }
}

impl Kind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Date => "date",
            Self::Time => "time",
            Self::Datetime => "datetime",
            Self::Duration => "duration",
            Self::Recurrence => "recurrence",
            Self::Email => "email",
            Self::Url => "url",
            Self::Array(_) => "array",
            Self::Object(_) => "object",
            Self::Any => "value",
        }
    }
}
