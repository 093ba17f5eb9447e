//! Ranges, periods, money and repeats, as arguments. Today is Monday 4 January 2027.

use crate::support::Daemon;

const REGISTRY: &str = r#"
timezone: Asia/Shanghai
lists:
  period: [{value: this_month, say: [this month, 本月]}, {value: last_month, say: [last month, 上个月]}]
tools:
  - name: sales
    read_only: true
    params: {from: {type: date, required: true, prefer: past}, to: {type: date, required: true, prefer: past}}
    examples: ['sales for [last month](from,to)', 'sales from [Jan 1](from) to [Jan 3](to)', 'show sales for [Dec 1-5](from,to)',
      '查[上个月](from,to)的销售额', '[昨天](from,to)的销售额']
  - name: leave
    params: {start: {type: date, required: true, prefer: future}, end: {type: date, required: true, prefer: future}}
    examples: ['book leave for [March 8-12](start,end)', 'book leave from [tomorrow](start) to [Friday](end)', '请假[明天](start)到[周五](end)']
  - name: room
    params: {start: {type: datetime, required: true}, end: {type: datetime, required: true}, people: integer}
    examples: ['reserve the room [tomorrow 2-3pm](start,end)', 'reserve a room for [4](people) people from [10am](start) to [noon](end)',
      '订[明天三点](start)到[四点](end)的会议室']
  - name: court
    params: {day: {type: date, required: true}, start: {type: time, required: true}, end: {type: time, required: true}}
    templates: ['订{day}{start}到{end}的球场']
  - name: attendance
    params: {period: {list: period}, start: date, end: date}
    templates: ['attendance for {period}', 'attendance for {start}']
  - name: expense
    params: {amount: {type: number, required: true}, currency: {enum: [GBP, USD, CNY], default: CNY}}
    examples: ['expense [$20](amount,currency)', 'expense [15](amount) [pounds](currency)', '报销[三十](amount)块', '报销[80](amount)元']
  - name: weigh
    params: {kg: {type: number, required: true}}
    examples: ['记录体重[60](kg)公斤', '体重[71.5](kg)千克']
  - name: reboot
    params: {servers: {type: array, items: integer, required: true}}
    examples: ['reboot servers [1 and 2](servers)', 'reboot server [7](servers)', '重启[3](servers)号服务器']
  - name: water
    params: {repeat: {type: recurrence, required: true}, at: time}
    examples: ['water the plants [every day](repeat) at [7am](at)', 'water the plants [every Monday](repeat)', '[每天](repeat)[早上七点](at)浇花']
  - name: cancel
    params: {id: {pattern: 'BK-\d{4}', required: true}}
    templates: ['cancel {id}']
    examples: ['cancel booking [BK-1000](id)', 'cancel my booking [BK-2000](id)']
  - {name: day, params: {on: {type: date, required: true}}, templates: ['/day {on}']}
  - {name: moment, params: {at: {type: datetime, required: true}}, templates: ['/moment {at}']}
"#;

#[track_caller]
fn gives_no_call(daemon: &Daemon, texts: &[&str]) {
    for text in texts {
        assert_ne!(daemon.route(text)["status"], "ready", "{text}");
    }
}

#[test]
fn ranges_and_periods_fill_both_ends() {
    let daemon = Daemon::start(REGISTRY);
    daemon.expect(&[
        ("sales for dec 7 to dec 18", "sales from=2026-12-07 to=2026-12-18"),
        ("sales for dec 1-31", "sales from=2026-12-01 to=2026-12-31"),
        ("sales for Q4 2026", "sales from=2026-10-01 to=2026-12-31"),
        ("sales for the last 7 days", "sales from=2026-12-29 to=2027-01-04"),
        ("sales from last week", "sales from=2026-12-28 to=2027-01-03"),
        ("查去年的销售额", "sales from=2026-01-01 to=2026-12-31"),
        ("book leave for March 15-19", "leave start=2027-03-15 end=2027-03-19"),
        ("book leave for Friday", "leave start=2027-01-08 end=2027-01-08"),
        ("book leave from Friday", "needs_args leave start=2027-01-08"),
        ("请假1月15日-3月15日", "leave start=2027-01-15 end=2027-03-15"),
        ("reserve the room today 2 to 3pm", "room start=2027-01-04T14:00:00+08:00 end=2027-01-04T15:00:00+08:00"),
        (
            "reserve the room at 3pm for 30 minutes",
            "room start=2027-01-04T15:00:00+08:00 end=2027-01-04T15:30:00+08:00",
        ),
        ("订后天10:30-11:30的会议室", "room start=2027-01-06T10:30:00+08:00 end=2027-01-06T11:30:00+08:00"),
        ("订明晚七点到九点的球场", "court day=2027-01-05 start=19:00:00 end=21:00:00"),
        ("attendance for last month", "attendance period=last_month"),
    ]);
    gives_no_call(
        &daemon,
        &["sales for late December", "book leave from Feb 11 to Feb 5", "reserve the room tomorrow 5pm to 3pm"],
    );
}

#[test]
fn dates_are_read_whole_or_asked_about() {
    Daemon::start(REGISTRY).expect(&[
        ("/day 月底", "day on=2027-01-31"),
        ("/day \"the last day of the month\"", "day on=2027-01-31"),
        ("/day \"the last Friday of January\"", "day on=2027-01-29"),
        ("/day \"tomorrow week\"", "day on=2027-01-12"),
        ("/day \"saturday 16\"", "day on=2027-01-16"),
        ("/day 国庆节", "day on=2027-10-01"),
        ("/day \"dec 14\"", "needs_args day"),
        ("/moment \"tomorrow 9am UTC\"", "moment at=2027-01-05T17:00:00+08:00"),
    ]);
}

#[test]
fn money_keeps_its_currency_and_its_small_change() {
    let daemon = Daemon::start(REGISTRY);
    daemon.expect(&[
        ("expense £54.20", "expense amount=54.2 currency=GBP"),
        ("报销三十八块五", "expense amount=38.5 currency=CNY"),
        ("报销二十六块八毛", "expense amount=26.8 currency=CNY"),
        ("记录体重49.6千克", "weigh kg=49.6"),
    ]);
    gives_no_call(
        &daemon,
        &["expense 20 euros", "expense 50 pence", "expense 15%", "报销两三百", "报销七八十块", "记录体重120斤"],
    );
}

#[test]
fn runs_of_numbers_are_lists() {
    let daemon = Daemon::start(REGISTRY);
    gives_no_call(&daemon, &["reboot server 101 on rack 2", "reboot 3 servers", "重启3个服务器"]);
    daemon.expect(&[
        ("reboot servers 2 through 5", "reboot servers=[2,3,4,5]"),
        ("reboot servers 101,102,103", "reboot servers=[101,102,103]"),
        ("重启2到5号服务器", "reboot servers=[2,3,4,5]"),
    ]);
}

#[test]
fn a_repeat_is_a_rule_and_never_a_one_off() {
    let daemon = Daemon::start(REGISTRY);
    daemon.expect(&[
        ("water the plants every other Friday", "water repeat=FREQ=WEEKLY;INTERVAL=2;BYDAY=FR"),
        ("water the plants on the 1st of each month at 8am", "water repeat=FREQ=MONTHLY;BYMONTHDAY=1 at=08:00:00"),
        ("工作日早上八点浇花", "water repeat=FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR at=08:00:00"),
        ("每周一三五晚上七点浇花", "water repeat=FREQ=WEEKLY;BYDAY=MO,WE,FR at=19:00:00"),
    ]);
    gives_no_call(&daemon, &["reserve the room every Friday 2-3pm", "book leave for every Monday"]);
}

#[test]
fn a_pattern_without_anchors_still_marks_out_its_value() {
    let daemon = Daemon::start(REGISTRY);
    daemon.expect(&[("cancel my booking BK-7714", "cancel id=BK-7714")]);
    gives_no_call(&daemon, &["cancel nothing of BK-7714"]);
}
