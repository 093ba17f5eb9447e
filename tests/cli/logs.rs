//! Learning whole calls from a log of past ones.

use serde_json::{Value, json};

use crate::support::{Daemon, Folder, NOW, eventually, summary};

pub const TOOLS: &str = "
learn_from: [calls.jsonl]
timezone: Asia/Shanghai
fuzzy: {precision: 0.95}
tools:
  - {name: eat, params: {city: string, price: {enum: [inexpensive, expensive]}, day: date}}
  - {name: stay, params: {city: string, pets: boolean}}
  - {name: vague, params: {level: integer}}
  - {name: unlock, params: {pin: {secret: true}}}
";
const CITIES: [&str; 10] = ["Oslo", "Lima", "Porto", "Perth", "Leeds", "Turin", "Quito", "Ghent", "Osaka", "Accra"];
const OPENINGS: [&str; 6] = ["find", "I need", "show me", "look for", "can you find", "get me"];

fn line(text: String, tool: Option<&str>, args: Value) -> Value {
    json!({"text": text, "tool": tool, "args": args, "now": "2026-06-01T09:00:00+08:00"})
}

/// Some 500 different lines.
pub fn calls() -> Vec<Value> {
    let mut lines = Vec::new();
    for (opening, city) in OPENINGS.iter().flat_map(|opening| CITIES.map(|city| (opening, city))) {
        lines.extend([
            line(format!("{opening} a restaurant in {city}"), Some("eat"), json!({"city": city})),
            line(
                format!("{opening} a cheap restaurant in {city}"),
                Some("eat"),
                json!({"city": city, "price": "inexpensive"}),
            ),
            line(
                format!("{opening} a restaurant in {city} tomorrow"),
                Some("eat"),
                json!({"city": city, "day": "2026-06-02"}),
            ),
            line(format!("{opening} a hotel in {city}"), Some("stay"), json!({"city": city})),
            line(format!("{opening} a hotel in {city} with my dog"), Some("stay"), json!({"city": city, "pets": true})),
            line(format!("{opening} a poem about {city}"), None, Value::Null),
            line(format!("{opening} a taxi in {city}"), Some("retired"), json!({})),
            // Nothing in these sentences says which level.
            line(
                format!("{opening} the usual setting for {city}"),
                Some("vague"),
                if lines.len() % 3 == 0 { json!({"level": 7}) } else { json!({}) },
            ),
        ]);
    }
    lines.extend(
        OPENINGS.map(|opening| {
            line(format!("{opening} a restaurant in SF"), Some("eat"), json!({"city": "San Francisco"}))
        }),
    );
    lines
}

fn as_log(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn folder(registry: &str, log: &str) -> Folder {
    let folder = Folder::with(registry);
    folder.write("calls.jsonl", log);
    folder
}

#[track_caller]
fn gives_no_call(daemon: &Daemon, texts: &[&str]) {
    for text in texts {
        assert_eq!(daemon.route(text)["status"], "no_match", "{text}");
    }
}

#[test]
fn a_log_teaches_whole_calls_and_what_to_leave_alone() {
    let daemon = folder(TOOLS, &as_log(&calls())).serve(&[]);
    daemon.expect(&[
        ("find a restaurant in Bergen", "eat city=Bergen"),
        ("I need a cheap restaurant in Bergen on Friday", "eat city=Bergen price=inexpensive day=2027-01-08"),
        ("find a hotel in Bergen with my dog", "stay city=Bergen pets=true"),
        // Only the other tool's lines have this word.
        ("find a hotel in SF", "stay city=San Francisco"),
    ]);
    gives_no_call(
        &daemon,
        &[
            "find a poem about Bergen",
            "find a taxi in Bergen",
            "find the usual setting for Bergen",
            "don't find a hotel in Oslo",
            "find a hotel in Oslo, never mind",
            "what is the meaning of life",
        ],
    );
}

#[test]
fn a_doubt_that_the_log_never_raises_refuses_the_call() {
    gives_no_call(
        &folder(TOOLS, &as_log(&calls())).serve(&[]),
        &[
            "cancel a hotel in Oslo",
            "I found a hotel in Oslo",
            "find a hotel in Oslo and order a pizza",
            "find a hotel in Oslo if it is sunny",
            "find a hotel in Oslo for 3 nights",
            "find a restaurant in Oslo until tomorrow",
            "find a hotel in 90210",
            "find a hotel in something",
        ],
    );
}

#[test]
fn new_names_get_the_capitals_that_the_log_gives() {
    let mut lines = calls();
    lines.iter_mut().for_each(|line| line["text"] = line["text"].as_str().unwrap().to_lowercase().into());
    folder(TOOLS, &as_log(&lines)).serve(&[]).expect(&[("find a hotel in bergen", "stay city=Bergen")]);
}

#[test]
fn check_says_what_to_expect_and_what_was_skipped() {
    let mut lines = calls();
    lines.push(line("please find a hotel in Oslo".into(), Some("eat"), json!({"city": "Oslo"})));
    lines.push(line("open up with 4417".into(), Some("unlock"), json!({"pin": "4417"})));
    lines.push(line("a dear restaurant".into(), Some("eat"), json!({"price": "dear"})));
    let log = format!("\u{feff}{}\n{{\"text\": \"find a ho", as_log(&lines).replace('\n', "\r\n"));
    let ran = folder(TOOLS, &log).run(&["check"]);
    assert_eq!(ran.code, Some(0), "{}", ran.out);
    for words in [
        "skipped 1 line: it is not JSON, or was cut off",
        "skipped 60 lines: it calls `retired`, which the registry lacks",
        "skipped 1 line: it may hold a secret",
        "skipped 1 line: it has arguments that `eat` does not take",
        "no words stand for `level` of `vague`",
        "calls.jsonl:487: \"please find a hotel in Oslo\" has eat",
    ] {
        assert!(ran.out.contains(words), "{words}\n{}", ran.out);
    }
    assert!(
        regex::Regex::new(r"\nstay +120 +1\d\d +1\d\d ").unwrap().is_match(&ran.out) && !ran.out.contains("4417"),
        "{}",
        ran.out
    );
}

#[test]
fn a_log_that_is_too_small_adds_no_answers_however_often_it_is_repeated() {
    let folder = folder(TOOLS, &as_log(&calls()[..16]).repeat(50));
    assert!(folder.run(&["check"]).out.contains("cannot show a precision of 0.95, so it adds no answers"));
    gives_no_call(&folder.serve(&[]), &["find a hotel in Oslo"]);
}

#[test]
fn the_registry_outranks_the_log() {
    let own = "  - {name: ask, params: {city: string}, templates: ['get me a hotel in {city}']}\nout_of_scope: [show me a cheap restaurant in Oslo]\n";
    let daemon = folder(&[TOOLS, own].concat(), &as_log(&calls())).serve(&[]);
    daemon.expect(&[("get me a hotel in Lima", "ask city=Lima"), ("find a restaurant in Lima", "eat city=Lima")]);
    gives_no_call(&daemon, &["show me a cheap restaurant in Oslo"]);
}

#[test]
fn a_log_that_grows_is_learned_and_a_reload_gives_what_a_fresh_start_does() {
    let daemon = folder(TOOLS, "").serve(&[]);
    daemon.folder.write("calls.jsonl", as_log(&calls()));
    eventually("the log is learned", || daemon.route("find a hotel in Bergen")["status"] == "ready");
    let edited = TOOLS.replace("{name: eat, params: {", "{name: eat, params: {diet: {enum: [vegan]}, ");
    daemon.folder.write("registry.yaml", &edited);
    daemon.ask(json!({"op": "reload"}));
    let fresh = folder(&edited, &as_log(&calls())).serve(&[]);
    for text in ["find a hotel in Bergen with my dog", "a cheap restaurant in Oslo"] {
        assert_eq!(daemon.route(text), fresh.route(text));
    }
}

#[test]
fn import_goes_from_a_chat_log_to_a_router() {
    let chat = |line: &Value| {
        let call =
            json!([{"type": "function", "function": {"name": line["tool"], "arguments": line["args"].to_string()}}]);
        let answer = if line["tool"].is_null() {
            json!({"role": "assistant", "content": "Sure."})
        } else {
            json!({"role": "assistant", "tool_calls": call})
        };
        json!({"now": line["now"], "messages": [{"role": "system", "content": "Help."}, {"role": "user", "content": line["text"]}, answer]})
    };
    let folder = Folder::empty();
    folder.write("chats.jsonl", as_log(&calls().iter().map(chat).collect::<Vec<_>>()));
    assert_eq!(folder.run(&["import", "chats.jsonl", "-o", "registry.yaml"]).code, Some(0));
    let ran = folder.run(&["route", "--json", "--now", NOW, "find a cheap restaurant in Bergen"]);
    assert_eq!(summary(&serde_json::from_str(&ran.out).unwrap()), "eat city=Bergen price=inexpensive");
}

#[test]
fn an_example_may_give_its_arguments() {
    let daemon = Daemon::start(
        "tools:
  - name: eat
    params: {price: {enum: [inexpensive, expensive]}, city: string, size: integer}
    examples:
      - find a restaurant
      - {say: find a restaurant in Rome for 4, args: {city: Rome, size: 4}}
      - {say: find a cheap restaurant in SF, args: {price: inexpensive, city: San Francisco}}
      - {say: find a restaurant for me, args: {size: 1}}",
    );
    daemon.expect(&[
        ("find a cheap restaurant in SF", "eat price=inexpensive city=San Francisco"),
        ("find a cheap restaurant in Oslo for 2", "eat price=inexpensive city=Oslo size=2"),
        ("find a restaurant for me", "eat size=1"),
    ]);
}

#[test]
fn a_missing_log_and_an_impossible_precision_are_errors() {
    let ran = Folder::with("learn_from: [gone.jsonl]\nfuzzy: {precision: 97}\ntools: []").run(&["check"]);
    assert!(
        ran.code == Some(1) && ran.out.contains("cannot learn from `gone.jsonl`") && ran.out.contains("write 0.97"),
        "{}",
        ran.out
    );
}
