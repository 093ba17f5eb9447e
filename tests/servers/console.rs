//! The console and the HTML report, in a browser as narrow as a phone.

use std::process::Command;

use serde_json::{Value, json};

use crate::provided;
use crate::support::model::{Act, Mock};
use crate::support::{Daemon, Ran};

const TOOLS: &str = "skip_words: [please]
tools:
  - {name: translate, params: {text: {type: string, required: true}}, templates: ['translate {text}']}
  - {name: order, params: {id: {type: integer, required: true}}, templates: ['order {id}']}
  - {name: remind, params: {when: {type: datetime, required: true}}, templates: ['remind me [{when}]']}
  - {name: wipe.a_tool_whose_name_is_far_too_long_for_a_phone, templates: [wipe the disk], allow: [admin]}
";

#[test]
fn an_author_logs_in_tries_sentences_and_copies_fixtures_that_pass() {
    let model = Mock::playing(vec![Act::Stall]);
    let (daemon, address, token) = Daemon::listening(&(model.block("") + TOOLS));
    let folder = &daemon.folder;
    folder.write("some.jsonl", "{\"text\": \"wipe the disk\", \"tool\": \"order\"}");
    folder.run(&["eval", "--no-llm", "--html", "report.html", "some.jsonl"]);

    let mut browser = Command::new(provided("TEST_NODE"));
    browser.current_dir(format!("{}/browser", provided("NODE_PACKAGES")));
    browser.args(["--input-type=module", "--eval", include_str!("clients/console.mjs")]);
    browser.env("CONSOLE_URL", format!("http://{address}/")).env("CONSOLE_TOKEN", token);
    browser.env("REPORT_URL", format!("file://{}", folder.path("report.html").display()));
    let ran = Ran::from(browser.output().unwrap());
    let seen: Value = ran.out.parse().unwrap_or_else(|_| panic!("{}", ran.err));

    for (pointer, right) in [
        ("/firstFocus", json!("token")),
        ("/laterFocus", json!("text")),
        ("/repeated/marks", json!("translate |latetext|")),
        ("/repeated/colours", json!("answered")),
        ("/several/marks", json!("order |1id| then order |2id|")),
        ("/lacking/colours", json!("open")),
        ("/denied/colours", json!("denied")),
        ("/overflow", json!(0)),
        ("/reportOverflow", json!(0)),
    ] {
        assert_eq!(seen.pointer(pointer), Some(&right), "{pointer}");
    }
    for (pointer, part) in [("/markup/marks", "<b>late"), ("/joke/why", "`examples`"), ("/negated/why", "don't")] {
        assert!(seen.pointer(pointer).unwrap().as_str().unwrap().contains(part), "{pointer}: {seen}");
    }
    assert!(seen["reportRowHeight"].as_f64() < Some(40.0), "a tier's name stands on one line");
    assert_eq!(daemon.ask(json!({"op": "stats"}))["total"], 0, "trying a sentence out does not count");

    let copied: Vec<_> = seen["fixtures"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    assert!(copied[0].contains("\"id\":9007199254740993"), "{copied:?}");
    folder.write("copied.jsonl", copied.join("\n"));
    let ran = folder.run(&["eval", "--no-llm", "copied.jsonl"]);
    assert_eq!(ran.code, Some(0), "{copied:?}{}{}", ran.out, ran.err);
    folder.write("other.yaml", TOOLS.replace("'order {id}'", "'fetch {id}'").replace("name: order", "name: fetch"));
    assert_eq!(folder.run(&["eval", "--no-llm", "-r", "other.yaml", "copied.jsonl"]).code, Some(1));
}
