"""The folder of downloaded and converted models, which all homes share."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
import psutil
from filelock import FileLock

from assistant.errors import LeadlineError
from assistant.language.translation import Message

# Told what is being done and how much of it is done, where that is known. It may raise to cancel the work.
Progress = Callable[[str, float | None], None]


def silent(_text: str, _fraction: float | None) -> None:
    """The progress report of a caller that shows none."""


def cache_folder(*parts: str) -> Path:
    folder = Path(os.environ.get("LEADLINE_CACHE") or platformdirs.user_cache_path("leadline"), *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def physical_cores() -> int:
    """Physical cores, less any that CPU affinity or a container's quota withholds."""
    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = min(cores, len(os.sched_getaffinity(0)))
    quota_file = Path("/sys/fs/cgroup/cpu.max")
    if quota_file.exists():
        quota, period = quota_file.read_text().split()
        if quota != "max":
            cores = min(cores, round(int(quota) / int(period)))
    return max(1, cores)


def available_memory() -> int:
    """In bytes, within a container's limit if there is one."""
    limit_file, free = Path("/sys/fs/cgroup/memory.max"), psutil.virtual_memory().available
    if limit_file.exists() and (limit := limit_file.read_text().strip()).isdecimal():
        return min(free, int(limit) - psutil.Process().memory_info().rss)
    return free


@contextmanager
def building(target: Path) -> Iterator[Path | None]:
    """Yields a scratch path that becomes `target` only on success, or None if another process built it first."""
    scratch_folder = target.with_name(target.name + ".building")
    with FileLock(f"{target}.lock"):
        if target.exists():
            yield None
            return
        shutil.rmtree(scratch_folder, ignore_errors=True)
        scratch_folder.mkdir()
        try:
            yield scratch_folder / target.name
            (scratch_folder / target.name).replace(target)
        finally:
            shutil.rmtree(scratch_folder, ignore_errors=True)


def convert_apart(module: str, arguments: list[str], label: str, progress: Progress) -> None:
    """Runs a converter in its own process, which can be cancelled and takes its gigabytes with it."""
    log = Path(arguments[1]).with_name("conversion.log")
    command = [sys.executable, "-m", module, *arguments]
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdout=output, stderr=output, cwd=Path(__file__).parents[2]) as process,
    ):
        try:
            while True:
                progress(Message("Converting {} (only once; this can take a few minutes)", label), None)
                try:
                    process.wait(timeout=0.5)
                    break
                except subprocess.TimeoutExpired:
                    continue
        finally:
            process.kill()
    if process.returncode:
        lines = log.read_text(errors="replace").strip().splitlines() or ["the converter was killed; is memory short?"]
        raise LeadlineError(f"{label} could not be converted: {lines[-1]}")
