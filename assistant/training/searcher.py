"""Search-R1 over the user's library: a warm start on successful traces, then GRPO on the final answer and its check."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import mean
from typing import Any

from assistant.errors import LeadlineError
from assistant.language.identification import language_of
from assistant.language.translation import Message
from assistant.models.adapters import PROMPTS, Adapter
from assistant.models.cache import Progress, silent
from assistant.models.chat_format import ChatFormat, open_vocabulary
from assistant.models.loading import LoadedModel, find_gguf
from assistant.models.presets import tuning_for
from assistant.reading.question_files import Asked
from assistant.run.tuning import STANDARD
from assistant.service.workspace import Workspace
from assistant.steps.transcript import wording_for
from assistant.training import fitting, weights
from assistant.training.comparison import Comparison, held_apart
from assistant.training.episodes import EPISODE, Episode, RolloutEnvironment
from assistant.training.estimate import Estimate, Work, estimate
from assistant.training.plot import plot
from assistant.training.policy import Adapted, Policy
from assistant.training.replay import Replay, moves_in
from assistant.training.scoring import RIGHT_FROM, score
from assistant.training.workbench import Workbench
from storage.traces import Trace

WARM_RATE = 1e-3
CHECK_REWARD = 0.2  # Beside 1 for the right answer.
USUAL_DRAWS = 2  # Questions that a step tries until it has one whose rewards differ.


@dataclass(frozen=True)
class Recipe:
    name: str = "search"
    collections: tuple[str, ...] | None = None
    warm_epochs: float = 2
    steps: int = 50
    group: int = 4  # Rollouts of one question, which are compared with each other.
    partial_credit: bool = False


def reward(episode: Episode, answers: Sequence[str], partial_credit: bool) -> float:
    overlap = score(episode.answer, answers)
    return (overlap if partial_credit else float(overlap == 1)) + CHECK_REWARD * episode.holds


def divided(traces: list[Trace], questions: list[str], steps: int) -> tuple[list[Trace], list[str]]:
    """The warm start's traces and GRPO's questions, which get at least half. Every rollout of a question that was
    learnt by heart would be the same."""
    traced = {trace.question for trace in traces}
    unseen = [question for question in questions if question not in traced]
    lacking = max(0, (len(questions) + 1) // 2 - len(unseen)) if steps else 0
    given_up = set([question for question in questions if question in traced][:lacking])
    return [trace for trace in traces if trace.question not in given_up], unseen + sorted(given_up)


class SearchTraining:
    def __init__(
        self, workspace: Workspace, questions: Sequence[Asked], held_back: Sequence[Asked] | None, recipe: Recipe
    ) -> None:
        self._workspace, self._recipe = workspace, recipe
        learnt, self._held_back = held_apart(questions, held_back)
        unseen = {asked.question for asked in self._held_back}
        self._answers = {asked.question: asked.answers for asked in learnt}
        if not any(collection.documents for collection in workspace.collections(recipe.collections)):
            raise LeadlineError("The library is empty. Add the documents that answer the questions first.")
        traces = workspace.memory.search() if recipe.warm_epochs else []
        reusable = (
            t
            for t in traces
            if t.standing != "unproven" and t.question not in unseen and moves_in(t.reasoning, t.question)
        )
        self._traces, self._unseen = divided(sorted(reusable, key=lambda t: t.id), list(self._answers), recipe.steps)
        if not self._traces and not recipe.steps:
            raise LeadlineError("There is nothing to do: no trace has searches in it, and --steps is 0.")

    def estimate(self, progress: Progress = silent) -> Estimate:
        rollouts, warm = self._recipe.steps * self._recipe.group, len(self._traces)
        length, measured = EPISODE.read + EPISODE.written, 3 * len(self._held_back)
        work = Work(
            trained=length * (rollouts + warm * self._recipe.warm_epochs),
            read=length * rollouts + EPISODE.read * (USUAL_DRAWS * rollouts + measured),
            written=EPISODE.written * (USUAL_DRAWS * rollouts + measured / 4),  # llama.cpp writes faster.
            searches=EPISODE.searches * (USUAL_DRAWS * rollouts + warm + measured),
        )
        return estimate(weights.config_of(self._workspace.original, progress), work)

    def train(self, progress: Progress = silent) -> Comparison | None:
        """Installs the best stage, switched on only if it is better. Of several processes, one gets the comparison."""
        workspace, recipe = self._workspace, self._recipe
        # More steps carry a training on. Any other change begins it again.
        inputs = (workspace.original, PROMPTS, self._answers, [t.id for t in self._traces], replace(recipe, steps=0))
        bench = Workbench(workspace.adapters.work_folder(recipe.name), inputs)
        name = workspace.settings.model or "default"
        self._tuning = tuning_for(name)
        self._format = ChatFormat(open_vocabulary(find_gguf(name, progress)))
        workspace.prepare_search(recipe.collections, progress)
        environment = RolloutEnvironment(workspace, recipe.collections)
        model, tokenizer = weights.load(workspace.original, weights.ALL_LAYERS, progress)
        stages, history = {}, []
        if examples := self._replay(bench, environment, progress):
            trainer = fitting.supervised(
                model, tokenizer, examples, bench.folder / "warm", recipe.warm_epochs, WARM_RATE
            )
            fitting.run(trainer, "Warm start", progress)
            stages["warm start"] = self._save(bench, model, "warm")
        if recipe.steps:
            trainer = fitting.grpo(
                model, tokenizer, self._unseen, lambda asked: self._roll_out(environment, model, asked),
                self._reward, bench.folder / "grpo", recipe.steps, recipe.group,
            )  # fmt: skip
            history = fitting.run(trainer, "GRPO", progress)
            stages["GRPO"] = self._save(bench, model, f"grpo-{recipe.steps}")
        if not stages:
            raise LeadlineError("No trace led to its answer in this library, and --steps is 0: nothing was trained.")
        comparison = self._compare(bench, environment, stages, progress)
        if not bench.processes.is_main_process:
            return None
        before, after = mean(comparison.scores["untrained"]), mean(comparison.scores[comparison.best])
        outcome = Message("F1 {} → {} on {} held-back questions", f"{before:.2f}", f"{after:.2f}", len(self._held_back))
        adapter = Adapter(
            name=recipe.name,
            kind="search",
            original=workspace.original,
            is_on=comparison.is_better,
            outcome=outcome,
            prompts=PROMPTS,
        )
        workspace.adapters.install(adapter, stages[comparison.best])
        return replace(comparison, plot=plot(history, bench.folder / "progress.png") if history else None)

    def _replay(self, bench: Workbench, environment: RolloutEnvironment, progress: Progress) -> list[fitting.Example]:
        def play(n: int) -> dict[str, Any]:
            trace = self._traces[n]
            moves = moves_in(trace.reasoning, trace.question)
            replay = Replay(moves, trace.answer, wording_for(language_of(trace.question)))
            return asdict(
                environment.play(
                    replay, self._tuning.with_budget(rounds=STANDARD.budget.rounds), trace.question, self._format
                )
            )

        played = [
            Episode(**each) for each in bench.each([t.id for t in self._traces], play, "Replaying traces", progress)
        ]
        return [
            fitting.example(episode.prompt_ids + episode.completion_ids, [0] * len(episode.prompt_ids) + episode.mask)
            for episode, trace in zip(played, self._traces, strict=True)
            if score(episode.answer, self._answers.get(trace.question, [trace.answer])) >= RIGHT_FROM
        ]

    def _roll_out(self, environment: RolloutEnvironment, model: Any, questions: list[str]) -> list[Episode]:
        policy = Policy(model, self._format, self._tuning.budget.context, fitting.TEMPERATURE)
        return [environment.play(policy, self._tuning, question, self._format) for question in questions]

    def _reward(self, question: str, episode: Episode) -> float:
        return reward(episode, self._answers[question], self._recipe.partial_credit)

    def _save(self, bench: Workbench, model: Any, name: str) -> Path:
        if bench.processes.is_main_process:
            weights.save_gguf(model, bench.folder / f"{name}.gguf")
        bench.processes.wait_for_everyone()
        return bench.folder / f"{name}.gguf"

    def _compare(
        self, bench: Workbench, environment: RolloutEnvironment, stages: dict[str, Path], progress: Progress
    ) -> Comparison:
        """In llama.cpp, as the app would run them. The untrained model keeps its worked examples."""
        base = self._workspace.language_model(progress)
        models = {"untrained": ("base", LoadedModel(base.model, base.tuning))}
        for stage, file in stages.items():
            models[stage] = (file.stem, LoadedModel(Adapted(base.model, file), base.tuning, is_searcher=True))
        scores, searches = {}, {}
        for stage, (key, loaded) in models.items():

            def ask(n: int, loaded: LoadedModel = loaded) -> tuple[str, int]:
                state = environment.run(loaded, self._held_back[n].question)
                return state.answer.text if state.answer else "", len(state.chain())

            results = bench.each([f"{key} {a.question}" for a in self._held_back], ask, f"Measuring, {stage}", progress)
            scores[stage] = [score(answer, a.answers) for (answer, _), a in zip(results, self._held_back, strict=True)]
            searches[stage] = mean(count for _, count in results)
        return Comparison(scores, searches)
