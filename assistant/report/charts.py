"""Finds the series and the comparisons among cited figures. Every value is one that a source prints."""

from collections.abc import Iterator, Sequence

import regex

from assistant.language.cells import amount, by_date, series_of, title_of
from assistant.language.figures import Quantity, figures_in, plain
from assistant.language.rows import Row
from assistant.language.terms import terms
from assistant.language.text import shorten
from assistant.language.translation import Message, Translate
from assistant.report.document import Bar, Chart, Span
from assistant.run.state import EvidenceTable
from assistant.run.types import Claim, Quote

FEWEST, MOST = 3, 25  # Bars. Two figures are as clear in a sentence.
PER = regex.compile(r"(?:\bper |/|每)\s?(\w+)")


def charts_of_claims(claims: Sequence[Claim], _: Translate) -> Iterator[Chart]:
    """The cited rows that run over several periods, and the sentences that give one measure for several years."""
    rows = dict.fromkeys(quote for claim in claims if claim.holds for quote in claim.quotes[:1] if quote.row)
    prose = [claim for claim in claims if claim.verdict == "supported" and not claim.quotes[0].row]
    found = [*map(_of_a_row, rows), *(_of_a_sentence(claim, _) for claim in prose)]
    yield from {chart.title: chart for chart in found if chart}.values()


def charts_of_table(table: EvidenceTable) -> Iterator[Chart]:
    """The columns whose cells are each one figure of the same kind."""
    for column, heading in enumerate(table.columns):
        cells = [(row.name, cell) for n, row in enumerate(table.rows) if (cell := table.cells.get((n, column)))]
        measured = [(name, cell, figures[0]) for name, cell in cells if len(figures := _figures(cell.text)) == 1]
        kinds = {(figure.dimension, *PER.findall(cell.text.lower())) for _, cell, figure in measured}
        if len(kinds) == 1 and 3 * len(measured) >= 2 * len(cells) and FEWEST <= len(measured) <= MOST:
            bars = [Bar(shorten(name, 60), Span(cell.text, cell), figure.value) for name, cell, figure in measured]
            yield Chart(heading, sorted(bars, key=lambda bar: -bar.value))


def _of_a_row(quote: Quote) -> Chart | None:
    row = Row.of(quote.row)
    dated = by_date(row.entries)
    kinds = set(map(series_of, dated))
    amounts = [amount(entry, row, quote.before) for entry in dated]
    if len(kinds) != 1 or not FEWEST <= len(dated) <= MOST or not all(figures_in(each)[0] for each in amounts):
        return None
    bars = [
        Bar(entry.heading, _cited(text, quote), figures_in(text)[0][0].value)
        for entry, text in zip(dated, amounts, strict=True)
    ]
    return Chart(" · ".join(filter(None, [title_of(quote.before), row.label.replace("; ", ", ")])), bars)


def _of_a_sentence(claim: Claim, _: Translate) -> Chart | None:
    """Years and figures must take turns in the source, or nothing tells which belongs to which."""
    quote = claim.quotes[0]
    figures = [figure for figure in figures_in(quote.text)[0] if not figure.incidental]
    years, values = [each for each in figures if each.is_year], [each for each in figures if not each.is_year]
    take_turns = years in (figures[::2], figures[1::2]) and len(years) == len(values) == len({y.value for y in years})
    if not take_turns or len(values) < FEWEST or len({value.dimension for value in values}) > 1:
        return None
    pairs = sorted(zip(years, values, strict=True), key=lambda pair: pair[0].value)
    opening = plain(quote.text).partition(figures[0].text)[0].strip()
    title = f"{opening} …" if len(terms(opening)) > 1 else _(Message("The figures above, by year"))
    return Chart(title, [Bar(year.text, _cited(value.phrase, quote), value.value) for year, value in pairs])


def _figures(text: str) -> list[Quantity]:
    return [figure for figure in figures_in(text)[0] if not (figure.is_year or figure.incidental)]


def _cited(text: str, quote: Quote) -> Span:
    return Span(text, Claim(text=text, verdict="supported", quotes=(quote,)))
