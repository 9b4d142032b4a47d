"""Uploads wait in their owner's home, not in Gradio's cache, where anyone who knew the path could use them."""

import secrets
import shutil
import time
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request

from assistant.errors import LeadlineError, NotFound, OverLimit
from assistant.text import tidy
from assistant.workspace import Workspace

KEPT_FOR = 3600  # Seconds, for an upload that nothing used.
LONGEST_NAME = 200  # Bytes.
MOST_FILES = 1000


async def receive(request: Request, workspace: Workspace) -> list[str]:
    """Stores a form's files, and gives the names by which `own_upload` finds them."""
    if not (length := request.headers.get("content-length", "")).isdecimal():
        raise LeadlineError("An upload must state its length.")
    await run_in_threadpool(workspace.check_room, int(length))
    async with request.form(max_files=MOST_FILES) as form:
        files = [file for _, file in form.multi_items() if isinstance(file, UploadFile)]
        for file in files:
            if (file.size or 0) > workspace.largest_upload:
                raise OverLimit(f"{_safe_name(file)} is over the limit of {workspace.largest_upload / 1e6:g} MB.")
        return await run_in_threadpool(_store, files, workspace.home / "uploads")


def own_upload(workspace: Workspace, name: str) -> Path:
    folder = (workspace.home / "uploads").resolve()
    if "\0" in name or not (path := (folder / name).resolve()).is_relative_to(folder) or not path.is_file():
        raise NotFound("That upload is not there. Choose the file again.")
    return path


def _store(files: list[UploadFile], folder: Path) -> list[str]:
    for old in folder.glob("*"):
        if time.time() - old.stat().st_mtime > KEPT_FOR:
            shutil.rmtree(old, ignore_errors=True)
    names = [f"{secrets.token_hex(8)}/{_safe_name(file)}" for file in files]
    for file, name in zip(files, names, strict=True):
        (folder / name).parent.mkdir(parents=True)
        with (folder / name).open("wb") as target:
            shutil.copyfileobj(file.file, target)
    return names


def _safe_name(file: UploadFile) -> str:
    """Its end is kept, since that helps to tell its format."""
    name = tidy((file.filename or "").replace("\\", "/").rpartition("/")[2]).replace(":", " ").strip(". ")
    return name.encode()[-LONGEST_NAME:].decode(errors="ignore") or "upload"
