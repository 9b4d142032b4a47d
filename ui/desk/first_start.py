"""What is being downloaded or converted, above the tabs."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import gradio as gr

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from assistant.models.speed import SMALLER
from assistant.models.waiting import in_bytes
from assistant.settings import is_fixed
from ui.desk.context import QUIETLY, Desk, panel
from ui.desk.kept import IN_THE_BROWSER, hidden

REDRAW_SECONDS = 0.4


class FirstStart:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._preparation = desk, desk.application.preparation
        self._panel = panel("first-start")
        self.acted = desk.on(self._panel.click, self._act, trigger_mode="multiple")
        self._wanted = hidden()  # All triggers meet in one event, so that a page has only one follower.
        self._wanted.change(self._follow, outputs=self._panel, trigger_mode="once", **QUIETLY)

    def follow_on(self, triggers: list[Any]) -> None:
        for trigger in triggers:
            trigger(None, None, self._wanted, js="() => String(Date.now())", **IN_THE_BROWSER)

    async def _follow(self) -> AsyncIterator[str]:
        """For as long as there is something to show. Another tab may stop the work or carry it on."""
        drawn, was_ready = "", self._preparation.is_complete
        while markup := await asyncio.to_thread(self._html):
            if markup != drawn:
                yield (drawn := markup)
            await asyncio.sleep(REDRAW_SECONDS)
        yield ""
        if not was_ready:
            self._desk.tell("The models are ready.")

    def _html(self) -> str:
        preparation, attempt = self._preparation, self._preparation.attempt
        advice = None if self._desk.application.is_hosted else preparation.advice
        if preparation.is_complete:
            return self._desk.render("first_start.html", "offer", advice, SMALLER, is_fixed("model")) if advice else ""
        size = sum(need.size for need in attempt.needs) if all(need.size for need in attempt.needs) else 0
        return self._desk.render(
            "first_start.html", "progress", attempt, size, in_bytes, advice, SMALLER, is_fixed("model")
        )

    def _act(self, event: gr.EventData) -> None:
        application = self._desk.application
        if application.is_hosted:
            raise LeadlineError(Message("Only the host can change what is downloaded."))
        match event.action:
            case "stop":
                application.stop_preparing()
            case "carry-on":
                self._preparation.begin()
            case "smaller":
                application.stop_preparing()
                application.workspace.save_settings({"model": SMALLER})
                self._preparation.begin()
            case "keep":
                self._preparation.advice = None
