"""Listing, searching, editing, importing and deleting traces."""

from typing import Any

import gradio as gr

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from ui.desk.context import Desk, panel
from ui.desk.kept import IN_THE_BROWSER, Kept, hidden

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
        self._imported, self._edited = panel("imported"), hidden()
        with gr.Column(visible=False, elem_classes="card", elem_id="trace-editor") as self._editor:
            self._fields = [desk.make(gr.Textbox, label=label, max_lines=12) for label in FIELDS.values()]
            with gr.Row(elem_classes="buttons"):
                save = desk.make(gr.Button, "Save and approve", variant="primary")
                cancel = desk.make(gr.Button, "Cancel")
        self._listing = panel("listing")
        self._editing = [self._editor, self._edited, *self._fields]
        self._kept = Kept("trace", self._fields, scope=self._edited)
        self._kept_id = Kept("open-trace", [self._edited])
        desk.on(words.change, self._list, words, self._listing, trigger_mode="always_last")
        acted = desk.on(self._listing.click, self._act, [words, self._edited], [self._listing, *self._editing])
        self._kept.restore_on(acted.success)
        acted.success(None, js="() => leadline.traces.showEditor()", **IN_THE_BROWSER)
        acted.failure(None, js="() => leadline.traces.showEditor(0)", **IN_THE_BROWSER)
        saved = desk.on(save.click, self._save, [words, self._edited, *self._fields], self._listing)
        for trigger in (saved.success, cancel.click):
            self._kept.forget_on(trigger)
            trigger(None, self._edited, js="(id) => leadline.traces.backTo(id)", **IN_THE_BROWSER)
            desk.on(trigger, self._close, outputs=self._editing)
        desk.on(file.click, self._import, words, [self._listing, self._imported])

    def refresh_on(self, trigger: Any) -> None:
        self._desk.on(trigger, self._list, self._words, self._listing)

    def restore_on(self, trigger: Any) -> None:
        """Opens the editor again as it was left."""
        reopened = self._desk.on(self._kept_id.restore_on(trigger).then, self._reopen, self._edited, self._editing)
        self._kept.restore_on(reopened.success)

    def _list(self, words: str | None) -> str:
        traces = self._desk.workspace.memory.search(words or "")
        return self._desk.render("traces.html", "listing", traces[:LISTED], len(traces), bool(words))

    def _act(self, words: str, edited: str, event: gr.EventData) -> dict[Any, Any]:
        if event.action != "delete":
            return self._open(event.value)
        with self._desk.workspace.reserve.released():
            self._desk.workspace.memory.delete([event.value])
        return {self._listing: self._list(words)} | (self._close() if event.value == edited else {})

    def _open(self, trace_id: str) -> dict[Any, Any]:
        trace = self._desk.workspace.memory.require(trace_id)
        texts = {field: getattr(trace, name) for name, field in zip(FIELDS, self._fields, strict=True)}
        return texts | {self._editor: gr.update(visible=True), self._edited: trace.id}

    def _reopen(self, trace_id: str) -> dict[Any, Any]:
        return self._open(trace_id) if trace_id and self._desk.workspace.memory.get(trace_id) else self._close()

    def _close(self) -> dict[Any, Any]:
        return {self._editor: gr.update(visible=False), self._edited: ""}

    def _require_embedder(self) -> None:
        if self._desk.application.preparation.awaits_embedder:
            raise LeadlineError(Message("Traces need the model for search by meaning. Try again when it is ready."))

    def _save(self, words: str, trace_id: str, *texts: str) -> str:
        self._require_embedder()
        self._desk.workspace.check_room()
        self._desk.workspace.memory.edit(trace_id, **dict(zip(FIELDS, texts, strict=True)))
        self._desk.tell("Saved.")
        return self._list(words)

    def _import(self, words: str, event: gr.EventData) -> tuple[str, str]:
        [upload] = self._desk.uploaded(event)
        try:
            self._require_embedder()
            added, problems = self._desk.workspace.memory.import_file(upload)
        finally:
            upload.unlink()
        self._desk.runs.rewrite_when_idle()
        return self._list(words), self._desk.render("traces.html", "imported", added, problems[:LISTED], len(problems))
