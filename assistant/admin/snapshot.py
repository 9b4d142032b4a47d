"""Keeps a home whole where the only lasting storage is a mounted bucket, which databases cannot safely live on."""

import threading
from contextlib import suppress
from pathlib import Path

import psutil

from assistant.admin.backup import back_up, is_in_use, restore

REMOTE_SYSTEMS = ("fuse", "nfs", "cifs", "smb")


class Snapshot:
    """A backup that is restored into an empty home, and renewed when the home has changed."""

    def __init__(self, home: Path, file: Path) -> None:
        self._home, self._file = home, file
        self._lock = threading.Lock()
        self._saved: set[tuple[Path, int]] = set()
        if file.exists() and not is_in_use(home):
            restore(file, home)

    def save(self) -> None:
        with self._lock:
            if (files := self._files()) != self._saved:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                back_up(self._home, self._file)
                self._saved = files

    def _files(self) -> set[tuple[Path, int]]:
        found = set()
        for path in self._home.rglob("*"):
            with suppress(FileNotFoundError):  # A library may be compacting.
                if path.suffix != ".lock" and path != self._file and path.is_file():
                    found.add((path, path.stat().st_mtime_ns))
        return found


def storage_warning(home: Path) -> str | None:
    mounts = [mount for mount in psutil.disk_partitions(all=True) if home.resolve().is_relative_to(mount.mountpoint)]
    nearest = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    if not nearest or not nearest.fstype.startswith(REMOTE_SYSTEMS) or nearest.fstype == "fuseblk":  # A local disk.
        return None
    return (
        f"{home} is on mounted storage ({nearest.fstype}), where a restart can damage the library and the history. "
        f"Keep LEADLINE_HOME on the local disk, and set LEADLINE_SNAPSHOT to a file in {nearest.mountpoint}."
    )
