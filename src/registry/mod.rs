//! The registry as written: its files, their shape, and the problems found in them.

mod decode;
pub mod edit;
mod node;
mod policy_spec;
mod problem;
mod schema;
mod sources;
pub mod spec;

pub use decode::{At, Entries, Literal, decode};
pub use node::{Node, to_yaml};
pub use problem::{Place, Problem, Problems, Report, did_you_mean};
pub use schema::schema;
pub use sources::{Registry, Sources, read_yaml};
