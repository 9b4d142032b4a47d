"""A training's folder: what has been done is kept there, so that the same command carries on."""

import hashlib
import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import datasets
import torch
import transformers
from accelerate import PartialState

from assistant.files import atomic_write
from assistant.models.cache import Progress, physical_cores


class Workbench:
    def __init__(self, folder: Path, inputs: object) -> None:
        """Work that was done for other `inputs` is thrown away."""
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        datasets.disable_progress_bars()
        self.folder, self.processes = folder, PartialState(cpu=not torch.cuda.is_available())
        torch.set_num_threads(max(1, physical_cores() // self.processes.num_processes))
        stamp = folder / hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]
        with self.processes.main_process_first():
            if not stamp.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir(parents=True)
                stamp.touch()

    def once(self, key: str, work: Callable[[], Any]) -> Any:
        """The work's result, which must be JSON. It is done only if it has not been."""
        file = self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
        if not file.exists():
            with atomic_write(file) as partial_file:
                partial_file.write_text(json.dumps(work()))
        return json.loads(file.read_text())

    def each(self, keys: list[str], work: Callable[[int], Any], label: str, progress: Progress) -> list[Any]:
        """`once` for each key, by its position. Several processes share the keys out."""
        for n in range(self.processes.process_index, len(keys), self.processes.num_processes):
            progress(f"{label}: {n + 1} of {len(keys)}", n / len(keys))
            self.once(f"{label} {keys[n]}", partial(work, n))
        self.processes.wait_for_everyone()
        return [self.once(f"{label} {key}", partial(work, n)) for n, key in enumerate(keys)]
