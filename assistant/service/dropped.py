"""Files that were dropped on a question. Each lot is a collection of its own, which no other question searches."""

import secrets
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import unquote

from assistant.errors import NotFound
from assistant.language.translation import Message
from assistant.models.cache import Progress
from assistant.run.types import Options
from assistant.search.importing import ImportResult
from assistant.search.stamps import digest_in
from assistant.service.workspace import Workspace
from storage.catalogue import Collection, Holding

SPARED_FOR = timedelta(hours=1)  # A lot that no run reads may be about to be asked.
GONE = Message("The dropped files are no longer there. Drop them again.")


class Dropped:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._catalogue = workspace, workspace.library.catalogue

    def open_lot(self, name: str = "") -> str:
        """That lot if it is there, and else a new one."""
        if name not in self._lots():
            name = f"{_name_at(datetime.now(UTC))} {secrets.token_hex(3)}"
            self._catalogue.ensure_collection(name, "dropped")
        return name

    def add(self, lot: str, uploads: Sequence[Path], progress: Progress) -> ImportResult:
        return self._workspace.add(list(map(str, uploads)), lot, progress, uploaded=True, keep_both=True)

    def confine(self, options: Options, lot: str) -> Options:
        if not (documents := tuple(dict.fromkeys(held.document for held in self._holdings(lot)))):
            raise NotFound(GONE)
        return options.model_copy(update={"sources": ("library",), "collections": (lot,), "documents": documents})

    def files(self, lot: str) -> dict[str, list[int]]:
        """Each file's documents, by its name."""
        files: dict[str, list[int]] = {}
        for held in self._holdings(lot):
            files.setdefault(_file_name(held.address), []).append(held.document)
        return files

    def remove(self, lot: str, file_name: str) -> None:
        if documents := self.files(lot).get(file_name):
            self._workspace.delete_documents(list(dict.fromkeys(documents)))

    def lot_of(self, options: Options) -> str:
        lots = self._lots() if options.documents else {}
        return next((name for name in options.collections or () if name in lots), "")

    def is_next_to_index(self, lot: str) -> bool:
        """Whether it lacks vectors, and nothing else does."""
        waiting, found = {document.collection for document in self._catalogue.without_vectors()}, self._lots().get(lot)
        return bool(found and waiting == {found.id})

    def keep(self, lot: str, collection: str) -> ImportResult:
        """Adds its files to a collection. The lot stays for the runs that read it."""
        if not (holdings := self._holdings(lot)):
            raise NotFound(GONE)
        stamps, originals = self._catalogue.stamps(holdings[0].collection), self._workspace.library.originals
        (uploads := self._workspace.home / "uploads").mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=uploads) as folder:
            for address in {held.address for held in holdings}:
                if not (original := originals.path(digest_in(stamps[address]))):
                    raise NotFound(GONE)
                shutil.copy(original, Path(folder, _file_name(address)))
            copies = sorted(map(str, Path(folder).iterdir()))
            return self._workspace.add(copies, collection, uploaded=True, keep_both=True)

    def old(self) -> set[str]:
        return {name for name in self._lots() if name < _name_at(datetime.now(UTC) - SPARED_FOR)}

    def erase(self, names: Iterable[str]) -> None:
        """Of these collections, those that are lots."""
        for name in self._lots().keys() & names:
            self._workspace.delete_documents(collection=name)

    def _lots(self) -> dict[str, Collection]:
        return {each.name: each for each in self._catalogue.collections() if each.kind == "dropped"}

    def _holdings(self, lot: str) -> list[Holding]:
        return self._catalogue.holdings([found.id]) if (found := self._lots().get(lot)) else []


def _name_at(moment: datetime) -> str:
    """Names sort by age."""
    return f"dropped {moment:%Y-%m-%d %H:%M}"


def _file_name(address: str) -> str:
    return unquote(address.rpartition("/")[2])
