//! From words or JSON to validated arguments. Every tier's proposal ends in [`bind`].

mod bind;
mod convert;
mod dates;
mod fill;
mod json_schema;
mod param;
mod utterance;

pub use bind::{Args, Argument, Arguments, Bound, Given, Invalid, bind};
pub use convert::{as_text, convert};
pub use fill::{Mention, fill_unique, mentions, read_when, regroup_dates};
pub use json_schema::{json_schema, strict_json_schema};
pub use param::{Kind, Param, Signature, Type};
pub use utterance::{Context, Utterance};
