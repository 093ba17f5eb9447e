//! What `intentd check` says of a log.

use intentd::catalog::Catalog;
use intentd::eval::{counted, percent, table};
use intentd::learn::{Forecast, Note, Tally};

const SUSPECTS_SHOWN: usize = 20;

pub fn render(forecast: &Forecast, catalog: &Catalog) -> String {
    let lines = |count: u32| counted(count.into(), "line");
    let mut text = format!("The log has {}.\n", lines(forecast.lines));
    for Note { about, lines: count, first } in &forecast.skipped {
        text += &format!("  skipped {}: it {about} (first at {first})\n", lines(*count));
    }
    for Note { about, lines: count, first } in &forecast.unexplained {
        text += &format!("  in {} no words stand for {about} (first at {first})\n", lines(*count));
    }
    text += &match forecast.threshold {
        Some(threshold) => format!(
            "\nOn held-out lines, for a precision of {}, at a confidence of {threshold:.3} or more:\n\n",
            forecast.precision
        ),
        None => format!(
            "\nIt is too small or too mixed to show a precision of {}, so only the registry's own entries answer:\n\n",
            forecast.precision
        ),
    };
    let row = |name: &str, tally: Tally, note: &str| {
        let share = |part: u32, whole: u32| percent((whole > 0).then(|| f64::from(part) / f64::from(whole)));
        let Tally { lines, answered, right } = tally;
        vec![
            name.into(),
            lines.to_string(),
            answered.to_string(),
            right.to_string(),
            share(right, lines),
            share(right, answered),
            note.into(),
        ]
    };
    let mut rows =
        vec![["tool", "lines", "answered", "right", "right of lines", "precision", ""].map(String::from).to_vec()];
    let note = |threshold: Option<f32>| match threshold {
        _ if threshold == forecast.threshold => String::new(),
        Some(least) => format!("only from {least:.3}"),
        None => "left to the LLM".into(),
    };
    let tools = catalog.tools.iter().zip(&forecast.tools).filter(|(_, (tally, _))| tally.lines + tally.answered > 0);
    rows.extend(tools.map(|(tool, (tally, threshold))| row(&tool.name, *tally, &note(*threshold))));
    rows.push(row("all", forecast.overall(), ""));
    rows.extend(
        (forecast.own.answered > 0).then(|| {
            row("by the registry's own entries", Tally { lines: forecast.overall().lines, ..forecast.own }, "")
        }),
    );
    text += &table(rows);
    if !forecast.suspects.is_empty() {
        text += &format!("\n\n{} may be mislabelled:", lines(forecast.suspects.len() as u32));
    }
    for suspect in forecast.suspects.iter().take(SUSPECTS_SHOWN) {
        text += &format!(
            "\n  {}: {:?} has {}, where others have {}",
            suspect.place, suspect.text, suspect.logged, suspect.expected
        );
    }
    text
}
