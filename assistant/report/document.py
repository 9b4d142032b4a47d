"""A report as it is to be shown, in no format yet."""

from dataclasses import dataclass, field
from datetime import date

from assistant.language.translation import Translate, translator
from assistant.report.references import Run
from assistant.run.types import Claim, Credibility, Quote, Source

SUMS_UP = "†"  # The mark of a report's inferences, which are too many to spell out.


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


@dataclass(frozen=True)
class Bar:
    label: str
    figure: Span  # As its source gives it, with its citation.
    value: float


@dataclass(frozen=True)
class Chart:
    title: str
    bars: list[Bar]

    def extent(self, bar: Bar) -> tuple[float, float]:
        """Where it starts and how long it is, as shares of an axis that includes zero."""
        values = [0, *(each.value for each in self.bars)]
        width = max(values) - min(values) or 1
        return (min(bar.value, 0) - min(values)) / width, abs(bar.value) / width


Block = Heading | Paragraph | Bullets | Table | Listing | Chart


@dataclass(frozen=True)
class Reference:
    n: int
    source: Source
    credibility: Credibility
    places: list[str]
    entry: tuple[Run, ...]
    label: str = ""  # What cites it in the text, where that is not its number.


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

    @property
    def bibliography(self) -> list[Reference]:
        """In the order of the style."""
        return sorted(
            self.references, key=lambda each: "".join(run.text for run in each.entry).casefold() * bool(each.label)
        )

    @property
    def is_wide(self) -> bool:
        return any(isinstance(block, Table) and len(block.rows[0]) > 5 for block in self.blocks) and not self.is_long

    def spans(self, with_charts: bool = True) -> list[Span]:
        found: list[Span] = []
        for block in self.blocks:
            if isinstance(block, Paragraph):
                found += block.spans
            elif isinstance(block, Listing) and block.citation:
                found.append(block.citation)
            elif isinstance(block, Chart):
                found += [bar.figure for bar in block.bars if with_charts]
            elif isinstance(block, Bullets | Table):
                found += [span for row in (block.items if isinstance(block, Bullets) else block.rows) for span in row]
        return found

    def claims(self, with_charts: bool = True) -> list[Claim]:
        """A chart's only repeat figures of others."""
        return [span.claim for span in self.spans(with_charts) if span.claim]

    def cites(self, claim: Claim) -> list[int]:
        return sorted(self.numbers[n] for n in claim.sources)

    def citation(self, claim: Claim | None) -> list[tuple[int, str]]:
        """Each source's number with its share of the text: "[1][2]", or " (Renk, 2019; Tessaly, 2020)"."""
        cited = [self.references[n - 1] for n in self.cites(claim)] if claim else []
        if not (cited and cited[0].label):
            return [(each.n, f"[{each.n}]") for each in cited]
        cited.sort(key=lambda each: each.label.casefold())
        ends = [*(";" for _ in cited[1:]), ")"]
        return [(each.n, f" {'' if n else '('}{each.label}{ends[n]}") for n, each in enumerate(cited)]

    def cited_as(self, quote: Quote) -> str:
        reference = self.references[self.numbers[quote.source] - 1]
        return f"({reference.label})" if reference.label else f"[{reference.n}]"

    def place_of(self, quote: Quote) -> str:
        return self.translate("p. {}", quote.page) if quote.page else quote.place or ""

    def origin_of(self, quote: Quote) -> str:
        """Such as "minutes.pdf, p. 12"."""
        source = self.references[self.numbers[quote.source] - 1].source
        name, place = source.file_name or source.title, self.place_of(quote)
        return f"{name}, {place}" if place and place != source.title else name

    def details_of(self, reference: Reference) -> list[str]:
        """What follows a reference's entry, short of its score."""
        source, _ = reference.source, self.translate
        details = [
            ", ".join(filter(None, [source.file_name, "; ".join(reference.places)])),
            _("Published {}", source.published) if source.published else _("Date unknown"),
            source.snippet and _("Search snippet only"),
            reference.credibility.set_aside and _("Set aside: {}", _(reference.credibility.set_aside)),
        ]
        return [detail for detail in details if detail]
