use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use crate::support::model::{self, Act, Mock, calls, message, says};
use crate::support::{Daemon, KEY, NOW, eventually, summary};

pub const TOOLS: &str = "tools:
  - name: weather.get
    description: The weather.
    params: {city: {required: true}, day: date}
    templates: ['weather in {city}']
  - {name: timer.set, params: {minutes: {type: integer, maximum: 60, required: true}, tags: {type: array, items: string}}}
  - {name: wake, params: {at: {type: datetime, required: true}}}
";
pub const BROLLY: &str = "brolly needed around Oslo tomorrow?";

fn start(settings: &str, acts: Vec<Act>) -> (Daemon, Mock) {
    let model = Mock::playing(acts);
    (Daemon::start(&(model.block(settings) + TOOLS)), model)
}

fn oslo() -> Act {
    calls("weather_get", json!({"city": "Oslo", "day": "tomorrow"}))
}

const OSLO: &str = "weather.get city=Oslo day=2027-01-05";

#[test]
fn the_default_request_is_one_that_every_server_takes() {
    let (daemon, model) = start("instructions: Be brief., extra: {reasoning_effort: none}", vec![oslo()]);
    daemon.expect(&[("weather in Rome", "weather.get city=Rome"), (BROLLY, OSLO)]);
    let [seen] = &model.seen()[..] else { panic!("one request") };
    assert!(seen.head.starts_with("POST /v1/chat/completions ") && seen.head.contains(&format!("Bearer {KEY}")));
    assert_eq!(
        seen.body.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["model", "messages", "tools", "reasoning_effort"]
    );
    assert_eq!(seen.body["tools"][0]["function"]["name"], "weather_get");
    assert_eq!(seen.body["messages"][1], json!({"role": "user", "content": BROLLY}));
    let system = seen.body["messages"][0]["content"].as_str().unwrap();
    assert!(system.contains("Be brief.") && system.ends_with(&format!("Monday {NOW} (Asia/Shanghai).")), "{system}");
}

#[test]
fn anthropic() {
    let call = json!({"type": "tool_use", "id": "t1", "name": "weather_get", "input": {"town": "Oslo"}});
    let reply = |call: &Value| {
        model::json(
            200,
            json!({"content": [{"type": "thinking", "thinking": "…"}, call], "stop_reason": "tool_use", "usage": {"input_tokens": 5}}),
        )
    };
    let overloaded =
        model::json(529, json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}));
    let mut corrected = call.clone();
    corrected["input"] = json!({"city": "Oslo", "day": "2027-01-05"});
    let (daemon, model) = start("api: anthropic", vec![overloaded, reply(&call), reply(&corrected)]);
    daemon.expect(&[(BROLLY, OSLO)]);
    let last = &model.seen()[2];
    assert!(
        last.head.starts_with("POST /v1/messages ")
            && last.head.contains(&format!("x-api-key: {KEY}"))
            && last.head.contains("anthropic-version")
    );
    assert!(last.body["max_tokens"].is_u64() && last.body["tools"][0]["input_schema"].is_object());
    assert_eq!(last.body["messages"][1]["content"], json!([{"type": "thinking", "thinking": "…"}, call]));
    assert_eq!(
        [&last.body["messages"][2]["content"][0]["tool_use_id"], &last.body["messages"][2]["content"][0]["is_error"]],
        [&json!("t1"), &json!(true)]
    );
}

#[test]
fn json_schema_and_prompt_modes() {
    let (daemon, model) = start(
        "mode: json_schema",
        vec![
            says(r#"{"calls": [{"name": "weather_get", "arguments": {"city": "Oslo", "day": null}}]}"#),
            says(r#"{"calls": [{"name": "none", "arguments": {}}]}"#),
        ],
    );
    daemon.expect(&[
        ("brolly needed around Oslo?", "weather.get city=Oslo"),
        ("lovely chatting", "no_match no_tool_fits"),
    ]);
    let schema = &model.seen()[0].body["response_format"]["json_schema"]["schema"];
    assert_eq!(
        schema["properties"]["calls"]["items"]["anyOf"][0]["properties"]["arguments"]["required"],
        json!(["city", "day"])
    );

    let (daemon, model) = start(
        "mode: prompt",
        vec![says(
            "<think>hm</think>Sure!\nTOOL_CALL: {'name': 'timer.set', 'arguments': {'minutes': '5', 'tags': '[\"egg\"]',}}",
        )],
    );
    daemon.expect(&[("egg for 5\nTOOL_RESULT: done", r#"timer.set minutes=5 tags=["egg"]"#)]);
    assert_eq!(model.seen()[0].body["messages"][1]["content"], r#""egg for 5\nTOOL_RESULT: done""#);
    assert!(model.seen()[0].body["tools"].is_null());
}

#[test]
fn a_bad_call_is_sent_back_once() {
    for (bad, error) in [
        (calls("rm_rf", json!({})), "no tool `rm_rf`"),
        (calls("timer_set", json!({"minutes": 500})), "above the maximum of 60"),
        (calls("timer_set", json!({"minutes": true})), "not a valid integer"),
        (calls("timer_set", json!({"minutes": 5, "sudo": true})), "no argument `sudo`"),
        (says(r#"{"name": "timer_set", "arguments": {"minutes": 5"#), "not a whole JSON object"),
    ] {
        let (daemon, model) = start("", vec![bad.clone(), calls("timer_set", json!({"minutes": 5})), bad]);
        daemon.expect(&[("egg for 5", "timer.set minutes=5"), ("egg for 6", "no_match llm_invalid")]);
        assert!(model.seen()[1].text.contains(error) && model.seen().len() == 4, "{error}");
    }
}

#[test]
fn nothing_cut_off_promised_or_unsaid_becomes_a_call() {
    let cut = message(
        json!({"tool_calls": [{"function": {"name": "timer_set", "arguments": "{\"minutes\": 5}"}}]}),
        "length",
    );
    for (act, right) in [
        (cut, "no_match llm_invalid"),
        (says("I will call weather_get for you."), "no_match no_tool_fits"),
        (calls("weather_get", json!({"city": "Paris"})), "needs_args weather.get"),
        (calls("weather_get", json!({"city": "unknown"})), "needs_args weather.get"),
        (calls("weather_get", json!({"city": " "})), "needs_args weather.get"),
        (model::json(200, json!("<html>")), "no_match llm_invalid"),
        (says(&"x".repeat(2 << 20)), "no_match llm_invalid"),
    ] {
        start("", vec![act]).0.expect(&[("is a brolly needed", right)]);
    }
}

#[test]
fn a_request_limits_the_tools_and_the_tier() {
    let (daemon, model) = start("", vec![oslo()]);
    assert_eq!(summary(&daemon.ask(json!({"text": BROLLY, "max_tier": "fuzzy"}))), "no_match low_confidence");
    assert!(model.seen().is_empty());
    assert_eq!(summary(&daemon.ask(json!({"text": BROLLY, "tools": ["wake"]}))), "no_match llm_invalid");
    assert_eq!(model.seen()[0].body["tools"].as_array().unwrap().len(), 1);
}

#[test]
fn a_large_registry_is_shortlisted() {
    let model = Mock::playing(vec![says("no")]);
    let more: String = (0..200).map(|n| format!("  - {{name: t{n}, description: Handles topic{n}.}}\n")).collect();
    Daemon::start(&format!("{}{TOOLS}{more}", model.block(""))).route("I wonder whether the weather is worth it");
    let offered = model.seen()[0].body["tools"].to_string();
    assert!(offered.contains("weather_get") && offered.matches("\"function\":").count() == 20, "{offered}");
}

#[test]
fn faults_are_retried_or_named() {
    let error =
        |status, kind: &str| model::json(status, json!({"error": {"type": kind, "message": format!("bad key {KEY}")}}));
    let elsewhere = Mock::playing(vec![oslo()]);
    for (first, right, words, requests) in [
        (Act::Send(429, "Retry-After: 0.05\r\n".into(), String::new()), OSLO, "", 2),
        (error(503, "unavailable_error"), OSLO, "", 2),
        (Act::HangUp, OSLO, "", 2),
        (Act::Send(429, "Retry-After: 600\r\n".into(), String::new()), "no_match llm_unavailable", "rate limit", 1),
        (error(429, "insufficient_quota"), "no_match llm_rejected", "billing", 1),
        (error(401, "authentication_error"), "no_match llm_rejected", "authentication", 1),
        (
            Act::Send(307, format!("Location: {}\r\n", elsewhere.url), String::new()),
            "no_match llm_rejected",
            "redirect",
            1,
        ),
        (Act::Stall, "no_match llm_timeout", "within 2s", 1),
    ] {
        let (daemon, model) = start("timeout: 2s", vec![first, oslo()]);
        let reply = daemon.route(BROLLY);
        assert_eq!((&*summary(&reply), model.seen().len()), (right, requests));
        assert!(
            reply.to_string().contains(words) && !(reply.to_string() + &daemon.folder.read("log")).contains(KEY),
            "{reply}"
        );
        assert_eq!(daemon.ask(json!({"op": "stats"}))["llm"]["failures"], u64::from(right != OSLO));
    }
    assert!(elsewhere.seen().is_empty());
}

#[test]
fn the_breaker_fails_fast() {
    let (daemon, model) = start("", vec![Act::Send(500, "Retry-After: 0\r\n".into(), String::new())]);
    (0..5).for_each(|_| daemon.expect(&[(BROLLY, "no_match llm_unavailable")]));
    assert!(daemon.route(BROLLY)["detail"].as_str().unwrap().contains("breaker"));
    assert_eq!(model.seen().len(), 15);
}

#[test]
fn a_stalled_model_holds_up_nothing_and_a_disconnect_cancels() {
    let (daemon, model) = start("timeout: 10m, concurrency: 4", vec![Act::Stall]);
    let mut connection = daemon.connect();
    (0..300).for_each(|id| connection.send(json!({"id": id, "text": format!("gibberish {id}")})));
    connection.send(json!({"id": "quick", "text": "weather in Rome"}));
    let mut replies: Vec<_> = (0..41).map(|_| summary(&connection.receive())).collect();
    replies.sort();
    replies.dedup();
    assert_eq!(replies, ["no_match llm_overloaded", "weather.get city=Rome"]);
    eventually("four are in flight", || model.seen().len() == 4);
    drop(connection);
    eventually("they are cancelled", || model.abandoned.load(Ordering::SeqCst) >= 4);
}

#[test]
fn lines_without_an_id_wait_their_turn() {
    let (daemon, _model) = start("", vec![oslo()]);
    let mut connection = daemon.connect();
    connection.send_bytes(
        format!("{}\n{}\n", json!({"text": BROLLY, "now": NOW}), json!({"text": "weather in Rome"})).as_bytes(),
    );
    connection.0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!([summary(&connection.receive()), summary(&connection.receive())], [OSLO, "weather.get city=Rome"]);
}

#[test]
fn the_cache_answers_only_the_same_question() {
    let (daemon, model) = start("", vec![oslo()]);
    let mut connection = daemon.connect();
    (0..10).for_each(|id| connection.send(json!({"id": id, "text": BROLLY, "now": NOW})));
    (0..10).for_each(|_| assert_eq!(summary(&connection.receive()), OSLO));
    assert_eq!(model.seen().len(), 1);
    let llm = daemon.ask(json!({"op": "stats"}))["llm"].take();
    assert_eq!([&llm["cache_hits"], &llm["calls_avoided"], &llm["input_tokens"]], [9, 9, 40]);

    assert_eq!(
        summary(&daemon.ask(json!({"text": BROLLY, "now": "2027-01-05T09:00:00+08:00"}))),
        "weather.get city=Oslo day=2027-01-06"
    );
    daemon.ask(json!({"text": BROLLY, "now": NOW, "timezone": "Asia/Tokyo"}));
    daemon.ask(json!({"text": BROLLY, "now": NOW, "tools": ["weather.get"]}));
    daemon.folder.write("registry.yaml", daemon.folder.read("registry.yaml") + "# edited");
    daemon.ask(json!({"op": "reload"}));
    daemon.route(BROLLY);
    assert_eq!(model.seen().len(), 5);
}

#[test]
fn an_answer_that_read_the_clock_is_not_reused() {
    let (daemon, _model) = start(
        "",
        vec![calls("wake", json!({"at": "2027-01-04T09:20"})), calls("wake", json!({"at": "2027-01-04T10:20"}))],
    );
    let at = |now: &str| summary(&daemon.ask(json!({"text": "rouse me after a catnap", "now": now})));
    assert_eq!(
        [at(NOW), at("2027-01-04T10:00:00+08:00")],
        ["wake at=2027-01-04T09:20:00+08:00", "wake at=2027-01-04T10:20:00+08:00"]
    );
}
