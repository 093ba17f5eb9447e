"""Times reloads, and registries from ten to ten thousand tools."""

from __future__ import annotations

import random
import shutil
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from daemon import ROOT, Daemon, Json, ask, serve
from generator import drive, each_us, sentences
from table import Row, duration, main

OPENINGS = ["please", "can you", "i want to", "help me", "i need to", "now", "go and", ""]


def made_up_words() -> list[str]:
    rng = random.Random(0)
    return ["".join(rng.choices("bcdfghklmnprstvz", k=1) + rng.choices("aeioulnrst", k=6)) for _ in range(100_000)]


def save_to_answer_ms(daemon: Daemon, path: Path, number: int) -> float:
    indent = "  " if "\n  - name:" in path.read_text() else ""
    started = time.perf_counter()
    with path.open("a") as file:
        file.write(f"{indent}- {{name: added{number}, keywords: [zebra{number}]}}\n")
    while not ask(daemon, [{"text": f"added{number}"}])[0]["calls"]:
        time.sleep(0.002)
    return (time.perf_counter() - started) * 1000


def reloading(corpora: Path) -> Iterator[Row]:
    def keep_reloading(daemon: Daemon, done: threading.Event) -> None:
        while not done.is_set():
            ask(daemon, [{"op": "reload"}])

    for name, source in [("Shipped registry", ROOT), ("clinc150-10shot", corpora / "clinc150-10shot")]:
        with (
            TemporaryDirectory() as folder,
            serve(path := Path(shutil.copyfile(source / "registry.yaml", f"{folder}/registry.yaml"))) as daemon,
        ):
            times = [save_to_answer_ms(daemon, path, number) for number in range(7)]
            yield Row(f"{name}, from save to answer", f"{statistics.median(times):.0f} ms")
            done = threading.Event()
            reloads = threading.Thread(target=keep_reloading, args=(daemon, done))
            reloads.start()
            paced = drive("paced", daemon.socket, sentences(corpora / "clinc150/test.jsonl"))
            done.set()
            reloads.join()
            yield Row(f"{name}, p99 during reloads", duration(paced["p99_us"]))


def scale(_: Path) -> Iterator[Row]:
    rng, words = random.Random(1), made_up_words()

    def sentence(tool: int) -> str:
        own = random.Random(tool)
        verbs, nouns = own.sample(words[:300], 3), own.sample(words[300:15_000], 4)
        tail = f"{rng.choice(['for', 'in', 'with'])} my {words[int(rng.paretovariate(0.5)) % 20_000]}"
        return f"{rng.choice(OPENINGS)} {rng.choice(verbs)} the {' '.join(rng.sample(nouns, 2))} {tail}"

    for count in (10, 150, 10_000):
        tools = [{"name": f"t{tool}", "examples": [sentence(tool) for _ in range(10)]} for tool in range(count)]
        with serve({"tools": tools}) as daemon:
            texts = [sentence(index % count) for index in range(3000)]
            replies = ask(daemon, [{"text": text} for text in texts])
            right = sum([call["tool"] for call in one["calls"]] == [f"t{at % count}"] for at, one in enumerate(replies))
            facts = f"loads in {daemon.load_s:.2f} s, {right / 30:.0f}% answered rightly"
            yield Row(
                f"{count:,} made-up tools",
                duration(each_us(daemon, texts)),
                f"{facts}, {daemon.resident_mb('VmHWM'):.0f} MB at most",
            )
    for count in (10, 5000):
        param: Json = {"params": {"id": "integer"}}
        tools = [{"name": f"t{n}", "patterns": [rf"^open\s+{words[n]} (?P<id>\d+)$"], **param} for n in range(count)]
        with serve({"tools": tools}) as daemon:
            ours = each_us(daemon, [f"open {words[n % count]} {n}" for n in range(3000)])
            yield Row(f"{count:,} patterns", duration(ours), f"loads in {daemon.load_s:.2f} s")
    tool = {"name": "call", "params": {"who": {"list": "person"}}, "templates": ["call {who}"]}
    with serve({"lists": {"person": words}, "tools": [tool]}) as daemon:
        ours = each_us(daemon, [f"call {word}" for word in words[::30]])
        yield Row("A list of 100,000 values", duration(ours), f"loads in {daemon.load_s:.2f} s")


def marked_tools() -> Json:
    """200 tools, each with six params and 100 marked examples."""
    rng, words = random.Random(0), made_up_words()

    def tool(number: int) -> Json:
        verb, noun, *names = rng.sample(words[:5000], 8)
        values: dict[str, Callable[[], object]] = {
            "string": lambda: " ".join(rng.sample(words[5000:9000], rng.randint(1, 2))),
            "integer": lambda: rng.randint(1, 500),
            "date": lambda: rng.choice(["tomorrow", "next friday", "march 3rd"]),
        }
        params = dict(zip(names, ["string"] * 4 + ["integer", "date"], strict=True))

        def example() -> str:
            marks = [f"{name} [{values[params[name]]()}]({name})" for name in rng.sample(names, rng.randint(1, 4))]
            return f"{rng.choice(OPENINGS)} {verb} the {noun} with {' and '.join(marks)}"

        return {"name": f"t{number}", "params": params, "examples": [example() for _ in range(100)]}

    return {"tools": [tool(number) for number in range(200)]}


def templated_tools() -> Json:
    """500 tools, each with 20 templates."""
    rng, words = random.Random(0), made_up_words()

    def template() -> str:
        verb, other, noun, more = rng.sample(words[:15_000], 4)
        return f"[please] ({verb}|{other}) [the] {noun} [{more}] in {{room}} [to {{level}}]"

    params = {"room": {"list": "room"}, "level": "integer"}
    tools = [{"name": f"t{n}", "params": params, "templates": [template() for _ in range(20)]} for n in range(500)]
    return {"lists": {"room": words[20_000:20_030]}, "tools": tools}


def loading(_: Path) -> Iterator[Row]:
    for work, registry in [
        ("200 tools of 100 marked examples and 6 params", marked_tools()),
        ("500 tools of 20 templates", templated_tools()),
    ]:
        with serve(registry) as daemon:
            yield Row(f"Loading {work}", duration(daemon.load_s * 1e6))


SECTIONS = [reloading, scale, loading]

if __name__ == "__main__":
    main(SECTIONS)
