//! Routes a sentence inside your own process: `cargo run --example route -- "set a timer for ten minutes"`.

use std::path::Path;

use intentd::api::{Request, Status};
use intentd::service::{Service, StatePlace};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let sentence = std::env::args().skip(1).collect::<Vec<_>>().join(" ");
    let registry = Path::new("registry.yaml");
    let (service, _warnings) = Service::open(registry, StatePlace::new(registry, None))?;
    let reply = service.ask(Request::route(&sentence)).await;
    match reply.status {
        Status::Ready => reply.calls.iter().for_each(|call| println!("{call}")),
        status => println!("no call: {status:?}"),
    }
    Ok(())
}
