"""The Python API."""

import queue
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from assistant.errors import LeadlineError
from assistant.export.files import save
from assistant.export.record import passage_of, record_of
from assistant.language.text import tidy, well_formed
from assistant.run.events import Event
from assistant.run.state import RunState
from assistant.run.types import Depth, Route
from assistant.schema import Passage, Record
from assistant.search.scope import DocumentName
from assistant.service import jobs
from assistant.service.runs import REMEMBERED
from assistant.service.session import Session
from assistant.service.workspace import Workspace
from assistant.system import user_path

Sources = Sequence[Literal["web", "library"]]


class Run:
    """A run at work. Iterating it gives its events as they happen, each a dict with a "kind"."""

    def __init__(self, session: Session, turn: threading.Semaphore) -> None:
        self.id = session.state.id
        self._session = session
        self._events: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
        for event in session.events:
            self._events.put(event)
        session.listener = self._events.put
        self._thread = threading.Thread(target=self._work, args=(turn,), daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        while event := self._events.get():
            yield event.model_dump(mode="json")
        self._events.put(None)

    def stop(self) -> None:
        self._session.stop()

    @property
    def doing(self) -> str:
        """What it is waiting for, such as a download; empty when it is researching."""
        return working.text if (working := self._session.state.working) else ""

    def record(self) -> Record:
        """As it stands, without waiting."""
        with self._session.lock:
            return record_of(self._session.state)

    def result(self) -> Record:
        """Waits for the end. A run that fails says so in its record."""
        self._thread.join()
        return record_of(self._session.state)

    def _work(self, turn: threading.Semaphore) -> None:
        try:
            with turn, suppress(LeadlineError):  # The last event could not be stored; the record has the cause.
                self._session.finish()
        finally:
            self._events.put(None)


class Leadline:
    """A home, by default the user's own. A request that cannot be met raises LeadlineError."""

    def __init__(self, home: str | Path | None = None) -> None:
        self._workspace = workspace = Workspace(user_path(home).absolute() if home else None)
        self._turn = threading.Semaphore(workspace.settings.server_runs if workspace.settings.server_url else 1)
        self._private: dict[str, RunState] = {}  # The latest, so that they can be followed up.

    def ask(
        self,
        question: str,
        *,
        depth: Depth = "quick",
        sources: Sources | None = None,
        collections: Sequence[str] | None = None,
        documents: Sequence[DocumentName] | None = None,
        follows: str | None = None,
        language: str | None = None,
        route: Route | None = None,
        private: bool = False,
        traces: bool = True,
    ) -> Run:
        choices: dict[str, Any] = {
            "depth": depth,
            "language": language,
            "route": route,
            "private": private,
            "traces": traces,
        }
        workspace, unstored = self._workspace, self._private
        options = jobs.options_for(workspace, sources, collections, documents, follows, unstored, **choices)
        session = jobs.ask(workspace, question, options, workspace.earlier_runs(options, unstored))
        if session.state.options.private:
            self._private = dict([*self._private.items(), (session.state.id, session.state)][-REMEMBERED:])
        return Run(session, self._turn)

    def check(
        self,
        text: str,
        *,
        sources: Sources | None = None,
        collections: Sequence[str] | None = None,
        private: bool = False,
    ) -> Run:
        """Checks each sentence of the text. The verdicts are the record's claims."""
        options = jobs.options_for(self._workspace, sources, collections, private=private)
        return Run(jobs.check_draft(self._workspace, jobs.name_for_check(text), well_formed(text), options), self._turn)

    def table(
        self,
        columns: Sequence[str],
        *,
        collections: Sequence[str] | None = None,
        documents: Sequence[DocumentName] | None = None,
        search: str = "",
        limit: int | None = None,
        sources: Sources | None = None,
        private: bool = False,
    ) -> Run:
        """Fills a row for each document, or for each result of `search`. It is the record's `table`."""
        options = jobs.table_options(self._workspace, sources, collections, documents=documents, private=private)
        return Run(jobs.tabulate(self._workspace, columns, options, search, limit), self._turn)

    def add_columns(self, run_id: str, columns: Sequence[str]) -> Run:
        """Starts a copy of a stored table, in which only what is new is filled."""
        return Run(jobs.with_columns(self._workspace, self._workspace.events(tidy(run_id)), columns), self._turn)

    def resume(self, run_id: str) -> Run:
        return Run(jobs.resume(self._workspace, run_id), self._turn)

    def record(self, run_id: str) -> Record:
        """Of a stored run."""
        return record_of(self._workspace.run(tidy(run_id)))

    def add(self, *paths_or_urls: str | Path, collection: str = "documents") -> None:
        """Returns when all is indexed. If some are refused, the others go in before the error names them."""
        result = self._workspace.add([str(item) for item in paths_or_urls], collection)
        self._workspace.index()
        if result.problems:
            raise LeadlineError(" ".join(result.problems))

    def search(self, words: str, *, limit: int = 5, collections: Sequence[str] | None = None) -> list[Passage]:
        if limit < 1:
            raise LeadlineError("The limit must be 1 or more.")
        names = jobs.options_for(self._workspace, ["library"], collections).collections
        return [passage_of(hit) for hit in self._workspace.look_up(words, names, limit)]

    def export(self, run_id: str, path: str | Path) -> list[str]:
        """The path's ending picks the format. Gives the warnings, such as of a missing font."""
        return save(self._workspace.run(run_id), Path(path), self._workspace.settings)
