"""Times other routers on the same registries and sentences, each on one thread."""

from __future__ import annotations

import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any

import fasttext
import hassil
import numpy
import onnxruntime
import semantic_router
from huggingface_hub import hf_hub_download
from semantic_router.encoders import DenseEncoder
from tokenizers import Tokenizer

from daemon import Json

MINILM = "Xenova/all-MiniLM-L6-v2"


def mean_us(call: Callable[[str], object], texts: list[str]) -> float:
    for text in texts[:10]:
        call(text)
    started = time.perf_counter()
    for text in texts:
        call(text)
    return (time.perf_counter() - started) / len(texts) * 1e6


def examples(tool: Json) -> list[str]:
    return [re.sub(r"\[([^\]]*)\]\(\w+\)", r"\1", text) for text in tool["examples"]]


class FastText:
    """Words alone: subwords are more accurate and slower."""

    def __init__(self, registry: Json) -> None:
        rows = [f"__label__{tool['name']} {self.line(text)}" for tool in registry["tools"] for text in examples(tool)]
        random.Random(0).shuffle(rows)
        with tempfile.NamedTemporaryFile("w") as file:
            file.writelines(rows)
            file.flush()
            started = time.perf_counter()
            self.model = fasttext.train_supervised(file.name, dim=64, epoch=50, lr=1.0, thread=1, verbose=0)
            self.train_us = (time.perf_counter() - started) * 1e6

    @staticmethod
    def line(text: str) -> str:
        return " ".join(re.findall(r"[\u4e00-\u9fff]|[a-z0-9_]+|\S", text.lower())) + "\n"

    def each_us(self, texts: list[str]) -> float:
        """Inside its C++ batch call, which is its fastest, and with the splitting into words left out."""
        lines = [self.line(text) for text in texts]
        passes = [mean_us(lambda _: self.model.f.multilinePredict(lines, 1, 0.0, "strict"), [""]) for _ in range(11)]
        return statistics.median(passes) / len(lines)


def semantic_router_us(registry: Json, texts: list[str]) -> float:
    """With all-MiniLM-L6-v2 in the process, on onnxruntime."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(hf_hub_download(MINILM, "onnx/model.onnx"), options)
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()

    def embed(text: str) -> list[float]:
        ids = numpy.array([tokenizer.encode(text).ids])
        mean = model.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0][0].mean(
            0
        )
        return [float(value) for value in mean / numpy.linalg.norm(mean)]

    class Encoder(DenseEncoder):  # type: ignore[misc]
        def __call__(self, docs: list[str]) -> list[list[float]]:
            return [embed(text) for text in docs]

        async def acall(self, docs: list[str]) -> list[list[float]]:
            return self(docs)

    routes = [semantic_router.Route(name=tool["name"], utterances=examples(tool)) for tool in registry["tools"]]
    return mean_us(semantic_router.IndexedRouter(encoder=Encoder(name=MINILM), routes=routes, aggregation="sum"), texts)


class Hassil:
    def __init__(self, registry: Json, language: str) -> None:
        def list_value(entry: Any) -> Json | str:
            return (
                {"in": f"({'|'.join(entry['say'])})", "out": entry["value"]} if isinstance(entry, dict) else str(entry)
            )

        lists: Json = {
            name: {"values": [list_value(one) for one in values]} for name, values in registry["lists"].items()
        }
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
        settings = {"language": language, "settings": {"ignore_whitespace": language == "zh"}}
        self.grammar = hassil.Intents.from_dict({"intents": intents, "lists": lists, **shared, **settings})

    def each_us(self, texts: list[str]) -> float:
        return mean_us(lambda text: hassil.recognize_best(text, self.grammar), texts)
