//! The mix of requests.

use std::sync::LazyLock;

use fastrand::Rng;
use serde_json::{Value, json};

static SENTENCES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let files = [
        include_str!("../../fixtures/english.jsonl"),
        include_str!("../../fixtures/chinese.jsonl"),
        include_str!("../../fixtures/several.jsonl"),
        include_str!("../../fixtures/out-of-scope.jsonl"),
    ];
    let fixtures = files.into_iter().flat_map(str::lines).filter_map(|line| line.parse::<Value>().ok());
    fixtures.map(|mut fixture| fixture["text"].take()).collect()
});

const TURNS: [&str; 6] =
    ["book a flight to Shanghai", "tomorrow", "make it Friday", "restart api in production", "yes", "no"];

/// A request without its `id`.
pub fn draw(rng: &mut Rng) -> Value {
    let (text, number) = (&SENTENCES[rng.usize(..SENTENCES.len())], rng.u32(..1_000_000));
    match rng.u32(..10_000) {
        0 => json!({"op": "call", "tool": "hang"}),
        1..3 => json!({"op": "run", "text": "what time is it", "idempotency_key": number.to_string()}),
        3..6 => json!({"text": format!("{number} ").repeat(rng.usize(100..4000)), "max_tier": "fuzzy"}),
        6..26 => json!({"text": format!("ponder the riddle of {number}")}),
        26..76 => {
            json!({"text": rng.choice(TURNS), "conversation": format!("c{}", number % 2000), "max_tier": "fuzzy"})
        }
        76..86 => json!({"op": rng.choice(["stats", "tools"])}),
        86..186 => json!({"text": text, "explain": true, "max_tier": "fuzzy"}),
        186..286 => {
            json!({"text": format!("turn on the den{number} lights"), "lists": {"room": [format!("den{number}")]}})
        }
        286..486 => json!({"text": number}),
        486..1500 => json!({"text": format!("set a timer for {number} seconds")}),
        _ => json!({"text": text, "max_tier": "fuzzy"}),
    }
}
