"""From what the user named to a loaded language model."""

import hashlib
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from assistant.models import download, gguf_files
from assistant.models.building import building, convert_apart
from assistant.models.cache import Progress, available_memory, cache_folder
from assistant.models.interface import LanguageModel
from assistant.models.names import require_language_model
from assistant.models.presets import PRESETS, Preset, original_of, tuning_for
from assistant.run.gate import Gate
from assistant.run.tuning import STANDARD, Tuning
from assistant.system import user_path


@dataclass(frozen=True)
class LoadedModel:
    model: LanguageModel
    tuning: Tuning
    warning: str = ""
    original: str = ""  # The weights that it was made from; empty where it can take no adapter.
    is_searcher: bool = False  # It has learnt the loop, or is learning it, and is shown no worked examples.
    gate: Gate | None = None  # One that a training tries, in place of the user's.


def load_model(choice: str | None, progress: Progress) -> LoadedModel:
    """Loads the named model, or with none named the default, for which a smaller preset may stand in."""
    from assistant.models.llama import LlamaModel

    name, warning = choice or "default", ""
    try:
        path = find_gguf(name, progress)
    except download.ModelUnavailable as error:
        if choice:
            raise
        try:
            name, path = _stand_in(progress)
        except download.ModelUnavailable:
            raise error from None  # The user has never heard of the stand-ins.
        warning = Message("The default 4B model could not be had, so the weaker “{}” model stands in. {}", name, error)
    if download.is_hub_name(name) and not Path(name).exists() and (bits := gguf_files.bits_of(path.name)) < 4:
        warning = (
            f"{path.name} has only {bits} bits a weight, and will write poorly. "
            f"Delete {path.parent} to look for a better file, or name one."
        )
    progress(Message("Loading the language model"), None)
    tuning = tuning_for(name)
    shown_name = name if name in PRESETS or download.is_hub_name(name) else Path(name).name
    return LoadedModel(LlamaModel(path, shown_name, tuning.budget.context), tuning, warning, original_of(name))


def _stand_in(progress: Progress) -> tuple[str, Path]:
    if available_memory() >= PRESETS["medium"].memory:
        with suppress(download.ModelUnavailable):  # Offline, `small` may be here already.
            return "medium", find_gguf("medium", progress)
    return "small", find_gguf("small", progress)


def find_gguf(name: str, progress: Progress) -> Path:
    if cached := cached_gguf(name):
        return cached
    local = user_path(name)
    if name in PRESETS:
        return _fetch(PRESETS[name], progress)
    if local.is_dir():
        return _convert(local, _converted_folder(local), "Q4_K_M", local.name, progress)
    require_language_model(name)
    files = download.list_files(name, progress)
    return _fetch(Preset(name, STANDARD, file=gguf_files.best_of(files)), progress, files)


def cached_gguf(name: str) -> Path | None:
    """The model's file if it is already on this computer, found without the network."""
    local = user_path(name)
    if preset := PRESETS.get(name):
        candidates = [download.download_folder(preset.repo) / preset.file if preset.file else _converted(preset)]
    elif local.exists():
        candidates = [_converted_folder(local) if local.is_dir() else local]
    elif download.is_hub_name(name):
        folder = download.download_folder(name)
        best = gguf_files.best_of([file.relative_to(folder).as_posix() for file in folder.rglob("*.gguf")])
        candidates = [_converted(Preset(name, STANDARD)), *([folder / best] if best else [])]
    else:
        candidates = []
    return next((path for path in candidates if path.is_file()), None)


def _fetch(preset: Preset, progress: Progress, sizes: Mapping[str, int] = {}) -> Path:
    from assistant.models import to_gguf

    if preset.file:
        return download.download_gguf(preset.repo, preset.file, progress, sizes)
    weights = download.download_weights(preset.repo, progress, to_gguf.check_convertible)
    gguf = _convert(weights, _converted(preset), preset.quantisation, preset.repo, progress)
    shutil.rmtree(download.download_folder(preset.repo), ignore_errors=True)
    return gguf


def _converted(preset: Preset) -> Path:
    return cache_folder("gguf") / f"{preset.repo.replace('/', '--')}.{preset.quantisation}.gguf"


def _converted_folder(folder: Path) -> Path:
    """Named after the weights' state, so that a model trained further is converted again."""
    state = [(str(file.resolve()), file.stat().st_mtime_ns) for file in sorted(folder.glob("*.safetensors"))]
    return cache_folder("gguf") / f"{hashlib.sha256(repr(state).encode()).hexdigest()[:16]}.gguf"


def _convert(weights: Path, target: Path, quantisation: str, label: str, progress: Progress) -> Path:
    from assistant.models import to_gguf

    with building(target, label, progress) as scratch:
        if scratch:
            to_gguf.check_convertible(weights)
            if not any(weights.glob("*.safetensors")):
                raise LeadlineError(f"{label} holds no .safetensors file. Name a GGUF of the model instead.")
            convert_apart(to_gguf.__name__, weights, scratch, quantisation, label, progress)
    return target
