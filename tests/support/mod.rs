//! Scratch folders, daemons and connections.
#![allow(dead_code, reason = "each test binary uses a part")]

pub mod model;
pub mod released;
pub mod stores;

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A Monday.
pub const NOW: &str = "2027-01-04T09:00:00+08:00";
pub const KEY: &str = "sk-secret-0123456789";
pub const VARIABLE: &str = "zq-var";
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn shipped() -> String {
    std::fs::read_to_string(Path::new(ROOT).join("registry.yaml")).unwrap()
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

pub struct Folder(pub TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(registry: &str) -> Self {
        let folder = Self::empty();
        folder.write("registry.yaml", registry);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Each line of the audit log.
    pub fn audit(&self) -> Vec<Value> {
        self.read("state/audit.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(env!("CARGO_BIN_EXE_intentd"), arguments)
    }

    /// A script that finds `intentd` on its path.
    pub fn shell(&self, script: &str) -> Command {
        let folder = Path::new(env!("CARGO_BIN_EXE_intentd")).parent().unwrap();
        let mut command = self.program("bash", &["-c", script]);
        command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        command
    }

    fn program(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path()).env("TZ", "Asia/Shanghai").env("TEST_KEY", KEY);
        command.env("TEST_VARIABLE", VARIABLE);
        command.env("INTENTD_STATE", self.path("state")).env("XDG_STATE_HOME", self.path("home"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &[&str], input: &str) -> Ran {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    pub fn serve(self, flags: &[&str]) -> Daemon {
        let flags: Vec<_> = flags.iter().map(|flag| flag.to_string()).collect();
        Daemon { child: spawn(&self, &flags), folder: self, flags }
    }
}

fn spawn(folder: &Folder, flags: &[String]) -> Child {
    let log = std::fs::File::create(folder.path("log")).unwrap();
    let mut child = folder.command(&["serve"]).args(flags).stderr(log).spawn().unwrap();
    eventually("the daemon listens", || {
        assert!(child.try_wait().unwrap().is_none(), "{}", folder.read("log"));
        UnixStream::connect(folder.path("intentd.sock")).is_ok()
    });
    child
}

pub struct Daemon {
    pub child: Child,
    pub folder: Folder,
    flags: Vec<String>,
}

impl Daemon {
    pub fn start(registry: &str) -> Self {
        Folder::with(registry).serve(&[])
    }

    /// A daemon on TCP, its address and its token.
    pub fn listening(registry: &str) -> (Self, String, String) {
        let address = format!("127.0.0.1:{}", free_port());
        let daemon = Folder::with(registry).serve(&["--listen", &address]);
        let token = || daemon.folder.read("state/token").trim().to_owned();
        eventually("TCP is served", || std::net::TcpStream::connect(&address).is_ok() && !token().is_empty());
        let token = token();
        (daemon, address, token)
    }

    /// `kill -9`, and a new start.
    pub fn crash(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
        self.child = spawn(&self.folder, &self.flags);
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn connect(&self) -> Connection {
        let stream = UnixStream::connect(self.folder.path("intentd.sock")).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        Connection(BufReader::new(stream))
    }

    pub fn ask(&self, request: Value) -> Value {
        self.connect().ask(request)
    }

    pub fn call(&self, tool: &str, args: Value) -> Value {
        self.ask(json!({"op": "call", "tool": tool, "args": args, "user": "ann"}))
    }

    pub fn route(&self, text: &str) -> Value {
        self.ask(json!({"text": text, "now": NOW}))
    }

    pub fn http(&self, method: &str, path: &str, body: &str) -> (u16, String) {
        let (status, _, body) =
            http(self.connect().0.into_inner(), &format!("{method} {path} HTTP/1.1\r\nHost: intentd"), body);
        (status, body)
    }

    /// Checks each sentence's [`summary`]. An expectation of `-` is no call, and no error.
    #[track_caller]
    pub fn expect(&self, cases: &[(&str, &str)]) {
        let got = cases.iter().map(|(text, right)| (text, right, self.route(text)));
        let wrong = got.filter(|(_, right, reply)| {
            if **right == "-" {
                !["no_match", "needs_args", "ambiguous"].contains(&reply["status"].as_str().unwrap())
            } else {
                summary(reply) != **right
            }
        });
        let wrong: Vec<_> = wrong
            .map(|(text, right, reply)| format!("{text}\n  right: {right}\n  got:   {}", summary(&reply)))
            .collect();
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The status, head and body of the response.
pub fn http(mut stream: impl Read + Write, head: &str, body: &str) -> (u16, String, String) {
    write!(stream, "{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (head[9..12].parse().unwrap(), head.into(), body.into())
}

/// A reply on one line: `tool key=value; tool` when ready, and otherwise its status first.
pub fn summary(reply: &Value) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let call = |call: &Value| {
        let args = call["args"].as_object().unwrap().iter().map(|(name, value)| format!(" {name}={}", plain(value)));
        plain(&call["tool"]) + &args.collect::<String>()
    };
    let calls = reply["calls"].as_array().unwrap().iter().map(call).collect::<Vec<_>>().join("; ");
    match reply["status"].as_str().unwrap() {
        "ready" => calls,
        "no_match" => format!("no_match {}", plain(&reply["reason"])),
        "error" => format!("error {}", plain(&reply["error"]["code"])),
        status => format!("{status} {calls}").trim().into(),
    }
}

/// The first call's result, or the code of its error.
pub fn outcome(reply: &Value) -> Value {
    let call = &reply["calls"][0];
    if call["error"].is_null() { call["result"].clone() } else { call["error"]["code"].clone() }
}

/// Whether the process whose id is in `file` has ended.
pub fn has_ended(folder: &Folder, file: &str) -> bool {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", folder.read(file).trim()));
    !stat.is_ok_and(|stat| !stat.contains(") Z"))
}

pub struct Connection(pub BufReader<UnixStream>);

impl Connection {
    pub fn send(&mut self, request: Value) {
        self.send_bytes(format!("{request}\n").as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.0.get_mut().write_all(bytes).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn ask(&mut self, request: Value) -> Value {
        self.send(request);
        self.receive()
    }
}
