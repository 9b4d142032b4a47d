"""The controls that say where to search."""

from typing import Any

import gradio as gr

from assistant.run.types import Options
from ui.desk.context import Desk


class SourceChoices:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.sources = desk.make(
            gr.CheckboxGroup,
            choices=[("Web", "web"), ("Library", "library")],
            label="Search in",
            min_width=200,
            scale=0,
        )
        # Collections come and go while the page is open, so the engine checks the names, not Gradio.
        self.collections = desk.make(
            gr.Dropdown,
            label="Collections (all, if none is chosen)",
            multiselect=True,
            allow_custom_value=True,
            min_width=220,
        )
        self.inputs = [self.sources, self.collections]
        desk.on(self.sources.input, self._remember, self.sources)

    def refresh_on(self, trigger: Any) -> None:
        self._desk.on(trigger, self.current, self.collections, self.inputs)

    def current(self, chosen: list[str] | None) -> dict[Any, Any]:
        workspace = self._desk.workspace
        names = [collection.name for collection in workspace.collections(None)]
        return {
            self.sources: gr.update(value=workspace.settings.sources),
            self.collections: gr.update(choices=names, value=[name for name in chosen or [] if name in names]),
        }

    def _remember(self, sources: list[str]) -> None:
        self._desk.workspace.save_settings({"sources": sources})


def options_of(sources: list[str], collections: list[str] | None, **others: Any) -> Options:
    return Options.model_validate({"sources": sources, "collections": collections or None} | others)
