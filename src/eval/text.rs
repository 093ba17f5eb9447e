//! The report for a terminal.

use comfy_table::{CellAlignment, Table, presets};

use super::Report;
use super::report::Group;

pub fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// "1 tool", "2 tools".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn microseconds(time: Option<f64>) -> String {
    match time {
        None => "-".into(),
        Some(time) if time < 1000.0 => format!("{time:.1} µs"),
        Some(time) => format!("{:.1} ms", time / 1000.0),
    }
}

/// A heading row and others.
pub type Rows = Vec<Vec<String>>;

fn with_heading<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Rows {
    [heading.map(String::from)].into_iter().chain(rows).map(Vec::from).collect()
}

/// Names on the left and figures on the right.
pub fn table(rows: Rows) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2)).set_cell_alignment(if index == 0 {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}

impl Report {
    pub(super) fn groups(&self) -> impl Iterator<Item = (&str, &Group)> {
        self.tiers
            .iter()
            .map(|(tier, group)| (tier.name(), group))
            .chain(self.others.iter().map(|(name, group)| (&**name, group)))
    }

    pub(super) fn tier_rows(&self) -> Rows {
        let row = |(name, group): (&str, &Group)| {
            [
                name.into(),
                group.count.to_string(),
                percent(Some(group.hit_rate)),
                percent(group.precision),
                microseconds(group.median_us),
                microseconds(group.p99_us),
            ]
        };
        with_heading(["tier", "count", "hit rate", "precision", "median", "p99"], self.groups().map(row))
    }

    pub(super) fn threshold_rows(&self) -> Rows {
        let rows = self
            .thresholds
            .iter()
            .map(|at| [at.score.to_string(), percent(at.coverage), percent(at.precision), percent(Some(at.passed_on))]);
        with_heading(["threshold", "right", "precision", "passed on"], rows)
    }

    /// The tools with the most wrong calls and misses come first.
    pub(super) fn tool_rows(&self) -> Rows {
        let mut tools: Vec<_> = self.tools.iter().collect();
        tools.sort_by_key(|(_, figures)| std::cmp::Reverse((figures.wrong, figures.expected - figures.right)));
        let rows = tools.into_iter().map(|(name, tool)| {
            [name.clone(), tool.expected.to_string(), tool.right.to_string(), tool.wrong.to_string()]
        });
        with_heading(["tool", "expected", "right", "wrong calls"], rows)
    }

    pub(super) fn confusion_rows(&self) -> Rows {
        with_heading(
            ["expected → first candidate", "count"],
            self.confusions.iter().map(|pair| [format!("{} → {}", pair.expected, pair.got), pair.count.to_string()]),
        )
    }

    pub(super) fn headline(&self) -> String {
        let llm = if self.llm_failures > 0 {
            format!("\nThe LLM tier failed on {}.", self.llm_failures)
        } else {
            String::new()
        };
        format!(
            "{} right, {} precision, on {}. {} of {} out of scope got a call.\n\
             The choice of tool alone: top-1 {}, coverage at 97 {}.{llm}",
            percent(self.answered),
            percent(self.precision),
            counted(self.total as u64, "sentence"),
            self.false_accepts,
            self.out_of_scope,
            percent(self.top1),
            percent(self.coverage_at_97)
        )
    }
}

pub fn render(report: &Report) -> String {
    /// Rows of the tools' table; `--json` and `--html` have them all.
    const WORST_TOOLS: usize = 5;
    let mut worst = report.tool_rows();
    worst.truncate(
        1 + report.tools.values().filter(|tool| tool.wrong > 0 || tool.right < tool.expected).count().min(WORST_TOOLS),
    );
    let tables =
        [report.threshold_rows(), worst, report.confusion_rows()].into_iter().filter(|rows| rows.len() > 1).map(table);
    let failures = report
        .sentences
        .iter()
        .filter_map(|judged| Some(format!("{}: {:?}\n    {}\n", judged.place, judged.text, judged.failure.as_ref()?)));
    let verdict = format!(
        "{}{} passed, {} failed",
        failures.collect::<String>(),
        report.total - report.failures,
        report.failures
    );
    [report.headline(), table(report.tier_rows())]
        .into_iter()
        .chain(tables)
        .chain([verdict])
        .collect::<Vec<_>>()
        .join("\n\n")
}
