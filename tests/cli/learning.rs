use std::os::unix::fs::PermissionsExt;

use std::os::unix::fs::MetadataExt;

use serde_json::json;

use crate::llm::{BROLLY, TOOLS};
use crate::support::model::{Mock, calls, says};
use crate::support::{Daemon, Folder, eventually};

fn start(learn: &str, tools: &str) -> Daemon {
    let model = Mock::playing(vec![calls("weather_get", json!({"city": "Oslo", "day": "2027-01-05"}))]);
    Daemon::start(&(model.block(learn) + tools))
}

#[test]
fn by_default_no_sentence_is_stored() {
    let daemon = start("", TOOLS);
    assert_eq!(daemon.route(BROLLY)["tier"], "llm");
    assert!(!daemon.folder.path("state").exists() && !daemon.folder.path("home").exists());
}

#[test]
fn suggest_prints_marked_examples_and_applies_them_in_any_layout() {
    let marked = "'brolly needed around [Oslo](city) [tomorrow](day)?'";
    let params = "params: {city: string, day: date}";
    for (before, after) in [
        (
            format!("- name: weather.get # mine\n  {params}\n"),
            format!("- name: weather.get # mine\n  examples:\n    - {marked}\n  {params}\n"),
        ),
        (
            format!("- name: weather.get\n  {params}\n  examples:\n  # old\n  - sky\n"),
            format!("- name: weather.get\n  {params}\n  examples:\n  - {marked}\n  # old\n  - sky\n"),
        ),
        (
            format!("- {{name: weather.get, {params}, examples: [sky]}}"),
            format!("- {{name: weather.get, {params}, examples: [{marked}, sky]}}"),
        ),
        (
            format!("- {{name: weather.get, {params}}}"),
            format!("- {{examples: [{marked}], name: weather.get, {params}}}"),
        ),
    ] {
        let daemon = start("learn: suggest", &format!("tools:\n{before}"));
        let (folder, registry) = (&daemon.folder, daemon.folder.read("registry.yaml"));
        daemon.route(BROLLY);
        assert_eq!(folder.path("state/learned.jsonl").metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert!(folder.run(&["suggest"]).out.contains(marked));
        assert_eq!(folder.read("registry.yaml"), registry);
        assert_eq!(folder.run(&["suggest", "--apply"]).code, Some(0));
        assert_eq!(folder.read("registry.yaml"), registry.replace(&before, &after));
        assert_eq!(folder.run(&["suggest"]).out, "");
    }
}

#[test]
fn auto_teaches_the_fuzzy_tier_and_deleting_the_file_forgets() {
    let daemon = start("learn: auto", TOOLS);
    let cheaply = || {
        daemon.ask(json!({"text": BROLLY, "max_tier": "fuzzy", "explain": true}))["candidates"][0]["score"].as_f64()
            > Some(0.8)
    };
    assert!(!cheaply());
    daemon.route(BROLLY);
    eventually("it has learned", cheaply);
    std::fs::remove_file(daemon.folder.path("state/learned.jsonl")).unwrap();
    eventually("it has forgotten", || !cheaply());
}

#[test]
fn auto_never_goes_against_the_author_or_teaches_a_confirmed_tool() {
    let folder = Folder::with(
        "llm: {base_url: 'http://localhost', model: m, learn: auto}
out_of_scope: [sing for me]
tools: [{name: a, examples: [feed the cat]}, {name: b}, {name: wipe, confirm: true}]",
    );
    let learned = [
        ("b", "Feed the cat!"),
        ("b", "sing for me"),
        ("wipe", "scorch the earth"),
        ("gone", "x"),
        ("b", "polish the brass"),
    ];
    folder.write(
        "state/learned.jsonl",
        learned.map(|(tool, example)| format!("{}\n", json!({"tool": tool, "example": example}))).concat(),
    );
    let daemon = folder.serve(&[]);
    let tool = |text: &str| daemon.ask(json!({"text": text, "max_tier": "fuzzy"}))["calls"][0]["tool"].clone();
    assert_eq!(
        json!(["feed the cat", "sing for me", "scorch the earth", "polish the brass"].map(tool)),
        json!(["a", null, null, "b"])
    );
}

#[test]
fn generate_drafts_examples_for_bare_tools() {
    let model = Mock::playing(vec![says(
        "Here you go:\n1. give me [5](minutes) minutes\n2. \"start a [big](size) timer\"\n- 3 minute egg",
    )]);
    let folder = Folder::with(
        &(model.block("") + "tools: [{name: timer, params: {minutes: integer}}, {name: b, examples: [x]}]"),
    );
    let out = folder.run(&["suggest", "--generate"]).out;
    assert_eq!(out, "- name: timer\n  examples:\n    - 'give me [5](minutes) minutes'\n    - '3 minute egg'\n");
    assert_eq!(model.seen().len(), 1);
}

/// Applies one learned sentence to tool `a` of `registry`.
fn apply_to(registry: &str) -> (Folder, Option<i32>) {
    let folder = Folder::with(registry);
    folder.write("state/learned.jsonl", json!({"tool": "a", "example": "feed the cat"}).to_string());
    // Only root can give a file away.
    _ = std::os::unix::fs::chown(folder.path("registry.yaml"), Some(12345), Some(12345));
    let owner = |folder: &Folder| folder.path("registry.yaml").metadata().map(|file| (file.uid(), file.gid())).unwrap();
    let (before, code) = (owner(&folder), folder.run(&["suggest", "--apply"]).code);
    assert_eq!(owner(&folder), before);
    (folder, code)
}

#[test]
fn apply_keeps_the_owner_and_leaves_json_as_json() {
    for (examples, after) in [
        (r#", "examples": ["x"]"#, json!(["feed the cat", "x"])),
        (r#", "examples": []"#, json!(["feed the cat"])),
        ("", json!(["feed the cat"])),
    ] {
        let (folder, _) = apply_to(&format!("{{\n  \"tools\": [\n    {{\"name\": \"a\"{examples}}}\n  ]\n}}\n"));
        let registry: serde_json::Value = serde_json::from_str(&folder.read("registry.yaml")).unwrap();
        assert_eq!(registry["tools"][0]["examples"], after);
    }
}

#[test]
fn apply_changes_no_other_tool_through_an_anchor() {
    let registry = "tools:\n  - name: a\n    examples: &said\n      - walk the dog\n  - name: b\n    not_for: *said\n";
    let (folder, code) = apply_to(registry);
    assert_eq!((&*folder.read("registry.yaml"), code), (registry, Some(1)));
}
