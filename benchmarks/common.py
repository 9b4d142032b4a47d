"""What the benchmarks share: their arguments, their files, and results that survive an interruption."""

import argparse
import json
import os
import resource
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from assistant.files import atomic_write
from assistant.models.toolkit import Toolkit
from assistant.service.workspace import Workspace
from assistant.training.scoring import paired_difference

Row = dict[str, Any]
MODELS = Toolkit()


def arguments(description: str | None, needs_data: bool = True) -> argparse.ArgumentParser:
    os.environ.setdefault("LEADLINE_MODEL", "medium")
    parser = argparse.ArgumentParser(description=description)
    if needs_data:
        parser.add_argument("data", type=Path, help="the folder of data sets described in docs/benchmarks.md")
    parser.add_argument("--work", type=Path, default=Path("benchmarks/work"), help="where libraries and results go")
    return parser


def read_lines(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def indexed(corpus: Path, work: Path) -> Workspace:
    """A home whose library holds the corpus. It is built once."""
    workspace = Workspace(work / "homes" / corpus.parent.name, MODELS)
    workspace.add([str(corpus)], "corpus")
    workspace.index()
    return workspace


class Results:
    """Rows by key, each on disk as soon as it is known. Delete the file to measure again."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        self.rows: dict[str, Row] = json.loads(path.read_text()) if path.exists() else {}

    def save(self, key: str, row: Row) -> None:
        self.rows[key] = row
        with atomic_write(self._path) as partial:
            partial.write_text(json.dumps(self.rows))


def peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def print_table(header: list[str], rows: list[list[object]]) -> None:
    lines: list[Sequence[object]] = [header, ["---"] * len(header), *rows]
    for row in lines:
        print("| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")


def print_switch(name: str, off: Sequence[Row], on: Sequence[Row]) -> None:
    """The same questions with a feature off and on. Each row has its usage, a "score", and whether it was "used"."""
    gain = "{:+.2f} ({:+.2f} to {:+.2f})".format(
        *paired_difference(*([row["score"] for row in rows] for rows in (on, off)))
    )
    table: list[list[object]] = []
    for side, rows in {"off": off, "on": on}.items():
        costs = [round(mean(row[key] for row in rows)) for key in ("prompt_tokens", "generated_tokens", "seconds")]
        used = f"{sum(row['used'] for row in rows)} of {len(rows)}"
        table.append([side, used, float(mean(row["score"] for row in rows)), gain if side == "on" else "", *costs])
    print_table([name, "Used in", "Score", "Gain (95%)", "Read", "Written", "Seconds"], table)
