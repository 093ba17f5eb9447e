use std::net::TcpStream;
use std::process::{Command, Stdio};

use crate::support::stores::{TRAVEL, keeps_its_promises, say};
use crate::support::{Folder, eventually, summary};
use crate::{Server, free_port};

fn redis(port: u16) -> Server {
    let flags = ["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", "", "--requirepass", "hunter22"];
    let server = Server(
        Command::new("redis-server").args(flags).stdout(Stdio::null()).spawn().expect("redis-server is installed"),
    );
    eventually("Redis listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    server
}

#[test]
fn redis_keeps_the_promises_of_a_store() {
    let port = free_port();
    let _server = redis(port);
    keeps_its_promises(&format!("redis://:hunter22@127.0.0.1:{port}"));
}

#[test]
fn a_lost_redis_is_a_clear_error_and_routing_goes_on() {
    let port = free_port();
    let (server, daemon) =
        (redis(port), Folder::with(TRAVEL).serve(&["--state", &format!("redis://:hunter22@127.0.0.1:{port}")]));
    say(&daemon, "c", "book A1 tomorrow");
    drop(server);
    let reply = say(&daemon, "c", "yes");
    assert_eq!(summary(&reply), "error store_unavailable");
    assert!(
        daemon.folder.read("bookings").is_empty()
            && !(reply.to_string() + &daemon.folder.read("log")).contains("hunter22")
    );
    daemon.expect(&[("flights tomorrow", "search day=2027-01-05")]);
    let _server = redis(port);
    eventually("it is back", || say(&daemon, "c", "flights")["status"] == "needs_args");
}
