"""intentd beside TRACER on banking77. Both learn from the same log, and promise the same agreement with it.

    tracer_peer.py CORPORA [dev|test]

It needs requirements.txt, and downloads all-MiniLM-L6-v2. TRACER and its encoder run on one thread.
"""

from __future__ import annotations

import json
import random
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import onnxruntime
import tracer
from huggingface_hub import hf_hub_download
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

from daemon import Json, read_lines, read_registry, serve
from doors import median_us
from table import duration

MINILM = "Xenova/all-MiniLM-L6-v2"
PROMISE = 0.95
# `tracer fit` leaves these models out by default.
TREES = ("dt", "rf", "et", "gbt")


def write_lines(path: Path, lines: list[Json]) -> Path:
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def row(name: str, route: Callable[[str], str | None], learn_s: float, lines: list[Json]) -> str:
    """Each sentence is routed once, so that no cache of replies helps."""
    tools: list[str | None] = []
    each_us = median_us(lambda text: tools.append(route(text)), [line["text"] for line in lines])
    answers = [tool == line["tool"] for tool, line in zip(tools, lines, strict=True) if tool]
    precision = f"{sum(answers) / len(answers):.1%}" if answers else "no answers"
    return f"| {name} | {len(answers) / len(lines):.1%} | {precision} | {learn_s:.1f} s | {duration(each_us)} |"


def ours(folder: Path, log: list[Json], lines: list[Json]) -> str:
    registry = {
        "version": 1,
        "tools": [{"name": name, "description": name} for name in sorted({line["tool"] for line in log})],
        "learn_from": [str(write_lines(folder / "log.jsonl", log))],
        "fuzzy": {"precision": PROMISE},
    }
    with serve(registry) as daemon, socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(daemon.socket))
        replies = connection.makefile("rb")

        def route(text: str) -> str | None:
            connection.sendall(json.dumps({"text": text}).encode() + b"\n")
            reply = json.loads(replies.readline())
            return "+".join(call["tool"] for call in reply["calls"]) if reply["status"] == "ready" else None

        return row("intentd, over its socket from Python", route, daemon.load_s, lines)


def encoder() -> Callable[[str], Any]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(hf_hub_download(MINILM, "onnx/model.onnx"), options)
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()

    def embed(text: str) -> Any:
        ids = numpy.array([tokenizer.encode(text).ids])
        states = model.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0]
        mean = states[0].mean(0)
        return mean / numpy.linalg.norm(mean)

    return embed


def theirs(folder: Path, log: list[Json], lines: list[Json]) -> str:
    embed, fit = encoder(), tracer.fit
    traces = write_lines(folder / "traces.jsonl", [{"input": line["text"], "teacher": line["tool"]} for line in log])
    config = tracer.FitConfig(PROMISE, frontier_targets=(PROMISE,), skip_candidates=TREES, verbose=False)
    # This limits only the libraries that are loaded by now, so `fit` is looked up first.
    with threadpool_limits(1):
        started = time.perf_counter()
        fit(traces, folder / "tracer", numpy.array([embed(line["text"]) for line in log]), config)
        router = tracer.load_router(folder / "tracer")
        learn_s = time.perf_counter() - started
        whole = row("TRACER with all-MiniLM-L6-v2", lambda text: router.predict(embed(text))["label"], learn_s, lines)
        alone = median_us(embed, [line["text"] for line in lines[:300]])
    return f"{whole}\n| Its encoder alone | | | | {duration(alone)} |"


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["dev"], ["test"]):
        sys.exit(__doc__)
    corpus, split = Path(sys.argv[1]) / "banking77", sys.argv[2] if len(sys.argv) > 2 else "test"
    tools = read_registry(corpus / "registry.yaml")["tools"]
    log = [{"text": text, "tool": tool["name"]} for tool in tools for text in tool["examples"]]
    random.Random(0).shuffle(log)
    lines = read_lines(corpus / f"{split}.jsonl")
    print("| Router | Answered | Precision | Learns in | One sentence, median |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for contestant in (ours, theirs):
            print(contestant(Path(folder), log, lines), flush=True)


if __name__ == "__main__":
    main()
