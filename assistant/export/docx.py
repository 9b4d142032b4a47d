"""A Word document with real headings, lists and tables, and citations that link to their references."""

import io
import re
from collections.abc import Sequence

from docx import Document
from docx.document import Document as WordDocument
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph
from PIL import Image

from assistant.language.text import tidy
from assistant.report.document import SUMS_UP, Bullets, Chart, Heading, Listing, Paragraph, Report, Span

PAPER = {"a4": (Mm(210), Mm(297)), "letter": (Inches(8.5), Inches(11))}
BAR_COLOUR, AXIS_MM = "#0d5c70", 42
DOUBT = RGBColor(0xA3, 0x2E, 0x1C)


def to_docx(report: Report, appendix: bool = False, paper: str = "a4") -> bytes:
    document = Document()
    document.core_properties.title, document.core_properties.author = tidy(report.title)[:255], "Leadline"
    document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = PAPER[paper][:: -1 if report.is_wide else 1]
    document.styles["Title"].font.size = Pt(20)
    document.add_heading(tidy(report.title), 0)
    document.add_paragraph(report.byline, "Subtitle")
    for block in report.blocks:
        if isinstance(block, Heading):
            document.add_heading(tidy(block.text), block.level - 1)
        elif isinstance(block, Paragraph):
            _write(
                document.add_paragraph(style="Quote" if block.role == "note" else None), block.spans, report, block.role
            )
        elif isinstance(block, Listing):
            code = "\n".join(re.sub(r"\s", " ", line.expandtabs(4)) for line in block.lines)
            (paragraph := document.add_paragraph()).add_run(code).font.name = "Courier New"
            _write(paragraph, [block.citation] if block.citation else [], report)
        elif isinstance(block, Chart):
            _add_chart(document, block, report)
        elif isinstance(block, Bullets):
            for item in block.items:
                _write(document.add_paragraph(style="List Bullet"), item, report)
        else:
            table = document.add_table(len(block.rows), max(map(len, block.rows)), "Light List Accent 1")
            for row, spans in zip(table.rows, block.rows, strict=True):
                for cell, span in zip(row.cells, spans, strict=False):
                    _write(cell.paragraphs[0], [span], report)
    if report.references:
        _add_references(document, report)
    if report.references and appendix:
        _add_quotations(document, report)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _write(paragraph: WordParagraph, spans: Sequence[Span], report: Report, role: str = "") -> None:
    for span in spans:
        gap = " " if paragraph.text and report.language not in ("zh", "ja") else ""
        paragraph.add_run(gap + tidy(span.text)).bold = role in ("answer", "closing") or None
        for n, text in report.citation(span.claim):
            run = paragraph.add_run(text)
            run.font.superscript = text == f"[{n}]" or None
            link = OxmlElement("w:hyperlink", {qn("w:anchor"): f"ref{n}"})
            paragraph._p.append(link)
            link.append(run._r)
        for mark in span.marks:
            run = paragraph.add_run(mark if mark == SUMS_UP else f" ({tidy(mark)})")
            run.italic = True
            if span.claim and not span.claim.holds:
                run.font.color.rgb = DOUBT


def _add_chart(document: WordDocument, chart: Chart, report: Report) -> None:
    """A table whose bars are pictures, so that each figure keeps its linked citation."""
    document.add_paragraph(tidy(chart.title), "Caption").paragraph_format.keep_with_next = True
    Image.new("RGB", (1, 1), BAR_COLOUR).save(pixel := io.BytesIO(), "PNG")
    for row, bar in zip(document.add_table(len(chart.bars), 3).rows, chart.bars, strict=True):
        label, axis, figure = (cell.paragraphs[0] for cell in row.cells)
        start, length = chart.extent(bar)
        label.add_run(tidy(bar.label))
        axis.paragraph_format.left_indent = Mm(AXIS_MM * start)
        axis.add_run().add_picture(pixel, Mm(max(0.3, AXIS_MM * length)), Mm(3.5))
        _write(figure, [bar.figure], report)


def _add_references(document: WordDocument, report: Report) -> None:
    document.add_heading(report.references_heading, 1)
    for reference in report.bibliography:
        paragraph, key = document.add_paragraph(), {qn("w:id"): str(reference.n)}
        paragraph._p.append(OxmlElement("w:bookmarkStart", key | {qn("w:name"): f"ref{reference.n}"}))
        paragraph.add_run("" if reference.label else f"[{reference.n}] ")
        for text, is_italic in reference.entry:
            paragraph.add_run(text).italic = is_italic or None
        paragraph._p.append(OxmlElement("w:bookmarkEnd", key))
        score = report.translate(reference.credibility.label)
        details = filter(None, [*report.details_of(reference), score])
        paragraph.add_run("".join(f" · {tidy(detail)}" for detail in details))


def _add_quotations(document: WordDocument, report: Report) -> None:
    document.add_heading(report.translate("Appendix: quotations"), 1)
    for claim in report.claims(with_charts=False):
        if claim.quotes:
            document.add_paragraph(tidy(claim.text))
        for quote in claim.quotes:
            document.add_paragraph(
                tidy(f"{quote.printed} — {report.origin_of(quote)} {report.cited_as(quote)}"), "Quote"
            )
