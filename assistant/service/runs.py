"""One user's runs, those in the worker's hands and those in the journal alike."""

import copy
import threading
from collections.abc import Callable, Sequence

from assistant.errors import LeadlineError
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import Depth, Options
from assistant.service import jobs
from assistant.service.session import Session
from assistant.service.worker import Worker
from assistant.service.workspace import Workspace

REMEMBERED = 10  # Finished private runs, which exist nowhere else.


class Runs:
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self._workspace, self._worker = workspace, worker
        self._sessions: dict[str, Session] = {}
        self._lock = threading.RLock()

    def in_memory(self) -> dict[str, RunState]:
        with self._lock:
            return {run_id: session.state for run_id, session in self._sessions.items()}

    def ask(self, question: str, options: Options) -> str:
        earlier = self._workspace.earlier_runs(options, self.in_memory())
        return self.submit(lambda: jobs.ask(self._workspace, question, options, earlier))

    def submit(self, make: Callable[[], Session]) -> str:
        """The session is made only once it is known to be allowed, since making it begins its journal."""
        with self._lock:
            self._workspace.check_may_run(len(self.unfinished()))
            session = make()
            finished = [old for old in self._sessions.values() if old.state.status != "running"]
            kept = [old for old in finished if old.state.options.private or old.state.error][-REMEMBERED:]
            for old in set(finished) - set(kept):
                del self._sessions[old.state.id]
            self._sessions[session.state.id] = session
        self._worker.submit(session)
        self.rewrite_when_idle()
        return session.state.id

    def rewrite_when_idle(self) -> None:
        self._worker.when_idle(self._workspace.home, self._workspace.rewrite_a_trace)

    def session(self, run_id: str) -> Session | None:
        return self._sessions.get(run_id)

    def state(self, run_id: str) -> RunState:
        """Safe to read while the run goes on."""
        if not (session := self.session(run_id)):
            return self._workspace.run(run_id)
        with session.lock:
            return copy.deepcopy(session.state)

    def events(self, run_id: str) -> list[ev.Event]:
        if session := self.session(run_id):
            return list(session.events)
        return self._workspace.events(self._workspace.journal.entry(run_id).id)

    def add_columns(self, run_id: str, columns: Sequence[str]) -> str:
        """A table that is still being filled goes on in the copy."""
        events = self.events(run_id)
        added = self.submit(lambda: jobs.with_columns(self._workspace, events, columns))
        self.stop(run_id)
        return added

    def follow_up(self, run_id: str, question: str, depth: Depth = "quick") -> str:
        changes = {"depth": depth, "follows": run_id, "route": None}
        return self.ask(question, self.state(run_id).options.model_copy(update=changes))

    def ask_again(self, run_id: str, **changes: object) -> str:
        state = self.state(run_id)
        self.stop(run_id)
        options = Options.model_validate(state.options.model_dump() | {"share_private_words": False} | changes)
        return self.ask(state.problem or state.asked, options)

    def resume(self, run_id: str) -> str:
        session, journal = self.session(run_id), self._workspace.journal
        if session and session.state.error and journal.entry(run_id).status == "running":
            journal.append(run_id, ev.to_journal(session.events[-1]), "failed")  # The disk was full at its end.
        return self.submit(lambda: jobs.resume(self._workspace, run_id))

    def approve_plan(self, run_id: str, topics: list[str]) -> None:
        with self._lock:
            if not (session := self.session(run_id)) or not session.state.awaits_review:
                raise LeadlineError("This run is not waiting for its plan.")
            session.approve(topics)
        self._worker.submit(session)

    def hurry(self, run_id: str) -> None:
        if session := self.session(run_id):
            session.hurry.set()

    def unfinished(self) -> list[str]:
        with self._lock:
            return [run_id for run_id, session in self._sessions.items() if session.state.status == "running"]

    def place_of(self, run_id: str) -> int:
        return self._worker.place_of(session) if (session := self.session(run_id)) else 0

    def stop(self, run_id: str) -> None:
        if session := self.session(run_id):
            self._worker.stop(session)

    def delete(self, run_id: str) -> None:
        self.stop(run_id)
        with self._lock:
            self._sessions.pop(run_id, None)
        self._workspace.delete_run(run_id)
