"""One user's runs, those in the worker's hands and those in the journal alike."""

import copy
import threading
from collections.abc import Callable, Sequence

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import Options
from assistant.service import jobs
from assistant.service.dropped import Dropped
from assistant.service.session import Session
from assistant.service.worker import Worker
from assistant.service.workspace import Workspace

REMEMBERED = 10  # Finished private runs, which exist nowhere else.


class Runs:
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self._workspace, self._worker = workspace, worker
        self._sessions: dict[str, Session] = {}
        self._suggesting: dict[str, Session] = {}  # By the run whose next questions they write.
        self._lock = threading.RLock()
        self.dropped = Dropped(workspace)

    def sessions(self) -> list[Session]:
        with self._lock:
            return list(self._sessions.values())

    def in_memory(self) -> dict[str, RunState]:
        return {session.state.id: session.state for session in self.sessions()}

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

    def thread(self, run_id: str) -> list[RunState]:
        """The runs that this one follows up, oldest first, and then itself."""
        state = self.state(run_id)
        earlier = self._workspace.earlier_runs(state.options, self.in_memory())
        return [*(self.state(run.id) if run.status == "running" else run for run in earlier), state]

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

    def follow_up(self, run_id: str, question: str, **changes: object) -> str:
        changes = {"depth": "quick", "follows": run_id, "route": None} | changes
        return self.ask(question, self.state(run_id).options.model_copy(update=changes))

    def grow(self, run_id: str) -> str:
        """A brief on the same question, which starts from the answer's evidence."""
        return self.follow_up(run_id, self.state(run_id).asked, depth="standard", review_plan=False)

    def suggest(self, run_id: str) -> None:
        """Has questions written that could follow a run. They give way to whatever anyone asks."""
        session = jobs.next_questions(self._workspace, self.events(run_id), self.thread(run_id)[:-1])
        with self._lock:
            for older in self._suggesting.values():
                self._worker.stop(older)
            self._suggesting = dict(list(self._suggesting.items())[-REMEMBERED:]) | {run_id: session}
        self._worker.submit(session)

    def suggesting(self, run_id: str) -> Session | None:
        return self._suggesting.get(run_id)

    def ask_suggested(self, run_id: str, question: str) -> str:
        """What the user asks may go to the web, so a question that was written from a private text does not."""
        session = self.suggesting(run_id)
        found = [each for each in session.state.suggestions if each.question == question] if session else []
        if not (session and found):
            raise LeadlineError(Message("That suggestion is no longer there. Type the question instead."))
        if session.state.sources[found[0].source].confidential:
            return self.follow_up(run_id, question, sources=("library",))
        return self.follow_up(run_id, question)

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
                raise LeadlineError(Message("This run is not waiting for its plan."))
            session.approve(topics)
        self._worker.submit(session)

    def hurry(self, run_id: str) -> None:
        if session := self.session(run_id):
            session.hurry.set()
            session.changes += 1

    def unfinished(self) -> list[str]:
        with self._lock:
            return [run_id for run_id, session in self._sessions.items() if session.state.status == "running"]

    def place_of(self, run_id: str) -> int:
        return self._worker.place_of(session) if (session := self.session(run_id)) else 0

    def stop(self, run_id: str) -> None:
        if session := self.session(run_id):
            self._worker.stop(session)

    def delete(self, run_id: str) -> None:
        """The files that were dropped on its question go with it, unless another run reads them."""
        self.stop(run_id)
        used = self._collections_in_use()
        with self._lock:
            self._sessions.pop(run_id, None)
            if suggesting := self._suggesting.pop(run_id, None):
                self._worker.stop(suggesting)
        self._workspace.delete_run(run_id)
        self.dropped.erase(used - self._collections_in_use())

    def erase_stray_files(self) -> None:
        """Those that were dropped a while ago, and that no run reads: unasked, or of a private run that is gone."""
        if old := self.dropped.old():
            self.dropped.erase(old - self._collections_in_use())

    def _collections_in_use(self) -> set[str]:
        stored = [options.get("collections") for options in self._workspace.journal.options().values()]
        held = [state.options.collections for state in self.in_memory().values()]
        return {name for names in [*stored, *held] for name in names or ()}
