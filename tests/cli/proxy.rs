//! In front of an application's model: what is answered, forwarded, learned and handed back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::logs;
use crate::support::model::{Act, Mock, calls, says};
use crate::support::{Daemon, Folder, KEY, NOW, eventually, http};

const TOOLS: &str = "tools:
  - {name: timer.set, params: {length: {type: duration, required: true}}, templates: ['timer for {length}']}
  - {name: wipe, templates: [wipe it all], confirm: true}
  - {name: audit, templates: [run the audit], allow: [admin]}
";

const DENTIST: &str = "tools:
  - name: dentist
    params: {city: {type: string, required: true}, day: date}
    templates: ['find me a dentist [in {city}] [{day}]']
  - {name: note, params: {text: {type: string, required: true}}, templates: ['take a note']}
";

fn post(daemon: &Daemon, path: &str, body: &Value) -> (u16, String, String) {
    let head =
        format!("POST {path} HTTP/1.1\r\nHost: intentd\r\nx-intentd-now: {NOW}\r\nx-intentd-timezone: Asia/Shanghai");
    http(daemon.connect().0.into_inner(), &head, &body.to_string())
}

/// The arguments of the call that intentd itself makes for these messages, or null.
fn own_call(daemon: &Daemon, messages: &[Value]) -> Value {
    let tools = daemon.ask(json!({"op": "tools"}))["tools"].take();
    let offer = |tool: &Value| json!({"function": {"name": tool["name"], "parameters": tool["parameters"]}});
    let tools: Vec<_> = tools.as_array().unwrap().iter().map(offer).collect();
    let (_, head, body) = complete(daemon, &json!({"model": "mine", "messages": messages, "tools": tools}));
    if head.contains("x-intentd-tier: llm") {
        return Value::Null;
    }
    let body: Value = body.parse().unwrap();
    body["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"].as_str().unwrap().parse().unwrap()
}

fn user(text: &str) -> Value {
    json!({"role": "user", "content": text})
}

fn assistant(text: &str) -> Value {
    json!({"role": "assistant", "content": text})
}

fn tool_stats(daemon: &Daemon) -> Value {
    daemon.ask(json!({"op": "stats"}))["proxy"]["tools"][0].take()
}

pub fn completion(text: &str) -> Value {
    let schema = json!({"type": "object", "properties": {"length": {"type": "number", "maximum": 3600}}});
    let tools = [json!({"name": "timer_set", "parameters": schema}), json!({"name": "wipe"})];
    let tools = tools.map(|function| json!({"type": "function", "function": function}));
    json!({"model": "mine", "messages": [{"role": "user", "content": text}], "tools": tools})
}

pub fn complete(daemon: &Daemon, body: &Value) -> (u16, String, String) {
    post(daemon, "/v1/chat/completions", body)
}

#[test]
fn a_sure_completion_never_reaches_the_model() {
    let model = Mock::playing(vec![says("hello")]);
    let (status, head, body) = complete(&Daemon::start(&(model.block("") + TOOLS)), &completion("timer for 5 minutes"));
    let call = &serde_json::from_str::<Value>(&body).unwrap()["choices"][0]["message"]["tool_calls"][0]["function"];
    assert_eq!((status, call), (200, &json!({"name": "timer_set", "arguments": "{\"length\":300}"})));
    assert!(head.contains("x-intentd-tier: regex") && model.seen().is_empty(), "{head}");
}

#[test]
fn anything_else_is_forwarded_unchanged_with_its_error() {
    let model = Mock::playing(vec![Act::Send(429, "Retry-After: 7\r\n".into(), "{\"error\": \"busy\"}".into())]);
    let daemon = Daemon::start(&(model.block("") + TOOLS));
    let with = |key: &str, value: Value| {
        let mut body = completion("timer for 5 minutes");
        body[key] = value;
        body
    };
    let sure = json!({"role": "user", "content": "timer for 5 minutes"});
    for body in [
        completion("how are you"),
        completion("timer for 5 hours"),
        completion("wipe it all"),
        with("tool_choice", json!("required")),
        with("tools", json!([{"type": "function", "function": {"name": "other"}}])),
        with("messages", json!([sure, {"role": "tool", "content": "done"}])),
        with("messages", json!([{"role": "assistant", "content": "What shall I name the file?"}, sure])),
        with(
            "messages",
            json!([{"role": "user", "content": [{"type": "text", "text": "timer for 5 minutes"}, {"type": "image_url"}]}]),
        ),
    ] {
        let (status, head, reply) = complete(&daemon, &body);
        assert!(status == 429 && head.contains("retry-after: 7") && reply.contains("busy"), "{body}\n{head}");
        let seen = model.seen().pop().unwrap();
        assert!(seen.text == body.to_string().as_str() && seen.head.contains(KEY));
    }
    let (status, _, reply) = complete(&Daemon::start(TOOLS), &completion("how are you"));
    assert!(status >= 400 && reply.contains("llm"), "{reply}");
}

#[test]
fn shadow_mode_only_counts() {
    let model = Mock::playing(vec![calls("timer_set", json!({"length": 300}))]);
    let daemon = Daemon::start(&(model.block("shadow: true") + TOOLS));
    for text in ["timer for 5 minutes", "timer for 6 minutes", "how are you"] {
        assert_eq!(complete(&daemon, &completion(text)).0, 200);
    }
    eventually("all three are counted", || tool_stats(&daemon)["forwarded"] == 3);
    let proxy = &daemon.ask(json!({"op": "stats"}))["proxy"];
    assert_eq!(json!([proxy["forwarded"], proxy["would_answer"], proxy["agreed"]]), json!([3, 2, 1]));
    assert_eq!(json!([tool_stats(&daemon)["agreement"], tool_stats(&daemon)["live"]]), json!([0.5, false]));
    assert!(model.seen().len() == 3 && !daemon.folder.path("state/traffic.jsonl").exists());
}

#[test]
fn a_dialogue_is_rebuilt_from_its_messages() {
    let daemon = Daemon::start(&(Mock::playing(vec![says("Well")]).block("") + DENTIST));
    let function = json!({"name": "dentist", "arguments": "{\"city\": \"Napa\"}"});
    let called = json!({"role": "assistant", "tool_calls": [{"id": "c", "function": function}]});
    let done = [user("find me a dentist in Napa"), called, json!({"role": "tool", "content": "Dr Lee"})];
    let after = |said: &str, text: &str| [&done[..], &[assistant(said), user(text)]].concat();
    let (napa, whole) = (json!({"city": "Napa"}), || user("find me a dentist in Napa"));
    for (messages, call) in [
        (vec![assistant("Hi! How can I help?"), whole()], napa.clone()),
        (vec![assistant("您好，请问有什么可以帮您？"), whole()], napa.clone()),
        (vec![user("find me a dentist"), assistant("Which city?"), user("Napa")], napa.clone()),
        (after("I found Dr Lee.", "what about Friday?"), json!({"city": "Napa", "day": "2027-01-08"})),
        (after("Dr Lee is there. Anything else?", "find me a dentist in Oslo"), json!({"city": "Oslo"})),
        (vec![user("find me a dentist")], Value::Null),
        (vec![user("find me a dentist"), assistant("What is your name?"), user("Napa")], Value::Null),
        (vec![user("find me a dentist"), assistant("Which city?"), user("hang on, let me check")], Value::Null),
        (vec![user("take a note"), assistant("What text should the note have?"), whole()], Value::Null),
        (vec![user("I can only make Fridays"), assistant("Okay. How can I help?"), whole()], Value::Null),
        (after("Shall I book Dr Lee?", "what about Friday?"), Value::Null),
        (after("I found Dr Lee.", "that's all for today"), Value::Null),
    ] {
        assert_eq!(own_call(&daemon, &messages), call, "{}", json!(messages));
    }
}

#[test]
fn under_auto_a_description_alone_earns_no_call() {
    let tools = "tools:
  - {name: open_garage, description: Open the garage door}
  - {name: water_lawn, description: Water the lawn}
";
    for (learn, call) in [("learn: off", json!({})), ("learn: auto, recheck: 0", Value::Null)] {
        let daemon = Daemon::start(&(Mock::playing(vec![says("Well")]).block(learn) + tools));
        assert_eq!(own_call(&daemon, &[user("open the garage door")]), call, "{learn}");
    }
}

#[test]
fn a_response_that_intentd_made_is_written_out_for_the_provider() {
    let model = Mock::playing(vec![says("Done")]);
    let daemon = Daemon::start(&(model.block("") + TOOLS));
    let tools = json!([{"type": "function", "name": "timer_set", "parameters": {"properties": {"length": {}}}}]);
    let request = json!({"model": "mine", "input": "timer for 5 minutes", "tools": tools});
    let made: Value = post(&daemon, "/v1/responses", &request).2.parse().unwrap();
    let call = &made["output"][0];
    assert_eq!(json!([call["name"], call["arguments"]]), json!(["timer_set", "{\"length\":300}"]));

    let result = json!({"type": "function_call_output", "call_id": call["call_id"], "output": "ok"});
    let reference = json!({"type": "item_reference", "id": call["id"]});
    for later in [
        json!({"previous_response_id": made["id"], "input": [result]}),
        json!({"input": [user("timer for 5 minutes"), reference, result]}),
    ] {
        assert_eq!(post(&daemon, "/v1/responses", &later).0, 200);
        let (seen, mut call) = (model.seen().pop().unwrap(), call.clone());
        call.as_object_mut().unwrap().remove("id");
        assert_eq!(seen.body, json!({"input": [user("timer for 5 minutes"), call, result]}));
    }
    let (status, _, reply) = post(&daemon, "/v1/responses", &json!({"previous_response_id": "resp_intentd_0"}));
    assert!(status == 400 && reply.contains("previous_response_not_found"), "{reply}");
}

#[test]
fn other_paths_are_forwarded_with_their_query_and_stay_under_the_base_url() {
    let model = Mock::playing(vec![says("listed")]);
    let daemon = Daemon::start(&(model.block("") + TOOLS));
    assert!(daemon.http("GET", "/v1/models?limit=2", "").1.contains("listed"));
    assert!(model.seen()[0].head.starts_with("GET /v1/models?limit=2 "));
    assert_eq!((daemon.http("GET", "/v1/%2e%2e/admin", "").0, model.seen().len()), (404, 1));
}

#[test]
fn forwarded_calls_are_learned_and_outlast_a_restart() {
    let lines = logs::calls();
    let labels = lines.clone();
    let model = Mock::answering(move |_, seen| {
        let line = labels.iter().find(|line| line["text"] == seen.body["messages"][0]["content"]);
        let Some(line) = line.filter(|line| line["tool"].is_string()) else { return says("Well.") };
        let arguments = line["args"].to_string();
        let parts = [json!({"name": line["tool"], "arguments": arguments[..1]}), json!({"arguments": arguments[1..]})];
        let deltas = parts.map(|part| json!({"delta": {"tool_calls": [{"index": 0, "function": part}]}}));
        let choices = deltas.into_iter().chain([json!({"delta": {}, "finish_reason": "tool_calls"})]);
        let events = choices.map(|choice| format!("data: {}\n\n", json!({"choices": [choice]})));
        Act::Send(200, "Content-Type: text/event-stream\r\n".into(), events.collect())
    });
    let registry = logs::TOOLS.replace("learn_from: [calls.jsonl]\n", &model.block("learn: auto, recheck: 0"));
    let mut daemon = Daemon::start(&registry);
    let texts = lines.iter().map(|line| line["text"].as_str().unwrap()).filter(|text| !text.contains("tomorrow"));
    texts.chain(["unlock with pin 4417"]).for_each(|text| _ = own_call(&daemon, &[user(text)]));
    daemon.crash();
    let call = own_call(&daemon, &[assistant("Hi! How can I help?"), user("find a hotel in Bergen with my dog")]);
    assert_eq!(call, json!({"city": "Bergen", "pets": true}));
    assert!(!daemon.folder.read("state/traffic.jsonl").contains("4417"));
}

#[test]
fn dialogues_in_a_log_excuse_nothing_that_they_do_not_show() {
    let call = |tool: &str, id: &str| {
        let function = json!({"name": tool, "arguments": json!({"id": id}).to_string()});
        json!({"role": "assistant", "tool_calls": [{"id": "c", "function": function}]})
    };
    let asked =
        |question: &str, answer: &str| vec![user("I want to cancel my order"), assistant(question), user(answer)];
    let mut log = String::new();
    for id in (1000..1150).map(|number| format!("A{number}")) {
        for messages in [
            vec![user(&format!("cancel order {id}")), call("cancel", &id)],
            vec![user(&format!("where is my order {id}")), call("track", &id)],
            [asked("What is your order number?", &id), vec![call("cancel", &id)]].concat(),
        ] {
            log += &format!("{}\n", json!({"messages": messages}));
        }
    }
    let tools = "learn_from: [chats.jsonl]
fuzzy: {precision: 0.9}
tools:
  - {name: cancel, params: {id: {type: string, required: true}}}
  - {name: track, params: {id: {type: string, required: true}}}
";
    let folder = Folder::with(&(Mock::playing(vec![says("Well")]).block("") + tools));
    folder.write("chats.jsonl", log);
    let daemon = folder.serve(&[]);
    let tracked = [user("where is my order A7"), call("track", "A7"), assistant("On its way."), user("退款呢")];
    for (messages, call) in [
        (vec![user("cancel order A2345")], json!({"id": "A2345"})),
        (asked("What is your order number?", "A2345"), json!({"id": "A2345"})),
        (vec![user("did you cancel order A2345")], Value::Null),
        (vec![user("cancel order everything")], Value::Null),
        (asked("What is your order number?", "never mind"), Value::Null),
        (asked("What is your order number?", "dunno"), Value::Null),
        (asked("Which order do you want to keep?", "A2345"), Value::Null),
        (tracked.to_vec(), Value::Null),
    ] {
        assert_eq!(own_call(&daemon, &messages), call, "{}", json!(messages));
    }
}

#[test]
fn common_secrets_are_not_kept_though_no_param_is_marked() {
    let mut daemon = Daemon::start(&(Mock::playing(vec![says("Well")]).block("learn: suggest") + DENTIST));
    for messages in [
        vec![user("set my password to Hunter2")],
        vec![user("我登录不了"), assistant("请输入新密码"), user("Hunter2")],
        vec![user("charge 4111 1111 1111 1111 again")],
        vec![user("where is parcel 4111 1111 1111 1112")],
    ] {
        own_call(&daemon, &messages);
    }
    eventually("the last is kept", || daemon.folder.read("state/traffic.jsonl").contains("parcel"));
    daemon.crash();
    assert_eq!(daemon.folder.read("state/traffic.jsonl").lines().count(), 1);
}

#[test]
fn a_tool_is_handed_back_when_the_model_stops_agreeing_and_taken_over_again() {
    let agrees = Arc::new(AtomicBool::new(false));
    let switch = Arc::clone(&agrees);
    let model = Mock::answering(move |_, _| {
        calls("timer_set", json!({"length": if switch.load(Ordering::SeqCst) { 300 } else { 5 }}))
    });
    let mut daemon = Daemon::start(&(model.block("learn: suggest, recheck: 0.5") + TOOLS));
    let is_forwarded = |daemon: &Daemon| complete(daemon, &completion("timer for 5 minutes")).1.contains("tier: llm");
    eventually("it is handed back", || is_forwarded(&daemon) && tool_stats(&daemon)["live"] == false);
    daemon.crash();
    assert!((0..12).all(|_| is_forwarded(&daemon)));
    assert!(daemon.http("GET", "/metrics", "").1.contains("intentd_proxy_live{tool=\"timer.set\"} 0"));

    daemon.folder.write("wrong.jsonl", daemon.folder.run(&["suggest", "--disagreements"]).out);
    let report = daemon.folder.run(&["eval", "--no-llm", "wrong.jsonl"]).out;
    assert!(report.contains("length:5") && report.contains("length:300"), "{report}");

    agrees.store(true, Ordering::SeqCst);
    eventually("it is answered again", || !is_forwarded(&daemon));
    assert!(daemon.ask(json!({"op": "stats"}))["proxy"]["tokens_saved"].as_u64().unwrap() >= 49);
}
