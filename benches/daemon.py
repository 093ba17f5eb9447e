"""Starts intentd and talks to it over its socket."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("INTENTD", str(ROOT / "target/release/intentd"))


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def read_registry(registry: Path | Json) -> Json:
    return registry if isinstance(registry, dict) else yaml.load(registry.read_bytes(), yaml.CSafeLoader)


@dataclass
class Daemon:
    socket: Path
    pid: int
    load_s: float

    def resident_mb(self, field: str = "VmRSS") -> float:
        """`VmHWM` is the peak."""
        return int(Path(f"/proc/{self.pid}/status").read_text().split(f"{field}:")[1].split()[0]) * 1024 / 1e6


def wait_for(socket: Path, server: subprocess.Popen[bytes]) -> None:
    while not socket.exists():
        if server.poll() is not None:
            raise RuntimeError(f"{server.args!r} did not start")
        time.sleep(0.002)


@contextmanager
def serve(registry: Path | Json, state: str | None = None) -> Iterator[Daemon]:
    """Runs a daemon, by default with a state folder of its own."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if isinstance(registry, dict):
            (folder / "registry.yaml").write_text(json.dumps(registry, ensure_ascii=False))
            registry = folder / "registry.yaml"
        path = folder / "intentd.sock"
        flags = ["-r", str(registry), "--socket", str(path), "--state", state or str(folder), "--log", "error"]
        started = time.perf_counter()
        with subprocess.Popen([BINARY, "serve", *flags]) as process:
            try:
                wait_for(path, process)
                yield Daemon(path, process.pid, time.perf_counter() - started)
            finally:
                process.terminate()


def ask(daemon: Daemon, requests: Sequence[Json]) -> list[Json]:
    """Pipelines the requests, and returns their replies in order."""
    payload = "".join(json.dumps(request) + "\n" for request in requests).encode()
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(daemon.socket))
        threading.Thread(target=connection.sendall, args=(payload,)).start()
        with connection.makefile("rb") as replies:
            return [json.loads(replies.readline()) for _ in requests]
