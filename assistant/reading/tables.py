"""Tables as one block a row, each cell with its column's heading. Every format hands its tables in as a grid."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from assistant.language.rows import TOTAL, Kind, kind_of, row_text, scales_in
from assistant.language.text import tidy
from assistant.language.units import unit_of
from assistant.reading.document import MAX_CELLS, MAX_CHARACTERS, Block, Unreadable

SAMPLED = 30  # Rows, by which a table's shape is told.
OPENERS, CLOSERS = ("$", "€", "£", "¥", "(", "$("), ("%", ")", ")%", "%)")


@dataclass(eq=False, slots=True)
class Cell:
    """A merged cell is the same object in each place of the grid that it covers."""

    text: str = ""
    is_heading: bool = False  # Marked as one, or set in bold.


Cells = list[Cell]
Grid = list[Cells]
EMPTY = Cell()


def grid_of(rows: Iterable[Iterable[str]]) -> Grid:
    return [[Cell(tidy(text)) if text else EMPTY for text in row] for row in rows]


def listed(lines: Iterable[str]) -> str:
    """A cell's paragraphs or list items as one line, in which they can still be told apart."""
    text = ""
    for line in filter(None, map(tidy, lines)):
        is_wrapped = not text or text[-1] in ".,;:!?-。，；：" or line[0] in "(（"
        text += f" {line}" if is_wrapped else f", {line}"
    return text.lstrip()


def spanned(rows: Sequence[Sequence[tuple[Cell, int, int]]]) -> Grid:
    """From cells with the rows and columns that they span, where the places that they cover are left out."""
    places: list[dict[int, Cell]] = [{} for _ in rows]
    size = 0
    for number, row in enumerate(rows):
        column = 0
        for cell, height, width in row:
            while column in places[number]:
                column += 1
            for covered in places[number : number + height]:
                check_size(size := size + width)
                covered |= dict.fromkeys(range(column, column + width), cell)
    return [[row.get(column, EMPTY) for column in range(max(row, default=-1) + 1)] for row in places]


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise Unreadable(f"has a table of more than {MAX_CELLS:,} cells; split it")


def table_blocks(grid: Grid, place: str | None, caption: str = "", is_sheet: bool = False) -> Iterator[Block]:
    """A grid may hold several tables, one under another. On a sheet, a header is usual even where nothing marks it."""
    width = max((n for row in grid for n, cell in enumerate(row, 1) if cell.text), default=0)
    check_size(width * len(grid))
    margin = min((n for row in grid for n, cell in enumerate(row) if cell.text), default=0)
    rows = [_with_its_signs((row + [EMPTY] * width)[margin:width]) for row in grid]
    length, outer = 0, caption
    for titles, body in _stacked(rows):
        yield from (Block(title, place=place) for title in titles)
        caption = " · ".join(filter(None, [outer, *titles[-3:]]))
        for text in named_rows(*headed(body, is_sheet)) if body else ():
            if (length := length + len(text)) > MAX_CHARACTERS:  # Long headings on many rows make much of a small file.
                raise Unreadable(f"holds more than {MAX_CHARACTERS:,} characters; split it")
            yield Block(text, place=place, table=caption)


def filled(row: Cells) -> Cells:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def _with_its_signs(row: Cells) -> Cells:
    """Statements give "$", ")" and "%" cells of their own, to keep the digits in line."""
    cells = filled(row)
    for n, cell in enumerate(cells):
        if cell.text in OPENERS and n + 1 < len(cells) and kind_of(cells[n + 1].text) != "text":
            cells[n + 1].text, cell.text = cell.text + cells[n + 1].text, ""
        elif cell.text in CLOSERS and n and cells[n - 1].text[-1:] in tuple("0123456789)"):
            cells[n - 1].text, cell.text = cells[n - 1].text + cell.text, ""
    return row


def _stacked(rows: Grid) -> Iterator[tuple[list[str], Grid]]:
    """Each table, with the titles and notes above it."""
    titles: list[str] = []
    body: Grid = []
    between: Grid = []  # Rows of one cell or none, since the last row of several.
    for n, row in enumerate(rows):
        if len(filled(row)) < 2 and not _is_group_heading(row, rows[n + 1 : n + 2]):
            between.append(row)
            continue
        if not body or (between and _begins_anew(body, between, rows[n : n + 2])):
            gap = next((k for k, other in enumerate(between) if not filled(other)), 0) if body else 0
            yield titles, body + between[:gap]
            titles, body, between = [cell.text for other in between[gap:] for cell in filled(other)], [], []
        body += [*between, row]
        between = []
    # What stands alone under a gap is a note.
    gap = next((k for k, other in enumerate(between) if not filled(other)), len(between)) if body else 0
    yield titles, body + between[:gap]
    yield [cell.text for other in between[gap:] for cell in filled(other)], []


def _is_group_heading(row: Cells, below: Grid) -> bool:
    """One cell that stands over some of the columns, and not over the labels."""
    return bool(filled(row) and below) and not row[0].text and len(filled(below[0])) > 1 and not _has_data(below[0])


def _begins_anew(body: Grid, between: Grid, rows: Grid) -> bool:
    row, is_titled, is_apart = rows[0], any(map(filled, between)), not all(map(filled, between))
    if len(body) < 2 or len(rows) < 2 or _has_data(row):
        return False
    texts = [cell.text for cell in row]
    if texts == [cell.text for cell in body[0]]:
        return True
    if measured := [n for n in _measured(body[-SAMPLED:]) if texts[n]]:
        kinds = {kind_of(texts[n]) for n in measured}
        return (is_apart or _has_data(rows[1])) and kinds != {"blank"} and kinds.isdisjoint(_kinds(body[1:], measured))
    has_other_columns = [bool(text) for text in texts] != [bool(cell.text) for cell in body[0]]
    return is_apart and (is_titled or is_marked(row) or (has_other_columns and _has_data(rows[1])))


def _kinds(rows: Grid, columns: Sequence[int]) -> set[Kind]:
    return {kind_of(row[n].text) for row in rows[-3:] for n in columns} - {"blank"}


def _has_data(row: Cells) -> bool:
    return any(kind_of(cell.text) == "figure" for cell in row)


def is_marked(row: Cells) -> bool:
    return len(filled(row)) > 1 and all(cell.is_heading for cell in filled(row))


def _measured(rows: Grid) -> list[int]:
    """The columns that mostly hold numbers or dates."""
    columns = [
        [kind for cell in column if (kind := kind_of(cell.text)) != "blank"] for column in zip(*rows, strict=True)
    ]
    return [n for n, kinds in enumerate(columns) if 2 * kinds.count("text") < len(kinds)]


def _header_rows(body: Grid, is_sheet: bool) -> int:
    """How many of the first rows name the columns."""
    rows = [row for row in body[: 2 * SAMPLED] if filled(row)][:SAMPLED]
    if len(rows) < 2 or not _is_header(rows[0], rows[1:], is_sheet):
        return 0
    count = 1
    while count < min(5, len(rows) - 1) and _goes_on(rows[count - 1], rows[count], rows[count + 1 :]):
        count += 1
    return count


def _is_header(row: Cells, below: Grid, is_sheet: bool) -> bool:
    if is_marked(row) and not all(map(is_marked, below)):
        return True
    for n in _measured(below):  # Years may head figures, but not other years.
        if (kind := kind_of(row[n].text)) == "figure" or (kind in ("year", "date") and _kinds(below, [n]) == {kind}):
            return False
    if len(filled(row)) != 2 or max(len(filled(other)) for other in below) != 2:
        return True
    # Two columns are as often a form: a name and its value on each row.
    pairs = [pair for other in [row, *below] if len(pair := filled(other)) == 2]
    if all(name.text.endswith((":", "：")) or (name.is_heading and not value.is_heading) for name, value in pairs):
        return False
    kinds = [kind for _, value in pairs[1:] if (kind := kind_of(value.text)) != "blank"]
    is_measured = 5 * kinds.count("text") < len(kinds) or 0 in _measured(below)
    return is_measured or (is_sheet and 5 * kinds.count("text") >= 4 * len(kinds))


def _goes_on(above: Cells, row: Cells, below: Grid) -> bool:
    """Whether the row is a further one of the header: the columns of groups, or their units."""
    own = [cell for cell in filled(row) if cell not in above]
    if not own or (len(own) == 1 and own[0] is row[0]):
        return False
    if is_marked(row) and is_marked(above) and not _has_data(row) and not all(map(is_marked, below)):
        return True
    if not _is_header([EMPTY, *row[1:]], below, True) or _has_data(row):
        return False
    has_groups = any(
        under.text and (not over.text or over is before) and under is not under_before
        for before, over, under_before, under in zip(above, above[1:], row, row[1:], strict=False)
    )
    measured = _measured(below)
    names_figures = bool(measured) and all(
        kind_of(text) in ("text", "year") or _is_unit(text) for n in measured if (text := row[n].text)
    )
    is_unlabelled = (not row[0].text or row[0] is above[0]) and any(other[0].text for other in below[:1])
    are_units = all(_is_unit(cell.text) for cell in own[own[0] is row[0] :])
    is_split = any(over is after for over, after in pairwise(above) if over.text)
    return (has_groups and (is_split or names_figures)) or (names_figures and (is_unlabelled or are_units))


def _is_unit(text: str) -> bool:
    return text[0] in "([（" or all(unit_of(part)[0] for part in text.split("/")) or bool(scales_in(text))


def _headings(header: Grid) -> list[str]:
    """Where nothing is merged, as in CSV, a group's name stands over the first of its columns."""
    levels = [[cell.text for cell in row] for row in header]
    for depth, (row, texts) in enumerate(zip(header[:-1], levels, strict=False)):
        is_merged = len(filled(row)) < sum(bool(cell.text) for cell in row)
        for n in range(1, 0 if is_merged else len(texts)):
            has_own = all(any(lower[k] for lower in levels[depth + 1 :]) for k in (n - 1, n))
            is_same_group = all(upper[n] == upper[n - 1] for upper in levels[:depth])
            if not texts[n] and has_own and is_same_group and not _is_unit(levels[-1][n] or "("):
                texts[n] = texts[n - 1]
    names = (" ".join(dict.fromkeys(filter(None, column))) for column in zip(*levels, strict=True))
    return [name.rstrip(":：").replace("; ", ", ") for name in names]


def headed(body: Grid, is_sheet: bool = False) -> tuple[list[str], Grid]:
    """The columns' headings, if it has any, and the other rows. A header may be repeated further down."""
    header = [row for row in body if filled(row)][: _header_rows(body, is_sheet)]
    repeated = [[cell.text for cell in row] for row in header]
    return _headings(header), [row for row in body if [cell.text for cell in row] not in repeated]


def named_rows(headings: list[str], body: Grid) -> Iterator[str]:
    """A row that stands under a section's title begins with it."""
    has_header = any(headings)
    headings = _with_percent_signs(headings, body) or [""] * len(body[0])
    section, is_used = "", True
    for row in body:
        cells = filled(row)
        if not cells:
            section = "" if is_used else section
        elif len(cells) == 1 and row[0].text and _heads_rows(row, has_header and not headings[0]):
            if not is_used:
                yield section
            section, is_used = cells[0].text.rstrip(":："), False
        else:
            named = _named(row, headings)
            if not has_header and len(cells) == 2:
                named = [(cells[0].text.rstrip(":："), cells[1].text)]
            yield row_text([("", section), *named])
            is_closed = is_used and TOTAL.match(cells[0].text) and kind_of(section) != "year"
            section, is_used = "" if is_closed else section, True
    if not is_used:
        yield section


def _with_percent_signs(headings: list[str], body: Grid) -> list[str]:
    """Statements print a column's "%" in its first row alone. The rest would be taken for amounts."""
    first, *rest = [row for row in body if _has_data(row)] or [[]]
    if not any(kind_of(cell.text) == "figure" and "%" not in cell.text for cell in first):
        return headings

    def is_percent(n: int) -> bool:
        below = [row[n].text for row in rest if kind_of(row[n].text) == "figure" and "%" not in row[n].text]
        return first[n].text.endswith("%") and bool(below) and all(text[0] in "(-−0123456789" for text in below)

    return [f"{name} (%)" if name and "%" not in name and is_percent(n) else name for n, name in enumerate(headings)]


def _heads_rows(row: Cells, is_statement: bool) -> bool:
    """In a list of records, whose first column has a heading too, a lone cell is a record with gaps."""
    return is_statement or row[0].is_heading or row[0] is row[-1] or row[0].text.endswith((":", "："))


def _named(row: Cells, headings: list[str]) -> list[tuple[str, str]]:
    places = groupby(zip(row, headings, strict=True), lambda place: place[0])
    return [(" / ".join(dict.fromkeys(filter(None, (name for _, name in run)))), cell.text) for cell, run in places]
