"""What the commands share: the home, and the ways to print."""

import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

if TYPE_CHECKING:
    from assistant.service.workspace import Workspace

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # A page's text must not steer the terminal.
console = Console(stderr=True, highlight=False, soft_wrap=True)


def open_workspace() -> "Workspace":
    from assistant.service.workspace import Workspace

    return Workspace()


def open_to_embed() -> "Workspace":
    """An embedder that does not exist is refused before anything is added or downloaded."""
    from assistant.service.choosing import check_embedder

    workspace = open_workspace()
    check_embedder(workspace.settings.embedder)
    return workspace


def open_library() -> "Workspace":
    """With its watched folders taken in, since no app may be running to do so."""
    workspace = open_to_embed()
    if workspace.watcher.watches():
        with progress() as report:
            if workspace.watcher.catch_up(report).added:
                workspace.index(report)
    return workspace


def say(text: str, style: str = "", end: str = "\n") -> None:
    console.print(Text(CONTROL.sub("", text), style), end=end)


def print_result(text: str) -> None:
    print(CONTROL.sub("", text), flush=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)


class Waiting:
    """One line that says what is being waited for: redrawn on a terminal, and printed now and then into a log."""

    def __init__(self) -> None:
        self._status = console.status("")
        self._logged = ("", 0.0)

    def show(self, text: str, fraction: float | None) -> None:
        line = text if fraction is None else f"{text} {fraction:.0%}"
        if console.is_terminal:
            self._status.update(Text(CONTROL.sub("", line)))
            self._status.start()
        elif text.split()[0] != self._logged[0] or time.monotonic() - self._logged[1] > 10:
            self._logged = (text.split()[0], time.monotonic())
            say(line)

    def clear(self) -> None:
        self._status.stop()


@contextmanager
def progress() -> Iterator[Callable[[str, float | None], None]]:
    waiting = Waiting()
    try:
        yield waiting.show
    finally:
        waiting.clear()
