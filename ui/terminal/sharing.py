"""`space`, `mcp`, `backup` and `restore`: Leadline beyond this terminal."""

from pathlib import Path
from typing import Annotated

import typer

from ui.terminal.output import open_workspace, print_result, say

space = typer.Typer(help="Host Leadline as a Hugging Face Space.", no_args_is_help=True)
Model = Annotated[str, typer.Option(help="The preset to run: default, medium, small or tiny.")]


@space.command()
def build(folder: Annotated[Path, typer.Argument(metavar="DIR")], model: Model = "default") -> None:
    """Write a complete Space into a new folder. Nothing of your home goes into it."""
    from assistant.admin import space

    space.build(folder, model)
    say(f"Wrote the Space to {folder}")


@space.command()
def publish(
    name: Annotated[str, typer.Argument(metavar="OWNER/NAME")],
    model: Model = "default",
    private: Annotated[bool, typer.Option("--private", help="Only you may open a new Space.")] = False,
) -> None:
    """Build a Space and upload it, replacing the code of one of that name."""
    from assistant.admin import space

    print_result(space.publish(name, model, private))


def mcp() -> None:
    """Serve research, library search and claim checking to an MCP client."""
    from ui.mcp_server import build_server

    build_server().run()


def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Pack the library, history, traces, adapters and settings into one file."""
    from assistant.admin.backup import back_up

    back_up(open_workspace().home, file)
    say(f"Saved {file}")


def restore(file: Path) -> None:
    """Unpack a backup into an empty home."""
    from assistant.admin import backup
    from assistant.settings import load_settings

    backup.restore(file, home := load_settings({}).home)
    say(f"Restored to {home}")
