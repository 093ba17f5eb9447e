"""Runs every speed benchmark, writes the table into docs/measurements.md, and draws the README's chart."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from matplotlib import pyplot

import bystander
import doors
import encoder
import registries
import speed
from daemon import ROOT
from table import HEADING, Row, duration, measure


def draw(rows: list[Row], path: Path) -> None:
    panels = [(row.work, row.bars) for row in rows if row.bars]
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "intentd", "font.size": 10})
    heights = [len(bars) for _, bars in panels]
    figure, axes = pyplot.subplots(
        len(panels), sharex=True, height_ratios=heights, figsize=(8, 4), layout="constrained"
    )
    for axis, (title, bars) in zip(axes, panels, strict=True):
        colours = ["#1a7f37" if name == "intentd" else "#8c959f" for name in bars]
        drawn = axis.barh(list(bars), list(bars.values()), color=colours, log=True)
        axis.bar_label(drawn, [duration(time) for time in bars.values()], padding=4)
        axis.set_title(title, loc="left", fontsize=10, fontweight="bold")
        axis.invert_yaxis()
        axis.spines[["top", "right"]].set_visible(False)
    ticks = [10**power for power in range(6)]
    axes[-1].set_xticks(ticks, [duration(tick) for tick in ticks])
    axes[-1].set_xlabel("Time for one sentence, on a logarithmic scale. Shorter is faster.")
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    sections = speed.SECTIONS + encoder.SECTIONS + bystander.SECTIONS + registries.SECTIONS + doors.SECTIONS
    rows = measure(sections, Path(sys.argv[1]))
    draw(rows, ROOT / "docs/speed.svg")
    page, table = ROOT / "docs/measurements.md", "\n".join([HEADING, *map(str, rows)])
    page.write_text(re.sub(rf"{re.escape(HEADING)}(\n\|.*)*", lambda _: table, page.read_text(), count=1))


if __name__ == "__main__":
    main()
