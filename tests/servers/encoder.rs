use serde_json::json;

use crate::support::{Daemon, Folder, eventually};

const TOOLS: &str = "tools:
  - {name: taxi, examples: [get me a taxi, I need a cab, order a ride to town, book a car to pick me up, call a taxi]}
  - {name: balance, examples: [how much money do I have, show my bank balance, what is in my account, how much is left in savings]}
";

#[test]
fn the_encoder_settles_what_keywords_cannot_and_encodes_only_what_changed() {
    let paraphrase = "hail me an uber ride";
    Daemon::start(TOOLS).expect(&[(paraphrase, "no_match low_confidence")]);
    let mut daemon = Daemon::start(&format!("fuzzy: {{encoder: sentence-transformers/all-MiniLM-L6-v2}}\n{TOOLS}"));
    daemon.expect(&[
        (paraphrase, "taxi"),
        ("call a taxi", "taxi"),
        ("don't hail me a cab", "-"),
        ("who painted this ceiling", "-"),
    ]);
    assert!(daemon.ask(json!({"op": "stats"}))["encoded"].as_u64() < Some(4));

    daemon.crash();
    assert!(daemon.folder.read("log").contains("new=0"));
    let novel = format!("  - {{name: t{}}}\n", fastrand::u64(..));
    daemon.folder.write("registry.yaml", daemon.folder.read("registry.yaml") + &novel);
    eventually("one sentence is encoded", || daemon.folder.read("log").contains("new=1 "));
}

#[test]
fn a_missing_model_is_named() {
    let ran = Folder::with(&format!("fuzzy: {{encoder: ./models/none}}\n{TOOLS}")).run(&["check"]);
    assert!(
        ran.code == Some(1) && ran.out.contains("cannot load the encoder `./models/none`: there is no such folder"),
        "{}",
        ran.out
    );
}
