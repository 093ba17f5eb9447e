//! Other people's clients and servers: the OpenAI and MCP SDKs, an MCP server, Node and Chromium.

use std::process::Command;

use serde_json::json;

use crate::support::model::{Act, Mock, says};
use crate::support::{Daemon, Folder, ROOT, Ran, eventually, free_port, shipped};
use crate::{Server, provided};

#[track_caller]
fn output(command: &mut Command) -> String {
    let ran = Ran::from(command.output().unwrap());
    assert_eq!(ran.code, Some(0), "{}{}", ran.out, ran.err);
    ran.out
}

#[test]
fn the_openai_package_changes_only_its_base_url() {
    let event = |word: &str| format!("data: {}\n\n", json!({"choices": [{"index": 0, "delta": {"content": word}}]}));
    let stream =
        Act::Send(200, "Content-Type: text/event-stream\r\n".into(), event("Ve") + &event("ry") + "data: [DONE]\n\n");
    let model = Mock::playing(vec![says("Fine"), stream]);
    let (_daemon, address, token) = Daemon::listening(&(shipped() + &model.block("")));
    let mut script = Command::new(provided("TEST_PYTHON"));
    script
        .arg(format!("{ROOT}/tests/servers/clients/openai_client.py"))
        .env("OPENAI_BASE_URL", format!("http://{address}/v1"))
        .env("OPENAI_API_KEY", token);
    assert_eq!(output(&mut script), "timer_start {\"length\":600}\ntimer_start {\"length\":300}\nFine\nVery\n");
    assert_eq!(model.seen().len(), 2);
}

#[test]
fn the_mcp_sdk_uses_the_registry() {
    let script = format!("'{}' '{ROOT}/tests/servers/clients/mcp_client.py' intentd", provided("TEST_PYTHON"));
    assert_eq!(output(&mut Folder::with(&shipped()).shell(&script)), "passed\n");
}

#[test]
fn a_published_mcp_server_is_routed_to_and_restarted() {
    let command = json!(["sh", "-c", "echo $$ > pid; exec \"$0\" -m mcp_server_time", provided("TEST_PYTHON")]);
    let registry = format!(
        "mcp_servers: {{time: {{command: {command}}}}}\ntools: [{{name: time.get_current_time, confirm: false, templates: ['time in {{timezone}}']}}]"
    );
    let daemon = Daemon::start(&registry);
    let tells_the_time =
        || daemon.ask(json!({"op": "run", "text": "time in Asia/Tokyo"})).to_string().contains("+09:00");
    eventually("the server answers", tells_the_time);
    let args = json!({"source_timezone": "UTC", "time": "12:00", "target_timezone": "UTC"});
    assert_eq!(
        daemon.ask(json!({"op": "call", "tool": "time.convert_time", "args": args}))["status"],
        "needs_confirmation"
    );
    output(&mut daemon.folder.shell("kill -9 $(cat pid)"));
    eventually("it answers again", tells_the_time);
}

#[test]
fn mcp_tools_come_in_pages_over_stdio_or_http_and_may_change() {
    let (script, port) = (format!("{ROOT}/tests/servers/clients/paged_server.py"), free_port());
    let _server = Server(Command::new(provided("TEST_PYTHON")).arg(&script).arg(port.to_string()).spawn().unwrap());
    let servers = json!({
        "near": {"command": [provided("TEST_PYTHON"), script], "trust_read_only": true},
        "far": {"url": format!("http://127.0.0.1:{port}/mcp"), "trust_read_only": true},
    });
    let daemon = Daemon::start(&format!("mcp_servers: {servers}\ntools: []"));
    for (server, tool) in [("near", "second"), ("far", "second"), ("near", "third")] {
        let call = || daemon.ask(json!({"op": "call", "tool": format!("{server}.{tool}"), "args": {}}));
        eventually(&format!("{server}.{tool} runs"), || call()["calls"][0]["result"] == format!("ran {tool}"));
    }
    daemon.folder.write("registry.yaml", "tools: [{name: a, patterns: ['(']}]");
    assert_eq!(daemon.ask(json!({"op": "reload"}))["status"], "error");
    assert_eq!(daemon.call("near.first", json!({}))["status"], "done", "a failed reload leaves the servers");
}

#[test]
fn the_example_clients() {
    let daemon = Daemon::start(&shipped());
    for (program, example) in [("python3", "route.py"), ("node", "route.mjs")] {
        let printed = output(&mut daemon.folder.shell(&format!("{program} '{ROOT}/examples/{example}' 倒计时五分钟")));
        assert_eq!(printed.replace(' ', ""), "timer.start{\"length\":300}\n");
    }
}

#[test]
fn the_library_example() {
    let arguments = ["run", "--quiet", "--features", "encoder", "--example", "route", "--", "倒计时五分钟"];
    assert_eq!(output(Command::new(env!("CARGO")).args(arguments)), "timer.start length:300\n");
}

#[test]
fn the_console_marks_arguments_in_both_languages() {
    let (daemon, address, token) = Daemon::listening(&shipped());
    for (language, text, marked) in
        [("en", "translate <b>hi into French", "<mark>&lt;b&gt;hi"), ("zh", "明天下午三点提醒我打电话", "<mark>打电话")]
    {
        let mut browser = Command::new("chromium");
        // Chromium has no sandbox for root.
        browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        browser.args(["--headless", "--virtual-time-budget=3000", "--dump-dom"]);
        browser.arg(format!("--user-data-dir={}", daemon.folder.path(language).display()));
        let page = output(browser.arg(format!("http://{address}/#token={token}&lang={language}&text={text}")));
        let marks = page.split("id=\"marked\"").nth(1).unwrap().split("</div>").next().unwrap();
        assert!(marks.contains(marked) && !marks.contains("<b>"), "{marks}");
        assert!(page.contains("calendar.create"), "the tools are listed");
    }
}

#[test]
fn prometheus_parses_the_metrics() {
    let daemon = Daemon::start(&shipped());
    daemon.route("倒计时五分钟");
    daemon.folder.write("metrics", daemon.http("GET", "/metrics", "").1);
    let script = "from prometheus_client.openmetrics.parser import text_string_to_metric_families as parse
print([one.value for family in parse(open('metrics').read()) for one in family.samples if one.labels.get('le') == '+Inf'][0])";
    let mut python = Command::new(provided("TEST_PYTHON"));
    assert_eq!(output(python.args(["-c", script]).current_dir(daemon.folder.path(""))), "1\n");
}

#[test]
fn an_mcp_result_keeps_its_embedded_text_and_its_links() {
    let command = json!([provided("TEST_PYTHON"), format!("{ROOT}/tests/servers/clients/paged_server.py")]);
    let daemon =
        Daemon::start(&format!("mcp_servers: {{s: {{command: {command}, trust_read_only: true}}}}\ntools: []"));
    let call = || daemon.call("s.first", json!({"mode": "files"}));
    eventually("the server answers", || call()["status"] == "done");
    assert_eq!(call()["calls"][0]["result"], "inside\n[b.pdf](file:///b.pdf)");
}
