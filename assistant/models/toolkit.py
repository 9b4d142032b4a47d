"""The models of one process, each loaded when it is first needed and then kept."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from assistant.language.translation import Message
from assistant.models.cache import Progress, silent
from assistant.models.encoders import CHECKER, RANKER, Embedder, Entailer, Ranker
from assistant.models.loading import LoadedModel, load_model
from assistant.models.server import ServerModel
from assistant.run.tuning import SHORT_CONTEXT, STANDARD

Model = TypeVar("Model")


class Toolkit:
    def __init__(self) -> None:
        self._loaded: dict[str, tuple[str | None, Any]] = {}
        self._locks = {role: threading.Lock() for role in ("language", "embedding", "ranking", "checking")}

    def language_model(self, name: str | None, progress: Progress = silent) -> LoadedModel:
        return self._get("language", name, progress, lambda: load_model(name, progress))

    def served_model(
        self, url: str, name: str | None, key: str | None, context: int | None, progress: Progress
    ) -> LoadedModel:
        def connect() -> LoadedModel:
            model = ServerModel(url, name, key, context, progress)
            is_roomy = model.capabilities.context >= STANDARD.budget.context
            return LoadedModel(model, STANDARD if is_roomy else SHORT_CONTEXT, model.warning)

        return self._get("language", f"{url} {name} {key} {context}", progress, connect)

    def embedder(self, name: str, progress: Progress = silent) -> Embedder:
        return self._get("embedding", name, progress, lambda: Embedder(name, progress))

    def ranker(self, progress: Progress = silent) -> Ranker:
        return self._get("ranking", RANKER, progress, lambda: Ranker(RANKER, progress))

    def entailer(self, progress: Progress = silent) -> Entailer:
        return self._get("checking", CHECKER, progress, lambda: Entailer(progress))

    def _get(self, role: str, name: str | None, progress: Progress, load: Callable[[], Model]) -> Model:
        while not self._locks[role].acquire(timeout=0.3):  # Another thread is loading it; Stop must still be heard.
            progress(Message("Waiting for the models to be ready"), None)
        try:
            if role not in self._loaded or self._loaded[role][0] != name:
                self._loaded.pop(role, None)  # Frees the old one first.
                self._loaded[role] = (name, load())
            return self._loaded[role][1]
        finally:
            self._locks[role].release()
