"""What the engine needs of a language model."""

import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol


@dataclass(frozen=True)
class Capabilities:
    context: int  # Tokens of prompt and reply together.
    probabilities: bool  # Whether `weigh` works; without it, choices are read from written text.


@dataclass(frozen=True)
class Prompt:
    """A chat whose last reply has been begun. Every field is plain text: none can hold a control token."""

    system: str
    examples: tuple[tuple[str, str], ...]  # Fixed requests with their replies; a back end may cache up to here.
    request: str
    reply: str = ""
    precedents: tuple[tuple[str, str], ...] = ()  # Further examples that are the user's, and so are never cached.
    adapters: tuple[tuple[Path, float], ...] = ()  # LoRA files to apply, each with its strength.


class Piece(NamedTuple):
    text: str
    probability: float = 1.0  # Also where the back end cannot tell.


@dataclass
class Meter:
    """One run's stop flag, and the tokens spent on it."""

    stop: threading.Event = field(default_factory=threading.Event)
    prompt_tokens: int = 0  # Really evaluated, not served from a cache.
    generated_tokens: int = 0


class LanguageModel(Protocol):
    name: str
    capabilities: Capabilities

    def count(self, text: str | Prompt) -> int:
        """Its length in tokens."""

    def stream(self, prompt: Prompt, limit: int, meter: Meter) -> Generator[Piece, None, None]:
        """Continues the reply by at most `limit` tokens. Raises Stopped soon after the meter's flag is set."""

    def weigh(self, prompt: Prompt, options: Sequence[str], meter: Meter) -> list[float]:
        """The probability that the reply goes on with each option, among the options.

        An option counts as far as the token that tells it from the others, so a long one is at no disadvantage.
        """
