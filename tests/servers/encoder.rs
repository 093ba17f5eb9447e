use std::io::{BufRead, Write};

use serde_json::{Value, json};

use crate::support::model::{self, Mock};
use crate::support::{Daemon, Folder, Ran, eventually};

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

#[test]
fn a_lone_client_never_loses_the_encoder_to_its_own_queue() {
    let folder = Folder::with(&format!("fuzzy: {{encoder: sentence-transformers/all-MiniLM-L6-v2}}\n{TOOLS}"));
    let daemon = folder.serve(&[]);
    let mut stream = daemon.connect().0;
    stream.get_mut().write_all("{\"text\": \"hail me an uber ride\"}\n".repeat(300).as_bytes()).unwrap();
    assert!(stream.lines().take(300).all(|reply| reply.unwrap().contains("\"taxi\"")));
}

/// `check` of a registry that names a model on a hub which has these files.
fn check_with_hub(files: Value, variables: &[(&str, &str)]) -> (String, Mock, Folder) {
    let hub = Mock::answering(move |_, seen| {
        let file = seen.head.split(' ').nth(1).unwrap().strip_prefix("/owner/model/resolve/main/").unwrap();
        files.get(file).map_or(model::json(404, json!({})), |body| model::json(200, body.clone()))
    });
    let folder = Folder::with(&format!("fuzzy: {{encoder: owner/model}}\n{TOOLS}"));
    let mut command = folder.command(&["check"]);
    command.env("HF_ENDPOINT", &hub.url).env("NO_PROXY", "127.0.0.1").env("HF_HOME", folder.path("hub"));
    (Ran::from(command.envs(variables.iter().copied()).output().unwrap()).out, hub, folder)
}

#[test]
fn a_model_that_cannot_run_is_refused_before_its_weights_are_fetched() {
    let bert = json!({
        "model_type": "bert", "hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2,
        "max_position_embeddings": 8, "hidden_act": "gelu", "layer_norm_eps": 1e-12,
    });
    for (files, cause) in [
        (json!({"config.json": {"model_type": "mpnet"}}), "its `model_type` is `mpnet`"),
        (json!({"config.json": bert, "1_Pooling/config.json": {"pooling_mode_lasttoken": true}}), "pooling"),
    ] {
        let (out, hub, folder) = check_with_hub(files, &[("HF_TOKEN", "hf_mine")]);
        assert!(out.contains(cause), "{out}");
        assert_eq!(hub.seen().len(), 2);
        assert!(hub.seen()[0].head.contains("authorization: Bearer hf_mine"));
        assert!(folder.path("hub/intentd/models/owner/model/config.json").exists());
    }
}

#[test]
fn offline_nothing_is_fetched() {
    let (out, hub, _) = check_with_hub(json!({}), &[("HF_HUB_OFFLINE", "1")]);
    assert!(out.contains("it is not in the cache, and HF_HUB_OFFLINE is set") && hub.seen().is_empty(), "{out}");
}
