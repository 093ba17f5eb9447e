//! Seeded property tests, through the library.

use std::sync::LazyLock;

use intentd::args::json_schema;
use intentd::files::Source;
use intentd::registry::Registry;
use intentd::router::{Outcome, Query, Router};
use intentd::tiers::llm::{Purpose, Vetter, read_text};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

fn compile(text: String) -> Option<Router> {
    Router::compile(Registry::parse(Source { path: "registry.yaml".into(), text }), &[]).ok().map(|(router, _)| router)
}

static SHIPPED: LazyLock<Router> = LazyLock::new(|| {
    compile(format!("llm: {{base_url: 'http://localhost', model: m}}\n{}", include_str!("../registry.yaml"))).unwrap()
});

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

fn assert_valid(router: &Router, tool: intentd::catalog::ToolId, args: intentd::args::Args) {
    let schema = json_schema(&router.catalog[tool].signature, router.catalog.known_lists());
    assert!(jsonschema::is_valid(&schema, &args.clone().into()), "{args:?} against {schema}");
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn any_sentence_gets_an_answer_and_only_valid_calls(text in salad(WORDS, 10)) {
        let query = Query { explain: true, ..Query::default() };
        if let Outcome::Calls(_, steps) = SHIPPED.inquire(&query).decide(&text).outcome {
            for step in steps.into_iter().filter(|step| step.proposal.is_complete()) {
                assert_valid(&SHIPPED, step.proposal.tool, step.proposal.bound.args);
            }
        }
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
        let query = Query::default();
        let inquiry = SHIPPED.inquire(&query);
        let dialogue = inquiry.dialogue(Purpose::Route, "redis kitchen on 5 whatever", Vec::new()).unwrap();
        let vetter = Vetter { dialogue: &dialogue, settings: SHIPPED.llm.as_ref().unwrap(), scope: inquiry.scope(), context: inquiry.context() };
        for proposal in vetter.vet(&read_text(&output, "").0).into_iter().flatten().filter(|proposal| proposal.is_complete()) {
            assert_valid(&SHIPPED, proposal.tool, proposal.bound.args);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_template_or_example_compiles_or_is_reported(text in salad("(¦)¦[¦]¦|¦;¦{x}¦{¦}¦<r>¦<¦\\¦(x)¦a¦灯¦.¦,¦\u{301}¦'¦½", 7)) {
        let text = Value::from(text);
        let registry = format!("rules: {{r: b}}\ntools: [{{name: t, params: {{x: string}}, templates: [{text}], examples: [{text}]}}]");
        if let Some(router) = compile(registry) {
            let decision = router.inquire(&Query::default()).decide("t x:1");
            prop_assert!(matches!(decision.outcome, Outcome::Calls(..)));
        }
    }
}
