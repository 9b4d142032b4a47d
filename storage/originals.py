"""The files behind uploaded and downloaded documents, each kept once under the digest of its bytes."""

import shutil
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Original:
    digest: str
    content: Path | bytes


class Originals:
    """Those who write must hold the library's lock."""

    def __init__(self, folder: Path, uploads: Path) -> None:
        self._folder, self._uploads = folder, uploads.resolve()

    def path(self, digest: str) -> Path | None:
        return file if (file := self._folder / digest).is_file() else None

    def room_for(self, original: Original) -> int:
        """The bytes by which keeping it makes the home grow."""
        content = original.content
        if self.path(original.digest):
            return 0
        if isinstance(content, bytes):
            return len(content)
        return 0 if self._is_waiting(content) else content.stat().st_size

    def keep(self, original: Original) -> None:
        if self.path(original.digest):
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        content, partial = original.content, self._folder / "partial"
        if isinstance(content, bytes):
            partial.write_bytes(content)
        elif self._is_waiting(content):  # A copy would count twice toward a visitor's storage.
            shutil.move(content, partial)
        else:
            shutil.copyfile(content, partial)
        partial.replace(self._folder / original.digest)

    def digests(self) -> set[str]:
        return {file.name for file in self._folder.glob("*")}

    def erase(self, digests: Collection[str]) -> None:
        for digest in digests:
            (self._folder / digest).unlink(missing_ok=True)

    def _is_waiting(self, file: Path) -> bool:
        return file.resolve().is_relative_to(self._uploads)
