"""Stored passages, laid out for reading: headings, paragraphs, listings, and tables that are grids again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from assistant.reading.document import Block, paragraphs_in, table_in
from assistant.run.types import Quote

Column = tuple[str, int]  # A heading, and how many columns before it have the same.
LABELS: Column = ("", 0)


@dataclass(frozen=True)
class Text:
    kind: Literal["heading", "paragraph", "listing"]
    before: str
    marked: str = ""
    after: str = ""


@dataclass(frozen=True)
class Grid:
    caption: str
    headings: list[str]
    rows: list[tuple[list[str], bool]]  # Each one's cells, and whether it is marked.
    kind: str = field(default="table", init=False)


def laid_out(passages: Sequence[tuple[Block, bool]], quote: Quote | None) -> list[Text | Grid]:
    """Each passage comes with whether it is the one meant. Of that, the quotation is marked, or else all."""
    pieces: list[Text | Grid] = []
    for place, under_it in groupby(passages, lambda each: each[0].place):
        pieces += [Text("heading", place)] if place else []
        for caption, run in groupby(under_it, lambda each: (table_in(each[0].text) or [None])[0]):
            if caption is None:
                texts = (text for block, is_meant in run for text in _texts(block, is_meant, quote))
                pieces += [text for text in texts if text.before != place or text.marked]
                continue
            rows = [
                (row, is_meant and (not quote or (row == quote.row if quote.row else quote.text in row)))
                for block, is_meant in run
                for row in block.text.split("\n")[1:]
            ]
            pieces.append(_grid(caption, rows))
    return pieces


def _texts(block: Block, is_meant: bool, quote: Quote | None) -> list[Text]:
    texts = []
    for text, is_code in paragraphs_in(block.text):
        parts = text.partition(quote.text if quote else text) if is_meant and text else (text,)
        texts.append(Text("listing" if is_code else "paragraph", *parts))
    return texts


def _grid(caption: str, rows: Sequence[tuple[str, bool]]) -> Grid:
    """A cell's own text may hold "; " or ": ", so only what opens a cell in several rows is taken for a heading."""
    opening = Counter(
        heading
        for row, _ in rows
        for heading in {piece.partition(": ")[0] for piece in row.split("; ") if ": " in piece}
    )
    headings = {heading for heading, times in opening.items() if times > 1 or len(rows) == 1}
    parsed = [_cells(row, headings) for row, _ in rows]
    columns: list[Column] = []
    for cells in parsed:
        position = 0
        for column in cells:
            if column not in columns:
                columns.insert(position, column)
            position = columns.index(column) + 1
    filled = [[cells.get(column, "") for column in columns] for cells in parsed]
    return Grid(caption, [name for name, _ in columns], list(zip(filled, (marked for _, marked in rows), strict=True)))


def _cells(row: str, headings: set[str]) -> dict[Column, str]:
    cells: dict[Column, str] = {}
    column = LABELS
    for piece in row.split("; "):
        heading, colon, value = piece.partition(": ")
        if colon and heading in headings:
            column = (heading, sum(name == heading for name, _ in cells))
            cells[column] = value
        else:
            cells[column] = f"{cells[column]}; {piece}" if column in cells else piece
    return cells
