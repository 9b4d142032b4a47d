"""The user's trained adapters: what each is for, whether it fits the model, and how strongly it is mixed in."""

import hashlib
import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock
from pydantic import BaseModel

from assistant.errors import LeadlineError, NotFound
from assistant.files import atomic_write
from assistant.language.translation import MESSAGES, Message, Translatable, for_storage
from assistant.run.gate import Gate, probability
from assistant.run.state import RunState
from storage.catalogue import Catalogue
from storage.key_values import KeyValueStore

STRONGEST = 2.0
STEPS = 4  # Shares are rounded to quarters, since each new mixture costs a fresh reading of the prompt.
PROMPTS = 2  # The version of the transcript that a searcher learns. Raise it when its wording or layout changes.
GATE = "gate:library"  # The name of the one gate.
Mixture = tuple[tuple[Path, float], ...]


class Adapter(BaseModel):
    name: str
    kind: Literal["search", "collection", "gate"]
    original: str  # The weights that it was trained on.
    collection: str = ""
    contents: str = ""  # A digest of the collection as it was trained on, or of the adapters that a gate mixes.
    is_on: bool = True
    strength: float = 1.0
    outcome: Translatable = ""  # What training measured.
    prompts: int = 1  # The version that it was trained on.
    accepted_prompts: int = 1  # The version under which the user last switched it on.
    gate: Gate | None = None  # Which has no file.

    @property
    def is_outdated(self) -> bool:
        """A collection's adapter has learnt passages, and none of the loop's prompts."""
        return self.kind == "search" and self.prompts != PROMPTS


class Adapters:
    def __init__(self, home: Path, store: KeyValueStore, catalogue: Catalogue) -> None:
        self._folder, self._store, self._catalogue = home / "adapters", store, catalogue
        self._training = home / "training"
        self._lock = FileLock(home / "adapters.lock")

    def everything(self) -> list[Adapter]:
        return [_restored(stored) for _, stored in sorted(self._store.everything().items())]

    def require(self, name: str) -> Adapter:
        if not (stored := self._store.get(name)):
            raise NotFound(f"There is no adapter “{name}”. `leadline adapters list` gives the names.")
        return _restored(stored)

    def file_of(self, name: str) -> Path:
        return self._folder / f"{_digest(name)}.gguf"

    def work_folder(self, name: str) -> Path:
        """For checkpoints, and whatever else lets a training carry on."""
        return self._training / _digest(name)

    def contents_of(self, collection: str) -> str:
        documents = self._catalogue.documents(self._catalogue.collection(collection).id)
        return _digest(json.dumps(sorted(document.digest for document in documents)))

    def collections_learnt(self) -> str:
        learnt = [(each.name, each.original, each.contents) for each in self.everything() if each.kind == "collection"]
        return _digest(json.dumps(learnt))

    def is_stale(self, adapter: Adapter) -> bool:
        if adapter.kind == "gate":
            return adapter.contents != self.collections_learnt()
        return adapter.kind == "collection" and adapter.contents != self.contents_of(adapter.collection)

    def install(self, adapter: Adapter, file: Path | None = None) -> None:
        with self._lock:
            self._folder.mkdir(exist_ok=True)
            if file:
                with atomic_write(self.file_of(adapter.name)) as partial:
                    shutil.copyfile(file, partial)
            self._save(adapter)

    def change(self, name: str, original: str, is_on: bool | None = None, strength: float | None = None) -> None:
        """`original` is that of the model in use."""
        adapter = self.require(name)
        if is_on and (reason := misfit(adapter, original)):
            raise LeadlineError(reason)
        if strength is not None and not 0 <= strength <= STRONGEST:
            raise LeadlineError(Message("An adapter's strength must be from 0 to {}.", f"{STRONGEST:g}"))
        changes = {"is_on": is_on, "strength": strength, "accepted_prompts": PROMPTS if is_on else None}
        self._save(adapter.model_copy(update={key: value for key, value in changes.items() if value is not None}))

    def delete(self, name: str) -> None:
        with self._lock:
            self._store.remove(name)
            self.file_of(name).unlink(missing_ok=True)
            for folder in (self.work_folder(name), self._folder / "prefixes"):
                shutil.rmtree(folder, ignore_errors=True)

    def usable(self, original: str) -> tuple[list[Adapter], list[str]]:
        """Those that are on and can be used, and why the others that are on cannot."""
        usable, reasons = [], []
        for adapter in (adapter for adapter in self.everything() if adapter.is_on and adapter.strength):
            if reason := misfit(adapter, original):
                reasons.append(reason)
            elif adapter.gate and self.is_stale(adapter):
                reasons.append(Message("The gate is left out: the collections' adapters have changed. Train it again."))
            elif self.is_stale(adapter):
                reasons.append(
                    Message("The adapter “{}” is left out: its collection has changed. Train it again.", adapter.name)
                )
            elif adapter.is_outdated and adapter.accepted_prompts != PROMPTS:
                reasons.append(
                    Message(
                        "The adapter “{}” is left out: it was trained on an earlier release's prompts. "
                        "Train it again, or switch it off and on to use it as it is.",
                        adapter.name,
                    )
                )
            else:
                usable.append(adapter)
        return usable, reasons

    def mixture(self, usable: Sequence[Adapter], state: RunState, gate: Gate, doubt: float) -> Mixture:
        """The searcher, and each collection's adapter by its share of the relevance that the run has retrieved."""
        retrieved = defaultdict[str | None, list[float]](list)
        for quote in (quote for round_ in state.chain() for quote in round_.shown):
            retrieved[state.sources[quote.source].collection].append(probability(quote.relevance))
        total = sum(map(sum, retrieved.values())) or 1

        def weight(adapter: Adapter) -> float:
            if adapter.kind != "collection":
                return adapter.kind == "search"
            own = retrieved[adapter.collection]
            return round(STEPS * gate.weight(adapter.collection, sum(own) / total, max(own, default=0), doubt)) / STEPS

        return tuple((self.file_of(a.name), min(STRONGEST, a.strength * weight(a))) for a in usable if weight(a))

    def _save(self, adapter: Adapter) -> None:
        """Two searchers would pull against each other, so switching one on switches the others off."""
        rivals = [other for other in self.everything() if adapter.is_on and other.kind == adapter.kind == "search"]
        changed = [*(other.model_copy(update={"is_on": False}) for other in rivals), adapter]
        self._store.put({each.name: for_storage(each) for each in changed})


def name_for_collection(collection: str) -> str:
    return f"collection:{collection}"


def misfit(adapter: Adapter, original: str) -> str | None:
    if not original:
        return f"The adapter “{adapter.name}” cannot be used with a model server. Load it into the server instead."
    if adapter.original != original:
        return Message(
            "The adapter “{}” was trained on {}, so it cannot be used with {}.",
            adapter.name,
            adapter.original,
            original,
        )
    return None


def _restored(stored: dict[str, Any]) -> Adapter:
    return Adapter.model_validate(stored, context=stored.get(MESSAGES))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
