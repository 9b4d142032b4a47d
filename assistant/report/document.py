"""A report as it is to be shown, in no format yet."""

from dataclasses import dataclass, field
from datetime import date

from assistant.language.translation import Translate, translator
from assistant.run.types import Claim, Credibility, Quote, Source


@dataclass(frozen=True)
class Span:
    """Plain text. With a claim, it is followed by its citations and its marks."""

    text: str
    claim: Claim | None = None
    marks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    spans: list[Span]
    role: str = ""  # "answer", or "note" for Leadline's own remarks.


@dataclass(frozen=True)
class Bullets:
    items: list[list[Span]]


@dataclass(frozen=True)
class Table:
    rows: list[list[Span]]  # The first is the header.


@dataclass(frozen=True)
class Listing:
    """Program code, shown as it is."""

    lines: list[str]
    citation: Span | None = None  # Without text, where the code is copied from a source.


Block = Heading | Paragraph | Bullets | Table | Listing


@dataclass(frozen=True)
class Reference:
    n: int
    source: Source
    credibility: Credibility
    places: list[str]


@dataclass
class Report:
    title: str
    byline: str
    language: str
    accessed: date
    blocks: list[Block]
    references_heading: str
    is_long: bool = False
    numbers: dict[int, int] = field(default_factory=dict)  # From the run's numbering: cited sources come first.
    references: list[Reference] = field(default_factory=list)

    @property
    def translate(self) -> Translate:
        return translator(self.language)

    @property
    def legend(self) -> str:
        return self.translate("Bars show credibility, an estimate from 0 to 1.")

    def spans(self) -> list[Span]:
        found: list[Span] = []
        for block in self.blocks:
            if isinstance(block, Paragraph):
                found += block.spans
            elif isinstance(block, Listing) and block.citation:
                found.append(block.citation)
            elif isinstance(block, Bullets | Table):
                found += [span for row in (block.items if isinstance(block, Bullets) else block.rows) for span in row]
        return found

    def claims(self) -> list[Claim]:
        return [span.claim for span in self.spans() if span.claim]

    def cites(self, claim: Claim) -> list[int]:
        return sorted(self.numbers[n] for n in claim.sources)

    def place_of(self, quote: Quote) -> str:
        return self.translate("p. {}", quote.page) if quote.page else quote.place or ""

    def origin_of(self, quote: Quote) -> str:
        """Such as "minutes.pdf, p. 12"."""
        source = self.references[self.numbers[quote.source] - 1].source
        name, place = source.file_name or source.title, self.place_of(quote)
        return f"{name}, {place}" if place and place != source.title else name

    def details_of(self, reference: Reference) -> list[str]:
        """What follows a reference's title, short of its address and its score."""
        source, _ = reference.source, self.translate
        details = [
            source.author,
            ", ".join(filter(None, [source.file_name, "; ".join(reference.places)])),
            _("Published {}", source.published) if source.published else _("Date unknown"),
            _("Accessed {}", self.accessed),
            source.snippet and _("Search snippet only"),
            reference.credibility.set_aside and _("Set aside: {}", _(reference.credibility.set_aside)),
        ]
        return [detail for detail in details if detail]
