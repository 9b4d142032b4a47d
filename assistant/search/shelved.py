"""A document as it lies in a library: its stored text, and the file that it was read from."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

from assistant.language.addresses import local_path
from assistant.language.translation import Message
from assistant.reading.document import Block
from assistant.search.library import Library
from assistant.search.stamps import digest_in, is_unchanged
from storage.catalogue import Collection, StoredDocument


@dataclass(frozen=True)
class OriginalFile:
    """`path` is set only if the file is as it was when it was read. Otherwise `trouble` may say why not."""

    path: Path | None = None
    name: str = ""
    trouble: str = ""


@dataclass
class Shelved:
    library: Library
    document: StoredDocument  # With the id and the address by which this user knows it.
    collection: Collection

    @property
    def is_lent(self) -> bool:
        return self.document.id < 0

    @cached_property
    def passages(self) -> list[Block]:
        return [Block(each.text, each.page, each.place) for each in self.library.read(abs(self.document.id))]

    @cached_property
    def original(self) -> OriginalFile:
        """Any copy will do."""
        files = [self._file(*origin) for origin in self.library.catalogue.origins_of(abs(self.document.id))]
        return next((file for file in files if file.path), files[0] if files else OriginalFile())

    @property
    def pdf(self) -> Path | None:
        if not self.original.path:
            return None
        with self.original.path.open("rb") as file:
            is_pdf = b"%PDF-" in file.read(1024)
        return self.original.path if is_pdf and self.passages and self.passages[0].page else None

    def _file(self, address: str, stamp: str) -> OriginalFile:
        name = unquote(urlsplit(address).path).rpartition("/")[2] or "document"
        if digest := digest_in(stamp):
            if kept := self.library.originals.path(digest):
                return OriginalFile(kept, name)
            return OriginalFile(trouble=Message("Only the text of {} was kept. Add it again to keep the file.", name))
        if not stamp or not (path := local_path(address)):
            return OriginalFile()
        try:
            if is_unchanged(path, stamp):
                return OriginalFile(path, name)
        except OSError:
            return OriginalFile(trouble=Message("{} has been moved or deleted. This is the stored text.", name))
        return OriginalFile(trouble=Message("{} has changed since it was read. This is the stored text.", name))
