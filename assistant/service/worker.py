"""Works on sessions in threads of its own, so that they outlive the page that started them."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from assistant.errors import LeadlineError, Stopped
from assistant.service.session import Session

IDLE_AFTER = 20.0  # Seconds. A follow-up often comes at once, and should find the model's cache as it was.
# Does a little of some work that can wait, gives way when the flag is set, and says whether any is left.
Chore = Callable[[threading.Event], bool]


class Worker:
    def __init__(self, at_once: int = 1) -> None:
        self._at_once = at_once
        self._waiting: list[Session] = []
        self._at_work: list[Session] = []
        self._turns: list[Path] = []  # Homes, the one served longest ago first.
        self._chores: dict[Path, Chore] = {}
        self._give_way = threading.Event()
        self._changed = threading.Condition()
        for number in range(at_once):
            threading.Thread(target=self._serve, args=(number == 0,), daemon=True).start()

    def submit(self, session: Session) -> None:
        with self._changed:
            self._waiting.append(session)
            unfinished = [each for each in self.busy_with() if each.state.status == "running"]
            for spare in [each for each in unfinished if each.gives_way][: max(0, len(unfinished) - self._at_once)]:
                self.stop(spare)
            self._give_way.set()
            self._changed.notify_all()

    def when_idle(self, home: Path, chore: Chore | None) -> None:
        """Sets a home's chore, or with None takes it away."""
        with self._changed:
            self._chores.pop(home, None)
            self._chores |= {home: chore} if chore else {}
            self._changed.notify_all()

    def busy_with(self) -> list[Session]:
        """Those at work, and then those waiting, in the order in which they will be taken."""
        with self._changed:
            return [*self._at_work, *self._line()]

    def place_of(self, session: Session) -> int:
        """In the queue, from 1; 0 if it is not waiting for another run."""
        with self._changed:
            is_waiting = session in self._waiting and not all(each.gives_way for each in self._at_work)
            return self._line().index(session) + 1 if is_waiting else 0

    def stop(self, session: Session) -> None:
        with self._changed:
            if session in self._waiting:
                self._waiting.remove(session)
            session.abandon()

    def _line(self) -> list[Session]:
        """Everyone's first question comes before anyone's second."""
        asked = Counter(session.workspace.home for session in self._at_work)
        ranks = {}
        for session in self._waiting:
            home = session.workspace.home
            ranks[session] = (asked[home], self._turns.index(home) if home in self._turns else -1)
            asked[home] += 1
        return sorted(ranks, key=ranks.__getitem__)

    def _serve(self, does_chores: bool) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or (does_chores and self._chores))
                self._changed.wait_for(lambda: self._waiting, IDLE_AFTER)
                session = self._take()
                if not session:
                    self._give_way.clear()
            try:
                self._work(session) if session else self._do_chores()
            except LeadlineError as error:  # Such as a disk too full even for a run's last event.
                logging.getLogger(__name__).error("%s", error)
            except Exception:  # Whatever a chore met, the next run must start.
                logging.getLogger(__name__).exception("Rewriting a trace failed")

    def _take(self) -> Session | None:
        # A run whose plan was approved at once may not have left its thread yet.
        for session in [waiting for waiting in self._line() if waiting not in self._at_work][:1]:
            self._waiting.remove(session)
            self._at_work.append(session)
            queued = {other.workspace.home for other in self._waiting} - {session.workspace.home}
            self._turns = [*(home for home in self._turns if home in queued), session.workspace.home]
            return session
        return None

    def _work(self, session: Session) -> None:
        try:
            session.work()
        finally:
            with self._changed:
                self._at_work.remove(session)

    def _do_chores(self) -> None:
        while not self._give_way.is_set() and not self._at_work:
            with self._changed:
                if not self._chores:
                    return
                chore = self._chores.pop(home := next(iter(self._chores)))
            try:
                is_unfinished = chore(self._give_way)
            except Stopped:
                is_unfinished = True
            if is_unfinished:
                self.when_idle(home, chore)
