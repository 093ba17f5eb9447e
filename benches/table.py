"""The rows that benchmarks yield, and the command line that runs some of them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

HEADING = "| Work | intentd | Beside it |\n|---|---|---|"


@dataclass
class Row:
    work: str
    ours: str
    beside: str = ""
    # For the chart: each contestant's microseconds.
    bars: dict[str, float] | None = None

    def __str__(self) -> str:
        return f"| {self.work} | {self.ours} | {self.beside} |"


Section = Callable[[Path], Iterator[Row]]


def duration(microseconds: float) -> str:
    unit, size = ("s", 1e6) if microseconds >= 999_500 else ("ms", 1e3) if microseconds >= 999.5 else ("µs", 1)
    return f"{microseconds / size:.3g} {unit}"


def versus(peer: str, theirs: float, ours: float) -> str:
    return f"{peer} {duration(theirs)}: {theirs / ours:,.{2 if theirs < 100 * ours else 0}f}×"


def measure(sections: Iterable[Section], corpora: Path) -> list[Row]:
    """Prints each row as it comes."""
    print(HEADING)
    rows = []
    for section in sections:
        for row in section(corpora):
            print(row, flush=True)
            rows.append(row)
    return rows


def main(sections: Sequence[Section]) -> None:
    by_name = {section.__name__: section for section in sections}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(by_name):
        sys.exit(f"usage: {sys.argv[0]} CORPORA [SECTION...]\nsections: {', '.join(by_name)}")
    measure([by_name[name] for name in sys.argv[2:] or by_name], Path(sys.argv[1]))
