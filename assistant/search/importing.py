"""Adds files, folders and pages to the library."""

import hashlib
import logging
import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from assistant.errors import LeadlineError, OverLimit, Stopped
from assistant.language.addresses import local_path
from assistant.language.text import shorten, tidy
from assistant.language.translation import Message
from assistant.models.cache import Progress
from assistant.reading import formats
from assistant.reading.document import Unreadable
from assistant.search.fetch import Fetcher
from assistant.search.library import Library, Origin, upload_address
from assistant.search.stamps import PARTLY, READERS, digest_in, stamp_of, stamp_of_kept
from assistant.system import user_path
from storage.catalogue import Collection
from storage.originals import Original

STORE_EVERY_SECONDS = 2
STORE_EVERY_BLOCKS = 20_000


@dataclass
class ImportResult:
    added: int = 0  # Documents.
    unchanged: int = 0
    removed: int = 0  # Files that have left a watched folder.
    ignored: int = 0  # Files in a folder whose kind is not read.
    problems: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)  # Uploads that took the place of an earlier one of their name.
    renamed: list[str] = field(default_factory=list)  # The names given to those that were kept beside it.
    is_over_limit: bool = False  # Some file did not fit in a visitor's storage.

    def notes(self) -> Sequence[str]:
        return [Message("{} replaced the earlier document of that name.", name) for name in self.replaced] + [
            Message("A document of the same name was there, so the new one is {}.", name) for name in self.renamed
        ]

    def summary(self) -> str:
        counts = f"{self.added:,}", f"{self.unchanged:,}"
        if self.ignored:
            return Message("{} added, {} already there, {} of other kinds passed over.", *counts, f"{self.ignored:,}")
        return Message("{} added, {} already there.", *counts)


class Importer:
    """One import. It stores text only; `Library.fill_vectors` follows."""

    def __init__(self, library: Library, collection: Collection, progress: Progress) -> None:
        self.result = ImportResult()
        self._library = library
        self._collection = collection
        self._progress = progress
        self._stamps = library.catalogue.stamps(collection.id)
        self._waiting: list[Origin] = []
        self._renamed: set[str] = set()  # Addresses.
        self._waiting_blocks = 0
        self._stored_at = time.monotonic()

    def add_paths(self, paths: Sequence[Path]) -> None:
        # Unlike Path's, this leaves a name such as ~$report.docx as it is.
        self._add_files([file for path in paths for file in self._files(user_path(path))])

    def add_found(self, files: Sequence[Path]) -> None:
        """Files that were met in a folder, of which those of other kinds are passed over."""
        self._add_files(list(self._wanted(files)))

    def let_go(self, addresses: Sequence[str]) -> None:
        """Of files that are gone. A document stays if a copy still holds it."""
        self._store_waiting()
        if addresses:
            self._library.store(self._collection, [Origin(address, "", None, []) for address in addresses])
            self.result.removed += len(addresses)

    def _add_files(self, files: Sequence[Path]) -> None:
        for file in self._in_turn(files):
            with self._on_its_own(file):
                self._add_file(file, file.name, Path(os.path.realpath(file)).as_uri(), stamp_of(file))

    def add_uploads(self, paths: Sequence[Path], keep_both: bool = False) -> None:
        """One that has the name of an earlier upload replaces it, unless both are to be kept."""
        namesakes, taken = Counter[str](), dict(self._stamps)
        for file in self._in_turn([file for path in paths for file in self._files(path)]):
            with self._on_its_own(file):
                digest = hashlib.sha256(formats.file_bytes(file)).hexdigest()
                stamp = stamp_of_kept(digest)
                if keep_both:
                    names = (f"{file.stem} ({n}){file.suffix}" if n > 1 else file.name for n in count(1))
                    name = next(name for name in names if digest in taken.get(upload_address(name), stamp))
                    address = upload_address(name)
                    self._renamed |= {address} if name != file.name else set()
                else:  # Two of one name in one batch are two documents.
                    name, address = file.name, upload_address(file.name, namesakes[file.name])
                    namesakes[name] += 1
                self._add_file(file, name, address, stamp, Original(digest, file))
                taken[address] = stamp

    def add_page(self, url: str, fetcher: Fetcher) -> None:
        """A web page is kept as its text. Any other file is kept whole as well."""
        self._progress(Message("Reading {}", url), None)
        try:
            document, file = fetcher.fetch_with_file(url)
        except Unreadable as error:
            self.result.problems.append(Message("{} {}.", url, error))
        else:
            original = Original(hashlib.sha256(file).hexdigest(), file) if file else None
            stamp = stamp_of_kept(original.digest) if original else ""
            self._queue(Origin(url, stamp, None, [document], original=original))
            self._store_if_due()

    def finish(self) -> ImportResult:
        self._store_waiting()
        if self.result.added:
            self._library.compact()
        return self.result

    def _files(self, path: Path) -> Iterator[Path]:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises at an overlong name.)
            yield path
            return

        def report(error: OSError) -> None:
            self.result.problems.append(f"{error.filename} cannot be opened ({error.strerror}).")

        files = list(self._wanted(files_under(path, report)))
        yield from files
        if not files:
            self.result.problems.append(f"{path} holds no file of a kind that can be read.")

    def _wanted(self, files: Iterable[Path]) -> Iterator[Path]:
        for file in files:
            is_wanted = False
            with self._on_its_own(file):
                is_wanted = formats.is_worth_reading(file)
                self.result.ignored += not is_wanted
            if is_wanted:
                yield file

    def _in_turn(self, files: Sequence[Path]) -> Iterator[Path]:
        for position, file in enumerate(files):
            self._progress(Message("Reading {}", _shown(file.name)), position / len(files))
            yield file
            self._store_if_due()

    @contextmanager
    def _on_its_own(self, file: Path) -> Iterator[None]:
        """Whatever is wrong with one file, the rest of the batch goes in."""
        try:
            yield
        except Unreadable as error:
            fault = str(error)
        except FileNotFoundError:
            fault = Message("does not exist")
        except OSError as error:
            fault = f"cannot be opened ({error.strerror})"
        except (LeadlineError, Stopped):
            raise
        except Exception as error:  # The readers' libraries raise errors of every kind at a file that is odd.
            logging.getLogger(__name__).debug("Reading failed", exc_info=True)
            fault = f"could not be read ({shorten(tidy(repr(error)), 200)})"
        else:
            return
        self.result.problems.append(Message("{} {}.", _shown(file.name), fault))

    def _add_file(self, file: Path, name: str, address: str, stamp: str, upload: Original | None = None) -> None:
        lacks_original = upload and not self._library.originals.path(upload.digest)
        if self._stamps.get(address) == stamp and not lacks_original:
            self.result.unchanged += 1
            return
        try:
            documents = formats.read(formats.file_bytes(file), file.name)
        except Unreadable as error:
            if address in self._stamps:
                raise Unreadable(f"{error}; its earlier text stays in the library") from error
            raise
        notes = [f"{tidy(file.name)} {note}." for document in documents for note in document.notes]
        self.result.problems += notes[:10]
        if len(notes) > 10:
            self.result.problems.append(f"{tidy(file.name)} has {len(notes) - 10} more such faults.")
        stamp, read = PARTLY + stamp if notes else stamp, [document for document in documents if document.blocks]
        self._queue(Origin(address, stamp, tidy(name), read, bool(upload), upload))

    def _queue(self, origin: Origin) -> None:
        self._waiting.append(origin)
        self._waiting_blocks += sum(len(document.blocks) for document in origin.documents)

    def _store_if_due(self) -> None:
        if self._waiting_blocks > STORE_EVERY_BLOCKS or time.monotonic() - self._stored_at > STORE_EVERY_SECONDS:
            self._store_waiting()

    def _store_waiting(self) -> None:
        if self._waiting:
            self._store(self._waiting)
        self._waiting, self._waiting_blocks, self._stored_at = [], 0, time.monotonic()

    def _store(self, origins: list[Origin]) -> None:
        result = self.result
        try:
            new = self._library.store(self._collection, origins)
        except OverLimit as error:
            if len(origins) > 1:  # Some of them may fit.
                self._store(origins[: len(origins) // 2])
                self._store(origins[len(origins) // 2 :])
            else:
                result.problems.append(
                    Message("{} was not added. {}", origins[0].file_name or origins[0].address, error)
                )
                result.is_over_limit = True
            return
        result.added += new
        result.unchanged += sum(len(origin.documents) for origin in origins) - new
        for origin in origins:
            earlier = self._stamps.get(origin.address, origin.stamp)
            if origin.address in self._renamed:
                result.renamed.append(origin.file_name or "")
            elif origin.is_upload and digest_in(earlier) != digest_in(origin.stamp):
                result.replaced.append(origin.file_name or "")


def files_under(folder: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    """All but the hidden ones, and those that Office makes while a file is open."""
    for parent, subfolders, names in os.walk(folder, onerror=on_error):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "__MACOSX")))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))


def outdated_files(library: Library, collection: Collection) -> list[Path]:
    """Those that an earlier release read, and that are still there."""
    stamps = library.catalogue.stamps(collection.id).items()
    paths = (local_path(address) for address, stamp in stamps if " " in stamp and not stamp.endswith(READERS))
    return [path for path in paths if path and os.path.isfile(path)]  # noqa: PTH113 (Path.is_file may raise.)


def _shown(name: str) -> str:
    return shorten(tidy(name), 200)


def collection_name(spelling: str) -> str:
    name = tidy(spelling)
    if not 0 < len(name) <= 80:
        raise LeadlineError("A collection's name must have between 1 and 80 characters.")
    return name
