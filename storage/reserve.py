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
            if not self._file.exists() and shutil.disk_usage(self._file.parent).free > 2 * SIZE:
                self._file.write_bytes(os.urandom(SIZE))  # Zeros would take no room on a disk that compresses.

    @contextmanager
    def released(self) -> Iterator[None]:
        self._file.unlink(missing_ok=True)
        try:
            yield
        finally:
            self.fill()
