"""The references as BibTeX."""

import re
from urllib.parse import quote

from assistant.language.authors import ET_AL, authors_in
from assistant.language.terms import words
from assistant.language.text import tidy
from assistant.report.document import Reference, Report
from assistant.run.types import Source

SPELT_OUT = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    # BibTeX counts braces even after a backslash.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
}


def to_bibtex(report: Report) -> str:
    return "\n".join(_entry(reference, report) for reference in report.references)


def _entry(reference: Reference, report: Report) -> str:
    source = reference.source
    word = next((word for word in words(source.title) if word.isascii() and len(word) > 3), "source")
    # Inner braces keep a title's capitals.
    fields = {
        "title": f"{{{_latex(source.title)}}}",
        "author": " and ".join(_authors(source)),
        "year": source.published and source.published.year,
        "date": source.published,
        "journal": _latex(source.paper.venue),
        "doi": quote(source.paper.doi, safe="/:;()"),
        "url": quote(reference.source.link, safe=":/?#@!$&()*+,;=%~"),
        "urldate": reference.source.link and report.accessed,
        "howpublished": _latex(source.file_name or ""),
        "annote": reference.credibility.is_unrated and _latex(report.translate("Unrated")),  # Styles do not print it.
    }
    body = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items() if value)
    return f"@{'article' if source.paper.venue else 'misc'}{{{word}{fields['year'] or ''}-{reference.n},\n{body}\n}}\n"


def _authors(source: Source) -> list[str]:
    """BibTeX takes a person's name apart. Braces keep any other in one piece."""
    return [
        "others" if author.name == ET_AL else _latex(author.name) if author.is_person else f"{{{_latex(author.name)}}}"
        for author in authors_in(source.authors, source.author)
    ]


def _latex(text: str) -> str:
    return re.sub(r"[\\~^{}&%$#_]", lambda match: SPELT_OUT.get(match[0], "\\" + match[0]), tidy(text))
