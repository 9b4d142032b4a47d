"""Guessing ahead: much of a reply is copied from its prompt, and several guessed tokens are verified at once."""

from collections import deque
from statistics import median

DRAFT = 3  # With the token before them, a batch of four, which the CPU kernels are made for.
FAIR_TRIAL = 60  # Steps.


def likely_continuation(tokens: list[int]) -> list[int]:
    """What followed the latest earlier occurrence of the last two tokens."""
    for end in range(len(tokens) - DRAFT, 1, -1):
        if tokens[end - 1] == tokens[-1] and tokens[end - 2] == tokens[-2]:
            return tokens[end : end + DRAFT]
    return []


class DraftTimer:
    """Four tokens cost under twice as much as one on some processors, and four times as much on others."""

    def __init__(self) -> None:
        self.guessed_right = 0
        self._guesses = 0
        self._seconds = {guessing: deque[float](maxlen=FAIR_TRIAL) for guessing in (False, True)}

    def spend(self, guessing: bool, seconds: float) -> None:
        self._guesses += guessing
        # Once guessing has ended, the plain steps of a busier hour are not to be held against its old ones.
        if self.guessing_pays() or guessing:
            self._seconds[guessing].append(seconds)

    def guessing_pays(self) -> bool:
        if any(len(steps) < FAIR_TRIAL for steps in self._seconds.values()):
            return True
        tokens_a_step = 1 + self.guessed_right / self._guesses
        return median(self._seconds[True]) < tokens_a_step * median(self._seconds[False])
