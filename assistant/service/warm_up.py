"""Loads the models and reads their instructions before the first question."""

import logging

from assistant.errors import LeadlineError
from assistant.language.identification import language_of
from assistant.models.encoders import CHECKER, ENGLISH_CHECKER, RANKER, encoder_folder
from assistant.models.interface import Meter
from assistant.models.loading import cached_gguf
from assistant.service.workspace import Workspace
from assistant.steps import understand
from assistant.steps.transcript import wording_for
from assistant.steps.write_examples import task_for


def warm_up(workspace: Workspace, may_download: bool = False) -> None:
    """Does beforehand what would delay the first question."""
    settings, models = workspace.settings, workspace.models
    encoders = (settings.embedder, RANKER, CHECKER, ENGLISH_CHECKER)
    try:
        if may_download or all(encoder_folder(name).exists() for name in encoders):
            language_of("Ready?")
            workspace.embedder()
            models.ranker()
            models.entailer()
            workspace.memory.similar("Ready?")
            workspace.search("Ready?", None, 1)
        if not settings.server_url and (may_download or cached_gguf(settings.model or "default")):
            language = settings.language or "en"
            first = [wording_for(language).task("value"), task_for("value", language), understand.SPLIT]
            for task in [*first, understand.FORM]:
                workspace.language_model().model.weigh(task.prompt(""), ["yes", "no"], Meter())
    except LeadlineError as error:  # The first run meets it again, and shows it.
        logging.getLogger(__name__).warning("%s", error)
