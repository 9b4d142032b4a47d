"""One run, live: its state, timeline, report and sources, and what the user can do with it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import gradio as gr

from assistant.admin.sample import EXAMPLES
from assistant.export.files import formats_for
from assistant.export.html import body_html
from assistant.language.text import tidy
from assistant.memory.traces import leaves_a_trace
from assistant.report.drafts import editable_text
from assistant.report.layout import distinct_disputes, lay_out
from assistant.run.state import RunState
from assistant.search.providers.engines import NAMES
from assistant.service import jobs
from assistant.service.session import Session
from ui.desk.context import QUIETLY, Desk, panel

REDRAW_SECONDS = 0.3
LISTED_RUNS = 100


@dataclass
class ViewState:
    """What one browser tab is looking at."""

    run_id: str | None = None
    stream: int = 0  # Only the latest stream may draw.
    editing: bool = False
    history_filter: str = ""


class RunView:
    def __init__(self, desk: Desk, anchor: str, history: gr.HTML, welcome: gr.HTML | None = None) -> None:
        self._desk, self._anchor, self._history, self._welcome = desk, anchor, history, welcome
        self.viewed = viewed = gr.State(ViewState())
        self._head = panel("run-head")
        with gr.Column(visible=False, elem_classes="card") as self._review:
            self._plan = desk.make(
                gr.Textbox, label="The plan", info="One question on each line. Edit, add or remove them.", lines=6
            )
            start = desk.make(gr.Button, "Start the research", variant="primary")
        with gr.Column(visible=False, elem_classes="card") as self._editor:
            self._text = desk.make(
                gr.Textbox, label="The text", info="Citations are attached again by the check.", lines=12
            )
            with gr.Row(elem_classes="buttons"):
                recheck = desk.make(gr.Button, "Check again", variant="primary")
                cancel = desk.make(gr.Button, "Cancel")
        with gr.Row(elem_classes="run"):
            with gr.Column(scale=5, min_width=300):
                self._timeline, self._report = panel("timeline"), panel("sheet")
                with gr.Row(visible=False, equal_height=True, elem_classes="follow-up") as self._more:
                    follow_up = desk.make(
                        gr.Textbox, label="Follow-up", placeholder="Ask a follow-up question", container=False
                    )
                    ask = desk.make(gr.Button, "Ask", scale=0, min_width=90)
            with gr.Column(scale=2, min_width=260):
                self._sources = panel("sources")
        self._outputs = [self._head, self._review, self._plan, self._editor, self._text, self._timeline, self._report]
        self._outputs += [self._more, self._sources, history, *filter(None, [welcome])]

        desk.on(start.click, self._approve, [viewed, self._plan])
        self.follow_after(desk.on(recheck.click, self._recheck, [viewed, self._text]))
        self.follow_after(desk.on(cancel.click, lambda viewed: setattr(viewed, "editing", False), viewed))
        self.follow_after(desk.on([follow_up.submit, ask.click], self._follow_up, [viewed, follow_up], follow_up))
        for part in (self._head, self._timeline, self._sources):
            self.wire_actions(part)

    def follow_after(self, event: Any) -> None:
        event.success(self._follow, self.viewed, self._outputs, trigger_mode="multiple", **QUIETLY)

    def wire_actions(self, part: gr.HTML, tabs: gr.Tabs | None = None) -> None:
        acted = self._desk.on(part.click, self._act, self.viewed, trigger_mode="multiple")
        self.follow_after(acted)
        if tabs:
            acted.success(lambda: gr.update(selected="research"), outputs=tabs, **QUIETLY)

    def history_html(self, viewed: ViewState) -> str:
        entries = self._desk.workspace.journal.runs(viewed.history_filter)[:LISTED_RUNS]
        dated = [(entry, f"{datetime.fromtimestamp(entry.created):%Y-%m-%d %H:%M}") for entry in entries]
        return self._desk.render("desk.html", "history", dated, viewed.run_id, bool(viewed.history_filter))

    async def _follow(self, viewed: ViewState) -> AsyncIterator[dict[Any, Any]]:
        """Sends only what changed, so that a selection or an open fold elsewhere survives."""
        viewed.stream = stream = viewed.stream + 1
        shown: dict[Any, Any] = {}
        drawn_at = None
        while viewed.stream == stream:
            runs, run_id = self._desk.runs, viewed.run_id or ""
            session = runs.session(run_id)
            is_live = bool(session and session.state.status == "running")
            moment = (session and session.changes, runs.place_of(run_id), is_live)
            if moment != drawn_at:
                drawn_at, wanted = moment, await asyncio.to_thread(self._draw, viewed)
                changes = {part: value for part, value in wanted.items() if shown.get(part) != value}
                if changes and viewed.stream == stream:
                    shown |= changes
                    yield {part: gr.update(**value) for part, value in changes.items()}
            if not is_live and viewed.stream == stream:
                return
            await asyncio.sleep(REDRAW_SECONDS)
        # Gradio sends a stream's last message again when it ends, which would undo what the newer stream has drawn.
        yield {self._head: gr.skip()}

    def _draw(self, viewed: ViewState) -> dict[Any, dict[str, Any]]:
        desk, state = self._desk, self._desk.runs.state(viewed.run_id) if viewed.run_id else None
        html = dict.fromkeys([self._head, self._timeline, self._report, self._sources], "") | (
            self._panels(state) if state else {}
        )
        html[self._history] = self.history_html(viewed)
        if self._welcome:
            html[self._welcome] = "" if state else desk.render("desk.html", "welcome", EXAMPLES)
        reviewing = bool(state and state.awaits_review)
        return {part: {"value": value} for part, value in html.items()} | {
            self._review: {"visible": reviewing},
            self._plan: {"value": "\n".join(state.topics) if state and reviewing else ""},
            self._editor: {"visible": viewed.editing},
            self._text: {"value": editable_text(state) if state and viewed.editing else ""},
            self._more: {"visible": bool(state and state.status in ("done", "no_evidence") and not state.draft)},
        }

    def _panels(self, state: RunState) -> dict[Any, str]:
        desk, settings = self._desk, self._desk.workspace.settings
        report = lay_out(state, settings.citation_style)
        engines = (
            {}
            if settings.searxng_url or desk.application.is_hosted
            else {k: v for k, v in NAMES.items() if k != settings.engine}
        )
        has_text = state.status != "running" or bool(state.answer or state.sections or state.steps or state.table)
        cites_web = any(not reference.source.collection for reference in report.references)
        is_settled = state.status == "done" and not state.options.private
        trace = desk.workspace.memory.get(state.id) if is_settled else None
        facts = {
            "place": desk.runs.place_of(state.id),
            "formats": formats_for(state),
            "engines": engines,
            "cites_web": cites_web,
            "may_rate": is_settled and settings.traces and leaves_a_trace(state),
            "standing": trace.standing if trace else None,
            "link": desk.application.link_to(desk.workspace, state.id) if is_settled else None,
        }
        return {
            self._head: desk.render("run.html", "head", state, facts, self._anchor),
            self._timeline: desk.render("run.html", "timeline", state, distinct_disputes(state)),
            self._report: desk.render("run.html", "sheet", state, report, body_html(report, self._anchor), self._anchor)
            if has_text
            else "",
            self._sources: desk.render("run.html", "sources", state, report),
        }

    def _act(self, viewed: ViewState, event: gr.EventData) -> None:
        desk, runs, workspace = self._desk, self._desk.runs, self._desk.workspace
        run_id, viewed.editing = event.run, event.action == "edit"
        match event.action:
            case "new":
                viewed.run_id = None
            case "open":
                viewed.run_id = runs.state(run_id).id
            case "stop":
                runs.stop(run_id)
            case "resume":
                viewed.run_id = runs.resume(run_id)
            case "hurry":
                runs.hurry(run_id)
            case "rename" if tidy(event.value):
                workspace.journal.rename(run_id, tidy(event.value)[:200])
            case "delete":
                runs.delete(run_id)
                viewed.run_id = None if viewed.run_id == run_id else viewed.run_id
            case "exclude":
                self._revise(viewed, lambda: jobs.without_source(workspace, runs.events(run_id), int(event.value)))
            case "keep":
                result = workspace.keep_cited_pages(runs.state(run_id))
                desk.user.indexer.wake()
                desk.tell(result.summary(), *result.problems)
            case "approve":
                workspace.memory.approve(runs.state(run_id))
                runs.rewrite_when_idle()
            case "reject":
                with workspace.reserve.released():
                    workspace.memory.delete([run_id])
            case "column":
                viewed.run_id = runs.add_columns(run_id, [event.value])
            case "report":
                viewed.run_id = runs.follow_up(run_id, event.value, "standard")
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

    def _approve(self, viewed: ViewState, plan: str) -> None:
        self._desk.runs.approve_plan(viewed.run_id or "", plan.splitlines())

    def _recheck(self, viewed: ViewState, text: str) -> None:
        events = self._desk.runs.events(viewed.run_id or "")
        self._revise(viewed, lambda: jobs.with_edits(self._desk.workspace, events, text))

    def _revise(self, viewed: ViewState, make: Callable[[], Session]) -> None:
        desk = self._desk
        viewed.run_id, viewed.editing = desk.runs.submit(make), False
        desk.workspace.journal.rename(
            viewed.run_id, desk.translate("{} (revised)", desk.runs.state(viewed.run_id).asked)
        )

    def _follow_up(self, viewed: ViewState, question: str) -> str:
        viewed.run_id = self._desk.runs.follow_up(viewed.run_id or "", question)
        return ""
