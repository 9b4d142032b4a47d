"""Passages of the library and of the web in one form, and the sentences that may be quoted from them."""

from dataclasses import dataclass, field
from datetime import date

from assistant.language.cells import asked_for, statement, title_of
from assistant.language.rows import Row
from assistant.language.terms import words
from assistant.language.text import sentences, shorten, tidy
from assistant.reading.document import Block, paragraphs_in, table_in
from assistant.run.types import Quote, Signs, Source
from assistant.search.lookup import Hit
from assistant.search.providers.base import Result
from assistant.trust.orders import ORDER, gives_orders, quoted_orders

LONGEST_LABEL = 300  # Characters. A row with more words than that is read as prose.


@dataclass(frozen=True)
class Passage:
    source: Source  # Not yet numbered.
    block: Block
    whole_text: str = field(default="", compare=False)  # As much of the document as is at hand, to judge its rigour.
    authority: float | None = None  # The user's rating of its collection.
    hit: Hit | None = field(default=None, compare=False)  # Where it lies in the library.

    @property
    def heading(self) -> str:
        return "" if self.block.place == self.source.title else self.block.place or ""

    @property
    def label(self) -> str:
        return " · ".join(filter(None, [self.source.name, self.heading]))

    @property
    def body(self) -> str:
        return f"{self.source.title}\n{self.block.text}"


def prose_in(passage: Passage, query: str = "") -> list[Quote]:
    return [quote for quote in quotes_in(passage, query) if not quote.is_code]


def quotes_in(passage: Passage, query: str = "", with_earlier: bool = False) -> list[Quote]:
    """Its sentences, listings and rows, less headings, and less any paragraph from where it starts giving orders.
    A row says only what the query asks of it."""
    block, quotes = passage.block, list[Quote]()
    caption, rows = table_in(block.text) or ("", [])
    caption = "" if gives_orders(caption) else caption
    for paragraph, is_code in [(row, False) for row in rows] or paragraphs_in(block.text):
        if (
            rows
            and (row := Row.of(paragraph)).entries
            and len(row.label) < LONGEST_LABEL
            and not gives_orders(paragraph)
        ):
            text = statement(row, asked_for(row, query, with_earlier), caption)
            quotes.append(Quote(source=0, text=text, before=caption, row=paragraph, page=block.page, place=block.place))
            continue
        if is_code:
            before = "".join(quote.text for quote in quotes[-1:] if not quote.is_code)
            listing = Quote(source=0, text=paragraph, before=before, page=block.page, place=block.place, is_code=True)
            quotes += [] if ORDER.search(paragraph) else [listing]
            continue
        parts = _harmless_sentences(paragraph)
        for before, text, after in zip(["", *parts], parts, [*parts[1:], ""], strict=False):
            if len(words(text)) > 1 and text not in (block.place, passage.source.title) and text[-1] not in "?？":
                place = title_of(caption) or block.place  # A row of words is still under its table's title.
                quotes.append(Quote(source=0, text=text, before=before, after=after, page=block.page, place=place))
    return quotes


def _harmless_sentences(paragraph: str) -> list[str]:
    parts = sentences(paragraph)
    if gives_orders(paragraph):
        return parts[: next((n for n, part in enumerate(parts) if gives_orders(part)), 0)]
    examples = quoted_orders(paragraph)  # One may run over several sentences.
    pieces = [piece for example in examples for piece in sentences(example)]
    return [part for part in parts if not any(piece in part for piece in pieces)]


def library_passage(hit: Hit) -> Passage:
    document, stored = hit.document, hit.passage
    source = Source(
        title=document.title,
        url=document.url,
        file_name=document.file_name,
        author=document.author,
        published=date.fromisoformat(document.published) if document.published else None,
        collection=hit.collection.name,
        confidential=hit.collection.kind == "private",
        retracted=document.retracted,
        known_as=hit.known_as,
        period=hit.period,
        signs=Signs.model_validate_json(document.signs) if document.signs else None,
    )
    return Passage(source, Block(stored.text, stored.page, stored.place), authority=hit.collection.authority, hit=hit)


def web_passages(result: Result) -> list[Passage]:
    page = result.document
    source = Source(
        title=shorten(tidy(page.title or page.url), 200),
        url=tidy(page.url),
        author=page.author and shorten(tidy(page.author), 200),
        authors=page.authors,
        published=page.published,
        snippet=result.is_snippet,
        retracted=page.retracted,
        signs=page.signs,
    )
    blocks = page.passages()
    whole_text = "\n".join(block.text for block in blocks[:30])
    return [Passage(source, block, whole_text) for block in blocks]
