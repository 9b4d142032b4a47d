"""`train` and `adapters`."""

import importlib.util
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, Annotated

import typer

from storage.errors import LeadlineError
from ui.terminal.output import open_workspace, print_result, progress, say
from ui.terminal.research import Collections

if TYPE_CHECKING:
    from assistant.reading.question_files import Asked
    from assistant.training.collection import CollectionTraining
    from assistant.training.comparison import Comparison
    from assistant.training.gate import GateTraining
    from assistant.training.searcher import SearchTraining

train = typer.Typer(help="Train an adapter. The same command carries on an interrupted training.", no_args_is_help=True)
adapters = typer.Typer(help="List, switch, scale and delete trained adapters.", no_args_is_help=True)
OnlyEstimate = Annotated[bool, typer.Option("--estimate", help="Only say what time and memory it would take.")]
Questions = Annotated[Path, typer.Argument(help='Lines of {"question", "answer"} or {"question", "answers"}.')]
HeldBack = Annotated[Path | None, typer.Option(help="Questions to measure on. By default, a fifth of FILE.")]


@train.command()
def search(
    file: Questions,
    collections: Collections = None,
    held_back: HeldBack = None,
    warm_epochs: Annotated[float, typer.Option(min=0, help="Passes over your reusable traces. 0 skips them.")] = 2,
    steps: Annotated[int, typer.Option(min=0, help="Of GRPO; each learns one question for each process.")] = 50,
    group: Annotated[int, typer.Option(min=2, help="Rollouts of each question.")] = 4,
    partial_credit: Annotated[bool, typer.Option("--partial-credit", help="Reward F1, not exact match.")] = False,
    name: Annotated[str, typer.Option(help="Of the adapter.")] = "search",
    only_estimate: OnlyEstimate = False,
) -> None:
    """Train the model to search your library, from whether its answers are right."""
    if not name.strip() or ":" in name:
        raise typer.BadParameter("Give a name without a colon.", param_hint="--name")
    questions, others = _read(file), _read(held_back) if held_back else None
    _require_extra()
    from assistant.training.searcher import Recipe, SearchTraining

    recipe = Recipe(name, tuple(collections) if collections else None, warm_epochs, steps, group, partial_credit)
    training = SearchTraining(open_workspace(), questions, others, recipe)
    _size_up(training, only_estimate)
    with progress() as report:
        comparison = training.train(report)
    if comparison:
        _tell(comparison, name, "the untrained model")


@train.command()
def collection(
    name: str,
    epochs: Annotated[float, typer.Option(min=0.1, help="Passes over the lessons.")] = 8,
    writer: Annotated[str | None, typer.Option(help="Another model, to write the rewrites and questions.")] = None,
    only_estimate: OnlyEstimate = False,
) -> None:
    """Teach the model a collection. Citations still come only from the text."""
    _require_extra()
    from assistant.training.collection import CollectionTraining

    training = CollectionTraining(open_workspace(), name, epochs, writer)
    _size_up(training, only_estimate)
    with progress() as report:
        adapter = training.train(report)
    if adapter:
        print_result(f"The adapter “{adapter.name}” is on. It learnt {adapter.outcome}.")


@train.command()
def gate(
    file: Questions,
    held_back: HeldBack = None,
    steps: Annotated[int, typer.Option(min=1, help="Each answers one question twice.")] = 60,
    only_estimate: OnlyEstimate = False,
) -> None:
    """Learn how strongly to mix in each collection's adapter, and when to search again."""
    questions, others = _read(file), _read(held_back) if held_back else None
    _require_extra()
    from assistant.models.adapters import GATE
    from assistant.training.gate import GateTraining

    training = GateTraining(open_workspace(), questions, others, steps)
    _size_up(training, only_estimate)
    with progress() as report:
        comparison = training.train(report)
    if comparison:
        _tell(comparison, GATE, "the fixed rule")


@adapters.command("list")
def list_() -> None:
    """List the adapters."""
    store = open_workspace().adapters
    for adapter in store.everything():
        state = [
            "on" if adapter.is_on else "off",
            f"strength {adapter.strength:g}",
            *(["stale"] if store.is_stale(adapter) else []),
            *(["trained on earlier prompts"] if adapter.is_outdated else []),
        ]
        held = adapter.gate or store.file_of(adapter.name)
        print_result(f"{adapter.name}  ({', '.join(state)})  {adapter.outcome}\n  {held}")
    if not store.everything():
        say("No adapters. `leadline train --help` says how to make one.")


@adapters.command("set")
def set_(
    name: str,
    is_on: Annotated[bool | None, typer.Option("--on/--off")] = None,
    strength: Annotated[float | None, typer.Option(help="From 0 to 2. It was trained at 1.")] = None,
) -> None:
    """Switch or scale an adapter. The next question uses it so."""
    if is_on is None and strength is None:
        raise typer.BadParameter("Give --on, --off or --strength.")
    workspace = open_workspace()
    workspace.adapters.change(name, workspace.original, is_on, strength)


@adapters.command()
def delete(name: str) -> None:
    """Erase an adapter and its checkpoints."""
    workspace = open_workspace()
    with workspace.reserve.released():
        workspace.adapters.delete(workspace.adapters.require(name).name)
    say("Deleted.")


def _require_extra() -> None:
    if not all(map(importlib.util.find_spec, ["trl", "peft", "accelerate", "matplotlib"])):
        raise LeadlineError('Training needs its extra. Run: scripts/setup train (or pip install ".[train]")')


def _read(file: Path) -> list["Asked"]:
    from assistant.reading.question_files import read_questions

    questions, problems = read_questions(file)
    if problems:
        raise LeadlineError(
            f"Nothing was trained. Bad lines in {file.name}: {len(problems):,}. {' '.join(problems[:3])}"
        )
    if unanswered := sum(not asked.answers for asked in questions):
        say(f"Left out for having no answer: {unanswered} of the questions in {file.name}.", "yellow")
    return questions


def _size_up(training: "SearchTraining | CollectionTraining | GateTraining", only_estimate: bool) -> None:
    with progress() as report:
        estimate = training.estimate(report)
    estimate.require_room()
    if only_estimate:
        print_result(str(estimate))
        raise typer.Exit
    say(str(estimate), "bold")


def _tell(comparison: "Comparison", name: str, rival: str) -> None:
    stages = list(comparison.scores)
    print_result(f"On {len(comparison.scores[stages[0]])} held-back questions:")
    for before, stage in zip([None, *stages], stages, strict=False):
        gain = f"  {comparison.gain(stage, before)}" if before else ""
        print_result(
            f"  {stage:<10}  F1 {mean(comparison.scores[stage]):.2f}  {comparison.searches[stage]:.1f} searches{gain}"
        )
    if comparison.is_better:
        print_result(f"Recommended: {comparison.gain(comparison.best, stages[0])} in all. The adapter “{name}” is on.")
    else:
        print_result(f"Not recommended: it is no better than {rival}. The adapter “{name}” is off.")
    if comparison.plot:
        print_result(f"Reward and searches are plotted in {comparison.plot}")
