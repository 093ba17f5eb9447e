//! Seeded property tests. `fuzz/run` searches harder for inputs that break the same invariants.

mod invariants;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Up to `most` of the `¦`-separated pieces, with and without spaces between.
fn salad(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    let piece = (select(pieces.split('¦').collect::<Vec<_>>()), any::<bool>())
        .prop_map(|(piece, spaced)| format!("{piece}{}", if spaced { " " } else { "" }));
    prop::collection::vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

const WORDS: &str = "remind me to¦timer for¦weather in¦restart¦scale¦volume¦book a room from¦/weather¦mail to:¦email¦nginx¦redis¦kitchen¦lights¦on¦and¦then¦\
after¦first¦please¦at¦in¦to¦the¦of¦a¦half¦past¦next¦friday¦may¦tomorrow¦pm¦noon¦hour¦hundred¦twenty¦third¦0¦3¦12¦2027¦99999999999999999999¦1e400¦\
.¦,¦:¦/¦-¦'¦\"¦%¦@¦t¦z¦½¦ﬃ¦İ¦\u{301}¦\u{200b}¦…¦㍿¦😀¦提醒我¦天气¦倒计时¦重启¦先¦再¦和¦之前¦一¦两¦十¦万¦半¦点¦分¦分之¦年¦月¦号¦下¦周¦后¦差¦第¦请¦，¦。¦a@b.co";

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_sentence_gets_an_answer_and_only_valid_calls(text in salad(WORDS, 10)) {
        invariants::sentence(&text);
    }

    #[test]
    fn a_converted_value_converts_to_itself(text in salad(WORDS, 5)) {
        invariants::values(&text);
    }

    #[test]
    fn a_quoted_value_comes_back_as_written(text in salad("i:¦d=¦ws：¦\"¦'¦“¦”¦\\¦5¦a¦,¦//¦明天¦and¦then¦typed", 6)) {
        invariants::key_value(&text);
    }

    #[test]
    fn no_model_output_leaves_the_registry_or_its_schema(
        name in select(vec!["volume_set", "service.scale", "light_set", "email_send", "timer_start", "rm_rf", ""]),
        members in prop::collection::vec((
            select(vec!["level", "service", "replicas", "room", "state", "to", "length", "sudo"]),
            select(vec!["5", "-1", "500", "1.5", "'5'", "\"redis\"", "\"kitchen\"", "'on'", "\"\"", "None", "true", "[]", "[\"redis\"]", "{}", "1e999"]),
        ), 0..3),
        noise in salad("{¦}¦\"¦'¦\\¦<think>¦</think>¦```¦TOOL_CALL:¦[¦,¦é", 4),
        at in any::<prop::sample::Index>(),
    ) {
        let members: Vec<_> = members.iter().map(|(key, value)| format!("\"{key}\": {value}")).collect();
        let mut output = format!("{{\"name\": \"{name}\", \"arguments\": {{{}}}}}", members.join(", "));
        output.insert_str(at.index(2 * output.len()).min(output.len()), &noise);
        invariants::llm_reply(&output);
    }

    #[test]
    fn a_template_matches_its_own_sentences(text in salad("(¦)¦[¦]¦|¦;¦(a|b)¦[s]¦{x}¦{n}¦{l}¦{¦<r>¦<¦\\¦a¦灯¦.¦,¦\u{301}¦'¦½", 7)) {
        invariants::template(&text);
    }

    #[test]
    fn an_example_survives_being_written(text in salad("[¦]¦(¦)¦(i)¦[5](i)¦\\¦a¦灯", 8)) {
        invariants::example_marks(&text);
    }

    #[test]
    fn any_registry_compiles_or_is_reported(text in salad("tools:¦name:¦params:¦\n¦\n  ¦-¦[¦]¦{¦}¦,¦&a¦*a¦<<:¦3.10¦灯¦'¦\r", 10)) {
        invariants::registry(&text);
    }

    #[test]
    fn lines_are_the_same_however_they_arrive(text in salad("\n¦\r\n¦{\"text\": \"a\"}¦{\"id\": [1], \"text\": 5}¦{¦é", 40), size: u8) {
        invariants::framing(&[&[size], text.as_bytes()].concat());
    }
}

#[test]
fn a_sentence_drawn_from_a_permutation_has_a_space_after_it() {
    invariants::template("[h;]u");
}
