//! `intentd mcp`, spoken to line by line.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Folder;

#[test]
fn names_are_as_the_spec_advises_and_a_subscriber_hears_of_changes() {
    let tools = "tools:\n  - {name: 打开/灯, run: {reply: lit}}\n";
    let folder = Folder::with(tools);
    let mut server = folder.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut messages = output.lines().map(|line| line.unwrap().parse::<Value>().unwrap());
    let mut send = |id: u32, method: &str, mut params: Value| {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})).unwrap();
    };

    send(1, "tools/list", json!({}));
    let listed = messages.next().unwrap()["result"]["tools"][0].take();
    assert!(listed["name"].as_str().unwrap().chars().all(|c| c.is_ascii_alphanumeric() || c == '_'), "{listed}");
    assert_eq!(listed["title"], "打开/灯");
    send(2, "tools/call", json!({"name": listed["name"]}));
    assert_eq!(messages.next().unwrap()["result"]["content"][0]["text"], "lit");

    send(3, "subscriptions/listen", json!({"notifications": {"toolsListChanged": true}}));
    assert_eq!(messages.next().unwrap()["method"], "notifications/subscriptions/acknowledged");
    folder.write("registry.yaml", format!("{tools}  - {{name: other}}\n"));
    assert_eq!(messages.next().unwrap()["method"], "notifications/tools/list_changed");
    server.kill().unwrap();
    server.wait().unwrap();
}
