//! Runs one call under its tool's policy.

mod audit;
mod breakers;
mod command;
mod failure;
mod http;
mod mcp;
mod policy;
mod runner;
mod secrets;
mod template;
mod warden;

pub use audit::{Audit, Entry};
pub use breakers::Breakers;
pub use failure::{Failure, FailureCode};
pub use mcp::{Hub, Servers};
pub use policy::{Policies, Policy, RateLimit};
pub use runner::{Output, Runner, Setting};
pub use secrets::Secrets;
pub use template::Scene;
