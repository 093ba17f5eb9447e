//! A secret reaches its tool, and nothing that is kept or shown to a model.

use serde_json::{Value, json};

use crate::support::model::{self, Mock, says};
use crate::support::{Daemon, Folder, NOW, VARIABLE, outcome};

/// Each tool sends its secret back in some other way.
fn tools(api: &Mock) -> String {
    format!(
        r#"tools:
  - {{name: door, params: {{pin: {{secret: true, required: true}}}}, templates: [open the door], run: {{reply: 'Opened with {{{{ pin|upper }}}}.'}}}}
  - {{name: safe, params: {{pin: {{secret: true}}}}, confirm: true, run: {{command: [printf, --, '[{{"pin": "%s"}}]', '{{{{ pin|urlencode }}}}']}}}}
  - {{name: login, params: {{pin: {{secret: true}}}}, run: {{http: {{url: '{}', json: {{pin: '{{{{ pin }}}}'}}}}}}}}
  - {{name: strict, params: {{pin: {{secret: true, pattern: '^\d{{4}}$'}}}}}}
  - {{name: hosted, params: {{pin: {{secret: true}}}}}}
  - {{name: vault, params: {{pin: {{secret: true}}}}, allow: [admin]}}
  - name: nested
    parameters:
      properties:
        auth: {{type: object, properties: {{name: {{type: string}}, pin: {{type: string, writeOnly: true}}}}}}
        keys: {{type: array, items: {{$ref: '#/$defs/key'}}}}
        extra: {{type: object, additionalProperties: {{type: string, secret: true}}}}
      $defs: {{key: {{type: string, writeOnly: true}}}}
    run: {{command: [echo, '{{{{ auth }}}}', '{{{{ keys }}}}', '{{{{ extra }}}}']}}
  - {{name: counted, params: {{pin: {{type: integer, secret: true}}}}, templates: ['count {{pin}}'], run: {{command: [echo, '{{{{ pin }}}}']}}}}
  - {{name: printer, run: {{command: [printenv, TEST_VARIABLE], env: [TEST_VARIABLE]}}}}
"#,
        api.url
    )
}

/// Everything that the daemon has written or sent to the model, in lower case.
fn traces(daemon: &Daemon, model: &Mock) -> Vec<(String, String)> {
    let files = std::fs::read_dir(daemon.folder.path("state")).unwrap().map(|entry| entry.unwrap().path());
    let files = files
        .chain([daemon.folder.path("log")])
        .map(|path| (path.display().to_string(), String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned()));
    let prompts = model.seen().into_iter().map(|seen| (seen.text.clone(), seen.text));
    files.chain(prompts).map(|(place, text)| (place, text.to_lowercase())).collect()
}

fn start() -> (Daemon, Mock) {
    let (model, api) =
        (Mock::playing(vec![says("Fine.")]), Mock::answering(|_, seen| model::json(400, json!({"bad": seen.text}))));
    (Daemon::start(&(model.block("learn: suggest") + &tools(&api))), model)
}

/// Requests that send `secret` through every op, and end with nothing pending.
fn requests(secret: &str, op: &str) -> Vec<Value> {
    let say = |text: String| json!({"op": op, "text": text});
    let direct = |tool: &str| say(format!("{tool} pin:{}", json!(secret)));
    let nested = json!({"auth": {"name": "ann", "pin": secret}, "keys": [secret], "extra": {"a": secret}});
    let mut requests: Vec<_> = ["door", "login", "strict", "vault", "hosted"].map(direct).into();
    requests.push(json!({"op": "result", "results": [{"id": 0, "result": [{"got": secret}]}]}));
    requests.extend([say("open the door".into()), say(secret.into()), say("cancel".into())]);
    requests.extend([direct("safe"), say("yes".into()), direct("safe"), say("no".into())]);
    requests.push(json!({"op": "call", "tool": "nested", "args": nested}));
    requests.push(json!({"op": "call", "tool": "vault", "args": {"Pin": secret}}));
    requests
}

#[test]
fn secrets_of_any_shape_leave_no_trace_through_any_op() {
    const DRESSING: [&str; 9] = ["", " ", "\"", "\\", "&=", "%41", "门", "<é>", "/+"];
    let ((daemon, model), mut random) = (start(), fastrand::Rng::with_seed(13));
    let mut cores = Vec::new();
    for (round, op) in ["route", "run", "chat"].into_iter().cycle().take(9).enumerate() {
        // However a secret is escaped, these letters and digits stay as they are.
        let core = format!("zq{}x", random.u32(100_000..999_999));
        let secret = format!("k{}{core}{}w", DRESSING[round], DRESSING[random.usize(..DRESSING.len())]);
        let mut latest = Value::Null;
        for (index, mut request) in requests(&secret, op).into_iter().enumerate() {
            if request["op"] == "result" {
                request["results"][0]["id"] = latest["calls"][0]["id"].clone();
            } else if request["op"] != "route" && request["text"].as_str().is_some_and(|text| text.contains("pin:")) {
                let mut alone = request.clone();
                alone["idempotency_key"] = format!("alone-{round}-{index}").into();
                daemon.ask(alone);
            }
            (request["conversation"], request["idempotency_key"]) = (json!(op), json!(format!("{round}-{index}")));
            latest = daemon.ask(request.clone());
            assert_ne!(latest["status"], "error", "{request}: {latest}");
        }
        daemon.ask(json!({"op": "chat", "conversation": op, "text": "how are things"}));
        cores.push(core);
    }
    assert!(model.seen().last().unwrap().text.contains("nested"), "the history reaches the model");
    for (place, text) in traces(&daemon, &model) {
        assert!(cores.iter().all(|core| !text.contains(core)), "{place}");
    }
}

#[test]
fn a_respelled_number_and_a_printed_variable_leave_no_trace() {
    let (daemon, model) = start();
    let say = |text: &str| daemon.ask(json!({"op": "chat", "conversation": "c", "text": text, "now": NOW}));
    assert_eq!(outcome(&say("count 77,778")), "77778");
    assert_eq!(outcome(&say("printer")), VARIABLE);
    say("how are things");
    for (place, text) in traces(&daemon, &model) {
        assert!(["77,778", "77778", VARIABLE].iter().all(|secret| !text.contains(secret)), "{place}");
    }
}

#[test]
fn a_secret_default_is_not_shown() {
    let model = Mock::playing(vec![says("Fine.")]);
    let tools = "tools:
  - {name: vault, params: {pin: {secret: true, default: zq4711}}, allow: [admin]}
  - {name: pasted, parameters: {properties: {pin: {type: string, writeOnly: true, default: zq4712}}}}
";
    let daemon = Daemon::start(&(model.block("") + tools));
    let replies = json!([daemon.route("vault"), daemon.ask(json!({"op": "tools"})), daemon.route("how are things")]);
    assert_eq!(replies[0]["status"], "denied");
    assert!(!(replies.to_string() + &model.seen()[0].text).contains("zq471"), "{replies}");
}

#[test]
fn a_follow_up_asks_for_the_secret_again() {
    let tools = "tools: [{name: pay, params: {sum: integer, pin: {secret: true, required: true}}, run: {reply: paid}}]";
    let daemon = Daemon::start(tools);
    let say = |text: &str| daemon.ask(json!({"op": "run", "conversation": "c", "text": text}));
    assert_eq!(say("pay sum:5 pin:zq1")["status"], "done");
    assert_eq!(say("no, make it 6")["missing"], json!(["pin"]));
}

#[test]
fn a_late_answer_does_not_reach_the_model_and_its_pending_call_soon_goes() {
    let model = Mock::playing(vec![says("Fine.")]);
    let tools = "tools: [{name: door, params: {pin: {secret: true, required: true}}, confirm: true}]";
    let daemon = Daemon::start(&(model.block("") + tools));
    let say = |text: &str, now: &str| daemon.ask(json!({"op": "chat", "conversation": "c", "text": text, "now": now}));
    say("door", NOW);
    assert_eq!((&say("zq4711", "2027-01-05T09:00:00Z")["status"], model.seen().len()), (&json!("no_match"), 0));
    assert_eq!(say("door pin:zq4711", NOW)["status"], "needs_confirmation");
    let store = rusqlite::Connection::open(daemon.folder.path("state/state.db")).unwrap();
    let query = "SELECT expires / 1000 - unixepoch() FROM entries WHERE value LIKE '%zq4711%'";
    assert!(store.query_one(query, [], |row| row.get::<_, i64>(0)).unwrap() <= 20 * 60);
}

#[test]
fn a_password_is_known_by_its_format_and_keeps_its_punctuation() {
    let tool = |mark: &str| {
        format!(
            "tools: [{{name: login, parameters: {{properties: {{word: {{type: string, {mark}}}}}}}, templates: ['log in with {{word}}'], run: {{reply: ok}}}}]"
        )
    };
    let daemon = Daemon::start(&tool("format: password"));
    assert_eq!(
        daemon.ask(json!({"op": "run", "text": "log in with Hunter2!"}))["calls"][0]["args"]["word"],
        "Hunter2!"
    );
    assert_eq!(daemon.folder.audit()[0]["args"]["word"], "***");
    assert_eq!(Folder::with(&tool("secret: yes")).run(&["check"]).code, Some(1));
}
