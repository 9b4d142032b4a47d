"""Questions about the fictional sample collection, for a first run and for the self-test."""

from dataclasses import dataclass

from assistant.run.types import SAMPLE, Depth, Options


@dataclass(frozen=True)
class Example:
    question: str
    expected: str = ""  # What a right answer contains. Only the self-test reads it.
    depth: Depth = "quick"

    @property
    def options(self) -> Options:
        return Options(depth=self.depth, sources=("library",), collections=(SAMPLE,))


EXAMPLES = (
    Example("Where was the designer of Skarrow Light born?", "Torsby Fell"),
    Example("Which is taller, Gannet Rock Light or Skarrow Light?", "Skarrow"),
    Example("Why have wading birds declined in Sele Bay?", "mudflat"),
    Example("What has the tidal barrage changed on Vellmoor?", depth="deep"),
    Example("雾津灯塔的设计者出生在哪里？", "白苇镇"),
)
