use serde_json::json;

use crate::support::{Daemon, Folder, shipped};

const PUMP: &str = "out_of_scope: [pump up the jam]
tools:
  - name: pump.on
    description: Start the water pump.
    examples: [turn on the pump, switch the pump on, start pumping water, get the pump running, 打开水泵, 把水泵开起来, 启动水泵]
    not_for: [turn on the heat pump]
  - name: pump.off
    description: Stop the water pump.
    examples: [turn off the pump, switch the pump off, stop pumping water, shut the pump down, 关闭水泵, 把水泵关了, 关水泵]
  - {name: door.lock, examples: [lock the door, lock up the front door, secure the door, 锁门]}
  - {name: card.broken, examples: [my card isn't working, why was my card declined, the card doesn't work, I can't pay with my card]}
  - {name: stars, keywords: [horoscope]}
";

#[test]
fn text_as_it_arrives() {
    Daemon::start(PUMP).expect(&[
        ("could you switch off the pump?", "pump.off"),
        ("Would you mind turning on the pump", "pump.on"),
        ("swich the pmup off", "pump.off"),
        ("Turn, on. The pump!", "pump.on"),
        ("ｔｕｒｎ ｏｆｆ the pump now", "pump.off"),
        ("能不能帮我關閉水泵", "pump.off"),
        ("可以把水泵打开吗", "pump.on"),
    ]);
}

#[test]
fn sentences_that_only_look_like_commands() {
    let sentences = [
        "don’t stop the pump",
        "dont turn on the pump",
        "never switch the pump off",
        "I'd rather not start the pump",
        "is the pump on",
        "did you turn off the pump",
        "why is the pump running",
        "how do I turn on the pump",
        "the pump is off",
        "I turned off the pump",
        "the pump stopped",
        "she said turn on the pump",
        "turn on the pump if it is dry",
        "turn on the pump at 5pm",
        "turn off pump 2",
        "unlock the door",
        "别关水泵",
        "先不要打开水泵",
        "水泵开着吗",
        "水泵关了吗",
        "为什么关闭水泵",
        "他说打开水泵",
        "我刚才关了水泵",
        "水泵坏了",
        "十分钟后关闭水泵",
        "turn on the heat pump",
        "carve a pumpkin",
        "how was your weekend",
        "我今天心情不太好",
    ];
    Daemon::start(PUMP).expect(&sentences.map(|text| (text, "-")));
}

#[test]
fn a_tool_gets_the_forms_of_its_own_examples() {
    Daemon::start(PUMP)
        .expect(&[("my new card is not working", "card.broken"), ("why doesn't my card work", "card.broken")]);
}

#[test]
fn one_keyword_is_enough() {
    Daemon::start(PUMP).expect(&[
        ("horoscope", "stars"),
        ("read me my horoscope please", "stars"),
        ("what's my horoscope", "stars"),
        ("show the horoscpe", "stars"),
        ("don't read my horoscope", "no_match negated"),
    ]);
}

#[test]
fn a_tool_wins_over_the_background_and_out_of_scope_over_a_tool() {
    Daemon::start(PUMP).expect(&[("Pump up the jam!", "no_match out_of_scope")]);
    Daemon::start(
        "tools: [{name: story, keywords: [story]}, {name: greet, examples: [hello, hi there, good morning]}]",
    )
    .expect(&[("tell me a story", "story"), ("hello there", "greet")]);
}

#[test]
fn the_threshold_can_be_raised() {
    Daemon::start(&format!("fuzzy: {{min_confidence: 1}}\n{PUMP}"))
        .expect(&[("swich the pmup off", "no_match low_confidence")]);
}

#[test]
fn one_registry_always_gives_the_same_answers() {
    let request = json!({"text": "any rain expected around Bergen", "explain": true});
    assert_eq!(Daemon::start(&shipped()).ask(request.clone()), Daemon::start(&shipped()).ask(request));
}

#[test]
fn explain_shows_words_mends_and_passes() {
    let out = Folder::with(PUMP).run(&["route", "--explain", "don't swich the pump off"]).out;
    for line in ["swich → switch", "passed: no pattern", "passed: it is negated", "pump.off", "off +0."] {
        assert!(out.contains(line), "{line}: {out}");
    }
}
