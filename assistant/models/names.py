"""Whether a name that the user gave is that of a model. Only `download_size` asks the hub."""

from pathlib import Path

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from assistant.models import download, gguf_files
from assistant.models.cache import Progress, silent
from assistant.models.presets import PRESETS
from assistant.system import user_path


def require_language_model(name: str) -> None:
    if name not in PRESETS and not (_is_gguf(path := user_path(name)) or _has_weights(path) or is_on_the_hub(name)):
        raise LeadlineError(
            Message(
                "There is no model “{}”. Name a preset ({}), a GGUF file, a folder of safetensors "
                "or a hub name such as owner/model.",
                name,
                ", ".join(PRESETS),
            )
        )


def require_encoder(name: str) -> None:
    if not ((Path(name).is_dir() and any(Path(name).glob("*.json"))) or is_on_the_hub(name)):
        raise LeadlineError(
            Message("There is no embedding model “{}”. Give its folder, or a hub name such as owner/model.", name)
        )


def is_on_the_hub(name: str) -> bool:
    """Going by the name alone."""
    return download.is_hub_name(name) and not name.lower().endswith(".gguf") and not Path(name).exists()


def download_size(name: str, is_encoder: bool, progress: Progress = silent) -> int:
    """In bytes; 0 for a model in a folder, and where a mirror does not say. Refuses what holds no model."""
    preset = None if is_encoder else PRESETS.get(name)
    if not (preset or is_on_the_hub(name)):
        return 0
    files = download.list_files(preset.repo if preset else name, progress)
    if gguf := preset.file if preset else None if is_encoder else gguf_files.best_of(files):
        return sum(files.get(part, 0) for part in gguf_files.parts_of(gguf))
    weights = download.weights_among(files)
    if not any(file.endswith(".safetensors") for file in weights):
        raise LeadlineError(Message("{} holds no weights that Leadline can read. Name another model.", name))
    return sum(weights.values())


def _is_gguf(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(4) == b"GGUF"
    except (OSError, ValueError):
        return False


def _has_weights(folder: Path) -> bool:
    return folder.is_dir() and any(folder.glob("*.safetensors"))
