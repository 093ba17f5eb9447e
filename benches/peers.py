"""Times other routers on the same registries and sentences, each on one thread."""

from __future__ import annotations

import random
import re
import tempfile
import time
from collections.abc import Callable
from typing import Any

import fasttext
import hassil
import numpy
import onnxruntime
import pycrfsuite
import semantic_router
from huggingface_hub import hf_hub_download
from semantic_router.encoders import DenseEncoder
from tokenizers import Tokenizer

from daemon import Json

MINILM = "Xenova/all-MiniLM-L6-v2"
MARK = re.compile(r"\[([^\]]*)\]\(([\w, ]+)\)")
PASSES = 5


def mean_us(call: Callable[[str], object], texts: list[str]) -> float:
    for text in texts[:10]:
        call(text)
    started = time.perf_counter()
    for text in texts:
        call(text)
    return (time.perf_counter() - started) / len(texts) * 1e6


def examples(tool: Json) -> list[str]:
    return [MARK.sub(r"\1", text) for text in marked_examples(tool)]


def marked_examples(tool: Json) -> list[str]:
    return [example["say"] if isinstance(example, dict) else example for example in tool.get("examples", [])]


def words(text: str) -> list[str]:
    return re.findall(r"[\u4e00-\u9fff]|[a-z0-9_]+|\S", text.lower())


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
        return " ".join(words(text)) + "\n"

    def each_us(self, texts: list[str]) -> float:
        """Inside its C++ batch call, which is its fastest, and with the splitting into words left out."""
        lines = [self.line(text) for text in texts]
        passes = [
            mean_us(lambda _: self.model.f.multilinePredict(lines, 1, 0.0, "strict"), [""]) for _ in range(PASSES)
        ]
        return min(passes) / len(lines)


class WholeCalls:
    """fastText names the tool, and that tool's CRFsuite model finds its arguments."""

    def __init__(self, registry: Json) -> None:
        self.fasttext = FastText(registry)
        marked = [tool for tool in registry["tools"] if any(map(MARK.search, marked_examples(tool)))]
        self.taggers = {f"__label__{tool['name']}": self.train(marked_examples(tool)) for tool in marked}

    @classmethod
    def train(cls, marked: list[str]) -> Any:
        trainer = pycrfsuite.Trainer(verbose=False, params={"c1": 0.1, "c2": 0.1, "max_iterations": 50})
        for example in marked:
            parts = [*MARK.split(example), "", ""]
            labelled = []
            for outside, value, param in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
                labelled += [(word, "O") for word in words(outside)]
                labelled += [(word, f"{'I' if at else 'B'}-{param}") for at, word in enumerate(words(value))]
            trainer.append(cls.features([word for word, _ in labelled]), [label for _, label in labelled])
        with tempfile.NamedTemporaryFile() as file:
            trainer.train(file.name)
            tagger = pycrfsuite.Tagger()
            tagger.open(file.name)
        return tagger

    @staticmethod
    def features(tokens: list[str]) -> Any:
        """Each word with two neighbours on either side, its first and last letters, and its shape."""
        padded = ["", "", *tokens, "", ""]

        def of_word(at: int, word: str) -> list[str]:
            window = [f"{offset}={padded[at + offset]}" for offset in range(5)]
            return [*window, f"start={word[:3]}", f"end={word[-3:]}", f"digits={word.isdigit()}"]

        return pycrfsuite.ItemSequence([of_word(at, word) for at, word in enumerate(tokens)])

    def each_us(self, texts: list[str]) -> float:
        """With the features made beforehand."""
        tools = self.fasttext.model.f.multilinePredict(list(map(FastText.line, texts)), 1, 0.0, "strict")[0]
        pairs = zip(texts, tools, strict=True)
        work = [(self.taggers[tool].tag, self.features(words(text))) for text, [tool] in pairs if tool in self.taggers]
        passes = [mean_us(lambda _: [tag(features) for tag, features in work], [""]) for _ in range(PASSES)]
        return self.fasttext.each_us(texts) + min(passes) / len(texts)


def embedder(file: str) -> Callable[[str], list[float]]:
    """all-MiniLM-L6-v2 in the process, on onnxruntime."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(hf_hub_download(MINILM, f"onnx/{file}.onnx"), options)
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()

    def embed(text: str) -> list[float]:
        ids = numpy.array([tokenizer.encode(text).ids])
        states = model.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0][0]
        mean = states.mean(0)
        return list((mean / numpy.linalg.norm(mean)).tolist())

    return embed


def semantic_router_us(registry: Json, texts: list[str]) -> float:
    embed = embedder("model")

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
