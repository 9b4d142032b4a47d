"""The question box and the examples."""

from typing import Any

import gradio as gr

from assistant.admin.sample import EXAMPLES
from assistant.language.addresses import local_path
from assistant.run.types import Options
from assistant.search import scope
from assistant.service import jobs
from storage.catalogue import Holding
from ui.desk.attachments import Attachments
from ui.desk.context import Desk, panel
from ui.desk.history_list import HistoryList, ViewState
from ui.desk.kept import Kept
from ui.desk.run_view import RunView
from ui.desk.source_choices import SourceChoices, options_of

DEPTHS = [("Quick answer", "quick"), ("Brief", "standard"), ("Full report", "deep")]
OFFERED = 200  # Documents, the newest. Any other can be typed.


class ResearchTab:
    def __init__(self, desk: Desk, history: HistoryList) -> None:
        self._desk = desk
        with gr.Column(elem_classes="composer", elem_id="composer"):
            with gr.Row(equal_height=True, elem_classes="asking"):
                question = desk.make(
                    gr.Textbox, label="Question", placeholder="What do you want to find out?", container=False,
                    max_lines=6, autofocus=True, elem_id="question",
                )  # fmt: skip
                ask = desk.make(gr.Button, "Research", variant="primary", scale=0, min_width=96, elem_id="ask")
            self.attachments = attachments = Attachments(desk)
            with gr.Row(elem_classes="options"):
                depth = desk.make(gr.Radio, choices=DEPTHS, value="quick", label="Depth", min_width=400, scale=0)
                self.choices = SourceChoices(desk)
                self._documents = documents = desk.make(
                    gr.Dropdown, label="Only these documents", multiselect=True, allow_custom_value=True,
                    min_width=220, elem_id="documents",
                )  # fmt: skip
            with gr.Row(elem_classes="switches"):
                review = desk.make(
                    gr.Checkbox, label="Let me edit the plan of a brief or report", value=True, container=False
                )
                self._private = private = desk.make(
                    gr.Checkbox, label="Private: store nothing of this run", container=False
                )
        self.welcome = welcome = panel("welcome")
        self.view = view = RunView(desk, "", history, welcome)

        self._typed = Kept("question", [question, attachments.lot], private=private)
        self._chosen = Kept("choices", [depth, review, private, self.choices.collections, documents])
        inputs = [view.viewed, question, attachments.lot, depth, review, private, *self.choices.inputs, documents]
        self._question = question
        asked = desk.on([ask.click, question.submit], self._ask, inputs, [question, *attachments.outputs])
        self._typed.forget_on(asked.success)
        view.follow_after(asked)
        view.follow_after(desk.on(welcome.click, self._ask_example, [view.viewed, review]))

    def restore_on(self, trigger: Any) -> Any:
        return self._typed.restore_on(self._chosen.restore_on(trigger).then)

    def offer_documents_on(self, trigger: Any) -> None:
        self._desk.on(trigger, self._offer_documents, self._documents, self._documents)

    def take_documents_from(self, listing: gr.HTML, tabs: gr.Tabs) -> None:
        """The Library's "Ask this document" and "Summarise"."""
        outputs = [self._documents, self.choices.collections, tabs]

        def take(viewed: ViewState, private: bool, event: gr.EventData) -> Any:
            if event.action not in ("ask-document", "summarise"):
                return gr.skip()
            document = self._desk.workspace.shelved(int(event.value)).document
            if event.action == "ask-document":
                viewed.run_id = ""
                return self._offer_documents([event.value]), [], gr.update(selected="research")
            options = Options(sources=("library",), documents=(document.id,), private=private)
            request = self._desk.translate("Summarise “{}”", document.title)
            viewed.run_id = self._desk.runs.submit(lambda: jobs.summarise(self._desk.workspace, request, options))
            return gr.skip(), gr.skip(), gr.update(selected="research")

        taken = self._desk.on(listing.click, take, [self.view.viewed, self._private], outputs, trigger_mode="multiple")
        self.view.follow_after(taken)

    def _offer_documents(self, chosen: list[str] | None) -> Any:
        newest = sorted(self._desk.workspace.holdings(None), key=lambda held: -held.document)
        offered = [held for n, held in enumerate(newest) if n < OFFERED or str(held.document) in (chosen or [])]
        labels = {str(held.document): _label(held) for held in offered}
        kept = [name for name in chosen or [] if name in labels or not name.lstrip("-").isdecimal()]
        return gr.update(choices=[(label, number) for number, label in labels.items()], value=kept)

    def restore(self, viewed: ViewState, request: gr.Request) -> str:
        """After a reload, shows the run in the address; in a new tab, the one at work. Gives the welcome, if any."""
        if viewed.run_id is None:
            viewed.run_id = request.query_params.get("run") or next(iter(self._desk.runs.unfinished()), "")
        return "" if viewed.run_id else self._desk.render("desk.html", "welcome", EXAMPLES)

    def _ask(
        self,
        viewed: ViewState,
        question: str,
        lot: str | None,
        depth: str,
        review: bool,
        private: bool,
        sources: list[str],
        collections: list[str],
        documents: list[str] | None,
    ) -> dict[Any, Any]:
        desk, options = self._desk, options_of(sources, collections, depth=depth, review_plan=review, private=private)
        if lot:
            options = desk.runs.dropped.confine(options, lot)
        else:
            ids = scope.resolve(documents or [], desk.workspace, collections or None)
            options = options.model_copy(update={"documents": ids})
        viewed.run_id = desk.runs.ask(question, options)
        return {self._question: ""} | self.attachments.draw("")

    def _ask_example(self, viewed: ViewState, review: bool, event: gr.EventData) -> None:
        example = EXAMPLES[int(event.value)]
        options = example.options.model_copy(update={"review_plan": review})
        viewed.run_id = self._desk.runs.ask(example.question, options)


def _label(held: Holding) -> str:
    if not (path := local_path(held.url)):
        return held.title
    return path.name if held.title == path.stem else f"{held.title} ({path.name})"
