"""The question box, the examples and the history."""

from typing import Any

import gradio as gr

from assistant.admin.sample import EXAMPLES
from assistant.errors import LeadlineError
from assistant.language.addresses import local_path
from assistant.search import scope
from storage.catalogue import Holding
from ui.desk.context import Desk, panel
from ui.desk.run_view import RunView, ViewState
from ui.desk.source_choices import SourceChoices, options_of

DEPTHS = [("Quick answer", "quick"), ("Brief", "standard"), ("Full report", "deep")]
OFFERED = 200  # Documents, the newest. Any other can be typed.


class ResearchTab:
    def __init__(self, desk: Desk, tabs: gr.Tabs, history: gr.HTML, search: gr.Textbox) -> None:
        self._desk = desk
        with gr.Column(elem_classes="composer"):
            with gr.Row(equal_height=True):
                question = desk.make(
                    gr.Textbox, label="Question", placeholder="What do you want to find out?", container=False,
                    max_lines=6, autofocus=True, elem_id="question",
                )  # fmt: skip
                ask = desk.make(gr.Button, "Research", variant="primary", scale=0, min_width=120, elem_id="ask")
            with gr.Row():
                depth = desk.make(gr.Radio, choices=DEPTHS, value="quick", label="Depth", min_width=400, scale=0)
                self.choices = SourceChoices(desk)
                self._documents = desk.make(
                    gr.Dropdown, label="Only these documents", multiselect=True, allow_custom_value=True,
                    min_width=220, elem_id="documents",
                )  # fmt: skip
            with gr.Row(elem_classes="switches"):
                review = desk.make(
                    gr.Checkbox, label="Let me edit the plan of a brief or report", value=True, container=False
                )
                private = desk.make(gr.Checkbox, label="Private: store nothing of this run", container=False)
        self.welcome = welcome = panel("welcome")
        self.view = view = RunView(desk, "", history, welcome)

        inputs = [view.viewed, question, depth, review, private, *self.choices.inputs, self._documents]
        view.follow_after(desk.on([ask.click, question.submit], self._ask, inputs, question))
        view.follow_after(desk.on(welcome.click, self._ask_example, [view.viewed, review]))
        view.wire_actions(history, tabs)
        # A run's stream draws the list too, and what it drew before the search may arrive after it.
        redrawn = [search.change, history.change]
        desk.on(redrawn, self._search_history, [view.viewed, search], history, trigger_mode="always_last")

    def offer_documents_on(self, triggers: list[Any]) -> None:
        self._desk.on(triggers, self._offer_documents, self._documents, self._documents)

    def _offer_documents(self, chosen: list[str] | None) -> Any:
        newest = sorted(self._desk.workspace.holdings(None), key=lambda held: -held.document)[:OFFERED]
        labels = {str(held.document): _label(held) for held in newest}
        kept = [name for name in chosen or [] if name in labels or not name.lstrip("-").isdecimal()]
        return gr.update(choices=[(label, number) for number, label in labels.items()], value=kept)

    def restore(self, viewed: ViewState, request: gr.Request) -> str:
        """After a reload, shows the run in the address; in a new tab, the one at work. Gives the welcome, if any."""
        runs = self._desk.runs
        viewed.run_id = viewed.run_id or request.query_params.get("run") or next(iter(runs.unfinished()), None)
        try:
            if viewed.run_id:
                runs.state(viewed.run_id)
        except LeadlineError:  # It has been deleted.
            viewed.run_id = None
        return "" if viewed.run_id else self._desk.render("desk.html", "welcome", EXAMPLES)

    def _ask(
        self,
        viewed: ViewState,
        question: str,
        depth: str,
        review: bool,
        private: bool,
        sources: list[str],
        collections: list[str],
        documents: list[str] | None,
    ) -> str:
        ids = scope.resolve(documents or [], self._desk.workspace, collections or None)
        options = options_of(sources, collections, documents=ids, depth=depth, review_plan=review, private=private)
        viewed.run_id = self._desk.runs.ask(question, options)
        return ""

    def _ask_example(self, viewed: ViewState, review: bool, event: gr.EventData) -> None:
        example = EXAMPLES[int(event.value)]
        options = example.options.model_copy(update={"review_plan": review})
        viewed.run_id = self._desk.runs.ask(example.question, options)

    def _search_history(self, viewed: ViewState, words: str) -> str:
        viewed.history_filter = words.strip()
        return self.view.history_html(viewed)


def _label(held: Holding) -> str:
    if not (path := local_path(held.url)):
        return held.title
    return path.name if held.title == path.stem else f"{held.title} ({path.name})"
