"""What the steps of one run share."""

import threading
from collections.abc import Generator, Sequence
from functools import cached_property
from typing import Protocol, TypeAlias, TypeVar

from assistant.models.adapters import Adapter, Adapters, Mixture
from assistant.models.bounded import BoundedModel
from assistant.models.interface import Meter
from assistant.models.loading import LoadedModel
from assistant.run.events import Event
from assistant.run.gate import Gate
from assistant.run.state import RunState
from assistant.run.tuning import STANDARD
from assistant.run.types import Claim, Quote
from assistant.search.evidence import Evidence
from assistant.search.rating import Rater
from assistant.search.reader import Reader
from assistant.search.resources import SearchResources
from assistant.steps.clock import Clock
from assistant.steps.transcript import Transcript
from assistant.trust.checking import Checker, premise
from storage.key_values import KeyValueStore

Outcome = TypeVar("Outcome")
# A step yields events and returns its outcome. Each event is in the state by the time the step goes on.
Step: TypeAlias = Generator[Event, None, Outcome]


class Resources(SearchResources, Protocol):
    """What a run needs of a user's workspace."""

    adapters: Adapters
    ratings: KeyValueStore
    public_ratings: KeyValueStore

    def language_model(self) -> LoadedModel: ...


class Research:
    """The language model is reached only when asked for: checking a text does without it."""

    def __init__(
        self, workspace: Resources, state: RunState, earlier: list[RunState], meter: Meter, hurry: threading.Event
    ) -> None:
        self.settings = settings = workspace.settings
        self.tuning = tuning = workspace.language_model().tuning if state.needs_language_model else STANDARD
        self.budget = tuning.budget
        self.embedder = workspace.embedder()
        self._language_model = workspace.language_model
        self._meter, self._adapters = meter, workspace.adapters
        self.state = state
        self.earlier = earlier  # The runs that this one follows up, oldest first.
        self.hurry = hurry  # "Write it now".
        self.doubt = 0.0  # The model's, in the last sentence that failed.
        self.common_words = set[str]()  # With which the model has begun a clause. A name has its capital here.
        self.stems = dict[str, str]()  # With which each of a report's answers begins.
        self.clock = Clock(meter)
        self.rater = Rater(
            state, workspace.ratings.everything(), settings.credibility_threshold, workspace.public_ratings.everything()
        )
        self.evidence = Evidence(workspace, state, earlier, self.rater, tuning, meter.stop)
        self.reader = Reader(workspace, state, self.evidence, tuning)
        self.checker = Checker(workspace.models.entailer(), settings.claim_threshold, meter.stop, tuning)

    @cached_property
    def model(self) -> BoundedModel:
        return BoundedModel(self._language_model().model, self._meter)

    @cached_property
    def transcript(self) -> Transcript:
        adapters = self.adapters[0]
        is_trained = any(adapter.kind == "search" for adapter in adapters)
        return Transcript(
            self.state,
            self.model,
            self.budget,
            lambda: self._mixture(adapters),
            is_trained or self._language_model().is_searcher,
        )

    @cached_property
    def adapters(self) -> tuple[list[Adapter], list[str]]:
        """Those in use, and why others are not."""
        loaded = self._language_model()
        return ([], []) if loaded.is_searcher else self._adapters.usable(loaded.original)

    def collection_adapters(self) -> Mixture:
        """For the writer. A searcher's adapter has learnt only the transcript."""
        return self._mixture([each for each in self.adapters[0] if each.kind == "collection"])

    @cached_property
    def gate(self) -> Gate:
        learnt = (adapter.gate.scaled(adapter.strength) for adapter in self.adapters[0] if adapter.gate)
        return self._language_model().gate or next(learnt, Gate())

    def _mixture(self, adapters: Sequence[Adapter]) -> Mixture:
        return self._adapters.mixture(adapters, self.state, self.gate, self.doubt)

    def premise(self, quote: Quote) -> str:
        return premise(quote, self.state.sources[quote.source])

    def check(self, text: str, quotes: Sequence[Quote], is_own: bool = False) -> Claim:
        return self.checker.check(text, list(filter(self.state.is_usable, quotes)), self.state.sources, is_own)
