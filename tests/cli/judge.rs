//! Sentences whose words fit a call: those that ask for it, and those that do not.

use serde_json::json;

use crate::support::model::{Mock, calls};
use crate::support::stores::say;
use crate::support::{Daemon, ROOT, shipped, summary};

const OFFICE: &str = "lists: {person: [Bob, 张伟]}
tools:
  - name: money.send
    params: {to: {list: person, required: true}, amount: {type: number, required: true}}
    examples: ['send [Bob](to) [20](amount) dollars', 'transfer [5](amount) dollars to [Bob](to)', '给[张伟](to)转账[20](amount)元']
  - name: ticket.assign
    params: {to: {list: person, required: true}, id: {type: integer, required: true}}
    examples: ['assign ticket [4](id) to [Bob](to)', '把工单[7](id)分配给[张伟](to)']
  - name: sales.report
    params: {since: date, until: date}
    examples: ['show sales from [Jan 1](since) to [Jan 5](until)', 'sales since [yesterday](since)']
  - name: cat.feed
    params: {grams: integer}
    examples: [feed the cat, 'feed the cat [40](grams) grams', give the cat some food]
  - {name: door.lock, keywords: [lock, door]}
  - {name: wifi.password, keywords: [wifi password, wifi密码]}
  - {name: vacuum.start, keywords: [vacuum]}
  - {name: file.list, templates: [list files], run: {command: [echo, '[{\"path\": \"a\"}, {\"path\": \"b\"}]']}}
  - {name: file.delete, params: {path: {required: true}}, templates: ['delete file [{path}]']}
  - {name: note.write, params: {body: {required: true}}, templates: [write a note]}
  - {name: seat.list, templates: [list seats], run: {command: [echo, '[{\"seat\": \"1A\"}, {\"seat\": \"2B\"}]']}}
  - {name: seat.book, params: {seat: {required: true}}}
";

#[track_caller]
fn gives_no_call(daemon: &Daemon, texts: &[&str]) {
    daemon.expect(&texts.iter().map(|text| (*text, "-")).collect::<Vec<_>>());
}

#[test]
fn a_value_in_another_role_is_no_argument() {
    gives_no_call(
        &Daemon::start(&shipped()),
        &[
            "scale api up by 2",
            "add 2 replicas to api",
            "increase the volume by 10",
            "音量调高10",
            "turn the volume down by 20",
            "add 5 minutes to the timer",
            "what time is it in Tokyo",
            "turn off the kitchen lights later",
            "晚点关厨房的灯",
            "厨房的灯开着",
            "Bob wants to restart redis",
            "clear my calendar tomorrow",
            "wipe my schedule for Friday",
            "张伟明天有什么安排",
        ],
    );
    let daemon = Daemon::start(OFFICE);
    gives_no_call(
        &daemon,
        &[
            "transfer 50 dollars from Bob",
            "send Bob 3 photos",
            "张伟转账100元给我",
            "让张伟转账100元",
            "assign 3 tickets to Bob",
            "unassign ticket 12 from Bob",
            "assign ticket 12 to Bob's manager",
            "把工单15分配给张伟明",
            "feed the cat at 6",
            "feed the cat 2 kg",
            "pet the cat",
            "buy a new vacuum",
            "open the door lock",
            "show refunds",
            "Ann paid Bob 20 dollars",
            "reset wifi password",
            "把wifi密码发给张伟",
            "front door lock status",
        ],
    );
    daemon.expect(&[
        ("transfer 50 dollars to Bob", "money.send to=Bob amount=50"),
        ("feed the cat 50 grams", "cat.feed grams=50"),
        ("start the vacuum", "vacuum.start"),
        ("lock the front door", "door.lock"),
        ("what's the wifi password", "wifi.password"),
        ("show sales from Dec 1 to Dec 31 2026", "sales.report since=2026-12-01 until=2026-12-31"),
        ("show sales from Dec 1 to Jan 3 2026", "sales.report since=2025-12-01 until=2026-01-03"),
    ]);
}

#[test]
fn free_text_does_not_swallow_the_rest_of_the_sentence() {
    let daemon = Daemon::start(&shipped());
    gives_no_call(
        &daemon,
        &[
            "send an email to Sam if the build fails",
            "email Sam tomorrow",
            "email is down",
            "mail arrived",
            "email Sam and cc Lena",
            "放弃吧",
            "播放暂停",
            "play some music in the kitchen",
            "will it rain in here",
            "what's the weather in general",
            "weather in Paris is awful",
            "what's the weather for the weekend",
            "find a flight to Paris for two on Friday",
            "take eggs off the shopping list",
            "schedule a meeting with Bob tomorrow from 2 to 4pm",
            "remind me to leave 10 minutes before 3pm",
            "remind me to call Sam tomorrow or Friday at 3pm",
            "schedule standup every day at 9am",
        ],
    );
    daemon.expect(&[(
        "remind me to check in tomorrow at 3pm",
        "reminder.create when=2027-01-05T15:00:00+08:00 what=check in",
    )]);
}

/// The summary of the reply to the last of the turns, which `|` separates.
fn last_reply(daemon: &Daemon, turns: &str) -> String {
    turns.split('|').map(|text| summary(&say(daemon, turns, text))).collect::<Vec<_>>().pop().unwrap()
}

#[test]
fn hesitations_and_refusals_are_no_answers() {
    let (office, shipped) = (Daemon::start(OFFICE), Daemon::start(&shipped()));
    let in_office = [
        "list seats|just a second",
        "list seats|first of all",
        "list seats|第二天呢",
        "list files|the second one",
        "delete file|no, keep it",
        "delete file|oops",
        "delete file|let me think",
        "delete file|等一下",
        "write a note|it's raining",
    ];
    let elsewhere = [
        "set the volume to 30|不要40",
        "北京天气怎么样|不错",
        "北京天气怎么样|那温度呢",
        "start a timer|wait a minute",
        "weather in Rome|and in Paris next week?",
        "restart api in production|no, don't restart it|ok",
        "restart api in production|别重启|好",
        "restart api in production|好了",
        "remind me to call mum tomorrow at 3pm|make it an hour later",
        "remind me to call mum tomorrow at 3pm|no, 10 minutes earlier",
    ];
    let all = in_office.iter().map(|turns| (&office, turns)).chain(elsewhere.iter().map(|turns| (&shipped, turns)));
    // Only a call's summary opens with a tool's name.
    let is_call = |reply: &str| reply.starts_with("executed") || reply.split(' ').next().unwrap().contains('.');
    let called: Vec<_> =
        all.map(|(daemon, turns)| (turns, last_reply(daemon, turns))).filter(|(_, reply)| is_call(reply)).collect();
    assert_eq!(called, []);
    assert_eq!(last_reply(&office, "list seats|the second one"), "seat.book seat=2B");
    assert_eq!(last_reply(&office, "write a note|不好意思我迟到了"), "note.write body=不好意思我迟到了");
    assert_eq!(
        last_reply(&office, "write a note|no worries, see you soon"),
        "note.write body=no worries, see you soon"
    );
}

#[test]
fn a_model_is_held_to_what_the_user_said() {
    let tools = "tools: [{name: zap, description: Delete., params: {what: string, to: email, level: integer, length: duration, day: date, at: datetime}}]";
    for (text, arguments) in [
        ("don't delete a.txt", json!({"what": "a.txt"})),
        ("get rid of notes.txt", json!({"what": "taxes.txt"})),
        ("跟小王讲我晚点到", json!({"what": "小李"})),
        ("write to joann@example.com", json!({"to": "ann@example.com"})),
        ("write to ann@example.com.au", json!({"to": "ann@example.com"})),
        ("make the sound 40", json!({"level": 90})),
        ("count off ten minutes", json!({"length": 10})),
        ("is it wet tomorrow", json!({"day": "2024-01-05"})),
        ("nudge me tomorrow", json!({"at": "2027-01-05T00:00"})),
    ] {
        let model = Mock::playing(vec![calls("zap", arguments)]);
        gives_no_call(&Daemon::start(&(model.block("") + tools)), &[text]);
        assert!(!model.seen().is_empty(), "{text}");
    }
}

#[test]
fn a_model_may_not_drop_what_the_user_said() {
    let tools = "tools: [{name: zap, params: {what: string, env: {enum: [staging, production], default: staging}}}]";
    let model = Mock::playing(vec![calls("zap", json!({"what": "cache"}))]);
    let daemon = Daemon::start(&(model.block("") + tools));
    daemon.expect(&[
        ("wipe the production cache", "no_match llm_invalid"),
        ("wipe the cache", "zap what=cache env=staging"),
    ]);
    assert!(model.seen()[1].text.contains("`env` is left out"));
}

#[test]
fn an_open_date_is_settled_by_what_the_tool_is_for() {
    let dated = "
  - {name: alarm.set, params: {at: datetime}, templates: ['wake me {at}']}
  - {name: alarm.all, params: {day: date, at: time}, templates: ['wake us {day} {at}']}
  - {name: meal.log, params: {at: datetime}, templates: ['I ate {at}']}
  - {name: expense.log, params: {amount: number, day: date}, templates: ['spent {amount} {day}', 'I will log what I spent, {amount} {day}']}";
    Daemon::start(&(OFFICE.to_owned() + dated)).expect(&[
        ("sales since Friday", "sales.report since=2027-01-01"),
        ("show sales from Jan 1 to Jan 5", "sales.report since=2027-01-01 until=2027-01-05"),
        ("show sales from Dec 1 to Dec 31", "sales.report since=2026-12-01 until=2026-12-31"),
        ("spent 30 on Tuesday", "expense.log amount=30 day=2026-12-29"),
        ("wake me at 7", "alarm.set at=2027-01-05T07:00:00+08:00"),
        ("I will log what I spent, 30 on Friday", "expense.log amount=30 day=2027-01-08"),
        ("spent 30 on Feb 29", "expense.log amount=30 day=2024-02-29"),
        ("I ate at 8", "meal.log at=2027-01-04T08:00:00+08:00"),
        ("I ate at 10", "meal.log at=2027-01-03T10:00:00+08:00"),
        ("wake us tomorrow at 2", "alarm.all day=2027-01-05 at=02:00:00"),
        ("spent 30 on Monday", "expense.log amount=30 day=2027-01-04"),
        ("spent 30 on the 20th", "expense.log amount=30 day=2026-12-20"),
    ]);
    Daemon::start(&shipped()).expect(&[
        ("weather in Oslo on Tuesday", "weather.get city=Oslo day=2027-01-05"),
        ("wake me at 5:30", "alarm.set time=05:30:00"),
        ("五点半叫我起床", "alarm.set time=05:30:00"),
        ("get me up at five", "alarm.set time=05:00:00"),
        ("what did I have on Friday", "calendar.list day=2027-01-01"),
        ("what did I have for Friday", "calendar.list day=2027-01-08"),
        ("wake me at 2", "alarm.set time=14:00:00"),
        ("book a room from 5pm to 3pm", "-"),
    ]);
}

#[test]
fn a_command_that_no_tool_takes_leaves_no_half_proposal() {
    let reply = Daemon::start(&shipped()).route("play something by Bach and then can you water the ferns");
    assert_eq!((summary(&reply), &reply["proposed"]), ("no_match unsure_part".into(), &json!(null)));
}

fn product(name: &str) -> Daemon {
    Daemon::start(&std::fs::read_to_string(format!("{ROOT}/fixtures/products/{name}/registry.yaml")).unwrap())
}

#[test]
fn another_action_a_report_or_a_negation_is_no_call() {
    gives_no_call(&product("work"), &["approve sofia's $240 hotel expense", "open a ticket for me"]);
    gives_no_call(&product("shop"), &["don't cancel order B-70926", "cancel B-70926, oh no don't"]);
    gives_no_call(&product("office"), &["餐费300块能报销吗"]);
    gives_no_call(&product("car"), &["刘总给我打电话了", "导航去机场算了不去了", "播放器怎么没声音了"]);
    gives_no_call(&product("reports"), &["charge Nora 20 dollars", "set the fridge temperature to 5"]);
    gives_no_call(&Daemon::start(&shipped()), &["skip the redis restart", "turn the volume up 5", "音量减10"]);
}

#[test]
fn wrapping_reasons_and_corrections_are_set_aside() {
    let restart = "service.restart service=redis env=staging";
    Daemon::start(&shipped()).expect(&[
        ("hey team, could you restart redis? thanks 🙏", restart),
        ("@opsbot the cache is acting up, restart redis", restart),
        ("restart nginx, no wait, redis", restart),
        ("don't restart nginx, restart redis", restart),
        ("那个帮我重启nginx啊不对redis", restart),
        ("屋里太暗了把客厅的灯打开", "light.set room=living room state=on"),
        ("打开厨房的灯关掉卧室的灯", "light.set room=kitchen state=on; light.set room=bedroom state=off"),
        ("Play Please Mr. Postman", "music.play query=Please Mr. Postman"),
        ("先查航班再查天气", "needs_args flight.search; weather.get"),
        (
            "remind me tomorrow at 9am to call Bob and restart redis",
            "reminder.create when=2027-01-05T09:00:00+08:00 what=call Bob and restart redis",
        ),
    ]);
    product("work").expect(&[(
        "open a ticket about the vpn being down and make it P1",
        "create_ticket title=the vpn being down priority=P1",
    )]);
}

#[test]
fn a_pattern_finds_its_own_span() {
    let registry = r"tools:
  - name: track
    params: {id: {pattern: '^[A-Z]-\d{5}$', required: true}}
    examples: ['track order [A-10000](id)', 'where is order [C-20000](id)']";
    Daemon::start(registry).expect(&[("track order B-26047 pls", "track id=B-26047"), ("track order B-260", "-")]);
}

#[test]
fn a_read_only_tool_takes_questions_and_no_order_to_change() {
    let tool = |read_only: bool| {
        format!(
            "tools: [{{name: invoice, read_only: {read_only}, examples: [my latest invoice, invoice please, the last invoice]}}]"
        )
    };
    Daemon::start(&tool(true))
        .expect(&[("where is my latest invoice", "invoice"), ("delete my latest invoice", "no_match opposite")]);
    Daemon::start(&tool(false)).expect(&[("where is my latest invoice", "no_match question")]);
}

#[test]
fn a_description_alone_earns_no_tolerance() {
    let registry = "tools:
  - {name: cancel_subscription, description: Cancel a coffee subscription.}
  - {name: list_orders, description: List recent orders.}";
    Daemon::start(registry).expect(&[
        ("please cancel my coffee subscription", "cancel_subscription"),
        ("resume my coffee subscription", "-"),
        ("my coffee subscription", "-"),
        ("cancel my gym subscription", "-"),
    ]);
}

#[test]
fn a_loose_template_takes_no_other_tools_sentence() {
    let registry = "tools:
  - {name: search, params: {query: string}, templates: ['(查|找){query}'], examples: ['查[三体](query)', '找[红楼梦](query)']}
  - {name: balance, examples: [查余额, 饭卡余额还有多少, 看看饭卡余额, 找人查查账]}";
    Daemon::start(registry).expect(&[
        ("查围城", "search query=围城"),
        ("查饭卡余额", "balance"),
        ("找人查查账", "balance"),
    ]);
}

#[test]
fn a_refusal_names_its_words_and_a_remedy() {
    let reply = Daemon::start(&shipped()).ask(json!({"text": "restart api in canary", "explain": true}));
    let detail = reply["detail"].as_str().unwrap();
    assert!(
        detail.starts_with("\"canary\"") && detail.contains("`service.restart`") && detail.contains("add"),
        "{detail}"
    );
    assert_eq!(reply["explain"]["doubts"][0]["words"], "canary");
    assert_eq!(reply["explain"]["clauses"], json!([["order", "restart api in canary"]]));
}

#[test]
fn a_model_is_held_to_a_retraction() {
    let model = Mock::playing(vec![calls("zap", json!({"what": "a.txt"}))]);
    let daemon =
        Daemon::start(&(model.block("") + "tools: [{name: zap, description: Delete., params: {what: string}}]"));
    daemon.expect(&[("get rid of a.txt, actually never mind", "-"), ("get rid of a.txt", "zap what=a.txt")]);
}

#[test]
fn a_value_that_is_ruled_out_is_no_argument() {
    gives_no_call(
        &Daemon::start(&shipped()),
        &[
            "scale api to 3, not in production",
            "restart redis, don't touch prod",
            "重启redis，别动线上",
            "nginx is fine, restart the other one",
            "restart redis 🚫",
        ],
    );
}

#[test]
fn a_tools_own_verb_may_be_the_object_of_another() {
    let registry = r"tools:
  - name: refund
    params: {id: {required: true, pattern: '^[A-Z]-\d{4}$'}, amount: number}
    examples: ['refund order [A-1234](id)', 'refund [20](amount) dollars on [B-2001](id)', '给[A-1234](id)退款', '[B-2222](id)退[50](amount)元']";
    let daemon = Daemon::start(registry);
    daemon.expect(&[("refund A-5512", "refund id=A-5512"), ("A-5512退30元", "refund id=A-5512 amount=30")]);
    gives_no_call(
        &daemon,
        &[
            "cancel the refund on A-5512",
            "refund status of A-5512",
            "A-5512退款进度",
            "A-5512退一半",
            "refund half of A-5512",
            "A-5512退3个",
        ],
    );
}

#[test]
fn a_name_is_no_placeholder_list_or_half_a_request() {
    gives_no_call(
        &Daemon::start(&shipped()),
        &[
            "最近天气怎么样",
            "北京和上海天气怎么样",
            "what's the weather in Paris and London",
            "email Sam and say thanks",
            "email Sam and tell him the meeting is off",
        ],
    );
}

#[test]
fn a_mistyped_verb_keeps_its_particle() {
    let tools = "tools:
  - {name: pump.off, examples: [turn off the pump, switch the pump off, shut the pump down]}
  - {name: pump.on, examples: [turn on the pump, switch the pump on, start the pump]}
";
    Daemon::start(tools).expect(&[("swich the pump off", "pump.off"), ("swich the pump on", "pump.on")]);
}
