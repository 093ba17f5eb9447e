"""Times each way of reaching the router, and what lies behind it: the LLM tier and the stores.

The rows that name Python include that client's own time.
"""

from __future__ import annotations

import http.client
import json
import os
import socket
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

from daemon import BINARY, ROOT, Json, ask, serve
from generator import drive, echo, sentences
from mock_model import free_port, mock, with_llm
from table import Row, duration, main


def median_us(call: Callable[[str], object], texts: Sequence[str]) -> float:
    def timed(text: str) -> float:
        started = time.perf_counter()
        call(text)
        return time.perf_counter() - started

    return statistics.median(map(timed, texts)) * 1e6


def unix_socket(corpora: Path) -> Iterator[Row]:
    texts = sentences(corpora / "clinc150/test.jsonl")
    with echo() as bare, serve(corpora / "clinc150/registry.yaml") as daemon:
        runs = [[drive("one-by-one", path, texts) for path in (bare, daemon.socket)] for _ in range(7)]
        for figure in ("median", "p99"):
            floor, ours = (statistics.median(run[side][f"{figure}_us"] for run in runs) for side in (0, 1))
            bars = {"intentd": ours, "bare echo": floor} if figure == "median" else None
            beside = f"echo {duration(floor)}: {ours / floor:.2f} times as long"
            yield Row(f"One request at a time, {figure}", duration(ours), beside, bars)
        yield Row("The same over HTTP, median", duration(drive("http", daemon.socket, texts)["median_us"]))


def command_line(corpora: Path) -> Iterator[Row]:
    def route_us(lines: list[str]) -> float:
        command = [BINARY, "route", "--json", "-r", str(corpora / "clinc150/registry.yaml")]
        text = "\n".join(lines)
        return median_us(
            lambda _: subprocess.run(command, input=text.encode(), stdout=subprocess.DEVNULL, check=True), [""] * 3
        )

    texts = sentences(corpora / "clinc150/test.jsonl") * 100
    yield Row("`route` from standard input", duration((route_us(texts) - route_us([])) / len(texts)))


def mcp(corpora: Path) -> Iterator[Row]:
    command = [BINARY, "mcp", "-r", str(corpora / "clinc150/registry.yaml")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as server:

        def call(method: str, params: Json) -> object:
            assert server.stdin and server.stdout
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin)
            return json.loads(server.stdout.readline())["result"]

        client = {"name": "bench", "version": "1"}
        call("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        texts = sentences(corpora / "clinc150/test.jsonl")
        ours = median_us(lambda text: call("tools/call", {"name": "route", "arguments": {"text": text}}), texts)
        yield Row("`route` over MCP, from Python", duration(ours))


def tcp(_: Path) -> Iterator[Row]:
    def post_us(port: int, path: str, body: Callable[[str], Json], texts: list[str]) -> float:
        connection = http.client.HTTPConnection("127.0.0.1", port)

        def post(text: str) -> None:
            connection.request("POST", path, json.dumps(body(text)).encode(), {"Authorization": "Bearer bench"})
            response = connection.getresponse()
            if not response.read() or response.status != 200:
                raise RuntimeError(f"{path} gave {response.status}")

        return median_us(post, texts)

    def completion(text: str) -> Json:
        function = {"name": "timer_start", "parameters": {"type": "object", "properties": {"length": {}}}}
        return {"messages": [{"role": "user", "content": text}], "tools": [{"type": "function", "function": function}]}

    port, path = free_port(), "/v1/chat/completions"
    sure, chat = ([wording.format(n) for n in range(1, 2000)] for wording in ("timer for {} minutes", "hi, guest {}"))
    with (
        patch.dict(os.environ, INTENTD_LISTEN=f"127.0.0.1:{port}", INTENTD_TOKEN="bench"),
        mock(lambda _: {"content": "hello"}) as model,
        serve(with_llm(ROOT / "registry.yaml", model)),
    ):
        yield Row("`route` over TCP, from Python", duration(post_us(port, "/v1/route", lambda t: {"text": t}, sure)))
        yield Row("A chat completion answered, from Python", duration(post_us(port, path, completion, sure)))
        direct, forwarded = (post_us(target, path, completion, chat) for target in (model, port))
        yield Row("A chat completion forwarded, from Python", duration(forwarded), f"the mock alone {duration(direct)}")


def llm_tier(_: Path) -> Iterator[Row]:
    released = threading.Event()
    released.set()
    fuzzy = [f"{verb} {service}" for verb in ("bounce", "reboot") for service in ("api", "web", "redis")] * 500
    with (
        mock(lambda _: {"content": str(released.wait())}) as model,
        serve(with_llm(ROOT / "registry.yaml", model)) as daemon,
        socket.socket(socket.AF_UNIX) as connection,
    ):
        connection.connect(str(daemon.socket))
        replies = connection.makefile("rb")

        def send(text: str, **fields: object) -> None:
            connection.sendall(json.dumps({"text": text, **fields}).encode() + b"\n")

        def route(text: str, **fields: object) -> None:
            send(text, **fields)
            if "id" in json.loads(replies.readline()):
                raise RuntimeError("a request that should be waiting was answered")

        chat = [f"how are you, guest {number}" for number in range(1000)]
        fresh, cached = median_us(route, chat), median_us(route, chat)
        yield Row(
            "The LLM tier with an instant mock, from Python", duration(fresh), f"{duration(cached)} from its cache"
        )
        idle = median_us(lambda text: route(text, max_tier="fuzzy"), fuzzy)
        released.clear()
        for number in range(100):
            send(f"how are you, friend {number}", id=number)
        busy = median_us(lambda text: route(text, max_tier="fuzzy"), fuzzy)
        yield Row(
            "A fuzzy reply while 100 wait on a stalled LLM, from Python", duration(busy), f"{duration(idle)} with none"
        )
        released.set()


def conversations(_: Path) -> Iterator[Row]:
    said = ["book a flight to Shanghai", "tomorrow", "no, make it Friday", "restart api in production", "yes"]
    turns = [{"id": 0, "text": text, "conversation": f"c{number}"} for text in said for number in range(1000)]
    port = free_port()
    command = ["redis-server", "--port", str(port), "--bind", "127.0.0.1", "--save", "", "--appendonly", "yes"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=folder) as redis,
    ):
        try:
            for name, state in [("SQLite", folder), ("Redis", f"redis://127.0.0.1:{port}")]:
                with serve(ROOT / "registry.yaml", state) as daemon:
                    started = time.perf_counter()
                    ready = sum(reply["status"] == "ready" for reply in ask(daemon, turns))
                    each = (time.perf_counter() - started) * 1e6 / len(turns)
                    yield Row(
                        f"A turn of 1,000 conversations on {name}", duration(each), f"{ready} of 3000 calls ready"
                    )
        finally:
            redis.terminate()


SECTIONS = [unix_socket, command_line, mcp, tcp, llm_tier, conversations]

if __name__ == "__main__":
    main(SECTIONS)
