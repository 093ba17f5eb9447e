//! Whole products, with traffic as people say it. The judge's weights are fitted on these.

use serde_json::Value;

use crate::support::{Folder, ROOT};

/// Floors on right and precision: of each product, and of all together.
const EACH: (f64, f64) = (0.60, 0.96);
const ALL: (f64, f64) = (0.73, 0.99);

/// How many sentences are in scope, how many got calls, and how many the right ones.
fn counts(product: &std::path::Path) -> [f64; 3] {
    let (registry, traffic) = (product.join("registry.yaml"), product.join("traffic.jsonl"));
    let ran = Folder::empty().run(&["eval", "--json", "-r", registry.to_str().unwrap(), traffic.to_str().unwrap()]);
    let report: Value = serde_json::from_str(&ran.out).expect(&ran.err);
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
    let products: Vec<_> =
        std::fs::read_dir(format!("{ROOT}/fixtures/products")).unwrap().map(|entry| entry.unwrap().path()).collect();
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
