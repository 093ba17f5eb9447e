use serde_json::{Value, json};

use crate::support::stores::{TRAVEL, say};
use crate::support::{Daemon, Folder, NOW, shipped, summary};

/// Each turn and the summary of its reply, in one conversation through `run`.
#[track_caller]
fn talk(daemon: &Daemon, turns: &[(&str, &str)]) {
    let conversation = format!("{turns:?}").len().to_string() + turns[0].0 + turns[turns.len() - 1].0;
    for (text, right) in turns {
        assert_eq!(summary(&say(daemon, &conversation, text)), *right, "{text} in {turns:?}");
    }
}

#[test]
fn sqlite_keeps_the_promises_of_a_store() {
    let shared = Folder::empty();
    crate::support::stores::keeps_its_promises(shared.path("shared.db").to_str().unwrap());
}

#[test]
fn asks_and_takes_answers_corrections_and_follow_ups() {
    let daemon = Daemon::start(&shipped());
    talk(
        &daemon,
        &[
            ("book a flight to Shanghai", "needs_args flight.search to=Shanghai"),
            ("tomorrow", "done flight.search to=Shanghai day=2027-01-05"),
            ("no, make it Friday", "done flight.search to=Shanghai day=2027-01-08"),
            ("what about from Paris?", "done flight.search to=Shanghai day=2027-01-08 from=Paris"),
        ],
    );
    talk(
        &daemon,
        &[
            ("weather in Oslo tomorrow", "weather.get city=Oslo day=2027-01-05"),
            ("and in Paris?", "weather.get city=Paris day=2027-01-05"),
            ("那上海呢", "weather.get city=上海 day=2027-01-05"),
            ("改成周五", "weather.get city=上海 day=2027-01-08"),
            ("what about the football scores", "no_match low_confidence"),
        ],
    );
    talk(
        &daemon,
        &[
            ("set a reminder", "needs_args reminder.create"),
            ("tomorrow", "needs_args reminder.create"),
            ("4", "needs_args reminder.create when=2027-01-05T16:00:00+08:00"),
            ("why do you ask", "needs_args reminder.create when=2027-01-05T16:00:00+08:00"),
            ("Buy the milk", "reminder.create when=2027-01-05T16:00:00+08:00 what=Buy the milk"),
            ("make it Friday", "reminder.create when=2027-01-08T16:00:00+08:00 what=Buy the milk"),
        ],
    );
    talk(
        &daemon,
        &[
            ("I need a flight", "needs_args flight.search"),
            ("to Rome on Friday", "done flight.search to=Rome day=2027-01-08"),
        ],
    );
    talk(&daemon, &[("天气怎么样", "needs_args weather.get"), ("算了", "cancelled"), ("北京", "no_match bare_value")]);
    talk(
        &daemon,
        &[
            ("what's the weather", "needs_args weather.get"),
            ("set a timer for 5 minutes", "timer.start length=300"),
            ("Oslo", "no_match bare_value"),
        ],
    );
    assert_eq!(say(&daemon, "zh", "订去拉萨的机票")["question"], "哪一天？");
}

#[test]
fn only_a_clear_whole_yes_confirms() {
    let daemon = Daemon::start(TRAVEL);
    let (ask, done) = ("needs_confirmation book flight=A1 day=2027-01-05", "done book flight=A1 day=2027-01-05");
    for yes in ["yes", "Yes, please.", "ok go ahead", "好的", "确认", "可以"] {
        talk(&daemon, &[("book A1 tomorrow", ask), (yes, done), (yes, "no_match low_confidence")]);
    }
    for no in ["no", "That's not ok", "不可以", "cancel", "no thanks", "不要"] {
        talk(&daemon, &[("book A1 tomorrow", ask), (no, "cancelled"), ("yes", "no_match low_confidence")]);
    }
    for unclear in ["ok but not yet", "yes if it is cheap", "maybe", "yes?", "可以吗", "好像不行", "yes no"] {
        talk(&daemon, &[("book A1 tomorrow", ask), (unclear, ask)]);
    }
    talk(
        &daemon,
        &[
            ("book A1 tomorrow", ask),
            ("no, make it Friday", "needs_confirmation book flight=A1 day=2027-01-08"),
            ("yes", "done book flight=A1 day=2027-01-08"),
        ],
    );
    assert_eq!(daemon.folder.read("bookings").lines().count(), 7);
}

#[test]
fn a_confirmation_is_its_users_own_and_expires() {
    let daemon = Daemon::start(TRAVEL);
    let by = |user: &str, text: &str, now: &str| {
        daemon.ask(json!({"op": "run", "conversation": "c", "user": user, "text": text, "now": now}))["status"].take()
    };
    by("ann", "book A1 tomorrow", NOW);
    assert_eq!(["yes", "make it Friday", "cancel"].map(|text| by("bob", text, NOW)), ["no_match"; 3]);
    assert_eq!(by("ann", "yes", NOW), "done");
    by("ann", "book A2 tomorrow", NOW);
    assert_eq!(by("ann", "yes", "2027-01-04T09:11:00+08:00"), "cancelled");
    assert_eq!(daemon.folder.read("bookings"), "A1\n");
}

#[test]
fn a_reload_never_changes_what_was_confirmed() {
    let daemon = Daemon::start(TRAVEL);
    let after = |registry: String| {
        daemon.folder.write("registry.yaml", TRAVEL);
        daemon.ask(json!({"op": "reload"}));
        say(&daemon, "c", "book A1 tomorrow");
        daemon.folder.write("registry.yaml", registry);
        daemon.ask(json!({"op": "reload"}));
        say(&daemon, "c", "yes")["status"].take()
    };
    assert_eq!(after(TRAVEL.replace(">> bookings", ">> elsewhere")), "needs_confirmation");
    assert_eq!(after(TRAVEL.replace("name: book", "name: reserve")), "cancelled");
    assert_eq!(after(TRAVEL.replace("confirm: true", "allow: [agent]")), "denied");
    assert_eq!(daemon.folder.read("bookings"), "");
    assert_eq!(after(format!("# a comment\n{TRAVEL}")), "done");
}

#[test]
fn picks_from_a_list_in_either_language() {
    let daemon = Daemon::start(TRAVEL);
    for (pick, flight) in
        [("the second one", "B2"), ("就选第二班", "B2"), ("book the last one", "C3"), ("option 1", "A1")]
    {
        talk(
            &daemon,
            &[
                ("flights tomorrow", "done search day=2027-01-05"),
                (pick, &format!("needs_confirmation book flight={flight} day=2027-01-05")),
            ],
        );
    }
    for no_pick in ["the ninth one", "not the second one", "how much is the second one", "cancel the second one"] {
        say(&daemon, no_pick, "flights tomorrow");
        assert_eq!(say(&daemon, no_pick, no_pick)["status"], "no_match", "{no_pick}");
    }
}

#[test]
fn an_ambiguous_sentence_is_settled_by_the_next() {
    let daemon = Daemon::start(
        "lists: {who: [{value: Sam Lee, say: [sam]}, {value: Sam Roy, say: [sam]}]}\ntools: [{name: dial, params: {who: {list: who}}, templates: ['dial {who}']}]",
    );
    talk(&daemon, &[("dial Sam", "ambiguous"), ("Roy", "dial who=Sam Roy")]);
    talk(&daemon, &[("dial Sam", "ambiguous"), ("the first", "dial who=Sam Lee")]);
}

#[test]
fn a_host_runs_its_own_tools_and_reports_back() {
    let daemon = Daemon::start(
        "tools: [{name: find, templates: [find it]}, {name: use, templates: [use it], run: {reply: 'using {{ previous.id }}'}}]",
    );
    let report = |results: Value| daemon.ask(json!({"op": "result", "conversation": "c", "results": results}));
    let reply = say(&daemon, "c", "find it, then use it");
    assert_eq!((&*summary(&reply), &reply["calls"][1]["result"]), ("find; use", &Value::Null));
    assert_eq!(summary(&report(json!([{"id": 9, "result": 1}]))), "error invalid_request");
    assert_eq!(report(json!([{"id": 1, "result": {"id": 7}}]))["reply"], "using 7");
    assert_eq!(summary(&report(json!([{"id": 1, "result": 1}]))), "error invalid_request");
    let id = say(&daemon, "c", "find it, then use it")["calls"][0]["id"].take();
    assert_eq!(summary(&report(json!([{"id": id, "error": "nope"}]))), "failed find; use");
}

#[test]
fn each_registry_has_a_store_of_its_own_made_on_first_use() {
    let folder = Folder::with(TRAVEL);
    folder.write("other.yaml", TRAVEL);
    let chat = |registry: &str, text: &str| {
        let mut command = folder.command(&["chat", "-r", registry, "--conversation", "c"]);
        folder.write("input", text);
        String::from_utf8(
            command
                .env_remove("INTENTD_STATE")
                .stdin(std::fs::File::open(folder.path("input")).unwrap())
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    };
    assert!(
        folder.command(&["route", "flights tomorrow"]).env_remove("INTENTD_STATE").output().unwrap().status.success()
    );
    assert!(!folder.path("home").exists());
    assert!(chat("registry.yaml", "book A1 tomorrow\n").contains("[regex, "));
    assert!(chat("other.yaml", "yes\n").contains("no_match"));
    assert!(chat("registry.yaml", "yes\n").contains("done"));
}
