"""Reading and writing against a bare llama.cpp loop, and how soon the first event, thought and page come."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from statistics import median

import llama_cpp
from playwright.sync_api import sync_playwright

from assistant.models.cache import physical_cores
from assistant.models.interface import Meter, Prompt
from assistant.models.llama import LlamaModel
from assistant.models.loading import cached_gguf
from assistant.run.events import Event
from assistant.run.types import Options
from assistant.service import jobs
from assistant.service.warm_up import warm_up
from assistant.service.workspace import Workspace
from assistant.system import find_browser
from benchmarks.common import arguments, indexed, print_table, read_lines
from benchmarks.loopback import OFFLINE_BROWSER

REPEATS = 5
WRITTEN = 32


def throughput(workspace: Workspace, texts: list[str]) -> list[list[object]]:
    """The two take turns on the same prompts. Guessing ahead is off, so that the same work is compared."""
    ours = workspace.language_model().model
    assert isinstance(ours, LlamaModel)
    cores = physical_cores()
    path = str(cached_gguf(workspace.settings.model or "default"))
    bare = llama_cpp.Llama(path, n_ctx=4096, n_threads=cores, n_threads_batch=cores, verbose=False)
    ours.drafting, rates = False, []
    for text in texts:
        prompt = Prompt("", (), f"{text}\nRetell this at length.")
        tokens, meter = ours.format.encode(prompt)[0], Meter()
        bare.reset()
        bare_rates = _rates(bare.generate(tokens, temp=0), lambda tokens=tokens: len(tokens))  # type: ignore[misc]
        with closing(ours.stream(prompt, WRITTEN + 1, meter)) as pieces:
            rates.append((*_rates(pieces, lambda meter=meter: meter.prompt_tokens), *bare_rates))  # type: ignore[misc]
    ours.drafting = True
    return [
        [name, median(r[n] for r in rates), median(r[n + 2] for r in rates), median(r[n] / r[n + 2] for r in rates)]
        for n, name in enumerate(["Reading", "Writing"])
    ]


def _rates(tokens: Iterator[object], count_read: Callable[[], int]) -> tuple[float, float]:
    started = time.perf_counter()
    next(tokens)
    read = time.perf_counter()
    written = sum(1 for _ in islice(tokens, WRITTEN))
    return count_read() / (read - started), written / (time.perf_counter() - read)


def first_signs(workspace: Workspace, question: str) -> tuple[float, float]:
    """Seconds until the worker's first event, and until the first words of a thought."""
    started, seen = time.perf_counter(), dict[str, float]()
    session = jobs.ask(workspace, question, Options(sources=("library",), private=True))

    def note(event: Event) -> None:
        seen.setdefault(event.kind, time.perf_counter() - started)
        if event.kind == "token":
            session.stop()

    session.listener = note
    session.work()
    return min(seen.values()), seen["token"]


def first_page() -> float:
    """From starting the command until the examples can be clicked."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home:
        page = playwright.chromium.launch(executable_path=find_browser(), args=OFFLINE_BROWSER).new_page()
        command, started = [sys.executable, "-m", "ui", "serve", "--no-browser", "--port", port], time.perf_counter()
        with subprocess.Popen(command, env=os.environ | {"LEADLINE_HOME": home}, stdout=subprocess.PIPE) as app:
            try:
                assert app.stdout
                page.goto(app.stdout.readline().split()[-1].decode())
                page.wait_for_selector(".examples button")
                return time.perf_counter() - started
            finally:
                app.kill()


def main() -> None:
    options = arguments(__doc__).parse_args()
    pages = [first_page() for _ in range(3)]
    workspace = indexed(options.data / "hotpotqa" / "corpus.jsonl", options.work)
    warm_up(workspace)
    signs = [
        first_signs(workspace, line["question"]) for line in read_lines(options.data / "hotpotqa" / "tune.jsonl")[:10]
    ]
    waits = {
        "First event": [sign[0] for sign in signs],
        "First thought": [sign[1] for sign in signs],
        "Page usable": pages,
    }
    print_table(["Seconds until", "Median", "Longest"], [[name, median(s), max(s)] for name, s in waits.items()])
    texts = [
        line["text"] for line in read_lines(options.data / "hotpotqa" / "corpus.jsonl") if 500 < len(line["text"]) < 700
    ]
    print_table(["Tokens a second", "Leadline", "Bare loop", "Ratio"], throughput(workspace, texts[:REPEATS]))


if __name__ == "__main__":
    main()
