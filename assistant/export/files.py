"""Picks the format by a file's ending, and names and writes the file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import regex

from assistant.errors import LeadlineError
from assistant.export.bibtex import to_bibtex
from assistant.export.html import to_html
from assistant.export.markdown import to_markdown
from assistant.export.pdf import load_weasyprint, to_pdf
from assistant.export.ris import to_ris
from assistant.export.sheets import to_csv, to_xlsx
from assistant.export.thread import lay_out_thread
from assistant.files import atomic_write
from assistant.report.layout import lay_out
from assistant.run.state import RunState
from assistant.settings import Settings

FORMATS = {"pdf": "PDF", "md": "Markdown", "html": "HTML", "docx": "DOCX", "bib": "BibTeX", "ris": "RIS"}
TABLE_FORMATS = {"csv": "CSV", "xlsx": "XLSX"}
SYNONYMS = {"markdown": "md", "htm": "html"}
WINDOWS_DEVICE = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)[\d¹²³]")
LONGEST_NAME = 120  # Bytes.


class UnknownFormat(LeadlineError):
    """The file's ending names no format."""


@dataclass(frozen=True)
class Export:
    data: bytes
    warnings: list[str] = field(default_factory=list)


def formats_for(state: RunState) -> dict[str, str]:
    return TABLE_FORMATS | FORMATS if state.table else FORMATS


def export(state: RunState, ending: str, settings: Settings) -> Export:
    return export_thread([state], ending, settings)


def export_thread(states: Sequence[RunState], ending: str, settings: Settings) -> Export:
    """Runs, oldest first, as one document. A spreadsheet holds the last one's table alone."""
    state, style = states[-1], settings.citation_style
    is_one = len(states) == 1 or _known(ending) in TABLE_FORMATS
    report = lay_out(state, style) if is_one else lay_out_thread(states, style)
    match _known(ending):
        case "pdf":
            return Export(*to_pdf(to_html(report, settings.appendix, settings.paper)))
        case "html":
            return Export(to_html(report, settings.appendix, settings.paper).encode())
        case "docx":
            from assistant.export.docx import to_docx

            return Export(to_docx(report, settings.appendix, settings.paper))
        case "bib":
            return Export(to_bibtex(report).encode())
        case "ris":
            return Export(to_ris(report).encode())
        case "csv":
            return Export(to_csv(state.table, report))
        case "xlsx":
            return Export(to_xlsx(state.table, report))
    return Export(to_markdown(report, settings.appendix).encode())


def check_target(path: Path) -> None:
    """Finds out before a run, not after it, that its report could not be saved."""
    if _known(path.suffix) == "pdf":
        load_weasyprint()
    if path.is_dir() or not path.parent.is_dir():
        problem = "is a folder" if path.is_dir() else "is in a folder that does not exist"
        raise LeadlineError(f"{path} {problem}. Choose another place.")


def save(state: RunState, path: Path, settings: Settings) -> list[str]:
    """Gives the warnings. A file that is already there is replaced only by a whole one."""
    check_target(path)
    result = export(state, path.suffix, settings)
    try:
        with atomic_write(path) as partial:
            partial.write_bytes(result.data)
    except OSError as error:
        raise LeadlineError(f"{path} cannot be written ({error.strerror}). Choose another place.") from error
    return result.warnings


def file_name(question: str, ending: str) -> str:
    stem = "-".join(regex.findall(r"[\p{L}\p{M}\p{N}]+", question))
    stem = stem.encode()[:LONGEST_NAME].decode(errors="ignore").strip("-")
    return f"{stem if stem and not WINDOWS_DEVICE.fullmatch(stem) else 'report'}.{_known(ending)}"


def _known(ending: str) -> str:
    name = ending.lower().lstrip(".")
    if (name := SYNONYMS.get(name, name)) not in FORMATS | TABLE_FORMATS:
        raise UnknownFormat(
            f"“{ending}” is not a format. End the file's name in .{', .'.join(FORMATS | TABLE_FORMATS)}."
        )
    return name
