//! TCP and systemd.

use std::net::TcpStream;
use std::os::unix::net::{UnixDatagram, UnixListener, UnixStream};

use crate::support::{Daemon, Folder, KEY, http};

const TOOLS: &str = "tools:
  - {name: timer.set, params: {length: {type: duration, required: true}}, templates: ['timer for {length}']}
  - {name: wipe, templates: [wipe it all], confirm: true}
  - {name: audit, templates: [run the audit], allow: [admin]}
";

#[test]
fn tcp_needs_a_token_which_may_fix_the_role() {
    let (_daemon, address, token) = Daemon::listening(&format!("tokens: [{{env: TEST_KEY, role: guest}}]\n{TOOLS}"));
    let send = |line: &str, headers: &str| {
        let head = format!("{line} HTTP/1.1\r\nHost: {address}{headers}");
        http(TcpStream::connect(&address).unwrap(), &head, r#"{"text": "run the audit", "role": "admin"}"#)
    };
    let host = format!("\r\nAuthorization: Bearer {token}");
    assert_eq!(send("GET /healthz", "").0, 200);
    for line in ["POST /v1/route", "GET /metrics", "GET /v1/tools", "GET /", "POST /v1/chat/completions"] {
        assert_eq!((send(line, "").0, send(line, "\r\nAuthorization: Bearer wrong").0), (401, 401), "{line}");
    }
    assert!(send("POST /v1/route", &host).2.contains("\"ready\""));
    assert_eq!(send("POST /v1/route", &format!("{host}\r\nOrigin: https://example.com")).0, 403);
    assert!(!send("POST /v1/route", &format!("\r\nAuthorization: Bearer {KEY}")).2.contains("\"ready\""));
}

#[test]
fn takes_its_socket_from_systemd_and_reports_readiness() {
    let folder = Folder::with(TOOLS);
    let (listener, notices) =
        (UnixListener::bind(folder.path("given.sock")).unwrap(), UnixDatagram::bind(folder.path("notify")).unwrap());
    let script = "LISTEN_PID=$$ LISTEN_FDS=1 exec \"$0\" serve 3<&0 </dev/null";
    let mut command = folder.shell(script);
    let mut child = command
        .arg(env!("CARGO_BIN_EXE_intentd"))
        .env("NOTIFY_SOCKET", folder.path("notify"))
        .stdin(std::os::fd::OwnedFd::from(listener))
        .spawn()
        .unwrap();
    let mut notice = [0; 64];
    notices.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
    notices.recv(&mut notice).unwrap();
    let health =
        http(UnixStream::connect(folder.path("given.sock")).unwrap(), "GET /healthz HTTP/1.1\r\nHost: intentd", "");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(notice.starts_with(b"READY=1") && health.0 == 200);
}
