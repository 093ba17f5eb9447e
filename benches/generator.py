"""Drives a socket with the load generator, load.rs."""

from __future__ import annotations

import json
import os
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from daemon import ROOT, Daemon, Json, read_lines, wait_for


@cache
def program() -> str:
    if "INTENTD_LOAD" in os.environ:
        return os.environ["INTENTD_LOAD"]
    command = ["cargo", "bench", "-p", "benches", "--bench", "load", "--no-run", "--quiet", "--message-format", "json"]
    built = map(json.loads, subprocess.check_output(command, cwd=ROOT).splitlines())
    return next(str(one["executable"]) for one in built if one.get("target", {}).get("name") == "load")


def drive(mode: str, socket: Path, requests: Sequence[str | Json]) -> dict[str, float]:
    """`median_us`, `p99_us` and `worst_us`. A string stands for a request to route it."""
    bodies = ({"text": one} if isinstance(one, str) else one for one in requests)
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(json.dumps(body, ensure_ascii=False) + "\n" for body in bodies)
        file.flush()
        timings: dict[str, float] = json.loads(subprocess.check_output([program(), mode, socket, file.name]))
    return timings


def each_us(daemon: Daemon, requests: Sequence[str | Json]) -> float:
    return drive("pipelined", daemon.socket, requests)["median_us"]


def worst_of_five(ours: Callable[[], float], theirs: Callable[[], float]) -> tuple[float, float]:
    """Our time and the peer's, in our worst of five runs. They take turns, so a slow moment falls on both."""
    return min(((ours(), theirs()) for _ in range(5)), key=lambda run: run[1] / run[0])


def race(daemon: Daemon, texts: list[str], peer_us: Callable[[list[str]], float]) -> tuple[float, float]:
    return worst_of_five(lambda: each_us(daemon, texts), lambda: peer_us(texts))


@contextmanager
def echo() -> Iterator[Path]:
    """The socket of a server that only repeats what it reads."""
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder) / "echo.sock"
        with subprocess.Popen([program(), "echo", socket]) as server:
            try:
                wait_for(socket, server)
                yield socket
            finally:
                server.terminate()


def sentences(*paths: Path) -> list[str]:
    texts = [row["text"] for path in paths for row in read_lines(path)]
    random.Random(0).shuffle(texts)
    return texts
