//! Runs one call under its tool's policy.

mod audit;
mod command;
mod failure;
mod http;
mod mcp;
mod policy;
mod runner;
mod template;

pub use audit::{Audit, Entry};
pub use failure::{Failure, FailureCode};
pub use mcp::Hub;
pub use policy::{Policies, Policy, RateLimit};
pub use runner::{Output, Runner};
pub use template::Scene;
