//! The registry as written: its files, their shape, and the problems found in them.

mod decode;
mod node;
mod problem;
mod sources;
pub mod spec;

pub use decode::{At, Entries, Literal, decode};
pub use node::Node;
pub use problem::{Place, Problem, Problems, Report, did_you_mean};
pub use sources::{Registry, Source, Sources};
