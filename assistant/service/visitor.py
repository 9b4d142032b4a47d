"""A visitor's home on a hosted app. It is a folder of its own, so no query can stray into another's data."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from assistant.errors import LeadlineError, NotFound, OverLimit
from assistant.language.text import tidy
from assistant.language.translation import Message
from assistant.models.cache import Progress, silent
from assistant.run.types import SAMPLE
from assistant.search.importing import ImportResult
from assistant.search.lookup import Hit, spread
from assistant.search.ranking import fuse
from assistant.search.shelved import Shelved
from assistant.service.workspace import Workspace
from assistant.settings import VISITORS_MAY_SET, Hosting, Settings, load_settings
from storage.catalogue import Collection, Holding, StoredDocument

MEGABYTE = 1_000_000
Part = tuple[list[str] | None, list[int]]  # Collections, and documents.


class VisitorWorkspace(Workspace):
    """Each home numbers its documents from 1, so here the host's go by the negatives of their ids."""

    def __init__(self, home: Path, host: Workspace, limits: Hosting) -> None:
        self._host, self._limits = host, limits
        self.largest_upload = int(limits.upload_mb * MEGABYTE)
        super().__init__(home, host.models, host.reserve)
        self.public_ratings = host.public_ratings

    def _with_saved(self, changes: Mapping[str, Any]) -> Settings:
        if refused := changes.keys() - VISITORS_MAY_SET:
            raise LeadlineError(f"Only the host can set {min(refused)}.")
        return load_settings({**self._host.settings.model_dump(), **self._saved.everything(), **changes})

    def room(self) -> float:
        used = -self.database.spare_bytes()
        for path in self.home.rglob("*"):
            with suppress(FileNotFoundError):  # The library may be compacting.
                used += path.stat().st_size if path.is_file() else 0
        return self._limits.storage_mb * MEGABYTE - used

    def check_room(self, more_bytes: int = 0) -> None:
        if more_bytes > self.room():
            raise OverLimit(
                Message("You may store {} MB here. Delete documents or runs first.", f"{self._limits.storage_mb:g}")
            )

    def check_may_run(self, unfinished: int) -> None:
        if unfinished >= self._limits.waiting_runs:
            raise OverLimit(
                Message("You may have {} runs waiting. Let one finish, or stop it.", self._limits.waiting_runs)
            )
        self.check_room()

    def add(
        self,
        items: Sequence[str],
        collection: str,
        progress: Progress = silent,
        uploaded: bool = False,
        keep_both: bool = False,
    ) -> ImportResult:
        if not uploaded and not all(item.lower().startswith(("http://", "https://")) for item in items):
            raise LeadlineError(Message("This app cannot read your folders. Upload the files, or give a web address."))
        if tidy(collection) in self._limits.offered:
            raise LeadlineError(f"“{collection}” is the host's collection, and is read-only. Choose another name.")
        return super().add(items, collection, progress, uploaded, keep_both)

    def watch(self, folders: Sequence[str], collection: str, progress: Progress = silent) -> ImportResult:
        raise LeadlineError(Message("This app cannot read your folders. Upload the files, or give a web address."))

    def outdated(self, collection: Collection) -> list[Path]:
        return []

    def collections(self, names: Sequence[str] | None) -> list[Collection]:
        own, offered = self._divide(names)
        return super().collections(own) + self._host.collections(offered)

    def holdings(self, names: Sequence[str] | None) -> list[Holding]:
        own, offered = self._divide(names)
        return super().holdings(own) + [
            replace(
                held,
                document=-held.document,
                collection=-held.collection,
                address=_pathless(held.address, held.document),
                url=_pathless(held.url, held.document),
            )
            for held in self._host.holdings(offered)
        ]

    def find(self, query: str, names: Sequence[str] | None, limit: int, documents: Sequence[int] = ()) -> list[Hit]:
        (own, mine), (offered, theirs) = self._confine(names, documents)
        lent = list(map(_lent, self._host.find(query, offered, limit, theirs)))
        return fuse([super().find(query, own, limit, mine), lent])[:limit]

    def read(self, names: Sequence[str] | None, documents: Sequence[int] = (), most: int = 2000) -> list[Hit]:
        (own, mine), (offered, theirs) = self._confine(names, documents)
        hits = [*super().read(own, mine, most), *map(_lent, self._host.read(offered, theirs, most))]
        groups = [list(group) for _, group in groupby(hits, lambda hit: hit.document.id)]
        picked = spread(list(map(len, groups)), most)
        return [group[n] for group, positions in zip(groups, picked, strict=True) for n in positions]

    def shelved(self, document: int) -> Shelved:
        if document < 0 and (lent := self._lend([self._host.shelved(-document)])):
            return lent[0]
        return super().shelved(document)

    def shelved_as(self, url: str, title: str) -> list[Shelved]:
        theirs = self._host.shelved_as(url, title)
        if numbered := re.match(r"file:///(\d{1,15})/", url):
            with suppress(NotFound):
                theirs.insert(0, self._host.shelved(int(numbered[1])))
        return [*super().shelved_as(url, title), *self._lend(theirs)]

    def _lend(self, theirs: Sequence[Shelved]) -> list[Shelved]:
        offered = (*self._limits.offered, SAMPLE)
        return [replace(each, document=_as_lent(each.document)) for each in theirs if each.collection.name in offered]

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

    def _confine(self, names: Sequence[str] | None, documents: Sequence[int]) -> tuple[Part, Part]:
        """What to search in the visitor's home and in the host's. One that holds none of `documents` is left out."""
        own, offered = self._divide(names)
        mine, theirs = [n for n in documents if n > 0], [-n for n in documents if n < 0]
        return (own if mine or not documents else [], mine), (offered if theirs or not documents else [], theirs)


def _lent(hit: Hit) -> Hit:
    return replace(hit, document=_as_lent(hit.document))


def _as_lent(document: StoredDocument) -> StoredDocument:
    return replace(document, id=-document.id, url=_pathless(document.url, document.id))


def _pathless(url: str, document: int) -> str:
    """Where the host keeps a file is none of a visitor's business."""
    return f"file:///{document}/{url.rpartition('/')[2]}" if url.startswith("file:") else url
