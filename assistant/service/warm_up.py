"""Loads the models and reads their instructions before the first question."""

from assistant.language.identification import language_of
from assistant.models.interface import Meter
from assistant.service.workspace import Workspace
from assistant.steps import understand
from assistant.steps.transcript import wording_for
from assistant.steps.write_examples import task_for


def warm_up(workspace: Workspace, meter: Meter | None = None) -> None:
    """Does beforehand what would delay the first question."""
    language_of("Ready?")
    workspace.embedder()
    workspace.models.ranker()
    workspace.models.entailer()
    workspace.memory.similar("Ready?")
    workspace.search("Ready?", None, 1)
    if not workspace.settings.server_url:
        language = workspace.settings.language or "en"
        first = [wording_for(language).task("value"), task_for("value", language), understand.SPLIT]
        for task in [*first, understand.FORM]:
            workspace.language_model().model.weigh(task.prompt(""), ["yes", "no"], meter or Meter())
