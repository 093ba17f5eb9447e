"""Times one client's wait while others send the costliest sentences."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from pathlib import Path

from daemon import ROOT, Daemon, ask, serve
from generator import drive
from table import Row, duration, main


def worst_wait_us(daemon: Daemon, own: str, others: list[str], clients: int) -> float:
    done = threading.Event()

    def keep_sending() -> None:
        while not done.is_set():
            ask(daemon, [{"text": text} for text in others])

    senders = [threading.Thread(target=keep_sending) for _ in range(clients)]
    for sender in senders:
        sender.start()
    worst = max(drive("paced", daemon.socket, [own])["worst_us"] for _ in range(3))
    done.set()
    for sender in senders:
        sender.join()
    return worst


def long_sentences(_: Path) -> Iterator[Row]:
    with serve(ROOT / "registry.yaml") as daemon:
        for part in ("十", "one hundred and "):
            text = part * (16_000 // len(part.encode()))
            wait = worst_wait_us(daemon, "set a timer for ten minutes", [text] * 50, clients=2)
            yield Row(f'The worst wait while two clients pipeline 16 KB of "{part}"', duration(wait))


SECTIONS = [long_sentences]

if __name__ == "__main__":
    main(SECTIONS)
