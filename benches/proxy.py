"""The proxy in front of a mock model that knows the labels.

    proxy.py CORPORA TRAFFIC [dev|test] [stream|hand-back|chats|greeting|forwarding ...]

With SHOW_WRONG=1, each wrong answer of `chats` goes to standard error with its last three messages.
"""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import accumulate, cycle, islice
from pathlib import Path
from unittest.mock import patch

import yaml

from daemon import BINARY, Daemon, Json, ask, read_lines, read_registry, serve
from doors import median_us
from mock_model import free_port, mock
from table import HEADING, Row, duration

ROWS = ("stream", "hand-back", "chats", "greeting", "forwarding")
PLAIN: Json = {"role": "assistant", "content": "I see."}
BLOCK = 500
PATIENCE = 3000


def calls_of(message: Json) -> list[tuple[str, Json]]:
    functions = [call["function"] for call in message.get("tool_calls") or []]
    return [(function["name"], json.loads(function["arguments"])) for function in functions]


@dataclass
class Turn:
    """A request's messages, and the model's reply to them."""

    messages: list[Json]
    reply: Json
    now: str | None


def turn_of(line: Json, *before: Json) -> Turn:
    calls = line.get("calls") or ([line] if line["tool"] else [])
    functions = [{"name": call["tool"], "arguments": json.dumps(call.get("args", {}))} for call in calls]
    made = [{"id": f"call_{n}", "type": "function", "function": function} for n, function in enumerate(functions)]
    reply = {"role": "assistant", "content": None, "tool_calls": made} if made else PLAIN
    return Turn([*before, {"role": "user", "content": line["text"]}], reply, line.get("now"))


def post(connection: HTTPConnection, tools: list[Json], turn: Turn) -> Json | None:
    """The answer, if intentd made it."""
    body = json.dumps({"model": "m", "messages": turn.messages, "tools": tools}).encode()
    headers = {"Authorization": "Bearer bench"} | ({"x-intentd-now": turn.now} if turn.now else {})
    connection.request("POST", "/v1/chat/completions", body, headers)
    response = connection.getresponse()
    text = response.read()
    if response.status != 200:
        raise RuntimeError(f"{response.status}: {text!r}")
    is_ours = response.getheader("x-intentd-tier") in ("regex", "fuzzy")
    return json.loads(text)["choices"][0]["message"] if is_ours else None


@dataclass
class Proxy:
    daemon: Daemon
    connection: HTTPConnection
    tools: list[Json]
    # What the mock will say next.
    script: Json
    model_port: int

    def op(self, name: str) -> Json:
        [reply] = ask(self.daemon, [{"op": name}])
        if reply["status"] != "ok":
            raise RuntimeError(f"{name}: {reply}")
        return reply

    def is_right(self, turn: Turn, show_wrong: bool = False) -> bool | None:
        """None if the request went to the model."""
        self.script["reply"] = turn.reply
        if (answer := post(self.connection, self.tools, turn)) is None:
            return None
        got, wanted = calls_of(answer), calls_of(turn.reply)
        if got != wanted and show_wrong:
            said = [f"{one['role']}: {one.get('content') or calls_of(one)}" for one in turn.messages[-3:]]
            print(
                *said, f"  intentd: {got}", f"  model: {wanted or turn.reply['content']}\n", sep="\n", file=sys.stderr
            )
        return got == wanted

    def score(self, turns: list[Turn], show_wrong: bool = False) -> tuple[int, int, int]:
        """How many were answered rightly, were answered, and got a call from the model."""
        answers = [right for turn in turns if (right := self.is_right(turn, show_wrong)) is not None]
        return sum(answers), len(answers), sum(bool(calls_of(turn.reply)) for turn in turns)


@contextmanager
def proxy(registry: Json, tools: Path | None, learn: str = "off") -> Iterator[Proxy]:
    """Without a file of `tools`, requests offer those that the daemon describes."""
    script = {"reply": PLAIN}
    with mock(lambda _: script["reply"]) as model:
        port, llm = free_port(), {"base_url": f"http://127.0.0.1:{model}/v1", "model": "m", "learn": learn}
        with (
            patch.dict(os.environ, INTENTD_LISTEN=f"127.0.0.1:{port}", INTENTD_TOKEN="bench"),
            serve({"timezone": "UTC", **registry, "fuzzy": {"precision": 0.95}, "llm": llm}) as daemon,
            closing(HTTPConnection("127.0.0.1", port)) as connection,
        ):
            described = [
                {"type": "function", "function": {key: tool[key] for key in ("name", "description", "parameters")}}
                for tool in ask(daemon, [{"op": "tools"}])[0]["tools"]
            ]
            yield Proxy(daemon, connection, json.loads(tools.read_bytes()) if tools else described, script, model)


def imported(*files: Path) -> Json:
    return dict(yaml.safe_load(subprocess.check_output([BINARY, "import", *(file.resolve() for file in files)])))


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part:,} of {whole:,})" if whole else "none"


def scored(work: str, right: int, answered: int, in_scope: int) -> Row:
    return Row(work, f"right {share(right, in_scope)}", f"precision {share(right, answered)}")


def stream(front: Proxy, sgd: Path, split: str) -> Iterator[Row]:
    log, answered = read_lines(sgd / "log.jsonl"), {}
    for number, line in enumerate(log, 1):
        if (right := front.is_right(turn_of(line))) is not None:
            answered[number] = right
        if number % BLOCK == 0:
            # The connection would time out during a long reload.
            front.connection.close()
            front.op("reload")
    answers, sums = len(answered), [0, *accumulate(answered.values())]
    began = ", ".join(f"answer {n} at request {at:,}" for n, at in enumerate(answered, 1) if n in (1, 10, 100))
    yield Row("Answered while sgd's log streams through", share(answers, len(log)), began)
    running = [sums[end] / end for end in range(100, answers + 1)]
    blocks = [(sums[end] - sums[end - BLOCK]) / BLOCK for end in range(BLOCK, answers + 1)]
    spans = {"from the 100th answer on": running, f"in any {BLOCK} answers in a row": blocks}
    lowest = "; ".join(f"at least {min(shares):.1%} {span}" for span, shares in spans.items() if shares)
    yield Row("The precision of those answers", share(sums[-1], answers), lowest)
    turns = [turn_of(line) for line in read_lines(sgd / f"{split}.jsonl")]
    yield scored(f"Then sgd's {split} sentences", *front.score(turns))


def hand_back(front: Proxy, sgd: Path) -> Iterator[Row]:
    def live() -> dict[str, int]:
        tools = front.op("stats")["proxy"]["tools"]
        return {tool["tool"]: tool["answered"] + tool["forwarded"] for tool in tools if tool["live"]}

    counts = live()
    name = max(counts, key=counts.__getitem__)
    work = f"The model stops using `{name}`"
    turns = cycle(turn_of({**line, "tool": None}) for line in read_lines(sgd / "log.jsonl") if line["tool"] == name)
    answered = 0
    for number, turn in enumerate(islice(turns, PATIENCE), 1):
        answered += front.is_right(turn) is not None
        if name not in live():
            _, later, _ = front.score(list(islice(turns, BLOCK)))
            beside = f"{answered:,} of those answered, and {later} of the next {BLOCK}"
            yield Row(work, f"handed back after {number:,} of its sentences", beside)
            return
    yield Row(work, f"still live after {PATIENCE:,} of its sentences", f"{answered:,} of those answered")


def chats(sgd: Path, split: str) -> Iterator[Row]:
    turns = [
        Turn(chat["messages"][:end], reply, chat["now"])
        for chat in read_lines(sgd / f"chats-{split}.jsonl")
        for end, reply in enumerate(chat["messages"][1:], 1)
        if chat["messages"][end - 1]["role"] == "user"
    ]
    with proxy(imported(sgd / "chat-tools.json", sgd / "chats-log.jsonl"), sgd / "chat-tools.json") as front:
        yield scored(f"sgd's {split} dialogues, turn by turn", *front.score(turns, bool(os.environ.get("SHOW_WRONG"))))


def greeting(shop: Path) -> Iterator[Row]:
    def greeted(line: Json) -> Turn:
        is_chinese = re.search(r"[\u4e00-\u9fff]", line["text"])
        hello = "你好！有什么可以帮您？" if is_chinese else "Hi! How can I help?"
        return turn_of(line, {"role": "assistant", "content": hello})

    lines = read_lines(shop / "dev.jsonl")
    with proxy(read_registry(shop / "registry.yaml"), None) as front:
        bare, after = front.score([*map(turn_of, lines)]), front.score([*map(greeted, lines)])
    yield scored("The shop's sentences alone", *bare)
    yield scored(f"The same after a greeting: {after[0] / bare[0]:.2f} times as many", *after)


def forwarding(sgd: Path, learn: str) -> Iterator[Row]:
    with (
        proxy(imported(sgd / "tools.json"), sgd / "tools.json", learn) as front,
        closing(HTTPConnection("127.0.0.1", front.model_port)) as model,
    ):

        def one_us(connection: HTTPConnection, text: str) -> float:
            return median_us(lambda _: post(connection, front.tools, turn_of({"text": text, "tool": None})), [text])

        texts = [f"how are you, guest {number}" for number in range(2000)]
        pairs = [(one_us(model, text), one_us(front.connection, text)) for text in texts]
        if front.op("stats")["proxy"]["forwarded"] != len(texts):
            raise RuntimeError("a request that should be forwarded was answered")
    added = statistics.median(forwarded - direct for direct, forwarded in pairs)
    alone = statistics.median(direct for direct, _ in pairs)
    yield Row(f"Added to a forwarded request, `learn: {learn}`", duration(added), f"the mock alone {duration(alone)}")


def measure(sgd: Path, shop: Path, split: str, wanted: set[str]) -> Iterator[Row]:
    if wanted & {"stream", "hand-back"}:
        with proxy(imported(sgd / "tools.json"), sgd / "tools.json", "auto") as front:
            yield from stream(front, sgd, split)
            if "hand-back" in wanted:
                yield from hand_back(front, sgd)
    if "chats" in wanted:
        yield from chats(sgd, split)
    if "greeting" in wanted:
        yield from greeting(shop)
    if "forwarding" in wanted:
        for learn in ("off", "auto"):
            yield from forwarding(sgd, learn)


def main() -> None:
    words = sys.argv[3:]
    split = words.pop(0) if words and words[0] in ("dev", "test") else "test"
    if len(sys.argv) < 3 or not set(words) <= set(ROWS):
        sys.exit(__doc__)
    print(HEADING)
    for row in measure(Path(sys.argv[1]) / "sgd", Path(sys.argv[2]) / "shop", split, set(words or ROWS)):
        print(row, flush=True)


if __name__ == "__main__":
    main()
