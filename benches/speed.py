"""Measures speed and memory beside fastText, hassil and a bare socket echo, in one run.

Usage: speed.py CORPORA [SECTION...]
Sections: fasttext, hassil, doors, features, reload, scale. Linux only.
"""

from __future__ import annotations

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import peers
from daemon import BINARY, ROOT, Daemon, Json, ask, read_lines, read_registry, serve

SCRATCH = tempfile.TemporaryDirectory()


def generator() -> str:
    if "INTENTD_LOAD" in os.environ:
        return os.environ["INTENTD_LOAD"]
    command = ["cargo", "bench", "--bench", "load", "--no-run", "--quiet", "--message-format", "json"]
    built = map(json.loads, subprocess.check_output(command, cwd=ROOT).splitlines())
    return next(str(one["executable"]) for one in built if one.get("target", {}).get("name") == "load")


LOAD = generator()


def drive(mode: str, socket: Path, texts: list[str]) -> Json:
    path = Path(SCRATCH.name) / "requests.jsonl"
    path.write_text("".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts))
    timings: Json = json.loads(subprocess.check_output([LOAD, mode, str(socket), str(path)]))
    return timings


def each_us(daemon: Daemon, texts: list[str]) -> float:
    return float(drive("pipelined", daemon.socket, texts)["median_us"])


def sentences(path: Path) -> list[str]:
    texts = [row["text"] for row in read_lines(path)]
    random.Random(0).shuffle(texts)
    return texts


def row(work: str, ours: str, theirs: str = "") -> None:
    print(f"| {work} | {ours} | {theirs} |", flush=True)


def against_fasttext(corpora: Path) -> None:
    corpus = corpora / "clinc150"
    texts = sentences(corpus / "test.jsonl")
    train_s, peer_us = peers.fasttext_times(read_registry(corpus / "registry.yaml"), texts)
    with serve(corpus / "registry.yaml") as daemon:
        ours = each_us(daemon, texts)
        row("clinc150, pipelined", f"{ours:.2f} µs", f"fastText {peer_us:.1f} µs: {peer_us / ours:.1f}×")
        row("clinc150, load", f"{daemon.load_s:.2f} s", f"fastText {train_s:.1f} s: {train_s / daemon.load_s:.1f}×")
        twice = drive("pipelined-twice", daemon.socket, texts)["median_us"]
        row("clinc150, two connections", f"{twice:.2f} µs", f"{ours / twice:.2f}× one connection")
        row("clinc150, memory after traffic", f"{daemon.resident_mb():.0f} MB")


def against_hassil(corpora: Path) -> None:
    texts = sentences(corpora / "home-en/dev.jsonl")
    peer_us = peers.hassil_us(read_registry(corpora / "home-en/registry.yaml"), texts)
    with serve(corpora / "home-en/registry.yaml") as daemon:
        ours = each_us(daemon, texts)
        row("home-en, pipelined", f"{ours:.2f} µs", f"hassil {peer_us:.0f} µs: {peer_us / ours:.0f}×")


def doors(corpora: Path) -> None:
    texts, registry = sentences(corpora / "clinc150/test.jsonl"), corpora / "clinc150/registry.yaml"
    socket = Path(SCRATCH.name) / "echo.sock"
    with subprocess.Popen([LOAD, "echo", str(socket)]) as server, serve(registry) as daemon:
        runs = [(drive("one-by-one", socket, texts), drive("one-by-one", daemon.socket, texts)) for _ in range(3)]
        server.terminate()
        for figure in ("median", "p99"):
            echo, ours = (statistics.median(run[side][f"{figure}_us"] for run in runs) for side in (0, 1))
            row(f"one request at a time, {figure}", f"{ours:.1f} µs", f"echo {echo:.1f} µs: {ours / echo:.2f}× as long")
        row("the same over HTTP, median", f"{drive('http', daemon.socket, texts)['median_us']:.1f} µs")

    def command_s(lines: list[str]) -> float:
        started, command = time.perf_counter(), [BINARY, "route", "--json", "-r", str(registry)]
        subprocess.run(command, input="\n".join(lines).encode(), stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started

    row("`route` from standard input", f"{(command_s(texts * 100) - command_s([])) / len(texts) * 1e4:.2f} µs")


def features(corpora: Path) -> None:
    with serve(ROOT / "registry.yaml") as daemon:
        for name in ("english", "chinese", "several", "out-of-scope"):
            row(f"fixtures, {name}", f"{each_us(daemon, sentences(ROOT / f'fixtures/{name}.jsonl')):.1f} µs")
        row("shipped registry, memory after traffic", f"{daemon.resident_mb():.0f} MB")
        words = " ".join(sentences(corpora / "banking77/test.jsonl"))
        for size in (160, 1600, 16000):
            texts = [words[start : start + size] for start in range(0, 160_000, size)]
            row(f"a miss of {size} bytes", f"{each_us(daemon, texts):.0f} µs")
    for name, work in [
        ("home-zh", "Chinese templates"),
        ("values", "dates and numbers"),
        ("snips", "learned arguments"),
        ("smp2019", "Chinese learned arguments"),
        ("mixsnips", "several commands"),
        ("bfcl", "443 schemas"),
    ]:
        with serve(corpora / name / "registry.yaml") as daemon:
            ours = each_us(daemon, sentences(corpora / name / "dev.jsonl"))
            row(f"{name}: {work}", f"{ours:.1f} µs", f"loads in {daemon.load_s:.2f} s")


def save_to_answer_ms(daemon: Daemon, path: Path, number: int) -> float:
    indent = "  " if "\n  - name:" in path.read_text() else ""
    started = time.perf_counter()
    with path.open("a") as file:
        file.write(f"{indent}- {{name: added{number}, keywords: [zebra{number}]}}\n")
    while not ask(daemon, [{"text": f"added{number}"}])[0]["calls"]:
        time.sleep(0.002)
    return (time.perf_counter() - started) * 1000


def reloading(corpora: Path) -> None:
    for name, source in [("shipped registry", ROOT), ("clinc150-10shot", corpora / "clinc150-10shot")]:
        path = Path(shutil.copyfile(source / "registry.yaml", Path(SCRATCH.name) / "registry.yaml"))
        with serve(path) as daemon:
            times = [save_to_answer_ms(daemon, path, number) for number in range(7)]
            row(f"{name}, save to answer", f"{statistics.median(times):.0f} ms")
            reloads = threading.Thread(target=lambda: [ask(daemon, [{"op": "reload"}]) for _ in range(25)])
            reloads.start()
            paced = drive("paced", daemon.socket, sentences(corpora / "clinc150/test.jsonl"))
            reloads.join()
            row(f"{name}, p99 during reloads", f"{paced['p99_us']:.0f} µs")


def scale(_: Path) -> None:
    rng = random.Random(0)
    words = ["".join(rng.choices("bcdfghklmnprstvz", k=1) + rng.choices("aeioulnrst", k=6)) for _ in range(100_000)]
    openings = ["please", "can you", "i want to", "help me", "i need to", "now", "go and", ""]

    def sentence(tool: int) -> str:
        own = random.Random(tool)
        verbs, nouns = own.sample(words[:300], 3), own.sample(words[300:15_000], 4)
        tail = f"{rng.choice(['for', 'in', 'with'])} my {words[int(rng.paretovariate(0.5)) % 20_000]}"
        return f"{rng.choice(openings)} {rng.choice(verbs)} the {' '.join(rng.sample(nouns, 2))} {tail}"

    for count in (10, 150, 10_000):
        tools = [{"name": f"t{tool}", "examples": [sentence(tool) for _ in range(10)]} for tool in range(count)]
        with serve({"tools": tools}) as daemon:
            texts = [sentence(index % count) for index in range(3000)]
            replies = ask(daemon, [{"text": text} for text in texts])
            right = sum([call["tool"] for call in one["calls"]] == [f"t{at % count}"] for at, one in enumerate(replies))
            facts = f"loads in {daemon.load_s:.2f} s, {right / 30:.0f}% answered rightly"
            row(f"{count} made-up tools", f"{each_us(daemon, texts):.1f} µs", f"{facts}, {daemon.resident_mb():.0f} MB")
    for count in (10, 5000):
        param: Json = {"params": {"id": "integer"}}
        tools = [{"name": f"t{n}", "patterns": [rf"^open\s+{words[n]} (?P<id>\d+)$"], **param} for n in range(count)]
        with serve({"tools": tools}) as daemon:
            ours = each_us(daemon, [f"open {words[n % count]} {n}" for n in range(3000)])
            row(f"{count} patterns", f"{ours:.1f} µs", f"loads in {daemon.load_s:.2f} s")
    tool = {"name": "call", "params": {"who": {"list": "person"}}, "templates": ["call {who}"]}
    with serve({"lists": {"person": words}, "tools": [tool]}) as daemon:
        ours = each_us(daemon, [f"call {word}" for word in words[::30]])
        row("a list of 100,000 values", f"{ours:.1f} µs", f"loads in {daemon.load_s:.2f} s")


SECTIONS: dict[str, Callable[[Path], None]] = {
    "fasttext": against_fasttext,
    "hassil": against_hassil,
    "doors": doors,
    "features": features,
    "reload": reloading,
    "scale": scale,
}

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("| Work | intentd | Beside it |\n|---|---|---|")
    for section in sys.argv[2:] or SECTIONS:
        SECTIONS[section](Path(sys.argv[1]))
