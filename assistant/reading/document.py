"""What every reader gives back, and the limits that all of them keep."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from itertools import dropwhile, groupby

from lxml import etree

from assistant.errors import LeadlineError
from assistant.language.text import INVISIBLE, sentences, shorten, tidy
from assistant.reading.captions import CONTINUED, Captions
from assistant.run.types import Signs

MAX_BYTES = 300_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PAGES = 5_000
MAX_CHARACTERS = 50_000_000
MAX_CELLS = 5_000_000
PASSAGE_LENGTH = 1000  # In UTF-8 bytes, which track tokens better than characters do across scripts.
STRETCHED_LENGTH = 1200  # To keep together what belongs together.
FENCE = re.compile("`{3,}")
TABLE = "▦"  # Opens a passage of rows, before the table's caption.
# What the programs that write files put in when nobody stated anything.
PLACEHOLDERS = {
    "",
    "python-docx",
    "openpyxl",
    "word document",
    "powerpoint presentation",
    "unknown",
    "user",
    "anonymous",
}
SAFE_XML = etree.XMLParser(resolve_entities=False, no_network=True)


class Unreadable(LeadlineError):
    """Says why, in words that follow the file's name: "is empty"."""


@dataclass(frozen=True)
class Block:
    """A paragraph, a table row or a fenced listing, or several of them from one place."""

    text: str
    page: int | None = None
    place: str | None = None  # The heading, sheet or slide.
    table: str | None = field(default=None, repr=False)  # Of a row: its table's own caption, which may be empty.

    @property
    def code(self) -> str | None:
        """The lines between the fences, if it is one listing."""
        parts = paragraphs_in(self.text) if self.text.startswith("```") else []
        return parts[0][0] if len(parts) == 1 and parts[0][1] else None


@dataclass
class Document:
    blocks: list[Block]
    title: str = ""
    url: str = ""
    author: str | None = None
    published: date | None = None
    retracted: bool = False
    notes: list[str] = field(default_factory=list)  # What could not be read, worded like an Unreadable.
    authors: tuple[str, ...] = ()  # Where they are known one by one. `author` is what is shown.
    signs: Signs | None = None

    def __post_init__(self) -> None:
        self.author = self.author or "; ".join(self.authors) or None

    def passages(self) -> list[Block]:
        """Whole sentences, listings and rows packed into pieces of searchable size. None spans two places, and each
        piece of a table opens with its caption."""
        passages: list[Block] = []
        before: list[Block] = []
        captions = Captions()
        for (page, place, table), run in groupby(self.blocks, lambda block: (block.page, block.place, block.table)):
            blocks = list(run)
            if table is None:
                texts = _packed(blocks)
                before = [*before, *blocks][-5:]
                for block in blocks:
                    captions.note(block.text)
            else:
                # A table's title may be left behind on the page before. What stands there after its first part is none.
                title_page = before[-1].page if before and table != CONTINUED else page
                introduction = [block.text for block in before if (block.place, block.page) == (place, title_page)]
                caption = captions.of(table, introduction, [block.text for block in blocks])
                texts, before = _packed_rows(blocks, f"{TABLE} {caption}".strip()), []
            passages += [Block(text, page, place) for text in texts]
        return passages


def _packed_rows(rows: Iterable[Block], opening: str) -> list[str]:
    packed: list[str] = []
    for row in map(tidy, (row.text for row in rows)):
        for piece in [row] if _size(row) <= PASSAGE_LENGTH else sentences(row):
            if not packed or _size(packed[-1], piece) > PASSAGE_LENGTH:
                packed.append(opening)
            packed[-1] += f"\n{piece}"
    return packed


def table_in(passage_text: str) -> tuple[str, list[str]] | None:
    """Its caption and its rows, if it is a piece of a table."""
    opening, *rows = passage_text.split("\n")
    return (opening.removeprefix(TABLE).strip(), rows) if opening.startswith(TABLE) and rows else None


def fenced(code: str) -> str:
    """Code as the text of a block, between lines of more backticks than it holds in a row. Empty if it is blank."""
    lines = INVISIBLE.sub("", code).replace("\xa0", " ").rstrip().splitlines()
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", "".join(lines)))])
    return "\n".join([fence, *dropwhile(lambda line: not line.strip(), lines), fence]) if lines else ""


def paragraphs_in(passage_text: str) -> list[tuple[str, bool]]:
    """Each paragraph, or listing without its fences, and whether it is code."""
    lines = passage_text.split("\n")
    last = {line: n for n, line in enumerate(lines)}
    found = []
    n = 0
    while n < len(lines):
        if FENCE.fullmatch(lines[n]) and last[lines[n]] > n:
            end = lines.index(lines[n], n + 1)
            found.append(("\n".join(lines[n + 1 : end]), True))
            n = end
        elif lines[n].strip():
            found.append((lines[n], False))
        n += 1
    return found


def _packed(blocks: Iterable[Block]) -> list[str]:
    packed: list[str] = []
    for block in blocks:
        if block.code is None:
            _add_paragraph(packed, tidy(block.text))
        else:
            for part in filter(None, map(fenced, _parts_of(block.code))):
                _add_listing(packed, part)
    return packed


def _add_paragraph(packed: list[str], paragraph: str) -> None:
    pieces = [paragraph] if _size(paragraph) <= PASSAGE_LENGTH else sentences(paragraph)
    # Backticks alone say nothing, and would pass for a fence.
    for position, piece in enumerate(piece for piece in pieces if piece and not FENCE.fullmatch(piece)):
        # A scrap left at the end of a paragraph stays with it.
        if packed and _size(packed[-1], piece) <= (STRETCHED_LENGTH if position else PASSAGE_LENGTH):
            packed[-1] += ("\n" if position == 0 else "" if packed[-1][-1] in "。！？，；" else " ") + piece
        else:
            packed.append(piece)


def _add_listing(packed: list[str], listing: str) -> None:
    """If it opens a passage, it takes along the sentence that introduces it."""
    if packed and _size(packed[-1], listing) <= STRETCHED_LENGTH:
        packed[-1] += "\n" + listing
        return
    before, is_code = paragraphs_in(packed[-1])[-1] if packed else ("", True)
    introduction = "" if is_code else sentences(before)[-1]
    if introduction and _size(introduction, listing) <= STRETCHED_LENGTH:
        packed[-1] = packed[-1].removesuffix(introduction).rstrip()
        listing = f"{introduction}\n{listing}"
    packed.append(listing)


def _parts_of(code: str) -> list[str]:
    """Cut at line ends, with room for an introduction. Only a line that no passage could hold is cut within."""
    if _size(code) <= PASSAGE_LENGTH:
        return [code]
    parts = [""]
    for line in code.splitlines(keepends=True):
        step = len(line) if _size(line) <= STRETCHED_LENGTH else PASSAGE_LENGTH * len(line) // _size(line)
        for start in range(0, len(line), step):
            if _size(parts[-1], piece := line[start : start + step]) > 0.8 * PASSAGE_LENGTH:
                parts.append("")
            parts[-1] += piece
    return parts


def _size(*texts: str) -> int:
    return sum(len(text.encode(errors="replace")) for text in texts)


def stated(value: str | None) -> str | None:
    return None if (value or "").strip().lower() in PLACEHOLDERS else tidy(value or "")


def heading_place(heading: str) -> str | None:
    return shorten(tidy(heading), 80) or None
