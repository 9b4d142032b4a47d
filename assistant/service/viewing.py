"""Finds what a citation or a search hit points to: the document, and the place in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from assistant.errors import NotFound
from assistant.language.rows import Row
from assistant.language.translation import Message
from assistant.reading.document import TABLE, Block, table_in
from assistant.report.document import Report
from assistant.run.state import RunState
from assistant.run.types import Quote, Source
from assistant.search.shelved import Shelved
from assistant.service.workspace import Workspace

TRIED = 5  # Of the documents that have a source's address or its title.


@dataclass
class Opened:
    title: str
    name: str  # Of its file, or its address.
    link: str
    passages: list[Block]
    shelved: Shelved | None = None
    at: int | None = None  # The passage that is meant.
    quote: Quote | None = None  # What is meant of it, if not all.
    notices: list[str] = field(default_factory=list)

    def as_printed(self) -> list[list[str]]:
        """Each line that is meant, in the ways in which it may stand on its page."""
        if self.at is None:
            return []
        text = self.passages[self.at].text
        table = table_in(text)
        lines = [self.quote.printed] if self.quote else table[1] if table else text.splitlines()
        return [_row_as_printed(line) if table else [line] for line in lines]


def open_document(workspace: Workspace, document: int, passage: int | None = None) -> Opened:
    opened = _from_library(workspace.shelved(document))
    opened.at = passage if passage is not None and 0 <= passage < len(opened.passages) else None
    return opened


def citations_of(report: Report, number: int) -> list[Quote]:
    """What a report quotes from its source of that number, in the report's order and each place once."""
    quotes = (quote for claim in report.claims() for quote in claim.quotes if report.numbers[quote.source] == number)
    return list({_place(quote): quote for quote in quotes}.values())


def position_of(report: Report, number: int, claim: int) -> int:
    """Where a claim's first quotation stands among the citations of that source."""
    own = [_place(quote) for each in report.claims()[claim : claim + 1] for quote in each.quotes]
    places = list(map(_place, citations_of(report, number)))
    if not places:
        raise NotFound(Message("The answer has changed. Choose the citation again."))
    return next((places.index(place) for place in own if place in places), 0)


def open_citation(workspace: Workspace, run: RunState, cited: Sequence[Quote], position: int) -> Opened:
    quote = cited[position]
    source = run.sources[quote.source]
    copy = [] if source.collection or source.snippet else workspace.copy_of(run, source.url)
    if _passage_of(quote, copy) is not None:
        opened = Opened(source.title, source.url, source.link, copy)
    elif shelved := _in_library(workspace, source, quote, cited):
        opened = _from_library(shelved)
    else:
        opened = Opened(source.title, source.file_name or source.link, source.link, _stored_with_run(cited))
        opened.notices.append(_why_only_quotations(source))
    opened.quote, opened.at = quote, _passage_of(quote, opened.passages)
    if opened.at is None:
        opened.notices.append(Message("The document has changed since this run, and no longer says this:"))
    return opened


def _from_library(shelved: Shelved) -> Opened:
    document, trouble = shelved.document, shelved.original.trouble
    link = Source(title="", url=document.url).link
    notices = [trouble] if trouble else []
    return Opened(document.title, document.file_name or link, link, shelved.passages, shelved, notices=notices)


def _in_library(workspace: Workspace, source: Source, quote: Quote, cited: Sequence[Quote]) -> Shelved | None:
    """A run knows a document only by its names. One that has moved must hold all that was quoted from it."""
    known = workspace.shelved_as(source.url, source.title)
    same = [
        each
        for each in known
        if (each.collection.name, each.document.url, each.document.title)
        == (source.collection, source.url, source.title)
    ]
    holding = (each for each in same[:TRIED] if _passage_of(quote, each.passages) is not None)
    moved = (each for each in known[:TRIED] if all(_passage_of(other, each.passages) is not None for other in cited))
    return next(holding, None) or next(iter(same), None) or next(moved, None)


def _passage_of(quote: Quote, passages: Sequence[Block]) -> int | None:
    """Of those that hold it, the one whose place and neighbouring text fit best."""

    def holds(text: str) -> bool:
        return quote.row in text.split("\n") if quote.row else quote.text in text

    def fit(n: int) -> int:
        text, page, place = passages[n].text, passages[n].page, passages[n].place
        return 3 * (page == quote.page) + (place == quote.place) + (quote.before in text) + (quote.after in text)

    return max((n for n, passage in enumerate(passages) if holds(passage.text)), key=fit, default=None)


def _stored_with_run(cited: Sequence[Quote]) -> list[Block]:
    """Without their pages, between which there would be nothing to read."""

    def text(quote: Quote) -> str:
        if quote.row:
            return f"{TABLE} {quote.before}\n{quote.row}"
        return ("\n" if quote.is_code else " ").join(filter(None, [quote.before, quote.text, quote.after]))

    return [Block(text(quote), place=quote.place) for quote in cited]


def _why_only_quotations(source: Source) -> str:
    if source.collection:
        return Message("This document is no longer in the library. These are the run's quotations from it.")
    if source.snippet:
        return Message("This page could not be read. These are the run's quotations from its search snippet.")
    return Message("No copy of this page is kept. These are the run's quotations from it.")


def _place(quote: Quote) -> tuple[int, str, int | None]:
    return quote.source, quote.printed, quote.page


def _row_as_printed(row: str) -> list[str]:
    """Its cells without their headings; without its section's title too; its figures alone."""
    cells = [piece.partition(": ")[2] or piece for piece in row.split("; ")]
    parts, spellings = Row.of(row), [" ".join(cells)]
    if parts.section:
        spellings.append(" ".join(cells[1:]))
    if len(parts.entries) > 1:
        spellings.append(" ".join(entry.value for entry in parts.entries))
    return spellings
