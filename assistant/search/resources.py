"""What searching needs of a user's workspace, which lies above it."""

from collections.abc import Sequence
from typing import Protocol

from assistant.models.encoders import Embedder
from assistant.models.toolkit import Toolkit
from assistant.search.lookup import Hit
from assistant.settings import Settings
from storage.catalogue import Collection, Holding
from storage.key_values import KeyValueStore


class SearchResources(Protocol):
    settings: Settings
    models: Toolkit
    web_cache: KeyValueStore

    def embedder(self) -> Embedder: ...

    def collections(self, names: Sequence[str] | None) -> list[Collection]: ...

    def holdings(self, names: Sequence[str] | None) -> list[Holding]: ...

    def find(self, query: str, names: Sequence[str] | None, limit: int, documents: Sequence[int] = ()) -> list[Hit]: ...

    def read(self, names: Sequence[str] | None, documents: Sequence[int] = ()) -> list[Hit]: ...
