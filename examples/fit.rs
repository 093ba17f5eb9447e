//! Fits the judge's weights on the products in `fixtures/products`, and rewrites `src/judge/weights.yaml`.
//!
//!     cargo run --example fit [PRODUCT_FOLDER…]

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use intentd::judge::{Features, Weights};
use intentd::router::{Outcome, Query, Router};
use intentd::service::{Loader, StatePlace};
use intentd::tiers::Minute;

fn main() -> Result<()> {
    let mut products: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if products.is_empty() {
        products = glob::glob("fixtures/products/*/")?.collect::<Result<_, _>>()?;
    }
    let cases = products.into_iter().map(cases).collect::<Result<Vec<_>>>()?.concat();
    let header = format!("# Log odds, fitted on {} sentences by `cargo run --example fit`.\n", cases.len());
    Ok(std::fs::write("src/judge/weights.yaml", header + &Weights::fit(&cases).written())?)
}

/// For each sentence, each complete call that the judge reviewed, and whether it was right.
fn cases(product: PathBuf) -> Result<Vec<Vec<(Features, bool)>>> {
    let registry = product.join("registry.yaml");
    let loader = Loader::new(&registry, StatePlace::new(&registry, None));
    let (router, _) = Router::compile(loader.read(Loader::PATIENCE)?, &[])?;
    let mut cases = Vec::new();
    for fixture in intentd::eval::load(&[product.join("traffic.jsonl")])? {
        let query = Query { explain: true, ..fixture.request.query(&router).map_err(|fault| anyhow!("{fault}"))? };
        let decision = router.cascade(&query).decide(fixture.request.text.as_deref().unwrap_or_default());
        let is_split = matches!(&decision.outcome, Outcome::Calls(_, calls) if calls.len() > 1);
        let wants_several = fixture.calls.as_ref().is_some_and(|calls| calls.len() > 1);
        let mut minutes = decision.explanation.map(|explained| explained.1.minutes).unwrap_or_default();
        // A call is made on its best review. A part of a sentence may be a good command of its own.
        minutes.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        minutes.retain(Minute::is_whole_call);
        let mut own = Vec::new();
        for (at, minute) in minutes.iter().enumerate() {
            let is_repeat = minutes[..at].iter().any(|other| other.calls[0].is_same_call(&minute.calls[0]));
            let calls = minute.calls.iter().map(|call| (&*router.catalog[call.tool].name, &call.bound.args));
            let is_right = fixture.is_met_by(calls);
            // The reading as one command has no say once the sentence is split.
            let counts = !is_repeat && (is_right || !(wants_several && is_split));
            own.extend(minute.features.filter(|_| counts).map(|features| (features, is_right)));
        }
        cases.push(own);
    }
    Ok(cases)
}
