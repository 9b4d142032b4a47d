"""Listing, searching, editing, importing and deleting traces."""

from typing import Any

import gradio as gr

from assistant.language.translation import Message
from ui.desk.context import Desk, panel

LISTED = 50
FIELDS = {
    "question": "Question",
    "answer": "Answer",
    "reasoning": "The reasoning as it went",
    "steps": "Clean steps",
    "idea": "Core idea",
    "pitfalls": "Mistakes and checks",
}


class TracesTab:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        with gr.Row(equal_height=True):
            self._words = words = desk.make(
                gr.Textbox, label="Search traces", placeholder="Search traces", container=False
            )
            file = desk.file_chooser("Import traces")
        self._edited = gr.State("")
        with gr.Column(visible=False, elem_classes="card") as self._editor:
            self._fields = [desk.make(gr.Textbox, label=label, max_lines=12) for label in FIELDS.values()]
            with gr.Row(elem_classes="buttons"):
                save = desk.make(gr.Button, "Save and approve", variant="primary")
                cancel = desk.make(gr.Button, "Cancel")
        self._listing = panel("listing")
        self._outputs = [self._listing, self._editor, self._edited, *self._fields]
        desk.on([words.change, cancel.click], self._refresh, words, self._outputs, trigger_mode="always_last")
        desk.on(self._listing.click, self._act, words, self._outputs)
        desk.on(save.click, self._save, [words, self._edited, *self._fields], self._outputs)
        desk.on(file.click, self._import, words, self._outputs)

    def refresh_on(self, trigger: Any) -> None:
        self._desk.on(trigger, self._refresh, self._words, self._outputs)

    def _refresh(self, words: str | None) -> dict[Any, Any]:
        traces = self._desk.workspace.memory.search(words or "")
        listing = self._desk.render("traces.html", "listing", traces[:LISTED], len(traces), bool(words))
        return {self._listing: listing, self._editor: gr.update(visible=False)}

    def _act(self, words: str, event: gr.EventData) -> dict[Any, Any]:
        memory = self._desk.workspace.memory
        if event.action == "delete":
            with self._desk.workspace.reserve.released():
                memory.delete([event.value])
            return self._refresh(words)
        trace = memory.require(event.value)
        texts = {field: getattr(trace, name) for name, field in zip(FIELDS, self._fields, strict=True)}
        return texts | {self._editor: gr.update(visible=True), self._edited: trace.id}

    def _save(self, words: str, trace_id: str, *texts: str) -> dict[Any, Any]:
        self._desk.workspace.check_room()
        self._desk.workspace.memory.edit(trace_id, **dict(zip(FIELDS, texts, strict=True)))
        return self._refresh(words)

    def _import(self, words: str, event: gr.EventData) -> dict[Any, Any]:
        [upload] = self._desk.uploaded(event)
        try:
            added, problems = self._desk.workspace.memory.import_file(upload)
        finally:
            upload.unlink()
        self._desk.tell(Message("Traces imported: {}.", added), *problems[:3])
        return self._refresh(words)
