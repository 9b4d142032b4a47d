"""A file that only takes up room. Deleting has to write before it frees anything, so on a full disk this gives way."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SIZE = 8_000_000


class Reserve:
    def __init__(self, home: Path) -> None:
        self._file = home / "leadline.reserve"

    def fill(self) -> None:
        """Only where there is room to spare."""
        with suppress(OSError):
            if self._size() < SIZE and shutil.disk_usage(self._file.parent).free > 2 * SIZE:
                self._write(SIZE)

    @contextmanager
    def released(self) -> Iterator[None]:
        """Takes its room back afterwards, as far as it can, for the next deletion."""
        size = self._size()
        self._file.unlink(missing_ok=True)
        try:
            yield
        finally:
            with suppress(OSError):
                self._write(size)
            self.fill()

    def _size(self) -> int:
        try:
            return self._file.stat().st_size
        except FileNotFoundError:
            return 0

    def _write(self, size: int) -> None:
        self._file.write_bytes(os.urandom(size))  # Zeros would take no room on a disk that compresses.
