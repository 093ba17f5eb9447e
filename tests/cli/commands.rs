use serde_json::{Value, json};

use crate::support::Daemon;

const REGISTRY: &str = "lists: {service: [nginx, redis, api]}
tools:
  - name: restart
    params: &params {service: {list: service, required: true}, env: {enum: [dev, prod], default: dev}}
    templates: ['restart {service} [in {env}]', '重启{service}']
  - {name: stop, params: *params, templates: ['stop {service} [in {env}]', '停止{service}']}
  - {name: add, params: {item: string}, templates: ['put {item} on the list']}
  - {name: weather, params: {city: string}, templates: ['weather in {city}']}
";

#[test]
fn several_commands_come_in_the_order_meant() {
    let both = "restart service=nginx env=dev; stop service=redis env=dev";
    Daemon::start(REGISTRY).expect(&[
        ("restart nginx and stop redis", both),
        ("first restart nginx, then stop redis", both),
        ("stop redis after you restart nginx", both),
        ("before you stop redis, restart nginx", both),
        ("stop redis, but first restart nginx", both),
        ("先重启nginx再停止redis", both),
        ("停止redis之前先重启nginx", both),
        ("restart nginx and redis in prod", "restart service=nginx env=prod; restart service=redis env=prod"),
        ("weather in Oslo and then restart api", "weather city=Oslo; restart service=api env=dev"),
        ("restart nginx and then stop it", "restart service=nginx env=dev; stop service=nginx env=dev"),
        ("restart nginx and don't stop redis", "restart service=nginx env=dev"),
        ("put salt and pepper on the list", "add item=salt and pepper"),
        ("put \"stop api and restart api\" on the list", "add item=stop api and restart api"),
    ]);
}

#[test]
fn half_an_order_is_no_call() {
    Daemon::start(REGISTRY).expect(&[
        ("restart nginx and feed the cat", "-"),
        ("feed the cat, then restart nginx", "-"),
        ("restart nginx and mysql", "-"),
        ("weather in Oslo and restart mysql", "-"),
        ("restart nginx and stop redis in prod", "-"),
        ("重启nginx然后喂猫", "-"),
        (&["restart nginx"; 17].join(" then "), "no_match too_many_calls"),
    ]);
}

#[test]
fn only_ordered_calls_wait() {
    let reply = Daemon::start(REGISTRY).route("stop nginx and stop api, then restart redis");
    let after: Vec<_> = reply["calls"].as_array().unwrap().iter().map(|call| call["after"].clone()).collect();
    assert_eq!(after, [Value::Null, Value::Null, json!([1, 2])]);
}
