"""Times the sentence encoder beside the same model on onnxruntime."""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from huggingface_hub import snapshot_download

import peers
from bystander import worst_wait_us
from daemon import Daemon, ask, read_registry, serve
from generator import sentences, worst_of_five
from table import Row, duration, main, versus

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def pipelined_us(daemon: Daemon, texts: list[str]) -> float:
    started = time.perf_counter()
    ask(daemon, [{"text": text} for text in texts])
    return (time.perf_counter() - started) / len(texts) * 1e6


def encoder(corpora: Path) -> Iterator[Row]:
    model = snapshot_download(MODEL, allow_patterns=["*config.json", "tokenizer.json", "model.safetensors"])
    registry = read_registry(corpora / "clinc150/registry.yaml") | {"fuzzy": {"encoder": model}}
    embed = peers.embedder("model_quantized")
    # An empty cache, so that every example is encoded.
    with (
        tempfile.TemporaryDirectory() as cache,
        patch.dict(os.environ, XDG_CACHE_HOME=cache),
        serve(registry) as daemon,
    ):
        yield Row("clinc150, the first load with the encoder", duration(daemon.load_s * 1e6))
        texts = sentences(corpora / "clinc150/test.jsonl")
        replies = ask(daemon, [{"text": text} for text in texts])
        unsure = [text for text, reply in zip(texts, replies, strict=True) if reply.get("reason") == "low_confidence"]
        some = unsure[:200]
        ours, theirs = worst_of_five(
            lambda: pipelined_us(daemon, some), lambda: min(peers.mean_us(embed, some) for _ in range(peers.PASSES))
        )
        yield Row("One sentence through the encoder", duration(ours), versus("int8 on onnxruntime", theirs, ours))
        wait = worst_wait_us(daemon, unsure[0], (unsure * 10)[:1000], clients=1)
        yield Row("The worst wait behind 1,000 sentences for the encoder", duration(wait))


SECTIONS = [encoder]

if __name__ == "__main__":
    main(SECTIONS)
