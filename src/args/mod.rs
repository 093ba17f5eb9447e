//! From words or JSON to validated arguments. Every tier's call ends in [`bind`].

mod bind;
mod convert;
mod dates;
mod fill;
mod json_schema;
mod mention;
mod param;
mod pattern;
mod range;
mod regroup;
mod secret;
mod tense;

pub use bind::{Args, Argument, Arguments, Bound, Given, Invalid, bind};
pub use convert::{as_text, convert};
pub use dates::{DATETIME, is_range, read_when, when_of};
pub use fill::fill_unique;
pub use json_schema::{json_schema, outline_json_schema, plain_json_schema, strict_json_schema};
pub use mention::{Mention, mentions, mentions_of};
pub use param::{Kind, Param, RangeParams, Signature, Type};
pub use pattern::Pattern;
pub use range::{counts_time, fill_range, is_listed_period, marked_side};
pub use regroup::regroup_dates;
pub use secret::{MASK, MaskedArgs};
