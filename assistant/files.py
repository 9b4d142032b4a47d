"""Writing a file so that no reader and no crash ever meets half of it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_write(target: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the target's place only if the block ends without an error."""
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
