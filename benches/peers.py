"""Times other routers on the same registries and sentences, each on one thread."""

from __future__ import annotations

import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any

from daemon import Json


def mean_us(call: Callable[[str], object], texts: list[str]) -> float:
    for text in texts[:10]:
        call(text)
    started = time.perf_counter()
    for text in texts:
        call(text)
    return (time.perf_counter() - started) / len(texts) * 1e6


def fasttext_times(registry: Json, texts: list[str]) -> tuple[float, float]:
    """Seconds to train, and microseconds a sentence inside its C++ batch call, which is its fastest."""
    import fasttext

    def spaced(text: str) -> str:
        return " ".join(re.findall(r"\w+|[^\w\s]", text.lower()))

    rows = [f"__label__{tool['name']} {spaced(text)}\n" for tool in registry["tools"] for text in tool["examples"]]
    random.Random(0).shuffle(rows)
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(rows)
        file.flush()
        started = time.perf_counter()
        # Words alone: subwords are more accurate and slower.
        model = fasttext.train_supervised(file.name, dim=64, epoch=50, lr=1.0, thread=1, verbose=0)
        train_s = time.perf_counter() - started
    lines = [spaced(text) + "\n" for text in texts]
    passes = [mean_us(lambda _: model.f.multilinePredict(lines, 1, 0.0, "strict"), [""]) for _ in range(11)]
    return train_s, statistics.median(passes) / len(lines)


def hassil_us(registry: Json, texts: list[str]) -> float:
    from hassil import Intents, recognize_best

    def list_value(entry: Any) -> Json | str:
        return {"in": f"({'|'.join(entry['say'])})", "out": entry["value"]} if isinstance(entry, dict) else str(entry)

    lists: Json = {name: {"values": [list_value(one) for one in values]} for name, values in registry["lists"].items()}
    lists |= {"any_text": {"wildcard": True}, "any_number": {"range": {"from": 0, "to": 100}}}
    intents = {}
    for tool in registry["tools"]:
        numbers = {name for name, param in tool.get("params", {}).items() if param["type"] == "number"}
        groups: dict[str, Json] = {}
        for template in tool["templates"]:
            say, args = (template["say"], template["args"]) if isinstance(template, dict) else (template, {})
            for name in set(re.findall(r"\{(\w+)\}", say)):
                say = say.replace(f"{{{name}}}", f"{{any_{'number' if name in numbers else 'text'}:{name}}}")
            groups.setdefault(str(args), {"sentences": [], "slots": args})["sentences"].append(say)
        intents[tool["name"]] = {"data": list(groups.values())}
    shared = {"skip_words": registry["skip_words"], "expansion_rules": registry["rules"]}
    grammar = Intents.from_dict({"language": "en", "intents": intents, "lists": lists, **shared})
    return mean_us(lambda text: recognize_best(text, grammar), texts)
