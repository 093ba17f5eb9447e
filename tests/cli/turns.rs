//! Answers, corrections and picks as people say them, and what intentd says back.

use crate::support::stores::say;
use crate::support::{Daemon, shipped, summary};

const SHOP: &str = r#"
timezone: Asia/Shanghai
lists: {person: [张伟, Bob], room: [Fuji, Maple]}
tools:
  - name: redirect
    params: {address: {type: string, required: true}}
    examples: [redirect my parcel, 'redirect my parcel to [9 Oak Lane](address)', 'redirect it to [12 High St](address)']
  - name: message
    params: {to: {list: person, required: true}, text: {type: string, required: true}}
    examples: ['给[张伟](to)发消息', '给[张伟](to)发消息说[我马上到](text)', '告诉[张伟](to)[会议取消了](text)']
  - name: leave
    params: {day: {type: date, required: true, prefer: future}}
    examples: ['我[明天](day)请病假', '[周五](day)请假', 我要请假]
  - name: book
    params: {room: {list: room, required: true}, start: {type: datetime, required: true}, end: {type: datetime, required: true}}
    examples: ['book [Fuji](room) [tomorrow 2-3pm](start,end)', 'book [Maple](room)', '订[Fuji](room)[明天下午](start)']
  - name: cancel
    description: Cancel a booking.
    confirm: true
    params: {id: {pattern: 'BK-\d{4}', required: true}}
    examples: ['cancel booking [BK-1000](id)', cancel my booking, '取消订单[BK-2000](id)']
"#;

/// Each case is turns that `|` separates, and the summary of the last reply.
#[track_caller]
fn ends_in(daemon: &Daemon, cases: &[(&str, &str)]) {
    let last = |turns: &str| turns.split('|').map(|text| summary(&say(daemon, turns, text))).collect::<Vec<_>>().pop();
    let wrong: Vec<_> = cases
        .iter()
        .map(|(turns, right)| (turns, last(turns).unwrap(), right))
        .filter(|(_, got, right)| got != *right)
        .collect();
    assert_eq!(wrong, []);
}

#[test]
fn an_answer_is_unwrapped_and_a_stall_is_none() {
    ends_in(
        &Daemon::start(SHOP),
        &[
            ("redirect my parcel|sure, it's 5 Elm Rd", "redirect address=5 Elm Rd"),
            ("redirect my parcel|hang on, let me look it up", "needs_args redirect"),
            ("redirect my parcel|5 Elm Rd I think", "redirect address=5 Elm Rd"),
            ("redirect my parcel|why do you need it?", "needs_args redirect"),
            ("给张伟发消息|我晚点到", "message to=张伟 text=我晚点到"),
            ("给张伟发消息|我明天请病假", "ambiguous"),
            ("cancel my booking|got it, it's BK-4926", "needs_confirmation cancel id=BK-4926"),
        ],
    );
}

#[test]
fn what_was_said_is_kept() {
    let booked = |room: &str, day: u8, start: u8| {
        format!(
            "book room={room} start=2027-01-0{day}T{start}:00:00+08:00 end=2027-01-0{day}T{}:00:00+08:00",
            start + 1
        )
    };
    ends_in(
        &Daemon::start(SHOP),
        &[
            ("订Fuji明天下午|三点|四点", &booked("Fuji", 5, 15)),
            ("book Fuji|tomorrow at 2|until 3", &booked("Fuji", 5, 14)),
            ("book Fuji tomorrow 2-3pm|make it Thursday", &booked("Fuji", 7, 14)),
            ("book Fuji tomorrow 2-3pm|make it 4pm", &booked("Fuji", 5, 16)),
            ("book Fuji tomorrow 2-3pm|not Fuji, Maple", &booked("Maple", 5, 14)),
            ("book Fuji|tomorrow at 2pm|for an hour", &booked("Fuji", 5, 14)),
            ("3月8日请假|改成10号", "leave day=2027-03-10"),
            ("我要请假|下周|周三", "leave day=2027-01-13"),
        ],
    );
}

#[test]
fn a_confirmation_takes_natural_answers_and_outlives_no_correction() {
    ends_in(
        &Daemon::start(SHOP),
        &[
            ("cancel booking BK-1234|yes, cancel it", "cancel id=BK-1234"),
            ("取消订单BK-1234|嗯嗯，取消吧", "cancel id=BK-1234"),
            ("cancel booking BK-1234|actually keep it", "cancelled"),
            ("cancel booking BK-1234|wrong one, it's BK-1243|yes", "cancel id=BK-1243"),
            ("cancel booking BK-1234|yes but tomorrow", "cancelled"),
            ("cancel booking BK-1234|make it a refund", "cancelled"),
            ("cancel booking BK-1234|my sister deleted BK-1243|yes", "no_match low_confidence"),
        ],
    );
}

#[test]
fn the_shipped_registry_searches_picks_and_books() {
    let daemon = Daemon::start(&shipped());
    let flight = |turns: &str| {
        let replies: Vec<_> = turns.split('|').map(|text| say(&daemon, turns, text)).collect();
        let (found, picked) = (&replies[0]["calls"][0]["result"], &replies[replies.len() - 1]);
        assert_eq!(picked["status"], "needs_confirmation", "{turns}: {picked}");
        found.as_array().unwrap().iter().position(|flight| flight["flight"] == picked["calls"][0]["args"]["flight"])
    };
    assert_eq!(flight("find a flight to Shanghai tomorrow|the second one"), Some(1));
    assert_eq!(flight("查明天去上海的航班|第二个|不对第三个"), Some(2));
    assert_eq!(flight("查明天去上海的航班|倒数第二个"), Some(1));
    assert_eq!(flight("find a flight to Shanghai tomorrow|the cheapest"), Some(1));
    daemon.expect(&[(
        "email to:张三 subject:项目汇报 body:今天下午开会",
        "email.send to=[\"张三\"] subject=项目汇报 body=今天下午开会",
    )]);
    assert_eq!(daemon.route("明天下午三点开会")["status"], "ready");
}

#[test]
fn a_confirmation_is_in_the_users_words() {
    let daemon = Daemon::start(&shipped());
    assert_eq!(daemon.route("重启生产环境的api")["question"], "重启，api，线上环境。确认吗？");
}
