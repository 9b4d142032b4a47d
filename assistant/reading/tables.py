"""Tables as one block a row, each cell with its column's name."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import chain, repeat

from assistant.language.text import tidy
from assistant.reading.document import MAX_CHARACTERS, Block, Document, Unreadable

DELIMITERS = ",;\t|"


def table_blocks(rows: Iterable[Iterable[object]], place: str | None) -> Iterator[Block]:
    filled = [cells for row in rows if any(cells := [_cell_text(cell) for cell in row])]
    widths = [sum(map(bool, cells)) for cells in filled[:50]]
    # Titles and notes above the header fill fewer cells than it does.
    header_at = next((n for n, width in enumerate(widths) if width > max(1, max(widths) / 2)), len(filled))
    if header_at + 2 < len(widths) and _heads_groups(*filled[header_at : header_at + 2]):
        header_at += 1
    if header_at >= len(filled) - 1:
        yield from (Block("; ".join(filter(None, cells)), place=place) for cells in filled)
        return
    yield from (Block(" ".join(filter(None, cells)), place=place) for cells in filled[:header_at])
    header = filled[header_at]
    length = 0
    for cells in filled[header_at + 1 :]:
        names = chain(header, repeat(""))
        named = [f"{name}: {cell}" if name else cell for name, cell in zip(names, cells, strict=False) if cell]
        length += sum(map(len, named))
        if length > MAX_CHARACTERS:  # Long names on many rows make much text of a small file.
            raise Unreadable(f"holds more than {MAX_CHARACTERS:,} characters; split it")
        if cells != header:
            yield Block("; ".join(named), place=place)


def _heads_groups(row: list[str], below: list[str]) -> bool:
    """In a header of two rows, the first has gaps where a group spans columns, and the second has only names."""
    return bool(row[0]) and "" in row[: len(below)] and all(cell and not cell[0].isdigit() for cell in below)


def _cell_text(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    if isinstance(cell, float):
        cell = f"{cell:.15g}"
    return "" if cell is None else tidy(str(cell))


def read_csv(text: str) -> Document:
    return Document(list(table_blocks(csv_rows(text), None)))


def csv_rows(text: str) -> list[list[str]]:
    first, _, rest = text.partition("\n")
    if first.lower().startswith("sep=") and len(first) == 5:  # Excel's way to name the delimiter.
        delimiter, text = first[4], rest
    else:
        delimiter = max(DELIMITERS, key=lambda candidate: _regularity(text[:50_000], candidate))
    try:
        return list(_rows(text, delimiter))
    except csv.Error as error:
        raise Unreadable(f"is not a well-formed table ({error}); look for an unclosed quotation mark") from error


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _regularity(sample: str, delimiter: str) -> tuple[int, bool, int]:
    """Most rows of one width win. A comma loses ties, being common in text and numbers, which fools `csv.Sniffer`."""
    widths = Counter(len(row) for row in _rows(sample, delimiter) if len(row) > 1)
    return max(((rows, delimiter != ",", width) for width, rows in widths.items()), default=(0, False, 0))
