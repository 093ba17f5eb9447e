//! intentd turns a sentence into validated tool calls, using the cheapest tier that is sure.
//!
//! ```
//! use intentd::api::{Request, Status};
//! use intentd::service::{Service, StatePlace};
//!
//! # #[tokio::main]
//! # async fn main() -> anyhow::Result<()> {
//! let registry = std::path::Path::new("registry.yaml");
//! let (service, _warnings) = Service::open(registry, StatePlace::new(registry, None))?;
//! let reply = service.ask(Request::route("set a timer for ten minutes")).await;
//!
//! assert_eq!(reply.status, Status::Ready);
//! assert_eq!(reply.calls[0].to_string(), "timer.start length:600");
//! # Ok(())
//! # }
//! ```
//!
//! [`service`] and [`api`] are the library's interface. `docs/architecture.md` maps the rest.

pub mod analysis;
pub mod api;
pub mod args;
pub mod catalog;
pub mod conversation;
pub mod daemon;
pub mod eval;
pub mod execute;
pub mod files;
pub mod grammar;
pub mod import;
pub mod judge;
pub mod learn;
mod outbound;
pub mod registry;
pub mod router;
pub mod service;
mod store;
pub mod text;
pub mod tiers;
pub mod values;
