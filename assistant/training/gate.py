"""Learns the gate from how right the answers are, by simultaneous perturbation: the loop has no gradient."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import mean

import numpy as np

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from assistant.models.adapters import GATE, PROMPTS, Adapter
from assistant.models.cache import Progress, silent
from assistant.reading.question_files import Asked
from assistant.run.gate import Gate
from assistant.service.workspace import Workspace
from assistant.training import weights
from assistant.training.comparison import Comparison, held_apart
from assistant.training.episodes import EPISODE, RolloutEnvironment
from assistant.training.estimate import Estimate, Work, estimate
from assistant.training.scoring import score
from assistant.training.workbench import Workbench

PERTURBATION = 0.25
RATE = 0.15
SEARCH_COST = 0.02  # Beside 1 for the right answer.
FIXED, LEARNT = "fixed rule", "gate"


def stepped(vector: np.ndarray, direction: np.ndarray, ahead: float, behind: float) -> np.ndarray:
    """Towards the side that was better rewarded."""
    return np.clip(vector + RATE * (ahead - behind) * direction, -1, 1)


class GateTraining:
    def __init__(
        self, workspace: Workspace, questions: Sequence[Asked], held_back: Sequence[Asked] | None, steps: int
    ) -> None:
        self._workspace, self._steps = workspace, steps
        self._questions, self._held_back = held_apart(questions, held_back)
        usable = workspace.adapters.usable(workspace.original)[0]
        self._adapters = [adapter for adapter in usable if adapter.kind != "gate"]
        self._fixed = Gate(collections={each.collection: 0 for each in self._adapters if each.kind == "collection"})
        if not self._fixed.collections:
            raise LeadlineError(
                "No collection has an adapter that is on and up to date. Run `leadline train collection NAME` first."
            )

    def estimate(self, progress: Progress = silent) -> Estimate:
        runs = 2 * (self._steps + len(self._held_back))
        # Each new mixture reads the instructions again, and llama.cpp writes faster than PyTorch.
        work = Work(read=3 * EPISODE.read * runs, written=EPISODE.written * runs / 4, searches=EPISODE.searches * runs)
        return estimate(weights.config_of(self._workspace.original, progress), work, trains_weights=False)

    def train(self, progress: Progress = silent) -> Comparison | None:
        """Installs the gate, switched on only if it is better. Of several processes, one gets the comparison."""
        workspace, contents = self._workspace, self._workspace.adapters.collections_learnt()
        inputs = (workspace.original, PROMPTS, contents, self._adapters, self._questions)
        bench = Workbench(workspace.adapters.work_folder(GATE), inputs)
        workspace.prepare_search(None, progress)
        self._environment, self._base = RolloutEnvironment(workspace, None), workspace.language_model(progress)
        gate, scores, searches = self._fit(bench, progress), {}, {}
        for stage, each in {FIXED: self._fixed, LEARNT: gate}.items():
            keys = [f"{each} {asked}" for asked in self._held_back]
            results = bench.each(keys, partial(self._measure, each), f"Measuring, {stage}", progress)
            scores[stage], searches[stage] = [right for right, _ in results], mean(count for _, count in results)
        if not bench.processes.is_main_process:
            return None
        comparison, (before, after) = Comparison(scores, searches), (f"{mean(each):.2f}" for each in scores.values())
        workspace.adapters.install(
            Adapter(
                name=GATE,
                kind="gate",
                original=workspace.original,
                contents=contents,
                is_on=comparison.is_better,
                outcome=Message("F1 {} → {} on {} held-back questions", before, after, len(self._held_back)),
                gate=gate,
            )
        )
        return comparison

    def _fit(self, bench: Workbench, progress: Progress) -> Gate:
        """A step answers one question twice, with all that is learnt nudged one way and then the other."""
        vector, generator = np.array(self._fixed.as_vector(), dtype=float), np.random.default_rng(0)
        for step in range(self._steps):
            progress(f"Gate: step {step + 1} of {self._steps}", step / self._steps)
            asked, direction = self._questions[step % len(self._questions)], generator.choice([-1, 1], len(vector))
            trials = [self._fixed.with_vector((vector + way * PERTURBATION * direction).tolist()) for way in (1, -1)]
            played = [bench.once(f"{trial} {asked}", partial(self._play, trial, asked)) for trial in trials]
            vector = stepped(vector, direction, *(right - SEARCH_COST * searches for right, searches in played))
        return self._fixed.with_vector(vector.round(3).tolist())

    def _measure(self, gate: Gate, n: int) -> tuple[float, int]:
        return self._play(gate, self._held_back[n])

    def _play(self, gate: Gate, asked: Asked) -> tuple[float, int]:
        state = self._environment.run(replace(self._base, gate=gate), asked.question)
        return score(state.answer.text if state.answer else "", asked.answers), len(state.rounds)
