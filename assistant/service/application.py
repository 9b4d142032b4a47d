"""A running app: the worker, its users, and the reports that they have shared."""

import hashlib
import logging
import secrets
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from assistant.errors import LeadlineError, NotFound
from assistant.run.state import RunState
from assistant.service.preparation import Preparation
from assistant.service.user import User
from assistant.service.visitor import VisitorWorkspace
from assistant.service.worker import Worker
from assistant.service.workspace import Workspace
from assistant.settings import Hosting, validated
from storage.database import LOCAL_OWNER
from storage.key_values import KeyValueStore

OPEN_FOR = 3600  # Seconds after a visitor's last request for which their home stays open.
DAY = 86_400
LINKS = "links"
EXPIRED = ".expired"


class Application:
    def __init__(self, workspace: Workspace, is_hosted: bool = False) -> None:
        self.workspace, self.is_hosted = workspace, is_hosted
        self.hosting = validated(Hosting, {})
        workspace.collections(self.hosting.offered if is_hosted else [])
        self._worker = Worker(workspace.settings.server_runs if workspace.settings.server_url else 1)
        self.preparation = Preparation(workspace)
        self._own = User(workspace, self._worker, self.preparation)
        self._folder = workspace.home / "visitors"
        self._users: dict[Path, tuple[User, float]] = {}
        self._lock = threading.Lock()
        if not is_hosted:
            self._own.runs.rewrite_when_idle()

    @property
    def knows_visitors(self) -> bool:
        """Whether each request must show a cookie or a password."""
        return bool(self.is_hosted or self.hosting.password or self.hosting.logins)

    def user(self, visitor: str | None) -> User:
        """`visitor` is an identity that the server has verified. Unhosted, everyone is the one user."""
        if not self.is_hosted:
            return self._own
        if not visitor:
            raise LeadlineError("This request comes from no known visitor. Reload the page.")
        home = self._folder / hashlib.sha256(visitor.encode()).hexdigest()[:32]
        with self._lock:
            known = self._users.get(home)
            user = known[0] if known else User(self._open(home), self._worker, self.preparation)
            self._users[home] = (user, time.time())
            (home / "seen").touch()
        return user

    def stop_preparing(self) -> None:
        """Also stops the runs that are waiting for the models, since they would take up the downloads."""
        self.preparation.stop()
        for session in reversed(self._worker.busy_with()):
            if session.state.working or self._worker.place_of(session):
                self._worker.stop(session)

    def follow_folders(self, stop: threading.Event) -> None:
        """Those of the app's own user, or of its host, until `stop` is set."""
        self.workspace.watcher.keep_up(self._own.indexer.wake, stop)

    def expire(self) -> None:
        """Closes the homes that are not in use, and erases those that have long been idle."""
        now = time.time()
        with self._lock:
            for home, (user, used) in list(self._users.items()):
                is_busy = user.indexer.doing or any(s.workspace.home == home for s in self._worker.busy_with())
                if now - used > OPEN_FOR and not is_busy:
                    del self._users[home]
                    self._worker.when_idle(home, None)
                    with _logged(home):
                        for run_id in user.runs.unfinished():  # Their plans were never confirmed.
                            user.runs.stop(run_id)
            for seen in list(self._folder.glob("*/seen")):
                with _logged(home := seen.parent):
                    is_idle = now - seen.stat().st_mtime > self.hosting.idle_days * DAY
                    if is_idle and home not in self._users and home.suffix != EXPIRED:
                        # In one step, so that no visitor comes back to half a home.
                        home.rename(home.with_name(secrets.token_hex(8) + EXPIRED))
        for home in list(self._folder.glob(f"*{EXPIRED}")):
            with _logged(home):
                shutil.rmtree(home)

    def link_to(self, workspace: Workspace, run_id: str) -> str | None:
        secret = _links(workspace).get(run_id) if self.is_hosted else None
        return f"{workspace.home.name}-{secret}" if secret else None

    def share(self, workspace: Workspace, run_id: str) -> str:
        if not self.is_hosted or workspace.journal.entry(run_id).status != "done":
            raise LeadlineError("Only a finished report on a hosted app can be shared by link.")
        if not self.link_to(workspace, run_id):
            _links(workspace).put({run_id: secrets.token_hex(16)})
        return self.link_to(workspace, run_id) or ""

    def revoke(self, workspace: Workspace, run_id: str) -> None:
        _links(workspace).remove(run_id)

    def shared(self, link: str) -> RunState:
        name, _, secret = link.partition("-")
        if self.is_hosted and name.isascii() and name.isalnum() and len(name) == 32 and (self._folder / name).is_dir():
            workspace = self._open(self._folder / name)
            for run_id, known in _links(workspace).everything().items():
                if secrets.compare_digest(known.encode(), secret.encode()) and workspace.journal.has(run_id):
                    return workspace.run(run_id)
        raise NotFound("There is no such report. Its link may have been revoked.")

    def _open(self, home: Path) -> Workspace:
        return VisitorWorkspace(home, self.workspace, self.hosting)


@contextmanager
def _logged(home: Path) -> Iterator[None]:
    """Trouble with one home must not keep the others from expiring. The next round tries again."""
    try:
        yield
    except (OSError, LeadlineError) as error:
        logging.getLogger(__name__).warning("%s could not be cleared away: %s", home, error)


def _links(workspace: Workspace) -> KeyValueStore:
    return KeyValueStore(workspace.database, LOCAL_OWNER, LINKS)
