"""Asks for an evidence table."""

from typing import Any

import gradio as gr

from assistant.service import jobs
from ui.desk.context import Desk
from ui.desk.history_list import HistoryList, ViewState
from ui.desk.kept import Kept
from ui.desk.run_view import RunView
from ui.desk.source_choices import SourceChoices, options_of


class TableTab:
    def __init__(self, desk: Desk, history: HistoryList) -> None:
        self._desk = desk
        with gr.Column(elem_classes="composer"):
            with gr.Row():
                columns = desk.make(
                    gr.Textbox, label="Columns", info="One on each line, in plain words.", lines=4,
                    placeholder="sample size", min_width=260,
                )  # fmt: skip
                with gr.Column(min_width=260):
                    search = desk.make(
                        gr.Textbox, label="Rows from a search",
                        info="Leave it empty for a row for each document of the collections.",
                    )  # fmt: skip
                    limit = desk.make(gr.Number, value=None, label="At most this many rows", precision=0)
            with gr.Row():
                self.choices = SourceChoices(desk)
            with gr.Row(elem_classes="buttons"):
                start = desk.make(gr.Button, "Fill the table", variant="primary")
        self._kept = Kept("table", [columns, search, limit])
        view = RunView(desk, "table-", history)
        view.follow_after(desk.on(start.click, self._fill, [view.viewed, columns, search, limit, *self.choices.inputs]))

    def restore_on(self, trigger: Any) -> None:
        self._kept.restore_on(trigger)

    def _fill(
        self,
        viewed: ViewState,
        columns: str,
        search: str,
        limit: int | None,
        sources: list[str],
        collections: list[str],
    ) -> None:
        workspace, options = self._desk.workspace, options_of(sources, collections)
        viewed.run_id = self._desk.runs.submit(
            lambda: jobs.tabulate(workspace, columns.splitlines(), options, search, limit or None)
        )
