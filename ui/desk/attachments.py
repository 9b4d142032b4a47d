"""The files that are dropped on the question."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gradio as gr

from assistant.errors import LeadlineError, Stopped, describe
from assistant.language.translation import Message
from assistant.models.cache import Progress
from ui.desk.context import QUIETLY, Desk, panel
from ui.desk.kept import IN_THE_BROWSER, hidden

REDRAW_SECONDS = 0.3
Doing = tuple[str, float | None]


@dataclass
class Reading:
    stops: int = 0  # How often the user has pressed Stop.


class Attachments:
    def __init__(self, desk: Desk) -> None:
        self._desk, reading = desk, gr.State(Reading())
        self.panel, self.lot = panel("attached"), hidden()
        self.outputs = [self.panel, self.lot]
        added = self.panel.upload(self._add, [reading, self.lot], self.outputs, trigger_mode="multiple", **QUIETLY)
        added.success(None, js="() => leadline.composer.settle(true)", **IN_THE_BROWSER)
        added.failure(None, js="() => leadline.composer.settle(false)", **IN_THE_BROWSER)
        desk.on(self.panel.click, self._act, [reading, self.lot], self.outputs, trigger_mode="multiple")

    def draw(self, lot: str | None, problems: Sequence[str] = (), doing: Doing | None = None) -> dict[Any, Any]:
        """A lot without files is let go."""
        files = list(self._desk.runs.dropped.files(lot)) if lot else []
        markup = self._desk.render("desk.html", "attached", files, problems, doing)
        return {self.panel: markup, self.lot: lot if files or doing else ""}

    async def _add(self, reading: Reading, lot: str | None, event: gr.EventData) -> AsyncIterator[dict[Any, Any]]:
        user, uploads, stops = self._desk.user, self._desk.uploaded(event), reading.stops
        lot = await asyncio.to_thread(user.runs.dropped.open_lot, lot or "")
        doing: list[Doing] = [(Message("Reading {}", uploads[0].name), None)]

        def is_stopped() -> bool:
            return reading.stops != stops

        def report(text: str, fraction: float | None) -> None:
            if is_stopped():
                raise Stopped
            doing.append((text, fraction or None))

        before = await asyncio.to_thread(user.runs.dropped.files, lot)
        task = asyncio.ensure_future(asyncio.to_thread(self._read, lot, uploads, set(before), report, is_stopped))
        while not (task.done() or is_stopped()):
            yield await asyncio.to_thread(self.draw, lot, event.problems, doing[-1])
            await asyncio.wait([task], timeout=REDRAW_SECONDS)
        if is_stopped():
            stopped = Message("Reading was stopped, and those files were left out.")
            yield await asyncio.to_thread(self.draw, lot if before else "", [stopped])
            return
        problems = [*event.problems, *task.result()]
        while (indexing := user.indexer.doing) and not is_stopped() and await asyncio.to_thread(self._is_soon, lot):
            yield await asyncio.to_thread(self.draw, lot, problems, indexing)
            await asyncio.sleep(REDRAW_SECONDS)
        yield await asyncio.to_thread(self.draw, lot, problems)

    def _read(
        self, lot: str, uploads: list[Path], before: set[str], report: Progress, is_stopped: Callable[[], bool]
    ) -> list[str]:
        """Gives the problems. One file's reading cannot be interrupted, so after Stop it is undone."""
        user = self._desk.user
        try:
            return user.runs.dropped.add(lot, uploads, report).problems
        except Stopped:
            return []
        except (LeadlineError, OSError) as error:
            return [describe(error) if isinstance(error, OSError) else str(error)]
        finally:
            for upload in uploads:
                upload.unlink(missing_ok=True)
            for name in user.runs.dropped.files(lot).keys() - before if is_stopped() else ():
                if any(name.startswith(upload.stem) for upload in uploads):  # Not those of a later drop.
                    user.runs.dropped.remove(lot, name)
            user.indexer.wake()

    def _is_soon(self, lot: str) -> bool:
        """Whether its vectors are worth waiting for. Keywords find its text without them."""
        return self._desk.runs.dropped.is_next_to_index(lot) and not self._desk.application.preparation.awaits_embedder

    def _act(self, reading: Reading, lot: str, event: gr.EventData) -> dict[Any, Any]:
        if event.action == "stop":
            reading.stops += 1
            return {self.panel: gr.skip()}
        self._desk.runs.dropped.remove(lot, event.value)
        return self.draw(lot)
