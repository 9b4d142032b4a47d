"""`runs` and `export`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ui.terminal.output import AsJson, print_json, print_result, say

if TYPE_CHECKING:
    from assistant.run.state import RunState
    from assistant.settings import Settings


def runs(as_json: AsJson = False) -> None:
    """List past runs, newest first."""
    from assistant.service.workspace import Workspace

    entries = Workspace().journal.runs()
    if as_json:
        print_json([{"id": entry.id, "question": entry.question, "status": entry.status} for entry in entries])
        return
    for entry in entries:
        print_result(
            f"{entry.id}  {datetime.fromtimestamp(entry.created):%Y-%m-%d %H:%M}  {entry.status:<11}  {entry.title}"
        )
    if not entries:
        say("No runs yet. `leadline ask QUESTION` makes one.")


def export(
    run_id: Annotated[str, typer.Argument(metavar="ID")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .pdf, .md, .html, .docx or .bib file.")],
) -> None:
    """Save a past run's report."""
    from assistant.service.workspace import Workspace

    check_output(output)
    workspace = Workspace()
    write_output(workspace.run(run_id), output, workspace.settings)


def check_output(output: Path | None) -> None:
    from assistant.export.files import UnknownFormat, check_target

    try:
        if output:
            check_target(output)
    except UnknownFormat as error:
        raise typer.BadParameter(str(error), param_hint="-o") from error


def write_output(state: "RunState", output: Path, settings: "Settings") -> list[str]:
    from assistant.export.files import save

    warnings = save(state, output, settings)
    for warning in warnings:
        say(f"Warning: {warning}", "yellow")
    say(f"Saved {output}")
    return warnings
