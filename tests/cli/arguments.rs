use serde_json::json;

use crate::support::{Daemon, shipped, summary};

#[test]
fn dates_that_lean_on_each_other() {
    let daemon = Daemon::start(
        "tools:
  - {name: leave, params: {from: date, to: date}, templates: ['请假{from}到{to}', 'leave from {from} to {to}']}
  - {name: room, params: {start: datetime, end: datetime}, templates: ['订{start}到{end}', 'room [from] {start} to {end}']}
  - {name: remind, params: {what: string, when: datetime}, templates: ['remind me to {what} at {when}', '{when}提醒我{what}']}
  - {name: meet, params: {day: date, at: time}, templates: ['meet {day}']}
  - {name: alarm, params: {at: time}, templates: ['alarm {at}']}
",
    );
    daemon.expect(&[
        ("请假下周三到周五", "leave from=2027-01-13 to=2027-01-15"),
        ("leave from Friday to Tuesday", "leave from=2027-01-08 to=2027-01-12"),
        ("订明天下午三点到五点", "room start=2027-01-05T15:00:00+08:00 end=2027-01-05T17:00:00+08:00"),
        ("room from 9 to 11pm on Friday", "room start=2027-01-08T21:00:00+08:00 end=2027-01-08T23:00:00+08:00"),
        ("room tomorrow 11pm to 1am", "room start=2027-01-05T23:00:00+08:00 end=2027-01-06T01:00:00+08:00"),
        ("remind me to call Sam tomorrow at 3", "remind what=call Sam when=2027-01-05T15:00:00+08:00"),
        ("明天提醒我下午四点开会", "remind what=开会 when=2027-01-05T16:00:00+08:00"),
        ("明天提醒我开会", "needs_args remind what=开会"),
        ("meet tomorrow at 3pm", "meet day=2027-01-05 at=15:00:00"),
        ("meet 03/04/2027", "needs_args meet"),
        ("alarm tomorrow at 7", "alarm at=07:00:00"),
        ("alarm next Friday at 7", "-"),
    ]);
    let elsewhere =
        json!({"text": "明天上午九点提醒我开会", "now": "2027-01-04T02:00:00Z", "timezone": "America/New_York"});
    assert_eq!(summary(&daemon.ask(elsewhere)), "remind what=开会 when=2027-01-04T09:00:00-05:00");
}

#[test]
fn arrays_addresses_and_booleans() {
    Daemon::start(
        "lists: {spice: [salt and pepper, cumin, salt]}
tools:
  - {name: invite, params: {who: {type: array, items: string}}, templates: ['invite {who}', '邀请{who}']}
  - {name: season, params: {with: {type: array, list: spice}}, templates: ['season with {with}']}
  - {name: sum, params: {of: {type: array, items: number}}, templates: ['sum {of}']}
  - {name: share, params: {link: url, to: email, public: boolean}, templates: ['share {link} with {to} [public {public}]']}
",
    )
    .expect(&[
        ("invite Ann, Bo and Cy", r#"invite who=["Ann","Bo","Cy"]"#),
        ("邀请张三、李四和王五", r#"invite who=["张三","李四","王五"]"#),
        ("season with cumin and salt and pepper", r#"season with=["cumin","salt and pepper"]"#),
        ("season with cumin and sand", "-"),
        ("sum 1,000, two and 3.5", "sum of=[1000,2,3.5]"),
        ("share https://example.com/a?b=1 with Sam@example.org.", "share link=https://example.com/a?b=1 to=Sam@example.org"),
        ("share example.com with sam@example.org public no", "share link=https://example.com to=sam@example.org public=false"),
        ("share example.com with sam", "-"),
    ]);
}

#[test]
fn json_schema_parameters_equal_params() {
    Daemon::start(
        "tools:
  - name: ship
    templates: ['ship {count} {size} on {day}']
    parameters:
      $defs: {size: {enum: [small, extra_large]}, tree: {type: object, properties: {next: {$ref: '#/$defs/tree'}}}}
      properties:
        count: {type: integer, multipleOf: 2}
        size: {$ref: '#/$defs/size'}
        day: {anyOf: [{type: string, format: date}, {type: 'null'}]}
        to: {type: object, properties: {zip: {type: integer}}, required: [zip]}
        tree: {$ref: '#/$defs/tree'}
      required: [count]
",
    )
    .expect(&[
        ("ship four extra large on Friday", "ship count=4 size=extra_large day=2027-01-08"),
        ("ship three small on Friday", "no_match invalid_argument"),
        (r#"ship count:2 to:'{"zip":"100"}'"#, r#"ship count=2 to={"zip":100}"#),
        ("ship count:2 to:{}", "no_match invalid_argument"),
        ("ship size:small", "needs_args ship size=small"),
    ]);
}

#[test]
fn list_values_are_mended_only_where_that_is_safe() {
    Daemon::start(
        "lists:
  place: [greenhouse, valve 1, fan, 客厅, 四号楼]
  person: {exact: true, values: [Alexander, 张伟]}
tools:
  - {name: visit, params: {place: {list: place, required: true}}, templates: ['inspect [the] {place}', '检查{place}']}
  - {name: dial, params: {who: {list: person, required: true}}, templates: ['dial {who}', '呼叫{who}']}
",
    )
    .expect(&[
        ("inspect the greenhuose", "visit place=greenhouse"),
        ("检查客听", "visit place=客厅"),
        ("inspect valve 2", "-"),
        ("inspect valve 12", "-"),
        ("inspect the fang", "-"),
        ("检查寺号楼", "-"),
        ("dial Alexandre", "-"),
        ("呼叫章伟", "-"),
    ]);
}

#[test]
fn learned_arguments_find_new_values_and_follow_word_order() {
    Daemon::start(&shipped()).expect(&[
        ("will it rain in Ulaanbaatar on Friday", "weather.get city=Ulaanbaatar day=2027-01-08"),
        ("I want to fly to Porto Alegre tomorrow", "flight.search to=Porto Alegre day=2027-01-05"),
        ("promote api to staging from production", "release.promote service=api source=production target=staging"),
        ("把web从线上发布到测试环境", "release.promote service=web source=production target=staging"),
        ("promote api to staging", "needs_args release.promote service=api target=staging"),
        (
            "don't let me forget to turn off the kitchen lights at 11pm",
            "reminder.create when=2027-01-04T23:00:00+08:00 what=turn off the kitchen lights",
        ),
    ]);
}

#[test]
fn an_address_leaves_its_punctuation_behind() {
    Daemon::start("tools: [{name: t, params: {u: url, e: email}}]").expect(&[
        ("t u:':e.org ?'", "t u=https://e.org"),
        ("t e:a@b.co,", "t e=a@b.co"),
        ("t u:https://e.org/wiki/Yahoo!", "t u=https://e.org/wiki/Yahoo!"),
    ]);
}

#[test]
fn a_number_in_digits_keeps_all_of_them() {
    Daemon::start("tools: [{name: t, params: {n: number}}]")
        .expect(&[("t n:403197987225599.6", "t n=403197987225599.6")]);
}
