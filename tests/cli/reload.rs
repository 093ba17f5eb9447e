use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Signal;
use serde_json::json;

use crate::support::{Daemon, Folder, eventually, outcome, summary};

fn registry(tool: &str) -> String {
    format!("tools:\n  - {{name: {tool}, templates: [hello]}}\n")
}

#[track_caller]
fn serves(daemon: &Daemon, tool: &str) {
    eventually(tool, || summary(&daemon.route("hello")) == tool);
}

#[test]
fn follows_every_way_of_saving() {
    let daemon = Daemon::start(&registry("first"));
    let (folder, path) = (&daemon.folder, daemon.folder.path("registry.yaml"));
    for _ in 0..2 {
        folder.write("registry.yaml", registry("in_place"));
        serves(&daemon, "in_place");

        folder.write("new", registry("renamed"));
        fs::rename(folder.path("new"), &path).unwrap();
        serves(&daemon, "renamed");

        fs::rename(&path, folder.path("registry.yaml~")).unwrap();
        folder.write("registry.yaml", registry("vim"));
        fs::remove_file(folder.path("registry.yaml~")).unwrap();
        serves(&daemon, "vim");

        fs::remove_file(&path).unwrap();
        eventually("the loss is noticed", || daemon.http("GET", "/healthz", "").1.contains("cannot read"));
        folder.write("registry.yaml", registry("recreated"));
        serves(&daemon, "recreated");
    }
}

#[test]
fn follows_a_config_map() {
    let folder = Folder::empty();
    let publish = |folder: &Folder, version: usize| {
        folder.write(&format!("..v{version}/registry.yaml"), registry(&format!("v{version}")));
        symlink(format!("..v{version}"), folder.path("..data_tmp")).unwrap();
        fs::rename(folder.path("..data_tmp"), folder.path("..data")).unwrap();
        _ = fs::remove_dir_all(folder.path(&format!("..v{}", version - 1)));
    };
    publish(&folder, 1);
    symlink("..data/registry.yaml", folder.path("registry.yaml")).unwrap();
    let daemon = folder.serve(&[]);
    for version in 2..6 {
        publish(&daemon.folder, version);
        serves(&daemon, &format!("v{version}"));
    }
}

#[test]
fn included_files_come_and_go() {
    let daemon = Daemon::start("include: [tools/*.yaml]\n");
    daemon.folder.write("tools/a.yaml", registry("included"));
    serves(&daemon, "included");
    daemon.folder.write("tools/a.yaml", registry("edited"));
    serves(&daemon, "edited");
    fs::remove_dir_all(daemon.folder.path("tools")).unwrap();
    serves(&daemon, "no_match low_confidence");
}

#[test]
fn a_broken_or_empty_file_leaves_the_last_good_one() {
    let daemon = Daemon::start(&registry("good"));
    for (text, cause) in [("tools: [", "invalid YAML"), ("", "empty"), ("tools: [{name: a, kewords: []}]", "kewords")] {
        daemon.folder.write("registry.yaml", text);
        eventually(cause, || daemon.ask(json!({"op": "stats"}))["reloads"]["error"].to_string().contains(cause));
        let (status, health) = daemon.http("GET", "/healthz", "");
        assert!(status == 200 && health.contains(cause) && daemon.folder.read("log").contains(cause));
        assert_eq!(summary(&daemon.ask(json!({"op": "reload"}))), "error reload_failed");
        daemon.expect(&[("hello", "good")]);
    }
    daemon.folder.write("registry.yaml", registry("good"));
    eventually("health returns", || daemon.http("GET", "/healthz", "").1.contains("\"ok\""));
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_is_still_being_written_is_not_loaded() {
    let daemon = Daemon::start(&registry("good"));
    let mut file = fs::File::create(daemon.folder.path("registry.yaml")).unwrap();
    file.write_all(registry("partial").as_bytes()).unwrap();
    eventually("the writer is reported", || daemon.http("GET", "/healthz", "").1.contains("open for writing"));
    assert_eq!(summary(&daemon.ask(json!({"op": "reload"}))), "error reload_failed");
    daemon.expect(&[("hello", "good")]);
    drop(file);
    serves(&daemon, "partial");
}

#[test]
fn sighup_reloads() {
    let daemon = Daemon::start(&registry("a"));
    daemon.signal(Signal::HUP);
    eventually("a reload", || daemon.ask(json!({"op": "stats"}))["reloads"]["succeeded"] == 1);
}

#[test]
fn two_hundred_reloads_under_load_lose_and_mix_nothing() {
    let versioned = |n: usize| {
        format!("tools: [{{name: t{n}, params: {{n: {{type: integer, default: {n}}}}}, templates: [hello]}}]")
    };
    let (daemon, done) = (Daemon::start(&versioned(0)), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let client = scope.spawn(|| {
            let (mut connection, mut seen) = (daemon.connect(), std::collections::HashMap::new());
            for id in (0..).take_while(|_| !done.load(Ordering::SeqCst)) {
                let reply = connection.ask(json!({"id": id, "text": "hello"}));
                let call = &reply["calls"][0];
                assert_eq!((&reply["id"], &call["tool"]), (&json!(id), &json!(format!("t{}", call["args"]["n"]))));
                assert_eq!(seen.entry(reply["revision"].to_string()).or_insert(call.clone()), call);
            }
            seen.len()
        });
        for n in 1..=200 {
            daemon.folder.write("registry.yaml", versioned(n));
            serves(&daemon, &format!("t{n} n={n}"));
        }
        done.store(true, Ordering::SeqCst);
        assert!(client.join().unwrap() > 100);
    });
}

#[test]
fn saves_that_outrun_the_compiler_are_still_installed() {
    let tool = |n: usize| {
        format!(
            "  - {{name: t{n}, examples: [{}]}}\n",
            (0..20).map(|m| format!("do w{n} v{m} x{}", n * m)).collect::<Vec<_>>().join(", ")
        )
    };
    let slow: String = (0..300).map(tool).collect();
    let (daemon, done) = (Daemon::start(&(registry("open") + &slow)), AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for save in (0..4000).take_while(|_| !done.load(Ordering::SeqCst)) {
                daemon.folder.write(
                    "registry.yaml",
                    format!("# {save}\ntools:\n  - {{name: open, templates: [hello], allow: [admin]}}\n{slow}"),
                );
                std::thread::sleep(std::time::Duration::from_millis(40));
            }
        });
        serves(&daemon, "denied");
        done.store(true, Ordering::SeqCst);
    });
}

#[test]
fn a_reload_leaves_a_breaker_open_unless_it_changes_the_tool() {
    let with =
        |program: &str, other: &str| format!("{}  - {{name: t, run: {{command: ['{program}']}}}}", registry(other));
    let daemon = Daemon::start(&with("false", "a"));
    // It is open for five seconds, which a busy machine may take over a reload.
    eventually("the breaker outlives a reload", || {
        (0..5).for_each(|_| drop(daemon.call("t", json!({}))));
        daemon.ask(json!({"op": "reload"}));
        outcome(&daemon.call("t", json!({}))) == "circuit_open"
    });
    daemon.folder.write("registry.yaml", with("true", "b"));
    serves(&daemon, "b");
    assert_eq!(daemon.call("t", json!({}))["status"], "done");
}
