"""How long a report will still take, from this computer's speed in this very run."""

import time
from collections.abc import Iterator

from assistant.models.interface import Meter
from assistant.run.events import Estimated

# Work is counted in units of one written and checked sentence.
WRITING_COST = 3.5  # A written token, in read ones.
TOKENS_PER_UNIT = 170  # In read tokens, with the share of searching and checking.
TRUST_IN_FIRST_GUESS = 15  # In units.


class Clock:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._created = self._started = time.monotonic()
        self._first_guess = 0.0
        self._done = self._left = 0.0

    def reset(self) -> None:
        """What came before was no work of the language model's."""
        self._created = time.monotonic()

    def start(self, units: float) -> Iterator[Estimated]:
        """The first call follows planning, whose tokens tell the model's speed."""
        tokens = self._meter.prompt_tokens + WRITING_COST * self._meter.generated_tokens
        if tokens and not self._first_guess:
            self._first_guess = TOKENS_PER_UNIT * (time.monotonic() - self._created) / tokens
        self._started, self._done = time.monotonic(), 0
        yield from self.expect(units)

    def expect(self, units: float) -> Iterator[Estimated]:
        self._left = units
        yield from self.tick(0)

    def tick(self, units: float) -> Iterator[Estimated]:
        self._done, self._left = self._done + units, max(0, self._left - units)
        if self._done and not self._first_guess:  # A run that is carried on has no planning to go by.
            self._first_guess = (time.monotonic() - self._started) / self._done
        if self._first_guess:
            spent = time.monotonic() - self._started + TRUST_IN_FIRST_GUESS * self._first_guess
            yield Estimated(seconds_left=round(self._left * spent / (self._done + TRUST_IN_FIRST_GUESS)))
