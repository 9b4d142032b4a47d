"""Rich Text Format. The libraries for it keep struck-out text, lower what is raised, and flatten tables."""

import codecs
import re
from dataclasses import dataclass, replace

from lxml import etree

from assistant.language.text import tidy
from assistant.reading.dates import opening_date
from assistant.reading.document import Block, Document, Unreadable, stated
from assistant.reading.equations import equation_text
from assistant.reading.marks import Position, Span, in_font, spelt
from assistant.reading.tables import EMPTY, Cell, Grid, check_size, listed, table_blocks

TOKEN = re.compile(rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\([^a-zA-Z])|([{}])|([^\\{}\r\n]+)")
DEEPEST = 200  # Groups within groups.
SKIPPED = {"colortbl", "stylesheet", "pict", "objdata", "fldinst", "info", "nonshppict", "mmathPict", "nonesttables"}
# Where a group's text goes, if not into the body.
STREAMS = {"fonttbl": "font", "title": "title", "author": "author", "footnote": "notes", "shptxt": "text box"}
STREAMS |= {f"{margin}{pages}": margin for margin in ("header", "footer") for pages in ("", "l", "r", "f")}
SIGNS = {"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"}
SIGNS |= dict.fromkeys(["tab", "line", "emspace", "enspace", "~", "nestcell"], " ") | {
    "_": "-",
    "\\": "\\",
    "{": "{",
    "}": "}",
}
POSITIONS: dict[str, Position] = {
    "super": "raised",
    "up": "raised",
    "sub": "lowered",
    "dn": "lowered",
    "nosupersub": "level",
}
CODE_PAGES = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257}
CODE_PAGES |= {204: 1251, 222: 874, 238: 1250}  # By a font's character set.


@dataclass
class _Group:
    stream: str | None = "body"  # None where nothing is printed.
    position: Position = "level"
    hidden_by: frozenset[str] = frozenset()
    is_bold: bool = False
    is_in_table: bool = False
    font: int = 0
    fallback: int = 1  # Characters that follow each Unicode one, for older readers.
    equation: etree._Element | None = None


def read_rtf(data: bytes) -> Document:
    reader, position = _Reader(), 0
    # The format is ASCII, but a program that fills in a template leaves its own text unescaped.
    is_unicode = data.decode(errors="ignore").encode() == data
    while match := TOKEN.search(data, position):
        word, number, escaped, sign, brace, text = match.groups()
        position = match.end() + (max(0, int(number or 0)) if word == b"bin" else 0)
        if text and is_unicode and not text.isascii():
            reader.take_unicode(text.decode(errors="replace"))
        elif escaped or text:
            reader.take(text or bytes.fromhex(escaped.decode()))
        else:
            reader.obey((word or sign or b"").decode("latin-1"), int(number) if number else None, brace)
    return reader.finished()


class _Reader:
    def __init__(self) -> None:
        self._groups = [_Group()]
        self._bytes, self._to_skip, self._code_page, self._is_optional = bytearray(), 0, 1252, False
        self._font_names: dict[int, str] = {}
        self._font_pages: dict[int, int] = {}
        self._spans: dict[str, list[Span]] = {}
        self._blocks: dict[str, list[Block]] = {"body": []}
        self._notes = 0
        self._lines: list[str] = []  # Of the cell at hand.
        self._is_all_bold = True
        self._cells: list[Cell] = []
        self._edges: list[tuple[int, str]] = []  # Where each cell of the row ends, and how it is merged.
        self._merge = ""
        self._rows: list[list[tuple[int, str, Cell]]] = []

    def take(self, data: bytes) -> None:
        self._bytes += data[self._to_skip :]
        self._to_skip = max(0, self._to_skip - len(data))

    def take_unicode(self, text: str) -> None:
        self._flush()
        self._write(text[self._to_skip :])
        self._to_skip = 0

    def obey(self, word: str, number: int | None, brace: bytes | None) -> None:
        self._flush()
        group, is_optional = self._groups[-1], self._is_optional
        self._to_skip, self._is_optional = 0, word == "*"
        if brace == b"{":
            if len(self._groups) > DEEPEST:
                raise Unreadable("is damaged RTF; save it again")
            self._groups.append(replace(group))
        elif brace:
            self._close()
        elif word in STREAMS:
            group.stream = STREAMS[word]
        elif word in SKIPPED or (is_optional and word not in ("moMath", "moMathPara", "shpinst")):
            group.stream = None
        elif word == "mmath" or (group.equation is not None and word[0] == "m" and number is None):
            group.equation = (
                etree.Element("math")
                if word == "mmath"
                else etree.SubElement(group.equation, f"{{m}}{word[1:] or 'm'}")
            )
        elif not self._set_style(group, word, number) and group.stream:
            self._act(group, word, number or 0)

    def finished(self) -> Document:
        self._flush()
        for stream in list(self._spans):
            self._end_paragraph(stream, False)
        self._end_table()
        title, author = (stated(" ".join(b.text for b in self._blocks.pop(key, []))) for key in ("title", "author"))
        body = self._blocks.pop("body")
        others = dict.fromkeys(
            block for blocks in self._blocks.values() for block in blocks if not block.text.isdigit()
        )
        return Document([*body, *others], title or "", author=author, published=opening_date(body))

    def _close(self) -> None:
        if len(self._groups) < 2:
            return
        closed, group = self._groups.pop(), self._groups[-1]
        if closed.equation is not None and group.equation is None and group.stream:
            self._spans.setdefault(group.stream, []).append(Span(equation_text(closed.equation), "equation"))
        elif closed.stream and closed.stream != group.stream:
            self._end_paragraph(closed.stream, False)

    def _set_style(self, group: _Group, word: str, number: int | None) -> bool:
        if word in ("strike", "striked", "deleted", "v", "mvfrom"):
            group.hidden_by = group.hidden_by - {word} if number == 0 else group.hidden_by | {word}
        elif word in POSITIONS:
            group.position = "level" if number == 0 else POSITIONS[word]
        elif word == "plain":
            group.position, group.hidden_by, group.is_bold, group.font = "level", frozenset(), False, 0
        elif word == "b":
            group.is_bold = number != 0
        elif word in ("pard", "intbl"):
            group.is_in_table = word == "intbl"
        elif word == "f":
            group.font = number or 0
        elif word == "uc":
            group.fallback = number or 0
        else:
            return False
        return True

    def _act(self, group: _Group, word: str, number: int) -> None:
        match word:
            case "ansicpg":
                self._code_page = number
            case "fcharset" if number in CODE_PAGES:
                self._font_pages[group.font] = CODE_PAGES[number]
            case "u":
                self._write(chr(number % 0x10000))
                self._to_skip = group.fallback
            case "chftn":
                self._notes += group.stream != "notes"
                self._write(f"[{self._notes}]" + " " * (group.stream == "notes"))
            case "par" | "sect" | "page" | "\n" | "\r":
                self._end_paragraph(group.stream or "", group.is_in_table)
            case "trowd":
                self._edges = []
            case "clmrg" | "clvmrg":
                self._merge = word
            case "cellx":
                self._edges, self._merge = [*self._edges[:255], (number, self._merge)], ""
            case "cell":
                self._end_paragraph(group.stream or "", True)
                self._cells.append(Cell(listed(self._lines), self._is_all_bold))
                self._lines, self._is_all_bold = [], True
            case "row":
                edges = (
                    self._edges if len(self._edges) >= len(self._cells) else [(n, "") for n in range(len(self._cells))]
                )
                self._rows.append([(*edge, cell) for edge, cell in zip(edges, self._cells, strict=False)])
                self._cells = []
            case _ if word in SIGNS:
                self._write(SIGNS[word])

    def _flush(self) -> None:
        if self._bytes:
            font = self._groups[-1].font
            is_symbol = in_font("a", self._font_names.get(font)) != "a" and self._groups[-1].stream != "font"
            page = self._font_pages.get(font, self._code_page)
            try:
                self._write(codecs.decode(self._bytes, "latin-1" if is_symbol else f"cp{page}", "replace"))
            except LookupError as error:
                raise Unreadable(f"is in an encoding that is not known (code page {page})") from error
            self._bytes.clear()

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        if group.stream == "font":
            self._font_names[group.font] = (self._font_names.get(group.font, "") + text).rstrip(";")[:80]
        elif group.stream and group.equation is not None:
            group.equation.text = (group.equation.text or "") + tidy(text)
        elif group.stream and not group.hidden_by:
            self._spans.setdefault(group.stream, []).append(
                Span(in_font(text, self._font_names.get(group.font)), group.position)
            )
            self._is_all_bold &= group.is_bold or not (group.is_in_table and text.strip())

    def _end_paragraph(self, stream: str, is_in_table: bool) -> None:
        text = spelt(self._spans.pop(stream, [])).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if is_in_table and stream == "body":
            self._lines.append(text)
            return
        if stream == "body":
            self._end_table()
        if text := tidy(text):
            self._blocks.setdefault(stream, []).append(Block(text, place=None if stream == "body" else stream))

    def _end_table(self) -> None:
        """A cell spans every column that ends within it."""
        edges = sorted({edge for row in self._rows for edge, _, _ in row})
        check_size(len(edges) * len(self._rows))
        grid: Grid = []
        for row in self._rows:
            cells: list[Cell] = []
            for edge, merge, cell in row:
                above = grid[-1][len(cells)] if grid and len(cells) < len(grid[-1]) else EMPTY
                own = above if merge == "clvmrg" else cells[-1] if merge and cells else cell
                cells += [own] * max(1, edges.index(edge) + 1 - len(cells))
            grid.append(cells)
        self._blocks["body"] += table_blocks(grid, None)
        self._rows = []
