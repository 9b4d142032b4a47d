"""Examines what a user has entered as settings, before any of it is saved."""

from collections.abc import Iterator, Mapping
from typing import Any

from assistant.errors import LeadlineError
from assistant.models.encoders import encoder_folder
from assistant.models.loading import cached_gguf
from assistant.models.names import download_size, is_on_the_hub, require_encoder, require_language_model
from assistant.models.server import ServerModel
from assistant.service.workspace import Workspace
from assistant.settings import Settings, check_typed, validated


def faults_in(changes: Mapping[str, Any], workspace: Workspace) -> Iterator[tuple[str, LeadlineError]]:
    """With the name of each setting that is at fault. The model hub is asked about a model that is not here yet."""
    for name, value in changes.items():
        try:
            if isinstance(value, str):
                check_typed(name, value)
            validated(Settings, {name: value})
            if name == "model" and value:
                _check_model(value, workspace)
            elif name == "embedder":
                check_embedder(value)
        except LeadlineError as error:
            yield name, error


def check_embedder(name: str) -> None:
    if not encoder_folder(name).exists() and name != Settings.model_fields["embedder"].default:
        require_encoder(name)
        download_size(name, is_encoder=True)


def _check_model(name: str, workspace: Workspace) -> None:
    settings = workspace.settings
    if settings.server_url:
        ServerModel(settings.server_url, name, settings.server_key, settings.server_context)
        return
    require_language_model(name)
    if is_on_the_hub(name) and not cached_gguf(name):
        download_size(name, is_encoder=False)
