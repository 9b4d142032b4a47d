"""The commands that manage the memory of past reasoning."""

import json
from pathlib import Path
from typing import Annotated

import typer

from storage.errors import LeadlineError
from ui.terminal.output import AsJson, open_to_embed, open_workspace, print_json, print_result, progress, say
from ui.terminal.research import Collections, Sources, options_from

manage = typer.Typer(help="The memory of past reasoning.", no_args_is_help=True)


@manage.command("import")
def import_(file: Annotated[Path, typer.Argument(help='Lines of {"question", "reasoning", "answer"}.')]) -> None:
    """Add traces from any model. They are indexed as they are."""
    workspace = open_workspace()
    with progress() as report:
        workspace.embedder(report)
        added, problems = workspace.memory.import_file(file, report)
    _finish(f"Traces imported: {added:,}.", problems)


@manage.command("list")
def list_(words: Annotated[list[str] | None, typer.Argument()] = None, as_json: AsJson = False) -> None:
    """List the traces, or those that hold these words."""
    from assistant.language.text import shorten
    from assistant.memory.traces import exported

    traces = open_workspace().memory.search(" ".join(words or []))
    if as_json:
        print_json([exported(trace) for trace in traces])
        return
    for trace in traces:
        print_result(f"{trace.id:<12}  {trace.standing:<8}  {shorten(trace.question, 100)}")
    if not traces:
        none = "No traces. Each finished run leaves one, and `leadline traces import FILE` adds others."
        say("Nothing found." if words else none)


@manage.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="By default, standard output.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The same as FILE.")] = None,
) -> None:
    """Write every trace as a line that `import` reads."""
    from assistant.memory.traces import exported

    lines = [json.dumps(exported(trace), ensure_ascii=False) + "\n" for trace in open_workspace().memory.search()]
    if target := file or output:
        target.write_text("".join(lines), encoding="utf-8")
        say(f"Saved {target}")
    else:
        print("".join(lines), end="")


@manage.command()
def delete(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Delete every trace.")] = False,
) -> None:
    """Erase traces. A run's trace has the run's id."""
    if bool(ids) == everything:
        raise typer.BadParameter("Give either ids from `leadline traces list`, or --all.")
    memory = (workspace := open_workspace()).memory
    with workspace.reserve.released():
        memory.delete(trace.id for trace in (memory.search() if everything else list(map(memory.require, ids or []))))
    say("Deleted.")


@manage.command()
def approve(run_id: Annotated[str, typer.Argument(metavar="RUN_ID")]) -> None:
    """Let a run's trace be reused."""
    workspace = open_workspace()
    workspace.memory.approve(workspace.run(run_id))
    say("Approved.")


@manage.command()
def build(
    file: Annotated[Path, typer.Argument(help='Lines of {"question"}, with "answer" or "answers" if known.')],
    sources: Sources = None,
    collections: Collections = None,
) -> None:
    """Run each question and keep its trace. One with a known answer is approved if right, and dropped if wrong."""
    from assistant.reading.question_files import read_questions
    from assistant.service import jobs
    from assistant.training.scoring import RIGHT_FROM, score
    from ui.terminal.narration import narrate

    workspace, (questions, problems) = open_to_embed(), read_questions(file)
    if not workspace.settings.traces:
        raise LeadlineError("Traces are switched off. Switch them on in Settings, or unset LEADLINE_TRACES.")
    options, known = options_from(workspace, sources, collections), workspace.memory.search()
    done = {trace.question for trace in known}
    for asked in (asked for asked in questions if asked.question not in done):
        run = narrate(jobs.ask(workspace, asked.question, options))
        if run.status in ("stopped", "failed"):
            raise typer.Exit(1)
        if asked.answers and run.answer and score(run.answer.text, asked.answers) >= RIGHT_FROM:
            workspace.memory.approve(run)
        elif asked.answers:
            workspace.memory.delete([run.id])
    _rewrite(imports=False)
    _finish(f"Traces built: {len(workspace.memory.search()) - len(known):,}.", problems)


@manage.command()
def rewrite() -> None:
    """Rewrite new traces in their three forms now. The app does this by itself when it is idle."""
    _rewrite(imports=True)


def _rewrite(imports: bool) -> None:
    import threading

    workspace, count = open_workspace(), 0
    with progress() as report:
        while (trace := workspace.memory.next_to_rewrite()) and (imports or trace.standing != "imported"):
            if not workspace.rewrite_a_trace(threading.Event()):
                break
            report(f"Traces rewritten: {(count := count + 1)}", None)


def _finish(summary: str, problems: list[str]) -> None:
    for problem in problems:
        say(problem, "red")
    print_result(f"{summary} Lines left out: {len(problems):,}." if problems else summary)
    if problems:
        raise typer.Exit(1)
