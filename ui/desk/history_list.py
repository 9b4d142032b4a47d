"""The list of threads beside the tabs."""

import asyncio
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import gradio as gr

from assistant.service import history
from ui.desk.context import QUIETLY, Desk, panel

LISTED = 100
LOOK_SECONDS = 0.3
REREAD_SECONDS = 5  # Another process may be at work on a run.


@dataclass
class ViewState:
    """What one of the page's tabs is looking at."""

    run_id: str | None = None  # Empty for no run. None while this server has not heard from the page.
    stream: int = 0  # Only the latest stream may draw the run,
    listing: int = 0  # or the history.
    search: str | None = None  # Of the history. None until it is typed in.
    editing: set[str] = field(default_factory=set)  # The runs whose editor is open.


class HistoryList:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.viewed = gr.State(ViewState())  # That of the Research tab, in which threads open.
        self._search = desk.make(gr.Textbox, label="Search history", placeholder="Search history", container=False)
        self.panel = panel("history")
        # One at a time, since requests may overtake each other and the last words must count.
        typed = desk.on(self._search.change, _note_search, [self.viewed, self._search], trigger_mode="always_last")
        self.follow_on(typed.success)

    def follow_on(self, trigger: Any) -> None:
        trigger(self._follow, [self.viewed, self._search], self.panel, trigger_mode="multiple", **QUIETLY)

    async def _follow(self, viewed: ViewState, words: str | None) -> AsyncIterator[Any]:
        """For as long as a run is unfinished."""
        viewed.listing = listing = viewed.listing + 1
        words = (words or "") if viewed.search is None else viewed.search
        runs, drawn_at, sent = self._desk.runs, None, ""
        while viewed.listing == listing:
            statuses = history.statuses(runs)
            if (moment := (statuses, time.monotonic() // REREAD_SECONDS)) != drawn_at:
                drawn_at = moment
                threads = await asyncio.to_thread(history.threads, runs, self._desk.workspace.journal, words)
                if viewed.listing != listing:
                    break
                if (markup := self._html(threads[:LISTED], viewed.run_id, bool(words))) != sent:
                    yield (sent := markup)
                seen = {*statuses.values(), *(thread.latest.status for thread in threads)}
                if seen.isdisjoint(history.UNFINISHED):
                    break
            await asyncio.sleep(LOOK_SECONDS)
        yield gr.skip()  # Gradio sends a stream's last message again when it ends.

    def _html(self, threads: list[history.Thread], current: str | None, is_filtered: bool) -> str:
        dated = [(thread, f"{datetime.fromtimestamp(thread.turns[-1].created):%Y-%m-%d %H:%M}") for thread in threads]
        return self._desk.render("desk.html", "history", dated, current, is_filtered, history.UNFINISHED)


def _note_search(viewed: ViewState, words: str | None) -> None:
    viewed.search = words or ""
