//! What reaching a model, a tool's API and an MCP server have in common.

mod breaker;
mod http;

pub use breaker::{Breaker, backoff};
pub use http::{cause, client, read_bounded, retry_after};
