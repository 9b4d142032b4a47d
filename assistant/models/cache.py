"""The folder of downloaded and converted models, which all homes share."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs
import psutil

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
