"""Fetches the models that are missing, in the background, and says how far that has come."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from assistant.errors import LeadlineError, Stopped, describe, halt_if
from assistant.language.translation import Message
from assistant.models import speed
from assistant.models.cache import Progress
from assistant.models.download import ModelUnavailable
from assistant.models.encoders import CHECKER, ENGLISH_CHECKER, RANKER, encoder_folder, fetch_encoder
from assistant.models.interface import Meter
from assistant.models.loading import cached_gguf
from assistant.models.names import download_size, require_encoder, require_language_model
from assistant.models.waiting import HEED_SECONDS, wait_for
from assistant.service.warm_up import warm_up
from assistant.service.workspace import Workspace


@dataclass
class Need:
    """A model that was missing."""

    purpose: Message
    name: str
    fetch: Callable[[Progress], object]
    is_encoder: bool = True
    size: int = 0  # Of its download, in bytes, if that is known.
    was_fetched: bool = False  # Or another has stood in for it.

    @property
    def is_met(self) -> bool:
        """A run or a command may have fetched it meanwhile."""
        return self.was_fetched or bool(
            encoder_folder(self.name).exists() if self.is_encoder else cached_gguf(self.name)
        )


class Attempt:
    """One go at the missing models, until they are there, it fails, or it is stopped."""

    def __init__(self, needs: list[Need]) -> None:
        self.needs = needs
        self.meter = Meter()
        self.current: Need | None = None
        self.doing: tuple[str, float | None] = (Message("Starting"), None)
        self.error = ""

    @property
    def is_stopped(self) -> bool:
        return self.meter.stop.is_set()

    def report(self, text: str, fraction: float | None) -> None:
        halt_if(self.meter.stop)
        self.doing = (text, fraction)


class Preparation:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.attempt = Attempt([])
        self.advice: speed.Advice | None = None
        self._advised_on: set[str] = set()

    @property
    def is_complete(self) -> bool:
        return all(need.is_met for need in self.attempt.needs)

    @property
    def awaits_embedder(self) -> bool:
        return self._awaits(self._workspace.settings.embedder)

    @property
    def awaits_ranker(self) -> bool:
        return self._awaits(RANKER)

    def _awaits(self, name: str) -> bool:
        return any(need.name == name and not need.is_met for need in self.attempt.needs)

    def begin(self, after: float = 0) -> None:
        """Takes the place of an earlier attempt, whose downloads are resumed if they are still needed."""
        self.stop()
        sizes = {need.name: need.size for need in self.attempt.needs}
        needs = [need for need in self._needs() if need.name in sizes or not need.is_met]
        for need in needs:
            need.size = sizes.get(need.name, 0)
        self.attempt = Attempt(needs)
        if self.advice and self.advice.model != (self._workspace.settings.model or "default"):
            self.advice = None
        threading.Thread(target=self._work, args=(self.attempt, after), daemon=True).start()

    def stop(self) -> None:
        self.attempt.meter.stop.set()

    def wait_for_embedder(self, progress: Progress) -> None:
        """For work that should not take up a download that the user has stopped."""
        while self.awaits_embedder:
            progress(Message("Documents can be found by keyword. Search by meaning waits for its model."), None)
            time.sleep(HEED_SECONDS)

    def _needs(self) -> list[Need]:
        """The embedder comes first, for the library. The language model comes last, so that it can be changed."""

        def encoder(purpose: Message, name: str, kind: str) -> Need:
            return Need(purpose, name, lambda progress: fetch_encoder(name, kind, progress))

        settings = self._workspace.settings
        writer = Need(
            Message("Thinking and writing"), settings.model or "default", self._workspace.language_model, False
        )
        return [
            encoder(Message("Search by meaning"), settings.embedder, "embedder"),
            encoder(Message("Ranking passages"), RANKER, "classifier"),
            encoder(Message("Checking English"), ENGLISH_CHECKER, "classifier"),
            encoder(Message("Checking other languages"), CHECKER, "classifier"),
            *([] if settings.server_url else [writer]),
        ]

    def _work(self, attempt: Attempt, after: float) -> None:
        try:
            attempt.meter.stop.wait(after)
            missing = [need for need in attempt.needs if not need.is_met]
            for need in missing:
                self._look_into(need, attempt)
            for need in missing:
                attempt.current = need
                attempt.report(Message("Starting"), None)
                need.fetch(attempt.report)
                need.was_fetched = True
            halt_if(attempt.meter.stop)
            warm_up(self._workspace, attempt.meter)
        except Stopped:
            pass
        except (LeadlineError, OSError) as error:
            attempt.error = describe(error) if isinstance(error, OSError) else str(error)
            logging.getLogger(__name__).warning("%s", attempt.error)
        except Exception as error:  # The page would otherwise show a download that never ends.
            attempt.error = repr(error)
            logging.getLogger(__name__).exception("The models could not be made ready")

    def _look_into(self, need: Need, attempt: Attempt) -> None:
        """A wrong name is refused, and a slow computer is noticed, before gigabytes have been fetched."""
        (require_encoder if need.is_encoder else require_language_model)(need.name)
        # Someone who has a large model already knows how fast it is.
        if need.name in speed.LARGE.keys() - self._advised_on and not any(map(cached_gguf, speed.LARGE)):
            self.advice = wait_for(
                lambda: speed.advice_on(need.name),
                lambda: attempt.report(Message("Measuring this computer's speed"), None),
            )
            self._advised_on.add(need.name)
        # The default model has stand-ins, and the hub client's own cache may hold the weights.
        with suppress(ModelUnavailable):
            need.size = need.size or download_size(need.name, need.is_encoder, attempt.report)
