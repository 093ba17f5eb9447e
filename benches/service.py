"""Measures the doors, conversations and learning, with a mock in place of an LLM.

Usage: service.py CORPORA [SECTION...]
Times include this Python client's own, so compare them with each other and not with speed.py's.
"""

from __future__ import annotations

import http.client
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from daemon import ROOT, Json, ask, read_lines, read_registry, serve


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def mock(answer: Callable[[Json], Json]) -> Iterator[int]:
    """Serves chat completions whose message is `answer(request)`, on the port that it yields."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        wbufsize = -1

        def do_POST(self) -> None:
            message = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
            self.send_response_only(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


def with_llm(registry: Path, port: int, **settings: str) -> Json:
    return {**read_registry(registry), "llm": {"base_url": f"http://127.0.0.1:{port}/v1", "model": "m", **settings}}


def median_us(port: int, path: str, body: Json) -> float:
    connection, times, payload = http.client.HTTPConnection("127.0.0.1", port), [], json.dumps(body).encode()
    for _ in range(2000):
        started = time.perf_counter()
        connection.request("POST", path, payload, {"Authorization": "Bearer bench"})
        response = connection.getresponse()
        if not response.read() or response.status != 200:
            raise RuntimeError(f"{path} gave {response.status}")
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1e6


def doors(_: Path) -> None:
    def completion(text: str) -> Json:
        function = {"name": "timer_start", "parameters": {"type": "object", "properties": {"length": {}}}}
        return {"messages": [{"role": "user", "content": text}], "tools": [{"type": "function", "function": function}]}

    port, sure, path = free_port(), "set a timer for ten minutes", "/v1/chat/completions"
    os.environ.update(INTENTD_LISTEN=f"127.0.0.1:{port}", INTENTD_TOKEN="bench")
    with mock(lambda _: {"content": "hello"}) as model, serve(with_llm(ROOT / "registry.yaml", model)) as daemon:
        ask(daemon, [{"op": "stats"}])
        print(f"route over TCP: {median_us(port, '/v1/route', {'text': sure}):.0f} µs")
        print(f"a completion answered: {median_us(port, path, completion(sure)):.0f} µs")
        direct, forwarded = (median_us(target, path, completion("how are you")) for target in (model, port))
        print(f"forwarding adds {forwarded - direct:.0f} µs to {direct:.0f} µs")
    del os.environ["INTENTD_LISTEN"]


def stalled(_: Path) -> None:
    released = threading.Event()
    with (
        mock(lambda _: {"content": str(released.wait())}) as model,
        serve(with_llm(ROOT / "registry.yaml", model)) as daemon,
        socket.socket(socket.AF_UNIX) as connection,
    ):
        connection.connect(str(daemon.socket))
        replies = connection.makefile("rb")
        for waiting in (0, 100):
            for number in range(waiting):
                connection.sendall(json.dumps({"id": number, "text": f"how are you, friend {number}"}).encode() + b"\n")
            times = []
            for _turn in range(3000):
                started = time.perf_counter()
                connection.sendall(b'{"id": "sure", "text": "bounce redis"}\n')
                if b'"sure"' not in replies.readline():
                    raise RuntimeError("a request that should be waiting was answered")
                times.append(time.perf_counter() - started)
            print(f"a fuzzy reply while {waiting} wait for the LLM: {statistics.median(times) * 1e6:.0f} µs")
        released.set()


def conversations(_: Path) -> None:
    said = ["book a flight to Shanghai", "tomorrow", "no, make it Friday", "restart api in production", "yes"]
    turns = [{"id": 0, "text": text, "conversation": f"c{number}"} for text in said for number in range(1000)]
    port = free_port()
    command = ["redis-server", "--port", str(port), "--bind", "127.0.0.1", "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as redis, tempfile.TemporaryDirectory() as folder:
        for name, state in [("SQLite", folder), ("Redis", f"redis://127.0.0.1:{port}")]:
            with serve(ROOT / "registry.yaml", state) as daemon:
                started = time.perf_counter()
                ready = sum(reply["status"] == "ready" for reply in ask(daemon, turns))
                rate = len(turns) / (time.perf_counter() - started)
                print(f"1,000 conversations on {name}: {rate:.0f} turns a second, {ready} of 3000 calls ready")
        redis.terminate()


def learning(corpora: Path) -> None:
    """The mock knows the labels of the full training set, and errs one time in twenty."""
    tools, rng = read_registry(corpora / "clinc150/registry.yaml")["tools"], random.Random(0)
    labels = {text: tool["name"] for tool in tools for text in tool["examples"]}

    def answer(request: Json) -> Json:
        offered = [tool["function"]["name"] for tool in request["tools"]]
        name = rng.choice(offered) if rng.random() < 0.05 else labels[request["messages"][-1]["content"]]
        return {"content": json.dumps({"name": name, "arguments": {}}) if name in offered else "no tool fits"}

    rows = read_lines(corpora / "clinc150-10shot/test.jsonl")
    with mock(answer) as port, serve(with_llm(corpora / "clinc150-10shot/registry.yaml", port, learn="auto")) as daemon:

        def report(when: str) -> None:
            replies = ask(daemon, [{"text": row["text"], "max_tier": "fuzzy"} for row in rows])
            given = [(row["tool"], reply["calls"]) for row, reply in zip(rows, replies, strict=True)]
            right = [[call["tool"] for call in calls] == [tool] for tool, calls in given if calls]
            left = statistics.mean(not calls for tool, calls in given if tool)
            print(f"{when}: {left:.1%} of in-scope sentences left to the LLM, precision {statistics.mean(right):.1%}")

        report("before learning")
        texts = rng.sample(sorted(labels), len(labels))
        for start in range(0, len(texts), 4):
            ask(daemon, [{"text": text} for text in texts[start : start + 4]])
        ask(daemon, [{"op": "reload"}])
        report(f"after {len(texts)} sentences")


SECTIONS: dict[str, Callable[[Path], None]] = {
    "doors": doors,
    "stalled": stalled,
    "conversations": conversations,
    "learning": learning,
}

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for section in sys.argv[2:] or SECTIONS:
        SECTIONS[section](Path(sys.argv[1]))
