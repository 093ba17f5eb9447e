"""Learning from a log: the promised precision against what is measured on unseen sentences, and the time to load.

    learning.py CORPORA [dev|test]

It prints the tables of docs/learning.md, and redraws its curve.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from daemon import BINARY, ROOT, Json, read_lines

PROMISES = (0.95, 0.98)


def registry_of(folder: Path, tools: Path, lines: list[Json], precision: float) -> Path:
    log, registry = folder / "log.jsonl", folder / "registry.yaml"
    log.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines))
    text = subprocess.run([BINARY, "import", tools], capture_output=True, text=True, check=True).stdout
    registry.write_text(f"{text}timezone: UTC\nlearn_from: [log.jsonl]\nfuzzy: {{precision: {precision}}}\n")
    return registry


def score(registry: Path, fixtures: Path) -> tuple[float, float | None]:
    """Right and precision, in per cent."""
    ran = subprocess.run(
        [BINARY, "eval", "--json", "--no-llm", "-r", registry, fixtures], check=False, capture_output=True
    )
    sentences = json.loads(ran.stdout)["sentences"]
    wanted, made, right = (sum(bool(one[key]) for one in sentences) for key in ("expected", "tier", "right"))
    return 100 * right / wanted, 100 * right / made if made else None


def with_errors(lines: list[Json]) -> list[Json]:
    """One line in twenty gets another line's call."""
    rng = random.Random(0)

    def wrong(line: Json) -> Json:
        other = rng.choice([other for other in rng.sample(lines, 50) if other["tool"] != line["tool"]])
        return {**line, "tool": other["tool"], "args": other.get("args")}

    return [wrong(line) if rng.random() < 0.05 else line for line in lines]


def enlarged(lines: list[Json], count: int) -> list[Json]:
    """Different lines, each a real one with a few more words."""
    rng = random.Random(0)
    words = sorted({word for line in lines for word in line["text"].split() if word.isalpha() and word.islower()})
    return [{**line, "text": f"{line['text']} {rng.choice(words)}"} for line in rng.choices(lines, k=count)]


def time_load(registry: Path) -> str:
    started = time.perf_counter()
    subprocess.run([BINARY, "route", "-r", registry, "hello"], check=False, capture_output=True)
    took = time.perf_counter() - started
    return f"{took:.1f} s | {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB"


def draw(curves: dict[str, list[tuple[float, float, float]]]) -> str:
    """Right against the promise, with the measured precision beside each point."""
    parts = ['<rect width="560" height="300" fill="#fff"/>']
    for level in range(0, 101, 25):
        y = 260 - 2.4 * level
        parts.append(f'<path d="M50 {y}H540" stroke="#ddd"/><text x="44" y="{y + 4}" text-anchor="end">{level}%</text>')
    for (name, points), colour, shift in zip(curves.items(), ("#1a5fb4", "#a51d2d"), (-8, 16), strict=True):
        places = [(70 + (promise - 0.9) * 5000, 260 - 2.4 * right) for promise, right, _ in points]
        line = " ".join(f"{x:.0f},{y:.0f}" for x, y in places)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(f'<text x="70" y="{220 + shift}" fill="{colour}">{name}</text>')
        for (x, y), (promise, _, precision) in zip(places, points, strict=True):
            parts.append(f'<g text-anchor="middle"><text x="{x:.0f}" y="276">{promise:.2f}</text>')
            parts.append(f'<text x="{x:.0f}" y="{y + shift:.0f}" fill="{colour}">{precision:.1f}</text></g>')
    caption = "Right, by promised precision. The figures are the measured precision."
    parts.append(f'<text x="295" y="294" text-anchor="middle">{caption}</text>')
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 560 300" font-family="sans-serif" font-size="12">'
    return "\n".join([head, *parts, "</svg>\n"])


def main(corpora: Path, split: str) -> None:
    curves: dict[str, list[tuple[float, float, float]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder, sgd = Path(scratch), read_lines(corpora / "sgd/log.jsonl")
        print("| Log | Loads in | Memory at most |\n|---|---|---|")
        for label, lines in (("sgd, 5,145 lines", sgd), ("100,000 lines", enlarged(sgd, 100_000))):
            print(f"| {label} | {time_load(registry_of(folder, corpora / 'sgd/tools.json', lines, 0.95))} |")
        print("\n| Log | " + " | ".join(f"`precision: {promise}`" for promise in PROMISES) + " |\n|---|---|---|")
        for name in ("sgd", "nlpcc"):
            whole = read_lines(corpora / name / "log.jsonl")

            def measure(lines: list[Json], promise: float, name: str = name) -> tuple[float, float | None]:
                registry = registry_of(folder, corpora / name / "tools.json", lines, promise)
                return score(registry, corpora / name / f"{split}.jsonl")

            logs = {
                "200 lines": whole[:200],
                "1,000 lines": whole[:1000],
                f"all {len(whole):,}": whole,
                "all, one label in twenty wrong": with_errors(whole),
            }
            for label, lines in logs.items():
                scores = [measure(lines, promise) for promise in PROMISES]
                cells = [f"{right:.1f} / {precision:.1f}" if precision else "no answers" for right, precision in scores]
                print(f"| {name}, {label} | {' | '.join(cells)} |", flush=True)
            scored = [
                (promise, *measure(whole, promise)) for promise in (0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99)
            ]
            curves[name] = [(promise, right, precision) for promise, right, precision in scored if precision]
    (ROOT / "docs/learning.svg").write_text(draw(curves))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "test")
