"""Before and after: the questions that are held back, and how each stage of a training does on them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from assistant.errors import LeadlineError
from assistant.reading.question_files import Asked
from assistant.training.scoring import paired_difference

HELD_BACK = 0.2
MOST_HELD_BACK = 200
FEWEST_QUESTIONS = 5


@dataclass(frozen=True)
class Comparison:
    scores: dict[str, list[float]]  # For each stage, one for each held-back question.
    searches: dict[str, float]
    plot: Path | None = None

    @property
    def best(self) -> str:
        """Of the stages after the first, which is the untrained. The later wins a tie."""
        return max(reversed(list(self.scores)[1:]), key=lambda stage: mean(self.scores[stage]))

    @property
    def is_better(self) -> bool:
        return mean(self.scores[self.best]) > mean(next(iter(self.scores.values())))

    def gain(self, stage: str, over: str) -> str:
        return "{:+.2f} (95%: {:+.2f} to {:+.2f})".format(*paired_difference(self.scores[stage], self.scores[over]))


def held_apart(questions: Sequence[Asked], held_back: Sequence[Asked] | None) -> tuple[list[Asked], list[Asked]]:
    """Those to learn from, and those to measure on."""
    answered = list({asked.question: asked for asked in questions if asked.answers}.values())
    random.Random(0).shuffle(answered)
    count = min(MOST_HELD_BACK, max(1, round(HELD_BACK * len(answered))))
    measured = answered[:count] if held_back is None else [asked for asked in held_back if asked.answers]
    unseen = {asked.question for asked in measured}
    learnt = [asked for asked in answered if asked.question not in unseen]
    if len(answered) < FEWEST_QUESTIONS or not learnt or not measured:
        raise LeadlineError(
            f'Training needs {FEWEST_QUESTIONS} or more questions with an "answer", and others to measure on.'
        )
    return learnt, measured
