"""What code works out from a table's cells: the change between two periods, and the highest or the lowest."""

import math
from collections.abc import Sequence

from assistant.language.cells import amount, asked_for, by_date, series_of, title_of
from assistant.language.figures import dates_in, figures_in
from assistant.language.rows import TOTAL, Entry, Row
from assistant.language.terms import coverage
from assistant.language.translation import Message, translator
from assistant.models.prompts import Task
from assistant.run.state import SearchRound
from assistant.run.types import Claim, Quote
from assistant.search.ranking import best_first
from assistant.steps.research import Research

COMPARING = ("yes_no", "choice", "comparison", "explanation")
ENDS = ("highest", "lowest", "neither")
WHICH_END = Task(
    "Say whether the question looks for the item with the highest figure, the one with the lowest, or neither.",
    tuple(
        (f"Question: {question}", f"Looks for: {end}")
        for question, end in (
            ("Which harbour landed the most herring in 2019?", "highest"),
            ("What were Norvane's total costs in 2020?", "neither"),
            ("which ferry line did worst last year", "lowest"),
            ("Did the catch rise between 2018 and 2019?", "neither"),
            ("Does any ward have far more beds than the rest?", "highest"),
            ("哪个港口的吞吐量最小？", "lowest"),
            ("How does rail compare with barge in cost?", "neither"),
        )
    ),
)


def with_its_table(claim: Claim) -> Claim:
    """“Gross profit was 326” may be of one segment only, which nothing but the table's title says."""
    title = title_of(claim.quotes[0].before) if claim.quotes and claim.quotes[0].row else ""
    is_named = not title or coverage(title, claim.text) == 1
    return claim if is_named else claim.model_copy(update={"text": f"{title} — {claim.text}"})


def change(research: Research, round_: SearchRound) -> Claim | None:
    """In the best row that was cited, if the question may be about one."""
    cited = [quote for finding in round_.kept for quote in finding.claim.quotes if quote.row]
    best = max(cited, key=lambda quote: quote.relevance, default=None)
    return (
        _change(research, best, round_.query) if best and research.state.parts[round_.part].form in COMPARING else None
    )


def extreme(research: Research, round_: SearchRound) -> Claim | None:
    """If the question looks for one, along the row that it names or else down the column."""
    best = max((quote for quote in round_.relevant if quote.row), key=lambda quote: quote.relevance, default=None)
    question = research.transcript.clipped(research.state.parts[round_.part].question)
    is_apt = best and best.relevance >= research.tuning.retrieval.convincing_from
    if not (best and is_apt) or research.tuning.is_weak or round_.query != question:
        return None
    weights = research.model.choose(
        WHICH_END.prompt(f"Question: {question}", "Looks for:"), [f" {end}" for end in ENDS]
    )
    if (end := ENDS[best_first(weights)[0]]) == "neither":
        return None
    row = Row.of(best.row)
    entries = asked_for(row, question)
    if coverage(row.own_label, question) > research.tuning.overlap.most and len(entries) > 2:
        items = [(entry.heading, entry, best) for entry in entries]
        measure = row.label
    else:
        table = (q for q in round_.rows if (q.source, q.page, q.before) == (best.source, best.page, best.before))
        rows = [(Row.of(text), quote) for text, quote in {quote.row: quote for quote in table}.items()]
        rows = [(other, quote) for other, quote in rows if other.section == row.section or not other.section]
        items = [(other.own_label, e, q) for other, q in rows for e in other.entries if e.heading == entries[0].heading]
        measure = entries[0].heading
    values = [_value(entry, quote) for _, entry, quote in items]
    parts = [
        n
        for n, (name, entry, _) in enumerate(items)
        if not _is_total(name, values, n) and ("%" in entry.value) == ("%" in items[0][1].value)
    ]
    if len(parts) < 3:
        return None
    name, entry, quote = items[(max if end == "highest" else min)(parts, key=values.__getitem__)]
    about = " · ".join(filter(None, [title_of(best.before), measure.replace("; ", ", ")]))
    said = name, amount(entry, Row.of(quote.row), quote.before), len(parts), about
    text = (
        Message("{} has the highest figure, {}, of the {} under “{}”.", *said)
        if end == "highest"
        else Message("{} has the lowest figure, {}, of the {} under “{}”.", *said)
    )
    quotes = tuple(dict.fromkeys([quote, *(items[n][2] for n in parts)]))
    return Claim(text=translator(research.state.language)(text), verdict="inference", quotes=quotes)


def _value(entry: Entry, quote: Quote) -> float:
    figures = figures_in(amount(entry, Row.of(quote.row), quote.before))[0]
    return figures[0].value if figures else math.nan


def _is_total(name: str, values: Sequence[float], n: int) -> bool:
    """By its name, or as the sum of the rows just above it."""
    sums = (sum(values[start:n]) for start in range(max(0, n - 30), n - 1))
    return not name or bool(TOTAL.match(name)) or any(math.isclose(total, values[n], rel_tol=1e-3) for total in sums)


def _change(research: Research, quote: Quote, query: str) -> Claim | None:
    """Between the two latest of the periods that were read, where they differ in nothing but their dates."""
    row = Row.of(quote.row)
    dated = by_date(asked_for(row, query, with_earlier=True))
    if len(dated) < 2:
        return None
    later = dated[-1]
    alike = [
        e
        for e in dated
        if series_of(e) == series_of(later) and dates_in(e.heading)[0].parts != dates_in(later.heading)[0].parts
    ]
    if not alike or "%" in later.value:
        return None
    first, last = _value(earlier := alike[-1], quote), _value(later, quote)
    if not (first > 0 and last > 0) or first == last:
        return None
    share = f"{abs(last - first) / first:.1%}"
    said = (
        row.label.replace("; ", ", "),
        share,
        amount(earlier, row, quote.before),
        earlier.heading,
        amount(later, row, quote.before),
        later.heading,
    )
    text = (
        Message("{} rose by {}, from {} ({}) to {} ({}).", *said)
        if last > first
        else Message("{} fell by {}, from {} ({}) to {} ({}).", *said)
    )
    return Claim(text=translator(research.state.language)(text), verdict="inference", quotes=(quote,))
