use serde_json::json;

use crate::support::{Daemon, summary};

#[test]
fn key_value_and_slash_forms() {
    Daemon::start(
        "tools:
  - name: mail.send
    aliases: [mail]
    params: {to: {required: true}, subject: string, copies: {type: integer, minimum: 1, default: 1}, urgent: boolean}
",
    )
    .expect(&[
        (r#"mail.send to:Sam subject:"Q1 \"plan\"""#, r#"mail.send to=Sam subject=Q1 "plan" copies=1"#),
        ("mail to：张三 subject='it's late' urgent=yes", "mail.send to=张三 subject=it's late copies=1 urgent=true"),
        ("/mail Sam 'two words' 3", "mail.send to=Sam subject=two words copies=3"),
        ("/mail subject:hi https://example.com", "mail.send to=https://example.com subject=hi copies=1"),
        ("mail to:Sam copies:9007199254740993", "mail.send to=Sam copies=9007199254740993"),
        ("mail subject:hi", "needs_args mail.send subject=hi copies=1"),
        ("mail to:Sam copies:0", "no_match invalid_argument"),
        ("mail to:Sam copies:1.5", "no_match invalid_argument"),
        ("mail to:Sam colour:red", "no_match invalid_argument"),
        ("mail to:Sam to:Ann", "no_match invalid_argument"),
        ("mail to:Sam Lee", "no_match invalid_argument"),
        ("mail to:\"Sam", "no_match invalid_argument"),
    ]);
}

#[test]
fn patterns_bind_groups_and_loose_ones_go_to_the_judge() {
    Daemon::start(
        r"lists: {service: [redis, nginx]}
tools:
  - {name: checkout, params: {branch: {required: true}}, patterns: ['^check ?out (?P<branch>\S+)$', '^切換到(?P<branch>.+)$']}
  - {name: number, params: {n: {type: integer, required: true}}, patterns: ['^(?P<n>\d+)$']}
  - name: resize
    params: {service: {list: service, required: true}, n: {type: integer, required: true}, env: {enum: [dev, prod], default: dev}}
    patterns: ['scale (?P<service>\w+)']
",
    )
    .expect(&[
        ("CHECKOUT Fix-UI", "checkout branch=Fix-UI"),
        ("切换到Main", "checkout branch=Main"),
        ("４２", "number n=42"),
        ("please scale redis to three", "resize service=redis n=3 env=dev"),
        ("scale redis to 3 in prod", "resize service=redis n=3 env=prod"),
        ("scale redis to 3 in canary", "-"),
        ("don't scale redis, we had 0 errors", "-"),
        ("why did you scale redis to 3", "-"),
        ("upscale redis to 3", "-"),
        ("scale redis-2 to 3", "-"),
        ("scale redis to 3 tomorrow", "-"),
    ]);
}

const HOME: &str = "skip_words: [please, can you, 请]
rules: {turn: (turn|switch)}
lists:
  room: [Kitchen, Küche, {value: living, say: ['living[ room]', 客厅]}, {value: north, say: [hall]}, {value: south, say: [hall]}]
tools:
  - name: light
    params: {room: {list: room}, state: {enum: [on, off]}}
    templates:
      - '<turn> ({state};[the] {room} light[s])'
      - {say: 'lights out in [the] {room}', args: {state: off}}
      - {say: '打开 {room}[的]灯', args: {state: on}}
      - {say: 'schalte das {room} licht ein', args: {state: on}}
      - {say: \"allume l'{room}\", args: {state: on}}
  - {name: note, params: {text: string}, templates: ['note [down] {text}', '记下{text}']}
  - {name: note.clear, templates: [note nothing]}
  - {name: open, params: {file: string}, templates: ['open {file}.txt']}
  - {name: rename, params: {old: string, new: string}, templates: ['rename {old} to {new}']}
  - {name: level, params: {n: {type: number, maximum: 100}}, templates: ['level {n}[%]']}
  - {name: weather, params: {city: string, day: date}, templates: ['{city}天气', 'weather in {city} [{day}]']}
";

#[test]
fn templates() {
    Daemon::start(HOME).expect(&[
        ("Can you switch the KITCHEN lights off, please?", "light room=Kitchen state=off"),
        ("turn on living light", "light room=living state=on"),
        ("lights out in the living room", "light room=living state=off"),
        ("请 打開 客廳 的 燈。", "light room=living state=on"),
        ("schalte das Küchelicht ein", "light room=Küche state=on"),
        ("allume l’Kitchen", "light room=Kitchen state=on"),
        ("note down Buy milk, eggs (6) & \"jam\".", "note text=Buy milk, eggs (6) & \"jam\""),
        ("note download it", "note text=download it"),
        ("note can you call me", "note text=can you call me"),
        ("记下请假的事", "note text=请假的事"),
        ("note nothing", "note.clear"),
        ("open Plan.txt", "open file=Plan"),
        ("level 50 %", "level n=50"),
        ("level -7.5", "level n=-7.5"),
        ("level 900", "no_match invalid_argument"),
        ("weather in New York tomorrow", "weather city=New York day=2027-01-05"),
        ("weather in Oslo every Friday", "-"),
        ("别查北京天气", "no_match negated"),
        ("lights out in the hall", "ambiguous"),
        ("rename a to b to c", "ambiguous"),
    ]);
}

#[test]
fn an_ambiguous_reply_names_the_choices() {
    let reply = Daemon::start(HOME).route("lights out in the hall");
    assert_eq!(reply["question"], "Do you mean north or south?");
    assert_eq!(reply["candidates"][1]["args"], json!({"room": "south", "state": "off"}));
}

#[test]
fn no_template_or_sentence_makes_matching_explode() {
    let optional = "[a] ".repeat(30) + &"[a|b] ".repeat(30) + "a " + &"(a|b) ".repeat(20);
    let registry = format!(
        "tools: [{{name: t, templates: ['{optional}end']}}, {{name: u, params: {{a: string, b: string, c: string, d: string}}, templates: ['{{a}} {{b}} {{c}} {{d}} stop']}}]"
    );
    Daemon::start(&registry).expect(&[(&("a ".repeat(60) + "end"), "t"), (&"a ".repeat(4000), "-")]);
}

#[test]
fn a_request_has_its_own_lists_tools_and_tier() {
    let daemon = Daemon::start(HOME);
    let text = "lights out in the loft";
    let own = daemon.ask(json!({"text": text, "lists": {"room": [{"value": "attic", "say": ["(loft|roof)"]}]}}));
    assert_eq!(summary(&own), "light room=attic state=off");
    daemon.expect(&[(text, "-")]);
    assert_eq!(summary(&daemon.ask(json!({"text": "note nothing", "tools": ["note"]}))), "note text=nothing");
    assert_eq!(
        summary(&daemon.ask(json!({"text": "swich the kitchen lights on", "max_tier": "regex"}))),
        "no_match no_pattern"
    );
    assert_eq!(summary(&daemon.ask(json!({"text": text, "lists": {"rom": []}}))), "error invalid_request");
    assert_eq!(summary(&daemon.ask(json!({"text": text, "tools": ["nope"]}))), "error unknown_tool");
}

#[test]
fn a_time_slot_takes_a_bare_hour() {
    let daemon = Daemon::start("tools: [{name: alarm, params: {at: time}, templates: ['alarm for {at}']}]");
    daemon.expect(&[
        ("alarm for 11", "alarm at=11:00:00"),
        ("alarm for eleven", "alarm at=11:00:00"),
        ("alarm for 99", "-"),
    ]);
}
