"""The trained adapters, each with a switch and a strength."""

from typing import Any

import gradio as gr

from assistant.models.adapters import misfit
from ui.desk.context import Desk, panel


class AdapterList:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        with gr.Column(elem_classes="card", visible=not desk.application.is_hosted):
            self._listing = panel("adapters")
        self.refresh_on(desk.on(self._listing.click, self._act).then)

    def refresh_on(self, trigger: Any) -> None:
        self._desk.on(trigger, self._html, outputs=self._listing)

    def _html(self) -> str:
        store, original = self._desk.workspace.adapters, self._desk.workspace.original
        rows = [(adapter, store.is_stale(adapter), misfit(adapter, original)) for adapter in store.everything()]
        return self._desk.render("adapters.html", "listing", rows)

    def _act(self, event: gr.EventData) -> None:
        store, original = self._desk.workspace.adapters, self._desk.workspace.original
        match event.action:
            case "switch":
                store.change(event.value, original, is_on=bool(event.setting))
            case "scale":
                store.change(event.value, original, strength=float(event.setting))
            case "delete":
                with self._desk.workspace.reserve.released():
                    store.delete(event.value)
