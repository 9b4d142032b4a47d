"""Trims passages to what bears on a question, with its neighbours, within an allowance of tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from assistant.run.types import Excerpt, Quote
from assistant.search.ranking import best_first
from assistant.trust.credibility import is_copy

HEADING_TOKENS = 16


@dataclass(frozen=True)
class Allowance:
    tokens: int
    passages: int
    count: Callable[[str], int]
    is_broad: bool = False  # An account draws on weaker passages than a fact does.
    lowest: float | None = None  # A source with a passage this relevant has all of its passages read.
    is_whole: bool = False  # Weak passages too are read to their end, as far as there is room.
    with_earlier: bool = False  # Whether a row is read with the period before the one that is asked for.
    is_on_one_subject: bool = False  # Then the periodic reports of two organisations are not read together.
    sift: Callable[[Sequence[Excerpt]], Sequence[Excerpt]] = tuple  # Has the last word on what is read.


def _repeats(quote: Quote, other: Quote) -> bool:
    """The rows of a table share most of their words."""
    return quote.text == other.text if quote.row else is_copy(quote.text, other.text)


def trimmed(passages: Sequence[Excerpt], allowance: Allowance, filled_within: float) -> tuple[Excerpt, ...]:
    """`passages` are whole, and best first. Each gets its best sentence, then that sentence's neighbours, and the
    best passages get what room is left."""
    order = [best_first([quote.relevance for quote in passage.quotes]) for passage in passages]
    wanted = [(p, ranked[0]) for p, ranked in enumerate(order)]
    is_near = [passage.relevance >= passages[0].relevance - filled_within for passage in passages]
    near = [p for p in range(len(passages)) if is_near[p] or allowance.is_whole]
    around = [
        [(p, ranked[0] + 1), (p, ranked[0] - 1), *((p, n) for n in ranked[1:2])] for p, ranked in enumerate(order)
    ]
    if allowance.is_broad:
        wanted += [place for step in range(3) for places in around for place in places[step : step + 1]]
    wanted += [place for p in near for place in [*around[p], *((p, n) for n in order[p])]]
    wanted += [place for places in around for place in places]
    kept: dict[tuple[int, int], Quote] = {}
    room = allowance.tokens
    for p, n in dict.fromkeys(wanted):
        if not 0 <= n < len(passages[p].quotes):
            continue
        quote, is_opened = passages[p].quotes[n], any(other == p for other, _ in kept)
        cost = allowance.count(quote.text) + (0 if is_opened else HEADING_TOKENS)
        is_new = (is_opened or n == order[p][0]) and not any(_repeats(quote, other) for other in kept.values())
        if is_new and (cost <= room or not kept):
            kept[p, n] = quote
            room -= cost
    chosen = [tuple(kept[place] for place in sorted(kept) if place[0] == p) for p in range(len(passages))]
    return tuple(whole.model_copy(update={"quotes": q}) for whole, q in zip(passages, chosen, strict=True) if q)
