"""`doctor`."""

from typing import Annotated

import typer

from ui.terminal.output import print_result

SIGNS = {"ok": "ok  ", "note": "note", "fault": "FAIL"}


def doctor(
    self_test: Annotated[
        bool, typer.Option("--self-test", help="Also run the sample questions on your model.")
    ] = False,
    web: Annotated[bool, typer.Option("--web", help="Also send one test query to each search service.")] = False,
) -> None:
    """Say what works, and how to mend what does not."""
    from assistant.admin import diagnosis
    from assistant.service.workspace import Workspace
    from ui.terminal.narration import narrate

    workspace, failed = Workspace(), False
    stages = [diagnosis.examine(workspace, web), diagnosis.self_test(workspace, narrate) if self_test else []]
    for result in (result for stage in stages for result in stage):
        print_result(f"{SIGNS[result.state]}  {result.subject}: {result.detail}")
        failed |= result.state == "fault"
    if failed:
        raise typer.Exit(1)
