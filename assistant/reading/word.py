"""Word documents, as they would print with all changes accepted."""

import io
from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

import docx
from lxml import etree

from assistant.language.text import tidy
from assistant.reading.counters import Counters, numeral, whole_number
from assistant.reading.dates import opening_date
from assistant.reading.document import SAFE_XML, Block, Document, heading_place, stated
from assistant.reading.equations import equation_text
from assistant.reading.marks import Position, Span, in_font, raised, spelt
from assistant.reading.tables import EMPTY, Cell, Grid, listed, table_blocks
from assistant.reading.tags import tag_of

Element: TypeAlias = etree._Element
OFF = ("0", "false", "off", "none")
SIGNS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
UNPRINTED = ("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt", "txbxContent")
POSITIONS: dict[str | None, Position] = {"superscript": "raised", "subscript": "lowered"}
NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}
NUMERALS |= dict.fromkeys(["chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting"], "一")
NUMERALS |= dict.fromkeys(["decimalEnclosedCircle", "decimalEnclosedCircleChinese"], "①")


def read_docx(data: bytes) -> Document:
    file = docx.Document(io.BytesIO(data))
    parts = defaultdict(list)
    for relation in file.part.rels.values():
        kind = relation.reltype.rpartition("/")[2]
        if kind in ("styles", "numbering", "header", "footer", "footnotes", "endnotes"):
            parts[kind].append(etree.fromstring(relation.target_part.blob, SAFE_XML))
    reader = _Reader(parts["styles"], parts["numbering"])
    blocks = list(reader.blocks(file.element.body))
    title, published = stated(file.core_properties.title) or reader.title, opening_date(blocks)
    for note in (note for kind in ("footnotes", "endnotes") for notes in parts[kind] for note in notes):
        if text := reader.all_text(note):
            blocks.append(
                Block(f"{reader.marks.get((tag_of(note), _value(note, '.', 'id')), '')} {text}", place="notes")
            )
    for margin in ("header", "footer"):
        texts = dict.fromkeys(block.text for part in parts[margin] for block in reader.blocks(part))
        blocks += [Block(text, place=margin) for text in texts if not text.isdigit()]
    return Document(blocks, title, author=stated(file.core_properties.author), published=published)


def _find(element: Element | None, path: str) -> Element | None:
    steps = "/".join(step if step == "." else "{*}" + step for step in path.split("/"))
    return None if element is None else etree.ElementBase.find(element, steps)


def _value(element: Element | None, path: str, attribute: str = "val") -> str | None:
    """None if there is no such element, and "" if it lacks the attribute."""
    if (found := _find(element, path)) is None:
        return None
    return next((value for key, value in found.attrib.items() if key.rpartition("}")[2] == attribute), "")


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """Children of these kinds, also inside content controls and tracked insertions."""
    for child in parent:
        if tag_of(child) in names:
            yield child
        elif tag_of(child) not in UNPRINTED:
            yield from _within(child, *names)


class _Reader:
    def __init__(self, styles: list[Element], numbering: list[Element]) -> None:
        self.title, self._has_text = "", False
        self._place: str | None = None
        self.marks: dict[tuple[str, str | None], str] = {}  # Of notes, by their kind and id.
        self._styles = {_value(style, ".", "styleId"): style for part in styles for style in _within(part, "style")}
        self._lists = {_value(each, ".", "numId"): each for part in numbering for each in _within(part, "num")}
        self._shapes = {_value(e, ".", "abstractNumId"): e for part in numbering for e in _within(part, "abstractNum")}
        self._counters: dict[str | None, Counters] = defaultdict(Counters)
        self._begun: set[tuple[str | None, int]] = set()

    def blocks(self, parent: Element) -> Iterator[Block]:
        for item in _within(parent, "p", "tbl"):
            if tag_of(item) == "p":
                yield from self._paragraph(item)
            elif next(item.iterdescendants("{*}tbl"), None) is not None:  # One that holds another is only layout.
                yield from self.blocks(item)
            else:
                yield from table_blocks(self._grid(item), self._place)

    def all_text(self, parent: Element) -> str:
        return tidy(" ".join(self._text(paragraph) for paragraph in _within(parent, "p")))

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        text, style = self._text(paragraph), self._styles.get(_value(paragraph, "pPr/pStyle"))
        style_name = (_value(style, "name") or "").lower()
        if text and style_name.startswith(("heading", "title")):
            self._place = heading_place(text)
            self.title = self.title or (text if style_name == "title" or not self._has_text else "")
        if text:
            self._has_text = True
            yield Block(text, place=self._place)
        for box in _within(paragraph, "txbxContent"):
            yield from self.blocks(box)

    def _grid(self, table: Element) -> Grid:
        grid: Grid = []
        for row in (row for row in _within(table, "tr") if _find(row, "trPr/del") is None):
            cells = [EMPTY] * min(63, whole_number(_value(row, "trPr/gridBefore"), 0))
            is_header = _value(row, "trPr/tblHeader") not in (None, *OFF) or (not grid and self._styles_header(table))
            for element in _within(row, "tc"):
                if _value(element, "tcPr/vMerge") in ("", "continue") and grid and len(cells) < len(grid[-1]):
                    cell = grid[-1][len(cells)]
                elif _value(element, "tcPr/hMerge") in ("", "continue") and cells:
                    cell = cells[-1]
                else:
                    runs = [run for run in _within(element, "r") if _find(run, "t") is not None]
                    is_bold = all(self._setting(run, "rPr/b") not in (None, *OFF) for run in runs)
                    lines = (self._text(paragraph) for paragraph in _within(element, "p"))
                    cell = Cell(listed(lines), is_header or is_bold)
                cells += [cell] * min(63, whole_number(_value(element, "tcPr/gridSpan"), 1))
            grid.append(cells)
        return grid

    def _styles_header(self, table: Element) -> bool:
        style = self._styles.get(_value(table, "tblPr/tblStyle"))
        parts = [] if style is None else [_value(part, ".", "type") for part in _within(style, "tblStylePr")]
        return "firstRow" in parts and _value(table, "tblPr/tblLook", "firstRow") not in OFF

    def _text(self, paragraph: Element) -> str:
        text = tidy(spelt(span for part in _within(paragraph, "r", "oMath") for span in self._spans(part)))
        is_gone = not text and any(_find(paragraph, f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom"))
        label = "" if is_gone else self._label(paragraph)
        return f"{label} {text}".strip() if text else ""

    def _spans(self, run: Element) -> Iterator[Span]:
        if tag_of(run) == "oMath":
            yield Span(equation_text(run), "equation")
            return
        if any(self._setting(run, f"rPr/{mark}") not in (None, *OFF) for mark in ("strike", "dstrike", "vanish")):
            return
        position = POSITIONS.get(self._setting(run, "rPr/vertAlign"), "level")
        for part in _within(run, "t", "sym", "footnoteReference", "endnoteReference", *SIGNS):
            if (name := tag_of(part)) == "t":
                yield Span(in_font(part.text or "", self._setting(run, "rPr/rFonts", "ascii")), position)
            elif name == "sym":
                yield Span(
                    in_font(chr(int(_value(part, ".", "char") or "20", 16)), _value(part, ".", "font")), position
                )
            elif name in SIGNS:
                yield Span(SIGNS[name], position)
            else:
                kind = name.removesuffix("Reference")
                count = 1 + sum(other == kind for other, _ in self.marks) if len(self.marks) < 2000 else len(self.marks)
                mark = self.marks.setdefault(
                    (kind, _value(part, ".", "id")), numeral(count, "i" if kind[0] == "e" else "1")
                )
                yield Span(f"[{mark}]" if self._follows_a_digit(run) or not mark.isdigit() else raised(mark))

    @staticmethod
    def _follows_a_digit(run: Element) -> bool:
        """There a raised number would be read as a power."""
        before = run.getprevious()
        return before is not None and "".join(t.text or "" for t in before.iter("{*}t"))[-1:].isdigit()

    def _setting(self, element: Element, path: str, attribute: str = "val") -> str | None:
        """The element's own, or else that of its style, its paragraph's style, or a style that those are based on."""
        if (own := _value(element, path, attribute)) is not None:
            return own
        paragraph = element if tag_of(element) == "p" else next(element.iterancestors("{*}p"), None)
        for key in (_value(element, "rPr/rStyle"), _value(paragraph, "pPr/pStyle")):
            for _ in range(10):
                if (style := self._styles.get(key) if key else None) is None:
                    break
                if (inherited := _value(style, path, attribute)) is not None:
                    return inherited
                key = _value(style, "basedOn")
        return None

    def _label(self, paragraph: Element) -> str:
        """Such as "2.2" or "(a)". Counts the paragraph."""
        key = self._setting(paragraph, "pPr/numPr/numId")
        if (instance := self._lists.get(key) if key else None) is None:
            return ""
        shape = _value(instance, "abstractNumId")
        if link := _value(self._shapes.get(shape), "numStyleLink"):
            shape = _value(self._lists.get(_value(self._styles.get(link), "pPr/numPr/numId")), "abstractNumId")
        owners = [owner for owner in (self._shapes.get(shape), instance) if owner is not None]
        levels = {
            whole_number(_value(each, ".", "ilvl"), 0): each for owner in owners for each in _within(owner, "lvl")
        }
        depth = whole_number(self._setting(paragraph, "pPr/numPr/ilvl"), 0)
        overrides = {
            _value(each, ".", "ilvl"): _value(each, "startOverride") for each in _within(instance, "lvlOverride")
        }
        restart, counters = overrides.get(str(depth)), self._counters[shape]
        start = whole_number(restart or _value(levels.get(depth), "start"), 1)
        counters.advance(depth, start, restarts=bool(restart) and (key, depth) not in self._begun)
        self._begun.add((key, depth))
        label = "" if _value(levels.get(depth), "numFmt") == "bullet" else _value(levels.get(depth), "lvlText") or ""
        is_legal = _find(levels.get(depth), "isLgl") is not None
        for n, level in levels.items():
            style = "1" if is_legal else NUMERALS.get(_value(level, "numFmt") or "", "1")
            label = label.replace(f"%{n + 1}", numeral(counters.at(n, whole_number(_value(level, "start"), 1)), style))
        return label[:80]
