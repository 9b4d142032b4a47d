"""Makes a model's files once, whole or not at all."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from assistant.models.cache import Progress, silent
from assistant.models.waiting import HEED_SECONDS, Pace, in_bytes, locked

TENSOR = re.compile(r"^\[ *(\d+)/ *(\d+)\]", re.M)  # As llama.cpp logs each one that it quantises.


@contextmanager
def building(target: Path, label: str = "", progress: Progress = silent) -> Iterator[Path | None]:
    """Yields a scratch path that becomes `target` only on success, or None if another built it first."""
    scratch_folder = target.with_name(target.name + ".building")
    with locked(target, lambda: progress(Message("Waiting for {} to be downloaded and converted", label), None)):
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


def convert_apart(module: str, weights: Path, target: Path, kind: str, label: str, progress: Progress) -> None:
    """Runs a converter in its own process, which can be cancelled and takes its gigabytes with it."""
    log, pace = target.with_name("conversion.log"), Pace()
    size = in_bytes(sum(file.stat().st_size for file in weights.glob("*.safetensors")))
    command = [sys.executable, "-m", module, str(weights.resolve()), str(target), kind]

    def tell() -> None:
        if not (tensors := TENSOR.findall(log.read_text(errors="replace"))):
            progress(Message("Converting {} ({}). This is done once, and can take a few minutes", label, size), None)
            return
        done, total = map(int, tensors[-1])
        text = Message("Converting {} ({}): part {} of {}", label, size, done, total)
        progress(pace.with_time_left(text, done, total - done), done / total)

    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdout=output, stderr=output, cwd=Path(__file__).parents[2]) as process,
    ):
        try:
            while process.returncode is None:
                tell()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(2 * HEED_SECONDS)
        finally:
            process.kill()
    if process.returncode:
        lines = log.read_text(errors="replace").strip().splitlines() or ["the converter was killed; is memory short?"]
        raise LeadlineError(Message("{} could not be converted: {}", label, lines[-1]))
