//! The report as one page that needs nothing else.

use minijinja::{Environment, context, value::Serde};

use super::Report;
use super::report::curve_of_calls;

/// The curve is drawn down to this precision.
const LOWEST_PRECISION: f64 = 0.7;
const MOST_POINTS: usize = 400;

pub fn page(report: &Report) -> Result<String, minijinja::Error> {
    let curve = curve_of_calls(&report.sentences, report.min_confidence);
    let place = |coverage: Option<f64>, precision: Option<f64>| {
        (
            600.0 * coverage.unwrap_or(0.0),
            240.0 * (1.0 - precision.unwrap_or(1.0).max(LOWEST_PRECISION)) / (1.0 - LOWEST_PRECISION),
        )
    };
    let points = curve
        .iter()
        .step_by(curve.len() / MOST_POINTS + 1)
        .chain(curve.last())
        .map(|point| place(point.coverage, point.precision));
    let in_use = curve
        .iter()
        .rev()
        .find(|point| point.score >= report.min_confidence)
        .map(|point| place(point.coverage, point.precision));
    let values = context! {
        revision => report.revision.to_string(),
        headline => report.headline(),
        shares => Serde(report.groups().map(|(name, group)| (name, 100.0 * group.hit_rate)).collect::<Vec<_>>()),
        points => points.map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" "),
        in_use => Serde(in_use),
        min_confidence => report.min_confidence.to_string(),
        tiers => report.tier_rows(),
        thresholds => report.threshold_rows(),
        confusions => report.confusion_rows(),
        tools => report.tool_rows(),
        failures => Serde(report.sentences.iter().filter(|judged| judged.failure.is_some()).collect::<Vec<_>>()),
    };
    // The name's ending turns escaping on.
    Environment::new().render_named_str("report.html", include_str!("report.html"), values)
}
