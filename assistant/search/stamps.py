"""A stamp says what a file was like when it was read: by its size and time, or by its digest if it is kept."""

from pathlib import Path

READERS = "r4"  # Ends each stamp. It changes with a release that reads files better, so that they can be read again.
PARTLY = "partly "  # Opens the stamp of a file that is to be read again, perhaps with OCR turned on.
DIGEST_LENGTH = 64


def stamp_of(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns} {READERS}"


def stamp_of_kept(digest: str) -> str:
    return f"{digest} {READERS}"


def digest_in(stamp: str) -> str:
    """Empty for a file that was read where it lies."""
    first = stamp.removeprefix(PARTLY).partition(" ")[0]
    return first if len(first) == DIGEST_LENGTH else ""


def is_unchanged(file: Path, stamp: str) -> bool:
    return stamp.removeprefix(PARTLY).split()[:2] == stamp_of(file).split()[:2]
