"""OpenDocument texts, spreadsheets and presentations. A cell's text is stored as it is shown."""

import re
from collections.abc import Iterator
from typing import TypeAlias
from zipfile import ZipFile

from lxml import etree

from assistant.language.text import tidy
from assistant.language.translation import Message
from assistant.reading.counters import Counters, numeral
from assistant.reading.dates import opening_date
from assistant.reading.document import SAFE_XML, Block, Document, Unreadable, heading_place, stated
from assistant.reading.equations import equation_text
from assistant.reading.marks import Position, Span, in_font, spelt
from assistant.reading.sheets import Place, dense, sheet_blocks
from assistant.reading.tables import Cell, check_size, listed, table_blocks
from assistant.reading.tags import tag_of

Element: TypeAlias = etree._Element
Style = dict[str, str]
UNPRINTED = ("tracked-changes", "annotation", "annotation-end", "ruby-text", "desc", "title", "binary-data", "number")
NUMERIC_DATE = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}")  # It can be read two ways.


def read_opendocument(archive: ZipFile) -> Document:
    names = archive.namelist()
    if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise Unreadable(Message("is locked with a password; save an unlocked copy and add that"))
    content = etree.fromstring(archive.read("content.xml"), SAFE_XML)
    styles, about = (
        etree.fromstring(archive.read(name) if name in names else b"<none/>", SAFE_XML)
        for name in ("styles.xml", "meta.xml")
    )
    reader = _Reader(archive, [styles, content])
    blocks = [block for body in content.iterchildren("{*}body") for block in reader.blocks(body)]
    title, published = stated(about.findtext(".//{*}title")) or reader.title, opening_date(blocks)
    blocks += [Block(note, place="notes") for note in reader.notes]
    for margin in ("header", "footer") if content.find("{*}body/{*}text") is not None else ():
        texts = dict.fromkeys(block.text for part in styles.iter(f"{{*}}{margin}") for block in reader.blocks(part))
        blocks += [Block(text, place=margin) for text in texts if not text.isdigit()]
    author = stated(about.findtext(".//{*}initial-creator") or about.findtext(".//{*}creator"))
    return Document(blocks, title, author=author, published=published)


def _attributes(element: Element | None) -> Style:
    return {} if element is None else {key.rpartition("}")[2]: value for key, value in element.attrib.items()}


def _count(attributes: Style, name: str) -> int:
    return max(1, int(attributes.get(name) or 1))


class _Reader:
    def __init__(self, archive: ZipFile, parts: list[Element]) -> None:
        self.title, self.notes = "", list[str]()
        self._archive, self._has_text, self._slides = archive, False, 0
        self._place: str | None = None
        kinds = ("{*}style", "{*}list-style")
        self._styles = {_attributes(style).get("name"): style for part in parts for style in part.iter(*kinds)}
        self._outline = next((style for part in parts for style in part.iter("{*}outline-style")), None)
        self._headings = Counters()
        self._lists: dict[str | None, Counters] = {}  # By id and by style, for a list that goes on from an earlier one.

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in parent:
            match tag_of(element):
                case "p" | "h":
                    yield from self._paragraph(element, "")
                case "list":
                    yield from self._list(element, None, Counters(), 1)
                case "table" if element.find(".//{*}table") is None:
                    yield from self._table(element)
                case name if name not in UNPRINTED:
                    if name == "page":
                        self._slides += 1
                        self._place = f"slide {self._slides}"
                    yield from self.blocks(element)

    def _paragraph(self, element: Element, label: str) -> Iterator[Block]:
        attributes = _attributes(element)
        is_heading = tag_of(element) == "h"
        if is_heading and not label and attributes.get("is-list-header") != "true":
            label = self._label(self._outline, self._headings, _count(attributes, "outline-level"), attributes)
        if text := tidy(spelt(self._spans(element, {}))):
            text, is_title = f"{label} {text}".strip(), "Title" in self._ancestry(attributes.get("style-name"))
            if is_heading or is_title:
                self._place = heading_place(text)
                self.title = self.title or (text if is_title or not self._has_text else "")
            self._has_text = True
            yield Block(text, place=self._place)
        for box in element.iterfind("{*}frame/{*}text-box"):
            yield from self.blocks(box)

    def _list(self, element: Element, style: Element | None, counters: Counters, level: int) -> Iterator[Block]:
        attributes = _attributes(element)
        name = attributes.get("style-name")
        if level == 1:
            earlier = attributes.get("continue-list") or (
                name if attributes.get("continue-numbering") == "true" else ""
            )
            counters = self._lists.get(earlier) or counters
            self._lists |= dict.fromkeys(filter(None, [name, attributes.get("id")]), counters)
        style = self._styles.get(name, style) if name else style
        for item in element:
            for position, part in enumerate(part for part in item if tag_of(part) in ("p", "h", "list")):
                if tag_of(part) == "list":
                    yield from self._list(part, style, counters, level + 1)
                else:
                    is_counted = not position and tag_of(item) == "list-item"
                    label = self._label(style, counters, level, _attributes(item)) if is_counted else ""
                    yield from self._paragraph(part, label)

    @staticmethod
    def _label(style: Element | None, counters: Counters, level: int, item: Style) -> str:
        levels = {_count(each, "level"): each for each in map(_attributes, [] if style is None else style)}
        own = levels.get(level, {})
        counters.advance(level, _count(own | item, "start-value"), restarts="start-value" in item)
        if not own.get("num-format"):
            return ""
        shown = range(max(1, level - min(10, _count(own, "display-levels")) + 1), level + 1)
        numbers = (numeral(counters.at(n), levels.get(n, {}).get("num-format", "1").partition(",")[0]) for n in shown)
        return own.get("num-prefix", "") + ".".join(numbers) + own.get("num-suffix", "")

    def _table(self, table: Element) -> Iterator[Block]:
        cells: dict[Place, Cell] = {}
        merges, top, place, title = [], 0, self._place, self.title
        for row in table.iter("{*}table-row"):
            left, height = 0, _count(_attributes(row), "number-rows-repeated")
            for element in row:
                attributes = _attributes(element)
                width = _count(attributes, "number-columns-repeated")
                if tag_of(element) == "table-cell" and (cell := self._cell(element, attributes)).text:
                    check_size(len(cells) + height * width)
                    for down, across in ((down, across) for down in range(height) for across in range(width)):
                        cells[top + down, left + across] = Cell(cell.text, cell.is_heading)
                    spans = _count(attributes, "number-rows-spanned"), _count(attributes, "number-columns-spanned")
                    merges.append(((top, left), (top + spans[0] - 1, left + spans[1] - 1)))
                left += width
            top += height
        self._place, self.title = place, title
        if tag_of(table.getparent()) == "spreadsheet":
            return sheet_blocks(dense(cells, merges), f"sheet {_attributes(table).get('name', '')}")
        return table_blocks(dense(cells, merges), place)

    def _cell(self, element: Element, attributes: Style) -> Cell:
        style = self._style(element)
        if style.get("text-line-through-style", "none") != "none":
            return Cell()
        stored = next((attributes[key] for key in ("value", "date-value") if key in attributes), "")
        text = listed(block.text for block in self.blocks(element)) if len(element) else stored
        text = stored[:10] if "date-value" in attributes and NUMERIC_DATE.fullmatch(text) else text
        weights = [
            (style | self._style(part)).get("font-weight") for part in element.iter("{*}p", "{*}span") if part.text
        ]
        is_marked = tag_of(element.getparent().getparent()) == "table-header-rows"
        return Cell(text, is_marked or set(weights) == {"bold"})

    def _spans(self, element: Element, inherited: Style) -> Iterator[Span]:
        style = inherited | self._style(element)
        is_printed = style.get("text-line-through-style", "none") == "none" and style.get("display") != "none"
        shift, font = (
            style.get("text-position", "0").partition(" ")[0],
            style.get("font-name") or style.get("font-family"),
        )
        position: Position = (
            "level" if shift in ("0", "0%") else "lowered" if shift[:1] == "-" or shift == "sub" else "raised"
        )
        yield Span(in_font(element.text or "", font) * is_printed, position)
        for child in element:
            match tag_of(child):
                case "s" | "tab" | "line-break":
                    yield Span(" ")
                case "note":
                    mark = tidy(child.findtext("{*}note-citation") or "")
                    parts = (spelt(self._spans(part, {})) for part in child.iterfind("{*}note-body//{*}p"))
                    self.notes.append(tidy(" ".join([mark, *parts])))
                    yield Span(f"[{mark}]")
                case "math":
                    yield Span(equation_text(child), "equation")
                case "object" if "href" in _attributes(child):
                    yield from self._embedded(_attributes(child)["href"])
                case name if name and name not in (*UNPRINTED, "text-box"):
                    yield from self._spans(child, style)
            yield Span(in_font(child.tail or "", font) * is_printed, position)

    def _embedded(self, folder: str) -> Iterator[Span]:
        if (name := f"{folder.removeprefix('./').rstrip('/')}/content.xml") in self._archive.NameToInfo:
            root = etree.fromstring(self._archive.read(name), SAFE_XML)
            yield from (Span(equation_text(equation), "equation") for equation in root.iter("{*}math"))

    def _ancestry(self, name: str | None) -> list[str]:
        names: list[str] = []
        while name and name in self._styles and len(names) < 10:
            names.append(name)
            name = _attributes(self._styles[name]).get("parent-style-name")
        return names

    def _style(self, element: Element) -> Style:
        names = self._ancestry(_attributes(element).get("style-name"))
        parts = (_attributes(self._styles[name].find("{*}text-properties")) for name in reversed(names))
        return {key: value for part in parts for key, value in part.items()}
