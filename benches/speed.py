"""Times routing beside fastText, semantic-router and hassil, and each feature alone."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import peers
from daemon import ROOT, Json, read_lines, read_registry, serve
from generator import drive, each_us, race, sentences
from table import Row, duration, main, versus


def clinc(corpora: Path) -> Iterator[Row]:
    path, rows = corpora / "clinc150/registry.yaml", read_lines(corpora / "clinc150/test.jsonl")
    texts, registry = sentences(corpora / "clinc150/test.jsonl"), read_registry(path)
    fasttext, semantic = peers.FastText(registry), peers.semantic_router_us(registry, texts[:500])
    with serve(path) as daemon:
        loaded_mb = daemon.resident_mb()
        ours, theirs = race(daemon, texts, fasttext.each_us)
        beside = f"{versus('fastText', theirs, ours)}; {versus('semantic-router', semantic, ours)}"
        bars = {"intentd": ours, "fastText": theirs, "semantic-router": semantic}
        yield Row("clinc150, 150 tools", duration(ours), beside, bars)
        ours, theirs = race(daemon, [row["text"] for row in rows if not row["tool"]], fasttext.each_us)
        yield Row("clinc150, misses alone", duration(ours), versus("fastText", theirs, ours))
        once, twice = race(daemon, texts, lambda texts: drive("pipelined-twice", daemon.socket, texts)["median_us"])
        yield Row("clinc150, two connections", duration(twice), versus("one connection", once, twice))
        load = daemon.load_s * 1e6
        yield Row("clinc150, loading and learning", duration(load), versus("fastText", fasttext.train_us, load))
        yield Row("clinc150, memory after traffic", f"{daemon.resident_mb():.1f} MB", f"{loaded_mb:.1f} MB after load")


def other_corpora(corpora: Path) -> Iterator[Row]:
    """fastText names one tool, where intentd finds each command of mixsnips."""
    for name, work in [("banking77", "longer sentences"), ("mixsnips", "several commands")]:
        fasttext = peers.FastText(read_registry(corpora / name / "registry.yaml"))
        with serve(corpora / name / "registry.yaml") as daemon:
            ours, theirs = race(daemon, sentences(corpora / name / "test.jsonl"), fasttext.each_us)
            yield Row(f"{name}: {work}", duration(ours), versus("fastText", theirs, ours))


def whole_calls(corpora: Path) -> Iterator[Row]:
    for name in ("snips", "smp2019", "sgd"):
        pipeline = peers.WholeCalls(read_registry(corpora / name / "registry.yaml"))
        with serve(corpora / name / "registry.yaml") as daemon:
            ours, theirs = race(daemon, sentences(corpora / name / "test.jsonl"), pipeline.each_us)
            yield Row(f"{name}: whole calls", duration(ours), versus("fastText and CRFsuite", theirs, ours))


def merge(folders: list[Path]) -> Json:
    """One registry with the tools of several products."""
    merged: Json = {"tools": [], "lists": {}, "rules": {}}
    for folder in folders:
        registry = read_registry(folder / "registry.yaml")
        merged["tools"] += [tool | {"name": f"{folder.name}.{tool['name']}"} for tool in registry["tools"]]
        for name, entry in registry.get("lists", {}).items():
            merged["lists"].setdefault(name, []).extend(entry["values"] if isinstance(entry, dict) else entry)
        for name, rule in registry.get("rules", {}).items():
            merged["rules"].setdefault(name, rule)
    return merged


def products(_: Path) -> Iterator[Row]:
    for language, names, most_words in [
        ("English", ["coworking", "hiring", "marina", "studio"], 8),
        ("Chinese", ["housekeeping", "parking", "stadium", "tutoring"], 12),
    ]:
        folders = [ROOT / "fixtures/products" / name for name in names]
        registry, texts = merge(folders), sentences(*(folder / "traffic.jsonl" for folder in folders))
        short, pipeline = [text for text in texts if len(peers.words(text)) <= most_words], peers.WholeCalls(registry)
        with serve(registry) as daemon:
            work = f"Short {language} sentences, {len(registry['tools'])} tools"
            ours, theirs = race(daemon, short, pipeline.each_us)
            alone = versus("fastText alone", pipeline.fasttext.each_us(short), ours)
            yield Row(work, duration(ours), f"{versus('fastText and CRFsuite', theirs, ours)}; {alone}")


def templates(corpora: Path) -> Iterator[Row]:
    for name, work in [("home-en", "English templates"), ("home-zh", "Chinese templates")]:
        hassil = peers.Hassil(read_registry(corpora / name / "registry.yaml"), name[-2:])
        with serve(corpora / name / "registry.yaml") as daemon:
            ours, theirs = race(daemon, sentences(corpora / name / "dev.jsonl"), hassil.each_us)
            bars = {"intentd": ours, "hassil": theirs} if name == "home-en" else None
            yield Row(f"{name}: {work}", duration(ours), versus("hassil", theirs, ours), bars)


def features(corpora: Path) -> Iterator[Row]:
    for name, work in [("values", "dates and numbers"), ("bfcl", "443 schemas with no examples")]:
        with serve(corpora / name / "registry.yaml") as daemon:
            yield Row(f"{name}: {work}", duration(each_us(daemon, sentences(corpora / name / "dev.jsonl"))))
    with serve(ROOT / "registry.yaml") as daemon:
        loaded_mb = daemon.resident_mb()
        for name in ("english", "chinese", "several", "out-of-scope"):
            ours = each_us(daemon, sentences(ROOT / f"fixtures/{name}.jsonl"))
            yield Row(f"Shipped registry, `{name}.jsonl`", duration(ours))
        yield Row(
            "Shipped registry, memory after traffic", f"{daemon.resident_mb():.1f} MB", f"{loaded_mb:.1f} MB after load"
        )
        words = " ".join(sentences(corpora / "banking77/test.jsonl"))
        for size in (160, 1600, 16000):
            texts = [words[start : start + size] for start in range(0, 160_000, size)]
            yield Row(f"Shipped registry, a miss of {size:,} bytes", duration(each_us(daemon, texts)))


SECTIONS = [clinc, other_corpora, whole_calls, products, templates, features]

if __name__ == "__main__":
    main(SECTIONS)
