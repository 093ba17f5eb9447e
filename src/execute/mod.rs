//! Runs one call under its tool's policy.

mod audit;
mod command;
mod failure;
mod http;
mod policy;
mod runner;
mod template;

pub use audit::{Audit, Entry};
pub use command::bare_command;
pub use failure::{Failure, FailureCode};
pub use policy::{Policies, Policy, RateLimit};
pub use runner::{Output, Runner, read_output};
pub use template::Scene;
