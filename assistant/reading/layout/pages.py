"""Puts the steps of layout together."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from assistant.reading.captions import CONTINUED
from assistant.reading.document import Block
from assistant.reading.layout.aligned import aligned_tables
from assistant.reading.layout.boxes import Box, Page, Table, merged, rows_of, runs_in
from assistant.reading.layout.columns import regions
from assistant.reading.layout.margins import Item, without_line_numbers, without_running_heads
from assistant.reading.layout.paragraphs import Paragraph, carry_over, paragraphs
from assistant.reading.layout.ruled import ruled_tables
from assistant.reading.tables import headed, is_marked, named_rows

MOST_BETWEEN = 2  # Paragraphs, such as footnotes, between the two parts of a table.


def page_blocks(pages: list[Page]) -> list[Block]:
    compounds = {
        word.text.lower().strip(".,;:()") for page in pages for line in page.lines for word in line if "-" in word.text
    }
    laid_out = [list(_regions(page)) for page in pages]
    kept = without_running_heads([[item for region in page for item in region] for page in laid_out])
    found: list[Paragraph | Block] = []
    prose: list[Paragraph] = []
    previous, page_of_previous, prose_before = None, 0, 0
    for number, (page, items) in enumerate(zip(laid_out, kept, strict=True), 1):
        for part in (part for region in page for part in _parts(region, items)):
            if isinstance(part, Table):
                is_near = number - page_of_previous < 2 and len(prose) - prose_before <= MOST_BETWEEN
                _find_headings(part, previous if is_near else None)
                found += [
                    Block(text, number, table=part.caption) for text in named_rows(part.headings or [], part.rows)
                ]
                previous, page_of_previous, prose_before = part, number, len(prose)
                continue
            for paragraph in paragraphs(part, number, compounds):
                carry_over(prose, paragraph, compounds)
                prose.append(paragraph)
                found.append(paragraph)
    return [each if isinstance(each, Block) else Block(each.text, each.page) for each in found if each.text]


def _parts(region: list[Item], kept: list[Item]) -> Iterator[Table | list[Box]]:
    """Its tables, and the lines between them."""
    wanted, lines = set(map(id, kept)), list[Box]()
    for item in (item for item in region if id(item) in wanted):
        if isinstance(item, Box):
            lines.append(item)
        else:
            yield from (lines, item)
            lines = []
    yield lines


def _regions(page: Page) -> Iterator[list[Item]]:
    """The lines and tables of each."""
    page.lines = without_line_numbers(page.lines)
    ruled = list(ruled_tables(page))
    boxed, tables = {word for _, words in ruled for word in words}, {table.area: table for table, _ in ruled}
    runs = []
    for number, line in enumerate(page.lines):
        for run in runs_in(free) if (free := [word for word in line if word not in boxed]) else ():
            run.line = number
            runs.append(run)
    for area in tables:  # It takes its place among the columns as a run of words would.
        area.line = -1
    for region in regions(runs + list(tables)) if runs or tables else ():
        free = [run for run in region if run not in tables]
        aligned = list(aligned_tables(free, page.across))
        taken = {run for _, used in aligned for run in used}
        blocks: list[Sequence[Item]] = [*_stretches([run for run in free if run not in taken])]
        blocks += [[tables[run]] for run in region if run in tables] + [[table] for table, _ in aligned]
        yield [item for block in sorted(blocks, key=_place) for item in block]


def _stretches(runs: list[Box]) -> list[list[Box]]:
    """Lines that were drawn one under another stay together, so that an aside does not break into them."""
    lines = [merged(list(line)) for _, line in groupby(runs, lambda run: run.line)]
    lines = [line for line in lines if line.text != "•"]  # Bullets that were drawn apart from their items.
    cuts = [n for n, (a, b) in enumerate(pairwise(lines), 1) if not 0.3 * a.height < b.top - a.top < 1.8 * a.height]
    stretches = [lines[start:end] for start, end in pairwise([0, *cuts, len(lines)]) if lines]
    # A line that was drawn in pieces, such as a label and what was filled in after it, is one line.
    alone = rows_of(stretch[0] for stretch in stretches if len(stretch) == 1)
    return [stretch for stretch in stretches if len(stretch) > 1] + [[merged(row)] for row in alone]


def _place(block: Sequence[Item]) -> tuple[float, float]:
    first = block[0].area if isinstance(block[0], Table) else block[0]
    return round(first.top, 2), first.left


def _find_headings(table: Table, previous: Table | None) -> None:
    """A table that goes on from the one before, in its columns, keeps its headings and its caption."""
    inherited = _inherited(table, previous) if previous and any(previous.headings or []) else []
    if table.headings is None:
        is_headed = is_marked(table.rows[0]) or [cell.text for cell in table.rows[0]] == inherited
        table.headings, table.rows = ([], table.rows) if inherited and not is_headed else headed(table.rows)
    table.headings = table.headings or inherited
    if inherited and table.headings == inherited and not table.caption:
        table.caption = CONTINUED


def _inherited(table: Table, previous: Table) -> list[str]:
    """Nothing, unless each column stands under one of the earlier table's."""
    places = [
        max(
            range(len(previous.columns)),
            key=lambda n: min(right, previous.columns[n][1]) - max(left, previous.columns[n][0]),
        )
        for left, right in table.columns
    ]
    pairs = [(own, previous.columns[n]) for own, n in zip(table.columns, places, strict=True)]
    is_in_line = len(set(places)) == len(places) and all(a[0] < b[1] + 0.02 and b[0] < a[1] + 0.02 for a, b in pairs)
    return [(previous.headings or [])[n] for n in places] if is_in_line else []
