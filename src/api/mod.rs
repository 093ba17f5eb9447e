//! Requests and replies, the same through every door.

mod openapi;
mod reply;
mod request;

pub use openapi::openapi;
pub use reply::{Call, ErrorCode, Fault, Reply, Status, wire_name};
pub use request::{HostResult, LARGEST_REQUEST, Op, Request, Roles};
