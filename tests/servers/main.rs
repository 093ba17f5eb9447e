//! Tests that need a real server or model. `tests/servers/run` fetches them and runs these.

mod clients;
mod console;
mod encoder;
mod frameworks;
mod llama;
mod redis;
#[path = "../support/mod.rs"]
mod support;

use std::process::Child;

use support::free_port;

/// A path that `tests/servers/run` provides.
fn provided(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set; run these tests through tests/servers/run"))
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
