"""The user's documents: storing, indexing and deleting them."""

import hashlib
import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from assistant.errors import DiskError, LeadlineError
from assistant.language.addresses import local_path
from assistant.language.periods import stated_period
from assistant.language.rows import Row
from assistant.language.text import tidy
from assistant.language.translation import Message
from assistant.models.cache import Progress
from assistant.models.encoders import Embedder
from assistant.reading.document import Document, table_in
from assistant.search.stamps import digest_in
from storage.catalogue import Catalogue, Collection, Description, StoredDocument
from storage.database import Database
from storage.originals import Original, Originals

if TYPE_CHECKING:
    from storage.passages import PassageStore, StoredPassage

DEFAULT_COLLECTION = "documents"
EMBED_AT_ONCE = 512  # Passages, between two writes.
OPENING = 1500  # Characters, in which a document says which period it covers.


@dataclass(frozen=True)
class Origin:
    """A file or a page as it was just read."""

    address: str
    stamp: str
    file_name: str | None
    documents: list[Document]
    is_upload: bool = False
    original: Original | None = None  # Of a file that lies nowhere else on this computer.


class Library:
    def __init__(
        self, database: Database, owner: str, embedder: Callable[[], Embedder], check_room: Callable[[int], None]
    ) -> None:
        self._check_room = check_room
        self.catalogue = Catalogue(database, owner)
        self._owner = owner
        self._folder = database.home / "library"
        self.originals = Originals(self._folder / "originals", database.home / "uploads")
        self.embedder = embedder
        self._lock = FileLock(database.home / "library.lock")
        self._embedding_lock = FileLock(database.home / "embedding.lock")

    @cached_property
    def passages(self) -> "PassageStore":
        from storage.passages import PassageStore

        if (self._folder / "ready").exists():
            return PassageStore(self._folder)
        with self._lock:  # The first opening makes the tables.
            store = PassageStore(self._folder)
            (self._folder / "ready").touch()
            return store

    def choose(self, names: Sequence[str] | None) -> list[Collection]:
        """The named collections, or all but the sample and those of dropped files."""
        if names is None:
            return [each for each in self.catalogue.collections() if each.kind not in ("sample", "dropped")]
        return [self.catalogue.collection(name) for name in names]

    def read(self, document: int) -> list["StoredPassage"]:
        self.require([document])
        return self.passages.of_documents([document])

    def store(self, collection: Collection, origins: Sequence[Origin]) -> int:
        """Makes the origins' documents findable by keyword, all or none, and says how many were new."""
        from storage.passages import PASSAGES_PER_DOCUMENT, StoredPassage

        digests = [[_digest(document) for document in origin.documents] for origin in origins]
        with self._writing():
            known = self.catalogue.by_digest(collection.id, (digest for row in digests for digest in row))
            fresh = {}
            for origin, row in zip(origins, digests, strict=True):
                for document, digest in zip(origin.documents, row, strict=True):
                    if digest not in known and digest not in fresh:
                        pieces = document.passages()
                        fresh[digest] = (_describe(origin, document, digest, len(pieces)), pieces)
            # A small file can unpack to much text. Its index and vectors take several times as much again.
            length = sum(len(piece.text) for _, pieces in fresh.values() for piece in pieces)
            originals = [origin.original for origin in origins if origin.original]
            self._check_room(5 * length + sum(map(self.originals.room_for, originals)))
            for original in originals:
                self.originals.keep(original)
            new_ids = self.catalogue.reserve(collection.id, [description for description, _ in fresh.values()])
            rows = []
            for number, (description, pieces) in zip(new_ids, fresh.values(), strict=True):
                for key, piece in enumerate(pieces, number * PASSAGES_PER_DOCUMENT):
                    heading = " · ".join(dict.fromkeys(filter(None, [description.title, piece.place])))
                    body = f"{heading}\n{piece.text}"
                    rows.append(StoredPassage(key, self._owner, collection.id, piece.page, piece.place, heading, body))
            self.passages.add(rows)
            ids = {digest: document.id for digest, document in known.items()} | dict(zip(fresh, new_ids, strict=True))
            held = [[ids[digest] for digest in row] for row in digests]
            read = [
                pair
                for origin, row in zip(origins, held, strict=True)
                for pair in zip(row, origin.documents, strict=True)
            ]
            # A file of one's own is not rated by its signs.
            signs = {
                n: each.signs.model_dump_json(exclude_defaults=True) for n, each in read if each.signs and each.url
            }
            self.catalogue.note("signs", signs)
            self.catalogue.note("periods", {n: period for n, each in read if (period := _period(each))})
            holders = [(origin.address, origin.stamp, row) for origin, row in zip(origins, held, strict=True)]
            moved = [(document.url, document.id) for document in known.values() if _has_moved(document)]
            self.catalogue.commit(collection.id, holders, moved)
        return len(fresh)

    def is_fully_indexed(self) -> bool:
        if not any(collection.documents for collection in self.catalogue.collections()):
            return True
        return not self.catalogue.without_vectors() and self.passages.embedder == self.embedder().name

    def fill_vectors(self, progress: Progress, stop: threading.Event | None = None) -> None:
        """Embeds what lacks vectors: new documents, or every one after a change of embedding model."""
        with self._embedding_lock:
            if self.is_fully_indexed():
                return
            embedder = self.embedder()
            with self._writing():
                if self.passages.embedder != embedder.name:
                    self.catalogue.set_vectors("missing")
                    self.passages.start_vectors(embedder.name, embedder.embed(["dimensions"]).shape[1])
                waiting = self.catalogue.without_vectors()
                self.passages.remove_vectors([document.id for document in waiting if document.vectors == "writing"])
            total, done = sum(document.passages for document in waiting), 0
            for ids in _groups(waiting):
                self.catalogue.set_vectors("writing", ids)
                passages = self.passages.of_documents(ids)
                for start in range(0, len(passages), 2 * EMBED_AT_ONCE):
                    progress(Message("Indexing by meaning: {} of {} passages", f"{done:,}", f"{total:,}"), done / total)
                    part = passages[start : start + 2 * EMBED_AT_ONCE]
                    vectors = embedder.embed(list(map(_gist, part)), stop=stop)
                    with self._lock:
                        present = self.catalogue.by_id(ids)  # Some may have been deleted meanwhile.
                        kept = [n for n, passage in enumerate(part) if passage.document in present]
                        self.passages.add_vectors([part[n] for n in kept], vectors[kept])
                        self.passages.compact(only_if_behind=True)
                    done += len(part)
                self.catalogue.set_vectors("written", ids)
            self.compact()

    def compact(self) -> None:
        with self._writing():
            self.passages.compact()

    def delete(self, documents: Sequence[int] = (), collection: Collection | None = None) -> None:
        """Removes documents, or a whole collection, and erases their text and their originals from the library."""
        self.require(documents)
        with self._lock:  # Before any sweep, which may be what fails for want of room.
            self.catalogue.mark_deleted(documents, collection.id if collection else None)
        with self._writing():
            # Vectors can be made again, so they give way to the rewriting.
            if self._lacking() and not self._lacking(without_vectors=True):
                self.catalogue.set_vectors("missing")
                self.passages.discard_vectors()
        if lacking := self._lacking():
            raise DiskError(
                Message(
                    "That is deleted from the library, but the disk is too full to erase its text. Delete "
                    "more, or free {} MB; a later change to the library erases it.",
                    f"{math.ceil(lacking / 1000000.0):,}",
                )
            )

    def require(self, ids: Sequence[int]) -> list[StoredDocument]:
        documents = self.catalogue.by_id(ids)
        if unknown := set(ids) - documents.keys():
            raise LeadlineError(f"There is no document {min(unknown)}. `leadline library list NAME` gives the ids.")
        return list(documents.values())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Holds the lock, and clears away both what a killed writer left and what this one retires."""
        try:
            with self._lock:
                self._sweep()
                yield
                self._sweep()
        except (OSError, RuntimeError) as error:
            raise DiskError(
                f"The library in {self._folder} could not be written ({error}). Check the disk's free space; "
                "what was stored before is intact."
            ) from error

    def _lacking(self, without_vectors: bool = False) -> int:
        """The bytes that are missing to erase what was deleted."""
        if "deleted" not in self.catalogue.leftovers().values():
            return 0
        return self.passages.lacking_to_erase(self.catalogue.share_kept(), without_vectors)

    def _sweep(self) -> None:
        # Deleting a document wipes its file's stamp, so a file of many documents goes with the first of them.
        if kept := self.originals.digests():
            self.originals.erase(kept - set(map(digest_in, self.catalogue.every_stamp())))
        if leftovers := self.catalogue.leftovers():
            self.passages.remove(list(leftovers))
            if "deleted" in leftovers.values():
                if self._lacking():
                    return
                self.passages.erase_removed()
            self.catalogue.forget(leftovers)


def upload_address(name: str, namesakes: int = 0) -> str:
    """An upload's own path is temporary, so it is known by its name, and by how many of that name came before it."""
    return Path("/", str(namesakes or ""), name).absolute().as_uri()


def _has_moved(document: StoredDocument) -> bool:
    if not document.file_name or not (path := local_path(document.url)):
        return False
    is_upload = len(path.parts) <= 2 + path.parent.name.isdecimal()
    return not is_upload and not os.path.exists(path)  # noqa: PTH110 (Path.exists raises where it may not look.)


def _period(document: Document) -> str:
    opening = (block.text[:OPENING] for block in document.blocks[:30])
    return "" if document.url else stated_period(" ".join([document.title, *opening])[:OPENING])


def _gist(passage: "StoredPassage") -> str:
    """What is embedded. A table's figures and repeated headings would drown its labels."""
    if not (table := table_in(passage.text)):
        return passage.body
    rows = list(map(Row.of, table[1]))
    headings = dict.fromkeys(entry.heading for row in rows for entry in row.entries)
    return "\n".join([passage.heading, table[0], *(row.label for row in rows), ", ".join(headings)])


def _digest(document: Document) -> str:
    tables = {block.table for block in document.blocks} - {None}
    content = (
        document.title,
        document.url,
        document.author,
        document.published,
        document.blocks,
        *sorted(map(str, tables)),
    )
    return hashlib.sha256(repr(content).encode(errors="replace")).hexdigest()


def _describe(origin: Origin, document: Document, digest: str, passages: int) -> Description:
    return Description(
        digest=digest,
        title=tidy(document.title or (origin.file_name or "").rsplit(".", 1)[0] or origin.address)[:300],
        url=document.url or origin.address,
        file_name=None if document.url else origin.file_name,
        author=document.author,
        published=document.published.isoformat() if document.published else None,
        retracted=document.retracted,
        passages=passages,
    )


def _groups(documents: Sequence[StoredDocument]) -> Iterator[list[int]]:
    group: list[int] = []
    size = 0
    for document in documents:
        group.append(document.id)
        size += document.passages
        if size >= EMBED_AT_ONCE or document is documents[-1]:
            yield group
            group, size = [], 0
