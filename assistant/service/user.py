"""One user of a running app: their workspace, their runs and their indexer."""

from assistant.models.cache import Progress
from assistant.search.indexer import Indexer
from assistant.service.preparation import Preparation
from assistant.service.runs import Runs
from assistant.service.worker import Worker
from assistant.service.workspace import Workspace


class User:
    def __init__(self, workspace: Workspace, worker: Worker, preparation: Preparation) -> None:
        self.workspace = workspace
        self._preparation = preparation
        self.runs = Runs(workspace, worker)
        self.indexer = Indexer(self._index)
        if workspace.library.catalogue.without_vectors():
            self.indexer.wake()

    def _index(self, progress: Progress) -> None:
        self._preparation.wait_for_embedder(progress)
        self.workspace.index(progress)
