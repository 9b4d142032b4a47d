"""Long waits, during which Stop is heard and the time left is told."""

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from assistant.language.translation import Message

Item = TypeVar("Item")
Heed = Callable[[], None]  # Called while waiting. It may raise to cancel the work.
HEED_SECONDS = 0.2
PACE_SECONDS = 20  # The pace is that of the latest stretch, of this length.


def read_ahead(items: Generator[Item, None, None], heed: Heed) -> Generator[Item, None, None]:
    """Runs a generator in a thread of its own, since a silent connection cannot be interrupted, only left behind."""
    ready: queue.Queue[tuple[Item] | Exception | None] = queue.Queue(64)
    abandoned = threading.Event()

    def offer(outcome: tuple[Item] | Exception | None) -> bool:
        while not abandoned.is_set():
            with suppress(queue.Full):
                ready.put(outcome, timeout=HEED_SECONDS)
                return True
        return False

    def produce() -> None:
        try:
            with closing(items):
                all(offer((item,)) for item in items)
            offer(None)
        except Exception as error:  # noqa: BLE001 - it is raised again in the caller's thread.
            offer(error)

    threading.Thread(target=produce, daemon=True).start()
    try:
        while True:
            try:
                outcome = ready.get(timeout=HEED_SECONDS)
            except queue.Empty:
                heed()
                continue
            if outcome is None:
                return
            if isinstance(outcome, Exception):
                raise outcome
            yield outcome[0]
    finally:
        abandoned.set()


def wait_for(work: Callable[[], Item], heed: Heed) -> Item:
    """For work that may safely be left to end by itself."""
    [outcome] = read_ahead((work() for _ in range(1)), heed)
    return outcome


@contextmanager
def locked(target: Path, heed: Heed) -> Iterator[None]:
    """Another thread or process may be making the same file."""
    lock = FileLock(f"{target}.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=HEED_SECONDS)
        except Timeout:
            heed()
    try:
        yield
    finally:
        lock.release()


class Pace:
    """Measures how fast some amount grows."""

    def __init__(self) -> None:
        self._seen: deque[tuple[float, float]] = deque()

    def with_time_left(self, text: Message, done: float, remaining: float) -> Message:
        """The text stays as it is until there is a pace to go by, and while nothing moves."""
        self._seen.append((now := time.monotonic(), done))
        while now - self._seen[0][0] > PACE_SECONDS:
            self._seen.popleft()
        since, done_then = self._seen[0]
        if now - since < 1 or done <= done_then or remaining <= 0:
            return text
        return Message("{}, about {} left", text, duration(remaining * (now - since) / (done - done_then)))


def duration(seconds: float) -> Message:
    if seconds <= 55:
        return Message("{} s", 5 * math.ceil(seconds / 5))
    return Message("{} min", round(seconds / 60)) if seconds < 5400 else Message("{} h", f"{seconds / 3600:.1f}")


def in_bytes(size: float) -> str:
    if size >= 1e9:
        return f"{size / 1e9:.1f} GB"
    return f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
