"""Finds a table's row by its label. Among a passage's other rows, its few words count for little with the indexes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import regex

from assistant.language.cells import title_of
from assistant.language.periods import span_of, years_in
from assistant.language.rows import Row
from assistant.language.terms import terms
from assistant.reading.document import table_in
from assistant.run.tuning import Naming
from assistant.run.types import Quote

if TYPE_CHECKING:
    from storage.passages import StoredPassage

INITIALS = regex.compile(r"\b(?:\p{Lu}\.?){2,4}(?!\w)")


def _terms(text: str) -> set[str]:
    """A row called "U.S." has no other word, and "US" is no pronoun."""
    return {*terms(INITIALS.sub(" ", text)), *(each.replace(".", "").lower() for each in INITIALS.findall(text))}


@lru_cache(maxsize=5000)
def _labels(text: str) -> tuple[frozenset[str], list[frozenset[str]]]:
    caption, rows = table_in(text) or ("", [])
    own = (row.own_label for row in map(Row.of, rows) if row.entries)
    return frozenset(filter(str.isalpha, terms(title_of(caption)))), [frozenset(_terms(label)) for label in own]


def naming(query: str, row: Quote, tuning: Naming) -> float:
    """How fully the query names the row, its table and its period. The ranker scores rows much alike."""
    asked, label = _terms(query), _terms(Row.of(row.row).short_label)
    title = {term for term in terms(row.before.partition("(")[0]) if term.isalpha()} - label
    is_of_the_period = not years_in(query) or bool(years_in(query) & years_in(f"{row.text} {row.before}"))
    is_of_the_span = {span_of(row.text), span_of(row.before)} <= {"", span_of(query) or "year"}
    # A label of one word is named by chance more often than a longer one.
    fit = (len(label & asked) / len(label)) ** 2 * min(1, 0.5 + len(label) / 4) if label else 0
    return (
        tuning.label * (fit - 0.5)
        + tuning.title_word * min(2, len(title & asked))
        - tuning.other_period * (2 - is_of_the_period - is_of_the_span)
    )


def by_label(query: str, passages: Sequence["StoredPassage"], limit: int) -> list[int]:
    """The ids of those whose row or title the query names: the fuller the name, the table's title and the period, the
    earlier."""
    asked, years, span, scores = _terms(query), years_in(query), span_of(query), {}
    for passage in passages:
        caption, labels = _labels(passage.text)
        fits = [len(label & asked) ** 2 / len(label) for label in labels if 2 * len(label & asked) > len(label)]
        if fits or caption & asked:
            is_of_the_period = bool(years & years_in(passage.text)) + bool(span and span == span_of(passage.text))
            scores[passage.id] = max(fits, default=0) + len(caption & asked) / 2 + is_of_the_period / 4
    return sorted(scores, key=lambda key: -scores[key])[:limit]
