"""One user of a running app: their workspace, their runs and their indexer."""

from assistant.search.indexer import Indexer
from assistant.service.runs import Runs
from assistant.service.worker import Worker
from assistant.service.workspace import Workspace


class User:
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self.workspace = workspace
        self.runs = Runs(workspace, worker)
        self.indexer = Indexer(workspace.index)
        self.browser_language = "en"
        if workspace.library.catalogue.without_vectors():
            self.indexer.wake()

    @property
    def language(self) -> str:
        return self.workspace.settings.interface_language or self.browser_language
