"""Word, PowerPoint and Excel files."""

import io
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import docx
import openpyxl
import pptx
from docx.table import Table
from lxml import etree

from assistant.language.text import tidy
from assistant.reading.dates import opening_date
from assistant.reading.document import MAX_CHARACTERS, Block, Document, Unreadable, heading_place
from assistant.reading.tables import table_blocks

# What the programs that write these files put in when nobody stated anything.
PLACEHOLDERS = {"", "python-docx", "openpyxl", "word document", "powerpoint presentation", "unknown", "user"}
SAFE_XML = etree.XMLParser(resolve_entities=False, no_network=True)


def read_docx(data: bytes) -> Document:
    file = docx.Document(io.BytesIO(data))
    blocks: list[Block] = []
    title, place = _stated(file.core_properties.title), None
    for control in file.element.body.xpath("./w:sdt"):  # python-docx does not look inside content controls.
        for child in control.xpath("./*[local-name()='sdtContent']/*"):
            control.addprevious(child)
    for item in file.iter_inner_content():
        if isinstance(item, Table):
            blocks += table_blocks(([_word_text(cell._element) for cell in row.cells] for row in item.rows), place)
            continue
        text = _word_text(item._element)
        style = ((item.style and item.style.name) or "").lower()
        if text and style.startswith(("heading", "title")):
            place = heading_place(text)
            title = title or (text if style == "title" or not blocks else None)
        if text:
            blocks.append(Block(text, place=place))
    for relation in file.part.rels.values():
        if relation.reltype.endswith(("/footnotes", "/endnotes")):
            notes = etree.fromstring(relation.target_part.blob, SAFE_XML)
            blocks += [Block(_word_text(note), place="notes") for note in notes]
    return Document(blocks, title or "", author=_stated(file.core_properties.author), published=opening_date(blocks))


def _word_text(element: Any) -> str:
    """Takes in equations, text boxes and tracked insertions, which a paragraph's own `text` leaves out."""
    for duplicate in list(element.iter("{*}Fallback")):
        duplicate.clear()
    parts = element.iter("{*}t", "{*}tab", "{*}br", "{*}p")
    return tidy("".join(part.text or "" if part.tag.endswith("}t") else " " for part in parts))


def read_pptx(data: bytes) -> Document:
    file = pptx.Presentation(io.BytesIO(data))
    blocks: list[Block] = []
    title = _stated(file.core_properties.title)
    for number, slide in enumerate(file.slides, 1):
        place = f"slide {number}"
        if number == 1 and slide.shapes.title is not None:
            title = title or tidy(slide.shapes.title.text)
        blocks += _shape_blocks(slide.shapes, place)
        if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
            blocks.append(Block(slide.notes_slide.notes_text_frame.text, place=place))
    return Document(blocks, title or "", author=_stated(file.core_properties.author), published=opening_date(blocks))


def _shape_blocks(shapes: Iterable[Any], place: str) -> Iterator[Block]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _shape_blocks(shape.shapes, place)
        elif shape.has_text_frame:
            yield from (
                Block(paragraph.text, place=place) for paragraph in shape.text_frame.paragraphs if paragraph.text
            )
        elif getattr(shape, "has_table", False):
            yield from table_blocks(([cell.text for cell in row.cells] for row in shape.table.rows), place)
        elif getattr(shape, "has_chart", False):
            yield from _chart_blocks(shape.chart, place)


def _chart_blocks(chart: Any, place: str) -> Iterator[Block]:
    if chart.has_title:
        yield Block(chart.chart_title.text_frame.text, place=place)
    try:
        plots = [(list(plot.categories), list(plot.series)) for plot in chart.plots]
    except (ValueError, NotImplementedError):  # A kind of chart that python-pptx cannot read.
        return
    for categories, series in plots:
        rows = zip(categories, *(one.values for one in series), strict=False)
        yield from table_blocks([["", *(one.name for one in series)], *rows], place)


def read_xlsx(data: bytes) -> Document:
    with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which hold no text.
        file = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        blocks: list[Block] = []
        for sheet in file.worksheets:
            sheet.reset_dimensions()  # Many programs record a wrong size.
            blocks += table_blocks(_shown_rows(sheet), f"sheet {sheet.title}")
    return Document(blocks, _stated(file.properties.title) or "", author=_stated(file.properties.creator))


def _shown_rows(sheet: Any) -> Iterator[list[object]]:
    cells = 0
    for row in sheet.iter_rows():
        cells += len(row)
        if cells > MAX_CHARACTERS // 5:
            raise Unreadable(f"has a sheet of more than {MAX_CHARACTERS // 5:,} cells; split it")
        yield [
            f"{cell.value * 100:.10g}%"
            if isinstance(cell.value, int | float) and "%" in cell.number_format
            else cell.value
            for cell in row
        ]


def _stated(value: str | None) -> str | None:
    return None if (value or "").strip().lower() in PLACEHOLDERS else tidy(value or "")
