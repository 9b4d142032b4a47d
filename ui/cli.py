"""The `leadline` command. Each command imports the engine itself, so that `--help` is quick."""

import logging
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from assistant.errors import LeadlineError, describe
from ui.terminal import doctor, history, library, research, sharing, traces, training
from ui.terminal.output import say

app = typer.Typer(
    help="A research assistant that runs on your own computer and checks every sentence it cites.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback(invoke_without_command=True)
def open_the_app_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        serve()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 7860,
    host: Annotated[str | None, typer.Option(help="The address to listen on; 127.0.0.1 by default.")] = None,
    hosted: Annotated[bool, typer.Option("--hosted", help="Give each visitor a private library and history.")] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Open the app. This is what `leadline` alone does."""
    from ui.web.server import launch

    launch(host, port, hosted, open_browser=not no_browser)


COMMANDS: list[Callable[..., None]] = [
    research.ask,
    research.table,
    research.resume,
    research.check,
    library.add,
    library.search,
    history.runs,
    history.export,
]
COMMANDS += [doctor.doctor, sharing.mcp, sharing.backup, sharing.restore]
for command in COMMANDS:
    app.command()(command)
app.add_typer(library.manage, name="library")
app.add_typer(sharing.space, name="space")
app.add_typer(training.train, name="train")
app.add_typer(training.adapters, name="adapters")
app.add_typer(traces.manage, name="traces")
app.add_typer(library.ratings, name="ratings")


def main() -> None:
    if os.environ.get("LEADLINE_DEBUG"):
        logging.basicConfig()
        logging.getLogger("assistant").setLevel(logging.DEBUG)
    # Piped output is UTF-8 whatever the locale, or Chinese answers would be lost.
    sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="leadline")
    except (LeadlineError, OSError) as error:
        say(describe(error) if isinstance(error, OSError) else str(error), "red")
        sys.exit(1)
