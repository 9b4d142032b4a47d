"""One run, live, under the runs that it follows up; and what the user can do with it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any

import gradio as gr

from assistant.admin.sample import EXAMPLES
from assistant.errors import NotFound
from assistant.language.text import tidy
from assistant.report.drafts import editable_text
from assistant.run.state import RunState
from assistant.service import jobs
from assistant.service.history import thread_of
from assistant.service.session import Session
from ui.desk.context import QUIETLY, Desk, panel
from ui.desk.history_list import HistoryList, ViewState
from ui.desk.kept import Kept, hidden
from ui.desk.run_markup import RunMarkup, may_suggest

REDRAW_SECONDS = 0.3


class RunView:
    def __init__(self, desk: Desk, anchor: str, history: HistoryList, welcome: gr.HTML | None = None) -> None:
        """The view that has the welcome is the one in which the history opens threads."""
        self._desk, self._anchor, self._history, self._welcome = desk, anchor, history, welcome
        self.viewed = viewed = history.viewed if welcome else gr.State(ViewState())
        self._shown, self._is_private = shown, is_private = hidden(), hidden(gr.Checkbox)
        self._offered_plan, self._offered_text = hidden(), hidden()
        self._parts = parts = {"earlier": panel("earlier"), "head": panel("run-head")}
        with gr.Column(visible=False, elem_classes="card") as self._review:
            plan = desk.make(
                gr.Textbox, label="The plan", info="One question on each line. Edit, add or remove them.", lines=6
            )
            start = desk.make(gr.Button, "Start the research", variant="primary")
        with gr.Column(visible=False, elem_classes=["card", "editor"]) as self._editor:
            text = desk.make(gr.Textbox, label="The text", info="Citations are attached again by the check.", lines=12)
            with gr.Row(elem_classes="buttons"):
                recheck = desk.make(gr.Button, "Check again", variant="primary")
                cancel = desk.make(gr.Button, "Cancel")
        with gr.Row(elem_classes="run"):
            with gr.Column(scale=5, min_width=300):
                parts |= {"working": panel("timeline"), "sheet": panel("sheet"), "foot": panel("run-foot")}
                parts |= {"rounds": panel("timeline"), "next": panel("next")}
                with gr.Row(visible=False, equal_height=True, elem_classes="follow-up") as self._more:
                    follow_up = desk.make(
                        gr.Textbox, label="Follow-up", placeholder="Ask a follow-up question", container=False
                    )
                    ask = desk.make(gr.Button, "Ask", variant="primary", scale=0, min_width=90)
                parts["others"] = panel("others")
            with gr.Column(scale=2, min_width=260):
                parts["sources"] = panel("sources")
        self._outputs = [shown, is_private, self._offered_plan, self._offered_text, *parts.values()]
        self._outputs += [self._review, self._editor, self._more, *filter(None, [welcome])]

        approved = desk.on(start.click, self._approve, [shown, plan])
        rechecked = desk.on(recheck.click, self._recheck, [viewed, shown, text])
        cancelled = desk.on(cancel.click, lambda viewed, run_id: viewed.editing.discard(run_id), [viewed, shown])
        followed = desk.on([follow_up.submit, ask.click], self._follow_up, [viewed, shown, follow_up], follow_up)
        self._keep("plan", plan, [self._offered_plan], [approved])
        self._keep("text", text, [self._offered_text], [rechecked, cancelled])
        self._keep("follow-up", follow_up, [], [followed])
        for event in (approved, rechecked, cancelled, followed):
            self.follow_after(event)
        self.wire_actions(*(part for name, part in parts.items() if name != "sheet"))

    def _keep(self, name: str, field: gr.Textbox, offered: list[gr.Textbox], endings: list[Any]) -> None:
        """The server only offers a text, and a draft outranks it. To write into the field could undo typing."""
        kept = Kept(f"{self._anchor}{name}", [field], self._shown, self._is_private)
        kept.fill_on([each.change for each in (self._shown, *offered)], offered)
        for event in endings:
            kept.forget_on(event.success)

    def follow_after(self, event: Any) -> None:
        event.success(self._follow, [self.viewed, self._shown], self._outputs, trigger_mode="multiple", **QUIETLY)
        self._history.follow_on(event.success)

    def wire_actions(self, *parts: gr.HTML) -> Any:
        clicks = [part.click for part in parts]
        acted = self._desk.on(clicks, self._act, [self.viewed, self._shown], trigger_mode="multiple")
        self.follow_after(acted)
        return acted

    async def _follow(self, viewed: ViewState, on_show: str | None) -> AsyncIterator[dict[Any, Any]]:
        """Sends only what changed, so that a selection or an open fold elsewhere survives."""
        viewed.stream = stream = viewed.stream + 1
        runs, run_id = self._desk.runs, _run_on_show(viewed, on_show)
        sent: dict[Any, Any] = {}
        drawn_at = markup = None
        while viewed.stream == stream:
            sessions = [each for each in (runs.session(run_id), runs.suggesting(run_id)) if each]
            is_live = any(session.state.status == "running" for session in sessions)
            if (moment := ([session.changes for session in sessions], runs.place_of(run_id))) != drawn_at:
                drawn_at, state = moment, await asyncio.to_thread(self._state, viewed, run_id)
                if state and not markup:
                    markup = await asyncio.to_thread(RunMarkup, self._desk, self._anchor, run_id)
                if state and self._is_owed_suggestions(state):
                    await asyncio.to_thread(runs.suggest, run_id)
                    is_live = True
                wanted = await asyncio.to_thread(self._draw, viewed, state, markup)
                changes = {part: value for part, value in wanted.items() if sent.get(part) != value}
                if changes and viewed.stream == stream:
                    sent |= changes
                    yield {part: gr.update(**value) for part, value in changes.items()}
            if not is_live and viewed.stream == stream:
                return
            await asyncio.sleep(REDRAW_SECONDS)
        # Gradio sends a stream's last message again when it ends, which would undo what the newer stream has drawn.
        yield {self._shown: gr.skip()}

    def _state(self, viewed: ViewState, run_id: str) -> RunState | None:
        try:
            return self._desk.runs.state(run_id) if run_id else None
        except NotFound:
            self._desk.tell("That run is gone. It was deleted, or it was private.")
            viewed.run_id = "" if viewed.run_id == run_id else viewed.run_id
            return None

    def _is_owed_suggestions(self, state: RunState) -> bool:
        """Just after an answer, the model is at hand. For an older one, the user is offered a button."""
        runs = self._desk.runs
        is_fresh = runs.session(state.id) and state.needs_language_model
        return bool(is_fresh and may_suggest(state) and not runs.suggesting(state.id))

    def _draw(self, viewed: ViewState, state: RunState | None, markup: RunMarkup | None) -> dict[Any, dict[str, Any]]:
        is_editing, reviewing = bool(state and state.id in viewed.editing), bool(state and state.awaits_review)
        html = markup.parts(state, is_editing) if state and markup else {}
        values = {part: html.get(name, "") for name, part in self._parts.items()} | {
            self._shown: state.id if state else "",
            self._is_private: bool(state and state.options.private),
            self._offered_plan: "\n".join(state.topics) if state and reviewing else "",
            self._offered_text: editable_text(state) if state and is_editing else "",
        }
        if self._welcome:
            values[self._welcome] = "" if state else self._desk.render("desk.html", "welcome", EXAMPLES)
        return {part: {"value": value} for part, value in values.items()} | {
            self._review: {"visible": reviewing},
            self._editor: {"visible": is_editing},
            self._more: {"visible": bool(state and state.status != "running" and not state.draft)},
        }

    def _act(self, viewed: ViewState, on_show: str | None, event: gr.EventData) -> None:
        desk, runs, workspace = self._desk, self._desk.runs, self._desk.workspace
        run_id, on_show = event.run, _run_on_show(viewed, on_show)
        match event.action:
            case "new" | "open":
                viewed.run_id = run_id
            case "edit":
                viewed.editing.add(run_id)
            case "stop":
                runs.stop(run_id)
            case "resume":
                viewed.run_id = runs.resume(run_id)
            case "hurry":
                runs.hurry(run_id)
            case "rename" if tidy(event.value):
                workspace.journal.rename(run_id, tidy(event.value)[:200])
            case "delete":
                for each in reversed(thread_of(runs, workspace.journal, run_id).ids):
                    viewed.run_id = "" if each == on_show else viewed.run_id
                    runs.delete(each)
            case "delete-turn":
                viewed.run_id = runs.state(run_id).options.follows or ""
                runs.delete(run_id)
            case "exclude":
                self._revise(viewed, lambda: jobs.without_source(workspace, runs.events(run_id), int(event.value)))
            case "keep" | "keep-files":
                state = runs.state(run_id)
                if event.action == "keep":
                    result = workspace.keep_cited_pages(state)
                else:
                    result = runs.dropped.keep(runs.dropped.lot_of(state.options), event.value)
                desk.user.indexer.wake()
                desk.tell(result.summary(), *result.problems, *result.notes())
            case "approve":
                workspace.memory.approve(runs.state(run_id))
                runs.rewrite_when_idle()
            case "reject":
                with workspace.reserve.released():
                    workspace.memory.delete([run_id])
            case "column":
                viewed.run_id = runs.add_columns(run_id, [event.value])
            case "report":
                viewed.run_id = runs.follow_up(run_id, event.value, depth="standard")
            case "grow":
                viewed.run_id = runs.grow(run_id)
            case "suggest":
                runs.suggest(run_id)
            case "ask-suggested":
                viewed.run_id = runs.ask_suggested(run_id, event.value)
            case "link":
                desk.application.share(workspace, run_id)
            case "unlink":
                desk.application.revoke(workspace, run_id)
            case "route":
                viewed.run_id = runs.ask_again(run_id, route=event.value)
            case "retry" | "engine" | "share":
                if event.action == "engine":
                    workspace.save_settings({"engine": event.value})
                viewed.run_id = runs.ask_again(run_id, share_private_words=event.action == "share")

    def _approve(self, run_id: str, plan: str) -> None:
        self._desk.runs.approve_plan(run_id, plan.splitlines())

    def _recheck(self, viewed: ViewState, run_id: str, text: str) -> None:
        events = self._desk.runs.events(run_id)
        self._revise(viewed, lambda: jobs.with_edits(self._desk.workspace, events, text))
        viewed.editing.discard(run_id)

    def _revise(self, viewed: ViewState, make: Callable[[], Session]) -> None:
        desk = self._desk
        viewed.run_id = run_id = desk.runs.submit(make)
        desk.workspace.journal.rename(run_id, desk.translate("{} (revised)", desk.runs.state(run_id).asked))

    def _follow_up(self, viewed: ViewState, run_id: str, question: str) -> str:
        viewed.run_id = self._desk.runs.follow_up(run_id, question)
        return ""


def _run_on_show(viewed: ViewState, on_show: str | None) -> str:
    """A server that has been restarted takes the page's word for it."""
    if viewed.run_id is None:
        viewed.run_id = on_show or ""
    return viewed.run_id
