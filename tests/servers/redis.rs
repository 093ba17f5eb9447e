use std::net::TcpStream;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::stores::{TRAVEL, keeps_its_promises, say};
use crate::support::{Daemon, Folder, Ran, eventually, released, summary};
use crate::{Server, free_port};

const DURABLE: &str = "--appendonly yes";

/// A server's port and files, which outlast the server.
struct Redis(u16, Folder);

impl Redis {
    fn new() -> Self {
        Self(free_port(), Folder::empty())
    }

    fn start(&self, flags: &str) -> Server {
        let mut command = Command::new("redis-server");
        command.args(["--bind", "127.0.0.1", "--port", &self.0.to_string(), "--save", ""]);
        command.args(["--requirepass", "hunter22", "--masterauth", "hunter22"]).args(flags.split_whitespace());
        let server = Server(
            command.current_dir(self.1.path("")).stdout(Stdio::null()).spawn().expect("redis-server is installed"),
        );
        eventually("Redis answers", || {
            TcpStream::connect(("127.0.0.1", self.0)).is_ok() && self.send(&["PING"]) == "PONG"
        });
        server
    }

    fn send(&self, words: &[&str]) -> String {
        let mut command = Command::new("redis-cli");
        command.args(["-p", &self.0.to_string(), "-a", "hunter22"]).args(words);
        Ran::from(command.output().unwrap()).out.trim().into()
    }

    fn url(&self) -> String {
        format!("redis://:hunter22@127.0.0.1:{}", self.0)
    }
}

fn bookings(daemon: &Daemon) -> usize {
    daemon.folder.read("bookings").lines().count()
}

#[test]
fn redis_keeps_the_promises_of_a_store() {
    let redis = Redis::new();
    let _server = redis.start(DURABLE);
    keeps_its_promises(&redis.url());
}

#[test]
fn a_lost_redis_is_a_clear_error_and_routing_goes_on() {
    let redis = Redis::new();
    let (server, daemon) = (redis.start(DURABLE), Folder::with(TRAVEL).serve(&["--state", &redis.url()]));
    say(&daemon, "c", "book A1 tomorrow");
    drop(server);
    let (reply, (status, health)) = (say(&daemon, "c", "yes"), daemon.http("GET", "/healthz", ""));
    assert_eq!(summary(&reply), "error store_unavailable");
    assert!(status == 200 && health.contains(r#""store":"down""#), "{health}");
    assert!(bookings(&daemon) == 0 && !(reply.to_string() + &daemon.folder.read("log")).contains("hunter22"));
    daemon.expect(&[("flights tomorrow", "search day=2027-01-05")]);
    let late_starter = Folder::with(TRAVEL).serve(&["--state", &redis.url()]);
    let _server = redis.start(DURABLE);
    for daemon in [daemon, late_starter] {
        assert_eq!(say(&daemon, "c", "flights")["status"], "needs_args");
        assert!(daemon.http("GET", "/healthz", "").1.contains(r#""store":"ok""#));
    }
}

#[test]
fn a_redis_that_is_unfit_stops_the_start_with_the_cause() {
    for (flags, password, cause) in [
        ("", "hunter22", "--state-may-forget"),
        ("--appendonly yes --maxmemory 10mb --maxmemory-policy allkeys-lru", "hunter22", "evicts keys"),
        ("--appendonly yes --cluster-enabled yes --cluster-port 0", "hunter22", "cluster"),
        (DURABLE, "hunter23", "password"),
    ] {
        let redis = Redis::new();
        let _server = redis.start(&flags.replace("port 0", &format!("port {}", free_port())));
        let serve = format!("timeout 20 intentd serve --state {}", redis.url().replace("hunter22", password));
        let ran = Ran::from(Folder::with(TRAVEL).shell(&serve).output().unwrap());
        assert!(ran.code == Some(1) && ran.err.contains(cause) && !ran.err.contains("hunter2"), "{}", ran.err);
    }
}

#[test]
fn a_crash_of_redis_repeats_no_keyed_call() {
    let redis = Redis::new();
    let (server, daemon) = (redis.start(DURABLE), Folder::with(TRAVEL).serve(&["--state", &redis.url()]));
    let keyed = json!({"op": "call", "tool": "book", "args": {"flight": "K1", "day": "2027-01-05"}, "confirmed": true, "idempotency_key": "k"});
    let first = daemon.ask(keyed.clone());
    drop(server);
    let _server = redis.start(DURABLE);
    assert_eq!((daemon.ask(keyed), bookings(&daemon)), (first, 1));
}

#[test]
fn a_confirmation_that_a_snapshot_brings_back_is_asked_again() {
    let redis = Redis::new();
    let (server, daemon) =
        (redis.start(""), Folder::with(TRAVEL).serve(&["--state", &redis.url(), "--state-may-forget"]));
    say(&daemon, "c", "book A1 tomorrow");
    assert_eq!(redis.send(&["SAVE"]), "OK");
    assert_eq!(say(&daemon, "c", "yes")["status"], "done");
    drop(server);
    let _server = redis.start("");
    assert_eq!((&say(&daemon, "c", "yes")["status"], bookings(&daemon)), (&json!("needs_confirmation"), 1));
}

#[test]
fn a_failover_is_followed() {
    let (old, new) = (Redis::new(), Redis::new());
    let _servers = [old.start("--repl-diskless-sync-delay 0"), new.start(&format!("--replicaof 127.0.0.1 {}", old.0))];
    eventually("the replica is in step", || old.send(&["INFO"]).contains("state=online"));
    let daemon = Folder::with(TRAVEL).serve(&["--state", &old.url(), "--state-may-forget"]);
    say(&daemon, "c", "flights");
    assert_eq!(old.send(&["FAILOVER"]), "OK");
    eventually("the roles change", || {
        new.send(&["ROLE"]).starts_with("master") && old.send(&["INFO"]).contains("no-failover")
    });
    assert_eq!(summary(&say(&daemon, "c", "tomorrow")), "done search day=2027-01-05");
}

#[test]
fn tls_is_spoken_to_a_trusted_server_alone() {
    let (redis, port) = (Redis::new(), free_port());
    let certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=localhost \
        -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE";
    assert!(redis.1.shell(certify).output().unwrap().status.success());
    let _server = redis
        .start(&format!("{DURABLE} --tls-port {port} --tls-cert-file cert --tls-key-file key --tls-auth-clients no"));
    let (folder, state) = (Folder::with(TRAVEL), format!("--state rediss://:hunter22@localhost:{port}"));
    let run = |script: String| Ran::from(folder.shell(&script).output().unwrap());
    let trusting = run(format!("echo flights | SSL_CERT_FILE={} intentd chat {state}", redis.1.path("cert").display()));
    assert!(redis.send(&["KEYS", "*"]).contains("chat-"), "{}{}", trusting.out, trusting.err);
    let wary = run(format!("timeout 20 intentd serve {state}"));
    assert!(wary.code == Some(1) && wary.err.contains("certificate"), "{}", wary.err);
}

#[test]
fn what_the_first_release_stored_goes_on() {
    let (redis, sample) = (Redis::new(), Folder::empty());
    let _server = redis.start(DURABLE);
    released::copy_into(&sample);
    let database = rusqlite::Connection::open(sample.path("state/state.db")).unwrap();
    let mut entries = database.prepare("SELECT 'intentd:' || key, value FROM entries").unwrap();
    for entry in entries.query_map([], |row| <(String, String)>::try_from(row)).unwrap() {
        let (key, value) = entry.unwrap();
        redis.send(&["SET", &key, &value]);
    }
    released::goes_on_from_what_was_stored(&Folder::with(&released::registry()).serve(&["--state", &redis.url()]));
}
