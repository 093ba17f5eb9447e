//! Tests that need a real server or model. `tests/servers/run` fetches them and runs these.

mod encoder;
mod llama;
mod redis;
#[path = "../support/mod.rs"]
mod support;

use std::process::Child;

/// A path that `tests/servers/run` provides.
fn provided(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set; run these tests through tests/servers/run"))
}

fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
