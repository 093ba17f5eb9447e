//! Sentences whose words fit a call that they do not ask for.

use serde_json::json;

use crate::support::model::{Mock, calls};
use crate::support::stores::say;
use crate::support::{Daemon, shipped, summary};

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
            "remind me to pay rent on the last day of the month at 9am",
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
