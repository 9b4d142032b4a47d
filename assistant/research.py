"""What the steps of one run share."""

import threading
from collections.abc import Generator, Sequence
from functools import cached_property
from typing import TypeAlias, TypeVar

from assistant.adapters import Adapter, Mixture
from assistant.events import Event
from assistant.models.interface import Meter
from assistant.models.presets import Budget
from assistant.report.clock import Clock
from assistant.search.evidence import Evidence
from assistant.search.reader import Reader
from assistant.slots import Slots
from assistant.state import RunState
from assistant.steps.transcript import Transcript
from assistant.trust.checking import Checker, premise
from assistant.trust.credibility import Rater
from assistant.values import Claim, Quote
from assistant.workspace import Workspace

Outcome = TypeVar("Outcome")
# A step yields events and returns its outcome. Each event is in the state by the time the step goes on.
Step: TypeAlias = Generator[Event, None, Outcome]


class Research:
    """The language model is reached only when asked for: checking a text does without it."""

    def __init__(
        self, workspace: Workspace, state: RunState, earlier: list[RunState], meter: Meter, hurry: threading.Event
    ) -> None:
        self.settings = settings = workspace.settings
        self.embedder = workspace.embedder()
        self._language_model = workspace.language_model
        self._meter, self._adapters = meter, workspace.adapters
        self.state = state
        self.earlier = earlier  # The runs that this one follows up, oldest first.
        self.hurry = hurry  # "Write it now".
        self.clock = Clock(meter)
        self.rater = Rater(state, workspace.ratings.everything(), settings.credibility_threshold)
        self.evidence = Evidence(workspace, state, earlier, self.rater, meter.stop)
        self.reader = Reader(workspace, state, self.evidence)
        self.checker = Checker(workspace.models.entailer(), settings.claim_threshold, meter.stop, titled=True)

    @cached_property
    def budget(self) -> Budget:
        return self._language_model().budget

    @cached_property
    def slots(self) -> Slots:
        return Slots(self._language_model().model, self._meter)

    @cached_property
    def transcript(self) -> Transcript:
        adapters = self.adapters[0]
        is_trained = any(adapter.kind == "search" for adapter in adapters)
        return Transcript(
            self.state,
            self.slots,
            self.budget,
            lambda: self._adapters.mixture(adapters, self.state),
            is_trained or self._language_model().is_searcher,
        )

    @cached_property
    def adapters(self) -> tuple[list[Adapter], list[str]]:
        """Those in use, and why others are not."""
        loaded = self._language_model()
        return ([], []) if loaded.is_searcher else self._adapters.usable(loaded.original)

    def collection_adapters(self) -> Mixture:
        """For the writer. A searcher's adapter has learnt only the transcript."""
        return self._adapters.mixture([each for each in self.adapters[0] if each.kind == "collection"], self.state)

    def premise(self, quote: Quote) -> str:
        return premise(quote, self.state.sources[quote.source])

    def check(self, text: str, quotes: Sequence[Quote]) -> Claim:
        return self.checker.check(text, list(filter(self.state.is_usable, quotes)), self.state.sources)
