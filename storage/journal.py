"""Runs and their events, written as they happen."""

import json
import os
import time
from dataclasses import dataclass
from typing import Any

import psutil

from storage.database import Database
from storage.errors import LeadlineError, NotFound


@dataclass(frozen=True)
class RunEntry:
    id: str
    question: str
    title: str
    status: str
    created: float


class Journal:
    def __init__(self, database: Database, owner: str) -> None:
        self._database = database
        self._owner = owner

    def begin(self, run: str, question: str, first_event: str) -> None:
        with self._database.writing() as connection:
            connection.execute(
                "INSERT INTO runs (id, owner, question, title, status, created, process) VALUES (?, ?, ?, ?, ?, ?, ?)",
                (run, self._owner, question, question, "running", time.time(), _process_mark(os.getpid())),
            )
            connection.execute("INSERT INTO events VALUES (?, 0, ?, ?)", (run, self._owner, first_event))

    def reopen(self, run: str, events_kept: int) -> None:
        """Makes a run this process's, unless another has just taken it up."""
        with self._database.writing() as connection:
            row = connection.execute("SELECT * FROM runs WHERE id = ? AND owner = ?", (run, self._owner)).fetchone()
            if not row or _status(row["status"], row["process"]) == "running":
                raise LeadlineError(f"The run {run} is already being carried on, or has been deleted.")
            mark = _process_mark(os.getpid())
            connection.execute("UPDATE runs SET status = 'running', process = ? WHERE id = ?", (mark, run))
            connection.execute("DELETE FROM events WHERE run = ? AND position >= ?", (run, events_kept))

    def has(self, run: str) -> bool:
        return bool(self._select("id = ?", run))

    def append(self, run: str, body: str, status: str = "running", answer: str = "") -> None:
        """Adds an event and sets the run's status in one step. A run that was deleted meanwhile stays deleted."""
        with self._database.writing() as connection:
            if connection.execute(
                "UPDATE runs SET status = ?, answer = ? WHERE id = ? AND owner = ?", (status, answer, run, self._owner)
            ).rowcount:
                connection.execute(
                    "INSERT INTO events SELECT ?, count(*), ?, ? FROM events WHERE run = ?",
                    (run, self._owner, body, run),
                )

    def events(self, run: str) -> list[str]:
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT body FROM events WHERE run = ? AND owner = ? ORDER BY position", (run, self._owner)
            )
            return [row["body"] for row in rows]

    def runs(self) -> list[RunEntry]:
        """Newest first."""
        return self._select("true")

    def options(self) -> dict[str, dict[str, Any]]:
        """What each run was asked with, by its id."""
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT id, json_extract(body, '$.options') FROM runs CROSS JOIN events ON run = id AND position = 0
                WHERE runs.owner = ? AND json_valid(body)""",
                (self._owner,),
            )
            return {run: json.loads(options or "{}") for run, options in rows}

    def texts(self) -> dict[str, str]:
        """The headings and sentences that each run wrote, by its id."""
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT run, group_concat(CASE json_extract(body, '$.kind')
                    WHEN 'answered' THEN json_extract(body, '$.claim.text')
                    WHEN 'wrote' THEN json_extract(body, '$.claim.text')
                    WHEN 'filled' THEN json_extract(body, '$.claim.text')
                    WHEN 'reasoned' THEN json_extract(body, '$.text')
                    WHEN 'restated' THEN json_extract(body, '$.question')
                    WHEN 'planned' THEN json_extract(body, '$.topics')
                    WHEN 'section' THEN json_extract(body, '$.title')
                END, ' ') FROM events WHERE owner = ? AND json_valid(body) GROUP BY run""",
                (self._owner,),
            )
            return {run: text or "" for run, text in rows}

    def entry(self, run: str) -> RunEntry:
        for entry in self._select("id = ?", run):
            return entry
        raise NotFound(f"There is no run “{run}”. `leadline runs` lists them.")

    def rename(self, run: str, title: str) -> None:
        with self._database.writing() as connection:
            connection.execute("UPDATE runs SET title = ? WHERE id = ? AND owner = ?", (title, run, self._owner))

    def delete(self, run: str) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM runs WHERE id = ? AND owner = ?", (run, self._owner))

    def _select(self, condition: str, *values: str) -> list[RunEntry]:
        with self._database.reading() as connection:
            rows = connection.execute(
                f"SELECT * FROM runs WHERE owner = ? AND {condition} ORDER BY created DESC", (self._owner, *values)
            ).fetchall()
        return [
            RunEntry(row["id"], row["question"], row["title"], _status(row["status"], row["process"]), row["created"])
            for row in rows
        ]


def _status(stored: str, process: str) -> str:
    orphaned = stored == "running" and _process_mark(int(process.split()[0])) != process
    return "interrupted" if orphaned else stored


def _process_mark(pid: int) -> str:
    """Process ids are reused, so the start time is part of the mark."""
    try:
        return f"{pid} {psutil.Process(pid).create_time():.0f}"
    except psutil.Error:
        return ""
