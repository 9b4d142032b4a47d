"""A visitor's home on a hosted app. It is a folder of its own, so no query can stray into another's data."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from assistant.errors import LeadlineError, OverLimit
from assistant.models.cache import Progress, silent
from assistant.search.importing import ImportResult
from assistant.search.library import SAMPLE, Hit
from assistant.search.ranking import fuse
from assistant.settings import VISITORS_MAY_SET, Hosting, Settings, load_settings
from assistant.workspace import Workspace
from storage.catalogue import Collection

MEGABYTE = 1_000_000


class VisitorWorkspace(Workspace):
    def __init__(self, home: Path, host: Workspace, limits: Hosting) -> None:
        self._host, self._limits = host, limits
        self.largest_upload = int(limits.upload_mb * MEGABYTE)
        super().__init__(home, host.models)

    def _with_saved(self, changes: Mapping[str, Any]) -> Settings:
        if refused := changes.keys() - VISITORS_MAY_SET:
            raise LeadlineError(f"Only the host can set {min(refused)}.")
        return load_settings({**self._host.settings.model_dump(), **self._saved.everything(), **changes})

    def check_room(self, more_bytes: int = 0) -> None:
        used = 0
        for path in self.home.rglob("*"):
            with suppress(FileNotFoundError):  # The library may be compacting.
                used += path.stat().st_size if path.is_file() else 0
        if used + more_bytes > self._limits.storage_mb * MEGABYTE:
            raise OverLimit(f"You may store {self._limits.storage_mb:g} MB here. Delete documents or runs first.")

    def check_may_run(self, unfinished: int) -> None:
        if unfinished >= self._limits.waiting_runs:
            raise OverLimit(f"You may have {self._limits.waiting_runs} runs waiting. Let one finish, or stop it.")
        self.check_room()

    def add(
        self, items: Sequence[str], collection: str, progress: Progress = silent, uploaded: bool = False
    ) -> ImportResult:
        if not uploaded and not all(item.lower().startswith(("http://", "https://")) for item in items):
            raise LeadlineError("This app cannot read your folders. Upload the files, or give a web address.")
        if collection.strip() in self._limits.offered:
            raise LeadlineError(f"“{collection}” is the host's collection, and is read-only. Choose another name.")
        return super().add(items, collection, progress, uploaded)

    def collections(self, names: Sequence[str] | None) -> list[Collection]:
        own, offered = self._divide(names)
        return super().collections(own) + self._host.collections(offered)

    def find(self, query: str, names: Sequence[str] | None, limit: int) -> list[Hit]:
        own, offered = self._divide(names)
        return fuse([super().find(query, own, limit), list(map(_pathless, self._host.find(query, offered, limit)))])[
            :limit
        ]

    def prepare_search(self, names: Sequence[str] | None, progress: Progress) -> None:
        own, offered = self._divide(names)
        super().prepare_search(own, progress)
        self._host.prepare_search(offered, progress)

    def _divide(self, names: Sequence[str] | None) -> tuple[list[str] | None, list[str]]:
        """The visitor's own collections among these, and the host's."""
        if names is None:
            return None, self._limits.offered
        offered = [name for name in names if name in (*self._limits.offered, SAMPLE)]
        return [name for name in names if name not in offered], offered


def _pathless(hit: Hit) -> Hit:
    """Where the host keeps a file is none of a visitor's business."""
    document = hit.document
    if not document.url.startswith("file:"):
        return hit
    return replace(hit, document=replace(document, url=f"file:///{document.id}/{document.url.rpartition('/')[2]}"))
