"""An evidence table as CSV or XLSX, in which no text becomes a formula."""

import csv
import io

from assistant.errors import LeadlineError
from assistant.language.text import tidy
from assistant.language.translation import Message
from assistant.report.document import Report
from assistant.report.layout import NOT_STATED
from assistant.run.state import EvidenceTable

OPENS_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
Rows = list[list[str]]


def to_csv(table: EvidenceTable | None, report: Report) -> bytes:
    """CSV has no types, so an apostrophe marks what a spreadsheet would compute. The BOM tells Excel the encoding."""
    values, quotations = _sheets(table, report)
    rows = (own + others[1:] for own, others in zip(values, quotations, strict=True))
    csv.writer(file := io.StringIO()).writerows(
        [f"'{cell}" if cell.startswith(OPENS_A_FORMULA) else cell for cell in row] for row in rows
    )
    return file.getvalue().encode("utf-8-sig")


def to_xlsx(table: EvidenceTable | None, report: Report) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    book.remove(book.worksheets[0])
    for name, rows in zip((Message("Evidence table"), Message("Quotations")), _sheets(table, report), strict=True):
        sheet = book.create_sheet(report.translate(name))
        sheet.freeze_panes = "B2"
        for r, row in enumerate(rows, 1):
            for c, text in enumerate(row, 1):
                cell = sheet.cell(r, c, text)
                cell.data_type, cell.number_format, cell.font = "s", "@", Font(bold=r == 1)
                cell.alignment = Alignment(wrap_text=True, vertical="top")
                sheet.column_dimensions[cell.column_letter].width = 30 if sheet is book.worksheets[0] else 50
    book.save(file := io.BytesIO())
    return file.getvalue()


def _sheets(table: EvidenceTable | None, report: Report) -> tuple[Rows, Rows]:
    """The values, and in the same places their quotations. A cell that was not reached is empty."""
    if not table:
        raise LeadlineError(Message("This run has no table. CSV and XLSX are for evidence tables and comparisons."))
    _ = report.translate
    values, quotations = (
        [[_("Source"), *table.columns]],
        [[_("Source"), *(_("{}: quotation", c) for c in table.columns)]],
    )
    for r, row in enumerate(table.rows):
        values.append([row.name])
        quotations.append([row.name])
        for c in range(len(table.columns)):
            claim = table.cells.get((r, c))
            values[-1].append(claim.text if claim else _(NOT_STATED) if (r, c) in table.cells else "")
            quotations[-1].append(
                " ".join(f"“{q.printed}” ({report.origin_of(q)})" for q in (claim.quotes if claim else ()))
            )
    return [list(map(tidy, row)) for row in values], [list(map(tidy, row)) for row in quotations]
