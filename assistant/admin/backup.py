"""Packs a home into one file, and unpacks it on another computer."""

import os
import sqlite3
import tempfile
import time
import zlib
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from filelock import FileLock

from assistant.errors import LeadlineError
from assistant.files import atomic_write
from storage.database import FILE_NAME, Database

FOLDERS = ("library", "traces", "adapters")  # Each has a lock of its name, which its writers hold.


def back_up(home: Path, target: Path) -> None:
    """Safe while Leadline runs. A file that is already there is replaced only by a whole one."""
    with atomic_write(target) as partial:
        with ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for each in [home, *(file.parent for file in sorted(home.glob(f"visitors/*/{FILE_NAME}")))]:
                if each == home or not each.suffix:  # One with an ending has expired.
                    _pack(archive, each, home)
        partial.chmod(0o600)


def _pack(archive: ZipFile, home: Path, root: Path) -> None:
    with ExitStack() as held:
        for name in FOLDERS:
            held.enter_context(FileLock(home / f"{name}.lock"))
        copy = Path(held.enter_context(tempfile.TemporaryDirectory(dir=root))) / FILE_NAME
        with Database(home).reading() as connection, closing(sqlite3.connect(copy)) as snapshot:
            connection.backup(snapshot)
            # On another computer, a run's process id would mean some other program.
            snapshot.execute("UPDATE runs SET status = 'interrupted' WHERE status = 'running'")
            snapshot.commit()
        archive.write(copy, (home / FILE_NAME).relative_to(root))
        for path in [*home.glob("seen"), *(path for name in FOLDERS for path in (home / name).rglob("*"))]:
            if path.parent.name != "prefixes":  # Large, and of use on this computer alone.
                archive.write(path, path.relative_to(root))


def restore(file: Path, home: Path) -> None:
    """Only into a home that holds nothing yet, and only once all of the backup has been read. It removes nothing."""
    if is_in_use(home):
        raise LeadlineError(f"{home} already holds data. Move it away, or set LEADLINE_HOME to a new folder.")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        try:
            with ZipFile(file) as archive:
                archive.getinfo(FILE_NAME)
                archive.extractall(scratch)  # Which keeps every name inside the folder.
                for seen in Path(scratch).glob("visitors/*/seen"):  # Its time says when that visitor's data expires.
                    moment = time.mktime((*archive.getinfo(seen.relative_to(scratch).as_posix()).date_time, 0, 0, -1))
                    os.utime(seen, (moment, moment))
        except (BadZipFile, KeyError, zlib.error, EOFError) as error:
            raise LeadlineError(f"{file} is damaged, or was not made by `leadline backup`.") from error
        try:
            Database(Path(scratch))
        except LeadlineError as error:
            raise LeadlineError(str(error).replace(scratch, str(file))) from error
        parts = [path for path in sorted(Path(scratch).iterdir()) if path.name != FILE_NAME]
        for place in (home / part.name for part in parts):
            if place.is_symlink() or place.is_file() or any(place.glob("*")):
                raise LeadlineError(f"{place} is in the way. Move it away, or set LEADLINE_HOME to a new folder.")
        for part in parts:
            with suppress(FileNotFoundError):
                (home / part.name).rmdir()
            part.rename(home / part.name)
        # The catalogue comes last, so that no kill leaves one that lists what is not there.
        Path(scratch, FILE_NAME).replace(home / FILE_NAME)


def is_in_use(home: Path) -> bool:
    """Merely having been opened, as by `doctor`, does not count."""
    if not (home / FILE_NAME).exists():
        return False
    with Database(home).reading() as connection:
        has_rows = connection.execute(
            "SELECT 1 FROM runs UNION SELECT 1 FROM documents UNION SELECT 1 FROM entries"
        ).fetchone()
    return bool(has_rows) or any(any((home / name).glob("*")) for name in ("traces", "adapters", "visitors"))
