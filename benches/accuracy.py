"""Measures accuracy through the socket.

Usage: accuracy.py CORPORA dev|test [NAME...]
Set ENCODER to a model's name to measure with `fuzzy.encoder`.
CORPORA holds one folder for each corpus, with registry.yaml, dev.jsonl and test.jsonl.
"""

from __future__ import annotations

import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import yaml

from daemon import BINARY, Json, ask, read_lines, read_registry, serve
from mock_model import mock, with_llm


def percent(part: float, whole: float) -> str:
    return f"{100 * part / max(whole, 1):.1f}"


def route(registry: Path | Json, rows: list[Json], extra: Callable[[Json], Json] = lambda _: {}) -> list[Json]:
    requests = [{"text": row["text"], "now": row.get("now"), **extra(row)} for row in rows]
    if "ENCODER" not in os.environ:
        with serve(registry) as daemon:
            return ask(daemon, requests)
    with serve({**read_registry(registry), "fuzzy": {"encoder": os.environ["ENCODER"]}}) as daemon:
        started = time.perf_counter()
        replies = ask(daemon, requests)
        encoded = ask(daemon, [{"op": "stats"}])[0]["encoded"]
        each_ms = (time.perf_counter() - started) * 1000 / max(encoded, 1)
        print(f"{percent(encoded, len(rows))}% reached the encoder, {each_ms:.1f} ms each; load {daemon.load_s:.0f} s")
        return replies


def tools_named(reply: Json) -> list[str]:
    """The tools that a reply is sure of, whether or not it is sure of their arguments."""
    return [call["tool"] for call in reply["calls"] or reply.get("proposed", [])]


def choosing(corpus: Path, rows: list[Json]) -> str:
    replies = route(corpus / "registry.yaml", rows, lambda _: {"explain": True})
    in_scope = sum(row["tool"] is not None for row in rows)
    firsts = [(reply["candidates"][0], row["tool"]) for reply, row in zip(replies, rows)]
    ranked = sorted(((first["score"], first["tool"] == tool) for first, tool in firsts), key=lambda pair: -pair[0])
    right = covered = 0
    for taken, (score, is_right) in enumerate(ranked, 1):
        right += is_right
        is_cut = taken == len(ranked) or ranked[taken][0] < score
        covered = right if is_cut and right >= 0.97 * taken else covered
    made = [tools == [row["tool"]] for reply, row in zip(replies, rows) if (tools := tools_named(reply))]
    near = [is_right for score, is_right in ranked if 0.85 <= score < 0.95]
    top_ten = sum(row["tool"] in [one["tool"] for one in reply["candidates"]] for reply, row in zip(replies, rows))
    return (
        f"top-1 {percent(right, in_scope)}, coverage at 97 {percent(covered, in_scope)}, "
        f"answered {percent(sum(made), in_scope)} at precision {percent(sum(made), len(made))}, "
        f"right near 0.9 {percent(sum(near), len(near))}, top-10 {percent(top_ten, in_scope)}"
    )


def exact(corpus: Path, rows: list[Json]) -> str:
    replies = route(corpus / "registry.yaml", rows)
    made = [
        [(call["tool"], call["args"]) for call in reply["calls"]] == [(row["tool"], row["args"])]
        for reply, row in zip(replies, rows)
        if reply["status"] == "ready"
    ]
    return f"right {percent(sum(made), len(rows))}, wrong {percent(len(made) - sum(made), len(rows))}"


def slots(corpus: Path, rows: list[Json]) -> str:
    replies = route(corpus / "registry.yaml", rows, lambda row: {"explain": True, "tools": [row["tool"]]})
    pairs = [(reply["candidates"][0]["args"].items(), row["args"].items()) for reply, row in zip(replies, rows)]
    shared, listed = sum(len(got & want) for got, want in pairs), sum(len(got) + len(want) for got, want in pairs)
    whole = sum(got == want for got, want in pairs)
    return f"slot F1 {percent(2 * shared, listed)}, all right {percent(whole, len(rows))}; ready {exact(corpus, rows)}"


def several(corpus: Path, rows: list[Json]) -> str:
    replies = route(corpus / "registry.yaml", rows)
    wanted = [{call["tool"] for call in row["calls"]} for row in rows]
    made = [set(tools) == want for reply, want in zip(replies, wanted) if (tools := tools_named(reply))]
    return f"right set {percent(sum(made), len(rows))}, wrong set {percent(len(made) - sum(made), len(rows))}"


def small_registries(corpus: Path, rows: list[Json]) -> str:
    tools = read_registry(corpus / "registry.yaml")["tools"]
    figures = []
    for size in (3, 12):
        own: list[bool] = []
        others: list[bool] = []
        for seed in range(10):
            chosen = random.Random(seed).sample(tools, size)
            names = {tool["name"] for tool in chosen}
            for reply, row in zip(route({"tools": chosen}, rows), rows):
                if row["tool"] in names:
                    own.append(tools_named(reply) == [row["tool"]])
                else:
                    others.append(bool(tools_named(reply)))
        figures.append(f"{size} tools answer {percent(sum(own), len(own))}, accept {percent(sum(others), len(others))}")
    return "; ".join(figures)


def learning(corpus: Path, rows: list[Json]) -> str:
    """The mock knows the labels of the full training set, and errs one time in twenty."""
    tools, rng = read_registry(corpus.parent / "clinc150/registry.yaml")["tools"], random.Random(0)
    labels = {text: tool["name"] for tool in tools for text in tool["examples"]}

    def answer(request: Json) -> Json:
        offered = [tool["function"]["name"] for tool in request["tools"]]
        name = rng.choice(offered) if rng.random() < 0.05 else labels[request["messages"][-1]["content"]]
        return {"content": json.dumps({"name": name, "arguments": {}}) if name in offered else "no tool fits"}

    with mock(answer) as port, serve(with_llm(corpus / "registry.yaml", port, learn="auto")) as daemon:

        def report() -> str:
            replies = ask(daemon, [{"text": row["text"], "max_tier": "fuzzy"} for row in rows])
            given = [(row["tool"], reply["calls"]) for row, reply in zip(rows, replies, strict=True)]
            right = [[call["tool"] for call in calls] == [tool] for tool, calls in given if calls]
            left = statistics.mean(not calls for tool, calls in given if tool)
            return f"{left:.1%} left to the LLM at precision {statistics.mean(right):.1%}"

        before = report()
        texts = rng.sample(sorted(labels), len(labels))
        for start in range(0, len(texts), 4):
            ask(daemon, [{"text": text} for text in texts[start : start + 4]])
        ask(daemon, [{"op": "reload"}])
        return f"{before}; after {len(texts)} sentences, {report()}"


def whole_calls(corpus: Path, rows: list[Json]) -> str:
    return right_and_precision(corpus / "registry.yaml", rows)


def from_descriptions(corpus: Path, rows: list[Json]) -> str:
    imported = subprocess.run([BINARY, "import", corpus / "tools.json"], capture_output=True, check=True)
    return right_and_precision(yaml.safe_load(imported.stdout), rows)


def right_and_precision(registry: Path | Json, rows: list[Json]) -> str:
    made = [
        [(call["tool"], call["args"]) for call in reply["calls"]] == [(row["tool"], row.get("args", {}))]
        for reply, row in zip(route(registry, rows), rows)
        if reply["status"] in ("ready", "needs_confirmation")
    ]
    in_scope = sum(row["tool"] is not None for row in rows)
    return f"right {percent(sum(made), in_scope)}, precision {percent(sum(made), len(made))}"


MEASURES: list[tuple[str, Callable[[Path, list[Json]], str]]] = [
    *((name, whole_calls) for name in ("sgd", "nlpcc")),
    ("sgd", from_descriptions),
    *((name, choosing) for name in ("clinc150", "clinc150-10shot", "banking77", "banking77-10shot", "smp2019", "bfcl")),
    ("clinc150-10shot", small_registries),
    *((name, slots) for name in ("snips-70shot", "snips", "smp2019")),
    ("mixsnips", several),
    *((name, exact) for name in ("home-en", "home-zh", "values")),
    ("clinc150-10shot", learning),
]


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    corpora, split, wanted = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
    for name, measure in MEASURES:
        if not wanted or name in wanted or measure.__name__ in wanted:
            # Some corpora have only a dev split.
            used = split if (corpora / name / f"{split}.jsonl").exists() else "dev"
            print(
                f"{name:17}{used:5}{measure(corpora / name, read_lines(corpora / name / f'{used}.jsonl'))}", flush=True
            )


if __name__ == "__main__":
    main()
