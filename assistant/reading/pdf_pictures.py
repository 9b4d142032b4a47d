"""A PDF's pages as pictures, and where on them a text stands. A picture runs no script and loads nothing."""

import ctypes
import io
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain, count, takewhile
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from assistant.errors import NotFound
from assistant.language.terms import fold
from assistant.language.translation import Message
from assistant.reading.document import Unreadable
from assistant.reading.pdf import PDFIUM_LOCK

WIDTH, GREATEST_HEIGHT = 1600, 4000  # Pixels.
PATIENCE = 3.0  # Seconds. An import holds PDFium for as long as it reads a file.
GRID = 10_000  # PDFium places a point on a device in whole units.
DISTINCT = 15  # Letters. A shorter match counts only near another.
NEAR = 40
ENOUGH = 0.7  # Of a text's letters, for it to count as found.


@dataclass(frozen=True)
class Area:
    """In shares of the page's width and height, as it is shown."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class MarkedPage:
    number: int
    count: int
    width: float
    height: float
    areas: list[Area]


def picture(file: Path, number: int) -> bytes:
    """A PNG."""
    with _opened(file) as pdf:
        if not 1 <= number <= len(pdf):
            raise NotFound(f"There is no page {number}.")
        with closing(pdf[number - 1]) as page:
            width, height = page.get_size()
            with closing(page.render(scale=min(WIDTH / width, GREATEST_HEIGHT / height))) as bitmap:
                image = bitmap.to_pil().copy()
    image.save(buffer := io.BytesIO(), "PNG", compress_level=2)
    return buffer.getvalue()


def marked_page(file: Path, number: int | None, begin_on: int | None, texts: Sequence[Sequence[str]]) -> MarkedPage:
    """The nearest page that exists; without a number, the first on which the texts stand. They follow each other on
    the page `begin_on` and the next. Each is given in the ways that it may be printed, the likeliest first."""
    with _opened(file, PATIENCE) as pdf:
        number = None if number is None else max(1, min(number, len(pdf)))
        places: list[tuple[int, int]] = []
        if begin_on and number in (None, begin_on, begin_on + 1):
            letters = [each for n in (begin_on, begin_on + 1) if n <= len(pdf) for each in _letters_on(pdf, n)]
            found = _positions("".join(letter for letter, _, _ in letters), texts)
            places = [letters[position][1:] for position in found]
        number = number or min((on for on, _ in places), default=min(begin_on or 1, len(pdf)))
        with closing(pdf[number - 1]) as page:
            areas = _areas(page, [index for on, index in places if on == number])
            return MarkedPage(number, len(pdf), page.get_width(), page.get_height(), areas)


@contextmanager
def _opened(file: Path, patience: float = -1) -> Iterator[pdfium.PdfDocument]:
    if not PDFIUM_LOCK.acquire(timeout=patience):
        raise Unreadable(Message("Pages cannot be drawn while another PDF is being read."))
    try:
        with closing(pdfium.PdfDocument(file)) as pdf:
            pdf.init_forms()
            yield pdf
    except pdfium.PdfiumError as error:
        raise Unreadable(Message("That page cannot be drawn.")) from error
    finally:
        PDFIUM_LOCK.release()


def _letters(text: str) -> str:
    """Only letters and digits are compared, since the reader has changed spaces, hyphens, ligatures and powers."""
    return "".join(filter(str.isalnum, fold(text)))


def _letters_on(pdf: pdfium.PdfDocument, number: int) -> list[tuple[str, int, int]]:
    """Each with its page and its character's index there."""
    with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as layer:
        codes = [raw.FPDFText_GetUnicode(layer.raw, index) for index in range(layer.count_chars())]
    known = {code: _letters(chr(code)) if code <= 0x10FFFF else "" for code in set(codes)}
    return [(letter, number, index) for index, code in enumerate(codes) for letter in known[code]]


def _positions(printed: str, texts: Sequence[Sequence[str]]) -> list[int]:
    found: list[int] = []
    for spellings in texts:
        wanted, after = list(filter(None, map(_letters, spellings))), found[-1] if found else 0
        exact = (
            range(at, at + len(each))
            for each in wanted
            for start in (after, 0)
            if (at := printed.find(each, start)) >= 0
        )
        in_pieces = filter(None, (_in_pieces(printed, each) for each in wanted))
        found += next(chain(map(list, exact), in_pieces), [])
    return found


def _in_pieces(printed: str, wanted: str) -> list[int]:
    """For a text that a footer, a line number or another column breaks up, or whose lines are stored out of order."""
    matcher = SequenceMatcher(None, printed, wanted, False)

    def placed(start: int, end: int, low: int, high: int) -> list[int]:
        """Of `wanted[start:end]`, whose short pieces must lie between `low` and `high`."""
        match = matcher.find_longest_match(0, len(printed), start, end)
        if match.size < DISTINCT:
            match = matcher.find_longest_match(max(0, low), min(high, len(printed)), start, end)
        if match.size < 3:
            return []
        after, rest = match.a + match.size, match.b + match.size
        return [
            *placed(start, match.b, match.a - (match.b - start) - NEAR, match.a),
            *range(match.a, after),
            *placed(rest, end, after, after + (end - rest) + NEAR),
        ]

    positions = placed(0, len(wanted), 0, len(printed))
    return positions if len(positions) >= ENOUGH * len(wanted) else []


def _areas(page: pdfium.PdfPage, indexes: Sequence[int]) -> list[Area]:
    """One for each run of characters on a line."""
    areas: list[Area] = []
    with closing(page.get_textpage()) as layer:
        for index in _with_signs(layer, indexes):
            left, bottom, right, top = layer.get_charbox(index, loose=True)
            across, down = zip(_shown_at(page, left, top), _shown_at(page, right, bottom), strict=True)
            area = Area(min(across), min(down), max(across), max(down))
            if areas and _goes_on(last := areas[-1], area):
                area = Area(
                    min(last.left, area.left), min(last.top, area.top),
                    max(last.right, area.right), max(last.bottom, area.bottom),
                )  # fmt: skip
                areas.pop()
            areas.append(area)
    return areas


def _with_signs(layer: pdfium.PdfTextPage, indexes: Sequence[int]) -> list[int]:
    """With the punctuation that touches them, such as a currency sign or a full stop."""

    def is_sign(index: int) -> bool:
        code = raw.FPDFText_GetUnicode(layer.raw, index)  # 0 beyond either end.
        return 0 < code <= 0x10FFFF and not (chr(code).isspace() or _letters(chr(code)))

    beside = (takewhile(is_sign, count(index + step, step)) for index in indexes for step in (-1, 1))
    return sorted({*indexes, *chain.from_iterable(beside)})


def _goes_on(last: Area, area: Area) -> bool:
    """On the same line, or, on a page that is turned, in the same column and close by."""
    is_beside = last.top < (area.top + area.bottom) / 2 < last.bottom
    is_upright = abs(last.left - area.left) < 0.002 and abs(last.right - area.right) < 0.002
    return is_beside or (is_upright and max(area.top - last.bottom, last.top - area.bottom) < 0.02)


def _shown_at(page: pdfium.PdfPage, x: float, y: float) -> tuple[float, float]:
    across, down = ctypes.c_int(), ctypes.c_int()
    raw.FPDF_PageToDevice(page.raw, 0, 0, GRID, GRID, 0, x, y, across, down)
    return across.value / GRID, down.value / GRID
