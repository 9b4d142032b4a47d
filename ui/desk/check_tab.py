"""Checks a draft that the user wrote."""

from typing import Any

import gradio as gr

from assistant.language.text import well_formed
from assistant.report.drafts import read_draft
from assistant.service import jobs
from ui.desk.context import Desk
from ui.desk.history_list import HistoryList, ViewState
from ui.desk.kept import Kept
from ui.desk.run_view import RunView
from ui.desk.source_choices import SourceChoices, options_of


class CheckTab:
    def __init__(self, desk: Desk, history: HistoryList) -> None:
        self._desk = desk
        with gr.Column(elem_classes="composer"):
            draft = desk.make(
                gr.Textbox, label="Your draft", placeholder="Paste the text to check.", lines=7, elem_id="draft",
                info="Each sentence is looked up and checked automatically. With the web on, each is sent as a search.",
            )  # fmt: skip
            with gr.Row():
                self.choices = SourceChoices(desk)
            with gr.Row(elem_classes="buttons"):
                start = desk.make(gr.Button, "Check the draft", variant="primary")
                file = desk.file_chooser("Open a file")
        view = RunView(desk, "check-", history)
        self._kept = Kept("draft", [draft])
        self._kept.forget_on(desk.on(file.click, self._open, outputs=draft).success)
        view.follow_after(desk.on(start.click, self._check, [view.viewed, draft, *self.choices.inputs]))

    def restore_on(self, trigger: Any) -> None:
        self._kept.restore_on(trigger)

    def _open(self, event: gr.EventData) -> str:
        [upload] = self._desk.uploaded(event)
        try:
            return read_draft(upload)
        finally:
            upload.unlink()

    def _check(self, viewed: ViewState, draft: str, sources: list[str], collections: list[str]) -> None:
        name = jobs.name_for_check(draft, self._desk.language)
        workspace, options = self._desk.workspace, options_of(sources, collections)
        viewed.run_id = self._desk.runs.submit(lambda: jobs.check_draft(workspace, name, well_formed(draft), options))
