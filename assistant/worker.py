"""Runs sessions one after another on a thread of its own, so that they outlive the page that started them."""

import logging
import threading

from assistant import events as ev
from assistant import jobs
from assistant.errors import LeadlineError
from assistant.session import Session
from assistant.state import RunState
from assistant.values import Options
from assistant.workspace import Workspace

REMEMBERED = 30  # Finished sessions. A private run exists nowhere else.


class Worker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._sessions: dict[str, Session] = {}
        self._line: list[Session] = []  # The first is at work.
        self._changed = threading.Condition()
        threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, session: Session) -> str:
        with self._changed:
            finished = [key for key, old in self._sessions.items() if old not in self._line]
            for key in finished[:-REMEMBERED]:
                del self._sessions[key]
            self._sessions[session.state.id] = session
            self._line.append(session)
            self._changed.notify()
        return session.state.id

    def session(self, run_id: str) -> Session | None:
        return self._sessions.get(run_id)

    def state(self, run_id: str) -> RunState:
        return session.state if (session := self.session(run_id)) else self._workspace.run(run_id)

    def events(self, run_id: str) -> list[ev.Event]:
        return session.events if (session := self.session(run_id)) else self._workspace.events(run_id)

    def follow_up(self, run_id: str, question: str) -> str:
        options = self.state(run_id).options.model_copy(update={"depth": "quick", "follows": run_id})
        return self._ask(question, options)

    def ask_again(self, run_id: str, share_private_words: bool = False) -> str:
        state = self.state(run_id)
        self.stop(run_id)
        return self._ask(state.asked, state.options.model_copy(update={"share_private_words": share_private_words}))

    def at_work(self) -> str | None:
        with self._changed:
            return self._line[0].state.id if self._line else None

    def ahead_of(self, run_id: str) -> int:
        with self._changed:
            return next((place for place, session in enumerate(self._line) if session.state.id == run_id), 0)

    def stop(self, run_id: str) -> None:
        with self._changed:
            if not (session := self.session(run_id)):
                return
            session.stop()
            if session in self._line[1:]:
                self._line.remove(session)
                session.work()  # Ends at once, as stopped.

    def delete(self, run_id: str) -> None:
        self.stop(run_id)
        with self._changed:
            self._sessions.pop(run_id, None)
        self._workspace.journal.delete(run_id)

    def _ask(self, question: str, options: Options) -> str:
        known = {entry.id for entry in self._workspace.journal.runs()} | self._sessions.keys()
        earlier: list[RunState] = []
        run_id = options.follows
        while run_id and run_id in known:  # An earlier run may have been deleted.
            earlier.insert(0, self.state(run_id))
            run_id = earlier[0].options.follows
        return self.submit(jobs.ask(self._workspace, question, options, earlier))

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._line)
            try:
                self._line[0].work()
            except LeadlineError as error:  # Even its last event could not be journalled.
                logging.getLogger(__name__).error("%s", error)
            with self._changed:
                del self._line[0]
