"""Code, not a model, says whether a claim's numbers, units and dates stand in its evidence."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import regex

from assistant.language.figures import Day, Quantity, figures_in, plain
from assistant.language.text import sentences
from assistant.language.units import SCALES, UNITS

Figure = Quantity | Day
TABLE_SCALE = regex.compile(r"(?i)\bin (?P<scale>thousand|[mb]illion)s\b|单位[:：] ?(?P<scale>百?万|千|亿)")
PERCENT = regex.compile(r"(?i)%|per ?cent|百分")
YEAR_RANGE = regex.compile(r"\b(\d\d)\d\d ?[-–/] ?(\d\d)\b(?!-)")


def missing_figures(claim: str, evidence: str) -> list[str]:
    """Those that the evidence neither states nor lets code compute."""
    unstated = [figure for figure, stated in _matches(claim, evidence) if not stated]
    computed = [result for result, _ in _computed(evidence)] if unstated else []
    return [
        figure.text
        for figure in unstated
        if not (isinstance(figure, Quantity) and _is_left_to_the_model(figure, computed))
        and not any(_is_result(figure, result) for result in computed)
    ]


def in_the_claims_terms(evidence: str, claim: str) -> str:
    """Entailment models cannot count. So a figure that bears out the claim's is spelt as the claim spells it, in its
    own place, and the model is left to say whether it belongs to the same thing."""
    evidence, wording = plain(evidence), dict[str, str]()
    matches = _matches(claim, evidence)
    for figure, stated in matches:
        if isinstance(figure, Day) or figure.is_year or figure.incidental:
            continue
        if not any(each.text == figure.text for each in stated):
            wording |= {each.text: figure.phrase for each in stated}
        for result, operand in _computed(evidence) if not stated else ():
            if _is_result(figure, result):
                wording[operand.text] = f"{operand.text} ({result.text.format(figure.phrase)})"
    spellings = [text for text in wording if all(text != figure.text for figure, _ in matches)]
    pattern = r"(?<![\d.,])\L<spellings>(?![.,]?\d)"
    return regex.sub(pattern, lambda match: wording[match[0]], evidence, spellings=spellings) if spellings else evidence


def with_other_figure(claim: str, evidence: str) -> list[str]:
    """The claim, with a figure that the evidence lacks swapped for one of its kind that the evidence gives."""
    claim = plain(claim)
    stated = [figure for kind in figures_in(evidence) for figure in kind if figure.text not in claim]
    lacking = [
        figure for figure, matches in _matches(claim, evidence) if not matches and dimension_of(figure) != "word"
    ]
    return [
        claim.replace(mine.text, other.text)
        for mine in lacking
        for other in stated
        if dimension_of(mine) == dimension_of(other)
    ][:2]


def changes_a_bound(claim: str, evidence: str) -> bool:
    """“Nearly 1 °C” bears out “1 °C”, and “more than five” bears out “five or more”, but neither restates it."""
    stated = [each for each in figures_in(evidence)[0] if not each.is_span]
    for figure in figures_in(claim)[0]:
        bounds = {each.bound for each in stated if _is_the_same(figure, each)}
        if bounds and not figure.is_year and not figure.incidental and bounds.isdisjoint({"exactly", figure.bound}):
            return True
    return False


def _is_the_same(figure: Quantity, stated: Quantity) -> bool:
    """In “five or more days”, the number stands apart from its unit."""
    if figure.dimension is None:
        return figure.value == stated.value / stated.size
    return (figure.value, figure.dimension) == (stated.value, stated.dimension)


def dimension_of(figure: Figure) -> str | None:
    return "date" if isinstance(figure, Day) or figure.is_year else "word" if figure.incidental else figure.dimension


def _matches(claim: str, evidence: str) -> list[tuple[Figure, list[Figure]]]:
    """Each figure of the claim, and the stated ones that bear it out."""
    quantities, days = figures_in(claim)
    stated, stated_days = figures_in(evidence)
    for scale in {SCALES[match["scale"].lower()] for match in TABLE_SCALE.finditer(evidence)}:
        cells = [cell for cell in stated if cell.text[-1].isdigit() and not cell.is_year]
        stated += [replace(cell, value=cell.value * scale) for cell in cells]
    years = [str(day.year) for day in stated_days if day.year] + list(map("".join, YEAR_RANGE.findall(evidence)))
    stated += figures_in(" ; ".join(years))[0]
    # "In 1986 … on 26 April": the year of a date may stand apart from it.
    all_years = {int(quantity.value) for quantity in stated if quantity.is_year}
    stated_days += [replace(day, year=year) for day in stated_days if not day.year for year in all_years]
    # A number may have its unit from a table's heading or a neighbour, but nothing makes "25× fewer" a percentage.
    bare = [] if PERCENT.search(plain(evidence)) else [each for each in stated if each.dimension is None]
    matches: list[tuple[Figure, list[Figure]]] = [
        (q, [each for each in stated if q.agrees_with(each) and not (q.dimension == "percent" and each in bare)])
        for q in quantities
    ]
    return matches + [(day, [*filter(day.agrees_with, stated_days)]) for day in days]


def _is_left_to_the_model(figure: Quantity, computed: list[Quantity]) -> bool:
    """“Doubled” is a figure only where the evidence has two to hold it against."""
    return figure.incidental and not (figure.dimension == "times" and computed)


def _is_result(figure: Figure, result: Quantity) -> bool:
    """A unit may be left out, but “2%” is not a difference of 2."""
    if isinstance(figure, Day) or figure.is_year:
        return False
    return (figure.dimension or result.dimension) == result.dimension and figure.agrees_with(result)


def _computed(evidence: str) -> Iterator[tuple[Quantity, Quantity | Day]]:
    """What follows from two neighbouring figures of one kind, with the later of them. Its text says what it is."""
    for passage in map(" ".join, pairwise(["", *sentences(evidence)])):
        quantities, days = figures_in(passage)
        years = [(day.year, day) for day in days if day.year] + [(int(q.value), q) for q in quantities if q.is_year]
        for (first, _), (last, day) in pairwise(years):
            yield Quantity("{} later", abs(last - first) * UNITS["year"][1], *UNITS["year"]), day
        counts = [q for q in quantities if not (q.is_year or q.incidental) and q.bound in ("exactly", "about")]
        for one, other in [*pairwise(counts), *zip(counts, counts[2:], strict=False)]:
            if one.dimension in (other.dimension, None) and one.value > 0 and other.value > 0:
                yield from ((result, other) for result in _results(one, other))


def _results(one: Quantity, other: Quantity) -> Iterator[Quantity]:
    first = one.value if one.dimension else one.value * other.size  # "From 4 to 6 km".
    change = "up by {}" if other.value > first else "down by {}"
    dimension = "points" if other.dimension == "percent" else other.dimension
    yield Quantity(change, abs(other.value - first), dimension, other.size)
    yield Quantity("{}", other.value / first, "times")
    if other.dimension != "percent":  # A change "by 50%" in a rate is too easily taken for one in points.
        yield Quantity(change, 100 * abs(other.value - first) / first, "percent")
        yield Quantity("{}", 100 * min(first, other.value) / max(first, other.value), "percent")
