"""Tries each limit of docs/limits.md under a cap on memory and time, and ten times the usual size below it.

Usage: limits.py
"""

from __future__ import annotations

import json
import resource
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from daemon import BINARY, ROOT, Daemon, Json, serve
from generator import each_us
from table import duration

MOST_MEMORY = 1 << 30
MOST_SECONDS = 5


def connect(daemon: Daemon) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str(daemon.socket))
    connection.settimeout(MOST_SECONDS)
    return connection


def exchange(connection: socket.socket, data: str) -> str:
    # A connection that is turned away may be closed before it has sent.
    with suppress(BrokenPipeError):
        connection.sendall(data.encode())
    reply = json.loads(connection.makefile("rb").readline())
    return str(reply["error"]["message"] if "error" in reply else reply.get("reason", reply["status"]))


def line(request: Json) -> str:
    return json.dumps(request) + "\n"


def rooms(values: list[Json] | list[str]) -> Json:
    return {"text": "turn on the den lights", "lists": {"room": values}}


def one_tool(**fields: object) -> str:
    return json.dumps({"tools": [{"name": "t", **fields}]})


def check(registry: str) -> tuple[str, float]:
    """The first line that `intentd check` prints, and the microseconds that it takes."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "registry.yaml").write_text(registry)
        started = time.perf_counter()
        ran = subprocess.run(
            [BINARY, "check"], cwd=folder, timeout=MOST_SECONDS, capture_output=True, text=True, check=False
        )
        return (ran.stdout + ran.stderr).splitlines()[0], (time.perf_counter() - started) * 1e6


def past_request_limits() -> Iterator[tuple[str, str, float]]:
    permutation = "(a;b;c;d;e;f;g;h)"
    cases = [
        ("A sentence of 1 MB", line({"text": "a " * 500_000}), 0, ""),
        ("A line of 100 MB", "{" + "a" * 100_000_000, 0, ""),
        ("JSON nested 1,000,000 deep", '{"args": {"a": ' + "[" * 10**6 + "]" * 10**6 + "}}\n", 0, ""),
        ("300,000 list values", line(rooms([f"r{n}" for n in range(300_000)])), 0, ""),
        ("50,000 `say` permutations", line(rooms([{"value": "a", "say": [permutation]}] * 50_000)), 0, ""),
        (
            "A duration of 3 MB",
            line({"op": "call", "tool": "timer.start", "args": {"length": "1 " * 1_500_000}}),
            0,
            "",
        ),
        ("40 commands in a sentence", line({"text": " and ".join(f"set the volume to {n}" for n in range(40))}), 0, ""),
        ("Connection 4,097", line({"text": "a"}), 4096, ""),
        ("Unfinished lines of 4 MB", "{" + "a" * 4_000_000 + "\n", 70, "{" + "a" * 4_000_000),
    ]
    for name, data, others, held in cases:
        with serve(ROOT / "registry.yaml") as daemon, ExitStack() as stack:
            for _ in range(others):
                stack.enter_context(connect(daemon)).sendall(held.encode())
            started = time.perf_counter()
            answer = exchange(stack.enter_context(connect(daemon)), data)
            yield name, answer, (time.perf_counter() - started) * 1e6


def past_the_limit_in_flight() -> Iterator[tuple[str, str, float]]:
    with socket.create_server(("127.0.0.1", 0)) as silent, ExitStack() as stack:
        llm = {"base_url": f"http://127.0.0.1:{silent.getsockname()[1]}/v1", "model": "m", "timeout": "1m"}
        daemon = stack.enter_context(serve({"llm": llm, "tools": [{"name": "t"}]}))
        for _ in range(4):
            waiting = line({"id": 1, "text": "hello"})
            stack.enter_context(connect(daemon)).sendall(waiting.encode() * 1024)
        time.sleep(1)
        started = time.perf_counter()
        answer = exchange(stack.enter_context(connect(daemon)), waiting)
        yield "Request 4,097 for a silent LLM", answer, (time.perf_counter() - started) * 1e6


def past_registry_limits() -> Iterator[tuple[str, str, float]]:
    nested = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    for name, registry in [
        ("A registry of 100 MB", "#" * 100_000_000),
        ("70,000 tools", json.dumps({"tools": [{"name": f"t{n}"} for n in range(70_000)]})),
        ("YAML nested 1,000,000 deep", "tools: " + "[" * 10**6),
        ("Aliases of aliases", "a0: &a0 [x]\n" + nested),
        ("One alias 30,000 times", f"a: &a [{'x,' * 30_000}]\nb: [{'*a,' * 30_000}]"),
        ("A regex of a billion parts", one_tool(patterns=["((a{1000}){1000}){1000}"])),
        ("5,000 regexes of 1 MB each", one_tool(patterns=[rf"^go{n} \w{{1,40}}$" for n in range(5000)])),
        ("A regex of 1 MB", one_tool(patterns=["a" * 10**6])),
        ("A template of permuted permutations", one_tool(templates=["(a;b;c;d;e;f;g;(a;b;c;d;e;f;g;h))"])),
        ("A template of 6,000 optional words", one_tool(templates=[" ".join(f"[w{n}]" for n in range(6000))])),
        ("10,000 permutations", one_tool(templates=[f"{n} (a;b;c;d;e;f;g;h)" for n in range(10_000)])),
    ]:
        yield name, *check(registry)


def below_request_limits() -> Iterator[tuple[str, float, float]]:
    growing: list[tuple[str, int, Callable[[int], str | Json]]] = [
        ("words", 200, lambda size: " ".join(f"word{'abcdefg'[n % 7]}{'hijkl'[n % 5]}" for n in range(size))),
        ("list values in a sentence", 200, lambda size: "restart " + "redis " * size),
        ("typos", 200, lambda size: "kitchn " * size),
        ("dates and numbers", 100, lambda size: "may 5 at 3pm " * size),
        ("Chinese characters", 500, lambda size: ("打开厨房的灯三点" * size)[:size]),
        ("Chinese numerals", 500, lambda size: "十" * size),
        ("words of free text", 200, lambda size: "email Sam about " + "about a " * (size // 2)),
        ("clauses", 200, lambda size: "a b and " * size),
        ("list values in a request", 5000, lambda size: rooms([f"room {n}" for n in range(size)])),
    ]
    with serve(ROOT / "registry.yaml") as daemon:
        for name, size, request in growing:
            yield f"{size:,} {name}", each_us(daemon, [request(size)]), each_us(daemon, [request(10 * size)])


def below_registry_limits() -> Iterator[tuple[str, float, float]]:
    def tools(size: int, field: str, wording: str) -> Json:
        return {"tools": [{"name": f"t{n}", field: [wording.format(n)]} for n in range(size)]}

    growing: list[tuple[str, int, Callable[[int], Json]]] = [
        ("tools with a template", 500, lambda size: tools(size, "templates", "(open|start) [the] item {}")),
        ("tools with a pattern", 500, lambda size: tools(size, "patterns", "^open item {}$")),
        (
            "examples of one tool",
            2000,
            lambda size: {"tools": [{"name": "t", "examples": [f"get w{n}" for n in range(size)]}]},
        ),
        (
            "templates of one tool",
            2000,
            lambda size: {"tools": [{"name": "t", "templates": [f"get [the] w{n}" for n in range(size)]}]},
        ),
        ("values of a list", 20_000, lambda size: {"lists": {"l": [f"v {n}" for n in range(size)]}, "tools": []}),
    ]
    for name, size, registry in growing:
        with serve(registry(size)) as small, serve(registry(10 * size)) as large:
            yield f"Loading {size:,} {name}", small.load_s * 1e6, large.load_s * 1e6


def main() -> None:
    # Every intentd that is started inherits these.
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    print("| Input | Refused in | With |\n|---|---|---|")
    unclear = []
    for cases in (past_request_limits, past_the_limit_in_flight, past_registry_limits):
        for name, answer, time_us in cases():
            print(f"| {name} | {duration(time_us)} | {answer[:110]} |", flush=True)
            if not any(word in answer for word in ("limit", "more than", "too_many")):
                unclear.append(name)
    print("\n| Input | Time | Ten times the size |\n|---|---|---|")
    for sizes in (below_request_limits, below_registry_limits):
        for name, small, large in sizes():
            print(f"| {name} | {duration(small)} | {large / small:.1f} times as long |", flush=True)
    if unclear:
        sys.exit(f"not refused for a limit: {', '.join(unclear)}")


if __name__ == "__main__":
    main()
