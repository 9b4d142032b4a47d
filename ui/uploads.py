"""Uploads wait in their owner's home, not in Gradio's cache, where anyone who knew the path could use them."""

import re
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request

from assistant.errors import LeadlineError, NotFound, OverLimit
from assistant.language.text import tidy
from assistant.language.translation import Message, Translate
from assistant.service.workspace import Workspace

KEPT_FOR = 3600  # Seconds, for an upload that nothing used.
LONGEST_NAME = 200  # Bytes.
MOST_FILES = 1000
MEASURED_FROM = 1_000_000  # Bytes.


@dataclass
class Received:
    names: list[str] = field(default_factory=list)  # By which `own_upload` finds the files.
    problems: list[str] = field(default_factory=list)


async def receive(request: Request, workspace: Workspace, translate: Translate = str) -> Received:
    """Stores a form's files. One that is too large is passed over as it arrives, and never fills the disk."""
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind != b"multipart/form-data" or not options.get(b"boundary"):
        raise LeadlineError("Send the files as a form of the type multipart/form-data.")
    form, is_whole = await run_in_threadpool(_Form, workspace), False
    try:
        parser = form.parser(options[b"boundary"])
        with suppress(ClientDisconnect):  # As when the user stops it.
            async for chunk in request.stream():
                await run_in_threadpool(parser.write, chunk)
        if not (is_whole := form.has_ended):
            raise LeadlineError("The upload was cut short. Send it again.")
    except FormParserError as error:
        raise LeadlineError(f"The upload is not a valid form ({error}).") from error
    finally:
        if not is_whole:
            discard(workspace, form.received.names)
    form.received.problems = list(map(translate, form.received.problems))
    if form.received.problems and not form.received.names:
        raise OverLimit(" ".join(form.received.problems))
    return form.received


def discard(workspace: Workspace, names: list[str]) -> None:
    for name in names:
        shutil.rmtree((workspace.home / "uploads" / name).parent, ignore_errors=True)


def own_upload(workspace: Workspace, name: str) -> Path:
    folder = (workspace.home / "uploads").resolve()
    if "\0" in name or not (path := (folder / name).resolve()).is_relative_to(folder) or not path.is_file():
        raise NotFound("That upload is not there. Choose the file again.")
    return path


class _Form:
    """Writes each file of a form into a folder of its own."""

    def __init__(self, workspace: Workspace) -> None:
        self.received, self.has_ended = Received(), False
        self._workspace, self._folder = workspace, workspace.home / "uploads"
        for old in self._folder.glob("*"):
            with suppress(FileNotFoundError):  # Another request was quicker.
                if re.fullmatch("[0-9a-f]{16}", old.name) and time.time() - old.stat().st_mtime > KEPT_FOR:
                    shutil.rmtree(old, ignore_errors=True)
        self._room = workspace.room()
        self._header, self._value = b"", b""
        self._file: Path | None = None
        self._size = 0

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: setattr(self, "_header", self._header + data[start:end]),
                "on_header_value": lambda data, start, end: setattr(self, "_value", self._value + data[start:end]),
                "on_header_end": self._read_header,
                "on_part_data": lambda data, start, end: self._write(data[start:end]),
                "on_part_end": self._end_file,
                "on_end": lambda: setattr(self, "has_ended", True),
            },
        )

    def _read_header(self) -> None:
        name = parse_options_header(self._value)[1].get(b"filename")
        if self._header.lower() == b"content-disposition" and name is not None:
            if len(self.received.names) + len(self.received.problems) >= MOST_FILES:
                raise LeadlineError(f"An upload may have {MOST_FILES:,} files. Send them in several parts.")
            self.received.names.append(f"{secrets.token_hex(8)}/{_safe_name(name)}")
            self._file, self._size = self._folder / self.received.names[-1], 0
            self._file.parent.mkdir(parents=True)
            self._file.touch()
        self._header, self._value = b"", b""

    def _write(self, data: bytes) -> None:
        if not self._file:
            return
        self._size += len(data)
        if self._size > (largest := self._workspace.largest_upload):
            self._refuse(Message("{} is over the limit of {} MB.", self._file.name, f"{largest / 1e6:g}"))
        elif self._size > self._room:
            self._refuse(
                Message("{} does not fit in what you may store here. Delete documents or runs first.", self._file.name)
            )
        else:
            with self._file.open("ab") as file:
                file.write(data)

    def _refuse(self, problem: str) -> None:
        self.received.problems.append(problem)
        discard(self._workspace, [self.received.names.pop()])
        self._file = None

    def _end_file(self) -> None:
        if self._file:  # Measured anew now and then, since the visitor may be sending several forms at once.
            self._room = self._workspace.room() if self._size > MEASURED_FROM else self._room - self._size
        self._file = None


def _safe_name(sent: bytes) -> str:
    """Its end is kept, since that helps to tell its format."""
    name = tidy(sent.decode(errors="replace").replace("\\", "/").rpartition("/")[2]).replace(":", " ").strip(". ")
    return name.encode()[-LONGEST_NAME:].decode(errors="ignore") or "upload"
