use jiff::ZonedDateTime;

use super::*;

/// A Wednesday.
fn now() -> ZonedDateTime {
    "2026-03-11T10:00[Asia/Shanghai]".parse().unwrap()
}

fn found(text: &str) -> Vec<Value> {
    let sentence = Sentence::new(text);
    scan(&sentence, sentence.whole()).into_iter().map(|found| found.value).collect()
}

fn when(text: &str) -> When {
    match found(text)[..] {
        [Value::When(when)] => when,
        ref other => panic!("{text}: {other:?}"),
    }
}

fn check<T: PartialEq + std::fmt::Debug>(cases: &[(&str, T)], read: impl Fn(&str) -> T) {
    let wrong: Vec<_> =
        cases.iter().map(|(text, right)| (text, right, read(text))).filter(|(_, right, got)| *right != got).collect();
    assert!(wrong.is_empty(), "(text, right, got): {wrong:#?}");
}

#[test]
fn numbers() {
    let cases = [
        ("３５", 35.0),
        ("-7.5", -7.5),
        (".25", 0.25),
        ("1,234.5", 1234.5),
        ("2.33k", 2330.0),
        ("3/4", 0.75),
        ("1½", 1.5),
        ("minus three point five", -3.5),
        ("-$50", -50.0),
        ("a hundred and sixty-one", 161.0),
        ("two hundred thousand and five", 200_005.0),
        ("two and a half million", 2.5e6),
        ("half a dozen", 6.0),
        ("two thirds", 0.666666666666667),
        ("40%", 40.0),
        ("twenty-first floor", 21.0),
        ("两万五", 25_000.0),
        ("两万零五", 20_005.0),
        ("一百一十", 110.0),
        ("十五", 15.0),
        ("三亿零二十万", 300_200_000.0),
        ("3万5", 35_000.0),
        ("百分之三十", 30.0),
        ("四分之三", 0.75),
        ("零下五", -5.0),
        ("負六點六", -6.6),
        ("第三", 3.0),
        ("买三个", 3.0),
        ("二零二七", 2027.0),
    ];
    check(&cases.map(|(text, number)| (text, vec![Value::Number(number)])), found);
}

#[test]
fn names_and_idioms_hold_no_value() {
    let cases = [
        "张三打电话",
        "给李四",
        "去三亚",
        "查一下",
        "dollars, like",
        "play the mp3",
        "v1.2.3",
        "四川火锅",
        "十分感谢",
        "may I",
    ];
    check(&cases.map(|text| (text, vec![])), found);
}

#[test]
fn vague_amounts_and_repeats_are_elusive() {
    for text in ["十多万", "两三百", "七八十", "twice a week", "every so often"] {
        assert!(found(text).contains(&Value::Elusive), "{text}");
    }
}

#[test]
fn durations() {
    let cases = [
        ("an hour and a half", 5400.0),
        ("two and a half minutes", 150.0),
        ("half an hour", 1800.0),
        ("90s", 90.0),
        ("1h30m", 5400.0),
        ("1h30", 5400.0),
        ("a quarter of an hour", 900.0),
        ("1 hour, 5 minutes and 3 seconds", 3903.0),
        ("a 5-minute break", 300.0),
        ("两分半", 150.0),
        ("一个半小时", 5400.0),
        ("两分三十秒", 150.0),
        ("半小时", 1800.0),
        ("一刻钟", 900.0),
        ("1.5小时", 5400.0),
        ("两个星期", 1_209_600.0),
    ];
    check(&cases.map(|(text, seconds)| (text, Some(seconds))), |text| match found(text)[..] {
        [Value::Duration(length)] => length.in_seconds(),
        _ => None,
    });
}

#[test]
fn dates() {
    let cases = [
        ("the day after tomorrow", "2026-03-13"),
        ("friday", "2026-03-13"),
        ("this Monday", "2026-03-16"),
        ("next friday", "2026-03-20"),
        ("tuesday of next week", "2026-03-17"),
        ("Jan 5th", "2027-01-05"),
        ("the fifth of May, 2030", "2030-05-05"),
        ("on the 3rd", "2026-04-03"),
        ("25/12/2027", "2027-12-25"),
        ("12/25/2027", "2027-12-25"),
        ("2027.1.5", "2027-01-05"),
        ("in two weeks", "2026-03-25"),
        ("3 days from Friday", "2026-03-16"),
        ("feb 29", "2028-02-29"),
        ("下周五", "2026-03-20"),
        ("这周一", "2026-03-09"),
        ("这个周末", "2026-03-14"),
        ("2030年5月1日", "2030-05-01"),
        ("下个月三号", "2026-04-03"),
        ("大后天", "2026-03-14"),
        ("三天前", "2026-03-08"),
        ("明年二月十四", "2027-02-14"),
        ("查一下周五", "2026-03-13"),
    ];
    check(&cases.map(|(text, day)| (text, Ok(day.to_owned()))), |text| {
        when(text).date(&now(), None).map(|day| day.to_string())
    });
}

#[test]
fn datetimes() {
    let cases = [
        ("next friday at half past four", "03-20 16:30"),
        ("Friday noon", "03-13 12:00"),
        ("in ten minutes", "03-11 10:10"),
        ("at 9", "03-11 21:00"),
        ("9am", "03-12 09:00"),
        ("tomorrow at 9", "03-12 09:00"),
        ("tonight at midnight", "03-12 00:00"),
        ("8.30pm today", "03-11 20:30"),
        ("quarter to five tomorrow", "03-12 16:45"),
        ("wednesday at 8am", "03-18 08:00"),
        ("tomorrow at seven thirty in the evening", "03-12 19:30"),
        ("2026-04-01T02:00:00Z", "04-01 10:00"),
        ("12am", "03-12 00:00"),
        ("明天下午三点", "03-12 15:00"),
        ("十分钟后", "03-11 10:10"),
        ("半小时后", "03-11 10:30"),
        ("今晚八点一刻", "03-11 20:15"),
        ("今晚十二点", "03-12 00:00"),
        ("明天中午", "03-12 12:00"),
        ("周五晚八点半", "03-13 20:30"),
        ("后天差十分五点", "03-13 16:50"),
        ("下午三点一起", "03-11 15:00"),
        ("明早七点零五", "03-12 07:05"),
        ("中午一点", "03-11 13:00"),
    ];
    let read = |text: &str| when(text).datetime(&now(), None).map(|at| at.strftime("%m-%d %H:%M").to_string());
    check(&cases.map(|(text, at)| (text, Ok(at.to_owned()))), read);
}

#[test]
fn what_is_open_or_impossible_is_not_guessed() {
    assert_eq!(when("03/04/2027").date(&now(), None), Err(Unresolved::Incomplete));
    assert_eq!(when("next week").date(&now(), None), Err(Unresolved::Incomplete));
    assert_eq!(when("Monday March 13").date(&now(), None), Err(Unresolved::Incomplete));
    assert_eq!(when("tomorrow").datetime(&now(), None), Err(Unresolved::Incomplete));
    assert_eq!(when("明天上午").datetime(&now(), None), Err(Unresolved::Incomplete));
    assert_eq!(when("February 30").date(&now(), None), Err(Unresolved::Impossible));
}

#[test]
fn daylight_saving_gap_moves_forward_and_overlap_is_the_earlier() {
    let now: ZonedDateTime = "2027-03-01T10:00[America/New_York]".parse().unwrap();
    let at = |text: &str| when(text).datetime(&now, None).unwrap().strftime("%H:%M%:z").to_string();
    assert_eq!(at("March 14 at 2:30am"), "03:30-04:00");
    assert_eq!(at("November 7 at 1:30am"), "01:30-04:00");
}

#[test]
fn addresses() {
    let sentence =
        Sentence::new("mail Sam.O'Neil+x@example.co.uk, see https://example.com/a?b=1. 发给bo@example.cn吧 report.pdf");
    let spans: Vec<_> = scan(&sentence, sentence.whole()).iter().map(|found| sentence.written(found.span)).collect();
    assert_eq!(spans, ["Sam.O'Neil+x@example.co.uk", "https://example.com/a?b=1", "bo@example.cn"]);
}
