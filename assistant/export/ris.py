"""The references as RIS."""

import rispy

from assistant.language.authors import ET_AL, authors_in
from assistant.language.text import tidy
from assistant.report.document import Reference, Report


class _Writer(rispy.RisWriter):
    def set_header(self, count: int) -> str:
        """Some reference managers stumble over a line that numbers the record."""
        return ""


def to_ris(report: Report) -> str:
    return rispy.dumps([_record(reference, report) for reference in report.references], implementation=_Writer)


def _record(reference: Reference, report: Report) -> dict[str, str | list[str]]:
    source = reference.source
    # A closing comma keeps the name of an organisation in one piece.
    authors = [
        ", ".join(filter(None, author.parts)) if author.is_person else f"{author.name},"
        for author in authors_in(source.authors, source.author)
        if author.name != ET_AL
    ]
    fields: dict[str, str | list[str]] = {
        "type_of_reference": "JOUR" if source.paper.venue else "ELEC" if source.link else "GEN",
        "title": tidy(source.title),
        "authors": authors,
        "year": str(source.published.year) if source.published else "",
        "secondary_title": tidy(source.paper.venue),
        "doi": tidy(source.paper.doi),
        "urls": [tidy(source.link)] if source.link else [],
        "access_date": f"{report.accessed:%Y/%m/%d}" if source.link else "",
        "notes": [tidy(source.file_name)] if source.file_name else [],
    }
    return {name: value for name, value in fields.items() if value}
