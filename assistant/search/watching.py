"""Keeps collections in step with the folders that they follow. It looks again and again, since a network drive tells
of no change."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from assistant.errors import LeadlineError, describe
from assistant.language.addresses import local_path
from assistant.language.translation import Message
from assistant.models.cache import Progress, silent
from assistant.search.importing import Importer, ImportResult, files_under
from assistant.search.library import Library
from assistant.search.stamps import stamp_of
from assistant.system import user_path
from storage.catalogue import Collection
from storage.key_values import KeyValueStore

PAUSE = 3  # Seconds between two looks, at least.
IDLE_SHARE = 30  # The pause is so many times as long as the look took.
Mounts = dict[str, list[int]]  # The folder itself and the drives within it, each with its device and inode.


@dataclass(frozen=True)
class Watch:
    collection: Collection
    folder: Path

    @property
    def key(self) -> str:
        return f"{self.collection.id} {self.folder.as_uri()}"


class Watcher:
    def __init__(self, library: Library, store: KeyValueStore) -> None:
        self._library, self._store = library, store
        self._seen: dict[str, dict[Path, str]] = {}  # So that a file that cannot be read is tried only once.
        self._lock = threading.Lock()
        self.problems: dict[str, list[str]] = {}  # Of the latest change, by a watch's key.

    def watches(self) -> list[Watch]:
        collections = {str(collection.id): collection for collection in self._library.catalogue.collections()}
        keys = (key.partition(" ") for key in self._store.everything())
        return [Watch(collections[n], local_path(address) or Path()) for n, _, address in keys if n in collections]

    def follow(self, collection: Collection, folder: str) -> None:
        if not os.path.isdir(path := user_path(folder)):  # noqa: PTH112 (Path.is_dir raises at an overlong name.)
            raise LeadlineError(Message("{} is no folder, and only a folder can be watched.", folder))
        watch = Watch(collection, Path(os.path.realpath(path)))
        self._store.put({watch.key: _mounts(watch.folder, [])})

    def unfollow(self, watch: Watch) -> None:
        """Its documents stay."""
        with self._lock:
            self._store.remove(watch.key)

    def is_away(self, watch: Watch) -> bool:
        return watch.folder in _away(self._store.get(watch.key) or {})

    def catch_up(self, progress: Progress = silent) -> ImportResult:
        """Takes in what is new, changed or moved, and lets go of what was removed."""
        total = ImportResult()
        with self._lock:
            for watch in self.watches():
                if result := self._catch_up(watch, progress):
                    self.problems[watch.key] = result.problems
                    total.added, total.removed = total.added + result.added, total.removed + result.removed
                    total.problems += result.problems
        return total

    def keep_up(self, on_change: Callable[[], None], stop: threading.Event) -> None:
        pause = 0.0
        while not stop.wait(pause):
            started = time.monotonic()
            try:
                has_added = bool(self.catch_up().added)
            except (LeadlineError, OSError) as error:  # A full disk, say. The next look tries again.
                has_added, text = False, describe(error) if isinstance(error, OSError) else str(error)
                self.problems = {key: [text] for key in self._seen}
            if has_added:
                on_change()
            pause = PAUSE if has_added else min(60, max(PAUSE, IDLE_SHARE * (time.monotonic() - started)))

    def _catch_up(self, watch: Watch, progress: Progress) -> ImportResult | None:
        known = self._store.get(watch.key) or {}
        if watch.folder in (away := _away(known)):
            return None
        stamps = {}
        for file in files_under(watch.folder):
            with suppress(OSError):  # It went while the folder was listed.
                stamps[file] = stamp_of(file)
        if stamps == (seen := self._seen.setdefault(watch.key, {Path(): ""})):
            return None
        importer = Importer(self._library, watch.collection, progress)
        importer.add_found([file for file in stamps if stamps[file] != seen.get(file)])
        held = {holding.address for holding in self._library.catalogue.holdings([watch.collection.id])}
        paths = {address: path for address in held if (path := local_path(address)) and watch.folder in path.parents}
        gone = [
            a for a, path in paths.items() if path not in stamps and _is_gone(path) and away.isdisjoint(path.parents)
        ]
        if watch.folder not in _away(known):  # It may have been unmounted meanwhile.
            importer.let_go(gone)
            kept = {str(folder): known[str(folder)] for folder in away}
            self._store.put({watch.key: _mounts(watch.folder, list(stamps)) | kept})
            self._seen[watch.key] = stamps
        return importer.finish()


def _identity(folder: Path) -> list[int]:
    status = folder.stat()
    return [status.st_dev, status.st_ino]


def _mounts(folder: Path, files: list[Path]) -> Mounts:
    within = {
        parent for own in {file.parent for file in files} for parent in (own, *own.parents) if folder in parent.parents
    }
    return {str(each): _identity(each) for each in [folder, *filter(os.path.ismount, within)]}


def _away(mounts: Mounts) -> set[Path]:
    """An unmounted drive leaves nothing, or an empty folder that is another one than it was."""
    away = set()
    for name, identity in mounts.items():
        try:
            is_away = _identity(Path(name)) != identity and not any(Path(name).iterdir())
        except OSError:
            is_away = True
        away |= {Path(name)} if is_away else set()
    return away


def _is_gone(file: Path) -> bool:
    """Not merely out of reach."""
    try:
        file.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
