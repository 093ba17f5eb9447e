//! Whole products, with traffic as people say it. The judge's weights are fitted on these.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Folder, ROOT};

/// Floors on right and precision: of each product, and of all together.
const EACH: (f64, f64) = (0.60, 0.96);
const ALL: (f64, f64) = (0.76, 0.99);
const CONVERSATIONS: f64 = 0.88;

fn products() -> Vec<PathBuf> {
    std::fs::read_dir(format!("{ROOT}/fixtures/products")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn report(product: &Path, fixtures: &str) -> Value {
    let (registry, fixtures) = (product.join("registry.yaml"), product.join(fixtures));
    let ran = Folder::empty().run(&["eval", "--json", "-r", registry.to_str().unwrap(), fixtures.to_str().unwrap()]);
    serde_json::from_str(&ran.out).expect(&ran.err)
}

/// How many sentences are in scope, how many got calls, and how many the right ones.
fn counts(product: &Path) -> [f64; 3] {
    let report = report(product, "traffic.jsonl");
    let count =
        |test: fn(&Value) -> bool| report["sentences"].as_array().unwrap().iter().filter(|one| test(one)).count();
    assert_eq!(count(|one| one["status"] == "error"), 0, "{product:?}");
    [
        count(|one| one["expected"][0].is_string()),
        count(|one| one["tier"].is_string()),
        count(|one| one["right"] == true),
    ]
    .map(|count| count as f64)
}

#[test]
fn products_keep_their_floors() {
    let products = products();
    assert!(products.len() >= 12);
    let holds =
        |[wanted, made, right]: [f64; 3], floors: (f64, f64)| right / wanted >= floors.0 && right / made >= floors.1;
    let mut total = [0.0; 3];
    for product in &products {
        let own = counts(product);
        assert!(holds(own, EACH), "{product:?}: {own:?}");
        total = std::array::from_fn(|at| total[at] + own[at]);
    }
    assert!(holds(total, ALL), "{total:?}");
}

#[test]
fn reworded_faults_get_no_wrong_call() {
    let [_, made, right] = counts(format!("{ROOT}/fixtures/products/reports").as_ref());
    assert_eq!(made, right);
}

#[test]
fn conversations_go_right_and_none_ends_in_a_wrong_call() {
    let (mut all, mut right) = (0.0, 0.0);
    for product in products() {
        let report = report(&product, "conversations.jsonl");
        let conversation = |turn: &Value| turn["place"].as_str().unwrap().split(" turn").next().map(String::from);
        for turns in report["sentences"].as_array().unwrap().chunk_by(|a, b| conversation(a) == conversation(b)) {
            assert!(turns.iter().all(|turn| turn["status"] != "ready" || turn["right"] == true), "{turns:?}");
            let is_right = |turn: &Value| {
                turn["failure"].is_null()
                    && (turn["expected"][0].is_null() || turn["as_expected"] == true || turn["right"] == true)
            };
            all += 1.0;
            right += f64::from(turns.iter().all(is_right));
        }
    }
    assert!(right / all >= CONVERSATIONS, "{right} of {all}");
}
