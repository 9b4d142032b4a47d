"""The HTML of a run and of the thread above it."""

from contextlib import suppress
from typing import Any

from assistant.errors import LeadlineError
from assistant.export.files import FORMATS, formats_for
from assistant.export.html import body_html
from assistant.export.markdown import to_markdown
from assistant.language.addresses import local_path
from assistant.memory.traces import leaves_a_trace
from assistant.models.waiting import duration
from assistant.report.layout import distinct_disputes, lay_out
from assistant.run.state import RunState
from assistant.search.providers.engines import NAMES
from assistant.service import history
from storage.catalogue import Holding
from ui.desk.context import Desk
from ui.desk.glance import glance_at


class RunMarkup:
    """For one showing of one run. What cannot change while the run works is drawn once."""

    def __init__(self, desk: Desk, anchor: str, run_id: str) -> None:
        self._desk, self._anchor = desk, anchor
        *earlier, state = shown = desk.runs.thread(run_id)
        thread = history.thread_of(desk.runs, desk.workspace.journal, run_id)
        others = [turn for turn in thread.turns if turn.id not in {each.id for each in shown}]
        self._fixed = {
            "earlier": "".join(map(self._turn, earlier)),
            "others": desk.render("thread.html", "others", others),
        }
        self._facts = {
            "thread_formats": FORMATS if earlier else {},
            "documents": self._documents(state),
            "has_dropped_files": bool(desk.runs.dropped.lot_of(state.options)),
        }

    def parts(self, state: RunState, is_editing: bool) -> dict[str, str]:
        """The timeline stands above the text while the run works, and below it afterwards."""
        render, anchor = self._desk.render, self._anchor
        report = lay_out(state, self._desk.workspace.settings.citation_style)
        is_running = state.status == "running"
        facts = self._facts | self._current_facts(state) | {"is_editing": is_editing}
        facts["cites_web"] = any(not reference.source.collection for reference in report.references)
        glance = glance_at(state, report) if state.status == "done" else None
        parts = self._fixed | {
            "head": render("run.html", "head", state, facts, glance, anchor),
            "working" if is_running else "rounds": render("run.html", "timeline", state, distinct_disputes(state)),
            "sources": render("run.html", "sources", state, report),
        }
        if not is_running or state.answer or state.sections or state.steps or state.table:
            parts["sheet"] = render("run.html", "sheet", state, report, body_html(report, anchor), anchor)
        if not is_running:
            parts["foot"] = render("run.html", "foot", state, facts, to_markdown(report), anchor)
        if may_suggest(state):
            session = self._desk.runs.suggesting(state.id)
            parts["next"] = render("thread.html", "next_questions", state, session and session.state)
        return parts

    def _turn(self, state: RunState) -> str:
        report = lay_out(state, self._desk.workspace.settings.citation_style)
        anchor = f"{self._anchor}turn-{state.id}-"
        return self._desk.render("run.html", "turn", state, report, body_html(report, anchor), anchor)

    def _documents(self, state: RunState) -> list[str]:
        """Those that the question is confined to, unless they have been deleted."""
        if state.options.documents and not state.tabulates:
            with suppress(LeadlineError):
                holdings = self._desk.workspace.holdings(state.options.collections)
                return list(
                    dict.fromkeys(name_of(each) for each in holdings if each.document in state.options.documents)
                )
        return []

    def _current_facts(self, state: RunState) -> dict[str, Any]:
        desk, settings, session = self._desk, self._desk.workspace.settings, self._desk.runs.session(state.id)
        is_settled = state.status == "done" and not state.options.private
        trace = desk.workspace.memory.get(state.id) if is_settled else None
        has_choice = not (settings.searxng_url or desk.application.is_hosted)
        return {
            "place": desk.runs.place_of(state.id),
            "is_hurried": bool(session and session.hurry.is_set()),
            "took": duration(state.usage.seconds) if state.usage.seconds > 55 else None,
            "formats": formats_for(state),
            "engines": {key: name for key, name in NAMES.items() if has_choice and key != settings.engine},
            "may_rate": is_settled and settings.traces and leaves_a_trace(state),
            "standing": trace.standing if trace else None,
            "link": desk.application.link_to(desk.workspace, state.id) if is_settled else None,
        }


def may_suggest(state: RunState) -> bool:
    """Next questions are written from what a question's searches read."""
    has_read = any(round_.relevant for round_ in state.rounds)
    return state.status in ("done", "no_evidence") and has_read and not (state.draft or state.tabulates)


def name_of(held: Holding) -> str:
    return path.name if (path := local_path(held.url)) else held.title
