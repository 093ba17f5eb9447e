//! Requests and replies, the same through every door.

mod fault;
mod openapi;
mod query;
mod reply;
mod request;

pub use fault::{ErrorCode, Fault};
pub use openapi::openapi;
pub use reply::{Call, Reply, Status, wire_name};
pub use request::{HostResult, LARGEST_REQUEST, Op, Request, Roles};
